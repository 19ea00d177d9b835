//! A ride and its trains, as a saved game holds them.
//!
//! These types are a file format. A field may be added with a default, and none may be changed or taken away.

use super::device::Phase;
use super::hinge::Turned;
use super::signal::SwitchState;
use super::train::Lap;
use super::{Ride, Train, TrainEntrant};
use crate::Error;
use crate::error::Allowed;
use crate::track::{Network, TrackId};

const SECONDS: Allowed = Allowed(0.0..=1e10, "s");
/// No count of laps or passes comes near the limit of its type.
const COUNT: Allowed = Allowed(-1e9..=1e9, "");
/// A train that has run off an end is put no further past it than this, in metres.
const MOST_OVERRUN: f64 = 1e3;

/// What a ride's trains share.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct SavedRide {
    /// The ride's clock, in seconds. The times of its trains are readings of this.
    clock: f64,
    /// The state of the generator of dwell times. It is signed, as TOML's integers are.
    dwell_seed: i64,
    /// The ride's switches, in order. Any that a saved game lacks stay as they are.
    #[cfg_attr(feature = "serde", serde(default, skip_serializing_if = "Vec::is_empty"))]
    switch: Vec<SavedSwitch>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
struct SavedSwitch {
    /// How many trains the switch has steered, which is its place in its pattern.
    turns: u32,
    /// Whether the switch leads onto the other track.
    thrown: bool,
    /// Whether the switch is to be thrown, once no train has claimed it.
    wanted: bool,
}

#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct SavedTrain {
    track: usize,
    distance: f64,
    velocity: f64,
    laps: u32,
    best_lap: Option<f64>,
    /// How often the train has left each section since its last stop at a station.
    #[cfg_attr(feature = "serde", serde(default))]
    passes: Vec<u32>,
    /// The lap that is under way. A train that was saved without one begins its lap afresh.
    lap: Option<SavedLap>,
    stop: Option<SavedStop>,
    /// The stops after the first, for a train that has come to one before it is clear of another.
    #[cfg_attr(feature = "serde", serde(default, skip_serializing_if = "Vec::is_empty"))]
    later_stops: Vec<SavedStop>,
    /// How far each car has swung or spun.
    #[cfg_attr(feature = "serde", serde(default, skip_serializing_if = "Vec::is_empty"))]
    hinges: Vec<Turned>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
struct SavedLap {
    /// What the ride's clock read when the lap began, in seconds.
    began: f64,
    has_left: bool,
    crossings: i64,
}

/// A station, a holding brake or a lift that a train has stopped at, and has yet to clear.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
struct SavedStop {
    section: usize,
    /// What the ride's clock will read when the dwell is over, in seconds. It is `None` once that is past.
    until: Option<f64>,
    /// Whether the station has sent the train off.
    dispatched: bool,
    /// Whether the train came onto the section backwards.
    #[cfg_attr(feature = "serde", serde(default, skip_serializing_if = "std::ops::Not::not"))]
    backwards: bool,
}

impl SavedTrain {
    pub fn of(train: &Train) -> Self {
        let (track, distance) = train.place();
        let Lap { began, has_left, crossings, home: _, line: _ } = train.lap;
        let mut stops = train.engaged.iter().filter_map(|engaged| {
            let stop =
                SavedStop { section: engaged.section, until: None, dispatched: false, backwards: engaged.way < 0.0 };
            match engaged.phase {
                Phase::Dwelling(until) => Some(SavedStop { until: Some(until), ..stop }),
                Phase::Due => Some(stop),
                Phase::Leaving => Some(SavedStop { dispatched: true, ..stop }),
                _ => None,
            }
        });
        Self {
            track: track.0,
            distance,
            velocity: train.speed,
            laps: train.tally.laps,
            best_lap: train.tally.best_lap,
            passes: train.passes.clone(),
            lap: Some(SavedLap { began, has_left, crossings }),
            stop: stops.next(),
            later_stops: stops.collect(),
            hinges: train.hinges.iter().map(|[_, now]| *now).collect(),
        }
    }

    /// Refuses a train that could not be on a ride with so many `sections`.
    fn check(&self, sections: usize) -> Result<(), Error> {
        COUNT.check("laps", self.laps)?;
        COUNT.check_all("passes", self.passes.iter().copied())?;
        COUNT.check_all("hinges", self.hinges.iter().flat_map(|turned| [turned.angle, turned.rate]))?;
        if let Some(lap) = self.lap {
            SECONDS.check("began", lap.began).map_err(|error| error.within("lap"))?;
            COUNT.check("crossings", lap.crossings as f64).map_err(|error| error.within("lap"))?;
        }
        for stop in self.stops() {
            if stop.section >= sections {
                return Err(Error::invalid("the ride has no such section").within("section").within("stop"));
            }
            SECONDS.check_all("until", stop.until).map_err(|error| error.within("stop"))?;
        }
        Ok(())
    }

    fn stops(&self) -> impl Iterator<Item = SavedStop> {
        self.stop.iter().chain(&self.later_stops).copied()
    }
}

impl Ride {
    /// What the ride's trains share, if it has any trains or switches.
    pub(crate) fn save(&self) -> Option<SavedRide> {
        let states = self.signals.sections.iter().filter_map(|placed| placed.switch_state);
        let of_switch = |SwitchState { junction, turns, wanted, facing: _ }| SavedSwitch {
            turns: turns as u32,
            thrown: self.signals.switches.thrown[junction],
            wanted,
        };
        let saved = SavedRide {
            clock: self.time,
            dwell_seed: self.rng_state.cast_signed(),
            switch: states.map(of_switch).collect(),
        };
        (!self.trains.is_empty() || !saved.switch.is_empty()).then_some(saved)
    }

    /// This ride with its `trains` as they were saved. If nothing was `saved` of the ride, its clock reads `time`.
    pub(crate) fn resumed(
        &self,
        tracks: &Network,
        time: f64,
        saved: Option<&SavedRide>,
        trains: &[SavedTrain],
    ) -> Result<Self, Error> {
        let mut ride = Self { trains: Vec::new(), events: Vec::new(), time, ..self.clone() };
        if let Some(&SavedRide { clock, dwell_seed, ref switch }) = saved {
            SECONDS.check("clock", clock).map_err(|error| error.within("ride"))?;
            ride.time = clock;
            ride.rng_state = dwell_seed.cast_unsigned();
            let states = ride.signals.sections.iter_mut().filter_map(|placed| placed.switch_state.as_mut());
            for (state, saved) in states.zip(switch) {
                COUNT.check("turns", saved.turns).map_err(|error| error.within("switch").within("ride"))?;
                state.turns = saved.turns as usize;
                state.wanted = saved.wanted;
                ride.signals.switches.thrown[state.junction] = saved.thrown;
            }
        }
        for (index, (old, saved)) in self.trains.iter().zip(trains).enumerate() {
            ride.put_down(tracks, old, saved).map_err(|error| error.within_item("train", index))?;
        }
        // A train may claim the block ahead of it only once every train has the blocks that it stands in.
        for (index, saved) in trains.iter().enumerate() {
            for stop in saved.stops() {
                ride.resume_stop(tracks, index, stop);
            }
        }
        ride.events.clear();
        Ok(ride)
    }

    /// Adds an `old` train again, where it was `saved`.
    fn put_down(&mut self, tracks: &Network, old: &Train, saved: &SavedTrain) -> Result<(), Error> {
        saved.check(self.signals.sections.len())?;
        let &SavedTrain { distance, velocity, laps, best_lap, .. } = saved;
        let track = TrackId(saved.track);
        let within = tracks.get(track).filter(|_| distance.is_finite()).map_or(distance, |track| track.wrap(distance));
        let index = self.trains.len();
        self.add_as(old.id, tracks, TrainEntrant { track, distance: within, speed: velocity, ..old.entrant.clone() })?;

        // Whether a station stops the train depends on its passes, so it comes onto its sections again.
        let train = &mut self.trains[index];
        for (passes, &saved) in train.passes.iter_mut().zip(&saved.passes) {
            *passes = saved;
        }
        train.engaged.clear();
        self.enter_starting_sections(tracks, index);

        let train = &mut self.trains[index];
        for (hinge, &turned) in train.hinges.iter_mut().zip(&saved.hinges) {
            *hinge = [turned; 2];
        }
        train.tally.laps = laps;
        train.tally.best_lap = best_lap;
        let is_away = train.engaged.iter().all(|engaged| Some(engaged.section) != old.lap.home);
        let afresh = SavedLap { began: self.time, has_left: is_away, crossings: laps.into() };
        let SavedLap { began, has_left, crossings } = saved.lap.unwrap_or(afresh);
        train.lap = Lap { began, has_left, crossings, home: old.lap.home, line: Some(old.lap_line()) };
        let track = &tracks.tracks()[track.0];
        let is_at_station = saved.stops().any(|stop| !self.signals.sections[stop.section].pauses());
        if has_left && !is_at_station {
            train.excursion.backdate(old.lap.home, track.length());
        }
        if !track.is_closed() && within != distance {
            train.run_off = true;
            train.point.at += (distance - within).clamp(-MOST_OVERRUN, MOST_OVERRUN);
        }
        Ok(())
    }

    /// Takes train number `index` back to the stage that its `stop` had got to.
    fn resume_stop(&mut self, tracks: &Network, index: usize, stop: SavedStop) {
        let SavedStop { section, until, dispatched, backwards } = stop;
        let Some(which) = self.trains[index].engaged.iter().position(|engaged| engaged.section == section) else {
            return;
        };
        if backwards {
            self.trains[index].engaged[which].way = -1.0;
        }
        let engaged = self.trains[index].engaged[which];
        self.trains[index].engaged[which].phase = match until {
            Some(until) => Phase::Dwelling(until),
            None if dispatched && self.may_leave(tracks, index, engaged) => self.send_off(index, section),
            None => Phase::Due,
        };
    }
}
