//! A scene, with the files that it came from.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use trackbound::Key;
use trackbound::curve::MAX_POINTS;
use trackbound::scene::{Model, Scene, Stage, TrackEntry, VehicleEntry};

use crate::read::{Content, Curve, Import, Origin, differences_from_godot};
use crate::source::Source;
use crate::store::Store;
use crate::{BUILT_IN, Error, scene_file, vehicle_file};

/// A scene's track files may hold this many points between them.
const MOST_POINTS: usize = 2 * MAX_POINTS;

/// A scene that remembers where each of its values came from. A bare track file becomes a scene of its curves,
/// and a vehicle file a scene of one vehicle with nowhere to be.
#[derive(Clone, Debug, Default)]
pub struct Document {
    scene: Scene,
    /// The scene file, unless it is a bare track or a vehicle.
    source: Option<Source>,
    /// For each track, the number of the `[[track]]` that it came from, and the file that its points did.
    origins: Vec<(usize, Option<Origin>)>,
    /// What a bare track file calls its curves.
    curve_names: Vec<String>,
    /// For each vehicle, the file that it came from.
    pub(crate) vehicle_files: Vec<Option<PathBuf>>,
    /// The file that was read, which names any others.
    path: PathBuf,
    paths: BTreeSet<PathBuf>,
    warnings: Vec<Error>,
    /// How its tracks differ from their curves in Godot. This is measured when it is asked for, as the scene then is.
    differences: OnceLock<Vec<Error>>,
}

impl Document {
    /// Reads a scene file and the files that it names, a vehicle file, or a track file of any kind. What it is, is told
    /// from its text.
    ///
    /// # Errors
    /// If a file cannot be read or is not well formed. Values are checked by [`build`](Self::build).
    pub fn read(path: impl AsRef<Path>) -> Result<Self, Error> {
        Self::of(Source::read(path.as_ref())?, None, &mut Store::Disk)
    }

    /// Reads only the curves of this `name` from a track file. One `*` in it stands for any text.
    ///
    /// # Errors
    /// As for [reading](Self::read), or if it has no such curve, or is not a track file.
    pub fn read_curves(path: impl AsRef<Path>, name: &str) -> Result<Self, Error> {
        Self::of(Source::read(path.as_ref())?, Some(name), &mut Store::Disk)
    }

    /// Takes `text` as if it had been [read](Self::read) from `path`.
    ///
    /// # Errors
    /// As for reading.
    pub fn parse(path: impl AsRef<Path>, text: &str) -> Result<Self, Error> {
        Self::of(Source::new(path.as_ref(), text)?, None, &mut Store::Disk)
    }

    /// Takes `bytes` as if they had been read from `path`, and never looks at the disk: it is for a game's own store of
    /// files. `fetch` is asked for each file that they need. A `curve` is as for [`read_curves`](Self::read_curves).
    ///
    /// A Godot scene asks for `project.godot` in the folders above it, and then for its curves and instanced scenes, so
    /// some of what it asks for may not exist. An instanced scene that is missing is a warning, and not an error. So a
    /// store that cannot answer at once should fetch what was asked for and call this again, whatever the result, until
    /// nothing new is asked for.
    ///
    /// # Errors
    /// As for reading.
    pub fn from_bytes(
        path: impl AsRef<Path>,
        bytes: &[u8],
        curve: Option<&str>,
        mut fetch: impl FnMut(&Path) -> std::io::Result<Vec<u8>>,
    ) -> Result<Self, Error> {
        Self::of(Source::of_bytes(path.as_ref(), bytes)?, curve, &mut Store::Game(&mut fetch))
    }

    /// The other files that `bytes` from `path` name, for a store that must fetch them ahead. There are none unless they
    /// are a well-formed scene of Trackbound's. What a Godot scene needs is known only to [`from_bytes`](Self::from_bytes).
    pub fn files_named(path: impl AsRef<Path>, bytes: &[u8]) -> BTreeSet<PathBuf> {
        let source = Source::of_bytes(path.as_ref(), bytes).ok().filter(|source| Content::of(source) == Content::Toml);
        let scene = source.and_then(|source| scene_file::read(&source).ok()).unwrap_or_default();
        let files =
            scene.track.iter().map(|track| &track.file).chain(scene.vehicle.iter().map(|vehicle| &vehicle.file));
        files.flatten().map(|file| beside(path.as_ref(), file)).collect()
    }

    /// The [built-in](BUILT_IN) scene of this name.
    pub fn built_in(name: &str) -> Option<Self> {
        BUILT_IN.iter().find(|scene| scene.0 == name).and_then(|(name, text)| Self::parse(name, text).ok())
    }

    fn of(source: Source, curve: Option<&str>, store: &mut Store) -> Result<Self, Error> {
        let mut document = Self { path: source.path.clone(), paths: [source.path.clone()].into(), ..Self::default() };
        document.scene.name = source.stem();
        match Content::of(&source) {
            Content::Toml if curve.is_none() => {
                scene_file::check_size(&source.text).map_err(|cause| source.error_in_line(0, cause))?;
                if vehicle_file::is_vehicle(&source) {
                    document.take_vehicle(&source)
                } else {
                    document.take_scene(source, store)
                }
            }
            content => document.take_bare(source, content, curve, store),
        }?;
        Ok(document)
    }

    fn take_vehicle(&mut self, source: &Source) -> Result<(), Error> {
        let mut vehicle = VehicleEntry::default();
        vehicle.name = Some(source.stem());
        vehicle.base = Some(vehicle_file::read(source)?);
        self.scene.vehicle = vec![vehicle];
        self.vehicle_files = vec![Some(source.path.clone())];
        Ok(())
    }

    fn take_bare(
        &mut self,
        source: Source,
        content: Content,
        curve: Option<&str>,
        store: &mut Store,
    ) -> Result<(), Error> {
        let path = source.path.clone();
        let mut import = Import::read(source, content, curve, store)?;
        self.paths.extend(import.paths.drain(..));
        let is_alone = import.curves.len() == 1;
        curve.map_or(Ok(()), |name| import.choose(name)).map_err(|error| Error::of_file(&path, error))?;
        self.warnings = import.warnings;
        for Curve { name, mut entry, origin } in import.curves {
            self.curve_names.extend(name.clone());
            entry.name = name.filter(|_| !is_alone).or_else(|| Some(self.scene.name.clone()));
            self.add_track(entry, 0, Some(origin));
        }
        Ok(())
    }

    fn add_track(&mut self, entry: TrackEntry, index: usize, origin: Option<Origin>) {
        self.scene.track.push(entry);
        self.origins.push((index, origin));
    }

    fn take_scene(&mut self, source: Source, store: &mut Store) -> Result<(), Error> {
        self.scene = scene_file::read(&source)?;
        if self.scene.name.is_empty() {
            self.scene.name = source.stem();
        }
        let mut points = 0;
        for (index, mut entry) in std::mem::take(&mut self.scene.track).into_iter().enumerate() {
            let Some(file) = entry.file.take() else {
                self.add_track(entry, index, None);
                continue;
            };
            let blame = |key, cause: &dyn ToString| blame(&source, ("track", index, key), cause);
            if !entry.points.is_empty() || !entry.pieces.is_empty() {
                return Err(blame("file", &"a track takes only one of `points`, `pieces` and `file`"));
            }
            let named = fetch_named(&source, ("track", index), &file, store)?;
            self.paths.insert(named.path.clone());
            let content = Content::of(&named);
            let mut import = Import::read(named, content, entry.curve.as_deref(), store)?;
            self.paths.extend(import.paths.drain(..));
            let is_alone = import.curves.len() == 1;
            points += import.curves.iter().map(|curve| curve.entry.points.len()).sum::<usize>();
            if points > MOST_POINTS {
                return Err(blame(
                    "file",
                    &format!("this is past the limit of {MOST_POINTS} points in a scene's files"),
                ));
            }
            let wanted = entry.curve.take();
            wanted.as_deref().map_or(Ok(()), |name| import.choose(name)).map_err(|error| blame("curve", &error))?;
            let is_one = import.curves.len() == 1 && wanted.as_deref().is_none_or(|name| !name.contains('*'));
            let own_curves = import.curves.iter().filter(|curve| !curve.origin.is_instanced).count();
            self.warnings.append(&mut import.warnings);
            for curve in import.curves {
                // A file's only curve takes the entry's name, whatever curves come with the scenes that it instances.
                let is_one = is_one || (wanted.is_none() && own_curves == 1 && !curve.origin.is_instanced);
                let mut track = laid_over(entry.clone(), curve.entry);
                track.name = match (&entry.name, curve.name) {
                    (Some(own), Some(name)) if !is_one => Some(format!("{own}/{name}")),
                    (own, name) => own.clone().or(name.filter(|_| !is_alone || wanted.is_some())),
                };
                self.add_track(track, index, Some(curve.origin));
            }
        }
        self.take_vehicle_files(&source, store)?;
        self.source = Some(source);
        Ok(())
    }

    fn take_vehicle_files(&mut self, source: &Source, store: &mut Store) -> Result<(), Error> {
        for (index, vehicle) in self.scene.vehicle.iter_mut().enumerate() {
            if vehicle.file.is_some() && vehicle.preset.is_some() {
                return Err(blame(
                    source,
                    ("vehicle", index, "file"),
                    &"a vehicle takes a `preset` or a `file`, but not both",
                ));
            }
            let named =
                vehicle.file.take().map(|file| fetch_named(source, ("vehicle", index), &file, store)).transpose()?;
            if let Some(named) = &named {
                vehicle.base = Some(vehicle_file::read(named)?);
                vehicle.name.get_or_insert_with(|| named.stem());
                self.paths.insert(named.path.clone());
            }
            self.vehicle_files.push(named.map(|named| named.path));
        }
        Ok(())
    }

    /// What it holds, if it is a vehicle file.
    pub fn vehicle(&self) -> Option<&Model> {
        self.scene.vehicle.first().filter(|_| self.source.is_none() && self.origins.is_empty())?.base.as_ref()
    }

    /// Whether it is a bare track file, with no scene to say what rides it.
    pub fn is_bare(&self) -> bool {
        self.source.is_none() && !self.origins.is_empty()
    }

    /// The scene, with every file read into it.
    pub fn scene(&self) -> &Scene {
        &self.scene
    }

    /// The names by which [`read_curves`](Self::read_curves) can choose the curves of a bare track file.
    pub fn curve_names(&self) -> impl Iterator<Item = &str> {
        self.curve_names.iter().map(String::as_str)
    }

    /// The text of the scene file, unless it is a bare track or a vehicle.
    pub(crate) fn scene_text(&self) -> Option<&str> {
        self.source.as_ref().map(|source| source.text.as_str())
    }

    /// The scene, to change before it is built.
    pub fn scene_mut(&mut self) -> &mut Scene {
        self.differences.take();
        &mut self.scene
    }

    /// The files that it came from.
    pub fn paths(&self) -> impl Iterator<Item = &Path> {
        self.paths.iter().map(PathBuf::as_path)
    }

    /// What was in those files and was not used or may not have been read as it was meant, and where a track from Godot is
    /// over 1 cm or 1° from its curve there.
    ///
    /// To measure that, the first call builds the tracks of a scene that has any from Godot.
    pub fn warnings(&self) -> impl Iterator<Item = &Error> {
        let up_doubts = self.up_doubts().map(|(.., doubt)| doubt);
        let differences = self.differences.get_or_init(|| self.differences_from_godot());
        self.warnings.iter().chain(up_doubts).chain(differences)
    }

    fn differences_from_godot(&self) -> Vec<Error> {
        let originals: Vec<_> = self.origins.iter().map(|(_, origin)| origin.as_ref()?.godot.as_deref()).collect();
        // If tracks have been added or taken away, it is not known which came from where.
        if originals.iter().all(Option::is_none) || originals.len() != self.scene.track.len() {
            return Vec::new();
        }
        differences_from_godot(&self.scene, &originals, &self.path)
    }

    /// Refuses a bare table that seems to have Z up, unless its track has been given an [`up`](TrackEntry::up) or a
    /// magnet. [`build`](Self::build) does this first. A scene that names such a table gets a warning instead, and so does
    /// an OBJ file.
    ///
    /// # Errors
    /// If the up axis is in doubt.
    pub fn check_up(&self) -> Result<(), Error> {
        match self.up_doubts().find(|(track, origin, _)| self.is_bare() && origin.is_table() && !track.magnet) {
            Some((.., doubt)) => Err(doubt.clone()),
            None => Ok(()),
        }
    }

    /// The tracks that seem to have Z up and do not say which axis is, each with its origin and its message.
    fn up_doubts(&self) -> impl Iterator<Item = (&TrackEntry, &Origin, &Error)> {
        let unsaid = self.scene.track.iter().zip(&self.origins).filter(|(track, _)| track.up.is_none());
        unsaid.filter_map(|(track, (_, origin))| {
            let origin = origin.as_ref()?;
            Some((track, origin, origin.up_doubt.as_ref()?))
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
            && let Some((entry, origin)) = self.origins.get(*track)
        {
            let is_in_points = self.source.is_none() || inside.first().is_none_or(|key| key.to_string() == "points");
            if let Some(origin) = origin.as_ref().filter(|_| is_in_points) {
                return origin.locate(inside, error.cause());
            }
            *track = *entry;
        }
        match &self.source {
            Some(source) => source.error(scene_file::span_of(source, &path), error),
            None => Error::of_file(&self.path, error),
        }
    }
}

/// A scene's `entry` with the points that were `read` for it. What it says wins over what their file does.
fn laid_over(mut entry: TrackEntry, read: TrackEntry) -> TrackEntry {
    let roll = entry.roll;
    let width = entry.width;
    entry.closed = entry.closed.or(read.closed);
    entry.smooth = entry.smooth.or(read.smooth);
    entry.up = entry.up.or(read.up);
    entry.roll = read.roll;
    entry.points = read.points;
    entry.noise = entry.noise.or(read.noise);
    entry.kind = entry.kind.or(read.kind.filter(|_| entry.rail.is_none()));
    if let Some(roll) = roll {
        entry.set_roll(roll);
    }
    if let Some(width) = width {
        entry.set_width(width);
    }
    entry
}

/// An error at a key of one of a scene's entries.
fn blame(scene: &Source, (list, index, key): (&str, usize, &str), cause: &dyn ToString) -> Error {
    let path = [Key::Name(list.into()), Key::Index(index), Key::Name(key.into())];
    scene.error(scene_file::span_of(scene, &path), cause.to_string())
}

/// Gets the `file` that one of a scene's entries names.
fn fetch_named(scene: &Source, (list, index): (&str, usize), file: &str, store: &mut Store) -> Result<Source, Error> {
    let blame = |cause: &dyn ToString| blame(scene, (list, index, "file"), cause);
    if file.contains(char::is_control) {
        return Err(blame(&format!("{file:?} has a control character in it{}", scene_file::BACKSLASH)));
    }
    store.read(&beside(&scene.path, file)).map_err(|error| blame(&error).with_kind(error.kind()))
}

/// A scene that was written on Windows still finds its files.
fn beside(scene: &Path, file: &str) -> PathBuf {
    scene.with_file_name("").join(file.replace('\\', "/"))
}
