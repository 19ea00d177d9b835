//! The vehicles that a player has chosen, laid over a scene.

use trackbound::scene::{Model, Overrides, Scene, Stage, VehicleEntry, VehicleOverrides};
use trackbound::track::Kind;
use trackbound_io::Document;

use crate::{Error, Storage, load};

/// The skill of the opponents' automatic drivers, from 0 to 1.
const OPPONENT_SKILL: f32 = 0.6;

/// What rides a [`Session`](super::Session)'s scene, in place of what that says itself.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Lineup {
    /// A preset or a vehicle file to use in place of the scene's vehicles.
    pub vehicle: Option<String>,
    /// How many copies of the player's vehicle race it from a grid. A coaster has none.
    pub opponents: u32,
    /// Whether a twin with no losses runs beside each train.
    pub train_twins: bool,
}

impl Lineup {
    /// Builds a `document` with this lineup. A `tuned` model is given to the player's vehicle, or to every train.
    ///
    /// All of it is written into the document's scene, so that a recording has it too.
    pub(super) fn build(
        &self,
        storage: &dyn Storage,
        document: &mut Document,
        tuned: Option<&Model>,
    ) -> Result<Stage, Error> {
        let overrides = self.overrides(storage, document.scene())?;
        let mut stage = load::build(document, &overrides)?;
        let entries = document.scene_mut().vehicle.iter_mut();
        if let Some(player) = stage.entrants.first_mut() {
            player.respawn = Some(true);
            for entry in entries.filter(|entry| !is_train(entry)).take(1) {
                entry.respawn = Some(true);
                tune(entry, tuned);
            }
        } else {
            for entry in entries.filter(|entry| is_train(entry)) {
                tune(entry, tuned);
            }
        }
        // Only a tuning can change where they start, and so be worth baking the tracks again for.
        if tuned.is_some() { Ok(document.build()?) } else { Ok(stage) }
    }

    /// The options that put this lineup into a `scene`.
    fn overrides(&self, storage: &dyn Storage, scene: &Scene) -> Result<Overrides, Error> {
        let is_coaster =
            scene.vehicle.iter().any(is_train) || scene.track.iter().all(|track| track.kind() == Kind::Coaster);
        let mut vehicles = VehicleOverrides::default();
        vehicles.vehicle = self.vehicle.as_deref().map(|name| load::choose_vehicle(storage, name)).transpose()?;
        vehicles.twin = self.train_twins && is_coaster && !scene.track.is_empty();
        if self.opponents > 0 && !is_coaster {
            vehicles.grid = true;
            vehicles.skill = Some(OPPONENT_SKILL);
            vehicles.count = Some(self.opponents.saturating_add(1));
        }
        let mut overrides = Overrides::default();
        overrides.vehicle = Some(vehicles);
        Ok(overrides)
    }

    /// The [version](Storage::version) of the vehicle's file, if it has one.
    pub(super) fn vehicle_version(&self, storage: &dyn Storage) -> Option<u128> {
        storage.version(load::vehicle_file(storage, self.vehicle.as_deref()?)?)
    }
}

pub(super) fn is_train(entry: &VehicleEntry) -> bool {
    matches!(entry.model(), Ok(Model::Train(_)))
}

/// Gives an `entry` the `tuned` model, if there is one.
fn tune(entry: &mut VehicleEntry, tuned: Option<&Model>) {
    if let Some(model) = tuned {
        entry.base = Some(model.clone());
    }
}
