//! What the pedals and the air do.

use crate::math::Real;

/// Under this speed in m/s, a throttle against the motion stops braking and starts to drive.
const CRAWL: f32 = 0.5;

/// Splits the pedals into (throttle, brake): a throttle against the forward `speed` is a brake.
pub(crate) fn pedals<R: Real>(throttle: R, brake: R, speed: R) -> (R, R) {
    let against = (throttle * speed).less(-throttle.magnitude() * R::splat(CRAWL));
    (R::select(against, R::splat(0.0), throttle), R::select(against, brake.at_least(throttle.magnitude()), brake))
}

/// The engine's forward push at a forward `speed`. In reverse it fades out over the last 1 m/s.
pub(crate) fn push<R: Real>(throttle: R, speed: R, force: R, power: R, reverse_speed: R) -> R {
    let (zero, one) = (R::splat(0.0), R::splat(1.0));
    let fade = R::select(throttle.less(zero), (reverse_speed + speed).at_least(zero).at_most(one), one);
    throttle * fade * force.at_most(power / speed.magnitude().at_least(R::splat(1e-3)))
}

/// The share of its speed that a body keeps over a tick of `drag` (1/m). This solves v′ = −drag·v² exactly.
pub(crate) fn kept_by_drag<R: Real>(speed: R, drag: R, dt: R) -> R {
    R::splat(1.0) / (R::splat(1.0) + drag * speed * dt)
}
