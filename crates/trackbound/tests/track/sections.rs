//! Pipes and half-pipes.

use std::f64::consts::PI;

use trackbound::glam::{DVec3, dvec3};
use trackbound::layout::{Layout, Piece, Site};
use trackbound::track::{Place, Section, Side, Track};

use crate::shapes::*;

pub fn tube(section: Section) -> Track {
    Layout::on(Site::default().with_section(section), &[Piece::straight(100.0)]).unwrap().builder().build().unwrap()
}

#[test]
fn a_pipe_is_a_cylinder_whose_offset_wraps_round() {
    for (section, inwards) in [(Section::inside_pipe(8.0), 1.0), (Section::outside_pipe(8.0), -1.0)] {
        let track = tube(section.with_barriers(1.0, 1.0));
        for offset in (-60..=60).map(f64::from) {
            let (sin, cos) = (offset / 8.0).sin_cos();
            let frame = track.surface(Place::new(50.0, offset, 1.0));
            let from_axis = dvec3(sin, -inwards * cos, 0.0);
            assert!(frame.position.abs_diff_eq(dvec3(0.0, 8.0 * inwards, -50.0) + from_axis * (8.0 - inwards), 1e-9));
            assert!(frame.up.abs_diff_eq(-from_axis * inwards, 1e-9));
            for place in [track.project(frame.position).place, track.project_near(frame.position, 45.0).place] {
                assert_within(place.offset, (offset + 8.0 * PI).rem_euclid(16.0 * PI) - 8.0 * PI, 1e-9);
                assert_within(place.height, 1.0, 1e-9);
            }
        }
        assert_eq!(track.barrier(50.0, Side::Left), 0.0);
    }
}

#[test]
fn a_half_pipe_has_upright_edges() {
    let lip = tube(Section::half_pipe(5.0)).surface(Place::new(10.0, 2.5 * PI, 0.0));
    assert!(lip.position.abs_diff_eq(dvec3(5.0, 5.0, -10.0), 1e-9) && lip.up.abs_diff_eq(DVec3::NEG_X, 1e-9));
}

#[test]
fn a_road_curls_into_a_pipe_with_no_crease_and_the_true_normal() {
    let track = laid(&[
        Piece::straight(20.0),
        Piece::turn(1.0, 120.0).with_section(Section::inside_pipe(6.0)),
        Piece::straight(20.0),
    ]);
    for distance in along(&track, 440).skip(1).take(438) {
        let at = |on: f64, across: f64| track.surface(Place::new(distance + on, 5.5 + across, 0.0));
        let normal =
            (at(0.0, 1e-4).position - at(0.0, -1e-4).position).cross(at(1e-4, 0.0).position - at(-1e-4, 0.0).position);
        assert!(degrees(normal.normalize(), at(0.0, 0.0).up) < 0.01, "at {distance} m");
        assert!(degrees(at(-0.25, 0.0).up, at(0.25, 0.0).up) < 0.5, "at {distance} m");
    }
}
