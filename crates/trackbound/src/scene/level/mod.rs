//! An artist's triangles as ground and walls, with a surface for each triangle.

mod cache;
mod geometry;
mod plan;
mod recipe;
mod rules;
mod search;
mod surface;
mod weld;

use std::fmt;
use std::sync::{Arc, OnceLock};

use glam::Vec3;

pub use geometry::{Geometry, MeshPart};
pub use plan::LevelPlan;
pub(super) use recipe::Budget;
pub use recipe::Scale;
pub use rules::{SurfaceEntry, name_matches};
pub(crate) use search::ray_to_triangle;
pub use surface::LevelSurface;
use weld::Welder;

use crate::Error;
use crate::error::{Allowed, at_most};
use crate::math::Bvh;
use crate::track::Mesh;

/// A welded triangle mesh in a prop's own frame, each of whose triangles has one of a few [surfaces](LevelSurface).
///
/// Triangles run anticlockwise seen from the front, and both of their sides are solid.
///
/// ```
/// use trackbound::glam::Vec3;
/// use trackbound::scene::{Level, LevelSurface, Prop};
/// use trackbound::track::Mesh;
///
/// let corners = vec![[-50.0, 0.0, -50.0], [-50.0, 0.0, 50.0], [50.0, 0.0, 50.0], [50.0, 0.0, -50.0]];
/// let square = Mesh::new(corners, vec![[0, 1, 2], [0, 2, 3]]);
/// let surfaces = vec![LevelSurface::new("Road"), LevelSurface::new("Grass").with_grip(0.6).with_tag("grass")];
/// let level = Level::new(&square, surfaces, &[0, 1])?;
/// assert_eq!(level.surface(1).name, "Grass");
/// let prop = Prop::new(level.into(), Vec3::ZERO);
/// # Ok::<(), trackbound::Error>(())
/// ```
#[derive(Clone)]
#[doc(alias = "trimesh", alias = "triangle mesh", alias = "mesh collider")]
pub struct Level {
    mesh: Mesh,
    surfaces: Vec<LevelSurface>,
    surface_indices: Arc<[u16]>,
    bounds: [Vec3; 2],
    /// The tree over the triangles. Most hosts have their own, so it is built at the first search.
    bvh: OnceLock<Bvh>,
}

impl Level {
    /// The most triangles that a level may have.
    pub const MAX_TRIANGLES: usize = 20_000_000;
    /// The most surfaces that a level may have.
    pub const MAX_SURFACES: usize = u16::MAX as usize;

    /// A level of a `mesh`. `surface_indices` has an index into `surfaces` for each of its triangles.
    ///
    /// Vertices at one position are joined, and triangles with no area are left out. The rest keep their order.
    ///
    /// # Errors
    /// If a value or an index is out of range, the lists' lengths differ, or no triangle has any area.
    pub fn new(mesh: &Mesh, surfaces: Vec<LevelSurface>, surface_indices: &[u16]) -> Result<Self, Error> {
        at_most(Self::MAX_TRIANGLES, "triangles", mesh.triangles.len())?;
        mesh.check()?;
        if surface_indices.len() != mesh.triangles.len() {
            let cause = format!("there are {} of these for {} triangles", surface_indices.len(), mesh.triangles.len());
            return Err(Error::invalid(cause).within("surface_indices"));
        }
        Allowed(0.0..=surfaces.len() as f64 - 1.0, "").check_all("surface_indices", surface_indices.iter().copied())?;
        let mut welder = Welder::new(mesh.triangles.len());
        let triangles = mesh.triangles.iter().copied().zip(surface_indices.iter().copied());
        welder.add(mesh.positions.iter().copied().map(Vec3::from), triangles);
        Self::of_welded(welder, surfaces)
    }

    /// A level of a `mesh` that is all one surface, which has the prop's own grip and tag.
    ///
    /// # Errors
    /// As for [`new`](Self::new).
    pub fn from_mesh(mesh: &Mesh) -> Result<Self, Error> {
        Self::new(mesh, vec![LevelSurface::default()], &vec![0; mesh.triangles.len()])
    }

    fn of_welded(welder: Welder, surfaces: Vec<LevelSurface>) -> Result<Self, Error> {
        at_most(Self::MAX_SURFACES, "surfaces", surfaces.len())?;
        for (index, surface) in surfaces.iter().enumerate() {
            surface.check().map_err(|error| error.within_item("surfaces", index))?;
        }
        let (mesh, surface_indices) = welder.finish();
        if mesh.triangles.is_empty() {
            return Err(Error::invalid("the level has no solid triangle with any area"));
        }
        let positions = mesh.positions.iter().copied().map(Vec3::from);
        let bounds = positions.fold([Vec3::INFINITY, Vec3::NEG_INFINITY], |[min, max], at| [min.min(at), max.max(at)]);
        Ok(Self { mesh, surfaces, surface_indices: surface_indices.into(), bounds, bvh: OnceLock::new() })
    }

    /// The level's positions and triangles. The mesh has no normals or UVs.
    pub fn mesh(&self) -> &Mesh {
        &self.mesh
    }

    /// The level's surfaces.
    pub fn surfaces(&self) -> &[LevelSurface] {
        &self.surfaces
    }

    /// For each triangle, the index of its surface.
    pub fn surface_indices(&self) -> &Arc<[u16]> {
        &self.surface_indices
    }

    /// The surface of the `triangle` with this index.
    ///
    /// # Panics
    /// If the level has no such triangle.
    pub fn surface(&self, triangle: usize) -> &LevelSurface {
        &self.surfaces[usize::from(self.surface_indices[triangle])]
    }

    /// The corners of the `triangle` with this index, in metres.
    ///
    /// # Panics
    /// If the level has no such triangle.
    pub fn corners(&self, triangle: usize) -> [Vec3; 3] {
        self.mesh.triangles[triangle].map(|vertex| Vec3::from(self.mesh.positions[vertex as usize]))
    }

    /// The least and the greatest corner of the box round the level, in metres.
    pub fn bounds(&self) -> [Vec3; 2] {
        self.bounds
    }
}

impl PartialEq for Level {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other)
            || (self.surfaces == other.surfaces
                && self.surface_indices == other.surface_indices
                && self.mesh == other.mesh)
    }
}

/// The triangles are counted and not listed, since there may be millions.
impl fmt::Debug for Level {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Level")
            .field("triangles", &self.mesh.triangles.len())
            .field("surfaces", &self.surfaces)
            .finish_non_exhaustive()
    }
}
