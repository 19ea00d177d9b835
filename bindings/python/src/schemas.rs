//! The JSON Schema that the package's `descriptions.py` is generated from.

use pyo3::prelude::*;
use schemars::JsonSchema;
use schemars::generate::SchemaSettings;
use trackbound::scene::{TrackOverrides, VehicleOverrides};
use trackbound::vehicle::Controls;
use trackbound::{coaster, sim};
use trackbound_tools::state::{TrainState, VehicleState};

use crate::options::Choices;

/// The schema of each type that Python gives or is given, by its name.
#[pyfunction]
pub fn schema() -> String {
    let mut generator = SchemaSettings::draft07().into_generator();
    generator.subschema_for::<(Choices, TrackOverrides, VehicleOverrides, trackbound_env::Options, Controls)>();
    let mut definitions = generator.take_definitions(true);

    let mut generator = SchemaSettings::draft07().for_serialize().into_generator();
    // Several types are called `Event`, so these two are given names of their own.
    let events = [
        ("VehicleEvent", sim::Event::json_schema(&mut generator)),
        ("TrainEvent", coaster::Event::json_schema(&mut generator)),
    ];
    generator.subschema_for::<(VehicleState, TrainState)>();
    definitions.extend(generator.take_definitions(true));
    definitions.extend(events.map(|(name, schema)| (name.to_owned(), schema.to_value())));
    serde_json::Value::from(definitions).to_string()
}
