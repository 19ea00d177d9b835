//! The collision shapes that the game has put under a vehicle.

use godot::classes::CollisionShape3D;
use godot::prelude::*;

use crate::nodes::children_of;

/// A vehicle's own collision shapes, as they were when they were read.
#[derive(Clone, PartialEq)]
pub struct OwnShapes {
    /// Each shape's node. The game may free any of them.
    nodes: Vec<InstanceId>,
    /// The box round those that are enabled, in the vehicle's frame.
    pub bounds: Option<Aabb>,
}

impl OwnShapes {
    pub fn of(vehicle: &Node) -> Self {
        let nodes: Vec<_> = children_of::<CollisionShape3D>(vehicle).iter().map(Gd::instance_id).collect();
        Self { bounds: bounds_of(&nodes), nodes }
    }

    /// Reads the shapes again, and says whether their box has changed. Godot does not tell a body that a shape has been
    /// moved, resized, replaced or disabled.
    pub fn refresh(&mut self) -> bool {
        let before = std::mem::replace(&mut self.bounds, bounds_of(&self.nodes));
        before != self.bounds
    }
}

fn bounds_of(nodes: &[InstanceId]) -> Option<Aabb> {
    let of_one = |id: &InstanceId| {
        let node = Gd::<CollisionShape3D>::try_from_instance_id(*id).ok()?;
        let outline = node.get_shape().filter(|_| !node.is_disabled())?.get_debug_mesh()?;
        Some(node.get_transform() * outline.get_aabb())
    };
    nodes.iter().filter_map(of_one).reduce(Aabb::merge)
}
