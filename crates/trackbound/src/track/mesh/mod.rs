//! Triangles that follow a track, to draw it or to let other bodies land on it.

mod coaster;
mod rails;
mod rings;
mod road;
mod strips;

use std::collections::HashMap;

use glam::{DVec3, Vec3};

pub use coaster::{CoasterRails, Style};
use rails::Tube;
pub(crate) use rails::sides_within;
pub use strips::StripMesh;

use super::{Kind, Track};
use crate::Error;
use crate::error::{Allowed, at_most};

/// The most vertices that a track's mesh may have.
pub const MAX_VERTICES: usize = 10_000_000;
/// A collision mesh is made coarser until it has no more vertices than this.
const MAX_COLLISION_VERTICES: usize = 1_000_000;
/// The tolerance across the track for [`Detail::Rings`], in metres.
const RINGS_TOLERANCE: f64 = 0.01;

/// A vertex of a ring.
#[derive(Clone, Copy)]
struct Vertex {
    /// The share of the way across the ring, from 0 to 1.
    share: f64,
    /// The vertex's index in the mesh.
    index: u32,
}

/// How fine a mesh is. A bare number is a tolerance.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
#[doc(alias = "LOD", alias = "tessellation")]
pub enum Detail {
    /// The mesh is everywhere within this many metres of the true shape, with triangles only where the shape needs
    /// them.
    /// The tolerance must be at least 0.1 mm: `f32` vertices a kilometre from the origin are hardly better.
    Tolerance(f64),
    /// This many evenly spaced rings of vertices, and one wherever a gap, a barrier or a strip begins or ends. Across the
    /// track, the tolerance is a centimetre.
    Rings(u32),
}

impl From<f64> for Detail {
    fn from(tolerance: f64) -> Self {
        Self::Tolerance(tolerance)
    }
}

impl Detail {
    /// The tolerance in metres, once the detail is checked to be in range.
    pub(crate) fn tolerance(self) -> Result<f64, Error> {
        match self {
            Self::Tolerance(tolerance) => Allowed(1e-4..=1e3, "m").check("tolerance", tolerance).map(|()| tolerance),
            Self::Rings(count) => {
                Allowed(3.0..=MAX_VERTICES as f64, "").check("rings", count).map(|()| RINGS_TOLERANCE)
            }
        }
    }
}

/// An indexed triangle mesh in world space. Triangles run anticlockwise seen from the front.
///
/// At a circuit's seam, and along a pipe's, the vertices on the two sides have exactly the same positions and normals,
/// and differ only in their UVs. [`welded`](Self::welded) joins them.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Mesh {
    /// The position of each vertex, in metres.
    pub positions: Vec<[f32; 3]>,
    /// The true surface's unit normal at each position.
    pub normals: Vec<[f32; 3]>,
    /// The texture coordinates of each vertex: across the track from 0 to 1, and along it in metres.
    pub uvs: Vec<[f32; 2]>,
    /// The three corners of each triangle, as indices into the other lists.
    pub triangles: Vec<[u32; 3]>,
}

/// Bits that are the same for equal positions. Adding zero makes −0 the same as 0.
fn position_key(position: [f32; 3]) -> [u32; 3] {
    position.map(|part| (part + 0.0).to_bits())
}

impl Mesh {
    /// A game's own mesh, for collisions only: it has no normals or UVs.
    pub fn new(positions: Vec<[f32; 3]>, triangles: Vec<[u32; 3]>) -> Self {
        Self { positions, triangles, ..Self::default() }
    }

    /// Adds the triangles of another mesh to this one.
    pub fn append(&mut self, other: &Self) {
        let base = self.positions.len() as u32;
        self.positions.extend(&other.positions);
        self.normals.extend(&other.normals);
        self.uvs.extend(&other.uvs);
        self.triangles.extend(other.triangles.iter().map(|corners| corners.map(|corner| base + corner)));
    }

    /// These triangles for collisions: one vertex at each position, none unused, and no normals or UVs.
    #[must_use]
    pub fn welded(&self) -> Self {
        let mut welded = Self::default();
        let mut known = HashMap::new();
        for triangle in
            self.triangles.iter().filter(|corners| corners.iter().all(|&i| (i as usize) < self.positions.len()))
        {
            let [a, b, c] = triangle.map(|corner| {
                let key = position_key(self.positions[corner as usize]);
                *known.entry(key).or_insert_with(|| {
                    welded.positions.push(key.map(f32::from_bits));
                    welded.positions.len() as u32 - 1
                })
            });
            if a != b && b != c && c != a {
                welded.triangles.push([a, b, c]);
            }
        }
        welded
    }

    /// This mesh, with a hairline gap along each crease, such as the foot of a barrier.
    ///
    /// Parry joins vertices that coincide, and then lets every edge of a triangle at a crease catch a sliding crate.
    #[must_use]
    pub(crate) fn parted(mut self) -> Self {
        /// The gap, in metres.
        const GAP: f32 = 0.001;
        /// Two normals make a crease unless they are within this cosine, which is 2.6°.
        const SMOOTH_COSINE: f32 = 0.999;

        let mut first_normals = HashMap::new();
        for (position, &normal) in self.positions.iter_mut().zip(&self.normals) {
            let normal = Vec3::from(normal);
            if first_normals.entry(position_key(*position)).or_insert(normal).dot(normal) < SMOOTH_COSINE {
                *position = (Vec3::from(*position) - normal * GAP).into();
            }
        }
        self
    }

    /// Refuses a mesh that a host could not use.
    ///
    /// # Errors
    /// If a position is out of range, or a triangle names a vertex that is not there.
    pub fn check(&self) -> Result<(), Error> {
        Allowed::COORDINATE.check_all("positions", self.positions.iter().flatten().copied())?;
        Allowed(0.0..=self.positions.len() as f64 - 1.0, "")
            .check_all("triangles", self.triangles.iter().flatten().copied())
    }

    fn add_vertex(&mut self, position: DVec3, normal: DVec3, uv: [f64; 2]) -> u32 {
        self.positions.push(position.as_vec3().to_array());
        self.normals.push(normal.as_vec3().to_array());
        self.uvs.push(uv.map(|part| part as f32));
        self.positions.len() as u32 - 1
    }

    /// Joins two rows of vertices, each in order from left to right, with the shortest diagonals.
    fn stitch(&mut self, mut behind: &[Vertex], mut ahead: &[Vertex]) {
        while let ([a, rest_behind @ ..], [b, rest_ahead @ ..]) = (behind, ahead) {
            match (rest_behind.first(), rest_ahead.first()) {
                (Some(next), other)
                    if other.is_none_or(|other| (next.share - b.share).abs() <= (other.share - a.share).abs()) =>
                {
                    self.triangles.push([a.index, next.index, b.index]);
                    behind = rest_behind;
                }
                (_, Some(next)) => {
                    self.triangles.push([a.index, next.index, b.index]);
                    ahead = rest_ahead;
                }
                _ => return,
            }
        }
    }
}

fn check_vertex_count(count: usize, limit: usize) -> Result<(), Error> {
    at_most(limit, "vertices in a mesh: ask for less detail", count)
}

impl Track {
    /// The whole track's mesh, as its [kind](Self::kind) says: a road with its strips and barriers, a grind rail, or a
    /// coaster's rails. A guide has none.
    ///
    /// # Errors
    /// If the detail is out of range, or would take more than [`MAX_VERTICES`].
    pub fn mesh(&self, detail: impl Into<Detail>) -> Result<Mesh, Error> {
        self.mesh_within(detail.into(), MAX_VERTICES)
    }

    /// The track's mesh for a host to collide with: within 2 cm of the true surface, or coarser if the track is so
    /// large that that would take over a million vertices. Vehicles ride the true surface, so only crates can tell.
    #[doc(alias = "collider", alias = "trimesh")]
    pub fn collision_mesh(&self) -> Mesh {
        let within = |tolerance: f64| self.mesh_within(Detail::Tolerance(tolerance), MAX_COLLISION_VERTICES).ok();
        [0.02, 0.2, 2.0, 1000.0].into_iter().find_map(within).unwrap_or_default()
    }

    /// The whole track's mesh, unless that would take more than `limit` vertices.
    pub(crate) fn mesh_within(&self, detail: Detail, limit: usize) -> Result<Mesh, Error> {
        /// The radius of a grind rail, in metres.
        const GRIND_RAIL_RADIUS: f64 = 0.04;

        match self.kind() {
            Kind::Road => {
                let bands = self.road_bands(detail, limit)?;
                let mut mesh = self.road_on(&bands);
                for strip in self.strips_on(&bands, limit.saturating_sub(mesh.positions.len()))? {
                    mesh.append(&strip.mesh);
                }
                mesh.append(&self.barriers_on(&bands));
                Ok(mesh)
            }
            Kind::Guide => Ok(Mesh::default()),
            Kind::Rail => self.tube_mesh(&[Tube::under_line(GRIND_RAIL_RADIUS)], detail, limit),
            Kind::Coaster => self.coaster_mesh_within(&self.style().rails(), detail, limit),
        }
    }
}
