//! The looks of props.

use bevy::prelude::*;
use trackbound::scene::Solid;

use super::Studio;
use super::sculpt::{hex, tinted};
use crate::Ground;
use crate::prop::Shape;

pub fn draw_props(mut studio: Studio, props: Query<(Entity, &Shape, &Ground), Or<(Changed<Shape>, Changed<Ground>)>>) {
    for (entity, Shape(solid), ground) in &props {
        if !studio.strip(entity) {
            continue;
        }
        let colour = match solid {
            _ if ground.magnet => 0x5d7fb8,
            _ if ground.grip < 0.4 => 0xbfe3f2,
            Solid::Plane => 0x7c9a6a,
            Solid::HeightField(..) => 0xd2b47c,
            Solid::Box(size) if size.max_element() < 2.5 => 0xc98f4a,
            _ => 0xb4b8c0,
        };
        let mut shape = solid.mesh();
        // A road that lies on the ground must be drawn over it.
        for position in shape.positions.iter_mut().filter(|_| *solid == Solid::Plane) {
            position[1] -= 0.03;
        }
        let mut mesh = tinted(shape, hex(colour));
        if matches!(solid, Solid::Box(_) | Solid::Ramp(_)) {
            mesh = mesh.with_duplicated_vertices().with_computed_flat_normals();
        }
        let [positions, normals] = [Mesh::ATTRIBUTE_POSITION, Mesh::ATTRIBUTE_NORMAL]
            .map(|attribute| mesh.attribute(attribute).and_then(|values| values.as_float3()).unwrap_or_default());
        let is_terrain = matches!(solid, Solid::HeightField(..) | Solid::Ball(_));
        let uv = |(&[x, y, z], &normal): (&[f32; 3], &[f32; 3])| match Vec3::from(normal).abs().max_position() {
            0 if !is_terrain => [z, y],
            2 if !is_terrain => [x, y],
            _ => [x, z],
        };
        let uvs: Vec<_> = positions.iter().zip(normals).map(uv).collect();
        studio.add(entity, mesh.with_inserted_attribute(Mesh::ATTRIBUTE_UV_0, uvs), |it| &it.ground);
    }
}
