//! How one vehicle or train fared, up to the end of its own run.

use serde::{Serialize, Serializer};
use trackbound::coaster::{self, Train};
use trackbound::race::Timing;
use trackbound::sim::{Ending, Event, Racer, RunLimit, Simulation};

use super::TrainOutcome;
use crate::wording::{count, printable, speed, stopwatch, widened};

/// A person is shown this many lap times, and this many sector times.
const MOST_TIMES_SHOWN: usize = 8;

/// The outcomes of a run so far: the vehicles', and then the trains'.
///
/// Each is taken when its own run ends. A vehicle that has finished drives on until the last has, and that is no part
/// of its outcome.
pub(super) struct Outcomes {
    lap_times: Vec<Vec<f64>>,
    ended: Vec<Option<Outcome>>,
}

impl Outcomes {
    pub fn new<H>(sim: &Simulation<H>) -> Self {
        let count = sim.racers().len() + sim.ride().trains().len();
        Self { lap_times: vec![Vec::new(); count], ended: vec![None; count] }
    }

    /// Takes note of the tick that has just run, once the `limit` has looked at it.
    pub fn observe<H>(&mut self, sim: &Simulation<H>, limit: &RunLimit) {
        for &(id, event) in sim.events() {
            if let Event::Lap { time, .. } = event
                && let Some(index) = sim.racers().iter().position(|racer| racer.id() == id)
            {
                self.lap_times[index].push(time);
            }
        }
        for &(id, event) in sim.ride().events() {
            if let coaster::Event::Lap { time, .. } = event
                && let Some(index) = sim.ride().trains().iter().position(|train| train.id() == id)
            {
                self.lap_times[sim.racers().len() + index].push(time);
            }
        }
        for index in 0..self.ended.len() {
            if self.ended[index].is_none() && limit.ending(index).is_some() {
                self.ended[index] = Some(self.outcome_now(sim, index, limit.ending(index)));
            }
        }
    }

    /// The outcome of the vehicle or the train at an `index`, as things now stand.
    fn outcome_now<H>(&self, sim: &Simulation<H>, index: usize, ending: Option<Ending>) -> Outcome {
        let lap_times = self.lap_times[index].clone();
        match sim.racers().get(index) {
            Some(racer) => Outcome {
                label: sim.label(racer.id()),
                ..Outcome::of_racer(racer.name().to_owned(), racer, ending, lap_times)
            },
            None => Outcome::of_train(sim, &sim.ride().trains()[index - sim.racers().len()], ending, lap_times),
        }
    }

    /// Every outcome once the run is over, with each vehicle's place in the standings.
    pub fn finish<H>(mut self, sim: &Simulation<H>) -> Vec<Outcome> {
        let ended = std::mem::take(&mut self.ended).into_iter().enumerate();
        let mut all: Vec<Outcome> =
            ended.map(|(index, ended)| ended.unwrap_or_else(|| self.outcome_now(sim, index, None))).collect();
        for (id, position) in sim.standings().into_iter().zip(1..) {
            if let Ok(index) = sim.racers().binary_search_by_key(&id, Racer::id) {
                all[index].position = Some(position);
            }
        }
        all
    }
}

/// How one vehicle or train fared in a run.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Outcome {
    /// The name that the scene gives it.
    pub name: String,
    /// What a person knows it by: its name, with a number if others have that name too.
    #[serde(skip)]
    pub label: String,
    /// Why its run ended. It is `None` if the time was up.
    #[serde(serialize_with = "ending_or_time_up")]
    pub ending: Option<Ending>,
    /// How many laps it did.
    pub laps: usize,
    /// The time of its quickest lap, in seconds.
    pub best_lap: Option<f64>,
    /// The time of each of its laps, in seconds.
    pub lap_times: Vec<f64>,
    /// Its last time for each sector, in seconds. It is empty unless the race has more than one sector.
    pub sector_times: Vec<Option<f64>>,
    /// Its place in the standings, from 1. A train has none.
    pub position: Option<usize>,
    /// The time at which it finished the race, in seconds.
    pub finish_time: Option<f64>,
    /// How far along the track it got, in metres. Going backwards takes from this, and being put back does not.
    pub travelled: f64,
    /// Its greatest speed, in m/s.
    pub top_speed: f64,
    /// The greatest load that its riders felt, in g.
    pub peak_g: f64,
    /// How many times it was put back on the road.
    pub respawns: u32,
    /// How many times its hull struck the ground.
    pub hull_strikes: u32,
    /// How many times it hit a barrier.
    pub barrier_hits: u32,
    /// What else there is to say, if it is a train.
    #[serde(flatten)]
    pub train: Option<TrainOutcome>,
}

impl Outcome {
    pub(super) fn of_racer(name: String, racer: &Racer, ending: Option<Ending>, lap_times: Vec<f64>) -> Self {
        let tally = racer.tally();
        let sector_times = racer.timing().map(Timing::sectors).filter(|times| times.len() > 1);
        Self {
            label: name.clone(),
            name,
            ending,
            laps: lap_times.len(),
            best_lap: racer.timing().and_then(Timing::best),
            sector_times: sector_times.unwrap_or_default().into(),
            position: None,
            finish_time: racer.finish_time(),
            lap_times,
            travelled: racer.laps().map_or(0.0, |(_, laps)| laps.net_distance()),
            top_speed: widened(tally.top_speed),
            peak_g: widened(tally.peak_g),
            respawns: tally.respawns,
            hull_strikes: tally.hull_strikes,
            barrier_hits: tally.barrier_hits,
            train: None,
        }
    }

    fn of_train<H>(sim: &Simulation<H>, train: &Train, ending: Option<Ending>, lap_times: Vec<f64>) -> Self {
        Self {
            name: train.name().to_owned(),
            label: sim.ride().label(train.id()),
            ending,
            laps: lap_times.len(),
            best_lap: train.tally().best_lap,
            sector_times: Vec::new(),
            position: None,
            finish_time: None,
            lap_times,
            travelled: train.travelled(),
            top_speed: train.tally().top_speed,
            peak_g: sim.comfort(train.id()).map_or(0.0, |watch| watch.peak()),
            respawns: 0,
            hull_strikes: 0,
            barrier_hits: 0,
            train: TrainOutcome::of(sim, train, ending),
        }
    }

    /// How its run ended, as the rest of a sentence that begins with its name.
    pub fn ending_in_words(&self) -> &'static str {
        match self.ending {
            Some(Ending::Finished) => "finished",
            None => "ran until the time was up",
            Some(Ending::Reversed) => "ran out of track backwards",
            Some(Ending::Stopped) => "came to rest",
            Some(Ending::Fell) => "fell off",
            Some(Ending::Stalled) => "stalled, and rolled back into its station",
            Some(Ending::Deadlock) => "is in a deadlock",
            Some(_) => "got no further",
        }
    }

    /// The outcome as a few lines of text.
    pub fn describe(&self) -> String {
        let mut lines = vec![format!("{} {}{}", printable(&self.label), self.ending_in_words(), self.progress())];
        if let Some(best) = self.best_lap {
            lines.push(format!("  best lap   {}{}", stopwatch(best), self.all_laps()));
        }
        let sectors: Vec<String> =
            self.sector_times.iter().flatten().take(MOST_TIMES_SHOWN).map(|time| format!("{time:.3}")).collect();
        if !sectors.is_empty() {
            lines.push(format!("  sectors    {}", sectors.join(", ")));
        }
        lines.push(format!("  top speed  {}", speed(self.top_speed)));
        lines.push(format!("  peak g     {:.1}", self.peak_g));
        match &self.train {
            Some(train) => lines.extend(train.describe()),
            None => lines.push(format!(
                "  {}, {}, {}",
                count(self.respawns, "respawn"),
                count(self.barrier_hits, "barrier hit"),
                count(self.hull_strikes, "hull strike")
            )),
        }
        lines.join("\n")
    }

    /// The laps and the distance, to follow the ending. It is empty for something that never moved.
    fn progress(&self) -> String {
        let metres = self.travelled.round() as i64;
        if self.laps == 0 && metres == 0 {
            return String::new();
        }
        let laps = count(self.laps, "lap");
        match &self.train {
            // A shuttle ends where it began, so it is told by what it rode.
            Some(train) if train.odometer > 2.0 * self.travelled.abs() => {
                format!(": {laps}, {:.0} m there and back", train.odometer)
            }
            _ => format!(": {laps}, {metres} m"),
        }
    }

    /// The time of each lap, to follow the best. It is empty unless there are several.
    fn all_laps(&self) -> String {
        if self.laps < 2 {
            return String::new();
        }
        let times: Vec<String> = self.lap_times.iter().take(MOST_TIMES_SHOWN).copied().map(stopwatch).collect();
        let more = if self.laps > MOST_TIMES_SHOWN { " …" } else { "" };
        format!("  ({}{more})", times.join(", "))
    }
}

fn ending_or_time_up<S: Serializer>(ending: &Option<Ending>, serializer: S) -> Result<S::Ok, S::Error> {
    match ending {
        Some(ending) => ending.serialize(serializer),
        None => serializer.serialize_str("time_up"),
    }
}
