//! Finds the magnetic ground that has hold of a vehicle, on a track or on a collider of the host's.

use glam::Vec3;

use super::Sensor;
use super::track_point::TrackPoint;
use crate::math::rotation::exp;
use crate::track::Track;
use crate::vehicle::contacts::{Contacts, MagnetPlane};
use crate::vehicle::model::Model;
use crate::vehicle::state::Mode;
use crate::vehicle::{Body, Hit, Probe, World};

/// With no assist, a magnet takes a vehicle that is within this many metres of its ride height.
const UNAIDED_REACH: f32 = 0.15;
/// With no assist, a magnet takes a vehicle only if that is within this cosine of upright.
const UNAIDED_COSINE: f32 = 0.8;

/// The magnetic ground that has hold of the body: the `road` that it is over, or else a collider. The `last` contacts
/// say what had hold of it before.
#[inline]
pub(super) fn find_magnet(
    sensor: &Sensor,
    road: Option<(&TrackPoint, &Track)>,
    last: &Contacts,
) -> Option<MagnetPlane> {
    let is_held = |plane: &MagnetPlane| is_in_reach(sensor, plane, last.magnet.is_some());
    let road = road.filter(|(point, track)| point.is_over_road && track.conditions(point.projection.place).magnet);
    let of_road = road.map(|(point, _)| MagnetPlane::of_track(&point.projection)).filter(is_held);
    if of_road.is_some() || !sensor.world.surroundings.has_magnet() {
        return of_road;
    }
    find_collider(sensor, last).filter(is_held)
}

/// Whether the magnet can take hold of a `plane`, or keep hold of it if it `was_held`.
fn is_in_reach(sensor: &Sensor, plane: &MagnetPlane, was_held: bool) -> bool {
    let settings = &sensor.model.settings;
    let magnet = &settings.magnet;
    if !magnet.enabled || sensor.mode == Mode::Fly || sensor.is_magnet_recovering {
        return false;
    }
    let gap = plane.height as f32 - sensor.model.ride_height(sensor.mode);
    if was_held {
        // The magnet keeps hold through the vehicle's own jump.
        gap <= magnet.reach.max(UNAIDED_REACH) + settings.jump_height
    } else if magnet.assist > 0.0 {
        gap <= magnet.reach.max(UNAIDED_REACH)
    } else {
        gap <= UNAIDED_REACH && sensor.body.up().dot(plane.normal) > UNAIDED_COSINE
    }
}

/// Looks for a magnetic collider: where the last one was, or else under the body, or else the way that it is going.
fn find_collider(sensor: &Sensor, last: &Contacts) -> Option<MagnetPlane> {
    let &Sensor { model, mode, body, world, dt, .. } = sensor;
    let reach = model.ride_height(mode) + model.settings.magnet.reach + model.settings.jump_height;
    let look = |direction: Vec3| Some(cast_for_magnet(model, world, body.position, direction, reach)?.normal);
    let expected = last.magnet.map(|plane| exp(last.road_turn * dt) * plane.normal);
    let normal = expected.or_else(|| look(-body.up())).or_else(|| look(body.velocity.try_normalize()?))?;
    probe_plane(model, mode, world, body, body.position, normal)
}

/// What a ray meets, if that is a magnetic collider.
fn cast_for_magnet(model: &Model, world: &World, origin: Vec3, direction: Vec3, reach: f32) -> Option<Hit> {
    let probe = Probe::ray(origin, direction, reach, model.settings.ground_layers);
    world.surroundings.probe(&probe).filter(|hit| hit.magnet)
}

/// The plane through four points of magnetic collider round `point`, as far apart as the wheels. They are looked for
/// against a rough `normal`. Unlike any one triangle's, the plane's normal turns smoothly from facet to facet.
pub(in crate::vehicle) fn probe_plane(
    model: &Model,
    mode: Mode,
    world: &World,
    body: &Body,
    point: Vec3,
    normal: Vec3,
) -> Option<MagnetPlane> {
    let span = 0.5 * model.chassis.radius;
    let reach = 2.0 * span + model.ride_height(mode) + model.settings.magnet.reach + model.settings.jump_height;
    let hit =
        |way: Vec3| Some(cast_for_magnet(model, world, point + (way + normal) * span, -normal, reach)?.point - point);
    let ahead = body.forward().reject_from_normalized(normal).normalize_or(normal.any_orthonormal_vector());
    let across = ahead.cross(normal);
    let front = hit(ahead)?;
    let back = hit(-ahead)?;
    let right = hit(across)?;
    let left = hit(-across)?;
    let normal = (right - left).cross(front - back).try_normalize()?;
    let height = -0.25 * (front + back + right + left).dot(normal);
    Some(MagnetPlane { height: height.into(), normal, is_collider: true })
}
