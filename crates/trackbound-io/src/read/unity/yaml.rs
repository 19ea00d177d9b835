//! The objects in one of Unity's text files.
//!
//! Each object is a YAML document, under a heading that is not YAML: `--- !u!4 &123`, with its class and its id.

use std::collections::BTreeMap;
use std::sync::Arc;

use saphyr_parser::{Event, Parser};

use crate::Error;
use crate::source::Source;

/// The text that begins an object's heading.
const HEADING: &str = "--- !u!";
/// Values may nest at most this deep.
pub(super) const MAX_DEPTH: usize = 64;
/// The id of the script of a Spline Container, in every version of the package.
const CONTAINER_SCRIPT: &str = "dab5c7d4c32e743048dfca98e2d5914f";

/// A value in a file. A scalar is kept as text, since only its key says what it is.
#[derive(Clone, Debug)]
pub(super) enum Value {
    Text(String),
    List(Vec<Value>),
    Table(BTreeMap<String, Value>),
}

/// The classes of object that a spline's place and shape depend on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Class {
    GameObject,
    Transform,
    SplineContainer,
    PrefabInstance,
}

/// One object of a file.
#[derive(Clone, Debug)]
pub(super) struct Object {
    pub class: Class,
    /// Whether the object only stands for one in a prefab's instance.
    pub is_stripped: bool,
    pub value: Value,
    /// The file that the object is written in.
    pub source: Arc<Source>,
    /// The byte at which the object's heading starts.
    pub start: usize,
}

impl Value {
    /// The value of a `key` in a table.
    pub fn get(&self, key: &str) -> Option<&Self> {
        if let Self::Table(table) = self { table.get(key) } else { None }
    }

    /// The text of a `key` in a table.
    pub fn text(&self, key: &str) -> Option<&str> {
        if let Self::Text(text) = self.get(key)? { Some(text) } else { None }
    }

    /// The items of a `key` in a table. There are none unless it is a list.
    pub fn list(&self, key: &str) -> &[Self] {
        if let Some(Self::List(items)) = self.get(key) { items } else { &[] }
    }

    /// The id of the object that this value refers to, unless that is none.
    pub fn id(&self) -> Option<i64> {
        self.text("fileID")?.parse().ok().filter(|&id| id != 0)
    }

    /// The id of the object that a `key` in a table refers to.
    pub fn id_of(&self, key: &str) -> Option<i64> {
        self.get(key)?.id()
    }

    /// How many values this one is made of, with itself.
    pub fn size(&self) -> usize {
        1 + match self {
            Self::Text(_) => 0,
            Self::List(items) => items.iter().map(Self::size).sum(),
            Self::Table(table) => table.values().map(Self::size).sum(),
        }
    }
}

impl Object {
    /// Makes an error that points at the object's heading.
    pub fn error(&self, cause: impl ToString) -> Error {
        self.source.error_in_line(self.start, cause)
    }
}

/// Parses the objects of a `source` that are of a known [`Class`]. Each comes with its id, in the file's order.
pub(super) fn objects(source: &Arc<Source>) -> Result<Vec<(i64, Object)>, Error> {
    let mut starts = Vec::new();
    for (start, line) in source.lines(0) {
        if line.starts_with(HEADING) {
            starts.push(start);
        } else if line.starts_with("<<<<<<< ") {
            return Err(source.error_in_line(start, "this file has a merge conflict that is not resolved"));
        }
    }
    let ends = starts.iter().skip(1).copied().chain([source.text.len()]);
    let mut objects = Vec::new();
    for (start, end) in starts.iter().copied().zip(ends) {
        let text = &source.text[start..end];
        let (heading, body) = text.split_once('\n').unwrap_or((text, ""));
        let mut words = heading[HEADING.len()..].split_whitespace();
        let class = match words.next() {
            Some("1") => Class::GameObject,
            // The second of these is a RectTransform.
            Some("4" | "224") => Class::Transform,
            Some("114") if body.contains(CONTAINER_SCRIPT) => Class::SplineContainer,
            Some("1001") => Class::PrefabInstance,
            _ => continue,
        };
        let id = words.next().and_then(|word| word.strip_prefix('&')?.parse().ok());
        let id = id.ok_or_else(|| source.error_in_line(start, "this object has no id, such as `&123`"))?;
        let value = parse(body).map_err(|(line, cause)| {
            let place = source.lines(start).nth(line).map_or(start, |(place, _)| place);
            source.error_in_line(place, cause)
        })?;
        // The document has one key, which is the name of the class.
        let Some(Value::Table(mut document)) = value else { return Err(source.error_in_line(start, EMPTY)) };
        let (_, value) = document.pop_first().ok_or_else(|| source.error_in_line(start, EMPTY))?;
        let is_stripped = words.next() == Some("stripped");
        objects.push((id, Object { class, is_stripped, value, source: source.clone(), start }));
    }
    Ok(objects)
}

/// The message for an object that is not a table.
const EMPTY: &str = "this object has no properties";

/// A list or a table that has been opened, and not yet closed.
enum Open {
    List(Vec<Value>),
    /// The table so far, and the key whose value comes next.
    Table(BTreeMap<String, Value>, Option<String>),
}

/// Parses a YAML document. An error has the number of its line, from 1.
fn parse(text: &str) -> Result<Option<Value>, (usize, String)> {
    let mut open = Vec::new();
    for event in Parser::new_from_str(text) {
        let (event, span) = event.map_err(|error| (error.marker().line(), error.info().to_owned()))?;
        let refusal = |cause: &str| Err((span.start.line(), cause.to_owned()));
        let value = match event {
            Event::Scalar(text, ..) => Value::Text(text.into_owned()),
            Event::SequenceStart(..) | Event::MappingStart(..) if open.len() == MAX_DEPTH => {
                return refusal(&format!("values nest more than {MAX_DEPTH} deep"));
            }
            Event::SequenceStart(..) => {
                open.push(Open::List(Vec::new()));
                continue;
            }
            Event::MappingStart(..) => {
                open.push(Open::Table(BTreeMap::new(), None));
                continue;
            }
            Event::SequenceEnd | Event::MappingEnd => match open.pop() {
                Some(Open::List(items)) => Value::List(items),
                Some(Open::Table(table, _)) => Value::Table(table),
                None => continue,
            },
            Event::Alias(_) => return refusal("this is an alias, which Unity never writes"),
            _ => continue,
        };
        match (open.last_mut(), value) {
            (None, value) => return Ok(Some(value)),
            (Some(Open::List(items)), value) => items.push(value),
            (Some(Open::Table(_, key @ None)), Value::Text(text)) => *key = Some(text),
            (Some(Open::Table(_, None)), _) => return refusal("this key is not text"),
            (Some(Open::Table(table, key)), value) => _ = table.insert(key.take().unwrap_or_default(), value),
        }
    }
    Ok(None)
}
