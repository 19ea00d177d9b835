//! Keeps a vehicle on its wheels or its thrusters when it hits a loose body or another vehicle.
//!
//! The host gives the blow wherever the two shapes happen to meet, and a corner that gets under a hull can throw it high.
//! As at a barrier, the vehicle keeps the part of the blow that is along the ground, and the turn about its upright.

use glam::Vec3;

use crate::math::rotation::{exp, log};
use crate::vehicle::Body;
use crate::vehicle::contacts::Contacts;
use crate::vehicle::model::Model;
use crate::vehicle::state::Mode;

/// Takes the lift, the pitch and the roll out of all that the host did to a `body`, if that stood on ground with this
/// `normal`. With nothing in its way it would be `unhindered`.
pub(in crate::vehicle) fn keep_level(
    model: &Model,
    mode: Mode,
    contacts: &Contacts,
    normal: Vec3,
    unhindered: &Body,
    body: &mut Body,
) {
    if !is_standing(model, mode, contacts) {
        return;
    }
    let share = model.settings.hull.steadiness;
    let lift = |change: Vec3| change.project_onto_normalized(normal) * share;
    let tilt = |turn: Vec3| turn.reject_from_normalized(normal) * share;
    let turn = log(body.rotation * unhindered.rotation.conjugate());
    body.position -= lift(body.position - unhindered.position);
    body.velocity -= lift(body.velocity - unhindered.velocity);
    body.rotation = (exp(turn - tilt(turn)) * unhindered.rotation).normalize();
    body.angular_velocity -= tilt(body.angular_velocity - unhindered.angular_velocity);
}

/// Whether the thrusters or most of the wheels reach the ground. Otherwise the hull may be lying on what knocks it.
fn is_standing(model: &Model, mode: Mode, contacts: &Contacts) -> bool {
    let wheels = model.settings.wheels.iter().zip(contacts.wheels.iter());
    let touching =
        wheels.filter(|(wheel, contact)| contact.is_some_and(|contact| contact.height <= wheel.radius + wheel.droop));
    match mode {
        Mode::Wheels => 2 * touching.count() > model.chassis.wheels.iter().filter(|mount| mount.preload > 0.0).count(),
        Mode::Hover => contacts.on_ground,
        Mode::Fly => false,
    }
}
