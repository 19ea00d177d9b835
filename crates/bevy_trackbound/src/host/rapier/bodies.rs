//! bevy_rapier's components for vehicles, tracks and props.

use bevy::prelude::*;
use bevy_rapier3d::prelude::*;
use bevy_rapier3d::rapier::geometry::{self, InteractionGroups};
use trackbound::scene::Movement;

use super::context::Context;
use super::shapes;
use crate::children::{MarkedChildren, despawn_children_with};
use crate::convert::ToBevy;
use crate::host::shared::{Bumper, TrackMesh, add_track_colliders, hull_filter};
use crate::host::track_colliders::{EngineBody, PartOfTrack, mark_track_colliders};
use crate::layers;
use crate::parts::Chassis;
use crate::prop::{CurrentShape, OwnCollider, Prop};
use crate::schedule::{HostSystems, PrepareSchedule};
use crate::track::BakedTracks;
use crate::vehicle::component::Simulated;

impl EngineBody for RigidBody {
    type Sensor = Sensor;

    fn is_fixed(&self) -> bool {
        *self == Self::Fixed
    }
}

pub fn plugin(app: &mut App) {
    let tracks = add_track_colliders(super::track_mesh::colliders);
    app.add_systems(
        PrepareSchedule,
        (add_vehicle_bodies, adopt_colliders, add_prop_bodies, tracks, mark_track_colliders::<RigidBody>)
            .chain()
            .in_set(HostSystems::Bodies),
    )
    .add_observer(despawn_children_with::<BakedTracks, TrackMesh>)
    .add_observer(despawn_children_with::<Chassis, Bumper>)
    .add_observer(remove_body::<Chassis>)
    .add_observer(remove_body::<CurrentShape>);
}

pub fn groups(memberships: u32, filter: u32) -> CollisionGroups {
    CollisionGroups::new(Group::from_bits_truncate(memberships), Group::from_bits_truncate(filter))
}

/// The solver groups of a hull. While it skips the fixed scenery, it is only in the group that no scenery is solved against.
pub fn hull_solver_groups(current: InteractionGroups, skips_scenery: bool) -> InteractionGroups {
    current.with_memberships(if skips_scenery { layers::HULL.into() } else { geometry::Group::ALL })
}

/// Gives each vehicle that is new or changed its body, its hull and its bumper.
fn add_vehicle_bodies(
    mut commands: Commands,
    vehicles: Query<(Entity, &Chassis, Option<&CollisionGroups>), (Changed<Chassis>, With<Simulated>)>,
    bumpers: MarkedChildren<Bumper>,
) {
    let massless = ColliderMassProperties::Density(0.0);
    for (entity, Chassis { settings, is_ghost, is_trailer }, old_groups) in &vehicles {
        let filter = old_groups.map_or(u32::MAX, |groups| groups.filters.bits());
        let mass = MassProperties { mass: settings.mass, principal_inertia: settings.inertia().to_bevy(), ..default() };
        commands.entity(entity).try_insert_if_new(Velocity::zero()).try_insert((
            (
                RigidBody::Dynamic,
                GravityScale(0.0),
                Sleeping::disabled(),
                AdditionalMassProperties::MassProperties(mass),
            ),
            (Collider::from(shapes::hull(settings)), massless, Friction::new(settings.hull.friction)),
            groups(layers::HULL, hull_filter(filter, false)),
        ));
        bumpers.despawn(&mut commands, entity);
        if !is_ghost && !is_trailer {
            let capsule = (Collider::from(shapes::bumper(settings)), massless, Friction::new(0.0));
            commands.spawn((
                Bumper,
                groups(layers::BUMPER, layers::BUMPER),
                capsule,
                Transform::IDENTITY,
                ChildOf(entity),
            ));
        }
    }
}

/// Rapier finds a collider's body only as it makes the collider. So those that a vehicle had before its body are made again.
fn adopt_colliders(
    mut commands: Commands,
    vehicles: Query<Entity, (Added<Chassis>, With<Simulated>)>,
    children: Query<&Children>,
    colliders: Query<Entity, (With<RapierColliderHandle>, Without<RigidBody>)>,
) {
    for collider in colliders.iter_many(vehicles.iter().flat_map(|vehicle| children.iter_descendants(vehicle))) {
        commands.entity(collider).try_remove::<RapierColliderHandle>();
    }
}

/// Gives each prop that is new or changed its body and its collider.
fn add_prop_bodies(
    mut commands: Commands,
    props: Query<(Entity, &Prop, &CurrentShape), (Changed<CurrentShape>, Without<OwnCollider>)>,
) {
    for (entity, prop, shape) in &props {
        let body = match prop.movement {
            Movement::Free { mass } => (RigidBody::Dynamic, ColliderMassProperties::Mass(mass)),
            Movement::Platform { .. } => (RigidBody::KinematicVelocityBased, ColliderMassProperties::Density(0.0)),
            _ => (RigidBody::Fixed, ColliderMassProperties::Density(0.0)),
        };
        if let Some(shape) = shapes::solid(shape) {
            commands.entity(entity).try_insert((body, Collider::from(shape)));
        }
    }
}

type Unsorted = (
    Or<(Added<RapierColliderHandle>, Changed<CollisionGroups>, Changed<SolverGroups>, Added<PartOfTrack>)>,
    Without<Simulated>,
    Without<Bumper>,
);

type Sortable = (
    &'static RapierColliderHandle,
    &'static RapierContextEntityLink,
    Option<&'static CollisionGroups>,
    Has<PartOfTrack>,
);

/// Puts the tracks' colliders in their group, and takes the game's out of ours: by default they are in every one. Those
/// that are fixed are not solved against a hull that skips the scenery.
pub fn sort_colliders(
    unsorted: Query<Entity, Unsorted>,
    changed_bodies: Query<Entity, Changed<RigidBody>>,
    children: Query<&Children>,
    mut released: RemovedComponents<PartOfTrack>,
    entities: Query<Sortable, (Without<Simulated>, Without<Bumper>)>,
    context: Context<(Entity, &mut RapierContextSimulation, &mut RapierContextColliders, &RapierRigidBodySet)>,
) {
    let (context, mut simulation, mut colliders, bodies) = context.into_inner();
    let on_changed_bodies =
        changed_bodies.iter().flat_map(|body| [body].into_iter().chain(children.iter_descendants(body)));
    for (handle, link, original, is_track) in
        entities.iter_many(unsorted.iter().chain(on_changed_bodies).chain(released.read()))
    {
        if link.0 != context {
            continue;
        }
        let Some(collider) = colliders.colliders.get_mut(handle.0) else { continue };
        let old = collider.collision_groups();
        let original = original.map_or(u32::MAX, |groups| groups.memberships.bits());
        let memberships = if is_track { layers::TRACK } else { original & !layers::ALL };
        collider.set_collision_groups(old.with_memberships(memberships.into()));
        let is_fixed =
            collider.parent().and_then(|parent| bodies.bodies.get(parent)).is_none_or(|body| body.is_fixed());
        let solver_groups = collider.solver_groups();
        let filter = solver_groups.filter.bits();
        // An empty filter is one that the game has made to leave everything out.
        let filter =
            if (is_fixed && !is_track) || filter == 0 { filter & !layers::HULL } else { filter | layers::HULL };
        collider.set_solver_groups(solver_groups.with_filter(filter.into()));
        // Rapier's queries would not see it until its first step.
        if collider.is_enabled() {
            let RapierContextSimulation { broad_phase, integration_parameters: parameters, .. } = &mut *simulation;
            broad_phase.set_aabb(parameters, handle.0, collider.compute_broad_phase_aabb(parameters, &bodies.bodies));
        }
    }
}

/// An entity that is no longer a vehicle or a prop is no longer a body.
fn remove_body<C: Component>(removal: On<Remove, C>, mut commands: Commands, bodies: Query<(), With<Collider>>) {
    if bodies.contains(removal.entity) {
        commands.entity(removal.entity).try_remove::<(RigidBody, Collider)>();
    }
}
