//! Recordings and ghosts.

use trackbound::sim::RacerId;
use trackbound_io::{Recording, Rival};
use trackbound_rapier::RapierHost;
use trackbound_tools::Replay;
use wasm_bindgen::prelude::*;

use crate::drawing::pose_numbers;
use crate::failure::{Outcome, to_json};
use crate::world::World;

#[wasm_bindgen]
impl World {
    pub fn start_recording(&mut self) -> Outcome {
        let game = self.game()?;
        Ok(game.recorders.start_run(&game.scene, &game.sim)?)
    }

    pub fn finish_recording(&mut self) -> Outcome<Vec<u8>> {
        Ok(self.game()?.recorders.finish_run()?)
    }

    pub fn record_laps(&mut self, id: usize) -> Outcome {
        self.racer(id)?;
        self.game()?.recorders.start_laps(RacerId(id));
        Ok(())
    }

    pub fn best_lap(&mut self, id: usize) -> Outcome<Option<Vec<u8>>> {
        Ok(self.game()?.recorders.best_lap(RacerId(id))?)
    }
}

#[wasm_bindgen]
pub fn replay(name: &str, bytes: &[u8]) -> Outcome<String> {
    let recording = Recording::from_bytes(name, bytes)?;
    Ok(to_json(&Replay::run(&recording, RapierHost::new(), None)?.to_json()))
}

#[wasm_bindgen]
pub struct Ghost(Rival);

#[wasm_bindgen]
impl Ghost {
    #[wasm_bindgen(constructor)]
    pub fn new(name: &str, bytes: &[u8]) -> Outcome<Ghost> {
        Ok(Self(Rival::from_bytes(name, bytes)?))
    }

    pub fn duration(&self) -> f64 {
        self.0.ghost().duration()
    }

    pub fn pose(&self, time: f64) -> Option<Vec<f32>> {
        self.0.ghost().pose(time).map(|pose| pose_numbers(pose).into())
    }
}
