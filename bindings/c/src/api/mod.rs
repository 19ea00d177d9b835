//! The interface. Each module is a section of the header, and its comment heads that section.

pub mod engine;
#[rustfmt::skip]
mod generated;
mod geometry;
mod grinder;
mod host;
pub mod library;
pub mod math;
mod mesh;
mod prop;
mod race;
mod replay;
mod results;
pub mod scene;
pub mod simulation;
mod track;
mod train;
mod vehicle;
mod vehicle_state;
