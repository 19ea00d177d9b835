//! The curve through points.

use trackbound::curve::ends_meet;
use trackbound::glam::{DVec3, dvec3};

use crate::shapes::*;

const UNEVEN: [[f64; 3]; 5] = [[0., 0., 0.], [0., 0., -10.], [20., 5., -50.], [32., 5., -59.], [90., 0., -74.]];

#[test]
fn it_passes_through_its_points_with_no_step_in_curvature_or_spin() {
    let track = road(&spline(&UNEVEN, false), 4.0);
    for point in UNEVEN.map(DVec3::from_array) {
        let nearest = track.project(point);
        assert!(nearest.surface.position.distance(point) < 1e-9 && nearest.place.offset.abs() < 1e-9);
        let [before, after] = [-1e-3, 1e-3].map(|step| nearest.place.distance + step);
        assert!(track.curvature(before).distance(track.curvature(after)) < 1e-4, "at {point}");
        let spin = |distance: f64| {
            let forward = track.frame(distance).forward;
            30.0 * (forward.cross(track.curvature(distance)) + forward * track.twist(distance))
        };
        assert!(spin(before).distance(spin(after)) < 0.005, "at {point}");
    }
}

#[test]
fn a_long_span_between_short_ones_does_not_swing_wide() {
    let points = [[0., 0., 2.], [0., 0., 0.], [2., 0., -2.], [500., 0., -2.], [502., 0., 0.], [502., 0., 2.]];
    let track = road(&spline(&points, false), 1.0);
    let swing = along(&track, 1000).map(|distance| -2.0 - track.frame(distance).position.z).fold(0.0, f64::max);
    assert!(swing < 5.0, "it swings out by {swing} m");
}

#[test]
fn repeated_points_change_nothing() {
    let doubled: Vec<[f64; 3]> = UNEVEN.iter().flat_map(|&point| [point; 2]).collect();
    assert_eq!(road(&spline(&doubled, false), 4.0).frame(70.0), road(&spline(&UNEVEN, false), 4.0).frame(70.0));
    let with_first_again = [&UNEVEN[..], &UNEVEN[..1]].concat();
    assert_eq!(road(&spline(&with_first_again, true), 4.0).length(), road(&spline(&UNEVEN, true), 4.0).length());
}

#[test]
fn ends_meet_if_the_last_point_repeats_the_first_or_leads_on_to_it() {
    let arc = |count: u8| -> Vec<DVec3> {
        (0..count).map(|i| (f64::from(i) * 15_f64.to_radians()).sin_cos()).map(|(x, z)| dvec3(x, 0.0, z)).collect()
    };
    assert_eq!([2, 13, 22, 24, 25].map(|count| ends_meet(&arc(count))), [false, false, false, true, true]);
}
