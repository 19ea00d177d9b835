//! How a run went, for a person or for a program.

use serde::Serialize;
use trackbound::fleet::Fleet;
use trackbound::host::Host;
use trackbound::sim::Simulation;
use trackbound_io::Rival;

use super::Outcome;
use crate::wording::{count, hash_digits, printable, rounded, stopwatch};

/// A person is shown the outcomes of this many vehicles.
const MOST_OUTCOMES_SHOWN: usize = 8;
/// A person is shown this many places of the standings.
const MOST_PLACES_SHOWN: usize = 16;

/// How a run went.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Summary {
    /// The scene's name.
    pub name: String,
    /// How many ticks were run.
    pub ticks: u64,
    /// The simulated time, in seconds.
    pub seconds: f64,
    /// The [hash](Simulation::hash) after the last tick, in hexadecimal.
    pub hash: String,
    /// The riders that the ride can take in an hour, if it has a station.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub capacity: Option<f64>,
    /// How the first vehicle or train stood against the rival, if there was one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rival: Option<RivalGap>,
    /// The outcome of each vehicle, and then of each train.
    pub vehicles: Vec<Outcome>,
    /// Whether the vehicles share a start line or gates, so that their standings mean something.
    #[serde(skip)]
    pub is_race: bool,
}

/// The time gap to a rival at the end of a run.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct RivalGap {
    /// The rival's name.
    pub name: String,
    /// The gap at the last place that both passed, in seconds. It is positive behind the rival, and `None` if the run was
    /// never on the rival's path.
    pub gap: Option<f64>,
}

impl RivalGap {
    pub(super) fn of(rival: &Rival) -> Self {
        Self { name: rival.ghost().name().to_owned(), gap: rival.gap() }
    }

    fn describe(&self) -> String {
        let name = printable(&self.name);
        match self.gap.map(|gap| rounded(gap, 3)) {
            None => format!("rival: no gap, as the run was never on the path of {name}; is that of another track?"),
            Some(gap) if gap > 0.0 => format!("rival: the run is {gap:.3} s behind {name}"),
            Some(gap) if gap < 0.0 => format!("rival: the run is {:.3} s ahead of {name}", -gap),
            Some(_) => format!("rival: the run is level with {name}"),
        }
    }
}

impl Summary {
    pub(super) fn new<H: Host>(
        name: String,
        sim: &Simulation<H>,
        vehicles: Vec<Outcome>,
        capacity: Option<f64>,
    ) -> Self {
        let is_race = sim.racers().len() > 1 && (sim.rules().line.is_some() || !sim.rules().gates.is_empty());
        let hash = hash_digits(sim.hash());
        Self { name, ticks: sim.ticks(), seconds: sim.time(), hash, capacity, rival: None, vehicles, is_race }
    }

    pub(super) fn of_fleet(name: String, fleet: &Fleet, vehicles: Vec<Outcome>) -> Self {
        let hash = hash_digits(fleet.hash());
        Self {
            name,
            ticks: fleet.ticks(),
            seconds: fleet.time(),
            hash,
            capacity: None,
            rival: None,
            vehicles,
            is_race: false,
        }
    }

    /// The summary, as `trackbound run --json` prints it.
    pub fn to_json(&self) -> serde_json::Value {
        serde_json::json!(self)
    }

    /// The summary as lines of text. A long list of vehicles is cut short, and then ends with the advice on
    /// `how_to_list_all`.
    pub fn describe(&self, how_to_list_all: &str) -> String {
        let heading =
            format!("{}: {} in {}", printable(&self.name), stopwatch(self.seconds), count(self.ticks, "tick"));
        let mut lines = vec![heading];
        let (shown, rest) = self.vehicles.split_at(self.vehicles.len().min(MOST_OUTCOMES_SHOWN));
        lines.extend(shown.iter().map(Outcome::describe));
        if !rest.is_empty() {
            let laps = count(rest.iter().map(|outcome| outcome.laps as u64).sum::<u64>(), "lap");
            let respawns = count(rest.iter().map(|outcome| u64::from(outcome.respawns)).sum::<u64>(), "respawn");
            lines.push(format!("and {} more, with {laps} and {respawns} between them; {how_to_list_all}", rest.len()));
        }
        if self.is_race {
            lines.push("standings".to_owned());
            lines.extend(self.standings());
        }
        lines.extend(self.rival.as_ref().map(RivalGap::describe));
        if let Some(riders) = self.capacity {
            lines.push(format!("capacity: {riders:.0} riders an hour"));
        }
        lines.join("\n")
    }

    /// A line for each of the first places.
    fn standings(&self) -> impl Iterator<Item = String> {
        let mut placed: Vec<_> =
            self.vehicles.iter().filter_map(|outcome| Some((outcome.position?, outcome))).collect();
        placed.sort_by_key(|&(position, _)| position);
        placed.into_iter().take(MOST_PLACES_SHOWN).map(|(position, outcome)| {
            let time = outcome.finish_time.map(|time| format!("  {}", stopwatch(time)));
            format!("  {position}. {}{}", printable(&outcome.name), time.unwrap_or_default())
        })
    }
}
