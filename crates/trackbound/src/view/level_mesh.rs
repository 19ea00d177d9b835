//! Coloured meshes for a level.

use super::Colour;
use super::colour::ICY_GRIP;
use crate::scene::{Level, LevelSurface, Prop, Solid};
use crate::track::Mesh;

/// The colour of a surface that has none of its own, by a word in its name or its tag. The first that fits is taken.
const BY_WORD: [(&str, u32); 10] = [
    ("grass", 0x6f9a55),
    ("sand", 0xd2b47c),
    ("gravel", 0xb0a48c),
    ("dirt", 0x8a6a48),
    ("mud", 0x6a5038),
    ("snow", 0xf0f4f8),
    ("water", 0x4a86b8),
    ("kerb", 0xd8453a),
    ("asphalt", 0x4a4d54),
    ("road", 0x4a4d54),
];

impl Colour {
    /// The colour to draw a `surface` of a `prop`'s level in. It is the material's own, unless that comes from a texture.
    /// Then it tells what the surface is like to drive on.
    pub fn of_surface(prop: &Prop, surface: &LevelSurface) -> Self {
        if let Some(colour) = surface.colour {
            return Self(colour);
        }
        let grip = surface.grip.unwrap_or(prop.grip);
        let magnet = surface.magnet.unwrap_or(prop.magnet);
        let tag = surface.tag.as_deref().or(prop.tag.as_deref()).unwrap_or_default();
        let words = format!("{} {tag}", surface.name).to_lowercase();
        match BY_WORD.iter().find(|(word, _)| words.contains(word)) {
            Some(&(_, code)) if !magnet && grip >= ICY_GRIP => Self::hex(code),
            _ => Self::of_prop(&prop.solid, grip, magnet),
        }
    }
}

/// A mesh and a colour for each [surface](Level::surfaces) of a `prop`'s level, in their order and in the prop's own
/// frame. Any other prop has none.
///
/// The meshes have no normals, and one may be empty. Draw both sides of each triangle, with a flat normal.
pub fn level_meshes(prop: &Prop) -> Vec<(Mesh, Colour)> {
    let Solid::Mesh(level) = &prop.solid else { return Vec::new() };
    let colours = level.surfaces().iter().map(|surface| Colour::of_surface(prop, surface));
    split_by_surface(level).into_iter().zip(colours).collect()
}

/// A mesh for each of a `level`'s surfaces, with only the vertices that it uses.
fn split_by_surface(level: &Level) -> Vec<Mesh> {
    let whole = level.mesh();
    let mut meshes = vec![Mesh::default(); level.surfaces().len()];
    for (&triangle, &surface) in whole.triangles.iter().zip(level.surface_indices().iter()) {
        meshes[usize::from(surface)].triangles.push(triangle);
    }
    // For each vertex, this has the last surface that used it, and its index in that surface's mesh.
    let mut copies = vec![(usize::MAX, 0); whole.positions.len()];
    for (surface, mesh) in meshes.iter_mut().enumerate() {
        for corner in mesh.triangles.as_flattened_mut() {
            let copy = &mut copies[*corner as usize];
            if copy.0 != surface {
                *copy = (surface, mesh.positions.len() as u32);
                mesh.positions.push(whole.positions[*corner as usize]);
            }
            *corner = copy.1;
        }
    }
    meshes
}
