//! Lengths, frames and the true surface.

use std::f64::consts::TAU;

use trackbound::curve::Curve;
use trackbound::glam::{DVec3, dvec3};
use trackbound::track::{Mark, Place, Section, Side, Track, Warning};

use crate::shapes::*;

const HELIX: Helix = Helix { radius: 30.0, rise: 12.0, turns: 3.0 };

#[test]
fn lengths_and_frames_match_a_circle_and_a_helix() {
    let circles = [0.5, 25.0, 3000.0].map(|radius| Helix { radius, rise: 0.0, turns: 1.0 });
    for curve in circles.iter().chain([&HELIX]) {
        let track = road(curve, 0.5);
        assert!((track.length() / curve.length() - 1.0).abs() < 1e-6, "{} m", track.length());
        for distance in along(&track, 997) {
            let frame = track.frame(distance);
            let exact = curve.sample(0, distance / curve.length());
            assert!(frame.position.distance(exact.position) < 1e-4, "at {distance} m");
            assert!(degrees(frame.forward, exact.velocity.normalize()) < 0.01, "at {distance} m");
        }
    }
}

#[test]
fn a_helix_keeps_level_and_banks_from_the_horizon() {
    let level = road(&HELIX, 8.0);
    let banked = Track::builder(&HELIX).with_marks([Mark::at(0.0).with_bank(20_f64.to_radians())]).build().unwrap();
    for distance in along(&level, 5003) {
        let level = level.frame(distance);
        let banked = banked.frame(distance);
        assert!(level.right.y.abs() < 1e-6 && level.up.y > 0.0, "{level:?}");
        assert!((degrees(level.right, banked.right) - 20.0).abs() < 0.01 && banked.right.y < 0.0, "{banked:?}");
    }
}

#[test]
fn a_level_track_goes_through_a_vertical_loop_with_no_twist() {
    let point = |i: u8| {
        let (sin, cos) = (TAU * f64::from(i) / 24.0).sin_cos();
        [0.0, 20.0 - 20.0 * cos, -20.0 * sin]
    };
    let track = road(&spline(&(0..24).map(point).collect::<Vec<_>>(), true), 8.0);
    assert!(along(&track, 500).all(|distance| track.frame(distance).right.abs_diff_eq(DVec3::X, 1e-9)));
}

#[test]
fn a_circuit_has_no_step_at_its_seam() {
    let track = road(&saddle(), 10.0);
    assert!(degrees_apart(&track.frame(-1e-3), &track.frame(1e-3)) < 0.01);
    assert!((track.twist(-1e-3) - track.twist(1e-3)).abs() < 1e-5);
}

#[test]
fn edges_meet_at_a_banked_point() {
    let curve = spline(&[[0., 0., 0.], [0., 0., -40.], [24., 0., -72.]], false);
    let marks = [0.0, 35.0, 0.0].into_iter().zip(0..).map(|(bank, i)| Mark::at(i.into()).with_bank(bank * TAU / 360.0));
    let track = Track::builder(&curve).with_section(Section::flat(8.0)).with_marks(marks).build().unwrap();
    let join = track.project(dvec3(0.0, 0.0, -40.0)).place.distance;
    for offset in [-4.0, 4.0] {
        let [before, after] = [-1e-6, 1e-6].map(|step| track.surface(Place::new(join + step, offset, 0.0)));
        assert!(before.position.distance(after.position) < 1e-4 && degrees(before.up, after.up) < 0.01);
        assert!((before.position.y + offset * 35_f64.to_radians().sin()).abs() < 1e-4);
    }
}

#[test]
fn a_positive_bank_lowers_the_right_edge_as_drawn() {
    let curve = spline(&[[0., 0., 0.], [0., 0., -80.]], false);
    let track = Track::builder(&curve).with_marks([Mark::at(0.0).with_bank(30_f64.to_radians())]).build().unwrap();
    let edge = dvec3(5.0 * 30_f64.to_radians().cos(), -2.5, -40.0);
    assert!(track.surface(Place::new(40.0, 5.0, 0.0)).position.abs_diff_eq(edge, 1e-9));
    for hint in [30.0, 50.0] {
        assert!((track.project_near(edge, hint).place.offset - 5.0).abs() < 1e-9, "coming from {hint} m");
    }
}

#[test]
fn the_ends_of_an_open_track_have_sound_frames() {
    let track = road(&Helix { radius: 25.0, rise: 0.0, turns: 0.25 }, 8.0);
    for (end, inwards) in [(0.0, 1e-6), (track.length(), -1e-6)] {
        let [at, near, beyond] = [end, end + inwards, end - 1e9 * inwards].map(|distance| track.frame(distance));
        assert!(is_orthonormal(&at) && is_orthonormal(&near) && degrees_apart(&at, &near) < 0.01);
        assert_eq!(beyond, at);
    }
    assert!([f64::NAN, f64::INFINITY, f64::MIN].iter().all(|&distance| is_orthonormal(&track.frame(distance))));
}

/// A road that twists by τ per metre is a helicoid, whose normal leans by atan(τ·offset).
#[test]
fn the_normal_of_a_corkscrew_is_that_of_the_true_surface() {
    let curve = spline(&[[0., 0., 0.], [0., 0., -100.]], false);
    let marks = [Mark::at(0.0).with_bank(0.0), Mark::at(1.0).with_bank(TAU)];
    let track = Track::builder(&curve).with_marks(marks).build().unwrap();
    for distance in along(&track, 71) {
        let lean = degrees(track.surface(Place::new(distance, 5.0, 0.0)).up, track.frame(distance).up);
        assert!((lean - (5.0 * TAU / 100.0).atan().to_degrees()).abs() < 0.01, "{lean}° at {distance} m");
    }
}

#[test]
fn the_matrix_puts_a_model_on_the_frame() {
    let track = road(&saddle(), 10.0);
    let frame = track.frame(77.0);
    let matrix = track.matrix(77.0);
    let expected = frame.position + frame.right + 2.0 * frame.up + 3.0 * frame.forward;
    assert!(matrix.transform_point3(dvec3(1.0, 2.0, -3.0)).abs_diff_eq(expected, 1e-9));
    assert!((frame.rotation() * DVec3::NEG_Z).abs_diff_eq(frame.forward, 1e-9));
}

#[test]
fn the_inside_of_a_bend_is_narrowed_to_nine_tenths_of_its_radius() {
    let track = road(&Helix { radius: 5.0, rise: 0.0, turns: 0.5 }, 12.0);
    let section = track.section(8.0);
    assert!(section.left == 6.0 && (4.48..=4.5).contains(&section.right), "{section:?}");
    assert!(matches!(track.warnings(), [Warning::Narrowed { side: Side::Right, from: 6.0, .. }]));
    assert!(road(&Helix { radius: 6.7, rise: 0.0, turns: 0.5 }, 12.0).warnings().is_empty());
}
