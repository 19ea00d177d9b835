//! The meshes and the collider of a node's tracks.

use godot::classes::{CollisionShape3D, Material, StaticBody3D};
use godot::prelude::*;
use parry3d::bounding_volume::Aabb;
use trackbound::glam::{Mat3, Vec3};
use trackbound::scene::Stage;
use trackbound::track::{Mesh, TrackId};
use trackbound::view::{self, track_drawings, track_markings};

use crate::convert::ToEngine;
use crate::mirror::OWN_BODY;
use crate::world::two_sided;
use crate::{log, look};

/// How a node's tracks are drawn and collided.
pub struct Fittings {
    pub is_drawn: bool,
    /// The material of a road's surface, or of rails.
    pub material: Option<Gd<Material>>,
    pub barrier_material: Option<Gd<Material>>,
    /// The collider's layers. With none, there is no collider.
    pub collision_layer: u32,
}

impl Fittings {
    /// Gives a `node` an empty holder for all that it makes, which undoes the node's `stretch`.
    pub fn new_holder(node: &mut Gd<Node3D>, stretch: Mat3) -> Gd<Node3D> {
        let mut holder = look::new_holder(node, "TrackboundParts");
        holder.set_basis(stretch.inverse().to_engine());
        holder
    }

    /// Puts the meshes and the collider of a `stage`'s tracks in a `holder`. It gives the collider, and the box round it.
    pub fn add(&self, holder: &mut Gd<Node3D>, stage: &Stage) -> Option<(Gd<StaticBody3D>, Aabb)> {
        if self.is_drawn {
            self.draw(holder, stage);
        }
        // Nothing collides in the editor, where a collider would only slow a drag.
        if self.collision_layer == 0 || log::is_in_editor() {
            return None;
        }
        let mut mesh = Mesh::default();
        for index in 0..stage.tracks.tracks().len() {
            mesh.append(&stage.collision_mesh(TrackId(index)));
        }
        if mesh.triangles.is_empty() {
            return None;
        }
        let mut shape = CollisionShape3D::new_alloc();
        shape.set_shape(&two_sided(&look::faces(&mesh)));
        let mut body = StaticBody3D::new_alloc();
        body.set_name("Collider");
        body.set_meta(OWN_BODY, &true.to_variant());
        body.set_collision_layer(self.collision_layer);
        body.set_collision_mask(0);
        body.add_child(&shape);
        holder.add_child(&body);
        Some((body, Aabb::from_points(mesh.positions.iter().copied().map(Vec3::from))))
    }

    fn draw(&self, holder: &mut Gd<Node3D>, stage: &Stage) {
        look::show(holder, &track_markings(stage).drawings(false));
        for track in stage.tracks.tracks() {
            let drawings = track_drawings(track);
            let mut node = Node3D::new_alloc();
            holder.add_child(&node);
            let Some(mut instance) = look::show(&mut node, &drawings) else { continue };
            for (drawing, surface) in drawings.iter().zip(0..) {
                let material = match drawing.material {
                    view::Material::Road | view::Material::Paint => self.material.as_ref(),
                    view::Material::Barrier => self.barrier_material.as_ref(),
                    _ => None,
                };
                instance.set_surface_override_material(surface, material);
            }
        }
    }
}
