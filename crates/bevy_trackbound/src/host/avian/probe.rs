//! What wheels and hulls find among Avian's colliders.

use avian3d::parry::math::Pose;
use avian3d::parry::shape::SharedShape;
use avian3d::prelude::*;
use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use trackbound::host::{BodyId, Carrier, Facets, Hit, HullContacts, LooseBody, Probe, Queries, Scenery};

use super::ball_cast::BallCast;
use super::contacts::Touches;
use super::shapes;
use crate::convert::{ToBevy, ToCore};
use crate::host::grounds::Grounds;
use crate::host::shared::{Bumper, Probes, hull_filter};
use crate::host::track_colliders::PartOfTrack;
use crate::layers;
use crate::vehicle::component::Simulated;
use crate::world::{Trackbound, body_id, entity_of};

/// The filter for the game's own solid colliders, which wheels can stand on.
type GameCollider = (With<Collider>, Without<Sensor>, Without<Simulated>, Without<Bumper>, Without<PartOfTrack>);
type Moving = (&'static Position, &'static Rotation, &'static LinearVelocity, &'static AngularVelocity);
type Massive = (&'static RigidBody, &'static ComputedMass, &'static ComputedCenterOfMass);

#[derive(SystemParam)]
pub struct Colliders<'w, 's> {
    space: SpatialQuery<'w, 's>,
    touches: Touches<'w, 's>,
    filters: Query<'w, 's, (&'static CollisionLayers, Option<&'static ActiveCollisionHooks>)>,
    game_colliders: Query<'w, 's, Option<&'static ColliderOf>, GameCollider>,
    shapes: Query<'w, 's, (&'static Collider, &'static Position, &'static Rotation)>,
    tracks: Query<'w, 's, (), With<PartOfTrack>>,
    bodies: Query<'w, 's, (Moving, Massive)>,
    grounds: Grounds<'w, 's>,
}

impl Colliders<'_, '_> {
    fn is_ground(&self, collider: Entity, vehicle: Entity) -> bool {
        self.game_colliders.get(collider).is_ok_and(|of| of.is_none_or(|of| of.body != vehicle))
    }

    /// The kind of body that one of the game's solid colliders is part of. With no body, it stops no hull.
    fn kind_of(&self, collider: Entity) -> Option<RigidBody> {
        let (_, (kind, ..)) = self.bodies.get(self.game_colliders.get(collider).ok()??.body).ok()?;
        Some(*kind)
    }

    /// Whether a `collider` is one that vehicles keep their own hulls out of.
    fn is_scenery(&self, collider: Entity) -> bool {
        self.kind_of(collider) == Some(RigidBody::Static)
    }

    /// A `collider`'s shape, and where that is.
    fn shape_of(&self, collider: Entity) -> Option<(&SharedShape, Pose)> {
        let (shape, position, rotation) = self.shapes.get(collider).ok()?;
        Some((shape.shape_scaled(), Pose::from_parts(position.0, rotation.0)))
    }

    /// Where a probe's ball really touches a `collider`, and the normal there, given about how far it will travel.
    fn refine(&self, collider: Entity, probe: &Probe, rough_travel: f32) -> Option<(Entity, f32, Vec3)> {
        let (shape, position, rotation) = self.shapes.get(collider).ok()?;
        let to_local = rotation.0.inverse();
        let cast = BallCast {
            origin: to_local * (probe.origin.to_bevy() - position.0),
            direction: to_local * probe.direction.to_bevy(),
            radius: probe.radius,
            reach: probe.reach,
            rough_travel,
        };
        let (travel, normal) = cast.refine(&**shape.shape_scaled())?;
        Some((collider, travel, rotation.0 * normal))
    }
}

impl Queries for Colliders<'_, '_> {
    fn probe(&self, vehicle: BodyId, probe: &Probe) -> Option<Hit> {
        let origin = probe.origin.to_bevy();
        let direction = Dir3::new(probe.direction.to_bevy()).ok()?;
        let filter = SpatialQueryFilter::from_mask(probe.layers & !layers::ALL);
        let is_skipped = |collider| probe.skips_loose && self.kind_of(collider) == Some(RigidBody::Dynamic);
        let is_ground = |collider| self.is_ground(collider, entity_of(vehicle)) && !is_skipped(collider);
        let (collider, travel, normal) = if probe.radius == 0.0 {
            let found = self.space.cast_ray_predicate(origin, direction, probe.reach, true, &filter, &is_ground)?;
            (found.entity, found.distance, found.normal)
        } else {
            let ball = Collider::sphere(probe.radius);
            let reach = ShapeCastConfig::from_max_distance(probe.reach);
            let found =
                self.space.cast_shape_predicate(&ball, origin, Quat::IDENTITY, direction, &reach, &filter, &is_ground);
            found.and_then(|found| self.refine(found.entity, probe, found.distance))?
        };
        let mut hit = probe.hit(travel, normal.to_core())?;
        let body = self.game_colliders.get(collider).ok()?.map(|of| of.body);
        let point = hit.point.to_bevy();
        let triangle = || self.shape_of(collider).and_then(|(shape, pose)| shapes::triangle_at(&**shape, &pose, point));
        self.grounds.describe(&mut hit, collider, triangle);
        let moving = body.and_then(|body| Some((body, self.bodies.get(body).ok()?)));
        if let Some((body, ((position, rotation, velocity, spin), (kind, mass, centre)))) = moving
            && !kind.is_static()
        {
            let arm = hit.point.to_bevy() - position.0 - rotation.0 * centre.0;
            let mass = kind.is_dynamic().then(|| mass.value());
            hit.velocity = (velocity.0 + spin.cross(arm)).to_core();
            hit.carrier = Some(Carrier::new(body_id(body), position.to_core(), rotation.to_core(), mass));
        }
        Some(hit)
    }

    fn gather_facets(&self, vehicle: BodyId, facets: &mut Facets) {
        let Ok((hull_layers, hull_hooks)) = self.filters.get(entity_of(vehicle)) else { return facets.leave_to_host() };
        let [min, max] = facets.bounds().map(|corner| corner.to_bevy());
        self.space.aabb_intersections_with_aabb_callback(ColliderAabb::from_min_max(min, max), |collider| {
            if let Ok((layers, hooks)) = self.filters.get(collider)
                && layers.interacts_with(*hull_layers)
                && self.is_scenery(collider)
                && let Some((shape, pose)) = self.shape_of(collider)
            {
                // A game's hook may change the contacts, as for a one-way platform, so Avian must solve them.
                if hooks.into_iter().chain(hull_hooks).any(|hooks| !hooks.is_empty()) {
                    facets.leave_to_host();
                }
                shapes::add_collider(collider.to_bits(), layers.memberships.0 & !layers::ALL, shape, &pose, facets);
            } else if self.is_ground(collider, entity_of(vehicle)) {
                facets.note_other_ground();
            }
            true
        });
    }

    fn describe_hit(&self, collider: u64, triangle: u32, mut hit: Hit) -> Option<Hit> {
        self.grounds.describe(&mut hit, Entity::try_from_bits(collider)?, || Some(triangle));
        Some(hit)
    }

    fn loose_body(&self, body: BodyId) -> Option<LooseBody> {
        self.touches.loose_body(entity_of(body))
    }
}

impl Probes for Colliders<'_, '_> {
    fn scenery(&self) -> Scenery {
        self.grounds.scenery(!self.game_colliders.is_empty())
    }

    fn hull_contacts(&self, vehicle: Entity) -> HullContacts {
        self.touches.hull_contacts(vehicle)
    }
}

/// The vehicles whose hulls will hit something in this tick.
///
/// Avian stops a fast body by treating all that is within a tick's travel as an endless plane, so a car would be kicked
/// by a post that it was going to miss, and by the next slab of a flat road. A hull looks that far only once a true sweep
/// has found something in its way.
pub fn look_ahead(
    world: Res<Trackbound>,
    colliders: Colliders,
    hulls: Query<(Entity, &Collider, &CollisionLayers), With<Simulated>>,
) -> Vec<Entity> {
    /// A hull that goes no further than this in a tick, in metres, is stopped in time with no help.
    const LEAST_SWEEP: f32 = 0.005;

    let sim = world.sim();
    let has_ground = !colliders.game_colliders.is_empty();
    let will_hit = |&(entity, hull, layers): &(Entity, &Collider, &CollisionLayers)| {
        let Some(copy) = sim.host().body(body_id(entity)) else { return false };
        let Ok((direction, length)) = Dir3::new_and_length(copy.body.velocity.to_bevy() * sim.dt() as f32) else {
            return false;
        };
        if length <= LEAST_SWEEP || !(has_ground || copy.filter.track_mesh) {
            return false;
        }
        let Transform { translation, rotation, .. } = copy.body.to_bevy();
        let reach = ShapeCastConfig::from_max_distance(length);
        let filter = SpatialQueryFilter::from_mask(hull_filter(layers.filters.0, copy.filter.track_mesh));
        let is_skipped = |collider| copy.filter.skips_scenery && colliders.is_scenery(collider);
        let is_solid = |collider| {
            (colliders.is_ground(collider, entity) && !is_skipped(collider)) || colliders.tracks.contains(collider)
        };
        colliders
            .space
            .cast_shape_predicate(hull, translation, rotation, direction, &reach, &filter, &is_solid)
            .is_some()
    };
    hulls.iter().filter(will_hit).map(|(entity, ..)| entity).collect()
}
