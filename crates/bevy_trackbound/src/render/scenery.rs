//! The looks of props.

use bevy::prelude::*;
use trackbound::scene::{Prop, Solid};
use trackbound::view::{Colour, level_meshes};

use super::mesh::{linear, tinted};
use super::painter::{Material, Painter};
use crate::ground::Ground;
use crate::prop::CurrentShape;

/// A plane is drawn this many metres under its true height, so that a road which lies on it is drawn over it.
const PLANE_DROP: f32 = 0.03;

pub(super) fn draw_props(
    mut painter: Painter,
    props: Query<(Entity, &CurrentShape, &Ground), Or<(Changed<CurrentShape>, Changed<Ground>)>>,
) {
    for (entity, CurrentShape(solid), ground) in &props {
        if !painter.clear(entity) {
            continue;
        }
        if let Solid::Mesh(_) = solid {
            draw_level(&mut painter, entity, solid, ground);
        } else {
            let colour = Colour::of_prop(solid, ground.grip, ground.magnet);
            painter.add_mesh(entity, mesh_of(solid, colour), Material::Ground);
        }
    }
}

/// Draws each surface of a level in its own colour, with flat faces.
fn draw_level(painter: &mut Painter, entity: Entity, level: &Solid, ground: &Ground) {
    let mut prop = Prop::new(level.clone(), default());
    prop.grip = ground.grip;
    prop.magnet = ground.magnet;
    for (shape, colour) in level_meshes(&prop).into_iter().filter(|(shape, _)| !shape.triangles.is_empty()) {
        let mesh = tinted(shape, linear(colour)).with_duplicated_vertices().with_computed_flat_normals();
        painter.add_mesh(entity, with_projected_uvs(mesh, false), Material::Ground);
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
    with_projected_uvs(mesh, matches!(solid, Solid::HeightField(..) | Solid::Ball(_)))
}

/// A smooth shape takes its texture from above, and any other along the axis that each face is most square to.
fn with_projected_uvs(mesh: Mesh, is_smooth: bool) -> Mesh {
    let uv = |(&[x, y, z], &normal): (&[f32; 3], &[f32; 3])| match Vec3::from(normal).abs().max_position() {
        0 if !is_smooth => [z, y],
        2 if !is_smooth => [x, y],
        _ => [x, z],
    };
    let vectors = |attribute| mesh.attribute(attribute).and_then(|values| values.as_float3()).unwrap_or_default();
    let uvs: Vec<_> = vectors(Mesh::ATTRIBUTE_POSITION).iter().zip(vectors(Mesh::ATTRIBUTE_NORMAL)).map(uv).collect();
    mesh.with_inserted_attribute(Mesh::ATTRIBUTE_UV_0, uvs)
}
