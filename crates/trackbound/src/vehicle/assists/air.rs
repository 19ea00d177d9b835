//! Helps a vehicle whose wheels are in the air: the player turns it, and its landing is softened.

use glam::Vec3;

use super::ground_normal;
use crate::vehicle::Body;
use crate::vehicle::laws::tilt::tilted_towards;
use crate::vehicle::sense::touchdown::{Touchdown, landing_normal};
use crate::vehicle::tick::Tick;

/// Turns the body by the player's pitch, yaw and roll. With no pitch or roll, it levels the body to the ground that
/// it will land on.
pub(in crate::vehicle) fn control_in_air(tick: &Tick, touchdown: &mut Touchdown, body: &mut Body) {
    let air = &tick.dynamics.air;
    let controls = &tick.controls.axes();
    if air.levels(controls) {
        let up = landing_normal(tick, body, touchdown).unwrap_or_else(|| ground_normal(tick, body));
        body.angular_velocity = tilted_towards(body, up, &air.levelling);
    }
    body.angular_velocity += tick.axes * Vec3::from(air.turn(controls, tick.to_local(body.angular_velocity).into()));
}

/// Within range of the ground, slows a fall evenly so that it ends softly. It never lifts the vehicle.
pub(in crate::vehicle) fn soften_landing(tick: &Tick, body: &mut Body) {
    let wheels = tick.settings.wheels.iter().zip(tick.contacts.wheels.iter());
    let gaps = wheels.filter_map(|(wheel, contact)| contact.map(|contact| (contact.height - wheel.radius, contact)));
    let Some((gap, contact)) = gaps.min_by(|(a, _), (b, _)| a.total_cmp(b)) else { return };
    let normal = tick.axes * contact.normal;
    let falling = (tick.axes * contact.velocity - body.velocity).dot(normal);
    body.velocity += normal * tick.dynamics.air.soften_landing(gap, falling, tick.dt);
}

/// Takes the drift away from the wall out of a flight that has just left a vertical ramp. Springs that rebound at the lip
/// would otherwise land the vehicle far down the ramp.
pub(in crate::vehicle) fn hold_to_vert(tick: &Tick, air_time: f32, body: &mut Body) {
    /// A flight has just begun for this many seconds.
    const TAKE_OFF: f32 = 0.1;

    if air_time > TAKE_OFF {
        return;
    }
    let sky = (-tick.gravity).normalize_or_zero();
    let sine = libm::sinf(tick.settings.air.vert);
    let outwards = body.up().reject_from_normalized(sky).normalize_or_zero();
    let drift = body.velocity.dot(outwards);
    if body.up().dot(sky).abs() < sine && drift.abs() < sine * body.velocity.dot(sky) {
        body.velocity -= outwards * drift;
    }
}
