//! Finds where a hull rests on the host's fixed scenery, or is about to: on a floor, a slope or a ceiling.

use glam::Vec3;

use super::HullContact;
use super::hull::HullContacts;
use super::shell::{SKIN, Separation, Shell};
use super::stance::Stance;
use crate::vehicle::Body;
use crate::vehicle::nearby::facet::Facet;
use crate::vehicle::tick::Tick;

/// An edge holds up a hull that is within this many metres of it.
const EDGE_REACH: f32 = 0.01;
/// An edge that stands out from the nearest surface by less than this is part of that surface, in metres.
const FLUSH: f32 = 0.002;
/// A contact is on a face if its normal is within this cosine of that one's.
const FACE_COSINE: f32 = 0.98;
/// A point of the hull that is further than this under a facet is beside it, and not in it, in metres.
pub(super) const DEEPEST: f32 = 0.05;

/// How far from the straight way of a `body`'s hull a facet could matter in this tick, in metres.
#[inline]
fn reach(tick: &Tick, body: &Body) -> f32 {
    body.angular_velocity.length() * tick.chassis.radius * tick.dt + EDGE_REACH
}

/// Whether the hull may meet any of the scenery in this tick, if the `body` goes on at a `velocity`. This is a quick test.
#[inline]
pub(in crate::vehicle) fn may_meet(tick: &Tick, body: &Body, velocity: Vec3) -> bool {
    let nearby = &tick.contacts.nearby;
    !nearby.list().is_empty() && nearby.may_meet_hull(reach(tick, body), velocity, tick.dt)
}

/// The contacts of the hull that could matter in this tick.
pub(super) fn find_contacts(tick: &Tick, stance: &Stance, body: &Body) -> HullContacts {
    let shell = Shell::new(&tick.chassis.hull, stance.floor, body.position, body.rotation);
    let travel = body.velocity * tick.dt;
    let reach = reach(tick, body);
    let facets = tick.contacts.nearby.list();
    let mut contacts = HullContacts::new();
    let Some(first) = facets.iter().position(|facet| shell.may_touch(facet, travel, reach)) else { return contacts };
    let near = facets[first..].iter().filter(|facet| shell.may_touch(facet, travel, reach));
    let contact = |Separation { gap, normal, arm }: Separation| {
        let is_floor = !stance.uprights.is_wall(normal) && stance.cushion_over(normal).is_none();
        (gap > -DEEPEST && is_floor).then(|| HullContact {
            arm: tick.to_local(arm),
            normal: tick.to_local(normal),
            height: gap - SKIN,
        })
    };

    // The hull's points meet the facets' faces.
    for facet in near.clone() {
        let separations = shell.points().filter_map(|point| shell.separation_of_point(point, facet, travel));
        let in_reach = separations.filter(|point| point.gap < reach - travel.dot(point.normal).min(0.0));
        for contact in in_reach.filter_map(contact) {
            keep_if_among_lowest(&mut contacts, contact);
        }
    }

    // The hull's faces rest on the facets' edges. The edge between two facets of a floor has that floor's normal.
    // The nose of a vehicle that can step passes over the edge of a stair, which as a ramp would throw it.
    let is_nosing = |facet: &Facet, normal: Vec3| {
        stance.step > 0.0 && normal.dot(facet.normal).abs().max(normal.dot(body.up()).abs()) < FACE_COSINE
    };
    let touching = near.filter_map(|facet| {
        Some(shell.separation(facet)).filter(|found| found.gap < EDGE_REACH && !is_nosing(facet, found.normal))
    });
    let holding = touching.clone().filter(|separation| !stance.uprights.is_wall(separation.normal));
    if let Some(nearest) = holding.min_by(|a, b| a.gap.total_cmp(&b.gap)) {
        let height_over_nearest = |point: Vec3| (point - nearest.arm).dot(nearest.normal);
        let flushed = |edge: Separation| {
            if height_over_nearest(edge.arm).abs() < FLUSH {
                Separation { normal: nearest.normal, ..edge }
            } else {
                edge
            }
        };
        let room = contacts.remaining_capacity();
        contacts.extend(touching.map(flushed).filter_map(contact).take(room));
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
