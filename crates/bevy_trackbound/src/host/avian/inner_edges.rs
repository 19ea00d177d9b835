//! Keeps loose bodies from catching on the edges between the triangles of a track or a level.
//!
//! Avian makes a contact with each triangle that a body could reach in the tick, and one that lies ahead gives its edge's
//! normal. Parry's own cure for that leaves only a mesh's front solid.

use avian3d::dynamics::solver::constraint_graph::ConstraintGraph;
use avian3d::parry::bounding_volume::Aabb;
use avian3d::parry::query::PointQuery;
use avian3d::parry::shape::{TriMesh, Triangle};
use avian3d::prelude::*;
use bevy::prelude::*;

use crate::host::shared::TrackMesh;
use crate::prop::Prop;

/// A contact is on each triangle that is within this many metres of it.
const REACH: f32 = 0.01;
/// A normal is that of a face if it is within this cosine of it.
const FACE_COSINE: f32 = 0.9999;
/// A normal is followed for this many metres, to see whether it leads away from the mesh.
const STEP_OUT: f32 = 0.05;
/// It does, if the nearest point of the mesh has moved by no more than this, in metres.
const MOST_DRIFT: f32 = 0.001;

/// The filter for the colliders that the plugin has made.
type OwnScenery = Or<(With<TrackMesh>, With<Prop>)>;

/// Drops each constraint whose normal could only come from an inner edge of one of the plugin's meshes.
pub fn drop_inner_edges(
    contacts: Res<ContactGraph>,
    mut constraints: ResMut<ConstraintGraph>,
    scenery: Query<(&Collider, &Position, &Rotation), OwnScenery>,
) {
    let is_false = |collider: Entity, manifold: &ContactManifold, outwards: Vec3| {
        let Ok((shape, position, rotation)) = scenery.get(collider) else { return false };
        let Some(mesh) = shape.shape_scaled().as_trimesh() else { return false };
        let to_local = rotation.0.inverse();
        let Some(nearest) = manifold.find_deepest_contact() else { return false };
        // Avian's point is midway between the two surfaces.
        let on_mesh = nearest.point + outwards * (0.5 * nearest.penetration);
        is_on_inner_edge(mesh, to_local * (on_mesh - position.0), to_local * outwards)
    };
    for colour in &mut constraints.colors {
        colour.contact_constraints.retain(|constraint| {
            let Some((_, pair)) = contacts.get_by_id(constraint.contact_id) else { return true };
            let Some(manifold) = pair.manifolds.get(constraint.manifold_index) else { return true };
            !is_false(pair.collider1, manifold, manifold.normal)
                && !is_false(pair.collider2, manifold, -manifold.normal)
        });
    }
}

/// Whether a `normal` at a `point` of a `mesh` is that of no face there, and leans into the mesh itself.
///
/// Along the normal of a true edge or corner, the nearest point of the mesh stays the same.
fn is_on_inner_edge(mesh: &TriMesh, point: Vec3, normal: Vec3) -> bool {
    let is_its_face = |triangle: Triangle| {
        triangle.normal().is_some_and(|face| face.dot(normal).abs() > FACE_COSINE)
            && triangle.distance_to_local_point(point, true) <= REACH
    };
    let near = Aabb::from_half_extents(point, Vec3::splat(REACH));
    !mesh.bvh().intersect_aabb(&near).map(|index| mesh.triangle(index)).any(is_its_face)
        && mesh.project_local_point(point + normal * STEP_OUT, false).point.distance(point) > MOST_DRIFT
}
