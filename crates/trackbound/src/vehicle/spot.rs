//! Which stretch of which track a vehicle is on.

use glam::{DVec3, Vec3};

use crate::track::{Kind, Network, SurfaceProjection, Track, TrackId};

/// A vehicle is still over a road when its centre is this far past an open end, in metres. So one that starts at
/// distance 0 does not fall off by a rounding error, and two roads may meet with a small gap.
const APRON: f64 = 0.5;

/// A point near a track.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Spot {
    pub track: TrackId,
    pub point: DVec3,
    pub foot: SurfaceProjection,
    /// Whether it is above the track, and not beside, beyond or beneath it.
    pub above: bool,
    /// Whether there is also road there, and not a gap.
    pub over: bool,
}

impl Spot {
    /// `point` on the stretch of `track` around the distance `hint`.
    pub fn near(id: TrackId, track: &Track, point: Vec3, hint: f64) -> Self {
        let point = point.as_dvec3();
        let foot = track.project_surface(point, hint);
        Self::at(id, track, point, foot, false)
    }

    /// What `was_over` the road stays over it however deep it has been pushed.
    #[inline]
    pub fn at(id: TrackId, track: &Track, point: DVec3, foot: SurfaceProjection, was_over: bool) -> Self {
        let is_solid = !track.conditions(foot.place).gap;
        let is_in_bounds = foot.overrun.abs() <= APRON && track.is_between_edges(foot.place);
        let above = is_in_bounds && (foot.place.height >= 0.0 || (was_over && is_solid));
        Self { track: id, point, foot, above, over: above && is_solid }
    }

    /// The same stretch, after a move to `point`.
    pub fn follow(&self, track: &Track, point: Vec3) -> Self {
        let point = point.as_dvec3();
        let foot = track.project_surface(point, self.foot.hint(point - self.point));
        Self::at(self.track, track, point, foot, self.over)
    }

    /// Looks for a better stretch within `reach` of `point`, for a vehicle with no wheel on its own.
    pub fn search(current: Option<Self>, tracks: &Network, point: Vec3, reach: f32) -> Option<Self> {
        /// Another road must be this much nearer, in metres, or a hop at a level crossing would change roads.
        const CLEARLY: f64 = 0.5;

        let found = tracks
            .nearest_where(point.as_dvec3(), reach.into(), |_, track| track.kind() == Kind::Road)
            .and_then(|(id, nearest)| Some(Self::near(id, tracks.get(id)?, point, nearest.place.distance)));
        match current.filter(|current| current.above) {
            Some(current) => {
                let is_nearer = |found: &Self| found.foot.place.height < current.foot.place.height - CLEARLY;
                found.filter(|found| found.over && (!current.over || is_nearer(found))).or(Some(current))
            }
            None => found,
        }
    }

    /// The other roads that a vehicle here may have a wheel on, at most `margin` metres from a junction's overlap.
    #[inline]
    pub fn neighbours<'a>(
        &self,
        tracks: &'a Network,
        margin: f32,
    ) -> impl Iterator<Item = (Self, &'a Track)> + use<'a> {
        let point = self.point.as_vec3();
        tracks.overlapping(self.track, self.foot.place.distance, margin.into()).filter_map(move |(id, hint)| {
            let track = tracks.get(id)?;
            Some((Self::near(id, track, point, hint), track))
        })
    }

    /// The foot of a point of the vehicle that is `arm` from this one, in world space.
    #[inline]
    pub fn beside(&self, track: &Track, arm: Vec3) -> SurfaceProjection {
        let arm = arm.as_dvec3();
        track.project_surface(self.point + arm, self.foot.hint(arm))
    }

    pub fn normal(&self) -> Vec3 {
        self.foot.normal.as_vec3()
    }

    pub fn height(&self) -> f32 {
        self.foot.place.height as f32
    }
}
