//! Where along a track a mesh has its rings of vertices.

use glam::DVec3;

use super::{Detail, Track, check_vertex_count};
use crate::Error;

/// Rings are never further apart than this many metres.
const MAX_SPACING: f64 = 16.0;
/// Rings are never closer than this many metres.
const MIN_SPACING: f64 = 0.002;

/// The quads across the track from one ring to the next.
#[derive(Clone, Copy)]
pub(super) struct Band {
    pub from: f64,
    pub to: f64,
    pub columns: usize,
}

impl Band {
    pub fn middle(&self) -> f64 {
        0.5 * (self.from + self.to)
    }
}

impl Track {
    /// Divides the track into bands from end to end. Given a band's two distances, `fit` says how many columns it
    /// needs, and whether it is then close enough to the true shape. `limit` is the most vertices allowed.
    pub(super) fn bands(
        &self,
        detail: Detail,
        limit: usize,
        fit: impl Fn(f64, f64) -> (usize, bool),
    ) -> Result<Vec<Band>, Error> {
        let count = match detail {
            Detail::Tolerance(_) => (self.length() / MAX_SPACING).ceil().max(if self.is_closed() { 3.0 } else { 1.0 }),
            Detail::Rings(rings) => f64::from(rings - u32::from(!self.is_closed())),
        };
        let mut pending: Vec<f64> = (1..=count as usize).map(|i| self.length() * (i as f64 / count)).collect();
        pending.extend(self.breaks());
        pending.sort_by(|a, b| b.total_cmp(a));
        pending.dedup();
        let mut bands = Vec::new();
        let mut from = 0.0;
        let mut vertices = 0;
        while let Some(&to) = pending.last() {
            let (columns, fits) = fit(from, to);
            if matches!(detail, Detail::Tolerance(_)) && !fits && to - from > 2.0 * MIN_SPACING {
                pending.push(0.5 * (from + to));
                continue;
            }
            vertices += columns + 1;
            check_vertex_count(vertices, limit)?;
            bands.push(Band { from, to, columns });
            from = to;
            pending.pop();
        }
        Ok(bands)
    }
}

/// How far a line, given by the share of the way along it, strays from its chord.
pub(super) fn sag(line: impl Fn(f64) -> DVec3) -> f64 {
    let start = line(0.0);
    let chord = line(1.0) - line(0.0);
    let deviation = |share: f64| {
        let point = line(share) - start;
        point.distance(chord * (point.dot(chord) / chord.length_squared().max(1e-18)).clamp(0.0, 1.0))
    };
    [0.2, 0.5, 0.8].map(deviation).into_iter().fold(0.0, f64::max)
}
