//! Tracks, cars, hovercraft, grinding and roller coasters for Bevy, on Avian, on bevy_rapier or on no physics engine.
//!
//! ```no_run
#![doc = include_str!("../examples/car.rs")]
//! ```
//!
//! # What to spawn
//!
//! | For | Components |
//! |---|---|
//! | A road or a coaster | [`Track`], from a [`TrackAsset`]. With [`WholeScene`], all else in its file too. |
//! | A rail | [`Rail`] |
//! | A car, a hovercraft or a board | [`Vehicle`], perhaps [`OnTrack`]. Set its [`Controls`], and read its [`Readout`]. |
//! | A race | [`Laps`], [`Respawn`], [`AutoDriver`], [`GhostRecorder`], [`GhostPlayer`] |
//! | A coaster train | [`Train`] |
//! | Your own character, grinding | [`Grinder`] |
//! | Ice, or a magnetic wall | [`Ground`], on any collider |
//! | A glTF level with grass and sand | Its engine's colliders, and [`GroundByName`] on its root |
//! | Your own models | [`OwnLook`], and a [`Part`] child for each |
//! | A camera | [`ChaseCamera`] or [`RideCamera`] |
//!
//! [`VehicleEvent`], [`TrainEvent`] and [`GrindEvent`] come as messages and to observers. The [`Trackbound`] resource answers
//! queries against the tracks. [`Show`] draws a simulation that runs elsewhere.
//!
//! # Features
//!
//! | Feature | Gives |
//! |---|---|
//! | `avian` | Bodies and ground in Avian. |
//! | `rapier` | The same in bevy_rapier, whose plugin needs `.in_fixed_schedule()`. |
//! | `render` (default) | Generated looks, and `TrackboundGizmosPlugin`. A server leaves it out. |
//!
//! # If something looks wrong
//!
//! | You see | Because |
//! |---|---|
//! | A track or a vehicle never appears | It was [`Refused`], or its file was: the log says why. |
//! | A car falls through your collider | The engine's feature is off, or the engine does not step in a fixed schedule. |
//! | A car bumps along your own mesh of a track | That collider needs [`TrackCollider`]. |
//! | A hull passes through your collider | Its filter leaves out [`layers::HULL`]. |
//! | Your model floats over its wheels | A vehicle's entity is its centre of mass. Put the model on [`Part::Hull`]. |

// Bevy's queries are their types, and naming each would only move them away from their use.
#![allow(clippy::type_complexity)]
// What `derive(Reflect)` writes to register a type names a system that this compiler does not know.
#![allow(unexpected_cfgs)]
// Some helpers are only for the engines' adapters.
#![cfg_attr(not(any(feature = "avian", feature = "rapier")), allow(dead_code))]

mod asset;
mod camera;
mod children;
mod controls;
mod convert;
mod ghost;
mod grinder;
mod ground;
mod host;
mod laps;
pub mod layers;
mod motion;
mod parts;
mod plugin;
mod pose;
mod prop;
mod readout;
mod recording;
mod refused;
#[cfg(feature = "render")]
mod render;
mod scale;
mod scene;
mod schedule;
mod show;
mod track;
mod train;
mod vehicle;
mod world;

pub use asset::settings::TrackFileSettings;
pub use asset::types::{GhostAsset, TrackAsset, VehicleAsset};
pub use camera::{ChaseCamera, RideCamera};
pub use controls::{Controls, Scales};
pub use convert::{ToBevy, ToCore};
pub use ghost::{GhostPlayer, GhostRecorder};
pub use grinder::{GrindEvent, Grinder, Grinding};
pub use ground::{Ground, GroundByName, GroundByTriangle};
pub use laps::Laps;
pub use motion::Motion;
pub use parts::{OwnLook, Part, PartReadout};
pub use plugin::{TrackboundDrawPlugin, TrackboundPlugin};
pub use prop::{OwnCollider, Prop, TrackCollider};
pub use readout::Readout;
pub use refused::Refused;
#[cfg(feature = "render")]
pub use render::body::Livery;
#[cfg(feature = "render")]
pub use render::gizmos::{TrackboundGizmos, TrackboundGizmosPlugin};
pub use scene::{Cast, FromScene, WholeScene};
pub use schedule::TrackboundSystems;
pub use show::{Show, Shown};
pub use track::{OnTrack, Rail, Track};
pub use train::{Effort, Train, TrainEvent};
pub use vehicle::component::{Vehicle, VehicleEvent};
pub use vehicle::race::{AutoDriver, Ghost, Respawn, Route, Script};
pub use vehicle::trailer::Trailer;
pub use world::Trackbound;
pub use {trackbound, trackbound_io};

/// What most games use.
pub mod prelude {
    pub use crate::{
        AutoDriver, ChaseCamera, Controls, Ghost, GhostPlayer, GhostRecorder, GrindEvent, Grinder, Grinding, Ground,
        GroundByName, Laps, Motion, OnTrack, OwnCollider, OwnLook, Part, PartReadout, Rail, Readout, Respawn,
        RideCamera, Scales, Show, ToBevy, ToCore, Track, TrackAsset, TrackCollider, Trackbound, TrackboundDrawPlugin,
        TrackboundPlugin, TrackboundSystems, Trailer, Train, TrainEvent, Vehicle, VehicleAsset, VehicleEvent,
        WholeScene,
    };
    #[cfg(feature = "render")]
    pub use crate::{Livery, TrackboundGizmosPlugin};
}

/// The snippets of the manual's page on Bevy, as doctests.
#[cfg(doctest)]
#[doc = include_str!("../../../docs/bevy.md")]
struct Manual;
