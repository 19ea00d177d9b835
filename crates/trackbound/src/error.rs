//! Why something could not be built, and which field is at fault.

use std::fmt;
use std::ops::RangeInclusive;

/// A refusal to build a track, a vehicle or a scene.
///
/// It names the field at fault as a [path](Error::path), which a file reader can turn into a line number.
#[derive(Clone, Debug, PartialEq)]
pub struct Error {
    path: Vec<Key>,
    cause: Cause,
}

/// One step on the way to a field: `track[0].width` is a name, an index and a name.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Key {
    /// A field of a table.
    Name(String),
    /// An item of a list, counted from 0.
    Index(usize),
}

impl fmt::Display for Key {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Name(name) => name.fmt(f),
            Self::Index(index) => index.fmt(f),
        }
    }
}

/// What was wrong with a field.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
#[expect(missing_docs, reason = "each variant's summary says what its fields are")]
pub enum Cause {
    /// A number that is NaN or infinite.
    NotFinite(f64),
    /// A `value` that is not from `least` to `most`. All three are in the `unit` that files use.
    OutOfRange { value: f64, least: f64, most: f64, unit: &'static str },
    /// A `name` that refers to nothing, `what` it should have named, and the `nearest` that would have.
    Unknown { what: &'static str, name: String, nearest: Option<String> },
    /// More of `what` than the `limit` that the library is made for.
    TooLarge { what: &'static str, limit: usize },
    /// A file whose version was `found` to be none up to the `newest` that this release reads.
    Format { found: u32, newest: u32 },
    /// Values that are each in range, but make no sense together.
    Invalid(String),
}

impl fmt::Display for Cause {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NotFinite(value) => write!(f, "{value} is not a finite number"),
            Self::OutOfRange { value, least, most, unit } => {
                write!(f, "{} is outside the range {} to {}", as_typed(*value), as_typed(*least), as_typed(*most))?;
                if unit.is_empty() { Ok(()) } else { write!(f, " {unit}") }
            }
            Self::Unknown { what, name, nearest } => {
                write!(f, "there is no {what} named {name:?}")?;
                match nearest {
                    Some(nearest) => write!(f, "; the nearest is {nearest:?}"),
                    None => Ok(()),
                }
            }
            Self::TooLarge { what, limit } => write!(f, "this is past the limit of {limit} {what}"),
            Self::Format { found, newest } => {
                write!(f, "this release reads format {newest}, and this is format {found}")
            }
            Self::Invalid(cause) => f.write_str(cause),
        }
    }
}

impl std::error::Error for Cause {}

/// A number as its author would have typed it, although it may have been through `f32` or radians.
fn as_typed(value: f64) -> String {
    let narrow = value as f32;
    if narrow.abs() < 1e12 { format!("{narrow}") } else { format!("{value:e}") }
}

impl Error {
    /// The field at fault, outermost key first. Empty if no single field is.
    pub fn path(&self) -> &[Key] {
        &self.path
    }

    /// What was wrong with the field.
    pub fn cause(&self) -> &Cause {
        &self.cause
    }

    /// This error with `name` at the front of its [path](Self::path), as seen from the table that holds that field.
    #[must_use]
    pub fn within(mut self, name: &str) -> Self {
        self.path.insert(0, Key::Name(name.to_owned()));
        self
    }

    /// This error with `name[index]` at the front of its [path](Self::path), as seen from the table that holds that list.
    #[must_use]
    pub fn within_item(self, name: &str, index: usize) -> Self {
        self.at_index(index).within(name)
    }

    /// This error, seen from the list that holds the field in item `index`.
    pub(crate) fn at_index(mut self, index: usize) -> Self {
        self.path.insert(0, Key::Index(index));
        self
    }

    /// This error, with the name and the number of the `list` item at fault changed.
    pub(crate) fn renumbered(mut self, list: &str, change: impl FnOnce(usize) -> (&'static str, usize)) -> Self {
        if let [Key::Name(name), Key::Index(index), ..] = self.path.as_mut_slice()
            && name == list
        {
            let (new_name, new_index) = change(*index);
            *name = new_name.to_owned();
            *index = new_index;
        }
        self
    }

    /// An error for values that make no sense together. A host or a file reader makes its own errors with this.
    pub fn invalid(cause: impl Into<String>) -> Self {
        Cause::Invalid(cause.into()).into()
    }

    /// An error for a `name` that is not among the `known` ones, which suggests the nearest. `what` is the noun for
    /// the thing that it should have named, such as "track".
    pub fn unknown<'a>(what: &'static str, name: &str, known: impl IntoIterator<Item = &'a str>) -> Self {
        let name: String = name.chars().take(80).collect();
        let lower = name.to_lowercase();
        // A dotted key is often typed without its group, or a group without its key.
        let similarity = |known: &str| {
            known.split('.').chain([known]).map(|part| strsim::jaro(&part.to_lowercase(), &lower)).fold(0.0, f64::max)
        };
        let nearest = known.into_iter().min_by(|a, b| similarity(b).total_cmp(&similarity(a))).map(str::to_owned);
        Cause::Unknown { what, name, nearest }.into()
    }
}

impl From<Cause> for Error {
    fn from(cause: Cause) -> Self {
        Self { path: Vec::new(), cause }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (depth, key) in self.path.iter().enumerate() {
            match key {
                Key::Name(name) if depth == 0 => write!(f, "{name}")?,
                Key::Name(name) => write!(f, ".{name}")?,
                Key::Index(index) => write!(f, "[{index}]")?,
            }
        }
        write!(f, "{}{}", if self.path.is_empty() { "" } else { ": " }, self.cause)
    }
}

impl std::error::Error for Error {}

/// The range of numbers that a field accepts, and their unit.
#[derive(Clone, Debug)]
pub(crate) struct Allowed(pub RangeInclusive<f64>, pub &'static str);

impl Allowed {
    /// The range of any coordinate or distance. Map grids reach a few thousand kilometres from their origin.
    pub const COORDINATE: Self = Self(-1e8..=1e8, "m");
    /// The range of any part of a direction, which need not have unit length.
    pub const DIRECTION: Self = Self(-1e8..=1e8, "");
    /// The range of any part of a gravity that a vehicle could stand.
    pub const GRAVITY: Self = Self(-1000.0..=1000.0, "m/s²");
    /// The range of any angle, in the degrees that files hold.
    pub const DEGREES: Self = Self(-1e6..=1e6, "degrees");

    /// Refuses a `value` that is not finite or not in range.
    pub fn admit(&self, value: f64) -> Result<(), Error> {
        let Self(range, unit) = self;
        match value {
            _ if range.contains(&value) => Ok(()),
            _ if !value.is_finite() => Err(Cause::NotFinite(value).into()),
            _ => Err(Cause::OutOfRange { value, least: *range.start(), most: *range.end(), unit }.into()),
        }
    }

    /// Refuses a `value` that is not finite or not in range, and names `field` as at fault.
    pub fn check(&self, field: &str, value: impl Into<f64>) -> Result<(), Error> {
        self.admit(value.into()).map_err(|error| error.within(field))
    }

    /// Checks each of `values`: the parts of a vector, or an `Option`.
    pub fn check_all<T: Into<f64>>(&self, field: &str, values: impl IntoIterator<Item = T>) -> Result<(), Error> {
        values.into_iter().try_for_each(|value| self.check(field, value))
    }
}

/// Refuses a `count` of `what` that is past `limit`.
pub(crate) fn at_most(limit: usize, what: &'static str, count: usize) -> Result<(), Error> {
    if count > limit { Err(Cause::TooLarge { what, limit }.into()) } else { Ok(()) }
}

/// Refuses the first of these `keys` whose flag is true, for this `cause`.
pub(crate) fn refuse_any(keys: &[(&str, bool)], cause: &str) -> Result<(), Error> {
    match keys.iter().find(|(_, given)| *given) {
        Some((key, _)) => Err(Error::invalid(cause).within(key)),
        None => Ok(()),
    }
}

/// Refuses a file's `format` unless it is from 1 to `newest`.
pub(crate) fn refuse_unknown_format(format: u32, newest: u32) -> Result<(), Error> {
    let unknown = || Error::from(Cause::Format { found: format, newest }).within("format");
    if (1..=newest).contains(&format) { Ok(()) } else { Err(unknown()) }
}
