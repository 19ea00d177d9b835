//! When a run is over.

mod racer;
mod train;

use racer::RacerWatch;
use train::TrainWatch;

use super::{Racer, Simulation};
use crate::track::Network;

/// A vehicle or a train has stopped once it has stood still for this many seconds.
const STILL_SECONDS: f64 = 5.0;
/// Track is new if it is this many metres beyond all that was covered before.
const NEW_TRACK: f64 = 1.0;

/// Why a vehicle's run ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize), serde(rename_all = "snake_case"))]
#[non_exhaustive]
pub enum Ending {
    /// The vehicle or train did its laps. On an open track or route, a lap is the run to the end.
    Finished,
    /// The vehicle or train rolled as many laps backwards as it was to do forwards, or off the start.
    Reversed,
    /// The vehicle or train stood still on its ground for 5 s. A train in a station or at a signal has not stopped,
    /// unless it waits for one that will get no further.
    Stopped,
    /// The vehicle was in the air for 10 s with no road under it.
    Fell,
    /// The vehicle reached no new track for 60 s, or kept missing a gate. A train is given 600 s.
    Stuck,
    /// The train ran out of speed, and rolled back into the station that sent it off.
    Stalled,
    /// The train is in a [deadlock](crate::coaster::Ride::deadlock), or is queued behind one.
    Deadlock,
}

/// When and where a vehicle is looked at.
pub(crate) struct Moment<'a> {
    pub ticks: u64,
    pub hz: f64,
    pub tracks: &'a Network,
    /// How long the race's countdown was, in seconds.
    pub countdown: f64,
}

/// The least and the most that something has travelled, in metres.
#[derive(Clone, Debug, Default)]
struct Coverage {
    least: f64,
    most: f64,
}

impl Coverage {
    /// Takes in how far it has now `travelled`, and says whether that is onto new track.
    fn extend(&mut self, travelled: f64) -> bool {
        let is_new = !(self.least - NEW_TRACK..self.most + NEW_TRACK).contains(&travelled);
        if is_new {
            self.least = self.least.min(travelled);
            self.most = self.most.max(travelled);
        }
        is_new
    }
}

/// Says when a run is over. Whatever the vehicles do, a run for so many laps comes to an end.
#[derive(Clone, Debug)]
pub struct RunLimit {
    last_tick: Option<u64>,
    laps: Option<u32>,
    racers: Vec<RacerWatch>,
    trains: Vec<TrainWatch>,
}

impl RunLimit {
    /// The limit of a run that ends when every vehicle and train has done its `laps` or is getting nowhere, or else at
    /// the `last_tick`. With no laps, only that ends it.
    pub fn new(laps: Option<u32>, last_tick: Option<u64>) -> Self {
        Self { last_tick, laps, racers: Vec::new(), trains: Vec::new() }
    }

    /// Looks at the tick that has just run, and says whether the run is over.
    pub fn is_reached<H>(&mut self, sim: &Simulation<H>) -> bool {
        self.racers.resize(sim.racers().len(), RacerWatch::default());
        self.trains.resize(sim.ride().trains().len(), TrainWatch::default());
        if let Some(laps) = self.laps {
            let moment =
                Moment { ticks: sim.ticks(), hz: sim.hz(), tracks: sim.tracks(), countdown: sim.rules().countdown };
            for (watch, racer) in self.racers.iter_mut().zip(sim.racers()).filter(|(watch, _)| watch.ending.is_none()) {
                watch.ending = watch.look(racer, &moment, laps);
            }
            if !self.trains.is_empty() {
                train::look(&mut self.trains, sim.ride(), sim.tracks(), sim.time(), laps);
            }
        }
        self.is_over(sim.ticks())
    }

    /// Whether the run is over, for `count` vehicles that are costly to look at. `racer` gives one if it is worth it, for
    /// a goal of so many laps, when it has not been looked at for so many seconds.
    #[cfg(feature = "fleet")]
    pub(crate) fn look_at(
        &mut self,
        count: usize,
        moment: &Moment,
        racer: impl Fn(usize, u32, f64) -> Option<Racer>,
    ) -> bool {
        self.racers.resize(count, RacerWatch::default());
        for (index, watch) in self.racers.iter_mut().enumerate().filter(|(_, watch)| watch.ending.is_none()) {
            watch.ending = self.laps.and_then(|laps| {
                watch.look(&racer(index, laps, moment.ticks as f64 / moment.hz - watch.seen)?, moment, laps)
            });
        }
        self.is_over(moment.ticks)
    }

    fn is_over(&self, ticks: u64) -> bool {
        let mut endings =
            self.racers.iter().map(|watch| watch.ending).chain(self.trains.iter().map(|watch| watch.ending));
        self.last_tick.is_some_and(|last| ticks >= last) || endings.all(|ending| ending.is_some())
    }

    /// Why the run of the racer or train at an `index` ended, if it has. Trains are counted after the racers.
    pub fn ending(&self, index: usize) -> Option<Ending> {
        match self.racers.get(index) {
            Some(watch) => watch.ending,
            None => self.trains.get(index - self.racers.len())?.ending,
        }
    }

    /// How much of the run is done, from 0 to 1.
    pub fn share_done<H>(&self, sim: &Simulation<H>) -> f64 {
        let of_laps = |racer: &Racer| {
            let (route, laps) = racer.laps()?;
            Some(laps.travelled().abs() / (f64::from(self.laps?) * route.length()))
        };
        let running = sim.racers().iter().zip(&self.racers).filter(|(_, watch)| watch.ending.is_none());
        let by_laps = running.map(|(racer, _)| of_laps(racer).unwrap_or(0.0)).fold(1.0, f64::min);
        by_laps.max(self.last_tick.map_or(0.0, |last| sim.ticks() as f64 / last as f64))
    }
}
