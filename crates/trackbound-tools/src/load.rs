//! From a file and some options to a stage.

use std::path::Path;

use trackbound::scene::{BuildError, Model, Overrides, Scene, Stage, TrackEntry, VehicleChoice};
use trackbound::track::{Drawn, Kind};
use trackbound_io::Document;

use crate::{Error, Storage};

/// A person is shown this many of a track's warnings.
const MOST_WARNINGS: usize = 8;

/// Reads the file at `path`, or else the built-in scene of that name. With a `curve`, it takes only the curves of that
/// name from a track file.
///
/// # Errors
/// If the file cannot be read or is not well formed, or has no such curve.
pub fn open(storage: &dyn Storage, path: &Path, curve: Option<&str>) -> Result<Document, Error> {
    let is_file = storage.version(path).is_some();
    match path.to_str().filter(|_| !is_file).and_then(|name| Document::built_in(&name.to_lowercase())) {
        Some(_) if curve.is_some() => Err(Error::option("curve", "this is for a track file, and not a scene")),
        Some(built_in) => Ok(built_in),
        None => Ok(storage.read_document(path, curve)?),
    }
}

/// The file that a vehicle's `name` stands for. A bare word is a preset, unless it is none and there is such a file.
pub fn vehicle_file<'a>(storage: &dyn Storage, name: &'a str) -> Option<&'a Path> {
    let path = Path::new(name);
    let is_preset = Model::presets().any(|preset| preset == name);
    let is_file = name.contains(['.', '/', '\\']) || storage.version(path).is_some();
    (is_file && !is_preset).then_some(path)
}

/// The vehicle that a `name` stands for: that of a [vehicle file](vehicle_file), or else a preset.
///
/// # Errors
/// If it is a file, and that cannot be read or is wrong. A preset's name is checked when the scene is built.
pub fn choose_vehicle(storage: &dyn Storage, name: &str) -> Result<VehicleChoice, Error> {
    let Some(path) = vehicle_file(storage, name) else { return Ok(VehicleChoice::Preset(name.to_owned())) };
    let model = storage.read_vehicle(path)?;
    let stem = path.file_stem().map_or(name.into(), |stem| stem.to_string_lossy());
    Ok(VehicleChoice::Custom { name: stem.into_owned(), model })
}

/// Refuses a `document` that is a vehicle file, and so has nothing to drive on.
///
/// # Errors
/// If it is one.
pub fn refuse_vehicle(document: &Document) -> Result<(), Error> {
    match document.vehicle().and(document.paths().next()) {
        Some(path) => Err(Error::NotAScene(path.to_owned())),
        None => Ok(()),
    }
}

/// Lays the `overrides` over a `document`'s scene, and builds that. A bare line becomes whatever its rider needs.
///
/// # Errors
/// At the first value that is wrong. The error names the option that gave it, or else its file and line.
pub fn build(document: &mut Document, overrides: &Overrides) -> Result<Stage, Error> {
    refuse_vehicle(document)?;
    if document.is_bare() {
        overrides.track.apply_to_levels(document.scene_mut());
    }
    overrides.apply(document.scene_mut()).map_err(|error| locate(error, document))?;
    if document.is_bare() {
        overrides.suit_tracks_to_rider(document.scene_mut());
    }
    document.check_up()?;
    overrides.build(document.scene_mut()).map_err(|error| locate(error, document))
}

/// The warnings of a `document`, and of the tracks of the `stage` that was built from it. A track's long list is cut short,
/// and then ends with the advice on `how_to_list_all`.
pub fn warnings(document: &Document, stage: &Stage, how_to_list_all: &str) -> Vec<String> {
    warnings_of_import(document, stage, document.is_bare(), how_to_list_all)
}

/// The [`warnings`] of a `document`. If it `is_imported`, all its tracks came from a track file.
pub(crate) fn warnings_of_import(
    document: &Document,
    stage: &Stage,
    is_imported: bool,
    how_to_list_all: &str,
) -> Vec<String> {
    let mut lines: Vec<String> = document.warnings().map(ToString::to_string).collect();
    lines.extend(assumptions(document.scene(), stage, is_imported));
    lines.extend(track_warnings(stage, how_to_list_all));
    lines
}

/// What has been assumed of the tracks that a `scene` imports into a `stage`. If it `is_bare`, that is all of them.
fn assumptions(scene: &Scene, stage: &Stage, is_bare: bool) -> Vec<String> {
    let entries = scene.track.iter().zip(stage.tracks.tracks());
    let imports = entries.filter(|(entry, _)| is_bare || entry.file.is_some());
    let assumed = imports.filter_map(|(entry, track)| Some(format!("{}: {}", track.name(), assumed_heartline(entry)?)));
    assumed.take(MOST_WARNINGS).collect()
}

/// The warnings of a `stage`'s tracks. A track's long list is cut short, and then ends with the advice on `how_to_list_all`.
pub fn track_warnings(stage: &Stage, how_to_list_all: &str) -> Vec<String> {
    let mut lines = Vec::new();
    for track in stage.tracks.tracks() {
        let name = track.name();
        let warnings = track.warnings();
        lines.extend(warnings.iter().take(MOST_WARNINGS).map(|warning| format!("{name}: {warning}")));
        if warnings.len() > MOST_WARNINGS {
            lines.push(format!("{name}: and {} more; {how_to_list_all}", warnings.len() - MOST_WARNINGS));
        }
    }
    lines
}

/// What has been assumed of the heartline of an imported track, if its `entry` is a coaster's and leaves that open.
fn assumed_heartline(entry: &TrackEntry) -> Option<String> {
    match (entry.heartline, entry.drawn) {
        _ if entry.kind() != Kind::Coaster => None,
        (None, None | Some(Drawn::Rails)) => Some(
            "assumed a heartline of 0 m, so g is measured on the file's own line; if that line is the rails, give \
             a `heartline`"
                .to_owned(),
        ),
        (Some(height), None) if height != 0.0 => Some(format!(
            "assumed that the file's line is the rails, with a heartline of {height} m; if it is the heartline, say \
             so with `drawn`"
        )),
        _ => None,
    }
}

/// An `error` from building a `document`, with its file and its line if the scene is at fault.
fn locate(error: BuildError, document: &Document) -> Error {
    match error {
        BuildError::Scene(error) => document.locate(&error).into(),
        other => other.into(),
    }
}
