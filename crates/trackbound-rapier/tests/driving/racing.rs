//! The automatic driver, laps and respawning.

use std::f32::consts::TAU;
use std::f64::consts::PI;

use trackbound::glam::{Quat, Vec3};
use trackbound::prelude::*;
use trackbound::race::{Laps, Respawn, Route};
use trackbound::scene::{Prop, Solid};
use trackbound::vehicle::World;

use crate::rig::*;
use crate::roads;

fn driven(track: Track, start: Start, hz: f64) -> Rig {
    Rig::of([track], [Entrant::new(Settings::grip(), start)], hz)
}

fn laps(rig: &Rig) -> u32 {
    rig.racer().laps().unwrap().1.timing().laps()
}

#[test]
fn the_driver_corners_near_the_limit_of_grip_and_holds_its_lane() {
    let limit = (1.5 * G * 60.0).sqrt();
    for hz in TICK_RATES {
        let mut rig = driven(roads::ring(60.0, Section::flat(8.0)), on_road(0.0, 0.0, 0.0), hz);
        rig.until(40.0, |rig| laps(rig) == 2);
        let speed = TAU * 60.0 / rig.racer().laps().unwrap().1.timing().best().unwrap() as f32;
        assert!((0.85 * limit..limit).contains(&speed), "{speed} m/s at {hz} Hz");
        assert!(rig.place().offset.abs() < 0.5, "{:?} at {hz} Hz", rig.place());
    }
}

#[test]
fn a_car_keeps_to_its_own_stretch_at_a_level_crossing() {
    for hz in TICK_RATES {
        let mut rig = driven(roads::eight(), on_road(0.0, 0.0, 0.0), hz);
        let mut last = 0.0;
        rig.watch(80.0, |rig| {
            let distance = rig.place().distance;
            assert!(rig.sim.tracks().tracks()[0].ahead(last, distance).abs() < 3.0, "a leap at {last} m, {hz} Hz");
            last = distance;
        });
        assert!(laps(&rig) >= 2 && rig.tally().barrier_hits + rig.tally().respawns == 0, "{:?}", rig.tally());
    }
}

#[test]
fn a_car_that_is_thrown_off_or_on_its_roof_is_put_back_and_finishes() {
    for hz in TICK_RATES {
        for on_roof in [true, false] {
            let mut rig = driven(roads::ring(60.0, Section::flat(8.0)), on_road(0.0, 0.0, 0.0), hz);
            rig.sim.set_settings(CAR, car(&[("righting.frequency", 0.0)])).unwrap();
            rig.run(3.0).nudge(|body| match on_roof {
                true => (body.rotation, body.velocity) = (body.rotation * Quat::from_rotation_z(3.1), Vec3::ZERO),
                false => body.velocity += body.position.normalize() * 40.0,
            });
            rig.until(40.0, |rig| laps(rig) == 1);
            assert_eq!(rig.tally().respawns, 1, "{hz} Hz");
        }
    }
}

#[test]
fn a_fall_into_a_gap_is_put_back_before_it_and_gains_nothing() {
    let pieces = [Piece::straight(300.0), Piece::turn(PI, 100.0), Piece::straight(600.0), Piece::close(100.0)];
    let layout = Layout::new(&pieces).unwrap();
    for (hz, gap) in TICK_RATES.into_iter().zip([150.0, 700.0, 950.0, 1150.0]) {
        for settings in [Settings::grip(), Settings::hover()] {
            let track = layout.builder().with_zones([Zone::new(gap, gap + 200.0).with_gap()]).build().unwrap();
            let mut rig = Rig::of([track], [Entrant::new(settings, on_road(0.0, 0.0, 0.0))], hz);
            for respawns in 1..=2 {
                rig.until(90.0, |rig| rig.tally().respawns == respawns);
                let run_up = gap - rig.place().distance;
                let progress = rig.racer().laps().unwrap().1.travelled();
                assert!((30.0..120.0).contains(&run_up), "{run_up} m before {gap} m at {hz} Hz");
                assert!((progress - rig.place().distance).abs() < 1.0 && laps(&rig) == 0, "{progress} m at {hz} Hz");
            }
        }
    }
}

#[test]
fn a_respawn_from_over_half_a_lap_on_takes_progress_back() {
    let tracks = Network::new([roads::ring(60.0, Section::flat(8.0))]);
    let route = Route::along(TrackId(0), &tracks.tracks()[0]);
    let mut laps = Laps::new(&route, 10.0);
    let mut respawn = Respawn::new(&laps);
    for metres in 11..300 {
        laps.advance(&route, Some(metres.into()), 1.0, 0.1);
    }
    assert_eq!(respawn.start(&route, &laps, &World::new(&tracks)), Some(Start::at(TrackId(0), 10.0)));
    respawn.moved(&route, &mut laps, 10.0);
    assert!(laps.travelled().abs() < 1e-9, "{} m", laps.travelled());
}

#[test]
fn a_driver_that_faces_the_wrong_way_turns_round() {
    let start = free(Vec3::new(-60.0, RIDE_HEIGHT, 0.0), Quat::from_rotation_y(3.0), Vec3::ZERO);
    let mut rig = driven(roads::ring(60.0, Section::flat(24.0)), start, 60.0);
    rig.until(40.0, |rig| laps(rig) == 1);
}

#[test]
fn the_same_run_gives_the_same_bits_and_another_does_not() {
    let hash = |speed: f32| driven(roads::eight(), on_road(0.0, 0.0, speed), 60.0).run(10.0).sim.hash();
    assert_eq!(hash(1.0), hash(1.0));
    assert_ne!(hash(1.0), hash(1.001));
}

#[test]
fn a_grid_made_in_code_races_to_the_end() {
    let entrant = |settings| Entrant::new(settings, on_road(100.0, 0.0, 0.0)).with_skill(1.0);
    let stage = Stage::new(Network::new([roads::ring(60.0, Section::flat(14.0))]));
    assert!(stage.clone().with_grid().is_err());
    let stage = stage.with_entrant(entrant(Settings::heavy())).with_entrant(entrant(Settings::grip()));
    let stage = stage.with_rules(trackbound::race::Rules::default().with_laps(2).with_sectors([150.0])).with_grid();
    let mut sim = Simulation::new(trackbound_rapier::RapierHost::new(), stage.unwrap(), 60.0).unwrap();
    let behind: Vec<f64> = sim.racers().iter().map(|racer| racer.laps().unwrap().1.progress()).collect();
    assert!(behind[1] < behind[0] && behind[0] < 0.0 && sim.standing(RacerId(1)) == Some(2), "{behind:?}");
    while !sim.is_race_over() {
        sim.tick();
        assert!(sim.time() < 90.0);
    }
    assert_eq!([0, 1, 2].map(|id| sim.standing(RacerId(id))), [Some(2), Some(1), None]);
    assert!(
        sim.racers().iter().all(|racer| racer.timing().is_some_and(|it| it.laps() >= 2 && it.sectors().len() == 2))
    );
}

#[test]
fn with_no_road_a_vehicle_that_respawns_comes_back_from_a_fall_out_of_the_world() {
    for (hz, respawns) in TICK_RATES.into_iter().flat_map(|hz| [(hz, true), (hz, false)]) {
        let settings = preset("grip");
        let start = Vec3::Y * ride_height(&settings);
        let island = Prop::new(Solid::Box(Vec3::splat(20.0)), Vec3::NEG_Y * 10.0);
        let mut rig = Rig::off_road(&settings, free(start, Quat::IDENTITY, Vec3::ZERO), hz).with_prop(island);
        rig.sim.set_respawn(CAR, respawns);
        rig.drive(throttle(1.0)).run(4.0).drive(throttle(0.0)).run(8.0);
        let is_back = rig.body().position.distance(start) < 0.1;
        assert_eq!((is_back, rig.tally().respawns), (respawns, respawns.into()), "{:?} at {hz} Hz", rig.body());
    }
}

#[test]
fn with_no_road_a_long_flight_over_ground_is_no_fall_out_of_the_world() {
    let start = free(Vec3::Y * 300.0, Quat::IDENTITY, Vec3::ZERO);
    let mut rig = Rig::off_road(&preset("grip"), start, 60.0).with_prop(Prop::new(Solid::Plane, Vec3::ZERO));
    rig.sim.set_respawn(CAR, true);
    assert_eq!(rig.run(12.0).tally().respawns, 0);
}
