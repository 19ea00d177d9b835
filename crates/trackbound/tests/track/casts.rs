//! Rays and swept spheres.

use trackbound::glam::{DVec3, dvec3};
use trackbound::layout::{Layout, Piece};
use trackbound::track::{Kind, Network, Part, Section, Side, TrackId, Zone};

use crate::sections::tube;
use crate::shapes::*;

#[test]
fn a_ray_meets_a_road_from_either_side_and_its_barriers() {
    let tracks = Network::new([straight(100.0, [])]);
    let down = tracks.cast_ray(dvec3(1.0, 4.0, -10.0), dvec3(0.0, -4.0, -3.0), 9.0).unwrap();
    assert!(down.part == Part::Surface && down.normal.abs_diff_eq(DVec3::Y, 1e-9) && (down.travel - 5.0).abs() < 1e-5);
    assert!((down.place.distance - 13.0).abs() < 1e-5 && (down.place.offset - 1.0).abs() < 1e-9);
    assert!(tracks.cast_ray(dvec3(1.0, -4.0, -10.0), DVec3::Y, 9.0).unwrap().normal.abs_diff_eq(DVec3::NEG_Y, 1e-9));
    assert_eq!(tracks.cast_ray(dvec3(1.0, 4.0, -10.0), DVec3::NEG_Y, 3.9), None);

    let wall = tracks.cast_ray(dvec3(0.0, 1.0, -10.0), dvec3(0.6, 0.0, -0.8), f64::INFINITY).unwrap();
    assert!(wall.part == Part::Barrier(Side::Right) && wall.normal.abs_diff_eq(DVec3::NEG_X, 1e-9), "{wall:?}");
    assert_within(wall.travel, 10.0, 1e-5);
    assert_eq!(tracks.cast_ray(dvec3(0.0, 1.3, -10.0), DVec3::X, f64::INFINITY), None);
    for nonsense in [DVec3::ZERO, DVec3::NAN] {
        assert_eq!(tracks.cast_ray(dvec3(1.0, 4.0, -10.0), nonsense, 9.0), None);
    }
}

#[test]
fn a_ray_across_a_pipe_meets_the_circle() {
    let tracks = Network::new([tube(Section::inside_pipe(8.0))]);
    for step in 0..50 {
        let (sin, cos) = f64::from(step).sin_cos();
        let from_axis = dvec3(3.0, -7.0, 0.0);
        let direction = dvec3(cos, sin, 0.0);
        let along = from_axis.dot(direction);
        let expected = (along * along + 64.0 - from_axis.length_squared()).sqrt() - along;
        assert_within(
            tracks.cast_ray(dvec3(0.0, 8.0, -50.0) + from_axis, direction, 99.0).unwrap().travel,
            expected,
            1e-4,
        );
    }
}

#[test]
fn a_ray_goes_through_a_gap_and_a_sphere_rests_on_its_lips() {
    let lower = Layout::new(&[Piece::straight(100.0)]).unwrap();
    let lower = lower.builder().with_placement(DVec3::NEG_Y * 10.0, Default::default()).build().unwrap();
    let tracks = Network::new([straight(100.0, [Zone::new(47.0, 53.0).with_offsets(-5.0..=5.0).with_gap()]), lower]);
    let from = dvec3(0.0, 20.0, -50.0);
    assert_eq!(tracks.cast_ray(from, DVec3::NEG_Y, 99.0).unwrap().track, TrackId(1));
    assert_within(tracks.cast_sphere(from, DVec3::NEG_Y, 99.0, 5.0).unwrap().travel, 16.0, 1e-5);
    assert_within(tracks.nearest(dvec3(4.5, 0.0, -50.0), 9.0).unwrap().1.surface.position.x, 5.0, 1e-9);
}

#[test]
fn a_swept_sphere_catches_a_rail_that_a_ray_passes() {
    let tracks =
        Network::new([Layout::new(&[Piece::straight(9.0)]).unwrap().builder().with_kind(Kind::Rail).build().unwrap()]);
    let from = dvec3(-50.0, 0.3, -4.0);
    let impact = tracks.cast_sphere(from, DVec3::X, 99.0, 0.5).unwrap();
    assert!(
        (impact.travel - 49.6).abs() < 1e-5 && impact.normal.abs_diff_eq(dvec3(-0.8, 0.6, 0.0), 1e-5),
        "{impact:?}"
    );
    assert_eq!(tracks.cast_ray(from, DVec3::X, 99.0), None);
    assert_eq!(tracks.cast_sphere(dvec3(0.0, 0.3, -4.0), DVec3::X, 99.0, 0.5).unwrap().travel, 0.0);
}
