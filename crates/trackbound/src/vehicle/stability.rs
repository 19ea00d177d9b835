//! Springs on the slip angle: one catches a tail that slides too far, and one holds a drift.

use glam::Vec3;

use super::row::Motion;
use super::step::Tick;
use super::{Body, Controls, Vehicle};

/// Under this forward speed, in m/s, a slip angle means little.
const SLOWEST: f32 = 3.0;

impl Vehicle {
    /// The angle from where the unsteered wheels point to where they are going, in radians. It is positive with the
    /// tail out to the right, and 0 at a crawl.
    pub fn slip_angle(&self, body: &Body) -> f32 {
        let tail = self.tail(&Motion::of(body, &glam::Mat3::from_quat(body.rotation)));
        if tail.length() < SLOWEST { 0.0 } else { libm::atan2f(tail.x, tail.z.abs()) }
    }

    fn tail(&self, motion: &Motion) -> Vec3 {
        motion.at(Vec3::Z * self.chassis.pivot) - self.sensed.ground_velocity
    }

    /// Outside a drift the spring is one-sided: it only ever keeps the angle from growing past its limit.
    pub(super) fn steady(&self, body: &mut Body, controls: &Controls, tick: &Tick) {
        let motion = Motion::of(body, &tick.axes);
        let tail = self.tail(&motion);
        if -tail.z < SLOWEST || !self.sensed.on_ground {
            return;
        }
        // The nose turns about +Y, and the tyres turn the course after it.
        let gained = motion.linear - tick.axes.mul_transpose_vec3(tick.velocity);
        let growth = motion.angular.y - tail.cross(gained).y / (tail.length_squared() * tick.dt);
        let tangent = tail.x / -tail.z;
        let wanted = match self.drift_angle(controls.steer) {
            Some(angle) => self.tuned.drift.speed_after(growth, angle - libm::atanf(tangent)),
            None if controls.handbrake > 0.0 || self.settings.stability.frequency == 0.0 => return,
            None => {
                let (outwards, limit) = (tangent.signum(), self.settings.stability.slip_limit);
                let allowed = |slip: f32| self.tuned.stability.speed_after(outwards * growth, limit - slip);
                // The arctangent matters only near the limit, which most ticks are far from.
                if allowed(tangent.abs()) >= outwards * growth {
                    return;
                }
                outwards * allowed(libm::atanf(tangent.abs())).min(outwards * growth)
            }
        };
        body.angular_velocity += tick.axes.y_axis * (wanted - growth);
    }
}
