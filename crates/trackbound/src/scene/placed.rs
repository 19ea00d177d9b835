//! A stage that a game has put somewhere in its world, beside others.

use std::collections::HashMap;
use std::hash::Hash;
use std::sync::Arc;

use glam::{DQuat, DVec3};

use super::{Movement, Prop, Stage};
use crate::Error;
use crate::coaster::TrainEntrant;
use crate::race::{Entrant, Rules};
use crate::sim::{Host, Simulation};
use crate::track::{Fate, Mesh, Network, Track, TrackId};
use crate::vehicle::{Body, Start};

/// The tracks of one of a game's objects, moved to where that object is. `K` is the game's name for the object.
///
/// An engine's plugin keeps a list of these, and gives it to [`Simulation::set_placed_stages`] whenever it changes.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct PlacedStage<K> {
    /// The object that the tracks belong to.
    pub owner: K,
    /// The stage, in the object's own space.
    pub source: Arc<Stage>,
    /// The object's position in the world, in metres.
    pub position: DVec3,
    /// The object's rotation in the world.
    pub rotation: DQuat,
    /// The tracks, in world space.
    tracks: Arc<Network>,
    /// The index of the first of these among all the world's tracks.
    first_track: usize,
    /// The index of the first of the stage's ride sections among all the world's.
    first_section: usize,
}

impl<K> PlacedStage<K> {
    /// A `source` that is turned about the origin and then moved to a `position`.
    ///
    /// # Errors
    /// As for [`Network::placed`].
    pub fn new(owner: K, source: Arc<Stage>, position: DVec3, rotation: DQuat) -> Result<Self, Error> {
        let tracks = source.tracks.placed(position, rotation)?.into();
        Ok(Self { owner, source, position, rotation, tracks, first_track: 0, first_section: 0 })
    }

    /// Whether the object is at the world's origin and is not turned, so that the stage is in world space already.
    pub fn is_at_origin(&self) -> bool {
        self.position == DVec3::ZERO && self.rotation == DQuat::IDENTITY
    }

    /// The world's id for each of the stage's tracks.
    pub fn ids(&self) -> impl Iterator<Item = TrackId> + use<K> {
        (self.first_track..self.first_track + self.tracks.tracks().len()).map(TrackId)
    }

    /// The world's id for a track that has this `id` in the stage.
    pub fn track_id(&self, id: TrackId) -> TrackId {
        TrackId(self.first_track + id.0)
    }

    /// The world's number for each of the stage's ride sections.
    pub fn sections(&self) -> std::ops::Range<usize> {
        self.first_section..self.first_section + self.source.sections.len()
    }

    /// The rules of the stage's race, with its gates in the world.
    pub fn rules(&self) -> Rules {
        let mut rules = self.source.rules.clone();
        for gate in &mut rules.gates {
            gate.position = self.position + self.rotation * gate.position;
            gate.facing = self.rotation * gate.facing;
        }
        rules
    }

    /// One of the stage's entrants, with its start and its route in the world.
    pub fn entrant(&self, entrant: &Entrant) -> Entrant {
        let start = match entrant.start {
            Start::OnTrack { track, place, speed } => Start::OnTrack { track: self.track_id(track), place, speed },
            Start::Free(body) => Start::Free(self.body(&body)),
        };
        let fates: Vec<Fate> = self.ids().map(Fate::Kept).collect();
        let route = entrant.route.as_ref().and_then(|route| route.follow_tracks(&fates));
        Entrant { start, route, ..entrant.clone() }
    }

    /// One of the stage's trains, on the world's track.
    pub fn train(&self, train: &TrainEntrant) -> TrainEntrant {
        TrainEntrant { track: self.track_id(train.track), ..train.clone() }
    }

    /// One of the stage's props, in the world.
    pub fn prop(&self, prop: &Prop) -> Prop {
        let pose = self.body(&Body { position: prop.position, rotation: prop.rotation, ..Body::default() });
        let mut placed = Prop { position: pose.position, rotation: pose.rotation, ..prop.clone() };
        if let Movement::Platform { travel, .. } = &mut placed.movement {
            *travel = self.rotation.as_quat() * *travel;
        }
        placed
    }

    /// A `body` that is given in the object's own space, in the world.
    pub fn body(&self, body: &Body) -> Body {
        let rotation = self.rotation.as_quat();
        Body {
            position: self.position.as_vec3() + rotation * body.position,
            rotation: rotation * body.rotation,
            velocity: rotation * body.velocity,
            angular_velocity: rotation * body.angular_velocity,
        }
    }

    /// What becomes of each of the tracks, if the owner's are `now` these. A reloaded track is known by its name.
    fn fates(&self, now: Option<&Self>) -> Vec<Fate> {
        let fate = |(index, track): (usize, &Track)| {
            let Some(now) = now else { return Fate::Gone };
            if Arc::ptr_eq(&now.tracks, &self.tracks) {
                return Fate::Kept(now.track_id(TrackId(index)));
            }
            let namesake = now.tracks.find(track.name()).filter(|_| !track.name().is_empty());
            let successor = now.ids().nth(namesake.map_or(index, |id| id.0));
            successor.map_or(Fate::Gone, Fate::Reshaped)
        };
        self.tracks.tracks().iter().enumerate().map(fate).collect()
    }
}

impl<H: Host> Simulation<H> {
    /// Takes the tracks and the ride sections of some `new` stages in place of those of the `old`, which are the last that
    /// it was given. What is on a track stays there. The answer is what has become of each old track.
    ///
    /// The host is given empty meshes, since the stages' owners have colliders of their own.
    ///
    /// # Errors
    /// As for [`set_tracks`](Self::set_tracks).
    pub fn set_placed_stages<K: Eq + Hash>(
        &mut self,
        old: &[PlacedStage<K>],
        new: &mut [PlacedStage<K>],
    ) -> Result<Vec<Fate>, Error> {
        let mut stage = Stage::new(Network::joined(new.iter().map(|placed| &*placed.tracks)));
        for placed in new.iter_mut() {
            placed.first_track = stage.meshes.len();
            placed.first_section = stage.sections.len();
            stage.meshes.extend(placed.ids().map(|id| (id, Mesh::default())));
            let sections = placed.source.sections.iter();
            stage.sections.extend(sections.map(|(id, section)| (placed.track_id(*id), section.clone())));
        }
        let successors: HashMap<&K, &PlacedStage<K>> = new.iter().map(|placed| (&placed.owner, placed)).collect();
        let fates: Vec<Fate> = old.iter().flat_map(|old| old.fates(successors.get(&old.owner).copied())).collect();
        self.set_tracks(stage, &fates)?;
        Ok(fates)
    }
}
