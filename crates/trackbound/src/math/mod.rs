//! Small numerical tools that know nothing of tracks or vehicles.
//!
//! Sines, exponentials and their kin come from `libm` throughout the crate: the standard library's differ between
//! platforms in the last bit, and that is enough to break a replay.

mod band;
mod cubic;
mod real;
pub(crate) mod rotation;
mod tree;

pub(crate) use band::Band;
pub(crate) use cubic::Cubic;
pub(crate) use real::Real;
pub(crate) use tree::{Bounds, Tree};

/// `value`, less the whole number of `period`s that brings it nearest to zero.
pub(crate) fn nearest_turn(value: f64, period: f64) -> f64 {
    value - period * (value / period).round()
}
