//! A simulation in either kind of world, with what the interface keeps beside it.

use std::sync::Arc;

use trackbound::coaster::{Train, TrainId};
use trackbound::host::BodyId;
use trackbound::sim::{PropId, Racer, RacerId, Simulation};
use trackbound_parry::Bridge;
use trackbound_rapier::RapierHost;
use trackbound_tools::Recorders;

use crate::api::engine::Collider;
use crate::api::library::Status;
use crate::api::scene::Scene;
use crate::boundary::{Failure, Keep, Outcome};

/// Evaluates an expression with the simulation of a [`Game`], whose type depends on its world.
macro_rules! read {
    ($game:expr, |$sim:ident| $body:expr) => {
        match &$game.world {
            $crate::game::World::Embedded($sim) => $body,
            $crate::game::World::Hosted(bridge) => {
                let $sim = bridge.sim();
                $body
            }
        }
    };
}

/// Does as `read!` does with a simulation to change, unless a tick is under way. `even_in_a_tick` goes on all the same.
macro_rules! change {
    ($game:expr, |$sim:ident| $body:expr) => {{
        $game.check_between_ticks()?;
        change!(even_in_a_tick $game, |$sim| $body)
    }};
    (even_in_a_tick $game:expr, |$sim:ident| $body:expr) => {
        match &mut $game.world {
            $crate::game::World::Embedded($sim) => $body,
            $crate::game::World::Hosted(bridge) => {
                let $sim = bridge.sim_mut();
                $body
            }
        }
    };
}
pub(crate) use {change, read};

/// What moves a simulation's bodies.
#[expect(clippy::large_enum_variant, reason = "a game is on the heap, and is never moved")]
pub enum World {
    Embedded(Simulation<RapierHost>),
    Hosted(Bridge),
}

impl World {
    /// The simulation, if its world is the embedded one.
    pub fn embedded(&mut self) -> Outcome<&mut Simulation<RapierHost>> {
        match self {
            Self::Embedded(sim) => Ok(sim),
            Self::Hosted(_) => Err(Failure::new(Status::WrongWorld, "this is the game's own engine's to do")),
        }
    }

    /// The bridge to the game's engine, if that is the host.
    pub fn hosted(&mut self) -> Outcome<&mut Bridge> {
        match self {
            Self::Hosted(bridge) => Ok(bridge),
            Self::Embedded(_) => Err(Failure::new(Status::WrongWorld, "this simulation has the embedded world")),
        }
    }
}

pub struct Game {
    pub world: World,
    /// The scene that the simulation has its tracks from.
    pub scene: Arc<Scene>,
    pub recorders: Recorders,
    /// The owner of what the commands that were last taken point to.
    pub taken: Keep,
    /// The room in which the game's engine lists its colliders.
    pub colliders: Vec<Collider>,
}

impl Game {
    pub fn new(world: World, scene: Arc<Scene>) -> Self {
        Self { world, scene, recorders: Recorders::default(), taken: Keep::new(), colliders: Vec::new() }
    }

    pub fn check_between_ticks(&self) -> Outcome {
        match &self.world {
            World::Hosted(bridge) => Ok(bridge.check_between_ticks()?),
            World::Embedded(_) => Ok(()),
        }
    }

    /// Gives the recorders the tick that has just ended.
    pub fn record(&mut self) {
        read!(self, |sim| self.recorders.record(sim));
    }

    /// The vehicle that has this `id`.
    pub fn racer(&self, id: i32) -> Outcome<&Racer> {
        read!(self, |sim| sim.racer(RacerId(id as usize))).ok_or_else(|| Failure::no_such("vehicle", id))
    }

    /// The train that has this `id`.
    pub fn train(&self, id: i32) -> Outcome<&Train> {
        read!(self, |sim| sim.ride().train(TrainId(id as usize))).ok_or_else(|| Failure::no_such("train", id))
    }

    /// The host's id for the body of the prop that has this `id`.
    pub fn prop_body(&self, id: i32) -> Outcome<BodyId> {
        let prop = read!(self, |sim| sim.prop(PropId(id as usize)));
        prop.map(|&(body, _)| body).ok_or_else(|| Failure::no_such("prop", id))
    }
}
