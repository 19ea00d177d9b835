//! Plane mode: lift that only turns the velocity, drag, and controls that ask for an angle of attack and a bank.

use glam::{Vec3, vec3};

use super::chassis::AIR;
use super::laws::engine::kept_by_drag;
use super::step::Tick;
use super::{Body, Controls, Vehicle};
use crate::math::rotation::exp;

/// The lift coefficient for each radian of attack, and the same for the fuselage's slip.
const LIFT_SLOPE: f32 = 5.0;
const SIDE_SLOPE: f32 = 1.5;
/// How fast the nose seeks the angle that it should have, per second.
const STEADINESS: f32 = 4.0;
/// As shares of the stalling angle: the most that holding the path asks for, the most that the player can, and how
/// far past it the lift takes to fall to a flat plate's.
const TRIM: f32 = 0.85;
const PULL: f32 = 1.5;
const BREAK: f32 = 0.3;

/// The coefficients of lift and of a stall's drag, at an angle of `attack`.
fn coefficients(attack: f32, stall: f32) -> (f32, f32) {
    let stalled = ((attack.abs() / stall - 1.0) / BREAK).clamp(0.0, 1.0);
    let (sin, cos) = libm::sincosf(attack);
    let attached = LIFT_SLOPE * attack.clamp(-stall, stall);
    (attached + (2.0 * sin * cos - attached) * stalled, 2.0 * sin * sin * stalled)
}

impl Vehicle {
    pub(super) fn fly(&self, body: &mut Body, controls: &Controls, gravity: Vec3, tick: &Tick) {
        let wings = &self.settings.wings;
        let axes = &tick.axes;
        let dt = tick.dt;
        let air = axes.mul_transpose_vec3(tick.velocity);
        let speed = air.length().max(1e-3);
        let attack = libm::atan2f(-air.y, -air.z) + wings.incidence;
        let slip = libm::atan2f(air.x, air.z.abs());
        let (lift, stall_drag) = coefficients(attack, wings.stall);
        let per_metre = 0.5 * AIR * wings.area / self.settings.mass;
        // How fast a unit coefficient turns the path, in radians per second. No tick may turn it past the nose.
        let bite = (per_metre * speed).min(1.0 / (LIFT_SLOPE * dt));
        let turn = vec3(lift, SIDE_SLOPE * slip, 0.0) * (bite * dt);
        let drag = per_metre * (wings.induced_drag * lift * lift + stall_drag);
        let thrust = controls.throttle.max(0.0) * wings.thrust * self.scales.power / self.settings.mass;
        let braking = controls.brake.max(-controls.throttle) * per_metre * 0.1;
        body.velocity =
            exp(*axes * turn) * body.velocity * kept_by_drag(speed, drag + braking, dt) - axes.z_axis * (thrust * dt);

        // The lift that keeps the path from sagging is the weight across it, over the cosine of the bank.
        let up = axes.mul_transpose_vec3(-gravity).reject_from(air.normalize_or(Vec3::NEG_Z));
        let to_hold = up.length_squared() * up.y / (up.y * up.y).max(0.1 * up.length_squared() + 1e-6);
        let per_radian = LIFT_SLOPE * bite.max(1e-6);
        let trim = (to_hold / (speed * per_radian)).clamp(-TRIM * wings.stall, TRIM * wings.stall);
        let wanted =
            (trim + controls.pitch * wings.pitch_rate / per_radian).clamp(-PULL * wings.stall, PULL * wings.stall);
        let bank = libm::atan2f(-up.x, up.y);
        let roll = match controls.roll {
            0.0 => (STEADINESS * 0.5 * (controls.steer * wings.bank - bank)).clamp(-wings.roll_rate, wings.roll_rate),
            roll => roll * wings.roll_rate,
        };
        let path = axes.mul_transpose_vec3(tick.velocity.cross(body.velocity)) / (speed * speed * dt).max(dt);
        let target = path + vec3(STEADINESS * (wanted - attack), -STEADINESS * slip, -roll);
        // Too slow to fly, the controls go slack.
        let authority = (speed * per_radian * wings.stall / tick.weight.max(1e-3)).min(1.0);
        body.angular_velocity += (*axes * target - body.angular_velocity) * (self.tuned.air_response * authority);
    }
}
