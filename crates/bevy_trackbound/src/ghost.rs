//! Recording a lap, and drawing it again.

use bevy::ecs::query::QueryData;
use bevy::prelude::*;
use trackbound::sim::Racer;
use trackbound_io::{Ghost, LapRecorder};

use crate::asset::types::GhostAsset;
use crate::convert::{ToBevy, ToCore};
use crate::laps::Laps;
use crate::parts::Chassis;
use crate::pose::Poses;
use crate::readout::Readout;
use crate::world::Trackbound;

/// Records the poses of a vehicle's laps, and keeps the quickest.
#[derive(Component, Clone, Debug, Default, Reflect)]
#[reflect(opaque)]
#[reflect(Component, Clone, Debug, Default)]
#[require(Laps)]
pub struct GhostRecorder(LapRecorder);

impl GhostRecorder {
    /// The quickest whole lap that has been recorded. Save its bytes, and load them as a [`GhostAsset`].
    pub fn best(&self) -> Option<&Ghost> {
        self.0.best()
    }

    /// Records a tick of `dt` seconds. That is done for you, unless the `racer` is of a simulation that you run yourself.
    pub fn record(&mut self, racer: &Racer, dt: f64) {
        self.0.record(racer, dt);
    }
}

/// Moves this entity through the poses of a run. It meets nothing.
#[derive(Component, Clone, Debug, Default, PartialEq, Reflect)]
#[reflect(Component, Debug, Default, PartialEq)]
#[require(Transform)]
#[non_exhaustive]
pub struct GhostPlayer {
    /// The run that is played. With `None`, it is the best lap of the rival's [`GhostRecorder`].
    pub ghost: Option<Handle<GhostAsset>>,
    /// The vehicle that the ghost races. The ghost looks like that, and keeps time with its [`Laps`].
    pub rival: Option<Entity>,
    /// How far through its run the ghost is, in seconds.
    pub time: f64,
    /// Whether the [time](Self::time) is left for the game to set, as for a ghost of a whole race.
    pub is_held: bool,
    /// How many seconds later than the ghost the rival got to where it is. It is negative if the rival leads. While the
    /// rival is off the ghost's path, it stays as it was.
    pub gap: Option<f64>,
}

impl GhostPlayer {
    /// Plays a run from now.
    pub fn new(ghost: Handle<GhostAsset>) -> Self {
        Self { ghost: Some(ghost), ..default() }
    }

    /// Plays the best lap of a vehicle that has a [`GhostRecorder`], on each of its later laps.
    pub fn best_lap_of(vehicle: Entity) -> Self {
        Self::default().against(vehicle)
    }

    /// Holds the ghost at a `time` in seconds, which the game then moves on.
    #[must_use]
    pub fn held_at(self, time: f64) -> Self {
        Self { time, is_held: true, ..self }
    }

    /// Sets the [rival](Self::rival).
    #[must_use]
    pub fn against(self, rival: Entity) -> Self {
        Self { rival: Some(rival), ..self }
    }
}

pub(crate) fn record_ghosts(world: Res<Trackbound>, mut recorders: Query<(Entity, &mut GhostRecorder)>) {
    for (entity, mut recorder) in &mut recorders {
        if let Some(racer) = world.racer(entity) {
            recorder.record(racer, world.sim().dt());
        }
    }
}

/// What a ghost needs to know of the vehicle that it races.
#[derive(QueryData)]
pub(crate) struct Rival {
    laps: Option<&'static Laps>,
    recorder: Option<&'static GhostRecorder>,
    chassis: Ref<'static, Chassis>,
    readout: &'static Readout,
}

/// Moves each ghost to its pose for this frame, and gives it its rival's look.
#[expect(clippy::too_many_arguments, reason = "a system's parameters are what it reads")]
pub(crate) fn play_ghosts(
    mut commands: Commands,
    mut players: Query<(Entity, &mut GhostPlayer, Has<Chassis>)>,
    rivals: Query<Rival>,
    assets: Res<Assets<GhostAsset>>,
    time: Res<Time>,
    fixed_time: Res<Time<Fixed>>,
    world: Option<Res<Trackbound>>,
    mut poses: Poses,
) {
    // Vehicles are drawn part of the way through their last tick.
    let usual_lag = match world {
        Some(world) if world.is_running => f64::from(1.0 - fixed_time.overstep_fraction()) * world.sim().dt(),
        _ => 0.0,
    };
    for (entity, mut player, has_look) in &mut players {
        let rival = player.rival.and_then(|rival| rivals.get(rival).ok());
        let rival = rival.as_ref();
        let ghost = match &player.ghost {
            Some(handle) => assets.get(handle).map(|asset| &asset.0),
            None => rival.and_then(|rival| rival.recorder?.best()),
        };
        let Some(ghost) = ghost else { continue };
        let lag = rival.and_then(|rival| rival.readout.lag).unwrap_or(usual_lag);
        let time_before = player.time;
        player.time = match rival.and_then(|rival| rival.laps) {
            _ if player.is_held => player.time,
            // Just after the line, the rival is still drawn in the lap before.
            Some(laps) if laps.running < lag => laps.running - lag + laps.last.unwrap_or(0.0),
            Some(laps) => laps.running - lag,
            None => player.time + time.delta_secs_f64(),
        };
        if let Some(pose) = player.rival.and_then(|rival| poses.get(rival)) {
            let last_gap = player.gap.filter(|_| player.time >= time_before);
            player.gap = ghost.gap(player.time, pose.translation.to_core(), last_gap).or(last_gap);
        }
        if let Some(pose) = ghost.pose(player.time) {
            poses.set(entity, pose.to_bevy());
        }
        if let Some(rival) = rival.filter(|rival| !has_look || rival.chassis.is_changed()) {
            commands.entity(entity).try_insert(Chassis { is_ghost: true, ..(*rival.chassis).clone() });
        }
    }
}
