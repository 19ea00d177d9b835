//! Reads the TOML files that are compiled into the crate, without serde. Users' files are for `trackbound-io`.

use std::collections::BTreeMap;

use toml::de::{DeTable, DeValue};

use super::Value;

/// The keys and values in the TOML `text` of a preset.
///
/// # Panics
/// If the file is broken. A test reads each of them.
pub(crate) fn preset_table(text: &'static str) -> BTreeMap<String, Value> {
    DeTable::parse(text).ok().and_then(|keys| table(keys.get_ref())).expect("a preset holds only settings")
}

fn table(keys: &DeTable<'_>) -> Option<BTreeMap<String, Value>> {
    keys.iter().map(|(key, item)| Some((key.to_string(), value(item.get_ref())?))).collect()
}

fn value(item: &DeValue<'_>) -> Option<Value> {
    Some(match item {
        DeValue::Boolean(flag) => Value::Flag(*flag),
        DeValue::Integer(number) => Value::Number(number.to_string().parse().ok()?),
        DeValue::Float(number) => Value::Number(number.as_str().parse().ok()?),
        DeValue::String(text) => Value::Text(text.to_string()),
        DeValue::Array(items) => Value::List(items.iter().map(|item| value(item.get_ref())).collect::<Option<_>>()?),
        DeValue::Table(keys) => Value::Table(table(keys)?),
        DeValue::Datetime(_) => return None,
    })
}
