//! Trackbound's shapes as Parry's.

use parry3d::shape::{HeightFieldFlags, SharedShape};
use parry3d::utils::Array2;
use trackbound::glam::{Vec2, Vec3, vec3};
use trackbound::scene::Solid;
use trackbound::track::Mesh;
use trackbound::vehicle::Settings;

/// A vehicle's hull, and where it is from the centre of mass.
pub fn hull(settings: &Settings) -> (SharedShape, Vec3) {
    let hull = settings.hull_shape();
    let half = hull.solid_half();
    // Points that lie in one plane make no solid, and get the box round them.
    let convex = (!hull.corners.is_empty()).then(|| SharedShape::round_convex_hull(&hull.corners, hull.rounding));
    match convex.flatten() {
        Some(convex) => (convex, Vec3::ZERO),
        None => (rounded_box(half, hull.rounding), hull.centre),
    }
}

/// The capsule by which a vehicle meets other vehicles.
pub fn bumper(settings: &Settings) -> SharedShape {
    let bumper = settings.bumper();
    SharedShape::capsule(bumper.ends[0], bumper.ends[1], bumper.radius)
}

/// The shape of a prop's `solid`, if Parry has one for it.
pub fn solid(solid: &Solid) -> Option<SharedShape> {
    match solid {
        Solid::Plane => Some(SharedShape::halfspace(Vec3::Y)),
        Solid::Box(size) => Some(rounded_box(0.5 * size, 0.0)),
        Solid::Ball(radius) => Some(SharedShape::ball(*radius)),
        Solid::Ramp(size) => SharedShape::convex_hull(&ramp_corners(*size)),
        Solid::HeightField(size, rows) => height_field(*size, rows),
        Solid::Mesh(level) => triangles(level.mesh()),
        _ => None,
    }
}

/// All that is within a `radius` of a box which reaches `half` its size each way.
pub(crate) fn rounded_box(half: Vec3, radius: f32) -> SharedShape {
    if radius > 0.0 {
        SharedShape::round_cuboid(half.x, half.y, half.z, radius)
    } else {
        SharedShape::cuboid(half.x, half.y, half.z)
    }
}

/// The corners of a [ramp](Solid::Ramp) of this `size`.
pub(crate) fn ramp_corners(size: Vec3) -> Vec<Vec3> {
    let side = |x: f32| [vec3(x, 0.0, 0.5), vec3(x, 0.0, -0.5), vec3(x, 1.0, -0.5)].map(|corner| corner * size);
    [side(-0.5), side(0.5)].concat()
}

/// The shape of a [height field](Solid::HeightField), unless it has no rows.
pub(crate) fn height_field(size: Vec2, rows: &[Vec<f32>]) -> Option<SharedShape> {
    let heights = Array2::from_fn(rows.len(), rows.first()?.len(), |row, column| rows[row][column]);
    Some(SharedShape::heightfield_with_flags(heights, vec3(size.x, 1.0, size.y), HeightFieldFlags::FIX_INTERNAL_EDGES))
}

/// The shape of a `mesh`, with its triangles in their order, unless it has none.
pub(crate) fn triangles(mesh: &Mesh) -> Option<SharedShape> {
    let vertices = mesh.positions.iter().copied().map(Vec3::from_array).collect();
    SharedShape::trimesh(vertices, mesh.triangles.clone()).ok()
}
