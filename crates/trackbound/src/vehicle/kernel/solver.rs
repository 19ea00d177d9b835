//! Solves the suspension and the tyres of all a vehicle's wheels together.
//!
//! The solver is iterative, and starts from last tick's impulses. In steady driving those are nearly right, and when parked
//! they are exactly right, which is why nothing creeps. Wheels that act softly are solved four at once. Those that are
//! nearly rigid, as at a crawl or on their bump stops, take turns, in alternating order.

use super::LaneMotion;
use super::wheel::{AntiRollBar, Demand, Patch, WheelConstraint};
use crate::STANDARD_GRAVITY;
use crate::math::{Real, Vector};
use crate::vehicle::laws::tyre::WarmStart;

/// While a vehicle rolls, the solver's sweeps end once none changes a wheel's force by more than this share of the
/// standard weight. What is left over is next tick's warm start, so it delays a force and does not lose it.
const ROLLING_TOLERANCE: f32 = 0.01;
/// While a vehicle is parked, the solver's sweeps end once none changes a wheel's force by more than this share of the
/// standard weight.
const PARKED_TOLERANCE: f32 = 0.001;
/// Tyres at a crawl are nearly rigid, and settle slowly. Their sweeps also end once one changes no force by more than this
/// share of what the first did. So a sudden change is all but met in its own tick, and the rest in the next.
const RESIDUAL_SHARE: f32 = 0.1;
/// A wheel that is off its bump stop has a greater rigidity than this only at a crawl.
const CRAWLING_RIGIDITY: f32 = 0.5;
/// The solver makes no more sweeps over the wheels than this in one tick.
const MOST_SWEEPS: usize = 8;
/// This many wheels may be solved at once.
const BATCH: usize = 4;
/// Wheels are solved all at once while none has a greater rigidity than this. Three such must come to well under one, or
/// a single sweep in each tick would let the body tremble.
const SOFT_RIGIDITY: f32 = 0.26;

/// What the sweeps add up.
struct Solution<R> {
    inv_inertia: Vector<R>,
    change: LaneMotion<R>,
    /// The most that any wheel's impulse has changed in this sweep.
    largest_step: R,
}

/// Solves the `wheels` of the vehicles in some `lanes`, and returns the change of each body's motion. There are either no
/// `bars`, or one for each constraint.
///
/// A vehicle's result does not depend on the others, since one that has settled takes no part in further sweeps.
#[inline(always)]
pub(crate) fn solve_wheels<R: Real + Default, P: Patch<R>>(
    wheels: &mut [WheelConstraint<R, P>],
    bars: &[AntiRollBar<R, P>],
    demand: &Demand<R>,
    lanes: R::Mask,
) -> LaneMotion<R> {
    let zero = R::splat(0.0);
    let mut solution = Solution { inv_inertia: demand.inv_inertia, change: LaneMotion::default(), largest_step: zero };
    for wheel in wheels.iter() {
        solution.apply(&wheel.patch, wheel.impulse);
    }

    let share = R::select(demand.is_parked, R::splat(PARKED_TOLERANCE), R::splat(ROLLING_TOLERANCE));
    let mut tolerance = share * (STANDARD_GRAVITY * demand.dt);
    let mut is_exact = demand.is_parked;
    let is_crawling = is_any_rigidity_over(wheels, CRAWLING_RIGIDITY);
    for wheel in wheels.iter() {
        is_exact = is_exact | (wheel.may_touch & wheel.is_hard);
    }
    // A bar that is stiffer than a tick can show ties its wheels so closely that a sweep gains little, however far off.
    for (wheel, bar) in wheels.iter().zip(bars) {
        let is_tied = P::whole_vehicles(bar.is_joined() & wheel.rigidity.is_over(1.0));
        tolerance = tolerance.masked(!is_tied);
        is_exact = is_exact | is_tied;
    }
    let batch_size = BATCH / P::WHEELS;
    let batches = wheels.len().div_ceil(batch_size);
    let mut unsettled = lanes;
    for sweep in 0..MOST_SWEEPS {
        let is_forwards = sweep % 2 == 0;
        solution.largest_step = zero;
        for batch in 0..batches {
            let first = batch_size * in_order(batch, batches, is_forwards);
            let end = wheels.len().min(first + batch_size);
            solution.sweep(&mut wheels[first..end], bars.get(first..end).unwrap_or(&[]), unsettled, is_forwards);
        }
        unsettled = unsettled & P::whole_vehicles(tolerance.less_than(solution.largest_step));
        if !R::any(unsettled) {
            break;
        }
        if sweep == 0 {
            let residual = P::greatest_of_vehicle(solution.largest_step) * RESIDUAL_SHARE;
            tolerance = tolerance.max(residual.masked(is_crawling & !P::whole_vehicles(is_exact)));
        }
    }
    solution.change
}

/// Which of `count` things has this `turn`.
#[inline(always)]
fn in_order(turn: usize, count: usize, is_forwards: bool) -> usize {
    if is_forwards { turn } else { count - 1 - turn }
}

/// The lanes of each vehicle that has one of these `wheels` on the ground, with a rigidity over a `limit`.
#[inline(always)]
fn is_any_rigidity_over<R: Real, P: Patch<R>>(wheels: &[WheelConstraint<R, P>], limit: f32) -> R::Mask {
    let mut is_rigid = R::Mask::default();
    for wheel in wheels {
        is_rigid = is_rigid | (wheel.may_touch & wheel.rigidity.is_over(limit));
    }
    P::whole_vehicles(is_rigid)
}

impl<R: Real> Solution<R> {
    /// Improves each wheel of one `batch` once, in some `lanes`.
    ///
    /// Soft wheels each ignore what the others are about to do, so together they overshoot by at most the others'
    /// rigidity. On their springs that is small, and each sweep gains fourfold.
    #[inline(always)]
    fn sweep<P: Patch<R>>(
        &mut self,
        batch: &mut [WheelConstraint<R, P>],
        bars: &[AntiRollBar<R, P>],
        lanes: R::Mask,
        is_forwards: bool,
    ) {
        let before = self.change;
        let takes_turns = is_any_rigidity_over(batch, SOFT_RIGIDITY);
        if R::any(takes_turns & lanes) {
            let count = batch.len() * P::WHEELS;
            for turn in 0..count {
                let wheel = in_order(turn, count, is_forwards);
                let index = wheel / P::WHEELS;
                let seen = LaneMotion::select(takes_turns, &self.change, &before);
                self.improve(&mut batch[index], bars.get(index), lanes & P::lanes_of(wheel % P::WHEELS), &seen);
            }
        } else {
            for turn in 0..batch.len() {
                let index = in_order(turn, batch.len(), is_forwards);
                self.improve(&mut batch[index], bars.get(index), lanes, &before);
            }
        }
    }

    /// Improves one `wheel` in some `lanes`, for the change of motion that it has `seen`.
    #[inline(always)]
    fn improve<P: Patch<R>>(
        &mut self,
        wheel: &mut WheelConstraint<R, P>,
        bar: Option<&AntiRollBar<R, P>>,
        lanes: R::Mask,
        seen: &LaneMotion<R>,
    ) {
        let from_bar = if let Some(bar) = bar { bar.impulse(seen) } else { R::splat(0.0) };
        let more = wheel.improve(lanes, seen, from_bar);
        self.apply(&wheel.patch, more);
        let step = more.load.abs() + more.traction.side.abs() + more.traction.along.abs();
        self.largest_step = self.largest_step.max(step);
    }

    #[inline(always)]
    fn apply<P: Patch<R>>(&mut self, patch: &P, impulse: WarmStart<R>) {
        let push = patch.push(impulse);
        self.change.linear = self.change.linear + push.linear;
        self.change.angular = self.change.angular + push.angular.mul_elements(self.inv_inertia);
    }
}
