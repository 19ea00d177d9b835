//! The nodes that a game sees.
//!
//! None has `_ready` or `_process`, since a script that extends a node replaces those. Each hears notifications, which
//! reach both.

pub mod camera;
pub mod controls;
pub mod driver;
pub mod fittings;
pub mod grinder;
pub mod race;
pub mod ride_section;
pub mod scene;
pub mod track;
pub mod train;
pub mod vehicle;
pub mod zone;

use godot::classes::Engine;
use godot::prelude::*;

/// In the editor, a node that depends on others looks at them again once in this many frames.
const FRAMES_PER_LOOK: u64 = 10;

/// Whether this is a frame in which the editor's nodes look again at those that they depend on.
fn is_time_to_look() -> bool {
    Engine::singleton().get_process_frames().is_multiple_of(FRAMES_PER_LOOK)
}

/// The children of a `node` that are of the class `T`.
pub fn children_of<T: Inherits<Node>>(node: &Node) -> Vec<Gd<T>> {
    node.get_children().iter_shared().filter_map(|child| child.try_cast().ok()).collect()
}

/// The parent of a `node`, if that is of the class `T`.
fn parent_of<T: Inherits<Node>>(node: &Node) -> Option<Gd<T>> {
    node.get_parent()?.try_cast().ok()
}

/// The node at a `path` from a `node`, or its parent if the path is empty.
fn node_or_parent(node: &Node, path: &NodePath) -> Option<Gd<Node>> {
    if path.is_empty() { node.get_parent() } else { node.get_node_or_null(path) }
}

/// A node's configuration warnings: this `text`, unless it `is_right`.
fn warning_unless(is_right: bool, text: &str) -> PackedStringArray {
    (!is_right).then(|| GString::from(text)).into_iter().collect()
}

/// Logs a `node`'s configuration `warnings` in a game, where nobody would see them.
fn log_in_game(node: &Gd<Node>, warnings: &PackedStringArray) {
    for warning in warnings.as_slice().iter().filter(|_| !crate::log::is_in_editor()) {
        crate::log::error(node, warning);
    }
}

/// The warning for a `node` that must be a child of a track, if it is not.
fn warning_unless_on_track(node: &Node) -> PackedStringArray {
    let is_right = node.get_parent().and_then(crate::world::TrackOwner::of).is_some();
    warning_unless(is_right, "This must be a child of a TrackboundTrack3D.")
}
