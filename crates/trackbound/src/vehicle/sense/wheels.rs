//! Finds the ground under every wheel. The vehicle's own road is found for four wheels at once, and all other ground
//! wheel by wheel.

use arrayvec::ArrayVec;
use glam::{Mat3, Vec3, Vec3Swizzles};

use super::track_point::TrackPoint;
use super::wheel_cast::{SEAM_WIDTH, WheelCast, road_surface};
use super::wheel_on_host::HostCast;
use super::{STEEPEST_COSINE, Sensor, TIE_MARGIN};
use crate::math::{Number, Quad, QuadMask, Vector};
use crate::track::{QuadProjection, Side, Track};
use crate::vehicle::Surface;
use crate::vehicle::collide::stance::Uprights;
use crate::vehicle::contacts::{Contacts, Owner, Owners, QuadContacts};
use crate::vehicle::model::{Chassis, QuadMounts};
use crate::vehicle::nearby::Nearby;

/// The most other roads that a vehicle's wheels look at near junctions.
const MOST_NEIGHBOURS: usize = 3;

/// Finds each wheel's contact, on the vehicle's own `road` or anywhere else, and sums them up.
#[inline]
pub(super) fn cast_wheels(sensor: &Sensor, road: Option<(&TrackPoint, &Track)>, contacts: &mut Contacts) {
    let chassis = &*sensor.model.chassis;
    let axes = &Mat3::from_quat(sensor.body.rotation);
    let magnet_normal = contacts.magnet.map(|plane| plane.normal);
    let has_ground = sensor.world.surroundings.has_ground();
    let mut may_be_on_host = has_ground && road.is_none();
    let mut may_be_on_other_road = false;
    for (ground, mounts) in contacts.wheels.quads.iter_mut().zip(&chassis.quads) {
        let Some((point, track)) = road else {
            *ground = QuadContacts::default();
            continue;
        };
        let arms = mounts.anchor.to_world(axes);
        let projections = track.project_quad(point.point, &point.projection, arms, sensor.body.velocity * sensor.dt);
        let off_plane = projections.height - point.height() - arms.dot(Vector::splat(point.normal()));
        contacts.unevenness = Number::max(off_plane.abs().max_element(), contacts.unevenness);
        ground.normal = magnet_normal.map_or(projections.normal, Vector::splat).to_local(axes);
        stand_on_road(point, track, &projections, mounts, ground);
        may_be_on_other_road |= (mounts.exists & !ground.is_found).any() || !sensor.world.tracks.junctions().is_empty();
        may_be_on_host |= has_ground && !is_road_highest(sensor, axes, mounts, ground, &contacts.nearby);
    }
    contacts.smoothing_window = 0.0;
    if may_be_on_host || may_be_on_other_road {
        cast_elsewhere(sensor, axes, road.map(|(point, _)| point), may_be_on_host, contacts);
    }
    sum_up(chassis, contacts);
    if magnet_normal.is_some() {
        remove_warp(chassis, &mut contacts.wheels.quads);
    }
}

/// Takes the vehicle's own road for the `ground` of those wheels whose `projections` are on it. The ground has its
/// normals already.
#[inline(always)]
fn stand_on_road(
    centre: &TrackPoint,
    track: &Track,
    projections: &QuadProjection,
    mounts: &QuadMounts,
    ground: &mut QuadContacts,
) {
    let mut is_found = mounts.exists & ground.normal.dot(mounts.up).is_over(STEEPEST_COSINE);
    // A road that the vehicle's middle is not over holds a wheel only from above.
    if !centre.is_over_road {
        let is_above = projections.height.is_over(0.0) & projections.overrun.abs().is_under(SEAM_WIDTH);
        is_found = is_found & is_above & QuadMask::splat(centre.height() > 0.0);
    }
    ground.height = projections.height;
    ground.grip = Quad::splat(1.0);
    ground.owners = Owners::Road(centre.track);
    ground.warp = Quad::default();
    ground.velocity = Vector::default();
    ground.mobility = Quad::default();
    ground.rolling_drag = Quad::default();
    ground.rise = Quad::default();

    // Only a wheel that is near an edge, or on a track with zones, needs to ask the track what is there.
    let [left, right] = Side::BOTH.map(|side| track.narrowest(side) as f32);
    let is_inside = projections.offset.is_over(-left) & projections.offset.is_under(right);
    let is_plain = is_inside & QuadMask::splat(track.zones().is_empty());
    for lane in (is_found & !is_plain).lanes() {
        let Some((grip, surface)) = road_surface(centre.track, track, projections.place(lane)) else {
            is_found = is_found & QuadMask::from_fn(|other| other != lane);
            continue;
        };
        ground.grip[lane] = grip;
        if surface != ground.owners.get(lane).surface {
            ground.owners.set(lane, Owner::fixed(surface));
        }
    }
    ground.is_found = is_found;
    ground.is_on_track = is_found;
}

/// Whether four wheels all have a road for their `ground`, and nothing `nearby` stands above that in their way.
#[inline]
fn is_road_highest(sensor: &Sensor, axes: &Mat3, mounts: &QuadMounts, ground: &QuadContacts, nearby: &Nearby) -> bool {
    let hub_rise = (mounts.radius - ground.height) / ground.normal.dot(mounts.up);
    let hub_at = |rise: Quad| Vector::splat(sensor.body.position) + (mounts.anchor + mounts.up * rise).to_world(axes);
    let [top, hub] = [hub_at(mounts.wheel.travel), hub_at(hub_rise)];
    let radius = mounts.radius - 0.5 * TIE_MARGIN;
    let is_known = ground.is_found & nearby.knows_all_at(top, radius) & nearby.knows_all_at(hub, radius);
    let misses_facets = |lane: usize| nearby.misses_facets([top.get(lane), hub.get(lane)], radius[lane], None);
    !(mounts.exists & !is_known).any() && (nearby.list().is_empty() || mounts.exists.lanes().all(misses_facets))
}

/// Offers each wheel the roads that meet the vehicle's own, and the host's ground if it `may_be_on_host`.
#[inline(never)]
fn cast_elsewhere(
    sensor: &Sensor,
    axes: &Mat3,
    centre: Option<&TrackPoint>,
    may_be_on_host: bool,
    contacts: &mut Contacts,
) {
    let &Sensor { model, body, world, dt, .. } = sensor;
    let mut neighbours = ArrayVec::<(TrackPoint, &Track), MOST_NEIGHBOURS>::new();
    if let Some(centre) = centre {
        neighbours.extend(centre.neighbours(world.tracks, model.chassis.radius).take(MOST_NEIGHBOURS));
    }
    let velocity = axes.mul_transpose_vec3(body.velocity);
    let magnet_normal = contacts.magnet.map(|plane| plane.normal);
    let uprights = Uprights::new(contacts, body, world.gravity);
    let mut smoothing_window = 0.0_f32;
    for (index, (wheel, mount)) in model.settings.wheels.iter().zip(&model.chassis.wheels).enumerate() {
        // A cast reaches as far as a fall takes the wheel in the next tick, so that its bump stop can catch it.
        let fall = dt * (-velocity.dot(mount.up)).max(0.0);
        let reach = wheel.radius + wheel.droop.max(model.settings.air.assist_range) + fall;
        let cast = WheelCast { world, body, axes, wheel, mount, arm: *axes * mount.anchor, reach, magnet_normal };
        let on_own_road = contacts.wheels.get(index);
        let mut contact = on_own_road;
        for (point, track) in &neighbours {
            cast.offer(&mut contact, cast.on_other_road(point.track, track, &point.project_arm(track, cast.arm)));
        }
        if let Some(centre) = centre.filter(|_| contact.is_none()) {
            cast.offer(&mut contact, cast.on_nearby_road(centre));
        }
        if may_be_on_host {
            let nearby = &contacts.nearby;
            let is_ploughing = sensor.is_ploughing;
            let host = HostCast { wheel: &cast, settings: &model.settings, uprights, nearby, is_ploughing, dt };
            let ground = host.offer(&mut contact);
            contacts.is_astride_loose |= ground.is_under_loose;
            contacts.carrier = contacts.carrier.or(ground.carrier);
            contacts.is_over_host |=
                contact.is_some_and(|contact| matches!(contact.owner.surface, Surface::Host { .. }));
            smoothing_window = smoothing_window.max(ground.smoothing_window);
        }
        if let Some(contact) = contact.filter(|_| contact != on_own_road) {
            contacts.wheels.quads[index / 4].set(index % 4, &contact);
        }
    }
    contacts.smoothing_window = smoothing_window;
    let are_all_on = |body| contacts.wheels.iter().flatten().all(|contact| contact.owner.body == Some(body));
    contacts.carrier.take_if(|carrier| !are_all_on(carrier.body));
}

/// Notes whether any wheel reaches the ground, and how fast that ground moves.
#[inline]
fn sum_up(chassis: &Chassis, contacts: &mut Contacts) {
    let mut touching = 0;
    for (ground, mounts) in contacts.wheels.quads.iter().zip(&chassis.quads) {
        let touches = ground.is_found & !(mounts.radius + mounts.wheel.droop).less_than(ground.height);
        touching += touches.count();
        contacts.on_track |= (touches & ground.is_on_track).any();
        if (touches & !ground.is_on_track).any() {
            contacts.ground_velocity += Vector::select(touches, ground.velocity, Vector::default()).sum().get(0);
        }
    }
    contacts.on_ground = touching > 0;
    if contacts.ground_velocity != Vec3::ZERO {
        contacts.ground_velocity /= touching as f32;
    }
}

/// Across a pipe or a twist the wheels' ground is not one plane, and two of them would hang. On a magnet, where every
/// road is to feel flat, the springs see only the plane that fits the ground best.
fn remove_warp(chassis: &Chassis, quads: &mut [QuadContacts]) {
    let bears = |mounts: &QuadMounts| mounts.exists & mounts.wheel.preload.is_over(0.0);
    if quads.iter().zip(&chassis.quads).any(|(ground, mounts)| (bears(mounts) & !ground.is_found).any()) {
        return;
    }
    let bearing = chassis.wheels.iter().enumerate().filter(|(_, mount)| mount.preload > 0.0);
    let gap = |wheel: usize| (quads[wheel / 4].height - chassis.quads[wheel / 4].radius)[wheel % 4];
    let plane = chassis.wheel_fitter.fit(bearing.map(|(wheel, mount)| (mount.anchor.xz(), gap(wheel))));
    for (ground, mounts) in quads.iter_mut().zip(&chassis.quads) {
        let fitted = Quad::from_fn(|lane| plane.at(mounts.anchor.get(lane).xz()));
        ground.warp = mounts.wheel.preload * (ground.height - mounts.radius - fitted);
    }
}
