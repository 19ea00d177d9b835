//! A level's triangles as its file has them: in named parts, before any surface is chosen.

use std::fmt;
use std::sync::{Arc, Mutex};

use super::cache::Built;
use crate::Error;
use crate::error::{Allowed, refuse_any};
use crate::track::Mesh;

/// Some triangles of one material, with the names that a prop's `surfaces` can match. A part with no triangles is a
/// group, whose name stands for all the parts inside it.
#[derive(Clone, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(default, deny_unknown_fields))]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct MeshPart {
    /// The name of the part's node or object.
    pub name: Option<String>,
    /// The index of the earlier part that this one is inside, counted from 0.
    pub parent: Option<usize>,
    /// The name of the part's mesh.
    pub mesh: Option<String>,
    /// The name of the part's material.
    pub material: Option<String>,
    /// The colour of the part's material, in linear RGB from 0 to 1.
    pub colour: Option<[f32; 3]>,
    /// The position of each vertex in the prop's own frame, in metres. A parent does not move it.
    pub positions: Vec<[f32; 3]>,
    /// The three corners of each triangle, as indices into `positions`, anticlockwise seen from the front.
    pub triangles: Vec<[u32; 3]>,
}

impl MeshPart {
    /// A part with a `name` and the triangles of a `mesh`.
    pub fn new(name: impl Into<String>, mesh: Mesh) -> Self {
        Self { name: Some(name.into()), positions: mesh.positions, triangles: mesh.triangles, ..Self::default() }
    }

    /// Sets the name of the [material](Self::material).
    #[must_use]
    pub fn with_material(self, material: impl Into<String>) -> Self {
        Self { material: Some(material.into()), ..self }
    }

    /// Sets the [colour](Self::colour).
    #[must_use]
    pub fn with_colour(self, colour: [f32; 3]) -> Self {
        Self { colour: Some(colour), ..self }
    }

    /// The names of the part's material, its mesh and its node, in that order.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        [&self.material, &self.mesh, &self.name].into_iter().filter_map(Option::as_deref)
    }

    /// Refuses a part that is at `index` in its list, and does not follow its parent.
    pub(super) fn check_parent(&self, index: usize) -> Result<(), Error> {
        let is_late = self.parent.is_some_and(|parent| parent >= index);
        refuse_any(&[("parent", is_late)], "a parent must come before the parts inside it")
    }

    /// Refuses a part whose colour, positions or triangles are out of range.
    pub(super) fn check(&self) -> Result<(), Error> {
        Allowed(0.0..=1.0, "").check_all("colour", self.colour.into_iter().flatten())?;
        Allowed::COORDINATE.check_all("positions", self.positions.iter().flatten().copied())?;
        match self.triangles.iter().flatten().find(|&&corner| corner as usize >= self.positions.len()) {
            Some(corner) => {
                let cause = format!("there is no vertex {corner}: there are {}, counted from 0", self.positions.len());
                Err(Error::invalid(cause).within("triangles"))
            }
            None => Ok(()),
        }
    }
}

/// The [parts](MeshPart) of a level. Its clones share them, so many props can use one file.
#[derive(Clone)]
pub struct Geometry(Arc<Shared>);

struct Shared {
    parts: Vec<MeshPart>,
    built: Mutex<Built>,
}

impl Geometry {
    /// The parts, each after its parent.
    pub fn parts(&self) -> &[MeshPart] {
        &self.0.parts
    }

    /// Whether this and an `other` are clones of one geometry. It is quick, where `==` may compare every triangle.
    pub fn is_shared_with(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }

    /// The levels that have been built from these parts.
    pub(super) fn built(&self) -> &Mutex<Built> {
        &self.0.built
    }
}

impl From<Vec<MeshPart>> for Geometry {
    fn from(parts: Vec<MeshPart>) -> Self {
        Self(Arc::new(Shared { parts, built: Mutex::default() }))
    }
}

impl PartialEq for Geometry {
    fn eq(&self, other: &Self) -> bool {
        self.is_shared_with(other) || self.parts() == other.parts()
    }
}

/// The parts are counted and not listed, since they may hold millions of triangles.
impl fmt::Debug for Geometry {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Geometry").field("parts", &self.parts().len()).finish_non_exhaustive()
    }
}

#[cfg(feature = "serde")]
impl serde::Serialize for Geometry {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.parts().serialize(serializer)
    }
}

#[cfg(feature = "serde")]
impl<'de> serde::Deserialize<'de> for Geometry {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Vec::<MeshPart>::deserialize(deserializer).map(Self::from)
    }
}
