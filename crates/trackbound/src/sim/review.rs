//! What a game may read of a simulation without its host.

use std::sync::Arc;

use glam::Vec3;

use super::{Event, PropId, Racer, RacerId, Simulation, ground, index_of};
use crate::coaster::{Comfort, ComfortWatch, Ride, TrainId};
use crate::race::Rules;
use crate::scene::Solid;
use crate::track::Network;
use crate::vehicle::Surface;

impl<H> Simulation<H> {
    pub(super) fn index_of(&self, id: RacerId) -> Option<usize> {
        index_of(&self.state.racers, id)
    }

    /// The tag of the zone or the prop that a wheel stands on.
    pub fn tag(&self, surface: Surface) -> Option<&str> {
        match surface {
            Surface::Track { .. } => surface.track_tag(&self.state.terrain.tracks),
            Surface::Host { tag } => {
                let (prop, surface) = ground::split_tag(tag)?;
                let (_, prop) = self.prop(PropId(prop))?;
                let of_surface = match (&prop.solid, surface) {
                    (Solid::Mesh(level), Some(surface)) => level.surfaces().get(surface)?.tag.as_deref(),
                    _ => None,
                };
                of_surface.or(prop.tag.as_deref())
            }
        }
    }

    /// What to call a racer in a message: its name, with its number from 1 if the name alone does not tell it from the
    /// others.
    pub fn label(&self, racer: RacerId) -> String {
        let name = self.racer(racer).map_or("", Racer::name);
        crate::label::label(name, racer.0 + 1, self.state.racers.iter().map(Racer::name))
    }

    /// Every racer, in order of id.
    pub fn racers(&self) -> &[Racer] {
        &self.state.racers
    }

    /// The racer with this id.
    pub fn racer(&self, id: RacerId) -> Option<&Racer> {
        self.state.racers.get(self.index_of(id)?)
    }

    /// The first racer with this name.
    pub fn find(&self, name: &str) -> Option<&Racer> {
        self.state.racers.iter().find(|racer| racer.name() == name)
    }

    /// What happened in the last tick.
    pub fn events(&self) -> &[(RacerId, Event)] {
        &self.state.events
    }

    /// The rules of the race.
    pub fn rules(&self) -> &Rules {
        &self.state.rules
    }

    /// The seconds since the racers were let go, or 0 until then.
    pub fn race_time(&self) -> f64 {
        (self.time() - self.state.rules.countdown).max(0.0)
    }

    /// The seconds until the racers are let go, or 0.
    pub fn countdown(&self) -> f64 {
        ((self.state.rules.countdown * self.state.hz).round() - self.state.ticks as f64).max(0.0) / self.state.hz
    }

    /// The ticks in a second.
    pub fn hz(&self) -> f64 {
        self.state.hz
    }

    /// The tracks.
    pub fn tracks(&self) -> &Network {
        &self.state.terrain.tracks
    }

    /// The tracks, to keep or to send to another thread. It is another [`Arc`] only once the tracks have been changed.
    pub fn shared_tracks(&self) -> &Arc<Network> {
        &self.state.terrain.tracks
    }

    /// The gravity, in m/s².
    pub fn gravity(&self) -> Vec3 {
        self.state.terrain.gravity
    }

    /// How many ticks have run.
    pub fn ticks(&self) -> u64 {
        self.state.ticks
    }

    /// The length of a tick, in seconds.
    pub fn dt(&self) -> f64 {
        1.0 / self.state.hz
    }

    /// The simulated time, in seconds.
    pub fn time(&self) -> f64 {
        self.state.ticks as f64 / self.state.hz + self.state.time_remainder
    }

    /// The trains, the ride sections, and what happened to them in the last tick.
    pub fn ride(&self) -> &Ride {
        &self.state.ride
    }

    /// The limits that the trains' riders are checked against.
    pub fn comfort_limits(&self) -> &Comfort {
        &self.state.comfort_limits
    }

    /// What a train's riders have felt so far.
    pub fn comfort(&self, train: TrainId) -> Option<&ComfortWatch> {
        self.state.comfort.iter().find(|(id, _)| *id == train).map(|(_, watch)| watch)
    }
}
