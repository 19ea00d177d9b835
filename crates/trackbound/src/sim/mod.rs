//! Runs vehicles, drivers and laps inside a physics engine, one tick at a time.
//!
//! A tick has four phases:
//!
//! 1. **Step.** Each vehicle turns its controls into new velocities, and trailers are held to their hitches.
//! 2. **Pair.** Vehicles that touch in this tick bump each other.
//! 3. The [`Host`] integrates and collides.
//! 4. **Settle.** Each vehicle corrects a pose that the host pushed into the road or a barrier.
//!
//! [`Simulation::tick`] runs all four. A game that steps its engine itself calls [`Simulation::begin_tick`] before that,
//! and [`Simulation::end_tick`] after.

mod act;
pub(crate) mod buffered;
mod bumps;
mod checkpoint;
mod clock;
mod control;
mod driving;
mod event;
mod field;
mod finish;
pub(crate) mod ground;
pub(crate) mod host;
mod items;
mod journal;
mod opponents;
mod placing;
mod props;
pub(crate) mod queries;
mod racer;
mod racing;
mod review;
mod room;
mod route;
mod saved;
pub(crate) mod snapshot;
mod spec;
mod stage;
mod state;
mod surroundings;
mod tick;
mod towing;
mod trailers;
mod trains;
#[cfg(feature = "fleet")]
mod unhosted;

use std::hash::Hasher;
use std::sync::Arc;

use glam::DVec3;

pub use act::Act;
pub(crate) use clock::check_rate;
pub use clock::{Clock, Latch, RATES, Skip};
pub use event::{Event, Input};
use field::Field;
#[cfg(feature = "fleet")]
pub(crate) use finish::Moment;
pub use finish::{Ending, RunLimit};
pub(crate) use host::{Filter, Host};
#[doc(hidden)]
pub use journal::{JournalEntry, JournalReader};
pub use props::PropId;
pub use racer::Racer;
pub use saved::SavedGame;
pub use snapshot::Snapshot;
pub use spec::SpecSheet;
use state::SimulationState;
pub use trailers::Towed;

pub use crate::race::competitor::Tally;

use crate::Error;
use crate::error::Allowed;
use crate::race::{Entrant, PlanCache};
use crate::scene::{Movement, Stage};
use crate::vehicle::{Pairs, Start, Vehicle};

/// The version of the physics. It goes up with any change to what the same inputs give. A recording can only be run
/// again under its own version.
pub const PHYSICS_VERSION: u32 = 6;

/// Names one racer: its position in the order of spawning. No later racer has the id of one that was removed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(transparent))]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema), schemars(inline))]
pub struct RacerId(pub usize);

/// The index of the racer with an `id`. Until one is removed, each racer's id is its index.
#[inline]
fn index_of(racers: &[Racer], id: RacerId) -> Option<usize> {
    let is_in_place = racers.get(id.0).is_some_and(|racer| racer.id == id);
    if is_in_place { Some(id.0) } else { racers.binary_search_by_key(&id, Racer::id).ok() }
}

/// Tracks and vehicles in a host, at a fixed tick rate.
#[derive(Debug)]
#[doc(alias = "world", alias = "physics world")]
pub struct Simulation<H> {
    host: H,
    state: SimulationState,
    scratch: Scratch,
}

/// What a simulation keeps only to save work. All of it can be made again from the state.
#[derive(Debug, Default)]
struct Scratch {
    field: Field,
    plans: PlanCache,
    pairs: Pairs,
    bumps: bumps::Bumps,
}

impl<H> Simulation<H> {
    /// This simulation with its host changed or wrapped. It is for an engine that can only be borrowed for part of each
    /// frame. The new host must know the same bodies.
    pub fn map_host<G>(self, change: impl FnOnce(H) -> G) -> Simulation<G> {
        Simulation { host: change(self.host), state: self.state, scratch: self.scratch }
    }
}

impl<H: Host> Simulation<H> {
    /// Puts a `stage` into `host`, to run at `hz` ticks a second.
    ///
    /// # Errors
    /// If `hz` is not from 10 to 10,000, the gravity, a mesh or a prop is out of range, the host fails its
    /// [check](Host::check), or an entrant cannot be [added](Self::add_racer).
    pub fn new(host: H, stage: Stage, hz: f64) -> Result<Self, Error> {
        check_rate(hz)?;
        host.check()?;
        let state = SimulationState::new(Arc::default(), DVec3::ZERO, hz)?;
        let mut simulation = Self { host, state, scratch: Scratch::default() };
        simulation.set_stage(stage)?;
        Ok(simulation)
    }

    /// Adds a vehicle, and returns its id.
    ///
    /// # Errors
    /// If a setting or the start is out of range, or the host fails its [check](Host::check).
    #[doc(alias = "spawn")]
    pub fn add_racer(&mut self, entrant: Entrant) -> Result<RacerId, Error> {
        self.host.check()?;
        Allowed(0.0..=1.0, "").check_all("skill", entrant.skill)?;
        entrant.temperament.check().map_err(|error| error.within("temperament"))?;
        let mut vehicle = Vehicle::new(entrant.settings.clone())?;
        let start = trailers::with_room_to_tow(entrant.start, &entrant.settings, self.tracks());
        let body = vehicle.start(&start, &self.state.terrain.world())?;
        if let Some(route) = &entrant.route {
            route.check(&self.state.terrain.tracks)?;
        }
        self.note(|| Act::AddRacer { entrant: entrant.clone().into() });
        let world = self.state.terrain.world();
        let id = RacerId(self.state.spawned);
        let route = entrant.route.clone();
        let on_track = if let Start::OnTrack { track, place, .. } = start { Some((track, place)) } else { None };
        let body_id = self.host.add_vehicle(&entrant.settings, &body, entrant.ghost);
        let mut racer = Racer::new(entrant, id, body_id, vehicle, body, &world);
        racer.trailers.fit(&mut racer.vehicle, &body, &world, &mut self.host)?;
        racer.trailers.line_up(&body, &start, &world)?;
        racer.late_start = self.race_time();
        racer.begin_race(on_track, route, &world, &self.state.rules, &mut self.scratch.plans);
        if let Some(last) = self.state.racers.last() {
            racer.share_with(last);
        }
        self.state.racers.push(racer);
        self.state.spawned += 1;
        self.fit_start(self.state.racers.len() - 1, start, false);
        Ok(id)
    }

    /// Takes a vehicle away, and its body and those of its trailers out of the host.
    #[doc(alias = "despawn")]
    pub fn remove_racer(&mut self, id: RacerId) {
        if let Some(index) = self.index_of(id) {
            for body in self.state.racers.remove(index).body_ids() {
                self.host.remove(body);
            }
            self.state.changes.forget(id);
            self.note(|| Act::RemoveRacer { racer: id });
        }
    }

    /// The physics engine.
    pub fn host(&self) -> &H {
        &self.host
    }

    /// The physics engine, to add bodies and colliders of your own. A recording does not hold what you do to it.
    pub fn host_mut(&mut self) -> &mut H {
        self.note_host_lent();
        &mut self.host
    }

    /// A digest of every bit of the pose and velocities of every vehicle, train and moving prop, and of the
    /// [game's own bodies](Host::visit_game_bodies). Runs that have parted ways differ in it.
    #[doc(alias = "checksum", alias = "desync")]
    pub fn hash(&self) -> u64 {
        let mut hasher = fnv::FnvHasher::with_key(self.scene_hash());
        self.host.visit_game_bodies(&mut |body| body.digest(&mut hasher));
        hasher.finish()
    }

    /// The [hash](Self::hash) without the game's own bodies. A recording holds this one, as it has only the scene.
    pub fn scene_hash(&self) -> u64 {
        let mut hasher = fnv::FnvHasher::default();
        let props = self
            .state
            .props
            .iter()
            .filter(|(_, prop)| prop.movement != Movement::Fixed)
            .filter_map(|(id, _)| self.host.read(*id));
        for body in self.state.racers.iter().flat_map(Racer::bodies).chain(props) {
            body.digest(&mut hasher);
        }
        for train in self.state.ride.trains() {
            for number in &[train.travelled(), train.speed()] {
                hasher.write(&number.to_le_bytes());
            }
        }
        hasher.finish()
    }
}
