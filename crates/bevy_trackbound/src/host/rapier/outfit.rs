//! bevy_rapier's components for vehicles, tracks and props.

use bevy::prelude::*;
use bevy_rapier3d::prelude::*;
use trackbound::scene::Movement;

use super::{Context, shapes};
use crate::host::shared::{Bumper, TrackMesh, hull_filter, mesh_tracks};
use crate::host::track_colliders::{EngineBody, PartOfTrack, mark_track_colliders};
use crate::host::{HostSystems, layers};
use crate::parts::{Chassis, Made, clear_with};
use crate::plugin::Upkeep;
use crate::prop::Shape;
use crate::track::Laid;
use crate::{OwnCollider, Prop, ToBevy, Vehicle};

impl EngineBody for RigidBody {
    type Sensor = Sensor;

    fn is_fixed(&self) -> bool {
        *self == Self::Fixed
    }
}

pub fn plugin(app: &mut App) {
    let tracks = mesh_tracks(|mesh| shapes::mesh(mesh).map(Collider::from));
    app.add_systems(
        Upkeep,
        (vehicles, adopt_colliders, props, tracks, mark_track_colliders::<RigidBody>)
            .chain()
            .in_set(HostSystems::Outfit),
    )
    .add_observer(clear_with::<Laid, TrackMesh>)
    .add_observer(clear_with::<Chassis, Bumper>)
    .add_observer(strip::<Chassis>)
    .add_observer(strip::<Shape>);
}

pub fn groups(memberships: u32, filter: u32) -> CollisionGroups {
    CollisionGroups::new(Group::from_bits_truncate(memberships), Group::from_bits_truncate(filter))
}

fn vehicles(
    mut commands: Commands,
    vehicles: Query<(Entity, &Chassis, Option<&CollisionGroups>), (Changed<Chassis>, With<Vehicle>)>,
    bumpers: Made<Bumper>,
) {
    let massless = ColliderMassProperties::Density(0.0);
    for (entity, Chassis { settings, is_ghost }, old_groups) in &vehicles {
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
        bumpers.clear(&mut commands, entity);
        if !is_ghost {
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
    vehicles: Query<Entity, (Added<Chassis>, With<Vehicle>)>,
    families: Query<&Children>,
    colliders: Query<Entity, (With<RapierColliderHandle>, Without<RigidBody>)>,
) {
    for collider in colliders.iter_many(vehicles.iter().flat_map(|vehicle| families.iter_descendants(vehicle))) {
        commands.entity(collider).try_remove::<RapierColliderHandle>();
    }
}

fn props(mut commands: Commands, props: Query<(Entity, &Prop, &Shape), (Changed<Shape>, Without<OwnCollider>)>) {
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
    Or<(Added<RapierColliderHandle>, Changed<CollisionGroups>, Added<PartOfTrack>)>,
    Without<Vehicle>,
    Without<Bumper>,
);

/// Puts the tracks' colliders in their group, and takes the game's out of ours: by default they are in every one.
pub fn sort_colliders(
    unsorted: Query<Entity, Unsorted>,
    mut released: RemovedComponents<PartOfTrack>,
    entities: Query<(&RapierColliderHandle, &RapierContextEntityLink, Option<&CollisionGroups>, Has<PartOfTrack>)>,
    context: Context<(Entity, &mut RapierContextSimulation, &mut RapierContextColliders, &RapierRigidBodySet)>,
) {
    let (context, mut simulation, mut colliders, bodies) = context.into_inner();
    for (handle, link, games, is_track) in entities.iter_many(unsorted.iter().chain(released.read())) {
        if link.0 != context {
            continue;
        }
        let Some(collider) = colliders.colliders.get_mut(handle.0) else { continue };
        let old = collider.collision_groups();
        let games = games.map_or(u32::MAX, |groups| groups.memberships.bits());
        let memberships = if is_track { layers::TRACK } else { games & !layers::ALL };
        collider.set_collision_groups(old.with_memberships(memberships.into()));
        // Rapier's queries would not see it until its first step.
        if collider.is_enabled() {
            let RapierContextSimulation { broad_phase, integration_parameters: parameters, .. } = &mut *simulation;
            broad_phase.set_aabb(parameters, handle.0, collider.compute_broad_phase_aabb(parameters, &bodies.bodies));
        }
    }
}

/// An entity that is no longer a vehicle or a prop is no longer a body.
fn strip<C: Component>(removal: On<Remove, C>, mut commands: Commands, bodies: Query<(), With<Collider>>) {
    if bodies.contains(removal.entity) {
        commands.entity(removal.entity).try_remove::<(RigidBody, Collider)>();
    }
}
