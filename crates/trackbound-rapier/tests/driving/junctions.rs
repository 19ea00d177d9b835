//! From one road to another.

use trackbound::glam::{DQuat, DVec3, Quat, Vec3, vec3};
use trackbound::layout::{Layout, Piece, Site};
use trackbound::race::{Driver, Entrant, Leg, Route};
use trackbound::scene::Stage;
use trackbound::sim::Simulation;
use trackbound::track::{Junction, Mesh, Network, Track, TrackId};
use trackbound::vehicle::{Settings, Start};
use trackbound_rapier::RapierHost;
use trackbound_rapier::rapier3d::prelude::*;

use crate::rig::*;
use crate::roads;

/// A straight, with a road that forks to the right of it at 100 m.
fn fork(entrant: Entrant, hz: f64) -> Rig {
    let main = roads::zoned([]);
    let branch =
        Layout::on(Site::default().with_start(main.frame(100.0)), &[Piece::turn(0.5, 150.0), Piece::straight(1500.0)]);
    let tracks = Network::new([main, branch.unwrap().builder().build().unwrap()]);
    let tracks = tracks.with_junctions([Junction::new((TrackId(0), 100.0), (TrackId(1), 0.0))]).unwrap();
    Rig { sim: Simulation::new(RapierHost::new(), Stage::new(tracks).with_entrant(entrant), hz).unwrap() }
}

fn road_of(rig: &Rig) -> Option<usize> {
    rig.racer().vehicle().place().map(|(track, _)| track.0)
}

#[test]
fn a_car_rolls_from_a_road_onto_its_fork_with_no_jolt() {
    for hz in TICK_RATES {
        let yaw = Quat::from_rotation_y(-0.3);
        let start = free(vec3(-2.0, RIDE_HEIGHT, -150.0), yaw, yaw * Vec3::NEG_Z * 20.0);
        let mut rig = fork(Entrant::new(car(&[]), start).with_driver(Driver::Coast), hz);
        assert!(rig.peak(3.0, |rig| rig.body().velocity.y) < 0.01, "a jolt at {hz} Hz");
        assert!(road_of(&rig) == Some(1) && rig.tally().barrier_hits == 0, "{:?} at {hz} Hz", rig.tally());
    }
}

#[test]
fn no_car_finds_a_way_out_between_the_barriers_of_a_fork() {
    for hz in TICK_RATES {
        for step in 0..120 {
            let z = -90.0 - 3.1 * (step % 24) as f32;
            let yaw = Quat::from_rotation_y([-0.1, -0.35, -0.9, -1.6, -2.6][step / 24]);
            let start = free(vec3(1.0, RIDE_HEIGHT, z), yaw, yaw * Vec3::NEG_Z * [15.0, 50.0, 120.0][step % 3]);
            let mut rig = fork(Entrant::new(car(&[]), start).with_driver(Driver::Coast), hz);
            let escaped = rig.peak(1.0, |rig| rig.body().position.y - RIDE_HEIGHT) > 0.3 || road_of(&rig).is_none();
            assert!(!escaped, "step {step} at {hz} Hz: {:?}", rig.body());
        }
    }
}

#[test]
fn the_driver_keeps_to_its_own_road_through_a_fork() {
    for track in [0, 1] {
        let mut rig = fork(Entrant::new(Settings::grip(), Start::at(TrackId(track), 3.0)), 60.0);
        rig.run(12.0);
        assert!(road_of(&rig) == Some(track) && rig.tally().barrier_hits == 0 && rig.place().distance > 300.0);
    }
}

#[test]
fn a_flat_road_in_short_pieces_has_no_joins() {
    let piece = Layout::new(&[Piece::straight(2.0)]).unwrap();
    let placed =
        |i: u16| piece.builder().with_placement(DVec3::NEG_Z * 2.0 * f64::from(i), DQuat::IDENTITY).build().unwrap();
    let pieces: Vec<Track> = (0..260).map(placed).collect();
    for hz in TICK_RATES {
        let start = free(vec3(0.0, RIDE_HEIGHT, -5.0), Quat::IDENTITY, Vec3::NEG_Z * 80.0);
        let mut rig = Rig::of(pieces.clone(), [Entrant::new(car(&[]), start).with_driver(Driver::Coast)], hz);
        rig.watch(6.25, |rig| {
            assert!(
                rig.body().velocity.y.abs() < 0.01 && rig.racer().vehicle().is_on_road(),
                "{hz} Hz: {:?}",
                rig.body()
            )
        });
        assert_near(rig.speed(), 80.0, 1e-5, "the speed");
    }
}

#[test]
fn crates_land_on_a_games_own_mesh_and_cars_still_ride_the_path() {
    let sheet = Mesh::new(vec![[-9.0, 0.3, 0.0], [9.0, 0.3, 0.0], [0.0, 0.3, -200.0]], vec![[0, 1, 2]]);
    let stage =
        || Stage::new(Network::new([roads::zoned([])])).with_entrant(Entrant::new(car(&[]), on_road(40.0, 0.0, 0.0)));
    let mut rig = Rig { sim: Simulation::new(RapierHost::new(), stage().with_mesh(TrackId(0), sheet), 60.0).unwrap() };
    let falling = RigidBodyBuilder::dynamic().translation(vec3(0.0, 2.0, -10.0));
    let (falling, _) = rig.world().insert(falling, ColliderBuilder::cuboid(0.5, 0.5, 0.5));
    assert!(rig.peak(3.0, Rig::ride_error) < 0.01);
    assert_near(rig.world().bodies[falling].translation().y, 0.8, 0.02, "the crate's height");
    let broken = stage().with_mesh(TrackId(0), Mesh::new(vec![[0.0; 3]], vec![[0, 1, 2]]));
    assert!(Simulation::new(RapierHost::new(), broken, 60.0).is_err());
}

#[test]
fn the_driver_follows_a_route_onto_a_fork_and_is_timed_to_its_end() {
    for hz in TICK_RATES {
        let mut rig =
            fork(Entrant::new(Settings::grip(), Start::at(TrackId(0), 1900.0)).with_driver(Driver::Coast), hz);
        let legs = [Leg::new(TrackId(0), 10.0, 100.0), Leg::new(TrackId(1), "start", 400.0).with_speed(20.0)];
        let route = Route::new(rig.sim.tracks(), &legs).unwrap();
        let id =
            rig.sim.add_racer(Entrant::new(Settings::grip(), Start::at(TrackId(0), 10.0)).with_route(route)).unwrap();
        rig.until(30.0, |rig| rig.sim.racers()[id.0].laps().unwrap().1.timing().laps() == 1);
        let racer = &rig.sim.racers()[id.0];
        assert!(
            racer.vehicle().place().unwrap().0 == TrackId(1)
                && racer.tally().barrier_hits + racer.tally().respawns == 0,
            "{hz} Hz"
        );
        assert_near(racer.laps().unwrap().1.travelled() as f32, 490.0, 0.003, "the distance");
        assert_near(racer.body().velocity.length(), 20.0, 0.05, format_args!("the speed at the end at {hz} Hz"));
    }
}

#[test]
fn a_driver_that_falls_into_a_gap_is_given_a_run_up_until_it_clears_it() {
    let track = roads::zoned([trackbound::track::Zone::new(200.0, 206.0).with_gap()]);
    let mut rig = Rig::of([track], [Entrant::new(Settings::grip(), Start::at(TrackId(0), 197.0))], 60.0);
    rig.until(60.0, |rig| rig.racer().laps().unwrap().1.distance() > 300.0);
    assert!((1..=4).contains(&rig.tally().respawns), "{:?}", rig.tally());
}
