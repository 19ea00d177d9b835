//! Asks the host for the fixed scenery that a vehicle may touch.

use glam::{Mat3, Vec3};

use crate::vehicle::contacts::Contacts;
use crate::vehicle::model::Chassis;
use crate::vehicle::{Body, World};

/// The scenery must be known this far beyond the vehicle, in metres.
const MARGIN: f32 = 0.1;
/// A host is asked for this much more than is needed, in metres, so that a small correction needs no second query.
const SPARE: f32 = 0.2;

/// Makes sure that the `contacts` have all the facets that matter to a vehicle which has moved `from` one pose `to`
/// another: those on its way, those that it can reach in `dt` more seconds, and those that smooth its ground.
pub(in crate::vehicle) fn gather(
    chassis: &Chassis,
    world: &World,
    from: &Body,
    to: &Body,
    dt: f32,
    contacts: &mut Contacts,
) {
    let half_size = |body: &Body| Mat3::from_quat(body.rotation).abs() * chassis.half_size;
    let swing = (to.angular_velocity.length() * dt).min(1.0) * chassis.radius;
    let half = half_size(from).max(half_size(to)) + swing + MARGIN;
    let window = to.velocity.normalize_or_zero() * contacts.smoothing_window;
    let path = [from.position, to.position + to.velocity * dt, to.position + window, to.position - window];
    let min = path.into_iter().fold(Vec3::INFINITY, Vec3::min) - half;
    let max = path.into_iter().fold(Vec3::NEG_INFINITY, Vec3::max) + half;
    if !contacts.nearby.covers(min, max) {
        contacts.nearby.begin(min - SPARE, max + SPARE, from.position + from.rotation * chassis.hull.centre);
        world.surroundings.gather_facets(&mut contacts.nearby);
    }
}
