//! The simulation behind the components.

use std::sync::Arc;
use std::time::Duration;

use bevy::ecs::entity::EntityHashMap;
use bevy::prelude::*;
use trackbound::coaster::{Ride, Train, TrainId};
use trackbound::host::{BodyId, BufferedBody, BufferedHost};
use trackbound::race::Rules;
use trackbound::scene::{Model, Stage};
use trackbound::sim::{Racer, RacerId, Simulation};
use trackbound::track::{Fate, Network, TrackId};
use trackbound::vehicle::Surface;
use trackbound_io::Recorder;

use crate::convert::{ToBevy, ToCore, body};
use crate::motion::Motion;
use crate::track::PlacedTracks;

/// The simulation's tick rate until the engine's is known.
const STARTING_HZ: f64 = 60.0;

/// Where a kinematic body must be after the engine's next step. It is a platform, a train's car or a grinder.
#[derive(Clone, Copy)]
pub(crate) struct KinematicTarget {
    pub entity: Entity,
    pub goal: Transform,
}

impl KinematicTarget {
    /// The velocities that take the body to its goal from a pose, in `dt` seconds.
    pub fn motion(&self, position: Vec3, rotation: Quat, dt: f32) -> Motion {
        let from = body(position, rotation, Vec3::ZERO, Vec3::ZERO);
        Motion::of(&from.bound_for(self.goal.translation.to_core(), self.goal.rotation.to_core(), dt))
    }
}

/// An entity's id in the simulation, and the asset that its settings came from.
pub(crate) struct Member<Id> {
    pub id: Id,
    pub source: Arc<Model>,
}

/// All that Trackbound simulates, for what is not in a component: queries against the tracks, the standings, a vehicle's
/// whole state, and commands.
#[derive(Resource)]
pub struct Trackbound {
    /// The simulation. Its host holds only the vehicles' bodies, each with its entity's bits for an id.
    sim: Simulation<BufferedHost>,
    pub(crate) racers: EntityHashMap<Member<RacerId>>,
    pub(crate) trains: EntityHashMap<Member<TrainId>>,
    /// Each entity's tracks, in the order that the simulation has them in.
    placed: Vec<PlacedTracks>,
    /// The kinematic bodies that the engine has yet to be told to move.
    pub(crate) targets: Vec<KinematicTarget>,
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
    /// The recording that is being made.
    pub(crate) recorder: Option<Recorder>,
}

impl Default for Trackbound {
    fn default() -> Self {
        Self {
            sim: Simulation::new(BufferedHost::new(), Stage::new(Network::default()), STARTING_HZ)
                .expect("an empty stage is valid"),
            racers: default(),
            trains: default(),
            placed: default(),
            targets: default(),
            fates: default(),
            is_loading: false,
            is_running: false,
            is_gravity_valid: true,
            length_unit: 1.0,
            new_gravity: None,
            recorder: None,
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
        self.placed(entity).into_iter().flat_map(PlacedTracks::ids)
    }

    /// The entity that a track belongs to.
    pub fn owner(&self, track: TrackId) -> Option<Entity> {
        self.placed.iter().find(|placed| placed.ids().any(|id| id == track)).map(|placed| placed.owner)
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

    /// The trains and the ride sections, to throw a switch, or to push or brake a train.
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
        self.sim()
            .standings()
            .into_iter()
            .filter_map(|id| self.sim().racer(id))
            .map(|racer| entity_of(racer.body_id()))
            .collect()
    }

    /// Puts a vehicle back at the last place where it could stand, as for a reset button.
    ///
    /// # Errors
    /// If it has not started, or there is no road.
    pub fn respawn(&mut self, vehicle: Entity) -> Result<(), trackbound::Error> {
        let id = self.racer_id(vehicle)?;
        self.sim_mut().respawn(id)
    }

    /// Puts a vehicle back at its last gate, or where its sector began. Its clocks run on.
    ///
    /// # Errors
    /// If it has not started, or as for [`Simulation::restart_from_checkpoint`].
    pub fn restart_from_checkpoint(&mut self, vehicle: Entity) -> Result<(), trackbound::Error> {
        let id = self.racer_id(vehicle)?;
        self.sim_mut().restart_from_checkpoint(id)
    }

    /// Gives a vehicle full boost for so many `seconds`, unless it has longer left of another.
    ///
    /// # Errors
    /// If it has not started, or the time is not from 0 to 1,000 seconds.
    pub fn boost(&mut self, vehicle: Entity, seconds: f32) -> Result<(), trackbound::Error> {
        let id = self.racer_id(vehicle)?;
        self.sim_mut().boost(id, seconds)
    }

    /// Spins a vehicle out, through so many `turns` to the right in so many `seconds`.
    ///
    /// # Errors
    /// If it has not started, or as for [`Simulation::spin_out`].
    pub fn spin_out(&mut self, vehicle: Entity, turns: f32, seconds: f32) -> Result<(), trackbound::Error> {
        let id = self.racer_id(vehicle)?;
        self.sim_mut().spin_out(id, turns, seconds)
    }

    /// Gives the automatic drivers these `spots` to seek or avoid, in place of any others.
    ///
    /// # Errors
    /// As for [`Simulation::set_spots`].
    pub fn set_spots(&mut self, spots: &[trackbound::race::Spot]) -> Result<(), trackbound::Error> {
        self.sim_mut().set_spots(spots)
    }

    /// The entity of a `racer`, such as the other one of a [bump](trackbound::sim::Event::Bump).
    pub fn entity(&self, racer: RacerId) -> Option<Entity> {
        self.sim().racer(racer).map(|racer| entity_of(racer.body_id()))
    }

    fn racer_id(&self, vehicle: Entity) -> Result<RacerId, trackbound::Error> {
        let unstarted = || trackbound::Error::invalid("this is not a vehicle that has started");
        Ok(self.racers.get(&vehicle).ok_or_else(unstarted)?.id)
    }

    /// The gravity, in m/s². It is the physics engine's, if there is one.
    pub fn gravity(&self) -> Vec3 {
        self.sim().gravity().to_bevy()
    }

    /// Changes the gravity from the next tick, for the physics engine too.
    pub fn set_gravity(&mut self, gravity: Vec3) {
        self.new_gravity = Some(gravity);
    }

    pub(crate) fn sim(&self) -> &Simulation<BufferedHost> {
        &self.sim
    }

    pub(crate) fn sim_mut(&mut self) -> &mut Simulation<BufferedHost> {
        &mut self.sim
    }

    /// The simulation's copy of the vehicles' bodies.
    pub(crate) fn host_mut(&mut self) -> &mut BufferedHost {
        self.sim.host_mut()
    }

    /// Each vehicle and trailer that has a body, with the simulation's copy of that.
    pub(crate) fn bodies(&self) -> impl Iterator<Item = (Entity, &BufferedBody)> {
        self.sim.host().bodies().map(|(id, body)| (entity_of(id), body))
    }

    pub(crate) fn all_placed(&self) -> &[PlacedTracks] {
        &self.placed
    }

    pub(crate) fn placed(&self, entity: Entity) -> Option<&PlacedTracks> {
        self.placed.iter().find(|placed| placed.owner == entity)
    }

    /// Gives the simulation `all` the entities' tracks, and keeps what is on them where it is.
    pub(crate) fn set_tracks(&mut self, mut all: Vec<PlacedTracks>) -> Result<(), trackbound::Error> {
        let fates = self.sim.set_placed_stages(&self.placed, &mut all)?;
        self.placed = all;
        self.fates.push(fates);
        Ok(())
    }

    /// Takes the engine's `gravity`, and its units of length in a metre.
    pub(crate) fn follow_settings(&mut self, gravity: Vec3, length_unit: f32) {
        let sim = self.sim_mut();
        let gravity = gravity.to_core();
        self.is_gravity_valid = gravity == sim.gravity() || can_move(sim.set_gravity(gravity.as_dvec3()));
        self.length_unit = length_unit;
    }

    /// Follows an engine whose next `step` is this long. It takes none if that is 0.
    pub(crate) fn follow_timestep(&mut self, step: Duration) {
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

/// Drops the simulation's commands for the engine. Components have told the engine all that those say.
pub(crate) fn discard_commands(mut world: ResMut<Trackbound>) {
    world.host_mut().drain_commands();
}

/// The id of an `entity`'s body.
pub(crate) fn body_id(entity: Entity) -> BodyId {
    BodyId(entity.to_bits())
}

/// The entity that a body's `id` was [made from](body_id).
pub(crate) fn entity_of(id: BodyId) -> Entity {
    Entity::from_bits(id.0)
}
