//! What the scene tree tells of the nodes that enter it.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use godot::classes::{CollisionObject3D, Joint3D};
use godot::prelude::*;

#[derive(Default)]
struct Noted {
    /// The joints in the tree. The engine cannot be asked whether a body has one.
    joints: RefCell<Vec<Gd<Joint3D>>>,
    has_any: Cell<bool>,
}

/// The nodes that have entered the tree. A clone shares them.
#[derive(Clone, Default)]
pub struct Newcomers(Rc<Noted>);

impl Newcomers {
    /// Notes a `node` that has entered the tree.
    pub fn note(&self, node: Gd<Node>) {
        let Ok(node) = node.try_cast::<Node3D>() else { return };
        self.0.has_any.set(true);
        if let Ok(joint) = node.try_cast::<Joint3D>() {
            let mut joints = self.0.joints.borrow_mut();
            joints.retain(|old| old.is_instance_valid() && *old != joint);
            joints.push(joint);
        }
    }

    /// Whether any node that could be a collider has entered since the last call.
    pub(super) fn take_has_any(&self) -> bool {
        self.0.has_any.take()
    }

    /// Whether any joint holds the body that has this `rid`.
    pub(super) fn has_joint_on(&self, rid: Rid) -> bool {
        let holds = |joint: &Gd<Joint3D>| {
            let is_body = |path: &NodePath| {
                !path.is_empty()
                    && joint.try_get_node_as::<CollisionObject3D>(path).is_some_and(|end| end.get_rid() == rid)
            };
            joint.is_inside_tree() && [joint.get_node_a(), joint.get_node_b()].iter().any(is_body)
        };
        self.0.joints.borrow().iter().filter(|joint| joint.is_instance_valid()).any(holds)
    }
}
