//! Sharp corners.

use std::f64::consts::{PI, TAU};

use trackbound::curve::{Polyline, Spline};
use trackbound::glam::{DVec3, dvec3};
use trackbound::track::{Kind, Mark, Track, Warning};

use crate::shapes::*;

fn radii(track: &Track) -> Vec<f64> {
    let radius =
        |warning: &Warning| if let Warning::Rounded { radius, .. } = warning { *radius } else { panic!("{warning}") };
    track.warnings().iter().map(radius).collect()
}

/// The sharpest that the track turns over a millimetre or so, per metre.
fn sharpest(track: &Track) -> f64 {
    let step = track.length() / 200_000.0;
    peak(track, 200_000, |at| degrees(track.frame(at).forward, track.frame(at - step).forward).to_radians() / step)
}

#[test]
fn a_square_gets_four_arcs_of_the_radius_with_one_on_its_seam() {
    let square =
        Polyline::new(&points(&[[0., 0., 0.], [100., 0., 0.], [100., 0., 100.], [0., 0., 100.]]), true).unwrap();
    let named = [Mark::at(1.0).with_name("corner"), Mark::at(3.5).with_name("last side")];
    let track = Track::builder(&square).with_corner_radius(20.0).with_marks(named).build().unwrap();
    assert_within(track.length(), 4.0 * 60.0 + TAU * 20.0, 1e-4);
    assert!(radii(&track).len() == 4 && radii(&track).iter().all(|radius| (radius - 20.0).abs() < 1e-6));
    assert_within(sharpest(&track), 1.0 / 20.0, 1e-4);
    assert_within(track.locate("corner").unwrap(), track.length() / 4.0, 1e-4);
    assert!(track.frame(track.locate("last side").unwrap()).position.abs_diff_eq(dvec3(0.0, 0.0, 50.0), 1e-6));
}

#[test]
fn a_rail_keeps_its_corners_and_a_road_rounds_them_upwards_too() {
    let kink = Polyline::new(&points(&[[0., 0., 0.], [0., 0., -40.], [0., 30., -80.]]), false).unwrap();
    let rail = Track::builder(&kink).with_kind(Kind::Rail).build().unwrap();
    assert!(rail.warnings().is_empty() && (rail.length() - 90.0).abs() < 1e-9);
    assert_within(sharpest(&road(&kink, 12.0)), 1.0 / 12.0, 1e-3);
}

#[test]
fn corners_that_are_close_share_the_room() {
    let jog = Polyline::new(&points(&[[0., 0., 0.], [0., 0., -50.], [16., 0., -50.], [16., 0., -99.]]), false).unwrap();
    let track = road(&jog, 12.0);
    assert!(radii(&track).iter().all(|radius| (radius - 8.0).abs() < 1e-6), "{:?}", track.warnings());
    assert_within(track.length(), 99.0 - 16.0 + PI * 8.0, 1e-4);
}

#[test]
fn a_corner_in_closely_sampled_points_is_rounded_as_one() {
    let wobble = |i: i32| 0.004 * f64::from(i * i).sin();
    let point = |i: i32| if i < 0 { dvec3(wobble(i), 0.0, -f64::from(i)) } else { dvec3(f64::from(i), 0.0, wobble(i)) };
    let samples: Vec<DVec3> = (-50..=50).map(point).collect();
    for track in
        [road(&Polyline::new(&samples, false).unwrap(), 12.0), road(&Spline::new(&samples, false).unwrap(), 12.0)]
    {
        assert!(!radii(&track).is_empty() && sharpest(&track) < 0.9 / 6.0, "{:?}", track.warnings());
    }
}
