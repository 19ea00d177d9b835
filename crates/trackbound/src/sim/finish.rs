//! When a run is over.

use super::{Racer, Simulation};
use crate::coaster::Train;
use crate::race::Driver;
use crate::track::Network;
use crate::vehicle::State;

/// A vehicle has stopped after this many seconds parked, or under this many m/s.
const STILL: (f64, f32) = (5.0, 0.01);
/// It has fallen after this many seconds in the air with no road under it.
const FALLING: f64 = 10.0;
/// It is getting nowhere after this many seconds without reaching this many metres of new track.
const NOWHERE: (f64, f64) = (60.0, 1.0);

/// A train is given this many, because it may rock in a valley for minutes before it comes to rest.
const TRAIN_PATIENCE: f64 = 600.0;
/// Its lap is no longer than this many times all the track that there is.
const MOST_ROUNDS: f64 = 60.0;

/// Why a vehicle's run ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize), serde(rename_all = "snake_case"))]
#[non_exhaustive]
pub enum Ending {
    /// It did its laps. On an open track or route, a lap is the run to the end.
    Finished,
    /// It rolled that many laps backwards, or off the start.
    Reversed,
    /// It stood still on its ground for 5 s.
    Stopped,
    /// It was in the air for 10 s with no road under it.
    Fell,
    /// It reached no new track for 60 s; a train, for 600 s.
    Stuck,
}

/// When and where a vehicle is looked at.
pub(crate) struct Moment<'a> {
    pub ticks: u64,
    pub hz: f64,
    pub tracks: &'a Network,
    /// How long the race's was, in seconds.
    pub countdown: f64,
}

/// Watches one vehicle.
#[derive(Clone, Debug, Default)]
struct Watch {
    ending: Option<Ending>,
    /// The least and the most that it has travelled.
    covered: (f64, f64),
    /// When it last covered new track, moved, and had something under it.
    advanced: f64,
    moved: f64,
    supported: f64,
    /// When it was last looked at.
    seen: f64,
}

/// Says when a run is over. Whatever the vehicles do, a run for so many laps comes to an end.
#[derive(Clone, Debug)]
pub struct RunLimit {
    last_tick: Option<u64>,
    laps: Option<u32>,
    watches: Vec<Watch>,
}

impl RunLimit {
    /// For a run that ends when every vehicle and train has done its `laps` or is getting nowhere, or else at the
    /// `last_tick`. With no laps, only that ends it.
    pub fn new(laps: Option<u32>, last_tick: Option<u64>) -> Self {
        Self { last_tick, laps, watches: Vec::new() }
    }

    /// Looks at the tick that has just run.
    pub fn is_reached<H>(&mut self, sim: &Simulation<H>) -> bool {
        self.watches.resize(sim.racers().len() + sim.ride().trains().len(), Watch::default());
        if let Some(laps) = self.laps {
            let moment =
                Moment { ticks: sim.ticks(), hz: sim.hz(), tracks: sim.tracks(), countdown: sim.rules().countdown };
            for (watch, racer) in self.watches.iter_mut().zip(sim.racers()).filter(|(watch, _)| watch.ending.is_none())
            {
                watch.ending = watch.look(racer, &moment, laps);
            }
            // A train that is held at a signal is waiting for the others.
            let trains = sim.ride().trains();
            let is_busy = trains.iter().any(|train| train.speed() != 0.0 || train.is_dwelling());
            for (watch, train) in self.watches[sim.racers().len()..].iter_mut().zip(trains) {
                watch.ending = watch.ending.or_else(|| watch.look_at_train(train, sim, laps, is_busy));
            }
        }
        self.is_over(sim.ticks())
    }

    /// The same for `count` vehicles that are costly to look at. `racer` gives one if it is worth it, for a goal of so
    /// many laps, when it has not been looked at for so many seconds.
    #[cfg(feature = "fleet")]
    pub(crate) fn look_at(
        &mut self,
        count: usize,
        moment: &Moment,
        racer: impl Fn(usize, u32, f64) -> Option<Racer>,
    ) -> bool {
        self.watches.resize(count, Watch::default());
        for (index, watch) in self.watches.iter_mut().enumerate().filter(|(_, watch)| watch.ending.is_none()) {
            watch.ending = self.laps.and_then(|laps| {
                watch.look(&racer(index, laps, moment.ticks as f64 / moment.hz - watch.seen)?, moment, laps)
            });
        }
        self.is_over(moment.ticks)
    }

    fn is_over(&self, ticks: u64) -> bool {
        self.last_tick.is_some_and(|last| ticks >= last) || self.watches.iter().all(|watch| watch.ending.is_some())
    }

    /// Why the run of one of them ended, if it has. Trains are counted after the racers.
    pub fn ending(&self, index: usize) -> Option<Ending> {
        self.watches.get(index)?.ending
    }

    /// How much of the run is done, from 0 to 1.
    pub fn share_done<H>(&self, sim: &Simulation<H>) -> f64 {
        let of_laps = |racer: &Racer| {
            let (route, laps) = racer.laps()?;
            Some(laps.travelled().abs() / (f64::from(self.laps?) * route.length()))
        };
        let running = sim.racers().iter().zip(&self.watches).filter(|(_, watch)| watch.ending.is_none());
        let by_laps = running.map(|(racer, _)| of_laps(racer).unwrap_or(0.0)).fold(1.0, f64::min);
        by_laps.max(self.last_tick.map_or(0.0, |last| sim.ticks() as f64 / last as f64))
    }
}

impl Watch {
    /// Notes the time if the vehicle has `travelled` onto new track.
    fn cover(&mut self, travelled: f64, now: f64) {
        if !(self.covered.0 - NOWHERE.1..self.covered.1 + NOWHERE.1).contains(&travelled) {
            (self.covered, self.advanced) = ((self.covered.0.min(travelled), self.covered.1.max(travelled)), now);
        }
    }

    fn look_at_train<H>(&mut self, train: &Train, sim: &Simulation<H>, goal: u32, is_busy: bool) -> Option<Ending> {
        let (now, track) = (sim.time(), sim.tracks().get(train.place().0)?);
        let is_round = track.is_closed() && train.travelled() <= -f64::from(goal) * track.length();
        if train.tally().laps >= goal || (train.has_run_off() && train.place().1 > 0.0) {
            return Some(Ending::Finished);
        } else if train.has_run_off() || is_round {
            return Some(Ending::Reversed);
        }
        // Past a switch it may go round and round, and never come home.
        let all: f64 = sim.tracks().tracks().iter().map(|track| track.length()).sum();
        let most = MOST_ROUNDS * all * f64::from(train.tally().laps + 1);
        self.cover(train.travelled().clamp(-most, most), now);
        self.moved = if is_busy { now } else { self.moved };
        let waits = [(self.moved + STILL.0, Ending::Stopped), (self.advanced + TRAIN_PATIENCE, Ending::Stuck)];
        waits.into_iter().find(|&(until, _)| now >= until && !train.is_dwelling()).map(|(_, ending)| ending)
    }

    fn look(&mut self, racer: &Racer, moment: &Moment, goal: u32) -> Option<Ending> {
        let (now, is_driven) =
            (moment.ticks as f64 / moment.hz, racer.driver() == Driver::Auto && racer.laps().is_some());
        self.seen = now;
        if racer.timing().is_some_and(|timing| timing.laps() >= goal) {
            return Some(Ending::Finished);
        }
        if let Some((route, laps)) = racer.laps() {
            // One that misses a gate would go round for ever.
            if laps.timing().laps() > goal.saturating_mul(3) {
                return Some(Ending::Stuck);
            }
            if laps.is_finished() && !is_driven {
                return Some(Ending::Finished);
            }
            let (track, at) = route.place(laps.distance());
            let forward = moment.tracks.get(track)?.frame(at).forward;
            let next = || laps.distance() + racer.body().velocity.as_dvec3().dot(forward) / moment.hz;
            let rolls_off = !route.is_closed() && !is_driven && racer.vehicle().is_on_road() && next() < -0.01;
            if rolls_off || laps.travelled() <= -f64::from(goal) * route.length() {
                return Some(Ending::Reversed);
            }
            self.cover(laps.travelled(), now);
        }
        // A script may be about to do anything, so the waits start when it is over.
        let script = if racer.driver() == Driver::Script { racer.script().duration() } else { 0.0 };
        if now <= moment.countdown + script {
            (self.advanced, self.moved, self.supported) = (now, now, now);
        }
        if is_driven || (racer.body().velocity.length() > STILL.1 && !racer.vehicle().is_parked()) {
            self.moved = now;
        }
        if is_driven || racer.vehicle().state() != State::Air || racer.vehicle().place().is_some() {
            self.supported = now;
        }
        let waits = [
            (self.moved + STILL.0, Ending::Stopped),
            (self.supported + FALLING, Ending::Fell),
            (self.advanced + NOWHERE.0, Ending::Stuck),
        ];
        waits.into_iter().find(|&(until, _)| now >= until).map(|(_, ending)| ending)
    }
}
