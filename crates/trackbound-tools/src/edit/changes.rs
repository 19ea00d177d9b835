//! Tuning and editing: changes that are put under what is running.

use trackbound::Value;
use trackbound::coaster::Train;
use trackbound::host::Rewind;
use trackbound::race::Entrant;
use trackbound::scene::{Model, Stage};
use trackbound::sim::RacerId;
use trackbound::track::{Fate, Mesh, TrackId};
use trackbound_io::{Document, LapRecorder};

use super::session::{PLAYER, Tuning};
use super::{Lineup, SceneText, Session};
use crate::{Error, load};

/// How a scene was read again, after one of its files had been written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Reload {
    /// Whether the file's text took the place of changes that were not saved. Undo brings them back.
    pub has_replaced_changes: bool,
}

/// Whether the host is given the meshes of changed tracks, which loose props and wrecks lie on.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Meshes {
    Rebuilt,
    /// The tracks have no meshes until the edit ends. That keeps a drag quick.
    Deferred,
}

impl<H: Rewind + Default> Session<H> {
    /// The settings of the player's vehicle, or of the train.
    pub fn model(&self) -> Option<Model> {
        match self.racer() {
            Some(racer) => Some(Model::Vehicle(racer.vehicle().settings().clone().into())),
            None => Some(Model::Train(*self.train()?.settings())),
        }
    }

    /// Changes one setting of the player's vehicle, or of every train, as it runs.
    ///
    /// # Errors
    /// If there is no such setting, or the `value` is wrong.
    pub fn tune(&mut self, key: &str, value: Value) -> Result<(), Error> {
        let mut model = self.model().ok_or(Error::NoVehicle)?;
        model.set(key, value)?;
        if let Model::Vehicle(settings) = &model {
            self.sim.set_settings(PLAYER, (**settings).clone())?;
        }
        let old = self.tuning.replace(Tuning { model, is_saved: false });
        self.forget_past();
        if self.racer().is_none() {
            self.rebuild().inspect_err(|_| self.tuning = old)?;
        }
        Ok(())
    }

    /// Adopts a saved game's settings as the tuning, if they are not those from `before` it was loaded. If there already is a
    /// tuning, that stays, since it may be work that has not been saved.
    pub(super) fn reconcile_tuning(&mut self, before: Option<Model>) -> Result<(), Error> {
        let Some(loaded) = self.model().filter(|loaded| Some(loaded) != before.as_ref()) else { return Ok(()) };
        match self.tuning.as_ref().map(|tuning| tuning.model.clone()) {
            Some(Model::Vehicle(settings)) => self.sim.set_settings(PLAYER, *settings)?,
            Some(Model::Train(_)) => self.rebuild()?,
            _ => self.tuning = Some(Tuning { model: loaded, is_saved: false }),
        }
        self.forget_past();
        Ok(())
    }

    /// Brings the [stage](Self::stage) up to date with the tuning. Call it before a copy of that is checked or ridden.
    ///
    /// # Errors
    /// If a file that the scene names has since become wrong.
    pub fn put_tuning_in_stage(&mut self) -> Result<(), Error> {
        // A run that can still be recorded has had no tuning since its stage was built.
        let is_stale = self.tuning.is_some() && self.recorder.is_none();
        if is_stale { self.rebuild() } else { Ok(()) }
    }

    /// Changes the scene's text, and bakes it again under the vehicles. Changes are one step of the history until the
    /// edit is [ended](Self::end_edit).
    ///
    /// # Errors
    /// If the change makes the scene wrong. It is then not made.
    pub fn edit(&mut self, change: impl FnOnce(&mut SceneText)) -> Result<(), Error> {
        let mut text = self.draft.text().clone();
        change(&mut text);
        self.swap_scene(self.draft.parse(&text.to_string())?, Meshes::Deferred)?;
        self.draft.accept(text);
        Ok(())
    }

    /// Takes a whole new `text` for the scene, as when it is typed. It is an [edit](Self::edit) like any other.
    ///
    /// If it changes a vehicle's settings, the scene starts again with those, and with no tuning or chosen vehicle.
    ///
    /// # Errors
    /// If the text is not a sound scene by itself. The error names the line.
    pub fn set_text(&mut self, text: &str) -> Result<(), Error> {
        // The scene's reader says more of a mistake in the TOML than the editor's does.
        let mut document = self.draft.parse(text)?;
        let new: SceneText = text.parse()?;
        let is_overruled = self.tuning.is_some() || self.lineup.vehicle.is_some();
        let has_new_models = is_overruled && models_of(&document) != models_of(&self.draft.document()?);
        if is_overruled || self.lineup.opponents > 0 {
            // A lineup could hide a mistake in the vehicles that it replaces.
            Lineup::default().build(&**self.draft.storage(), &mut document, None)?;
        }
        if !has_new_models {
            return self.edit(|text| *text = new);
        }
        let mut draft = self.draft.clone();
        draft.accept(new);
        self.replace(draft, Lineup { vehicle: None, ..self.lineup.clone() }, None)?;
        Ok(())
    }

    /// Takes the item at an `index` out of a `list` in the scene's text, such as `"track.0.points"`.
    ///
    /// # Errors
    /// If there is no such item, or the scene would be wrong without it.
    pub fn remove_item(&mut self, list: &str, index: usize) -> Result<(), Error> {
        let count = self.draft.text().count(list);
        if index >= count {
            return Err(Error::NoSuchItem { list: list.to_owned(), index, count });
        }
        let name_path = format!("{list}.{index}.name");
        self.edit(|text| text.remove(list, index)).map_err(|error| self.name_in_use(&name_path).unwrap_or(error))
    }

    /// The error for deleting what has its name at a `path`, if the scene cannot do without that name.
    fn name_in_use(&self, path: &str) -> Option<Error> {
        let mut text = self.draft.text().clone();
        let name = text.word(path)?.to_owned();
        text.set(path, format!("{name} (deleted)").into());
        let line = self.draft.parse(&text.to_string()).ok()?.build().err()?.line()?;
        Some(Error::NameInUse { name, line })
    }

    /// The warnings of the scene as it now is, and of the track file that it was made from.
    pub fn warnings(&self) -> Vec<String> {
        let imported = self.draft.import_warnings.as_ref();
        let advice = "`trackbound info --json` lists them all";
        let own = load::warnings_of_import(&self.document, &self.stage, imported.is_some(), advice);
        let mut lines = imported.cloned().unwrap_or_default();
        lines.retain(|line| !own.contains(line));
        lines.extend(own);
        lines
    }

    /// Whether the player's vehicle, or the trains, have been [tuned](Self::tune).
    pub fn is_tuned(&self) -> bool {
        self.tuning.is_some()
    }

    /// Ends a step of the history, as when a drag is let go. It does nothing if there has been no edit since the last.
    ///
    /// # Errors
    /// If a file that the scene names has since become wrong.
    pub fn end_edit(&mut self) -> Result<(), Error> {
        if self.draft.end_step() { self.rebuild() } else { Ok(()) }
    }

    /// Undoes a step of the history.
    ///
    /// # Errors
    /// If the earlier text names a file that has since become wrong.
    pub fn undo(&mut self) -> Result<(), Error> {
        let earlier_text = self.draft.text().to_string();
        self.draft.undo()?;
        self.follow_history(&earlier_text)
    }

    /// Redoes a step that was undone.
    ///
    /// # Errors
    /// If the later text names a file that has since become wrong.
    pub fn redo(&mut self) -> Result<(), Error> {
        let earlier_text = self.draft.text().to_string();
        self.draft.redo()?;
        self.follow_history(&earlier_text)
    }

    /// Builds the draft after an undo or a redo. A train's tuning takes each setting that differs from the `earlier_text`.
    fn follow_history(&mut self, earlier_text: &str) -> Result<(), Error> {
        let first_train = |document: &Document| {
            models_of(document).into_iter().flatten().find(|model| matches!(model, Model::Train(_)))
        };
        let is_train_tuned = self.tuning.as_ref().is_some_and(|tuning| matches!(tuning.model, Model::Train(_)));
        let document = self.draft.document()?;
        if is_train_tuned
            && let Some(old) = first_train(&self.draft.parse(earlier_text)?)
            && let Some(new) = first_train(&document)
            && let Some(tuning) = &mut self.tuning
        {
            for (key, value) in new.changes_from(&old) {
                tuning.model.set(&key, value)?;
            }
        }
        self.swap_scene(document, Meshes::Rebuilt)
    }

    /// Reads the scene again if one of its files, or the vehicle's, has been written since the last call.
    ///
    /// # Errors
    /// If the files are now wrong. That is said once for each time that they are written.
    pub fn reload_if_changed(&mut self) -> Result<Option<Reload>, Error> {
        let vehicle_version = self.lineup.vehicle_version(&**self.draft.storage());
        let has_vehicle_changed = self.vehicle_version.is_some() && self.vehicle_version != vehicle_version;
        self.vehicle_version = vehicle_version;
        if !self.draft.poll_files() && !has_vehicle_changed {
            return Ok(None);
        }
        if has_vehicle_changed {
            self.tuning.take_if(|tuning| tuning.is_saved);
        }
        let draft = self.draft.reloaded()?;
        self.swap_scene(draft.document()?, Meshes::Rebuilt)?;
        let has_replaced_changes = self.draft.is_unsaved() && !draft.is_unsaved();
        self.draft = draft;
        Ok(Some(Reload { has_replaced_changes }))
    }

    /// Nothing from before now can be rewound to, or replayed.
    fn forget_past(&mut self) {
        self.recorder = None;
        self.snapshots.clear();
    }

    /// Builds the draft again, and puts it under what is running.
    fn rebuild(&mut self) -> Result<(), Error> {
        self.swap_scene(self.draft.document()?, Meshes::Rebuilt)
    }

    /// Builds a changed `document`, and puts it under what is running.
    fn swap_scene(&mut self, mut document: Document, meshes: Meshes) -> Result<(), Error> {
        let tuned = self.tuning.as_ref().map(|tuning| &tuning.model);
        let stage = self.lineup.build(&**self.draft.storage(), &mut document, tuned)?;
        if needs_fresh_start(&self.stage, &stage) {
            self.sim.set_stage(stage.clone())?;
        } else {
            self.update_in_place(&stage, meshes)?;
        }
        self.document = document;
        self.stage = stage;
        self.revision += 1;
        self.laps = LapRecorder::default();
        self.forget_past();
        Ok(())
    }

    /// Gives the simulation a new `stage`'s tracks, gravity and settings, and lets all that moves go on from where it is.
    fn update_in_place(&mut self, stage: &Stage, meshes: Meshes) -> Result<(), trackbound::Error> {
        let track_ids = (0..stage.tracks.tracks().len()).map(TrackId);
        let fates: Vec<Fate> = track_ids.clone().map(Fate::Reshaped).collect();
        let mut tracks = stage.clone();
        if meshes == Meshes::Deferred {
            tracks.meshes.extend(track_ids.map(|id| (id, Mesh::default())));
        }
        self.sim.set_tracks(tracks, &fates)?;

        let trains: Vec<_> = self.sim.ride().trains().iter().map(Train::id).collect();
        let has_lost_a_train = trains.len() != stage.trains.len();
        if has_lost_a_train {
            return self.sim.set_stage(stage.clone());
        }
        self.sim.set_gravity(stage.gravity)?;
        for (id, train) in trains.into_iter().zip(&stage.trains) {
            self.sim.set_train_settings(id, train.settings)?;
        }
        for (index, (new, old)) in stage.entrants.iter().zip(&self.stage.entrants).enumerate() {
            if new.settings != old.settings {
                self.sim.set_settings(RacerId(index), new.settings.clone())?;
            }
        }
        Ok(())
    }
}

/// The settings of each of a `document`'s vehicles.
fn models_of(document: &Document) -> Vec<Option<Model>> {
    document.scene().vehicle.iter().map(|entry| entry.model().ok()).collect()
}

/// Whether two stages differ in more than the shapes of their tracks, their gravity and their vehicles' settings.
fn needs_fresh_start(old: &Stage, new: &Stage) -> bool {
    let is_driven_alike = |(a, b): (&Entrant, &Entrant)| {
        a.driver == b.driver && (a.skill, a.temperament) == (b.skill, b.temperament) && a.script == b.script
    };
    let has_same_drivers =
        old.entrants.len() == new.entrants.len() && old.entrants.iter().zip(&new.entrants).all(is_driven_alike);
    let has_same_race = old.rules.laps == new.rules.laps
        && old.rules.countdown == new.rules.countdown
        && old.rules.gates == new.rules.gates;
    let has_same_things = old.trains.len() == new.trains.len()
        && old.tracks.tracks().len() == new.tracks.tracks().len()
        && old.props == new.props;
    !(has_same_drivers && has_same_race && has_same_things)
}
