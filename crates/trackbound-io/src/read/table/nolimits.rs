//! The track spline that NoLimits 2 exports: a position and three axes for each row, in our own frame.

use trackbound::glam::DVec3;
use trackbound::scene::{Point, TrackEntry};
use trackbound::track::Kind;

use super::header::{FRONT, UP};
use super::row::Row;
use crate::Error;

/// Rows are often 5 cm apart with six decimals, so curvature from neighbours is mostly rounding. A smooth line is
/// fitted to them, and moves none further than this many metres.
const SMOOTH: f64 = 0.004;
/// On a small model, it moves none by more than this share of the length.
const MODEL: f64 = 1e-4;
/// The way to the next row must be within this cosine of a row's front.
const LEADS_ON: f64 = 0.5;

/// A row's point. Its front, if it has one, is added to `fronts`.
pub(super) fn point(row: &Row, fronts: &mut Vec<Option<DVec3>>) -> Result<Point, Error> {
    let mut point = Point::at(row.position()?);
    point.up = Some(row.vector(UP)?);
    fronts.push(row.vector_if_any(FRONT)?);
    Ok(point)
}

/// Nothing in the file says whether it is a circuit, but one ends within a step of its start, facing the same way.
/// It fails at a row whose front points away from the next, as when rows have been sorted or lost.
pub(super) fn finish(track: &mut TrackEntry, fronts: &[Option<DVec3>]) -> Result<(), (usize, &'static str)> {
    let length: f64 = track.points.windows(2).map(|pair| pair[0].at.distance(pair[1].at)).sum();
    track.kind = Some(Kind::Coaster);
    track.noise = Some(SMOOTH.min(MODEL * length));
    let strays = |(pair, front): (&[Point], &Option<DVec3>)| {
        let ways = (pair[1].at - pair[0].at).try_normalize().zip(front.and_then(DVec3::try_normalize));
        pair[0].at.distance(pair[1].at) > SMOOTH && ways.is_some_and(|(step, front)| step.dot(front) < LEADS_ON)
    };
    if let Some(row) = track.points.windows(2).zip(fronts).position(strays) {
        return Err((row, "the next row is not in front of this one: rows may be out of order, or missing"));
    }
    let [first, second, .., before, last] = track.points.as_slice() else { return Ok(()) };
    let step = last.at - before.at;
    let gap = first.at.distance(last.at);
    let longest = step.length().max(first.at.distance(second.at));
    let closed = gap < 1.5 * longest && step.dot(second.at - first.at) > 0.0 && track.points.len() > 4;
    if closed && gap < 0.25 * longest {
        track.points.pop();
    }
    track.closed = Some(closed);
    Ok(())
}
