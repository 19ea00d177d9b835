//! Restarting from a checkpoint.

use trackbound::glam::{Vec3, dvec3};
use trackbound::prelude::*;
use trackbound::race::{Gate, Rules};
use trackbound_proof::start;
use trackbound_rapier::RapierHost;

use crate::TICK_RATES;

const CAR: RacerId = RacerId(0);
const RING: &str = "[[track]]\npieces = [{ turn = 180, radius = 60 }, { close = 50 }]\n[[vehicle]]";
const STRAIGHT: &str = "[[track]]\npoints = [[0, 0, 0], [0, 0, -400]]\n[[vehicle]]\nstart = 10";

fn run_until(sim: &mut Simulation<RapierHost>, is_done: impl Fn(&Racer) -> bool) {
    while !is_done(&sim.racers()[0]) {
        assert!(sim.time() < 120.0);
        sim.tick();
    }
}

fn travelled(racer: &Racer) -> f64 {
    racer.laps().unwrap().1.travelled()
}

/// The way back is over half of the circuit, which a teleport would take for a gain.
#[test]
fn a_restart_goes_back_to_the_sector_and_the_clock_runs_on() {
    for hz in TICK_RATES {
        let mut sim = start(RING, hz).unwrap();
        let length = sim.tracks().tracks()[0].length();
        sim.set_rules(Rules::default().with_sectors([50.0])).unwrap();
        run_until(&mut sim, |car| travelled(car) > 0.9 * length);
        let timing = sim.racers()[0].timing().cloned();
        sim.restart_from_checkpoint(CAR).unwrap();
        let car = &sim.racers()[0];
        assert_eq!((car.timing(), car.body().velocity, car.tally().respawns), (timing.as_ref(), Vec3::ZERO, 1));
        assert!(
            (travelled(car) - 50.0).abs() < 0.01 && (car.place(sim.tracks()).unwrap().distance - 50.0).abs() < 0.01
        );

        run_until(&mut sim, |car| car.timing().unwrap().laps() == 1);
        let lap = sim.racers()[0].timing().unwrap().last().unwrap();
        assert!((lap - sim.time()).abs() <= sim.dt(), "{lap} s at {hz} Hz");

        // In the first sector of a later lap, the checkpoint is the line.
        run_until(&mut sim, |car| travelled(car) > length + 30.0);
        sim.restart_from_checkpoint(CAR).unwrap();
        assert!((travelled(&sim.racers()[0]) - length).abs() < 0.01);
        run_until(&mut sim, |car| travelled(car) > length + 30.0);
        assert_eq!(sim.racers()[0].timing().unwrap().laps(), 1);
    }
}

#[test]
fn a_restart_goes_back_to_the_last_gate_also_in_a_saved_game() {
    for hz in TICK_RATES {
        let race = || {
            let mut sim = start(STRAIGHT, hz).unwrap();
            let gates = [100.0, 300.0].map(|at| Gate::new(dvec3(0.0, 0.0, -at), dvec3(0.0, 0.0, -1.0), 9.0));
            sim.set_rules(Rules::default().with_gates(gates)).unwrap();
            sim
        };
        let mut first = race();
        run_until(&mut first, |car| travelled(car) > 50.0);
        first.restart_from_checkpoint(CAR).unwrap();
        assert!((first.racers()[0].body().position.z + 10.0).abs() < 0.1);
        run_until(&mut first, |car| travelled(car) > 200.0);

        let mut sim = race();
        sim.load(&first.save()).unwrap();
        sim.restart_from_checkpoint(CAR).unwrap();
        let car = &sim.racers()[0];
        let one_tick = car.tally().top_speed * sim.dt() as f32;
        assert!((100.0..100.0 + one_tick).contains(&-car.body().position.z) && car.body().velocity == Vec3::ZERO);
        run_until(&mut sim, |car| car.timing().unwrap().laps() == 1);
        assert!((sim.racers()[0].timing().unwrap().last().unwrap() - sim.time()).abs() <= sim.dt());
    }
}

#[test]
fn a_restart_with_nowhere_to_go_is_refused_and_changes_nothing() {
    let mut finished = start(STRAIGHT, 60.0).unwrap();
    run_until(&mut finished, |car| car.finish_time().is_some());
    let roadless = start("[[prop]]\nkind = 'ground'\n[[vehicle]]\nposition = [0, 1, 0]", 60.0).unwrap();
    for (mut sim, cause) in [(finished, "finished"), (roadless, "no road")] {
        let before = sim.save();
        let error = sim.restart_from_checkpoint(CAR).unwrap_err().to_string();
        assert!(error.contains(cause) && sim.save() == before, "{error}");
    }
}
