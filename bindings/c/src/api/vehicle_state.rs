//! Reading vehicles

use trackbound::sim::Racer;
use trackbound::vehicle::State;

use super::generated::{Controls, VehicleEvent};
use super::math::{Body, BodyId, GForce, NONE, Place, Pose, TrackId, VehicleId};
use super::results::Settings;
use super::simulation::Simulation;
use super::vehicle::{DRIVERS, Driver};
use crate::boundary::*;
use crate::game::read;
use crate::tags;

/// What holds a vehicle up.
#[apply(choice)]
pub enum Support {
    /// A wheel or the hull is on the ground, or a thruster reaches it.
    Ground,
    /// A magnetic road has hold of the vehicle.
    Magnet,
    /// Nothing holds the vehicle up.
    Air,
    /// The wings hold the vehicle up, or would if it were fast enough.
    Fly,
    /// The vehicle is on a rail.
    Grind,
}

/// A vehicle's progress in its race. A time that there has not been yet is 0.
#[apply(flat)]
pub struct LapState {
    /// The time of the present lap so far, in seconds.
    pub running: f64,
    /// The time of the last lap, in seconds.
    pub last: f64,
    /// The time of the quickest lap, in seconds.
    pub best: f64,
    /// The time from the start to the finish, in seconds.
    pub finish_time: f64,
    /// How many laps are done.
    pub done: u32,
    /// Whether the vehicle has a route to lap.
    pub is_timed: Flag,
    /// Whether the vehicle is going backwards along its route.
    pub is_wrong_way: Flag,
    pub reserved: Reserved<4>,
}

/// A vehicle as the last tick left it.
#[apply(flat)]
pub struct VehicleState {
    /// The vehicle's id.
    pub id: VehicleId,
    /// The pose and the velocities of the vehicle's centre of mass.
    pub body: Body,
    /// The id of the vehicle's body in a game's own engine.
    pub body_id: BodyId,
    /// Where the vehicle is on its track.
    pub place: Place,
    /// The vehicle's laps.
    pub laps: LapState,
    /// The track that the vehicle is on or over, or -1.
    pub track: TrackId,
    /// The speed along the vehicle's nose, in m/s. It is negative in reverse.
    pub speed: f32,
    /// What holds the vehicle up.
    pub support: Choice<Support>,
    /// Who works the vehicle's controls.
    pub driver: Choice<Driver>,
    /// The force that the driver feels.
    pub g_force: GForce,
    /// The gear: -1 is reverse, and 1 is first. It is 0 in neutral, and with no gearbox.
    pub gear: i32,
    /// The engine's speed in rpm. It is 0 if the vehicle has no gearbox.
    pub rpm: f32,
    /// The tier of charge that a held drift has reached, or 0.
    pub drift_tier: u32,
    /// How long a timed boost has yet to last, in seconds.
    pub boost_left: f32,
    /// Whether the vehicle is in a held drift.
    pub is_drifting: Flag,
    pub reserved: Reserved<12>,
}

/// One wheel as the last tick left it.
#[apply(flat)]
pub struct WheelState {
    /// The tag of the ground that the wheel stands on, or null. The text lasts as long as the library.
    pub tag: LastingText,
    /// The pose of the hub from the vehicle's centre of mass and in its frame, for a model whose axle is along X.
    pub pose: Pose,
    /// How far the wheel has risen from rest, in metres. It is negative while the wheel hangs.
    pub travel: f32,
    /// How far the wheel is steered to the right, in radians.
    pub steer: f32,
    /// The force between the tyre and the ground, in newtons.
    pub load: f32,
    /// The angle from where the wheel points to where it is going, in radians.
    pub slip_angle: f32,
    /// How fast the tread slides over the ground, in m/s. It is 0 while the tyre grips, so it can drive a squeal.
    pub skid: f32,
    /// Whether the wheel is on the ground.
    pub is_grounded: Flag,
    pub reserved: Reserved<7>,
}

impl LapState {
    fn of(racer: &Racer) -> Self {
        let Some(((_, laps), timing)) = racer.laps().zip(racer.timing()) else { return Self::ZERO };
        Self {
            running: timing.running(),
            last: timing.last().unwrap_or_default(),
            best: timing.best().unwrap_or_default(),
            finish_time: racer.finish_time().unwrap_or_default(),
            done: timing.laps(),
            is_timed: true.into(),
            is_wrong_way: laps.is_wrong_way().into(),
            ..Flat::ZERO
        }
    }
}

impl VehicleState {
    fn of(racer: &Racer) -> Self {
        let vehicle = racer.vehicle();
        let (track, place) = vehicle.place().unzip();
        let support = match vehicle.state() {
            State::Magnet => Support::Magnet,
            State::Air => Support::Air,
            State::Fly => Support::Fly,
            State::Grind => Support::Grind,
            _ => Support::Ground,
        };
        let driver = DRIVERS.iter().find(|(_, driver)| *driver == racer.driver()).map_or(Driver::Auto, |it| it.0);
        Self {
            id: racer.id().0 as VehicleId,
            body: (*racer.body()).into(),
            body_id: racer.body_id().0,
            place: place.unwrap_or_default().into(),
            laps: LapState::of(racer),
            track: track.map_or(NONE, |track| track.0 as TrackId),
            speed: racer.body().forward_speed(),
            support: support.into(),
            driver: driver.into(),
            g_force: racer.g_force().into(),
            gear: vehicle.gear().unwrap_or_default(),
            rpm: vehicle.rpm().unwrap_or_default(),
            drift_tier: vehicle.drift_tier(),
            boost_left: vehicle.boost_left(),
            is_drifting: vehicle.is_drifting().into(),
            ..Flat::ZERO
        }
    }
}

/// Gives the state of every vehicle, in order of id.
#[apply(export)]
fn tb_simulation_get_vehicles(simulation: Handle<Simulation>, states: Buffer<VehicleState>) -> Outcome {
    states.fill(read!(simulation.lock()?, |sim| sim.racers()).iter().map(VehicleState::of))
}

/// Gives what happened to vehicles in the last tick.
#[apply(export)]
fn tb_simulation_get_vehicle_events(simulation: Handle<Simulation>, events: Buffer<VehicleEvent>) -> Outcome {
    let game = simulation.lock()?;
    let logged = read!(game, |sim| sim.events()).iter();
    events.fill(logged.map(|(id, event)| VehicleEvent { vehicle: id.0 as VehicleId, ..VehicleEvent::of(event) }))
}

/// Gives the vehicle's name.
#[apply(export)]
fn tb_vehicle_get_name(simulation: Handle<Simulation>, vehicle: VehicleId, name: Buffer<Character>) -> Outcome {
    name.write_text(simulation.lock()?.racer(vehicle)?.name())
}

/// Gives the vehicle as the last tick left it.
#[apply(export)]
fn tb_vehicle_get_state(simulation: Handle<Simulation>, vehicle: VehicleId, state: Out<VehicleState>) -> Outcome {
    state.write(VehicleState::of(simulation.lock()?.racer(vehicle)?))
}

/// Gives the controls that the vehicle was last given, whoever worked them.
#[apply(export)]
fn tb_vehicle_get_controls(simulation: Handle<Simulation>, vehicle: VehicleId, controls: Out<Controls>) -> Outcome {
    controls.write(Controls::of(simulation.lock()?.racer(vehicle)?.controls()))
}

/// Gives the vehicle's wheels, in the order of its settings. It has at most 16.
#[apply(export)]
fn tb_vehicle_get_wheels(simulation: Handle<Simulation>, vehicle: VehicleId, wheels: Buffer<WheelState>) -> Outcome {
    let game = simulation.lock()?;
    wheels.fill(game.racer(vehicle)?.vehicle().wheels().map(|wheel| WheelState {
        tag: read!(game, |sim| tags::text_of_surface(sim, wheel.surface)),
        pose: (wheel.position, wheel.rotation).into(),
        travel: wheel.travel,
        steer: wheel.steer,
        load: wheel.load,
        slip_angle: wheel.slip_angle,
        skid: wheel.skid,
        is_grounded: wheel.surface.is_some().into(),
        ..Flat::ZERO
    }))
}

/// Lists every setting of the vehicle as it now is.
#[apply(export)]
fn tb_vehicle_list_settings(simulation: Handle<Simulation>, vehicle: VehicleId, settings: New<Settings>) -> Outcome {
    settings.write(Settings::new(simulation.lock()?.racer(vehicle)?.vehicle().settings().list()))
}
