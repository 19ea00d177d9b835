//! What a ray or a moving sphere meets.

use glam::DVec3;

use super::index::Stretch;
use super::project::Nearest;
use super::{Place, Section, Side, Track, TrackId};
use crate::math::Aabb;

/// A cast has arrived when it is this close, in metres.
pub(super) const CONTACT_DISTANCE: f64 = 1e-6;
/// A point is square to a face if it is this close to its normal, in metres.
pub(super) const ON_NORMAL: f64 = 5e-4;
/// A cast gives up on one part of a stretch after this many steps.
pub(super) const MAX_STEPS: usize = 200;

/// Which part of a track was met.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Part {
    /// The surface of the road or of a strip beside it, from either side, or its edge.
    Surface,
    /// A barrier, from either side, or its top.
    Barrier(Side),
}

/// Where a ray or a sphere first met a track, in world space.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
#[doc(alias = "raycast hit")]
pub struct TrackHit {
    /// The track that was hit.
    pub track: TrackId,
    /// The part of the track that was hit.
    pub part: Part,
    /// How far the ray or the sphere's centre went, in metres.
    pub travel: f64,
    /// The point that was touched.
    pub point: DVec3,
    /// The point that was touched, as a place on the track.
    pub place: Place,
    /// The unit normal at the hit, on the side that the cast came from.
    pub normal: DVec3,
}

/// A sphere's path.
#[derive(Clone, Copy)]
pub(super) struct Cast {
    pub origin: DVec3,
    /// The direction of travel, of unit length.
    pub direction: DVec3,
    pub radius: f64,
}

/// What one step of a cast has found.
pub(super) enum Progress {
    /// The sphere touches a surface that has this unit normal.
    Touching(DVec3),
    /// The sphere can go this many metres further and touch nothing.
    Clear(f64),
}

impl Cast {
    /// One step of conservative advancement, for a sphere whose centre is `away` from the nearest point of a `face`.
    ///
    /// A ball that is more curved than the surface's `bend`, and rests on that point, is empty. So the sphere can safely
    /// go as far as that ball's rim. Near a hit, that is Newton's method.
    #[inline]
    pub fn advance(&self, away: DVec3, face: DVec3, bend: f64) -> Progress {
        let apart = away.length();
        let gap = apart - self.radius;
        if gap < CONTACT_DISTANCE {
            let normal =
                if apart > CONTACT_DISTANCE { away / apart } else { face * -face.dot(self.direction).signum() };
            return Progress::Touching(normal);
        }
        let closing = -self.direction.dot(away) / apart;
        let ball = 1.0 / bend;
        let inwards = closing * (ball - apart);
        let room = gap * (2.0 * ball - apart - self.radius);
        let to_rim = room / (inwards + (inwards * inwards + room).sqrt());
        Progress::Clear(if apart < ball { to_rim.max(gap) } else { gap })
    }

    /// How far along the path the sphere enters and leaves a box, in metres.
    pub fn span(&self, bounds: &Aabb) -> (f64, f64) {
        bounds.padded(self.radius + CONTACT_DISTANCE).span(self.origin, self.direction)
    }
}

/// A range of offsets, in parts that each curl so little that a cast sees only one side of them.
fn sectors(section: Section, offsets: (f64, f64)) -> impl Iterator<Item = (f64, f64)> {
    /// The most that one sector curls by, in radians.
    const MAX_CURL: f64 = 1.0;

    let (low, high) = offsets;
    let count = (section.curl.abs() / MAX_CURL).ceil().max(1.0) as u8;
    let border = move |index: u8| match index {
        0 => low,
        _ if index == count => high,
        _ => (section.width() * f64::from(index) / f64::from(count) - section.left).clamp(low, high),
    };
    (0..count).map(move |index| (border(index), border(index + 1))).filter(|sector| sector.0 < sector.1)
}

impl Track {
    /// The first hit within `reach` metres, and how far the cast went to it.
    pub(super) fn cast(&self, id: TrackId, cast: &Cast, reach: f64) -> Option<(f64, TrackHit)> {
        let try_stretch = |index: usize, mut reach: f64| {
            let stretch = &self.index.stretches[index];
            let (enter, leave) = cast.span(&stretch.bounds);
            let middle = 0.5 * (stretch.from + stretch.to);
            let sectors = |offsets| sectors(self.outer_section(middle), offsets).map(|sector| (Part::Surface, sector));
            let ranges = self.zoning.solid(middle).into_iter().flat_map(sectors);
            let stands = |side: &Side| self.barrier(middle, *side) > 0.0;
            let wall = |side: Side| (Part::Barrier(side), (side.sign() * f64::MAX, side.sign() * f64::MAX));
            let walls = Side::BOTH.into_iter().filter(stands).map(wall);
            let mut first = None;
            for (part, offsets) in ranges.chain(walls) {
                if let Some(impact) = self.advance_to_hit(id, cast, stretch, part, offsets, enter..reach.min(leave)) {
                    reach = impact.travel;
                    first = Some((reach, impact));
                }
            }
            let on_kerb = self.cast_at_kerbs(id, cast, stretch, enter..reach.min(leave));
            on_kerb.map(|impact| (impact.travel, impact)).or(first)
        };
        self.index.tree.best(reach, |bounds| cast.span(bounds).0, try_stretch)
    }

    /// The hit on one `part` of a stretch, within a `range` of travel. Kerbs are left out.
    fn advance_to_hit(
        &self,
        track: TrackId,
        cast: &Cast,
        stretch: &Stretch,
        part: Part,
        offsets: (f64, f64),
        range: std::ops::Range<f64>,
    ) -> Option<TrackHit> {
        let mut travel = range.start;
        let mut place = Place::new(stretch.at(0.5), 0.0, 0.0);
        let mut up = DVec3::ZERO;
        let tallest = if part == Part::Surface { 0.0 } else { stretch.tallest };
        for _ in 0..MAX_STEPS {
            if travel > range.end + CONTACT_DISTANCE {
                return None;
            }
            let centre = cast.origin + cast.direction * travel;
            // The nearest point of a wall is over the nearest point of its foot, seen from the same height.
            let mut frame = None;
            for _ in 0..if part == Part::Surface { 1 } else { 3 } {
                let Nearest { distance, offset, .. } = self.nearest_within(
                    centre - up * place.height,
                    place.distance,
                    stretch.from..=stretch.to,
                    offsets,
                )?;
                let foot = *frame.insert(self.base_surface(Place::new(distance, offset, 0.0)));
                let inside = distance.clamp(stretch.at(1e-9), stretch.at(1.0 - 1e-9));
                let top = if let Part::Barrier(side) = part { self.barrier(inside, side) } else { 0.0 };
                if up == DVec3::ZERO
                    && centre.distance(foot.position) - tallest - cast.radius - ON_NORMAL > range.end - travel
                {
                    return None;
                }
                place = Place::new(distance, offset, (centre - foot.position).dot(foot.up).clamp(0.0, top));
                up = foot.up;
            }
            let frame = frame?;
            let point = frame.position + up * place.height;
            let face = if part == Part::Surface { up } else { self.wall_normal(place, &frame) };
            // Very near a face, the table's own error would swamp the direction to it.
            let is_square = (centre - point).reject_from_normalized(face).length() < ON_NORMAL;
            let away = if is_square { (centre - point).project_onto_normalized(face) } else { centre - point };
            match cast.advance(away, face, stretch.bend) {
                Progress::Clear(step) => travel += step,
                Progress::Touching(normal) => {
                    let travel = travel.min(range.end);
                    return Some(TrackHit { track, part, travel, point: centre - away, place, normal });
                }
            }
        }
        None
    }

    /// The unit normal of a barrier, which follows an edge that may be widening.
    fn wall_normal(&self, place: Place, frame: &super::Frame) -> DVec3 {
        let side = Side::of(place.offset);
        let along = self.slice(place.distance).patch(place.offset).along
            + frame.right * (side.sign() * self.outer_width(self.wrap(place.distance), side).1);
        along.cross(frame.up).normalize_or(frame.right)
    }
}
