//! Opening, saving, exporting and reporting.

use std::path::{Path, PathBuf};

use trackbound::host::Rewind;
use trackbound::scene::{Scene, VehicleEntry};
use trackbound_io::{FileKind, Rival, is_saved_game, saved_game_from_bytes, saved_game_text};

use super::{Draft, HZ, Session};
use crate::{Error, Exported, export, report_page};

/// A file that a [`Session`] can write.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum FileAction {
    /// Saves the scene's text.
    SaveScene,
    /// Saves the vehicle as it is tuned.
    SaveVehicle,
    /// Saves the run since the last start, for `trackbound replay`.
    SaveRecording,
    /// Saves the game as it stands, to resume in the same scene.
    SaveGame,
    /// Exports the tracks, in the format that the file's extension names.
    Export,
    /// Writes the page that `trackbound check --report` does.
    Report,
}

impl FileAction {
    /// Every action, in the order of a menu.
    pub const ALL: [Self; 6] =
        [Self::SaveScene, Self::SaveVehicle, Self::SaveRecording, Self::SaveGame, Self::Export, Self::Report];

    /// What a menu calls the action.
    pub const fn title(self) -> &'static str {
        match self {
            Self::SaveScene => "Save the scene as",
            Self::SaveVehicle => "Save the vehicle",
            Self::SaveRecording => "Save a recording",
            Self::SaveGame => "Save the game",
            Self::Export => "Export the tracks",
            Self::Report => "Write a report",
        }
    }

    /// The extensions to offer for the action's file. The first is the usual one.
    pub const fn extensions(self) -> &'static [&'static str] {
        match self {
            Self::SaveScene => &["toml"],
            Self::SaveVehicle => &["vehicle.toml"],
            Self::SaveRecording => &["rec"],
            Self::SaveGame => &["save.toml"],
            Self::Export => &["glb", "csv", "nl2.csv", "nl2elem", "tscn", "tres", "obj"],
            Self::Report => &["html"],
        }
    }

    /// The kind of file that the action writes, where that does not follow from the extension.
    const fn kind(self) -> Option<FileKind> {
        match self {
            Self::SaveScene | Self::SaveVehicle | Self::SaveGame => Some(FileKind::Scene),
            Self::SaveRecording => Some(FileKind::Recording),
            Self::Export => None,
            Self::Report => Some(FileKind::Report),
        }
    }
}

/// What a file that a [`Session`] has opened turned out to be.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Opened {
    /// A scene, a track or a level.
    Scene,
    /// A vehicle file.
    Vehicle,
    /// A recording or a ghost.
    Rival,
    /// A saved game.
    SavedGame,
}

impl Opened {
    /// The kind's name, in snake case.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Scene => "scene",
            Self::Vehicle => "vehicle",
            Self::Rival => "rival",
            Self::SavedGame => "saved_game",
        }
    }
}

impl<H: Rewind + Default> Session<H> {
    /// Opens a scene, a track or a built-in scene. A vehicle file takes the place of the present scene's vehicle, a
    /// recording or a ghost becomes the player's rival, and a saved game of the present scene is resumed.
    ///
    /// Any changes that are [unsaved](Self::unsaved) are lost, so ask the user first.
    ///
    /// # Errors
    /// If the file cannot be read or is wrong.
    pub fn open_file(&mut self, path: &Path) -> Result<Opened, Error> {
        let storage = self.draft.storage().clone();
        let as_scene = match Draft::open(storage.clone(), path) {
            Ok(draft) => return self.open(draft).map(|()| Opened::Scene),
            Err(error) => error,
        };
        if storage.read_vehicle(path).is_ok() {
            self.choose_vehicle(Some(path.to_string_lossy().into_owned()))?;
            return Ok(Opened::Vehicle);
        }
        let bytes = storage.read(path).unwrap_or_default();
        if Rival::is_rival_file(&bytes) {
            self.set_rival(Some(Rival::from_bytes(path, &bytes)?));
            return Ok(Opened::Rival);
        }
        if is_saved_game(&bytes) {
            let game = saved_game_from_bytes(path, &bytes)?;
            self.resume(&game, path)?;
            return Ok(Opened::SavedGame);
        }
        Err(as_scene)
    }

    /// What would have to be saved for no change to be lost.
    pub fn unsaved(&self) -> Vec<FileAction> {
        let mut actions = Vec::new();
        if self.draft.is_unsaved() {
            actions.push(FileAction::SaveScene);
        }
        if self.tuning.as_ref().is_some_and(|tuning| !tuning.is_saved) {
            actions.push(FileAction::SaveVehicle);
        }
        actions
    }

    /// A path to suggest for a file with this `extension`, beside the scene's own file.
    pub fn suggested_path(&self, extension: &str) -> PathBuf {
        self.draft.source().with_extension(extension)
    }

    /// Writes an `action`'s file, and gives the name of all that an export has no place for.
    ///
    /// It replaces any file at `path`, so ask the user first.
    ///
    /// # Errors
    /// If the extension is another kind's, the path is that of the open file, or the file cannot be made or written.
    pub fn write(&mut self, action: FileAction, path: &Path) -> Result<Vec<&'static str>, Error> {
        self.check_path(action, path)?;
        let storage = self.draft.storage().clone();
        match action {
            FileAction::SaveScene => self.draft.save(path)?,
            FileAction::SaveVehicle => {
                storage.write(path, self.vehicle_file()?.as_bytes())?;
                if let Some(tuning) = &mut self.tuning {
                    tuning.is_saved = true;
                }
            }
            FileAction::SaveRecording => {
                let recorder = self.recorder.clone().ok_or(Error::Unrecordable)?;
                storage.write(path, &recorder.finish()?)?;
            }
            FileAction::SaveGame => storage.write(path, saved_game_text(path, &self.sim.save())?.as_bytes())?,
            FileAction::Export => {
                let Exported { bytes, omissions } = export(&self.stage, path)?;
                storage.write(path, &bytes)?;
                return Ok(omissions);
            }
            FileAction::Report => {
                self.put_tuning_in_stage()?;
                storage.write(path, report_page::<H>(self.document.scene(), &self.stage, HZ)?.as_bytes())?;
            }
        }
        Ok(Vec::new())
    }

    /// Refuses a `path` that an `action` must not write to.
    fn check_path(&self, action: FileAction, path: &Path) -> Result<(), Error> {
        let is_open = self.draft.storage().is_same_file(path, self.draft.source());
        let may_replace_source = action == FileAction::SaveScene && self.draft.is_scene_file();
        match action.kind() {
            _ if is_open && !may_replace_source => Err(Error::IsOpen(path.to_owned())),
            Some(kind) if !is_open => Ok(kind.check_name(path)?),
            _ => Ok(()),
        }
    }

    /// The text of a file for the present vehicle. Every setting is spelt out, so no later change to a preset alters it.
    fn vehicle_file(&self) -> Result<String, Error> {
        let mut entry = VehicleEntry::default();
        entry.base = Some(self.model().ok_or(Error::NoVehicle)?);
        let mut scene = Scene::default();
        scene.vehicle.push(entry);
        let entry = scene.resolved()?.vehicle.remove(0);

        let mut text = format!("format = 1\npreset = {:?}\n\n", entry.preset.unwrap_or_default());
        for (key, value) in &entry.set {
            text += &format!("{} = {value}\n", toml_edit::Key::new(key.as_str()));
        }
        Ok(text)
    }
}
