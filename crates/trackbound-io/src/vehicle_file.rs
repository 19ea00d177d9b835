//! The vehicle file: TOML whose keys are settings.

use std::path::Path;

use toml::de::{DeTable, DeValue};
use trackbound::scene::Model;

use crate::read::Content;
use crate::source::Source;
use crate::{Error, scene_file};

/// Reads a vehicle file.
///
/// # Errors
/// If it cannot be read, or a key is unknown or its value wrong.
pub fn read_vehicle(path: impl AsRef<Path>) -> Result<Model, Error> {
    read(&Source::read(path.as_ref())?)
}

/// Takes `bytes` as a vehicle file that had been read from `path`.
///
/// # Errors
/// As for [`read_vehicle`].
pub fn vehicle_from_bytes(path: impl AsRef<Path>, bytes: &[u8]) -> Result<Model, Error> {
    read(&Source::of_bytes(path.as_ref(), bytes)?)
}

pub(crate) fn read(source: &Source) -> Result<Model, Error> {
    if let Content::Foreign(kind) = Content::of(source) {
        return Err(Error::of_file(&source.path, format!("this is {}, and a vehicle file is TOML", kind.name)));
    }
    scene_file::check_size(&source.text).map_err(|cause| source.error_in_line(0, cause))?;
    let table = toml::from_str(&source.text).map_err(|error| scene_file::located(source, &error))?;
    Model::from_table(table)
        .map_err(|error| source.error(scene_file::span_of(source, error.path()), &error).because(&error))
}

/// Whether TOML is a vehicle and not a scene: it has keys of its own, and no list of tables but its wheels and thrusters.
pub(crate) fn is_vehicle(source: &Source) -> bool {
    let Ok(table) = DeTable::parse(&source.text) else { return false };
    let entries = || table.get_ref().iter().map(|(key, value)| (key.get_ref().as_ref(), value.get_ref()));
    let is_list =
        |value: &DeValue| value.as_array().is_some_and(|items| items.iter().any(|item| item.get_ref().is_table()));
    !entries().any(|(key, value)| {
        ["track", "vehicle", "prop"].contains(&key) || (!["wheels", "thrusters"].contains(&key) && is_list(value))
    }) && entries().any(|(key, _)| !["format", "name", "gravity", "comfort"].contains(&key))
}
