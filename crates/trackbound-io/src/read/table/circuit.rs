//! The four kinds of table that TU Munich's race circuits come in. All are closed, and Z up.

use trackbound::glam::DVec3;
use trackbound::scene::{Axis, Point, TrackEntry};

use super::PointError;
use super::header::{LEFT_EDGE, RIGHT_EDGE};
use super::row::Row;
use crate::Error;

/// Surveyed circuits are noisy. Smoothing moves a point by at most this many metres, inside the survey's own 0.25.
const SURVEY_ERROR: f64 = 0.2;

/// Makes a point from a `row` whose widths are seen from above, and turns them into widths over the banked surface.
pub(super) fn survey_point(row: &Row) -> Result<Point, Error> {
    let mut point = Point::at(row.position()?);
    let bank = row.get("banking").unwrap_or(0.0);
    let over_surface = |name: &str| row.require(name).map(|width| Some(width / libm::cos(bank)));
    point.left = over_surface("w_tr_left")?;
    point.right = over_surface("w_tr_right")?;
    point.bank = Some(bank.to_degrees());
    Ok(point)
}

/// Makes a point from a `row` whose widths are over the surface. The row's right width is an offset to the left, and so
/// negative.
pub(super) fn ribbon_point(row: &Row) -> Result<Point, Error> {
    let mut point = Point::at(row.position()?);
    point.left = Some(row.require("w_tr_left")?);
    point.right = Some(row.require("w_tr_right")?.abs());
    point.bank = Some(row.require("phi")?.to_degrees());
    Ok(point)
}

/// Makes a point midway between a `row`'s two edges, and adds the vector from its left edge to its right to `across`.
pub(super) fn edges_point(row: &Row, across: &mut Vec<DVec3>) -> Result<Point, Error> {
    let right = row.vector(RIGHT_EDGE)?;
    let left = row.vector(LEFT_EDGE)?;
    across.push(right - left);
    Ok(Point::at(left.midpoint(right)))
}

/// Closes a circuit, and turns the vectors `across` it, if there are any, into widths and banks. A row need not be
/// square to the road.
pub(super) fn finish(track: &mut TrackEntry, across: &[DVec3]) -> Result<(), PointError> {
    track.closed = Some(true);
    track.noise = Some(SURVEY_ERROR);
    track.up = Some(Axis::Z);
    let points = &mut track.points;
    let mut forward = DVec3::ZERO;
    for (index, across) in across.iter().enumerate() {
        let step = points[(index + 1).min(points.len() - 1)].at - points[index.saturating_sub(1)].at;
        forward = step.normalize_or(forward);
        let right = forward.cross(DVec3::Z).normalize_or_zero();
        let level = across.dot(right);
        let drop = -across.dot(right.cross(forward));
        if level < 0.0 {
            let cause = "the right edge is on the left here: the columns may be swapped, or Z may not be up";
            return Err(PointError { index, cause });
        }
        points[index].width = Some(libm::hypot(level, drop));
        points[index].bank = Some(libm::atan2(drop, level).to_degrees());
    }
    Ok(())
}
