//! Finds where a vehicle can stand among the host's colliders: on the real ground at a guide, and clear of all else.

use arrayvec::ArrayVec;
use glam::{Mat3, Quat, Vec3, Vec3Swizzles, vec3};

use super::collide::shell::Shell;
use super::model::Model;
use super::nearby::region::Region;
use super::state::Mode;
use super::{Body, Facets, Hit, MAX_WHEELS, Probe, World};
use crate::math::PlaneFitter;
use crate::track::Frame;

/// The real ground may be this far above or below a guide, in metres.
pub(crate) const GUIDE_SLACK: f32 = 3.0;
/// Ground is no steeper to its guide than this cosine.
const STEEPEST_COSINE: f32 = 0.6;
/// The search for ground goes on from this far under each surface, in metres.
const UNDER_SURFACE: f32 = 0.01;
/// The search for ground steps through a solid by this many metres at a time.
const THROUGH_SOLID: f32 = 0.25;
/// A surface with less room over it than this is under the real ground, in metres.
const LEAST_HEADROOM: f32 = 2.0;
/// A vehicle needs this much room before and behind it, in metres.
const END_ROOM: f32 = 1.0;
/// A vehicle needs this much room beside it, in metres.
const SIDE_ROOM: f32 = 0.2;

/// The body of a vehicle at rest on the ground that is nearest to a `frame` of a guide, and facing along that.
pub(super) fn on_ground(model: &Model, mode: Mode, world: &World, frame: &Frame) -> Option<Body> {
    let layers = model.settings.ground_layers;
    let ground = nearest_ground(world, layers, frame)?;
    let facing = |up: Vec3| {
        let back = (-frame.forward.as_vec3()).reject_from_normalized(up).normalize_or(up.any_orthonormal_vector());
        Mat3::from_cols(up.cross(back), up, back)
    };

    // The plane through the ground under the wheels or the thrusters gives the height and the tilt.
    let axes = facing(ground.normal);
    let anchors: ArrayVec<Vec3, MAX_WHEELS> = match mode {
        Mode::Hover => model.chassis.thrusters.mounts.iter().map(|mount| mount.anchor).collect(),
        _ => model.chassis.wheels.iter().filter(|mount| mount.preload > 0.0).map(|mount| mount.anchor).collect(),
    };
    let range = 0.5 * model.chassis.radius;
    let level_under = |anchor: &Vec3| {
        let hit = cast_down(world, layers, ground.point + axes * anchor.with_y(range), ground.normal, 2.0 * range)?;
        Some((anchor.xz(), (hit.point - ground.point).dot(ground.normal)))
    };
    let levels: ArrayVec<_, MAX_WHEELS> = anchors.iter().filter_map(level_under).collect();
    let plane = PlaneFitter::new(levels.iter().map(|(at, _)| *at)).fit(levels.iter().copied());
    let up = (axes * vec3(-plane.slope.x, 1.0, -plane.slope.y)).normalize_or(ground.normal);
    Some(Body {
        position: ground.point + ground.normal * plane.at(glam::Vec2::ZERO) + up * model.ride_height(mode),
        rotation: Quat::from_mat3(&facing(up)).normalize(),
        ..Body::default()
    })
}

/// Of the surfaces in these `layers` above and below a `frame` of a guide, the nearest that has room to stand on.
pub(crate) fn nearest_ground(world: &World, layers: u32, frame: &Frame) -> Option<Hit> {
    /// No more surfaces are looked at than this.
    const MOST_CASTS: usize = 64;

    let point = frame.position.as_vec3();
    let up = frame.up.as_vec3();
    let height_of = |hit: &Hit| (hit.point - point).dot(up);
    let mut from = GUIDE_SLACK + LEAST_HEADROOM;
    let mut ceiling = f32::INFINITY;
    let mut nearest: Option<Hit> = None;
    for _ in 0..MOST_CASTS {
        if from < -nearest.map_or(GUIDE_SLACK, |nearest| height_of(&nearest).abs()) {
            break;
        }
        let Some(hit) = cast_down(world, layers, point + up * from, up, from + GUIDE_SLACK) else {
            // A ray that starts inside a solid finds nothing, as does one with nothing under it.
            from -= THROUGH_SOLID;
            continue;
        };
        let height = height_of(&hit);
        let is_ground =
            height <= GUIDE_SLACK && hit.normal.dot(up) > STEEPEST_COSINE && ceiling - height > LEAST_HEADROOM;
        if is_ground && nearest.is_none_or(|nearest| height.abs() < height_of(&nearest).abs()) {
            nearest = Some(hit);
        }
        ceiling = height;
        from = height.min(from) - UNDER_SURFACE;
    }
    nearest
}

/// The first firm ground in these `layers` under an `origin`.
fn cast_down(world: &World, layers: u32, origin: Vec3, up: Vec3, reach: f32) -> Option<Hit> {
    let ray = Probe::ray(origin, -up, reach, layers);
    world.surroundings.probe(&Probe { skips_loose: true, ..ray })
}

/// Whether a vehicle with this `body` would be clear of the scenery, and of all that moves.
pub(super) fn has_room(model: &Model, world: &World, body: &Body) -> bool {
    !world.surroundings.has_ground()
        || (is_clear_of_scenery(model, world, body) && is_clear_by_rays(model, world, body))
}

fn is_clear_of_scenery(model: &Model, world: &World, body: &Body) -> bool {
    let hull = &model.chassis.hull;
    // What is under the hull's middle may be ground that curves, or a kerb.
    let shell = Shell::new(hull, hull.centre.y, body.position, body.rotation);
    let mut facets = Facets::default();
    let region = Region::new(body.position, Mat3::IDENTITY, Vec3::splat(model.chassis.radius));
    facets.fill(region, shell.centre(), |facets| world.surroundings.gather_facets(facets));
    !facets.is_buried() && facets.list().iter().all(|facet| shell.separation(facet).gap > 0.0)
}

/// Casts level rays through the room that the hull needs, from all four sides.
fn is_clear_by_rays(model: &Model, world: &World, body: &Body) -> bool {
    /// Rays pass at these shares of the way from the hull's middle to its outside.
    const SHARES: [f32; 5] = [-1.0, -0.5, 0.0, 0.5, 1.0];

    let hull = &model.chassis.hull;
    let half = 0.5 * hull.size() + vec3(SIDE_ROOM, 0.0, END_ROOM);
    let is_blocked = |way: Vec3, aside: Vec3| {
        let origin = body.position + body.rotation * (hull.centre + (aside - way) * half);
        let ray = Probe::ray(origin, body.rotation * way, 2.0 * half.dot(way.abs()), model.settings.ground_layers);
        world.surroundings.probe(&ray).is_some_and(|hit| hit.normal.dot(body.up()) < STEEPEST_COSINE)
    };
    let sides = [(Vec3::X, Vec3::Z), (Vec3::NEG_X, Vec3::Z), (Vec3::Z, Vec3::X), (Vec3::NEG_Z, Vec3::X)];
    let heights = [Vec3::ZERO, Vec3::NEG_Y];
    let mut rays = sides.into_iter().flat_map(|(way, across)| SHARES.map(|share| (way, across * share)));
    !rays.any(|(way, aside)| heights.into_iter().any(|height| is_blocked(way, aside + height)))
}
