//! For joining Trackbound to a physics engine. A game on Rapier or Bevy needs none of it.
//!
//! | To | Do this |
//! |---|---|
//! | Run a [`Simulation`](crate::sim::Simulation) beside an engine that your game owns, or with none | Use a [`BufferedHost`]. |
//! | Let a simulation own your engine | Implement [`Host`], and [`Rewind`] for snapshots. |
//! | Step a [`Vehicle`](crate::vehicle::Vehicle) yourself, over your own ground | Implement [`Surroundings`], and obey each [`Request`]. |
//!
//! The crate `trackbound-conformance` has the scenes that a host must pass.

pub use crate::sim::buffered::{BufferedBody, BufferedHost, Command, Scenery};
pub use crate::sim::ground::{GroundMap, GroundMaterial};
pub use crate::sim::host::{Filter, Host, HullContacts, check_length_unit, holds_up};
pub use crate::sim::queries::Queries;
pub use crate::sim::snapshot::Rewind;
pub use crate::vehicle::collide::pair::{Bumper, Pairs};
pub use crate::vehicle::loose_body::{LooseBody, Support};
pub use crate::vehicle::model::hull::HullShape;
pub use crate::vehicle::nearby::facets::{Facets, FixedCollider};
pub use crate::vehicle::nearby::region::Region;
pub use crate::vehicle::world::{BodyId, Carrier, Hit, Knock, Probe, Push, Request, Surroundings};
