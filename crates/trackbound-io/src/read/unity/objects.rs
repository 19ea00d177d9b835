//! The objects of a file, with those of every prefab that it instances.

use std::collections::BTreeMap;
use std::rc::Rc;
use std::sync::Arc;

use super::project::Project;
use super::yaml::{self, Class, MAX_DEPTH, Object, Value};
use crate::Error;
use crate::read::Import;
use crate::source::Source;

/// Prefabs may nest at most this deep. Only one that instances itself comes near that.
const MAX_NESTING: usize = 32;
/// Instances and their overrides may make at most this many objects and changed values in all.
const MAX_WORK: usize = 10_000_000;

/// An object in its place among the others. Its references are to ids of the outermost file.
#[derive(Clone)]
pub(super) struct Node {
    pub object: Rc<Object>,
    /// The game object that a component is on.
    pub owner: Option<i64>,
    /// The parent of a transform.
    pub parent: Option<i64>,
}

/// A file's objects by their ids.
#[derive(Default)]
pub(super) struct Objects {
    nodes: BTreeMap<i64, Node>,
    /// The transform of each game object.
    transforms: BTreeMap<i64, i64>,
}

/// What is kept while one file and its prefabs are read.
struct Reader<'r, 'a, 'b> {
    project: &'r mut Project<'a, 'b>,
    import: &'r mut Import,
    /// The objects of each prefab that has been looked for, by its id.
    prefabs: BTreeMap<String, Option<Rc<Objects>>>,
    work: usize,
}

/// The id that an object of a prefab has in a file which has an `instance` of that prefab.
fn id_in_instance(instance: i64, id: i64) -> i64 {
    (instance ^ id) & i64::MAX
}

impl Objects {
    /// Reads the objects of a `source`, and of the prefabs that it instances.
    pub fn of(source: &Arc<Source>, project: &mut Project, import: &mut Import) -> Result<Self, Error> {
        let mut objects = Reader { project, import, prefabs: BTreeMap::new(), work: 0 }.read(source, 0)?;
        let transforms = objects.nodes.iter().filter(|(_, node)| node.object.class == Class::Transform);
        objects.transforms = transforms.filter_map(|(&id, node)| Some((node.owner?, id))).collect();
        Ok(objects)
    }

    /// The object that has this `id`.
    pub fn get(&self, id: i64) -> Option<&Node> {
        self.nodes.get(&id)
    }

    /// The id of the transform of the game object that a `component` is on.
    pub fn transform_of(&self, component: &Node) -> Option<i64> {
        self.transforms.get(&component.owner?).copied()
    }

    /// Every Spline Container, in order of id, which is the order that Unity saves them in.
    pub fn containers(&self) -> impl Iterator<Item = &Node> {
        self.nodes.values().filter(|node| node.object.class == Class::SplineContainer)
    }
}

impl std::ops::Deref for Node {
    type Target = Object;

    fn deref(&self) -> &Object {
        &self.object
    }
}

impl Reader<'_, '_, '_> {
    /// Reads a `source` that is inside so many other prefabs.
    fn read(&mut self, source: &Arc<Source>, nesting: usize) -> Result<Objects, Error> {
        let parsed = yaml::objects(source)?;
        // A stripped object is another name for one in an instance.
        let alias = |(id, object): &(i64, Object)| {
            let instance = object.value.id_of("m_PrefabInstance").filter(|_| object.is_stripped)?;
            Some((*id, id_in_instance(instance, object.value.id_of("m_CorrespondingSourceObject")?)))
        };
        let aliases: BTreeMap<i64, i64> = parsed.iter().filter_map(alias).collect();
        let resolve = |id: Option<i64>| id.map(|id| aliases.get(&id).copied().unwrap_or(id));

        let mut objects = Objects::default();
        for (id, object) in parsed.into_iter().filter(|(_, object)| !object.is_stripped) {
            if object.class == Class::PrefabInstance {
                let parent = object.value.get("m_Modification").and_then(|it| it.id_of("m_TransformParent"));
                let nodes = self.instantiate(&object, nesting)?.into_iter().map(|(own, mut node)| {
                    node.owner = node.owner.map(|owner| id_in_instance(id, owner));
                    node.parent = node.parent.map(|parent| id_in_instance(id, parent)).or(resolve(parent));
                    (id_in_instance(id, own), node)
                });
                objects.nodes.extend(nodes);
            } else {
                let owner = resolve(object.value.id_of("m_GameObject"));
                let parent = resolve(object.value.id_of("m_Father"));
                objects.nodes.insert(id, Node { object: object.into(), owner, parent });
            }
        }
        Ok(objects)
    }

    /// The objects of an `instance` with its overrides, by the ids that they have in its prefab.
    fn instantiate(&mut self, instance: &Object, nesting: usize) -> Result<BTreeMap<i64, Node>, Error> {
        let Some(modification) = instance.value.get("m_Modification") else { return Ok(BTreeMap::new()) };
        let overrides = modification.list("m_Modifications");
        let mut nodes = match self.prefab_of(instance, nesting)? {
            Some(prefab) => prefab.nodes.clone(),
            None => self.stand_in(instance, overrides),
        };
        self.spend(instance, nodes.len())?;
        for removed in ["m_RemovedComponents", "m_RemovedGameObjects"].iter().flat_map(|key| modification.list(key)) {
            remove(&mut nodes, removed.id().unwrap_or_default());
            self.spend(instance, nodes.len())?;
        }
        for change in overrides {
            let Some(node) = change.id_of("target").and_then(|id| nodes.get_mut(&id)) else { continue };
            let (Some(path), Some(text)) = (change.text("propertyPath"), change.text("value")) else { continue };
            if Rc::strong_count(&node.object) > 1 {
                self.spend(instance, node.value.size())?;
            }
            let value = &mut Rc::make_mut(&mut node.object).value;
            let added = set(value, path, text, MAX_WORK - self.work);
            self.spend(instance, added)?;
        }
        Ok(nodes)
    }

    /// The objects of an `instance`'s prefab, if that can be found.
    fn prefab_of(&mut self, instance: &Object, nesting: usize) -> Result<Option<Rc<Objects>>, Error> {
        let guid = instance.value.get("m_SourcePrefab").and_then(|prefab| prefab.text("guid")).unwrap_or_default();
        if let Some(known) = self.prefabs.get(guid) {
            return Ok(known.clone());
        }
        if nesting == MAX_NESTING {
            return Err(instance.error(format!("prefabs nest more than {MAX_NESTING} deep; one may instance itself")));
        }
        let prefab = match self.project.open(guid)? {
            Some(source) => Some(Rc::new(self.read(&source, nesting + 1)?)),
            None => None,
        };
        let is_first_miss = prefab.is_none() && self.prefabs.values().all(Option::is_some);
        if is_first_miss && !self.project.is_whole() {
            let cause = "this prefab cannot be found, so any splines in it and in others are left out; read the file \
                         from the disk, in its project's Assets folder";
            self.import.warn(|| instance.error(cause));
        }
        self.prefabs.insert(guid.to_owned(), prefab.clone());
        Ok(prefab)
    }

    /// The root transform of an `instance` of a model, or of a prefab that is missing, so that splines can hang from it.
    /// Unity always writes the hint of a root's rotation among the `overrides`.
    fn stand_in(&mut self, instance: &Object, overrides: &[Value]) -> BTreeMap<i64, Node> {
        let targets = |start: &str| -> Vec<i64> {
            let chosen = overrides.iter().filter(|it| it.text("propertyPath").is_some_and(|it| it.starts_with(start)));
            chosen.filter_map(|change| change.id_of("target")).collect()
        };
        if self.project.is_whole() && !targets("m_Spline").is_empty() {
            self.import.warn(|| instance.error("this prefab is not in the project, so its splines are left out"));
        }
        let mut roots = targets("m_LocalEulerAnglesHint.");
        roots.dedup();
        let [root] = roots[..] else { return BTreeMap::new() };
        let (source, start) = (instance.source.clone(), instance.start);
        let value = Value::Table(BTreeMap::new());
        let object = Object { class: Class::Transform, is_stripped: false, value, source, start };
        [(root, Node { object: object.into(), owner: None, parent: None })].into()
    }

    fn spend(&mut self, instance: &Object, work: usize) -> Result<(), Error> {
        self.work = self.work.saturating_add(work);
        instance.source.check_limit(instance.start, MAX_WORK, "objects and values in prefabs' instances", self.work)
    }
}

/// Takes the object that has this `id` out of some `nodes`, with all that is on it and under it.
fn remove(nodes: &mut BTreeMap<i64, Node>, id: i64) {
    let mut dependants = BTreeMap::<i64, Vec<i64>>::new();
    for (&own, node) in nodes.iter() {
        for holder in node.owner.into_iter().chain(node.parent) {
            dependants.entry(holder).or_default().push(own);
        }
    }
    let mut gone = vec![id];
    while let Some(id) = gone.pop() {
        let Some(node) = nodes.remove(&id) else { continue };
        gone.extend(dependants.remove(&id).unwrap_or_default());
        gone.extend(node.owner.filter(|_| node.class == Class::Transform));
    }
}

/// Gives the property at a `path` such as `m_Knots.Array.data[2].Position.x` a new `text`. It answers with how many values
/// it had to add, and adds none if those would be more than there is `room` for.
fn set(mut value: &mut Value, path: &str, text: &str, room: usize) -> usize {
    for key in path.split('.').take(MAX_DEPTH).filter(|&key| key != "Array") {
        let index = key.strip_prefix("data[").and_then(|rest| rest.strip_suffix(']')?.parse::<usize>().ok());
        value = match (value, index) {
            (Value::List(items), None) if key == "size" => return resize(items, text, room),
            (Value::List(items), Some(index)) if index < items.len() => &mut items[index],
            (Value::Table(table), None) => {
                let is_list = path.contains(&format!("{key}.Array."));
                let empty = if is_list { Value::List(Vec::new()) } else { Value::Table(BTreeMap::new()) };
                table.entry(key.to_owned()).or_insert(empty)
            }
            // Unity keeps an override whose property has gone, and ignores it.
            _ => return 0,
        };
    }
    *value = Value::Text(text.to_owned());
    1
}

/// Gives a list the length in a `text`, as [`set`] does. Unity fills it with copies of its last item.
fn resize(items: &mut Vec<Value>, text: &str, room: usize) -> usize {
    let length: usize = text.parse().unwrap_or(items.len());
    let last = items.last().cloned().unwrap_or(Value::Table(BTreeMap::new()));
    let added = length.saturating_sub(items.len()).saturating_add(1).saturating_mul(last.size());
    if added <= room {
        items.resize(length, last);
    }
    added
}
