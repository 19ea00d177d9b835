//! Geometry and ground

use trackbound::glam::{self, vec2};
use trackbound::host::{GroundMap, GroundMaterial};
use trackbound::scene::LevelSurface;
use trackbound::track;
use trackbound_parry as parry;

use super::math::{Extent, Vec3};
use crate::boundary::*;
use crate::tags;

/// The corners of a triangle, as indices into a list of points. They run anticlockwise as seen from the front.
#[apply(flat)]
pub struct Triangle {
    /// The first corner.
    pub a: u32,
    /// The second corner.
    pub b: u32,
    /// The third corner.
    pub c: u32,
}

/// A grid of heights. Its rows run from -Z to +Z, and each of those from -X to +X.
#[apply(flat)]
pub struct HeightGrid {
    /// The heights in metres, row after row.
    pub heights: List<f32>,
    /// How many heights a row has.
    pub columns: usize,
}

/// The kind of a geometry, which says what fields it uses.
#[apply(choice)]
pub enum GeometryKind {
    /// A box of a `size` about the origin, whose edges are rounded to a `radius`.
    Box,
    /// A sphere of a `radius` about the origin.
    Sphere,
    /// All that is within a `radius` of the line between two `points`.
    Capsule,
    /// A cylinder of a `radius` about the Y axis, as high as the `size`, with its middle on the origin.
    Cylinder,
    /// All that is within a `radius` of the convex hull of some `points`.
    Convex,
    /// Some `triangles` between `points`, which are solid on both sides.
    Mesh,
    /// A `grid` about the origin, as wide and as long as the `size`.
    HeightField,
    /// Everything below y = 0.
    Plane,
    /// A shape that only the game's engine knows, and casts at. It is not smoothed, and its walls are no barriers.
    Opaque,
}

/// A shape in its own frame, in metres.
#[apply(flat)]
pub struct Geometry {
    /// The kind of shape, which says what other fields count.
    pub kind: Choice<GeometryKind>,
    /// The whole width, height and length.
    pub size: Extent,
    /// The points.
    pub points: List<Vec3>,
    /// The triangles of a mesh.
    pub triangles: List<Triangle>,
    /// The heights of a height field.
    pub grid: HeightGrid,
    /// The radius.
    pub radius: f32,
    pub reserved: Reserved<7>,
}

/// What some ground is like to drive on.
#[apply(flat)]
pub struct Ground {
    /// The tag that wheels report while they stand on the ground, or null.
    pub tag: Text,
    /// The factor that scales the friction of tyres: 1 for a road, and 0 for none at all.
    pub grip: f32,
    /// What the ground adds to the tyres' rolling friction: about 0.05 for grass, and 0.3 for sand.
    pub rolling_drag: f32,
    /// Whether down is into the ground, for a vehicle with a magnet.
    pub is_magnetic: Flag,
    pub reserved: Reserved<5>,
}

/// Describes a shape, with what it is like to drive on. All that it points to is copied.
#[apply(flat)]
pub struct ShapeDef {
    /// The shape's geometry.
    pub geometry: Geometry,
    /// The shape's kinds of ground. With none it has full grip, and with one it is all alike.
    pub grounds: List<Ground>,
    /// For each triangle of a mesh, the index of its ground. With none, all have the first.
    pub triangle_grounds: List<u16>,
    pub reserved: Reserved<4>,
}

impl Geometry {
    /// The geometry, unless it is opaque.
    pub fn get(&self) -> Outcome<Option<parry::Geometry>> {
        let size = self.size.get();
        let radius = self.radius;
        let points = self.points.get().iter().map(|point| point.get());
        Ok(Some(match self.kind.get() {
            GeometryKind::Box => parry::Geometry::Box { size, rounding: radius },
            GeometryKind::Sphere => parry::Geometry::Ball(radius),
            GeometryKind::Capsule => {
                let [a, b] = self.points.get() else { return Err(Failure::invalid("give two").within("points")) };
                parry::Geometry::Capsule { ends: [a.get(), b.get()], radius }
            }
            GeometryKind::Cylinder => parry::Geometry::Cylinder { height: size.y, radius },
            GeometryKind::Convex => parry::Geometry::Convex { points: points.collect(), rounding: radius },
            GeometryKind::Mesh => {
                let triangles = self.triangles.get().iter().map(|it| [it.a, it.b, it.c]).collect();
                parry::Geometry::Mesh(track::Mesh::new(points.map(Into::into).collect(), triangles))
            }
            GeometryKind::HeightField => {
                let rows = self.grid.heights.get().chunks(self.grid.columns.max(1)).map(Vec::from);
                parry::Geometry::HeightField(vec2(size.x, size.z), rows.collect())
            }
            GeometryKind::Plane => parry::Geometry::Plane,
            GeometryKind::Opaque => return Ok(None),
        }))
    }

    /// One of the geometries that a command can have, whose lists a `keep` owns.
    pub fn of(geometry: &parry::Geometry, keep: &mut Keep) -> Self {
        let of_kind = |kind: GeometryKind| Self { kind: kind.into(), ..Flat::ZERO };
        let mut list = |points: &[glam::Vec3]| keep.list(points.iter().copied().map(Vec3::from));
        match *geometry {
            parry::Geometry::Box { size, rounding } => {
                Self { size: size.into(), radius: rounding, ..of_kind(GeometryKind::Box) }
            }
            parry::Geometry::Ball(radius) => Self { radius, ..of_kind(GeometryKind::Sphere) },
            parry::Geometry::Convex { ref points, rounding } => {
                Self { points: list(points), radius: rounding, ..of_kind(GeometryKind::Convex) }
            }
            parry::Geometry::Mesh(ref mesh) => Self {
                points: keep.list(mesh.positions.iter().copied().map(Vec3::from)),
                triangles: triangles_of(mesh, keep),
                ..of_kind(GeometryKind::Mesh)
            },
            _ => of_kind(GeometryKind::Plane),
        }
    }
}

/// The triangles of a `mesh`, which a `keep` owns.
pub fn triangles_of(mesh: &track::Mesh, keep: &mut Keep) -> List<Triangle> {
    keep.list(mesh.triangles.iter().map(|&[a, b, c]| Triangle { a, b, c }))
}

impl Ground {
    pub fn to_surface(self) -> LevelSurface {
        let surface = LevelSurface::new(self.tag.get().unwrap_or_default());
        let mut surface = surface.with_grip(self.grip).with_rolling_drag(self.rolling_drag);
        surface.magnet = Some(self.is_magnetic.get());
        surface.tag = self.tag.get().map(str::to_owned);
        surface
    }

    fn to_material(self) -> GroundMaterial {
        let material = GroundMaterial::default().with_grip(self.grip).with_rolling_drag(self.rolling_drag);
        material.with_magnet(self.is_magnetic.get()).with_tag(tags::number_of(self.tag.get()))
    }
}

impl ShapeDef {
    /// Refuses grounds for triangles that the geometry does not have.
    pub fn check_triangle_grounds(&self) -> Outcome {
        let given = self.triangle_grounds.get().len();
        let triangles = match self.geometry.kind.get() {
            GeometryKind::Mesh => self.geometry.triangles.get().len(),
            GeometryKind::Opaque => given,
            _ => 0,
        };
        if given == 0 || given == triangles {
            return Ok(());
        }
        Err(Failure::invalid(format!("this has {given}, for a mesh of {triangles} triangles"))
            .within("triangle_grounds"))
    }

    pub fn to_ground_map(self) -> Outcome<GroundMap> {
        self.check_triangle_grounds()?;
        let materials: Vec<_> = self.grounds.get().iter().map(|ground| ground.to_material()).collect();
        if materials.is_empty() && self.triangle_grounds.get().is_empty() {
            return Ok(GroundMaterial::default().into());
        }
        Ok(GroundMap::per_triangle(&materials, self.triangle_grounds.get())?)
    }
}
