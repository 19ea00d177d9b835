//! The test for a catch, among 100 rails and among 10,000 that stand as thickly.

mod timing;

use std::hint::black_box;

use trackbound::curve::Spline;
use trackbound::glam::{DVec3, dvec3};
use trackbound::grind::{GrindSettings, Grinder, Rider};
use trackbound::track::{Kind, Network, Track};

const ROUNDS: usize = 15;
const RIDERS: usize = 20_000;
/// Each rail has a square of this side to itself, in metres.
const PLOT: f64 = 12.0;

/// Numbers from 0 to 1.
fn dice(mut seed: u64) -> impl FnMut() -> f64 {
    move || {
        seed = seed.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (seed >> 11) as f64 / (1_u64 << 53) as f64
    }
}

/// Rails of about 10 m, half of them bent, and riders at their height who are scattered all over the park.
fn park(side: u32) -> Result<(Network, Vec<Rider>), trackbound::Error> {
    let mut roll = dice(side.into());
    let level = |angle: f64| dvec3(angle.cos(), 0.0, angle.sin());
    let rail = |index: u32| {
        let middle = dvec3((index % side).into(), 0.0, (index / side).into()) * PLOT;
        let along = level(7.0 * roll()) * 5.0;
        let bow = along.cross(DVec3::Y) * (0.3 * f64::from(index % 2));
        Track::builder(&Spline::new(&[middle - along, middle + bow, middle + along], false)?)
            .with_kind(Kind::Rail)
            .build()
    };
    let tracks = Network::new((0..side * side).map(rail).collect::<Result<Vec<_>, _>>()?);
    let rider = |_| {
        let position = dvec3(roll(), 0.0, roll()) * PLOT * f64::from(side - 1) + DVec3::Y * (roll() - 0.5);
        Rider::new(position, level(7.0 * roll()) * 15.0)
    };
    Ok((tracks, (0..RIDERS).map(rider).collect()))
}

fn main() -> Result<(), trackbound::Error> {
    let parks = [park(10)?, park(100)?];
    let grinder = Grinder::new(GrindSettings::default())?;
    let mut caught = [0; 2];
    let mut time = |index: usize| {
        let (tracks, riders) = &parks[index];
        caught[index] = 0;
        let test = |rider| grinder.candidates(black_box(rider), tracks, 1.0 / 60.0, |_| caught[index] += 1);
        timing::nanoseconds(|| riders.iter().for_each(test)) / RIDERS as f64
    };
    let rounds: Vec<[f64; 2]> = (0..ROUNDS).map(|_| [time(0), time(1)]).collect();
    println!("one test for a catch: median and range of {ROUNDS} rounds of {RIDERS}");
    for (index, count) in [100, 10_000].into_iter().enumerate() {
        let each = rounds.iter().map(|round| round[index]);
        let ratio = rounds.iter().map(|round| round[index] / round[0]);
        println!(
            "{count:6} rails {} ns {} times; {} catch",
            timing::spread(each, 0),
            timing::spread(ratio, 2),
            caught[index]
        );
    }
    Ok(())
}
