//! Every `Curve3D` in a resource or a scene of Godot 3 or 4, where its node puts it.

mod curve;
mod text;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use trackbound::curve::MAX_POINTS;
use trackbound::glam::{DAffine3, DMat3, DQuat, DVec3};

use super::{Import, Origin};
use crate::Error;
use crate::source::Source;
use curve::Curve3D;
pub(crate) use curve::first_up;
use text::{Section, Text, sections};

/// Nodes that have no place in space, so that their children do not move with their parents.
const PLACELESS: [&str; 6] = ["Node", "WorldEnvironment", "SubViewport", "Viewport", "CanvasLayer", "Control"];

/// No more than this many of a node's parents are looked for.
const MOST_ELDERS: usize = 64;

/// A curve, with the file that it is in.
type Found = Arc<(Curve3D, Arc<Source>)>;

pub(super) fn read(source: &Arc<Source>, import: &mut Import) -> Result<(), Error> {
    let sections = sections(source)?;
    let tagged = |tag: &'static str| sections.iter().filter(move |section| section.tag.word() == tag);
    let curves = |tag| tagged(tag).filter(|section| section.attribute("type") == Some("Curve3D"));
    let id = |section: &Section<'_>| section.attribute("id").unwrap_or_default().to_owned();
    let own = |section: &Section| Ok(Arc::new((Curve3D::read(section)?, source.clone())));
    let inner: BTreeMap<String, Found> =
        curves("sub_resource").map(|section| Ok((id(section), own(section)?))).collect::<Result<_, Error>>()?;
    let outer: BTreeMap<String, &Section> = curves("ext_resource").map(|section| (id(section), section)).collect();

    let (mut places, mut used, mut files) = (BTreeMap::<String, DAffine3>::new(), BTreeSet::new(), BTreeMap::new());
    for node in tagged("node") {
        let (name, parent) = (node.attribute("name").unwrap_or_default(), node.attribute("parent"));
        let is_free = node.is_on("top_level") || node.attribute("type").is_some_and(|kind| PLACELESS.contains(&kind));
        // A parent that is inside an instanced scene is not in this file, so the nearest node that is must do.
        let elders = std::iter::successors(parent, |path| {
            Some(path.rsplit_once('/').map_or(".", |cut| cut.0)).filter(|up| up != path)
        });
        let above = elders.take(MOST_ELDERS).find_map(|path| places.get(path)).filter(|_| !is_free);
        if parent.is_some_and(|parent| !places.contains_key(parent)) && node.property("curve").is_some() {
            import
                .warn(|| node.tag.error("this node's parent is inside an instanced scene, so it may be out of place"));
        }
        let place = *above.unwrap_or(&DAffine3::IDENTITY) * transform(node)?;
        let path = match parent {
            None => ".".to_owned(),
            Some(".") => name.to_owned(),
            Some(parent) => format!("{parent}/{name}"),
        };
        places.insert(path, place);
        let Some((value, id)) = node.property("curve").and_then(|value| Some((value, value.inside().ok()?.word())))
        else {
            continue;
        };
        let found = match (value.word().starts_with("ExtResource"), outer.get(id)) {
            (true, Some(resource)) if !files.contains_key(id) => {
                Some(&*files.entry(id).or_insert(from_file(source, resource)?))
            }
            (true, _) => files.get(id),
            (false, _) => inner.get(id).inspect(|_| _ = used.insert(id)),
        };
        found.map_or(Ok(()), |found| add(import, Some(name), found, place))?;
    }
    if let Some(section) = curves("gd_resource").next().and(tagged("resource").next()) {
        add(import, None, &own(section)?, DAffine3::IDENTITY)?;
    }
    // A script may hold a curve that no path does.
    for (id, found) in inner.iter().filter(|(id, _)| !used.contains(id.as_str())) {
        add(import, Some(id), found, DAffine3::IDENTITY)?;
    }
    let cause = "there is no Curve3D of two points or more in this file; one in an instanced scene is not looked for";
    if import.curves.is_empty() { Err(source.error_in_line(0, cause)) } else { Ok(()) }
}

fn add(import: &mut Import, name: Option<&str>, found: &Found, place: DAffine3) -> Result<(), Error> {
    let (curve, source) = &**found;
    if !curve.is_a_line() {
        import.warn(|| source.error_in_line(curve.start, "this curve has under two points, and is left out"));
        return Ok(());
    }
    source.at_most(curve.start, MAX_POINTS, "points", import.points + curve.points())?;
    let name = name.map(|name| name.replace("\\\"", "\"").replace("\\\\", "\\"));
    import.add(name, curve.placed(place), Origin::new(source, curve.start, Vec::new()))
}

/// A curve that is saved by itself. `res://` is the folder of `project.godot`; with none, each folder above is tried.
fn from_file(scene: &Source, resource: &Section) -> Result<Found, Error> {
    let given = resource.attribute("path").unwrap_or_default();
    let inside = given.strip_prefix("res://").unwrap_or(given);
    let here = std::path::absolute(&scene.path).unwrap_or_else(|_| scene.path.clone()).with_file_name("");
    let root = here.ancestors().find(|folder| folder.join("project.godot").is_file()).filter(|_| inside != given);
    let beside = here.join(inside.rsplit('/').next().unwrap_or(inside));
    let mut paths = root.into_iter().chain(here.ancestors()).map(|folder| folder.join(inside)).chain([beside]);
    let missing = || resource.tag.error("the file that holds this curve is not in the project, or beside this one");
    let source = Arc::new(Source::read(&paths.find(|path| path.is_file()).ok_or_else(missing)?)?);
    let curve = match sections(&source)?.iter().find(|section| section.tag.word() == "resource") {
        Some(section) => Curve3D::read(section),
        None => Err(source.error_in_line(0, "there is no [resource] in this file")),
    };
    Ok(Arc::new((curve?, source)))
}

/// From a node's space to its parent's. The editor writes one matrix, by rows; people write its parts.
fn transform(node: &Section) -> Result<DAffine3, Error> {
    if let Some(matrix) = node.property("transform").filter(|value| !value.word().starts_with("Transform2D")) {
        let numbers: [f64; 12] = matrix.exactly()?;
        let basis = DMat3::from_cols_slice(&numbers).transpose();
        return Ok(DAffine3::from_mat3_translation(basis, DVec3::from_slice(&numbers[9..])));
    }
    let is_vector = |value: &Text| value.word().starts_with("Vector3(");
    let vector =
        |key| node.property(key).filter(is_vector).map(|value| value.exactly().map(DVec3::from_array)).transpose();
    let angles = vector("rotation")?.or(vector("rotation_degrees")?.map(|angles| angles.map(f64::to_radians)));
    let turn = |axis: usize| {
        let (sin, cos) = libm::sincos(0.5 * angles.unwrap_or_default()[axis]);
        DQuat::from_vec4((DVec3::AXES[axis] * sin).extend(cos))
    };
    let (scale, position) = (vector("scale")?.unwrap_or(DVec3::ONE), vector("position")?.or(vector("translation")?));
    Ok(DAffine3::from_scale_rotation_translation(scale, turn(1) * turn(0) * turn(2), position.unwrap_or_default()))
}
