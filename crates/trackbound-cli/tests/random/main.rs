//! `check` against `run`, on seeded random coasters and roads.
//!
//! `RANDOM_SCENES=1000 cargo test --test random -- --nocapture` tries that many of each, and prints what it found.

mod coasters;
#[path = "../command/desk.rs"]
#[expect(dead_code, reason = "the other tests of the command use the rest")]
mod desk;
mod dice;
mod roads;

use std::collections::BTreeMap;

use desk::Desk;
use dice::Dice;
use serde_json::Value;

const LAPS: f64 = 3.0;

/// What became of the scenes of one kind.
#[derive(Debug, Default)]
struct Tally {
    clean: u32,
    ran_well: u32,
    /// Of those that ran well: how many were faulted too, and how many for each kind of fault.
    faulted_too: u32,
    kinds: BTreeMap<String, u32>,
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

/// Checks and runs scenes from a `generator`, and gives the tally. A scene that cannot be built does not count.
fn survey(generator: fn(&mut Dice) -> String) -> Tally {
    let count = std::env::var("RANDOM_SCENES").map_or(36, |count| count.parse().unwrap());
    let desk = Desk::new();
    let mut tally = Tally::default();
    let built = (0..).filter_map(|seed| {
        let scene = generator(&mut Dice::new(seed));
        desk.write("a.toml", &scene);
        let info: Value = serde_json::from_slice(&desk.run("info a.toml --json").stdout).ok()?;
        Some((seed, scene, number(&info["tracks"][0]["length"])))
    });
    for (seed, scene, length) in built.take(count) {
        let check: Value = serde_json::from_slice(&desk.run("check a.toml --json").stdout).expect(&scene);
        let faults = check["faults"].as_array().unwrap();
        let run = desk.json("run a.toml --laps 3");
        let is_well = run["vehicles"].as_array().unwrap().iter().all(|outcome| ran_well(outcome, length));
        assert!(is_well || !faults.is_empty(), "seed {seed} checks clean, and gives {run}:\n{scene}");
        if let Ok(folder) = std::env::var("DUMP") {
            std::fs::write(
                format!("{folder}/{}{seed}-{is_well}.toml", if scene.contains("coaster") { "c" } else { "r" }),
                format!("{scene}\n# {check}"),
            )
            .unwrap();
        }
        tally.clean += u32::from(faults.is_empty());
        tally.ran_well += u32::from(is_well);
        if is_well && !faults.is_empty() {
            tally.faulted_too += 1;
            let mut kinds: Vec<&str> = faults.iter().map(|fault| fault["kind"].as_str().unwrap()).collect();
            kinds.sort_unstable();
            kinds.dedup();
            for kind in kinds {
                *tally.kinds.entry(kind.to_owned()).or_default() += 1;
            }
        }
    }
    println!("of {count}: {tally:?}");
    assert!(tally.clean > 0 && (tally.ran_well as usize) < count, "the scenes are all of one sort: {tally:?}");
    tally
}

#[test]
fn a_coaster_that_checks_clean_runs_well() {
    survey(coasters::scene);
}

#[test]
fn a_road_that_checks_clean_runs_well() {
    survey(roads::scene);
}
