//! A snapshot, a restore and a rollback, with 16 cars racing each other.

mod timing;

use std::hint::black_box;

use trackbound::curve::Spline;
use trackbound::glam::dvec3;
use trackbound::race::Entrant;
use trackbound::scene::Stage;
use trackbound::sim::Simulation;
use trackbound::track::{Network, Track, TrackId};
use trackbound::vehicle::{Settings, Start};
use trackbound_rapier::RapierHost;

const ROUNDS: usize = 15;
const REPEATS: u32 = 500;

fn main() -> Result<(), trackbound::Error> {
    let corners =
        [[0.0, 0.0, 0.0], [0.0, 6.0, -400.0], [300.0, 0.0, -500.0], [500.0, 9.0, -200.0], [250.0, 0.0, 150.0]];
    let road = Track::builder(&Spline::new(&corners.map(|[x, y, z]| dvec3(x, y, z)), true)?).build()?;
    let mut sim = Simulation::new(RapierHost::new(), Stage::new(Network::new([road])), 60.0)?;
    for car in 0..16_u8 {
        let start = Start::at(TrackId(0), 200.0 - 9.0 * f64::from(car));
        sim.add_racer(
            Entrant::new(Settings::grip(), start).with_skill(f32::from(car % 4) / 3.0).with_name(format!("car {car}")),
        )?;
    }
    let round = |_| {
        for _ in 0..120 {
            sim.tick();
        }
        let saved = sim.snapshot();
        let each = |nanoseconds: f64| nanoseconds / 1000.0 / f64::from(REPEATS);
        let both = timing::nanoseconds(|| (0..REPEATS).for_each(|_| sim.restore(black_box(&sim.snapshot()))));
        let mut roll_back = |keeps: bool| {
            let once = |_| {
                sim.restore(&saved);
                for _ in 0..8 {
                    black_box(keeps.then(|| sim.snapshot()));
                    sim.tick();
                }
            };
            timing::nanoseconds(|| (0..REPEATS).for_each(once))
        };
        [both, roll_back(false), roll_back(true)].map(each)
    };
    let rounds: Vec<[f64; 3]> = (0..ROUNDS).map(round).collect();
    println!("16 solid cars: median and range of {ROUNDS} rounds of {REPEATS}");
    for (index, what) in ["a snapshot and a restore", "a restore and 8 ticks", "the same, with a snapshot at each"]
        .into_iter()
        .enumerate()
    {
        println!("{what:36} {} µs", timing::spread(rounds.iter().map(|round| round[index]), 1));
    }
    Ok(())
}
