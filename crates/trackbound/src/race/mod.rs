//! Routes, laps, gates, grids, respawning, scripts and the automatic driver. Each is usable on its own, by a game with
//! its own loop.

mod autopilot;
pub(crate) mod competitor;
mod entrant;
mod gates;
mod lane;
mod laps;
mod line;
mod plan;
pub(crate) mod reflex;
pub(crate) mod respawn;
pub(crate) mod route;
mod rules;
mod script;
mod timing;
mod traffic;

pub use autopilot::Autopilot;
pub(crate) use autopilot::{DriverState, Outlook};
pub(crate) use competitor::{Competitor, PutBack};
pub use entrant::{Driver, Entrant};
pub use gates::{Checkpoints, Gate};
pub use laps::Laps;
pub(crate) use plan::PlanCache;
pub use plan::{SpeedPlan, Style};
pub use respawn::Respawn;
pub use route::{Leg, Route};
pub use rules::{Grid, Rules};
pub use script::{Cue, Script};
pub use timing::Timing;
pub use traffic::Rival;
