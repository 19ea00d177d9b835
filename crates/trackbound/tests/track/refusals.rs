//! What cannot be a track is refused, with the field and the cause.

use trackbound::curve::{MAX_POINTS, Nurbs, Polyline, Spline};
use trackbound::glam::{DVec3, dvec3};
use trackbound::track::{Mark, Section, Track};

use crate::shapes::*;

#[test]
fn points_that_make_no_curve() {
    let refusal = |points: &[DVec3], closed| Spline::new(points, closed).unwrap_err().to_string();
    assert_eq!(refusal(&[DVec3::ZERO, dvec3(0.0, f64::NAN, 1.0)], false), "points[1].at: NaN is not a finite number");
    assert!(refusal(&[], false).contains("at least 2"));
    assert!(refusal(&[DVec3::X; 5], false).contains("this has 1"));
    assert!(refusal(&[DVec3::X, DVec3::Y], true).contains("at least 3"));
}

#[test]
fn curves_and_marks_that_make_no_track() {
    let straight = spline(&[[0., 0., 0.], [0., 0., -80.]], false);
    let refusal = |mark: Mark| Track::builder(&straight).with_marks([mark]).build().unwrap_err().to_string();
    assert!(refusal(Mark::at(0.0).with_up(DVec3::Z)).starts_with("points[0].up: "));
    assert!(refusal(Mark::at(0.0).with_bank(f64::INFINITY)).starts_with("points[0].bank: "));
    assert!(refusal(Mark::at(0.0).with_section(Section::flat(-1.0))).starts_with("points[0].left: "));
    assert!(refusal(Mark::at(1.5)).starts_with("points[0].parameter: "));

    let refusal = |points: &[[f64; 3]]| Track::builder(&spline(points, false)).build().unwrap_err().to_string();
    assert!(refusal(&[[0., 0., 0.], [0., 0., -80.], [0., 0., -10.]]).contains("turns straight back"));
    assert!(refusal(&[[0., 0., 0.], [0., 0., 1_000_001.0]]).contains("limit of 1000 km"));
}

#[test]
fn too_many_points_are_refused_by_every_curve() {
    let points = vec![DVec3::ZERO; MAX_POINTS + 1];
    let refusals = [
        Spline::new(&points, false).err(),
        Polyline::new(&points, false).err(),
        Nurbs::b_spline(&points, 3, false).err(),
    ];
    assert!(refusals.iter().all(|error| error.as_ref().unwrap().to_string().contains("limit of 2000000 points")));
}
