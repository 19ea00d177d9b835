//! Triangles against the true surface.

use std::collections::BTreeMap;
use std::f64::consts::PI;

use trackbound::glam::{DVec3, Vec3};
use trackbound::layout::{Layout, Piece};
use trackbound::track::{CoasterRails, Detail, Drawn, Heartline, Mesh, Section, Track, Zone};

use crate::shapes::*;

pub fn corners(mesh: &Mesh, triangle: [u32; 3]) -> [DVec3; 3] {
    triangle.map(|index| Vec3::from_array(mesh.positions[index as usize]).as_dvec3())
}

#[test]
fn a_road_mesh_is_within_its_tolerance_and_faces_up() {
    let track = road(&saddle(), 10.0);
    for tolerance in [0.1, 0.01, 0.002] {
        let mesh = track.road_mesh(tolerance).unwrap();
        for [a, b, c] in mesh.triangles.iter().map(|&triangle| corners(&mesh, triangle)) {
            for point in [(a + b) / 2.0, (b + c) / 2.0, (c + a) / 2.0, (a + b + c) / 3.0] {
                let nearest = track.project(point).surface;
                assert!(nearest.position.distance(point) <= tolerance, "{point} at a tolerance of {tolerance}");
                assert!((b - a).cross(c - a).dot(nearest.up) > 0.0);
            }
        }
    }
}

#[test]
fn barriers_stand_on_the_edges_and_face_the_road() {
    let track = Track::builder(&spline(&[[0., 0., 0.], [0., 0., -80.]], false)).build().unwrap();
    let mesh = track.barrier_mesh(0.01).unwrap();
    let mut area = 0.0;
    for [a, b, c] in mesh.triangles.iter().map(|&triangle| corners(&mesh, triangle)) {
        let facing = (b - a).cross(c - a);
        assert!(a.x.abs() == 6.0 && facing.x * a.x < 0.0);
        area += 0.5 * facing.length();
    }
    assert!((area - 2.0 * 80.0 * 1.2).abs() < 1e-3, "{area} m²");
}

/// The ends of the edges that no other triangle runs back along.
fn boundary(mesh: &Mesh) -> Vec<[DVec3; 2]> {
    let mesh = mesh.welded();
    let mut balance = BTreeMap::new();
    for [a, b] in mesh.triangles.iter().flat_map(|&[a, b, c]| [[a, b], [b, c], [c, a]]) {
        *balance.entry([a.min(b), a.max(b)]).or_insert(0) += if a < b { 1 } else { -1 };
    }
    let open = balance.into_iter().filter(|edge| edge.1 != 0);
    open.map(|(ends, _)| ends.map(|end| Vec3::from_array(mesh.positions[end as usize]).as_dvec3())).collect()
}

fn measure(mesh: &Mesh, of: impl Fn([DVec3; 3]) -> f64) -> f64 {
    mesh.triangles.iter().map(|&triangle| of(corners(mesh, triangle))).sum()
}

#[test]
fn a_circuit_is_watertight_at_its_seam() {
    let track = road(&saddle(), 10.0);
    for detail in [Detail::Rings(64), Detail::Rings(257), Detail::Tolerance(0.01)] {
        let mesh = track.road_mesh(detail).unwrap();
        let ring = |along: f32| -> Vec<_> {
            (0..mesh.uvs.len())
                .filter(|&i| mesh.uvs[i][1] == along)
                .map(|i| (mesh.positions[i], mesh.normals[i]))
                .collect()
        };
        assert!(ring(0.0).len() > 1 && ring(0.0) == ring(track.length() as f32));
        for ends in boundary(&mesh) {
            let [a, b] = ends.map(|end| track.project(end).place.offset);
            assert!((a.abs() - 5.0).abs() < 1e-3 && (a - b).abs() < 1e-3, "an open edge from {a} m to {b} m");
        }
        if let Detail::Rings(rings) = detail {
            assert_eq!(mesh.uvs.iter().filter(|uv| uv[0] == 0.0).count(), rings as usize + 1);
        }
    }
}

#[test]
fn a_closed_pipe_and_a_rail_have_no_open_edge_and_the_right_volume() {
    let volume = |mesh: &Mesh| measure(mesh, |[a, b, c]| a.dot(b.cross(c)) / 6.0);
    let pipe = Track::builder(&saddle()).with_section(Section::outside_pipe(3.0)).build().unwrap();
    assert_eq!(boundary(&pipe.mesh(0.01).unwrap()), [[DVec3::ZERO; 2]; 0]);
    for track in [road(&saddle(), 1.0), laid(&[Piece::corkscrew(1.0, 60.0, 3.0)])] {
        let rail = track.rail_mesh(0.2, 0.001).unwrap();
        assert_eq!(boundary(&rail).len(), 0);
        assert_within(volume(&rail) / (PI * 0.04 * track.length()), 1.0, 0.02);
    }
}

#[test]
fn gaps_are_cut_out_exactly() {
    let holes = [
        Zone::new(10.0, 25.0).with_gap(),
        Zone::new(40.0, 60.0).with_offsets(-1.0..=2.0).with_gap(),
        Zone::new(50.0, 70.0).with_offsets(1.0..=99.0).with_gap(),
    ];
    let track = straight(100.0, holes);
    let area = |mesh: &Mesh| measure(mesh, |[a, b, c]| 0.5 * (b - a).cross(c - a).length());
    let road = track.road_mesh(0.01).unwrap();
    assert_within(area(&road), 1200.0 - 180.0 - 60.0 - 100.0 + 10.0, 1e-3);
    let rim: f64 = boundary(&road).iter().map(|[a, b]| a.distance(*b)).sum();
    assert_within(rim, 44.0 + 174.0 + 2.0 * 7.0 + 2.0 * 10.0, 1e-3);
    assert_within(area(&track.barrier_mesh(0.01).unwrap()), 1.2 * (85.0 + 65.0), 1e-3);
}

#[test]
fn coaster_rails_are_a_gauge_apart_under_the_heartline_with_a_tie_each_metre() {
    let mut rails = CoasterRails::default();
    rails.spine_radius = 0.0;
    let layout = Layout::new(&[Piece::turn(1.0, 20.0).with_bank(1.0)]).unwrap();
    let track = layout.builder().with_heartline(Heartline::new(1.1, Drawn::Heartline)).build().unwrap();
    let mesh = track.coaster_mesh(&rails, 0.002).unwrap();
    let mut ties = std::collections::BTreeSet::new();
    for point in mesh.positions.iter().map(|&position| Vec3::from_array(position).as_dvec3()) {
        let distance = (0..4).fold(15.0, |at, _| at + (point - track.frame(at).position).dot(track.frame(at).forward));
        let frame = track.frame(distance);
        let from_line = point - track.frame(distance).position;
        let from_rail = (from_line.dot(frame.right).abs() - 0.6).hypot(from_line.dot(frame.up) + 1.1);
        assert!(from_rail < 0.0701, "{from_rail} m from a rail");
        ties.extend((from_rail < 0.06).then_some(distance as u32));
    }
    assert_eq!(ties.len(), 30);
}

#[test]
fn a_mesh_that_would_be_too_large_or_too_fine_is_refused() {
    let track = laid(&[Piece::straight(1.0).with_section(Section::inside_pipe(700.0)), Piece::straight(100_000.0)]);
    assert!(track.mesh(1e-4).unwrap_err().to_string().contains("limit of 10000000 vertices"));
    assert!([0.0, f64::NAN].iter().all(|&tolerance| track.mesh(tolerance).is_err()));
}

#[test]
fn every_triangle_faces_the_way_of_its_normals() {
    let track =
        laid(&[Piece::turn(1.0, 40.0).with_bank(1.0), Piece::straight(60.0).with_section(Section::half_pipe(5.0))]);
    for mesh in [track.mesh(0.01), track.rail_mesh(0.1, 0.01), track.coaster_mesh(&CoasterRails::default(), 0.01)] {
        let mesh = mesh.unwrap();
        assert!(mesh.normals.len() == mesh.positions.len() && mesh.uvs.len() == mesh.positions.len());
        for &triangle in &mesh.triangles {
            let [a, b, c] = corners(&mesh, triangle);
            let normal = Vec3::from_array(mesh.normals[triangle[0] as usize]);
            assert!((b - a).cross(c - a).dot(normal.as_dvec3()) >= 0.0 && normal.is_normalized(), "{a}");
        }
    }
}
