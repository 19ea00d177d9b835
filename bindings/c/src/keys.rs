//! Reads the keys that a caller gives as TOML.

use std::collections::BTreeMap;

use serde::de::DeserializeOwned;
use trackbound::Value;
use trackbound::scene::Model;
use trackbound_io::vehicle_from_bytes;

use crate::boundary::{Failure, Outcome};

/// Reads a `text`, which a failure calls by a `name`. With none, the result is the default.
pub fn read<T: DeserializeOwned + Default>(name: &str, text: Option<&str>) -> Outcome<T> {
    let Some(text) = text else { return Ok(T::default()) };
    toml::from_str(text).map_err(|error| {
        let line = 1 + error.span().map_or(0, |span| text.bytes().take(span.start).filter(|&it| it == b'\n').count());
        Failure::invalid(format!("line {line}: {}", error.message())).within(name)
    })
}

/// Reads a `text` of changes to some settings.
pub fn changes(text: Option<&str>) -> Outcome<Value> {
    Ok(Value::Table(read::<BTreeMap<_, _>>("settings", text)?))
}

/// The model of a `preset` with changes to its `settings`. With no preset those are a vehicle file, and with neither the model
/// is that of the `default` preset.
pub fn model(preset: Option<&str>, settings: Option<&str>, default: &str) -> Outcome<Model> {
    if let (None, Some(file)) = (preset, settings) {
        return Ok(vehicle_from_bytes("settings", file.as_bytes())?);
    }
    let mut model = Model::preset(preset.unwrap_or(default)).map_err(|error| error.within("preset"))?;
    model.set("", changes(settings)?).map_err(|error| error.within("settings"))?;
    Ok(model)
}
