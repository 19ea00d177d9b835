//! A slipstream, added from outside the library: a car that is close behind another has less drag.
//!
//! `cargo run --release --example slipstream`

use trackbound::Error;
use trackbound::layout::{Layout, Piece};
use trackbound::race::Entrant;
use trackbound::scene::Stage;
use trackbound::sim::{RacerId, Simulation};
use trackbound::track::{Network, Place, TrackId};
use trackbound::vehicle::{Body, Scales, Settings, Start};
use trackbound_rapier::RapierHost;

/// A wake is this long and this wide, in metres, and takes this share of the drag at its head.
const LENGTH: f32 = 60.0;
const WIDTH: f32 = 4.0;
const STRENGTH: f32 = 0.6;

/// The share of its drag that `car` is spared by the car `ahead`.
fn shelter(car: &Body, ahead: &Body) -> f32 {
    let from_ahead = ahead.rotation.conjugate() * (car.position - ahead.position);
    let is_in_wake = from_ahead.z > 0.0 && from_ahead.truncate().length() < 0.5 * WIDTH;
    if is_in_wake { STRENGTH * (1.0 - from_ahead.z / LENGTH).max(0.0) } else { 0.0 }
}

/// The gap between two equal cars after ten seconds flat out, from 40 m apart.
fn race(slipstream: bool) -> Result<f32, Error> {
    let tracks = Network::new([Layout::new(&[Piece::straight(1500.0)])?.builder().build()?]);
    let mut sim = Simulation::new(RapierHost::new(), Stage::new(tracks), 60.0)?;
    for distance in [50.0, 10.0] {
        let start = Start::OnTrack { track: TrackId(0), place: Place::new(distance, 0.0, 0.0), speed: 70.0 };
        sim.add_racer(Entrant::new(Settings::grip(), start))?;
    }
    let bodies = |sim: &Simulation<RapierHost>| [0, 1].map(|index| *sim.racers()[index].body());
    while sim.time() < 10.0 {
        for (index, car) in bodies(&sim).iter().enumerate().filter(|_| slipstream) {
            let spared = bodies(&sim).iter().map(|ahead| shelter(car, ahead)).fold(0.0, f32::max);
            sim.set_scales(RacerId(index), Scales::default().with_drag(1.0 - spared));
        }
        sim.tick();
    }
    let [leader, chaser] = bodies(&sim);
    Ok(leader.position.distance(chaser.position))
}

fn main() -> Result<(), Error> {
    println!("In still air the gap is {:.1} m. With a slipstream it is {:.1} m.", race(false)?, race(true)?);
    Ok(())
}

#[test]
fn the_slipstream_closes_the_gap() {
    assert!(race(true).unwrap() < race(false).unwrap() - 1.0);
}
