//! Triangles against the true surface.

use trackbound::glam::{DVec3, Vec3};
use trackbound::track::{Mesh, Track};

use crate::shapes::*;

pub fn corners(mesh: &Mesh, triangle: [u32; 3]) -> [DVec3; 3] {
    triangle.map(|index| Vec3::from_array(mesh.positions[index as usize]).as_dvec3())
}

#[test]
fn a_road_mesh_is_within_its_tolerance_and_faces_up() {
    let track = road(&saddle(), 10.0);
    for tolerance in [0.1, 0.01, 0.002] {
        let mesh = track.road_mesh(tolerance);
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
    let mesh = track.barrier_mesh(0.01);
    let mut area = 0.0;
    for [a, b, c] in mesh.triangles.iter().map(|&triangle| corners(&mesh, triangle)) {
        let facing = (b - a).cross(c - a);
        assert!(a.x.abs() == 6.0 && facing.x * a.x < 0.0);
        area += 0.5 * facing.length();
    }
    assert!((area - 2.0 * 80.0 * 1.2).abs() < 1e-3, "{area} m²");
}
