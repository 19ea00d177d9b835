//! The looks of props.

use bevy::prelude::*;
use trackbound::scene::Solid;
use trackbound::view::Colour;

use super::mesh::{linear, tinted};
use super::painter::{Material, Painter};
use crate::prop::{CurrentShape, Ground};

/// A plane is drawn this many metres under its true height, so that a road which lies on it is drawn over it.
const PLANE_DROP: f32 = 0.03;

pub(super) fn draw_props(
    mut painter: Painter,
    props: Query<(Entity, &CurrentShape, &Ground), Or<(Changed<CurrentShape>, Changed<Ground>)>>,
) {
    for (entity, CurrentShape(solid), ground) in &props {
        if painter.clear(entity) {
            let colour = Colour::of_prop(solid, ground.grip, ground.magnet);
            painter.add_mesh(entity, mesh_of(solid, colour), Material::Ground);
        }
    }
}

fn mesh_of(solid: &Solid, colour: Colour) -> Mesh {
    let mut shape = solid.mesh();
    if *solid == Solid::Plane {
        for [_, height, _] in &mut shape.positions {
            *height -= PLANE_DROP;
        }
    }
    let mut mesh = tinted(shape, linear(colour));
    if matches!(solid, Solid::Box(_) | Solid::Ramp(_)) {
        mesh = mesh.with_duplicated_vertices().with_computed_flat_normals();
    }

    // A smooth shape takes its texture from above, and any other along the axis that each face is most square to.
    let is_smooth = matches!(solid, Solid::HeightField(..) | Solid::Ball(_));
    let uv = |(&[x, y, z], &normal): (&[f32; 3], &[f32; 3])| match Vec3::from(normal).abs().max_position() {
        0 if !is_smooth => [z, y],
        2 if !is_smooth => [x, y],
        _ => [x, z],
    };
    let vectors = |attribute| mesh.attribute(attribute).and_then(|values| values.as_float3()).unwrap_or_default();
    let uvs: Vec<_> = vectors(Mesh::ATTRIBUTE_POSITION).iter().zip(vectors(Mesh::ATTRIBUTE_NORMAL)).map(uv).collect();
    mesh.with_inserted_attribute(Mesh::ATTRIBUTE_UV_0, uvs)
}
