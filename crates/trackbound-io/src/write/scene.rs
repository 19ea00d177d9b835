//! The scene file, laid out as a person would write it.

use std::path::Path;

use serde::Serialize;
use toml::{Table, Value};
use trackbound::scene::{
    DesignEntry, Geometry, MeshPart, PieceEntry, Point, RaceEntry, RailEntry, Rotation, Scene, TrackEntry,
    TransitionEntry, VehicleEntry, Wave,
};

use crate::Document;
use crate::scene_file::check_size;

/// A value that is longer than this has a line for each of its items.
const LONGEST_INLINE: usize = 80;

/// The text of a file that holds all of a `scene`, with every setting spelt out and every level inside it.
///
/// # Errors
/// If a vehicle is wrong, or the text would be too large to read again.
pub fn whole_scene_text(scene: &Scene) -> Result<String, trackbound::Error> {
    scene_text(scene.resolved()?)
}

impl Document {
    /// The scene as the text of a file in `folder`. Tracks' points are written into it, and vehicle and level files are
    /// named by their way from there. Comments are not kept.
    ///
    /// # Errors
    /// If a vehicle was given a [`base`](VehicleEntry::base) that is in no file, or the text would be too large to
    /// read again.
    pub fn to_toml(&self, folder: impl AsRef<Path>) -> Result<String, trackbound::Error> {
        let mut scene = self.scene().clone();
        for (index, vehicle) in scene.vehicle.iter_mut().enumerate().filter(|(_, vehicle)| vehicle.base.is_some()) {
            let file = self.vehicle_files.get(index).and_then(|file| file.as_ref()?.canonicalize().ok());
            let lost = || trackbound::Error::invalid("this is in no file").within("base").within_item("vehicle", index);
            let file = file.ok_or_else(lost)?;
            vehicle.file = Some(way_from(folder.as_ref(), &file));
        }
        for prop in &mut scene.prop {
            if let Some(file) = prop.parts.as_ref().and_then(|geometry| self.levels().path_of(geometry)) {
                prop.file = Some(way_from(folder.as_ref(), file));
                prop.parts = None;
            }
        }
        scene_text(scene)
    }

    /// Whether the document's scene file has comments, which [`to_toml`](Self::to_toml) leaves out.
    pub fn has_comments(&self) -> bool {
        let Some(text) = self.scene_text() else { return false };
        toml_parser::Source::new(text).lex().any(|token| token.kind() == toml_parser::lexer::TokenKind::Comment)
    }
}

/// The path that a scene in a `folder` names a `file` by.
fn way_from(folder: &Path, file: &Path) -> String {
    let way = match (folder.join(".").canonicalize(), file.canonicalize()) {
        (Ok(folder), Ok(file)) => pathdiff::diff_paths(&file, folder).unwrap_or(file),
        (Err(_), Ok(file)) => file,
        // The file is in a game's own store, and not on the disk.
        (_, Err(_)) => pathdiff::diff_paths(file, folder).unwrap_or_else(|| file.to_owned()),
    };
    way.to_string_lossy().replace('\\', "/")
}

/// A `scene` as the text of a scene file, with its defaults left out.
pub(crate) fn scene_text(mut scene: Scene) -> Result<String, trackbound::Error> {
    // A track may have millions of points, so each is turned to text by itself.
    let points: Vec<Vec<Point>> = scene.track.iter_mut().map(|track| std::mem::take(&mut track.points)).collect();
    let levels: Vec<Option<Geometry>> = scene.prop.iter_mut().map(|prop| prop.parts.take()).collect();
    let mut table = non_default_keys(&scene, &Scene::default());
    for (key, value) in &mut table {
        drop_defaults(key, value);
    }
    let lists = ["track", "junction", "prop", "vehicle"].map(|list| (list, table.remove(list)));
    let race = table.remove("race");
    let mut text = format!("format = {}\n{}", scene.format, lines(&table));
    if let Some(Value::Table(race)) = race {
        text += &format!("\n[race]\n{}", lines(&race));
    }
    for (list, entries) in lists {
        for (index, entry) in entries.iter().filter_map(Value::as_array).flatten().enumerate() {
            let entry = match list {
                "track" => non_default_keys(entry, &TrackEntry::default()),
                "vehicle" => non_default_keys(entry, &VehicleEntry::default()),
                _ => non_default_keys(entry, &Table::new()),
            };
            text += &format!("\n[[{list}]]\n{}", lines(&entry));
            if let Some(points) = points.get(index).filter(|points| list == "track" && !points.is_empty()) {
                text += &format!("points = {}\n", multiline_array(points.iter().map(point)));
            }
            if let Some(Some(geometry)) = levels.get(index).filter(|_| list == "prop") {
                text += &format!("parts = {}\n", multiline_array(geometry.parts().iter().map(part)));
            }
        }
    }
    check_size(&text)?;
    Ok(text)
}

/// The keys of an `entry` that differ from those of a `blank` one.
fn non_default_keys(entry: &impl Serialize, blank: &impl Serialize) -> Table {
    // Going by way of text keeps an `f32` to its own few digits.
    let mut table: Table = toml::to_string(entry).ok().and_then(|text| text.parse().ok()).unwrap_or_default();
    let blank = Table::try_from(blank).unwrap_or_default();
    table.retain(|key, value| blank.get(key) != Some(value));
    table
}

/// Takes the keys that have their defaults out of the `value` of a `key`, and out of the tables inside it. A key that
/// must be given is NaN in the blank entry, which nothing equals.
fn drop_defaults(key: &str, value: &mut Value) {
    let blank = match key {
        "pieces" => Table::try_from(PieceEntry::default()),
        "race" => Table::try_from(RaceEntry::default()),
        "design" => Table::try_from(DesignEntry::default()),
        "rail" => Table::try_from(RailEntry::default()),
        "rotation" => Table::try_from(Rotation::default()),
        "waves" => Table::try_from(Wave::new(f64::NAN, f64::NAN, 0.0, 0.0)),
        "vertical" | "lateral" | "roll_rate" | "pitch_rate" | "yaw_rate" => Table::try_from(TransitionEntry::default()),
        "track" | "prop" => Ok(Table::new()),
        _ => return,
    };
    let blank = blank.unwrap_or_default();
    let entries = match value {
        Value::Array(entries) => entries.as_mut_slice(),
        single => std::slice::from_mut(single),
    };
    for entry in entries.iter_mut().filter_map(Value::as_table_mut) {
        entry.retain(|key, value| blank.get(key) != Some(value));
        for (key, value) in entry {
            drop_defaults(key, value);
        }
    }
}

/// A track's point as TOML: only its position, if the rest is the default.
fn point(point: &Point) -> String {
    let value = if *point == Point::at(point.at) { Value::try_from(point.at) } else { Value::try_from(point) };
    value.map(|value| inline(&value)).unwrap_or_default()
}

/// A level's `part` as TOML. Its numbers are written directly, since there may be millions.
fn part(part: &MeshPart) -> String {
    let mut names = MeshPart::default();
    names.name.clone_from(&part.name);
    names.parent = part.parent;
    names.mesh.clone_from(&part.mesh);
    names.material.clone_from(&part.material);
    names.colour = part.colour;
    let names = non_default_keys(&names, &MeshPart::default());
    let mut pairs: Vec<String> = names.iter().map(|(key, value)| format!("{key} = {}", inline(value))).collect();
    pairs.push(format!("positions = {:?}, triangles = {:?}", part.positions, part.triangles));
    format!("{{ {} }}", pairs.join(", "))
}

/// A `table` as TOML, with a line for each key.
fn lines(table: &Table) -> String {
    let line = |(key, value): (&String, &Value)| match (value, inline(value)) {
        (Value::Array(items), text) if text.len() > LONGEST_INLINE => {
            format!("{key} = {}\n", multiline_array(items.iter().map(inline)))
        }
        (_, text) => format!("{key} = {text}\n"),
    };
    table.iter().map(line).collect()
}

/// A TOML array with a line for each of its `items`.
fn multiline_array(items: impl Iterator<Item = String>) -> String {
    format!("[\n{}]", items.map(|item| format!("  {item},\n")).collect::<String>())
}

/// A `value` as TOML, on one line.
fn inline(value: &Value) -> String {
    let key = |key: &str| {
        let is_bare = !key.is_empty() && key.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_');
        if is_bare { key.to_owned() } else { quoted(key) }
    };
    match value {
        Value::Float(number) if number.fract() == 0.0 && number.abs() < 1e15 && number.to_bits() != 1 << 63 => {
            number.to_string()
        }
        Value::String(text) => quoted(text),
        Value::Array(items) => format!("[{}]", items.iter().map(inline).collect::<Vec<_>>().join(", ")),
        Value::Table(table) if table.is_empty() => "{}".to_owned(),
        Value::Table(table) => {
            let pairs = table.iter().map(|(name, value)| format!("{} = {}", key(name), inline(value)));
            format!("{{ {} }}", pairs.collect::<Vec<_>>().join(", "))
        }
        _ => value.to_string(),
    }
}

/// A `text` as a TOML string. JSON's strings are TOML's, on one line, but for the one character that JSON leaves bare.
fn quoted(text: &str) -> String {
    serde_json::Value::from(text).to_string().replace('\u{7f}', "\\u007F")
}
