//! Ready-made vehicles. Each is a vehicle file, to copy and change.

use std::collections::BTreeMap;

use super::Settings;
use crate::setting::{check_format, wrong_kind};
use crate::{Error, Value};

/// The name and the TOML of each preset.
pub const PRESETS: &[(&str, &str)] = &[
    ("grip", include_str!("../../../presets/grip.toml")),
    ("drift", include_str!("../../../presets/drift.toml")),
    ("heavy", include_str!("../../../presets/heavy.toml")),
    ("bouncy", include_str!("../../../presets/bouncy.toml")),
    ("fast", include_str!("../../../presets/fast.toml")),
    ("trike", include_str!("../../../presets/trike.toml")),
    ("plane", include_str!("../../../presets/plane.toml")),
    ("hover", include_str!("../../../presets/hover.toml")),
    ("maglev", include_str!("../../../presets/maglev.toml")),
    ("board", include_str!("../../../presets/board.toml")),
];

impl Settings {
    /// A quick, stable, four-wheel-drive car that slides before it tips.
    pub fn grip() -> Self {
        Self::default()
    }

    /// The [preset](PRESETS) of this name.
    ///
    /// # Errors
    /// If there is none.
    pub fn preset(name: &str) -> Result<Self, Error> {
        let unknown = || Error::unknown("preset", name, PRESETS.iter().map(|preset| preset.0));
        let (_, text) = PRESETS.iter().find(|preset| preset.0 == name).ok_or_else(unknown)?;
        Self::from_table(toml::from_str(text).map_err(|error| Error::invalid(error.message()))?)
    }

    /// The vehicle that a vehicle file's keys describe: `format`, a `preset` to start from, and any settings.
    ///
    /// # Errors
    /// If the format is newer than this release, or as for [`set`](Self::set).
    pub fn from_table(mut table: BTreeMap<String, Value>) -> Result<Self, Error> {
        check_format(table.remove("format"))?;
        let mut settings = match table.remove("preset") {
            Some(Value::Text(name)) => Self::preset(&name),
            Some(other) => Err(wrong_kind("a preset's name", &other)),
            None => Ok(Self::default()),
        }
        .map_err(|error| error.within("preset"))?;
        settings.set("", Value::Table(table))?;
        Ok(settings)
    }
}
