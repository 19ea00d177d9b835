//! The controls and the events, which are declared from the core's own description of them.
//!
//! A field or a kind that has been released keeps its place. A new one goes last, and takes its room from the reserve.

use heck::{ToSnakeCase, ToUpperCamelCase};
use schemars::JsonSchema;
use serde_json::Value;
use trackbound::{coaster, grind, sim, vehicle};

use crate::header::{type_name, value_name};
use crate::model::*;

/// The module that these declarations are written to.
pub const MODULE: &str = "generated";
/// The size of the struct of the controls, in bytes.
const CONTROLS_SIZE: usize = 96;
/// The size of the struct of a vehicle's event, in bytes.
const VEHICLE_EVENT_SIZE: usize = 192;
/// The size of the struct of a train's or a grinder's event, in bytes.
const SMALL_EVENT_SIZE: usize = 96;

/// Declares items, in the order that a record of what has been released gives them.
struct Describer<'a> {
    api: &'a Api,
    record: &'a str,
    items: Vec<Item>,
}

/// Fills in the section of the controls and the events, so that it agrees with a `record` of what has been released.
pub fn add_to(api: &mut Api, record: &str) {
    let mut describer = Describer { api, record, items: Vec::new() };
    describer.add_controls();
    describer.add_event::<sim::Event>("Vehicle", VEHICLE_EVENT_SIZE);
    describer.add_event::<coaster::Event>("Train", SMALL_EVENT_SIZE);
    describer.add_event::<grind::Event>("Grinder", SMALL_EVENT_SIZE);
    let items = describer.items;
    let section = api.sections.iter_mut().find(|section| section.module == MODULE).expect("it has a section");
    section.docs = "Controls and events".to_owned();
    section.items = items;
}

/// The description in a `schema`, on one line and without Rust's links.
fn description(schema: &Value) -> String {
    let mut text = schema["description"].as_str().unwrap_or_default().replace('\n', " ").replace('−', "-");
    while let Some((before, link)) = text.split_once("](")
        && let Some((_, after)) = link.split_once(')')
    {
        text = format!("{before}{after}");
    }
    text.replace(['[', ']'], "")
}

/// The definition that a `schema` refers to with its name, if it refers to one.
fn referent<'a>(root: &'a Value, schema: &'a Value) -> Option<(&'a str, &'a Value)> {
    let name = schema["$ref"].as_str()?.strip_prefix("#/$defs/")?;
    Some((name, &root["$defs"][name]))
}

/// The names of the properties of a `schema`. Only its list of what is required has them in their order.
fn property_names(schema: &Value) -> impl Iterator<Item = &str> {
    schema["required"].as_array().into_iter().flatten().filter_map(Value::as_str)
}

/// Every variant of an enum's `schema`, with those of the enums that it holds.
fn variants<'a>(root: &'a Value, schema: &'a Value) -> Vec<&'a Value> {
    if schema["properties"]["type"].is_object() || schema["const"].is_string() {
        return vec![schema];
    }
    if let Some((_, definition)) = referent(root, schema) {
        return variants(root, definition);
    }
    let choices = ["oneOf", "anyOf"].into_iter().filter_map(|key| schema[key].as_array()).flatten();
    choices.flat_map(|choice| variants(root, choice)).collect()
}

impl Describer<'_> {
    fn add_controls(&mut self) {
        let root = schemars::schema_for!(vehicle::Controls).to_value();
        let field = |name: &str| {
            let schema = &root["properties"][name];
            Field { name: name.to_owned(), docs: description(schema), kind: self.kind_of(&root, schema) }
        };
        let fields = property_names(&root).map(field).collect();
        let docs = "What a player asks of a vehicle. A value out of range is clamped. One that is all zero is at rest.";
        self.add_struct(Struct { name: "Controls".to_owned(), docs: docs.to_owned(), fields }, CONTROLS_SIZE);
    }

    /// Adds an enum with each kind of the event `E` of a `subject`, and a struct of a `size` with the fields of them all.
    fn add_event<E: JsonSchema>(&mut self, subject: &str, size: usize) {
        let root = schemars::schema_for!(E).to_value();
        let noun = subject.to_snake_case();
        let kinds_name = format!("{subject}EventKind");
        let docs = "What happened, which says what other fields count. A later release may add kinds.".to_owned();
        let mut fields = vec![Field { name: "kind".to_owned(), docs, kind: Type::Enum(kinds_name.clone()) }];
        let id = format!("{subject}Id");
        if self.api.items().any(|item| matches!(item, Item::Alias(alias) if alias.name == id)) {
            let docs = format!("The {noun} that it happened to.");
            fields.push(Field { name: noun.clone(), docs, kind: Type::Named(id) });
        }

        let mut kinds: Vec<Documented> = Vec::new();
        for variant in variants(&root, &root) {
            let tag = variant["properties"]["type"]["const"].as_str().expect("an event is tagged with its type");
            kinds.push(Documented { name: tag.to_upper_camel_case(), docs: description(variant) });
            let holder = referent(&root, variant).map_or(variant, |(_, definition)| definition);
            for name in property_names(holder).filter(|&name| name != "type") {
                let schema = &holder["properties"][name];
                let docs = format!("For `{tag}`: {}", description(schema));
                let field = Field { name: name.to_owned(), docs, kind: self.kind_of(&root, schema) };
                merge(&mut fields, field);
            }
        }
        let docs = format!("The kind of something that happened to a {noun}.");
        self.add_enum(Enum { name: kinds_name, docs, values: kinds });
        let docs =
            format!("Something that happened to a {noun} in a tick. A field that its kind does not use is zero.");
        self.add_struct(Struct { name: format!("{subject}Event"), docs, fields }, size);
    }

    /// The type of a field that has this `schema`. If that is an enum, it is declared.
    fn kind_of(&mut self, root: &Value, schema: &Value) -> Type {
        let (name, schema) = referent(root, schema).unwrap_or(("", schema));
        let number = |name: &str| Type::number(name).expect("this is a kind of number");
        match (schema["type"].as_str(), schema["format"].as_str()) {
            (Some("boolean"), _) => Type::Flag,
            (Some("integer"), _) => number("i32"),
            (Some("number"), Some("float")) => number("f32"),
            (Some("number"), _) => number("f64"),
            (Some("array"), _) => Type::Named("Vec3".to_owned()),
            _ => {
                let value = |value: &Value| Documented {
                    name: value["const"].as_str().unwrap_or_default().to_upper_camel_case(),
                    docs: description(value),
                };
                let values = variants(root, schema).into_iter().map(value).collect();
                // The core's names are short, and some would be those of an engine's own types.
                let name = format!("Event{name}");
                self.add_enum(Enum { name: name.clone(), docs: description(schema), values });
                Type::Enum(name)
            }
        }
    }

    /// Where a line with this `start` is in the record. What has not been released comes after all that has.
    fn place_in_record(&self, start: &str) -> usize {
        self.record.lines().position(|line| line.starts_with(start)).unwrap_or(usize::MAX)
    }

    fn add_enum(&mut self, mut own: Enum) {
        if !self.items.iter().any(|item| matches!(item, Item::Enum(known) if known.name == own.name)) {
            own.values.sort_by_key(|value| self.place_in_record(&format!("{} ", value_name(&own.name, &value.name))));
            self.items.push(Item::Enum(own));
        }
    }

    /// Adds a struct, with a reserve that brings it to a `size`.
    fn add_struct(&mut self, mut own: Struct, size: usize) {
        own.fields.sort_by_key(|field| self.place_in_record(&format!("{}.{} ", type_name(&own.name), field.name)));
        let room = size.checked_sub(self.api.offsets(&own.fields).1).expect("the struct's reserve is used up");
        let kind = Type::Reserved(room / size_of::<u32>());
        own.fields.push(Field { name: "reserved".to_owned(), docs: String::new(), kind });
        self.items.push(Item::Struct(own));
    }
}

/// Adds a `field` to those of an event, unless another kind of event has given it one of that name.
fn merge(fields: &mut Vec<Field>, field: Field) {
    let Some(known) = fields.iter_mut().find(|known| known.name == field.name) else { return fields.push(field) };
    let meaning = field.docs.split_once(": ").map_or("", |(_, meaning)| meaning);
    match known.docs.strip_suffix(&format!(": {meaning}")) {
        Some(kinds) => known.docs = format!("{kinds}, {}", field.docs.trim_start_matches("For ")),
        None => known.docs += &format!(" {}", field.docs),
    }
    assert!(
        known.kind == field.kind || (known.kind.is_real() && field.kind.is_real()),
        "`{}` has two types",
        field.name
    );
}

/// The source of the generated module of the library.
pub fn rust(api: &Api) -> String {
    let mut text =
        "//! This file is generated from the core's controls and events by `cargo run -p trackbound-c-generator`.\n\n\
                    use trackbound::vehicle;\n\nuse super::math::*;\nuse crate::boundary::*;\n"
            .to_owned();
    for item in api.sections.iter().filter(|section| section.module == MODULE).flat_map(|section| &section.items) {
        match item {
            Item::Enum(own) => {
                let values: String = own.values.iter().map(|value| format!("    {},\n", value.name)).collect();
                text += &format!("\n#[apply(choice)]\npub enum {} {{\n{values}}}\n", own.name);
            }
            Item::Struct(own) if own.name == "Controls" => text += &(rust_struct(own, "flat") + &conversions(own)),
            Item::Struct(own) => text += &rust_struct(own, "event"),
            _ => {}
        }
    }
    text
}

fn rust_struct(own: &Struct, attribute: &str) -> String {
    let field = |field: &Field| {
        let kind = match &field.kind {
            Type::Number(number) => number.rust.to_owned(),
            Type::Enum(name) => format!("Choice<{name}>"),
            Type::Named(name) => name.clone(),
            Type::Reserved(words) => format!("Reserved<{words}>"),
            _ => "Flag".to_owned(),
        };
        format!("    pub {}: {kind},\n", field.name)
    };
    format!(
        "\n#[apply({attribute})]\npub struct {} {{\n{}}}\n",
        own.name,
        own.fields.iter().map(field).collect::<String>()
    )
}

/// The methods that turn the interface's `controls` into the core's, and back.
fn conversions(controls: &Struct) -> String {
    let mut to_core = String::new();
    let mut from_core = String::new();
    for Field { name, kind, .. } in controls.fields.iter().filter(|field| !matches!(field.kind, Type::Reserved(_))) {
        let (there, back) = match kind {
            Type::Flag => (".get()", ".into()"),
            real if real.is_real() => ("", ""),
            _ => (".signum() as i8", ".into()"),
        };
        to_core += &format!("        controls.{name} = self.{name}{there};\n");
        from_core += &format!("            {name}: controls.{name}{back},\n");
    }
    format!(
        "\nimpl Controls {{\n    pub fn get(&self) -> vehicle::Controls {{\n        let mut controls = vehicle::Controls::default();\n\
         {to_core}        controls\n    }}\n\n    pub fn of(controls: vehicle::Controls) -> Self {{\n        Self {{\n\
         {from_core}            ..Flat::ZERO\n        }}\n    }}\n}}\n"
    )
}
