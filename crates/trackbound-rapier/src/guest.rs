//! Vehicles in a world that the game owns and steps.

use rapier3d::prelude::PhysicsWorld;
use trackbound::Error;
use trackbound::scene::Stage;
use trackbound::sim::Simulation;
use trackbound::track::Network;

use crate::RapierHost;

/// A simulation whose bodies are in your own [`PhysicsWorld`]. It follows that world's gravity and time step. Give every
/// call the same world.
///
/// ```
/// use trackbound::race::Entrant;
/// use trackbound::scene::Stage;
/// use trackbound::vehicle::{Controls, Settings, Start};
/// use trackbound_rapier::Guest;
/// use trackbound_rapier::rapier3d::prelude::*;
///
/// let mut world = PhysicsWorld::new();
/// world.insert_collider(ColliderBuilder::cuboid(100.0, 1.0, 100.0).translation(Vector::NEG_Y), None);
///
/// let mut guest = Guest::new(&mut world, Stage::new(Default::default()))?;
/// let start = Start::facing(Vector::Y * 0.35, Vector::NEG_Z, Vector::ZERO)?;
/// let car = guest.visit(&mut world, |sim| sim.spawn(Entrant::new(Settings::grip(), start)))?;
/// for _ in 0..120 {
///     guest.visit(&mut world, |sim| sim.set_controls(car, Controls::default().with_throttle(1.0)));
///     guest.tick(&mut world, |world| world.step())?;
/// }
/// assert!(guest.sim().racers()[0].body().position.z < -15.0);
/// # Ok::<(), trackbound::Error>(())
/// ```
pub struct Guest(Simulation<RapierHost>);

impl Guest {
    /// Puts a `stage` into the `world`.
    ///
    /// # Errors
    /// As for [`Simulation::new`]. Nothing of the stage is then left in the world.
    pub fn new(world: &mut PhysicsWorld, stage: Stage) -> Result<Self, Error> {
        let (empty, gravity) = (|| Stage::new(Network::default()), world.gravity.as_dvec3());
        let mut guest = Self(Simulation::new(RapierHost::new(), empty(), hz(world))?);
        let entered = guest.visit(world, |sim| {
            sim.set_stage(stage.with_gravity(gravity)).or_else(|error| sim.set_stage(empty()).and(Err(error)))
        });
        entered.map(|()| guest)
    }

    /// The racers, trains, tracks and events. Its host's world is an empty one, so to save or to hash it, [visit](Self::visit).
    pub fn sim(&self) -> &Simulation<RapierHost> {
        &self.0
    }

    /// Lends the `world` to the simulation for as long as it takes to `act`: to spawn, steer, push or take a snapshot.
    pub fn visit<R>(&mut self, world: &mut PhysicsWorld, act: impl FnOnce(&mut Simulation<RapierHost>) -> R) -> R {
        std::mem::swap(world, self.0.host_mut().world_mut());
        let outcome = act(&mut self.0);
        std::mem::swap(world, self.0.host_mut().world_mut());
        outcome
    }

    /// Runs one tick round your own `step` of the world, which may use any hooks and event handler.
    ///
    /// # Errors
    /// If the world's gravity is out of range, or its time step is not from 0.0001 to 0.1 s. It is then not stepped.
    pub fn tick(&mut self, world: &mut PhysicsWorld, step: impl FnOnce(&mut PhysicsWorld)) -> Result<(), Error> {
        self.0.set_hz(hz(world))?;
        if world.gravity != self.0.gravity() {
            self.0.set_gravity(world.gravity.as_dvec3())?;
        }
        self.visit(world, |sim| {
            sim.begin_tick();
            sim.host_mut().step_with(step);
            sim.end_tick();
        });
        Ok(())
    }
}

/// In `f32`, so that a step of `0.1` is 10 Hz and not just under.
fn hz(world: &PhysicsWorld) -> f64 {
    world.integration_parameters.dt.recip().into()
}
