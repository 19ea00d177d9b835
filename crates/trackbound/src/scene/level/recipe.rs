//! From a mesh prop's keys to its level.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use glam::{DVec3, Vec3};

use super::rules::{Rules, Sources, name_matches, unknown};
use super::weld::Welder;
use super::{Level, LevelSurface, MeshPart, SurfaceEntry};
use crate::Error;
use crate::error::{Allowed, at_most, refuse_any};
use crate::scene::{Axis, PropEntry};

/// The most times that a scene's levels may have a part's names compared with a pattern.
const MAX_COMPARISONS: usize = 200_000_000;

/// What a level's positions are multiplied by. An odd number of negative factors mirrors it.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(untagged, expecting = "expected a number such as 0.01, or three such as [-1, 1, 1]")
)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub enum Scale {
    /// One factor for every axis.
    Uniform(f64),
    /// A factor for each of X, Y and Z.
    PerAxis(#[cfg_attr(feature = "schema", schemars(with = "[f64; 3]"))] DVec3),
}

/// How much building a scene's levels have asked for so far. Many props can use one file, so its size is no limit.
#[derive(Default)]
pub(in crate::scene) struct Budget {
    triangles: usize,
    comparisons: usize,
}

impl Budget {
    fn add_triangles(&mut self, triangles: usize) -> Result<(), Error> {
        self.triangles = self.triangles.saturating_add(triangles);
        at_most(Level::MAX_TRIANGLES, "triangles in a scene's levels", self.triangles)
    }

    fn add_comparisons(&mut self, comparisons: usize) -> Result<(), Error> {
        self.comparisons = self.comparisons.saturating_add(comparisons);
        at_most(MAX_COMPARISONS, "comparisons of names in a scene's levels", self.comparisons)
    }
}

/// The keys of a mesh prop that decide its level.
#[derive(PartialEq)]
pub(super) struct Recipe {
    node: Option<String>,
    up: Axis,
    scale: DVec3,
    surfaces: BTreeMap<String, SurfaceEntry>,
}

impl PropEntry {
    /// The level of a mesh prop.
    pub(in crate::scene) fn level(&self, budget: &mut Budget) -> Result<Arc<Level>, Error> {
        refuse_any(&[("file", self.file.is_some())], "this file has not been read: load the scene with trackbound-io")?;
        let missing = || Error::invalid("a mesh needs a `file`, or its own `parts`").within("kind");
        let geometry = self.parts.as_ref().ok_or_else(missing)?;
        let scale = match self.scale.unwrap_or(Scale::Uniform(1.0)) {
            Scale::Uniform(factor) => DVec3::splat(factor),
            Scale::PerAxis(factors) => factors,
        };
        Allowed(1e-6..=1e6, "of either sign").check_all("scale", scale.abs().to_array())?;
        let recipe = Recipe {
            node: self.node.clone(),
            up: self.up.unwrap_or(Axis::Y),
            scale,
            surfaces: self.surfaces.clone().unwrap_or_default(),
        };
        if let Some(level) = geometry.recall(&recipe) {
            budget.add_triangles(level.mesh.triangles.len())?;
            return Ok(level);
        }
        let level = Arc::new(recipe.build(geometry.parts(), budget)?);
        geometry.remember(recipe, &level);
        Ok(level)
    }
}

impl Recipe {
    fn build(&self, parts: &[MeshPart], budget: &mut Budget) -> Result<Level, Error> {
        let in_surfaces = |error: Error| error.within("surfaces");
        let rules = Rules::new(&self.surfaces).map_err(in_surfaces)?;
        budget.add_comparisons(parts.len().saturating_mul(1 + self.surfaces.len()))?;
        for (index, part) in parts.iter().enumerate() {
            part.check_parent(index).map_err(|error| error.within_item("parts", index))?;
        }
        let sources = rules.resolve(parts).map_err(in_surfaces)?;
        let is_chosen = self.choose(parts)?;
        let is_solid = |index: usize| sources[index].solid.is_none_or(|rule| rules.0[rule].1.solid == Some(true));
        let is_kept = |&index: &usize| is_chosen[index] && is_solid(index) && !parts[index].triangles.is_empty();
        let kept: Vec<usize> = (0..parts.len()).filter(is_kept).collect();
        // Vertices that no triangle uses take time too.
        let size = |&index: &usize| parts[index].triangles.len().max(parts[index].positions.len() / 3);
        let triangles = kept.iter().map(size).sum();
        budget.add_triangles(triangles)?;

        let mut welder = Welder::new(triangles);
        let mut surfaces = Vec::new();
        let mut surface_of = HashMap::new();
        for index in kept {
            let part = &parts[index];
            part.check().map_err(|error| error.within_item("parts", index))?;
            let sources = Sources { solid: None, ..sources[index] };
            let look = part.colour.map(|colour| colour.map(f32::to_bits));
            let surface = *surface_of.entry((sources, &part.material, look)).or_insert_with(|| {
                surfaces.push(surface(part, sources, &rules));
                surfaces.len() - 1
            });
            at_most(Level::MAX_SURFACES, "surfaces in a level", surfaces.len())?;
            self.weld(part, surface as u16, &mut welder);
        }
        let level = Level::of_welded(welder, surfaces)?;
        Allowed::COORDINATE.check_all("scale", level.bounds().into_iter().flat_map(|corner| corner.to_array()))?;
        Ok(level)
    }

    /// Whether each of the `parts` is the prop's `node`, or inside it.
    fn choose(&self, parts: &[MeshPart]) -> Result<Vec<bool>, Error> {
        let Some(pattern) = &self.node else { return Ok(vec![true; parts.len()]) };
        let mut is_chosen: Vec<bool> = Vec::with_capacity(parts.len());
        for part in parts {
            let is_named = part.name.as_deref().is_some_and(|name| name_matches(pattern, name));
            is_chosen.push(is_named || part.parent.is_some_and(|parent| is_chosen[parent]));
        }
        if !is_chosen.contains(&true) {
            let names = parts.iter().filter_map(|part| part.name.as_deref());
            return Err(unknown("node", pattern, names).within("node"));
        }
        Ok(is_chosen)
    }

    /// Adds a `part` to a `welder`, turned upright and scaled, with this `surface`.
    fn weld(&self, part: &MeshPart, surface: u16, welder: &mut Welder) {
        let place = |&position: &[f32; 3]| (self.up.to_y_up(Vec3::from(position).as_dvec3()) * self.scale).as_vec3();
        let is_mirrored = self.scale.element_product() < 0.0;
        let wound = |&[a, b, c]: &[u32; 3]| (if is_mirrored { [a, c, b] } else { [a, b, c] }, surface);
        welder.add(part.positions.iter().map(place), part.triangles.iter().map(wound));
    }
}

/// The surface of a `part` whose keys come from these `sources`.
fn surface(part: &MeshPart, sources: Sources, rules: &Rules) -> LevelSurface {
    let entry = |source: Option<usize>| source.map(|index| rules.0[index].1);
    // An entry that goes by a node splits a material in two, so its pattern tells the two apart.
    let patterns = [sources.tag, sources.magnet, sources.grip, sources.rolling_drag].into_iter().flatten();
    let is_by_node = |pattern: &&str| !name_matches(pattern, part.material.as_deref().unwrap_or_default());
    let name = match (&part.material, patterns.map(|index| rules.0[index].0).find(is_by_node)) {
        (Some(material), Some(pattern)) => format!("{material} in {pattern}"),
        (Some(material), None) => material.clone(),
        (None, pattern) => pattern.unwrap_or_default().to_owned(),
    };
    LevelSurface {
        name,
        grip: entry(sources.grip).and_then(|entry| entry.grip),
        rolling_drag: entry(sources.rolling_drag).and_then(|entry| entry.rolling_drag),
        magnet: entry(sources.magnet).and_then(|entry| entry.magnet),
        tag: entry(sources.tag).and_then(|entry| entry.tag.clone()),
        colour: part.colour,
    }
}
