//! Routes, laps, gates, grids, respawning, scripts and the automatic driver. Each is usable on its own, by a game with
//! its own loop.

mod autopilot;
pub(crate) mod competitor;
mod entrant;
mod gates;
pub(crate) mod itinerary;
mod laps;
pub(crate) mod plan;
pub(crate) mod respawn;
pub(crate) mod route;
mod rules;
mod script;
mod timing;

pub use autopilot::Autopilot;
pub use autopilot::rival::Rival;
pub(crate) use autopilot::spot::PlacedSpot;
pub use autopilot::spot::Spot;
pub(crate) use autopilot::temperament::Lead;
pub use autopilot::temperament::Temperament;
pub(crate) use autopilot::{DriverState, Exit, Outlook, rally, reflex, rival};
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
