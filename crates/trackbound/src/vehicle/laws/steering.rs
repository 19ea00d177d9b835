//! What the steering asks of wheels and of thrusters.

use super::tyre::Planar;
use crate::math::Real;
use crate::vehicle::Settings;

/// The numbers that steering depends on.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Rack<R> {
    /// From the steered wheels to the point that they turn the vehicle about.
    pub wheelbase: R,
    pub cornering: R,
    pub slip: R,
    /// The tangent of the angle at a crawl.
    pub lock: R,
    /// On thrusters.
    pub turn_rate: R,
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
pub(crate) fn heading<R: Real>(steer: R, wheelbase: R, (x, share): (R, R), is_drifting: R::Mask) -> Planar<R> {
    let inwards = (steer * x / wheelbase).masked(!is_drifting);
    Planar { side: share * steer, along: (R::splat(1.0) - inwards).max_scalar(0.1) }
}

/// A hovercraft's sideways impulse, by the exact solution for a slide that decays towards an `aim`. The slide was at
/// `start` and has `gained` from other causes, and over the tick's `decay` a share of it is `gone`.
#[inline(always)]
pub(crate) fn side_grip<R: Real>(aim: R, (start, gained): (R, R), (decay, gone): (R, R)) -> R {
    (aim - start) * gone - gained * (R::splat(1.0) - gone / decay)
}
