//! Where a ray or a moving sphere meets a kerb.

use std::ops::Range;

use glam::{DVec2, DVec3, dvec2};

use super::span::Facet;
use crate::track::cast::{CONTACT_DISTANCE, Cast, MAX_STEPS, ON_NORMAL, Progress};
use crate::track::index::{ALL_OFFSETS, Stretch};
use crate::track::project::Nearest;
use crate::track::{Part, Place, Side, Track, TrackHit, TrackId};

/// One kerb in one stretch of a track. Its cross-section is convex, so a cast can advance on it as on the road.
struct Kerb<'a> {
    track: &'a Track,
    stretch: &'a Stretch,
    side: Side,
    /// How many strips lie between the kerb and the road.
    rank: usize,
}

/// The point of a kerb that is nearest to a sphere's centre.
struct Foot {
    place: Place,
    /// The vector from that point to the centre.
    away: DVec3,
    /// The unit normal of the face that the point is on.
    normal: DVec3,
    /// Whether the centre is under that face, and over the base surface.
    is_inside: bool,
}

impl Track {
    /// The first hit on any kerb of a `stretch`, within a `range` of travel.
    pub(in crate::track) fn cast_at_kerbs(
        &self,
        id: TrackId,
        cast: &Cast,
        stretch: &Stretch,
        range: Range<f64>,
    ) -> Option<TrackHit> {
        self.roadside.as_ref()?;
        let kerbs = Side::BOTH.into_iter().flat_map(|side| {
            let raised = self.spans(stretch.at(0.5), side).enumerate().filter(|(_, span)| span.aspect > 0.0);
            raised.map(move |(rank, _)| Kerb { track: self, stretch, side, rank })
        });
        kerbs
            .filter_map(|kerb| kerb.advance_to_hit(id, cast, range.clone()))
            .min_by(|a, b| a.travel.total_cmp(&b.travel))
    }
}

impl Kerb<'_> {
    /// The hit on the kerb within a `range` of travel, unless that is in a gap.
    ///
    /// Where a kerb tapers, its nearest point is not quite in one cross-section, so a step may go a little into it. The
    /// hit is then between that place and the last clear one, and steps are kept within those.
    fn advance_to_hit(&self, track: TrackId, cast: &Cast, range: Range<f64>) -> Option<TrackHit> {
        let end = range.end + CONTACT_DISTANCE;
        let mut travel = Some(range.start).filter(|&start| start <= end)?;
        let mut hint = self.stretch.at(0.5);
        let mut last_clear = None;
        let mut first_inside = f64::INFINITY;
        for _ in 0..MAX_STEPS {
            let centre = cast.origin + cast.direction * travel;
            let Foot { place, away, normal, is_inside } = self.nearest(centre, hint)?;
            hint = place.distance;
            let gap = if is_inside { -away.length() } else { away.length() } - cast.radius;
            if let Some(clear) = last_clear.filter(|_| gap < -CONTACT_DISTANCE) {
                first_inside = travel;
                travel = travel.midpoint(clear);
                continue;
            }
            match cast.advance(away, normal, self.stretch.bend) {
                Progress::Clear(_) if travel >= end || first_inside - travel < CONTACT_DISTANCE => return None,
                Progress::Clear(step) => {
                    last_clear = Some(travel).filter(|_| !is_inside);
                    travel = if travel + step < first_inside {
                        end.min(travel + step)
                    } else {
                        travel.midpoint(first_inside)
                    };
                }
                Progress::Touching(normal) => {
                    let travel = travel.min(range.end);
                    let hit = TrackHit { track, part: Part::Surface, travel, point: centre - away, place, normal };
                    let is_gap = self.track.conditions(Place { distance: self.stretch.at(0.5), ..place }).gap;
                    return (!is_gap).then_some(hit);
                }
            }
        }
        None
    }

    /// The point of the kerb that is nearest to `centre`, near the distance `hint`.
    fn nearest(&self, centre: DVec3, hint: f64) -> Option<Foot> {
        let Self { track, stretch, side, rank } = *self;
        let Nearest { distance, offset, .. } =
            track.nearest_within(centre, hint, stretch.from..=stretch.to, ALL_OFFSETS)?;
        let base = track.base_surface(Place::new(distance, offset, 0.0));
        let residual = centre - base.position;
        let in_section = dvec2(side.sign() * (offset + residual.dot(base.right)), residual.dot(base.up));

        let facets = track.spans_among(distance, stretch.at(0.5), side).nth(rank)?.facets();
        let (facet, nearest) = facets
            .map(|facet| (facet, nearest_on(&facet, in_section)))
            .min_by(|a, b| a.1.distance_squared(in_section).total_cmp(&b.1.distance_squared(in_section)))?;
        let place = Place::new(distance, side.sign() * nearest.x, 0.0);
        let frame = track.facet_frame(&facet, side, place);
        let away = centre - frame.position;
        // A face that tapers slopes along the track too, which its cross-section does not show.
        let is_within_face = facet.inner.at.x < nearest.x && nearest.x < facet.outer.at.x;
        let is_square = is_within_face && residual.dot(base.forward).abs() < ON_NORMAL;
        let away = if is_square { away.project_onto_normalized(frame.up) } else { away };
        let is_inside = is_square && away.dot(frame.up) < 0.0 && in_section.y > -ON_NORMAL;
        Some(Foot { place, away, normal: frame.up, is_inside })
    }
}

/// The point of a `facet` that is nearest to a `point` of the same cross-section.
fn nearest_on(facet: &Facet, point: DVec2) -> DVec2 {
    let face = facet.outer.at - facet.inner.at;
    let share = (point - facet.inner.at).dot(face) / face.length_squared().max(f64::MIN_POSITIVE);
    if share >= 1.0 { facet.outer.at } else { facet.inner.at + face * share.max(0.0) }
}
