//! Simulations

use std::sync::{Arc, MutexGuard};

use trackbound::sim;
use trackbound_parry::Bridge;
use trackbound_rapier::RapierHost;
use trackbound_tools::Error;

use super::math::{TrackId, Vec3};
use super::scene::Scene;
use crate::boundary::*;
use crate::game::{Game, World, change, read};

/// A scene that runs at a fixed tick rate. Any thread may use it, and two that do so at once take turns.
#[apply(handle)]
pub struct Simulation(Locked<Game>);

/// What moves and collides a simulation's bodies.
#[apply(choice)]
pub enum WorldKind {
    /// The library's own physics engine, to which a game gives its colliders as props. It gives the same bits everywhere.
    Embedded,
    /// The game's own physics engine, which obeys the host's commands.
    Hosted,
}

/// A simulation as a whole.
#[apply(flat)]
pub struct SimulationState {
    /// How many ticks have run.
    pub ticks: u64,
    /// The simulated time, in seconds.
    pub time: f64,
    /// The ticks in a second.
    pub hz: f64,
    /// The seconds until a race's vehicles are let go, or 0.
    pub countdown: f64,
    /// The gravity, in m/s².
    pub gravity: Vec3,
    /// Whether there are vehicles, and all of them have finished the race.
    pub is_race_over: Flag,
    pub reserved: Reserved<8>,
}

impl Simulation {
    pub fn new(scene: Arc<Scene>, kind: WorldKind, hz: f64) -> Outcome<Self> {
        let stage = scene.stage.clone();
        let world = match kind {
            WorldKind::Embedded => sim::Simulation::new(RapierHost::new(), stage, hz).map(World::Embedded),
            WorldKind::Hosted => Bridge::new(stage, hz).map(World::Hosted),
        };
        Ok(Self(Locked::new(Game::new(world.map_err(Error::of_start)?, scene))))
    }

    pub fn lock(&self) -> Outcome<MutexGuard<'_, Game>> {
        self.0.lock()
    }
}

/// Starts the scene of a `text` in TOML, in the embedded world, at `hz` ticks a second. As with the command `trackbound run`, a
/// scene that has no vehicle is given one.
#[apply(export)]
fn tb_simulation_from_scene(text: &str, hz: f64, simulation: New<Simulation>) -> Outcome {
    simulation.write(Simulation::new(Scene::parse_to_run(text)?.into(), WorldKind::Embedded, hz)?)
}

/// Starts a `scene` in a kind of `world`, at `hz` ticks a second, which is from 10 to 10,000.
#[apply(export)]
fn tb_simulation_create(
    scene: Handle<Scene>,
    world: Choice<WorldKind>,
    hz: f64,
    simulation: New<Simulation>,
) -> Outcome {
    simulation.write(Simulation::new(scene.share(), world.get(), hz)?)
}

/// Frees a simulation. A game's own engine keeps whatever bodies it has made for it.
#[apply(export)]
fn tb_simulation_free(simulation: Handle<Simulation>) -> Outcome {
    simulation.free()
}

/// Runs one tick in the embedded world.
#[apply(export)]
fn tb_simulation_tick(simulation: Handle<Simulation>) -> Outcome {
    let mut game = simulation.lock()?;
    game.world.embedded()?.tick();
    game.record();
    Ok(())
}

/// Gives a digest of every bit of every pose and velocity. Two runs that have parted ways differ in it.
#[apply(export)]
fn tb_simulation_hash(simulation: Handle<Simulation>, hash: Out<u64>) -> Outcome {
    hash.write(read!(simulation.lock()?, |sim| sim.hash()))
}

/// Gives the simulation's time, its tick rate and its gravity.
#[apply(export)]
fn tb_simulation_get_state(simulation: Handle<Simulation>, state: Out<SimulationState>) -> Outcome {
    state.write(read!(simulation.lock()?, |sim| SimulationState {
        ticks: sim.ticks(),
        time: sim.time(),
        hz: sim.hz(),
        countdown: sim.countdown(),
        gravity: sim.gravity().into(),
        is_race_over: sim.is_race_over().into(),
        ..Flat::ZERO
    }))
}

/// Makes a new handle to the scene that the simulation has its tracks from, for their queries and their meshes.
#[apply(export)]
fn tb_simulation_share_scene(simulation: Handle<Simulation>, scene: New<Scene>) -> Outcome {
    scene.write(simulation.lock()?.scene.clone())
}

/// Changes the gravity, in m/s².
#[apply(export)]
fn tb_simulation_set_gravity(simulation: Handle<Simulation>, gravity: Vec3) -> Outcome {
    let mut game = simulation.lock()?;
    Ok(change!(game, |sim| sim.set_gravity(gravity.wide()))?)
}

/// Changes the ticks in a second.
#[apply(export)]
fn tb_simulation_set_hz(simulation: Handle<Simulation>, hz: f64) -> Outcome {
    let mut game = simulation.lock()?;
    Ok(change!(game, |sim| sim.set_hz(hz))?)
}

/// Takes the tracks of another `scene` in place of its own, and nothing else of it. Vehicles and trains go on. `new_ids` has the
/// id that each old track has in that scene, or -1 if it is gone.
#[apply(export)]
fn tb_simulation_set_tracks(simulation: Handle<Simulation>, scene: Handle<Scene>, new_ids: &[TrackId]) -> Outcome {
    let mut game = simulation.lock()?;
    let fates = game.scene.fates_in(&scene, new_ids)?;
    change!(game, |sim| sim.set_tracks(scene.stage.clone(), &fates))?;
    game.scene = scene.share();
    Ok(())
}
