//! A whole scene: its tracks, and all that is on them.

use std::sync::Arc;

use bevy::prelude::*;
use trackbound::coaster::TrainEntrant;
use trackbound::race::{Driver, Entrant};
use trackbound::scene::{self, Model, Stage};
use trackbound::track::TrackId;
use trackbound::vehicle::Start;

use crate::asset::types::VehicleAsset;
use crate::controls::Controls;
use crate::convert::ToBevy;
use crate::laps::Laps;
use crate::motion::Motion;
use crate::prop::Prop;
use crate::track::{OnTrack, PlacedTracks, Track};
use crate::train::{Effort, Train};
use crate::vehicle::component::Vehicle;
use crate::vehicle::race::{AutoDriver, Ghost, Respawn, Route, Script};
use crate::world::Trackbound;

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

/// What a [`WholeScene`] last spawned. Each list of entities is in the order of the scene.
#[derive(Component, Default)]
pub(crate) struct SpawnedScene {
    stage: Option<Arc<Stage>>,
    vehicles: Vec<Entity>,
    trains: Vec<Entity>,
    props: Vec<Entity>,
}

/// Spawns each scene that is new, and brings the entities of one that has been reloaded up to date.
pub(crate) fn spawn_scenes(
    mut commands: Commands,
    mut world: ResMut<Trackbound>,
    scenes: Query<(Entity, Option<&SpawnedScene>), With<WholeScene>>,
    mut assets: ResMut<Assets<VehicleAsset>>,
) {
    let nothing = SpawnedScene::default();
    for (entity, spawned) in &scenes {
        let spawned = spawned.unwrap_or(&nothing);
        let old = spawned.stage.as_ref();
        let is_new = |placed: &&PlacedTracks| !old.is_some_and(|old| Arc::ptr_eq(old, &placed.source));
        let Some(placed) = world.placed(entity).filter(is_new).cloned() else { continue };
        let new = &placed.source;
        if old.is_none_or(|old| old.gravity != new.gravity) {
            world.set_gravity(new.gravity.to_bevy());
        }
        if old.is_none_or(|old| old.rules != new.rules)
            && let Err(error) = world.start_race(placed.rules())
        {
            error!("the scene's race: {error}");
        }

        let mut spawner = Spawner { placed: &placed, assets: &mut assets };
        let vehicles = resize_list(&mut commands, entity, &spawned.vehicles, new.entrants.len());
        for (index, (&member, entrant)) in vehicles.iter().zip(&new.entrants).enumerate() {
            spawner.vehicle(&mut commands.entity(member), entrant, old.and_then(|old| old.entrants.get(index)));
        }
        let trains = resize_list(&mut commands, entity, &spawned.trains, new.trains.len());
        for (index, (&member, train)) in trains.iter().zip(&new.trains).enumerate() {
            spawner.train(&mut commands.entity(member), train, old.and_then(|old| old.trains.get(index)));
        }
        let props = resize_list(&mut commands, entity, &spawned.props, new.props.len());
        for (index, (&member, prop)) in props.iter().zip(&new.props).enumerate() {
            if old.and_then(|old| old.props.get(index)) != Some(prop) {
                spawner.prop(&mut commands.entity(member), prop);
            }
        }
        commands.entity(entity).try_insert(SpawnedScene { stage: Some(new.clone()), vehicles, trains, props });
    }
}

/// A list of `count` entities of a `scene`. It keeps as many of the `old` as it can, and spawns or despawns the rest.
fn resize_list(commands: &mut Commands, scene: Entity, old: &[Entity], count: usize) -> Vec<Entity> {
    for &entity in old.iter().skip(count) {
        commands.entity(entity).try_despawn();
    }
    let mut entities = old.to_vec();
    entities.resize_with(count, || commands.spawn(FromScene(scene)).id());
    entities
}

/// Inserts a component, or takes it away.
fn insert_or_remove<C: Component>(entity: &mut EntityCommands, component: Option<C>) {
    match component {
        Some(component) => entity.try_insert(component),
        None => entity.try_remove::<C>(),
    };
}

/// Gives entities the components that stand for a scene's vehicles, trains and props.
struct Spawner<'a> {
    placed: &'a PlacedTracks,
    assets: &'a mut Assets<VehicleAsset>,
}

impl Spawner<'_> {
    fn on_track(&self, track: TrackId, distance: f64, speed: f64) -> OnTrack {
        let name = self.placed.source.tracks.get(track).map(|track| track.name().to_owned());
        OnTrack { name, ..OnTrack::at(distance).of(self.placed.owner).with_speed(speed) }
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
                let body = self.placed.body(&body);
                let motion = Motion::linear(body.velocity.to_bevy());
                entity.try_remove::<OnTrack>().try_insert((body.to_bevy(), motion));
            }
            // A named start moves with every edit before it, and that must not put the car back.
            _ => {}
        }
        if old.is_none_or(|old| old.route != new.route) {
            insert_or_remove(entity, new.route.clone().map(|route| Route { entity: self.placed.owner, route }));
        }
        let driving = |it: &Entrant| (it.driver, it.skill, it.temperament, it.respawn, it.ghost, it.script.clone());
        if old.is_none_or(|old| driving(old) != driving(new)) {
            let is_automatic = new.driver == Driver::Auto;
            insert_or_remove(
                entity,
                is_automatic.then_some(AutoDriver { skill: new.skill, temperament: new.temperament }),
            );
            insert_or_remove(entity, new.respawn.unwrap_or(is_automatic).then_some(Respawn));
            insert_or_remove(entity, new.ghost.then_some(Ghost));
            let is_scripted = new.driver == Driver::Script || (is_automatic && new.script != default());
            insert_or_remove(entity, is_scripted.then(|| Script(new.script.clone())));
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
            entity.try_insert(Effort::new(0.0, new.brake));
            insert_or_remove(entity, new.ghost.then_some(Ghost));
        }
    }

    fn prop(&self, entity: &mut EntityCommands, new: &scene::Prop) {
        let (prop, ground, pose) = Prop::bundle(new);
        let name = Name::new(new.tag.clone().unwrap_or_else(|| "prop".into()));
        entity.try_insert((
            prop,
            ground,
            (self.placed.position.as_vec3(), self.placed.rotation.as_quat()).to_bevy() * pose,
            name,
        ));
    }
}
