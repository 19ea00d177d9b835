//! x
pub mod curve;
mod error;
mod math;
pub mod track;
pub use error::{Cause, Error, Key};
pub use glam;
