//! Going back in time, bit for bit.

use std::sync::Arc;

use glam::Vec3;

use super::{Event, Host, Racer, RacerId, Simulation};
use crate::coaster::{ComfortWatch, Ride, TrainId};
use crate::race::{Plans, Rules};
use crate::scene::Prop;
use crate::track::Network;
use crate::vehicle::BodyId;

/// A [`Host`] whose whole state can be put back.
pub trait Rewind: Host {
    /// All that a later tick depends on. It should share shapes, and not copy them.
    type State: Clone;

    /// That state, as it is between two ticks.
    fn state(&self) -> Self::State;

    /// Puts one back, and with it any bodies that have since been added or removed.
    fn rewind(&mut self, state: &Self::State);
}

/// A whole simulation at one tick. It shares the tracks, and holds the host's own state, so it is only
/// for this process: a [`SavedGame`](super::SavedGame) is what to store.
pub struct Snapshot<H: Rewind> {
    host: H::State,
    ticks: u64,
    time_over: f64,
    tracks: Arc<Network>,
    gravity: Vec3,
    hz: f64,
    rules: Rules,
    racers: Vec<Racer>,
    spawned: usize,
    ride: Ride,
    comfort: Vec<(TrainId, ComfortWatch)>,
    props: Arc<Vec<(BodyId, Prop)>>,
    events: [Vec<(RacerId, Event)>; 2],
}

impl<H: Rewind> Snapshot<H> {
    /// How many ticks had run.
    pub fn ticks(&self) -> u64 {
        self.ticks
    }
}

impl<H: Rewind> Simulation<H> {
    /// Everything as it is now.
    pub fn snapshot(&self) -> Snapshot<H> {
        Snapshot {
            host: self.host.state(),
            ticks: self.ticks,
            time_over: self.time_over,
            tracks: self.tracks.clone(),
            gravity: self.gravity,
            hz: self.hz,
            rules: self.rules.clone(),
            racers: self.racers.clone(),
            spawned: self.spawned,
            ride: self.ride.clone(),
            comfort: self.comfort.1.clone(),
            props: self.props.clone(),
            events: [self.events.clone(), self.refusals.clone()],
        }
    }

    /// Goes back, or on, to a snapshot of this simulation. The same inputs from there then give the same bits.
    pub fn restore(&mut self, snapshot: &Snapshot<H>) {
        self.host.rewind(&snapshot.host);
        self.ticks = snapshot.ticks;
        self.time_over = snapshot.time_over;
        self.props = snapshot.props.clone();
        if !Arc::ptr_eq(&self.tracks, &snapshot.tracks) {
            self.tracks = snapshot.tracks.clone();
            self.plans = Plans::default();
        }
        self.gravity = snapshot.gravity;
        self.hz = snapshot.hz;
        self.spawned = snapshot.spawned;
        self.rules.clone_from(&snapshot.rules);
        self.racers.clone_from(&snapshot.racers);
        self.ride.clone_from(&snapshot.ride);
        self.comfort.1.clone_from(&snapshot.comfort);
        self.events.clone_from(&snapshot.events[0]);
        self.refusals.clone_from(&snapshot.events[1]);
    }
}
