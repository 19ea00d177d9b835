//! The forces along the ground on a hovering vehicle: the engine, the brakes, sideways grip, and keeping its place.

use glam::Vec3;

use super::HoverMemory;
use crate::math::decayed_share;
use crate::math::rotation::exp;
use crate::vehicle::Body;
use crate::vehicle::collide::barrier::BarrierScrape;
use crate::vehicle::forces::drivetrain::Drive;
use crate::vehicle::forces::parking::ParkingAnchor;
use crate::vehicle::laws::engine::kept_by_drag;
use crate::vehicle::laws::steering::side_grip;
use crate::vehicle::model::AIR_DENSITY;
use crate::vehicle::tick::Tick;

/// With no input, a craft keeps its place once it is slower than this, in m/s.
pub(crate) const REST_SPEED: f32 = 0.3;
/// Even on ice, a strafe gets up to speed at this rate, per second.
const STRAFE_RATE: f32 = 2.0;

/// Applies the drag of both air brakes.
pub(in crate::vehicle) fn apply_air_brakes(tick: &Tick, body: &mut Body) {
    let area = tick.settings.helm.air_brake_area * (tick.controls.left_brake + tick.controls.right_brake);
    body.velocity *= kept_by_drag(body.velocity.length(), 0.5 * AIR_DENSITY * area / tick.settings.mass, tick.dt);
}

/// The way along the ground that the engine pushes, as a unit vector.
pub(in crate::vehicle) fn nose(tick: &Tick, barrier: &BarrierScrape, up: Vec3) -> Vec3 {
    (tick.axes * barrier.aligned(Vec3::NEG_Z)).reject_from_normalized(up).normalize_or_zero()
}

/// Applies the engine along the `nose`. Near the ground it then applies the brakes and the grip, or parks the craft.
pub(in crate::vehicle) fn propel(
    tick: &Tick,
    memory: &HoverMemory,
    nose: Vec3,
    drive: &Drive,
    parking: &mut Option<ParkingAnchor>,
    body: &mut Body,
) {
    let &Tick { settings, controls, dt, .. } = tick;
    if !tick.contacts.on_ground {
        *parking = None;
        body.velocity += body.forward() * drive.impulse;
        return;
    }
    let up = memory.up();
    let before = body.velocity;
    // The forces belong to the middle of the tick, by when the nose has turned.
    let half_turn = exp(up * (0.5 * dt * memory.turn_rate));
    let ahead = half_turn * nose;
    body.velocity += ahead * drive.impulse;

    let engine_braking = settings.engine.braking * (1.0 - drive.throttle.abs());
    let braking = (settings.brakes.force * drive.brake + engine_braking) / settings.mass;
    let is_idle = drive.throttle == 0.0 && controls.strafe == 0.0 && controls.boost == 0.0;
    if is_idle && tick.along_ground(tick.start_velocity, up).length() < REST_SPEED {
        keep_place(tick, up, nose, braking, parking, body);
    } else {
        *parking = None;
        body.velocity += ahead.cross(up) * side_impulse(tick, up, nose, half_turn * ahead, body);
        body.velocity -= tick.along_ground(body.velocity, up).clamp_length_max(braking * dt);
    }

    // These forces act level with the thrusters, so a high mass sways.
    let twist = (Vec3::Y * tick.chassis.thrusters.balance.y).cross(tick.to_local(body.velocity - before));
    body.angular_velocity += tick.axes * (twist * tick.chassis.inv_inertia);
}

/// Holds a craft where it stopped, with its own hold and a deceleration of `braking`.
fn keep_place(tick: &Tick, up: Vec3, nose: Vec3, braking: f32, parking: &mut Option<ParkingAnchor>, body: &mut Body) {
    let carrier = tick.contacts.carrier;
    let position = body.position.as_dvec3();
    let anchor = parking.filter(|anchor| anchor.is_on(carrier));
    let anchor = anchor.unwrap_or_else(|| ParkingAnchor::new(carrier, position, nose));
    let error = anchor.error(carrier, position).reject_from_normalized(up);
    let belt_travel = if carrier.is_none() { tick.ground_velocity() * tick.dt } else { Vec3::ZERO };
    *parking = Some(anchor.moved(belt_travel));
    // The craft comes back no faster than counts as rest, and gives up what it cannot hold.
    let bias = (error * tick.model.tuning.parking_rate).clamp_length_max(0.5 * REST_SPEED);
    let unwanted = tick.along_ground(body.velocity, up) + bias;
    body.velocity -= unwanted.clamp_length_max((tick.settings.helm.hold + braking) * tick.dt);
}

/// The sideways impulse, by the exact solution for a slide that decays while the nose turns from `nose` to `next_nose`.
fn side_impulse(tick: &Tick, up: Vec3, nose: Vec3, next_nose: Vec3, body: &Body) -> f32 {
    let helm = &tick.settings.helm;
    let ground_grip = tick.contacts.thrusters.lowest(&tick.chassis.thrusters).map_or(1.0, |lowest| lowest.ground.grip);
    let rate = helm.grip * tick.scales.grip * ground_grip * (1.0 - tick.controls.handbrake);
    let decay = (rate.max(STRAFE_RATE * tick.controls.strafe.abs()) * tick.dt).max(1e-9);
    let start = tick.along_ground(tick.start_velocity, up).dot(nose.cross(up));
    let gained = tick.along_ground(body.velocity, up).dot(next_nose.cross(up)) - start;
    side_grip(tick.controls.strafe * helm.strafe_speed, start, gained, decay, decayed_share(decay))
}
