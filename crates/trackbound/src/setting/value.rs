//! A setting's value, as files and people see it.

use std::collections::BTreeMap;
use std::fmt;
use std::ops::RangeInclusive;

/// What a file or a flag can give a setting. Angles are in degrees.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(untagged, expecting = "a number, true or false, a list or a table")
)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub enum Value {
    /// A setting that is on or off.
    Flag(bool),
    /// A number, in the setting's unit.
    Number(f64),
    /// A word, which is one of the setting's choices.
    Text(String),
    /// The three parts of a vector, or a table for each wheel.
    List(Vec<Value>),
    /// Several settings of one group.
    Table(BTreeMap<String, Value>),
}

impl From<f64> for Value {
    fn from(number: f64) -> Self {
        Self::Number(number)
    }
}

impl From<bool> for Value {
    fn from(flag: bool) -> Self {
        Self::Flag(flag)
    }
}

impl From<&str> for Value {
    fn from(word: &str) -> Self {
        Self::Text(word.to_owned())
    }
}

/// Writes the value as it would be written in TOML.
impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Flag(flag) => write!(f, "{flag}"),
            Self::Number(number) if number.fract() == 0.0 && number.abs() < 1e12 => write!(f, "{number}"),
            Self::Number(number) => write!(f, "{}", *number as f32),
            Self::Text(text) => write!(f, "{text:?}"),
            Self::List(items) => write!(f, "[{}]", items.iter().map(Self::to_string).collect::<Vec<_>>().join(", ")),
            Self::Table(table) => {
                let entries: Vec<_> = table.iter().map(|(key, value)| format!("{key} = {value}")).collect();
                write!(f, "{{ {} }}", entries.join(", "))
            }
        }
    }
}

/// One setting, described for a person.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Setting {
    /// The setting's dotted name, such as `engine.power`.
    pub key: String,
    /// The setting's present value.
    pub value: Value,
    /// The unit of the value and the range. Empty for a pure number.
    pub unit: &'static str,
    /// The numbers that the setting accepts.
    pub range: RangeInclusive<f64>,
    /// The words that the setting accepts, if it is a word.
    pub choices: &'static [&'static str],
    /// What the setting does, in a sentence or two.
    pub meaning: &'static str,
}
