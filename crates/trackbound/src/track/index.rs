//! Finds the right stretch of a track with no hint.

use glam::DVec3;

use super::section::Profile;
use super::table::Table;
use super::{Projection, Track};
use crate::math::{Bounds, Tree};

/// A stretch ends once it is this long, in metres…
const LONGEST: f64 = 8.0;
/// …or has turned and twisted by this much, in radians. It is then flat enough to have only one nearest point.
const MOST_TURN: f64 = 0.25;

/// The track in short stretches, in a tree of boxes.
#[derive(Clone, Debug)]
pub(super) struct Index {
    /// Where each stretch starts, and where the last one ends.
    pub joins: Vec<f64>,
    pub tree: Tree,
}

impl Index {
    pub fn new(table: &Table, profile: &Profile) -> Self {
        let (mut joins, mut boxes) = (vec![0.0], Vec::new());
        let (mut bounds, mut turn) = (Bounds::EMPTY, 0.0);
        for (segment, start, end) in table.segments() {
            let length = end - start;
            let [left, right] = profile.sides.each_ref().map(|side| side.peak(start, end));
            let barrier = profile.barriers.iter().map(|barrier| barrier.peak(start, end)).fold(0.0, f64::max);
            // A curled side rises by at most half its width times its angle, and is never further off than its width.
            let rise = left.max(right) * (0.5 * profile.curl.peak(start, end)).min(1.0);
            for offset in [-left, right] {
                // A cubic lies within the hull of its Bézier points.
                for (x, handle) in [(0.0, length / 3.0), (length, -length / 3.0)] {
                    let ((centre, forward), (across, change)) = (segment.centre.at(x), segment.right.at(x));
                    let (edge, along) = (centre + across * offset, forward + change * offset);
                    bounds = bounds.union(Bounds::EMPTY.with(edge).with(edge + along * handle).padded(rise + barrier));
                }
            }
            turn += length * (segment.centre.bend(0.5 * length).length() + segment.right.slope(0.5 * length).length());
            if end - joins[joins.len() - 1] >= LONGEST || turn >= MOST_TURN || end == table.extent.length {
                joins.push(end);
                boxes.push(bounds);
                (bounds, turn) = (Bounds::EMPTY, 0.0);
            }
        }
        Self { joins, tree: Tree::new(boxes) }
    }
}

impl Track {
    /// The place nearest to `point` on the whole surface, edges and ends included.
    pub fn project(&self, point: DVec3) -> Projection {
        self.project_within(point, f64::INFINITY)
            .map_or_else(|| self.projection(point, 0.0, 0.0), |(_, nearest)| nearest)
    }

    /// The nearest place and the square of the gap to it, unless that is over `limit`.
    pub(super) fn project_within(&self, point: DVec3, limit: f64) -> Option<(f64, Projection)> {
        let try_stretch = |stretch: usize, _| {
            let (start, end) = (self.index.joins[stretch], self.index.joins[stretch + 1]);
            let (gap_squared, distance, offset) = self.nearest_within(point, 0.5 * (start + end), start..=end);
            Some((gap_squared, (distance, offset)))
        };
        let (gap_squared, (distance, offset)) =
            self.index.tree.best(limit, |bounds| bounds.gap_squared(point), try_stretch)?;
        Some((gap_squared, self.projection(point, distance, offset)))
    }

    pub(crate) fn bounds(&self) -> Bounds {
        self.index.tree.bounds()
    }
}
