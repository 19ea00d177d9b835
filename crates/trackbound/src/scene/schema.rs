//! JSON Schemas of the scene file and the vehicle file, for an editor to complete and check them by.

use schemars::generate::SchemaSettings;
use schemars::transform::RecursiveTransform;
use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde_json::{Value as Json, json};

use super::{Model, Point, Scene};
use crate::coaster::{Comfort, TrainSettings};
use crate::grind::GrindSettings;
use crate::setting::list;
use crate::vehicle::Settings;
use crate::{Setting, Value};

/// The JSON Schema of the scene file, as text.
pub fn scene_schema() -> String {
    let settings = SchemaSettings::draft07().with_transform(RecursiveTransform(tidy));
    format!("{:#}\n", settings.into_generator().into_root_schema_for::<Scene>().to_value())
}

/// The JSON Schema of the vehicle file, as text.
pub fn vehicle_schema() -> String {
    let mut schema = of_model(&mut SchemaGenerator::default()).to_value();
    schema["$schema"] = json!(SchemaSettings::draft07().meta_schema);
    schema["title"] = "Vehicle".into();
    schema["properties"]["format"] = json!({ "description": "The version of the format.", "const": 1 });
    schema["properties"]["preset"] = of_preset(&mut SchemaGenerator::default()).to_value();
    format!("{schema:#}\n")
}

/// Takes nulls, defaults, number formats and doc links out of a schema. TOML has no null, and a file's author has no
/// use for links into the library's pages.
fn tidy(schema: &mut Schema) {
    let Some(keys) = schema.as_object_mut() else { return };
    keys.retain(|key, value| key != "format" && key != "default" || value.is_object() && key == "format");
    if let Some(Json::Array(types)) = keys.get_mut("type") {
        types.retain(|kind| kind != "null");
    }
    if let Some(Json::Array(choices)) = keys.get_mut("anyOf") {
        choices.retain(|choice| choice["type"] != "null");
    }
    if let Some(Json::String(text)) = keys.get_mut("description") {
        let parts = text
            .split("](")
            .enumerate()
            .map(|(index, part)| part.split_once(')').filter(|_| index > 0).map_or(part, |link| link.1));
        *text = parts.collect::<String>().replace("[`", "`").replace("`]", "`").replace('\n', " ");
    }
}

/// The schema of a track's `points`, each of which may be only its three numbers.
pub(super) fn of_points(generator: &mut SchemaGenerator) -> Schema {
    let point = [<[f64; 3]>::json_schema(generator), generator.subschema_for::<Point>()];
    json_schema!({ "type": "array", "items": { "anyOf": point } })
}

pub(super) fn of_preset(_: &mut SchemaGenerator) -> Schema {
    json_schema!({ "description": "What it starts from.", "enum": Model::presets().collect::<Vec<_>>() })
}

/// The schema of a vehicle's `set`: every setting of a free vehicle or of a train.
pub(super) fn of_model(_: &mut SchemaGenerator) -> Schema {
    let with_every_part =
        Settings::grip().with_thrusters(vec![Default::default()]).with_trailers(vec![Default::default()]);
    of_settings([with_every_part.list(), TrainSettings::default().list()].concat())
}

pub(super) fn of_train(_: &mut SchemaGenerator) -> Schema {
    of_settings(TrainSettings::default().list())
}

pub(super) fn of_grind(_: &mut SchemaGenerator) -> Schema {
    of_settings(list(&GrindSettings::default()))
}

pub(super) fn of_comfort(_: &mut SchemaGenerator) -> Schema {
    of_settings(list(&Comfort::standard()))
}

fn of_settings(settings: Vec<Setting>) -> Schema {
    let keyed: Vec<(Vec<&str>, &Setting)> =
        settings.iter().map(|setting| (setting.key.split('.').collect(), setting)).collect();
    group(&keyed, 0).try_into().unwrap_or_default()
}

/// The schema of a table of `settings`, whose keys are the same up to a `depth`. A key with a dot in it, in quotes, is
/// let pass.
fn group(settings: &[(Vec<&str>, &Setting)], depth: usize) -> Json {
    let mut table = json!({
        "type": "object",
        "properties": {},
        "patternProperties": { "\\.": true },
        "additionalProperties": false,
    });
    for inner in settings.chunk_by(|a, b| a.0[depth] == b.0[depth]) {
        let (path, setting) = &inner[0];
        if path[depth] == "0" {
            // Wheels, thrusters or trailers may be a list of them, or a table that changes them all, or one by its number.
            let one = group(inner, depth + 1);
            let mut all = group(inner, depth + 1);
            all["patternProperties"]["^[0-9]+$"] = json!({ "type": "object" });
            return json!({ "anyOf": [{ "type": "array", "items": one }, all] });
        }
        table["properties"][path[depth]] =
            if path.len() > depth + 1 { group(inner, depth + 1) } else { single(setting) };
    }
    table
}

/// The schema of one setting, with its range and its description.
fn single(setting: &Setting) -> Json {
    let number = json!({ "type": "number", "minimum": setting.range.start(), "maximum": setting.range.end() });
    let mut schema = match &setting.value {
        Value::Flag(_) => json!({ "type": "boolean" }),
        Value::Number(_) => number,
        Value::Text(_) => json!({ "enum": setting.choices }),
        _ => json!({ "type": ["array", "object"] }),
    };
    let unit = if setting.unit.is_empty() { String::new() } else { format!(" In {}.", setting.unit) };
    schema["description"] = format!("{}{unit}", setting.meaning).into();
    schema
}
