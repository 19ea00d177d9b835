//! Vehicles on kerbs, verges and run-off.

use trackbound::glam::{Quat, Vec3};
use trackbound::layout::{Layout, Piece};
use trackbound::race::{Driver, Entrant};
use trackbound::track::{Strip, StripSide, Track};
use trackbound::vehicle::Settings;

use crate::rig::*;

/// A level road from the origin along −Z, whose own edges are 6 m from its centre line.
fn straight(strips: impl IntoIterator<Item = Strip>) -> Track {
    Layout::new(&[Piece::straight(600.0)]).unwrap().builder().with_strips(strips).build().unwrap()
}

/// The flat top of this kerb is 10 cm high, and runs from an offset of 9 m to one of 15 m.
fn wide_kerb() -> Strip {
    Strip::kerb().with_width(12.0).with_height(0.1)
}

/// A car that starts on the centre line, and heads `degrees` to the right of it.
fn aimed(track: &Track, settings: &Settings, degrees: f32, speed: f32, hz: f64) -> Rig {
    let yaw = Quat::from_rotation_y(-degrees.to_radians());
    Rig::new(track, settings, free(Vec3::new(0.0, RIDE_HEIGHT, -10.0), yaw, yaw * Vec3::NEG_Z * speed), hz)
}

#[test]
fn a_car_and_a_hovercraft_rest_higher_on_a_kerb_by_its_height_and_report_its_tag() {
    let track = straight([wide_kerb().with_tag("pavement")]);
    for hz in TICK_RATES {
        for settings in [preset("grip"), preset("hover")] {
            let mut rigs = [0.0, 12.0].map(|offset| Rig::new(&track, &settings, on_road(50.0, offset, 0.0), hz));
            let [on_road, on_kerb] = rigs.each_mut().map(|rig| rig.run(4.0).body().position.y);
            assert_near(on_kerb - on_road, 0.1, 0.01, format_args!("the rise at {hz} Hz"));

            let vehicle = rigs[1].vehicle();
            let of_wheels = vehicle.wheels().map(|wheel| wheel.surface.unwrap());
            for surface in of_wheels.chain(vehicle.thrusters().map(|thruster| thruster.ground.unwrap().1)) {
                assert_eq!(rigs[1].sim.tag(surface), Some("pavement"));
            }
        }
    }
}

/// The lean moves 3% of the weight onto the lower springs, which adds up to a tenth to it.
#[test]
fn a_car_with_two_wheels_on_a_kerb_leans_by_its_height_over_the_track_width() {
    let settings = car(&[]);
    let half_track = settings.wheels[0].position.x.abs();
    for hz in TICK_RATES {
        let start = on_road(50.0, f64::from(6.5 - half_track), 0.0);
        let mut rig = Rig::new(&straight([Strip::kerb()]), &settings, start, hz).braked();
        let lean = (rig.run(4.0).body().rotation * Vec3::X).y;
        assert_near(lean, 0.05 / (2.0 * half_track), 0.1, format_args!("the lean at {hz} Hz"));
    }
}

#[test]
fn a_car_brakes_on_a_strip_at_its_grip_times_the_tyres_friction() {
    let track = straight([Strip::run_off().with_grip(0.3)]);
    let settings = car(&[("tyres.friction", 1.0), ("wheels.grip", 1.0)]);
    for hz in TICK_RATES {
        let mut rig = Rig::new(&track, &settings, on_road(10.0, 11.0, 30.0), hz).braked();
        let before = rig.run(1.0).speed();
        assert_near(before - rig.run(1.0).speed(), 0.3 * G, 0.02, format_args!("the braking at {hz} Hz"));
    }
}

#[test]
fn the_barrier_stands_outside_the_outermost_strip() {
    let track = straight([Strip::kerb(), Strip::verge()]);
    let settings = car(&[]);
    let half_length = 0.5 * settings.hull.size.z;
    for hz in TICK_RATES {
        for degrees in [10.0, 45.0, 90.0, -30.0] {
            let mut rig = aimed(&track, &settings, degrees, 30.0, hz);
            let furthest = rig.peak(3.0, |rig| rig.body().position.x);
            let allowed =
                10.0 - half_length.hypot(0.5 * settings.hull.size.x)..=10.0 - 0.5 * settings.hull.size.x + 0.05;
            assert!(allowed.contains(&furthest), "{furthest} m out, at {degrees}° and {hz} Hz");
            assert!(rig.tally().barrier_hits >= 1);
        }
    }
}

/// A kerb that is lower than the suspension's travel is soaked up: the body rises by no more than twice its height,
/// which is an undamped spring's answer to a step.
#[test]
fn crossing_a_kerb_at_any_angle_throws_no_car() {
    let track = straight([Strip::kerb(), Strip::run_off().with_width(200.0).with_grip(1.0)]);
    for hz in TICK_RATES {
        for speed in [5.0, 13.0, 21.0, 34.0, 47.0, 60.0] {
            for degrees in [5.0_f32, 12.0, 25.0, 45.0, 70.0, 90.0] {
                let mut rig = aimed(&track, &car(&[]), degrees, speed, hz);
                let seconds = 10.0 / (speed * degrees.to_radians().sin()) + 0.7;
                let rise = rig.peak(seconds.into(), |rig| rig.body().position.y) - RIDE_HEIGHT;
                assert!(rise <= 2.0 * 0.05, "rose {rise} m at {speed} m/s, {degrees}° and {hz} Hz");
                assert!(rig.speed() <= speed * 1.001, "gained speed at {speed} m/s, {degrees}° and {hz} Hz");
            }
        }
    }
}

#[test]
fn the_automatic_driver_keeps_to_the_road_proper() {
    let half = [Piece::straight(120.0), Piece::turn(std::f64::consts::PI, 40.0)];
    let layout = Layout::new(&[half.clone(), half].concat()).unwrap();
    let strips = [Strip::kerb().with_side(StripSide::Inside), Strip::run_off().with_grip(1.0)];
    let track = layout.builder().with_strips(strips).build().unwrap();
    for hz in TICK_RATES {
        let mut entrant = Entrant::new(preset("grip"), on_road(10.0, 0.0, 0.0)).with_driver(Driver::Auto);
        entrant.skill = Some(1.0);
        let mut rig = Rig::of([track.clone()], [entrant], hz);
        assert!(rig.peak(40.0, |rig| rig.place().offset as f32) < 6.0, "at {hz} Hz");
        assert!(rig.racer().timing().unwrap().laps() >= 1);
    }
}
