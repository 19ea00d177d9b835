//! A world that is changed while it runs, and one that the game owns.

use trackbound::coaster::{TrainEntrant, TrainSettings};
use trackbound::glam::{DQuat, DVec3, Vec3};
use trackbound::race::{Driver, Entrant};
use trackbound::scene::Stage;
use trackbound::sim::{RacerId, Simulation};
use trackbound::track::{Fate, Network, Section, Track, TrackId};
use trackbound::vehicle::State;
use trackbound_rapier::rapier3d::prelude::*;
use trackbound_rapier::{Guest, RapierHost};

use crate::rig::*;
use crate::roads;

fn stage(tracks: impl IntoIterator<Item = Track>) -> Stage {
    Stage::new(Network::new(tracks))
}

fn lapping(hz: f64) -> Rig {
    let mut rig =
        Rig::of([roads::ring(60.0, Section::default())], [Entrant::new(preset("grip"), on_road(0.0, 0.0, 20.0))], hz);
    rig.sim.add_train(TrainEntrant::new(TrainSettings::default(), TrackId(0), 100.0).with_speed(20.0)).unwrap();
    rig.run(3.0);
    rig
}

#[test]
fn a_track_that_is_kept_under_a_new_number_changes_no_bit() {
    let far = Network::new([roads::street()]).placed(DVec3::Y * 500.0, DQuat::IDENTITY).unwrap().tracks()[0].clone();
    for hz in TICK_RATES {
        let [mut left, mut changed] = [lapping(hz), lapping(hz)];
        let tracks = stage([far.clone(), changed.sim.tracks().tracks()[0].clone()]);
        changed.sim.set_tracks(tracks, &[Fate::Kept(TrackId(1))]).unwrap();
        assert_eq!(changed.run(20.0).sim.hash(), left.run(20.0).sim.hash(), "at {hz} Hz");
        assert_eq!(changed.racer().timing().unwrap().last(), Some(left.racer().timing().unwrap().last().unwrap()));
    }
}

#[test]
fn riders_go_with_a_track_that_is_reshaped_and_the_lap_goes_on() {
    for hz in TICK_RATES {
        let mut rig = lapping(hz);
        let speed = rig.speed();
        let place = rig.place();
        let train = rig.sim.ride().trains()[0].speed();
        let raised =
            Network::new([roads::ring(70.0, Section::default())]).placed(DVec3::Y * 30.0, DQuat::IDENTITY).unwrap();
        rig.sim.set_tracks(Stage::new(raised), &[Fate::Reshaped(TrackId(0))]).unwrap();
        assert_near(rig.speed(), speed, 1e-4, "the speed");
        assert!((rig.place().offset - place.offset).abs() < 0.01 && (rig.body().position.y - 30.35).abs() < 0.05);
        assert_eq!(rig.sim.ride().trains()[0].speed(), train);
        rig.until(25.0, |rig| rig.racer().timing().unwrap().laps() == 1);
        let lap = rig.racer().timing().unwrap().last().unwrap();
        assert!((lap - rig.sim.time()).abs() < 0.05 && rig.tally().respawns == 0, "{lap} s at {hz} Hz");
    }
}

#[test]
fn a_car_falls_freely_once_its_track_is_gone() {
    for hz in TICK_RATES {
        let mut rig =
            Rig::new(&roads::hoop(20.0, false, Section::default(), true), &car(&[]), on_road(0.0, 0.0, 0.0), hz);
        rig.run(1.0).sim.set_tracks(stage([]), &[]).unwrap();
        // By then the magnet's gravity has faded.
        let before = rig.run(0.5).body().velocity.y;
        assert_near(rig.run(2.0).body().velocity.y - before, -2.0 * G, 1e-3, format_args!("the fall at {hz} Hz"));
        assert_eq!((rig.vehicle().state(), rig.world().colliders.len()), (State::Air, 2));
    }
}

#[test]
fn a_wrong_fate_is_refused_and_changes_nothing() {
    let mut rig = lapping(60.0);
    for fate in [Fate::Kept(TrackId(0)), Fate::Reshaped(TrackId(1))] {
        assert!(rig.sim.set_tracks(stage([roads::street()]), &[fate]).unwrap_err().to_string().contains("fates"));
    }
    assert_eq!(rig.run(1.0).sim.hash(), lapping(60.0).run(1.0).sim.hash());
}

#[test]
fn the_id_of_a_car_that_was_removed_is_never_another_cars() {
    let entrant = |distance| Entrant::new(car(&[]), on_road(distance, 0.0, 0.0)).with_driver(Driver::Coast);
    let mut rig = Rig::of([roads::street()], [entrant(10.0), entrant(50.0)], 60.0);
    rig.sim.remove_racer(CAR);
    assert_eq!(rig.sim.add_racer(entrant(90.0)).unwrap(), RacerId(2));
    for id in [CAR, RacerId(1)] {
        rig.sim.set_controls(id, throttle(1.0));
    }
    let speeds: Vec<_> = rig.run(1.0).sim.racers().iter().map(|racer| racer.body().velocity.length().round()).collect();
    assert_eq!((speeds, rig.world().bodies.len()), (vec![10.0, 0.0], 2));
}

#[test]
fn a_guest_follows_its_worlds_step_and_gravity_and_gives_the_same_bits() {
    for hz in [32.0, 64.0, 128.0] {
        let gravity = Vec3::NEG_Y * 4.0;
        let stage = stage([roads::eight()]).with_entrant(Entrant::new(preset("grip"), on_road(0.0, 0.0, 0.0)));
        let mut own = Simulation::new(RapierHost::new(), stage.clone().with_gravity(gravity.as_dvec3()), hz).unwrap();
        let mut world = PhysicsWorld::new();
        world.gravity = gravity;
        world.integration_parameters.dt = hz.recip() as f32;
        let mut guest = Guest::new(&mut world, stage).unwrap();
        for _ in 0..500 {
            own.tick();
            guest.tick(&mut world, PhysicsWorld::step).unwrap();
        }
        assert_eq!(guest.visit(&mut world, |sim| sim.hash()), own.hash());
        world.integration_parameters.dt = 0.5;
        assert!(guest.tick(&mut world, |_| unreachable!()).is_err());
    }
}
