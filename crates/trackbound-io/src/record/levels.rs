//! The levels of a recording's scene, which are kept beside its text. As TOML they would be far too large.

use serde::{Deserialize, Serialize};
use trackbound::scene::{Geometry, MeshPart, Scene};

/// The levels of a scene, each kept once however many props use it.
#[derive(Clone, Default)]
pub(super) struct Levels {
    geometries: Vec<Geometry>,
    /// The index of each prop that has a level, and the index of its geometry.
    uses: Vec<(usize, usize)>,
}

/// The levels as a file holds them, in format 1.
#[derive(Serialize, Deserialize)]
pub(super) struct Stored {
    geometries: Vec<Vec<StoredPart>>,
    uses: Vec<(usize, usize)>,
}

/// A [`MeshPart`] as a file holds it, in format 1.
#[derive(Serialize, Deserialize)]
struct StoredPart {
    name: Option<String>,
    parent: Option<usize>,
    mesh: Option<String>,
    material: Option<String>,
    colour: Option<[f32; 3]>,
    positions: Vec<[f32; 3]>,
    /// Each triangle's corners less those of the triangle before. These are small and repeat, so they pack well.
    steps: Vec<[i32; 3]>,
}

impl Levels {
    /// Takes the levels out of a `scene`.
    pub fn take_from(scene: &mut Scene) -> Self {
        let mut levels = Self::default();
        for (prop, entry) in scene.prop.iter_mut().enumerate() {
            let Some(geometry) = entry.parts.take() else { continue };
            let known = levels.geometries.iter().position(|known| known.is_shared_with(&geometry));
            levels.uses.push((prop, known.unwrap_or(levels.geometries.len())));
            if known.is_none() {
                levels.geometries.push(geometry);
            }
        }
        levels
    }

    /// Puts the levels back into their `scene`. It gives `None` if they do not fit it.
    pub fn put_into(&self, scene: &mut Scene) -> Option<()> {
        for &(prop, geometry) in &self.uses {
            scene.prop.get_mut(prop)?.parts = Some(self.geometries.get(geometry)?.clone());
        }
        Some(())
    }

    /// The levels as a file holds them, if there are any.
    pub fn stored(&self) -> Option<Stored> {
        let parts = |geometry: &Geometry| geometry.parts().iter().map(StoredPart::of).collect();
        let geometries: Vec<_> = self.geometries.iter().map(parts).collect();
        (!geometries.is_empty()).then(|| Stored { geometries, uses: self.uses.clone() })
    }
}

impl From<Stored> for Levels {
    fn from(stored: Stored) -> Self {
        let geometry = |parts: Vec<StoredPart>| parts.into_iter().map(StoredPart::part).collect::<Vec<_>>().into();
        Self { geometries: stored.geometries.into_iter().map(geometry).collect(), uses: stored.uses }
    }
}

impl StoredPart {
    fn of(part: &MeshPart) -> Self {
        let mut before = [0_u32; 3];
        let step = |&triangle: &[u32; 3]| {
            let from = std::mem::replace(&mut before, triangle);
            std::array::from_fn(|corner| triangle[corner].wrapping_sub(from[corner]).cast_signed())
        };
        Self {
            name: part.name.clone(),
            parent: part.parent,
            mesh: part.mesh.clone(),
            material: part.material.clone(),
            colour: part.colour,
            positions: part.positions.clone(),
            steps: part.triangles.iter().map(step).collect(),
        }
    }

    fn part(self) -> MeshPart {
        let mut triangle = [0_u32; 3];
        let next = |step: [i32; 3]| {
            triangle = std::array::from_fn(|corner| triangle[corner].wrapping_add_signed(step[corner]));
            triangle
        };
        let mut part = MeshPart::default();
        part.name = self.name;
        part.parent = self.parent;
        part.mesh = self.mesh;
        part.material = self.material;
        part.colour = self.colour;
        part.positions = self.positions;
        part.triangles = self.steps.into_iter().map(next).collect();
        part
    }
}
