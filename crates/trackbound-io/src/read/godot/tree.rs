//! Instantiates a scene, with the scenes that it instances and inherits, to find where its paths are.

use std::collections::{BTreeSet, HashMap};
use std::rc::Rc;

use super::class::Class;
use super::file::{File, Link, Making, NodeEntry};
use super::node::{Doubt, Node, PathNode, place};
use super::project::Project;
use super::text::Place;
use crate::Error;
use crate::read::Import;

/// The most nodes in a scene, with those of all its instances.
const MOST_NODES: usize = 1_000_000;
/// A node counts once more for each so many bytes of its name and its parent's path, which take time to look up.
const BYTES_PER_NODE: usize = 128;
/// The most scenes that may be one inside another.
const MOST_DEPTH: usize = 64;
/// The extensions of the models that Godot imports as scenes. They are not opened.
const MODELS: [&str; 6] = ["glb", "gltf", "blend", "fbx", "obj", "dae"];

struct Tree<'a, 'b, 'c> {
    project: &'a mut Project<'b, 'c>,
    import: &'a mut Import,
    nodes: Vec<Node>,
    /// Each node, by its parent and its name.
    children: HashMap<(usize, Rc<str>), usize>,
    /// Each node that has a `unique_id`, by the root of the scene that made it and that id.
    ids: HashMap<(usize, u32), usize>,
    /// The scenes that are being instantiated, from the outermost in.
    stack: Vec<Rc<File>>,
    /// The links that have been warned of.
    unread: BTreeSet<*const Link>,
    /// How much has been done, counted in nodes.
    work: usize,
}

/// Every node of a `scene` that has a curve.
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
    Ok(place(tree.nodes))
}

impl Tree<'_, '_, '_> {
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
                return Err(entry.place.error("this node has no `parent`, and only a scene's first node may lack one"));
            }
            let index = if number == 0 { Some(root) } else { self.node_for(entry, root) };
            self.count(entry)?;
            let Some(index) = index else {
                if matches!(entry.curve, Some(Some(_))) {
                    let cause = "no instanced scene has this node, so Godot ignores it, and its curve is left out";
                    self.import.warn(|| entry.place.error(cause));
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

    /// Refuses scenes that instance each other so often that they would take too long.
    fn count(&mut self, entry: &NodeEntry) -> Result<(), Error> {
        let path_bytes: usize = entry.parent.iter().flatten().map(|step| step.len() + 1).sum();
        self.work += 1 + (entry.name.len() + path_bytes) / BYTES_PER_NODE;
        self.work += entry.edits.len().saturating_sub(1) + entry.parent_ids.len();
        self.stack[0].source.at_most(0, MOST_NODES, "nodes, with those of instanced scenes", self.work)
    }

    /// Finds the node that an `entry` changes, or adds the one that it makes, in the scene at `root`.
    fn node_for(&mut self, entry: &NodeEntry, root: usize) -> Option<usize> {
        let by_path = entry.parent.iter().flatten().try_fold(root, |parent, name| self.child(parent, name));
        let parent = by_path.or_else(|| self.by_ids(root, &entry.parent_ids));
        if matches!(entry.making, Making::Existing) {
            let parent = parent.unwrap_or(root);
            return self.child(parent, &entry.name).or_else(|| self.renamed(parent, entry.id?));
        }
        let index = self.add(Some(parent.unwrap_or(root)), entry.name.clone());
        if parent.is_none() {
            self.nodes[index].doubt = Some(Doubt::Vanished);
        }
        Some(index)
    }

    /// In a scene that was not read, any child that is named is taken to be there.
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

    fn by_ids(&self, root: usize, ids: &[u32]) -> Option<usize> {
        ids.first()?;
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

    fn make(&mut self, entry: &NodeEntry, index: usize) -> Result<(), Error> {
        match &entry.making {
            Making::New(class) => self.nodes[index].class = *class,
            Making::Instance(link) => self.instance(link, entry, index)?,
            Making::Placeholder => {
                self.nodes[index].class = Class::Placeless;
                let cause = "Godot loads this placeholder only when a script asks, so any curves in it are left out";
                self.import.warn(|| entry.place.error(cause));
            }
            Making::Existing => {}
        }
        Ok(())
    }

    fn instance(&mut self, link: &Rc<Link>, entry: &NodeEntry, index: usize) -> Result<(), Error> {
        let extension = link.path.rsplit('.').next().unwrap_or_default();
        if MODELS.iter().any(|model| extension.eq_ignore_ascii_case(model)) {
            // Godot gives a model a root with no transform of its own, so only the nodes inside are in doubt.
            self.nodes[index].is_unread = true;
            return Ok(());
        }
        match self.project.open(link, self.import) {
            Ok(scene) if self.stack.iter().any(|outer| Rc::ptr_eq(outer, &scene)) => {
                Err(entry.place.error(format!("this puts {} inside itself", link.path)))
            }
            Ok(scene) => {
                let Place { source, start } = &entry.place;
                source.at_most(*start, MOST_DEPTH, "scenes inside each other", self.stack.len())?;
                self.instantiate(&scene, index)
            }
            Err(cause) => {
                self.nodes[index].is_unread = true;
                self.nodes[index].doubt = Some(Doubt::Unread);
                if self.unread.insert(Rc::as_ptr(link)) {
                    self.import.warn(|| link.place.error(format!("any curves in this scene are left out: {cause}")));
                }
                Ok(())
            }
        }
    }
}
