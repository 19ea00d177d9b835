//! Takes the noise out of measured data, and moves no value further than a tolerance.

use glam::DVec3;

use super::{SAME_POINT, check_points, distinct};
use crate::Error;
use crate::error::Allowed;
use crate::math::BandedMatrix;

const TOLERANCE: Allowed = Allowed(0.0..=100.0, "m");
/// Ripples shorter than 2π × this × the cube root of the tolerance are removed: 48 m at 0.25 m, 16 m at 1 cm.
/// The cube root draws the line at the same rate of change of curvature, whatever the tolerance.
const REACH_PER_ROOT: f64 = 12.0;
/// How much stiffer than the data's pull one penalty may be if `f64` is to solve for both.
const MAX_STIFFNESS: f64 = 1e11;
/// The most rounds of pulling outliers back. Whatever is still outside after them is put on the tolerance.
const ROUNDS: usize = 24;
/// Outliers are pulled back towards this share of the tolerance.
const AIM_SHARE: f64 = 0.9;
/// Smoothing that nobody asked for may pull the bends in by this share of the line's length.
const MAX_SHRINKAGE: f64 = 2e-4;
/// A line that is this many times as long as its noise is no model, and is smoothed in full.
const FULL_SIZE: f64 = 8000.0;
/// A tolerance that shrinks the bends more is halved, down to this share of the line's length.
const MIN_TOLERANCE: f64 = 1e-5;

/// A Whittaker smoother: least squares, with a penalty on the third derivative along a row of points.
///
/// A penalty on the second would open up every bend. The third leaves steady bends alone and evens out changes in
/// curvature, which are what a rider feels.
pub(crate) struct Smoother {
    /// The index of each distinct point.
    kept: Vec<usize>,
    /// For every point, the number of the distinct point that it is or repeats.
    owners: Vec<usize>,
    /// The length of line that each distinct point stands for.
    shares: Vec<f64>,
    /// Weighted third differences. Number `i` spans distinct points `i` to `i + 3`.
    penalties: Vec<[f64; 4]>,
    closed: bool,
}

impl Smoother {
    /// A smoother for data measured at `points`, whose positions are good to `tolerance` metres.
    pub fn new(points: &[DVec3], closed: bool, tolerance: f64) -> Result<Self, Error> {
        check_points(points)?;
        TOLERANCE.check("smooth", tolerance)?;
        let kept = distinct(points, closed);
        let count = kept.len();
        let step = |i: usize| match i % count + 1 {
            next if next == count && !closed => 0.0,
            next => points[kept[next - 1]].distance(points[kept[next % count]]),
        };
        let shares: Vec<f64> = (0..count).map(|i| 0.5 * (step(i) + step(i + count - 1))).collect();
        let reach = REACH_PER_ROOT * libm::cbrt(tolerance);
        let rows = if count < 4 {
            0
        } else if closed {
            count
        } else {
            count - 3
        };
        let penalties = (0..rows).map(|i| penalty([step(i), step(i + 1), step(i + 2)], reach)).collect();
        let owners = (0..points.len())
            .map(|index| {
                let owner = kept.partition_point(|&k| k <= index) - 1;
                if points[index].distance(points[kept[owner]]) > SAME_POINT { 0 } else { owner }
            })
            .collect();
        Ok(Self { kept, owners, shares, penalties, closed })
    }

    /// `values`, one for each point, smoothed so that none moves by more than `tolerance`.
    pub fn smooth(&self, values: &[DVec3], tolerance: f64) -> Vec<DVec3> {
        if self.penalties.is_empty() || tolerance <= 0.0 {
            return values.to_vec();
        }
        let mut data_weights = self.shares.clone();
        let mut moves = Vec::new();
        for _ in 0..ROUNDS {
            moves = self.moves(values, &data_weights);
            if moves.iter().all(|moved| moved.length() <= tolerance) {
                break;
            }
            // Aim a little inside the tolerance, or the outliers would only ever approach it.
            for (data_weight, moved) in data_weights.iter_mut().zip(&moves) {
                let excess = (moved.length() / (AIM_SHARE * tolerance)).clamp(1.0, 10.0);
                *data_weight *= excess * excess * excess;
            }
        }
        let moved = |owner: usize| {
            if moves[owner].is_finite() { moves[owner].clamp_length_max(tolerance) } else { DVec3::ZERO }
        };
        values.iter().zip(&self.owners).map(|(value, &owner)| *value + moved(owner)).collect()
    }

    /// Solves for how far each distinct value moves. Solving for the moves, and not the values, keeps precision far
    /// from the origin.
    fn moves(&self, values: &[DVec3], data_weights: &[f64]) -> Vec<DVec3> {
        let count = self.kept.len();
        let mut equations = BandedMatrix::new(count, 3, self.closed);
        let mut right_sides = vec![DVec3::ZERO; count];
        for (i, &data_weight) in data_weights.iter().enumerate() {
            equations.add(i, i, data_weight);
        }
        for (first, weights) in self.penalties.iter().enumerate() {
            let terms = || (first..).map(|i| i % count).zip(*weights);
            let origin = values[self.kept[first]];
            let roughness: DVec3 = terms().map(|(i, weight)| (values[self.kept[i]] - origin) * weight).sum();
            for (row, weight) in terms() {
                right_sides[row] -= roughness * weight;
                for (column, other) in terms() {
                    equations.add(row, column, weight * other);
                }
            }
        }
        equations.solve(&right_sides)
    }
}

/// The tolerance, up to `noise` metres, at which smoothing takes the noise out of `points` and leaves their bends
/// alone.
pub(crate) fn tolerance_for_noise(points: &[DVec3], closed: bool, noise: f64) -> Result<f64, Error> {
    TOLERANCE.check("noise", noise)?;
    let length: f64 = points.windows(2).map(|pair| pair[0].distance(pair[1])).sum();
    if length >= FULL_SIZE * noise {
        return Ok(noise);
    }
    let least = (MIN_TOLERANCE * length).max(SAME_POINT);
    let mut tolerance = noise;
    while tolerance > least {
        let smoothed = Smoother::new(points, closed, tolerance)?.smooth(points, tolerance);
        if shrinkage(points, &smoothed).abs() <= MAX_SHRINKAGE * length {
            break;
        }
        tolerance *= 0.5;
    }
    Ok(tolerance)
}

/// The length that a line lost by having its bends pulled in, in metres.
///
/// Each point's move is measured along the smoothed line's own direction. Noise adds length too, but it goes both ways,
/// and so adds nothing to this.
fn shrinkage(points: &[DVec3], smoothed: &[DVec3]) -> f64 {
    let mut lost = 0.0;
    for (before, after) in points.windows(2).zip(smoothed.windows(2)) {
        let step = after[1] - after[0];
        lost += (before[1] - before[0] - step).dot(step.normalize_or_zero());
    }
    lost
}

/// Weights for four points, `steps` apart, whose squared sum is `reach`⁶ × ∫(third derivative)² over their stretch.
fn penalty(steps: [f64; 3], reach: f64) -> [f64; 4] {
    let at = [0.0, steps[0], steps[0] + steps[1], steps[0] + steps[1] + steps[2]];
    let third: [f64; 4] =
        std::array::from_fn(|i| 6.0 / (0..4).filter(|&j| j != i).map(|j| at[i] - at[j]).product::<f64>());
    let size = third.iter().map(|weight| weight * weight).sum::<f64>().sqrt();
    let scale = (reach * reach * reach).min(MAX_STIFFNESS.sqrt() / size) * (at[3] / 3.0).sqrt();
    third.map(|weight| weight * scale)
}
