//! `check` against `run`, on seeded random coasters and roads.
//!
//! `RANDOM_SCENES=1000 cargo test --test random -- --nocapture` tries that many of each, and prints what it found.
//! `FIRST_SEED` chooses other scenes.

mod coasters;
mod cures;
#[path = "../command/desk.rs"]
#[expect(dead_code, reason = "the other tests of the command use the rest")]
mod desk;
mod dice;
mod line;
mod roads;

use std::collections::{BTreeMap, BTreeSet};

use desk::Desk;
use dice::Dice;
use serde_json::Value;

const LAPS: f64 = 3.0;

/// What became of the scenes of one kind.
#[derive(Debug, Default)]
struct Tally {
    clean: u32,
    ran_well: u32,
    /// Of those that ran well, how many have a fault.
    faulted: u32,
    /// Of those that ran well, how many have a track through itself, a prop or the ground, as brute force confirms.
    obstructed: u32,
    /// Of those that ran well, how many have any other fault, and how many have each kind.
    faulted_otherwise: u32,
    kinds: BTreeMap<String, u32>,
    /// For each kind of fault, how many cures were applied, and the seeds of those that left the fault there.
    cures: BTreeMap<String, (u32, Vec<u64>)>,
}

/// Whether the cure of a `fault` of the scene `a.toml` clears it. It is `None` if the cure gives no number to go by.
fn is_cured(desk: &Desk, fault: &Value, rows: &[line::Row]) -> Option<bool> {
    let mut scene = desk.read("a.toml").parse().unwrap();
    cures::apply(&mut scene, fault, rows)?;
    desk.write("cured.toml", &scene.to_string());
    Some(!desk.faults("cured.toml").iter().any(|later| cures::is_same(fault, later)))
}

fn number(value: &Value) -> f64 {
    value.as_f64().unwrap_or_else(|| panic!("{value} is no number"))
}

/// Whether a vehicle or a train did its laps of a track of this `length` with no mishap of any kind.
fn ran_well(outcome: &Value, length: f64) -> bool {
    let mishaps = ["respawns", "hull_strikes", "barrier_hits", "overruns", "collisions"];
    let is_untouched = mishaps.iter().all(|key| outcome[key].as_u64().unwrap_or(0) == 0);
    let is_comfortable = outcome["discomfort"].as_array().is_none_or(Vec::is_empty);
    let has_finished = outcome["ending"] == "finished";
    // A lap ends within a tick of its line, and on an open road each of the three does.
    let slack = LAPS * (number(&outcome["top_speed"]) / 60.0 + 0.1);
    let is_true = number(&outcome["laps"]) == LAPS && (number(&outcome["travelled"]) - LAPS * length).abs() < slack;
    assert!(is_true || !has_finished || !is_untouched, "a track of {length} m gave {outcome}");
    has_finished && is_untouched && is_comfortable
}

impl Tally {
    /// Checks, runs and cures the scene `a.toml`, which came from this `seed` and has a track of this `length`.
    fn add(&mut self, desk: &Desk, seed: u64, length: f64) {
        let scene = desk.read("a.toml");
        let faults = desk.faults("a.toml");
        let run = desk.json("run a.toml --laps 3");
        let is_well = run["vehicles"].as_array().unwrap().iter().all(|outcome| ran_well(outcome, length));
        assert!(is_well || !faults.is_empty(), "seed {seed} checks clean, and gives {run}:\n{scene}");
        self.clean += u32::from(faults.is_empty());
        self.ran_well += u32::from(is_well);
        if faults.is_empty() {
            return;
        }

        let rows = line::rows(desk);
        let mut is_obstructed = false;
        let mut others = BTreeSet::new();
        for fault in &faults {
            let kind = fault["kind"].as_str().unwrap();
            match line::confirms(&rows, &scene.parse().unwrap(), kind, number(&fault["distance"])) {
                Some(true) => is_obstructed = true,
                _ => _ = others.insert(kind),
            }
            if let Some(is_cleared) = is_cured(desk, fault, &rows) {
                let (applied, failed) = self.cures.entry(kind.to_owned()).or_default();
                *applied += 1;
                failed.extend((!is_cleared).then_some(seed));
            }
        }
        if is_well {
            self.obstructed += u32::from(is_obstructed);
            self.faulted += 1;
            self.faulted_otherwise += u32::from(!others.is_empty());
            for kind in others {
                *self.kinds.entry(kind.to_owned()).or_default() += 1;
            }
        }
    }
}

/// Tries scenes from a `generator`. One that cannot be built does not count.
fn survey(generator: fn(&mut Dice) -> String) {
    let count = std::env::var("RANDOM_SCENES").map_or(36, |count| count.parse().unwrap());
    let first_seed = std::env::var("FIRST_SEED").map_or(0, |seed| seed.parse().unwrap());
    let desk = Desk::new();
    let mut tally = Tally::default();
    let built = (first_seed..).filter_map(|seed| {
        desk.write("a.toml", &generator(&mut Dice::new(seed)));
        let info: Value = serde_json::from_slice(&desk.run("info a.toml --json").stdout).ok()?;
        Some((seed, number(&info["tracks"][0]["length"])))
    });
    for (seed, length) in built.take(count) {
        tally.add(&desk, seed, length);
    }
    println!("of {count}: {tally:?}");
    assert!(tally.clean > 0 && (tally.ran_well as usize) < count, "the scenes are all of one sort");
    assert!(tally.cures.values().all(|(_, failed)| failed.is_empty()), "a cure left its fault");
}

#[test]
fn a_coaster_that_checks_clean_runs_well_and_each_cure_clears_its_fault() {
    survey(coasters::scene);
}

#[test]
fn a_road_that_checks_clean_runs_well_and_each_cure_clears_its_fault() {
    survey(roads::scene);
}

#[test]
fn cures_clear_the_faults_of_scenes_that_were_made_to_have_them() {
    let road = |pieces: &str| format!("[[track]]\npieces = [{{ straight = 200 }}, {pieces}, {{ straight = 300 }}]");
    let scenes = [
        include_str!("../files/check/buried-road.toml").to_owned(),
        include_str!("../files/check/gates.toml").to_owned(),
        include_str!("../files/check/jump.toml").to_owned(),
        include_str!("../files/check/jump-on-crest.toml").to_owned(),
        include_str!("../files/check/prop-on-road.toml").to_owned(),
        include_str!("../files/check/turn-rise.toml").to_owned(),
        include_str!("../files/check/underground.toml").to_owned(),
        include_str!("../files/rides/no-lift.toml").to_owned(),
        include_str!("../files/rides/three-trains.toml").to_owned(),
        road("{ pitch = -10, radius = 60 }, { straight = 30 }, { pitch = 10, radius = 40 }"),
        road("{ pitch = 20, radius = 200 }, { pitch = -20, radius = 50, ease = 0 }"),
        road("{ dip = 4, length = 50 }"),
        road("{ straight = 25, rise = 3 }"),
        road("{ straight = 60, shift = 8, ease = 3 }"),
        road("{ turn = 40, radius = 80, ease = 0 }, { turn = -40, radius = 90, ease = 1 }"),
        road("{ turn = 100, radius = 5 }"),
    ];
    let desk = Desk::new();
    for scene in scenes {
        desk.write("a.toml", &scene);
        let faults = desk.faults("a.toml");
        assert!(!faults.is_empty(), "{scene}");
        for fault in faults.iter().filter(|fault| fault["kind"] != "hull_strike") {
            assert_eq!(is_cured(&desk, fault, &line::rows(&desk)), Some(true), "{fault}\n{scene}");
        }
    }
}
