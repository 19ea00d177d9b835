//! Changes to a scene's text that leave its comments and its layout alone.

use toml_edit::{Array, DocumentMut, InlineTable, Item, Value};

/// A scene's TOML. A path is its keys and indices with dots between, as in `track.0.points.3.bank`.
#[derive(Clone, Debug)]
pub struct Text(DocumentMut);

impl std::str::FromStr for Text {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        text.parse().map(Self).map_err(|error| error.to_string())
    }
}

impl std::fmt::Display for Text {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        self.0.fmt(formatter)
    }
}

/// A number as a person would write it: to six digits at most after the point, and with none if it is whole.
pub fn number(number: f64) -> Value {
    let rounded = (number * 1e6).round() / 1e6;
    if rounded.fract() == 0.0 && rounded.abs() < 1e15 { (rounded as i64).into() } else { rounded.into() }
}

pub fn as_number(item: &Item) -> Option<f64> {
    item.as_float().or(item.as_integer().map(|whole| whole as f64))
}

impl Text {
    /// What is at a path.
    pub fn get(&self, path: &str) -> Option<&Item> {
        path.split('.').try_fold(self.0.as_item(), |item, step| {
            step.parse::<usize>().map_or_else(|_| item.get(step), |index| item.get(index))
        })
    }

    /// Makes any table that is missing on the way.
    fn reach(&mut self, path: &str) -> Option<&mut Item> {
        path.split('.').try_fold(self.0.as_item_mut(), |item, step| match step.parse::<usize>() {
            Ok(index) => item.get_mut(index),
            Err(_) => item.get_mut(step),
        })
    }

    /// How many items the list at a path has.
    pub fn count(&self, path: &str) -> usize {
        let list = self.get(path);
        list.and_then(Item::as_array)
            .map(Array::len)
            .or(list.and_then(Item::as_array_of_tables).map(|it| it.len()))
            .unwrap_or(0)
    }

    /// Puts a value at a path, with the spaces and the comments of the one that was there.
    pub fn set(&mut self, path: &str, mut value: Value) {
        let is_new = self.get(path).is_none();
        let table =
            path.rsplit_once('.').filter(|_| is_new).and_then(|(table, _)| self.reach(table)?.as_inline_table_mut());
        // The space before a table's closing brace belongs to its last value.
        if let Some((_, last)) = table.and_then(|table| table.iter_mut().last()) {
            value.decor_mut().set_suffix(last.decor().suffix().cloned().unwrap_or_else(|| " ".into()));
            last.decor_mut().set_suffix("");
        }
        let Some(item) = self.reach(path) else { return };
        if let Some(old) = item.as_value() {
            *value.decor_mut() = old.decor().clone();
        }
        *item = value.into();
    }

    /// Sets a number, unless it is that already.
    pub fn set_number(&mut self, path: &str, value: f64) {
        if self.get(path).and_then(as_number) != Some(value) {
            self.set(path, number(value));
        }
    }

    /// Moves the point at a path, whether that is a table or only three numbers.
    pub fn set_position(&mut self, point: &str, position: [f64; 3]) {
        let at = if self.get(point).is_some_and(Item::is_array) { point.to_owned() } else { format!("{point}.at") };
        for (axis, coordinate) in position.into_iter().enumerate() {
            self.set_number(&format!("{at}.{axis}"), coordinate);
        }
    }

    /// Sets a number of the point at a path, which must then be a table.
    pub fn set_on_point(&mut self, point: &str, key: &str, value: f64) {
        if let Some(mut at) = self.get(point).and_then(Item::as_array).cloned() {
            at.decor_mut().clear();
            self.set(point, InlineTable::from_iter([("at", at)]).into());
        }
        self.set_number(&format!("{point}.{key}"), value);
    }

    /// Puts a value into the list at a path, laid out like its neighbours.
    pub fn insert(&mut self, path: &str, index: usize, mut value: Value) {
        let Some(item) = self.reach(path) else { return };
        if let (Some(tables), Value::InlineTable(new)) = (item.as_array_of_tables_mut(), &value) {
            let mut all: Vec<_> = std::mem::take(tables).into_iter().collect();
            all.insert(index.min(all.len()), new.clone().into_table());
            return tables.extend(all);
        }
        let Some(list) = item.or_insert(Item::Value(Array::new().into())).as_array_mut() else { return };
        if list.is_empty() {
            list.set_trailing("\n");
            list.set_trailing_comma(true);
        }
        let index = index.min(list.len());
        let last = list.len().checked_sub(1).map_or("\n  ".to_owned(), |last| gap_before(list, last));
        let indent = last.rfind('\n').map_or(" ", |line| &last[line..]);
        // A comment at the end of a line is stored with what comes next.
        let following = gap_before(list, index);
        let (remark, rest) = following.split_at(following.find('\n').unwrap_or(0));
        set_gap_before(list, index, rest);
        value.decor_mut().set_prefix(format!("{remark}{indent}"));
        list.insert_formatted(index, value);
    }

    /// Takes an item out of the list at a path. Comments stay.
    pub fn remove(&mut self, path: &str, index: usize) {
        match (index < self.count(path)).then(|| self.reach(path)).flatten() {
            Some(Item::ArrayOfTables(tables)) => _ = tables.remove(index),
            Some(Item::Value(Value::Array(list))) => {
                let before = gap_before(list, index);
                let after = gap_before(list, index + 1);
                list.remove(index);
                let gap = match before.rfind('\n') {
                    Some(line) if after.contains('\n') => before[..line].to_owned() + &after,
                    _ if index == list.len() && !before.contains('#') => after,
                    _ => before,
                };
                set_gap_before(list, index, &gap);
            }
            _ => {}
        }
    }
}

/// The spaces and the comments before an item of a list, or before its closing bracket.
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
