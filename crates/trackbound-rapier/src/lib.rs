//! Hosts Trackbound's vehicles in a Rapier world.
//!
//! ```
//! use trackbound::glam::dvec3;
//! use trackbound::prelude::*;
//! use trackbound_rapier::RapierHost;
//! use trackbound_rapier::rapier3d::prelude::*;
//!
//! let curve = Spline::new(&[dvec3(0.0, 0.0, 0.0), dvec3(0.0, 0.0, -500.0)], false)?;
//! let stage = Stage::new(Network::new([Track::builder(&curve).build()?]));
//! let mut sim = Simulation::new(RapierHost::new(), stage, 60.0)?;
//! let car = sim.add_racer(Entrant::new(Settings::grip(), Start::at(TrackId(0), 10.0)))?;
//!
//! // The world is an ordinary Rapier world. Put a crate on the road, and drive into it.
//! let at = Vector::new(0.0, 0.5, -30.0);
//! let shape = ColliderBuilder::cuboid(0.5, 0.5, 0.5).mass(50.0);
//! let (crate_, _) = sim.host_mut().world_mut().insert(RigidBodyBuilder::dynamic().translation(at), shape);
//! sim.set_controls(car, Controls::default().with_throttle(1.0));
//! for _ in 0..180 {
//!     sim.tick();
//! }
//! assert!(sim.host().world().bodies[crate_].translation().z < -40.0);
//! # Ok::<(), trackbound::Error>(())
//! ```
//!
//! There the simulation owns the world and steps it. If your game does that itself, use a [`Guest`].
//! If your colliders have filters, see [`layers`].

mod changes;
mod contacts;
mod guest;
mod host;
pub mod layers;
mod probe;
mod rays;
mod registry;
mod reserve;
mod rewind;
mod scenery;
mod sensor;
mod step;

pub use guest::{Away, Guest};
pub use host::RapierHost;
pub use rapier3d;
pub use rays::{RayHit, Thing, cast_ray};
pub use rewind::RapierState;
pub use sensor::{Sensed, Sensor};
