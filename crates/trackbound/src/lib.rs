//! x
pub mod curve;
mod error;
mod math;
pub mod race;
pub mod scene;
pub mod sim;
pub mod track;
pub mod vehicle;
pub use error::{Cause, Error, Key};
pub use glam;

/// The default strength of gravity, and the unit of g, in m/s².
pub const STANDARD_GRAVITY: f32 = 9.80665;
