//! Wheels' poses and loads, and where the mass is.

use std::f32::consts::{PI, TAU};

use trackbound::Graph;
use trackbound::glam::{Quat, Vec3, vec3};
use trackbound::vehicle::{Controls, Settings, Wheel};

use crate::rig::*;
use crate::roads;

#[test]
fn a_wheel_spins_by_the_distance_over_its_radius_and_back() {
    for hz in TICK_RATES {
        let mut rig = Rig::new(&roads::field(), &car(&[]), on_road(1000.0, 0.0, 5.0), hz);
        assert_near(rig.run(2.0).wheel(0).spin as f32, 10.0 / 0.35, 1e-3, "the spin");
        let front = rig.wheel(0).rotation * Vec3::NEG_Z;
        assert!(front.abs_diff_eq(Quat::from_rotation_x(-10.0 / 0.35) * Vec3::NEG_Z, 0.03), "{front}");
        rig.nudge(|body| body.velocity = -body.velocity);
        assert!(rig.run(2.0).wheel(0).spin.abs() < 0.028, "{} at {hz} Hz", rig.wheel(0).spin);
    }
}

#[test]
fn in_a_corner_the_loads_move_outwards_and_a_locked_wheel_skids() {
    let mut rig = Rig::new(&roads::field(), &car(&[]), on_road(1000.0, 0.0, 15.0), 60.0);
    rig.drive(Controls::default().with_steer(0.4)).run(2.0);
    let [left, right] = [[0, 2], [1, 3]].map(|side| side.map(|index| rig.wheel(index).load).iter().sum::<f32>());
    let cornering = -rig.body().angular_velocity.y * rig.speed();
    assert_near(left + right, 1200.0 * G, 0.01, "the weight");
    assert_near(left - right, 1200.0 * cornering * RIDE_HEIGHT / 0.8, 0.05, "the transfer");
    let outer = rig.wheel(0);
    let inner = rig.wheel(1);
    assert!(outer.travel > 0.0 && inner.travel < 0.0 && inner.steer > outer.steer && outer.steer > 0.0);
    assert!(outer.slip_angle < 0.0 && outer.skid == 0.0, "{outer:?}");

    let spin = rig.drive(Controls::default().with_handbrake(1.0)).run(0.1).wheel(2).spin;
    assert_eq!(rig.run(0.1).wheel(2).spin, spin);
    assert_near(rig.wheel(2).skid, rig.speed(), 0.1, "the skid");
}

/// The lean is a·h over the roll stiffness (2πf)²·x²·(1 + bar), less what the mass tips by leaning about the hubs.
#[test]
fn a_tall_car_leans_and_a_bar_stiffens_it() {
    let lean = |height: f32, bar: f32, hz: f64| {
        let settings = car(&[("centre_of_mass.y", height.into()), ("wheels.anti_roll", bar.into())]);
        let mut rig = Rig::new(&roads::field(), &settings, on_road(1000.0, 0.0, 15.0), hz);
        let body = rig.drive(Controls::default().with_steer(0.15)).run(4.0).body();
        let stiffness = (TAU * 2.0).powi(2) * 0.64 * (1.0 + bar) - G * (height - 0.35);
        ((body.rotation * Vec3::X).y, -body.angular_velocity.y * body.velocity.length() * height / stiffness)
    };
    for (hz, share) in TICK_RATES.into_iter().zip([0.25, 0.15, 0.08, 0.05]) {
        for (height, bar) in [(0.35, 0.0), (0.9, 0.0), (0.9, 2.0), (0.9, 30.0)] {
            let (found, expected) = lean(height, bar, hz);
            assert_near(found, expected, share, format_args!("{height} m and a bar of {bar} at {hz} Hz"));
        }
    }
}

/// Wheels that are solved all at once can overshoot each other by too little to ask for another sweep, tick after tick.
#[test]
fn no_car_trembles_in_a_steady_turn() {
    let mut trembling = Vec::new();
    for hz in TICK_RATES {
        let builds =
            [0.2, 0.35, 0.5, 0.7, 0.9, 1.2].into_iter().flat_map(|height| [0.0, 2.0, 30.0].map(|bar| (height, bar)));
        for ((height, bar), spring) in builds.flat_map(|build| [1.2, 2.0, 2.6, 4.0].map(|spring| (build, spring))) {
            let settings =
                car(&[("centre_of_mass.y", height), ("wheels.anti_roll", bar), ("wheels.spring.frequency", spring)]);
            for speed in [3.0, 6.0, 9.0, 12.0, 15.0, 20.0, 26.0, 34.0, 45.0] {
                let mut rig = Rig::new(&roads::field(), &settings, on_road(1000.0, 0.0, speed), hz);
                rig.drive(Controls::default().with_steer(0.1)).run(4.0);
                let rates: Vec<_> = (0..20).map(|_| rig.run(1.0 / hz).body().angular_velocity).collect();
                let jolt =
                    rates.windows(3).map(|three| (three[0] - 2.0 * three[1] + three[2]).length()).fold(0.0, f32::max);
                trembling.extend((jolt > 1e-4).then_some((hz, height, bar, spring, speed, jolt)));
            }
        }
    }
    assert!(trembling.is_empty(), "Hz, height, bar, spring, speed and rad/s: {trembling:?}");
}

#[test]
fn a_sideways_slide_is_as_long_as_the_grip_curve_says_at_every_tick_rate() {
    for share in [1.0, 0.5] {
        let mut settings = car(&[("tyres.friction", 0.8), ("wheels.grip", 1.0)]);
        for wheel in &mut settings.wheels {
            wheel.slip_grip = Graph(vec![[0.1, 1.0], [0.3, share]]);
        }
        let lengths = TICK_RATES.map(|hz| {
            let start = free(Vec3::Y * RIDE_HEIGHT, Quat::IDENTITY, Vec3::X * 15.0);
            Rig::new(&roads::field(), &settings, start, hz).drift_over(6.0)
        });
        assert_agree(lengths, 0.01, "the slide");
        assert_near(lengths[1], 15.0 * 15.0 / (2.0 * 0.8 * share * G), 0.01, "the slide");
    }
}

#[test]
fn wheels_roll_and_rise_in_their_own_directions() {
    let mut crab = car(&[]);
    for wheel in &mut crab.wheels {
        wheel.forward = Vec3::X;
    }
    let velocity =
        Rig::new(&roads::field(), &crab, on_road(1000.0, 0.0, 0.0), 60.0).drive(throttle(0.3)).run(1.0).body().velocity;
    assert!(velocity.abs_diff_eq(Vec3::X * 3.0, 0.05), "{velocity}");

    let mut two_sided = car(&[("righting.frequency", 0.0)]);
    let on_roof = |wheel: &Wheel| wheel.clone().with_position(wheel.position.with_y(0.75)).with_up(Vec3::NEG_Y);
    two_sided.wheels.extend(Settings::grip().wheels.iter().map(on_roof));
    for (roll, carrying) in [(0.0, 0), (PI, 4)] {
        let start = free(Vec3::Y * 0.75, Quat::from_rotation_z(roll), Vec3::ZERO);
        let mut rig = Rig::new(&roads::field(), &two_sided, start, 60.0);
        rig.run(2.0).drive(throttle(0.5)).run(2.0);
        assert!(
            rig.wheels_down() == 4 && rig.wheel(carrying).load > 0.0 && rig.body().velocity.z < -4.9,
            "{:?}",
            rig.body()
        );
    }
}

#[test]
fn a_wreck_rests_on_the_hulls_own_shape_on_a_track_and_in_the_host() {
    let ball = car(&[
        ("hull.size.y", 1.8),
        ("hull.size.z", 1.8),
        ("hull.centre.y", 0.35),
        ("hull.rounding", 9.0),
        ("righting.frequency", 0.0),
    ]);
    let mut wedge = car(&[("righting.frequency", 0.0), ("hull.rounding", 0.1)]);
    wedge.hull.points = vec![vec3(0.0, 0.3, 0.0), vec3(-1.0, 1.0, 1.0), vec3(1.0, 1.0, 1.0), vec3(0.0, 1.0, -2.0)];
    for (settings, height) in [(ball, 0.9), (wedge, 0.75)] {
        let start = free(Vec3::Y * 1.0, Quat::from_rotation_z(PI), Vec3::ZERO);
        for mut rig in [
            Rig::new(&roads::field(), &settings, start, 60.0),
            Rig::off_road(&settings, start, 60.0).with_slab(Vec3::ZERO, Quat::IDENTITY),
        ] {
            assert_near(rig.run(1.0).body().position.y, height, 0.02, "the height");
        }
    }
}
