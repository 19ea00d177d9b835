//! How a run went, for a person or for a script.

use serde::{Serialize, Serializer};
use trackbound::coaster::{Train, TrainId};
use trackbound::fleet::Fleet;
use trackbound::race::Timing;
use trackbound::sim::{Ending, Racer, RunLimit};

use super::Sim;
use super::trains::Riding;
use crate::output::{count, plain, short};

/// A person is shown this many vehicles, and this many laps of each.
const MOST_SHOWN: usize = 8;

#[derive(Serialize)]
pub struct Summary<'a> {
    pub name: &'a str,
    ticks: u64,
    seconds: f64,
    hash: String,
    /// Riders an hour, if there is a station.
    #[serde(skip_serializing_if = "Option::is_none")]
    capacity: Option<f64>,
    vehicles: Vec<Outcome<'a>>,
    /// Whether they share a line, or gates, so that the standings mean something.
    #[serde(skip)]
    is_race: bool,
}

#[derive(Serialize)]
pub struct Outcome<'a> {
    name: String,
    #[serde(serialize_with = "ending_or_time_up")]
    ending: Option<Ending>,
    laps: usize,
    best_lap: Option<f64>,
    lap_times: Vec<f64>,
    /// The last time of each, if the race has more than one.
    sector_times: Vec<Option<f64>>,
    /// In the standings, from 1.
    position: Option<usize>,
    finish_time: Option<f64>,
    /// Along the track. Going backwards takes from it.
    travelled: f64,
    top_speed: f64,
    peak_g: f64,
    respawns: u32,
    hull_strikes: u32,
    barrier_hits: u32,
    #[serde(flatten)]
    train: Option<Riding<'a>>,
}

impl<'a> Summary<'a> {
    pub fn new(
        name: &'a str,
        sim: &'a Sim,
        finish: &RunLimit,
        mut lap_times: Vec<Vec<f64>>,
        capacity: Option<f64>,
    ) -> Self {
        let mut positions = vec![0; sim.racers().len()];
        sim.standings().iter().zip(1..).for_each(|(id, position)| positions[id.0] = position);
        let outcome = |(index, (racer, lap_times)): (usize, (&Racer, Vec<f64>))| Outcome {
            position: Some(positions[index]),
            ..Outcome::new(racer.name().to_owned(), racer, finish.ending(index), lap_times)
        };
        let of_train = |(index, (train, lap_times)): (usize, (&'a Train, Vec<f64>))| {
            let riding = Riding::of(sim, TrainId(index));
            Outcome {
                name: train.name().to_owned(),
                ending: finish.ending(sim.racers().len() + index),
                laps: lap_times.len(),
                best_lap: train.tally().best_lap,
                sector_times: Vec::new(),
                position: None,
                finish_time: None,
                lap_times,
                travelled: train.travelled(),
                top_speed: train.tally().top_speed,
                peak_g: sim.comfort(TrainId(index)).map_or(0.0, |watch| watch.peak()),
                respawns: 0,
                hull_strikes: 0,
                barrier_hits: 0,
                train: riding,
            }
        };
        let trains = sim.ride().trains().iter().zip(lap_times.split_off(sim.racers().len())).enumerate().map(of_train);
        let vehicles = sim.racers().iter().zip(lap_times).enumerate().map(outcome).chain(trains).collect();
        let is_race = sim.racers().len() > 1 && (sim.rules().line.is_some() || !sim.rules().gates.is_empty());
        Self {
            name,
            ticks: sim.ticks(),
            seconds: sim.time(),
            hash: format!("{:016x}", sim.hash()),
            capacity,
            vehicles,
            is_race,
        }
    }

    pub fn of_fleet(name: &'a str, fleet: &Fleet, vehicles: Vec<Outcome<'a>>) -> Self {
        let (ticks, seconds, hash) = (fleet.ticks(), fleet.time(), format!("{:016x}", fleet.hash()));
        Self { name, ticks, seconds, hash, capacity: None, vehicles, is_race: false }
    }

    pub fn vehicle_name(&self, index: usize) -> &str {
        &self.vehicles[index].name
    }

    /// The headline figures of one vehicle, each with its name.
    pub fn figures(&self, index: usize) -> Vec<(&'static str, String)> {
        let of = &self.vehicles[index];
        let mut figures = vec![
            of.best_lap.map_or(("Result", of.ending().to_owned()), |best| ("Best lap", clock(best))),
            ("Top speed", speed(of.top_speed)),
            ("Peak load", format!("{:.1} g", of.peak_g)),
        ];
        let field = self.vehicles.iter().filter(|other| other.position.is_some()).count();
        figures.extend(of.position.filter(|_| self.is_race).map(|place| ("Position", format!("{place} of {field}"))));
        let mishaps = [("Respawns", of.respawns), ("Barrier hits", of.barrier_hits), ("Hull strikes", of.hull_strikes)];
        match &of.train {
            Some(train) => figures.push(("Vertical g", train.vertical())),
            None => figures.extend(mishaps.map(|(name, count)| (name, count.to_string()))),
        }
        figures.extend(
            self.capacity.filter(|_| of.train.is_some()).map(|riders| ("Riders an hour", format!("{riders:.0}"))),
        );
        figures
    }

    pub fn describe(&self) -> String {
        let mut lines = vec![format!("{}: {} in {}", plain(self.name), clock(self.seconds), count(self.ticks, "tick"))];
        lines.extend(self.vehicles.iter().take(MOST_SHOWN).map(Outcome::describe));
        if let Some(rest) = self.vehicles.get(MOST_SHOWN..).filter(|rest| !rest.is_empty()) {
            let total = |of: fn(&Outcome) -> u32| rest.iter().map(|outcome| u64::from(of(outcome))).sum::<u64>();
            let (laps, respawns) = (total(|outcome| outcome.laps as u32), total(|outcome| outcome.respawns));
            let (laps, respawns) = (count(laps, "lap"), count(respawns, "respawn"));
            lines.push(format!(
                "and {} more, with {laps} and {respawns} between them; --json lists them all",
                rest.len()
            ));
        }
        let mut placed: Vec<_> =
            self.vehicles.iter().filter(|_| self.is_race).filter_map(|of| Some((of.position?, of))).collect();
        placed.sort_by_key(|placed| placed.0);
        let standing = |(position, of): &(usize, &Outcome)| {
            format!(
                "  {position}. {}{}",
                plain(&of.name),
                of.finish_time.map(|time| format!("  {}", clock(time))).unwrap_or_default()
            )
        };
        lines.extend(
            self.is_race
                .then(|| "standings".to_owned())
                .into_iter()
                .chain(placed.iter().take(2 * MOST_SHOWN).map(standing)),
        );
        lines.extend(self.capacity.map(|riders| format!("capacity: {riders:.0} riders an hour")));
        lines.join("\n")
    }
}

impl Outcome<'_> {
    pub fn new(name: String, racer: &Racer, ending: Option<Ending>, lap_times: Vec<f64>) -> Self {
        let tally = racer.tally();
        Self {
            name,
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
            travelled: racer.laps().map_or(0.0, |(_, laps)| laps.travelled()),
            top_speed: short(tally.top_speed),
            peak_g: short(tally.peak_g),
            respawns: tally.respawns,
            hull_strikes: tally.hull_strikes,
            barrier_hits: tally.barrier_hits,
            train: None,
        }
    }

    fn ending(&self) -> &'static str {
        match self.ending {
            Some(Ending::Finished) => "finished",
            None => "ran until the time was up",
            Some(Ending::Reversed) => "ran out of track backwards",
            Some(Ending::Stopped) => "came to rest",
            Some(Ending::Fell) => "fell off",
            Some(_) => "got no further",
        }
    }

    fn describe(&self) -> String {
        let ending = self.ending();
        let laps = count(self.laps as u64, "lap");
        let progress = if self.laps == 0 && self.travelled.abs() < 0.5 {
            String::new()
        } else {
            format!(": {laps}, {} m", self.travelled.round() as i64)
        };
        let mut lines = vec![format!("{} {ending}{progress}", plain(&self.name))];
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

fn speed(speed: f64) -> String {
    format!("{speed:.1} m/s ({:.0} km/h)", speed * 3.6)
}

/// As on a stopwatch: 2:07.350.
fn clock(seconds: f64) -> String {
    let thousandths = (seconds * 1000.0).round() as u64;
    format!("{}:{:02}.{:03}", thousandths / 60_000, thousandths / 1000 % 60, thousandths % 1000)
}
