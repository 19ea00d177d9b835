//! Finds the colliders that stand for a track.
//!
//! Both engines make the colliders of a model on its descendants, and a game can only mark its root.

use bevy::ecs::entity::EntityHashSet;
use bevy::ecs::system::SystemParam;
use bevy::prelude::*;

use crate::prop::{Prop, TrackCollider};
use crate::vehicle::component::Vehicle;

/// An entity whose collider, if it has one or gets one, stands for a track.
#[derive(Component)]
pub struct PartOfTrack;

/// An engine's component for a rigid body.
pub trait EngineBody: Component {
    /// That engine's component for a sensor.
    type Sensor: Component;

    /// Whether the body never moves.
    fn is_fixed(&self) -> bool;
}

/// All that can change which entities are part of a track.
#[derive(SystemParam)]
pub struct Changes<'w, 's, B: EngineBody> {
    added:
        Query<'w, 's, (), Or<(Added<TrackCollider>, Changed<ChildOf>, Changed<B>, Added<<B as EngineBody>::Sensor>)>>,
    markers: RemovedComponents<'w, 's, TrackCollider>,
    parents: RemovedComponents<'w, 's, ChildOf>,
    bodies: RemovedComponents<'w, 's, B>,
    sensors: RemovedComponents<'w, 's, <B as EngineBody>::Sensor>,
}

impl<B: EngineBody> Changes<'_, '_, B> {
    /// Whether there have been any since the last call.
    fn take(&mut self) -> bool {
        let removals = self.markers.read().count()
            + self.parents.read().count()
            + self.bodies.read().count()
            + self.sensors.read().count();
        removals > 0 || !self.added.is_empty()
    }
}

/// Gives [`PartOfTrack`] to each [`TrackCollider`] and its descendants, and takes it from all else.
///
/// Vehicles must still hit a crate, a prop or a sensor that is in the same model, so those are left out.
pub fn mark_track_colliders<B: EngineBody>(
    mut commands: Commands,
    mut changes: Changes<B>,
    roots: Query<Entity, With<TrackCollider>>,
    marked: Query<Entity, With<PartOfTrack>>,
    children: Query<&Children>,
    scenery: Query<(Entity, Option<&B>, Has<B::Sensor>), (Without<Vehicle>, Without<Prop>, Without<TrackCollider>)>,
) {
    if !changes.take() {
        return;
    }
    let mut parts: EntityHashSet = roots.iter().collect();
    let mut unvisited: Vec<Entity> = roots.iter().collect();
    while let Some(parent) = unvisited.pop() {
        for (child, body, is_sensor) in scenery.iter_many(children.get(parent).into_iter().flatten()) {
            if body.is_some_and(|body| !body.is_fixed()) {
                continue;
            }
            unvisited.push(child);
            if !is_sensor {
                parts.insert(child);
            }
        }
    }
    for entity in &marked {
        if !parts.remove(&entity) {
            commands.entity(entity).try_remove::<PartOfTrack>();
        }
    }
    for entity in parts {
        commands.entity(entity).try_insert(PartOfTrack);
    }
}
