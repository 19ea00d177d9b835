//! Being caught by a wall.

use proptest::prelude::*;
use proptest::test_runner::{RngSeed, TestRunner};
use trackbound::glam::{Quat, Vec3};
use trackbound::sim::Event;
use trackbound::track::{Place, Section};
use trackbound::vehicle::{self, State};

use crate::rig::*;
use crate::roads;

/// From the magnet's taking hold, it has 0.5 s to be on all its wheels, within 2° and 3 cm, and to stay so.
#[test]
fn four_thousand_landings_settle_in_half_a_second_with_no_strike() {
    let walls = [(2000.0, true), (25.0, true), (25.0, false)]
        .map(|(radius, outside)| roads::hoop(radius, outside, Section::flat(200.0), true));
    let cases = (0..3_usize, 0..4_usize, 0.0..45_f32, [0.0..6.3_f32, 0.0..6.3], 1.0..20_f32, -60.0..60_f32);
    let config = ProptestConfig {
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        max_shrink_iters: 0,
        cases: 4000,
        ..Default::default()
    };
    let outcome = TestRunner::new(config).run(&cases, |(wall, rate, askew, [about, at], inwards, speed)| {
        let track = &walls[wall];
        let frame = track.surface(Place::new(f64::from(at) * 25.0, 0.0, 3.3));
        let tilt = Quat::from_axis_angle(Vec3::new(about.cos(), 0.0, about.sin()), askew.to_radians());
        let velocity = frame.forward.as_vec3() * speed - frame.up.as_vec3() * inwards;
        let start = free(frame.position.as_vec3(), frame.rotation().as_quat() * tilt, velocity);
        let mut rig = Rig::unmeshed(track, &car(&[]), start, TICK_RATES[rate]);
        let error = rig.run(0.5).peak(0.3, |rig| {
            let lean = rig.body().up().angle_between(track.surface(rig.place()).up.as_vec3()).to_degrees();
            (rig.ride_error().abs() / 0.03).max(lean / 2.0).max(if rig.wheels_down() == 4 { 0.0 } else { 9.0 })
        });
        prop_assert!(error <= 1.0 && rig.tally().hull_strikes == 0, "{error}, {:?}", rig.tally());
        Ok(())
    });
    outcome.unwrap();
}

/// What a car that is thrown at a wall, roof first or wheels first, tells and suffers.
fn thrown(changes: &[(&str, f64)], turn: Vec3, hz: f64) -> (Rig, Vec<vehicle::Event>) {
    let wall = roads::hoop(2000.0, true, Section::flat(200.0), true);
    let frame = wall.surface(Place::new(0.25 * wall.length(), 0.0, 8.0));
    let rotation = frame.rotation().as_quat() * Quat::from_scaled_axis(turn);
    let settings = car(&[changes, &[("air.levelling", 0.0), ("righting.frequency", 0.0)]].concat());
    let start = free(frame.position.as_vec3(), rotation, (frame.forward * 20.0 - frame.up * 12.0).as_vec3());
    let mut rig = Rig::new(&wall, &settings, start, hz);
    let mut told = Vec::new();
    rig.watch(2.0, |rig| {
        told.extend(
            rig.sim
                .events()
                .iter()
                .filter_map(|(_, event)| if let Event::Vehicle(event) = event { Some(*event) } else { None }),
        )
    });
    (rig, told)
}

#[test]
fn a_wall_catches_a_car_at_any_attitude_and_tells_of_it() {
    for hz in TICK_RATES {
        for roll in
            [0.0, 1.6, 2.5, std::f32::consts::PI].into_iter().flat_map(|angle| [Vec3::Z * angle, Vec3::X * angle])
        {
            let (rig, told) = thrown(&[], roll, hz);
            let [vehicle::Event::Attached { speed, .. }, vehicle::Event::Landed { speed: touch, .. }] = told[..] else {
                panic!("{roll} at {hz} Hz: {told:?}")
            };
            assert_near(speed, 12.0, 0.03, "the speed of approach");
            assert!(
                touch < speed && rig.wheels_down() == 4 && rig.body().forward().y < -0.9,
                "{roll} at {hz} Hz: {:?}",
                rig.body()
            );
        }
    }
}

#[test]
fn with_no_assist_or_no_time_for_it_a_landing_is_a_skill() {
    for hz in TICK_RATES {
        let (clean, told) = thrown(&[("magnet.assist", 0.0)], Vec3::ZERO, hz);
        let impact = told
            .iter()
            .find_map(|event| if let vehicle::Event::Landed { speed, .. } = event { Some(*speed) } else { None });
        assert_near(impact.unwrap(), 12.0, 0.05, format_args!("the impact at {hz} Hz"));
        assert_eq!(clean.vehicle().state(), State::Magnet);
        for change in [("magnet.assist", 0.0), ("magnet.assist_time", 0.0)] {
            let (wreck, _) = thrown(&[change], Vec3::Z * 3.0, hz);
            assert!(wreck.tally().hull_strikes > 0 && wreck.wheels_down() == 0, "{change:?} at {hz} Hz");
        }
    }
}

/// Only a flip turns the nose to the course, and one that the magnet let go of is over.
#[test]
fn a_flip_that_was_cut_short_does_not_turn_the_next_landing() {
    let road = roads::line(-Vec3::Z.as_dvec3() * 1000.0, Section::flat(200.0), true);
    let upside_down = Quat::from_rotation_z(3.0);
    let sideways = Quat::from_rotation_y(1.0);
    let mut rig = Rig::new(&road, &car(&[]), free(Vec3::Y * 3.0, upside_down, Vec3::NEG_Z * 20.0), 120.0);
    rig.run(0.02).nudge(|body| body.position.y = 6.0);
    rig.run(0.02).nudge(|body| (body.position.y, body.rotation, body.angular_velocity) = (3.0, sideways, Vec3::ZERO));
    assert_near(rig.run(0.1).heading(), -1.0_f32.to_degrees(), 0.01, "the heading");
}
