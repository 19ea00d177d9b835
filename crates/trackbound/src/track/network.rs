//! All the tracks of a world.

use glam::DVec3;

use super::{Projection, Track};
use crate::math::Tree;

/// Names one track of a [`Network`]: its position in the list that the network was made from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct TrackId(pub usize);

/// Several tracks, with one spatial index over them all.
#[derive(Clone, Debug, Default)]
pub struct Network {
    tracks: Vec<Track>,
    tree: Tree,
}

impl Network {
    /// A network of `tracks`, which get their ids in order from 0.
    pub fn new(tracks: impl IntoIterator<Item = Track>) -> Self {
        let tracks: Vec<Track> = tracks.into_iter().collect();
        Self { tree: Tree::new(tracks.iter().map(Track::bounds)), tracks }
    }

    /// The track with this id.
    pub fn get(&self, id: TrackId) -> Option<&Track> {
        self.tracks.get(id.0)
    }

    /// Every track, in order of id.
    pub fn tracks(&self) -> &[Track] {
        &self.tracks
    }

    /// The id of the first track with this name.
    pub fn find(&self, name: &str) -> Option<TrackId> {
        self.tracks.iter().position(|track| track.name() == name).map(TrackId)
    }

    /// The nearest place on any track, if there is one within `reach` metres of `point`.
    pub fn nearest(&self, point: DVec3, reach: f64) -> Option<(TrackId, Projection)> {
        let try_track = |index: usize, limit: f64| {
            let (gap_squared, projection) = self.tracks[index].project_within(point, limit)?;
            Some((gap_squared, (TrackId(index), projection)))
        };
        self.tree.best(reach * reach, |bounds| bounds.gap_squared(point), try_track).map(|(_, nearest)| nearest)
    }
}
