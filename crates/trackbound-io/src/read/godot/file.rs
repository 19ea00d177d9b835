//! What one scene or resource says, before any other file is opened.

use std::cell::OnceCell;
use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;
use std::sync::Arc;

use super::class::Class;
use super::curve::Curve3D;
use super::text::{Location, Section, Text, sections, without_comments};
use super::transform::TransformEdit;
use crate::Error;
use crate::source::Source;

/// A node's ids may lead through at most this many scenes, one inside another.
const MAX_IDS: usize = 256;

/// The engine that saved a file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Version {
    /// The file is in format 1 or 2, as Godot 3 saves it.
    Godot3,
    /// The file is in a later format, as Godot 4 saves it.
    Godot4,
}

/// An `[ext_resource]`: another file, by its path and perhaps its uid.
pub(super) struct Link {
    /// The path of the other file, which usually starts with `res://`.
    pub path: String,
    /// The uid of the other file, if the link gives one.
    pub uid: Option<String>,
    /// The place of the link's heading.
    pub location: Location,
    /// Whether the link says that the other file is a `Curve3D`.
    is_curve: bool,
    /// The index of the other file in its project, or why there is none. It is set when the link is first followed.
    pub target: OnceCell<Result<usize, String>>,
}

/// The value of a node's `curve` property.
#[derive(Clone)]
pub(super) enum CurveValue {
    /// The curve is a `[sub_resource]` of the node's own file.
    Internal(Arc<Curve3D>),
    /// The curve is in another file.
    External(Rc<Link>),
}

/// The way that a `[node]` comes to exist.
pub(super) enum NodeKind {
    /// The node is new, and of this class.
    New(Class),
    /// The node is the root of another scene, which this one instances or inherits.
    Instance(Rc<Link>),
    /// The node stands in for a scene that a script may load later.
    Placeholder,
    /// An instance has already made the node, and the entry only changes its properties.
    Existing,
}

/// One `[node]` section of a scene.
pub(super) struct NodeEntry {
    /// The place of the node's heading.
    pub location: Location,
    /// The name of the node.
    pub name: Rc<str>,
    /// The names from the scene's root down to the node's parent. The root itself has none.
    pub parent: Option<Vec<Rc<str>>>,
    /// The node's `unique_id`, by which Godot 4.6 finds it again after it has been renamed or moved.
    pub id: Option<u32>,
    /// The ids that lead to the node's parent, one for each scene on the way.
    pub parent_ids: Vec<u32>,
    /// The way that the node comes to exist.
    pub kind: NodeKind,
    /// The changes to the node's transform, in order.
    pub edits: Vec<TransformEdit>,
    /// Whether the node ignores its parent's transform, if the entry says.
    pub top_level: Option<bool>,
    /// The node's curve, if the entry sets it. `Some(None)` takes away the curve that an instance gave it.
    pub curve: Option<Option<CurveValue>>,
}

/// A parsed scene or resource.
pub(super) struct File {
    /// The text of the file.
    pub source: Arc<Source>,
    /// The engine that saved the file.
    pub version: Version,
    /// The file's own uid, if it has one.
    pub uid: Option<String>,
    /// Whether the file is a scene, and not a resource.
    pub is_scene: bool,
    /// The scene's nodes, in the order of the file.
    pub nodes: Vec<NodeEntry>,
    /// The curve that the whole file is, if it is one.
    pub curve: Option<Arc<Curve3D>>,
    /// The curves in the file that are no node's `curve`, by their ids.
    pub spare_curves: BTreeMap<String, Arc<Curve3D>>,
}

/// The resources that a file's nodes may refer to, by id.
#[derive(Default)]
struct Resources<'a> {
    /// Each `[sub_resource]`, with its curve if it is a `Curve3D`.
    inner: BTreeMap<&'a str, Option<Arc<Curve3D>>>,
    /// The link of each `[ext_resource]`.
    outer: BTreeMap<&'a str, Rc<Link>>,
    /// The ids of the sub-resources that nodes have used.
    used: BTreeSet<&'a str>,
}

impl File {
    /// Parses a scene or a resource, without opening the files that it links to.
    pub fn parse(source: &Arc<Source>) -> Result<Self, Error> {
        let text = without_comments(&source.text);
        let sections = sections(source, &text)?;
        let tagged = |tag: &'static str| sections.iter().filter(move |section| section.tag.word() == tag);
        let header = sections.first().filter(|first| matches!(first.tag.word(), "gd_scene" | "gd_resource"));
        let header = header.ok_or_else(|| source.error_in_line(0, "expected [gd_scene] or [gd_resource]"))?;
        let version =
            if matches!(header.attribute("format"), Some("1" | "2")) { Version::Godot3 } else { Version::Godot4 };

        let mut resources = Resources::default();
        for section in tagged("sub_resource") {
            let curve = if is_curve(section) { Some(Arc::new(Curve3D::read(section, version)?)) } else { None };
            resources.inner.insert(section.attribute("id").unwrap_or_default(), curve);
        }
        for section in tagged("ext_resource") {
            resources.outer.insert(section.attribute("id").unwrap_or_default(), Rc::new(Link::read(section)));
        }
        let nodes = tagged("node").map(|node| NodeEntry::read(node, &mut resources)).collect::<Result<_, _>>()?;
        let curve = match tagged("resource").next() {
            Some(section) if is_curve(header) => Some(Arc::new(Curve3D::read(section, version)?)),
            _ => None,
        };
        let unused = resources.inner.into_iter().filter(|(id, _)| !resources.used.contains(id));
        Ok(Self {
            source: source.clone(),
            version,
            uid: header.attribute("uid").map(str::to_owned),
            is_scene: header.tag.word() == "gd_scene",
            nodes,
            curve,
            spare_curves: unused.filter_map(|(id, curve)| Some((id.to_owned(), curve?))).collect(),
        })
    }
}

/// Whether a `section` has the type `Curve3D`.
fn is_curve(section: &Section) -> bool {
    section.attribute("type") == Some("Curve3D")
}

impl Link {
    /// Parses an `[ext_resource]` section.
    fn read(section: &Section) -> Self {
        let path = section.attribute_text("path").map(|path| path.string()).unwrap_or_default();
        let uid = if path.starts_with("uid://") { Some(path.as_str()) } else { section.attribute("uid") };
        let uid = uid.map(str::to_owned);
        Self { path, uid, location: section.tag.location(), is_curve: is_curve(section), target: OnceCell::new() }
    }
}

impl NodeEntry {
    /// Parses a `[node]` section, and notes which of the `resources` it uses.
    fn read<'a>(node: &Section<'a>, resources: &mut Resources<'a>) -> Result<Self, Error> {
        let class = node.attribute("type");
        let kind = if let Some(instance) = node.attribute_text("instance") {
            NodeKind::Instance(resources.link(&instance)?)
        } else if node.attribute("instance_placeholder").is_some() {
            NodeKind::Placeholder
        } else {
            class.map_or(NodeKind::Existing, |class| NodeKind::New(Class::named(class)))
        };
        let steps = |path: Text| {
            let path = path.string();
            path.split('/').filter(|step| !matches!(*step, "" | ".")).map(Rc::from).collect()
        };
        let parent_ids = match node.attribute_text("parent_id_path") {
            Some(ids) => ids.numbers(MAX_IDS, "ids", 1)?.into_iter().map(|id| id as u32).collect(),
            None => Vec::new(),
        };
        let is_path = matches!(class, Some("Path3D" | "Path"));
        Ok(Self {
            location: node.tag.location(),
            name: node.attribute_text("name").map(|name| name.string()).unwrap_or_default().into(),
            parent: node.attribute_text("parent").map(steps),
            id: node.attribute("unique_id").and_then(|id| id.parse().ok()),
            parent_ids,
            kind,
            edits: TransformEdit::all_of(node)?,
            top_level: node.flag("top_level")?,
            curve: node.property("curve").map(|value| resources.curve(&value, is_path)).transpose()?,
        })
    }
}

impl<'a> Resources<'a> {
    /// Finds the link that a `value` such as `ExtResource("1")` refers to.
    fn link(&self, value: &Text) -> Result<Rc<Link>, Error> {
        let link = self.outer.get(value.inside()?.word());
        link.cloned().ok_or_else(|| value.error("no [ext_resource] in this file has this id"))
    }

    /// The `Curve3D` that a `value` is, if it is one. Nodes other than paths have a `curve` of other types.
    fn curve(&mut self, value: &Text<'a>, is_path: bool) -> Result<Option<CurveValue>, Error> {
        match value.constructor() {
            "SubResource" => {
                let id = value.inside()?.word();
                let curve =
                    self.inner.get(id).ok_or_else(|| value.error("no [sub_resource] in this file has this id"))?;
                self.used.insert(id);
                Ok(curve.clone().map(CurveValue::Internal))
            }
            "ExtResource" => {
                let link = self.link(value)?;
                Ok(if is_path || link.is_curve { Some(CurveValue::External(link)) } else { None })
            }
            _ if is_path && value.word() != "null" => Err(value.error("expected SubResource(…) or ExtResource(…)")),
            _ => Ok(None),
        }
    }
}
