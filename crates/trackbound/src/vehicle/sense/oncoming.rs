//! Warns the host of a loose body that the hull is about to run into.
//!
//! An engine sweeps a fast body against fixed scenery only. In one tick a hull could pass through a crate, or run so deep
//! into it that the two are pushed apart upwards. An engine that always looked ahead would knock over what the hull misses.

use glam::Vec3;

use crate::vehicle::tick::Tick;
use crate::vehicle::{Body, Probe};

/// A hull that goes no further than this in a tick, in metres, is stopped in time with no warning.
const LEAST_TRAVEL: f32 = 0.05;
/// No more spheres than this are swept side by side.
const MOST_SPHERES: f32 = 7.0;

/// How far the host must look ahead of a `body` in this tick, in metres. That is 0 unless a loose body is in its way.
#[inline]
pub(in crate::vehicle) fn look_ahead(tick: &Tick, body: &Body) -> f32 {
    if !tick.contacts.nearby.has_loose_body() {
        return 0.0;
    }
    let (direction, travel) = (body.velocity * tick.dt).normalize_and_length();
    if travel > LEAST_TRAVEL && meets_loose_body(tick, body, direction, travel) { travel } else { 0.0 }
}

/// Sweeps a row of spheres that fills the hull's outline, from its middle to `travel` metres beyond its leading face.
#[cold]
fn meets_loose_body(tick: &Tick, body: &Body, direction: Vec3, travel: f32) -> bool {
    let hull = &tick.chassis.hull;
    let half = 0.5 * hull.size();
    let half_extent = |way: Vec3| half.dot((body.rotation.conjugate() * way).abs());
    let across = direction.cross(body.up()).normalize_or(body.rotation * Vec3::X);
    let radius = half.min_element();
    let spread = half_extent(across) - radius;
    let gaps = (spread / radius).ceil().clamp(1.0, MOST_SPHERES - 1.0);
    let middle = body.position + body.rotation * hull.centre;
    let reach = half_extent(direction) - radius + travel;
    (0..=gaps as u8).any(|index| {
        let origin = middle + across * (spread * (2.0 * f32::from(index) / gaps - 1.0));
        let sphere = Probe { radius, ..Probe::ray(origin, direction, reach, tick.settings.ground_layers) };
        tick.world.surroundings.probe(&sphere).is_some_and(|hit| hit.loose().is_some())
    })
}
