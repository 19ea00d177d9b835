//! Finds the walls that are too low for a hull to meet, and too high for its wheels or its cushion to take.
//!
//! Against those, the hull is stretched down by a skirt. Without that, a buggy would drive up a guard rail.

use arrayvec::ArrayVec;

use super::shell::{SKIN, Shell};
use super::stance::{SQUARE_SINE, Stance};
use crate::vehicle::Body;
use crate::vehicle::nearby::facet::Facet;

/// A skirt meets no more facets than this in a tick.
const MOST_WALLS: usize = 48;
/// A vehicle that is further than this past a wall's face is over that wall, in metres.
const ASTRIDE: f32 = 0.1;

/// Those of the `facets` that a skirted `shell` may meet as walls, on its way to where the `body` now is. Its turn swings
/// it by `swing` metres.
pub(super) fn walls_in_way(
    shell: &Shell,
    stance: &Stance,
    facets: &[Facet],
    body: &Body,
    swing: f32,
) -> ArrayVec<Facet, MOST_WALLS> {
    let travel = body.position - shell.position;
    let is_in_way = |facet: &&Facet| {
        let normal = facet.normal_along(shell.centre() - facet.corners[0]);
        let is_hopped = stance.is_hovering() && -travel.normalize_or_zero().dot(normal) >= SQUARE_SINE;
        normal.length_squared() > 0.0
            && stance.uprights.is_wall(normal)
            && !is_hopped
            && shell.is_overtopped_by(facet)
            && shell.may_touch(facet, travel, swing + SKIN)
            && shell.gap_along(facet, normal) > -ASTRIDE
    };
    facets.iter().filter(is_in_way).take(MOST_WALLS).copied().collect()
}
