//! Finds where a hull rests on the host's fixed scenery, or is about to: on a floor, a slope or a ceiling.

use glam::Vec3;

use super::HullContact;
use super::hull::HullContacts;
use super::shell::{SKIN, Separation, Shell};
use super::stance::Stance;
use crate::vehicle::Body;
use crate::vehicle::tick::Tick;

/// An edge holds up a hull that is within this many metres of it.
const EDGE_REACH: f32 = 0.01;
/// An edge that stands out from the nearest surface by less than this is part of that surface, in metres.
const FLUSH: f32 = 0.002;
/// A point of the hull that is further than this under a facet is beside it, and not in it, in metres.
const DEEPEST: f32 = 0.05;

/// The contacts of the hull that could matter in this tick.
pub(super) fn find_contacts(tick: &Tick, stance: &Stance, body: &Body) -> HullContacts {
    let shell = Shell::new(&tick.chassis.hull, stance.floor, body.position, body.rotation);
    let travel = body.velocity * tick.dt;
    let reach = body.angular_velocity.length() * tick.chassis.radius * tick.dt + EDGE_REACH;
    let near = tick.contacts.nearby.list().iter().filter(|facet| shell.may_touch(facet, travel, reach));
    let mut contacts = HullContacts::new();
    let mut keep = |Separation { gap, normal, arm }: Separation| {
        if gap > -DEEPEST && !stance.uprights.is_wall(normal) {
            let contact = HullContact { arm: tick.to_local(arm), normal: tick.to_local(normal), height: gap - SKIN };
            keep_if_among_lowest(&mut contacts, contact);
        }
    };

    // The hull's points meet the facets' faces.
    for facet in near.clone() {
        let separations = shell.points().filter_map(|point| shell.separation_of_point(point, facet));
        separations.filter(|point| point.gap < reach - travel.dot(point.normal).min(0.0)).for_each(&mut keep);
    }

    // The hull's faces rest on the facets' edges. The edge between two facets of a floor has that floor's normal.
    let touching = near.map(|facet| shell.separation(facet)).filter(|separation| separation.gap < EDGE_REACH);
    let holding = touching.clone().filter(|separation| !stance.uprights.is_wall(separation.normal));
    if let Some(nearest) = holding.min_by(|a, b| a.gap.total_cmp(&b.gap)) {
        let height_over_nearest = |point: Vec3| (point - nearest.arm).dot(nearest.normal);
        for edge in touching {
            let is_flush = height_over_nearest(edge.arm).abs() < FLUSH;
            keep(if is_flush { Separation { normal: nearest.normal, ..edge } } else { edge });
        }
    }
    contacts
}

/// Adds a `contact`. If there is no room, it takes the place of the highest.
fn keep_if_among_lowest(contacts: &mut HullContacts, contact: HullContact) {
    if contacts.try_push(contact).is_ok() {
        return;
    }
    let highest = contacts.iter_mut().max_by(|a, b| a.height.total_cmp(&b.height));
    if let Some(highest) = highest.filter(|highest| highest.height > contact.height) {
        *highest = contact;
    }
}
