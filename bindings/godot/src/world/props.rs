//! The props of a scene's file, as Godot's own bodies.

use godot::classes::{
    AnimatableBody3D, BoxShape3D, CollisionShape3D, ConcavePolygonShape3D, ConvexPolygonShape3D, HeightMapShape3D,
    PhysicsBody3D, RigidBody3D, Shape3D, SphereShape3D, StaticBody3D, WorldBoundaryShape3D,
};
use godot::prelude::*;
use trackbound::host::{Command, GroundMap};
use trackbound::scene::{Movement, PlacedStage, Prop, Solid};
use trackbound::sim::PropId;
use trackbound::view::prop_drawings;

use super::Sim;
use crate::convert::ToEngine;
use crate::mirror::{Mirror, body_id};
use crate::{log, look};

/// The nodes of one prop.
#[derive(Clone)]
pub struct PropBody {
    pub body: Gd<PhysicsBody3D>,
    shape: Gd<CollisionShape3D>,
    is_drawn: bool,
}

impl PropBody {
    /// A body for a `prop`, where that is in its own stage.
    pub fn new(prop: &Prop, is_drawn: bool) -> Self {
        let mut body: Gd<PhysicsBody3D> = match prop.movement {
            Movement::Free { mass } => {
                let mut rigid = RigidBody3D::new_alloc();
                rigid.set_mass(mass);
                rigid.upcast()
            }
            Movement::Platform { .. } => AnimatableBody3D::new_alloc().upcast(),
            _ => StaticBody3D::new_alloc().upcast(),
        };
        body.set_transform((prop.position, prop.rotation).to_engine());
        let shape = CollisionShape3D::new_alloc();
        body.add_child(&shape);
        let mut made = Self { body, shape, is_drawn };
        made.set_solid(prop, prop.waves_at(0.0).as_ref().unwrap_or(&prop.solid));
        made
    }

    /// Gives the body the shape and the look of a `prop` that is now this `solid`.
    fn set_solid(&mut self, prop: &Prop, solid: &Solid) {
        let (shape, scale) = shape_of(solid);
        self.shape.set_shape(&shape);
        self.shape.set_scale(scale);
        if self.is_drawn {
            let mut now = prop.clone();
            now.solid = solid.clone();
            look::show(&mut self.body.clone().upcast(), &prop_drawings(&now));
        }
    }
}

/// The collision shape of a `solid`, and the scale to give that.
fn shape_of(solid: &Solid) -> (Gd<Shape3D>, Vector3) {
    let shape = match solid {
        Solid::Plane => WorldBoundaryShape3D::new_gd().upcast(),
        Solid::Box(size) => {
            let mut shape = BoxShape3D::new_gd();
            shape.set_size(size.to_engine());
            shape.upcast()
        }
        Solid::Ball(radius) => {
            let mut shape = SphereShape3D::new_gd();
            shape.set_radius(*radius);
            shape.upcast()
        }
        Solid::Ramp(_) => {
            let mut shape = ConvexPolygonShape3D::new_gd();
            shape.set_points(&look::faces(&solid.mesh()));
            shape.upcast()
        }
        Solid::HeightField(size, rows) => {
            let columns = rows.first().map_or(0, Vec::len);
            let mut shape = HeightMapShape3D::new_gd();
            shape.set_map_width(columns as i32);
            shape.set_map_depth(rows.len() as i32);
            shape.set_map_data(&rows.iter().flatten().copied().collect());
            let scale = Vector3::new(size.x / (columns as f32 - 1.0), 1.0, size.y / (rows.len() as f32 - 1.0));
            return (shape.upcast(), scale);
        }
        _ => two_sided(&look::faces(&solid.mesh())).upcast(),
    };
    (shape, Vector3::ONE)
}

/// A shape of some `faces`, which stops a body from either side.
pub fn two_sided(faces: &PackedVector3Array) -> Gd<ConcavePolygonShape3D> {
    let mut shape = ConcavePolygonShape3D::new_gd();
    shape.set_backface_collision_enabled(true);
    shape.set_faces(faces);
    shape
}

/// A prop that the simulation has.
struct Added {
    /// The node whose stage has the prop.
    owner: InstanceId,
    id: PropId,
    rid: Rid,
    nodes: PropBody,
}

/// The props that the simulation has. It moves the platforms and the waves, and knows each surface's grip and tag.
#[derive(Default)]
pub struct Props(Vec<Added>);

impl Props {
    /// Adds the props of a `placed` stage, which have these `bodies`.
    pub fn add_all(
        &mut self,
        placed: &PlacedStage<InstanceId>,
        bodies: &[PropBody],
        sim: &mut Sim,
        mirror: &mut Mirror,
    ) {
        for (prop, nodes) in placed.source.props.iter().zip(bodies).filter(|(_, nodes)| nodes.body.is_instance_valid())
        {
            let rid = nodes.body.get_rid();
            sim.host_mut().set_next_id(body_id(rid));
            let outcome = sim.add_prop(placed.prop(prop));
            if log::report(&nodes.body.clone().upcast(), outcome).is_some() {
                self.0.extend(sim.prop_ids().last().map(|&id| Added {
                    owner: placed.owner,
                    id,
                    rid,
                    nodes: nodes.clone(),
                }));
            }
            for command in sim.host_mut().drain_commands() {
                if let Command::AddProp { prop, tag, .. } = command {
                    mirror.props.insert(rid, GroundMap::of_prop(&prop, tag));
                }
            }
        }
    }

    /// Removes the props of the node that has this id.
    pub fn remove_all(&mut self, owner: InstanceId, sim: &mut Sim, mirror: &mut Mirror) {
        for added in self.0.extract_if(.., |added| added.owner == owner) {
            sim.remove_prop(added.id);
            mirror.props.remove(&added.rid);
        }
    }

    /// The body of the prop that has this `id`.
    pub fn body(&self, id: PropId) -> Option<InstanceId> {
        self.0.iter().find(|added| added.id == id).map(|added| added.nodes.body.instance_id_unchecked())
    }

    /// Reshapes the waves and moves the platforms, for the engine's next step. The simulation's other commands are dropped,
    /// since the nodes have told the engine all that those say.
    pub fn follow_sim(&mut self, sim: &mut Sim) {
        for command in sim.host_mut().drain_commands().collect::<Vec<_>>() {
            if let Command::ReshapeProp { id, solid } = command
                && let Some(added) = self.0.iter_mut().find(|added| body_id(added.rid) == id)
                && let Some((_, prop)) = sim.prop(added.id).filter(|_| added.nodes.shape.is_instance_valid())
            {
                added.nodes.set_solid(prop, &solid);
            }
        }
        for added in &mut self.0 {
            let platform = sim.prop(added.id).and_then(|(_, prop)| prop.platform_at(sim.time() - sim.dt(), sim.dt()));
            if let Some(now) = platform.filter(|_| added.nodes.body.is_instance_valid()) {
                let next = now.advanced(sim.dt() as f32);
                added.nodes.body.set_global_transform((next.position, next.rotation).to_engine());
            }
        }
    }
}
