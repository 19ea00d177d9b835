//! Splits a tick's change of velocity round the host's move.
//!
//! A host moves a body at its new velocity for the whole tick, which would make a stop short and a fall long by half a
//! tick's travel. So half the change is deferred until after the move, as in leapfrog integration. In the air that goes
//! for the whole change. On the ground, where springs and corners allow for the host themselves, it goes for the part
//! along the way that the vehicle is going.

use glam::Vec3;

use super::transport::TransportEnd;
use crate::vehicle::Body;
use crate::vehicle::forces::adhesion::Adhesion;
use crate::vehicle::state::Transient;
use crate::vehicle::tick::Tick;

/// No vehicle goes faster than this, in m/s.
const MAX_SPEED: f32 = 2000.0;
/// No vehicle turns further than this in a tick, in radians. Past that a tick means nothing.
const MAX_TURN: f32 = 2.5;
/// Under this speed, in m/s, a vehicle is not going any way in particular.
pub(crate) const SLOWEST_COURSE: f32 = 0.1;

/// Holds the velocities to what a tick of `dt` seconds can show.
#[inline]
pub(in crate::vehicle) fn limit_speeds(dt: f32, body: &mut Body) {
    limit_speed(body);
    body.angular_velocity = body.angular_velocity.clamp_length_max(MAX_TURN / dt);
}

/// Holds the linear velocity to the most that any vehicle may have.
#[inline]
pub(in crate::vehicle) fn limit_speed(body: &mut Body) {
    body.velocity = body.velocity.clamp_length_max(MAX_SPEED);
}

/// Takes the deferred velocity from a body that is on its wheels or its wings, and returns it.
#[inline]
pub(in crate::vehicle) fn defer_on_wheels(
    tick: &Tick,
    memory: &Transient,
    is_supported: bool,
    body: &mut Body,
) -> Vec3 {
    let half = 0.5 * (body.velocity - tick.start_velocity);
    let is_drawn_to_magnet = memory.adhesion.landing_time > 0.0 && !memory.is_jumping;
    let deferred = if !is_supported && !is_drawn_to_magnet {
        half
    } else if memory.time_overturned == 0.0 {
        along_course(tick, half, tick.axes.y_axis)
    } else {
        Vec3::ZERO
    };
    body.velocity -= deferred;
    deferred
}

/// Takes the deferred velocity from a body that is on its thrusters, and returns it.
pub(in crate::vehicle) fn defer_on_thrusters(
    tick: &Tick,
    memory: &Transient,
    is_supported: bool,
    body: &mut Body,
) -> Vec3 {
    let half = 0.5 * (body.velocity - tick.start_velocity);
    let up = memory.hover.up();
    let deferred = if !is_supported {
        half
    } else if memory.parking.is_none() {
        // A craft's sideways grip is solved exactly, so all that is along the ground can wait.
        half.reject_from_normalized(up)
    } else {
        along_course(tick, half, up)
    };
    body.velocity -= deferred;
    deferred
}

/// The part of a `change` of velocity that is along the way that the vehicle goes over the ground.
#[inline]
fn along_course(tick: &Tick, change: Vec3, up: Vec3) -> Vec3 {
    let course = tick.along_ground(tick.start_velocity, up);
    let square = course.length_squared();
    if square > SLOWEST_COURSE * SLOWEST_COURSE { course * (change.dot(course) / square) } else { Vec3::ZERO }
}

/// After the host's move, undoes any `transport` over a magnet, and gives the body its `deferred` velocity.
#[inline]
pub(in crate::vehicle) fn restore_velocity(
    transport: Option<&TransportEnd>,
    deferred: &mut Vec3,
    adhesion: &mut Adhesion,
    body: &mut Body,
) {
    let deferred = std::mem::take(deferred);
    let Some(transport) = transport else {
        body.velocity += deferred;
        return;
    };
    transport.flatten(body);
    adhesion.expected_velocity = Some(transport.untouched_velocity() + deferred);
    body.velocity += transport.turn * deferred;
}
