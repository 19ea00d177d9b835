//! Starts and ends a drift, and turns the wheels. The formulas are in [`slide`](crate::vehicle::laws::slide).

use glam::Vec3;

use crate::vehicle::Event;
use crate::vehicle::contacts::Contacts;
use crate::vehicle::event::Events;
use crate::vehicle::laws::row::Motion;
use crate::vehicle::laws::slide::{DriftState, LEAST_SLIDE_SPEED};
use crate::vehicle::model::Chassis;
use crate::vehicle::tick::Tick;

/// Starts or ends a drift, given the forward `speed` over the ground.
#[inline]
pub(in crate::vehicle) fn update_drift(tick: &Tick, speed: f32, drift: &mut DriftState<f32>, events: &mut Events) {
    let was_drifting = drift.is_on();
    *drift = tick.model.tuning.slide.next_drift(*drift, tick.controls.into(), speed, tick.contacts.on_ground, tick.dt);
    if drift.is_on() != was_drifting {
        events.push(if was_drifting { Event::DriftEnded {} } else { Event::DriftStarted {} });
    }
}

/// The tangent of the steering angle, for a body with this `motion` and this forward `speed` over the ground.
#[inline]
pub(in crate::vehicle) fn steer_tangent(tick: &Tick, motion: &Motion, speed: f32, drift: DriftState<f32>) -> f32 {
    let rack = &tick.chassis.rack;
    let front_axle = velocity_over_ground(tick.contacts, motion, tick.chassis.pivot - rack.wheelbase);
    tick.model.tuning.slide.steer_tangent(drift, tick.controls.steer, rack.full_steer(speed), front_axle.into())
}

/// The angle from where the unsteered wheels point to where they are going, in radians.
pub(in crate::vehicle) fn body_slip_angle(chassis: &Chassis, contacts: &Contacts, motion: &Motion) -> f32 {
    let tail = velocity_over_ground(contacts, motion, chassis.pivot);
    if tail.length() < LEAST_SLIDE_SPEED { 0.0 } else { libm::atan2f(tail.x, tail.z.abs()) }
}

/// The velocity over the ground of the point of the vehicle's middle line that has this `z`, in the vehicle's frame.
#[inline]
pub(in crate::vehicle) fn velocity_over_ground(contacts: &Contacts, motion: &Motion, z: f32) -> Vec3 {
    motion.at(Vec3::Z * z) - contacts.ground_velocity
}
