//! The automatic driver in races: alone, in packs, among obstacles and in a designer's hands.
//!
//! `cargo test --test opponents -- --nocapture` prints the figures.

mod alone;
mod designers;
mod packs;
mod surveys;
mod ways;

use trackbound::race::Entrant;
use trackbound::scene::Stage;
use trackbound::sim::{Racer, Simulation};
use trackbound_io::Document;
use trackbound_rapier::RapierHost;

type Sim = Simulation<RapierHost>;

const TICK_RATES: [f64; 4] = [30.0, 60.0, 120.0, 240.0];
/// A lap that has taken this many seconds will never end.
const LONGEST_LAP: f64 = 500.0;

/// About 1.3 km, with bends both ways.
const CIRCUIT: &str = "[[track]]
closed = true
points = [
  { at = [0, 0, 0] }, { at = [0, 0, -150] }, { at = [40, 0, -260] }, { at = [140, 0, -250] }, { at = [160, 0, -160] },
  { at = [260, 0, -140] }, { at = [330, 0, -40] }, { at = [280, 0, 90] }, { at = [150, 0, 60] }, { at = [50, 0, 100] },
]
";

fn stage(scene: &str) -> Stage {
    Document::parse("scene.toml", scene).unwrap().build().unwrap()
}

fn start(scene: &str, hz: f64) -> Sim {
    Simulation::new(RapierHost::new(), stage(scene), hz).unwrap()
}

fn with_entrants(stage: &Stage, entrants: impl IntoIterator<Item = Entrant>) -> Stage {
    let mut stage = stage.clone();
    stage.entrants = entrants.into_iter().collect();
    stage
}

fn run(sim: &mut Sim, seconds: f64) -> &mut Sim {
    for _ in 0..(seconds * sim.hz()).round() as u64 {
        sim.tick();
    }
    sim
}

/// Runs until the first racer has done a lap, and calls `watch` after each tick. It gives the time, unless the lap never ends.
fn lap_watching(sim: &mut Sim, mut watch: impl FnMut(&mut Sim)) -> Option<f64> {
    while sim.racers()[0].timing()?.laps() == 0 {
        sim.tick();
        watch(sim);
        if sim.time() > LONGEST_LAP {
            return None;
        }
    }
    sim.racers()[0].timing()?.last()
}

fn lap(sim: &mut Sim) -> f64 {
    lap_watching(sim, |_| {}).expect("the lap should end")
}

/// The time of a lap of a `scene`, which must have no mishap.
#[track_caller]
fn clean_lap(scene: &str, hz: f64) -> f64 {
    let mut sim = start(scene, hz);
    let time = lap(&mut sim);
    assert_eq!(mishaps(&sim.racers()[0]), 0, "at {hz} Hz: {:?} in\n{scene}", sim.racers()[0].tally());
    time
}

/// How many barrier hits, hull strikes and respawns a racer has had.
fn mishaps(racer: &Racer) -> u32 {
    let tally = racer.tally();
    tally.barrier_hits + tally.hull_strikes + tally.respawns
}
