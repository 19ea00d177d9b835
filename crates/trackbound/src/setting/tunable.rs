//! How each kind of setting is read, checked and described.

use glam::Vec3;

use super::value::{Setting, Value};
use crate::Error;
use crate::error::{Allowed, refuse_unknown_format};

/// What [`settings!`](super::settings) knows of a field.
pub(crate) struct Rule {
    /// The field's range and unit in files.
    pub allowed: Allowed,
    /// The field's doc comment.
    pub meaning: &'static str,
}

impl Rule {
    /// The rule of a field with no number of its own.
    pub const NONE: Self = Self { allowed: Allowed(0.0..=1.0, ""), meaning: "" };

    /// How many of the unit in files make one of the unit in code.
    fn scale(&self) -> f64 {
        if self.allowed.1 == "degrees" { 1.0_f64.to_degrees() } else { 1.0 }
    }

    fn describe(&self, key: &str, value: Value) -> Setting {
        let Allowed(range, unit) = self.allowed.clone();
        Setting { key: key.to_owned(), value, unit, range, choices: &[], meaning: self.meaning.trim() }
    }
}

/// A setting, or a group of them.
pub(crate) trait Tunable {
    /// The words that the setting may be.
    const CHOICES: &[&str] = &[];

    /// Sets what is at the dotted `key` inside this setting, or all of it if `key` is empty.
    fn assign(&mut self, key: &str, value: &Value, rule: &Rule) -> Result<(), Error>;

    /// Refuses a value that its `rule` does not allow.
    fn verify(&self, rule: &Rule) -> Result<(), Error>;

    /// The value as a file would give it, or `None` for a group.
    fn value(&self, _: &Rule) -> Option<Value> {
        None
    }

    /// Adds every setting inside this one to `all`. This one's own name is `key`.
    fn describe(&self, key: &str, rule: &Rule, all: &mut Vec<Setting>) {
        if let Some(value) = self.value(rule) {
            all.push(Setting { choices: Self::CHOICES, ..rule.describe(key, value) });
        }
    }
}

/// Sets what is at `key` in a `group`, unless the result fails its `check`.
pub(crate) fn change<T: Tunable + Clone>(
    group: &mut T,
    key: &str,
    value: &Value,
    check: fn(&T) -> Result<(), Error>,
) -> Result<(), Error> {
    let mut changed = group.clone();
    changed.assign(key, value, &Rule::NONE)?;
    check(&changed)?;
    *group = changed;
    Ok(())
}

/// Every setting in a `group`, with its dotted key.
pub(crate) fn list(group: &impl Tunable) -> Vec<Setting> {
    let mut all = Vec::new();
    group.describe("", &Rule::NONE, &mut all);
    all
}

/// Refuses a vehicle file's `format`, if this release cannot read it.
pub(crate) fn check_format(format: Option<Value>) -> Result<(), Error> {
    /// The newest version of the vehicle file's format.
    const FORMAT: u32 = 1;

    match format {
        None => Ok(()),
        Some(Value::Number(format)) if f64::from(format as u32) == format => {
            refuse_unknown_format(format as u32, FORMAT)
        }
        Some(other) => Err(wrong_kind("a whole number", &other).within("format")),
    }
}

/// An error for a `value` that is not of the `expected` kind.
pub(crate) fn wrong_kind(expected: &str, value: &Value) -> Error {
    let found = match value {
        Value::List(items) => format!("a list of {}", items.len()),
        Value::Table(_) => "a table".to_owned(),
        _ => value.to_string().chars().take(80).collect(),
    };
    Error::invalid(format!("expected {expected}, but found {found}"))
}

/// Refuses a key that goes on inside a setting that has no parts.
pub(crate) fn no_parts(key: &str) -> Result<(), Error> {
    if key.is_empty() { Ok(()) } else { Err(Error::unknown("part of this setting", key, [])) }
}

/// The first name of a dotted key, and the rest.
pub(crate) fn split(key: &str) -> (&str, &str) {
    key.split_once('.').unwrap_or((key, ""))
}

/// The dotted key of `name` within `group`.
pub(crate) fn join(group: &str, name: &str) -> String {
    if group.is_empty() { name.to_owned() } else { format!("{group}.{name}") }
}

/// Sets a whole group from a table. What is said of one wheel comes last, to win over what is said of them all.
pub(crate) fn assign_table(group: &mut impl Tunable, value: &Value) -> Result<(), Error> {
    let Value::Table(table) = value else { return Err(wrong_kind("a table of settings", value)) };
    let mut entries: Vec<_> = table.iter().collect();
    entries.sort_by_key(|(key, _)| key.split('.').filter(|name| name.parse::<usize>().is_ok()).count());
    entries.into_iter().try_for_each(|(key, value)| group.assign(key, value, &Rule::NONE))
}

impl Tunable for f32 {
    fn assign(&mut self, key: &str, value: &Value, rule: &Rule) -> Result<(), Error> {
        let mut wide = 0.0_f64;
        wide.assign(key, value, rule)?;
        *self = wide as f32;
        Ok(())
    }

    fn verify(&self, rule: &Rule) -> Result<(), Error> {
        // A limit that has been through `f32` may have been rounded to just outside the range.
        let limits = [rule.allowed.0.start(), rule.allowed.0.end()].map(|limit| (limit / rule.scale()) as f32);
        if limits.contains(self) { Ok(()) } else { rule.allowed.admit(f64::from(*self) * rule.scale()) }
    }

    fn value(&self, rule: &Rule) -> Option<Value> {
        Some(Value::Number(f64::from(*self) * rule.scale()))
    }
}

impl Tunable for f64 {
    fn assign(&mut self, key: &str, value: &Value, rule: &Rule) -> Result<(), Error> {
        no_parts(key)?;
        let &Value::Number(number) = value else { return Err(wrong_kind("a number", value)) };
        rule.allowed.admit(number)?;
        *self = number / rule.scale();
        Ok(())
    }

    fn verify(&self, rule: &Rule) -> Result<(), Error> {
        rule.allowed.admit(self * rule.scale())
    }

    fn value(&self, rule: &Rule) -> Option<Value> {
        Some(Value::Number(self * rule.scale()))
    }
}

impl Tunable for u32 {
    fn assign(&mut self, key: &str, value: &Value, rule: &Rule) -> Result<(), Error> {
        no_parts(key)?;
        let &Value::Number(number) = value else { return Err(wrong_kind("a whole number", value)) };
        rule.allowed.admit(number)?;
        *self = number as u32;
        if f64::from(*self) == number { Ok(()) } else { Err(wrong_kind("a whole number", value)) }
    }

    fn verify(&self, rule: &Rule) -> Result<(), Error> {
        rule.allowed.admit((*self).into())
    }

    fn value(&self, _: &Rule) -> Option<Value> {
        Some(Value::Number((*self).into()))
    }
}

impl Tunable for bool {
    fn assign(&mut self, key: &str, value: &Value, _: &Rule) -> Result<(), Error> {
        no_parts(key)?;
        let &Value::Flag(flag) = value else { return Err(wrong_kind("true or false", value)) };
        *self = flag;
        Ok(())
    }

    fn verify(&self, _: &Rule) -> Result<(), Error> {
        Ok(())
    }

    fn value(&self, _: &Rule) -> Option<Value> {
        Some(Value::Flag(*self))
    }
}

impl Tunable for Vec3 {
    fn assign(&mut self, key: &str, value: &Value, rule: &Rule) -> Result<(), Error> {
        if let Some(axis) = ["x", "y", "z"].iter().position(|&name| name == key) {
            return self[axis].assign("", value, rule);
        }
        no_parts(key)?;
        match value {
            Value::List(parts) if parts.len() == 3 => (0..3).try_for_each(|i| self[i].assign("", &parts[i], rule)),
            Value::Table(parts) => parts.iter().try_for_each(|(axis, part)| self.assign(axis, part, rule)),
            _ => Err(wrong_kind("three numbers, as in [0, 0.5, 0]", value)),
        }
    }

    fn verify(&self, rule: &Rule) -> Result<(), Error> {
        self.to_array().iter().try_for_each(|part| part.verify(rule))
    }

    fn value(&self, _: &Rule) -> Option<Value> {
        Some(Value::List(self.to_array().map(|part| Value::Number(part.into())).to_vec()))
    }
}

/// A key that starts with a number reaches one item, and any other key reaches them all. A list replaces them.
impl<T: Tunable + Default> Tunable for Vec<T> {
    fn assign(&mut self, key: &str, value: &Value, rule: &Rule) -> Result<(), Error> {
        let (first, rest) = split(key);
        match (first.parse::<usize>(), value) {
            (Ok(index), _) => {
                let cause = format!("there are only {} of these, counted from 0", self.len());
                let item = self.get_mut(index).ok_or_else(|| Error::invalid(cause));
                item.and_then(|item| item.assign(rest, value, rule)).map_err(|error| error.at_index(index))
            }
            (_, Value::List(items)) if key.is_empty() => {
                *self = items.iter().map(|_| T::default()).collect();
                items.iter().enumerate().try_for_each(|(index, item)| self.assign(&index.to_string(), item, rule))
            }
            _ if key.is_empty() && self.value(rule).is_some() => Err(wrong_kind("a list", value)),
            _ if key.is_empty() => assign_table(self, value),
            _ if self.is_empty() => Err(Error::invalid("this vehicle has none of these")),
            _ => self.iter_mut().try_for_each(|item| item.assign(key, value, rule)),
        }
    }

    fn verify(&self, rule: &Rule) -> Result<(), Error> {
        self.iter().enumerate().try_for_each(|(index, item)| item.verify(rule).map_err(|error| error.at_index(index)))
    }

    fn value(&self, rule: &Rule) -> Option<Value> {
        T::default().value(rule).map(|_| Value::List(self.iter().filter_map(|item| item.value(rule)).collect()))
    }

    fn describe(&self, key: &str, rule: &Rule, all: &mut Vec<Setting>) {
        match self.value(rule) {
            Some(value) => all.push(rule.describe(key, value)),
            None => {
                for (index, item) in self.iter().enumerate() {
                    item.describe(&join(key, &index.to_string()), rule, all);
                }
            }
        }
    }
}
