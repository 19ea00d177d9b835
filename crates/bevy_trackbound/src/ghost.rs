//! Recording a lap, and drawing it again.

use bevy::prelude::*;
use trackbound::sim::Racer;
use trackbound_io::Ghost;

use crate::parts::Chassis;
use crate::pose::Poses;
use crate::{GhostAsset, Laps, Readout, ToBevy, Trackbound};

/// Records the poses of a vehicle's laps, and keeps the quickest.
#[derive(Component, Clone, Debug, Default, Reflect)]
#[reflect(opaque)]
#[reflect(Component, Clone, Debug, Default)]
#[require(Laps)]
pub struct GhostRecorder {
    /// This lap so far, if the recorder saw it begin.
    lap: Option<Ghost>,
    /// How things stood at the last tick.
    seen: Option<Laps>,
    best: Option<(Ghost, f64)>,
}

impl GhostRecorder {
    /// The quickest whole lap that it has recorded. Save its bytes, and load them as a [`GhostAsset`].
    pub fn best(&self) -> Option<&Ghost> {
        self.best.as_ref().map(|best| &best.0)
    }

    /// Notes a tick of `dt` seconds. That is done for you, unless the `racer` is of a simulation that you run yourself.
    pub fn record(&mut self, racer: &Racer, dt: f64) {
        let Some(laps) = Laps::of(racer) else { return };
        let note = |lap: &mut Ghost, time, (position, rotation)| lap.record(time, position, rotation);
        let seen = self.seen.replace(laps);
        // After a rollback within a lap, the new poses take the place of the old.
        let is_at_line = laps.running <= 1.5 * dt;
        if seen.is_none_or(|before| before.count != laps.count || (before.running > laps.running && is_at_line)) {
            let time = laps.last.filter(|_| seen.is_some_and(|before| before.count + 1 == laps.count));
            if let Some((mut lap, time)) = self.lap.take().zip(time)
                && self.best.as_ref().is_none_or(|best| time < best.1)
            {
                note(&mut lap, time + laps.running, racer.pose(1.0));
                self.best = Some((lap, time));
            }
            self.lap = is_at_line.then(|| Ghost::new("lap"));
            // The line is between two ticks, so a lap has a pose from beyond each end.
            if let Some(lap) = &mut self.lap {
                note(lap, laps.running - dt, racer.pose(0.0));
            }
        }
        if let Some(lap) = &mut self.lap {
            note(lap, laps.running, racer.pose(1.0));
        }
    }
}

/// Moves this entity through the poses of a run. It meets nothing.
#[derive(Component, Clone, Debug, Default, PartialEq, Reflect)]
#[reflect(Component, Debug, Default, PartialEq)]
#[require(Transform)]
#[non_exhaustive]
pub struct GhostPlayer {
    /// The run. With `None`, it is the best lap of the rival's [`GhostRecorder`].
    pub ghost: Option<Handle<GhostAsset>>,
    /// The vehicle that it races. It looks like that, and keeps time with its [`Laps`].
    pub rival: Option<Entity>,
    /// How far through the run it is, in seconds.
    pub time: f64,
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

type Rival = (Option<&'static Laps>, Option<&'static GhostRecorder>, Ref<'static, Chassis>, &'static Readout);

pub(crate) fn play_ghosts(
    mut commands: Commands,
    mut players: Query<(Entity, &mut GhostPlayer, Has<Chassis>)>,
    rivals: Query<Rival>,
    (assets, time, fixed): (Res<Assets<GhostAsset>>, Res<Time>, Res<Time<Fixed>>),
    world: Option<Res<Trackbound>>,
    mut poses: Poses,
) {
    // Vehicles are drawn part of the way through their last tick.
    let own_lag = world
        .filter(|world| world.is_running)
        .map_or(0.0, |world| f64::from(1.0 - fixed.overstep_fraction()) * world.sim().dt());
    for (entity, mut player, is_shown) in &mut players {
        let rival = player.rival.and_then(|rival| rivals.get(rival).ok());
        let (laps, recorder) = rival.as_ref().map_or((None, None), |rival| (rival.0, rival.1));
        let ghost =
            player.ghost.as_ref().map_or_else(|| recorder?.best(), |ghost| assets.get(ghost).map(|ghost| &ghost.0));
        let Some(ghost) = ghost else { continue };
        let lag = rival.as_ref().and_then(|rival| rival.3.lag).unwrap_or(own_lag);
        // Just after the line, the rival is still drawn in the lap before.
        let lap_time = |laps: &Laps| laps.running - lag + laps.last.filter(|_| laps.running < lag).unwrap_or(0.0);
        player.time = laps.map_or(player.time + time.delta_secs_f64(), lap_time);
        if let Some(pose) = ghost.pose(player.time) {
            poses.set(entity, pose.to_bevy());
        }
        if let Some((_, _, chassis, _)) = rival.filter(|rival| !is_shown || rival.2.is_changed()) {
            commands.entity(entity).try_insert(Chassis { is_ghost: true, ..(*chassis).clone() });
        }
    }
}
