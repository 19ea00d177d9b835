//! Some settings, as their defaults and the changes that have been made to those.

use std::collections::BTreeMap;

use godot::prelude::*;
use trackbound::{Error, Setting, Value};

use crate::generated::{INTEGER_KEYS, VECTOR_KEYS};
use crate::log::is_in_editor;
use crate::variant::{from_value, to_value};

/// Values by their dotted keys.
pub type Table = BTreeMap<String, Value>;

/// The settings behind a class's properties. Only the changes are stored, by the keys that a vehicle file has.
#[derive(Clone, Default)]
pub struct Tuning {
    defaults: Table,
    pub changes: Table,
}

impl Tuning {
    /// A tuning with no changes, of those `settings` whose keys have a `prefix`.
    pub fn of(settings: &[Setting], prefix: &str) -> Self {
        let mut tuning = Self::default();
        tuning.set_defaults(settings, prefix);
        tuning
    }

    /// Takes its defaults from those `settings` whose keys have a `prefix`.
    pub fn set_defaults(&mut self, settings: &[Setting], prefix: &str) {
        let entry = |setting: &Setting| Some((setting.key.strip_prefix(prefix)?.to_owned(), setting.value.clone()));
        self.defaults = settings.iter().filter_map(entry).collect();
    }

    /// The value of the setting that has this `key`. It is `null` if there is no such setting.
    pub fn get(&self, key: &str) -> Variant {
        self.changes.get(key).or(self.defaults.get(key)).map(|value| to_variant(key, value)).unwrap_or_default()
    }

    /// Changes the setting that has this `key`. The change is judged only with all the others, when they are applied.
    ///
    /// # Errors
    /// If no setting could take the `value`.
    pub fn set(&mut self, key: &str, value: &Variant) -> Result<(), Error> {
        let value = to_value(value).map_err(|error| error.within(key))?;
        // The inspector's revert button sets a default, which then follows the preset again.
        if is_in_editor() && self.defaults.get(key).is_some_and(|default| default.to_string() == value.to_string()) {
            self.changes.remove(key);
        } else {
            self.changes.insert(key.to_owned(), value);
        }
        Ok(())
    }

    /// The default of the setting that a `property` stands for.
    pub fn default_of(&self, property: &StringName) -> Option<Variant> {
        let property = property.to_string();
        let (key, value) = self.defaults.iter().find(|(key, _)| key.replace('.', "_") == property)?;
        Some(to_variant(key, value))
    }

    /// The changes, with a `prefix` on each key.
    pub fn changes_within(&self, prefix: &str) -> impl Iterator<Item = (String, Value)> {
        self.changes.iter().map(move |(key, value)| (format!("{prefix}{key}"), value.clone()))
    }

    /// The changes, as they are stored.
    pub fn stored(&self) -> VarDictionary {
        from_value(&Value::Table(self.changes.clone()), false).to()
    }

    /// Takes some `stored` changes in place of its own.
    ///
    /// # Errors
    /// If no setting could take one of the values.
    pub fn load(&mut self, stored: &VarDictionary) -> Result<(), Error> {
        if let Value::Table(changes) = to_value(&stored.to_variant())? {
            self.changes = changes;
        }
        Ok(())
    }
}

/// The `value` of the setting that has a `key`, with the type of its property.
fn to_variant(key: &str, value: &Value) -> Variant {
    let name = key.rsplit('.').next().unwrap_or(key);
    match value {
        Value::Number(number) if INTEGER_KEYS.contains(&name) => (*number as i64).to_variant(),
        _ => from_value(value, VECTOR_KEYS.contains(&name)),
    }
}
