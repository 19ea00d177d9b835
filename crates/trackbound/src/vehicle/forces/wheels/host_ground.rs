//! What wheels do only on the host's ground: they let loose bodies give way, and count the ground's work.

use glam::{Vec2, Vec3};

use super::WheelMemory;
use super::patch::QuadConstraints;
use crate::math::{Lanewise, QuadMask};
use crate::vehicle::forces::loose::{self, Press, Presses};
use crate::vehicle::laws::row::Motion;
use crate::vehicle::laws::tyre::WarmStart;
use crate::vehicle::tick::Tick;
use crate::vehicle::{Body, Request};

/// Ground that moves more slowly than this, in m/s, does no work worth counting. A loose body at rest still trembles.
const STILL_GROUND: f32 = 0.1;

/// Whether any wheel has found a loose body that is to give way.
#[inline]
pub(super) fn is_on_loose_body(tick: &Tick) -> bool {
    let mut contacts = tick.contacts.wheels.iter().flatten();
    tick.contacts.is_over_host && contacts.any(|contact| contact.owner.loose_point.is_some())
}

/// Cuts the impulses of the solved `constraints` to what the loose bodies under them can bear, and fixes them there. It
/// says whether it cut any, so that the other wheels must be solved again.
#[cold]
pub(super) fn limit_to_loose_bodies(tick: &Tick, constraints: &mut [QuadConstraints], request: &mut Request) -> bool {
    let presses: Presses =
        (0..tick.settings.wheels.len()).filter_map(|wheel| press(tick, constraints, wheel)).collect();
    let mut is_cut = false;
    loose::give_way(tick, &presses, request, |wheel, shares| {
        let quad = &mut constraints[wheel / 4];
        let lane = wheel % 4;
        quad.impulse.load[lane] *= shares.load;
        quad.impulse.traction.side[lane] *= shares.traction;
        quad.impulse.traction.along[lane] *= shares.traction;
        quad.may_touch = quad.may_touch & QuadMask::from_fn(|other| other != lane);
        is_cut |= shares.traction < 1.0;
    });
    is_cut
}

/// What a solved `wheel` does to the loose body under it, if it is on one.
fn press(tick: &Tick, constraints: &[QuadConstraints], wheel: usize) -> Option<Press> {
    let owner = tick.contacts.wheels.get(wheel)?.owner;
    let quad = &constraints[wheel / 4];
    let lane = wheel % 4;
    let on_ground = |impulse: Vec3| tick.axes * impulse * -tick.settings.mass;
    let traction = quad.patch.vector(WarmStart { load: Default::default(), ..quad.impulse }).get(lane);
    let speed = quad.sliding.lane(lane);
    // A rolling tyre's speed is no slip. Along it, the ground may gain only what the same push gives the vehicle.
    let along = speed.along.abs().min(quad.impulse.traction.along[lane].abs() * quad.inv_effective_mass[lane]);
    let free_speed = quad.suspension.free_speed()[lane].max(quad.bump_stop_speed[lane]);
    Some(Press {
        index: wheel,
        body: owner.body?,
        point: owner.loose_point?,
        load: on_ground(quad.patch.normal.get(lane) * quad.impulse.load[lane]),
        give: (free_speed - quad.rising[lane]).max(0.0),
        traction: on_ground(traction),
        most_slide: Vec2::new(speed.side, along).length(),
    })
}

/// The work that the ground has done on a `body` through its wheels, in J/kg. It had the motion `before` they were solved.
///
/// With the engine off, the tyres and the stability aid should do none, so any that they have done counts too.
pub(in crate::vehicle) fn ground_work(tick: &Tick, memory: &WheelMemory, before: Motion, body: &Body) -> f32 {
    let after = Motion::of(body, &tick.axes);
    let mean = Motion {
        linear: tick.to_local(tick.start_velocity).midpoint(after.linear),
        angular: (before.angular - tick.to_local(tick.pulled_spin)).midpoint(after.angular),
    };
    let wheels = tick.chassis.wheels.iter().zip(tick.contacts.wheels.iter()).enumerate();
    let of_springs = wheels.filter_map(|(wheel, (mount, contact))| {
        let contact = contact?;
        let rising = (mean.at(mount.anchor) - contact.velocity).dot(contact.normal);
        Some(memory.warm_start(wheel).load * rising * tick.dt)
    });
    let of_all = (after.linear - before.linear).dot(mean.linear)
        + ((after.angular - before.angular) / tick.chassis.inv_inertia).dot(mean.angular);
    let is_coasting = tick.controls.throttle == 0.0 && is_on_still_ground(tick);
    of_springs.sum::<f32>().max(if is_coasting { of_all } else { f32::MIN })
}

/// Whether the ground stands still, but for any loose body that tumbles under a wheel. That has no work of its own to give.
fn is_on_still_ground(tick: &Tick) -> bool {
    let is_firm_ground_still = || {
        let firm = tick.contacts.wheels.iter().flatten().filter(|contact| contact.owner.loose_point.is_none());
        firm.map(|contact| contact.velocity.length()).reduce(f32::max).is_some_and(|speed| speed < STILL_GROUND)
    };
    tick.contacts.ground_velocity.length() < STILL_GROUND || is_firm_ground_still()
}
