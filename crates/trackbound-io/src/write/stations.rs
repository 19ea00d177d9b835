//! Where to put a track's points, so that a line through them is the track again.

use trackbound::curve::MAX_POINTS;
use trackbound::track::{Frame, Track};
use trackbound::{Cause, Error};

/// The shortest step, in metres. Only a corner needs one so short.
const SHORTEST_STEP: f64 = 0.002;
/// On a small model, the shortest step is this share of its length.
const SHORTEST_SHARE: f64 = 1e-5;
/// The greatest length of a gentle step, in metres.
const GENTLE_LENGTH: f64 = 1.0;
/// Each half of a gentle step turns or rolls by no more than this many radians.
const GENTLE_ANGLE: f64 = 0.025;

/// Refuses a `count` of points that could not be read again.
fn check(count: usize) -> Result<(), Error> {
    if count > MAX_POINTS { Err(Cause::TooLarge { what: "points", limit: MAX_POINTS }.into()) } else { Ok(()) }
}

/// Distances from end to end. Steps of the `longest` length are halved until each `fits`.
pub(super) fn fitted(track: &Track, longest: f64, fits: impl Fn(f64, f64) -> bool) -> Result<Vec<f64>, Error> {
    let mut stations = vec![0.0];
    let mut ahead = even(track, longest)?;
    ahead.reverse();
    ahead.pop();
    while let (Some(&from), Some(&to)) = (stations.last(), ahead.last()) {
        if to - from < 2.0 * SHORTEST_STEP.min(SHORTEST_SHARE * track.length()) || fits(from, to) {
            stations.extend(ahead.pop());
            check(stations.len())?;
        } else {
            ahead.push(from.midpoint(to));
        }
    }
    Ok(stations)
}

/// Distances that are so close that straight lines between them are within a centimetre of the track.
pub(super) fn gentle(track: &Track) -> Result<Vec<f64>, Error> {
    let is_near = |a: &Frame, b: &Frame| a.forward.distance(b.forward).max(a.up.distance(b.up)) <= GENTLE_ANGLE;
    fitted(track, GENTLE_LENGTH, |from, to| {
        let [start, middle, end] = [from, from.midpoint(to), to].map(|distance| track.frame(distance));
        is_near(&start, &middle) && is_near(&middle, &end)
    })
}

/// The shortest step between the [`gentle`] distances, in metres.
pub(super) fn shortest_gentle(track: &Track) -> Result<f64, Error> {
    Ok(gentle(track)?.windows(2).map(|pair| pair[1] - pair[0]).fold(f64::MAX, f64::min))
}

/// Distances from end to end that are evenly spaced, by no more than `step` metres.
pub(super) fn even(track: &Track, step: f64) -> Result<Vec<f64>, Error> {
    let count = (track.length() / step).ceil().max(8.0);
    check(count as usize + 3)?;
    Ok((0..=count as u32).map(|index| track.length() * (f64::from(index) / count)).collect())
}
