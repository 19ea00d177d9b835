//! What the steering asks of wheels and of thrusters.

use crate::math::{Planar, Real, lanewise};
use crate::vehicle::Settings;

lanewise! {
    /// The numbers that steering depends on.
    pub(crate) struct Rack<R> {
        /// The distance from the steered wheels to the point that they turn the vehicle about, in metres.
        wheelbase: R,
        /// The sideways acceleration that full steering asks for, in m/s².
        cornering: R,
        /// What full steering adds to the angle that a corner needs, for the tyres to slip by.
        slip: R,
        /// The tangent of the steering angle at a crawl.
        lock: R,
        /// The fastest that a hovering vehicle turns, in radians per second.
        turn_rate: R,
    }
}

impl Rack<f32> {
    pub fn new(settings: &Settings, wheelbase: f32) -> Self {
        let steering = &settings.steering;
        Self {
            wheelbase,
            cornering: steering.cornering,
            slip: steering.slip,
            lock: libm::tanf(steering.lock),
            turn_rate: settings.helm.turn_rate,
        }
    }
}

impl<R: Real> Rack<R> {
    /// The tangent of the angle that full steering gives at `speed` m/s.
    #[inline(always)]
    pub fn full_steer(&self, speed: R) -> R {
        self.lock.min(self.wheelbase * self.cornering / (speed * speed).max_scalar(1e-6) + self.slip)
    }

    /// The rate of turn that full steering gives a hovercraft at `speed`, in radians per second.
    #[inline(always)]
    pub fn full_turn(&self, speed: R) -> R {
        self.turn_rate.min(self.cornering / speed.max_scalar(1e-3))
    }
}

/// Where a wheel points, with any length, if it is `x` to the right and follows this `share` of a `steer`. By
/// Ackermann's geometry the inner wheel turns further, so that all roll about one centre. In a drift they are parallel.
#[inline(always)]
pub(crate) fn heading<R: Real>(steer: R, wheelbase: R, x: R, share: R, is_drifting: R::Mask) -> Planar<R> {
    let inwards = (steer * x / wheelbase).masked(!is_drifting);
    Planar { side: share * steer, along: (R::splat(1.0) - inwards).max_scalar(0.1) }
}

/// A hovercraft's sideways impulse, by the exact solution for a slide that decays towards a `target` speed. The slide
/// was at `start`, and has `gained` from other causes. The tick lasts `decay` time constants, in which the share
/// `decayed` of a slide goes.
#[inline(always)]
pub(crate) fn side_grip<R: Real>(target: R, start: R, gained: R, decay: R, decayed: R) -> R {
    (target - start) * decayed - gained * (R::splat(1.0) - decayed / decay)
}
