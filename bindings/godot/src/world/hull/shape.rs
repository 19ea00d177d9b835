//! Gives a rigid body the mass and the hull of a vehicle's settings.

use godot::classes::physics_server_3d::BodyParameter;
use godot::classes::rigid_body_3d::CenterOfMassMode;
use godot::classes::{BoxShape3D, ConvexPolygonShape3D, PhysicsServer3D, RigidBody3D, Shape3D};
use godot::prelude::*;
use parry3d::shape::SharedShape;
use trackbound::glam::Vec3;
use trackbound::vehicle::Settings;

use crate::convert::ToEngine;

/// A hull as it is swept against the bodies that move.
pub struct HullShape {
    pub solid: SharedShape,
    /// Where the solid's origin is from the centre of mass, in metres.
    pub offset: Vec3,
}

/// Fits a `node` to some `settings`. One that `has_own_shapes` is not given another.
pub fn fit_body(node: &mut Gd<RigidBody3D>, settings: &Settings, has_own_shapes: bool) -> HullShape {
    node.set_mass(settings.mass);
    node.set_center_of_mass_mode(CenterOfMassMode::CUSTOM);
    node.set_center_of_mass(settings.centre_of_mass.to_engine());
    node.set_inertia(settings.inertia().to_engine());
    // Godot Physics takes up a new mass only at its next step, unless the body's mode is set.
    let mut server = PhysicsServer3D::singleton();
    let mode = server.body_get_mode(node.get_rid());
    server.body_set_mode(node.get_rid(), mode);
    if node.get_physics_material_override().is_none() {
        let friction = settings.hull.friction.to_variant();
        server.body_set_param(node.get_rid(), BodyParameter::FRICTION, &friction);
    }

    set_hull_shape(node, settings, has_own_shapes)
}

/// Gives a `node` the hull of some `settings` for a shape, unless it `has_own_shapes`.
pub fn set_hull_shape(node: &mut Gd<RigidBody3D>, settings: &Settings, has_own_shapes: bool) -> HullShape {
    let hull = settings.hull_shape();
    // Godot has no rounded shapes, so each corner is pushed out by the rounding along each axis.
    let steps = Vec3::AXES.into_iter().flat_map(|axis| [axis, -axis]).map(|axis| axis * hull.rounding);
    let corners: Vec<Vec3> =
        hull.corners.iter().flat_map(|&corner| steps.clone().map(move |step| corner + step)).collect();
    let convex = if corners.is_empty() { None } else { SharedShape::convex_hull(&corners) };
    let (shape, fitted): (Gd<Shape3D>, HullShape) = if let Some(solid) = convex {
        let mut shape = ConvexPolygonShape3D::new_gd();
        shape.set_points(&corners.iter().map(|corner| corner.to_engine()).collect());
        (shape.upcast(), HullShape { solid, offset: Vec3::ZERO })
    } else {
        let mut shape = BoxShape3D::new_gd();
        shape.set_size(hull.size().to_engine());
        let solid = SharedShape::cuboid(hull.half.x, hull.half.y, hull.half.z);
        (shape.upcast(), HullShape { solid, offset: hull.centre })
    };
    let place = Transform3D::IDENTITY.translated((settings.centre_of_mass + fitted.offset).to_engine());
    set_own_shape(node, Some((shape, place)).filter(|_| !has_own_shapes));
    fitted
}

/// Gives a `node` a shape that belongs to the node itself and to no child, in place of any such that it has.
fn set_own_shape(node: &mut Gd<RigidBody3D>, shape: Option<(Gd<Shape3D>, Transform3D)>) {
    let itself = node.clone().upcast::<Object>();
    for &owner in node.get_shape_owners().as_slice() {
        if node.shape_owner_get_owner(owner as u32).as_ref() == Some(&itself) {
            node.remove_shape_owner(owner as u32);
        }
    }
    if let Some((shape, place)) = shape {
        let owner = node.create_shape_owner(&itself);
        node.shape_owner_set_transform(owner, place);
        node.shape_owner_add_shape(owner, &shape);
    }
}
