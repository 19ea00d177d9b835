//! What a preset or a vehicle file describes.

use std::collections::BTreeMap;

use crate::coaster::{PRESET, TrainSettings};
use crate::setting::check_format;
use crate::vehicle::{PRESETS, Settings};
use crate::{Error, Setting, Value};

/// A free vehicle or a train.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
#[expect(clippy::large_enum_variant, reason = "a scene has few models, and a train's settings are plain to match on")]
pub enum Model {
    /// A free vehicle, which is a body in the host.
    Vehicle(Box<Settings>),
    /// A train, which keeps to a track's line.
    Train(TrainSettings),
}

impl Model {
    /// The name of every preset.
    pub fn presets() -> impl Iterator<Item = &'static str> {
        PRESETS.iter().chain([&PRESET]).map(|preset| preset.0)
    }

    /// The preset of this name.
    ///
    /// # Errors
    /// If no preset has this name.
    pub fn preset(name: &str) -> Result<Self, Error> {
        match name {
            _ if name == PRESET.0 => Ok(Self::Train(TrainSettings::default())),
            _ if Self::presets().any(|known| known == name) => Ok(Self::Vehicle(Settings::preset(name)?.into())),
            _ => Err(Error::unknown("preset", name, Self::presets())),
        }
    }

    /// What a vehicle file's keys describe. It is a train if its `preset` is one.
    ///
    /// # Errors
    /// As for [`Settings::from_table`].
    pub fn from_table(mut table: BTreeMap<String, Value>) -> Result<Self, Error> {
        check_format(table.remove("format"))?;
        let Some(Value::Text(name)) = table.get("preset") else {
            return Ok(Self::Vehicle(Settings::from_table(table)?.into()));
        };
        let mut model = Self::preset(name).map_err(|error| error.within("preset"))?;
        table.remove("preset");
        model.set("", Value::Table(table))?;
        Ok(model)
    }

    /// The name of a preset of the same kind as this model.
    pub(super) fn kind(&self) -> &'static str {
        if matches!(self, Self::Train(_)) { PRESET.0 } else { "grip" }
    }

    /// Every setting, with its value, its unit, its range and its meaning.
    pub fn list(&self) -> Vec<Setting> {
        match self {
            Self::Vehicle(own) => own.list(),
            Self::Train(own) => own.list(),
        }
    }

    /// Every setting by its dotted key, to be laid over any preset of the same kind.
    pub(crate) fn to_table(&self) -> BTreeMap<String, Value> {
        let parts = if let Self::Vehicle(own) = self { own.part_counts() } else { Vec::new() };
        let blanks =
            parts.into_iter().map(|(key, count)| (key, Value::List(vec![Value::Table(BTreeMap::new()); count])));
        self.list().into_iter().map(|setting| (setting.key, setting.value)).chain(blanks).collect()
    }

    /// The keys that make this model of an `old` one, when they are [set](Self::set).
    pub fn changes_from(&self, old: &Self) -> BTreeMap<String, Value> {
        let old = old.to_table();
        let mut changes = self.to_table();
        // A list of wheels, thrusters or trailers of another length starts them all afresh, so each of their keys is then needed.
        if changes.keys().eq(old.keys()) {
            changes.retain(|key, value| old.get(key) != Some(value));
        }
        changes
    }

    /// Changes a setting by its key.
    ///
    /// # Errors
    /// As for [`Settings::set`].
    pub fn set(&mut self, key: &str, value: impl Into<Value>) -> Result<(), Error> {
        match self {
            Self::Vehicle(settings) => settings.set(key, value),
            Self::Train(settings) => settings.set(key, value),
        }
    }
}
