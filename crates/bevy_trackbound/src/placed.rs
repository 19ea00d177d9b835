//! One entity's tracks, moved to where that entity is.

use std::sync::Arc;

use bevy::prelude::*;
use trackbound::scene::Stage;
use trackbound::track::{Fate, Network, Track, TrackId};

use crate::convert::ToCore;
use crate::pose::is_scaled;
use crate::refused::Refusal;

/// One entity's tracks in the world.
#[derive(Clone)]
pub(crate) struct PlacedTracks {
    pub entity: Entity,
    /// The asset that the tracks came from.
    pub source: Arc<Stage>,
    /// The entity's pose in the world.
    pub pose: Transform,
    /// The tracks, in world space.
    pub tracks: Arc<Network>,
    /// The index of the first of these among all the world's tracks.
    pub first: usize,
}

impl PlacedTracks {
    pub fn new(entity: Entity, source: Arc<Stage>, pose: Transform) -> Result<Self, Refusal> {
        if is_scaled(pose) {
            return Err("a `Transform` cannot scale a track: give its file, or its settings, a `scale`".into());
        }
        let tracks = source.tracks.placed(pose.translation.to_core().as_dvec3(), pose.rotation.to_core().as_dquat())?;
        Ok(Self { entity, tracks: tracks.into(), source, pose, first: 0 })
    }

    /// The world's id for each of the tracks.
    pub fn ids(&self) -> impl Iterator<Item = TrackId> + use<> {
        (self.first..self.first + self.tracks.tracks().len()).map(TrackId)
    }

    /// What becomes of each of the tracks, if the entity's are `now` these. A reloaded track is known by its name.
    pub fn fates(&self, now: Option<&Self>) -> Vec<Fate> {
        let fate = |(index, track): (usize, &Track)| {
            let Some(now) = now else { return Fate::Gone };
            if Arc::ptr_eq(&now.tracks, &self.tracks) {
                return Fate::Kept(TrackId(now.first + index));
            }
            let namesake = now.tracks.find(track.name()).filter(|_| !track.name().is_empty());
            let successor = now.ids().nth(namesake.map_or(index, |id| id.0));
            successor.map_or(Fate::Gone, Fate::Reshaped)
        };
        self.tracks.tracks().iter().enumerate().map(fate).collect()
    }
}
