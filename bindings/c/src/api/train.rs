//! Trains

use trackbound::coaster::{Train, TrainEntrant};
use trackbound::scene::Model;
use trackbound::track;

use super::generated::TrainEvent;
use super::math::{GForce, Pose, TrackId, TrainId};
use super::results::Settings;
use super::simulation::Simulation;
use crate::boundary::*;
use crate::game::{change, read};
use crate::keys;

/// The name of the preset of a train.
const PRESET: &str = "coaster";

/// Describes a train. One that is all zero stands at the start of the first track.
#[apply(flat)]
pub struct TrainDef {
    /// The name that reports call the train by, or null.
    pub name: Text,
    /// Changes to the train's settings as TOML, such as "cars = 5", or null.
    pub settings: Text,
    /// The distance of the train's middle along its track, in metres.
    pub distance: f64,
    /// The speed that the train starts with, in m/s.
    pub speed: f64,
    /// The track that the train starts on.
    pub track: TrackId,
    /// Whether the train starts in the first station or block of its track that is free, and not at its distance.
    pub starts_in_station: Flag,
    /// Whether the train passes through other trains.
    pub is_ghost: Flag,
    pub reserved: Reserved<8>,
}

/// A train as the last tick left it.
#[apply(flat)]
pub struct TrainState {
    /// The train's id.
    pub id: TrainId,
    /// The track under the train's middle.
    pub track: TrackId,
    /// The distance of the train's middle along that track, in metres.
    pub distance: f64,
    /// How far the train has come since it started, in metres.
    pub travelled: f64,
    /// The speed, in m/s. It is negative when the train runs backwards.
    pub speed: f64,
    /// How many laps are done.
    pub laps: u32,
    /// Whether the train is waiting at a station.
    pub is_dwelling: Flag,
    pub reserved: Reserved<8>,
}

/// One seat of a train as the last tick left it.
#[apply(flat)]
pub struct SeatState {
    /// The seat's car, from 0 at the front.
    pub car: u32,
    /// The seat's place in that car, from 0.
    pub place: u32,
    /// The force that the rider feels.
    pub g_force: GForce,
    pub reserved: Reserved<11>,
}

impl TrainState {
    fn of(train: &Train) -> Self {
        let (track, distance) = train.place();
        Self {
            id: train.id().0 as TrainId,
            track: track.0 as TrackId,
            distance,
            travelled: train.travelled(),
            speed: train.speed(),
            laps: train.tally().laps,
            is_dwelling: train.is_dwelling().into(),
            ..Flat::ZERO
        }
    }
}

/// Adds a train.
#[apply(export)]
fn tb_simulation_add_train(simulation: Handle<Simulation>, def: &TrainDef, train: Out<TrainId>) -> Outcome {
    let mut game = simulation.lock()?;
    let Model::Train(settings) = keys::model(Some(PRESET), def.settings.get(), PRESET)? else { unreachable!() };
    game.scene.track(def.track)?;
    let track = track::TrackId(def.track as usize);
    let mut entrant =
        TrainEntrant::new(settings, track, def.distance).with_speed(def.speed).with_ghost(def.is_ghost.get());
    entrant.name = def.name.get().unwrap_or(PRESET).to_owned();
    if def.starts_in_station.get() {
        let berth = read!(game, |sim| sim.ride().free_berth(sim.tracks(), &entrant));
        let none = || Failure::invalid("the track has no station or block that is free").within("starts_in_station");
        entrant.distance = berth.ok_or_else(none)?;
    }
    train.write(change!(game, |sim| sim.add_train(entrant))?.0 as TrainId)
}

/// Gives the state of every train.
#[apply(export)]
fn tb_simulation_get_trains(simulation: Handle<Simulation>, states: Buffer<TrainState>) -> Outcome {
    states.fill(read!(simulation.lock()?, |sim| sim.ride()).trains().iter().map(TrainState::of))
}

/// Gives what happened to trains in the last tick.
#[apply(export)]
fn tb_simulation_get_train_events(simulation: Handle<Simulation>, events: Buffer<TrainEvent>) -> Outcome {
    let game = simulation.lock()?;
    let logged = read!(game, |sim| sim.ride()).events().iter();
    events.fill(logged.map(|(id, event)| TrainEvent { train: id.0 as TrainId, ..TrainEvent::of(event) }))
}

/// Throws a switch, or sets it back. Its `section` is its number among all the ride sections of the scene, from 0.
#[apply(export)]
fn tb_simulation_set_switch(simulation: Handle<Simulation>, section: u32, is_thrown: bool) -> Outcome {
    let mut game = simulation.lock()?;
    read!(game, |sim| sim.ride()).check_switch(section as usize)?;
    change!(game, |sim| sim.ride_mut()).set_switch(section as usize, is_thrown);
    Ok(())
}

/// Takes the train away.
#[apply(export)]
fn tb_train_remove(simulation: Handle<Simulation>, train: TrainId) -> Outcome {
    let mut game = simulation.lock()?;
    let id = game.train(train)?.id();
    change!(game, |sim| sim.ride_mut()).remove(id);
    Ok(())
}

/// Gives the train as the last tick left it.
#[apply(export)]
fn tb_train_get_state(simulation: Handle<Simulation>, train: TrainId, state: Out<TrainState>) -> Outcome {
    state.write(TrainState::of(simulation.lock()?.train(train)?))
}

/// Gives the pose of each car from the front, midway between its rails. The `blend` says how far through the last tick to draw.
#[apply(export)]
fn tb_train_get_poses(simulation: Handle<Simulation>, train: TrainId, blend: f32, poses: Buffer<Pose>) -> Outcome {
    let game = simulation.lock()?;
    let (tracks, lag) = read!(game, |sim| (sim.tracks(), trackbound::view::lag_of(sim, blend.clamp(0.0, 1.0))));
    let cars = game.train(train)?.poses(tracks, lag);
    poses.fill(cars.map(|car| (car.position.as_vec3(), car.rotation().as_quat()).into()))
}

/// Gives every seat of every car, from the front.
#[apply(export)]
fn tb_train_get_seats(simulation: Handle<Simulation>, train: TrainId, seats: Buffer<SeatState>) -> Outcome {
    let game = simulation.lock()?;
    seats.fill(game.train(train)?.riders(read!(game, |sim| sim.tracks())).map(|rider| SeatState {
        car: rider.car,
        place: rider.place,
        g_force: rider.g_force.into(),
        ..Flat::ZERO
    }))
}

/// Gives the train a `speed`, in m/s.
#[apply(export)]
fn tb_train_set_speed(simulation: Handle<Simulation>, train: TrainId, speed: f64) -> Outcome {
    let mut game = simulation.lock()?;
    let id = game.train(train)?.id();
    change!(game, |sim| sim.ride_mut()).set_speed(id, speed);
    Ok(())
}

/// Gives the train its own `push` and `brake`, both in m/s², until they are set again. This is for a mine cart or a powered ride.
#[apply(export)]
fn tb_train_set_effort(simulation: Handle<Simulation>, train: TrainId, push: f64, brake: f64) -> Outcome {
    let mut game = simulation.lock()?;
    let id = game.train(train)?.id();
    change!(game, |sim| sim.ride_mut()).set_effort(id, push, brake);
    Ok(())
}

/// Changes any of the train's `settings`, which are given as TOML. If one is wrong, none is changed.
#[apply(export)]
fn tb_train_tune(simulation: Handle<Simulation>, train: TrainId, settings: &str) -> Outcome {
    let mut game = simulation.lock()?;
    let train = game.train(train)?;
    let id = train.id();
    let mut changed = *train.settings();
    changed.set("", keys::changes(Some(settings))?)?;
    Ok(change!(game, |sim| sim.set_train_settings(id, changed))?)
}

/// Lists every setting of the train as it now is.
#[apply(export)]
fn tb_train_list_settings(simulation: Handle<Simulation>, train: TrainId, settings: New<Settings>) -> Outcome {
    settings.write(Settings::new(simulation.lock()?.train(train)?.settings().list()))
}
