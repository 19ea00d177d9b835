//! Triangles that follow a track, to draw it or to let other bodies land on it.

use glam::DVec3;

use super::{Frame, Place, Side, Track};

/// An indexed triangle mesh in world space. Triangles run anticlockwise seen from the front.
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
    /// Adds the triangles of another mesh to this one.
    pub fn append(&mut self, other: &Self) {
        let base = self.positions.len() as u32;
        self.positions.extend(&other.positions);
        self.normals.extend(&other.normals);
        self.uvs.extend(&other.uvs);
        self.triangles.extend(other.triangles.iter().map(|corners| corners.map(|corner| base + corner)));
    }

    /// Adds a sheet: a row of `columns + 1` vertices at each of the `rings`, which are distances. `vertex` gives the
    /// position and the normal at a distance and a fraction of the way across.
    fn add_sheet(&mut self, rings: &[f64], columns: u32, vertex: impl Fn(f64, f64) -> (DVec3, DVec3)) {
        for (row, &distance) in rings.iter().enumerate() {
            for column in 0..=columns {
                let (here, across) = (self.positions.len() as u32, f64::from(column) / f64::from(columns));
                let (position, normal) = vertex(distance, across);
                self.positions.push(position.as_vec3().to_array());
                self.normals.push(normal.as_vec3().to_array());
                self.uvs.push([across as f32, distance as f32]);
                if row > 0 && column > 0 {
                    let behind = here - columns - 1;
                    self.triangles.extend([[behind - 1, behind, here], [behind - 1, here, here - 1]]);
                }
            }
        }
    }
}

/// The finest tolerance, in metres: `f32` vertices a kilometre from the origin are hardly better.
const FINEST: f64 = 1e-4;
/// Rings are never further apart than this, nor closer, in metres.
const RING_SPACING: (f64, f64) = (16.0, 0.02);
const MOST_COLUMNS: f64 = 64.0;

impl Track {
    /// The road, everywhere within `tolerance` metres of the true surface.
    pub fn road_mesh(&self, tolerance: f64) -> Mesh {
        let (rings, columns) = self.grid(tolerance.max(FINEST));
        let mut mesh = Mesh::default();
        mesh.add_sheet(&rings, columns, |distance, across| {
            let frame = self.across(distance, across);
            (frame.position, frame.up)
        });
        mesh
    }

    /// The barriers, facing the road, with their feet on the vertices of the [road](Self::road_mesh).
    pub fn barrier_mesh(&self, tolerance: f64) -> Mesh {
        let (rings, _) = self.grid(tolerance.max(FINEST));
        let mut mesh = Mesh::default();
        for side in Side::BOTH {
            let stands = |distance: &f64| self.barrier(*distance, side) > 0.0;
            for run in rings.chunk_by(|a, b| stands(a) == stands(b)).filter(|run| run.len() > 1 && stands(&run[0])) {
                mesh.add_sheet(run, 1, |distance, across| {
                    let (foot, rise) = if side == Side::Left { (0.0, 1.0 - across) } else { (1.0, across) };
                    let frame = self.across(distance, foot);
                    (frame.position + frame.up * (rise * self.barrier(distance, side)), frame.right * -side.sign())
                });
            }
        }
        mesh
    }

    /// The surface at a fraction of the way from the left edge to the right.
    fn across(&self, distance: f64, fraction: f64) -> Frame {
        let section = self.section(distance);
        self.surface(Place::new(distance, section.width() * fraction - section.left, 0.0))
    }

    /// Where the rings go, and how many quads lie between each two.
    fn grid(&self, tolerance: f64) -> (Vec<f64>, u32) {
        // A chord over an angle a of an arc of length l misses it by l·a/8. A twisted quad misses by l·w·twist/4.
        let columns_at = |distance: f64| {
            let section = self.section(distance);
            let for_curl = (section.width() * section.curl.abs() / (4.0 * tolerance)).sqrt();
            for_curl.max(section.width() * (self.twist(distance).abs() / (2.0 * tolerance)).sqrt() / 2.0)
        };
        let columns =
            self.table.segments().map(|(_, start, _)| columns_at(start)).fold(1.0, f64::max).min(MOST_COLUMNS).ceil();
        let fits = |from: f64, to: f64| {
            let straying = |left: f64, right: f64, share: f64| {
                let chord = self.across(from, left).position.lerp(self.across(to, right).position, share);
                let surface = self.across(from + (to - from) * share, left + (right - left) * share);
                let miss = chord - surface.position;
                if left == right {
                    miss.reject_from_normalized(surface.forward).length()
                } else {
                    miss.dot(surface.up).abs()
                }
            };
            let middle = (0.5 * columns).floor() / columns;
            let edges = [0.0, 1.0].iter().flat_map(|&edge| [0.25, 0.5, 0.75].map(|share| straying(edge, edge, share)));
            let diagonals = [0.0, middle, 1.0 - 1.0 / columns].map(|left| straying(left, left + 1.0 / columns, 0.5));
            edges.chain(diagonals).all(|miss| miss <= 0.9 * tolerance)
        };
        let count = (self.length() / RING_SPACING.0).ceil().max(if self.is_closed() { 3.0 } else { 1.0 });
        let mut waiting: Vec<f64> = (1..=count as usize).rev().map(|i| self.length() * (i as f64 / count)).collect();
        let mut rings = vec![0.0];
        while let Some(&to) = waiting.last() {
            let from = rings[rings.len() - 1];
            if to - from > 2.0 * RING_SPACING.1 && !fits(from, to) {
                waiting.push(0.5 * (from + to));
            } else {
                rings.extend(waiting.pop());
            }
        }
        (rings, columns as u32)
    }
}
