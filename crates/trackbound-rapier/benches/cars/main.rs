//! The cost of a whole tick for each car, beside other engines' vehicles on the same circuit. `compare/run` adds Bullet and
//! Jolt, by giving `NAME=PROGRAM` for each. Numbers choose how many cars there are, and `strips=N` how fine the mesh is.
//!
//! Every figure includes the driver and the engine's own step. The engines take turns, so that all meet the same machine.

#[path = "../course/mod.rs"]
mod course;
mod heat;
mod ours;
mod outside;
mod rapier;
#[path = "../timing/mod.rs"]
mod timing;

use std::error::Error;

use trackbound::race::Driver;

use course::{HZ, SPEED};
use heat::{Heat, Runner};
use ours::{Hosted, InFleet};
use outside::Outside;
use rapier::Rapier;
use timing::spread;

const COUNTS: [usize; 5] = [1, 100, 1000, 4096, 10_000];
/// With this many, the mesh has 48,000 triangles.
const STRIPS: u32 = 8;
/// The first round is not timed. Each has about this many car-steps, which for 100 cars is more than a lap in all.
const ROUNDS: usize = 16;
const STEPS: usize = 42_000;

fn main() -> Result<(), Box<dyn Error>> {
    let words: Vec<String> = std::env::args().collect();
    let (strips, peers): (Vec<_>, Vec<_>) =
        words.iter().filter_map(|word| word.split_once('=')).partition(|pair| pair.0 == "strips");
    let heat = Heat::new(course::circuit()?, strips.first().map_or(Ok(STRIPS), |pair| pair.1.parse())?);
    println!(
        "A circuit of {:.0} m and {} triangles, at {HZ} Hz, on one core.",
        heat.track.length(),
        heat.mesh.triangles.len()
    );
    println!("Each figure is the median and the range of {} rounds.", ROUNDS - 1);
    let counts: Vec<usize> = words.iter().filter_map(|word| word.parse().ok()).filter(|&count| count > 0).collect();
    let counts = if counts.is_empty() { &COUNTS } else { counts.as_slice() };
    counts.iter().try_for_each(|&count| compare(&heat, count, &peers))
}

fn compare(heat: &Heat, count: usize, peers: &[(&str, &str)]) -> Result<(), Box<dyn Error>> {
    let mut runners: Vec<(&str, Box<dyn Runner>)> = vec![("Rapier's controller", Box::new(Rapier::new(heat, count)))];
    for &(name, program) in peers {
        runners.push((name, Box::new(Outside::new(program, heat, count)?)));
    }
    let others = runners.len();
    runners.push(("Trackbound in Rapier", Box::new(Hosted::new(heat, count, Driver::Player)?)));
    runners.push(("  with its automatic driver", Box::new(Hosted::new(heat, count, Driver::Auto)?)));
    runners.push(("Trackbound's fleet, by batches", Box::new(InFleet::new(heat, count, Driver::Player)?)));
    runners.push(("  with its automatic driver", Box::new(InFleet::new(heat, count, Driver::Auto)?)));

    let ticks = (STEPS / count).clamp(8, 5000);
    let round = |_| runners.iter_mut().map(|runner| runner.1.run(ticks as u32) / (ticks * count) as f64).collect();
    let rounds: Vec<Vec<f64>> = (0..ROUNDS).map(round).collect();
    let rounds = &rounds[1..];
    let seconds = (ROUNDS * ticks) as f64 / HZ;
    let total = |column: usize| rounds.iter().map(|round| round[column]).sum::<f64>();
    let fastest = (0..others).min_by(|&a, &b| total(a).total_cmp(&total(b))).unwrap_or(0);

    println!(
        "\n{count} cars for {seconds:.0} s: ns for each car-step, speed against {}, and the slowest car",
        runners[fastest].0
    );
    for (column, (name, runner)) in runners.iter().enumerate() {
        // A car that has fallen off is cheap, so a figure counts only if every car has kept going on the road.
        let travelled = runner.least_travelled();
        if travelled < 0.8 * f64::from(SPEED) * seconds {
            return Err(format!("{name}: a car got only {travelled:.0} m in {seconds:.0} s").into());
        }
        let times = spread(rounds.iter().map(|round| round[column]), 0);
        let ratios = spread(rounds.iter().map(|round| round[fastest] / round[column]), 2);
        println!("{name:32}{times:28}{ratios:30}{travelled:6.0} m");
    }
    Ok(())
}
