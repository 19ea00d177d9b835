//! Parking, braking, pulling and cornering.

use trackbound::glam::{Quat, Vec3, vec3};
use trackbound::vehicle::{Controls, Settings, Start};

use crate::rig::*;
use crate::roads;

/// Tyres of one friction on every wheel, and more brake than they can use.
fn with_friction(friction: f64) -> Settings {
    car(&[("tyres.friction", friction), ("wheels.grip", 1.0), ("brakes.force", 1e6)])
}

/// At the origin of a slope, `heading` degrees from downhill.
fn on_slope(degrees: f32, heading: f32) -> Start {
    let tilt = Quat::from_rotation_x(-degrees.to_radians());
    free(tilt * Vec3::Y * RIDE_HEIGHT, tilt * Quat::from_rotation_y(heading.to_radians()), Vec3::ZERO)
}

/// Cancelling only the sideways *velocity* lets a parked car slip by g·sin(slope)·dt each second.
#[test]
fn a_braked_car_holds_a_slope_in_any_heading() {
    for hz in TICK_RATES {
        for heading in [0.0, 45.0, 90.0, 200.0] {
            let mut rig = Rig::new(&roads::slope(15.0), &with_friction(0.8), on_slope(15.0, heading), hz).braked();
            let creep = rig.run(2.0).drift_over(60.0);
            assert!(creep < 1e-3, "crept {creep} m at {hz} Hz, heading {heading}°");
        }
    }
}

#[test]
fn a_braked_car_slides_down_a_slope_that_is_too_steep() {
    let (sin, cos) = 50.0_f32.to_radians().sin_cos();
    for hz in TICK_RATES {
        let mut rig = Rig::new(&roads::slope(50.0), &with_friction(0.8), on_slope(50.0, 0.0), hz).braked();
        let before = rig.run(2.0).speed();
        assert_near(rig.run(1.0).speed() - before, G * (sin - 0.8 * cos), 0.01, format_args!("the slide at {hz} Hz"));
    }
}

#[test]
fn an_unbraked_car_rolls_down_the_gentlest_slope() {
    for hz in TICK_RATES {
        let speed = Rig::new(&roads::slope(0.5), &car(&[]), on_slope(0.5, 0.0), hz).run(10.0).speed();
        assert_near(speed, 10.0 * G * 0.5_f32.to_radians().sin(), 0.01, format_args!("the speed at {hz} Hz"));
    }
}

#[test]
fn the_braking_distance_is_that_of_the_friction_in_any_heading() {
    for hz in TICK_RATES {
        let [straight, askew] = [0.0, 0.001].map(|heading| {
            let yaw = Quat::from_rotation_y(heading);
            let start = free(Vec3::Y * RIDE_HEIGHT, yaw, yaw * Vec3::NEG_Z * 30.0);
            Rig::new(&roads::field(), &with_friction(0.9), start, hz).braked().drift_over(6.0)
        });
        assert_near(straight, 30.0 * 30.0 / (2.0 * 0.9 * G), 0.03, format_args!("the stop at {hz} Hz"));
        assert!((straight - askew).abs() < 0.1, "{straight} m and {askew} m at {hz} Hz");
    }
}

#[test]
fn the_brake_and_the_engine_add_up_as_forces() {
    let settings =
        car(&[("mass", 1000.0), ("engine.force", 2000.0), ("brakes.force", 6000.0), ("tyres.friction", 5.0)]);
    for hz in TICK_RATES {
        let both = Controls::default().with_throttle(1.0).with_brake(1.0);
        let mut rig = Rig::new(&roads::field(), &settings, on_road(1000.0, 0.0, 20.0), hz).with_controls(both);
        assert_near(
            rig.until(10.0, |rig| rig.body().velocity.z > -0.02),
            5.0,
            0.02,
            format_args!("the time at {hz} Hz"),
        );
        assert_near(-rig.body().position.z, 50.0, 0.02, format_args!("the distance at {hz} Hz"));
        assert!(rig.run(2.0).drift_over(10.0) < 1e-3, "it does not hold at {hz} Hz");
    }
}

#[test]
fn the_top_speed_is_where_drag_takes_all_the_power() {
    let settings = car(&[("drag_area", 4.0), ("engine.power", 100_000.0)]);
    let expected = (100_000.0_f32 / (0.5 * 1.225 * 4.0)).cbrt();
    for hz in TICK_RATES {
        let rig = Rig::new(&roads::field(), &settings, on_road(0.0, 0.0, 0.0), hz);
        let speed = rig.with_controls(Controls::default().with_throttle(1.0)).run(50.0).speed();
        assert_near(speed, expected, 0.003, format_args!("the top speed at {hz} Hz"));
    }
}

#[test]
fn a_throttle_against_the_motion_brakes_and_then_reverses() {
    for hz in TICK_RATES {
        let rig = Rig::new(&roads::field(), &car(&[]), on_road(1000.0, 0.0, 20.0), hz);
        let velocity = rig.with_controls(Controls::default().with_throttle(-1.0)).run(8.0).body().velocity;
        assert!(velocity.abs_diff_eq(vec3(0.0, 0.0, 15.0), 0.05), "{velocity} at {hz} Hz");
    }
}

/// The rear axle turns on wheelbase/tan(lock), and the centre of mass is half a wheelbase ahead of it.
#[test]
fn a_slow_turn_follows_the_steering_geometry() {
    let expected = (2.6 / 35.0_f32.to_radians().tan()).hypot(1.3);
    for hz in TICK_RATES {
        let rig = Rig::new(&roads::field(), &car(&[]), on_road(1000.0, 0.0, 1.0), hz);
        let body = rig.with_controls(Controls::default().with_steer(1.0)).run(2.0).body();
        assert_near(body.velocity.length() / -body.angular_velocity.y, expected, 0.01, format_args!("{hz} Hz"));
    }
}

#[test]
fn a_fast_turn_is_the_same_at_every_tick_rate() {
    let radii = TICK_RATES.map(|hz| {
        let rig = Rig::new(&roads::field(), &car(&[]), on_road(1000.0, 0.0, 30.0), hz);
        let body = rig.with_controls(Controls::default().with_steer(0.4)).run(3.0).body();
        body.velocity.length() / -body.angular_velocity.y
    });
    assert_agree(radii, 0.01, "the radius");
}
