//! Turns the points of a map's line or of a receiver's log into points that a road can follow.

use trackbound::glam::{DVec3, Vec3Swizzles};

/// A straight step is divided into parts of at most this many metres, so that the track keeps to it.
pub(super) const STRAIGHT_STEP: f64 = 5.0;
/// A log's fix is kept once it is this many metres from the last. A receiver at rest wanders by less.
pub(super) const LEAST_STEP: f64 = 5.0;
/// A log's step of over this many metres is a straight. A shorter one is part of a curve that was sampled.
const LONGEST_LOGGED_STEP: f64 = 100.0;
/// A log that turns straight back within this many metres has only wandered.
const LONGEST_WANDER: f64 = 20.0;
/// A log turns straight back if its direction changes by more than this cosine.
const REVERSAL_COSINE: f64 = -0.3;
/// A log's heights are averaged over this many metres on either side, twice.
const HEIGHT_REACH: f64 = 30.0;
/// Smoothing may move a line by at least this many metres, which takes the kinks out of a map's straight steps.
const LEAST_TOLERANCE: f64 = 1.0;
/// Smoothing may move a line by at most this many metres.
const MOST_TOLERANCE: f64 = 10.0;
/// Smoothing may move a fix by this many standard deviations of the log's noise.
const DEVIATIONS: f64 = 4.0;

/// The distance between two points, seen from above.
pub(super) fn apart(from: DVec3, to: DVec3) -> f64 {
    from.xz().distance(to.xz())
}

/// How far along a line each of its `points` is, seen from above.
pub(super) fn distances(points: &[DVec3]) -> Vec<f64> {
    let mut along = vec![0.0; points.len()];
    for index in 1..points.len() {
        along[index] = along[index - 1] + apart(points[index - 1], points[index]);
    }
    along
}

/// The length of the line through some `points`, seen from above.
pub(super) fn length(points: &[DVec3]) -> f64 {
    points.windows(2).map(|step| apart(step[0], step[1])).sum()
}

/// A map's `points`, without those that repeat the one before.
pub(super) fn without_repeats(mut points: Vec<DVec3>) -> Vec<DVec3> {
    /// Two points are one if they are this near, in metres.
    const SAME_POINT: f64 = 0.01;

    points.dedup_by(|later, earlier| apart(*earlier, *later) < SAME_POINT);
    points
}

/// A log's `fixes`, without those that were taken at rest or that wandered off and came back.
pub(super) fn without_standstills(fixes: &[DVec3]) -> Vec<DVec3> {
    let mut kept: Vec<DVec3> = Vec::new();
    for &fix in fixes {
        while let [.., before, last] = *kept.as_slice()
            && apart(last, fix) >= LEAST_STEP
            && is_wander(before, last, fix)
        {
            kept.pop();
        }
        if kept.last().is_none_or(|&last| apart(last, fix) >= LEAST_STEP) {
            kept.push(fix);
        }
    }
    kept
}

/// Whether the fix `at` is the tip of a spike, between the fixes `before` and `after` it.
fn is_wander(before: DVec3, at: DVec3, after: DVec3) -> bool {
    let out = (at - before).xz();
    let back = (after - at).xz();
    let is_short = out.length().min(back.length()) < LONGEST_WANDER;
    let is_lone = apart(before, after) < 0.5 * out.length().min(back.length());
    (is_short || is_lone) && out.dot(back) < REVERSAL_COSINE * out.length() * back.length()
}

/// The standard deviation of the sideways noise in a log's `points`, in metres.
///
/// A fourth difference is nothing on a smooth line, and √70 times the noise on a noisy one. The median ignores corners.
pub(super) fn noise(points: &[DVec3]) -> f64 {
    /// The median size of a normal deviate, in standard deviations.
    const MEDIAN_DEVIATION: f64 = 0.6745;

    let sideways = |five: &[DVec3]| {
        let difference = five[0] - 4.0 * five[1] + 6.0 * five[2] - 4.0 * five[3] + five[4];
        (five[4] - five[0]).xz().normalize_or_zero().perp_dot(difference.xz()).abs()
    };
    let mut sizes: Vec<f64> = points.windows(5).map(sideways).collect();
    sizes.sort_unstable_by(f64::total_cmp);
    sizes.get(sizes.len() / 2).map_or(0.0, |median| median / (MEDIAN_DEVIATION * 70.0_f64.sqrt()))
}

/// How far smoothing may move a line that has this `noise`, in metres.
pub(super) fn tolerance(noise: f64) -> f64 {
    (DEVIATIONS * noise).clamp(LEAST_TOLERANCE, MOST_TOLERANCE)
}

/// Averages the heights of a log's `points` along it. A receiver knows its height less well than its place.
pub(super) fn smooth_heights(points: &mut [DVec3], closed: bool) {
    let count = points.len();
    let spacing = length(points) / (count - 1) as f64;
    let reach = ((HEIGHT_REACH / spacing).round() as usize).min((count - 1) / 2);
    for _ in 0..2 {
        let heights: Vec<f64> = points.iter().map(|point| point.y).collect();
        for (index, point) in points.iter_mut().enumerate() {
            // Near an open end the window shrinks on both sides, so that a slope keeps its height.
            let reach = if closed { reach } else { reach.min(index).min(count - 1 - index) };
            let window = (0..=2 * reach).map(|step| heights[(index + count + step - reach) % count]);
            point.y = window.sum::<f64>() / (2 * reach + 1) as f64;
        }
    }
}

/// A map's `points`, with an arc in place of each sharp corner, such as where two streets meet.
pub(super) fn with_rounded_corners(points: &[DVec3], closed: bool) -> Vec<DVec3> {
    /// A corner is sharp if it turns by more than this many radians. Smoothing rounds the others.
    const SHARP: f64 = 0.35;
    /// The radius of an arc, in metres, which is what a road of the usual width gets at any other corner.
    const RADIUS: f64 = 12.0;
    /// An arc takes at most this share of the step on each side of it.
    const STEP_SHARE: f64 = 0.45;
    /// An arc is drawn in this many steps.
    const ARC_STEPS: u32 = 6;

    let count = points.len();
    let mut rounded = Vec::new();
    for (index, &corner) in points.iter().enumerate() {
        let back = points[(index + count - 1) % count] - corner;
        let on = points[(index + 1) % count] - corner;
        let turn = libm::atan2(back.cross(on).length(), -back.dot(on));
        if turn <= SHARP || (!closed && (index == 0 || index + 1 == count)) {
            rounded.push(corner);
            continue;
        }
        let reach = (RADIUS * libm::tan(0.5 * turn)).min(STEP_SHARE * back.length().min(on.length()));
        let [from, to] = [back, on].map(|side| side.normalize() * reach);
        // A quadratic Bézier curve is an arc of a circle if its middle point has this weight.
        let weight = libm::cos(0.5 * turn);
        rounded.extend((0..=ARC_STEPS).map(|step| {
            let t = f64::from(step) / f64::from(ARC_STEPS);
            let [first, middle, last] = [(1.0 - t) * (1.0 - t), 2.0 * t * (1.0 - t) * weight, t * t];
            corner + (from * first + to * last) / (first + middle + last)
        }));
    }
    rounded
}

/// The `points`, with more along each step that stands for a straight. On a map, every step does.
pub(super) fn with_straights(points: &[DVec3], closed: bool, is_log: bool) -> Vec<DVec3> {
    let longest = if is_log { LONGEST_LOGGED_STEP } else { STRAIGHT_STEP };
    let mut divided = Vec::new();
    for (index, &from) in points.iter().enumerate() {
        let to = points.get(index + 1).copied().unwrap_or(if closed { points[0] } else { from });
        let parts = if apart(from, to) > longest { (apart(from, to) / STRAIGHT_STEP).ceil() } else { 1.0 };
        divided.extend((0..parts as usize).map(|part| from.lerp(to, part as f64 / parts)));
    }
    divided
}
