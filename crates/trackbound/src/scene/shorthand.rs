//! Lets a file give a point as only its three numbers.

use std::fmt;

use glam::DVec3;
use serde::de::value::{MapAccessDeserializer, SeqAccessDeserializer};
use serde::de::{MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer};

use super::Point;

/// Reads a list of points, each of which is a table or three numbers.
pub(super) fn points<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<Point>, D::Error> {
    Ok(Vec::<PointOrTriple>::deserialize(deserializer)?.into_iter().map(|point| point.0).collect())
}

/// A point in either of its forms. An untagged enum would lose the place and the cause of a mistake inside the point.
struct PointOrTriple(Point);

impl<'de> Deserialize<'de> for PointOrTriple {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(PointVisitor).map(Self)
    }
}

struct PointVisitor;

impl<'de> Visitor<'de> for PointVisitor {
    type Value = Point;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a point such as [0, 0, -50] or { at = [0, 0, -50], bank = 20 }")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, numbers: A) -> Result<Point, A::Error> {
        DVec3::deserialize(SeqAccessDeserializer::new(numbers)).map(Point::at)
    }

    fn visit_map<A: MapAccess<'de>>(self, keys: A) -> Result<Point, A::Error> {
        Point::deserialize(MapAccessDeserializer::new(keys))
    }
}
