//! A restored snapshot runs on to the same bits.

use trackbound::glam::Vec3;
use trackbound::race::Entrant;
use trackbound::scene::{Prop, Solid};
use trackbound::sim::{RacerId, Simulation};
use trackbound::track::TrackId;
use trackbound::vehicle::{Settings, Start};
use trackbound_proof::{RACE, scenes, start};
use trackbound_rapier::RapierHost;

use crate::player::mashing;

/// One tick, and all that can be told of it.
fn tick(sim: &mut Simulation<RapierHost>, players: usize) -> (u64, String) {
    for player in 0..players {
        sim.set_controls(RacerId(player), mashing(player, sim.ticks()));
    }
    sim.tick();
    (sim.hash(), format!("{:?} {:?}", sim.events(), sim.ride().events()))
}

/// The scenes have grinds, transfers, crates, moving ground and trains, and the race has collisions.
#[test]
fn from_every_tick_of_every_scene_it_is_as_if_nothing_had_happened() {
    for ((name, scene), players) in scenes().map(|scene| (scene, 0)).chain([(("a brawl", RACE), 9)]) {
        let [mut straight, mut rolled] = [0; 2].map(|_| start(scene, 60.0).unwrap());
        for _ in 0..if name == "transfer" { 2400 } else { 1500 } {
            let snapshot = rolled.snapshot();
            // It goes astray first, so that anything that is not put back will show.
            for _ in 0..2 {
                tick(&mut rolled, straight.racers().len());
            }
            rolled.restore(&snapshot);
            assert_eq!(
                tick(&mut rolled, players),
                tick(&mut straight, players),
                "{name}, at tick {}",
                snapshot.ticks()
            );
        }
    }
}

#[test]
fn a_restore_takes_away_what_was_added_and_may_go_forwards() {
    let mut sim = start(RACE, 60.0).unwrap();
    let run = |sim: &mut Simulation<RapierHost>| (0..600).map(|_| tick(sim, 4)).last();
    let first = sim.snapshot();
    let early = run(&mut sim);
    let second = sim.snapshot();
    let late = run(&mut sim);
    sim.add_racer(Entrant::new(Settings::grip(), Start::at(TrackId(0), 30.0))).unwrap();
    sim.add_prop(Prop::new(Solid::Box(Vec3::splat(9.0)), Vec3::NEG_Z * 20.0)).unwrap();
    run(&mut sim);
    sim.restore(&first);
    assert_eq!(run(&mut sim), early);
    sim.restore(&first);
    sim.restore(&second);
    assert_eq!(run(&mut sim), late);
}
