//! Polylines, Bézier curves, NURBS and sampled frames.

use std::f64::consts::{FRAC_1_SQRT_2, TAU};

use trackbound::curve::{Bezier, Curve, Knot, Nurbs, Polyline};
use trackbound::glam::{DVec3, dvec3};
use trackbound::layout::Frames;
use trackbound::track::{Kind, Track};

use crate::shapes::*;

fn rail(curve: &dyn Curve) -> Track {
    Track::builder(curve).with_kind(Kind::Rail).build().unwrap()
}

#[test]
fn a_polyline_is_as_long_as_its_legs_with_repeats_or_without() {
    let legs = [[0., 0., 0.], [0., 0., 0.], [30., 0., 0.], [30., 40., 0.], [30., 40., 0.]];
    assert_within(rail(&Polyline::new(&points(&legs), false).unwrap()).length(), 70.0, 1e-9);
    assert_within(rail(&Polyline::new(&points(&legs), true).unwrap()).length(), 120.0, 1e-9);
}

/// The control values 0, 12, 0, 12 stand still half-way, where there is no derivative to normalise.
#[test]
fn a_bezier_that_stands_still_keeps_its_direction() {
    let knots = [Knot::smooth(DVec3::ZERO, DVec3::X * 12.0), Knot::smooth(DVec3::X * 12.0, DVec3::X * 12.0)];
    let track = road(&Bezier::new(&knots, false).unwrap(), 4.0);
    for distance in along(&track, 240) {
        let frame = track.frame(distance);
        assert!(frame.position.abs_diff_eq(DVec3::X * distance, 1e-6) && frame.forward.abs_diff_eq(DVec3::X, 1e-9));
    }
    assert_within(track.length(), 12.0, 1e-6);
}

#[test]
fn a_baked_bezier_is_the_bernstein_polynomial() {
    let [a, b, c, d] = [[0., 0., 0.], [5., 10., -40.], [60., -8., -30.], [70., 4., -90.]].map(DVec3::from_array);
    let track = road(&Bezier::new(&[Knot::smooth(a, b - a), Knot::smooth(d, d - c)], false).unwrap(), 4.0);
    for t in (0..=500).map(|i| f64::from(i) / 500.0) {
        let s = 1.0 - t;
        let position = a * s * s * s + b * 3.0 * s * s * t + c * 3.0 * s * t * t + d * t * t * t;
        let direction = ((b - a) * s * s + (c - b) * 2.0 * s * t + (d - c) * t * t).normalize();
        let frame = track.frame(track.project(position).place.distance);
        assert!(frame.position.distance(position) < 1e-4 && degrees(frame.forward, direction) < 0.01, "at {t}");
    }
}

#[test]
fn handles_of_no_length_and_repeated_knots_leave_a_road_its_full_width() {
    let knots = [
        Knot::new(DVec3::ZERO, DVec3::ZERO, DVec3::ZERO),
        Knot::new(dvec3(0.0, 0.0, -80.0), dvec3(-10.0, 0.0, 20.0), DVec3::ZERO),
        Knot::new(dvec3(0.0, 0.0, -80.0), DVec3::ZERO, DVec3::ZERO),
        Knot::smooth(dvec3(70.0, 5.0, -150.0), dvec3(40.0, 0.0, -10.0)),
        Knot::smooth(dvec3(70.0, 5.0, -150.0), dvec3(40.0, 0.0, -10.0)),
        Knot::new(dvec3(200.0, 0.0, -100.0), DVec3::ZERO, DVec3::ZERO),
    ];
    for closed in [false, true] {
        let track = road(&Bezier::new(&knots, closed).unwrap(), 12.0);
        assert!(along(&track, 5000).all(|distance| is_orthonormal(&track.frame(distance))));
        assert!(peak(&track, 5000, |distance| 12.0 - track.section(distance).width()) < 1e-9, "{:?}", track.warnings());
    }
}

#[test]
fn a_nurbs_circle_is_exact() {
    let square = [[1., 0.], [1., 1.], [0., 1.], [-1., 1.], [-1., 0.], [-1., -1.], [0., -1.], [1., -1.], [1., 0.]];
    let weights: Vec<f64> = (0..9).map(|i| if i % 2 == 1 { FRAC_1_SQRT_2 } else { 1.0 }).collect();
    let knots = [0., 0., 0., 1., 1., 2., 2., 3., 3., 4., 4., 4.];
    let curve = Nurbs::new(&square.map(|[x, z]| dvec3(x, 0.0, z) * 40.0), &weights, 2, Some(&knots), true).unwrap();
    let track = road(&curve, 8.0);
    assert_within(track.length() / (TAU * 40.0), 1.0, 1e-6);
    assert!(peak(&track, 1000, |distance| (track.frame(distance).position.length() - 40.0).abs()) < 1e-4);
}

#[test]
fn a_cubic_b_spline_passes_a_sixth_of_the_way_to_its_neighbours() {
    let controls = points(&[[0., 0., 0.], [80., 25., 10.], [110., 0., 90.], [30., 40., 130.], [-40., 5., 60.]]);
    let closed = Nurbs::b_spline(&controls, 3, true).unwrap();
    for i in 0..5 {
        let expected = (controls[(i + 4) % 5] + 4.0 * controls[i] + controls[(i + 1) % 5]) / 6.0;
        assert!(closed.parameter_of(i) == i as f64 && closed.sample(i, 0.0).position.abs_diff_eq(expected, 1e-9));
    }
    for degree in 1..=6 {
        let track = rail(&Nurbs::b_spline(&controls, degree, false).unwrap());
        let ends = [0.0, track.length()].map(|distance| track.frame(distance).position);
        assert!(ends[0].abs_diff_eq(controls[0], 1e-9) && ends[1].abs_diff_eq(controls[4], 1e-9), "degree {degree}");
        assert!(rail(&Nurbs::b_spline(&controls, degree, true).unwrap()).is_closed());
    }
}

/// A banked circle of radius 50 m, sampled every half metre with up to a centimetre and 0.05° of noise.
#[test]
fn noisy_frames_are_followed_exactly_or_smoothed_within_the_tolerance() {
    let frame = |i: u32| {
        let (sin, cos) = (TAU * f64::from(i) / 628.0).sin_cos();
        let outwards = dvec3(cos, 0.0, sin);
        let noise = f64::from(i * i).sin();
        (outwards * (50.0 + 0.01 * noise), DVec3::Y - outwards * (0.5 + 0.001 * noise))
    };
    let frames: Vec<_> = (0..628).map(frame).collect();
    let bake =
        |tolerance| Frames::new(&frames, true, tolerance).unwrap().builder().with_kind(Kind::Rail).build().unwrap();
    let exact = bake(0.0);
    let smooth = bake(0.02);
    for &(position, _) in &frames {
        assert!(exact.project(position).surface.position.distance(position) < 1e-6);
        assert!(smooth.project(position).surface.position.distance(position) <= 0.02);
    }
    let roughness =
        |track: &Track| peak(track, 3000, |distance| (50.0 * track.curvature(distance).length() - 1.0).abs());
    assert!(roughness(&exact) > 1.0 && roughness(&smooth) < 0.02, "{}", roughness(&smooth));
    assert!(peak(&smooth, 3000, |distance| smooth.twist(distance).abs()) < 2e-4);
}
