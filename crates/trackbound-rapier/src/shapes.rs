//! Trackbound's shapes as Rapier's.

use rapier3d::parry::utils::Array2;
use rapier3d::prelude::*;
use trackbound::glam::{Vec3, vec3};
use trackbound::scene::Solid;
use trackbound::vehicle::Settings;

/// A vehicle's hull, and where it is from the centre of mass.
pub fn hull(settings: &Settings) -> (SharedShape, Vec3) {
    let hull = settings.hull_shape();
    let half = hull.solid_half();
    // Points that lie in one plane make no solid, and get the box round them.
    let convex = (!hull.corners.is_empty()).then(|| SharedShape::round_convex_hull(&hull.corners, hull.rounding));
    match convex.flatten() {
        Some(convex) => (convex, Vec3::ZERO),
        None if hull.rounding > 0.0 => (SharedShape::round_cuboid(half.x, half.y, half.z, hull.rounding), hull.centre),
        None => (SharedShape::cuboid(half.x, half.y, half.z), hull.centre),
    }
}

/// The capsule by which a vehicle meets other vehicles.
pub fn bumper(settings: &Settings) -> SharedShape {
    let bumper = settings.bumper();
    SharedShape::capsule(bumper.ends[0], bumper.ends[1], bumper.radius)
}

/// A vehicle's mass and inertia, about its body's origin.
pub fn mass(settings: &Settings) -> MassProperties {
    MassProperties::new(Vec3::ZERO, settings.mass, settings.inertia())
}

/// The collider for a prop's `solid`, if Rapier has a shape for it.
pub fn solid(solid: &Solid) -> Option<ColliderBuilder> {
    match solid {
        Solid::Plane => Some(ColliderBuilder::new(SharedShape::halfspace(Vec3::Y))),
        Solid::Box(size) => Some(ColliderBuilder::cuboid(0.5 * size.x, 0.5 * size.y, 0.5 * size.z)),
        Solid::Ball(radius) => Some(ColliderBuilder::ball(*radius)),
        Solid::Ramp(size) => {
            let side = |x: f32| [vec3(x, 0.0, 0.5), vec3(x, 0.0, -0.5), vec3(x, 1.0, -0.5)].map(|corner| corner * size);
            ColliderBuilder::convex_hull(&[side(-0.5), side(0.5)].concat())
        }
        Solid::HeightField(size, rows) => {
            let heights = Array2::from_fn(rows.len(), rows.first()?.len(), |row, column| rows[row][column]);
            Some(ColliderBuilder::heightfield_with_flags(
                heights,
                vec3(size.x, 1.0, size.y),
                HeightFieldFlags::FIX_INTERNAL_EDGES,
            ))
        }
        Solid::Mesh(level) => {
            let vertices = level.mesh().positions.iter().copied().map(Vec3::from_array).collect();
            ColliderBuilder::trimesh(vertices, level.mesh().triangles.clone()).ok()
        }
        _ => None,
    }
}
