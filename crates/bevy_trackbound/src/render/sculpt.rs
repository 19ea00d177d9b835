//! Coloured shapes with flat faces.

use std::f32::consts::TAU;

use bevy::asset::RenderAssetUsages;
use bevy::mesh::{Indices, PrimitiveTopology};
use bevy::prelude::*;

/// A cut across a body, at a place along it: its half width, its bottom and its top, and how much of that width the top has.
pub type Cut = (f32, [f32; 4]);

/// Faces, which may be wound either way.
#[derive(Default)]
pub struct Sculpture {
    /// Applied to all that is added.
    pub placement: Transform,
    positions: Vec<Vec3>,
    colours: Vec<[f32; 4]>,
}

impl Sculpture {
    pub fn placed(placement: Transform) -> Self {
        Self { placement, ..default() }
    }

    /// A convex face.
    pub fn face(&mut self, corners: &[Vec3], colour: LinearRgba) {
        for pair in corners.windows(2).skip(1) {
            let triangle = [corners[0], pair[0], pair[1]].map(|corner| self.placement.transform_point(corner));
            if (triangle[1] - triangle[0]).cross(triangle[2] - triangle[0]).try_normalize().is_some() {
                self.positions.extend(triangle);
                self.colours.extend([colour.to_f32_array(); 3]);
            }
        }
    }

    /// A skin over rings of corners, with its ends closed.
    pub fn skin<const N: usize>(&mut self, rings: &[[Vec3; N]], colour: LinearRgba) {
        for (pair, side) in rings.windows(2).flat_map(|pair| (0..N).map(move |side| (pair, side))) {
            self.face(&[pair[0][side], pair[1][side], pair[1][(side + 1) % N], pair[0][(side + 1) % N]], colour);
        }
        for ring in rings.first().into_iter().chain(rings.last()) {
            self.face(ring, colour);
        }
    }

    /// A body along Z, whose middle is `aside` to the right.
    pub fn body(&mut self, aside: f32, cuts: &[Cut], colour: LinearRgba) {
        let ring = |&(z, [half, bottom, top, taper]): &Cut| {
            let waist = bottom.lerp(top, 0.55);
            [(-0.85, bottom), (0.85, bottom), (1.0, waist), (taper, top), (-taper, top), (-1.0, waist)]
                .map(|(x, y)| vec3(aside + x * half, y, z))
        };
        self.skin(&cuts.iter().map(ring).collect::<Vec<_>>(), colour);
    }

    pub fn block(&mut self, centre: [f32; 3], size: [f32; 3], colour: LinearRgba) {
        let corner = |x: f32, y: f32, z: f32| Vec3::from(centre) + vec3(x, y, z) * Vec3::from(size);
        let ring = |z| [(-0.5, -0.5), (0.5, -0.5), (0.5, 0.5), (-0.5, 0.5)].map(|(x, y)| corner(x, y, z));
        self.skin(&[ring(-0.5), ring(0.5)], colour);
    }

    /// A rod of `N` sides, with a radius for each end.
    pub fn rod<const N: usize>(&mut self, ends: [(Vec3, f32); 2], colour: LinearRgba) {
        let (x, y) = (ends[1].0 - ends[0].0).normalize_or(Vec3::Y).any_orthonormal_pair();
        let ring = |(centre, radius): (Vec3, f32)| {
            std::array::from_fn::<_, N, _>(|side| {
                let (sin, cos) = ops::sin_cos(TAU * side as f32 / N as f32);
                centre + (x * cos + y * sin) * radius
            })
        };
        self.skin(&ends.map(ring), colour);
    }
}

fn triangles(positions: Vec<[f32; 3]>) -> Mesh {
    Mesh::new(PrimitiveTopology::TriangleList, RenderAssetUsages::default())
        .with_inserted_attribute(Mesh::ATTRIBUTE_POSITION, positions)
}

impl From<Sculpture> for Mesh {
    fn from(sculpture: Sculpture) -> Self {
        let mesh = triangles(sculpture.positions.into_iter().map(Into::into).collect());
        mesh.with_inserted_attribute(Self::ATTRIBUTE_COLOR, sculpture.colours).with_computed_flat_normals()
    }
}

/// One of the core's meshes, in one colour. With no normals of its own, it is smooth.
pub fn tinted(mesh: trackbound::track::Mesh, colour: LinearRgba) -> Mesh {
    let colours = vec![colour.to_f32_array(); mesh.positions.len()];
    let tinted = triangles(mesh.positions).with_inserted_attribute(Mesh::ATTRIBUTE_COLOR, colours);
    let tinted = tinted.with_inserted_indices(Indices::U32(mesh.triangles.into_flattened()));
    let tinted =
        if mesh.uvs.is_empty() { tinted } else { tinted.with_inserted_attribute(Mesh::ATTRIBUTE_UV_0, mesh.uvs) };
    if mesh.normals.is_empty() {
        tinted.with_computed_smooth_normals()
    } else {
        tinted.with_inserted_attribute(Mesh::ATTRIBUTE_NORMAL, mesh.normals)
    }
}

/// A colour as it would be picked on a screen, from `0xRRGGBB`.
pub fn hex(code: u32) -> LinearRgba {
    let [_, red, green, blue] = code.to_be_bytes();
    Srgba::rgb_u8(red, green, blue).into()
}

/// The same, too bright for a screen, so that it blooms.
pub fn bright(code: u32) -> LinearRgba {
    (hex(code) * 3.0).with_alpha(1.0)
}
