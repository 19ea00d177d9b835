//! The resources that a game sees.

pub mod ground;
pub mod revision;
pub mod settings;
pub mod tuning;
