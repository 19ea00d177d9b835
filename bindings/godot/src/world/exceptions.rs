//! The contacts that the engine must not make, because the simulation has them in hand.
//!
//! Layers cannot say this. A level and its crates are usually on one layer, and the game owns the masks. So each pair is a
//! collision exception for as long as its bodies are near each other. It is put on the other body, which leaves a vehicle's
//! own list to the game.

use fnv::FnvHashMap;
use godot::classes::{CollisionObject3D, PhysicsBody3D, PhysicsServer3D};
use godot::prelude::*;

/// Each collision exception of a `body`. It is `None` for one that has been freed, or that has no node.
pub fn exceptions_of(body: Gd<PhysicsBody3D>) -> impl Iterator<Item = Option<Gd<PhysicsBody3D>>> {
    let list = body.get_collision_exceptions().upcast_any_array();
    (0..list.len()).map(move |index| list.at(index).try_to().ok())
}

/// One exception that has been made.
struct Made {
    /// The node of the body that holds the exception, if the body lives as long as that does.
    holder: Option<Gd<CollisionObject3D>>,
    /// Whether the exception has been wanted since the last [pruning](Exceptions::prune).
    is_wanted: bool,
}

/// The exceptions that have been made, by the body that holds each and the hull that it lets through.
#[derive(Default)]
pub struct Exceptions(FnvHashMap<(Rid, Rid), Made>);

impl Exceptions {
    /// Lets a `hull` pass through a `body` in the next step. If the body is new to the hull, its `owner` is asked for.
    pub fn want(&mut self, body: Rid, hull: Rid, owner: impl FnOnce() -> Option<Gd<Node>>) {
        if let Some(made) = self.0.get_mut(&(body, hull)) {
            made.is_wanted = true;
        } else if PhysicsServer3D::singleton().body_get_direct_state(body).is_some() {
            PhysicsServer3D::singleton().body_add_collision_exception(body, hull);
            let holder =
                owner().filter(Gd::is_instance_valid).and_then(|owner| owner.try_cast::<CollisionObject3D>().ok());
            self.0.insert((body, hull), Made { holder: holder.filter(|node| node.get_rid() == body), is_wanted: true });
        }
    }

    /// Whether a `body` has been made to let a `hull` through.
    pub fn has(&self, body: Rid, hull: Rid) -> bool {
        self.0.contains_key(&(body, hull))
    }

    /// Takes back the exceptions that have not been wanted since the last call.
    pub fn prune(&mut self) {
        self.keep(|_, made| std::mem::take(&mut made.is_wanted));
    }

    /// Takes back the exceptions for a `hull` that has gone.
    pub fn forget(&mut self, hull: Rid) {
        self.keep(|(_, own), _| own != hull);
    }

    /// Takes back the exceptions that are held by each body that `is_chosen`.
    pub fn forget_holders(&mut self, is_chosen: impl Fn(Rid) -> bool) {
        self.keep(|(holder, _), _| !is_chosen(holder));
    }

    fn keep(&mut self, mut is_kept: impl FnMut((Rid, Rid), &mut Made) -> bool) {
        let mut server = PhysicsServer3D::singleton();
        self.0.retain(|&(body, hull), made| {
            if is_kept((body, hull), made) {
                return true;
            }
            let exists = made
                .holder
                .as_ref()
                .map_or_else(|| server.body_get_direct_state(body).is_some(), Gd::is_instance_valid);
            if exists {
                server.body_remove_collision_exception(body, hull);
            }
            false
        });
    }
}

impl Drop for Exceptions {
    fn drop(&mut self) {
        self.keep(|_, _| false);
    }
}
