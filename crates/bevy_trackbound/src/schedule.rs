//! The sets and the schedules that the systems run in.

use bevy::ecs::schedule::ScheduleLabel;
use bevy::prelude::*;

/// The stages of a tick, in order. Those from `Prepare` to `Publish` are in the physics engine's own fixed schedule, or
/// in `FixedPostUpdate` if there is no engine.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum TrackboundSystems {
    /// In `FixedPreUpdate`: grinders catch and leave rails, before your controller runs.
    Grind,
    /// Tracks, vehicles and trains that are new, changed or gone are taken in. This also runs in `PostUpdate`, so that it
    /// happens while the game is paused.
    Prepare,
    /// Controls become velocities. The engine's own step comes next.
    Step,
    /// Poses that the engine pushed into a road or a barrier are corrected.
    Settle,
    /// Readouts, laps and parts are brought up to date, and events are sent.
    Publish,
    /// In `PostUpdate`: ghosts and cameras are moved, and looks are made.
    Draw,
}

/// The systems of [`TrackboundSystems::Prepare`]. As a schedule of their own, they see each change once from either place.
#[derive(ScheduleLabel, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct PrepareSchedule;

/// The parts of a tick. Each is a schedule, so that it can also be run round a step that the game has the engine take.
#[derive(ScheduleLabel, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum TickStage {
    /// Finds how long the engine's next step will be, if it takes one.
    Timestep,
    /// The systems of [`TrackboundSystems::Step`].
    Step,
    /// The systems of [`TrackboundSystems::Settle`].
    Settle,
    /// The systems of [`TrackboundSystems::Publish`].
    Publish,
}

impl TickStage {
    /// A system that runs this stage.
    pub fn runner(self) -> impl FnMut(&mut World) {
        move |world| world.run_schedule(self)
    }
}

/// Where an engine adapter's systems go within the [public sets](TrackboundSystems).
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum HostSystems {
    /// Takes the engine's gravity and its unit of length, at the start of the [`PrepareSchedule`].
    Settings,
    /// Makes bodies and colliders, at the end of the [`PrepareSchedule`].
    Bodies,
    /// Reads the engine's bodies at the start of a step, before the game's changes are laid over them.
    Read,
    /// Begins the simulation's tick.
    Begin,
    /// Writes the bodies back to the engine, once trains and grinders have said where they are bound.
    Write,
    /// Trades velocities between grinders and their bodies, before the grinders step.
    Grinders,
}
