//! Tracks and props as meshes with their materials, ready for any renderer.

use glam::Vec3;

use super::{Colour, FlatMesh, Look, Material, level_meshes};
use crate::Error;
use crate::scene::{Prop, Solid};
use crate::track::{Kind, Mesh, Track};

/// How far a mesh may stray from its track, in metres. The finest that a track can be meshed with is used.
const TOLERANCES: [f64; 3] = [0.02, 0.2, 2.0];
/// A tolerance is not tried on a track that is more than this many times as long.
const MOST_LENGTH_PER_TOLERANCE: f64 = 2e6;
/// A plane is drawn this many metres under its true height, so that a road which lies on it is drawn over it.
const PLANE_DROP: f32 = 0.03;

const WHITE: u32 = 0xffffff;
const MAGNETIC_BARRIER: u32 = 0x6f86b8;
const RAIL: u32 = 0xffc53d;
const COASTER: u32 = 0xe0452f;

/// One of a track's methods that makes a mesh to a tolerance.
type Mesher<T = Mesh> = fn(&Track, f64) -> Result<T, Error>;

/// One mesh, and what to draw it with.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Drawing {
    /// The triangles. If they have no normals, give them smooth ones.
    pub mesh: Mesh,
    /// The colour of each vertex.
    pub colours: Vec<Colour>,
    /// The material that the colours tint.
    pub material: Material,
    /// The tag of a kerb, a verge or run-off, by which a game can replace its material.
    pub name: Option<String>,
}

impl Drawing {
    fn tinted(mesh: Mesh, colour: Colour, material: Material) -> Self {
        Self { colours: vec![colour; mesh.positions.len()], mesh, material, name: None }
    }

    /// A `flat` mesh in one `material`.
    pub fn flat(flat: FlatMesh, material: Material) -> Self {
        Self { mesh: with_flat_faces(flat.positions), colours: flat.colours, material, name: None }
    }
}

impl Look {
    /// The look's two meshes. A ghost's can be seen through.
    pub fn drawings(self, is_ghost: bool) -> Vec<Drawing> {
        let parts = [(self.painted, Material::Paint), (self.glowing, Material::Glow)];
        let drawing = |(mesh, material)| Drawing::flat(mesh, if is_ghost { Material::Translucent } else { material });
        without_empty(parts.map(drawing))
    }
}

/// A track's road, barriers and strips, or its rails, in world space. A guide has none.
pub fn track_drawings(track: &Track) -> Vec<Drawing> {
    let draw = |mesher: Mesher, colour: u32, material: Material| {
        Drawing::tinted(finest_mesh(track, mesher), Colour::hex(colour), material)
    };
    let barrier = if track.is_magnetic() { MAGNETIC_BARRIER } else { WHITE };
    let mut drawings = match track.kind() {
        Kind::Road => {
            vec![draw(Track::road_mesh, WHITE, Material::Road), draw(Track::barrier_mesh, barrier, Material::Barrier)]
        }
        Kind::Rail => vec![draw(Track::mesh, RAIL, Material::Paint)],
        Kind::Coaster => vec![draw(Track::mesh, COASTER, Material::Paint)],
        Kind::Guide => Vec::new(),
    };
    for strip in finest_mesh(track, |track, tolerance| track.strip_meshes(tolerance)) {
        let drawing = Drawing::tinted(strip.mesh, Colour::of_strip(strip.kind), Material::Ground);
        drawings.push(Drawing { name: Some(strip.material), ..drawing });
    }
    without_empty(drawings)
}

/// A prop in its own frame. A level has a mesh for each of its surfaces.
pub fn prop_drawings(prop: &Prop) -> Vec<Drawing> {
    if let Solid::Mesh(_) = prop.solid {
        let draw = |(mesh, colour)| Drawing::tinted(faceted(&mesh), colour, Material::Ground);
        return without_empty(level_meshes(prop).into_iter().map(draw));
    }
    let mut mesh = prop.solid.mesh();
    if prop.solid == Solid::Plane {
        for [_, height, _] in &mut mesh.positions {
            *height -= PLANE_DROP;
        }
    }
    if matches!(prop.solid, Solid::Box(_) | Solid::Ramp(_)) {
        mesh = faceted(&mesh);
    } else {
        // A smooth shape takes its texture from above.
        mesh.uvs = mesh.positions.iter().map(|&[x, _, z]| [x, z]).collect();
    }
    without_empty([Drawing::tinted(mesh, Colour::of_prop(&prop.solid, prop.grip, prop.magnet), Material::Ground)])
}

fn without_empty(drawings: impl IntoIterator<Item = Drawing>) -> Vec<Drawing> {
    drawings.into_iter().filter(|drawing| !drawing.mesh.triangles.is_empty()).collect()
}

/// The finest mesh of a `track` that is within the limit on a mesh's size.
fn finest_mesh<T: Default>(track: &Track, mesher: Mesher<T>) -> T {
    let suits_length = |tolerance: &f64| track.length() <= MOST_LENGTH_PER_TOLERANCE * tolerance;
    TOLERANCES.into_iter().filter(suits_length).find_map(|tolerance| mesher(track, tolerance).ok()).unwrap_or_default()
}

/// A `mesh` with flat faces, each of which takes its texture along the axis that it is most square to.
fn faceted(mesh: &Mesh) -> Mesh {
    let corners = mesh.triangles.as_flattened().iter().map(|&corner| mesh.positions[corner as usize]);
    let mut faceted = with_flat_faces(corners.collect());
    let uv = |(&[x, y, z], &normal): (&[f32; 3], &[f32; 3])| match Vec3::from(normal).abs().max_position() {
        0 => [z, y],
        2 => [x, y],
        _ => [x, z],
    };
    faceted.uvs = faceted.positions.iter().zip(&faceted.normals).map(uv).collect();
    faceted
}

/// The mesh in which each three `corners` in turn are a triangle with a normal of its own.
fn with_flat_faces(corners: Vec<[f32; 3]>) -> Mesh {
    let normal = |triangle: &[[f32; 3]; 3]| {
        let [a, b, c] = triangle.map(Vec3::from);
        [(b - a).cross(c - a).normalize_or(Vec3::Y).to_array(); 3]
    };
    let normals = corners.as_chunks().0.iter().flat_map(normal).collect();
    let triangles = (0..corners.len() as u32).step_by(3).map(|first| [first, first + 1, first + 2]).collect();
    Mesh { normals, ..Mesh::new(corners, triangles) }
}
