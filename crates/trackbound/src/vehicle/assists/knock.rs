//! Keeps a vehicle on its wheels or its thrusters when it hits a loose body or another vehicle.
//!
//! The host gives the blow wherever the two shapes happen to meet, and a corner that gets under a hull can throw it high.
//! As at a barrier, the vehicle keeps only the part of the blow that is along the ground. Another vehicle can also spin it.

use glam::Vec3;

use crate::math::rotation::{exp, log};
use crate::vehicle::collide::stance::Stance;
use crate::vehicle::contacts::Contacts;
use crate::vehicle::model::Model;
use crate::vehicle::state::{Mode, VehicleState};
use crate::vehicle::{Body, Knock, World};

/// A vehicle ploughs for this many seconds after its hull has run into a loose body. That is time for a tall one to topple.
const PLOUGHING_SECONDS: f32 = 1.5;
/// A load that shoves a vehicle along the ground harder than this, in m/s², is a blow.
const LEAST_SHOVE: f32 = 30.0;
/// While it ploughs, a vehicle tilts this much further at most, as a sine.
const PLOUGHING_TILT: f32 = 0.02;

/// What a vehicle remembers while it ploughs through loose bodies. Its wheels then ride up onto none, and neither a shove
/// nor a body that falls on it can tip it over.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Ploughing {
    seconds_left: f32,
    /// The sine of the furthest that the vehicle may tilt from its ground.
    most_tilt: f32,
}

/// Keeps a `body` level that a loose body or a vehicle has knocked since it was at its `start`, and times its ploughing.
#[inline]
pub(in crate::vehicle) fn take_knock(
    model: &Model,
    contacts: &Contacts,
    start: &Body,
    world: &World,
    state: &mut VehicleState,
    body: &mut Body,
) {
    if body.velocity == start.velocity && state.transient.ploughing.is_none() {
        return;
    }
    if state.transient.balance.has_fallen() {
        state.transient.ploughing = None;
        return;
    }
    let dt = model.tuning.dt;
    let share = model.settings.hull.steadiness;
    let up = Stance::new(model, state, contacts, start, world.gravity).up();
    let ploughing = &mut state.transient.ploughing;
    if let Some(ploughing) = ploughing.as_mut().filter(|_| !contacts.is_astride_loose) {
        ploughing.seconds_left -= dt;
    }
    ploughing.take_if(|ploughing| ploughing.seconds_left <= 0.0);
    if !is_standing(model, state.mode, contacts) {
        return;
    }
    // A load must weigh on the springs, unless it is only something that the hull has run deep under.
    let shove = (body.velocity - start.velocity).reject_from_normalized(up).length() / dt;
    let is_blow = |knock: &Knock| *knock != Knock::Load || shove > LEAST_SHOVE;
    if let Some(knock) = world.surroundings.knock().filter(|_| body.velocity != start.velocity).filter(is_blow) {
        keep_level(share, knock, up, &start.advanced(dt), body);
        if knock != Knock::Vehicle && share > 0.0 && !world.surroundings.is_hull_down() {
            let most_tilt = ploughing.map_or(up.cross(start.up()).length() + PLOUGHING_TILT, |so_far| so_far.most_tilt);
            *ploughing = Some(Ploughing { seconds_left: PLOUGHING_SECONDS, most_tilt });
        }
    }
    if let Some(ploughing) = ploughing.filter(|_| state.mode == Mode::Wheels) {
        limit_tilt(share, ploughing.most_tilt.max(up.cross(start.up()).length()), up, body);
    }
}

/// Takes back a `share` of any tilt from `up` whose sine is over `most_tilt`, and of the spin that was making it.
fn limit_tilt(share: f32, most_tilt: f32, up: Vec3, body: &mut Body) {
    let (axis, tilt) = up.cross(body.up()).normalize_and_length();
    if tilt > most_tilt {
        body.rotation = (exp(axis * ((most_tilt - tilt) * share)) * body.rotation).normalize();
        body.angular_velocity -= axis * (body.angular_velocity.dot(axis).max(0.0) * share);
    }
}

/// Takes a `share` of the lift and the turn out of what the host's `knock` did to a `body`, which stood on ground with this `normal`.
/// With nothing in its way it would be `unhindered`.
fn keep_level(share: f32, knock: Knock, normal: Vec3, unhindered: &Body, body: &mut Body) {
    let lift = |change: Vec3| change.project_onto_normalized(normal) * share;
    let upset = |turn: Vec3| if knock == Knock::Vehicle { turn.reject_from_normalized(normal) } else { turn } * share;
    let turn = log(body.rotation * unhindered.rotation.conjugate());
    body.position -= lift(body.position - unhindered.position);
    body.velocity -= lift(body.velocity - unhindered.velocity);
    body.rotation = (exp(turn - upset(turn)) * unhindered.rotation).normalize();
    body.angular_velocity -= upset(body.angular_velocity - unhindered.angular_velocity);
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
