//! Catches the tail when it slides too far.

use glam::Vec3;

use super::row::Motion;
use super::step::Tick;
use super::{Body, Vehicle};

/// Under this forward speed, in m/s, a slip angle means little.
const SLOWEST: f32 = 3.0;

impl Vehicle {
    /// A one-sided spring on the slip angle: it only ever keeps the angle from growing past its limit.
    pub(super) fn steady(&self, body: &mut Body, tick: &Tick) {
        let motion = Motion::of(body, &tick.axes);
        let tail = motion.at(Vec3::Z * self.chassis.pivot) - self.ground_velocity();
        let speed = -tail.z;
        if speed < SLOWEST || self.settings.stability.frequency == 0.0 || !self.sensed.on_ground {
            return;
        }
        // The nose turns about +Y, and the tyres turn the course after it.
        let sideways: f32 = self.corners.iter().map(|corner| corner.traction.side).sum();
        let outwards = tail.x.signum();
        let growth = outwards * (motion.angular.y + sideways / speed);
        let (slip, limit) = (tail.x.abs() / speed, self.settings.stability.slip_limit);
        // The arctangent matters only near the limit, which most ticks are far from.
        if self.tuned.stability.speed_after(growth, limit - slip) >= growth {
            return;
        }
        let allowed = self.tuned.stability.speed_after(growth, limit - libm::atanf(slip));
        body.angular_velocity += tick.axes.y_axis * (outwards * (allowed - growth).min(0.0));
    }
}
