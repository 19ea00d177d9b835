//! A bike's lean.
//!
//! A bike leans until the ground's force passes through its centre of mass, and then feels just as an upright one does that
//! cannot roll. So the stages of a tick work on the upright body, and need know nothing of leaning: walls, kerbs and
//! magnets are as for a car. The lean is taken off the body before them, and put back after them. The centre of mass keeps
//! to its course and sinks, while the wheels swing out from under it. Beside a wall, it leans only as far as it has room to.

use glam::{Quat, Vec3};

use super::balance::Balance;
use crate::math::rotation::exp;
use crate::vehicle::Body;
use crate::vehicle::collide::lean_room::LeanRoom;
use crate::vehicle::contacts::Contacts;
use crate::vehicle::model::Chassis;
use crate::vehicle::tick::Tick;

/// The ground's force is taken to be at least this share of the weight, so that a light tyre gives no wild lean.
const LEAST_LOAD: f32 = 0.5;
/// A lean of less than this many radians is none.
const LEAST_LEAN: f32 = 1e-5;

/// Sets how fast a bike leans, given the `impulse` that its wheels have had from the ground, in its upright frame.
pub(in crate::vehicle) fn lean_into_force(tick: &Tick, impulse: Vec3, balance: &mut Balance) {
    let furthest = if balance.has_fallen() { 0.0 } else { tick.settings.bike.lean };
    let load = impulse.y.max(LEAST_LOAD * tick.weight * tick.dt);
    let wanted = libm::atan2f(impulse.x, load).clamp(-furthest, furthest);
    balance.lean_rate = tick.model.tuning.lean.speed_after(balance.lean_rate, wanted - balance.lean);
}

/// The upright body of a bike that has this `body`, with a `lean` to the right in radians.
pub(in crate::vehicle) fn upright(chassis: &Chassis, contacts: &Contacts, lean: f32, body: &Body) -> Body {
    // Rounding must not make it seem that the game has moved the body.
    let is_as_left = contacts.leaning_pose == Some((body.position, body.rotation));
    let (position, rotation) = contacts.pose.filter(|_| is_as_left).unwrap_or_else(|| {
        let rotation = rolled(body.rotation, -lean);
        (body.position + rotation * Vec3::Y * sinking(chassis, lean), rotation)
    });
    Body { position, rotation, ..*body }
}

/// Takes the lean on by a tick, as far as there is `room` for it.
pub(in crate::vehicle) fn advance(room: &LeanRoom, balance: &mut Balance) {
    let wanted = balance.lean + balance.lean_rate * room.model.tuning.dt;
    if wanted.abs() < LEAST_LEAN {
        balance.lean = 0.0;
        return;
    }
    balance.lean = room.limit(wanted);
    if balance.lean != wanted {
        balance.lean_rate = 0.0;
    }
}

/// Gives the lean to an upright `body`.
pub(in crate::vehicle) fn apply(chassis: &Chassis, balance: &Balance, contacts: &mut Contacts, body: &mut Body) {
    if balance.lean == 0.0 {
        return;
    }
    body.position -= body.up() * sinking(chassis, balance.lean);
    body.rotation = rolled(body.rotation, balance.lean);
    contacts.leaning_pose = Some((body.position, body.rotation));
}

/// A `rotation` after a roll to the right, in radians.
fn rolled(rotation: Quat, roll: f32) -> Quat {
    (rotation * exp(Vec3::NEG_Z * roll)).normalize()
}

/// How far a `lean` lowers the centre of mass, in metres.
fn sinking(chassis: &Chassis, lean: f32) -> f32 {
    chassis.ride_height * (1.0 - libm::cosf(lean))
}
