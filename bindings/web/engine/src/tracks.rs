//! Tracks: their queries, and adding and removing them.

use serde::Serialize;
use trackbound::glam::DVec3;
use trackbound::scene::Scene;
use trackbound::track::{Fate, Place, Track, TrackId};
use trackbound::view::land_height;
use wasm_bindgen::prelude::*;

use crate::failure::{Failure, Outcome, from_description, from_json, to_json};
use crate::readings::TrackFrame;
use crate::world::World;

#[derive(Serialize)]
struct Nearest {
    track: TrackId,
    place: Place,
    surface: TrackFrame,
}

impl World {
    pub(crate) fn track(&self, index: usize) -> Outcome<&Track> {
        self.sim().tracks().get(TrackId(index)).ok_or_else(|| Failure::gone("track"))
    }

    /// Makes a `change` to the scene's tracks, after which each old one has the index that `heir` gives, or is gone.
    fn change_tracks(&mut self, change: impl FnOnce(&mut Scene), heir: impl Fn(usize) -> Option<usize>) -> Outcome {
        let game = self.game()?;
        let mut scene = Scene::clone(&game.scene);
        change(&mut scene);
        let stage = scene.build().or_else(|_| {
            // The vehicles have started already, so it does not matter if they could not start on these tracks.
            scene.vehicle.clear();
            scene.race = None;
            scene.build()
        })?;
        let fate = |old| heir(old).map_or(Fate::Gone, |heir| game.scene.fate_in(&scene, old, TrackId(heir)));
        let fates: Vec<Fate> = (0..game.scene.track.len()).map(fate).collect();
        game.sim.set_tracks(stage.clone(), &fates)?;
        game.scene = scene.into();
        game.stage = stage.into();
        Ok(())
    }
}

#[wasm_bindgen]
impl World {
    pub fn add_track(&mut self, entry: &str) -> Outcome {
        let entry = from_description("the track", entry)?;
        self.change_tracks(|scene| scene.track.push(entry), Some)
    }

    pub fn reshape_track(&mut self, index: usize, entry: &str) -> Outcome {
        self.track(index)?;
        let entry = from_description("the track", entry)?;
        self.change_tracks(|scene| scene.track[index] = entry, Some)
    }

    pub fn remove_track(&mut self, index: usize) -> Outcome {
        self.track(index)?;
        let heir = |old: usize| (old != index).then(|| old - usize::from(old > index));
        self.change_tracks(|scene| _ = scene.track.remove(index), heir)
    }

    pub fn frame(&self, index: usize, distance: f64) -> Outcome<String> {
        Ok(to_json(&TrackFrame::from(self.track(index)?.frame(distance))))
    }

    pub fn surface(&self, index: usize, distance: f64, offset: f64, height: f64) -> Outcome<String> {
        Ok(to_json(&TrackFrame::from(self.track(index)?.surface(Place::new(distance, offset, height)))))
    }

    pub fn curvature(&self, index: usize, distance: f64) -> Outcome<Vec<f64>> {
        Ok(self.track(index)?.curvature(distance).to_array().into())
    }

    pub fn track_width(&self, index: usize, distance: f64) -> Outcome<f64> {
        Ok(self.track(index)?.section(distance).width())
    }

    pub fn locate(&self, index: usize, anchor: &str) -> Outcome<f64> {
        Ok(self.track(index)?.locate(anchor)?)
    }

    pub fn track_positions(&self, index: usize, distances: &[f64]) -> Outcome<Vec<f64>> {
        let track = self.track(index)?;
        Ok(distances.iter().flat_map(|&distance| track.position(distance).to_array()).collect())
    }

    pub fn nearest(&self, point: &str, reach: f64, only: Option<usize>) -> Outcome<String> {
        let point: DVec3 = from_json("the point", point)?;
        let found = self.sim().tracks().nearest_where(point, reach, |id, _| only.is_none_or(|only| only == id.0));
        Ok(to_json(&found.map(|(track, found)| Nearest { track, place: found.place, surface: found.surface.into() })))
    }

    pub fn land_height(&self) -> Option<f32> {
        land_height(self.stage())
    }
}
