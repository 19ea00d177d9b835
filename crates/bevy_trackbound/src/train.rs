//! Coaster trains.

use std::sync::Arc;

use bevy::prelude::*;
use bevy_transform_interpolation::prelude::TransformInterpolation;
use trackbound::coaster::{Event, PRESET, TrainEntrant, TrainSettings};
use trackbound::scene::Model;
use trackbound::track::{Kind, TrackId};

use crate::host::Guide;
use crate::parts::Cars;
use crate::readout::Readouts;
use crate::refused::{Judge, Refusal};
use crate::scale::WrongScale;
use crate::world::Member;
use crate::{Ghost, Motion, OnTrack, Part, Readout, ToBevy, Trackbound, VehicleAsset};

/// A coaster train, as its asset says. The default is the `coaster` preset. It needs no physics engine.
///
/// The entity follows the train's middle, and has a [`Part::Car`] for each car. Give any of them a kinematic body, and
/// that is moved with the velocities that it needs to push and to carry things.
#[derive(Component, Clone, Debug, Deref, PartialEq, Reflect)]
#[reflect(Component, Debug, Default, PartialEq)]
#[require(Transform, TransformInterpolation, OnTrack, Motion, Readout)]
pub struct Train(pub Handle<VehicleAsset>);

impl Default for Train {
    fn default() -> Self {
        Self(VehicleAsset::preset(PRESET.0).unwrap_or_default())
    }
}

/// A train's own motor and brake, in m/s², beside those of the track.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Reflect)]
#[reflect(Component, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Effort {
    /// Forwards. Negative is backwards.
    pub push: f64,
    /// Against its motion.
    pub brake: f64,
}

impl Effort {
    /// A [push](Self::push) and a [brake](Self::brake).
    pub const fn new(push: f64, brake: f64) -> Self {
        Self { push, brake }
    }
}

/// Something that happened to a train in a tick. Read it as a message, or observe it on the entity.
#[derive(Message, EntityEvent, Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct TrainEvent {
    /// The train.
    pub entity: Entity,
    /// What happened. A section is known by its place among the [ride's](Trackbound::ride).
    pub kind: Event,
}

/// A train whose track was taken away waits for another.
pub(crate) fn remove_trains(mut commands: Commands, mut world: ResMut<Trackbound>, trains: Query<(), With<Train>>) {
    let is_gone = |&entity: &Entity| !trains.contains(entity) || world.train(entity).is_none();
    for entity in world.trains.keys().copied().filter(is_gone).collect::<Vec<_>>() {
        world.leave(entity);
        commands.entity(entity).try_remove::<Cars>();
    }
}

type Entering =
    (Entity, &'static Train, Ref<'static, OnTrack>, Option<&'static Effort>, Option<&'static Cars>, Has<Ghost>);

pub(crate) fn enter_trains(
    mut commands: Commands,
    mut world: ResMut<Trackbound>,
    trains: Query<Entering, Without<WrongScale>>,
    assets: Res<Assets<VehicleAsset>>,
) {
    for (entity, train, on_track, effort, cars, is_ghost) in &trains {
        let Some(VehicleAsset(source)) = assets.get(&train.0) else { continue };
        // A train changes neither its track nor its solidity in place, so it joins again: where it is, if it must stay.
        let is_moved = on_track.is_changed();
        let must_rejoin = is_moved || cars.is_some_and(|cars| cars.is_ghost != is_ghost);
        let present = world.train(entity).filter(|_| must_rejoin).map(|train| (train.place(), train.speed()));
        if present.is_some() {
            world.leave(entity);
        }
        let waits = world.is_loading && (is_moved || present.is_none());
        let outcome = match world.trains.get_mut(&entity) {
            Some(member) if Arc::ptr_eq(&member.source, source) => None,
            Some(member) => {
                let id = member.id;
                member.source = source.clone();
                Some(settings_of(source).and_then(|new| Ok(world.sim_mut().set_train_settings(id, new).map(|()| new)?)))
            }
            None if waits => None,
            None => {
                let asked = || Ok(((on_track.find(&world, Kind::Coaster)?, on_track.distance), on_track.speed));
                let start: Result<_, Refusal> = present.filter(|_| !is_moved).map_or_else(asked, Ok);
                let outcome = start.and_then(|start| world.join(entity, source, start, is_ghost));
                _ = present.filter(|_| outcome.is_err()).map(|present| world.join(entity, source, present, is_ghost));
                Some(outcome)
            }
        };
        if let Some(settings) = outcome.and_then(|outcome| commands.judge(entity, outcome)) {
            commands.entity(entity).try_insert(Cars { settings, is_ghost });
        }
        if let Some(id) = world.trains.get(&entity).map(|member| member.id) {
            let Effort { push, brake } = effort.copied().unwrap_or_default();
            world.ride_mut().set_effort(id, push, brake);
        }
    }
}

fn settings_of(model: &Model) -> Result<TrainSettings, Refusal> {
    match model {
        Model::Train(settings) => Ok(*settings),
        _ => Err("these settings are not a train's, so it needs a `Vehicle` in place of its `Train`".into()),
    }
}

impl Trackbound {
    fn join(
        &mut self,
        entity: Entity,
        source: &Arc<Model>,
        ((track, distance), speed): ((TrackId, f64), f64),
        is_ghost: bool,
    ) -> Result<TrainSettings, Refusal> {
        let settings = settings_of(source)?;
        let entrant = TrainEntrant::new(settings, track, distance);
        let id = self.sim_mut().add_train(entrant.with_speed(speed).with_ghost(is_ghost))?;
        self.trains.insert(entity, Member { id, source: source.clone() });
        Ok(settings)
    }

    fn leave(&mut self, train: Entity) {
        if let Some(member) = self.trains.remove(&train) {
            self.ride_mut().remove(member.id);
        }
    }
}

/// A train that is new, or has been put somewhere else, is there at once: its bodies do not sweep the way.
pub(crate) fn place_trains(
    world: Res<Trackbound>,
    trains: Query<(Entity, Option<&Children>), Changed<Cars>>,
    mut readouts: Readouts,
) {
    for (entity, children) in &trains {
        let Some(train) = world.train(entity) else { continue };
        readouts.show_train(entity, train, world.sim().shared_tracks(), 0.0);
        for &entity in [entity].iter().chain(children.into_iter().flatten()) {
            readouts.poses.stop_easing(entity);
        }
    }
}

pub(crate) fn guide_trains(
    mut world: ResMut<Trackbound>,
    trains: Query<(Entity, &Children), With<Train>>,
    parts: Query<(Entity, &Part)>,
) {
    let mut guides = std::mem::take(&mut world.mirror().guides);
    for (entity, children) in &trains {
        let Some(train) = world.train(entity) else { continue };
        guides.extend(train.middle(world.tracks()).map(|middle| Guide { entity, goal: middle.pose.to_bevy() }));
        let cars: Vec<_> = train.poses(world.tracks(), 0.0).collect();
        guides.extend(parts.iter_many(children).filter_map(|(entity, part)| match part {
            Part::Car(index) => Some(Guide { entity, goal: cars.get(*index)?.to_bevy() }),
            _ => None,
        }));
    }
    world.mirror().guides = guides;
}

pub(crate) fn publish_trains(
    mut commands: Commands,
    world: Res<Trackbound>,
    mut readouts: Readouts,
    mut messages: MessageWriter<TrainEvent>,
) {
    for (&entity, train) in world.trains.keys().filter_map(|entity| Some((entity, world.train(*entity)?))) {
        readouts.show_train(entity, train, world.sim().shared_tracks(), 0.0);
    }
    for &(id, kind) in world.ride().events() {
        if let Some((&entity, _)) = world.trains.iter().find(|(_, member)| member.id == id) {
            messages.write(TrainEvent { entity, kind });
            commands.trigger(TrainEvent { entity, kind });
        }
    }
}
