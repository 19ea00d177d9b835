//! Chooses the driver's path: to pass, to give room, to defend, or to keep to its own line.

use arrayvec::ArrayVec;

use super::path::Path;
use super::reflex::BRAKE_AHEAD;
use super::rival::{MOMENTS, SECONDS, Signal};
use super::trial::Trial;
use super::view::{Neighbour, View};
use super::{DriverState, THINKING_INTERVAL, Temperament};

/// The lanes that are tried are these multiples of a vehicle's width and gap from the driver. The two lists take turns.
const SHIFTS: [[f32; 4]; 2] = [[-1.05, 1.05, -0.25, 0.25], [-2.1, 2.1, -0.6, 0.6]];
/// A driver tries no more than this many lanes at once.
const MOST_LANES: usize = 12;
/// The driver's own line is worth this many seconds more than any lane, for what it gains beyond the horizon.
const OWN_LINE_WORTH: f32 = 0.13;
/// A change of mind must gain this many seconds.
const HYSTERESIS: f32 = 0.1;
/// Being out of line with a slower vehicle that is close ahead is worth this many seconds.
const ATTACK_WORTH: f32 = 0.25;
/// Being out of line with a quicker driver who is to be let by is worth this many seconds.
const COURTESY_WORTH: f32 = 2.1;
/// In a pack, being on the right side of the road for its pace is worth this many seconds to a driver.
const DISCIPLINE_WORTH: f32 = 1.3;
/// To the boldest driver, being in line with a quicker one who is behind is worth this many seconds.
const DEFENCE_WORTH: f32 = 0.4;
/// To let another by, a driver goes this many m/s more slowly than that, at full scale.
const LIFT: f32 = 4.0;
/// To let another by, a driver also gives up this share of its speed.
const LIFT_SHARE: f32 = 0.03;
/// To let another by, a driver slows by no more than this many m/s².
const LIFT_BRAKING: f32 = 3.0;
/// To let another by, a driver keeps at least this share of the speed that it would have.
const LEAST_SHARE_KEPT: f32 = 0.5;
/// Two costs may differ by this many seconds through rounding alone.
const ROUNDING: f32 = 1e-3;
/// Pressure from behind is remembered for no more than this many seconds past the driver's patience.
const LASTING_PRESSURE: f32 = 1.0;

/// What a driver has chosen to do until it next thinks.
pub(super) struct Choice {
    pub trial: Trial,
    /// The speed that lets a quicker driver by, in m/s.
    pub courteous_speed: f32,
    /// Whether the driver is out of line with a slower vehicle, and so could pass it.
    pub is_passing: bool,
}

/// Chooses a path in a `view`, for a driver who has a `pace`.
pub(super) fn choose(view: &View, pace: f32, temperament: &Temperament, state: &mut DriverState) -> Choice {
    let chaser = view.chaser(pace);
    let quarry = view.quarry(pace);
    let patience = temperament.patience();
    let change = if chaser.is_some() { THINKING_INTERVAL } else { -THINKING_INTERVAL };
    state.pressure = (state.pressure + change).min(patience + LASTING_PRESSURE).max(0.0);
    let is_yielding = state.pressure > patience;

    let side = view.side_in_pack(pace);

    // This gives a path's cost and its trial. One that cannot cost less than the cost `to_beat` is not tried in full.
    let weigh = |goal: Path, to_beat: f32| {
        let mut trial = Trial::new(view, goal);
        let for_quarry = quarry.map_or(0.0, |quarry| ATTACK_WORTH * trial.share_in_line(view, quarry));
        let worth = if is_yielding { COURTESY_WORTH } else { -DEFENCE_WORTH * temperament.aggression };
        let for_chaser = chaser.map_or(0.0, |chaser| worth * trial.share_in_line(view, chaser));
        let for_side = -DISCIPLINE_WORTH * side * (view.share_across(MOMENTS / 2, trial.offsets[MOMENTS / 2]) - 0.5);
        let for_own_line = if goal.lane.is_none() { -OWN_LINE_WORTH } else { 0.0 };
        let bias = for_own_line + if goal.lane == view.path.lane { -HYSTERESIS } else { 0.0 };
        // Of all that a path may meet, only a spot can lower its cost.
        if view.spots.is_empty() && trial.cost() + for_quarry + for_chaser + for_side + bias > to_beat + ROUNDING {
            return (f32::INFINITY, trial);
        }
        trial.add_traffic(view);
        trial.trouble = trial.trouble + for_quarry + for_chaser + for_side;
        (trial.cost() + bias, trial)
    };
    let mut best = weigh(Path::default(), f32::INFINITY);
    let is_content = best.1.trouble == 0.0 && chaser.is_none() && view.spots.is_empty();
    // At a crawl the two sides differ so little that a driver would dither, so it keeps to a squeeze while that lets it move.
    let begun = view.squeezes().find(|goal| goal.squeeze * view.path.squeeze > 0.0);
    if let Some(begun) =
        begun.map(|goal| weigh(goal, f32::INFINITY)).filter(|(_, trial)| trial.safe_speed >= view.creep)
    {
        best = begun;
    } else if !is_content {
        let lanes = lanes_to_try(view, state.thoughts).into_iter();
        for goal in lanes.map(|lane| Path { lane: Some(lane), ..Path::default() }).chain(view.squeezes()) {
            let other = weigh(goal, best.0);
            if other.0 < best.0 {
                best = other;
            }
        }
    }

    let (_, trial) = best;
    let is_beside = |other: &&Neighbour| (view.offset - other.offsets[0]).abs() > other.clear;
    let is_passing = quarry.filter(is_beside).is_some();
    let is_busy = quarry.filter(is_beside).is_some_and(|quarry| quarry.along[0] < quarry.reach);
    // Slowing in the quick file, or for one who is held up itself, would only slow the whole field.
    let let_by = chaser.filter(is_beside).filter(|chaser| is_yielding && !is_busy && !chaser.is_held_up && side >= 0.0);
    let courteous_speed = let_by.map_or(f32::MAX, |chaser| {
        let slower = (1.0 - LIFT_SHARE) * chaser.speed - LIFT * view.scale.sqrt();
        let gently = view.speed - LIFT_BRAKING * BRAKE_AHEAD;
        slower.max(gently).max(LEAST_SHARE_KEPT * trial.advance[MOMENTS - 1] / SECONDS[MOMENTS - 1])
    });
    Choice { trial, courteous_speed, is_passing }
}

/// The lanes that are worth trying, as shares of the way across the road.
fn lanes_to_try(view: &View, turn: u64) -> ArrayVec<f32, MOST_LANES> {
    let width = 2.0 * view.half_width + view.side_gap;
    let is_odd = turn % 2;
    let here = view.lane_at(0, view.offset);
    let shifted = SHIFTS[is_odd as usize].map(|shift| view.lane_at(0, view.offset + shift * width));
    let side = 2.0 * is_odd as f32 - 1.0;
    let edge = view.lane_at(0, side * f32::MAX);
    let by_spots = view.spots.iter().map(move |spot| {
        let moment = SECONDS[1..].iter().filter(|&&seconds| seconds * view.speed < spot.ahead).count();
        let aside = if spot.worth > 0.0 { 0.0 } else { 1.1 * spot.reach * side };
        view.lane_at(moment, spot.offset + aside)
    });
    let mut lanes = ArrayVec::new();
    for lane in [view.path.lane.unwrap_or(here), edge].into_iter().chain(shifted).chain(by_spots) {
        if !lanes.contains(&lane) {
            _ = lanes.try_push(lane);
        }
    }
    lanes
}

impl Choice {
    /// What others can tell of this choice, by a driver who has a `pace`, a `speed` and a `limit` on that.
    pub fn signal(&self, pace: f32, speed: f32, limit: f32) -> Signal {
        /// A driver who is held up is expected to gain speed again at this many m/s².
        const RECOVERY: f32 = 3.0;
        /// A driver is held up if it may go no more than this many m/s faster.
        const HELD_UP_MARGIN: f32 = 1.0;

        let Trial { offsets, advance, .. } = &self.trial;
        let held_to = |seconds: f32| (0.5 * (limit + speed.min(limit)) + 0.5 * RECOVERY * seconds) * seconds;
        Signal {
            advance: std::array::from_fn(|moment| advance[moment].min(held_to(SECONDS[moment]))),
            drift: offsets.map(|offset| offset - offsets[0]),
            pace,
            is_held_up: limit < speed + HELD_UP_MARGIN,
        }
    }
}
