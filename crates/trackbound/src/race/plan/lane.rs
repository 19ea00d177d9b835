//! The line that the automatic driver follows, measured on the true surface.

use glam::DVec3;

use super::survey::Ground;
use crate::track::{Conditions, Frame, Place, Track};

/// A line at a steady offset, except where the road leaves no room for it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Lane {
    /// The offset that the lane keeps to, in metres right of the centre line.
    pub offset: f64,
    /// The least distance from an edge, in metres.
    pub margin: f64,
}

/// A lane at one distance.
pub(crate) struct LanePoint {
    /// The lane's offset here, in metres right of the centre line.
    pub offset: f64,
    /// Metres of offset gained for each metre of lane.
    pub offset_slope: f64,
    /// Metres of lane for each metre of distance.
    pub stretch: f64,
    /// The frame of the surface under the lane.
    pub frame: Frame,
    pub conditions: Conditions,
    /// The curvature to the right within the surface, which takes grip, in 1/m.
    pub turn: f64,
    /// The curvature upwards, which adds load, in 1/m.
    pub dip: f64,
    /// A twisted road flings a vehicle outwards: each metre off the lane takes this much more turn to hold, in 1/m².
    pub twist_squared: f64,
}

impl Lane {
    /// The lane at `distance`, from points `step` metres to either side.
    pub fn at(&self, track: &Track, distance: f64, step: f64) -> LanePoint {
        LanePoint::on(track, distance, step, |distance| self.offset_at(track, distance))
    }

    /// The lane's offset at a `distance`, in metres, kept within the road.
    pub fn offset_at(&self, track: &Track, distance: f64) -> f64 {
        let [least, most] = self.room(track, distance);
        self.offset.clamp(least, most)
    }

    /// The least and the greatest offset that keep the lane's margin, in metres.
    pub fn room(&self, track: &Track, distance: f64) -> [f64; 2] {
        let section = track.section(distance);
        let least = self.margin - section.left;
        let most = section.right - self.margin;
        if least < most { [least, most] } else { [0.5 * (least + most); 2] }
    }
}

impl LanePoint {
    /// Any line at `distance`, from its offsets there and `step` metres to either side.
    pub fn on(track: &Track, distance: f64, step: f64, offset_at: impl Fn(f64) -> f64) -> Self {
        let step = step.min(0.5 * track.length());
        let distance = if track.is_closed() { distance } else { distance.min(track.length() - step).max(step) };
        let places = [-step, 0.0, step].map(|on| Place::new(distance + on, offset_at(distance + on), 0.0));
        let [behind, frame, ahead] = places.map(|place| track.surface(place));
        let before = frame.position - behind.position;
        let after = ahead.position - frame.position;
        let length = (0.5 * (before.length() + after.length())).max(1e-6);
        let curvature: DVec3 = (after.normalize_or_zero() - before.normalize_or_zero()) / length;
        Self {
            offset: places[1].offset,
            offset_slope: (places[2].offset - places[0].offset) / (2.0 * length),
            stretch: length / step,
            turn: curvature.dot(frame.right),
            dip: curvature.dot(frame.up),
            twist_squared: track.twist(distance) * track.twist(distance),
            frame,
            conditions: track.conditions(places[1]),
        }
    }

    /// Gives a guide's point the bank, the grip and the magnet of the real `ground` there.
    pub fn lay_on(&mut self, ground: &Ground) {
        let frame = &mut self.frame;
        let curvature = frame.right * self.turn + frame.up * self.dip;
        frame.right = frame.forward.cross(ground.normal.as_dvec3()).normalize_or(frame.right);
        frame.up = frame.right.cross(frame.forward);
        self.turn = curvature.dot(frame.right);
        self.dip = curvature.dot(frame.up);
        self.conditions.grip *= ground.grip;
        self.conditions.magnet |= ground.magnet;
    }
}
