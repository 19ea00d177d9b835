//! Finds the way from the end of the last piece to where the track must get to.

use std::f64::consts::TAU;

use glam::{DVec3, Vec3Swizzles};

use super::ease::Bend;
use super::run::{COARSE, FINE, Pose, Run};
use crate::math::wrap_signed;

/// The first turn is tried at this many angles each way, up to a whole turn.
const TRIES: i32 = 32;
/// Each bracket round a solution is halved this many times.
const HALVINGS: usize = 30;
/// The steepest mean slope at which a closing piece makes up height. Past that, a longer way is looked for.
const MAX_SLOPE: f64 = 0.35;

/// A closing piece to be solved. It levels out, turns, goes straight, turns, and takes up the goal's slope: Dubins's
/// path, with clothoids.
pub(super) struct Closing {
    pub from: Pose,
    pub goal: Pose,
    pub radius: f64,
    pub ease: f64,
}

impl Closing {
    /// The shortest way. `None` if there is none, which takes a goal that is very close and askew.
    pub fn solve(&self) -> Option<Run> {
        let heading = wrap_signed(self.goal.heading - self.from.heading, TAU);
        let is_steep = |run: &Run| run.shift.y.abs() > MAX_SLOPE * (run.length - run.margins[0] - run.margins[1]);
        let cost = |run: &Run| if is_steep(run) { 1.0 / run.length } else { -1.0 / run.length };
        let mut best: Option<Run> = None;
        for total in [0.0, -TAU, TAU, -2.0 * TAU, 2.0 * TAU].map(|more| heading + more) {
            // No way is shorter than its turns.
            if best.as_ref().is_none_or(|best| is_steep(best) || best.length > total.abs() * self.radius) {
                best = best.into_iter().chain(self.ways(total)).min_by(|a, b| cost(a).total_cmp(&cost(b)));
            }
        }
        best
    }

    /// The ways that turn by `total` in all. The straight must point at the goal, which is one equation in the first
    /// turn's angle.
    fn ways(&self, total: f64) -> Vec<Run> {
        // This gives how far the goal is to one side of the straight, and how far along it.
        let residual = |first: f64| {
            let run = self.run(first, total - first, 0.0);
            let along = Pose { heading: self.from.heading + first, ..Pose::default() }.forward().xz();
            let left_over = (self.goal.position - run.end(COARSE)).xz();
            (along.perp_dot(left_over), along.dot(left_over))
        };
        let tries = (-TRIES..=TRIES).map(|i| TAU * f64::from(i) / f64::from(TRIES));
        let mut tries: Vec<f64> = tries.chain([total]).filter(|first| (total - first).abs() <= TAU).collect();
        tries.sort_by(f64::total_cmp);
        let tries: Vec<(f64, f64)> = tries.into_iter().map(|first| (first, residual(first).0)).collect();
        let brackets = tries.windows(2).filter(|pair| pair[0].1 * pair[1].1 < 0.0).map(|pair| {
            let mut low = pair[0].0;
            let mut high = pair[1].0;
            for _ in 0..HALVINGS {
                let middle = 0.5 * (low + high);
                if residual(middle).0 * pair[0].1 > 0.0 {
                    low = middle;
                } else {
                    high = middle;
                }
            }
            low
        });
        let exact = tries.iter().filter(|(_, residual)| residual.abs() < 1e-6).map(|&(first, _)| first);
        let way = |first: f64| {
            let straight = residual(first).1;
            let mut run = self.run(first, total - first, straight.max(0.0));
            run.shift = self.goal.position - run.end(FINE);
            (straight >= -1e-3 && run.ease > 0.0).then_some(run)
        };
        brackets.chain(exact).filter_map(way).collect()
    }

    /// The run that turns by `first` radians, goes `straight` metres, and turns by `second` radians.
    fn run(&self, first: f64, second: f64, straight: f64) -> Run {
        let bend = |angle: f64| Bend::new(if angle.abs() < 1e-12 { 0.0 } else { angle }, self.radius, self.ease);
        let level = bend(-wrap_signed(self.from.pitch, TAU));
        let first = bend(first).after(level.end());
        let second = bend(second).after(first.end() + straight);
        let slope = bend(self.goal.pitch).after(second.end());
        Run {
            from: self.from,
            length: slope.end(),
            turns: [first, second],
            pitches: [level, slope],
            ease: 0.25 * (second.end() - level.end()),
            margins: [level.length, slope.length],
            roll: wrap_signed(self.goal.bank - self.from.bank, TAU),
            shift: DVec3::ZERO,
            ..Run::default()
        }
    }
}
