//! Helps a vehicle whose wheels are in the air: the player turns it, and its landing is softened.

use glam::{Vec3, vec3};

use super::ground_normal;
use crate::vehicle::Body;
use crate::vehicle::laws::tilt::tilted_towards;
use crate::vehicle::tick::Tick;

/// The landing assist slows a fall to this speed, in m/s.
const SOFT_LANDING_SPEED: f32 = 1.5;

/// Turns the body by the player's pitch, yaw and roll. With no pitch or roll, it levels the body to the ground.
pub(in crate::vehicle) fn control_in_air(tick: &Tick, body: &mut Body) {
    let air = &tick.settings.air;
    let controls = tick.controls;
    let asked = vec3(controls.pitch * air.pitch_rate, -controls.steer * air.yaw_rate, -controls.roll * air.roll_rate);
    if asked.x == 0.0 && asked.z == 0.0 && air.levelling > 0.0 {
        body.angular_velocity = tilted_towards(body, ground_normal(tick, body), &tick.model.tuning.levelling);
    }
    let spin = tick.to_local(body.angular_velocity);
    let change = Vec3::select(asked.cmpeq(Vec3::ZERO), Vec3::ZERO, asked - spin);
    body.angular_velocity += tick.axes * change * tick.model.tuning.air_response;
}

/// Within range of the ground, slows a fall evenly so that it ends softly. It never lifts the vehicle.
pub(in crate::vehicle) fn soften_landing(tick: &Tick, body: &mut Body) {
    let wheels = tick.settings.wheels.iter().zip(tick.contacts.wheels.iter());
    let gaps = wheels.filter_map(|(wheel, contact)| contact.map(|contact| (contact.height - wheel.radius, contact)));
    let Some((gap, contact)) = gaps.min_by(|(a, _), (b, _)| a.total_cmp(b)) else { return };
    let normal = tick.axes * contact.normal;
    let falling = (tick.axes * contact.velocity - body.velocity).dot(normal);
    if gap < tick.settings.air.assist_range && falling > SOFT_LANDING_SPEED {
        // This deceleration reaches the soft speed just as the gap closes.
        let braking = (falling * falling - SOFT_LANDING_SPEED * SOFT_LANDING_SPEED) / (2.0 * gap.max(1e-3));
        body.velocity += normal * (braking * tick.dt).min(falling - SOFT_LANDING_SPEED);
    }
}
