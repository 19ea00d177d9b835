//! Holds a drift at its angle, and catches a tail that slides too far. The formulas are in
//! [`slide`](crate::vehicle::laws::slide).

use crate::vehicle::Body;
use crate::vehicle::laws::row::Motion;
use crate::vehicle::laws::slide::DriftState;
use crate::vehicle::tick::Tick;

/// Adds the yaw that keeps the slip angle of a vehicle on the ground where it should be.
#[inline]
pub(in crate::vehicle) fn apply_stability(tick: &Tick, drift: DriftState<f32>, body: &mut Body) {
    if !tick.contacts.on_ground {
        return;
    }
    let motion = Motion::of(body, &tick.axes);
    let gained = motion.linear - tick.to_local(tick.start_velocity);
    let yaw = tick.dynamics.stabilise(
        &tick.controls.axes(),
        &tick.over_ground(&motion),
        gained.into(),
        drift,
        tick.scales.grip,
    );
    body.angular_velocity += tick.axes.y_axis * yaw;
}
