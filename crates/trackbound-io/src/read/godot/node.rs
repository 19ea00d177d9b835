//! The nodes of an instantiated scene, and how transforms pass from parents to children.

use std::fmt;
use std::rc::Rc;

use trackbound::glam::DAffine3;

use super::class::Class;
use super::file::{CurveValue, NodeEntry};
use super::text::Location;
use super::transform::{TransformEdit, without_scale};

/// A node that has a curve.
pub(super) struct PathNode {
    /// The name of the node.
    pub name: Rc<str>,
    /// The node's curve, or the link to it.
    pub curve: CurveValue,
    /// The transform from the node's own space to the world.
    pub transform: DAffine3,
    /// Whether the node got its curve in another scene than the one that is being read.
    pub is_instanced: bool,
    /// The reason that the transform may not be Godot's, if there is one.
    pub doubt: Option<Doubt>,
    /// The place of the `[node]` that set the curve.
    pub location: Location,
}

/// Why a node's transform may not be the one that Godot gives it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Doubt {
    /// The node is under a node of an instanced scene or model that was not read.
    Unread,
    /// The node, or one above it, has a parent that does not exist.
    MissingParent,
    /// The node is under a node whose class is not known.
    UnknownClass,
}

impl fmt::Display for Doubt {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Unread => "it is under a node of an instanced scene or model that was not read",
            Self::MissingParent => {
                "a node above it has a parent that does not exist, and is put under the scene's root"
            }
            Self::UnknownClass => "it is under a node of an unknown class, which is taken not to be 3D",
        })
    }
}

/// A curve that an entry has given to a node.
struct Assigned {
    /// The curve, or the link to it.
    curve: CurveValue,
    /// Whether the entry is in another scene than the one that is being read.
    is_instanced: bool,
    /// The place of the entry.
    location: Location,
}

/// A node of an instantiated scene.
pub(super) struct Node {
    /// The index of the node's parent, which always comes before its children.
    pub parent: Option<usize>,
    /// The name of the node.
    name: Rc<str>,
    /// The way that the node's class treats the transforms above it.
    pub class: Class,
    /// The transform from the node's own space to its parent's.
    transform: DAffine3,
    /// Whether the node ignores its parent's transform.
    top_level: bool,
    /// The node's curve, if it has one.
    curve: Option<Box<Assigned>>,
    /// Whether the node is in a scene that was not read, and so may have children that are not known.
    pub is_unread: bool,
    /// The reason that the transform may not be Godot's, if there is one.
    pub doubt: Option<Doubt>,
}

impl Node {
    /// Makes a 3D node at its parent's origin, with no curve.
    pub fn new(parent: Option<usize>, name: Rc<str>) -> Self {
        Self {
            parent,
            name,
            class: Class::Spatial,
            transform: DAffine3::IDENTITY,
            top_level: false,
            curve: None,
            is_unread: false,
            doubt: None,
        }
    }

    /// Sets the properties that an `entry` gives. The entry `is_instanced` if it is in another scene than the one being
    /// read.
    pub fn set_properties(&mut self, entry: &NodeEntry, is_instanced: bool) {
        for edit in &entry.edits {
            edit.apply(&mut self.transform);
            if self.class == Class::Unknown {
                self.class = Class::Spatial;
            }
            if matches!(edit, TransformEdit::Whole(_)) && self.doubt == Some(Doubt::Unread) {
                self.doubt = None;
            }
        }
        self.top_level = entry.top_level.unwrap_or(self.top_level);
        if let Some(curve) = &entry.curve {
            self.curve =
                curve.clone().map(|curve| Box::new(Assigned { curve, is_instanced, location: entry.location.clone() }));
        }
    }
}

/// Works out each node's global transform, and keeps those that have curves.
pub(super) fn resolve_paths(mut nodes: Vec<Node>) -> Vec<PathNode> {
    let mut paths = Vec::new();
    for index in 0..nodes.len() {
        // The nodes before this one have been changed to hold their global transforms, and the doubts above them.
        let parent = if nodes[index].top_level { None } else { nodes[index].parent.map(|parent| &nodes[parent]) };
        let above = parent.map_or(DAffine3::IDENTITY, |parent| parent.transform);
        let doubt_above = parent.and_then(|parent| parent.doubt);
        let node = &mut nodes[index];
        node.transform = above * node.transform;
        node.doubt = node.doubt.or(doubt_above);
        match node.class {
            Class::Spatial => {}
            Class::Unscaled => node.transform.matrix3 = without_scale(node.transform.matrix3),
            Class::NonSpatial => {
                node.transform = DAffine3::IDENTITY;
                node.doubt = None;
            }
            Class::Unknown if above == DAffine3::IDENTITY => {}
            Class::Unknown => {
                node.transform = DAffine3::IDENTITY;
                node.doubt = Some(Doubt::UnknownClass);
            }
        }
        if let Some(assigned) = node.curve.take() {
            let Assigned { curve, is_instanced, location } = *assigned;
            let name = node.name.clone();
            paths.push(PathNode { name, curve, transform: node.transform, is_instanced, doubt: node.doubt, location });
        }
    }
    paths
}
