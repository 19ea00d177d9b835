//! How one vehicle or train fared, up to the end of its own run.

use serde::{Serialize, Serializer};
use trackbound::coaster::{self, Train};
use trackbound::race::Timing;
use trackbound::sim::{Ending, Event, Racer, RunLimit};

use super::Sim;
use super::summary::{MOST_SHOWN, clock, speed};
use super::trains::Riding;
use crate::output::{count, plain, short};

/// The outcomes of a run so far: the vehicles', and then the trains'.
///
/// Each is taken when its own run ends. A vehicle that has finished drives on until the last has, and that is no part of it.
pub struct Outcomes {
    lap_times: Vec<Vec<f64>>,
    ended: Vec<Option<Outcome>>,
}

impl Outcomes {
    pub fn new(sim: &Sim) -> Self {
        let count = sim.racers().len() + sim.ride().trains().len();
        Self { lap_times: vec![Vec::new(); count], ended: (0..count).map(|_| None).collect() }
    }

    /// Notes the tick that has just run, once the `limit` has looked at it.
    pub fn note(&mut self, sim: &Sim, limit: &RunLimit) {
        for &(id, event) in sim.events() {
            if let Event::Lap { time, .. } = event {
                self.lap_times[id.0].push(time);
            }
        }
        for &(id, event) in sim.ride().events() {
            if let coaster::Event::Lap { time, .. } = event {
                self.lap_times[sim.racers().len() + id.0].push(time);
            }
        }
        for index in 0..self.ended.len() {
            if self.ended[index].is_none() && limit.ending(index).is_some() {
                self.ended[index] = Some(self.now(sim, index, limit.ending(index)));
            }
        }
    }

    fn now(&self, sim: &Sim, index: usize, ending: Option<Ending>) -> Outcome {
        let lap_times = self.lap_times[index].clone();
        match sim.racers().get(index) {
            Some(racer) => Outcome {
                label: Some(sim.label(racer.id())),
                ..Outcome::new(racer.name().to_owned(), racer, ending, lap_times)
            },
            None => Outcome::of_train(sim, &sim.ride().trains()[index - sim.racers().len()], ending, lap_times),
        }
    }

    /// All of them once the run is over, with the standings.
    pub fn finish(mut self, sim: &Sim) -> Vec<Outcome> {
        let ended = std::mem::take(&mut self.ended).into_iter().enumerate();
        let mut all: Vec<Outcome> =
            ended.map(|(index, ended)| ended.unwrap_or_else(|| self.now(sim, index, None))).collect();
        for (id, position) in sim.standings().iter().zip(1..) {
            all[id.0].position = Some(position);
        }
        all
    }
}

#[derive(Serialize)]
pub struct Outcome {
    pub name: String,
    /// What tells it from its namesakes.
    #[serde(skip)]
    label: Option<String>,
    #[serde(serialize_with = "ending_or_time_up")]
    ending: Option<Ending>,
    pub laps: usize,
    pub best_lap: Option<f64>,
    lap_times: Vec<f64>,
    /// The last time of each, if the race has more than one.
    sector_times: Vec<Option<f64>>,
    /// In the standings, from 1.
    pub position: Option<usize>,
    pub finish_time: Option<f64>,
    /// Along the track. Going backwards takes from it, and being put back does not.
    travelled: f64,
    pub top_speed: f64,
    pub peak_g: f64,
    pub respawns: u32,
    pub hull_strikes: u32,
    pub barrier_hits: u32,
    #[serde(flatten)]
    pub train: Option<Riding>,
}

impl Outcome {
    pub fn new(name: String, racer: &Racer, ending: Option<Ending>, lap_times: Vec<f64>) -> Self {
        let tally = racer.tally();
        Self {
            name,
            label: None,
            ending,
            laps: lap_times.len(),
            best_lap: racer.timing().and_then(Timing::best),
            sector_times: racer
                .timing()
                .map(Timing::sectors)
                .filter(|times| times.len() > 1)
                .unwrap_or_default()
                .into(),
            position: None,
            finish_time: racer.finish_time(),
            lap_times,
            travelled: racer.laps().map_or(0.0, |(_, laps)| laps.net_distance()),
            top_speed: short(tally.top_speed),
            peak_g: short(tally.peak_g),
            respawns: tally.respawns,
            hull_strikes: tally.hull_strikes,
            barrier_hits: tally.barrier_hits,
            train: None,
        }
    }

    fn of_train(sim: &Sim, train: &Train, ending: Option<Ending>, lap_times: Vec<f64>) -> Self {
        Self {
            name: train.name().to_owned(),
            label: Some(sim.ride().label(train.id())),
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
            train: Riding::of(sim, train.id(), ending),
        }
    }

    /// What a person knows it by.
    pub fn label(&self) -> &str {
        self.label.as_ref().unwrap_or(&self.name)
    }

    /// How far it got, to follow its laps. A shuttle ends where it began, so that is told by what it rode.
    fn distance(&self) -> String {
        match &self.train {
            Some(train) if train.odometer > 2.0 * self.travelled.abs() => {
                format!("{:.0} m there and back", train.odometer)
            }
            _ => format!("{} m", self.travelled.round() as i64),
        }
    }

    pub fn ending(&self) -> &'static str {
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

    pub fn describe(&self) -> String {
        let ending = self.ending();
        let laps = count(self.laps as u64, "lap");
        let progress = if self.laps == 0 && self.travelled.abs() < 0.5 {
            String::new()
        } else {
            format!(": {laps}, {}", self.distance())
        };
        let mut lines = vec![format!("{} {ending}{progress}", plain(self.label()))];
        if let Some(best) = self.best_lap {
            let times: Vec<String> = self.lap_times.iter().take(MOST_SHOWN).copied().map(clock).collect();
            let more = if self.laps > MOST_SHOWN { " …" } else { "" };
            let all = if self.laps > 1 { format!("  ({}{more})", times.join(", ")) } else { String::new() };
            lines.push(format!("  best lap   {}{all}", clock(best)));
        }
        let sectors: Vec<String> =
            self.sector_times.iter().flatten().take(MOST_SHOWN).map(|time| format!("{time:.3}")).collect();
        lines.extend((!sectors.is_empty()).then(|| format!("  sectors    {}", sectors.join(", "))));
        lines.push(format!("  top speed  {}", speed(self.top_speed)));
        lines.push(format!("  peak g     {:.1}", self.peak_g));
        if let Some(train) = &self.train {
            return [lines, train.describe()].concat().join("\n");
        }
        let mishaps =
            [(self.respawns, "respawn"), (self.barrier_hits, "barrier hit"), (self.hull_strikes, "hull strike")];
        lines.push(format!("  {}", mishaps.map(|(number, noun)| count(number, noun)).join(", ")));
        lines.join("\n")
    }
}

fn ending_or_time_up<S: Serializer>(ending: &Option<Ending>, serializer: S) -> Result<S::Ok, S::Error> {
    match ending {
        Some(ending) => ending.serialize(serializer),
        None => serializer.serialize_str("time_up"),
    }
}
