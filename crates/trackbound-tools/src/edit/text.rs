//! Changes to a scene's text that leave its comments and its layout alone.

use std::fmt;
use std::str::FromStr;

use toml_edit::{Array, DocumentMut, InlineTable, Item, Value};

use crate::Error;
use crate::wording::rounded;

/// A number is written with at most this many decimals.
const MOST_DECIMALS: i32 = 6;
/// A whole number under this is written with no decimal point. An `f64` holds every such number exactly.
const LARGEST_INTEGER: f64 = 1e15;
/// What comes before the first item of a list that was empty.
const FIRST_ITEM_GAP: &str = "\n  ";

/// A scene's TOML, with its comments and its layout.
///
/// A path is its keys and indices with dots between, as in `track.0.points.3.bank`.
///
/// ```
/// use trackbound_tools::edit::SceneText;
///
/// let mut text: SceneText = "[[track]]\nwidth = 12  # Two lanes.\n".parse()?;
/// text.set_number("track.0.width", 8.5);
/// assert_eq!(text.to_string(), "[[track]]\nwidth = 8.5  # Two lanes.\n");
/// # Ok::<(), trackbound_tools::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct SceneText(DocumentMut);

/// One of the plain values of a table, as a panel shows it.
#[derive(Clone, Debug, PartialEq)]
pub enum TableValue {
    /// A number, which can be dragged.
    Number(f64),
    /// A word, or `true` or `false`.
    Word(String),
}

impl FromStr for SceneText {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        Ok(Self(text.parse()?))
    }
}

impl fmt::Display for SceneText {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        self.0.fmt(formatter)
    }
}

/// A `number` as a person would write it: with few decimals, and with none if it is whole.
pub(super) fn written_number(number: f64) -> Value {
    let number = rounded(number, MOST_DECIMALS);
    if number.fract() == 0.0 && number.abs() < LARGEST_INTEGER { (number as i64).into() } else { number.into() }
}

fn as_number(item: &Item) -> Option<f64> {
    item.as_float().or(item.as_integer().map(|whole| whole as f64))
}

impl SceneText {
    /// The item at a `path`.
    fn get(&self, path: &str) -> Option<&Item> {
        path.split('.').try_fold(self.0.as_item(), |item, step| match step.parse::<usize>() {
            Ok(index) => item.get(index),
            Err(_) => item.get(step),
        })
    }

    /// The item at a `path`, to change. Any table that is missing on the way is made.
    fn get_or_create(&mut self, path: &str) -> Option<&mut Item> {
        path.split('.').try_fold(self.0.as_item_mut(), |item, step| match step.parse::<usize>() {
            Ok(index) => item.get_mut(index),
            Err(_) => item.get_mut(step),
        })
    }

    /// Whether there is anything at a `path`.
    pub(super) fn has(&self, path: &str) -> bool {
        self.get(path).is_some()
    }

    /// The number at a `path`, if there is one.
    pub fn number(&self, path: &str) -> Option<f64> {
        as_number(self.get(path)?)
    }

    /// The string at a `path`, if there is one.
    pub fn word(&self, path: &str) -> Option<&str> {
        self.get(path)?.as_str()
    }

    /// The keys of the table at a `path` that have a plain value, in the order that they are written in.
    pub(super) fn values(&self, path: &str) -> Vec<(String, TableValue)> {
        let Some(table) = self.get(path).and_then(Item::as_table_like) else { return Vec::new() };
        let plain_value = |item: &Item| match item.as_value()? {
            Value::String(word) => Some(TableValue::Word(word.value().clone())),
            Value::Boolean(flag) => Some(TableValue::Word(flag.value().to_string())),
            _ => as_number(item).map(TableValue::Number),
        };
        table.iter().filter_map(|(key, item)| Some((key.to_owned(), plain_value(item)?))).collect()
    }

    /// How many items the list at a `path` has. It is 0 if there is no such list.
    pub fn count(&self, path: &str) -> usize {
        match self.get(path) {
            Some(Item::Value(Value::Array(list))) => list.len(),
            Some(Item::ArrayOfTables(tables)) => tables.len(),
            _ => 0,
        }
    }

    /// Puts a `value` at a `path`, with the spaces and the comments of the one that was there.
    pub fn set(&mut self, path: &str, mut value: Value) {
        // The space before a table's closing brace belongs to its last value, so a new last value takes it over.
        if !self.has(path)
            && let Some((parent, _)) = path.rsplit_once('.')
            && let Some(table) = self.get_or_create(parent).and_then(Item::as_inline_table_mut)
            && let Some((_, last)) = table.iter_mut().last()
        {
            value.decor_mut().set_suffix(last.decor().suffix().cloned().unwrap_or_else(|| " ".into()));
            last.decor_mut().set_suffix("");
        }
        let Some(item) = self.get_or_create(path) else { return };
        if let Some(old) = item.as_value() {
            *value.decor_mut() = old.decor().clone();
        }
        *item = value.into();
    }

    /// Sets the number at a `path`. If it has that `value` already, it stays as it was spelt.
    pub fn set_number(&mut self, path: &str, value: f64) {
        if self.number(path) != Some(value) {
            self.set(path, written_number(value));
        }
    }

    /// Moves the `point` at a path, whether that is a table or only three numbers.
    pub fn set_position(&mut self, point: &str, position: [f64; 3]) {
        let at = if self.get(point).is_some_and(Item::is_array) { point.to_owned() } else { format!("{point}.at") };
        for (axis, coordinate) in position.into_iter().enumerate() {
            self.set_number(&format!("{at}.{axis}"), coordinate);
        }
    }

    /// Sets a number, such as the bank, of the `point` at a path. If that was only three numbers, it becomes a table.
    pub fn set_on_point(&mut self, point: &str, key: &str, value: f64) {
        if let Some(mut at) = self.get(point).and_then(Item::as_array).cloned() {
            at.decor_mut().clear();
            self.set(point, InlineTable::from_iter([("at", at)]).into());
        }
        self.set_number(&format!("{point}.{key}"), value);
    }

    /// Puts a `value` into the list at a `path`, laid out like its neighbours. An `index` past the end means the end.
    pub fn insert(&mut self, path: &str, index: usize, value: Value) {
        let Some(item) = self.get_or_create(path) else { return };
        if let (Some(tables), Value::InlineTable(new)) = (item.as_array_of_tables_mut(), &value) {
            let mut all: Vec<_> = std::mem::take(tables).into_iter().collect();
            all.insert(index.min(all.len()), new.clone().into_table());
            tables.extend(all);
        } else if let Some(list) = item.or_insert(Item::Value(Array::new().into())).as_array_mut() {
            insert_into_array(list, index.min(list.len()), value);
        }
    }

    /// Takes an item out of the list at a `path`. The comments round it stay.
    pub fn remove(&mut self, path: &str, index: usize) {
        if index >= self.count(path) {
            return;
        }
        match self.get_or_create(path) {
            Some(Item::ArrayOfTables(tables)) => _ = tables.remove(index),
            Some(Item::Value(Value::Array(list))) => remove_from_array(list, index),
            _ => {}
        }
    }
}

fn insert_into_array(list: &mut Array, index: usize, mut value: Value) {
    let last_gap = match list.len().checked_sub(1) {
        Some(last) => gap_before(list, last),
        None => {
            list.set_trailing("\n");
            list.set_trailing_comma(true);
            FIRST_ITEM_GAP.to_owned()
        }
    };
    let indent = last_gap.rfind('\n').map_or(" ", |line| &last_gap[line..]);
    // A comment at the end of a line is stored with what comes next.
    let following_gap = gap_before(list, index);
    let (comment, rest) = following_gap.split_at(following_gap.find('\n').unwrap_or(0));
    set_gap_before(list, index, rest);
    value.decor_mut().set_prefix(format!("{comment}{indent}"));
    list.insert_formatted(index, value);
}

fn remove_from_array(list: &mut Array, index: usize) {
    let before = gap_before(list, index);
    let after = gap_before(list, index + 1);
    list.remove(index);
    let gap = match before.rfind('\n') {
        // The item had a line of its own, which goes with it.
        Some(line) if after.contains('\n') => before[..line].to_owned() + &after,
        _ if index == list.len() && !before.contains('#') => after,
        _ => before,
    };
    set_gap_before(list, index, &gap);
}

/// The spaces and the comments before an item of a `list`, or before its closing bracket.
fn gap_before(list: &Array, index: usize) -> String {
    let gap = list.get(index).map_or(Some(list.trailing()), |value| value.decor().prefix());
    gap.and_then(|gap| gap.as_str()).unwrap_or_default().to_owned()
}

fn set_gap_before(list: &mut Array, index: usize, gap: &str) {
    match list.get_mut(index) {
        Some(value) => value.decor_mut().set_prefix(gap),
        None => list.set_trailing(gap),
    }
}
