//! Instantiates a scene, with the scenes that it instances and inherits, to find where its paths are.

use std::collections::{BTreeSet, HashMap};
use std::rc::Rc;

use super::class::Class;
use super::file::{File, Link, NodeEntry, NodeKind};
use super::node::{Doubt, Node, PathNode, resolve_paths};
use super::project::Project;
use super::text::Location;
use crate::Error;
use crate::read::Import;

/// A scene may have at most this many nodes, with those of all its instances.
const MAX_NODES: usize = 1_000_000;
/// A node counts once more for each so many bytes of its name and its parent's path, which take time to look up.
const BYTES_PER_NODE: usize = 128;
/// At most this many scenes may be one inside another.
const MAX_DEPTH: usize = 64;
/// The extensions of the models that Godot imports as scenes. They are not opened.
const MODELS: [&str; 6] = ["glb", "gltf", "blend", "fbx", "obj", "dae"];

/// The tree of nodes that is built up while a scene is instantiated.
struct Tree<'a, 'b, 'c> {
    /// The project that instanced scenes are opened from.
    project: &'a mut Project<'b, 'c>,
    /// The import that takes the warnings.
    import: &'a mut Import,
    /// The nodes so far, each after its parent.
    nodes: Vec<Node>,
    /// The index of each node, by its parent and its name.
    children: HashMap<(usize, Rc<str>), usize>,
    /// The index of each node that has a `unique_id`, by the root of the scene that made it and that id.
    ids: HashMap<(usize, u32), usize>,
    /// The scenes that are being instantiated, from the outermost in.
    stack: Vec<Rc<File>>,
    /// The links that have been warned of.
    unread: BTreeSet<*const Link>,
    /// The work that has been done so far, counted in nodes.
    work: usize,
}

/// Instantiates a `scene`, and lists every node of it that has a curve.
pub(super) fn paths(scene: &Rc<File>, project: &mut Project, import: &mut Import) -> Result<Vec<PathNode>, Error> {
    if scene.is_scene && scene.nodes.is_empty() {
        import.warn(|| scene.source.error_in_line(0, "this scene has no [node]: the file may be cut short"));
    }
    let mut tree = Tree {
        project,
        import,
        nodes: Vec::new(),
        children: HashMap::new(),
        ids: HashMap::new(),
        stack: Vec::new(),
        unread: BTreeSet::new(),
        work: 0,
    };
    let root = tree.add(None, scene.nodes.first().map(|root| root.name.clone()).unwrap_or_default());
    tree.instantiate(scene, root)?;
    Ok(resolve_paths(tree.nodes))
}

impl Tree<'_, '_, '_> {
    /// Adds a node of this `name` under a `parent`, and returns its index.
    fn add(&mut self, parent: Option<usize>, name: Rc<str>) -> usize {
        let index = self.nodes.len();
        if let Some(parent) = parent {
            self.children.insert((parent, name.clone()), index);
        }
        self.nodes.push(Node::new(parent, name));
        index
    }

    /// Makes the node at `root` into an instance of a `scene`.
    fn instantiate(&mut self, scene: &Rc<File>, root: usize) -> Result<(), Error> {
        self.stack.push(scene.clone());
        for (number, entry) in scene.nodes.iter().enumerate() {
            if number > 0 && entry.parent.is_none() {
                return Err(entry
                    .location
                    .error("this node has no `parent`, and only a scene's first node may lack one"));
            }
            let index = if number == 0 { Some(root) } else { self.node_for(entry, root) };
            self.count(entry)?;
            let Some(index) = index else {
                if matches!(entry.curve, Some(Some(_))) {
                    let cause = "no instanced scene has this node, so Godot ignores it, and its curve is left out";
                    self.import.warn(|| entry.location.error(cause));
                }
                continue;
            };
            if let Some(id) = entry.id {
                self.ids.entry((root, id)).or_insert(index);
            }
            self.make(entry, index)?;
            self.nodes[index].set_properties(entry, self.stack.len() > 1);
        }
        self.stack.pop();
        Ok(())
    }

    /// Counts the work for an `entry`, and refuses scenes that instance each other so often that they would take too
    /// long.
    fn count(&mut self, entry: &NodeEntry) -> Result<(), Error> {
        let path_bytes: usize = entry.parent.iter().flatten().map(|step| step.len() + 1).sum();
        self.work += 1 + (entry.name.len() + path_bytes) / BYTES_PER_NODE;
        self.work += entry.edits.len().saturating_sub(1) + entry.parent_ids.len();
        self.stack[0].source.check_limit(0, MAX_NODES, "nodes, with those of instanced scenes", self.work)
    }

    /// Finds the node that an `entry` changes, or adds the one that it makes, in the scene at `root`.
    fn node_for(&mut self, entry: &NodeEntry, root: usize) -> Option<usize> {
        let by_path = entry.parent.iter().flatten().try_fold(root, |parent, name| self.child(parent, name));
        let parent = by_path.or_else(|| self.by_ids(root, &entry.parent_ids));
        if matches!(entry.kind, NodeKind::Existing) {
            let parent = parent.unwrap_or(root);
            return self.child(parent, &entry.name).or_else(|| self.renamed(parent, entry.id?));
        }
        let index = self.add(Some(parent.unwrap_or(root)), entry.name.clone());
        if parent.is_none() {
            self.nodes[index].doubt = Some(Doubt::MissingParent);
        }
        Some(index)
    }

    /// Finds the child of this `name` under a `parent`. In a scene that was not read, any child that is named is taken
    /// to be there.
    fn child(&mut self, parent: usize, name: &Rc<str>) -> Option<usize> {
        let known = self.children.get(&(parent, name.clone())).copied();
        if known.is_some() || !self.nodes[parent].is_unread {
            return known;
        }
        let index = self.add(Some(parent), name.clone());
        self.nodes[index].is_unread = true;
        self.nodes[index].doubt = Some(Doubt::Unread);
        self.work += 1;
        Some(index)
    }

    /// Finds the node that a list of `ids` leads to from the scene at `root`. An empty list leads to none.
    fn by_ids(&self, root: usize, ids: &[u32]) -> Option<usize> {
        if ids.is_empty() {
            return None;
        }
        ids.iter().try_fold(root, |scene, &id| self.ids.get(&(scene, id)).copied())
    }

    /// The node that has an `id`, in the nearest instance that holds `parent`.
    fn renamed(&mut self, parent: usize, id: u32) -> Option<usize> {
        let mut scene = parent;
        loop {
            if let Some(&index) = self.ids.get(&(scene, id)) {
                return Some(index);
            }
            scene = self.nodes[scene].parent?;
            self.work += 1;
        }
    }

    /// Gives the node at `index` the class or the instanced scene that its `entry` names.
    fn make(&mut self, entry: &NodeEntry, index: usize) -> Result<(), Error> {
        match &entry.kind {
            NodeKind::New(class) => self.nodes[index].class = *class,
            NodeKind::Instance(link) => self.instance(link, entry, index)?,
            NodeKind::Placeholder => {
                self.nodes[index].class = Class::NonSpatial;
                let cause = "Godot loads this placeholder only when a script asks, so any curves in it are left out";
                self.import.warn(|| entry.location.error(cause));
            }
            NodeKind::Existing => {}
        }
        Ok(())
    }

    /// Instantiates the scene that a `link` leads to at the node `index`, or marks the node as unread if that cannot be
    /// done.
    fn instance(&mut self, link: &Rc<Link>, entry: &NodeEntry, index: usize) -> Result<(), Error> {
        let extension = link.path.rsplit('.').next().unwrap_or_default();
        if MODELS.iter().any(|model| extension.eq_ignore_ascii_case(model)) {
            // Godot gives a model a root with no transform of its own, so only the nodes inside are in doubt.
            self.nodes[index].is_unread = true;
            return Ok(());
        }
        match self.project.open(link, self.import) {
            Ok(scene) if self.stack.iter().any(|outer| Rc::ptr_eq(outer, &scene)) => {
                Err(entry.location.error(format!("this puts {} inside itself", link.path)))
            }
            Ok(scene) => {
                let Location { source, start } = &entry.location;
                source.check_limit(*start, MAX_DEPTH, "scenes inside each other", self.stack.len())?;
                self.instantiate(&scene, index)
            }
            Err(cause) => {
                self.nodes[index].is_unread = true;
                self.nodes[index].doubt = Some(Doubt::Unread);
                if self.unread.insert(Rc::as_ptr(link)) {
                    self.import.warn(|| link.location.error(format!("any curves in this scene are left out: {cause}")));
                }
                Ok(())
            }
        }
    }
}
