//! The simulation behind the components.

use std::sync::Arc;
use std::time::Duration;

use bevy::ecs::entity::EntityHashMap;
use bevy::prelude::*;
use trackbound::coaster::{Ride, Train, TrainId};
use trackbound::race::Rules;
use trackbound::scene::{Model, Stage};
use trackbound::sim::{Racer, RacerId, Simulation};
use trackbound::track::{Fate, Network, TrackId};
use trackbound::vehicle::Surface;

use crate::host::{Lent, Mirror, Probes};
use crate::track::Placed;
use crate::{ToBevy, ToCore};

/// An entity's place in the simulation, and the asset that its settings came from.
pub(crate) struct Member<Id> {
    pub id: Id,
    pub source: Arc<Model>,
}

/// All that Trackbound simulates, for what is not in a component: queries against the tracks, the standings, a vehicle's
/// whole state, and commands.
#[derive(Resource)]
pub struct Trackbound {
    /// It is `None` only while it is [lent](Self::lend).
    sim: Option<Simulation<Mirror>>,
    pub(crate) racers: EntityHashMap<Member<RacerId>>,
    pub(crate) trains: EntityHashMap<Member<TrainId>>,
    pub(crate) laid: Vec<Placed>,
    /// What became of the tracks at each change that grinders have yet to follow.
    pub(crate) fates: Vec<Vec<Fate>>,
    /// Whether a track's asset is on its way. Nothing starts until it is there to stand on.
    pub(crate) is_loading: bool,
    /// Whether the engine is taking steps.
    pub(crate) is_running: bool,
    /// Whether the engine's gravity is one that vehicles can run in.
    is_gravity_valid: bool,
    /// The engine's units of length in a metre.
    pub(crate) length_unit: f32,
    /// What the engine's gravity is to become.
    pub(crate) new_gravity: Option<Vec3>,
}

impl Default for Trackbound {
    fn default() -> Self {
        Self {
            sim: Simulation::new(Mirror::default(), Stage::new(Network::default()), 60.0).ok(),
            racers: default(),
            trains: default(),
            laid: default(),
            fates: default(),
            is_loading: false,
            is_running: false,
            is_gravity_valid: true,
            length_unit: 1.0,
            new_gravity: None,
        }
    }
}

impl Trackbound {
    /// Every entity's tracks as one network, in world space. The ids change when a track is added or removed.
    pub fn tracks(&self) -> &Network {
        self.sim().tracks()
    }

    /// The ids of an entity's tracks, in its asset's order.
    pub fn tracks_of(&self, entity: Entity) -> impl Iterator<Item = TrackId> {
        self.placed(entity).into_iter().flat_map(Placed::ids)
    }

    /// The entity that a track belongs to.
    pub fn owner(&self, track: TrackId) -> Option<Entity> {
        self.laid.iter().find(|placed| placed.ids().any(|id| id == track)).map(|placed| placed.entity)
    }

    /// The entity of the track or the collider that a wheel stands on.
    pub fn ground(&self, surface: Surface) -> Option<Entity> {
        match surface {
            Surface::Track { track, .. } => self.owner(track),
            Surface::Host { tag, .. } => Entity::try_from_bits(tag),
            _ => None,
        }
    }

    /// All that is known of a [`Vehicle`](crate::Vehicle), once it has started.
    pub fn racer(&self, vehicle: Entity) -> Option<&Racer> {
        self.sim().racer(self.racers.get(&vehicle)?.id)
    }

    /// All that is known of a [`Train`](crate::Train), once it has started.
    pub fn train(&self, train: Entity) -> Option<&Train> {
        self.ride().train(self.trains.get(&train)?.id)
    }

    /// The trains and every track's ride sections.
    pub fn ride(&self) -> &Ride {
        self.sim().ride()
    }

    /// The same, to throw a switch, or to push or brake a train.
    pub fn ride_mut(&mut self) -> &mut Ride {
        self.sim_mut().ride_mut()
    }

    /// Starts a race: the clocks go back to 0, and every vehicle begins its laps from where it is.
    ///
    /// # Errors
    /// If a rule is out of range.
    pub fn start_race(&mut self, rules: Rules) -> Result<(), trackbound::Error> {
        self.sim_mut().set_rules(rules)
    }

    /// The seconds until the vehicles are let go, or 0.
    pub fn countdown(&self) -> f64 {
        self.sim().countdown()
    }

    /// The vehicles, from first to last.
    pub fn standings(&self) -> Vec<Entity> {
        self.sim().standings().into_iter().filter_map(|id| self.sim().racer(id)).map(entity_of).collect()
    }

    /// Puts a vehicle back at the last place where it could stand, as for a reset button.
    ///
    /// # Errors
    /// If it has not started, or there is no road.
    pub fn respawn(&mut self, vehicle: Entity) -> Result<(), trackbound::Error> {
        let unstarted = || trackbound::Error::invalid("this is not a vehicle that has started");
        let id = self.racers.get(&vehicle).ok_or_else(unstarted)?.id;
        self.sim_mut().respawn(id)
    }

    /// In m/s². It is the physics engine's, if there is one.
    pub fn gravity(&self) -> Vec3 {
        self.sim().gravity().to_bevy()
    }

    /// Changes it from the next tick, for the physics engine too.
    pub fn set_gravity(&mut self, gravity: Vec3) {
        self.new_gravity = Some(gravity);
    }

    pub(crate) fn sim(&self) -> &Simulation<Mirror> {
        self.sim.as_ref().expect("a lent simulation is always given back")
    }

    pub(crate) fn sim_mut(&mut self) -> &mut Simulation<Mirror> {
        self.sim.as_mut().expect("a lent simulation is always given back")
    }

    pub(crate) fn mirror(&mut self) -> &mut Mirror {
        self.sim_mut().host_mut()
    }

    /// Lets the simulation see the engine's `ground` while it `acts`.
    pub(crate) fn lend(&mut self, ground: &dyn Probes, act: impl FnOnce(&mut Simulation<Lent>)) {
        let mut lent = self.sim.take().map(|sim| sim.map_host(|mirror| mirror.lend(ground)));
        lent.as_mut().map(act);
        self.sim = lent.map(|sim| sim.map_host(Lent::give_back));
    }

    /// Takes the engine's `gravity`, and its units of length in a metre.
    pub(crate) fn follow_settings(&mut self, gravity: Vec3, length_unit: f32) {
        let sim = self.sim_mut();
        let gravity = gravity.to_core();
        self.is_gravity_valid = gravity == sim.gravity() || can_move(sim.set_gravity(gravity.as_dvec3()));
        self.length_unit = length_unit;
    }

    /// Follows an engine whose next `step` is this long. It takes none if that is 0.
    pub(crate) fn keep_pace(&mut self, step: Duration) {
        if step.is_zero() || !self.is_gravity_valid {
            self.is_running = false;
            return;
        }
        let hz = step.as_secs_f64().recip();
        let sim = self.sim_mut();
        self.is_running = hz == sim.hz() || can_move(sim.set_hz(hz));
    }
}

/// Whether the simulation took one of the engine's settings. If not, the first such error is logged.
fn can_move(outcome: Result<(), trackbound::Error>) -> bool {
    if let Err(error) = &outcome {
        error_once!("nothing can move: {error}");
    }
    outcome.is_ok()
}

/// A body's id is its entity's.
pub(crate) fn entity_of(racer: &Racer) -> Entity {
    Entity::from_bits(racer.body_id().0)
}
