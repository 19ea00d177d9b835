//! Plane mode: lift that only turns the velocity, drag, and controls that ask for an angle of attack and a bank.

use glam::{Vec3, vec3};

use crate::math::rotation::exp;
use crate::vehicle::Body;
use crate::vehicle::laws::engine::lost_to_drag;
use crate::vehicle::model::AIR_DENSITY;
use crate::vehicle::tick::Tick;

/// The wings' lift coefficient for each radian of attack.
const LIFT_SLOPE: f32 = 5.0;
/// The fuselage's side force coefficient for each radian of slip.
const SIDE_SLOPE: f32 = 1.5;
/// The drag coefficient of the air brake, on the wings' area.
const BRAKE_DRAG: f32 = 0.1;
/// How fast the nose seeks the angle that it should have, per second.
const STEADINESS: f32 = 4.0;
/// The most angle of attack that holding the path asks for, as a share of the stalling angle.
const MOST_TRIM: f32 = 0.85;
/// The most angle of attack that the player can ask for, as a share of the stalling angle.
const MOST_PULL: f32 = 1.5;
/// How far past the stall the lift takes to fall to a flat plate's, as a share of the stalling angle.
const STALL_WIDTH: f32 = 0.3;

/// How the air meets the wings in one tick.
struct Airflow {
    /// The velocity through the air, in the vehicle's frame.
    velocity: Vec3,
    speed: f32,
    /// The angle of attack, in radians.
    attack: f32,
    /// The angle of sideslip, in radians.
    slip: f32,
    /// The acceleration that a unit coefficient gives, over the speed squared, in 1/m.
    per_metre: f32,
    /// How fast a unit coefficient turns the path, in radians per second.
    turn_rate: f32,
}

impl Airflow {
    fn of(tick: &Tick) -> Self {
        let wings = &tick.settings.wings;
        let velocity = tick.to_local(tick.start_velocity);
        let speed = velocity.length().max(1e-3);
        let per_metre = 0.5 * AIR_DENSITY * wings.area / tick.settings.mass;
        Self {
            velocity,
            speed,
            attack: libm::atan2f(-velocity.y, -velocity.z) + wings.incidence,
            slip: libm::atan2f(velocity.x, velocity.z.abs()),
            per_metre,
            // No tick may turn the path past the nose.
            turn_rate: (per_metre * speed).min(1.0 / (LIFT_SLOPE * tick.dt)),
        }
    }
}

/// Applies the wings and the propeller, and turns the body as the controls ask.
pub(in crate::vehicle) fn fly(tick: &Tick, body: &mut Body) {
    let air = Airflow::of(tick);
    apply_aerodynamics(tick, &air, body);
    control_attitude(tick, &air, body);
}

/// The coefficients of lift and of a stall's drag, at an angle of `attack`.
fn coefficients(attack: f32, stall: f32) -> (f32, f32) {
    let stalled = ((attack.abs() / stall - 1.0) / STALL_WIDTH).clamp(0.0, 1.0);
    let (sin, cos) = libm::sincosf(attack);
    let attached = LIFT_SLOPE * attack.clamp(-stall, stall);
    (attached + (2.0 * sin * cos - attached) * stalled, 2.0 * sin * sin * stalled)
}

/// Applies lift, drag and thrust.
fn apply_aerodynamics(tick: &Tick, air: &Airflow, body: &mut Body) {
    let &Tick { settings, controls, axes, dt, .. } = tick;
    let (lift, stall_drag) = coefficients(air.attack, settings.wings.stall);
    let turn = vec3(lift, SIDE_SLOPE * air.slip, 0.0) * (air.turn_rate * dt);
    let drag = air.per_metre * (settings.wings.induced_drag * lift * lift + stall_drag);
    let braking = controls.brake.max(-controls.throttle) * air.per_metre * BRAKE_DRAG;
    let thrust = controls.throttle.max(0.0) * settings.wings.thrust * tick.scales.power / settings.mass;
    let kept = 1.0 - lost_to_drag(air.speed, drag + braking, dt);
    body.velocity = exp(axes * turn) * body.velocity * kept - axes.z_axis * (thrust * dt);
}

/// Turns the body with its path, and towards the angle of attack and the bank that the controls ask for.
fn control_attitude(tick: &Tick, air: &Airflow, body: &mut Body) {
    let &Tick { controls, axes, dt, .. } = tick;
    let wings = &tick.settings.wings;

    // The lift that keeps the path from sagging is the weight across it, over the cosine of the bank.
    let up = tick.to_local(-tick.gravity).reject_from(air.velocity.normalize_or(Vec3::NEG_Z));
    let level_lift = up.length_squared() * up.y / (up.y * up.y).max(0.1 * up.length_squared() + 1e-6);
    let turn_per_radian = LIFT_SLOPE * air.turn_rate.max(1e-6);
    let trim = (level_lift / (air.speed * turn_per_radian)).clamp(-MOST_TRIM * wings.stall, MOST_TRIM * wings.stall);
    let pull = controls.pitch * wings.pitch_rate / turn_per_radian;
    let wanted_attack = (trim + pull).clamp(-MOST_PULL * wings.stall, MOST_PULL * wings.stall);

    let bank = libm::atan2f(-up.x, up.y);
    let roll_rate = if controls.roll == 0.0 {
        (STEADINESS * 0.5 * (controls.steer * wings.bank - bank)).clamp(-wings.roll_rate, wings.roll_rate)
    } else {
        controls.roll * wings.roll_rate
    };
    let path_turn = tick.to_local(tick.start_velocity.cross(body.velocity)) / (air.speed * air.speed * dt).max(dt);
    let target = path_turn + vec3(STEADINESS * (wanted_attack - air.attack), -STEADINESS * air.slip, -roll_rate);
    // The controls go slack when the vehicle is too slow to fly.
    let authority = (air.speed * turn_per_radian * wings.stall / tick.weight.max(1e-3)).min(1.0);
    body.angular_velocity += (axes * target - body.angular_velocity) * (tick.dynamics.air.response * authority);
}
