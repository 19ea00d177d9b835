//! Which stretch of which guide a vehicle is on, and what the guide's zones do to the ground there.

use glam::Vec3;

use super::track_point::TrackPoint;
use crate::track::{Kind, Network, Side, Track};
use crate::vehicle::standing::GUIDE_SLACK;
use crate::vehicle::{BodyId, Facets, Hit, Knock, LooseBody, Probe, Surroundings, World};

/// A vehicle that has run this far wide of a guide is still timed on it, and driven back to it, in metres.
const RUN_OFF: f64 = 10.0;
/// A vehicle is on the ground that a guide stands for only while its centre is lower than this over it, in metres.
const HIGHEST: f64 = 2.0 * GUIDE_SLACK as f64;

/// The place of a `position` on the stretch of guide that it was at `last`. If it has left that, it is on the nearest.
///
/// The point is over the road if it is between the guide's edges.
pub(super) fn follow(last: Option<TrackPoint>, tracks: &Network, position: Vec3) -> Option<TrackPoint> {
    let followed = last.and_then(|last| {
        let track = tracks.get(last.track).filter(|track| track.kind() == Kind::Guide)?;
        judge(last.follow(track, position), track)
    });
    if followed.is_some_and(|point| point.is_over_road) {
        return followed;
    }
    let is_guide = |_, track: &Track| track.kind() == Kind::Guide;
    let nearest = tracks.nearest_where(position.as_dvec3(), RUN_OFF + HIGHEST, is_guide).and_then(|(id, nearest)| {
        let track = tracks.get(id)?;
        judge(TrackPoint::near(id, track, position, nearest.place.distance), track)
    });
    nearest.filter(|point| point.is_over_road).or(followed).or(nearest)
}

/// The `point`, if it is near enough to its guide to count, with a note of whether it is on that.
fn judge(point: TrackPoint, guide: &Track) -> Option<TrackPoint> {
    let place = point.projection.place;
    let (edge, _) = guide.side_width(place.distance, Side::of(place.offset));
    let wide = place.offset.abs() - edge;
    let is_near = wide.max(point.projection.overrun.abs()) <= RUN_OFF && place.height >= f64::from(-GUIDE_SLACK);
    let is_on = wide <= 0.0 && place.height < HIGHEST && !guide.conditions(place).gap;
    is_near.then_some(TrackPoint { is_above: true, is_over_road: is_on, ..point })
}

/// The host's ground, with the grip and the magnet that a guide gives it.
pub(in crate::vehicle) struct Guided<'a> {
    host: &'a dyn Surroundings,
    centre: TrackPoint,
    guide: &'a Track,
}

impl<'a> Guided<'a> {
    /// The ground round a vehicle whose `centre` is at a point of a guide, if that guide can change any.
    #[inline]
    pub fn new(world: &World<'a>, centre: Option<&TrackPoint>) -> Option<Self> {
        let centre = *centre?;
        let guide = world.tracks.get(centre.track).filter(|guide| guide.is_magnetic() || !guide.zones().is_empty())?;
        Some(Self { host: world.surroundings, centre, guide })
    }

    /// A `hit` on the host's ground, with what the guide gives it.
    fn guided(&self, mut hit: Hit) -> Hit {
        let place = self.centre.follow(self.guide, hit.point).projection.place;
        if self.guide.is_between_edges(place) && place.height.abs() <= GUIDE_SLACK.into() {
            let conditions = self.guide.conditions(place);
            hit.grip *= conditions.grip;
            hit.magnet |= conditions.magnet;
        }
        hit
    }
}

impl Surroundings for Guided<'_> {
    fn probe(&self, probe: &Probe) -> Option<Hit> {
        self.host.probe(probe).map(|hit| self.guided(hit))
    }

    fn has_ground(&self) -> bool {
        self.host.has_ground()
    }

    fn has_magnet(&self) -> bool {
        self.host.has_magnet() || (self.host.has_ground() && self.guide.conditions(self.centre.projection.place).magnet)
    }

    fn is_hull_down(&self) -> bool {
        self.host.is_hull_down()
    }

    fn knock(&self) -> Option<Knock> {
        self.host.knock()
    }

    fn gather_facets(&self, facets: &mut Facets) {
        self.host.gather_facets(facets);
    }

    fn scenery_version(&self, bounds: [Vec3; 2]) -> Option<u64> {
        self.host.scenery_version(bounds)
    }

    fn describe_hit(&self, collider: u64, triangle: u32, hit: Hit) -> Option<Hit> {
        self.host.describe_hit(collider, triangle, hit).map(|hit| self.guided(hit))
    }

    fn loose_body(&self, body: BodyId) -> Option<LooseBody> {
        self.host.loose_body(body)
    }
}
