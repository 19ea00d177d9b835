//! The keyword arguments that are laid over a scene, and the vehicles that they can name.

use std::collections::BTreeMap;

use pyo3::prelude::*;
use pyo3::types::PyDict;
use schemars::{JsonSchema, schema_for};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::json;
use trackbound::scene::{Model, Overrides, TrackOverrides, VehicleChoice, VehicleOverrides};
use trackbound::{Setting, Value};
use trackbound_io::BUILT_IN;
use trackbound_tools::{Disk, Error, load};

use crate::convert::{from_python, to_python};
use crate::failure::Outcome;

/// The options that name something, where the others give a value.
#[derive(Default, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Choices {
    /// A preset's name or a vehicle file's path, to use in place of each of the scene's vehicles.
    vehicle: Option<String>,
    /// Changes to the vehicles' settings, by keys such as `engine.power`.
    settings: BTreeMap<String, Value>,
    /// The name of the one curve to take from a track file that has several.
    curve: Option<String>,
}

pub struct SceneOptions {
    pub overrides: Overrides,
    pub curve: Option<String>,
}

impl SceneOptions {
    pub fn read(options: &Bound<PyDict>) -> Outcome<Self> {
        let known = [keys_of::<Choices>(), keys_of::<TrackOverrides>(), keys_of::<VehicleOverrides>()].concat();
        for key in options.keys() {
            let key = key.to_string();
            if !known.contains(&key) {
                return Err(trackbound::Error::unknown("option", &key, known.iter().map(String::as_str)).into());
            }
        }
        let Choices { vehicle, settings, curve } = part_of(options)?;
        let mut vehicles: VehicleOverrides = part_of(options)?;
        vehicles.vehicle = vehicle.map(|name| load::choose_vehicle(&Disk, &name)).transpose()?;
        vehicles.set = settings.into_iter().collect();
        let mut overrides = Overrides::default();
        overrides.track = part_of(options)?;
        overrides.vehicle = Some(vehicles);
        Ok(Self { overrides, curve })
    }
}

/// The names of a struct's fields.
fn keys_of<T: JsonSchema>() -> Vec<String> {
    let schema = schema_for!(T).to_value();
    schema["properties"].as_object().into_iter().flat_map(|properties| properties.keys().cloned()).collect()
}

/// Reads those of some `options` that are fields of one struct.
fn part_of<T: JsonSchema + DeserializeOwned>(options: &Bound<PyDict>) -> Outcome<T> {
    let part = PyDict::new(options.py());
    for key in keys_of::<T>() {
        if let Some(value) = options.get_item(&key)? {
            part.set_item(key, value)?;
        }
    }
    from_python("the options", &part)
}

/// The preset or the vehicle file that has this `name`.
pub fn model_named(name: &str) -> Outcome<Model> {
    match load::choose_vehicle(&Disk, name)? {
        VehicleChoice::Custom { model, .. } => Ok(model),
        _ => Ok(Model::preset(name).map_err(|error| Error::option("vehicle", error))?),
    }
}

#[pyfunction]
pub fn built_in_scenes() -> Vec<&'static str> {
    BUILT_IN.iter().map(|&(name, _)| name).collect()
}

#[pyfunction]
pub fn presets() -> Vec<&'static str> {
    Model::presets().collect()
}

#[pyfunction]
pub fn settings_of<'py>(py: Python<'py>, vehicle: &str) -> Outcome<Bound<'py, PyAny>> {
    let describe = |Setting { key, value, unit, range, choices, meaning, .. }: Setting| {
        json!({
            "key": key,
            "value": value,
            "unit": unit,
            "min": range.start(),
            "max": range.end(),
            "choices": choices,
            "meaning": meaning,
        })
    };
    to_python(py, &model_named(vehicle)?.list().into_iter().map(describe).collect::<Vec<_>>())
}
