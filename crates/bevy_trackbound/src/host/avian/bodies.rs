//! Avian's components for vehicles, tracks and props.

use avian3d::prelude::*;
use bevy::prelude::*;
use trackbound::scene::Movement;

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
        self.is_static()
    }
}

pub fn plugin(app: &mut App) {
    let tracks = add_track_colliders(|mesh| {
        let shape = shapes::mesh(mesh, avian3d::parry::shape::TriMeshFlags::empty());
        shape.into_iter().map(|shape| (RigidBody::Static, Collider::from(shape))).collect()
    });
    app.add_systems(
        PrepareSchedule,
        (add_vehicle_bodies, add_prop_bodies, tracks, mark_track_colliders::<RigidBody>, sort_layers)
            .chain()
            .in_set(HostSystems::Bodies),
    )
    .add_observer(despawn_children_with::<BakedTracks, TrackMesh>)
    .add_observer(despawn_children_with::<Chassis, Bumper>)
    .add_observer(remove_body::<Chassis>)
    .add_observer(remove_body::<CurrentShape>);
}

/// Gives each vehicle that is new or changed its body, its hull and its bumper.
fn add_vehicle_bodies(
    mut commands: Commands,
    vehicles: Query<(Entity, &Chassis, Option<&CollisionLayers>), (Changed<Chassis>, With<Simulated>)>,
    bumpers: MarkedChildren<Bumper>,
) {
    for (entity, Chassis { settings, is_ghost, is_trailer }, old_layers) in &vehicles {
        let filter = old_layers.map_or(u32::MAX, |layers| layers.filters.0);
        commands.entity(entity).try_insert((
            (RigidBody::Dynamic, GravityScale(0.0), SleepingDisabled),
            (Mass(settings.mass), AngularInertia::new(settings.inertia().to_bevy()), CenterOfMass::ZERO),
            (NoAutoMass, NoAutoAngularInertia, NoAutoCenterOfMass),
            CollisionLayers::from_bits(layers::HULL, hull_filter(filter, false)),
            (Collider::from(shapes::hull(settings)), Friction::new(settings.hull.friction), SpeculativeMargin::ZERO),
            // It never sweeps, but its bounds take in the next tick's path, whatever its margin.
            SweptCcd::LINEAR.with_velocity_threshold(f32::INFINITY, f32::INFINITY),
        ));
        bumpers.despawn(&mut commands, entity);
        if !is_ghost && !is_trailer {
            let layers = CollisionLayers::from_bits(layers::BUMPER, layers::BUMPER);
            let capsule = (Collider::from(shapes::bumper(settings)), Friction::ZERO, SpeculativeMargin::ZERO);
            commands.spawn((Bumper, layers, capsule, Transform::IDENTITY, ChildOf(entity)));
        }
    }
}

/// Gives each prop that is new or changed its body and its collider.
fn add_prop_bodies(
    mut commands: Commands,
    props: Query<(Entity, Ref<Prop>, Ref<CurrentShape>), (Changed<CurrentShape>, Without<OwnCollider>)>,
) {
    for (entity, prop, shape) in &props {
        let Some(collider) = shapes::solid(&shape).map(Collider::from) else { continue };
        let mut entity = commands.entity(entity);
        // A sea has a new shape on every tick, and keeps its body.
        if prop.is_changed() || shape.is_added() {
            match prop.movement {
                Movement::Free { mass } => {
                    entity.try_insert((RigidBody::Dynamic, ColliderDensity(mass / collider.mass(1.0))))
                }
                Movement::Platform { .. } => entity.try_insert((RigidBody::Kinematic, SleepingDisabled)),
                _ => entity.try_insert(RigidBody::Static),
            };
        }
        entity.try_insert(collider);
    }
}

type Unsorted = (Or<(Changed<CollisionLayers>, Added<PartOfTrack>)>, Without<Simulated>, Without<Bumper>);

/// Puts the tracks' colliders in their layer, and keeps the game's out of ours.
fn sort_layers(
    mut commands: Commands,
    unsorted: Query<Entity, Unsorted>,
    mut released: RemovedComponents<PartOfTrack>,
    colliders: Query<(Entity, &CollisionLayers, Has<PartOfTrack>, Option<&OriginalLayers>)>,
) {
    for (entity, old, is_track, kept) in colliders.iter_many(unsorted.iter().chain(released.read())) {
        let original = match kept {
            Some(kept) if old.memberships.0 == layers::TRACK => kept.0,
            _ => old.memberships.0 & !layers::ALL,
        };
        let memberships = if is_track { layers::TRACK } else { original };
        if memberships != old.memberships.0 {
            let new = CollisionLayers::from_bits(memberships, old.filters.0);
            commands.entity(entity).try_insert((new, OriginalLayers(original)));
        }
    }
}

/// The layers that the game put a collider in, for when it no longer stands for a track.
#[derive(Component)]
struct OriginalLayers(u32);

/// An entity that is no longer a vehicle or a prop is no longer a body.
fn remove_body<C: Component>(removal: On<Remove, C>, mut commands: Commands, bodies: Query<(), With<Collider>>) {
    if bodies.contains(removal.entity) {
        commands.entity(removal.entity).try_remove::<(RigidBody, Collider)>();
    }
}
