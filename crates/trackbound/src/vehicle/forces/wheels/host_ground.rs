//! What wheels do only on the host's ground: they let loose bodies give way, and count their springs' work.

use glam::Vec3;

use super::WheelMemory;
use super::constraints::{QuadMotion, WheelConstraints};
use crate::math::QuadMask;
use crate::vehicle::Request;
use crate::vehicle::forces::loose::{self, Press, Presses};
use crate::vehicle::laws::row::Motion;
use crate::vehicle::tick::Tick;

/// Whether any wheel has found a loose body that is to give way.
#[inline]
pub(super) fn is_on_loose_body(tick: &Tick) -> bool {
    let mut contacts = tick.contacts.wheels.iter().flatten();
    tick.contacts.is_over_host && contacts.any(|contact| contact.owner.loose_point.is_some())
}

/// Cuts the impulses of the solved `constraints` to what the loose bodies under them can bear, and fixes them there. It
/// says whether it cut any, so that the other wheels must be solved again.
#[cold]
pub(super) fn limit_to_loose_bodies(
    tick: &Tick,
    change: &QuadMotion,
    constraints: &mut [WheelConstraints],
    request: &mut Request,
) -> bool {
    let presses: Presses =
        (0..tick.settings.wheels.len()).filter_map(|wheel| press(tick, change, constraints, wheel)).collect();
    let mut is_cut = false;
    loose::give_way(tick, &presses, request, |wheel, shares| {
        let quad = &mut constraints[wheel / 4];
        let lane = wheel % 4;
        quad.load[lane] *= shares.load;
        quad.traction.side[lane] *= shares.traction;
        quad.traction.along[lane] *= shares.traction;
        quad.may_touch = quad.may_touch & QuadMask::from_fn(|other| other != lane);
        is_cut |= shares.traction < 1.0;
    });
    is_cut
}

/// What a solved `wheel` does to the loose body under it, if it is on one.
fn press(tick: &Tick, change: &QuadMotion, constraints: &[WheelConstraints], wheel: usize) -> Option<Press> {
    let owner = tick.contacts.wheels.get(wheel)?.owner;
    let quad = &constraints[wheel / 4];
    let lane = wheel % 4;
    let on_ground = |impulse: Vec3| tick.axes * impulse * -tick.settings.mass;
    let traction = quad.impulse(Default::default(), quad.traction).get(lane);
    let slip = quad.speed(change.at(quad.arm)).get(lane);
    let free_speed = quad.suspension.free_speed()[lane].max(quad.bump_stop_speed[lane]);
    Some(Press {
        index: wheel,
        body: owner.body?,
        point: owner.loose_point?,
        load: on_ground(quad.normal.get(lane) * quad.load[lane]),
        give: (free_speed - quad.normal_speed[lane]).max(0.0),
        traction: on_ground(traction),
        // A rolling tyre's own speed is no slip, so only that across it counts.
        most_slide: slip.side.abs() + traction.length() * quad.inv_effective_mass[lane],
    })
}

/// The work that the springs have done on a body whose `mean_motion` over the tick this is, in J/kg.
pub(in crate::vehicle) fn spring_work(tick: &Tick, memory: &WheelMemory, mean_motion: &Motion) -> f32 {
    let wheels = tick.chassis.wheels.iter().zip(tick.contacts.wheels.iter()).enumerate();
    let work = wheels.filter_map(|(wheel, (mount, contact))| {
        let contact = contact?;
        let rising = (mean_motion.at(mount.anchor) - contact.velocity).dot(contact.normal);
        Some(memory.warm_start(wheel).load * rising * tick.dt)
    });
    work.sum()
}
