//! Vehicles in a world that the game owns and steps.

use rapier3d::prelude::{ColliderHandle, PhysicsWorld, RigidBodyHandle};
use trackbound::Error;
use trackbound::host::Host;
use trackbound::prelude::{Controls, Network, RacerId, Simulation, Stage};
use trackbound::sim::{RATES, Racer};

use crate::RapierHost;
use crate::host::id_of;

/// The message for a guest that has no simulation. Only a panic in a visit can leave it so.
const HAS_SIM: &str = "a guest is not used after a panic";

/// The host of a [`Guest`] while you have the world. What needs the world, such as a snapshot, does not compile with
/// this host.
pub struct Away(RapierHost);

/// A simulation whose bodies are in your own [`PhysicsWorld`]. It follows that world's gravity and time step. Give
/// every call the same world. A step may vary, but only a fixed one repeats exactly: a
/// [`Clock`](trackbound::sim::Clock) turns frames into those.
///
/// ```
/// use trackbound::prelude::*;
/// use trackbound_rapier::Guest;
/// use trackbound_rapier::rapier3d::prelude::*;
///
/// let mut world = PhysicsWorld::new();
/// world.insert_collider(ColliderBuilder::cuboid(100.0, 1.0, 100.0).translation(Vector::NEG_Y), None);
///
/// let mut guest = Guest::new(&mut world, Stage::new(Default::default()))?;
/// let start = Start::standing(&Settings::grip(), Vector::ZERO, Vector::NEG_Z)?;
/// let car = guest.visit(&mut world, |sim| sim.add_racer(Entrant::new(Settings::grip(), start)))?;
/// for _ in 0..120 {
///     guest.set_controls(car, Controls::default().with_throttle(1.0));
///     guest.tick(&mut world, |world| world.step())?;
/// }
/// assert!(guest.sim().racers()[car.0].body().position.z < -15.0);
/// # Ok::<(), trackbound::Error>(())
/// ```
pub struct Guest(Option<Simulation<Away>>);

impl Guest {
    /// Puts a `stage` into the `world`.
    ///
    /// # Errors
    /// As for [`Simulation::new`], or if the world's `length_unit` is not 1. Nothing of the stage is then left in the
    /// world.
    pub fn new(world: &mut PhysicsWorld, stage: Stage) -> Result<Self, Error> {
        let empty = || Stage::new(Network::default());
        let gravity = world.gravity.as_dvec3();
        let mut guest = Self(Some(Simulation::new(RapierHost::new(), empty(), hz(world)?)?.map_host(Away)));
        let entered = guest.visit(world, |sim| {
            sim.host().check()?;
            sim.host().registry.needs_scan.raise();
            sim.set_stage(stage.with_gravity(gravity)).or_else(|error| sim.set_stage(empty()).and(Err(error)))
        });
        entered.map(|()| guest)
    }

    /// The simulation, from which to read the racers, trains, tracks and events.
    pub fn sim(&self) -> &Simulation<Away> {
        self.0.as_ref().expect(HAS_SIM)
    }

    /// Lends the `world` to the simulation for as long as it takes to `act`: to add a racer, push one or save the game.
    /// A snapshot is of the whole world, so restoring it rewinds your own bodies too.
    pub fn visit<R>(&mut self, world: &mut PhysicsWorld, act: impl FnOnce(&mut Simulation<RapierHost>) -> R) -> R {
        let mut sim = self.0.take().expect(HAS_SIM).map_host(|away| away.0);
        std::mem::swap(world, sim.host_mut().world_mut());
        let outcome = act(&mut sim);
        std::mem::swap(world, sim.host_mut().world_mut());
        self.0 = Some(sim.map_host(Away));
        outcome
    }

    /// Sets a racer's controls, as [`Simulation::set_controls`] does.
    pub fn set_controls(&mut self, racer: RacerId, controls: Controls) {
        self.0.as_mut().expect(HAS_SIM).set_controls(racer, controls);
    }

    /// A racer's body in your world. If you remove that, the racer leaves on the next tick.
    pub fn body_handle(&self, racer: RacerId) -> Option<RigidBodyHandle> {
        self.sim().racer(racer).map(|racer| RapierHost::handle(racer.body_id()))
    }

    /// The racer that a `collider` of the `world` belongs to, as for a collision event.
    pub fn racer_of(&self, world: &PhysicsWorld, collider: ColliderHandle) -> Option<RacerId> {
        let body = id_of(world.colliders.get(collider)?.parent()?);
        self.sim().racers().iter().find(|racer| racer.body_id() == body).map(|racer| racer.id())
    }

    /// Runs one tick round your own `step` of the world, which may use any hooks and event handler.
    ///
    /// # Errors
    /// If the world's gravity is out of range, its `length_unit` is not 1, or its time step is not from 0.0001 to 0.1
    /// s. It is then not stepped.
    pub fn tick(&mut self, world: &mut PhysicsWorld, step: impl FnOnce(&mut PhysicsWorld)) -> Result<(), Error> {
        let hz = hz(world)?;
        let gravity = world.gravity;
        self.visit(world, |sim| {
            sim.host().check()?;
            sim.set_hz(hz)?;
            let bodiless = sim.racers().iter().filter(|racer| sim.host().read(racer.body_id()).is_none());
            for id in bodiless.map(Racer::id).collect::<Vec<_>>() {
                sim.remove_racer(id);
            }
            if gravity != sim.gravity() {
                sim.set_gravity(gravity.as_dvec3())?;
            }
            sim.begin_tick();
            sim.host_mut().step_with(step);
            sim.end_tick();
            Ok(())
        })
    }
}

/// The `world`'s tick rate, in Hz. It is worked out in `f32`, so that a step of `0.1` is 10 Hz and not just under.
fn hz(world: &PhysicsWorld) -> Result<f64, Error> {
    let dt = world.integration_parameters.dt;
    let hz = f64::from(dt.recip());
    if RATES.contains(&hz) {
        return Ok(hz);
    }
    let cause =
        format!("{dt} s is not from 0.0001 to 0.1; skip a tick to pause, and split a long frame with a `Clock`");
    Err(Error::invalid(cause).within("dt").within("integration_parameters"))
}
