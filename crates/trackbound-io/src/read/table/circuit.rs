//! The four kinds of table that TU Munich's race circuits come in. All are closed, and Z up.

use trackbound::glam::{DVec3, dvec3};
use trackbound::scene::{Axis, Point, TrackEntry};

use super::grid::{Layout, Row};
use crate::Error;

/// Surveyed circuits are noisy. Smoothing moves a point by at most this many metres, inside the survey's own 0.25.
const SURVEY_ERROR: f64 = 0.2;

/// A centre line with widths that are seen from above, flat or banked.
pub(super) const SURVEY: Layout = Layout {
    required: &["x_m", "y_m", "w_tr_right_m", "w_tr_left_m"],
    optional: &["z_m", "banking_rad"],
    spare: &["s_m"],
};
/// A centre line in space, with widths over the surface.
pub(super) const RIBBON: Layout = Layout {
    required: &["x_m", "y_m", "z_m", "phi_rad", "w_tr_right_m", "w_tr_left_m"],
    optional: &[],
    spare: &[
        "s_m",
        "theta_rad",
        "mu_rad",
        "dtheta_radpm",
        "dmu_radpm",
        "dphi_radpm",
        "omega_x_radpm",
        "omega_y_radpm",
        "omega_z_radpm",
    ],
};
/// The two edges.
pub(super) const EDGES: Layout = Layout {
    required: &["right_bound_x", "right_bound_y", "right_bound_z", "left_bound_x", "left_bound_y", "left_bound_z"],
    optional: &[],
    spare: &[],
};

pub(super) fn survey_point(row: &Row) -> Result<Point, Error> {
    let mut point = Point::at(dvec3(row.need("x_m")?, row.need("y_m")?, row.get("z_m").unwrap_or(0.0)));
    let bank = row.get("banking_rad").unwrap_or(0.0);
    let over_surface = |name: &str| row.need(name).map(|width| Some(width / libm::cos(bank)));
    (point.left, point.right) = (over_surface("w_tr_left_m")?, over_surface("w_tr_right_m")?);
    point.bank = Some(bank.to_degrees());
    Ok(point)
}

/// Its right width is an offset to the left, and so negative.
pub(super) fn ribbon_point(row: &Row) -> Result<Point, Error> {
    let mut point = Point::at(row.vector(["x_m", "y_m", "z_m"])?);
    (point.left, point.right) = (Some(row.need("w_tr_left_m")?), Some(row.need("w_tr_right_m")?.abs()));
    point.bank = Some(row.need("phi_rad")?.to_degrees());
    Ok(point)
}

/// The middle of a row. The way from its left edge to its right is added to `across`.
pub(super) fn edges_point(row: &Row, across: &mut Vec<DVec3>) -> Result<Point, Error> {
    let right = row.vector(["right_bound_x", "right_bound_y", "right_bound_z"])?;
    let left = row.vector(["left_bound_x", "left_bound_y", "left_bound_z"])?;
    across.push(right - left);
    Ok(Point::at(left.midpoint(right)))
}

/// Turns the ways `across`, if there are any, into widths and banks. A row need not be square to the road.
pub(super) fn finish(track: &mut TrackEntry, across: &[DVec3]) -> Result<(), (usize, &'static str)> {
    (track.closed, track.smooth, track.up) = (Some(true), Some(SURVEY_ERROR), Some(Axis::Z));
    let (points, mut forward) = (&mut track.points, DVec3::ZERO);
    for (index, across) in across.iter().enumerate() {
        let step = points[(index + 1).min(points.len() - 1)].at - points[index.saturating_sub(1)].at;
        forward = step.normalize_or(forward);
        let right = forward.cross(DVec3::Z).normalize_or_zero();
        let (level, drop) = (across.dot(right), -across.dot(right.cross(forward)));
        if level < 0.0 {
            return Err((index, "the right edge is on the left here: the columns may be swapped, or Z may not be up"));
        }
        (points[index].width, points[index].bank) =
            (Some(libm::hypot(level, drop)), Some(libm::atan2(drop, level).to_degrees()));
    }
    Ok(())
}
