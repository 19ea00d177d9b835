//! What the pedals and the air do.

use crate::math::Real;

/// Under this speed in m/s, a throttle against the motion stops braking and starts to drive.
const REVERSING_SPEED: f32 = 0.5;

/// Splits the pedals into (throttle, brake): a throttle against the forward `speed` is a brake.
#[inline(always)]
pub(crate) fn pedals<R: Real>(throttle: R, brake: R, speed: R) -> (R, R) {
    let against = (throttle * speed).less_than(-throttle.abs() * R::splat(REVERSING_SPEED));
    (R::select(against, R::splat(0.0), throttle), R::select(against, brake.max(throttle.abs()), brake))
}

/// The force of full throttle at a `speed`, for an engine that has this most `force` and this `power`.
#[inline(always)]
pub(crate) fn full_force<R: Real>(speed: R, force: R, power: R) -> R {
    force.min(power / speed.abs().max(R::splat(1e-3)))
}

/// An engine's `impulse`, cut to what takes a forward `speed` no further than a top speed either way. Fading the force
/// out instead would chatter at a low tick rate.
#[inline(always)]
pub(crate) fn governed<R: Real>(impulse: R, speed: R, backwards: R, forwards: R) -> R {
    let zero = R::splat(0.0);
    impulse.min((forwards - speed).max(zero)).max((-backwards - speed).min(zero))
}

/// The share of its speed that a body loses over a tick of `drag` (1/m). This solves v′ = −drag·v² exactly.
#[inline(always)]
pub(crate) fn lost_to_drag<R: Real>(speed: R, drag: R, dt: f32) -> R {
    let explicit = drag * speed * dt;
    explicit / (explicit + 1.0)
}
