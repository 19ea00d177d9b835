//! A game in progress, in a form that outlives the process and the release.
//!
//! These types are a file format. A field may be added with a default, and none may be changed or taken away.

use std::collections::BTreeMap;

use glam::{Quat, Vec3};

use super::{Host, Race, Racer, Simulation, Tally};
use crate::Error;
use crate::coaster::Train;
use crate::error::{Allowed, refuse_any, refuse_unknown_format};
use crate::race::{Autopilot, Driver, Respawn, Timing};
use crate::scene::{Movement, Prop};
use crate::track::TrackId;
use crate::vehicle::{Body, Controls, Scales, Start, World};

/// Where everything is, how it moves, and the score. It holds nothing of the host's, and nothing of the scene.
///
/// A game resumes from the same poses and velocities, but not bit for bit: springs and contacts find themselves again.
/// A train begins its lap, and any wait at a station, afresh.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct SavedGame {
    format: u32,
    /// In seconds.
    time: f64,
    #[cfg_attr(feature = "serde", serde(default))]
    racer: Vec<SavedRacer>,
    #[cfg_attr(feature = "serde", serde(default))]
    train: Vec<SavedTrain>,
    #[cfg_attr(feature = "serde", serde(default))]
    prop: Vec<SavedBody>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
struct SavedBody {
    position: [f32; 3],
    rotation: [f32; 4],
    velocity: [f32; 3],
    angular_velocity: [f32; 3],
}

#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
struct SavedRacer {
    name: String,
    driver: Driver,
    controls: Controls,
    /// Of its grip, power and drag.
    scales: [f32; 3],
    gear: Option<i32>,
    /// How long it has been driven for, in seconds.
    driven: f64,
    top_speed: f32,
    peak_g: f32,
    respawns: u32,
    hull_strikes: u32,
    barrier_hits: u32,
    finish_time: Option<f64>,
    /// Of the automatic driver: how far it is off its line and how fast that changes, how crowded it is, and its wait.
    #[cfg_attr(feature = "serde", serde(default))]
    mind: [f32; 4],
    body: SavedBody,
    laps: Option<SavedLaps>,
    gates: Option<SavedTiming>,
}

#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
struct SavedLaps {
    distance: f64,
    travelled: f64,
    /// What that is at the start of this lap, and of the first.
    lines: [f64; 2],
    finished: bool,
    unseen: f64,
    cut: bool,
    timing: SavedTiming,
}

#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
struct SavedTiming {
    laps: u32,
    sector: usize,
    clock: f64,
    /// This lap, and this sector.
    began: [f64; 2],
    last: Option<f64>,
    best: Option<f64>,
    /// Of those that have been completed.
    sectors: Vec<f64>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
struct SavedTrain {
    track: usize,
    distance: f64,
    velocity: f64,
    laps: u32,
    best_lap: Option<f64>,
}

const SECONDS: Allowed = Allowed(0.0..=1e10, "s");
const METRES: Allowed = Allowed(-1e13..=1e13, "m");

impl SavedGame {
    /// The newest version of its format.
    pub const FORMAT: u32 = 1;

    /// Refuses a version of the format that this release cannot read.
    ///
    /// # Errors
    /// If it is not from 1 to [`FORMAT`](Self::FORMAT).
    #[doc(hidden)]
    pub fn check_format(format: u32) -> Result<(), Error> {
        refuse_unknown_format(format, Self::FORMAT)
    }
}

impl SavedBody {
    fn of(body: &Body) -> Self {
        let [position, velocity, angular_velocity] =
            [body.position, body.velocity, body.angular_velocity].map(Vec3::into);
        Self { position, rotation: body.rotation.into(), velocity, angular_velocity }
    }

    fn body(&self) -> Result<Body, Error> {
        let [position, velocity, angular_velocity] =
            [self.position, self.velocity, self.angular_velocity].map(Vec3::from);
        let body = Body { position, rotation: Quat::from_array(self.rotation), velocity, angular_velocity };
        let is_sound = body.is_sound() && body.rotation.is_normalized();
        is_sound
            .then_some(body)
            .ok_or_else(|| Error::invalid("this is not a pose and velocities that a body could have"))
    }
}

impl SavedTiming {
    fn of(timing: &Timing) -> Self {
        let &Timing { laps, sector, clock, began, last, best, ref sectors } = timing;
        Self { laps, sector, clock, began, last, best, sectors: sectors.iter().map_while(|&time| time).collect() }
    }

    fn put(&self, timing: &mut Timing) -> Result<(), Error> {
        let &Self { laps, sector, clock, began, last, best, .. } = self;
        refuse_any(&[("sector", sector >= timing.sectors.len())], "this race has fewer sectors")?;
        Allowed(-1.0..=1e10, "s")
            .check_all("clock", [clock].iter().chain(&began).chain(&last).chain(&best).chain(&self.sectors).copied())?;
        let sectors = (0..timing.sectors.len()).map(|index| self.sectors.get(index).copied()).collect();
        *timing = Timing { laps, sector, clock, began, last, best, sectors };
        Ok(())
    }
}

impl SavedRacer {
    fn of(racer: &Racer, dt: f64) -> Self {
        let Scales { grip, power, drag } = racer.vehicle.scales();
        let tally = racer.tally;
        let laps = racer.laps().map(|(_, laps)| SavedLaps {
            distance: laps.distance,
            travelled: laps.travelled,
            lines: [laps.lap_line, laps.first_line],
            finished: laps.is_finished,
            unseen: laps.unseen,
            cut: laps.has_cut,
            timing: SavedTiming::of(&laps.timing),
        });
        Self {
            name: racer.name().to_owned(),
            driver: racer.driver,
            controls: racer.controls,
            scales: [grip, power, drag],
            gear: racer.vehicle.gear(),
            driven: racer.ticks as f64 * dt,
            top_speed: tally.top_speed,
            peak_g: tally.peak_g,
            respawns: tally.respawns,
            hull_strikes: tally.hull_strikes,
            barrier_hits: tally.barrier_hits,
            finish_time: racer.finish_time,
            mind: racer.race.as_ref().and_then(Race::autopilot).map(Autopilot::mind).unwrap_or_default(),
            body: SavedBody::of(&racer.body),
            laps,
            gates: racer.checkpoints.as_ref().map(|checkpoints| SavedTiming::of(&checkpoints.timing)),
        }
    }

    fn put(&self, racer: &mut Racer, world: &World, dt: f64) -> Result<(), Error> {
        let &Self { top_speed, peak_g, respawns, hull_strikes, barrier_hits, scales: [grip, power, drag], .. } = self;
        let body = self.body.body().map_err(|error| error.within("body"))?;
        SECONDS.check("driven", self.driven).and(SECONDS.check_all("finish_time", self.finish_time))?;
        racer.put(&Start::Free(body), world)?;
        racer.vehicle.set_scales(Scales { grip, power, drag });
        for gear in self.gear {
            racer.vehicle.select_gear(gear);
        }
        racer.body = body;
        racer.controls = self.controls.in_range();
        racer.ticks = (self.driven / dt).round() as u64;
        racer.finish_time = self.finish_time;
        racer.tally = Tally { top_speed, peak_g, respawns, hull_strikes, barrier_hits };
        if let Some((saved, race)) = self.laps.as_ref().zip(racer.race.as_mut()) {
            METRES
                .check_all("laps", [saved.distance, saved.travelled, saved.lines[0], saved.lines[1], saved.unseen])?;
            let laps = &mut race.laps;
            laps.distance = race.route.wrap(saved.distance);
            laps.travelled = saved.travelled;
            laps.move_to(&race.route, saved.distance);
            [laps.lap_line, laps.first_line] = saved.lines;
            laps.is_finished = saved.finished;
            laps.unseen = saved.unseen;
            laps.has_cut = saved.cut;
            saved.timing.put(&mut laps.timing).map_err(|error| error.within("timing").within("laps"))?;
            race.respawn = Respawn::new(&race.laps);
            Allowed(-1e4..=1e4, "").check_all("mind", self.mind)?;
            let leg = race.route.leg_at(race.laps.distance());
            for autopilot in race.autopilots.get_mut(leg) {
                autopilot.set_mind(self.mind);
            }
        }
        let gates = self.gates.as_ref().zip(racer.checkpoints.as_mut());
        gates
            .map_or(Ok(()), |(saved, checkpoints)| saved.put(&mut checkpoints.timing))
            .map_err(|error| error.within("gates"))
    }
}

impl<H: Host> Simulation<H> {
    /// The game as it is now, to store. Settings that the game has changed, and bodies of its own, are the game's to keep.
    pub fn save(&self) -> SavedGame {
        let train = |train: &Train| {
            let (track, distance) = train.place();
            let tally = train.tally();
            SavedTrain { track: track.0, distance, velocity: train.speed(), laps: tally.laps, best_lap: tally.best_lap }
        };
        let prop = |(id, prop): &(_, Prop)| {
            SavedBody::of(&self.host.read(*id).unwrap_or(Body {
                position: prop.position,
                rotation: prop.rotation,
                ..Body::default()
            }))
        };
        SavedGame {
            format: SavedGame::FORMAT,
            time: self.time(),
            racer: self.racers.iter().map(|racer| SavedRacer::of(racer, self.dt())).collect(),
            train: self.ride.trains().iter().map(train).collect(),
            prop: self.props.iter().map(prop).collect(),
        }
    }

    /// Resumes a game that was saved from the same scene, in any host and at any tick rate.
    ///
    /// Each racer takes the place of the one that had its name. Those with the same name, and trains and props, go by order.
    ///
    /// # Errors
    /// If it does not fit this scene, or a value is out of range. Nothing is then changed.
    pub fn load(&mut self, saved: &SavedGame) -> Result<(), Error> {
        SavedGame::check_format(saved.format)?;
        SECONDS.check("time", saved.time)?;
        let counts = [
            ("racer", saved.racer.len(), self.racers.len()),
            ("train", saved.train.len(), self.ride.trains().len()),
            ("prop", saved.prop.len(), self.props.len()),
        ];
        if let Some((list, then, now)) = counts.into_iter().find(|(_, then, now)| then != now) {
            let cause =
                format!("the game was saved with {then} of these and there are now {now}; add or remove some first");
            return Err(Error::invalid(cause).within(list));
        }
        let world = World::new(&self.tracks).with_gravity(self.gravity);
        let mut racers = self.racers.clone();
        let mut namesakes = BTreeMap::<_, Vec<_>>::new();
        for (index, racer) in self.racers.iter().enumerate().rev() {
            namesakes.entry(racer.name()).or_default().push(index);
        }
        for (index, saved) in saved.racer.iter().enumerate() {
            let unknown = || {
                let left = namesakes.iter().filter(|(_, left)| !left.is_empty()).map(|(name, _)| *name);
                Error::unknown("racer left", &saved.name, left).within("name").within_item("racer", index)
            };
            let found = *namesakes.get(saved.name.as_str()).and_then(|left| left.last()).ok_or_else(unknown)?;
            namesakes.get_mut(saved.name.as_str()).and_then(Vec::pop);
            let racer = &mut racers[found];
            racer.driver = saved.driver;
            racer.vehicle.take_up(saved.controls.in_range());
            racer.replan(&world, &mut self.plans);
            saved.put(racer, &world, 1.0 / self.hz).map_err(|error| error.within_item("racer", index))?;
        }
        let body = |(index, saved): (usize, &SavedBody)| saved.body().map_err(|error| error.within_item("prop", index));
        let bodies: Vec<Body> = saved.prop.iter().enumerate().map(body).collect::<Result<_, _>>()?;
        let trains = saved
            .train
            .iter()
            .map(|train| ((TrackId(train.track), train.distance), train.velocity, (train.laps, train.best_lap)));
        self.ride = self.ride.resumed(&self.tracks, saved.time, trains)?;

        self.racers = racers;
        self.ticks = (saved.time * self.hz).round() as u64;
        self.time_over = 0.0;
        for racer in self.racers.iter() {
            self.host.write(racer.body_id, &racer.body);
        }
        let moving = self.props.iter().zip(bodies).filter(|((_, prop), _)| prop.movement != Movement::Fixed);
        for ((id, _), body) in moving {
            self.host.write(*id, &body);
        }
        self.shift_terrain();
        Ok(())
    }
}
