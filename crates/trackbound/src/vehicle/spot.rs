//! Which stretch of which track a vehicle is on.

use glam::{DVec3, Vec3};

use crate::track::{EXACT, Foot, Network, Track, TrackId};

/// A vehicle is still over a road when its centre is this far past an open end, in metres. So one that starts at
/// distance 0 does not fall off by a rounding error, and two roads may meet with a small gap.
const APRON: f64 = 0.5;

/// A point near a track.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Spot {
    pub track: TrackId,
    pub point: DVec3,
    pub foot: Foot,
    /// Whether it is above the road, and not beside, beyond or beneath it.
    pub over: bool,
}

impl Spot {
    /// `point` on the stretch of `track` around the distance `hint`.
    pub fn near(id: TrackId, track: &Track, point: Vec3, hint: f64) -> Self {
        let point = point.as_dvec3();
        let foot = track.foot(point, hint, EXACT);
        Self { track: id, point, foot, over: foot.place.height >= 0.0 && is_in_bounds(track, &foot) }
    }

    /// The same stretch, after a move to `point`. What was over the road stays over it however deep it was pushed.
    pub fn follow(&self, track: &Track, point: Vec3) -> Self {
        let mut next = Self::near(self.track, track, point, self.foot.hint(point.as_dvec3() - self.point));
        next.over |= self.over && is_in_bounds(track, &next.foot);
        next
    }

    /// Looks for a better stretch within `reach` of `point`, for a vehicle with no wheel on its own.
    pub fn search(current: Option<Self>, tracks: &Network, point: Vec3, reach: f32) -> Option<Self> {
        /// Another road must be this much nearer, in metres, or a hop at a level crossing would change roads.
        const CLEARLY: f64 = 0.5;

        let found = tracks
            .nearest(point.as_dvec3(), reach.into())
            .and_then(|(id, nearest)| Some(Self::near(id, tracks.get(id)?, point, nearest.place.distance)));
        match current.filter(|current| current.over) {
            Some(current) => {
                let is_better =
                    |found: &Self| found.over && found.foot.place.height < current.foot.place.height - CLEARLY;
                found.filter(is_better).or(Some(current))
            }
            None => found,
        }
    }

    /// The foot of a point of the vehicle that is `arm` from this one, in world space.
    #[inline]
    pub fn beside(&self, track: &Track, arm: Vec3) -> Foot {
        /// A search that stops at this step, in metres, is good to 0.1 mm on a bend of radius 12 m.
        const CLOSE: f64 = 0.05;

        let arm = arm.as_dvec3();
        track.foot(self.point + arm, self.foot.hint(arm), CLOSE)
    }

    pub fn normal(&self) -> Vec3 {
        self.foot.normal.as_vec3()
    }

    pub fn height(&self) -> f32 {
        self.foot.place.height as f32
    }
}

fn is_in_bounds(track: &Track, foot: &Foot) -> bool {
    foot.overrun.abs() <= APRON && track.is_between_edges(foot.place)
}
