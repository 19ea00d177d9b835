//! Controls in, observations out, and changes to single vehicles.

use std::f32::consts::TAU;

use trackbound::STANDARD_GRAVITY;
use trackbound::fleet::{Control, Fleet, Options, Reading};
use trackbound::race::Driver;
use trackbound::track::{Section, Zone};
use trackbound::vehicle::Settings;
use trackbound_conformance::roads;

use crate::yard::*;

#[track_caller]
fn assert_near<const N: usize>(found: [f32; N], expected: [f32; N], within: f32) {
    assert!(
        found.iter().zip(expected).all(|(found, expected)| (found - expected).abs() <= within),
        "{found:?} is not {expected:?}"
    );
}

#[test]
fn a_straight_path_over_a_ring_reads_as_its_geometry_says() {
    use Reading::*;
    for hz in TICK_RATES {
        let mut car = entrant("grip", start(0.0, 0.0, 20.0), Driver::Coast);
        car.settings = car.settings.lossless();
        let mut fleet = fleet(&roads::ring(100.0, Section::flat(0.0).with_sides(40.0, 5.0)), at_hz(hz), [car]);
        fleet.run(2 * hz as u32);
        let angle = 0.4_f32.atan();
        let radius = 40_f32.hypot(100.0);
        assert_near(
            observe(&fleet, [Distance, Progress, Offset, Height])[0],
            [100.0 * angle, 100.0 * angle, 100.0 - radius, 0.35],
            0.005,
        );
        assert_near(
            observe(&fleet, [ForwardSpeed, SideSpeed, UpSpeed])[0],
            [20.0 * angle.cos(), -20.0 * angle.sin(), 0.0],
            0.002,
        );
        assert_near(
            observe(&fleet, [Heading, YawRate, Turn(700.0), Dip(-3.0), Twist(0.0)])[0],
            [-angle, 0.0, 0.01, 0.0, 0.0],
            1e-4,
        );
        assert_eq!((observe(&fleet, [Left(9.0), Right(9.0)])[0], fleet.steps_alone()), ([40.0, 5.0], 1));
    }
}

#[test]
fn the_road_ahead_reads_as_it_was_drawn() {
    let standing = |distance| [entrant("grip", start(distance, 0.0, 0.0), Driver::Brake)];
    let corkscrew = fleet(&roads::corkscrew(), Options::default(), standing(2000.0));
    let columns = [Reading::Twist(10.0), Reading::Camber(25.0), Reading::Camber(-25.0)];
    assert_near(observe(&corkscrew, columns)[0], [TAU / 100.0, STANDARD_GRAVITY, -STANDARD_GRAVITY], 0.01);
    let hoop = fleet(&roads::hoop(20.0, false, Section::default(), true), Options::default(), standing(0.0));
    assert_near(observe(&hoop, [Reading::Dip(30.0)])[0], [0.05], 1e-4);
    let zones = [Zone::new(110.0, 120.0).with_grip(0.25), Zone::new(130.0, 140.0).with_gap()];
    let zoned = fleet(&roads::zoned(zones), Options::default(), standing(100.0));
    assert_eq!(observe(&zoned, [5.0, 15.0, 35.0].map(Reading::Grip))[0], [1.0, 0.25, 0.0]);
}

#[test]
fn laps_of_a_magnetic_hoop_take_its_circumference_over_the_speed() {
    for (hz, speed) in TICK_RATES.into_iter().zip([300.0, 7.0, 100.0, 31.0]) {
        let mut car = entrant("grip", start(3.0, 0.0, speed), Driver::Coast);
        car.settings = car.settings.lossless();
        let mut fleet = fleet(&roads::hoop(20.0, true, Section::default(), true), at_hz(hz), [car]);
        fleet.run(40 * hz as u32);
        let [height, laps] = observe(&fleet, [Reading::Height, Reading::Laps])[0];
        let lap = TAU * (20.0 + height) / speed;
        let timing = fleet.timing(0).unwrap();
        assert!((timing.last().unwrap() as f32 / lap - 1.0).abs() < 1e-3, "{timing:?} against {lap} at {hz} Hz");
        assert!(laps == (40.0 / lap).floor() && share_alone(&fleet) < 0.01, "{laps} laps at {hz} Hz");
    }
}

/// Three hundred, so that they fill more than one thread's share.
fn players() -> Fleet {
    fleet(
        &roads::field(),
        Options::default(),
        (0..300).map(|_| entrant("grip", start(100.0, 0.0, 0.0), Driver::Player)),
    )
}

#[test]
fn each_vehicle_has_its_own_controls_and_settings() {
    let mut fleet = players();
    let weak =
        |force: f32| Settings::grip().lossless().with_engine(Settings::grip().lossless().engine.with_force(force));
    fleet.run(5);
    for index in 0..300 {
        fleet.set_settings(index, &weak(1200.0 + 10.0 * index as f32)).unwrap();
    }
    let throttle = |index: usize| [1.0, 0.5, 7.0, f32::NAN][index % 4];
    fleet.control(&[Control::Throttle], &(0..300).map(throttle).collect::<Vec<_>>()).unwrap();
    fleet.run(120);
    for (index, speed) in observe(&fleet, [Reading::ForwardSpeed]).into_iter().enumerate() {
        assert_near(speed, [2.0 * [1.0, 0.5, 1.0, 0.0][index % 4] * (1.0 + index as f32 / 120.0)], 0.01);
    }
}

#[test]
fn a_vehicle_that_is_reset_runs_as_a_new_one_and_the_others_go_on() {
    let drive = |fleet: &mut Fleet| {
        fleet.control(&[Control::Throttle, Control::Steer], &[0.7, 0.2].repeat(300)).unwrap();
        fleet.run(100);
    };
    let mut fleet = players();
    let mut untouched = players();
    drive(&mut fleet);
    let first = fleet.body(290);
    fleet.reset(290, &start(100.0, 0.0, 0.0)).unwrap();
    assert_eq!(observe(&fleet, [Reading::Progress, Reading::ForwardSpeed])[290], [0.0; 2]);
    drive(&mut fleet);
    for _ in 0..2 {
        drive(&mut untouched);
    }
    assert_eq!((fleet.body(290), fleet.body(291)), (first, untouched.body(291)));
}

#[test]
fn what_is_wrong_is_refused_by_name_and_changes_nothing() {
    let mut fleet = players();
    let here = start(100.0, 0.0, 0.0);
    let hash = fleet.hash();
    let refusals = [
        (fleet.control(&[Control::Steer], &[0.0; 299]), "need 300 numbers, and not 299"),
        (fleet.observe(&[Reading::Turn(f32::NAN)], &mut [0.0; 300]), "columns"),
        (fleet.reset(300, &here), "no vehicle 300"),
        (fleet.reset(0, &start(f64::NAN, 0.0, 0.0)), "start"),
        (fleet.set_settings(0, &Settings::grip().with_mass(-1.0)), "mass"),
        (fleet.set_settings(0, &Settings::trike()), "has 3 wheels"),
        (fleet.add(&entrant("hover", here, Driver::Auto)).map(drop), "has 4 thrusters"),
        (fleet.add(&entrant("grip", here, Driver::Script)).map(drop), "script"),
        (Fleet::new(roads::street(), at_hz(0.0)).map(drop), "hz"),
        (Fleet::new(roads::street(), Options::default().with_threads(usize::MAX)).map(drop), "threads"),
    ];
    for (outcome, words) in refusals {
        assert!(outcome.as_ref().is_err_and(|error| error.to_string().contains(words)), "{outcome:?} lacks `{words}`");
    }
    assert!(fleet.control(&[], &[]).and(fleet.observe(&[], &mut [])).is_ok());
    assert_eq!((fleet.len(), fleet.hash(), fleet.body(300)), (300, hash, None));
}

#[test]
fn on_the_wall_of_a_pipe_sideways_is_still_along_the_surface() {
    let pipe = roads::line(trackbound::glam::DVec3::NEG_Z * 500.0, Section::inside_pipe(8.0), true);
    let mut fleet = fleet(&pipe, Options::default(), [entrant("grip", start(100.0, 12.0, 20.0), Driver::Player)]);
    fleet.control(&[Control::Steer, Control::Throttle], &[0.3, 0.1]).unwrap();
    fleet.run(40);
    let [side, up, forward, heading] =
        observe(&fleet, [Reading::SideSpeed, Reading::UpSpeed, Reading::ForwardSpeed, Reading::Heading])[0];
    assert!(side > 1.0 && up.abs() < 0.1 && (heading - side.atan2(forward)).abs() < 0.05, "{side} {up} {heading}");
}

#[test]
fn a_new_centre_of_mass_leaves_the_wheels_where_they_were() {
    let mut fleet = players();
    fleet.run(10);
    fleet.set_settings(7, &Settings::grip().with_centre_of_mass(trackbound::glam::Vec3::Y * 0.65)).unwrap();
    fleet.run(10);
    assert_near(observe(&fleet, [Reading::Height])[7], [0.65], 1e-3);
    assert!(fleet.racer(7).unwrap().tally().peak_g < 1.05);
}
