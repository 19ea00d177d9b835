//! Fields of sixteen, with the quickest at the back.

use trackbound::race::Rules;
use trackbound::sim::Event;
use trackbound::track::TrackId;
use trackbound::vehicle::Event::BarrierHit;
use trackbound::vehicle::{Settings, Start};

use crate::*;

const FIELD: usize = 16;
const LAPS: u32 = 3;
/// A bump or a barrier hit is hard at this closing speed, in m/s.
const HARD: f32 = 3.0;
/// Blows that follow each other within this many seconds are one contact.
const ONE_CONTACT: f64 = 0.2;

/// A magnetic circuit with a half-pipe and both sides of a pipe, for craft that do 250 m/s.
const PIPES: &str = "[[track]]
magnet = true
width = 40
pieces = [
  { straight = 600 }, { straight = 200, section = { half_pipe = 16 } }, { turn = 90, radius = 400 },
  { straight = 200, section = { inside = 14 } }, { turn = 90, radius = 400 },
  { straight = 200, section = 'flat', width = 40 }, { straight = 700 },
  { straight = 200, section = { outside = 10 } }, { turn = 90, radius = 450 },
  { straight = 200, section = 'flat', width = 40 }, { close = 350 },
]
[[vehicle]]
preset = 'hover'
[vehicle.set]
engine = { force = 30000, power = 7e6 }
drag_area = 0.6
steering.cornering = 150
brakes.force = 40000
helm.air_brake_cornering = 60
";

fn built_in(name: &str) -> Stage {
    Document::built_in(name).unwrap().build().unwrap()
}

/// Spearman's rank correlation of two lists that have no ties.
fn rank_correlation(first: &[f64], second: &[f64]) -> f64 {
    let rank = |list: &[f64], index: usize| list.iter().filter(|&&other| other < list[index]).count() as f64;
    let count = first.len() as f64;
    let squares: f64 = (0..first.len()).map(|index| (rank(first, index) - rank(second, index)).powi(2)).sum();
    1.0 - 6.0 * squares / (count * (count * count - 1.0))
}

/// Races a field of vehicles with these `settings`, whose skills rise evenly over a range from the front of the grid.
/// It says whether the race was sorted and clean at every tick rate.
fn race(name: &str, stage: &Stage, settings: &Settings, [least, most]: [f32; 2]) -> bool {
    let entrant = |slot: usize| {
        let skill = least + (most - least) * slot as f32 / (FIELD - 1) as f32;
        Entrant::new(settings.clone(), stage.entrants[0].start).with_skill(skill)
    };
    let mut stage = with_entrants(stage, (0..FIELD).map(entrant));
    stage.rules = Rules::default().with_countdown(1.0).with_laps(LAPS);
    let stage = stage.with_grid().unwrap();
    let alone = |entrant: &Entrant| {
        let entrant =
            Entrant::new(entrant.settings.clone(), stage.entrants[0].start).with_skill(entrant.skill.unwrap());
        lap(&mut Simulation::new(RapierHost::new(), with_entrants(&stage, [entrant]), 30.0).unwrap())
    };
    let times_alone: Vec<f64> = stage.entrants.iter().map(alone).collect();
    let quickest = (0..FIELD).min_by(|&a, &b| times_alone[a].total_cmp(&times_alone[b])).unwrap();

    let mut passes = true;
    for hz in TICK_RATES {
        let mut sim = Simulation::new(RapierHost::new(), stage.clone(), hz).unwrap();
        let mut hard = [0; FIELD];
        let mut last_hard = [f64::MIN; FIELD];
        let mut boosts = 0;
        while !sim.is_race_over() && sim.time() < 3.0 * f64::from(LAPS) * times_alone[0] {
            sim.tick();
            boosts += sim.racers().iter().filter(|racer| racer.controls().boost > 0.0).count();
            for (racer, event) in sim.events() {
                let is_hard = matches!(*event, Event::Bump { speed, .. } | Event::Vehicle(BarrierHit { speed, .. }) if speed > HARD);
                if is_hard {
                    hard[racer.0] += u32::from(sim.time() > last_hard[racer.0] + ONE_CONTACT);
                    last_hard[racer.0] = sim.time();
                }
            }
        }
        let times: Vec<f64> = sim.racers().iter().map(|racer| racer.finish_time().unwrap_or(f64::MAX)).collect();
        let correlation = rank_correlation(&times, &times_alone);
        let place = sim.standing(sim.racers()[quickest].id()).unwrap();
        let respawns: u32 = sim.racers().iter().map(|racer| racer.tally().respawns).sum();
        let most_hard = *hard.iter().max().unwrap();
        let all_hard: u32 = hard.iter().sum();
        println!("{name} at {hz} Hz: correlation {correlation:.2}, the quickest is {place}, {respawns} respawns");
        println!("  {all_hard} hard contacts and at most {most_hard} each, {:.0} s of boost", boosts as f64 / hz);
        passes &= correlation >= 0.8 && place <= 3 && respawns == 0 && most_hard < LAPS;
    }
    passes
}

#[test]
fn the_quickest_comes_through_in_the_village() {
    assert!(race("village", &built_in("village"), &Settings::grip(), [0.25, 1.0]));
}

#[test]
fn the_quickest_comes_through_upside_down() {
    assert!(race("inversion", &built_in("inversion"), &Settings::grip(), [0.25, 1.0]));
}

#[test]
fn the_quickest_comes_through_in_pipes() {
    let stage = stage(PIPES);
    assert!(race("pipes", &stage, &stage.entrants[0].settings, [0.7, 0.99]));
}

/// `CIRCUIT` may name any file of a track.
#[test]
fn the_quickest_comes_through_on_a_circuit() {
    let mut stage = match std::env::var("CIRCUIT") {
        Ok(path) => Document::read(&path).unwrap().build().unwrap(),
        Err(_) => stage(CIRCUIT),
    };
    stage.entrants = vec![Entrant::new(Settings::grip(), Start::at(TrackId(0), 0.0))];
    assert!(race("circuit", &stage, &Settings::grip(), [0.25, 1.0]));
}
