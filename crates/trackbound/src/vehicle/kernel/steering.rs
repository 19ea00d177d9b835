//! Turns the wheels, starts and ends a drift, and keeps the tail in line. Motions are over the ground, in the vehicle's
//! frame.

use super::{Dynamics, LaneMotion};
use crate::math::{Planar, Real, Vector};
use crate::vehicle::controls::Axes;
use crate::vehicle::laws::slide::DriftState;

/// The aids fade away as a game scales the grip down from this to nothing.
const LEAST_FULL_GRIP: f32 = 0.125;

impl<R: Real> Dynamics<R> {
    /// Takes a `drift` on by a tick of `dt` seconds, and gives the tangent of the steering angle.
    #[inline(always)]
    pub fn steer(
        &self,
        controls: &Axes<R>,
        motion: &LaneMotion<R>,
        on_ground: R::Mask,
        drift: &mut DriftState<R>,
        dt: f32,
    ) -> R {
        let front_axle = velocity_at(motion, self.pivot - self.rack.wheelbase);
        *drift = self.slide.next_drift(*drift, controls, front_axle.along, on_ground, dt);
        self.slide.steer_tangent(*drift, controls.steer, self.rack.full_steer(front_axle.along), front_axle)
    }

    /// The rate of yaw to add to a `motion`, to the left, which holds a drift at its angle and catches a tail that slides
    /// too far. The body has `gained` this velocity in the tick, and the game has scaled its `grip`.
    #[inline(always)]
    pub fn stabilise(
        &self,
        controls: &Axes<R>,
        motion: &LaneMotion<R>,
        gained: Vector<R>,
        drift: DriftState<R>,
        grip: R,
    ) -> R {
        let tail = velocity_at(motion, self.pivot);
        let strength = (grip * LEAST_FULL_GRIP.recip()).min(R::splat(1.0));
        self.slide.yaw_correction(drift, controls, tail, Planar::of(gained), motion.angular.y) * strength
    }
}

/// The velocity of the point of the vehicle's middle line that has this `z`.
#[inline(always)]
pub(crate) fn velocity_at<R: Real>(motion: &LaneMotion<R>, z: R) -> Planar<R> {
    Planar { side: motion.linear.x + motion.angular.y * z, along: -motion.linear.z }
}
