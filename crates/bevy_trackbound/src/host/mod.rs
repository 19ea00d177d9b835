//! The physics engines.
//!
//! The simulation runs in a [`BufferedHost`](trackbound::host::BufferedHost). Each adapter gives entities their bodies
//! and colliders, trades bodies with that host on both sides of the engine's step, and answers probes.

#[cfg(feature = "avian")]
mod avian;
mod bare;
#[cfg(any(feature = "avian", feature = "rapier"))]
mod grounds;
#[cfg(feature = "rapier")]
mod rapier;
#[cfg(any(feature = "avian", feature = "rapier"))]
mod shared;
#[cfg(any(feature = "avian", feature = "rapier"))]
mod track_colliders;
mod walls;

use bevy::ecs::schedule::{InternedScheduleLabel, ScheduleLabel};
use bevy::prelude::*;
pub(crate) use walls::Walls;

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
