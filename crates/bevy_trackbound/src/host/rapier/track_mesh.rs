//! A track's mesh as colliders that a crate slides over with no bump.

use bevy::prelude::*;
use bevy_rapier3d::parry::shape::TriMeshFlags;
use bevy_rapier3d::prelude::Collider;
use trackbound::track::Mesh;

use super::shapes;

/// The copy that makes a mesh's back solid is this many metres behind it, so that what is on the front never touches that.
const BACK_DEPTH: f32 = 0.05;

/// A collider for the front of a `mesh`, and one for its back. Parry smooths over inner edges, but then only the front is solid.
pub fn colliders(mesh: &Mesh) -> Vec<Collider> {
    // Rapier sweeps a fast body against every edge of a mesh that is not oriented.
    let flags = TriMeshFlags::FIX_INTERNAL_EDGES | TriMeshFlags::ORIENTED;
    let Some(front) = shapes::mesh(mesh, flags) else { return Vec::new() };
    [front].into_iter().chain(shapes::mesh(&behind(mesh), TriMeshFlags::empty())).map(Collider::from).collect()
}

/// The `mesh`, with each vertex moved back against its normal.
fn behind(mesh: &Mesh) -> Mesh {
    let mut normals = vec![Vec3::ZERO; mesh.positions.len()];
    for triangle in &mesh.triangles {
        let [a, b, c] = triangle.map(|corner| Vec3::from(mesh.positions[corner as usize]));
        for &corner in triangle {
            normals[corner as usize] += (b - a).cross(c - a);
        }
    }
    let moved = |(&position, normal): (&[f32; 3], Vec3)| Vec3::from(position) - normal.normalize_or_zero() * BACK_DEPTH;
    Mesh::new(mesh.positions.iter().zip(normals).map(moved).map(Vec3::into).collect(), mesh.triangles.clone())
}
