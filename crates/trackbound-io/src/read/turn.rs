//! Turning an up vector along a line and about it. Every direction is of unit length.

use std::f64::consts::TAU;

use trackbound::glam::DVec3;

/// The direction nearest to `up` that is at right angles to `forward`.
pub(super) fn orthonormalize(up: DVec3, forward: DVec3) -> DVec3 {
    (up - forward * up.dot(forward)).try_normalize().unwrap_or_else(|| forward.cross(DVec3::X).normalize_or(DVec3::Y))
}

/// Carries `up` with no twist, as its line turns `from` one direction `to` another.
pub(super) fn parallel_transport(up: DVec3, from: DVec3, to: DVec3) -> DVec3 {
    let halfway = (from + to).normalize_or_zero();
    orthonormalize(up - halfway * (2.0 * up.dot(halfway)), to)
}

/// Turns `up` about `forward` by a right-handed `angle`, in radians.
pub(super) fn rotate_about(up: DVec3, forward: DVec3, angle: f64) -> DVec3 {
    let (sin, cos) = libm::sincos(angle);
    up * cos + forward.cross(up) * sin + forward * (forward.dot(up) * (1.0 - cos))
}

/// The right-handed angle about `forward` that turns the up `from` into the up `to`, in radians.
pub(super) fn angle_about(forward: DVec3, from: DVec3, to: DVec3) -> f64 {
    libm::atan2(from.cross(to).dot(forward), from.dot(to))
}

/// Adds whole turns to an `angle`, in radians, to bring it nearest to `near`.
pub(super) fn unwrapped(angle: f64, near: f64) -> f64 {
    angle + TAU * ((near - angle) / TAU).round()
}
