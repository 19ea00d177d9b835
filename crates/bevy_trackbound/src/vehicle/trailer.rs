//! The entities of a vehicle's trailers.

use bevy::prelude::*;
use bevy_transform_interpolation::prelude::TransformInterpolation;

use crate::convert::ToBevy;
use crate::motion::Motion;
use crate::parts::{Chassis, TowedBy};
use crate::vehicle::component::Simulated;
use crate::world::{Trackbound, body_id, entity_of};

/// One of the trailers that a [`Vehicle`](crate::Vehicle)'s settings list. The plugin spawns it, and despawns it with its
/// tractor.
///
/// It is at its centre of mass, is a body of the physics engine, and has [`Part`](crate::Part)s for children. Despawn it
/// to unhitch it, and all that is behind it.
#[derive(Component, Clone, Copy, Debug, PartialEq, Reflect)]
#[reflect(Component, Debug, PartialEq)]
#[require(Transform, TransformInterpolation, Motion, Simulated)]
#[non_exhaustive]
pub struct Trailer {
    /// The vehicle that tows it.
    pub tractor: Entity,
    /// Its place behind that vehicle, from 0.
    pub index: usize,
}

/// Spawns entities for the trailers of a `tractor` that have these `indices`, and has the simulation take them for the next
/// bodies that it adds. If it is to add the tractor's own body first, that `is_new`.
pub(crate) fn reserve_trailers(
    commands: &mut Commands,
    world: &mut Trackbound,
    tractor: Entity,
    is_new: bool,
    indices: std::ops::Range<usize>,
) {
    let trailers = indices.map(|index| commands.spawn(Trailer { tractor, index }).id());
    world.host_mut().set_next_ids(is_new.then_some(tractor).into_iter().chain(trailers).map(body_id));
}

/// Gives each trailer's entity the chassis that the simulation has for it, and despawns those that it has no body for.
pub(crate) fn update_trailers(
    mut commands: Commands,
    world: Res<Trackbound>,
    trailers: Query<(Entity, &Trailer, Option<&Chassis>)>,
    tractors: Query<Ref<Chassis>>,
) {
    for (entity, trailer, old) in &trailers {
        let racer = world.racer(trailer.tractor);
        let towed = racer.and_then(|racer| racer.trailers().get(trailer.index));
        let Some((racer, towed)) = racer.zip(towed).filter(|(_, towed)| towed.body_id() == body_id(entity)) else {
            commands.entity(entity).try_despawn();
            continue;
        };
        if old.is_none() {
            commands.entity(entity).try_insert((towed.body().to_bevy(), TowedBy(trailer.tractor)));
        }
        if old.is_none() || tractors.get(trailer.tractor).is_ok_and(|chassis| chassis.is_changed()) {
            commands.entity(entity).try_insert(Chassis::of_trailer(racer, towed));
        }
    }
}

/// Unhitches each trailer whose entity the game has despawned.
pub(crate) fn unhitch_despawned(
    mut world: ResMut<Trackbound>,
    mut removed: RemovedComponents<Trailer>,
    trailers: Query<(), With<Trailer>>,
) {
    if removed.read().count() == 0 {
        return;
    }
    let shortened = world.sim().racers().iter().filter_map(|racer| {
        let kept = racer.trailers().iter().position(|towed| !trailers.contains(entity_of(towed.body_id())))?;
        let mut settings = racer.vehicle().settings().clone();
        settings.trailers.truncate(kept);
        Some((racer.id(), settings))
    });
    for (id, settings) in shortened.collect::<Vec<_>>() {
        // Settings that were sound stay so with fewer trailers.
        _ = world.sim_mut().set_settings(id, settings);
    }
}
