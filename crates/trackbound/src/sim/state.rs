//! All that a simulation remembers between ticks, besides its host.

use std::sync::Arc;

use glam::{DVec3, Vec3};

use super::bumps::Touch;
use super::journal::Journal;
use super::props::Props;
use super::saved::Changes;
use super::{Event, Racer, RacerId};
use crate::Error;
use crate::coaster::{Comfort, ComfortWatch, Ride, TrainId};
use crate::race::{PlacedSpot, Rules};
use crate::scene::Prop;
use crate::track::Network;
use crate::vehicle::{BodyId, World};

/// A simulation's state. A snapshot is a copy of the whole, so no field can be left out of a rollback.
#[derive(Clone, Debug)]
pub(super) struct SimulationState {
    pub terrain: Terrain,
    /// The ticks in a second.
    pub hz: f64,
    /// How many ticks have run.
    pub ticks: u64,
    /// The part of the time that is not a whole tick, in seconds. It is 0 unless the rate has been changed.
    pub time_remainder: f64,
    /// Whether the tick that is under way began during the countdown.
    pub is_counting_down: bool,
    /// The racers, in order of id.
    pub racers: Vec<Racer>,
    /// How many racers there have ever been.
    pub spawned: usize,
    pub ride: Ride,
    /// The limits on what the riders of a new train may feel.
    pub comfort_limits: Arc<Comfort>,
    /// What the riders of each train have felt.
    pub comfort: Vec<(TrainId, ComfortWatch)>,
    pub props: Arc<Props>,
    /// The indices of the props that each tick must move or reshape: platforms and waves.
    pub animated_props: Arc<Vec<usize>>,
    pub rules: Rules,
    /// What the game has changed of its stage, for a saved game to hold.
    pub changes: Changes,
    /// The places that automatic drivers seek or avoid.
    pub spots: Arc<[PlacedSpot]>,
    /// The racers that have lately touched each other.
    pub touches: Vec<Touch>,
    /// What happened in the last tick.
    pub events: Vec<(RacerId, Event)>,
    /// What has happened since the last tick, for the next to tell of.
    pub untold: Vec<(RacerId, Event)>,
    /// What the game has done lately, for a recorder to read.
    pub journal: Journal,
}

/// What every vehicle of a simulation drives in, besides the host's colliders.
#[derive(Clone, Debug)]
pub(super) struct Terrain {
    pub tracks: Arc<Network>,
    /// The gravity, in m/s².
    pub gravity: Vec3,
}

impl Terrain {
    /// The world as a vehicle sees it, with none of the host's colliders.
    #[inline]
    pub fn world(&self) -> World<'_> {
        World::new(&self.tracks).with_gravity(self.gravity)
    }
}

impl SimulationState {
    /// The platforms, and the props whose waves move.
    pub fn animated_props(&self) -> impl Iterator<Item = &(BodyId, Prop)> {
        self.animated_props.iter().map(|&index| &self.props[index])
    }

    /// The state at time 0 of a simulation that has nothing on its `tracks`.
    pub fn new(tracks: Arc<Network>, gravity: DVec3, hz: f64) -> Result<Self, Error> {
        Ok(Self {
            terrain: Terrain { tracks, gravity: gravity.as_vec3() },
            hz,
            ticks: 0,
            time_remainder: 0.0,
            is_counting_down: false,
            racers: Vec::new(),
            spawned: 0,
            ride: Ride::new(&Network::default(), &[], gravity)?,
            comfort_limits: Comfort::standard().into(),
            comfort: Vec::new(),
            props: Arc::default(),
            animated_props: Arc::default(),
            rules: Rules::default(),
            changes: Changes::default(),
            spots: Arc::default(),
            touches: Vec::new(),
            events: Vec::new(),
            untold: Vec::new(),
            journal: Journal::default(),
        })
    }

    /// Becomes a copy of `other`. A rollback does this often, so the lists keep the memory that they have.
    pub fn restore(&mut self, other: &Self) {
        let mut racers = std::mem::take(&mut self.racers);
        racers.clone_from(&other.racers);
        let mut events = std::mem::take(&mut self.events);
        events.clone_from(&other.events);
        *self = Self {
            racers,
            events,
            terrain: other.terrain.clone(),
            ride: other.ride.clone(),
            comfort_limits: other.comfort_limits.clone(),
            comfort: other.comfort.clone(),
            props: other.props.clone(),
            animated_props: other.animated_props.clone(),
            rules: other.rules.clone(),
            changes: other.changes.clone(),
            spots: other.spots.clone(),
            touches: other.touches.clone(),
            untold: other.untold.clone(),
            journal: other.journal.clone(),
            ..*other
        };
    }
}
