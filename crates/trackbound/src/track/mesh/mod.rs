//! Triangles that follow a track, to draw it or to let other bodies land on it.

mod rails;
mod rings;
mod road;

use std::collections::HashMap;

use glam::DVec3;

pub use rails::CoasterRails;

use super::{Kind, Track};
use crate::Error;
use crate::error::{Allowed, at_most};

/// The most vertices that a track's mesh may have.
pub const MAX_VERTICES: usize = 10_000_000;

/// A vertex of a ring: its share of the way across, and its index.
type Vertex = (f64, u32);

/// How fine a mesh is. A bare number is a tolerance.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Detail {
    /// Everywhere within this many metres of the true shape, with triangles only where the shape needs them.
    /// It must be at least 0.1 mm: `f32` vertices a kilometre from the origin are hardly better.
    Tolerance(f64),
    /// This many evenly spaced rings of vertices, and one wherever a gap or a barrier begins or ends. Across the
    /// track, the tolerance is a centimetre.
    Rings(u32),
}

impl From<f64> for Detail {
    fn from(tolerance: f64) -> Self {
        Self::Tolerance(tolerance)
    }
}

impl Detail {
    fn tolerance(self) -> Result<f64, Error> {
        match self {
            Self::Tolerance(tolerance) => Allowed(1e-4..=1e3, "m").check("tolerance", tolerance).map(|()| tolerance),
            Self::Rings(rings) => Allowed(3.0..=MAX_VERTICES as f64, "").check("rings", rings).map(|()| 0.01),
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
    /// In metres.
    pub positions: Vec<[f32; 3]>,
    /// The true surface's unit normal at each position.
    pub normals: Vec<[f32; 3]>,
    /// Across from 0 to 1, and along in metres.
    pub uvs: Vec<[f32; 2]>,
    /// Indices into the other lists.
    pub triangles: Vec<[u32; 3]>,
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

    /// The same triangles for collisions: one vertex at each position, none unused, and no normals or UVs.
    #[must_use]
    pub fn welded(&self) -> Self {
        let mut welded = Self::default();
        let mut known = HashMap::new();
        for triangle in
            self.triangles.iter().filter(|corners| corners.iter().all(|&i| (i as usize) < self.positions.len()))
        {
            let [a, b, c] = triangle.map(|corner| {
                // Adding zero makes −0 the same as 0.
                let position = self.positions[corner as usize].map(|part| part + 0.0);
                *known.entry(position.map(f32::to_bits)).or_insert_with(|| {
                    welded.positions.push(position);
                    welded.positions.len() as u32 - 1
                })
            });
            welded.triangles.extend((a != b && b != c && c != a).then_some([a, b, c]));
        }
        welded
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
    fn zip(&mut self, mut behind: &[Vertex], mut ahead: &[Vertex]) {
        while let ([a, rest_behind @ ..], [b, rest_ahead @ ..]) = (behind, ahead) {
            match (rest_behind.first(), rest_ahead.first()) {
                (Some(next), other) if other.is_none_or(|other| (next.0 - b.0).abs() <= (other.0 - a.0).abs()) => {
                    self.triangles.push([a.1, next.1, b.1]);
                    behind = rest_behind;
                }
                (_, Some(next)) => {
                    self.triangles.push([a.1, next.1, b.1]);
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
    /// All of it, as its [kind](Self::kind) says: a road with its barriers, a grind rail, or a coaster's rails.
    ///
    /// # Errors
    /// If the detail is out of range, or would take more than [`MAX_VERTICES`].
    pub fn mesh(&self, detail: impl Into<Detail>) -> Result<Mesh, Error> {
        self.mesh_within(detail.into(), MAX_VERTICES)
    }

    /// Its mesh for a host: within 2 cm of the true surface, or coarser if the track is so large that that would take
    /// over a million vertices. Vehicles ride the true surface, so only crates can tell.
    pub fn collision_mesh(&self) -> Mesh {
        let within = |tolerance: f64| self.mesh_within(Detail::Tolerance(tolerance), 1_000_000).ok();
        [0.02, 0.2, 2.0, 1000.0].into_iter().find_map(within).unwrap_or_default()
    }

    pub(crate) fn mesh_within(&self, detail: Detail, limit: usize) -> Result<Mesh, Error> {
        /// In metres.
        const GRIND_RAIL: f64 = 0.04;

        match self.kind() {
            Kind::Road => {
                let rings = self.road_rings(detail, limit)?;
                let mut mesh = self.road_on(&rings);
                mesh.append(&self.barriers_on(&rings));
                Ok(mesh)
            }
            Kind::Rail => self.tubes(&[(0.0, -GRIND_RAIL, GRIND_RAIL)], detail, limit),
            Kind::Coaster => self.coaster_within(&CoasterRails::default(), detail, limit),
        }
    }
}
