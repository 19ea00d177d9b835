//! Godot's shapes as Parry's.

use godot::classes::physics_server_3d::ShapeType;
use godot::prelude::*;
use parry3d::shape::{HeightField, HeightFieldCellStatus, SharedShape};
use parry3d::utils::Array2;
use trackbound::glam::{Mat3, Vec3};

use crate::convert::{SAME_STRETCH, ToCore};

/// The copy of a shape of some `kind` that the engine gives this `data` for, after a `stretch`.
///
/// A ball, a capsule and a cylinder stay round, as they do in the engines. There is no copy of a separation ray.
pub fn of(kind: ShapeType, data: &Variant, stretch: Mat3) -> Option<SharedShape> {
    let scale = Vec3::new(stretch.x_axis.x, stretch.y_axis.y, stretch.z_axis.z);
    let is_sheared = !stretch.abs_diff_eq(Mat3::from_diagonal(scale), SAME_STRETCH);
    let across = 0.5 * (scale.x.abs() + scale.z.abs());
    let number = |key: &str| field(data, key)?.try_to_relaxed::<f32>().ok().filter(|number| number.is_finite());
    match kind {
        ShapeType::WORLD_BOUNDARY => Some(plane(data.try_to().ok()?, stretch)),
        ShapeType::SPHERE => {
            Some(SharedShape::ball(data.try_to_relaxed::<f32>().ok()? * scale.abs().element_sum() / 3.0))
        }
        ShapeType::BOX => {
            let half = data.try_to::<Vector3>().ok()?.to_core();
            let corner = |bits: u8| Vec3::from([1, 2, 4].map(|bit| if bits & bit == 0 { -1.0 } else { 1.0 })) * half;
            if is_sheared {
                return SharedShape::convex_hull(&(0..8).map(|bits| stretch * corner(bits)).collect::<Vec<_>>());
            }
            let half = half * scale.abs();
            Some(SharedShape::cuboid(half.x, half.y, half.z))
        }
        ShapeType::CAPSULE => {
            let radius = number("radius")?;
            Some(SharedShape::capsule_y((0.5 * number("height")? - radius).max(0.0) * scale.y, radius * across))
        }
        ShapeType::CYLINDER => {
            Some(SharedShape::cylinder(0.5 * number("height")? * scale.y, number("radius")? * across))
        }
        ShapeType::CONVEX_POLYGON => convex(&points(data, stretch)?),
        ShapeType::CONCAVE_POLYGON => {
            let corners = points(&field(data, "faces")?, stretch)?;
            let triangles = (0..corners.len() as u32 / 3).map(|index| [0, 2, 1].map(|corner| 3 * index + corner));
            SharedShape::trimesh(corners, triangles.collect()).ok()
        }
        ShapeType::HEIGHTMAP => {
            let heights = field(data, "heights")?.try_to_relaxed::<PackedFloat32Array>().ok()?;
            height_field(heights.as_slice(), number("width")? as usize, number("depth")? as usize, scale)
        }
        _ => None,
    }
}

/// How many vertices a shape's `data` has.
pub fn vertex_count(data: &Variant) -> usize {
    let corners = |list: &Variant| list.try_to::<PackedVector3Array>().ok().map(|list| list.len());
    let heights = || Some(field(data, "heights")?.try_to::<PackedFloat32Array>().ok()?.len());
    corners(data).or_else(|| corners(&field(data, "faces")?)).or_else(heights).unwrap_or(0)
}

fn field(data: &Variant, key: &str) -> Option<Variant> {
    data.try_to::<VarDictionary>().ok()?.get(key)
}

/// A `list` of points after a `stretch`, if they are all finite.
fn points(list: &Variant, stretch: Mat3) -> Option<Vec<Vec3>> {
    let list = list.try_to::<PackedVector3Array>().ok()?;
    list.as_slice().iter().map(|point| Some(stretch * point.to_core()).filter(|point| point.is_finite())).collect()
}

/// The convex hull of some `points`. If they lie in one plane, it is given a little thickness.
fn convex(points: &[Vec3]) -> Option<SharedShape> {
    /// A flat hull is thickened by this many metres along each axis.
    const THICKNESS: f32 = 0.002;

    if points.len() < 3 {
        return None;
    }
    let thickened = || points.iter().flat_map(|&point| Vec3::AXES.map(|axis| point - axis * THICKNESS));
    SharedShape::convex_hull(points)
        .or_else(|| SharedShape::convex_hull(&thickened().chain(points.iter().copied()).collect::<Vec<_>>()))
}

/// All that is behind a `plane`, after a `stretch`.
fn plane(plane: Plane, stretch: Mat3) -> SharedShape {
    SharedShape::halfspace((stretch.inverse().transpose() * plane.normal.to_core()).normalize_or(Vec3::Y))
}

/// Where the origin of a shape's copy is in the shape's own space, given its `data`. Parry's planes pass through theirs.
pub fn origin(data: &Variant) -> Vector3 {
    data.try_to::<Plane>().map_or(Vector3::ZERO, |plane| plane.normal.normalized_or_zero() * plane.d)
}

/// A height map of so many samples along X and along Z, at a `scale`. A sample that is not finite is a hole.
fn height_field(heights: &[f32], width: usize, depth: usize, scale: Vec3) -> Option<SharedShape> {
    if width < 2 || depth < 2 || heights.len() != width * depth {
        return None;
    }
    // A mirrored map is read from its far side, since Parry takes no negative scale.
    let height =
        |row: usize, column: usize| heights[row * width + if scale.x < 0.0 { width - 1 - column } else { column }];
    let samples =
        Array2::from_fn(depth, width, |row, column| Some(height(row, column)).filter(|y| y.is_finite()).unwrap_or(0.0));
    let mut field = HeightField::new(samples, scale.abs() * Vec3::new(width as f32 - 1.0, 1.0, depth as f32 - 1.0));
    for row in 0..depth - 1 {
        for column in 0..width - 1 {
            let is_hole = |down: usize, along: usize| !height(row + down, column + along).is_finite();
            let is_cut = is_hole(1, 0) || is_hole(0, 1);
            let mut status = HeightFieldCellStatus::empty();
            status.set(HeightFieldCellStatus::LEFT_TRIANGLE_REMOVED, is_cut || is_hole(0, 0));
            status.set(HeightFieldCellStatus::RIGHT_TRIANGLE_REMOVED, is_cut || is_hole(1, 1));
            field.set_cell_status(row, column, status);
        }
    }
    Some(SharedShape::new(field))
}
