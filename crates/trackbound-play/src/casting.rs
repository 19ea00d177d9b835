//! The vehicles that the player has chosen, laid over a scene.

use trackbound::scene::{Model, Stage, VehicleEntry};
use trackbound::track::Kind;
use trackbound_io::Document;

/// What the scene is run with, in place of what it says itself.
#[derive(Clone, Default)]
pub struct Casting {
    pub vehicle: Option<String>,
    pub opponents: u32,
    /// The first vehicle, or every train, as it has been tuned.
    pub tuned: Option<Model>,
    pub is_tuning_unsaved: bool,
    pub has_twins: bool,
}

impl Casting {
    pub fn build(&self, mut document: Document) -> Result<(Document, Stage), String> {
        let mut flags: Vec<String> = self.vehicle.iter().map(|name| format!("--vehicle={name}")).collect();
        let is_train = |entry: &VehicleEntry| matches!(entry.model(), Ok(Model::Train(_)));
        let scene = document.scene_mut();
        let has_trains =
            scene.vehicle.iter().any(is_train) || scene.track.iter().all(|track| track.kind() == Kind::Coaster);
        if self.opponents > 0 && !has_trains {
            flags.extend(["--grid", "--skill=0.6", &format!("--count={}", self.opponents + 1)].map(str::to_owned));
        }
        flags.extend((self.has_twins && has_trains && !scene.track.is_empty()).then(|| "--twin".to_owned()));
        let mut stage = trackbound_cli::build(&mut document, &flags)?;
        if stage.entrants.is_empty() && self.tuned.is_none() {
            return Ok((document, stage));
        }
        // It is all in the scene, so that a recording has it too.
        let entries =
            document.scene_mut().vehicle.iter_mut().filter(|entry| is_train(entry) == stage.entrants.is_empty());
        for entry in entries.take(if stage.entrants.is_empty() { usize::MAX } else { 1 }) {
            entry.base = self.tuned.clone().or(entry.base.take());
            entry.respawn = (!stage.entrants.is_empty()).then_some(true);
        }
        // Only a tuning can change where they start, and be worth baking the tracks again for.
        match stage.entrants.first_mut().filter(|_| self.tuned.is_none()) {
            Some(player) => player.respawn = Some(true),
            None => stage = document.build().map_err(|error| error.to_string())?,
        }
        Ok((document, stage))
    }
}
