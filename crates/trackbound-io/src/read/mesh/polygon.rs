//! Cuts a polygon into triangles.

use earcut::Earcut;
use earcut::utils3d::project3d_to_2d;
use trackbound::glam::{DVec3, Vec3};

/// The most corners that one face may have. Cutting a concave one can take time in proportion to their square.
pub(super) const MAX_CORNERS: usize = 10_000;

/// Cuts polygons into triangles, and keeps its working space from one to the next.
#[derive(Default)]
pub(super) struct Triangulator {
    earcut: Earcut<f64>,
    outline: Vec<[f64; 3]>,
    flat: Vec<[f64; 2]>,
    cuts: Vec<u32>,
}

impl Triangulator {
    /// Adds the `triangles` of a polygon, which is wound as they will be. Its `corners` are indices into `positions`.
    pub fn add(&mut self, corners: &[u32], positions: &[[f32; 3]], triangles: &mut Vec<[u32; 3]>) {
        let at = |corner: u32| Vec3::from(positions[corner as usize]).as_dvec3();
        let normal = |[a, b, c]: [u32; 3]| (at(b) - at(a)).cross(at(c) - at(a));
        let fan = || corners.windows(2).skip(1).map(|pair| [corners[0], pair[0], pair[1]]);
        let facing: DVec3 = fan().map(normal).sum();
        // A fan is right whenever none of its triangles is turned over, as for any convex polygon.
        if fan().all(|triangle| normal(triangle).dot(facing) >= 0.0) {
            triangles.extend(fan());
            return;
        }
        self.outline.clear();
        self.outline.extend(corners.iter().map(|&corner| at(corner).to_array()));
        if !project3d_to_2d(&self.outline, corners.len(), &mut self.flat) {
            return;
        }
        self.earcut.earcut(self.flat.iter().copied(), &[], &mut self.cuts);
        for cut in self.cuts.as_chunks::<3>().0 {
            let [a, b, c] = cut.map(|index| corners[index as usize]);
            triangles.push(if normal([a, b, c]).dot(facing) < 0.0 { [a, c, b] } else { [a, b, c] });
        }
    }
}
