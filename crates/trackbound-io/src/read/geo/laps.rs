//! Finds the circuit in a line that goes round it once, or several times.

use std::fmt;

use trackbound::glam::{DVec2, DVec3, Vec3Swizzles};

use super::tidy::{LEAST_STEP, apart, distances, length};

/// A line passes a place again if it comes within this many metres of it.
const SAME_PLACE: f64 = 15.0;
/// A line passes a place again only if its direction is within this cosine of what it was. So a crossing does not count.
const SAME_WAY_COSINE: f64 = 0.7;
/// No lap is shorter than this, in metres.
const SHORTEST_LAP: f64 = 100.0;
/// A lap that ends this much higher or lower, as a share of its length, is a turn of a ramp.
const RAMP_SLOPE: f64 = 0.02;
/// This many places along a line are tried as the start of a lap.
const GATES: usize = 64;
/// One lap makes a circuit only if it is this share of the line. Less is a loop on the way to somewhere else.
const LEAST_SHARE: f64 = 0.4;
/// A lap that is less than this share of its line is worth a warning.
const USUAL_SHARE: f64 = 0.9;

/// One lap of a line.
pub(super) struct Lap {
    /// The lap's points. The last leads on to the first.
    pub points: Vec<DVec3>,
    /// How many whole laps the line has.
    pub count: usize,
    /// Which of those this is, counted from 1.
    number: usize,
    /// Whether much of the line is outside this lap.
    pub leaves_much_out: bool,
}

impl fmt::Display for Lap {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.count {
            1 => write!(f, "the line has one whole lap, which is taken as the circuit; the rest is left out"),
            count => write!(f, "the line has {count} whole laps, and lap {} is taken as the circuit", self.number),
        }
    }
}

/// A place where a line passes through a gate.
#[derive(Clone, Copy)]
struct Pass {
    /// The index of the first point past the gate.
    next: usize,
    point: DVec3,
    /// How far along the line the pass is, in metres.
    distance: f64,
}

/// The lap of median length, if the line through the `points` goes round a circuit and on past its start. A lap with a
/// spin or a pit stop is seldom that one.
pub(super) fn typical_lap(points: &[DVec3]) -> Option<Lap> {
    let along = distances(points);
    let whole = *along.last()?;
    let gates = (0..points.len() - 1).step_by(points.len().div_ceil(GATES));
    // Of the gates with the most laps, this takes the first.
    let passes = gates.rev().map(|gate| passes(points, &along, gate)).max_by_key(Vec::len)?;
    let lap_length = |lap: usize| passes[lap + 1].distance - passes[lap].distance;
    let mut laps: Vec<usize> = (0..passes.len() - 1).collect();
    laps.sort_by(|&a, &b| lap_length(a).total_cmp(&lap_length(b)));
    let lap = *laps.get(laps.len().saturating_sub(1) / 2)?;
    let [from, to] = [passes[lap], passes[lap + 1]];
    let miss = to.point - from.point;
    let share = lap_length(lap) / whole;
    let is_ramp = miss.y.abs() > RAMP_SLOPE * lap_length(lap)
        && passes.windows(2).all(|pair| (pair[1].point.y - pair[0].point.y) * miss.y.signum() > 0.5 * miss.y.abs());
    if is_ramp || (laps.len() == 1 && share < LEAST_SHARE) {
        return None;
    }
    // A receiver drifts, and a driver takes another line, so the lap's ends miss each other. That is spread over it.
    let corrected = |index: usize| points[index] - miss * ((along[index] - from.distance) / lap_length(lap));
    let mut points: Vec<DVec3> = (from.next..to.next).map(corrected).collect();
    drop_overshoot(&mut points);
    let leaves_much_out = share < USUAL_SHARE;
    (points.len() >= 3).then_some(Lap { points, count: laps.len(), number: lap + 1, leaves_much_out })
}

/// The direction of a line as it leaves the point with this `index`, over two steps to steady it.
fn heading(points: &[DVec3], index: usize) -> DVec2 {
    (points[(index + 2).min(points.len() - 1)] - points[index]).xz().normalize_or_zero()
}

/// Each time that a line passes through a gate across it at the point with the index `gate`, from that point on.
fn passes(points: &[DVec3], along: &[f64], gate: usize) -> Vec<Pass> {
    let forward = heading(points, gate);
    let ahead = |index: usize| (points[index] - points[gate]).xz().dot(forward);
    let mut passes = vec![Pass { next: gate, point: points[gate], distance: along[gate] }];
    for next in (gate + 1..points.len()).filter(|&next| ahead(next - 1) < 0.0 && ahead(next) >= 0.0) {
        let share = ahead(next - 1) / (ahead(next - 1) - ahead(next));
        let point = points[next - 1].lerp(points[next], share);
        let distance = along[next - 1] + (along[next] - along[next - 1]) * share;
        let is_same_way = heading(points, next - 1).dot(forward) > SAME_WAY_COSINE;
        let is_a_lap_on = distance - passes[passes.len() - 1].distance >= SHORTEST_LAP;
        if apart(point, points[gate]) < SAME_PLACE && is_same_way && is_a_lap_on {
            passes.push(Pass { next, point, distance });
        }
    }
    passes
}

/// Says whether a line of `points` ends where it starts. If so, its last point is made to lead on to its first.
///
/// A log may stop short by a step and a half, since its fixes may be far apart.
pub(super) fn close(points: &mut Vec<DVec3>, is_log: bool) -> bool {
    /// The gap in a circuit is at most this share of its length.
    const GAP_SHARE: f64 = 0.05;
    /// The gap in a log is at most this many of its last steps.
    const GAP_STEPS: f64 = 1.5;

    let [first, _, .., before, last] = *points.as_slice() else { return false };
    let allowed = if is_log { SAME_PLACE.max(GAP_STEPS * apart(before, last)) } else { SAME_PLACE };
    let whole = length(points);
    let is_level = (last.y - first.y).abs() < SAME_PLACE.max(RAMP_SLOPE * whole);
    if apart(last, first) > allowed.min(GAP_SHARE * whole) || !is_level {
        return false;
    }
    if is_log {
        let along = distances(points);
        for (point, distance) in points.iter_mut().zip(along) {
            point.y -= (last.y - first.y) * distance / whole;
        }
    }
    drop_overshoot(points);
    true
}

/// Takes the last points off a circuit while they are at its first, or a little past that.
fn drop_overshoot(points: &mut Vec<DVec3>) {
    while let [first, _, _, .., last] = *points.as_slice() {
        let is_past = apart(last, first) < SAME_PLACE && (last - first).xz().dot(heading(points, 0)) > 0.0;
        if !is_past && apart(last, first) > 0.5 * LEAST_STEP {
            break;
        }
        points.pop();
    }
}
