//! The physics engines. Each adapter gives entities their bodies and colliders, trades bodies with the [`Mirror`] on both
//! sides of the engine's step, and answers probes.

#[cfg(feature = "avian")]
mod avian;
mod bare;
mod mirror;
#[cfg(feature = "rapier")]
mod rapier;

use bevy::ecs::schedule::{InternedScheduleLabel, ScheduleLabel};
use bevy::prelude::*;
pub(crate) use mirror::{Guide, Lent, Mirror, Probes, Slot};

/// The collision layers, or groups, that Trackbound keeps for itself, as bit masks. They are taken out of the memberships
/// of your colliders. One whose filter is not "everything" must list [`HULL`](layers::HULL) to meet vehicles.
pub mod layers {
    /// The capsules by which vehicles meet each other.
    pub const BUMPER: u32 = 1 << 29;
    /// The shapes by which they meet everything else.
    pub const HULL: u32 = 1 << 30;
    /// The tracks' colliders.
    pub const TRACK: u32 = 1 << 31;
    /// All three.
    pub const ALL: u32 = BUMPER | HULL | TRACK;
}

/// Where an adapter's systems go within the [public sets](crate::TrackboundSystems).
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum HostSystems {
    /// In [`Upkeep`](crate::plugin::Upkeep), first: takes the engine's gravity and its unit of length.
    Settings,
    /// In it, last: makes bodies and colliders.
    Outfit,
    /// In the step: reads the bodies, before the game's wishes are laid over them.
    Read,
    /// Then begins the tick.
    Begin,
    /// Then writes the bodies, once trains have said where they are bound.
    Write,
    /// Before grinders step: trades velocities with their bodies.
    Grinders,
}

/// Sets up whichever engine the app has, and gives the schedule that it steps in.
pub(crate) fn connect(app: &mut App) -> InternedScheduleLabel {
    #[cfg(feature = "avian")]
    if let Some(schedule) = avian::connect(app) {
        return schedule;
    }
    #[cfg(feature = "rapier")]
    if let Some(schedule) = rapier::connect(app) {
        return schedule;
    }
    bare::connect(app);
    FixedPostUpdate.intern()
}

#[cfg(any(feature = "avian", feature = "rapier"))]
mod shared;
#[cfg(any(feature = "avian", feature = "rapier"))]
mod track_colliders;
