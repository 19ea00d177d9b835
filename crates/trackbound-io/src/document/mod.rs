//! A scene, with the files that it came from.

mod levels;
mod load;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use trackbound::Key;
use trackbound::scene::{Model, Scene, Stage, TrackEntry};

use crate::read::{Content, Origin, differences_from_godot};
use crate::source::{Source, read_bytes};
use crate::store::Store;
use crate::{BUILT_IN, Error, scene_file};
pub use levels::LevelCache;
use load::{is_url, resolve_path};

/// A scene that remembers where each of its values came from. A bare track file becomes a scene of its curves,
/// a bare glTF file a scene of one level, and a vehicle file a scene of one vehicle with nowhere to be.
#[derive(Clone, Debug, Default)]
pub struct Document {
    /// The scene, with every file that it names read into it.
    scene: Scene,
    /// The scene file's text. A bare track file and a vehicle file have none.
    source: Option<Source>,
    /// The place that each track came from.
    origins: Vec<TrackOrigin>,
    /// The names that a bare track file gives to its curves.
    curve_names: Vec<String>,
    /// The file that each vehicle came from, if it has one.
    pub(crate) vehicle_files: Vec<Option<PathBuf>>,
    /// The level files that the props came from.
    levels: LevelCache,
    /// The file that was read, which names any others.
    path: PathBuf,
    /// The paths of all the files that were read.
    paths: BTreeSet<PathBuf>,
    /// The warnings that came up while the files were read.
    warnings: Vec<Error>,
    /// The warnings of tracks that differ from their curves in Godot. They are measured when they are first asked for,
    /// as the scene then is.
    differences: OnceLock<Vec<Error>>,
}

/// The place that one of a document's tracks came from.
#[derive(Clone, Debug)]
struct TrackOrigin {
    /// The index of the track's `[[track]]` in the scene file.
    entry: usize,
    /// The place of the track's points, if they came from a track file.
    points: Option<Origin>,
}

/// A track that seems to have Z up, and does not say which axis is up.
struct UpAxisDoubt<'a> {
    /// The track whose up axis is in doubt.
    track: &'a TrackEntry,
    /// The place of the track's points.
    origin: &'a Origin,
    /// The message for the track's author.
    warning: &'a Error,
}

impl Document {
    /// Reads a scene file and the files that it names, a vehicle file, a track file of any kind, or a glTF level. The
    /// kind of file is told from its text.
    ///
    /// # Errors
    /// If a file cannot be read or is not well formed. Values are checked by [`build`](Self::build).
    pub fn read(path: impl AsRef<Path>) -> Result<Self, Error> {
        Self::load(path.as_ref(), &read_bytes(path.as_ref())?, None, &mut Store::Disk)
    }

    /// Reads only the curves of this `name` from a track file. One `*` in the name stands for any text.
    ///
    /// # Errors
    /// If the file cannot be read, is not a well-formed track file, or has no such curve.
    pub fn read_curves(path: impl AsRef<Path>, name: &str) -> Result<Self, Error> {
        Self::load(path.as_ref(), &read_bytes(path.as_ref())?, Some(name), &mut Store::Disk)
    }

    /// Takes `text` as if it had been [read](Self::read) from `path`.
    ///
    /// # Errors
    /// If the text is not well formed, or a file that it names cannot be read or is not well formed.
    pub fn parse(path: impl AsRef<Path>, text: &str) -> Result<Self, Error> {
        Self::load(path.as_ref(), text.as_bytes(), None, &mut Store::Disk)
    }

    /// Takes `bytes` as if they had been read from `path`, and never looks at the disk: it is for a game's own store of
    /// files. `fetch` is asked for each file that they need. If a `curve` is named, only the curves of that name are
    /// read, and one `*` in it stands for any text.
    ///
    /// A Godot scene asks for `project.godot` in the folders above it, and then for its curves and instanced scenes, so
    /// some of what it asks for may not exist. An instanced scene that is missing is a warning, and not an error. So a
    /// store that cannot answer at once should fetch what was asked for and call this again, whatever the result, until
    /// nothing new is asked for.
    ///
    /// # Errors
    /// If the bytes are not well formed, or a file that they need cannot be fetched or is not well formed.
    pub fn from_bytes(
        path: impl AsRef<Path>,
        bytes: &[u8],
        curve: Option<&str>,
        mut fetch: impl FnMut(&Path) -> std::io::Result<Vec<u8>>,
    ) -> Result<Self, Error> {
        Self::load(path.as_ref(), bytes, curve, &mut Store::Game(&mut fetch))
    }

    /// Lists the other files that `bytes` from `path` name, for a store that must fetch them ahead. There are none
    /// unless the bytes are a well-formed scene of Trackbound's. What a Godot scene or a level needs is known
    /// only to [`from_bytes`](Self::from_bytes).
    pub fn files_named(path: impl AsRef<Path>, bytes: &[u8]) -> BTreeSet<PathBuf> {
        let path = path.as_ref();
        let Ok(source) = Source::from_bytes(path, bytes) else { return BTreeSet::new() };
        if Content::of(&source) != Content::Toml {
            return BTreeSet::new();
        }
        let Ok(scene) = scene_file::read(&source) else { return BTreeSet::new() };
        let track_files = scene.track.iter().map(|track| &track.file);
        let vehicle_files = scene.vehicle.iter().map(|vehicle| &vehicle.file);
        let level_files = scene.prop.iter().map(|prop| &prop.file).filter(|file| !file.as_deref().is_some_and(is_url));
        track_files.chain(vehicle_files).chain(level_files).flatten().map(|file| resolve_path(path, file)).collect()
    }

    /// The [built-in](BUILT_IN) scene of this name.
    pub fn built_in(name: &str) -> Option<Self> {
        let (_, text) = BUILT_IN.iter().find(|(known, _)| *known == name)?;
        Self::parse(name, text).ok()
    }

    /// The vehicle's model, if the document is a vehicle file.
    pub fn vehicle(&self) -> Option<&Model> {
        if self.source.is_some() || self.is_bare() {
            return None;
        }
        self.scene.vehicle.first()?.base.as_ref()
    }

    /// Whether the document is a bare track file or a bare level, with no scene to say what rides it.
    pub fn is_bare(&self) -> bool {
        self.source.is_none() && !(self.origins.is_empty() && self.levels.is_empty())
    }

    /// The scene, with every file read into it.
    pub fn scene(&self) -> &Scene {
        &self.scene
    }

    /// The names by which [`read_curves`](Self::read_curves) can choose the curves of a bare track file.
    pub fn curve_names(&self) -> impl Iterator<Item = &str> {
        self.curve_names.iter().map(String::as_str)
    }

    /// The text of the scene file. A bare track file and a vehicle file have none.
    pub(crate) fn scene_text(&self) -> Option<&str> {
        self.source.as_ref().map(|source| source.text.as_str())
    }

    /// The scene, to change before it is built.
    pub fn scene_mut(&mut self) -> &mut Scene {
        self.differences.take();
        &mut self.scene
    }

    /// The paths of all the files that the document was read from.
    pub fn paths(&self) -> impl Iterator<Item = &Path> {
        self.paths.iter().map(PathBuf::as_path)
    }

    /// The warnings about the document's files. They say what was not used or may not have been read as it was meant,
    /// and where a track from Godot is over 1 cm or 1° from its curve there.
    ///
    /// To measure that, the first call builds the tracks of a scene that has any from Godot.
    pub fn warnings(&self) -> impl Iterator<Item = &Error> {
        let up_axis_doubts = self.up_axis_doubts().map(|doubt| doubt.warning);
        let differences = self.differences.get_or_init(|| self.differences_from_godot());
        self.warnings.iter().chain(up_axis_doubts).chain(differences)
    }

    /// Builds the tracks that came from Godot, and warns of those that differ from their curves there.
    fn differences_from_godot(&self) -> Vec<Error> {
        let originals: Vec<_> = self.origins.iter().map(|origin| origin.points.as_ref()?.godot.as_deref()).collect();
        // If tracks have been added or taken away, it is not known which came from where.
        if originals.iter().all(Option::is_none) || originals.len() != self.scene.track.len() {
            return Vec::new();
        }
        differences_from_godot(&self.scene, &originals, &self.path)
    }

    /// Refuses a bare table that seems to have Z up, unless its track has been given an [`up`](TrackEntry::up) or a
    /// magnet. [`build`](Self::build) does this first. A scene that names such a table gets a warning instead, and so
    /// does an OBJ file.
    ///
    /// # Errors
    /// If the up axis is in doubt.
    pub fn check_up(&self) -> Result<(), Error> {
        for doubt in self.up_axis_doubts() {
            if self.is_bare() && doubt.origin.is_table() && !doubt.track.magnet {
                return Err(doubt.warning.clone());
            }
        }
        Ok(())
    }

    /// Iterates over the tracks that seem to have Z up, and do not say which axis is up.
    fn up_axis_doubts(&self) -> impl Iterator<Item = UpAxisDoubt<'_>> {
        let without_up = self.scene.track.iter().zip(&self.origins).filter(|(track, _)| track.up.is_none());
        without_up.filter_map(|(track, origin)| {
            let origin = origin.points.as_ref()?;
            let warning = origin.up_axis_warning.as_ref()?;
            Some(UpAxisDoubt { track, origin, warning })
        })
    }

    /// [Builds](Scene::build) the scene.
    ///
    /// # Errors
    /// At the first value that is wrong.
    pub fn build(&self) -> Result<Stage, Error> {
        self.check_up()?;
        self.scene.build().map_err(|error| self.locate(&error))
    }

    /// Finds the file and the line of an error from building the scene.
    pub fn locate(&self, error: &trackbound::Error) -> Error {
        let mut path = error.path().to_vec();
        if let [Key::Name(list), Key::Index(track), inside @ ..] = path.as_mut_slice()
            && list == "track"
            && let Some(origin) = self.origins.get(*track)
        {
            let is_in_points = self.source.is_none() || inside.first().is_none_or(|key| key.to_string() == "points");
            if is_in_points && let Some(points) = &origin.points {
                return points.locate(inside, error.cause());
            }
            *track = origin.entry;
        }
        match &self.source {
            Some(source) => source.error(scene_file::span_of(source, &path), error),
            None => Error::of_file(&self.path, error),
        }
    }
}
