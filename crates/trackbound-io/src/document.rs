//! A scene, with the files that it came from.

use std::path::Path;

use trackbound::Key;
use trackbound::scene::{Scene, Stage};

use crate::source::Source;
use crate::table::{self, Rows};
use crate::{BUILT_IN, Error, scene_file};

/// A scene that remembers where each of its values came from. A bare track file becomes a scene of one track.
#[derive(Clone, Debug)]
pub struct Document {
    scene: Scene,
    /// The scene file, unless it is a bare track.
    source: Option<Source>,
    /// For each track, the table that its points came from.
    tables: Vec<Option<Rows>>,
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
        let starts_entry =
            |line: &str| ["[[track]]", "[[vehicle]]"].iter().any(|entry| line.trim_start().starts_with(entry));
        if has_extension || source.text.lines().any(starts_entry) {
            Self::of_scene(source)
        } else {
            Self::of_table(source)
        }
    }

    fn of_table(source: Source) -> Result<Self, Error> {
        let mut scene = Scene::default();
        scene.name = name_of(&source.path);
        let (mut track, rows) = table::read(source)?;
        track.name = Some(scene.name.clone());
        scene.track.push(track);
        Ok(Self { scene, source: None, tables: vec![Some(rows)] })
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
            let key = [Key::Name("track".into()), Key::Index(index), Key::Name("file".into())];
            let blame = |cause: String| source.error(scene_file::span_of(&source, &key), cause);
            if !track.points.is_empty() || !track.pieces.is_empty() {
                return Err(blame("a track takes only one of `points`, `pieces` and `file`".into()));
            }
            // A scene that was written on Windows still finds its files.
            let path = source.path.with_file_name("").join(file.replace('\\', "/"));
            let unreadable = |error: Error| if error.line().is_none() { blame(error.to_string()) } else { error };
            let (read, rows) = table::read(Source::read(&path).map_err(unreadable)?)?;
            track.points = read.points;
            (track.closed, track.smooth) = (track.closed.or(read.closed), track.smooth.or(read.smooth));
            track.up = track.up.or(read.up);
            if let Some(width) = track.width {
                track.set_width(width);
            }
            tables.push(Some(rows));
        }
        Ok(Self { scene, source: Some(source), tables })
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
        self.sources().map(|source| source.path.as_path())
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

fn name_of(path: &Path) -> String {
    path.file_stem().unwrap_or_default().to_string_lossy().into_owned()
}
