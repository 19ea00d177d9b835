//! The track spline that NoLimits 2 exports: a position and three axes for each row, in our own frame.

use trackbound::glam::DVec3;
use trackbound::scene::{Point, TrackEntry};
use trackbound::track::Kind;

use super::PointError;
use super::header::{FRONT, UP};
use super::row::Row;
use crate::Error;

/// The smooth line that is fitted to the rows moves none further than this many metres. Rows are often 5 cm apart with
/// six decimals, so curvature from neighbours is mostly rounding.
const MAX_SMOOTHING: f64 = 0.004;
/// On a small model, smoothing moves no row by more than this share of the track's length.
const MAX_SMOOTHING_SHARE: f64 = 1e-4;
/// The way to the next row must be within this cosine of a row's front.
const MIN_FORWARD_COSINE: f64 = 0.5;
/// A track is a circuit only if the gap between its ends is under this many steps.
const MAX_CLOSING_GAP: f64 = 1.5;
/// A circuit's last row only repeats its first if the gap between them is under this share of a step.
const REPEATED_ROW_GAP: f64 = 0.25;
/// A circuit has at least this many rows.
const MIN_CIRCUIT_ROWS: usize = 5;

/// Makes a point from a `row`, and adds the row's forward direction, if it has one, to `fronts`.
pub(super) fn point(row: &Row, fronts: &mut Vec<Option<DVec3>>) -> Result<Point, Error> {
    let mut point = Point::at(row.position()?);
    point.up = Some(row.vector(UP)?);
    fronts.push(row.vector_if_any(FRONT)?);
    Ok(point)
}

/// Sets a track's kind and smoothing, and closes it if it ends within a step of its start, facing the same way. It
/// fails at a row whose front points away from the next, as when rows have been sorted or lost.
pub(super) fn finish(track: &mut TrackEntry, fronts: &[Option<DVec3>]) -> Result<(), PointError> {
    let length: f64 = track.points.windows(2).map(|pair| pair[0].at.distance(pair[1].at)).sum();
    track.kind = Some(Kind::Coaster);
    track.noise = Some(MAX_SMOOTHING.min(MAX_SMOOTHING_SHARE * length));
    for (index, pair) in track.points.windows(2).enumerate() {
        let step = pair[1].at - pair[0].at;
        if step.length() > MAX_SMOOTHING
            && let Some(direction) = step.try_normalize()
            && let Some(front) = fronts[index].and_then(DVec3::try_normalize)
            && direction.dot(front) < MIN_FORWARD_COSINE
        {
            let cause = "the next row is not in front of this one: rows may be out of order, or missing";
            return Err(PointError { index, cause });
        }
    }
    let [first, second, .., before, last] = track.points.as_slice() else { return Ok(()) };
    let step = last.at - before.at;
    let gap = first.at.distance(last.at);
    let longest = step.length().max(first.at.distance(second.at));
    let faces_start = step.dot(second.at - first.at) > 0.0;
    let closed = gap < MAX_CLOSING_GAP * longest && faces_start && track.points.len() >= MIN_CIRCUIT_ROWS;
    if closed && gap < REPEATED_ROW_GAP * longest {
        track.points.pop();
    }
    track.closed = Some(closed);
    Ok(())
}
