//! Snapshots, saved games, recordings and ghosts

use std::sync::Arc;

use trackbound::sim;
use trackbound_io::{Recording, Rival, Verdict, saved_game_from_bytes, saved_game_text};
use trackbound_parry::BridgeSnapshot;
use trackbound_rapier::RapierHost;

use super::library::Status;
use super::math::{Pose, VehicleId};
use super::results::Bytes;
use super::scene::Scene;
use super::simulation::Simulation;
use crate::boundary::*;
use crate::game::{World, change, read};

/// A whole simulation at one tick, for rollback. It is only for this process, and never changes.
#[apply(handle)]
pub struct Snapshot {
    world: SavedWorld,
    scene: Arc<Scene>,
}

#[expect(clippy::large_enum_variant, reason = "a snapshot is on the heap, and is never moved")]
enum SavedWorld {
    Embedded(sim::Snapshot<RapierHost>),
    Hosted(BridgeSnapshot),
}

/// The poses of an earlier lap or run, to draw and to race against. It never changes.
#[apply(handle)]
pub struct Ghost(Rival);

/// How a replay went.
#[apply(choice)]
pub enum ReplayVerdict {
    /// Every tick of the replay was the same as the recording's.
    Same,
    /// The replay came to differ from the recording.
    Differs,
    /// The recording cannot be checked, since it was made with other physics or in a game's own engine. It
    /// still plays as a ghost.
    Unverifiable,
}

/// What a replay of a recording found.
#[apply(flat)]
pub struct Replay {
    /// How many ticks the recording has.
    pub ticks: u64,
    /// The hash after the recording's last tick.
    pub hash: u64,
    /// The first tick that differed, if one did.
    pub first_difference: u64,
    /// How the replay went.
    pub verdict: Choice<ReplayVerdict>,
    pub reserved: Reserved<7>,
}

/// Copies the whole simulation as it is now. The snapshot has none of the bodies of a game's own.
#[apply(export)]
fn tb_simulation_take_snapshot(simulation: Handle<Simulation>, snapshot: New<Snapshot>) -> Outcome {
    let mut game = simulation.lock()?;
    let world = match &mut game.world {
        World::Embedded(sim) => SavedWorld::Embedded(sim.snapshot()),
        World::Hosted(bridge) => SavedWorld::Hosted(bridge.snapshot()?),
    };
    snapshot.write(Snapshot { world, scene: game.scene.clone() })
}

/// Goes back, or on, to a `snapshot`. In the embedded world, the same controls from there then give the same bits. A game's own
/// engine is given commands that put the simulation's bodies back.
#[apply(export)]
fn tb_simulation_restore(simulation: Handle<Simulation>, snapshot: Handle<Snapshot>) -> Outcome {
    let mut game = simulation.lock()?;
    match (&mut game.world, &snapshot.world) {
        (World::Embedded(sim), SavedWorld::Embedded(saved)) => sim.restore(saved),
        (World::Hosted(bridge), SavedWorld::Hosted(saved)) => bridge.restore(saved)?,
        _ => return Err(Failure::new(Status::WrongWorld, "this is of the other kind of world").within("snapshot")),
    }
    game.scene = snapshot.scene.clone();
    Ok(())
}

/// Frees a snapshot.
#[apply(export)]
fn tb_snapshot_free(snapshot: Handle<Snapshot>) -> Outcome {
    snapshot.free()
}

/// Makes the bytes of a saved game, which every later release can load.
#[apply(export)]
fn tb_simulation_save_game(simulation: Handle<Simulation>, bytes: New<Bytes>) -> Outcome {
    let game = simulation.lock()?;
    game.check_between_ticks()?;
    bytes.write(Bytes::new(saved_game_text("saved game", &read!(game, |sim| sim.save()))?))
}

/// Resumes a `saved_game` of the same scene with the same vehicles, from either kind of world and at any tick rate.
#[apply(export)]
fn tb_simulation_load_game(simulation: Handle<Simulation>, saved_game: &[u8]) -> Outcome {
    let saved = saved_game_from_bytes("saved game", saved_game)?;
    let mut game = simulation.lock()?;
    change!(game, |sim| sim.load(&saved))?;
    game.recorders.abandon_laps();
    Ok(())
}

/// Starts to record the run. Call it before the first tick. After a rollback, the ticks that are run again take the place of the
/// old ones. A recording cannot hold a change of tracks, or a leap on to a later snapshot.
#[apply(export)]
fn tb_simulation_start_recording(simulation: Handle<Simulation>) -> Outcome {
    let game = &mut *simulation.lock()?;
    Ok(read!(game, |sim| game.recorders.start_run(&game.scene.scene, sim))?)
}

/// Ends the recording, and makes the bytes of its file.
#[apply(export)]
fn tb_simulation_finish_recording(simulation: Handle<Simulation>, bytes: New<Bytes>) -> Outcome {
    bytes.write(Bytes::new(simulation.lock()?.recorders.finish_run()?))
}

/// Runs a `recording` again in the embedded world, and says whether it comes out the same. A leaderboard can check a run so.
#[apply(export)]
fn tb_library_replay(recording: &[u8], replay: Out<Replay>) -> Outcome {
    let recording = Recording::from_bytes("recording", recording)?;
    let host = RapierHost::new();
    let is_runnable = recording.host().is_none_or(|name| name == trackbound::host::Host::name(&host));
    let (verdict, first_difference) = match is_runnable.then(|| recording.replay(host, |_| ())).transpose()? {
        Some(Verdict::Same) => (ReplayVerdict::Same, 0),
        Some(Verdict::Differs(tick)) if !recording.shares_host() => (ReplayVerdict::Differs, tick),
        _ => (ReplayVerdict::Unverifiable, 0),
    };
    let verdict = verdict.into();
    replay.write(Replay { ticks: recording.ticks(), hash: recording.hash(), first_difference, verdict, ..Flat::ZERO })
}

/// Starts to record the vehicle's laps, and to keep the quickest.
#[apply(export)]
fn tb_vehicle_record_laps(simulation: Handle<Simulation>, vehicle: VehicleId) -> Outcome {
    let mut game = simulation.lock()?;
    let id = game.racer(vehicle)?.id();
    game.recorders.start_laps(id);
    Ok(())
}

/// Makes the bytes of the ghost of the quickest lap that has been recorded. There are none until a whole lap has been.
#[apply(export)]
fn tb_vehicle_save_best_lap(simulation: Handle<Simulation>, vehicle: VehicleId, bytes: New<Bytes>) -> Outcome {
    let game = simulation.lock()?;
    bytes.write(Bytes::new(game.recorders.best_lap(game.racer(vehicle)?.id())?.unwrap_or_default()))
}

/// Makes a ghost from the bytes of a `file`, which is a ghost or a recording.
#[apply(export)]
fn tb_ghost_from_bytes(file: &[u8], ghost: New<Ghost>) -> Outcome {
    ghost.write(Ghost(Rival::from_bytes("ghost", file)?))
}

/// Frees a ghost.
#[apply(export)]
fn tb_ghost_free(ghost: Handle<Ghost>) -> Outcome {
    ghost.free()
}

/// Gives how long the ghost runs for, in seconds.
#[apply(export)]
fn tb_ghost_get_duration(ghost: Handle<Ghost>, seconds: Out<f64>) -> Outcome {
    seconds.write(ghost.0.ghost().duration())
}

/// Gives the pose of the ghost's centre of mass, so many `seconds` after its start.
#[apply(export)]
fn tb_ghost_get_pose(ghost: Handle<Ghost>, seconds: f64, pose: Out<Pose>) -> Outcome {
    pose.write(ghost.0.ghost().pose(seconds).ok_or_else(|| Failure::invalid("this has no poses").within("ghost"))?)
}
