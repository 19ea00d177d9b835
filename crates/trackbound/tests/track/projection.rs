//! From a point to its place.

use std::f64::consts::TAU;

use trackbound::glam::dvec3;
use trackbound::track::{Network, Place, TrackId};

use crate::shapes::*;

#[test]
fn a_straight_projects_to_its_own_coordinates() {
    let track = road(&spline(&[[0., 0., 0.], [80., 0., 0.]], false), 8.0);
    for x in (0..=216).map(|step| 0.37 * f64::from(step)) {
        let point = dvec3(x, 0.3, 0.5);
        for Place { distance, offset, height } in [track.project(point).place, track.project_near(point, x - 3.0).place]
        {
            assert!(dvec3(distance, height, offset).abs_diff_eq(point, 1e-9), "{point}");
        }
    }
}

#[test]
fn small_steps_round_a_circuit_never_stall() {
    let track = road(&Helix { radius: 100.07 / TAU, rise: 0.0, turns: 1.0 }, 4.0);
    for step in [0.01, -0.01] {
        let mut distance = 0.0;
        let mut progress = 0.0;
        for _ in 0..30_000 {
            let next = track.project(track.frame(distance + step).position).place.distance;
            assert!(track.ahead(distance, next) / step > 0.99, "it stalls at {distance} m");
            (distance, progress) = (next, progress + track.ahead(distance, next));
        }
        assert!((progress - 30_000.0 * step).abs() < 0.01, "{progress} m");
    }
}

#[test]
fn a_hint_keeps_to_its_own_turn_of_a_helix() {
    let helix = Helix { radius: 30.0, rise: 3.0, turns: 3.0 };
    let track = road(&helix, 8.0);
    let point = track.surface(Place::new(100.0, 1.0, 2.0)).position;
    assert!((track.project_near(point, 95.0).place.distance - 100.0).abs() < 5e-4);
    assert!((track.project(point).place.distance - 100.0 - helix.length() / 3.0).abs() < 0.1);
}

#[test]
fn a_point_past_an_edge_or_an_end_is_nearest_to_that_edge_or_end() {
    let track = road(&spline(&[[0., 0., 0.], [0., 0., -80.]], false), 8.0);
    for nearest in [track.project(dvec3(9.0, 1.0, -85.0)), track.project_near(dvec3(9.0, 1.0, -85.0), 70.0)] {
        assert!(nearest.surface.position.abs_diff_eq(dvec3(4.0, 0.0, -80.0), 1e-9), "{nearest:?}");
        assert!((nearest.overrun - 5.0).abs() < 1e-9 && (nearest.place.offset - 9.0).abs() < 1e-9, "{nearest:?}");
    }
}

#[test]
fn a_network_finds_the_nearest_of_its_tracks_within_reach() {
    let at_height = |y: f64| road(&spline(&[[0., y, 0.], [0., y, -80.]], false), 8.0);
    let network = Network::new([0.0, 10.0, 20.0].map(at_height));
    let nearest = |y: f64, reach: f64| network.nearest(dvec3(0.0, y, -40.0), reach).map(|(id, _)| id);
    assert_eq!(
        [nearest(12.0, 5.0), nearest(17.0, 5.0), nearest(26.0, 5.0)],
        [Some(TrackId(1)), Some(TrackId(2)), None]
    );
}
