//! Reads the command line, lets the engines take turns, and prints the table.

use std::error::Error;

use trackbound::track::Kind;

use crate::course::{self, HZ, SPEED};
use crate::heat::{Heat, Runner};
use crate::outside::Outside;
use crate::rapier::Rapier;
use crate::timing::spread;
use crate::world::{WORLDS, World};

/// With this many, the mesh has 48,000 triangles.
const STRIPS: u32 = 8;
/// The first round is not timed. Each has about this many car-steps, which for 100 cars is more than a lap in all.
const ROUNDS: usize = 16;
const STEPS: usize = 42_000;

pub type Runners<'a> = Vec<(&'a str, Box<dyn Runner + 'a>)>;

/// Times the peers and `our_runners` in each world that the command line asks for.
pub fn run(our_runners: fn(&Heat, usize) -> Result<Runners, trackbound::Error>) -> Result<(), Box<dyn Error>> {
    let words: Vec<String> = std::env::args().collect();
    let pairs = words.iter().filter_map(|word| word.split_once('='));
    let (options, peers): (Vec<_>, Vec<_>) = pairs.partition(|pair| ["strips", "only"].contains(&pair.0));
    let option = |name: &str| options.iter().find(|pair| pair.0 == name).map(|pair| pair.1);
    let strips = option("strips").map_or(Ok(STRIPS), str::parse)?;
    let counts: Vec<usize> = words.iter().filter_map(|word| word.parse().ok()).filter(|&count| count > 0).collect();
    let is_named = |world: &World| words.iter().any(|word| word == world.name);
    let is_any_named = WORLDS.iter().any(is_named);

    println!("One core runs each engine at {HZ} Hz. A figure is the median and the range of {} rounds.", ROUNDS - 1);
    for world in WORLDS.into_iter().filter(|world| is_named(world) || !is_any_named) {
        let heat = Heat::new(world, course::circuit(Kind::Road, 0.0)?, strips);
        for &count in if counts.is_empty() { world.counts } else { &counts } {
            let is_wanted = |(name, _): &(&str, _)| option("only").is_none_or(|text| name.contains(text));
            let [peers, ours] = [peer_runners(&heat, count, &peers)?, our_runners(&heat, count)?]
                .map(|runners| runners.into_iter().filter(is_wanted).collect());
            compare(&heat, count, peers, ours)?;
        }
    }
    Ok(())
}

/// Rapier's vehicle, and those of the `programs`, each of which has a name and a path.
fn peer_runners<'a>(heat: &'a Heat, count: usize, programs: &[(&'a str, &str)]) -> Result<Runners<'a>, Box<dyn Error>> {
    let mut runners: Runners = vec![("Rapier's controller", Box::new(Rapier::new(heat, count)))];
    for &(name, program) in programs {
        runners.push((name, Box::new(Outside::new(program, heat, count)?)));
    }
    Ok(runners)
}

/// Times all the runners in turns, and prints how each compares with the fastest of the `peers`.
fn compare<'a>(heat: &Heat, count: usize, peers: Runners<'a>, ours: Runners<'a>) -> Result<(), Box<dyn Error>> {
    let peer_count = peers.len();
    let mut runners: Runners = peers.into_iter().chain(ours).collect();
    if runners.is_empty() {
        return Err("no row has that text in its name".into());
    }
    let ticks = (STEPS / count).clamp(8, 5000);
    let round = |_| runners.iter_mut().map(|runner| runner.1.run(ticks as u32) / (ticks * count) as f64).collect();
    let rounds: Vec<Vec<f64>> = (0..ROUNDS).map(round).collect();
    let rounds = &rounds[1..];
    let seconds = (ROUNDS * ticks) as f64 / HZ;
    let total = |column: usize| rounds.iter().map(|round| round[column]).sum::<f64>();
    let fastest = (0..peer_count).min_by(|&a, &b| total(a).total_cmp(&total(b))).unwrap_or(0);

    println!(
        "\n{}, {count} vehicles for {seconds:.0} s: ns for each step, speed against {}, and the slowest vehicle",
        heat.world.name, runners[fastest].0
    );
    for (column, (name, runner)) in runners.iter().enumerate() {
        // A car that has fallen off is cheap, so a figure counts only if every car has kept going on the road.
        let travelled = runner.least_travelled();
        if travelled < 0.8 * f64::from(SPEED) * seconds {
            return Err(format!("{name}: a vehicle got only {travelled:.0} m in {seconds:.0} s").into());
        }
        let times = spread(rounds.iter().map(|round| round[column]), 0);
        let ratios = spread(rounds.iter().map(|round| round[fastest] / round[column]), 2);
        println!("{name:34}{times:28}{ratios:30}{travelled:6.0} m");
    }
    Ok(())
}
