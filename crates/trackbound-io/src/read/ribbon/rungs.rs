//! Joins a ribbon's two edges by rungs: the lines straight across the road.

use trackbound::glam::DVec3;

use super::Flaw;
use super::edges::Edges;
use super::sheet::Sheet;

/// A ribbon is at least this many times as long as it is wide.
const LEAST_LENGTH: f64 = 2.0;
/// A row of a grid is a rung if it leans along the road by less than this sine.
const MOST_SKEW: f64 = 0.5;
/// The match for a circuit's first vertex is sought among this many of the nearest on the other edge.
const CANDIDATES: usize = 16;

/// A line across the road, from its left edge to its right.
#[derive(Clone, Copy)]
pub(super) struct Rung {
    pub left: DVec3,
    pub right: DVec3,
    /// The unit normal of the road at the rung's middle.
    pub up: DVec3,
    /// The sheet's vertex at one end of the rung.
    pub vertex: usize,
    /// The first in the file of the vertices at the rung's ends.
    earliest: usize,
}

impl Rung {
    pub fn middle(&self) -> DVec3 {
        self.left.midpoint(self.right)
    }

    /// The straight distance from one end to the other, in metres.
    pub fn chord(&self) -> f64 {
        self.left.distance(self.right)
    }
}

/// The rungs between a sheet's `edges`, in order along the road. A circuit starts at the rung that is first in the file,
/// and runs towards the neighbour that comes sooner.
pub(super) fn across(sheet: &Sheet, edges: &Edges) -> Result<Vec<Rung>, Flaw> {
    let mut rungs = rows_of_grid(sheet, edges).unwrap_or_else(|| to_nearest(sheet, edges));
    if edges.closed {
        let first = (0..rungs.len()).min_by_key(|&index| rungs[index].earliest).unwrap_or(0);
        rungs.rotate_left(first);
        if rungs[rungs.len() - 1].earliest < rungs[1].earliest {
            rungs[1..].reverse();
            for rung in &mut rungs {
                std::mem::swap(&mut rung.left, &mut rung.right);
            }
        }
    }
    let length: f64 = rungs.windows(2).map(|pair| pair[0].middle().distance(pair[1].middle())).sum();
    let mean_width = rungs.iter().map(Rung::chord).sum::<f64>() / rungs.len() as f64;
    // The two rims of a tube are like a circuit's edges, but its length is their distance apart.
    if length < LEAST_LENGTH * mean_width {
        return Err(Flaw::Short);
    }
    for index in 0..rungs.len() {
        let up = (rungs[index].right - rungs[index].left).cross(forward(&rungs, index, edges.closed));
        rungs[index].up = up.try_normalize().ok_or(Flaw::Pinched(rungs[index].middle()))?;
    }
    Ok(rungs)
}

/// The unit direction of the road at the rung with this `index`: that of a circle through it and its neighbours.
fn forward(rungs: &[Rung], index: usize, closed: bool) -> DVec3 {
    let count = rungs.len();
    let here = rungs[index].middle();
    let before = here - rungs[(index + count - 1) % count].middle();
    let after = rungs[(index + 1) % count].middle() - here;
    let direction = match index {
        0 if !closed => after,
        _ if !closed && index + 1 == count => before,
        _ => before * after.length_squared() + after * before.length_squared(),
    };
    direction.normalize_or_zero()
}

/// The rows of a ribbon that is a grid, whose edges have a vertex each for every row. Nearly every ribbon is one.
fn rows_of_grid(sheet: &Sheet, edges: &Edges) -> Option<Vec<Rung>> {
    let count = Some(edges.left.len()).filter(|&count| count == edges.right.len())?;
    let row = |index: usize, shift: usize| {
        let ends = [edges.left[index], edges.right[(index + shift) % count]];
        let [left, right] = ends.map(|end| sheet.positions[end]);
        Rung { left, right, up: DVec3::ZERO, vertex: ends[0], earliest: ends[0].min(ends[1]) }
    };
    let mut shifts: Vec<usize> = if edges.closed { (0..count).collect() } else { vec![0] };
    shifts.sort_by(|&a, &b| row(0, a).chord().total_cmp(&row(0, b).chord()));
    let total = |shift: usize| (0..count).map(|index| row(index, shift).chord()).sum::<f64>();
    let shift = shifts.into_iter().take(CANDIDATES).min_by(|&a, &b| total(a).total_cmp(&total(b)))?;
    let rungs: Vec<Rung> = (0..count).map(|index| row(index, shift)).collect();
    let skew = |index: usize| {
        (rungs[index].right - rungs[index].left).normalize_or_zero().dot(forward(&rungs, index, edges.closed)).abs()
    };
    // The ends of a strip may be cut at any angle.
    (1..count - 1).all(|index| skew(index) < MOST_SKEW).then_some(rungs)
}

/// Rungs from each vertex of the finer edge to the nearest point of the other, for a ribbon that is no grid.
fn to_nearest(sheet: &Sheet, edges: &Edges) -> Vec<Rung> {
    let is_left_finer = edges.left.len() >= edges.right.len();
    let [fine, coarse] = if is_left_finer { [&edges.left, &edges.right] } else { [&edges.right, &edges.left] };
    let nearest_on = |step: usize, point: DVec3| {
        let [from, to] = [step, step + 1].map(|place| sheet.positions[coarse[place % coarse.len()]]);
        from.lerp(to, ((point - from).dot(to - from) / from.distance_squared(to)).clamp(0.0, 1.0))
    };
    let gap = |step: usize, point: DVec3| nearest_on(step, point).distance(point);
    let start = sheet.positions[fine[0]];
    let mut step = 0;
    let mut last_step = coarse.len() - 2;
    if edges.closed {
        step = (0..coarse.len()).min_by(|&a, &b| gap(a, start).total_cmp(&gap(b, start))).unwrap_or(0);
        last_step = step + coarse.len();
    }
    let mut rungs = Vec::new();
    for &vertex in fine {
        // The search only goes forwards, so it keeps to this stretch where the ribbon passes near itself.
        let point = sheet.positions[vertex];
        while step < last_step && gap(step + 1, point) <= gap(step, point) {
            step += 1;
        }
        let other = nearest_on(step, point);
        let [left, right] = if is_left_finer { [point, other] } else { [other, point] };
        rungs.push(Rung { left, right, up: DVec3::ZERO, vertex, earliest: vertex });
    }
    rungs
}
