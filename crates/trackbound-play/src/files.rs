//! Opening, saving, exporting and reporting.

use std::path::{Path, PathBuf};

use trackbound::scene::{Scene, VehicleEntry};
use trackbound_io::{FileKind, Format, Output, read_vehicle};

use crate::{Draft, Game};

/// Something to do with a file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Errand {
    /// A scene, a track or a vehicle.
    Open,
    /// The scene's text.
    SaveScene,
    /// The vehicle as it is tuned.
    SaveVehicle,
    /// The run since the start, for `trackbound replay`.
    SaveRecording,
    /// The tracks, in the format of the extension.
    Export,
    /// The page that `trackbound check --report` writes.
    Report,
}

impl Errand {
    /// What a menu calls it.
    pub const fn title(self) -> &'static str {
        match self {
            Self::Open => "Open",
            Self::SaveScene => "Save the scene as",
            Self::SaveVehicle => "Save the vehicle",
            Self::SaveRecording => "Save a recording",
            Self::Export => "Export the tracks",
            Self::Report => "Write a report",
        }
    }

    /// The kind of file that it writes, where that does not follow from the extension.
    const fn kind(self) -> Option<FileKind> {
        match self {
            Self::Open | Self::Export => None,
            Self::SaveScene | Self::SaveVehicle => Some(FileKind::Scene),
            Self::SaveRecording => Some(FileKind::Recording),
            Self::Report => Some(FileKind::Report),
        }
    }

    /// The endings that its file may have. The first is suggested.
    pub const fn endings(self) -> &'static [&'static str] {
        match self {
            Self::Open => &[],
            Self::SaveScene => &["toml"],
            Self::SaveVehicle => &["vehicle.toml"],
            Self::SaveRecording => &["rec"],
            Self::Export => &["glb", "csv", "nl2.csv", "nl2elem", "tscn", "tres", "obj"],
            Self::Report => &["html"],
        }
    }
}

impl Game {
    /// A file for an errand, beside the scene's.
    pub fn suggested(&self, errand: Errand) -> PathBuf {
        errand
            .endings()
            .first()
            .map_or_else(|| self.draft.source.with_file_name(""), |ending| self.draft.source.with_extension(ending))
    }

    /// Does an errand, tells the user how it went, and says whether it did. It replaces any file at `path`, so ask the
    /// user first.
    pub fn run(&mut self, errand: Errand, path: &Path) -> bool {
        let write = |bytes: &[u8]| {
            Output::create(path).and_then(|output| output.finish(bytes)).map_err(|error| error.to_string())
        };
        let is_own =
            path.canonicalize().is_ok_and(|path| self.draft.source.canonicalize().is_ok_and(|own| own == path));
        let misnamed = errand.kind().and_then(|kind| kind.check_name(path).err()).filter(|_| !is_own);
        if let Some(error) = misnamed {
            self.tell(Err(error.to_string()));
            return false;
        }
        let mut omissions = Vec::new();
        let outcome = match errand {
            Errand::Open => return self.open_file(path),
            _ if is_own && !(errand == Errand::SaveScene && self.draft.has_home) => {
                Err(format!("{} is the file that is open", path.display()))
            }
            Errand::SaveScene => self.draft.save(path),
            Errand::SaveVehicle => {
                self.vehicle_text().and_then(|text| write(text.as_bytes())).map(|()| self.note_tuning_saved())
            }
            Errand::SaveRecording => self.recording().and_then(|bytes| write(&bytes)),
            Errand::Export => self.exported(path).and_then(|(bytes, left_out)| {
                omissions = left_out;
                write(&bytes)
            }),
            Errand::Report => {
                self.catch_up();
                trackbound_cli::report(&self.document, path)
            }
        };
        let is_done = outcome.is_ok();
        let mut news = format!("Wrote {}", path.display());
        if !omissions.is_empty() {
            news += &format!(". That format has no place for: {}", omissions.join("; "));
        }
        self.tell(outcome.map(|()| news));
        is_done
    }

    fn open_file(&mut self, path: &Path) -> bool {
        let before = self.revision;
        match Draft::open(path) {
            Ok(draft) => self.open(draft),
            Err(_) if read_vehicle(path).is_ok() => self.choose_vehicle(Some(path.to_string_lossy().into_owned())),
            Err(error) => self.tell(Err(error)),
        }
        self.revision != before
    }

    /// Every setting is spelt out, so that no later change to a preset alters it.
    fn vehicle_text(&self) -> Result<String, String> {
        let mut scene = Scene::default();
        let mut entry = VehicleEntry::default();
        entry.base = Some(self.model().ok_or("there is no vehicle")?);
        scene.vehicle.push(entry);
        let entry = scene.resolved().map_err(|error| error.to_string())?.vehicle.remove(0);
        let lines = entry.set.iter().map(|(key, value)| format!("{} = {value}\n", toml_edit::Key::new(key.as_str())));
        Ok(format!("format = 1\npreset = {:?}\n\n{}", entry.preset.unwrap_or_default(), lines.collect::<String>()))
    }

    fn recording(&self) -> Result<Vec<u8>, String> {
        let recorder = self.recorder.clone().ok_or(
            "A run with a respawn by hand, a tuning or an edit in it cannot be replayed. Restart, and drive it again.",
        )?;
        recorder.finish().map_err(|error| error.to_string())
    }

    /// The bytes of an export, and the name of everything that it leaves out.
    fn exported(&self, path: &Path) -> Result<(Vec<u8>, Vec<&'static str>), String> {
        let format = Format::of(path).map_err(|error| error.to_string())?;
        let tracks = self.stage.tracks.tracks();
        if tracks.len() > 1 && !format.holds_many() {
            return Err("That format holds one track, and this scene has more. Choose glb, tscn or obj.".to_owned());
        }
        let bytes = format.write_with_props(tracks, &self.stage.props).map_err(|error| error.to_string())?;
        Ok((bytes, format.omissions(&self.stage, tracks)))
    }
}
