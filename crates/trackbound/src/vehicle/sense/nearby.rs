//! Asks the host for the fixed scenery that a vehicle may touch.

use glam::{Mat3, Vec3};

use crate::vehicle::contacts::Contacts;
use crate::vehicle::model::Model;
use crate::vehicle::region::Region;
use crate::vehicle::state::Mode;
use crate::vehicle::{Body, World};

/// The scenery must be known this far beyond the vehicle, in metres.
const MARGIN: f32 = 0.1;
/// A host is asked for this much more than is needed, in metres, so that a small correction needs no second query.
const SPARE: f32 = 0.2;
/// A hovering vehicle must know the scenery to this many times its ride height.
const HOVER_DEPTH: f32 = 1.25;

/// Makes sure that the `contacts` have all the facets that matter to a vehicle which has moved `from` one pose `to`
/// another: those on its way, those that it can reach in `dt` more seconds, and those that smooth its ground.
pub(in crate::vehicle) fn gather(
    model: &Model,
    mode: Mode,
    world: &World,
    from: &Body,
    to: &Body,
    dt: f32,
    contacts: &mut Contacts,
) {
    let chassis = &model.chassis;
    let depth = if mode == Mode::Hover { HOVER_DEPTH * model.ride_height(mode) } else { 0.0 };
    let turn_made = 2.0 * (to.rotation * from.rotation.conjugate()).xyz().length();
    let swing = (turn_made + to.angular_velocity.length() * dt).min(1.0) * chassis.radius;
    let half = chassis.half_size.max(Vec3::Y * depth) + swing + MARGIN;

    // The path is in the vehicle's frame.
    let axes = Mat3::from_quat(to.rotation);
    let velocity = axes.mul_transpose_vec3(to.velocity);
    let window = if contacts.smoothing_window > 0.0 {
        velocity.normalize_or_zero().abs() * contacts.smoothing_window
    } else {
        Vec3::ZERO
    };
    let path = [axes.mul_transpose_vec3(from.position - to.position), velocity * dt];
    let min = path.into_iter().fold(-window, Vec3::min);
    let max = path.into_iter().fold(window, Vec3::max);
    let region = Region::new(to.position + axes * min.midpoint(max), axes, half + 0.5 * (max - min));
    if !contacts.nearby.region().covers(&region) {
        contacts.nearby.begin(region.grown(SPARE), from.position + from.rotation * chassis.hull.centre);
        world.surroundings.gather_facets(&mut contacts.nearby);
    }
}
