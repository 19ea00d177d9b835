//! A bike's rider, who keeps it on its wheels, lifts its nose in a wheelie, and loses it in a crash.
//!
//! All this is done to the upright body. The [lean](super::lean) is added afterwards.

use glam::Vec3;

use super::ground_normal;
use crate::math::decayed_share;
use crate::vehicle::collide::ContactTimer;
use crate::vehicle::event::Events;
use crate::vehicle::forces::wheels::WheelMemory;
use crate::vehicle::state::Transient;
use crate::vehicle::tick::Tick;
use crate::vehicle::{Bike, Body, Event};

/// A wheelie is over once the nose is within this many radians of the ground.
const WHEELIE_END: f32 = 0.03;
/// In a wheelie, the steering gives this share of its usual cornering.
const WHEELIE_STEERING: f32 = 0.3;
/// A wheelie needs this many m/s.
const WHEELIE_SPEED: f32 = 2.0;
/// A bike falls if its hull meets the ground while it is further from upright than this cosine.
const FALLEN_COSINE: f32 = 0.5;
/// A bike that has fallen can be ridden again once it is within this cosine of upright.
const RIGHTED_COSINE: f32 = 0.94;
/// A bike gets up only onto ground that is within this cosine of level. It is 37°.
const GETTING_UP_COSINE: f32 = 0.8;
/// A bike stays down for at least this many seconds.
const SHORTEST_FALL: f32 = 1.0;
/// A crash rolls a bike over at this many radians a second.
const FALLING_RATE: f32 = 2.5;
/// A landing is a crash at this many times the speed that a blow is.
const LANDING_TOLERANCE: f32 = 2.0;
/// A host may spread one blow over several ticks, so blows add up, and fade with this time constant in seconds.
const BLOW_FADE: f32 = 0.1;
/// A blow that has faded to this many m/s is forgotten.
const FORGOTTEN_BLOW: f32 = 0.01;

/// What a bike remembers.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Balance {
    /// The lean to the right, in radians.
    pub lean: f32,
    /// How fast the lean grows, in radians per second.
    pub lean_rate: f32,
    /// How long the bike has been down since a crash, in seconds, or 0.
    pub time_fallen: f32,
    /// The sum of the latest blows, in m/s.
    pub blow: f32,
    pub is_in_wheelie: bool,
    /// Whether the bike has yet to stand on all its wheels since it was down.
    pub is_getting_up: bool,
}

impl Balance {
    #[inline]
    pub fn has_fallen(&self) -> bool {
        self.time_fallen > 0.0
    }

    /// Whether the bike is meant to be far from level: in a wheelie, or in a fall.
    #[inline]
    pub fn may_tip(&self) -> bool {
        self.is_in_wheelie || self.has_fallen()
    }
}

/// Holds a bike upright on its ground, or in a wheelie. It returns the inverse inertia that the wheels are to be solved
/// with, which is 0 about each axis that the rider holds.
#[inline(never)]
pub(in crate::vehicle) fn ride(
    tick: &Tick,
    hull_contact: ContactTimer<f32>,
    balance: &mut Balance,
    body: &mut Body,
    events: &mut Events,
) -> Vec3 {
    let up = footing(tick, balance, body);
    let uprightness = body.up().dot(up);
    if balance.has_fallen() {
        balance.time_fallen += tick.dt;
        if balance.time_fallen > tick.settings.righting.delay.max(SHORTEST_FALL) && uprightness > RIGHTED_COSINE {
            balance.time_fallen = 0.0;
            events.push(Event::Recovered {});
        }
    } else if hull_contact.is_recent() && uprightness < FALLEN_COSINE && tick.settings.bike.crash_speed > 0.0 {
        fall(tick.dt, balance, body, events);
    }
    if balance.has_fallen() || !tick.contacts.on_ground {
        balance.is_in_wheelie = false;
        return tick.chassis.inv_inertia;
    }

    // Off a magnet, the rider follows the road's twists and hills, and the springs act on what is left.
    let ahead = body.forward().reject_from_normalized(up).normalize_or(body.forward());
    let road_turn = if tick.contacts.magnet.is_none() { tick.contacts.road_turn } else { Vec3::ZERO };
    let roll_rate = (body.angular_velocity - road_turn).dot(ahead);
    let roll_error = libm::asinf(tick.axes.x_axis.dot(up).clamp(-1.0, 1.0));
    body.angular_velocity += ahead * (tick.model.tuning.balance.speed_after(roll_rate, roll_error) - roll_rate);
    balance.is_in_wheelie = hold_wheelie(tick, [ahead, up], road_turn, balance.is_in_wheelie, body);
    if balance.is_in_wheelie { Vec3::ZERO } else { tick.chassis.inv_inertia.with_z(0.0) }
}

/// The normal that a bike with this `balance` stands upright on, or is to get up onto.
///
/// Of its two wheels' normals it takes the one that is more level across its way, since the other wheel may be on a kerb's
/// edge or against a crate. A bike that is down takes no steep one, since a wheel on its side may rest against anything.
pub(in crate::vehicle) fn footing(tick: &Tick, balance: &Balance, body: &Body) -> Vec3 {
    let contacts = tick.contacts;
    let sky = (-tick.world.gravity).try_normalize().filter(|_| contacts.is_over_host && contacts.magnet.is_none());
    let Some(sky) = sky else { return ground_normal(tick, body) };
    let normals = contacts.wheels.iter().flatten().map(|contact| tick.axes * contact.normal);
    let footholds = normals.filter(|normal| !balance.has_fallen() || normal.dot(sky) > GETTING_UP_COSINE);
    let across = body.forward().cross(sky);
    footholds.min_by(|a, b| a.dot(across).abs().total_cmp(&b.dot(across).abs())).unwrap_or(sky)
}

/// Springs the nose to the pitch that the controls ask for, and steers with the front wheel in the air. It says whether the
/// bike is now in a wheelie.
fn hold_wheelie(tick: &Tick, [ahead, up]: [Vec3; 2], road_turn: Vec3, was_in_wheelie: bool, body: &mut Body) -> bool {
    let controls = tick.controls;
    let speed = tick.along_ground(body.velocity, up).dot(ahead);
    let can_lift = controls.throttle > 0.0 && controls.brake == 0.0 && speed > WHEELIE_SPEED;
    let wanted = if can_lift { controls.pitch.max(0.0) * tick.settings.bike.wheelie } else { 0.0 };
    let pitch = libm::asinf(body.forward().dot(up).clamp(-1.0, 1.0));
    if wanted <= WHEELIE_END && !(was_in_wheelie && pitch > WHEELIE_END) {
        return false;
    }
    let right = ahead.cross(up);
    let pitch_rate = (body.angular_velocity - road_turn).dot(right);
    body.angular_velocity += right * (tick.model.tuning.wheelie.speed_after(pitch_rate, wanted - pitch) - pitch_rate);
    let turn_rate = WHEELIE_STEERING * controls.steer * tick.dynamics.rack.full_turn(speed);
    body.angular_velocity = body.angular_velocity.reject_from_normalized(up) - up * turn_rate;
    true
}

/// Lets a bike fall if this tick has been a crash. It has had a `blow` of so many m/s, besides what its `events` tell of.
#[inline(never)]
pub(in crate::vehicle) fn fall_if_crashed(
    settings: &Bike,
    blow: f32,
    dt: f32,
    balance: &mut Balance,
    body: &mut Body,
    events: &mut Events,
) {
    let severity = |event: &Event| match *event {
        Event::BarrierHit { speed, .. } => speed,
        Event::Landed { speed, .. } => speed / LANDING_TOLERANCE,
        _ => 0.0,
    };
    let earlier =
        if balance.blow > FORGOTTEN_BLOW { balance.blow * (1.0 - decayed_share(dt / BLOW_FADE)) } else { 0.0 };
    balance.blow = earlier + blow;
    let worst = events.as_slice().iter().map(severity).fold(balance.blow, f32::max);
    if 0.0 < settings.crash_speed && settings.crash_speed < worst && !balance.has_fallen() {
        fall(dt, balance, body, events);
    }
}

/// Counts no time in the air from a bike's fall until it stands on all its wheels again, since getting up is no landing.
pub(in crate::vehicle) fn discount_getting_up(tick: &Tick, wheels: &WheelMemory, memory: &mut Transient) {
    let balance = &mut memory.balance;
    let is_down = balance.has_fallen() || memory.time_overturned > 0.0;
    if is_down || balance.is_getting_up {
        memory.air_time = 0.0;
        let is_falling_freely = !tick.contacts.on_ground && !memory.hull_contact.is_recent();
        balance.is_getting_up = is_down || !(wheels.loaded() == tick.settings.wheels.len() || is_falling_freely);
    }
}

/// Lets go of a bike, and rolls it the way that it leans.
fn fall(dt: f32, balance: &mut Balance, body: &mut Body, events: &mut Events) {
    balance.time_fallen = dt;
    body.angular_velocity += body.forward() * FALLING_RATE.copysign(balance.lean);
    events.push(Event::Fell {});
}
