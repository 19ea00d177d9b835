//! Tuning and editing: changes that are put under what is running.

use bevy_trackbound::GhostRecorder;
use trackbound::coaster::Train;
use trackbound::scene::{Model, Stage};
use trackbound::sim::RacerId;
use trackbound::track::{Fate, TrackId};
use trackbound_io::Document;

use super::{Game, PLAYER};
use crate::{Errand, Text};

impl Game {
    /// Nothing from before now can be gone back to, or replayed.
    fn break_with_past(&mut self) {
        (self.recorder, self.past) = Default::default();
    }

    /// The settings of the player's vehicle, or of the train.
    pub fn model(&self) -> Option<Model> {
        let of_racer = self.racer().map(|racer| Model::Vehicle(racer.vehicle().settings().clone().into()));
        of_racer.or_else(|| Some(Model::Train(*self.train()?.settings())))
    }

    /// What would have to be done, for no change to be lost.
    pub fn unsaved(&self) -> Vec<Errand> {
        let errands =
            [(self.draft.is_unsaved(), Errand::SaveScene), (self.casting.is_tuning_unsaved, Errand::SaveVehicle)];
        errands.into_iter().filter_map(|(is_due, errand)| is_due.then_some(errand)).collect()
    }

    /// Whether the vehicle has been tuned, which overrules the scene's text.
    pub(crate) fn is_tuned(&self) -> bool {
        self.casting.tuned.is_some()
    }

    /// Brings the built scene up to date with the tuning, for what rides a copy of it.
    pub(crate) fn catch_up(&mut self) {
        if self.is_tuned() && self.recorder.is_none() {
            self.follow(self.draft.document(), true);
        }
    }

    pub(crate) fn note_tuning_saved(&mut self) {
        self.casting.is_tuning_unsaved = false;
    }

    /// Changes one of the vehicle's settings as it runs.
    pub fn tune(&mut self, key: &str, value: trackbound::Value) {
        let Some(mut model) = self.model() else { return };
        let changed = model.set(key, value).and_then(|()| match &model {
            Model::Vehicle(settings) => self.sim.set_settings(PLAYER, (**settings).clone()),
            _ => Ok(()),
        });
        if let Err(error) = changed {
            return self.tell(Err(error.to_string()));
        }
        self.casting.tuned = Some(model);
        self.casting.is_tuning_unsaved = true;
        self.notice = None;
        self.break_with_past();
        if self.racer().is_none() {
            self.follow(self.draft.document(), true);
        }
    }

    /// Changes the scene's text, and bakes it again under the vehicles. A change that makes it wrong is refused. Changes are
    /// one step of the history until the edit is [ended](Self::end_edit).
    pub fn edit(&mut self, change: impl FnOnce(&mut Text)) {
        let mut text = self.draft.text().clone();
        change(&mut text);
        if self.follow(self.draft.document_of(&text.to_string()), false) {
            self.draft.accept(text);
        }
    }

    /// Ends a step of the history, as when a drag is let go.
    pub fn end_edit(&mut self) {
        if self.draft.end_step() {
            self.follow(self.draft.document(), true);
        }
    }

    /// Undoes a step, or redoes one.
    pub fn retrace(&mut self, is_forwards: bool) {
        self.draft.retrace(is_forwards);
        self.follow(self.draft.document(), true);
    }

    /// Reads the scene again if one of its files has been written. If it is now wrong, it stays as it was.
    pub fn watch_files(&mut self) {
        let vehicle = self.casting.vehicle.as_ref().and_then(|file| std::fs::metadata(file).ok()?.modified().ok());
        let is_new_vehicle =
            std::mem::replace(&mut self.vehicle_stamp, vehicle).is_some_and(|old| Some(old) != vehicle);
        if !self.draft.has_changed_on_disk() && !is_new_vehicle {
            return;
        }
        self.casting.tuned.take_if(|_| is_new_vehicle && !self.casting.is_tuning_unsaved);
        match self.draft.reloaded() {
            Ok(draft) if self.follow(draft.document(), true) => {
                let kept =
                    if self.draft.is_unsaved() && !draft.is_unsaved() { "; undo brings your changes back" } else { "" };
                self.tell(Ok(format!("Reloaded {}{kept}", draft.source.display())));
                self.draft = draft;
            }
            Ok(_) => {}
            Err(error) => self.tell(Err(error)),
        }
    }

    /// Puts a changed scene under what is running, and says whether it could. Until it `is_final`, crates get no mesh.
    fn follow(&mut self, document: Result<Document, String>, is_final: bool) -> bool {
        let outcome = document.and_then(|document| self.casting.build(document)).and_then(|(document, stage)| {
            self.restage(&stage, is_final).map_err(|error| error.to_string())?;
            self.document = document;
            self.stage = stage;
            self.revision += 1;
            self.notice = None;
            self.laps = GhostRecorder::default();
            self.break_with_past();
            Ok(())
        });
        outcome.map_err(|error| self.tell(Err(error))).is_ok()
    }

    fn restage(&mut self, stage: &Stage, is_final: bool) -> Result<(), trackbound::Error> {
        // All but the tracks, the gravity and the settings needs a fresh start.
        let plot = |stage: &Stage| {
            let drivers: Vec<_> = stage.entrants.iter().map(|it| (it.driver, it.skill, it.script.clone())).collect();
            let rules = (stage.rules.laps, stage.rules.countdown, stage.rules.gates.clone());
            (drivers, rules, stage.trains.len(), stage.tracks.tracks().len())
        };
        if plot(stage) != plot(&self.stage) || stage.props != self.stage.props {
            return self.sim.set_stage(stage.clone());
        }
        let ids = (0..stage.tracks.tracks().len()).map(TrackId);
        let mut tracks = stage.clone();
        tracks.meshes.extend(ids.clone().filter(|_| !is_final).map(|id| (id, Default::default())));
        self.sim.set_tracks(tracks, &ids.map(Fate::Reshaped).collect::<Vec<_>>())?;
        if self.sim.ride().trains().len() != stage.trains.len() {
            return self.sim.set_stage(stage.clone());
        }
        self.sim.set_gravity(stage.gravity)?;
        let trains: Vec<_> = self.sim.ride().trains().iter().map(Train::id).collect();
        trains
            .into_iter()
            .zip(&stage.trains)
            .try_for_each(|(id, new)| self.sim.set_train_settings(id, new.settings))?;
        let changed = stage
            .entrants
            .iter()
            .zip(&self.stage.entrants)
            .enumerate()
            .filter(|(_, (new, old))| new.settings != old.settings);
        changed
            .into_iter()
            .try_for_each(|(index, (new, _))| self.sim.set_settings(RacerId(index), new.settings.clone()))
    }
}
