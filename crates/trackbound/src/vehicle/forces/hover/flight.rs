//! How a hovercraft's jump is aimed: it dives, glides and strafes. With no input, it flies as a stone does.

use crate::vehicle::Body;
use crate::vehicle::tick::Tick;

/// Diving and gliding have their full strength from this speed, in m/s. Below it they fade as the air's pressure does.
const FULL_LIFT_SPEED: f32 = 20.0;

/// Bends the flight of a craft that is out of reach of the ground.
pub(super) fn aim(tick: &Tick, body: &mut Body) {
    let helm = &tick.settings.helm;
    let controls = tick.controls;
    let sky = (-tick.gravity).normalize_or(body.up());

    // Lift is square to the flight, so it adds no energy.
    if controls.pitch != 0.0 {
        let (course, speed) = body.velocity.normalize_and_length();
        let strength = controls.pitch * if controls.pitch > 0.0 { helm.glide } else { helm.dive };
        let pressure = (speed / FULL_LIFT_SPEED).min(1.0).powi(2);
        let lift = sky.reject_from_normalized(course) * (strength * pressure * tick.weight);
        body.velocity = (body.velocity + lift * tick.dt).normalize_or_zero() * speed;
    }

    if controls.strafe != 0.0 {
        let way = body.forward().cross(sky).normalize_or_zero() * controls.strafe.signum();
        let room = controls.strafe.abs() * helm.strafe_speed - body.velocity.dot(way);
        body.velocity += way * room.min(controls.strafe.abs() * helm.air_strafe * tick.dt).max(0.0);
    }
}
