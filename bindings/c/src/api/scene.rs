//! Scenes and files

use std::path::Path;

use trackbound::check::check;
use trackbound::scene::{self, Overrides, Stage};
use trackbound::track::{self, Fate};
use trackbound_io::{Document, whole_scene_text};
use trackbound_rapier::RapierHost;
use trackbound_tools::{Disk, Error, export, load};

use super::math::{NONE, TrackId};
use super::results::{Bytes, Faults};
use super::track::TrackDef;
use crate::boundary::*;
use crate::keys;

/// What errors call a scene that was given as text.
const TEXT_NAME: &str = "scene.toml";
/// How to see the rest of a track's warnings, when their list is cut short.
const HOW_TO_LIST_WARNINGS: &str = "`trackbound info` lists them all";

/// Tracks, props and vehicles that have been read, checked and baked. A scene never changes, so any number of threads may use
/// it at once, and so may a callback.
#[apply(handle)]
pub struct Scene {
    pub scene: scene::Scene,
    pub stage: Stage,
    warnings: Vec<String>,
}

/// A file that a game has read from its own store.
#[apply(flat)]
pub struct File {
    /// The file's path, by which errors and other files name it.
    pub path: Text,
    /// The file's bytes.
    pub bytes: List<u8>,
}

impl Scene {
    /// The scene of a `text` in TOML, which is given a vehicle if it has none.
    pub fn parse_to_run(text: &str) -> Outcome<Self> {
        let mut overrides = Overrides::default();
        overrides.vehicle = Some(Default::default());
        Self::with_overrides(Document::parse(TEXT_NAME, text)?, &overrides)
    }

    fn of(document: Document) -> Outcome<Self> {
        Self::with_overrides(document, &Overrides::default())
    }

    fn with_overrides(mut document: Document, overrides: &Overrides) -> Outcome<Self> {
        let stage = load::build(&mut document, overrides)?;
        let warnings = load::warnings(&document, &stage, HOW_TO_LIST_WARNINGS);
        Ok(Self { scene: document.scene().clone(), stage, warnings })
    }

    /// The scene of a `stage` that has no description.
    #[cfg(feature = "testing")]
    pub fn of_stage(stage: Stage) -> Self {
        Self { scene: scene::Scene::default(), stage, warnings: Vec::new() }
    }

    /// The track that has this `id`.
    pub fn track(&self, id: TrackId) -> Outcome<&track::Track> {
        self.stage.tracks.get(track::TrackId(id as usize)).ok_or_else(|| Failure::no_such("track", id))
    }

    /// What becomes of each of the scene's tracks in a `new` scene, where they have these `ids`.
    pub fn fates_in(&self, new: &Self, ids: &[TrackId]) -> Outcome<Vec<Fate>> {
        let count = self.stage.tracks.tracks().len();
        if ids.len() != count {
            let cause = format!("there are {count} tracks, and this has {} ids", ids.len());
            return Err(Failure::invalid(cause).within("new_ids"));
        }
        let fate = |(old, &id): (usize, &TrackId)| {
            if id == NONE {
                return Ok(Fate::Gone);
            }
            new.track(id)?;
            Ok(self.scene.fate_in(&new.scene, old, track::TrackId(id as usize)))
        };
        ids.iter().enumerate().map(fate).collect()
    }
}

/// Makes a scene from a `text` in TOML. Any files that it names are found from the working folder.
#[apply(export)]
fn tb_scene_from_text(text: &str, scene: New<Scene>) -> Outcome {
    scene.write(Scene::of(Document::parse(TEXT_NAME, text)?)?)
}

/// Makes a scene from the file at a `path`, which may be a scene, a level or a track in any format, or else from the built-in
/// scene of that name. With a `curve`, only the curves of that name are taken from a track file.
#[apply(export)]
fn tb_scene_from_path(path: &str, curve: Option<&str>, scene: New<Scene>) -> Outcome {
    scene.write(Scene::of(load::open(&Disk, path.as_ref(), curve)?)?)
}

/// Makes a scene from the first of some `files`, and never looks at the disk. The others are the files that it names. With a
/// `curve`, only the curves of that name are taken from a track file.
#[apply(export)]
fn tb_scene_from_files(files: &[File], curve: Option<&str>, scene: New<Scene>) -> Outcome {
    let path_of = |file: &File| trackbound_io::normalize_path(Path::new(file.path.get().unwrap_or_default()));
    let first = files.first().ok_or_else(|| Failure::invalid("give at least one").within("files"))?;
    let fetch = |path: &Path| {
        let found = files.iter().find(|file| path_of(file) == trackbound_io::normalize_path(path));
        found.map(|file| file.bytes.get().to_vec()).ok_or(std::io::ErrorKind::NotFound.into())
    };
    scene.write(Scene::of(Document::from_bytes(path_of(first), first.bytes.get(), curve, fetch)?)?)
}

/// Makes a scene of some `tracks`. Any other `keys` of a scene's file are given as TOML, and any tracks there come after these.
#[apply(export)]
fn tb_scene_from_tracks(tracks: &[TrackDef], keys: Option<&str>, scene: New<Scene>) -> Outcome {
    let mut described: scene::Scene = keys::read("keys", keys)?;
    let entry =
        |(index, track): (usize, &TrackDef)| track.to_entry().map_err(|it| it.within_item(index).within("tracks"));
    described.track.splice(..0, tracks.iter().enumerate().map(entry).collect::<Outcome<Vec<_>>>()?);
    let stage = described.build()?;
    let warnings = load::track_warnings(&stage, HOW_TO_LIST_WARNINGS);
    scene.write(Scene { scene: described, stage, warnings })
}

/// Frees a scene. A simulation or a grinder that was made from it goes on.
#[apply(export)]
fn tb_scene_free(scene: Handle<Scene>) -> Outcome {
    scene.free()
}

/// Gives the warnings about the scene's files and tracks, one to a line. They say what was not used or may not be as it was meant.
#[apply(export)]
fn tb_scene_get_warnings(scene: Handle<Scene>, warnings: Buffer<Character>) -> Outcome {
    warnings.write_text(&scene.warnings.join("\n"))
}

/// Rides the scene at `hz` ticks a second in the embedded world, and lists what will go wrong. This may take seconds.
#[apply(export)]
fn tb_scene_check(scene: Handle<Scene>, hz: f64, faults: New<Faults>) -> Outcome {
    let found = check(&scene.stage, RapierHost::new(), hz).map_err(Error::of_start)?;
    faults.write(Faults::new(&found, &scene.stage.tracks))
}

/// Makes the bytes of a file in the format that the extension of its `name` stands for: ".toml" for the whole scene, or ".glb",
/// ".obj", ".csv" and the like for its tracks. Nothing is written to the disk.
#[apply(export)]
fn tb_scene_export(scene: Handle<Scene>, name: &str, bytes: New<Bytes>) -> Outcome {
    if Path::new(name).extension().is_some_and(|extension| extension.eq_ignore_ascii_case("toml")) {
        return bytes.write(Bytes::new(whole_scene_text(&scene.scene)?));
    }
    bytes.write(Bytes::new(export(&scene.stage, name.as_ref())?.bytes))
}
