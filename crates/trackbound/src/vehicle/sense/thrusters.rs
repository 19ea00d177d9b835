//! Finds the ground under every thruster, and which way is up for a hovering vehicle.

use arrayvec::ArrayVec;
use glam::{Mat3, Vec3, Vec3Swizzles};

use super::Sensor;
use super::ground_cast::GroundCaster;
use super::slice::Slice;
use crate::math::rotation::{arc, exp, log};
use crate::vehicle::contacts::{Contacts, GroundHit};
use crate::vehicle::forces::hover::{HoverMemory, UPRIGHT_COSINE, hit_in_reach};
use crate::vehicle::model::Model;
use crate::vehicle::{Law, MAX_THRUSTERS};

/// A craft looks for ground that is this many seconds of falling beyond where it must brake, to turn to meet it.
const LOOK_DOWN_SECONDS: f32 = 2.0;

/// Has each thruster look for ground, as far down as a fall must know of it, and sums up what they find.
#[inline(never)]
pub(super) fn cast_thrusters(sensor: &Sensor, contacts: &mut Contacts, hover: &mut HoverMemory) {
    let &Sensor { model, body, world, dt, .. } = sensor;
    let layout = &model.chassis.thrusters;
    let axes = Mat3::from_quat(body.rotation);
    let up = contacts.magnet.map(|plane| plane.normal).or(hover.up).unwrap_or_else(|| first_up(sensor, contacts));
    let falling = (-body.velocity.dot(up)).max(0.0);
    let to_stop = falling * (0.5 * falling / model.settings.hover.cushion + LOOK_DOWN_SECONDS.max(2.0 * dt));
    let mut hits = std::mem::take(&mut contacts.thrusters.hits);
    let caster = GroundCaster::new(model, contacts, world, body, up, model.hover_near_range() + to_stop);
    let road_normal = caster.road_normal();
    let mut arms = ArrayVec::<Vec3, MAX_THRUSTERS>::new();
    arms.extend(layout.mounts.iter().map(|mount| axes * mount.anchor));
    caster.cast_each(&arms, true, |index, hit| hits[index] = hit);
    contacts.thrusters.hits = hits;

    if model.settings.hover.law == Law::Pid {
        smooth_facets(sensor, up, contacts);
    }

    // A road is smooth, so its normal needs no smoothing.
    let lowest = contacts.thrusters.lowest(layout);
    let is_on_road = lowest.is_some_and(|lowest| lowest.gap < model.hover_range() && lowest.ground.is_on_track());
    hover.up = road_normal.filter(|_| is_on_road && contacts.magnet.is_none()).or(Some(up));
    let mean_velocity = sum_up(model, contacts);

    // A craft rides a body that tilts as if it stood on it, but keeps its own heading.
    let tilt = carrier_tilt(contacts, up).filter(|_| dt > 0.0);
    contacts.thrusters.last_carrier = contacts.carrier;
    let carried = tilt.map_or(Vec3::ZERO, |tilt| tilt.cross(up) * (layout.ride_height / dt));
    contacts.ground_velocity = axes.mul_transpose_vec3(mean_velocity + carried);
    if let Some(tilt) = tilt.filter(|_| contacts.magnet.is_none()) {
        hover.up = Some((exp(tilt) * up).normalize());
    }
    // A hull that is held clear of the road need not be tested against it, unless something forces it down.
    contacts.unevenness =
        measure_unevenness(model, &axes, contacts).map_or(layout.margin, |found| found.min(layout.margin));
}

/// The [unevenness](Contacts::unevenness) that wheels would find, if the thrusters are all over the road and spread widely
/// enough to tell. A road strays from its tangent plane by the square of the distance.
fn measure_unevenness(model: &Model, axes: &Mat3, contacts: &Contacts) -> Option<f32> {
    /// The hull may reach this many times as far as a thruster, squared.
    const MOST_OVERHANG: f32 = 9.0;

    let chassis = &model.chassis;
    let centre = contacts.track_point.as_ref().filter(|_| chassis.thrusters.mounts.len() >= 3)?;
    let normal = axes.mul_transpose_vec3(centre.normal());
    let mut under_hull = 0.0_f32;
    for (mount, hit) in chassis.thrusters.mounts.iter().zip(&contacts.thrusters.hits) {
        let overhang = chassis.radius * chassis.radius / mount.anchor.xz().length_squared();
        let ground = hit.as_ref().filter(|ground| ground.is_on_track() && overhang <= MOST_OVERHANG)?;
        under_hull = under_hull.max(overhang * (ground.height - centre.height() - mount.anchor.dot(normal)).abs());
    }
    Some(under_hull / chassis.overhang)
}

/// Gives each thruster that is over a mesh its height above the smooth surface. A stiff controller would follow each facet.
fn smooth_facets(sensor: &Sensor, up: Vec3, contacts: &mut Contacts) {
    let &Sensor { model, body, .. } = sensor;
    let nearby = &contacts.nearby;
    contacts.smoothing_window = 0.0;
    for (hit, mount) in contacts.thrusters.hits.iter_mut().zip(&model.chassis.thrusters.mounts) {
        let Some(hit) = hit.as_mut().filter(|hit| !hit.is_on_track() && hit.carrier.is_none()) else { continue };
        let point = body.position + body.rotation * mount.anchor - up * hit.height;
        let Some(facet) = nearby.facet_at(point, hit.normal) else { continue };
        let Some(slice) = Slice::new(facet, point, hit.normal, body.velocity) else { continue };
        contacts.smoothing_window = contacts.smoothing_window.max(slice.window);
        if let Some(smooth) = slice.smooth(nearby) {
            hit.height -= (smooth.point - point).dot(hit.normal) / hit.normal.dot(up);
        }
    }
}

/// Notes whether any thruster reaches the ground, and what carries them. It returns the mean velocity of that ground.
fn sum_up(model: &Model, contacts: &mut Contacts) -> Vec3 {
    let mut count = 0;
    let mut velocity = Vec3::ZERO;
    for index in 0..contacts.thrusters.hits.len() {
        let Some(ground) = hit_in_reach(model, &contacts.thrusters, index) else { continue };
        if count == 0 {
            contacts.carrier = ground.carrier;
        } else if contacts.carrier != ground.carrier {
            contacts.carrier = None;
        }
        count += 1;
        velocity += ground.velocity;
        contacts.on_track |= ground.is_on_track();
    }
    contacts.on_ground = count > 0;
    velocity / count.max(1) as f32
}

/// How far the body that carries the craft has tilted `up` since the last look, as a rotation vector.
fn carrier_tilt(contacts: &Contacts, up: Vec3) -> Option<Vec3> {
    let last = contacts.thrusters.last_carrier?;
    let now = contacts.carrier.filter(|now| now.body == last.body)?;
    Some(log(arc(up, now.rotation * (last.rotation.conjugate() * up))))
}

/// A craft that starts over a wall or under a ceiling takes that for its ground. Otherwise up is against gravity.
fn first_up(sensor: &Sensor, contacts: &Contacts) -> Vec3 {
    let &Sensor { model, body, world, .. } = sensor;
    let against_gravity = (-world.gravity).normalize_or(body.up());
    let caster = GroundCaster::new(model, contacts, world, body, body.up(), model.hover_range());
    let is_steep = |ground: &GroundHit| ground.normal.dot(against_gravity) < UPRIGHT_COSINE;
    caster.cast(Vec3::ZERO).filter(is_steep).map_or(against_gravity, |ground| ground.normal)
}
