//! Carries what rounding loses of one move into the next.
//!
//! 2 km up, a host's `f32` position cannot take a step of under 0.06 mm, and a hovering vehicle's soft spring would come
//! to rest 4 mm out.

use glam::Vec3;

use crate::vehicle::Body;

/// A host that rounds each of its substeps may be out by this share of a coordinate.
const HOST_ROUNDING: f32 = 4.0 * f32::EPSILON;

/// The move that a host makes if nothing is in the way.
#[derive(Clone, Copy, Debug)]
pub(in crate::vehicle) struct ExactMove {
    from: Vec3,
    travel: Vec3,
}

impl ExactMove {
    /// The move of a `body` over `dt` seconds.
    pub fn of(body: &Body, dt: f32) -> Self {
        Self { from: body.position, travel: body.velocity * dt }
    }
}

/// Along each axis on which nothing else has moved the body, adds the travel that was `lost` in the last move, and notes
/// what is lost of this one.
#[inline(never)]
pub(in crate::vehicle) fn restore_lost_travel(exact: ExactMove, lost: &mut Vec3, body: &mut Body) {
    let travel = exact.travel + *lost;
    let end = exact.from + travel;
    let is_untouched = (body.position - end).abs().cmple(end.abs() * HOST_ROUNDING);
    body.position = Vec3::select(is_untouched, end, body.position);
    *lost = Vec3::select(is_untouched, travel - (end - exact.from), Vec3::ZERO);
}
