//! What a driver costs in a pack of sixteen, beside its vehicle's own step.
//!
//! A race is run by the automatic drivers, and then again from the controls that they gave. The vehicles do the same in both,
//! so the difference is the drivers. The engine's own step is left out of both.

mod timing;

use trackbound::curve::Spline;
use trackbound::glam::{Vec3, dvec3};
use trackbound::host::Host;
use trackbound::race::Entrant;
use trackbound::scene::{Prop, Solid, Stage};
use trackbound::sim::{RacerId, Simulation};
use trackbound::track::{Network, Track, TrackId};
use trackbound::vehicle::{Controls, Settings, Start};
use trackbound_rapier::RapierHost;

const ROUNDS: usize = 15;
const FIELD: u8 = 16;
const HZ: f64 = 60.0;
/// The first second holds the planning, which is timed apart.
const UNTIMED_TICKS: usize = 60;
/// The pack stays together for about this many ticks.
const TICKS: usize = 1200;

type Sim = Simulation<RapierHost>;

fn main() -> Result<(), trackbound::Error> {
    let corners =
        [[0.0, 0.0, 0.0], [0.0, 6.0, -400.0], [300.0, 0.0, -500.0], [500.0, 9.0, -200.0], [250.0, 0.0, 150.0]];
    let road = Track::builder(&Spline::new(&corners.map(|[x, y, z]| dvec3(x, y, z)), true)?).build()?;
    println!("{FIELD} cars on {:.0} m at {HZ} Hz: median and range of {ROUNDS} rounds", road.length());
    let entrant = |slot: u8| {
        Entrant::new(Settings::grip(), Start::at(TrackId(0), 0.0)).with_skill(f32::from(slot) / f32::from(FIELD))
    };
    let bare = (0..FIELD).map(entrant).fold(Stage::new(Network::new([road])), Stage::with_entrant).with_grid()?;
    let with_ground = bare.clone().with_prop(Prop::new(Solid::Plane, Vec3::NEG_Y * 5.0));
    for (name, stage) in [("A bare road", bare), ("A road over ground", with_ground)] {
        let rounds = (0..ROUNDS).map(|_| round(&stage)).collect::<Result<Vec<_>, _>>()?;
        let column = |of: fn(&Round) -> f64, digits| timing::spread(rounds.iter().map(of), digits);
        println!("{name}");
        println!("  a vehicle's step, ns      {}", column(|round| round.vehicle, 0));
        println!("  its driver, ns            {}", column(|round| round.driver, 0));
        println!("  the driver over the step  {}", column(|round| round.driver / round.vehicle, 2));
        println!("  set_skill over the step   {}", column(|round| round.set_skill / round.vehicle, 2));
        println!("  the first tick, ms        {}", column(|round| round.first_tick / 1e6, 1));
    }
    Ok(())
}

/// The times of one round, in nanoseconds.
struct Round {
    vehicle: f64,
    driver: f64,
    set_skill: f64,
    first_tick: f64,
}

fn round(stage: &Stage) -> Result<Round, trackbound::Error> {
    let mut driven = Simulation::new(RapierHost::new(), stage.clone(), HZ)?;
    let mut replayed = Simulation::new(RapierHost::new(), stage.clone(), HZ)?;
    let mut times = Vec::new();
    for _ in 0..UNTIMED_TICKS + TICKS {
        let with_drivers = timed_tick(&mut driven);
        let controls: Vec<Controls> = driven.racers().iter().map(|racer| racer.controls()).collect();
        for (index, controls) in controls.into_iter().enumerate() {
            replayed.set_controls(RacerId(index), controls);
        }
        times.push([with_drivers, timed_tick(&mut replayed)]);
    }
    assert_eq!(driven.hash(), replayed.hash(), "the two races should be the same");
    let each = |column: usize| {
        times[UNTIMED_TICKS..].iter().map(|time| time[column]).sum::<f64>() / (TICKS * usize::from(FIELD)) as f64
    };
    let change_skills =
        || (0..u8::MAX).for_each(|step| _ = driven.set_skill(RacerId(0), Some(f32::from(step) / 255.0)));
    let set_skill = timing::nanoseconds(change_skills) / f64::from(u8::MAX);
    Ok(Round { vehicle: each(1), driver: each(0) - each(1), set_skill, first_tick: times[0][0] })
}

/// Runs a tick, and gives the nanoseconds that it took besides the engine's own step.
fn timed_tick(sim: &mut Sim) -> f64 {
    let before = timing::nanoseconds(|| sim.begin_tick());
    let gravity = sim.gravity();
    sim.host_mut().advance(gravity, HZ.recip() as f32);
    before + timing::nanoseconds(|| sim.end_tick())
}
