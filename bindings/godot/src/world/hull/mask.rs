//! Reads a hull's collision mask, and the exceptions that the game has given it.

use godot::classes::{PhysicsBody3D, PhysicsServer3D, RigidBody3D};
use godot::prelude::*;

use crate::mirror::Mask;
use crate::world::exceptions::exceptions_of;

/// Godot logs an error whenever it lists an exception whose body has been freed. This keeps that from being on every tick.
#[derive(Default)]
pub struct MaskReader {
    /// The game's exceptions when they were last read.
    known: Vec<(Rid, Gd<PhysicsBody3D>)>,
    /// How many ticks are to pass before the list is read again.
    ticks_to_wait: u32,
}

impl MaskReader {
    /// A list that has a body which cannot be named is read only once in this many ticks.
    const TICKS_AFTER_ERROR: u32 = 600;

    /// The mask of a `node`, without any exception that `is_ours`.
    pub fn read(&mut self, node: &Gd<RigidBody3D>, is_ours: impl Fn(Rid) -> bool) -> Mask {
        for (freed, _) in self.known.extract_if(.., |(_, other)| !other.is_instance_valid()) {
            PhysicsServer3D::singleton().body_remove_collision_exception(node.get_rid(), freed);
        }
        if self.ticks_to_wait > 0 {
            self.ticks_to_wait -= 1;
        } else {
            self.known.clear();
            for other in exceptions_of(node.clone().upcast()) {
                match other.map(|other| (other.get_rid(), other)) {
                    Some(exception) if !is_ours(exception.0) => self.known.push(exception),
                    Some(_) => {}
                    None => self.ticks_to_wait = Self::TICKS_AFTER_ERROR,
                }
            }
        }
        Mask {
            layers: node.get_collision_mask(),
            own_layers: node.get_collision_layer(),
            exceptions: self.known.iter().map(|(rid, _)| *rid).collect(),
        }
    }
}
