//! Works out which space matters to a vehicle, and brings its fixed scenery up to date for that.

use glam::{Mat3, Vec3};

use super::survey::SCOUT_TURNS;
use crate::vehicle::contacts::Contacts;
use crate::vehicle::model::Model;
use crate::vehicle::nearby::Outlook;
use crate::vehicle::nearby::region::Region;
use crate::vehicle::state::Mode;
use crate::vehicle::{Body, World};

/// The scenery must be known this far beyond the vehicle, in metres.
const MARGIN: f32 = 0.2;
/// A hovering vehicle may meet the scenery down to this many times its ride height.
const HOVER_DEPTH: f32 = 1.25;
/// A hovering vehicle knows the scenery along no more of its path than this, in metres. It asks the host about the rest.
const LONGEST_HOVER_PATH: f32 = 50.0;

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
    let swing = (turn_between(from, to) + to.angular_velocity.length() * dt).min(1.0) * chassis.radius;
    let half = chassis.half_size.max(Vec3::Y * depth) + swing + MARGIN;

    // Each box holds something on its way through some points, which are in the vehicle's frame.
    let axes = Mat3::from_quat(to.rotation);
    let swept = |half: Vec3, [min, max]: [Vec3; 2]| {
        Region::new(to.position + axes * min.midpoint(max), axes, half + 0.5 * (max - min))
    };
    let velocity = axes.mul_transpose_vec3(to.velocity);
    let path =
        including(including([Vec3::ZERO; 2], axes.mul_transpose_vec3(from.position - to.position)), velocity * dt);
    let mut sensed = path;
    if contacts.smoothing_window > 0.0 {
        let window = velocity.normalize_or_zero() * contacts.smoothing_window;
        sensed = including(including(sensed, window), -window);
    }
    if mode == Mode::Hover {
        let hover = &model.settings.hover;
        let ahead =
            (velocity * (hover.look_ahead + f32::from(1 + SCOUT_TURNS) * dt)).clamp_length_max(LONGEST_HOVER_PATH);
        sensed = including(sensed, ahead);
        // Over a road, a craft seldom looks above or below its own way.
        if !contacts.on_track {
            sensed = [sensed[0] - Vec3::Y * hover.reach, sensed[1] + Vec3::Y * hover.climb];
        }
    }

    let hull = &chassis.hull;
    let outlook = Outlook { needed: swept(half, sensed), hull_centre: from.position + from.rotation * hull.centre };
    contacts.nearby.update(&outlook, to, world.surroundings);
    if !contacts.nearby.list().is_empty() {
        let way_of_hull = swept(hull.half + hull.rounding, [path[0] + hull.centre, path[1] + hull.centre]);
        contacts.nearby.measure_hull_gap(&swept(half, path), &way_of_hull);
    }
}

/// About how far a body has turned `from` one pose `to` another, in radians.
#[inline]
pub(in crate::vehicle) fn turn_between(from: &Body, to: &Body) -> f32 {
    2.0 * (to.rotation * from.rotation.conjugate()).xyz().length()
}

/// The least and the greatest corner of a box, once it is stretched to hold a `point`.
#[inline(always)]
fn including([min, max]: [Vec3; 2], point: Vec3) -> [Vec3; 2] {
    [min.min(point), max.max(point)]
}
