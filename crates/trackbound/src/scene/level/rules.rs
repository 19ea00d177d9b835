//! Works out which of a prop's `surfaces` hold for each part of a level.
//!
//! Each key comes from the nearest name that has an entry which gives it: the material, the mesh, the node, and then the
//! node's ancestors. Among the entries that match one name, the one with the most letters wins. A lone `*` comes last.

use std::collections::{BTreeMap, BTreeSet};

use super::MeshPart;
use crate::Error;
use crate::error::at_most;
use crate::scene::prop::{GRIP, ROLLING_DRAG};

/// The most entries that a prop's `surfaces` may have.
const MAX_ENTRIES: usize = 1000;
/// A suggestion is the nearest of this many of a level's names.
const MOST_SUGGESTED_FROM: usize = 10_000;
/// The pattern that matches every part, even one with no name.
const EVERYTHING: &str = "*";

/// One entry of a mesh prop's `surfaces`. What no entry gives for a triangle is the prop's own.
#[derive(Clone, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(deny_unknown_fields))]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct SurfaceEntry {
    /// The factor that scales the friction of tyres on the surface.
    pub grip: Option<f32>,
    /// What the surface adds to the tyres' `rolling_friction`.
    pub rolling_drag: Option<f32>,
    /// Whether down is into the surface, for a vehicle with a magnet.
    pub magnet: Option<bool>,
    /// The tag that wheels report while they stand on the surface.
    pub tag: Option<String>,
    /// Whether the surface is there at all. `false` leaves out decals, foliage or a sky.
    pub solid: Option<bool>,
}

/// For each key, the index of the entry that gives it.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(super) struct Sources {
    pub grip: Option<usize>,
    pub rolling_drag: Option<usize>,
    pub magnet: Option<usize>,
    pub tag: Option<usize>,
    pub solid: Option<usize>,
}

impl Sources {
    /// The keys that the `entry` with this `index` gives.
    fn of(index: usize, entry: &SurfaceEntry) -> Self {
        Self {
            grip: entry.grip.map(|_| index),
            rolling_drag: entry.rolling_drag.map(|_| index),
            magnet: entry.magnet.map(|_| index),
            tag: entry.tag.as_ref().map(|_| index),
            solid: entry.solid.map(|_| index),
        }
    }

    /// These sources, with the `weaker` ones for the keys that they lack.
    fn or(self, weaker: Self) -> Self {
        Self {
            grip: self.grip.or(weaker.grip),
            rolling_drag: self.rolling_drag.or(weaker.rolling_drag),
            magnet: self.magnet.or(weaker.magnet),
            tag: self.tag.or(weaker.tag),
            solid: self.solid.or(weaker.solid),
        }
    }
}

/// A prop's `surfaces`, each with its pattern, and the strongest first.
pub(super) struct Rules<'a>(pub Vec<(&'a str, &'a SurfaceEntry)>);

impl<'a> Rules<'a> {
    /// Checks and sorts a prop's `surfaces`. An error's path starts inside that table.
    pub fn new(surfaces: &'a BTreeMap<String, SurfaceEntry>) -> Result<Self, Error> {
        at_most(MAX_ENTRIES, "surfaces", surfaces.len())?;
        for (pattern, entry) in surfaces {
            GRIP.check_all("grip", entry.grip)
                .and(ROLLING_DRAG.check_all("rolling_drag", entry.rolling_drag))
                .map_err(|error| error.within(pattern))?;
        }
        let letters = |pattern: &str| pattern.chars().filter(|&letter| letter != '*').count();
        let mut rules: Vec<_> = surfaces.iter().map(|(pattern, entry)| (pattern.as_str(), entry)).collect();
        rules.sort_by_key(|&(pattern, _)| (std::cmp::Reverse(letters(pattern)), pattern.contains('*')));
        Ok(Self(rules))
    }

    /// The sources of the keys for each of the `parts`.
    ///
    /// # Errors
    /// If a pattern matches no name.
    pub fn resolve(&self, parts: &[MeshPart]) -> Result<Vec<Sources>, Error> {
        let mut is_used: Vec<bool> = self.0.iter().map(|&(pattern, _)| pattern == EVERYTHING).collect();
        let fallback = is_used.iter().position(|&is_everything| is_everything);
        let fallback = fallback.map(|index| Sources::of(index, self.0[index].1)).unwrap_or_default();
        let mut of_name = |name: &str| {
            let mut sources = Sources::default();
            for (index, &(pattern, entry)) in self.0.iter().enumerate() {
                if pattern != EVERYTHING && name_matches(pattern, name) {
                    is_used[index] = true;
                    sources = sources.or(Sources::of(index, entry));
                }
            }
            sources
        };
        let mut resolved: Vec<Sources> = Vec::with_capacity(parts.len());
        for part in parts {
            let own = part.names().fold(Sources::default(), |nearer, name| nearer.or(of_name(name)));
            resolved.push(own.or(part.parent.map_or(fallback, |parent| resolved[parent])));
        }
        match is_used.iter().position(|&is_used| !is_used) {
            Some(index) => {
                let (pattern, _) = self.0[index];
                Err(unknown("material, mesh or node", pattern, parts.iter().flat_map(MeshPart::names)).within(pattern))
            }
            None => Ok(resolved),
        }
    }
}

/// The error for a `pattern` that matches none of the `names` of `what`.
pub(super) fn unknown<'a>(what: &'static str, pattern: &str, names: impl Iterator<Item = &'a str>) -> Error {
    let mut seen = BTreeSet::new();
    Error::unknown(what, pattern, names.filter(|&name| seen.insert(name)).take(MOST_SUGGESTED_FROM))
}

/// Whether a `name` matches a `pattern`, in which each `*` stands for any text.
pub fn name_matches(pattern: &str, name: &str) -> bool {
    let Some((start, rest)) = pattern.split_once('*') else { return pattern == name };
    let (middle, end) = rest.rsplit_once('*').unwrap_or(("", rest));
    let Some(between) = name.strip_prefix(start).and_then(|rest| rest.strip_suffix(end)) else { return false };
    middle.split('*').try_fold(between, |left, piece| Some(left.split_once(piece)?.1)).is_some()
}
