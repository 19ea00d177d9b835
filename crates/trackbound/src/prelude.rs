//! What most games use: `use trackbound::prelude::*;`.
//!
//! No name here is in Rapier's prelude. Each module has an `Event` of its own, so those are left out.

pub use crate::coaster::{Device, Ride, RideSection, TrainEntrant, TrainId, TrainSettings};
pub use crate::curve::{Polyline, Spline};
pub use crate::grind::{GrindSettings, Grinder, Rider};
pub use crate::layout::{Layout, Piece, Site};
pub use crate::race::{Driver, Entrant, Rules};
pub use crate::scene::Stage;
pub use crate::sim::{Clock, Latch, Racer, RacerId, Simulation};
pub use crate::track::{Network, Place, Section, Strip, Track, TrackId, Zone};
pub use crate::vehicle::{Body, Controls, Scales, Settings, Start, Vehicle};
