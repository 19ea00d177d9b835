//! A vehicle in the air: it jumps, the player turns it, and its landing is softened.

use crate::math::{Real, Vector, decayed_share, lanewise, vector};
use crate::vehicle::controls::Axes;
use crate::vehicle::laws::spring::Gains;
use crate::vehicle::{Air, Spring};

/// The landing assist slows a fall to this speed, in m/s.
const SOFT_LANDING_SPEED: f32 = 1.5;

lanewise! {
    /// The settings of [`Air`], for one length of tick.
    pub(crate) struct AirControl<R> {
        /// The pitch (x), the yaw (y) and the roll (z) that the controls can ask for, in radians per second.
        rates: Vector<R>,
        /// The share of a turn that is asked for which one tick gives.
        response: R,
        /// The spring that levels the vehicle. It has no stiffness if there is none.
        levelling: Gains<R>,
        /// The landing assist acts within this many metres of the ground.
        assist_range: R,
    }
}

impl AirControl<f32> {
    pub fn new(air: &Air, dt: f32) -> Self {
        Self {
            rates: vector(air.pitch_rate, air.yaw_rate, air.roll_rate),
            response: decayed_share(air.response * dt),
            levelling: Spring::new(air.levelling, 1.0).gains(dt),
            assist_range: air.assist_range,
        }
    }
}

/// The speed that a jump of this `height` adds to a vehicle which is `rising` already, and has this `weight` in m/s².
#[inline(always)]
pub(crate) fn jump_impulse<R: Real>(height: R, weight: R, rising: R) -> R {
    ((weight * height * 2.0).sqrt() - rising).max_scalar(0.0)
}

impl<R: Real> AirControl<R> {
    /// The spin that the `controls` ask for, in the vehicle's frame.
    #[inline(always)]
    fn asked_spin(&self, controls: &Axes<R>) -> Vector<R> {
        vector(controls.pitch, -controls.steer, -controls.roll).mul_elements(self.rates)
    }

    /// Whether the vehicle is to level itself, which it does unless the player pitches it or rolls it.
    #[inline(always)]
    pub fn levels(&self, controls: &Axes<R>) -> R::Mask {
        let asked = self.asked_spin(controls);
        self.levelling.stiffness.is_over(0.0) & !(asked.x.abs() + asked.z.abs()).is_over(0.0)
    }

    /// What the player's pitch, yaw and roll add to a `spin` in one tick, in the vehicle's frame.
    #[inline(always)]
    pub fn turn(&self, controls: &Axes<R>, spin: Vector<R>) -> Vector<R> {
        let asked = self.asked_spin(controls);
        let change = (asked - spin) * self.response;
        vector(
            change.x.masked(asked.x.abs().is_over(0.0)),
            change.y.masked(asked.y.abs().is_over(0.0)),
            change.z.masked(asked.z.abs().is_over(0.0)),
        )
    }

    /// The speed to take from a vehicle that is `falling` through a `gap` to the ground, so that it ends softly. It never
    /// lifts the vehicle.
    #[inline(always)]
    pub fn soften_landing(&self, gap: R, falling: R, dt: f32) -> R {
        // This deceleration reaches the soft speed just as the gap closes.
        let braking = (falling * falling - SOFT_LANDING_SPEED * SOFT_LANDING_SPEED) / (gap.max_scalar(1e-3) * 2.0);
        let acts = gap.less_than(self.assist_range) & falling.is_over(SOFT_LANDING_SPEED);
        (braking * dt).min(falling - SOFT_LANDING_SPEED).masked(acts)
    }
}
