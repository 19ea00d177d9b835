//! What wheels and hulls find among bevy_rapier's colliders.

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use bevy_rapier3d::parry::query::{DefaultQueryDispatcher, Ray, ShapeCastOptions, ShapeCastStatus};
use bevy_rapier3d::parry::shape::Ball;
use bevy_rapier3d::prelude::*;
use bevy_rapier3d::rapier::math::Pose;
use bevy_rapier3d::rapier::pipeline;
use trackbound::host::{Carrier, Hit, Probe, Scenery, holds_up};

use super::context::Context;
use crate::convert::{ToBevy, ToCore};
use crate::host::shared::{Bumper, Grounds, Probes};
use crate::host::track_colliders::PartOfTrack;
use crate::layers;
use crate::vehicle::component::Vehicle;
use crate::world::body_id;

/// The filter for the game's own solid colliders, which wheels can stand on.
type GameCollider = (With<Collider>, Without<Sensor>, Without<Vehicle>, Without<Bumper>, Without<PartOfTrack>);
type Sets = (
    &'static RapierContextSimulation,
    &'static RapierContextColliders,
    &'static RapierRigidBodySet,
    &'static RapierConfiguration,
);

#[derive(SystemParam)]
pub struct Colliders<'w, 's> {
    context: Context<'w, 's, Sets>,
    game_colliders: Query<'w, 's, (), GameCollider>,
    grounds: Grounds<'w, 's>,
}

impl Probes for Colliders<'_, '_> {
    fn probe(&self, vehicle: Entity, probe: &Probe) -> Option<Hit> {
        let (simulation, colliders, bodies, _) = *self.context;
        let ground =
            pipeline::QueryFilter::new().exclude_sensors().exclude_rigid_body(*bodies.entity2body().get(&vehicle)?);
        // Rapier's own test of groups would also ask the collider's filter, which wheels ignore.
        let is_in_layers = |_, collider: &bevy_rapier3d::rapier::geometry::Collider| {
            collider.collision_groups().memberships.bits() & probe.layers & !layers::ALL != 0
        };
        let ground = ground.predicate(&is_in_layers);
        let space = simulation.broad_phase.as_query_pipeline(
            &DefaultQueryDispatcher,
            &bodies.bodies,
            &colliders.colliders,
            ground,
        );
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
        let parent = colliders.colliders.get(handle)?.parent();
        let body = parent.and_then(|parent| bodies.rigid_body_entity(parent).zip(bodies.bodies.get(parent)));
        self.grounds.describe(&mut hit, colliders.collider_entity(handle)?);
        if let Some((entity, rigid)) = body.filter(|(_, rigid)| !rigid.is_fixed()) {
            let id = body_id(entity);
            let pose = rigid.position();
            let mass = rigid.is_dynamic().then(|| rigid.mass());
            hit.velocity = rigid.velocity_at_point(hit.point.to_bevy()).to_core();
            hit.carrier = Some(Carrier::new(id, pose.translation.to_core(), pose.rotation.to_core(), mass));
        }
        Some(hit)
    }

    fn scenery(&self) -> Scenery {
        self.grounds.scenery(!self.game_colliders.is_empty())
    }

    fn is_hull_down(&self, vehicle: Entity) -> bool {
        let (simulation, colliders, _, configuration) = *self.context;
        let Some(&hull) = colliders.entity2collider().get(&vehicle) else { return false };
        simulation.narrow_phase.contact_pairs_with(hull).any(|pair| {
            let (impulse, first_to_second) = pair.max_impulse();
            let push = if pair.collider1 == hull { -first_to_second } else { first_to_second };
            impulse > 0.0 && holds_up(push.to_core(), configuration.gravity.to_core())
        })
    }
}
