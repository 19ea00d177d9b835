//! Shapes as physics engines describe them.

use parry3d::shape::{SharedShape, TypedShape};
use trackbound::Error;
use trackbound::glam::{Vec2, Vec3};
use trackbound::scene::{Level, LevelSurface, Prop, Solid};
use trackbound::track::Mesh;
use trackbound::vehicle::Settings;

use crate::shapes;

/// The greatest length or coordinate in a shape, in metres.
const MOST_LENGTH: f32 = 1e7;
/// A capsule or a cylinder that is made of triangles has this many sides.
const ROUND_SIDES: u32 = 32;

/// A shape in its own frame, in metres.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Geometry {
    /// Everything below y = 0.
    Plane,
    /// A box about the origin.
    Box {
        /// The box's whole width, height and length.
        size: Vec3,
        /// The radius that the box's edges are rounded to.
        rounding: f32,
    },
    /// A ball of this radius about the origin.
    Ball(f32),
    /// All that is within a radius of a line.
    Capsule {
        /// The two ends of the line.
        ends: [Vec3; 2],
        /// The capsule's radius.
        radius: f32,
    },
    /// A cylinder about the Y axis, with its middle on the origin.
    Cylinder {
        /// The cylinder's whole height.
        height: f32,
        /// The cylinder's radius.
        radius: f32,
    },
    /// The convex hull of some points.
    Convex {
        /// The points, which must not all lie in one plane.
        points: Vec<Vec3>,
        /// How far the shape stands out from the hull of its points.
        rounding: f32,
    },
    /// Triangles, both of whose sides are solid.
    Mesh(Mesh),
    /// A grid of heights, as for [`Solid::HeightField`].
    HeightField(Vec2, Vec<Vec<f32>>),
}

impl Geometry {
    /// A vehicle's hull, and where it is from the centre of mass.
    pub fn of_hull(settings: &Settings) -> (Self, Vec3) {
        let (shape, offset) = shapes::hull(settings);
        let hull = settings.hull_shape();
        let geometry = match shape.as_typed_shape() {
            TypedShape::RoundConvexPolyhedron(_) => Self::Convex { points: hull.corners, rounding: hull.rounding },
            _ => Self::Box { size: 2.0 * (hull.solid_half() + hull.rounding), rounding: hull.rounding },
        };
        (geometry, offset)
    }

    /// A prop's `solid`. A height field is given as its triangles, since each engine lays one out in its own way.
    pub fn of_solid(solid: &Solid) -> Self {
        match solid {
            Solid::Plane => Self::Plane,
            Solid::Box(size) => Self::Box { size: *size, rounding: 0.0 },
            Solid::Ball(radius) => Self::Ball(*radius),
            Solid::Ramp(size) => Self::Convex { points: shapes::ramp_corners(*size), rounding: 0.0 },
            _ => Self::Mesh(solid.mesh()),
        }
    }

    /// The geometry as a prop's solid. One that a prop cannot be is made of triangles. `surface_indices` has an index into
    /// `surfaces` for each triangle of a mesh, or is empty if all have the first.
    ///
    /// # Errors
    /// If a value is out of range.
    pub fn to_solid(&self, surfaces: Vec<LevelSurface>, surface_indices: &[u16]) -> Result<Solid, Error> {
        self.check()?;
        let of_triangles = |(positions, triangles): (Vec<Vec3>, _)| {
            Mesh::new(positions.into_iter().map(<[f32; 3]>::from).collect(), triangles)
        };
        let mesh = match self {
            Self::Plane => return Ok(Solid::Plane),
            Self::Box { size, .. } => return Ok(Solid::Box(*size)),
            Self::Ball(radius) => return Ok(Solid::Ball(*radius)),
            Self::HeightField(size, rows) => return Ok(Solid::HeightField(*size, rows.clone())),
            Self::Mesh(mesh) if !surface_indices.is_empty() => {
                return Ok(Level::new(mesh, surfaces, surface_indices)?.into());
            }
            Self::Mesh(mesh) => return Ok(Level::from_mesh(mesh)?.into()),
            _ => match self.to_parry()?.as_typed_shape() {
                TypedShape::Capsule(capsule) => of_triangles(capsule.to_trimesh(ROUND_SIDES, ROUND_SIDES / 2)),
                TypedShape::Cylinder(cylinder) => of_triangles(cylinder.to_trimesh(ROUND_SIDES)),
                TypedShape::ConvexPolyhedron(convex) => of_triangles(convex.to_trimesh()),
                _ => return Err(Error::invalid("a prop's convex hull cannot be rounded").within("radius")),
            },
        };
        Ok(Level::from_mesh(&mesh)?.into())
    }

    /// The geometry as one of Parry's shapes.
    ///
    /// # Errors
    /// If a value is out of range, or the geometry has nothing to collide with.
    pub fn to_parry(&self) -> Result<SharedShape, Error> {
        self.check()?;
        let shape = match self {
            Self::Plane => shapes::solid(&Solid::Plane),
            Self::Box { size, rounding } => {
                let rounding = rounding.min(0.5 * size.min_element());
                Some(shapes::rounded_box(0.5 * size - rounding, rounding))
            }
            Self::Ball(radius) => Some(SharedShape::ball(*radius)),
            Self::Capsule { ends: [a, b], radius } => Some(SharedShape::capsule(*a, *b, *radius)),
            Self::Cylinder { height, radius } => Some(SharedShape::cylinder(0.5 * height, *radius)),
            Self::Convex { points, rounding: 0.0 } => SharedShape::convex_hull(points),
            Self::Convex { points, rounding } => SharedShape::round_convex_hull(points, *rounding),
            Self::Mesh(mesh) => shapes::triangles(mesh),
            Self::HeightField(size, rows) => shapes::height_field(*size, rows),
        };
        shape.ok_or_else(|| Error::invalid("these make no solid and no surface").within("points"))
    }

    /// Refuses a geometry that has a value out of range.
    fn check(&self) -> Result<(), Error> {
        match self {
            Self::Plane => Ok(()),
            Self::Box { size, rounding } => {
                check_lengths("size", size.to_array()).and(check_lengths("radius", [*rounding]))
            }
            Self::Ball(radius) => check_radius(*radius),
            Self::Capsule { ends, radius } => check_points(ends.iter().copied()).and(check_radius(*radius)),
            Self::Cylinder { height, radius } => check_lengths("size", [*height]).and(check_radius(*radius)),
            Self::Convex { points, .. } if points.len() < 3 => {
                Err(Error::invalid("give at least three").within("points"))
            }
            Self::Convex { points, rounding } => {
                check_points(points.iter().copied()).and(check_lengths("radius", [*rounding]))
            }
            Self::Mesh(mesh) => check_mesh(mesh),
            Self::HeightField(size, rows) => Prop::new(Solid::HeightField(*size, rows.clone()), Vec3::ZERO).check(),
        }
    }
}

fn check_lengths<const N: usize>(name: &str, lengths: [f32; N]) -> Result<(), Error> {
    match lengths.into_iter().find(|length| !(0.0..=MOST_LENGTH).contains(length)) {
        Some(length) => Err(Error::invalid(format!("{length} is not from 0 to {MOST_LENGTH} m")).within(name)),
        None => Ok(()),
    }
}

fn check_radius(radius: f32) -> Result<(), Error> {
    if radius == 0.0 {
        return Err(Error::invalid("this must be over 0").within("radius"));
    }
    check_lengths("radius", [radius])
}

fn check_points(mut points: impl Iterator<Item = Vec3>) -> Result<(), Error> {
    match points.position(|point| !point.abs().cmple(Vec3::splat(MOST_LENGTH)).all()) {
        Some(index) => {
            Err(Error::invalid(format!("this is not within {MOST_LENGTH} m of the origin"))
                .within_item("points", index))
        }
        None => Ok(()),
    }
}

fn check_mesh(mesh: &Mesh) -> Result<(), Error> {
    if !(1..=Level::MAX_TRIANGLES).contains(&mesh.triangles.len()) {
        return Err(Error::invalid(format!("give from 1 to {}", Level::MAX_TRIANGLES)).within("triangles"));
    }
    let count = mesh.positions.len();
    if let Some(index) = mesh.triangles.iter().position(|corners| corners.iter().any(|&at| at as usize >= count)) {
        return Err(Error::invalid(format!("a corner is past the {count} points")).within_item("triangles", index));
    }
    check_points(mesh.positions.iter().copied().map(Vec3::from))
}
