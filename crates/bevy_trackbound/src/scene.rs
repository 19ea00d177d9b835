//! A whole scene: its tracks, and all that is on them.

use std::sync::Arc;

use bevy::prelude::*;
use trackbound::coaster::TrainEntrant;
use trackbound::race::{Driver, Entrant};
use trackbound::scene::{Model, Stage};
use trackbound::track::TrackId;
use trackbound::vehicle::Start;

use crate::track::Placed;
use crate::{
    AutoDriver, Controls, Effort, Ghost, Laps, Motion, OnTrack, Prop, Respawn, Route, Script, ToBevy, ToCore, Track,
    Trackbound, Train, Vehicle, VehicleAsset,
};

/// Beside a [`Track`], this also spawns the vehicles, the trains and the props of its scene file, and takes its gravity and
/// the rules of its race. When the file is reloaded, only what it has changed is changed, so a car drives on.
#[derive(Component, Clone, Copy, Debug, Default, Reflect)]
#[reflect(Component, Debug, Default)]
#[require(Track)]
pub struct WholeScene;

/// This was spawned by that entity's [`WholeScene`], and is despawned with it.
#[derive(Component, Clone, Copy, Debug, PartialEq, Reflect)]
#[reflect(Component, Debug, PartialEq)]
#[relationship(relationship_target = Cast)]
pub struct FromScene(pub Entity);

/// All that a [`WholeScene`] has spawned.
#[derive(Component, Debug, Deref, Reflect)]
#[reflect(Component, Debug)]
#[relationship_target(relationship = FromScene, linked_spawn)]
pub struct Cast(Vec<Entity>);

/// The scene as it was last spawned, and the entities of its vehicles, its trains and its props, in its order.
#[derive(Component, Default)]
pub(crate) struct Staged(Option<Arc<Stage>>, [Vec<Entity>; 3]);

pub(crate) fn spawn_scenes(
    mut commands: Commands,
    mut world: ResMut<Trackbound>,
    scenes: Query<(Entity, Option<&Staged>), With<WholeScene>>,
    mut assets: ResMut<Assets<VehicleAsset>>,
) {
    for (entity, staged) in &scenes {
        let unstaged = Staged::default();
        let Staged(old, [vehicles, trains, props]) = staged.unwrap_or(&unstaged);
        let old = old.as_ref();
        let is_new = |placed: &&Placed| !old.is_some_and(|old| Arc::ptr_eq(old, &placed.source));
        let Some(placed) = world.placed(entity).filter(is_new).cloned() else { continue };
        let new = &placed.source;
        if old.is_none_or(|old| old.gravity != new.gravity) {
            world.set_gravity(new.gravity.to_bevy());
        }
        if old.is_none_or(|old| old.rules != new.rules) {
            let mut rules = new.rules.clone();
            for gate in &mut rules.gates {
                gate.position = placed.pose.transform_point(gate.position.to_bevy()).to_core().as_dvec3();
                gate.facing = (placed.pose.rotation * gate.facing.to_bevy()).to_core().as_dvec3();
            }
            _ = world.start_race(rules).inspect_err(|error| error!("the scene's race: {error}"));
        }

        let mut casting = Casting { placed: &placed, assets: &mut assets };
        let cast = [
            recast(&mut commands, entity, vehicles, &new.entrants, |index, it, member| {
                casting.vehicle(member, it, old.and_then(|old| old.entrants.get(index)));
            }),
            recast(&mut commands, entity, trains, &new.trains, |index, it, member| {
                casting.train(member, it, old.and_then(|old| old.trains.get(index)));
            }),
            recast(&mut commands, entity, props, &new.props, |index, it, member| {
                if old.and_then(|old| old.props.get(index)) != Some(it) {
                    let (prop, ground, pose) = Prop::bundle(it);
                    let name = Name::new(it.tag.clone().unwrap_or_else(|| "prop".into()));
                    member.try_insert((prop, ground, placed.pose * pose, name));
                }
            }),
        ];
        commands.entity(entity).try_insert(Staged(Some(new.clone()), cast));
    }
}

/// Gives each of the `wanted` the entity that had its place in the list, or a new one, and despawns the rest.
fn recast<T>(
    commands: &mut Commands,
    scene: Entity,
    old: &[Entity],
    wanted: &[T],
    mut dress: impl FnMut(usize, &T, &mut EntityCommands),
) -> Vec<Entity> {
    for &entity in old.iter().skip(wanted.len()) {
        commands.entity(entity).try_despawn();
    }
    let member = |(index, wanted)| {
        let entity = old.get(index).copied().unwrap_or_else(|| commands.spawn(FromScene(scene)).id());
        dress(index, wanted, &mut commands.entity(entity));
        entity
    };
    wanted.iter().enumerate().map(member).collect()
}

/// Inserts a component, or takes it away.
fn choose<C: Component>(entity: &mut EntityCommands, component: Option<C>) {
    match component {
        Some(component) => entity.try_insert(component),
        None => entity.try_remove::<C>(),
    };
}

struct Casting<'a> {
    placed: &'a Placed,
    assets: &'a mut Assets<VehicleAsset>,
}

impl Casting<'_> {
    fn on_track(&self, track: TrackId, distance: f64, speed: f64) -> OnTrack {
        let name = self.placed.source.tracks.get(track).map(|track| track.name().to_owned());
        OnTrack { name, ..OnTrack::at(distance).of(self.placed.entity).with_speed(speed) }
    }

    /// What the game has made of a vehicle since it was spawned stays, unless the file now says otherwise.
    fn vehicle(&mut self, entity: &mut EntityCommands, new: &Entrant, old: Option<&Entrant>) {
        entity.try_insert(Name::new(new.name.clone())).try_insert_if_new(Laps::default());
        if old.is_none_or(|old| old.settings != new.settings) {
            entity.try_insert(Vehicle(self.assets.add(new.settings.clone())));
        }
        match (new.start, old.map(|old| old.start)) {
            (Start::OnTrack { track, place, speed }, None | Some(Start::Free(_))) => {
                let start = self.on_track(track, place.distance, speed.into());
                entity.try_insert(start.with_offset(place.offset).with_drop(place.height));
            }
            (Start::Free(body), old) if old != Some(new.start) => {
                let motion = Motion::linear(self.placed.pose.rotation * body.velocity.to_bevy());
                entity.try_remove::<OnTrack>().try_insert((self.placed.pose * body.to_bevy(), motion));
            }
            // A named start moves with every edit before it, and that must not put the car back.
            _ => {}
        }
        if old.is_none_or(|old| old.route != new.route) {
            choose(entity, new.route.clone().map(|route| Route { entity: self.placed.entity, route }));
        }
        let brief = |it: &Entrant| (it.driver, it.skill, it.respawn, it.ghost, it.script.clone());
        if old.is_none_or(|old| brief(old) != brief(new)) {
            let is_automatic = new.driver == Driver::Auto;
            choose(entity, is_automatic.then_some(AutoDriver { skill: new.skill }));
            choose(entity, new.respawn.unwrap_or(is_automatic).then_some(Respawn));
            choose(entity, new.ghost.then_some(Ghost));
            let is_scripted = new.driver == Driver::Script || (is_automatic && new.script != default());
            choose(entity, is_scripted.then(|| Script(new.script.clone())));
            entity.try_insert(Controls { brake: f32::from(new.driver == Driver::Brake), ..default() });
        }
    }

    fn train(&mut self, entity: &mut EntityCommands, new: &TrainEntrant, old: Option<&TrainEntrant>) {
        entity.try_insert(Name::new(new.name.clone()));
        if old.is_none() {
            entity.try_insert(self.on_track(new.track, new.distance, new.speed));
        }
        if old.is_none_or(|old| old.settings != new.settings) {
            entity.try_insert(Train(self.assets.add(Model::Train(new.settings))));
        }
        if old.is_none_or(|old| (old.ghost, old.brake) != (new.ghost, new.brake)) {
            choose(entity.try_insert(Effort::new(0.0, new.brake)), new.ghost.then_some(Ghost));
        }
    }
}
