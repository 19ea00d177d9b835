//! One driver on an empty road: its pace, and what it does with its vehicle.

use trackbound::sim::{Event, RacerId};
use trackbound::vehicle::{self, PRESETS, Scales, World};

use crate::*;

const CAR: RacerId = RacerId(0);

/// A buggy of a tenth of the size, on a track to match.
const MODEL: &str = "[[track]]
width = 1.5
barriers = 0.15
pieces = [{ straight = 20 }, { turn = 180, radius = 6 }, { straight = 26 }, { close = 4.5 }]

[[vehicle]]
[vehicle.set]
mass = 1.5
centre_of_mass = [0, 0.035, 0]
drag_area = 0.009
wheels = [
  { position = [-0.08, 0.035, -0.13], steer = 1, drive = 0.35, brake = 0.68 },
  { position = [0.08, 0.035, -0.13], steer = 1, drive = 0.35, brake = 0.68 },
  { position = [-0.08, 0.035, 0.13], grip = 1.25, drive = 0.65, brake = 0.32 },
  { position = [0.08, 0.035, 0.13], grip = 1.25, drive = 0.65, brake = 0.32 },
]
'wheels.radius' = 0.035
'wheels.travel' = 0.013
'wheels.droop' = 0.015
'wheels.spring.frequency' = 6.3
hull = { size = [0.18, 0.06, 0.36], centre = [0, 0.05, 0] }
engine = { force = 15, power = 12, braking = 0.75 }
brakes.force = 24
";

fn on_circuit(preset: &str, skill: f32) -> String {
    format!("{CIRCUIT}[[vehicle]]\npreset = '{preset}'\nskill = {skill}")
}

fn planned_time(sim: &Sim) -> f64 {
    let racer = &sim.racers()[0];
    racer.plan().unwrap().lap_time(&World::new(sim.tracks()), racer.vehicle(), 0.0).unwrap()
}

/// How many times the greatest of some `times` is the least, less one.
fn spread(times: [f64; 4]) -> f64 {
    times.into_iter().fold(0.0, f64::max) / times.into_iter().fold(f64::MAX, f64::min) - 1.0
}

#[test]
fn at_its_best_every_preset_is_near_its_plan_at_any_tick_rate() {
    for (name, _) in PRESETS {
        let planned = planned_time(&start(&on_circuit(name, 1.0), 60.0));
        let times = TICK_RATES.map(|hz| clean_lap(&on_circuit(name, 1.0), hz));
        let most_over = times.into_iter().fold(0.0, f64::max) / planned - 1.0;
        println!("{name}: {:+.1}% of its plan, and {:.2}% between rates", 100.0 * most_over, 100.0 * spread(times));
        assert!(most_over < 0.03 && spread(times) < 0.02, "{name}: {times:?} of {planned}");
    }
}

#[test]
fn a_model_laps_alike_at_any_tick_rate() {
    for skill in ["", "skill = 1"] {
        let scene = MODEL.replace("[[vehicle]]", &format!("[[vehicle]]\n{skill}"));
        let times = TICK_RATES.map(|hz| clean_lap(&scene, hz));
        let over = times[0].max(times[3]) / planned_time(&start(&scene, 60.0)) - 1.0;
        println!(
            "a model with `{skill}`: {:+.1}% of its plan, and {:.2}% between rates",
            100.0 * over,
            100.0 * spread(times)
        );
        assert!(spread(times) < 0.02 && (skill.is_empty() || over < 0.03), "{skill}: {times:?}, {over}");
    }
}

#[test]
fn lap_time_falls_steadily_as_skill_rises() {
    for (&(name, _), hz) in PRESETS.iter().flat_map(|preset| TICK_RATES.map(|hz| (preset, hz))) {
        let times = [0.0, 0.2, 0.4, 0.6, 0.8, 1.0].map(|skill| clean_lap(&on_circuit(name, skill), hz));
        assert!(times.is_sorted_by(|slower, quicker| slower > quicker), "{name} at {hz} Hz: {times:?}");
    }
}

#[test]
fn the_racing_line_beats_the_centre_line_and_both_are_clean() {
    for (&(name, _), hz) in PRESETS.iter().flat_map(|preset| TICK_RATES.map(|hz| (preset, hz))) {
        let centre = format!("{CIRCUIT}[[vehicle]]\npreset = '{name}'");
        let [in_lane, racing] = [&centre, &on_circuit(name, 1.0)].map(|scene| clean_lap(scene, hz));
        let planned = planned_time(&start(&centre, hz));
        assert!(
            racing < in_lane && (in_lane / planned - 1.0).abs() < 0.03,
            "{name} at {hz} Hz: {racing}, {in_lane}, {planned}"
        );
    }
}

#[test]
fn a_hairpin_on_a_steep_hill_is_clean() {
    let scene = "[[track]]
        width = 9
        pieces = [{ straight = 300 }, { pitch = -10, radius = 200 }, { straight = 400 }, { turn = 170, radius = 10 }, { straight = 100 }]
        [[vehicle]]
        skill = 1";
    for hz in TICK_RATES {
        clean_lap(scene, hz);
    }
}

/// A corner's speed goes by the square root of the grip, and a straight's hardly changes.
#[test]
fn it_allows_for_grip_that_the_game_has_scaled() {
    for (hz, skill) in TICK_RATES.into_iter().flat_map(|hz| [(hz, ""), (hz, "skill = 1")]) {
        let scene = format!("{CIRCUIT}[[vehicle]]\n{skill}");
        for grip in [0.3_f32, 0.6] {
            let mut sim = start(&scene, hz);
            sim.set_scales(CAR, Scales::default().with_grip(grip));
            let ratio = lap(&mut sim) / clean_lap(&scene, hz);
            assert_eq!(mishaps(&sim.racers()[0]), 0, "{grip} with `{skill}` at {hz} Hz");
            assert!((1.1..1.03 * f64::from(grip).sqrt().recip()).contains(&ratio), "{grip} at {hz} Hz: {ratio}");
        }
    }
}

#[test]
fn a_kart_drifts_for_its_boosts_and_is_quicker_for_it() {
    for hz in TICK_RATES {
        let mut sim = start(&on_circuit("kart", 1.0), hz);
        let mut boosts = 0;
        let is_boost = |(_, event): &&(_, Event)| matches!(event, Event::Vehicle(vehicle::Event::BoostStarted { .. }));
        let time = lap_watching(&mut sim, |sim| boosts += sim.events().iter().filter(is_boost).count()).unwrap();
        let without = clean_lap(&(on_circuit("kart", 1.0) + "\nset.drift.angle = 0"), hz);
        assert!(boosts >= 3 && time < 0.98 * without, "{boosts} boosts and {time} s against {without} at {hz} Hz");
    }
}

#[test]
fn a_hovercraft_corners_on_its_air_brakes_and_is_quicker_for_it() {
    for hz in TICK_RATES {
        let mut sim = start(&on_circuit("hover", 1.0), hz);
        let mut seconds = 0.0;
        let watch = |sim: &mut Sim| {
            let controls = sim.racers()[0].controls();
            seconds += f64::from((controls.left_brake - controls.right_brake).abs()) / hz;
        };
        let time = lap_watching(&mut sim, watch).unwrap();
        let without = clean_lap(&(on_circuit("hover", 1.0) + "\nset.helm.air_brake_cornering = 0"), hz);
        assert!(
            seconds > 1.0 && time < 0.98 * without,
            "{seconds} s of one brake, and {time} s against {without} at {hz} Hz"
        );
    }
}

#[test]
fn steering_round_a_circuit_is_quicker_than_riding_its_barriers() {
    let road =
        "[[track]]\npieces = [{ straight = 200 }, { turn = 180, radius = 60 }, { straight = 220 }, { close = 55 }]\n";
    for preset in ["grip", "drift", "kart", "hover", "maglev"] {
        for hz in [30.0, 60.0, 120.0, 240.0] {
            let steered = lap(&mut start(&format!("{road}[[vehicle]]\npreset = '{preset}'\nskill = 1"), hz));
            let mut sim = start(&format!("{road}[[vehicle]]\npreset = '{preset}'\ndriver = 'player'"), hz);
            sim.set_controls(CAR, vehicle::Controls::default().with_throttle(1.0));
            let ridden = lap(&mut sim);
            println!("{preset} at {hz} Hz: {ridden:.1} s on the barriers, and {steered:.1} s steered");
            assert!(ridden > steered, "{preset} at {hz} Hz: {ridden} s against {steered} s");
        }
    }
}
