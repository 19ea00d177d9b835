//! Grinding, for any body that has a position and a velocity. It needs no physics engine.
//!
//! A [`Grinder`] only proposes where its rider should be. The game stays in charge of the body:
//!
//! ```
//! use trackbound::curve::Polyline;
//! use trackbound::glam::dvec3;
//! use trackbound::grind::{GrindSettings, Grinder, Rider};
//! use trackbound::track::{Kind, Network, Track};
//!
//! let line = Polyline::new(&[dvec3(0.0, 1.0, 0.0), dvec3(20.0, 1.0, 0.0)], false)?;
//! let tracks = Network::new([Track::builder(&line).with_kind(Kind::Rail).build()?]);
//! let mut grinder = Grinder::new(GrindSettings::default())?;
//!
//! let mut rider = Rider::new(dvec3(2.0, 2.0, 0.1), dvec3(6.0, -3.0, 0.0));
//! for _ in 0..60 {
//!     match grinder.step(&rider, &tracks, 1.0 / 60.0) {
//!         Some(grind) => (rider.position, rider.velocity) = (grind.position, grind.velocity),
//!         None => rider.position += rider.velocity / 60.0, // your own controller goes here
//!     }
//! }
//! assert!(rider.position.y == 1.0 && rider.position.x > 8.0);
//! # Ok::<(), trackbound::Error>(())
//! ```

mod catch;
mod grinder;
mod ride;
mod rider;
mod saved;
mod settings;
mod takeoff;

pub use catch::Candidate;
pub use grinder::{Event, Grinder, Release};
pub use rider::{Grind, Rider};
pub use saved::SavedGrinder;
pub use settings::{EntrySpeed, GrindSettings};
