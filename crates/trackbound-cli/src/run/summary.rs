//! How a run went, for a person or for a script.

use serde::Serialize;
use trackbound::fleet::Fleet;

use super::Sim;
use super::outcome::Outcome;
use crate::output::{count, plain};

/// A person is shown this many vehicles, and this many laps of each.
pub const MOST_SHOWN: usize = 8;

#[derive(Serialize)]
pub struct Summary<'a> {
    pub name: &'a str,
    ticks: u64,
    seconds: f64,
    hash: String,
    /// Riders an hour, if there is a station.
    #[serde(skip_serializing_if = "Option::is_none")]
    capacity: Option<f64>,
    vehicles: Vec<Outcome>,
    /// Whether they share a line, or gates, so that the standings mean something.
    #[serde(skip)]
    is_race: bool,
}

impl<'a> Summary<'a> {
    pub fn new(name: &'a str, sim: &Sim, vehicles: Vec<Outcome>, capacity: Option<f64>) -> Self {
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

    pub fn of_fleet(name: &'a str, fleet: &Fleet, vehicles: Vec<Outcome>) -> Self {
        let ticks = fleet.ticks();
        let seconds = fleet.time();
        let hash = format!("{:016x}", fleet.hash());
        Self { name, ticks, seconds, hash, capacity: None, vehicles, is_race: false }
    }

    pub fn vehicle_name(&self, index: usize) -> &str {
        self.vehicles[index].label()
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
            let laps = total(|outcome| outcome.laps as u32);
            let respawns = total(|outcome| outcome.respawns);
            let laps = count(laps, "lap");
            let respawns = count(respawns, "respawn");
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

pub fn speed(speed: f64) -> String {
    format!("{speed:.1} m/s ({:.0} km/h)", speed * 3.6)
}

/// As on a stopwatch: 2:07.350.
pub fn clock(seconds: f64) -> String {
    let thousandths = (seconds * 1000.0).round() as u64;
    format!("{}:{:02}.{:03}", thousandths / 60_000, thousandths / 1000 % 60, thousandths % 1000)
}
