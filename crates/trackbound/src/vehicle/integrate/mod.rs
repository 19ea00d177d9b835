//! The stages that make a body ready for the host to move, and finish that move afterwards.

pub(super) mod rounding;
pub(crate) mod split;
pub(super) mod transport;
