//! Starts and ends a drift, and turns the wheels.

use crate::vehicle::Event;
use crate::vehicle::contacts::Contacts;
use crate::vehicle::event::Events;
use crate::vehicle::kernel::steering::velocity_at;
use crate::vehicle::laws::row::Motion;
use crate::vehicle::laws::slide::{DriftState, LEAST_SLIDE_SPEED};
use crate::vehicle::model::Chassis;
use crate::vehicle::tick::Tick;

/// Starts or ends a `drift`, and gives the tangent of the steering angle for a body with this `motion`.
#[inline]
pub(in crate::vehicle) fn steer(tick: &Tick, motion: &Motion, drift: &mut DriftState<f32>, events: &mut Events) -> f32 {
    let was_drifting = drift.is_on();
    let motion = tick.over_ground(motion);
    let tangent = tick.dynamics.steer(&tick.controls.axes(), &motion, tick.contacts.on_ground, drift, tick.dt);
    if drift.is_on() != was_drifting {
        events.push(if was_drifting { Event::DriftEnded {} } else { Event::DriftStarted {} });
    }
    tangent
}

/// The angle from where the unsteered wheels point to where they are going, in radians.
pub(in crate::vehicle) fn body_slip_angle(chassis: &Chassis, contacts: &Contacts, motion: &Motion) -> f32 {
    let tail = velocity_at(&motion.relative_to(contacts.ground_velocity), chassis.pivot);
    if tail.length() < LEAST_SLIDE_SPEED { 0.0 } else { libm::atan2f(tail.side, tail.along.abs()) }
}
