//! Fields of sixteen, with the quickest at the back.

use trackbound::race::Rules;
use trackbound::sim::Event;
use trackbound::vehicle::Settings;

use crate::*;

const FIELD: usize = 16;
const LAPS: u32 = 3;
/// A bump or a barrier hit is hard at this closing speed, in m/s.
const HARD: f32 = 3.0;
/// Blows that follow each other within this many seconds are one contact.
const ONE_CONTACT: f64 = 0.2;

fn built_in(name: &str) -> Stage {
    stage(trackbound_io::BUILT_IN.iter().find(|(known, _)| *known == name).unwrap().1)
}

/// Spearman's rank correlation of two lists that have no ties.
fn rank_correlation(first: &[f64], second: &[f64]) -> f64 {
    let rank = |list: &[f64], index: usize| list.iter().filter(|&&other| other < list[index]).count() as f64;
    let count = first.len() as f64;
    let squares: f64 = (0..first.len()).map(|index| (rank(first, index) - rank(second, index)).powi(2)).sum();
    1.0 - 6.0 * squares / (count * (count * count - 1.0))
}

/// Races a field of vehicles with these `settings`, whose skills rise evenly over a range from the front of the grid.
fn race(name: &str, stage: &Stage, settings: &Settings, [least, most]: [f32; 2]) -> bool {
    let entrant = |slot: usize| {
        let skill = least + (most - least) * slot as f32 / (FIELD - 1) as f32;
        Entrant::new(settings.clone(), stage.entrants[0].start).with_skill(skill)
    };
    let mut stage = with_entrants(stage, (0..FIELD).map(entrant));
    stage.rules = Rules::default().with_countdown(1.0).with_laps(LAPS);
    let stage = stage.with_grid().unwrap();
    let alone = |entrant: &Entrant| {
        let entrant = Entrant::new(entrant.settings.clone(), stage.entrants[0].start).with_skill(entrant.skill.unwrap());
        lap(&mut Simulation::new(RapierHost::new(), with_entrants(&stage, [entrant]), 30.0).unwrap())
    };
    let times_alone: Vec<f64> = stage.entrants.iter().map(alone).collect();
    let quickest = (0..FIELD).min_by(|&a, &b| times_alone[a].total_cmp(&times_alone[b])).unwrap();
    let is_verbose = std::env::var("VERBOSE").is_ok();

    let mut passes = true;
    for hz in rates() {
        let mut sim = Simulation::new(RapierHost::new(), stage.clone(), hz).unwrap();
        let mut hard = [0; FIELD];
        let mut last_hard = [f64::MIN; FIELD];
        let mut boosts = 0;
        while !sim.is_race_over() && sim.time() < 3.0 * f64::from(LAPS) * times_alone[0] {
            sim.tick();
            if std::env::var("ORDER").is_ok() && sim.ticks() % (2 * hz as u64) == 0 {
                let lead = sim.racer(sim.standings()[0]).unwrap().laps().unwrap().1.progress();
                let row: Vec<String> = sim.standings().iter().map(|id| { let r = sim.racer(*id).unwrap(); format!("{:x}:{:.0}{:+.0}v{:.0}", id.0, lead - r.laps().unwrap().1.progress(), r.place(sim.tracks()).unwrap().offset, r.body().velocity.length()) }).collect();
                println!("{:.0} {}", sim.time(), row.join(" "));
            }
            boosts += sim.racers().iter().filter(|racer| racer.controls().boost > 0.0).count();
            for (racer, event) in sim.events() {
                use trackbound::vehicle::Event::BarrierHit;
                let is_hard = matches!(*event, Event::Bump { speed, .. } | Event::Vehicle(BarrierHit { speed, .. }) if speed > HARD);
                if is_hard {
                    hard[racer.0] += u32::from(sim.time() > last_hard[racer.0] + ONE_CONTACT);
                    last_hard[racer.0] = sim.time();
                }
                if is_verbose && (is_hard || matches!(event, Event::Respawn { .. })) {
                    let it = sim.racer(*racer).unwrap();
                    println!("{:.2} {} {:.1?} v{:.1} {event:.1?}", sim.time(), racer.0, it.place(sim.tracks()).map(|p| (p.distance, p.offset)), it.body().velocity.length());
                }
            }
        }
        let times: Vec<f64> = sim.racers().iter().map(|racer| racer.finish_time().unwrap_or(f64::MAX)).collect();
        let correlation = rank_correlation(&times, &times_alone);
        let place = sim.standing(sim.racers()[quickest].id()).unwrap();
        let respawns: u32 = sim.racers().iter().map(|racer| racer.tally().respawns).sum();
        let most_hard = *hard.iter().max().unwrap();
        println!(
            "{name} at {hz} Hz: alone {:.1} to {:.1} s, race {:.0} to {:.0} s, correlation {correlation:.2}, the quickest is {place}, {respawns} respawns, \
             {} hard contacts and at most {most_hard} each, {:.0} s of boost",
            times_alone[quickest], times_alone[0], times.iter().copied().fold(f64::MAX, f64::min), times.iter().copied().fold(0.0, f64::max).min(9999.0),
            hard.iter().sum::<u32>(),
            boosts as f64 / hz
        );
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
    let stage = stage(&std::fs::read_to_string("/work/shared/faults/racing/fastest-last.toml").unwrap());
    assert!(race("pipes", &stage, &stage.entrants[0].settings, [0.7, 0.99]));
}

/// `CIRCUIT` may name any file of a track.
#[test]
fn the_quickest_comes_through_on_a_circuit() {
    let mut stage = match std::env::var("CIRCUIT") {
        Ok(path) => Document::read(&path).unwrap().build().unwrap(),
        Err(_) => stage(CIRCUIT),
    };
    stage.entrants = vec![Entrant::new(Settings::grip(), trackbound::vehicle::Start::at(trackbound::track::TrackId(0), 0.0))];
    let preset = std::env::var("PRESET").unwrap_or("grip".into());
    assert!(race("circuit", &stage, &Settings::preset(&preset).unwrap(), [0.25, 1.0]));
}
