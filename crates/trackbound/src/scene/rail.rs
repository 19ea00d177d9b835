//! A rail in a scene.

use std::collections::BTreeMap;

use crate::track::{Anchor, Edge, Rail, RiderUp, Side, Track};
use crate::{Error, Value};

/// A track's `rail`: how riders grind it. [`Rail`] says more of each key.
#[derive(Clone, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(default, deny_unknown_fields))]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct RailEntry {
    /// Any text that the game wants to know the rail by.
    pub tag: Option<String>,
    /// Whether the rail is only ridden the way that it was drawn.
    pub one_way: bool,
    /// Which way is up for a rider on the rail.
    pub up: RiderUp,
    /// The changes that the rail makes to its riders' [`GrindSettings`](crate::grind::GrindSettings).
    #[cfg_attr(feature = "schema", schemars(schema_with = "super::schema::of_grind"))]
    pub set: BTreeMap<String, Value>,
}

impl RailEntry {
    pub(super) fn build(&self) -> Result<Rail, Error> {
        let mut rail = Rail { tag: self.tag.clone(), one_way: self.one_way, up: self.up, ..Rail::default() };
        rail.set("", Value::Table(self.set.clone())).map_err(|error| error.within("set"))?;
        Ok(rail)
    }
}

/// A track's `edge`: the edge of an earlier road that it runs along.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(deny_unknown_fields))]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct EdgeEntry {
    /// The road's name.
    pub track: String,
    /// Which edge of the road the rail runs along.
    pub side: Side,
    /// Whether the rail is on top of the barrier.
    #[cfg_attr(feature = "serde", serde(default))]
    pub barrier: bool,
    /// Where along the road the rail begins. The road's start by default.
    pub from: Option<Anchor>,
    /// Where along the road the rail ends. The road's end by default.
    pub to: Option<Anchor>,
}

impl EdgeEntry {
    pub(super) fn build(&self, earlier: &[Track]) -> Result<Edge, Error> {
        let unknown = || Error::unknown("earlier track", &self.track, earlier.iter().map(Track::name)).within("track");
        let road = earlier.iter().find(|track| track.name() == self.track).ok_or_else(unknown)?;
        let from = road.locate(self.from.clone().unwrap_or_default()).map_err(|error| error.within("from"))?;
        let to = road.locate(self.to.clone().unwrap_or("end".into())).map_err(|error| error.within("to"))?;
        let lap = if road.is_closed() && to < from { road.length() } else { 0.0 };
        road.edge_line(self.side, self.barrier, from..to + lap)
    }
}
