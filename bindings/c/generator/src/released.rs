//! The record of every symbol, layout and value that has been released. A line of it may be added, and never changed.

use crate::header::{declare, declare_result, parameters, type_name, value_name};
use crate::model::*;

/// A line for each fact about the interface that a compiled program depends on. Layouts are those of 64-bit systems.
fn facts(api: &Api) -> Vec<String> {
    let signature = |own: &Function| format!("{}({})", declare_result(own, "").trim(), parameters(own).join(", "));
    let mut facts = Vec::new();
    for item in api.items() {
        match item {
            Item::Alias(own) => facts.push(format!("{} is {}", type_name(&own.name), declare(&own.kind, "").trim())),
            Item::Callback(own) => facts.push(format!("{} is {}", type_name(&own.name), signature(own))),
            Item::Function(own) => facts.push(format!("{} is {}", own.name, signature(own))),
            Item::Handle(own) => facts.push(format!("{} is a handle", type_name(&own.name))),
            Item::Enum(own) => {
                let numbered = own.values.iter().zip(0..);
                facts.extend(numbered.map(|(it, number)| format!("{} is {number}", value_name(&own.name, &it.name))));
            }
            Item::Struct(own) => {
                let name = type_name(&own.name);
                let Layout { size, alignment } = api.layout(&Type::Named(own.name.clone()));
                facts.push(format!("{name} is {size} bytes, aligned to {alignment}"));
                for (field, offset) in own.fields.iter().zip(api.offsets(&own.fields).0) {
                    if !matches!(field.kind, Type::Reserved(_)) {
                        facts.push(format!("{name}.{} is {} at {offset}", field.name, declare(&field.kind, "").trim()));
                    }
                }
            }
        }
    }
    facts
}

/// The lines of a `record` that are no longer true.
pub fn broken<'a>(record: &'a str, api: &Api) -> Vec<&'a str> {
    let facts = facts(api);
    record.lines().filter(|line| !line.starts_with('#') && !facts.iter().any(|fact| fact == line)).collect()
}

/// A `record`, with a line for each fact that it lacks.
pub fn with_additions(record: &str, api: &Api) -> String {
    let additions = facts(api).into_iter().filter(|fact| !record.lines().any(|line| line == fact));
    record.lines().map(str::to_owned).chain(additions).map(|line| line + "\n").collect()
}
