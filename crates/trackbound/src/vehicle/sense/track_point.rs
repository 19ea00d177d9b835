//! Which stretch of which track a vehicle is on.

use glam::{DVec3, Vec3};

use crate::track::{Kind, Network, SurfaceProjection, Track, TrackId};

/// A vehicle is still over a road when its centre is this far past an open end, in metres. So one that starts at
/// distance 0 does not fall off by a rounding error, and two roads may meet with a small gap.
const END_MARGIN: f64 = 0.5;
/// Another road must be this many metres nearer to take a vehicle, or a hop at a level crossing would change roads.
const CHANGE_MARGIN: f64 = 0.5;

/// A point in the world, with its projection onto one stretch of a track.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(in crate::vehicle) struct TrackPoint {
    pub track: TrackId,
    pub point: DVec3,
    pub projection: SurfaceProjection,
    /// Whether the point is above the track, and not beside, beyond or beneath it.
    pub is_above: bool,
    /// Whether the point is above the track where that has road, and not a gap.
    pub is_over_road: bool,
}

impl TrackPoint {
    /// A `point` whose `projection` is known. One that `was_over_road` stays so, however deep it has been pushed.
    #[inline]
    pub fn new(id: TrackId, track: &Track, point: DVec3, projection: SurfaceProjection, was_over_road: bool) -> Self {
        let is_solid = !track.conditions(projection.place).gap;
        let is_in_bounds = projection.overrun.abs() <= END_MARGIN && track.is_between_edges(projection.place);
        let is_above = is_in_bounds && (projection.place.height >= 0.0 || (was_over_road && is_solid));
        Self { track: id, point, projection, is_above, is_over_road: is_above && is_solid }
    }

    /// A `point` on the stretch of `track` around the distance `hint`.
    pub fn near(id: TrackId, track: &Track, point: Vec3, hint: f64) -> Self {
        let point = point.as_dvec3();
        Self::new(id, track, point, track.project_surface(point, hint), false)
    }

    /// Another `point` on the same stretch, to which this one has moved.
    pub fn follow(&self, track: &Track, point: Vec3) -> Self {
        let point = point.as_dvec3();
        let projection = track.project_surface(point, self.projection.hint(point - self.point));
        Self::new(self.track, track, point, projection, self.is_over_road)
    }

    /// Looks for a better stretch within `reach` of a `point`, for a vehicle with no wheel on its `current` one.
    pub fn search(current: Option<Self>, tracks: &Network, point: Vec3, reach: f32) -> Option<Self> {
        let found = tracks
            .nearest_where(point.as_dvec3(), reach.into(), |_, track| track.kind() == Kind::Road)
            .and_then(|(id, nearest)| Some(Self::near(id, tracks.get(id)?, point, nearest.place.distance)));
        let Some(current) = current.filter(|current| current.is_above) else { return found };
        let is_nearer = |found: &Self| found.projection.place.height < current.projection.place.height - CHANGE_MARGIN;
        found.filter(|found| found.is_over_road && (!current.is_over_road || is_nearer(found))).or(Some(current))
    }

    /// The same point on each other road that a vehicle here may have a wheel on. Those are the roads whose overlap at
    /// a junction is within `margin` metres.
    #[inline]
    pub fn neighbours<'a>(
        &self,
        tracks: &'a Network,
        margin: f32,
    ) -> impl Iterator<Item = (Self, &'a Track)> + use<'a> {
        let point = self.point.as_vec3();
        tracks.overlapping(self.track, self.projection.place.distance, margin.into()).filter_map(move |(id, hint)| {
            let track = tracks.get(id)?;
            Some((Self::near(id, track, point, hint), track))
        })
    }

    /// The projection onto the ground of a point that is `arm` from this one, in world space.
    #[inline]
    pub fn project_arm(&self, track: &Track, arm: Vec3) -> SurfaceProjection {
        let arm = arm.as_dvec3();
        track.project_ground(self.point + arm, self.projection.hint(arm))
    }

    /// The normal of the surface under the point.
    pub fn normal(&self) -> Vec3 {
        self.projection.normal.as_vec3()
    }

    /// The height of the point over the surface, in metres.
    pub fn height(&self) -> f32 {
        self.projection.place.height as f32
    }
}
