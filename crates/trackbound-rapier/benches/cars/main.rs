//! The cost of a whole tick for each of 100 ghost cars, beside Rapier's own vehicle controller on the same circuit.
//!
//! Both sides include their driver and Rapier's step. They take turns, so that both meet the same machine.

mod peer;
#[path = "../timing/mod.rs"]
mod timing;

use std::f64::consts::TAU;

use trackbound::curve::Spline;
use trackbound::glam::{DVec3, dvec3};
use trackbound::race::Entrant;
use trackbound::scene::Stage;
use trackbound::sim::Simulation;
use trackbound::track::{Mark, Network, Section, Track, TrackId};
use trackbound::vehicle::{Settings, Start};
use trackbound_rapier::RapierHost;

use peer::Peer;
use timing::{nanoseconds, spread};

const CARS: usize = 100;
const HZ: f64 = 60.0;
/// The first round is not timed: it gets the cars up to speed.
const ROUNDS: usize = 16;
const TICKS_A_ROUND: usize = 600;

/// About 3 km of bends and hills, banked into the bends.
fn circuit() -> Result<Track, trackbound::Error> {
    let point = |index: u8| {
        let angle = TAU * f64::from(index) / 120.0;
        let radius = 440.0 + 70.0 * (3.0 * angle).sin() + 20.0 * (5.0 * angle).cos();
        dvec3(radius * angle.cos(), 9.0 * (4.0 * angle).sin(), radius * angle.sin())
    };
    let curve = Spline::new(&(0..120).map(point).collect::<Vec<DVec3>>(), true)?;
    let bank = |index: u8| {
        let [before, here, after] = [119, 0, 1].map(|on| point((index + on) % 120));
        -2.0 * (here - before).normalize().cross((after - here).normalize()).y
    };
    let marks = (0..120).map(|index| Mark::at(index.into()).with_bank(bank(index)));
    Track::builder(&curve).with_section(Section::flat(14.0)).with_marks(marks).build()
}

fn ns_per_car_step(mut tick: impl FnMut()) -> f64 {
    nanoseconds(|| (0..TICKS_A_ROUND).for_each(|_| tick())) / (TICKS_A_ROUND * CARS) as f64
}

fn main() -> Result<(), trackbound::Error> {
    let track = circuit()?;
    let starts: Vec<f64> = (0..CARS).map(|car| track.length() * car as f64 / CARS as f64).collect();
    let mut ours = Simulation::new(RapierHost::new(), Stage::new(Network::new([track.clone()])), HZ)?;
    for &start in &starts {
        ours.spawn(Entrant::new(Settings::grip(), Start::at(TrackId(0), start)).with_ghost(true))?;
    }
    let mut peers = [true, false].map(|tuned| Peer::new(&track, &starts, tuned, HZ));

    let round = |_| {
        let [tuned, plain] = peers.each_mut().map(|peer| ns_per_car_step(|| peer.tick(&track)));
        [ns_per_car_step(|| ours.tick()), tuned, plain]
    };
    let rounds: Vec<[f64; 3]> = (0..ROUNDS).map(round).collect();

    let ours_travelled =
        ours.racers().iter().filter_map(|racer| Some(racer.laps()?.1.travelled())).fold(f64::MAX, f64::min);
    let travelled = [ours_travelled, peers[0].least_travelled(), peers[1].least_travelled()];
    println!(
        "{CARS} ghost cars on a {:.0} m circuit at {HZ} Hz: median and range of {} rounds",
        track.length(),
        ROUNDS - 1
    );
    for (column, name) in
        ["Trackbound", "Rapier's controller, tuned", "Rapier's controller, default"].iter().enumerate()
    {
        // A car that has fallen off is cheap, so the figures count only if every car is lapping.
        assert!(travelled[column] > track.length(), "{name}: a car got only {:.0} m", travelled[column]);
        let times = spread(rounds[1..].iter().map(|round| round[column]), 0);
        let ratios = spread(rounds[1..].iter().map(|round| round[column] / round[0]), 2);
        println!(
            "{name:28} {times:>24} ns per car-step {ratios} times ours; {:.0} m/s",
            travelled[column] / ours.time()
        );
    }
    Ok(())
}
