//! A scene, with the files that it came from.

use std::path::{Path, PathBuf};

use trackbound::Key;
use trackbound::scene::{Model, Scene, Stage, VehicleEntry};

use crate::source::Source;
use crate::table::{self, Rows};
use crate::{BUILT_IN, Error, scene_file, vehicle_file};

/// A scene that remembers where each of its values came from. A bare track file becomes a scene of one track,
/// and a vehicle file a scene of one vehicle with nowhere to be.
#[derive(Clone, Debug)]
pub struct Document {
    scene: Scene,
    /// The scene file, unless it is a bare track.
    source: Option<Source>,
    /// For each track, the table that its points came from.
    tables: Vec<Option<Rows>>,
    vehicle_files: Vec<PathBuf>,
}

impl Document {
    /// Reads a scene file and the files that it names, or a track table.
    ///
    /// # Errors
    /// If a file cannot be read or is not well formed. Values are checked by [`build`](Self::build).
    pub fn read(path: impl AsRef<Path>) -> Result<Self, Error> {
        Self::of(Source::read(path.as_ref())?)
    }

    /// Takes `text` as if it had been [read](Self::read) from `path`.
    ///
    /// # Errors
    /// As for reading.
    pub fn parse(path: impl AsRef<Path>, text: &str) -> Result<Self, Error> {
        Self::of(Source::new(path.as_ref(), text)?)
    }

    /// The [built-in](BUILT_IN) scene of this name.
    pub fn built_in(name: &str) -> Option<Self> {
        BUILT_IN.iter().find(|scene| scene.0 == name).and_then(|(name, text)| Self::parse(name, text).ok())
    }

    fn of(source: Source) -> Result<Self, Error> {
        let has_extension = source.path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("toml"));
        let starts_entry = |line: &str| {
            ["[[track]]", "[[vehicle]]", "[[prop]]"].iter().any(|entry| line.trim_start().starts_with(entry))
        };
        match has_extension || source.text.lines().any(starts_entry) {
            true if vehicle_file::is_vehicle(&source) => Self::of_vehicle(&source),
            true => Self::of_scene(source),
            false => Self::of_table(source),
        }
    }

    fn of_vehicle(source: &Source) -> Result<Self, Error> {
        let (mut scene, mut vehicle) = (Scene::default(), VehicleEntry::default());
        (vehicle.name, vehicle.base) = (Some(name_of(&source.path)), Some(vehicle_file::read(source)?));
        (scene.name, scene.vehicle) = (name_of(&source.path), vec![vehicle]);
        Ok(Self { scene, source: None, tables: Vec::new(), vehicle_files: vec![source.path.clone()] })
    }

    /// What it holds, if it is a vehicle file.
    pub fn vehicle(&self) -> Option<&Model> {
        self.scene.vehicle.first().filter(|_| self.source.is_none() && self.tables.is_empty())?.base.as_ref()
    }

    /// Whether it is a bare track file, with no scene to say what rides it.
    pub fn is_bare(&self) -> bool {
        self.source.is_none() && !self.tables.is_empty()
    }

    fn of_table(source: Source) -> Result<Self, Error> {
        let mut scene = Scene::default();
        scene.name = name_of(&source.path);
        let (mut track, rows) = table::read(source)?;
        track.name = Some(scene.name.clone());
        scene.track.push(track);
        Ok(Self { scene, source: None, tables: vec![Some(rows)], vehicle_files: Vec::new() })
    }

    fn of_scene(source: Source) -> Result<Self, Error> {
        let mut scene = scene_file::read(&source)?;
        if scene.name.is_empty() {
            scene.name = name_of(&source.path);
        }
        let mut tables = Vec::new();
        for (index, track) in scene.track.iter_mut().enumerate() {
            let Some(file) = track.file.take() else {
                tables.push(None);
                continue;
            };
            let has_line = !track.points.is_empty() || !track.pieces.is_empty();
            let clash = has_line.then_some("a track takes only one of `points`, `pieces` and `file`");
            let (read, rows) = table::read(named_file(&source, ("track", index), &file, clash)?)?;
            track.points = read.points;
            (track.closed, track.smooth) = (track.closed.or(read.closed), track.smooth.or(read.smooth));
            (track.up, track.kind) = (track.up.or(read.up), track.kind.or(read.kind));
            if let Some(width) = track.width {
                track.set_width(width);
            }
            tables.push(Some(rows));
        }
        let mut vehicle_files = Vec::new();
        for (index, vehicle) in scene.vehicle.iter_mut().enumerate() {
            let Some(file) = vehicle.file.take() else { continue };
            let clash = vehicle.preset.as_ref().map(|_| "a vehicle takes a `preset` or a `file`, but not both");
            let named = named_file(&source, ("vehicle", index), &file, clash)?;
            vehicle.base = Some(vehicle_file::read(&named)?);
            vehicle.name.get_or_insert_with(|| name_of(&named.path));
            vehicle_files.push(named.path);
        }
        Ok(Self { scene, source: Some(source), tables, vehicle_files })
    }

    /// The scene, with every file read into it.
    pub fn scene(&self) -> &Scene {
        &self.scene
    }

    /// The scene, to change before it is built.
    pub fn scene_mut(&mut self) -> &mut Scene {
        &mut self.scene
    }

    /// The files that it came from.
    pub fn paths(&self) -> impl Iterator<Item = &Path> {
        self.sources().map(|source| source.path.as_path()).chain(self.vehicle_files.iter().map(PathBuf::as_path))
    }

    /// What was in those files and was not used.
    pub fn warnings(&self) -> impl Iterator<Item = &Error> {
        self.tables.iter().flatten().flat_map(|rows| &rows.warnings)
    }

    /// [Builds](Scene::build) the scene.
    ///
    /// # Errors
    /// At the first value that is wrong.
    pub fn build(&self) -> Result<Stage, Error> {
        self.scene.build().map_err(|error| self.locate(&error))
    }

    /// Finds the file and the line of an error from building the scene.
    pub fn locate(&self, error: &trackbound::Error) -> Error {
        if let [Key::Name(list), Key::Index(track), inside @ ..] = error.path()
            && list == "track"
            && let Some(Some(rows)) = self.tables.get(*track)
            && (self.source.is_none() || inside.first().is_none_or(|key| key.to_string() == "points"))
        {
            return rows.locate(inside, error.cause());
        }
        match &self.source {
            Some(source) => source.error(scene_file::span_of(source, error.path()), error),
            None => Error::of_file(self.paths().next().unwrap_or(Path::new("")), error),
        }
    }

    fn sources(&self) -> impl Iterator<Item = &Source> {
        self.source.iter().chain(self.tables.iter().flatten().map(|rows| &rows.source))
    }
}

/// Reads the `file` that an entry of a scene names, unless the entry has a `clash`.
fn named_file(scene: &Source, (list, index): (&str, usize), file: &str, clash: Option<&str>) -> Result<Source, Error> {
    let key = [Key::Name(list.into()), Key::Index(index), Key::Name("file".into())];
    let blame = |cause: &dyn ToString| scene.error(scene_file::span_of(scene, &key), cause.to_string());
    if let Some(cause) = clash {
        return Err(blame(&cause));
    }
    // A scene that was written on Windows still finds its files.
    let path = scene.path.with_file_name("").join(file.replace('\\', "/"));
    Source::read(&path).map_err(|error| if error.line().is_none() { blame(&error) } else { error })
}

fn name_of(path: &Path) -> String {
    path.file_stem().unwrap_or_default().to_string_lossy().into_owned()
}
