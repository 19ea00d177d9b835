//! Reaches any setting by its key, from the one description that each setting has.

use glam::Vec3;

pub(super) use super::value::{Setting, Value};
use crate::Error;
use crate::error::Allowed;

/// What [`settings!`] knows of a field.
pub(super) struct Rule {
    pub allowed: Allowed,
    pub meaning: &'static str,
}

impl Rule {
    /// For a field with no number of its own.
    pub const NONE: Self = Self { allowed: Allowed(0.0..=1.0, ""), meaning: "" };

    /// How many of the unit in files make one of the unit in code.
    fn scale(&self) -> f64 {
        if self.allowed.1 == "degrees" { 1.0_f64.to_degrees() } else { 1.0 }
    }

    fn describe(&self, key: &str, value: Value) -> Setting {
        let Allowed(range, unit) = self.allowed.clone();
        Setting { key: key.to_owned(), value, unit, range, meaning: self.meaning.trim() }
    }
}

/// A setting, or a group of them.
pub(super) trait Tunable {
    /// Sets what is at the dotted `key` inside this, or all of it if `key` is empty.
    fn assign(&mut self, key: &str, value: &Value, rule: &Rule) -> Result<(), Error>;

    fn verify(&self, rule: &Rule) -> Result<(), Error>;

    /// As a file would give it. `None` for a group.
    fn value(&self, _: &Rule) -> Option<Value> {
        None
    }

    /// Adds every setting inside this to `all`. This one's own name is `key`.
    fn describe(&self, key: &str, rule: &Rule, all: &mut Vec<Setting>) {
        all.extend(self.value(rule).map(|value| rule.describe(key, value)));
    }
}

pub(super) fn wrong_kind(expected: &str, value: &Value) -> Error {
    let found = match value {
        Value::List(items) => format!("a list of {}", items.len()),
        Value::Table(_) => "a table".to_owned(),
        _ => value.to_string().chars().take(80).collect(),
    };
    Error::invalid(format!("expected {expected}, but found {found}"))
}

/// Refuses a key that goes on inside a setting that has no parts.
pub(super) fn no_parts(key: &str) -> Result<(), Error> {
    if key.is_empty() { Ok(()) } else { Err(Error::unknown("part of this setting", key, [])) }
}

/// The first name of a dotted key, and the rest.
pub(super) fn split(key: &str) -> (&str, &str) {
    key.split_once('.').unwrap_or((key, ""))
}

pub(super) fn join(group: &str, name: &str) -> String {
    if group.is_empty() { name.to_owned() } else { format!("{group}.{name}") }
}

/// Sets a whole group from a table. What is said of one wheel comes last, to win over what is said of them all.
pub(super) fn assign_table(group: &mut impl Tunable, value: &Value) -> Result<(), Error> {
    let Value::Table(table) = value else { return Err(wrong_kind("a table of settings", value)) };
    let mut entries: Vec<_> = table.iter().collect();
    entries.sort_by_key(|(key, _)| key.split('.').any(|name| name.parse::<usize>().is_ok()));
    entries.into_iter().try_for_each(|(key, value)| group.assign(key, value, &Rule::NONE))
}

impl Tunable for f32 {
    fn assign(&mut self, key: &str, value: &Value, rule: &Rule) -> Result<(), Error> {
        no_parts(key)?;
        let &Value::Number(number) = value else { return Err(wrong_kind("a number", value)) };
        rule.allowed.admit(number)?;
        *self = (number / rule.scale()) as f32;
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
            None => self.iter().enumerate().for_each(|(i, item)| item.describe(&join(key, &i.to_string()), rule, all)),
        }
    }
}

/// Declares a group of settings. Each field is written once: its meaning, type, default, `with_*` method and, for a
/// number, its range and unit in files. From that come the struct, its docs, its checks and its keys.
macro_rules! settings {
    (@unit "") => { "" };
    (@unit "degrees") => { " In radians here, and degrees in files." };
    (@unit $unit:tt) => { concat!(" In ", $unit, ".") };
    (@rule [$($meaning:literal)+]) => { Rule { meaning: concat!($($meaning),+), ..Rule::NONE } };
    (@rule [$($meaning:literal)+] $range:expr, $unit:tt) => {
        Rule { allowed: $crate::error::Allowed($range, $unit), meaning: concat!($($meaning),+) }
    };
    ($(
        $(#[$attribute:meta])*
        pub struct $group:ident {$(
            $(#[doc = $meaning:literal])+
            $field:ident / $with:ident: $kind:ty = $default:expr $(, $range:expr, $unit:tt)?;
        )+}
    )+) => {$(
        $(#[$attribute])*
        #[derive(Clone, Debug, PartialEq)]
        #[non_exhaustive]
        pub struct $group {$(
            $(#[doc = $meaning])+
            $(#[doc = settings!(@unit $unit)])?
            pub $field: $kind,
        )+}

        impl Default for $group {
            fn default() -> Self {
                Self { $($field: $default),+ }
            }
        }

        impl $group {$(
            #[doc = concat!("Sets [`", stringify!($field), "`](Self::", stringify!($field), ").")]
            #[must_use]
            pub fn $with(mut self, $field: $kind) -> Self {
                self.$field = $field;
                self
            }
        )+}

        const _: () = {
            use $crate::Error;
            use $crate::vehicle::settings::tunable::{Rule, Setting, Tunable, Value, assign_table, join, split};

            impl Tunable for $group {
                fn assign(&mut self, key: &str, value: &Value, _: &Rule) -> Result<(), Error> {
                    let (name, rest) = split(key);
                    let outcome = match name {
                        "" if key.is_empty() => return assign_table(self, value),
                        $(stringify!($field) => {
                            self.$field.assign(rest, value, &settings!(@rule [$($meaning)+] $($range, $unit)?))
                        })+
                        _ => {
                            let mut all = Vec::new();
                            self.describe("", &Rule::NONE, &mut all);
                            Err(Error::unknown("setting", key, all.iter().map(|setting| setting.key.as_str())))
                        }
                    };
                    outcome.map_err(|error| error.within(name))
                }

                fn verify(&self, _: &Rule) -> Result<(), Error> {
                    $(self.$field
                        .verify(&settings!(@rule [$($meaning)+] $($range, $unit)?))
                        .map_err(|error| error.within(stringify!($field)))?;)+
                    Ok(())
                }

                fn describe(&self, key: &str, _: &Rule, all: &mut Vec<Setting>) {
                    $(let rule = settings!(@rule [$($meaning)+] $($range, $unit)?);
                    self.$field.describe(&join(key, stringify!($field)), &rule, all);)+
                }
            }
        };
    )+};
}
pub(super) use settings;

/// Declares a setting that is one of a few words.
macro_rules! words {
    ($(#[$attribute:meta])* pub enum $name:ident { $($(#[$each:meta])* $variant:ident = $word:literal,)+ }) => {
        $(#[$attribute])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
        #[non_exhaustive]
        pub enum $name { $($(#[$each])* $variant,)+ }

        const _: () = {
            use $crate::Error;
            use $crate::vehicle::settings::tunable::{Rule, Tunable, Value, no_parts, wrong_kind};

            impl Tunable for $name {
                fn assign(&mut self, key: &str, value: &Value, _: &Rule) -> Result<(), Error> {
                    no_parts(key)?;
                    let Value::Text(word) = value else { return Err(wrong_kind(&[$($word),+].join(" or "), value)) };
                    *self = match word.as_str() {
                        $($word => Self::$variant,)+
                        _ => return Err(Error::unknown("choice", word, [$($word),+])),
                    };
                    Ok(())
                }

                fn verify(&self, _: &Rule) -> Result<(), Error> {
                    Ok(())
                }

                fn value(&self, _: &Rule) -> Option<Value> {
                    Some(Value::Text(match self { $(Self::$variant => $word,)+ }.to_owned()))
                }
            }
        };
    };
}
pub(super) use words;
