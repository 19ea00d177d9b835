//! Godot's variants as the values of settings, and as the keys of a scene.

use godot::builtin::VariantType;
use godot::prelude::*;
use serde::de::DeserializeOwned;
use trackbound::{Error, Value};

/// An array or a dictionary may hold itself, so none is followed deeper than this.
const MOST_DEPTH: usize = 12;
/// No value may have more parts than this.
const MOST_PARTS: usize = 1_000_000;

/// A `variant` as a setting's value. A vector becomes a list of its numbers.
///
/// # Errors
/// If it holds something that no setting takes, or a number that is not finite.
pub fn to_value(variant: &Variant) -> Result<Value, Error> {
    read(variant, 0, &mut 0)
}

fn read(variant: &Variant, depth: usize, parts: &mut usize) -> Result<Value, Error> {
    *parts += 1;
    if depth > MOST_DEPTH || *parts > MOST_PARTS {
        return Err(Error::invalid("this is nested too deeply, or is too large"));
    }
    let numbers = |numbers: &[f32]| numbers.iter().map(|&part| number(part.into())).collect::<Result<_, _>>();
    match variant.get_type() {
        VariantType::BOOL => Ok(Value::Flag(variant.to())),
        VariantType::INT | VariantType::FLOAT => number(variant.try_to_relaxed().unwrap_or(f64::NAN)),
        VariantType::STRING | VariantType::STRING_NAME => Ok(Value::Text(variant.stringify().to_string())),
        VariantType::VECTOR2 => numbers(&variant.to::<Vector2>().to_array()).map(Value::List),
        VariantType::VECTOR3 => numbers(&variant.to::<Vector3>().to_array()).map(Value::List),
        VariantType::DICTIONARY => {
            let entry = |(key, value): (Variant, Variant)| {
                let key = key.stringify().to_string();
                let value = read(&value, depth + 1, parts).map_err(|error| error.within(&key))?;
                Ok((key, value))
            };
            variant.to::<AnyDictionary>().iter_shared().map(entry).collect::<Result<_, _>>().map(Value::Table)
        }
        other => {
            let no_use = |_| Error::invalid(format!("a value of the type {other:?} is of no use here"));
            let items = variant.try_to_relaxed::<AnyArray>().map_err(no_use)?;
            items.iter_shared().map(|item| read(&item, depth + 1, parts)).collect::<Result<_, _>>().map(Value::List)
        }
    }
}

fn number(number: f64) -> Result<Value, Error> {
    if number.is_finite() { Ok(Value::Number(number)) } else { Err(Error::invalid(format!("{number} is not finite"))) }
}

/// A setting's `value` as a variant. A list is an array, unless it `may_be_vector` and has two or three numbers.
pub fn from_value(value: &Value, may_be_vector: bool) -> Variant {
    match value {
        Value::Flag(flag) => flag.to_variant(),
        Value::Number(number) => number.to_variant(),
        Value::Text(text) => text.to_variant(),
        Value::List(items) => match items[..] {
            [Value::Number(x), Value::Number(y)] if may_be_vector => Vector2::new(x as f32, y as f32).to_variant(),
            [Value::Number(x), Value::Number(y), Value::Number(z)] if may_be_vector => {
                Vector3::new(x as f32, y as f32, z as f32).to_variant()
            }
            _ => items.iter().map(|item| from_value(item, true)).collect::<VarArray>().to_variant(),
        },
        Value::Table(table) => {
            let entries = table.iter().map(|(key, value)| (key.to_variant(), from_value(value, false)));
            entries.collect::<VarDictionary>().to_variant()
        }
        _ => Variant::nil(),
    }
}

/// The keys of one entry of a scene, such as a track or a zone.
#[derive(Default)]
pub struct Keys(VarDictionary);

impl Keys {
    /// Gives a `key` a `value`, if it `is_given`.
    pub fn set_if(&mut self, is_given: bool, key: &str, value: impl ToGodot) {
        if is_given {
            self.0.set(key, &value.to_variant());
        }
    }

    pub fn set(&mut self, key: &str, value: impl ToGodot) {
        self.set_if(true, key, value);
    }

    /// The entry that the keys describe, with some `more` laid over them.
    ///
    /// # Errors
    /// If a key is unknown, or has the wrong kind of value.
    pub fn into_entry<T: DeserializeOwned>(mut self, more: &VarDictionary) -> Result<T, Error> {
        for (key, value) in more.iter_shared() {
            self.0.set(&key.stringify(), &value);
        }
        let json = to_json(to_value(&self.0.to_variant())?);
        serde_path_to_error::deserialize(json).map_err(|error| Error::invalid(error.to_string()))
    }
}

/// A `value` as JSON, in which a whole number is an integer.
fn to_json(value: Value) -> serde_json::Value {
    match value {
        Value::Number(number) if f64::from(number as i32) == number => (number as i32).into(),
        Value::List(items) => items.into_iter().map(to_json).collect(),
        Value::Table(table) => table.into_iter().map(|(key, value)| (key, to_json(value))).collect(),
        other => serde_json::to_value(other).unwrap_or_default(),
    }
}
