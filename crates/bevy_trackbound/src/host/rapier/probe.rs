//! What wheels and hulls find among bevy_rapier's colliders.

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use bevy_rapier3d::parry::bounding_volume::Aabb;
use bevy_rapier3d::parry::query::{DefaultQueryDispatcher, Ray, ShapeCastOptions, ShapeCastStatus};
use bevy_rapier3d::parry::shape::Ball;
use bevy_rapier3d::prelude::*;
use bevy_rapier3d::rapier::math::Pose;
use bevy_rapier3d::rapier::pipeline;
use trackbound::host::{BodyId, Carrier, Facets, Hit, HullContacts, LooseBody, Probe, Queries, Scenery};

use super::contacts::Touches;
use super::context::Context;
use super::{bodies, shapes};
use crate::convert::{ToBevy, ToCore};
use crate::host::grounds::Grounds;
use crate::host::shared::{Bumper, Probes};
use crate::host::track_colliders::PartOfTrack;
use crate::layers;
use crate::vehicle::component::Simulated;
use crate::world::{body_id, entity_of};

/// The filter for the game's own solid colliders, which wheels can stand on.
type GameCollider = (With<Collider>, Without<Sensor>, Without<Simulated>, Without<Bumper>, Without<PartOfTrack>);
type Sets = (
    &'static RapierContextSimulation,
    &'static RapierContextColliders,
    &'static RapierRigidBodySet,
    &'static RapierContextJoints,
    &'static RapierConfiguration,
);

#[derive(SystemParam)]
pub struct Colliders<'w, 's> {
    context: Context<'w, 's, Sets>,
    game_colliders: Query<'w, 's, (), GameCollider>,
    grounds: Grounds<'w, 's>,
}

impl Colliders<'_, '_> {
    /// Queries of the colliders that pass a `filter`.
    fn space<'a>(&'a self, filter: pipeline::QueryFilter<'a>) -> pipeline::QueryPipeline<'a> {
        let (simulation, colliders, bodies, ..) = *self.context;
        simulation.broad_phase.as_query_pipeline(&DefaultQueryDispatcher, &bodies.bodies, &colliders.colliders, filter)
    }

    fn touches(&self) -> Touches<'_> {
        let (simulation, colliders, bodies, joints, _) = *self.context;
        Touches { narrow_phase: &simulation.narrow_phase, colliders, bodies, joints }
    }
}

impl Queries for Colliders<'_, '_> {
    fn probe(&self, vehicle: BodyId, probe: &Probe) -> Option<Hit> {
        let (_, colliders, bodies, ..) = *self.context;
        let mut ground = pipeline::QueryFilter::new().exclude_sensors();
        ground.exclude_rigid_body = bodies.entity2body().get(&entity_of(vehicle)).copied();
        ground.flags.set(pipeline::QueryFilterFlags::EXCLUDE_DYNAMIC, probe.skips_loose);
        // Rapier's own test of groups would also ask the collider's filter, which wheels ignore.
        let is_in_layers = |_, collider: &bevy_rapier3d::rapier::geometry::Collider| {
            collider.collision_groups().memberships.bits() & probe.layers & !layers::ALL != 0
        };
        let space = self.space(ground.predicate(&is_in_layers));
        let origin = probe.origin.to_bevy();
        let direction = probe.direction.to_bevy();
        let (handle, travel, normal) = if probe.radius == 0.0 {
            let (handle, found) = space.cast_ray_and_get_normal(&Ray::new(origin, direction), probe.reach, true)?;
            (handle, found.time_of_impact, found.normal)
        } else {
            let reach = ShapeCastOptions::with_max_time_of_impact(probe.reach);
            let found = space.cast_shape(&Pose::from_translation(origin), direction, &Ball::new(probe.radius), reach);
            let (handle, found) =
                found.filter(|(_, found)| found.status != ShapeCastStatus::PenetratingOrWithinTargetDist)?;
            (handle, found.time_of_impact, found.normal1)
        };
        let mut hit = probe.hit(travel, normal.to_core())?;
        let collider = colliders.colliders.get(handle)?;
        let body = collider.parent().and_then(|parent| bodies.rigid_body_entity(parent).zip(bodies.bodies.get(parent)));
        let point = hit.point.to_bevy();
        let triangle = || shapes::triangle_at(collider.shape(), collider.position(), point);
        self.grounds.describe(&mut hit, colliders.collider_entity(handle)?, triangle);
        if let Some((entity, rigid)) = body.filter(|(_, rigid)| !rigid.is_fixed()) {
            let id = body_id(entity);
            let pose = rigid.position();
            let mass = rigid.is_dynamic().then(|| rigid.mass());
            hit.velocity = rigid.velocity_at_point(hit.point.to_bevy()).to_core();
            hit.carrier = Some(Carrier::new(id, pose.translation.to_core(), pose.rotation.to_core(), mass));
        }
        Some(hit)
    }

    fn gather_facets(&self, vehicle: BodyId, facets: &mut Facets) {
        let (_, colliders, bodies, ..) = *self.context;
        let hull = colliders.entity2collider().get(&entity_of(vehicle)).and_then(|&hull| colliders.colliders.get(hull));
        let Some(hull) = hull else { return facets.leave_to_host() };
        let solver_groups = bodies::hull_solver_groups(hull.solver_groups(), false);
        let [min, max] = facets.bounds().map(|corner| corner.to_bevy());
        let filter = pipeline::QueryFilter { exclude_rigid_body: hull.parent(), ..Default::default() };
        let space = self.space(filter.exclude_sensors());
        for (handle, collider) in space.intersect_aabb_conservative(Aabb::new(min, max)) {
            if collider.collision_groups().memberships.bits() & layers::ALL != 0 || !collider.is_enabled() {
                continue;
            }
            let stops_hull = collider.collision_groups().test(hull.collision_groups())
                && collider.solver_groups().test(solver_groups);
            let body = collider.parent().and_then(|body| bodies.bodies.get(body));
            if stops_hull && body.is_some_and(|body| body.is_dynamic()) {
                facets.note_loose_body();
            }
            if !stops_hull || body.is_some_and(|body| !body.is_fixed()) {
                facets.note_other_ground();
                continue;
            }
            // A game's hook may change the contacts, as for a one-way platform, so Rapier must solve them.
            let solving_hooks =
                pipeline::ActiveHooks::FILTER_CONTACT_PAIRS | pipeline::ActiveHooks::MODIFY_SOLVER_CONTACTS;
            if (collider.active_hooks() | hull.active_hooks()).intersects(solving_hooks) {
                facets.leave_to_host();
            }
            let Some(entity) = colliders.collider_entity(handle) else { continue };
            let layers = collider.collision_groups().memberships.bits();
            shapes::add_collider(entity.to_bits(), layers, collider.shared_shape(), collider.position(), facets);
        }
    }

    fn describe_hit(&self, collider: u64, triangle: u32, mut hit: Hit) -> Option<Hit> {
        self.grounds.describe(&mut hit, Entity::try_from_bits(collider)?, || Some(triangle));
        Some(hit)
    }

    fn loose_body(&self, body: BodyId) -> Option<LooseBody> {
        self.touches().loose_body(entity_of(body))
    }
}

impl Probes for Colliders<'_, '_> {
    fn scenery(&self) -> Scenery {
        self.grounds.scenery(!self.game_colliders.is_empty())
    }

    fn hull_contacts(&self, vehicle: Entity) -> HullContacts {
        let (.., configuration) = *self.context;
        self.touches().hull_contacts(vehicle, configuration.gravity)
    }
}
