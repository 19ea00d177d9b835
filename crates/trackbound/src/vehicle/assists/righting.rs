//! Keeps a vehicle from toppling, and turns one that lies on its side or its roof back onto its wheels.

use super::balance::footing;
use super::ground_normal;
use crate::math::rotation::turn_between;
use crate::vehicle::Body;
use crate::vehicle::forces::wheels::WheelMemory;
use crate::vehicle::laws::tilt::tilted_towards;
use crate::vehicle::state::Transient;
use crate::vehicle::tick::Tick;

/// Righting turns a vehicle by at most this many radians in each period of its spring.
const RIGHTING_RATE: f32 = 2.0;
/// Righting is done once the vehicle is within this cosine of upright.
const RIGHTED_COSINE: f32 = 0.995;
/// A vehicle that never topples tips by no more than this many radians, which is 12°.
const MOST_TIPPING: f32 = 0.21;
/// At that tilt it is pulled back as it would be by this many g of cornering the other way.
const PULL_BACK: f32 = 0.6;
/// The pull takes back the tilt no faster than this, in 1/s.
const PULL_BACK_RATE: f32 = 5.0;

/// Counts the time for which the vehicle has lain tilted on the ground, and turns it upright once that is long enough.
#[inline]
pub(in crate::vehicle) fn right_itself(tick: &Tick, wheels: &WheelMemory, memory: &mut Transient, body: &mut Body) {
    let Transient { time_overturned, hull_contact, balance, .. } = memory;
    if *time_overturned == 0.0 && wheels.loaded() == tick.settings.wheels.len() {
        return;
    }
    let righting = &tick.settings.righting;
    let tuning = &tick.model.tuning;
    let up = if balance.has_fallen() { footing(tick, balance, body) } else { ground_normal(tick, body) };
    let is_under_way = *time_overturned > righting.delay;
    let is_tilted = body.up().dot(up) < if is_under_way { RIGHTED_COSINE } else { tuning.righting_cosine };
    let is_down = *time_overturned > 0.0 || tick.contacts.on_ground || hull_contact.is_recent();
    *time_overturned = if is_tilted && is_down && righting.frequency > 0.0 { *time_overturned + tick.dt } else { 0.0 };
    if *time_overturned <= righting.delay {
        return;
    }
    // From its roof the vehicle hops, to turn in the air. Levered over on its edge, it would be flung aside.
    if !is_under_way && body.up().dot(up) < 0.0 {
        let hop = (tick.weight * tick.chassis.hull.size().x).sqrt();
        body.velocity += up * (hop - body.velocity.dot(up)).clamp(0.0, hop);
    }
    let fastest = (RIGHTING_RATE * righting.frequency).max(body.angular_velocity.length());
    body.angular_velocity = tilted_towards(body, up, &tuning.righting).clamp_length_max(fastest);
}

/// Pulls a vehicle that is on only some of its wheels back towards the rest, and lets it tip no further than a little.
#[inline(never)]
pub(in crate::vehicle) fn stop_tipping(tick: &Tick, wheels: &WheelMemory, body: &mut Body) {
    if !(1..tick.settings.wheels.len()).contains(&wheels.loaded()) {
        return;
    }
    let up = (tick.axes * tick.contacts.wheels.summed_normal()).normalize_or(body.up());
    let (axis, tilt) = turn_between(up, body.up()).normalize_and_length();
    let inv_inertia = tick.to_local(axis).dot(tick.to_local(axis) * tick.chassis.inv_inertia);
    let moment = PULL_BACK * tick.weight * tick.chassis.ride_height * (tilt / MOST_TIPPING).min(1.0);
    let slowest = -tilt * PULL_BACK_RATE;
    body.angular_velocity -=
        axis * (moment * inv_inertia * tick.dt).min(body.angular_velocity.dot(axis) - slowest).max(0.0);
    let fastest = (MOST_TIPPING - tilt).max(0.0) / tick.dt;
    body.angular_velocity -= axis * (body.angular_velocity.dot(axis) - fastest).max(0.0);
}
