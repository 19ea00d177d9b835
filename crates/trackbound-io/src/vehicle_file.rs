//! The vehicle file: TOML whose keys are settings.

use std::path::Path;

use toml::de::{DeTable, DeValue};
use trackbound::scene::Model;

use crate::read::Content;
use crate::source::Source;
use crate::{Error, scene_file};

/// The lists that only a scene file has.
const SCENE_LISTS: [&str; 3] = ["track", "vehicle", "prop"];
/// The top-level keys that a scene file may have beside its lists.
const SCENE_SETTINGS: [&str; 4] = ["format", "name", "gravity", "comfort"];
/// The lists of tables that a vehicle file may have.
const VEHICLE_LISTS: [&str; 3] = ["wheels", "thrusters", "trailers"];

/// Reads a vehicle file.
///
/// # Errors
/// If the file cannot be read, or a key is unknown or its value wrong.
pub fn read_vehicle(path: impl AsRef<Path>) -> Result<Model, Error> {
    read(&Source::read(path.as_ref())?)
}

/// Takes `bytes` as a vehicle file that had been read from `path`.
///
/// # Errors
/// If the bytes are not TOML, or a key is unknown or its value wrong.
pub fn vehicle_from_bytes(path: impl AsRef<Path>, bytes: &[u8]) -> Result<Model, Error> {
    read(&Source::from_bytes(path.as_ref(), bytes)?)
}

/// Parses the text of a vehicle file.
pub(crate) fn read(source: &Source) -> Result<Model, Error> {
    if let Some(kind) = Content::of(source).foreign_name() {
        return Err(Error::of_file(&source.path, format!("this is {kind}, and a vehicle file is TOML")));
    }
    scene_file::check_size(&source.text).map_err(|cause| source.error_in_line(0, cause))?;
    let table = toml::from_str(&source.text).map_err(|error| scene_file::locate_error(source, &error))?;
    Model::from_table(table)
        .map_err(|error| source.error(scene_file::span_of(source, error.path()), &error).because(&error))
}

/// Whether a TOML file is a vehicle and not a scene. A vehicle has keys of its own, and no list of tables but its
/// wheels, thrusters and trailers.
pub(crate) fn is_vehicle(source: &Source) -> bool {
    let Ok(table) = DeTable::parse(&source.text) else { return false };
    let mut has_vehicle_key = false;
    for (key, value) in table.get_ref() {
        let key: &str = key.get_ref();
        let is_scene_list = is_list_of_tables(value.get_ref()) && !VEHICLE_LISTS.contains(&key);
        if SCENE_LISTS.contains(&key) || is_scene_list {
            return false;
        }
        if !SCENE_SETTINGS.contains(&key) {
            has_vehicle_key = true;
        }
    }
    has_vehicle_key
}

/// Whether a TOML `value` is a list that has a table in it.
fn is_list_of_tables(value: &DeValue) -> bool {
    value.as_array().is_some_and(|items| items.iter().any(|item| item.get_ref().is_table()))
}
