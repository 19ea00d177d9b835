//! The macros that declare settings.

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
            use $crate::setting::{Rule, Setting, Tunable, Value, assign_table, join, split};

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
pub(crate) use settings;

/// Declares a setting that is one of a few words.
macro_rules! words {
    ($(#[$attribute:meta])* pub enum $name:ident { $($(#[$each:meta])* $variant:ident = $word:literal,)+ }) => {
        $(#[$attribute])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
        #[non_exhaustive]
        pub enum $name { $($(#[$each])* $variant,)+ }

        const _: () = {
            use $crate::Error;
            use $crate::setting::{Rule, Tunable, Value, no_parts, wrong_kind};

            impl Tunable for $name {
                const CHOICES: &[&str] = &[$($word),+];

                fn assign(&mut self, key: &str, value: &Value, _: &Rule) -> Result<(), Error> {
                    no_parts(key)?;
                    let Value::Text(word) = value else { return Err(wrong_kind(&Self::CHOICES.join(" or "), value)) };
                    *self = match word.as_str() {
                        $($word => Self::$variant,)+
                        _ => return Err(Error::unknown("choice", word, Self::CHOICES.iter().copied())),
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
pub(crate) use words;
