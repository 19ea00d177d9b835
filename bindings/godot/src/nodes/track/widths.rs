//! Keeps each width with its point, as the editor adds points, removes them, and undoes either.

use godot::builtin::Vector3;

/// What a track remembers of its curve's points.
#[derive(Default)]
pub struct WidthMemory {
    /// The positions of the points when the curve last changed.
    points: Vec<Vector3>,
    /// The position and the width of each point that has been removed.
    removed: Vec<(Vector3, f32)>,
}

impl WidthMemory {
    pub fn new(points: Vec<Vector3>) -> Self {
        Self { points, removed: Vec::new() }
    }

    /// The widths for a curve that now has these `points`, if those are not the `widths` that it had. A width of 0 stands for
    /// the `usual` one.
    pub fn follow(&mut self, points: Vec<Vector3>, widths: &[f32], usual: f32) -> Option<Vec<f32>> {
        let before = std::mem::replace(&mut self.points, points);
        if before.len() == self.points.len() || widths.is_empty() && self.removed.is_empty() {
            return None;
        }
        let mut known: Vec<(Vector3, f32)> =
            before.into_iter().zip(widths.iter().copied().chain(std::iter::repeat(0.0))).collect();
        known.append(&mut self.removed);
        let mut take = |point: &Vector3| Some(known.remove(known.iter().position(|(own, _)| own == point)?).1);
        let found: Vec<Option<f32>> = self.points.iter().map(&mut take).collect();
        self.removed = known;

        let in_metres = |index: usize| Some(Some((*found.get(index)?)?).filter(|width| *width != 0.0).unwrap_or(usual));
        let between = |index: usize| Some(in_metres(index.checked_sub(1)?)?.midpoint(in_metres(index + 1)?));
        let width =
            |index: usize| found[index].or_else(|| between(index).filter(|width| *width != usual)).unwrap_or(0.0);
        Some((0..found.len()).map(width).collect())
    }
}
