//! What a game may read of a simulation without its host.

use std::sync::Arc;

use glam::Vec3;

use super::{Event, FIRST_PROP, Racer, RacerId, Simulation, index_of};
use crate::coaster::{ComfortWatch, Ride, TrainId};
use crate::race::Rules;
use crate::scene::Prop;
use crate::track::Network;
use crate::vehicle::{BodyId, Surface};

impl<H> Simulation<H> {
    pub(super) fn index_of(&self, id: RacerId) -> Option<usize> {
        index_of(&self.racers, id)
    }

    /// Each prop, with the host's name for its body.
    pub fn props(&self) -> &[(BodyId, Prop)] {
        &self.props
    }

    /// The tag of the zone or the prop that a wheel stands on.
    pub fn tag(&self, surface: Surface) -> Option<&str> {
        match surface {
            Surface::Track { .. } => surface.zone(&self.tracks)?.tag.as_deref(),
            Surface::Host { tag } => {
                self.props.get(usize::try_from(tag.checked_sub(FIRST_PROP)?).ok()?)?.1.tag.as_deref()
            }
        }
    }

    /// What to call a racer in a message: its name, with its number from 1 if that alone does not tell it from the others.
    pub fn label(&self, racer: RacerId) -> String {
        let name = self.racer(racer).map_or("", Racer::name);
        crate::label::label(name, racer.0 + 1, self.racers.iter().map(Racer::name))
    }

    /// Every racer, in order of id.
    pub fn racers(&self) -> &[Racer] {
        &self.racers
    }

    /// The racer with this id.
    pub fn racer(&self, id: RacerId) -> Option<&Racer> {
        self.racers.get(self.index_of(id)?)
    }

    /// The first racer with this name.
    pub fn find(&self, name: &str) -> Option<&Racer> {
        self.racers.iter().find(|racer| racer.name() == name)
    }

    /// What happened in the last tick.
    pub fn events(&self) -> &[(RacerId, Event)] {
        &self.events
    }

    /// The rules of the race.
    pub fn rules(&self) -> &Rules {
        &self.rules
    }

    /// The seconds until the racers are let go, or 0.
    pub fn countdown(&self) -> f64 {
        ((self.rules.countdown * self.hz).round() - self.ticks as f64).max(0.0) / self.hz
    }

    /// The ticks in a second.
    pub fn hz(&self) -> f64 {
        self.hz
    }

    /// The tracks.
    pub fn tracks(&self) -> &Network {
        &self.tracks
    }

    /// The same, to keep or to send to another thread. It is another [`Arc`] only once the tracks have been changed.
    pub fn shared_tracks(&self) -> &Arc<Network> {
        &self.tracks
    }

    /// In m/s².
    pub fn gravity(&self) -> Vec3 {
        self.gravity
    }

    /// How many ticks have run.
    pub fn ticks(&self) -> u64 {
        self.ticks
    }

    /// The length of a tick, in seconds.
    pub fn dt(&self) -> f64 {
        1.0 / self.hz
    }

    /// The simulated time, in seconds.
    pub fn time(&self) -> f64 {
        self.ticks as f64 / self.hz + self.time_over
    }

    /// The trains, the ride sections, and what happened to them in the last tick.
    pub fn ride(&self) -> &Ride {
        &self.ride
    }

    /// What a train's riders have felt so far.
    pub fn comfort(&self, train: TrainId) -> Option<&ComfortWatch> {
        self.comfort.1.iter().find(|watch| watch.0 == train).map(|watch| &watch.1)
    }
}
