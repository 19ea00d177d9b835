//! GeoJSON (RFC 7946): lines and the outer rings of polygons, alone or in features and collections.

use std::fmt;

use serde::Deserialize;
use serde::de::{self, Deserializer, SeqAccess, Visitor};
use serde_json::Value;
use trackbound::curve::MAX_POINTS;

use super::Way;
use super::projection::Position;
use crate::Error;
use crate::read::{Import, shortened, truncated};
use crate::source::Source;

/// Any of the format's objects: a geometry, a feature, or a collection of either.
#[derive(Deserialize)]
#[serde(expecting = "a GeoJSON object, with a \"type\"")]
struct Object {
    #[serde(rename = "type")]
    kind: String,
    coordinates: Option<Coordinates>,
    geometry: Option<Box<Object>>,
    geometries: Option<Vec<Object>>,
    features: Option<Vec<Object>>,
    properties: Option<Value>,
}

/// A geometry's `coordinates`, or any part of them.
enum Coordinates {
    Number(f64),
    Position(Position),
    List(Vec<Coordinates>),
}

/// Reads [`Coordinates`], and checks each position while the parser still knows its line.
struct CoordinatesVisitor;

impl<'de> Deserialize<'de> for Coordinates {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(CoordinatesVisitor)
    }
}

impl<'de> Visitor<'de> for CoordinatesVisitor {
    type Value = Coordinates;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a position such as [8.54, 47.37], or a list of them")
    }

    fn visit_f64<E>(self, number: f64) -> Result<Coordinates, E> {
        Ok(Coordinates::Number(number))
    }

    fn visit_i64<E>(self, number: i64) -> Result<Coordinates, E> {
        Ok(Coordinates::Number(number as f64))
    }

    fn visit_u64<E>(self, number: u64) -> Result<Coordinates, E> {
        Ok(Coordinates::Number(number as f64))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<Coordinates, A::Error> {
        let first = items.next_element()?;
        let Some(Coordinates::Number(longitude)) = first else {
            let mut list = Vec::from_iter(first);
            while let Some(item) = items.next_element()? {
                list.push(item);
            }
            return Ok(Coordinates::List(list));
        };
        let latitude = items.next_element()?.ok_or_else(|| de::Error::custom("this position has no latitude"))?;
        let altitude = items.next_element::<Option<f64>>()?.flatten();
        // Some programs add a time or a measure.
        while items.next_element::<de::IgnoredAny>()?.is_some() {}
        Position::new(latitude, longitude, altitude).map(Coordinates::Position).map_err(de::Error::custom)
    }
}

/// The ways of a GeoJSON file, of which there is at least one.
pub(super) fn ways(source: &Source, import: &mut Import) -> Result<Vec<Way>, Error> {
    // Each position opens a bracket, and so does each line.
    source.check_limit(0, MAX_POINTS, "points", source.text.matches('[').count() / 2)?;
    let mut gathered = Gathered::default();
    // A file may hold one object, or one on each line.
    for object in serde_json::Deserializer::from_str(&source.text).into_iter() {
        let object = object.map_err(|error| locate(source, &error))?;
        gathered.take(&object, &Way::default()).map_err(|cause| Error::of_file(&source.path, cause))?;
    }
    let points = gathered.ways.iter().map(|way| way.positions.len()).sum();
    source.check_limit(0, MAX_POINTS, "points", points)?;
    if gathered.ways.is_empty() {
        return Err(Error::of_file(&source.path, "there is no line in this; a track needs a LineString or a Polygon"));
    }
    if gathered.has_holes {
        import.warn(|| Error::of_file(&source.path, "a polygon's outer ring is the track, and its holes are left out"));
    }
    Ok(gathered.ways)
}

/// Quotes the line at which the parser gave an `error`.
fn locate(source: &Source, error: &serde_json::Error) -> Error {
    let line = source.lines(0).nth(error.line().saturating_sub(1)).map_or(0, |(start, _)| start);
    let at = line + error.column().saturating_sub(1);
    let message = error.to_string();
    let cause = message.rsplit_once(" at line ").map_or(message.as_str(), |(cause, _)| cause);
    source.error(at..at + 1, shortened(cause))
}

/// What has been found in a file's objects so far.
#[derive(Default)]
struct Gathered {
    ways: Vec<Way>,
    has_holes: bool,
    /// How many features have been met.
    features: usize,
}

impl Gathered {
    /// Takes the lines of an `object`. Each is `like` this way, unless a feature of its own describes it.
    fn take(&mut self, object: &Object, like: &Way) -> Result<(), String> {
        let coordinates = || object.coordinates.as_ref().ok_or(format!("a {} needs `coordinates`", object.kind));
        match object.kind.as_str() {
            "FeatureCollection" => object.features.iter().flatten().try_for_each(|part| self.take(part, like)),
            "GeometryCollection" => object.geometries.iter().flatten().try_for_each(|part| self.take(part, like)),
            "Feature" => {
                self.features += 1;
                let Some(geometry) = &object.geometry else { return Ok(()) };
                let like = described_by(object.properties.as_ref().unwrap_or(&Value::Null));
                self.take(geometry, &like).map_err(|cause| format!("feature {}: {cause}", self.features))
            }
            "LineString" => self.take_line(coordinates()?, like, false),
            "MultiLineString" => list(coordinates()?)?.iter().try_for_each(|line| self.take_line(line, like, false)),
            "Polygon" => self.take_polygon(coordinates()?, like),
            "MultiPolygon" => list(coordinates()?)?.iter().try_for_each(|polygon| self.take_polygon(polygon, like)),
            "Point" | "MultiPoint" => Ok(()),
            "Topology" => Err("this is TopoJSON; convert it to GeoJSON".to_owned()),
            other => {
                let known =
                    ["FeatureCollection", "Feature", "LineString", "MultiLineString", "Polygon", "MultiPolygon"];
                Err(trackbound::Error::unknown("type", &truncated(other), known).to_string())
            }
        }
    }

    fn take_polygon(&mut self, rings: &Coordinates, like: &Way) -> Result<(), String> {
        let Some((outer, holes)) = list(rings)?.split_first() else { return Ok(()) };
        self.has_holes |= !holes.is_empty();
        self.take_line(outer, like, true)
    }

    /// Takes one `line`, unless it is empty. One that `is_ring` is closed even if it does not repeat its first position.
    fn take_line(&mut self, line: &Coordinates, like: &Way, is_ring: bool) -> Result<(), String> {
        let position = |item: &Coordinates| match item {
            Coordinates::Position(position) => Ok(*position),
            _ => Err(WRONG_DEPTH.to_owned()),
        };
        let mut positions: Vec<Position> = list(line)?.iter().map(position).collect::<Result<_, _>>()?;
        match *positions.as_slice() {
            [] => return Ok(()),
            [_] => return Err("a line needs at least 2 positions, and this has 1".to_owned()),
            [first, .., last] if is_ring && first.node() != last.node() => positions.push(first),
            _ => {}
        }
        self.ways.push(Way { positions, ..like.clone() });
        Ok(())
    }
}

/// The message for coordinates that do not suit their geometry's type.
const WRONG_DEPTH: &str = "the `coordinates` have too many or too few brackets for the geometry's `type`";

/// The items of some `coordinates` that should be a list.
fn list(coordinates: &Coordinates) -> Result<&[Coordinates], String> {
    if let Coordinates::List(items) = coordinates { Ok(items) } else { Err(WRONG_DEPTH.to_owned()) }
}

/// A way with no positions, as a feature's `properties` describe it. OpenStreetMap's may be inside their `tags`.
fn described_by(properties: &Value) -> Way {
    let text = |key: &str| properties[key].as_str().or(properties["tags"][key].as_str());
    let name = ["name", "Name", "NAME", "title"].into_iter().find_map(text).filter(|name| !name.trim().is_empty());
    let says_pit = |words: &str| {
        let words = words.to_lowercase();
        words.split(|letter: char| !letter.is_alphabetic()).any(|word| PIT_WORDS.contains(&word))
            && !words.contains("straight")
    };
    Way {
        name: name.map(shortened),
        // Programs that convert a log keep its times under one of these keys.
        is_log: !properties["coordTimes"].is_null() || !properties["coordinateProperties"].is_null(),
        is_one_way: text("oneway") == Some("yes"),
        is_pit_lane: [name, text("raceway"), text("service")].into_iter().flatten().any(says_pit),
        ..Way::default()
    }
}

/// A way is a pit lane if its name or its kind has one of these words, unless it is the straight beside that.
const PIT_WORDS: [&str; 4] = ["pit", "pits", "pitlane", "boxengasse"];
