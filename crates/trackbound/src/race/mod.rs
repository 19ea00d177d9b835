//! Routes, laps, respawning, scripts and the automatic driver. Each is usable on its own, by a game with its own loop.

mod autopilot;
mod entrant;
mod lane;
mod laps;
mod plan;
mod respawn;
mod route;
mod script;

pub use autopilot::Autopilot;
pub use entrant::{Driver, Entrant};
pub use laps::Laps;
pub(crate) use plan::Plans;
pub use plan::SpeedPlan;
pub use respawn::Respawn;
pub use route::{Leg, Route};
pub use script::{Cue, Script};
