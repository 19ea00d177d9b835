//! A signal for each kind of event, and a table of how an event's fields become its arguments.

use schemars::JsonSchema;
use serde_json::Value;

use crate::class::{Class, doc};

/// Godot names a signal in the past tense, and a class's signals, methods and properties must all differ in name.
const SIGNAL_NAMES: [(&str, &str); 10] = [
    ("bump", "bumped"),
    ("finish", "finished"),
    ("hull_strike", "hull_struck"),
    ("lap", "lap_completed"),
    ("respawn", "respawned"),
    ("sector", "sector_completed"),
    ("shift", "shifted"),
    ("short_cut", "short_cut_taken"),
    ("start", "race_started"),
    ("wrong_way", "wrong_way_changed"),
];
const NODE: &str = "Option<Gd<Node3D>>";

/// One of a signal's arguments.
struct Argument<'a> {
    name: &'a str,
    /// The variant of the addon's `Kind` that says how to read the argument from an event.
    kind: &'static str,
    rust_type: &'static str,
    meaning: &'a str,
}

impl Class {
    /// Adds a signal for each variant of the event `E`, and a table of them that has this `name`.
    pub fn with_signals<E: JsonSchema>(mut self, name: &str) -> Self {
        let root = schemars::schema_for!(E).to_value();
        self.items += &format!("pub const {name}: &[Signal] = &[");
        for variant in variants(&root, &root) {
            self.add_signal(&root, variant);
        }
        self.items += "];\n";
        self
    }

    fn add_signal(&mut self, root: &Value, variant: &Value) {
        let event = variant["properties"]["type"]["const"].as_str().expect("an event is tagged with its type");
        let signal = SIGNAL_NAMES.iter().find(|(old, _)| *old == event).map_or(event, |(_, new)| new);
        let mut help = variant["description"].as_str().unwrap_or_default().to_owned();
        let mut parameters = String::new();
        let mut kinds = String::new();
        for Argument { name, kind, rust_type, meaning } in arguments(root, variant) {
            if !meaning.is_empty() {
                help += &format!(" `{name}`: {meaning}");
            }
            parameters += &format!("{name}: {rust_type},");
            kinds += &format!("({name:?}, Kind::{kind}),");
        }
        self.methods += &format!("{} #[signal] fn {signal}({parameters});\n", doc(&help));
        self.items += &format!("Signal {{ event: {event:?}, name: {signal:?}, arguments: &[{kinds}] }},\n");
    }
}

/// The name of the definition that a `schema` refers to.
fn reference(schema: &Value) -> Option<&str> {
    schema["$ref"].as_str()?.strip_prefix("#/$defs/")
}

/// Every tagged variant of an enum's `schema`, with those of the enums that it holds.
fn variants<'a>(root: &'a Value, schema: &'a Value) -> Vec<&'a Value> {
    if schema["properties"]["type"].is_object() {
        return vec![schema];
    }
    if let Some(name) = reference(schema) {
        return variants(root, &root["$defs"][name]);
    }
    let choices = ["oneOf", "anyOf"].into_iter().filter_map(|key| schema[key].as_array()).flatten();
    choices.flat_map(|choice| variants(root, choice)).collect()
}

/// The arguments of a `variant`'s signal, in the order of its fields.
fn arguments<'a>(root: &'a Value, variant: &'a Value) -> Vec<Argument<'a>> {
    let fields = match reference(variant) {
        Some("ZoneId") => return vec![Argument { name: "zone", kind: "Zone", rust_type: NODE, meaning: "" }],
        Some(name) => &root["$defs"][name],
        None => variant,
    };
    let argument = |name: &'a str| {
        let field = &fields["properties"][name];
        let (kind, rust_type) = match (name, field["type"].as_str()) {
            ("other", _) => ("Other", NODE),
            ("section", _) => ("Section", NODE),
            ("track", _) => ("Track", NODE),
            (_, Some("array")) => ("Vector", "Vector3"),
            (_, Some("boolean")) => ("Flag", "bool"),
            (_, Some("integer")) => ("Integer", "i64"),
            (_, Some("number")) => ("Number", "f64"),
            _ => ("Word", "GString"),
        };
        let is_node = rust_type == NODE;
        Argument { name, kind, rust_type, meaning: field["description"].as_str().filter(|_| !is_node).unwrap_or("") }
    };
    let names = fields["required"].as_array().into_iter().flatten().filter_map(Value::as_str);
    names.filter(|name| *name != "type").map(argument).collect()
}
