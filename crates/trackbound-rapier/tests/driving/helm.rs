//! What the controls do to a craft on thrusters.

use trackbound::glam::{Vec3, vec3};
use trackbound::vehicle::Controls;

use crate::rig::*;

fn gliding(changes: &[(&str, f64)], speed: f32, hz: f64) -> Rig {
    Rig::on_plane(&changed("hover", changes).lossless(), speed, hz)
}

#[test]
fn with_no_input_it_glides_straight_and_returns_to_its_heading() {
    for hz in TICK_RATES {
        let mut rig = gliding(&[], 50.0, hz);
        assert!(rig.run(10.0).body().position.abs_diff_eq(vec3(0.0, 1.1, -500.0), 0.01), "{:?}", rig.body());
        rig.nudge(|body| body.angular_velocity += vec3(1.0, 4.0, 2.0));
        assert!(rig.peak(2.0, Rig::heading) > 3.0 && rig.heading().abs() < 0.01, "{}° at {hz} Hz", rig.heading());
    }
}

/// From rest, a force F and then a power P give v² = (P/F)² + 2P(t − mP/F²)/m.
#[test]
fn thrust_follows_its_power_curve_and_boost_and_reverse_work() {
    let mass = 700.0_f32;
    let force = 11_000.0_f32;
    let power = 450_000.0_f32;
    for hz in TICK_RATES {
        let expected = ((power / force).powi(2) + 2.0 * power * (8.0 - mass * power / (force * force)) / mass).sqrt();
        assert_near(gliding(&[], 0.0, hz).drive(throttle(1.0)).run(8.0).speed(), expected, 0.005, "the speed");
        let boosted = gliding(&[], 0.0, hz).drive(Controls::default().with_boost(1.0)).run(2.0).speed();
        assert_near(boosted, 2.0 * 12_000.0 / mass, 0.001, "the boost");
        assert_near(gliding(&[], 20.0, hz).drive(throttle(-1.0)).run(5.0).body().velocity.z, 15.0, 0.001, "reverse");
        let mut braked = gliding(&[], 30.0, hz).braked();
        assert_near(-braked.run(4.0).body().position.z, 900.0 * mass / 24_000.0, 0.005, "the stop");
        assert!(braked.vehicle().is_parked());
    }
}

#[test]
fn a_slide_is_as_long_as_its_speed_over_the_grip() {
    for (hz, grip) in TICK_RATES.into_iter().flat_map(|hz| [0.3, 4.0, 15.0].map(|grip| (hz, grip))) {
        let mut rig = gliding(&[("helm.grip", grip)], 20.0, hz);
        rig.nudge(|body| body.velocity.x = 10.0);
        assert_near(rig.run(25.0).body().position.x, 10.0 / grip as f32, 0.025, format_args!("{grip} at {hz} Hz"));
    }
}

#[test]
fn it_turns_at_its_rate_and_leans_in() {
    for hz in TICK_RATES {
        let mut rig = gliding(&[("helm.grip", 50.0), ("centre_of_mass.y", 0.0)], 40.0, hz);
        rig.drive(Controls::default().with_steer(1.0)).run(2.0);
        assert_near(-rig.body().angular_velocity.y * rig.speed(), 26.0, 0.01, "the cornering");
        let inwards = rig.body().velocity.cross(Vec3::Y).normalize();
        assert_near(rig.body().up().dot(inwards).asin().to_degrees(), 14.0, 0.03, format_args!("the lean at {hz} Hz"));
        assert!(rig.speed() > 39.0 && rig.ride_error().abs() < 0.01, "{} m/s at {hz} Hz", rig.speed());
    }
}

#[test]
fn strafe_pitch_and_the_air_brakes_each_do_their_own_job() {
    for hz in TICK_RATES {
        let after = |controls: Controls| {
            let mut rig = gliding(&[], 60.0, hz);
            rig.drive(controls).run(2.0);
            (rig.body(), rig.heading())
        };
        let (body, heading) = after(Controls::default().with_strafe(-1.0));
        assert!(body.velocity.abs_diff_eq(vec3(-10.0, 0.0, -60.0), 0.05) && heading.abs() < 0.01, "{body:?}");
        let (body, _) = after(Controls::default().with_pitch(1.0));
        assert_near(body.forward().y.asin().to_degrees(), 12.0, 0.02, "the pitch");

        let (body, heading) = after(Controls::default().with_left_brake(1.0).with_right_brake(1.0));
        assert_near(-body.velocity.z, 60.0 / (1.0 + 1.225 * 1.2 / 700.0 * 60.0 * 2.0), 0.001, "both air brakes");
        let [left, right] = [(1.0, 0.0), (0.0, 1.0)]
            .map(|(left, right)| after(Controls::default().with_left_brake(left).with_right_brake(right)).1);
        assert!(heading.abs() < 0.01 && right > 20.0 && (left + right).abs() < 0.01, "{left}°, {right}° at {hz} Hz");
    }
}

#[test]
fn a_high_mass_sways_it_under_thrust() {
    for hz in TICK_RATES {
        let pitch = |height: f64| {
            gliding(&[("centre_of_mass.y", height)], 0.0, hz).drive(throttle(1.0)).run(2.0).body().forward().y
        };
        assert!(pitch(0.0).abs() < 1e-4 && pitch(0.5) > 0.02, "{} and {} at {hz} Hz", pitch(0.0), pitch(0.5));
    }
}

#[test]
fn both_craft_jump_as_high_as_they_are_set_to() {
    for (hz, name) in TICK_RATES.into_iter().flat_map(|hz| [(hz, "hover"), (hz, "maglev")]) {
        let mut rig = Rig::on_plane(&changed(name, &[("jump_height", 2.0)]).lossless(), 10.0, hz);
        let height = rig.run(0.5).drive(Controls::default().with_jump(true)).peak(2.0, Rig::ride_error);
        assert_near(height, 2.0, 0.05, format_args!("{name} at {hz} Hz"));
    }
}
