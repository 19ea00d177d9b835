//! Joins the vertices that are at one position, so that neighbouring triangles share their edges.

use std::collections::HashMap;

use glam::Vec3;

use crate::track::Mesh;

/// The index of a vertex that no triangle has used yet.
const UNUSED: u32 = u32::MAX;

/// A mesh that is being gathered from parts, with a surface for each triangle.
pub(super) struct Welder {
    mesh: Mesh,
    surface_indices: Vec<u16>,
    /// The vertex at each position, by the position's bits.
    vertex_at: HashMap<[u32; 3], u32>,
}

impl Welder {
    /// An empty mesh, with room for so many `triangles`.
    pub fn new(triangles: usize) -> Self {
        // A closed mesh has half as many vertices as triangles.
        let vertices = triangles / 2;
        Self {
            mesh: Mesh::new(Vec::with_capacity(vertices), Vec::with_capacity(triangles)),
            surface_indices: Vec::with_capacity(triangles),
            vertex_at: HashMap::with_capacity(vertices),
        }
    }

    /// Adds those `triangles` that have an area. Each is three indices into `positions`, and a surface's index.
    pub fn add(&mut self, positions: impl Iterator<Item = Vec3>, triangles: impl Iterator<Item = ([u32; 3], u16)>) {
        let mut vertices: Vec<(Vec3, u32)> = positions.map(|position| (position, UNUSED)).collect();
        for (corners, surface) in triangles {
            let [a, b, c] = corners.map(|corner| vertices[corner as usize].0);
            if (b - a).cross(c - a).length_squared() == 0.0 {
                continue;
            }
            let welded = corners.map(|corner| {
                let (position, index) = &mut vertices[corner as usize];
                if *index == UNUSED {
                    *index = self.vertex(*position);
                }
                *index
            });
            self.mesh.triangles.push(welded);
            self.surface_indices.push(surface);
        }
    }

    /// The index of the vertex at a `position`, which is added if it is new.
    fn vertex(&mut self, position: Vec3) -> u32 {
        // Adding zero makes −0 the same as 0.
        let position = (position + 0.0).to_array();
        *self.vertex_at.entry(position.map(f32::to_bits)).or_insert_with(|| {
            self.mesh.positions.push(position);
            self.mesh.positions.len() as u32 - 1
        })
    }

    /// The mesh, and the index of each of its triangles' surface.
    pub fn finish(self) -> (Mesh, Vec<u16>) {
        (self.mesh, self.surface_indices)
    }
}
