//! One train: where it is, and what has happened to it.

use std::ops::RangeInclusive;

use glam::DVec3;

use super::device::Engaged;
use super::excursion::Excursion;
use super::glide::Level;
use super::path::{Path, Spot};
use super::signal::Claims;
use super::{Car, TrainSettings};
use crate::Error;
use crate::error::Allowed;
use crate::track::{Frame, Network, TrackId};

/// Names one train of a [`Ride`](super::Ride): its position in the order of adding. No later train has
/// the id of one that was removed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct TrainId(pub usize);

/// A train that is ready to join a ride.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct TrainEntrant {
    /// What reports call it.
    pub name: String,
    /// What it is.
    pub settings: TrainSettings,
    /// Where it begins.
    pub track: TrackId,
    /// Of its middle, in metres.
    pub distance: f64,
    /// In m/s. Negative rolls backwards.
    pub speed: f64,
    /// Whether it passes through other trains. It still obeys lifts, brakes and stations, but no signal.
    pub ghost: bool,
    /// A brake of its own, in m/s², until the game [changes](super::Ride::set_effort) it.
    pub brake: f64,
}

impl TrainEntrant {
    /// A solid train with no name, at rest with its middle `distance` metres along `track`.
    pub fn new(settings: TrainSettings, track: TrackId, distance: f64) -> Self {
        Self { name: String::new(), settings, track, distance, speed: 0.0, ghost: false, brake: 0.0 }
    }

    /// Sets the [speed](Self::speed).
    #[must_use]
    pub fn with_speed(self, speed: f64) -> Self {
        Self { speed, ..self }
    }

    /// Makes it a [ghost](Self::ghost), or solid.
    #[must_use]
    pub fn with_ghost(self, ghost: bool) -> Self {
        Self { ghost, ..self }
    }

    /// A ghost of it with no losses, to run beside it for comparison.
    #[must_use]
    pub fn twin(&self) -> Self {
        Self {
            name: format!("{} (lossless)", self.name),
            settings: self.settings.lossless(),
            ghost: true,
            ..self.clone()
        }
    }

    pub(crate) fn check(&self, tracks: &Network) -> Result<(), Error> {
        self.settings.check()?;
        let track = tracks.get(self.track).ok_or_else(|| Error::invalid("there is no such track").within("track"))?;
        track.locate(self.distance).map_err(|error| error.within("start"))?;
        Allowed(0.0..=1000.0, "m/s²").check("brake", self.brake)?;
        Allowed(-1000.0..=1000.0, "m/s").check("speed", self.speed)
    }
}

/// What has happened to a train since it was added.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct TrainTally {
    /// In m/s.
    pub top_speed: f64,
    /// How often it came back to its start, or reached the end of an open track.
    pub laps: u32,
    /// In seconds.
    pub best_lap: Option<f64>,
    /// How often a brake was too weak to stop it, it rolled back into a block that was not clear, or it crashed into an end stop.
    pub overruns: u32,
    /// How often it hit another train.
    pub collisions: u32,
    /// How often it ran out of speed and [rolled back](super::Event::RolledBack) into its station.
    pub stalls: u32,
    /// The metres that it has ridden, forwards and backwards alike.
    pub odometer: f64,
}

/// One train of a [`Ride`](super::Ride). Its queries take the ride's tracks.
#[derive(Clone, Debug)]
pub struct Train {
    pub(super) id: TrainId,
    pub(super) entrant: TrainEntrant,
    pub(super) gravity: DVec3,
    pub(super) path: Path,
    /// Of its middle, along its path.
    pub(super) level: Level,
    pub(super) speed: f64,
    pub(super) acceleration: f64,
    /// How it moved before the last tick.
    pub(super) before: Motion,
    /// The game's push and brake.
    pub(super) effort: (f64, f64),
    pub(super) engaged: Vec<Engaged>,
    /// How often it has left each section since its last stop at a station.
    pub(super) passes: Vec<u32>,
    pub(super) claims: Claims,
    pub(super) run_off: bool,
    pub(super) lap: Lap,
    pub(super) excursion: Excursion,
    pub(super) tally: TrainTally,
}

/// Where a train's middle is, and how it moves along its path, at one moment.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Motion {
    pub level: Level,
    /// In m/s.
    pub speed: f64,
    /// In m/s².
    pub acceleration: f64,
}

/// How far a train is through its lap.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Lap {
    pub began: f64,
    /// The station that it started in. Its laps then end when it stops there.
    pub home: Option<usize>,
    pub has_left: bool,
    /// Otherwise, how often it has passed its start forwards, less backwards.
    pub crossings: i64,
}

impl Train {
    /// What its ride knows it by.
    pub fn id(&self) -> TrainId {
        self.id
    }

    /// What reports call it.
    pub fn name(&self) -> &str {
        &self.entrant.name
    }

    /// What it is.
    pub fn settings(&self) -> &TrainSettings {
        &self.entrant.settings
    }

    /// The track under its middle, and the distance along that.
    pub fn place(&self) -> (TrackId, f64) {
        self.path.spot(self.level.at)
    }

    /// How far it has gone, in metres. Going backwards takes from it.
    pub fn travelled(&self) -> f64 {
        self.level.at - self.entrant.distance
    }

    /// Along the track, in m/s. Negative is backwards.
    pub fn speed(&self) -> f64 {
        self.speed
    }

    /// Along the track, in m/s².
    pub fn acceleration(&self) -> f64 {
        self.acceleration
    }

    /// Whether its middle has passed an end of an open track. It then moves no more.
    pub fn has_run_off(&self) -> bool {
        self.run_off
    }

    /// Whether it stands in a station, and is not yet due to leave.
    pub fn is_dwelling(&self) -> bool {
        self.engaged.iter().any(Engaged::is_dwelling)
    }

    /// What has happened to it so far.
    pub fn tally(&self) -> &TrainTally {
        &self.tally
    }

    /// Its kinetic and potential energy, in J/kg.
    pub fn energy(&self) -> f64 {
        0.5 * self.speed * self.speed + self.level.potential
    }

    /// The frame of the track's line under its middle.
    pub fn frame(&self, tracks: &Network) -> Option<Frame> {
        let (track, distance) = self.place();
        Some(tracks.get(track)?.turning(distance).0)
    }

    /// What a car at its very middle would be.
    pub fn middle(&self, tracks: &Network) -> Option<Car> {
        self.car_at(tracks, &self.motion(), 0.0)
    }

    /// Its cars, from the front.
    pub fn cars<'a>(&'a self, tracks: &'a Network) -> impl Iterator<Item = Car> + 'a {
        self.cars_in(tracks, self.motion())
    }

    /// Its cars, from the front, at the moment when it had this `motion`.
    pub(super) fn cars_in<'a>(&'a self, tracks: &'a Network, motion: Motion) -> impl Iterator<Item = Car> + 'a {
        (0..self.settings().cars).filter_map(move |car| self.car_at(tracks, &motion, self.settings().lead(car)))
    }

    pub(super) fn motion(&self) -> Motion {
        Motion { level: self.level, speed: self.speed, acceleration: self.acceleration }
    }

    /// How it moved when it was a `share` of the way along its last tick's move.
    ///
    /// Gravity's part comes from the track at that very place. Only what the machinery and the losses did is blended.
    pub(super) fn motion_between(&self, tracks: &Network, share: f64) -> Motion {
        let before = self.before;
        let after = self.motion();
        let blend = |of: fn(&Motion) -> f64| of(&before) + (of(&after) - of(&before)) * share;
        let level = self.level_at(tracks, blend(|motion| motion.level.at));
        let energy = blend(|motion| 0.5 * motion.speed * motion.speed + motion.level.potential);
        let speed = (2.0 * (energy - level.potential)).max(0.0).sqrt().copysign(after.level.at - before.level.at);
        let acceleration = blend(|motion| motion.acceleration + motion.level.gradient) - level.gradient;
        Motion { level, speed, acceleration }
    }

    /// The poses of its cars so many `seconds` ago, at the speed that it has now: to draw it between two ticks.
    pub fn poses<'a>(&'a self, tracks: &'a Network, seconds: f64) -> impl Iterator<Item = Frame> + 'a {
        let back = Some(self.speed * seconds).filter(|back| back.is_finite()).unwrap_or(0.0);
        (0..self.settings().cars)
            .filter_map(move |car| Some(self.car_at(tracks, &self.motion(), self.settings().lead(car) - back)?.pose))
    }

    /// The track under a car, counted from 0 at the front, and the distance along that.
    pub fn car_place(&self, tracks: &Network, car: u32) -> (TrackId, f64) {
        self.car_place_in(tracks, &self.motion(), car)
    }

    /// A car's [place](Self::car_place) at the moment when the train had this `motion`.
    pub(super) fn car_place_in(&self, tracks: &Network, motion: &Motion, car: u32) -> (TrackId, f64) {
        let (id, distance) = self.path.spot(motion.level.at + self.settings().lead(car));
        (id, tracks.get(id).map_or(distance, |track| track.wrap(distance)))
    }

    #[inline]
    fn car_at(&self, tracks: &Network, motion: &Motion, lead: f64) -> Option<Car> {
        let (track, distance): Spot = self.path.spot(motion.level.at + lead);
        Some(Car::on(
            tracks.get(track)?,
            distance,
            (motion.speed, motion.acceleration),
            self.settings().heartline,
            self.gravity,
        ))
    }

    /// The mean of its cars' levels, if its middle were `at` this place on its path.
    #[inline]
    pub(super) fn level_at(&self, tracks: &Network, at: f64) -> Level {
        let settings = self.settings();
        let mut sums = (DVec3::ZERO, DVec3::ZERO);
        for car in 0..settings.cars {
            let (track, distance) = self.path.spot(at + settings.lead(car));
            let (position, slope) = tracks.get(track).map(|track| track.line(distance)).unwrap_or_default();
            sums = (sums.0 + position, sums.1 + slope);
        }
        let up = self.gravity * (-1.0 / f64::from(settings.cars));
        Level { at, potential: sums.0.dot(up), gradient: sums.1.dot(up) }
    }

    /// From its tail to its nose, along its path.
    pub(super) fn stands(&self) -> RangeInclusive<f64> {
        let half = 0.5 * self.settings().length();
        self.level.at - half..=self.level.at + half
    }

    /// Whether it was started to go on along its track: neither backwards, nor with its brake on.
    pub(crate) fn is_meant_to_go_on(&self) -> bool {
        self.entrant.brake == 0.0 && self.entrant.speed >= 0.0
    }

    /// Whether it passes through other trains.
    pub fn is_ghost(&self) -> bool {
        self.entrant.ghost
    }

    /// Whether other trains must keep clear of it.
    pub(super) fn is_solid(&self) -> bool {
        !self.entrant.ghost && !self.run_off
    }
}
