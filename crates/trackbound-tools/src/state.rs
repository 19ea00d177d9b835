//! Vehicles and trains as plain data, for other languages. The comments here become those languages' docs.

use serde::Serialize;
use trackbound::GForce;
use trackbound::coaster::Train;
use trackbound::sim::{Racer, Simulation};
use trackbound::track::{Place, TrackId};
use trackbound::vehicle::{Body, State};

/// The pose and the velocities of a rigid body, in world space.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct BodyState {
    /// The position, in metres. A vehicle's is that of its centre of mass.
    pub position: [f32; 3],
    /// The rotation, as a quaternion's x, y, z and w. A vehicle faces its own −Z, with its +Y up.
    pub rotation: [f32; 4],
    /// The velocity, in m/s.
    pub velocity: [f32; 3],
    /// The angular velocity, in rad/s.
    pub angular_velocity: [f32; 3],
}

/// A vehicle as the last tick left it.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct VehicleState {
    /// The pose and the velocities of the vehicle's body.
    #[serde(flatten)]
    pub body: BodyState,
    /// The speed along the vehicle's nose, in m/s. It is negative in reverse.
    pub speed: f32,
    /// What holds the vehicle up.
    pub support: State,
    /// The index of the track that the vehicle is on or over.
    pub track: Option<TrackId>,
    /// Where the vehicle is on that track.
    pub place: Option<Place>,
    /// The force that the driver feels, in g.
    pub g_force: GForce,
    /// The throttle that the vehicle's driver gives, from −1 to 1.
    pub throttle: f32,
    /// The gear, if the vehicle has a gearbox: −1 is reverse, 0 is neutral, and 1 is first.
    pub gear: Option<i32>,
    /// The engine's speed in rpm, if the vehicle has a gearbox.
    pub rpm: Option<f32>,
    /// Whether the vehicle is in a held drift.
    pub is_drifting: bool,
    /// The tier of charge that a held drift has reached, or 0.
    pub drift_tier: u32,
    /// How long a timed boost has yet to last, in seconds.
    pub boost_left: f32,
    /// The vehicle's wheels, in the order of its settings.
    pub wheels: Vec<WheelState>,
    /// The vehicle's laps, if it has a route to lap.
    pub laps: Option<LapState>,
}

/// One wheel as the last tick left it.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct WheelState {
    /// The force between the tyre and the ground, in newtons. It is 0 in the air.
    pub load: f32,
    /// How fast the tread slides over the ground, in m/s. It is 0 while the tyre grips, so it can drive a squeal.
    pub skid: f32,
    /// The angle between where the wheel points and where it goes, in radians.
    pub slip_angle: f32,
    /// The tag of the zone or the prop that the wheel stands on.
    pub tag: Option<String>,
}

/// A vehicle's progress in its race.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct LapState {
    /// How many laps are done.
    pub done: u32,
    /// The time of the present lap so far, in seconds.
    pub running: f64,
    /// The time of the last lap, in seconds.
    pub last: Option<f64>,
    /// The time of the quickest lap, in seconds.
    pub best: Option<f64>,
    /// The time from the start to the finish, in seconds, once the race's laps are done.
    pub finish_time: Option<f64>,
    /// Whether the vehicle is going backwards along its route.
    pub is_wrong_way: bool,
}

/// A train as the last tick left it.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct TrainState {
    /// The index of the track under the train's middle.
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
    pub is_dwelling: bool,
    /// Every seat of every car, from the front.
    pub seats: Vec<SeatState>,
}

/// One seat of a train as the last tick left it.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct SeatState {
    /// The seat's car, from 0 at the front.
    pub car: u32,
    /// The seat's place in that car, from 0.
    pub place: u32,
    /// The force that the rider feels, in g.
    pub g_force: GForce<f64>,
}

impl From<&Body> for BodyState {
    fn from(body: &Body) -> Self {
        Self {
            position: body.position.into(),
            rotation: body.rotation.into(),
            velocity: body.velocity.into(),
            angular_velocity: body.angular_velocity.into(),
        }
    }
}

impl VehicleState {
    /// The state of one of a `sim`'s racers.
    pub fn of<H>(racer: &Racer, sim: &Simulation<H>) -> Self {
        let vehicle = racer.vehicle();
        let wheels = vehicle.wheels().map(|wheel| WheelState {
            load: wheel.load,
            skid: wheel.skid,
            slip_angle: wheel.slip_angle,
            tag: wheel.surface.and_then(|surface| sim.tag(surface)).map(str::to_owned),
        });
        let laps = racer.laps().zip(racer.timing()).map(|((_, laps), timing)| LapState {
            done: timing.laps(),
            running: timing.running(),
            last: timing.last(),
            best: timing.best(),
            finish_time: racer.finish_time(),
            is_wrong_way: laps.is_wrong_way(),
        });
        let (track, place) = vehicle.place().unzip();
        Self {
            body: racer.body().into(),
            speed: racer.body().forward_speed(),
            support: vehicle.state(),
            track,
            place,
            g_force: racer.g_force(),
            throttle: vehicle.controls().throttle,
            gear: vehicle.gear(),
            rpm: vehicle.rpm(),
            is_drifting: vehicle.is_drifting(),
            drift_tier: vehicle.drift_tier(),
            boost_left: vehicle.boost_left(),
            wheels: wheels.collect(),
            laps,
        }
    }
}

impl TrainState {
    /// The state of one of a `sim`'s trains.
    pub fn of<H>(train: &Train, sim: &Simulation<H>) -> Self {
        let (track, distance) = train.place();
        let riders = train.riders(sim.tracks());
        Self {
            track,
            distance,
            travelled: train.travelled(),
            speed: train.speed(),
            laps: train.tally().laps,
            is_dwelling: train.is_dwelling(),
            seats: riders
                .map(|rider| SeatState { car: rider.car, place: rider.place, g_force: rider.g_force })
                .collect(),
        }
    }
}
