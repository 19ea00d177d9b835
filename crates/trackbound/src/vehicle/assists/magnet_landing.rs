//! Lands a vehicle on a magnet: turns it to face the surface, draws it in, and stops its hull short of the ground.
//!
//! This is for a vehicle on its wheels. A hovercraft is turned by `forces/hover/attitude.rs`, and stopped by `cushion.rs`.

use glam::Vec3;

use crate::math::rotation::{exp, log};
use crate::vehicle::Body;
use crate::vehicle::collide::HullContact;
use crate::vehicle::contacts::MagnetPlane;
use crate::vehicle::forces::adhesion::Adhesion;
use crate::vehicle::laws::spring::fastest_approach;
use crate::vehicle::laws::tilt::{FAR_OVER_COSINE, rotation_to, spin_after, tilted_towards};
use crate::vehicle::sense::ride_height;
use crate::vehicle::tick::Tick;

/// A vehicle is landing while any wheel hangs further than this, in metres.
pub(crate) const HANGING: f32 = 0.1;
/// A landing is over once the vehicle is on its wheels and rises or sinks slower than this, in m/s.
const SETTLED_SPEED: f32 = 0.15;
/// Under this speed along the ground, in m/s, a vehicle may land facing any way.
const LEAST_COURSE_SPEED: f32 = 3.0;
/// A vehicle is near the surface within this share of its radius over its ride height.
const NEAR_SHARE: f32 = 0.25;
/// A vehicle is near the surface only while it is within this cosine of upright.
const NEAR_COSINE: f32 = 0.9;
/// The deceleration that a landing is planned for, in m/s².
pub(crate) const LANDING_DECELERATION: f32 = 300.0;
/// The clearance that a landing is planned to leave under the hull, in metres.
const LANDING_CLEARANCE: f32 = 0.03;

/// Whether a magnet has hold of the vehicle, and may still help it to land.
#[inline]
pub(in crate::vehicle) fn is_assisted(tick: &Tick, adhesion: &Adhesion) -> bool {
    let magnet = &tick.settings.magnet;
    tick.contacts.magnet.is_some() && magnet.assist > 0.0 && adhesion.landing_time <= magnet.assist_time
}

/// Turns a vehicle that is not yet on its wheels to face the magnet's `plane`, and draws it in unless it `is_jumping`.
pub(in crate::vehicle) fn assist_landing(
    tick: &Tick,
    plane: &MagnetPlane,
    is_jumping: bool,
    adhesion: &mut Adhesion,
    body: &mut Body,
) {
    let chassis = tick.chassis;
    let tuning = &tick.model.tuning;
    let normal = plane.normal;
    let rising = body.velocity.dot(normal);
    let is_near = plane.height < (chassis.ride_height + chassis.radius * NEAR_SHARE).into()
        && body.up().dot(normal) > NEAR_COSINE;
    let is_still_moving = adhesion.landing_time > 0.0 && is_assisted(tick, adhesion) && rising.abs() > SETTLED_SPEED;
    if is_near && are_wheels_down(tick) && !is_still_moving {
        adhesion.end_landing();
        return;
    }
    adhesion.landing_time += tick.dt;
    if !is_assisted(tick, adhesion) {
        return;
    }

    // A flip may leave the nose pointing anywhere, so the nose is also turned to the way that the vehicle is going.
    adhesion.is_flipping |= body.up().dot(normal) < FAR_OVER_COSINE;
    let course = body.velocity.reject_from_normalized(normal);
    body.angular_velocity = if adhesion.is_flipping && course.length() > LEAST_COURSE_SPEED {
        spin_after(body.angular_velocity, log(rotation_to(body, course.normalize(), normal)), &tuning.landing_tilt)
    } else {
        tilted_towards(body, normal, &tuning.landing_tilt)
    };

    if !is_jumping {
        let by_wheels = ride_height::sensed_error(tick.model, tick.mode, tick.contacts).filter(|_| is_near);
        let gap = by_wheels.unwrap_or(plane.height as f32 - chassis.ride_height);
        body.velocity += normal * (tuning.landing_pull.speed_after(rising, -gap) - rising);
    }
}

/// Whether no wheel hangs. A wheel that is over an edge is no reason to pull, so it does not count.
fn are_wheels_down(tick: &Tick) -> bool {
    let mut wheels = tick.settings.wheels.iter().zip(tick.contacts.wheels.iter());
    wheels.all(|(wheel, contact)| {
        contact.is_none_or(|contact| contact.height < wheel.radius + HANGING + tick.contacts.unevenness)
    })
}

/// The height that a hull needs to stop short of the ground from a `descent` in m/s, in metres.
pub(in crate::vehicle) fn stopping_height(descent: f32) -> f32 {
    descent * descent / (2.0 * LANDING_DECELERATION) + LANDING_CLEARANCE
}

/// Limits the speed against the `normal` to one from which each of the hull's `contacts` can still stop short of the
/// ground.
pub(in crate::vehicle) fn cushion_hull(
    tick: &Tick,
    normal: Vec3,
    contacts: impl Iterator<Item = HullContact>,
    body: &mut Body,
) {
    let spin = tick.to_local(body.angular_velocity) * tick.dt;
    let turn = exp(spin);
    // A point moves along an arc, and the hull's collision judges it by its tangent. It must clear both.
    let swing =
        |HullContact { arm, normal, .. }: HullContact| (turn * arm - arm).dot(normal).min(spin.cross(arm).dot(normal));
    let Some(lowest) = contacts.map(|contact| contact.height + swing(contact)).reduce(f32::min) else { return };
    let gap = lowest - LANDING_CLEARANCE;
    // A corner that is swinging down through the clearance lifts the whole hull.
    let fastest = fastest_approach(gap, LANDING_DECELERATION, tick.dt).min((gap + 0.5 * LANDING_CLEARANCE) / tick.dt);
    body.velocity += normal * (-fastest - body.velocity.dot(normal)).max(0.0);
}

/// Cushions a landing on a magnetic collider. That has no true surface to test the hull against, so its plane stands in.
pub(in crate::vehicle) fn cushion_on_collider(tick: &Tick, adhesion: &Adhesion, body: &mut Body) {
    let Some(plane) = tick.contacts.magnet.filter(|_| is_assisted(tick, adhesion)) else { return };
    let hull = &tick.chassis.hull;
    let normal = tick.to_local(plane.normal);
    let contact =
        |arm: Vec3| HullContact { arm, normal, height: plane.height as f32 + arm.dot(normal) - hull.rounding };
    cushion_hull(tick, plane.normal, hull.points().map(contact), body);
}
