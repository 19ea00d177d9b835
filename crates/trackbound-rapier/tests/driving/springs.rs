//! Suspension, against the damped oscillator.

use std::f32::consts::{PI, TAU};

use trackbound::glam::Vec3;
use trackbound::track::{Place, TrackId};
use trackbound::vehicle::{Settings, Start};

use crate::rig::*;
use crate::roads;

fn sprung(frequency: f64, damping_ratio: f64) -> Settings {
    car(&[("wheels.spring.frequency", frequency), ("wheels.spring.damping_ratio", damping_ratio)])
}

fn released(settings: &Settings, height: f64, hz: f64) -> Rig {
    let start = Start::OnTrack { track: TrackId(0), place: Place::new(1000.0, 0.0, height), speed: 0.0 };
    Rig::new(&roads::field(), settings, start, hz)
}

#[test]
fn a_spring_overshoots_by_the_closed_form_at_any_tick_rate() {
    let expected = 0.05 * (-PI * 0.3 / (1.0_f32 - 0.3 * 0.3).sqrt()).exp();
    for hz in [33.0, 66.0, 132.0].into_iter().chain(TICK_RATES) {
        let overshoot = released(&sprung(1.5, 0.3), -0.05, hz).peak(1.0, |rig| rig.ride_error().max(0.0));
        assert_near(overshoot, expected, 0.1, format_args!("the overshoot at {hz} Hz"));
    }
}

#[test]
fn a_dropped_car_settles_at_its_ride_height() {
    for hz in [20.0].into_iter().chain(TICK_RATES) {
        let mut rig = released(&sprung(4.0, 0.7), 0.5, hz);
        let error = rig.run(2.0).peak(1.0, Rig::ride_error);
        assert!(error < 5e-4 && rig.speed() < 1e-3, "{error} m off at {hz} Hz");
    }
}

#[test]
fn springs_of_any_stiffness_settle() {
    for hz in TICK_RATES {
        for frequency in [1.0, 2.0, 4.0, 6.0, 10.0, 15.0, 30.0, 60.0] {
            for damping_ratio in [0.2, 0.5, 1.0, 2.0] {
                let mut rig = released(&sprung(frequency, damping_ratio), 0.1, hz);
                rig.nudge(|body| body.angular_velocity = Vec3::new(0.3, 0.0, 0.5));
                let error = rig.run(6.0).peak(1.0, Rig::ride_error);
                assert!(error < 1e-3 && rig.speed() < 2e-3, "{frequency} Hz, {damping_ratio}: {error} m at {hz} Hz");
            }
        }
    }
}

/// Returns the share of a steady sag that a tick of 1/`hz` seconds may take away. It is of first order in the tick.
///
/// Let θ = ω·dt. An implicit step whose poles are the true spring's, e^(s·dt), has the stiffness |e^(−s·dt) − 1|²/dt².
/// That is ω²·e^(ζθ)·(1 + (2ζ² − 1)·θ²/12 + …). For ζ² ≤ ½ the bracket is at most 1, so the sag falls short by no more
/// than 1 − e^(−ζθ), which is less than ζθ.
fn sag_error_bound(frequency: f32, damping_ratio: f32, hz: f64) -> f32 {
    damping_ratio * TAU * frequency / hz as f32
}

#[test]
fn half_its_weight_again_sags_any_car_by_the_closed_form() {
    const FREQUENCY: f32 = 1.5;
    const DAMPING_RATIO: f32 = 0.5;

    let expected = 0.5 * G / (TAU * FREQUENCY).powi(2);
    for hz in TICK_RATES {
        let share = sag_error_bound(FREQUENCY, DAMPING_RATIO, hz);
        for mass in [1200.0, 2400.0] {
            let mut rig = released(&sprung(FREQUENCY.into(), DAMPING_RATIO.into()).with_mass(mass), 0.0, hz);
            assert!(rig.peak(1.0, Rig::ride_error) < 1e-4, "{mass} kg does not rest at {hz} Hz");
            rig.watch(4.0, |rig| rig.nudge(|body| body.velocity.y -= 0.5 * G / hz as f32));
            println!("{mass} kg at {hz} Hz: short by {}, and the limit is {share}", 1.0 + rig.ride_error() / expected);
            assert_near(-rig.ride_error(), expected, share, format_args!("the sag of {mass} kg at {hz} Hz"));
        }
    }
}

#[test]
fn a_car_rests_level_with_its_mass_off_centre() {
    let lopsided = car(&[("centre_of_mass.x", 0.25), ("centre_of_mass.z", -0.5)]);
    for hz in TICK_RATES {
        let tilt = released(&lopsided, 0.05, hz).run(4.0).body().up().cross(Vec3::Y).length();
        assert!(tilt < 0.01_f32.to_radians(), "it leans by {tilt} radians at {hz} Hz");
    }
}

#[test]
fn a_wreck_slides_on_its_roof_as_far_as_friction_says() {
    for hz in TICK_RATES {
        let upside_down = trackbound::glam::Quat::from_rotation_z(PI);
        let start = free(Vec3::Y * 0.45, upside_down, Vec3::NEG_Z * 20.0);
        let mut rig =
            Rig::new(&roads::field(), &car(&[("hull.friction", 0.5), ("righting.frequency", 0.0)]), start, hz);
        assert_near(rig.drift_over(6.0), 20.0 * 20.0 / (2.0 * 0.5 * G), 0.03, format_args!("the slide at {hz} Hz"));
        assert!((rig.body().position.y - 0.45).abs() < 0.006, "it lies at {} m", rig.body().position.y);
        assert_eq!(rig.tally().hull_strikes, 1);
    }
}
