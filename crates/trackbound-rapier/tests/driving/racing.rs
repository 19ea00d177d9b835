//! The automatic driver, laps and respawning.

use std::f32::consts::TAU;

use trackbound::glam::{Quat, Vec3};
use trackbound::race::Entrant;
use trackbound::track::{Section, Track};
use trackbound::vehicle::{Settings, Start};

use crate::rig::*;
use crate::roads;

fn driven(track: Track, start: Start, hz: f64) -> Rig {
    Rig::of([track], [Entrant::new(Settings::grip(), start)], hz)
}

fn laps(rig: &Rig) -> u32 {
    rig.racer().laps().unwrap().1.count()
}

#[test]
fn the_driver_corners_near_the_limit_of_grip_and_holds_its_lane() {
    let limit = (1.5 * G * 60.0).sqrt();
    for hz in TICK_RATES {
        let mut rig = driven(roads::ring(60.0, Section::flat(8.0)), on_road(0.0, 0.0, 0.0), hz);
        rig.until(40.0, |rig| laps(rig) == 2);
        let speed = TAU * 60.0 / rig.racer().laps().unwrap().1.best().unwrap() as f32;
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
        assert!(laps(&rig) >= 2 && rig.record().barrier_hits + rig.record().respawns == 0, "{:?}", rig.record());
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
            assert_eq!(rig.record().respawns, 1, "{hz} Hz");
        }
    }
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
