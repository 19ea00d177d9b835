//! Numbers as a report's data holds them. Two decimals keep the page small.

use trackbound::glam::DVec3;

use crate::wording::rounded;

/// A `number` with the two decimals that the page's data keeps.
pub fn shortened(number: f64) -> f64 {
    rounded(number, 2)
}

/// A `position` as the page's data holds it.
pub fn point(position: DVec3) -> [f64; 3] {
    position.to_array().map(shortened)
}
