//! Walks a glTF scene's tree of nodes, and puts each one's triangles in their place.

use std::collections::HashMap;
use std::collections::hash_map::Entry;

use gltf_json::Node;
use trackbound::glam::{DAffine3, Mat4, Quat, Vec3};
use trackbound::scene::MeshPart;
use trackbound::track::Mesh;

use super::buffers::Buffers;
use super::item;
use super::json::{Root, base_colour};
use super::primitive::{Decoder, Faces};
use crate::read::mesh::{MAX_PARTS, at_most, check_position, check_triangle_count, part_name};

/// The most nodes that a file may have.
const MAX_NODES: usize = 500_000;
/// The most copies of primitives that a file's nodes and their instances may come to.
const MAX_INSTANCES: usize = 5_000_000;
/// The extension by which one node has many copies of its mesh.
const INSTANCING: &str = "EXT_mesh_gpu_instancing";
/// The attributes that place an instance.
const INSTANCE_ATTRIBUTES: [&str; 3] = ["TRANSLATION", "ROTATION", "SCALE"];

/// A node of the scene, with its place in the tree.
struct Placed<'a> {
    /// The node's index in the file.
    index: usize,
    node: &'a Node,
    /// The index of the node's parent among the placed nodes.
    parent: Option<usize>,
    /// The transform from the node's own frame to the file's.
    transform: DAffine3,
}

/// The parts of the scene that a file shows. The first are its nodes, and the rest are their primitives.
pub(super) fn parts(root: &Root, buffers: &mut Buffers) -> Result<Vec<MeshPart>, String> {
    at_most(MAX_NODES, "nodes", root.nodes.len())?;
    let nodes = walk(root)?;
    let blame = |placed: &Placed, cause: String| format!("{}: {cause}", label(placed.index, placed.node));
    // What the file declares is refused before anything is decoded. What it really holds is counted again.
    let mut declared = Totals { parts: nodes.len(), ..Totals::default() };
    for placed in &nodes {
        declare(placed.node, buffers, &mut declared).map_err(|cause| blame(placed, cause))?;
    }
    let mut gatherer = Gatherer::default();
    for placed in &nodes {
        let mut part = MeshPart::default();
        part.name = placed.node.name.as_deref().and_then(part_name);
        part.parent = placed.parent;
        gatherer.parts.push(part);
    }
    for (part, placed) in nodes.iter().enumerate() {
        gatherer.add_mesh(placed, part, buffers).map_err(|cause| blame(placed, cause))?;
    }
    Ok(gatherer.parts)
}

/// What a message calls the `node` that has this `index`.
fn label(index: usize, node: &Node) -> String {
    match node.name.as_deref().and_then(part_name) {
        Some(name) => format!("node {index} ({name:?})"),
        None => format!("node {index}"),
    }
}

/// The nodes of the scene that the file shows, each after its parent.
fn walk(root: &Root) -> Result<Vec<Placed<'_>>, String> {
    let mut pending: Vec<(usize, Option<usize>)> = top_nodes(root)?.into_iter().rev().map(|top| (top, None)).collect();
    let mut placed: Vec<Placed> = Vec::new();
    let mut is_placed = vec![false; root.nodes.len()];
    while let Some((index, parent)) = pending.pop() {
        let above = parent.map(|parent| &placed[parent]);
        let holder = || above.map_or("the scene".to_owned(), |above| label(above.index, above.node));
        let node = item(&root.nodes, index, "node").map_err(|cause| format!("{}: {cause}", holder()))?;
        if std::mem::replace(&mut is_placed[index], true) {
            let cause = "nodes must form a tree, with no cycle and no second parent";
            return Err(format!("{} is reached again from {}: {cause}", label(index, node), holder()));
        }
        let transform = above.map_or(DAffine3::IDENTITY, |above| above.transform) * own_transform(node);
        pending.extend(node.children.iter().flatten().rev().map(|child| (child.value(), Some(placed.len()))));
        placed.push(Placed { index, node, parent, transform });
    }
    Ok(placed)
}

/// The indices of the nodes at the top of the scene that the file shows. With no scene, they are all that have no parent.
fn top_nodes(root: &Root) -> Result<Vec<usize>, String> {
    if !root.scenes.is_empty() {
        return item(&root.scenes, root.scene.unwrap_or(0), "scene").map(|scene| scene.nodes.clone());
    }
    let mut is_top = vec![true; root.nodes.len()];
    for child in root.nodes.iter().flat_map(|node| node.children.iter().flatten()) {
        if let Some(is_top) = is_top.get_mut(child.value()) {
            *is_top = false;
        }
    }
    Ok((0..root.nodes.len()).filter(|&index| is_top[index]).collect())
}

/// The transform from a `node`'s own frame to its parent's.
fn own_transform(node: &Node) -> DAffine3 {
    match node.matrix {
        Some(matrix) => DAffine3::from_mat4(Mat4::from_cols_array(&matrix).as_dmat4()),
        None => transform_of(node.translation, node.rotation.map(|rotation| rotation.0), node.scale),
    }
}

/// The transform that scales, then rotates by a quaternion, and then translates.
fn transform_of(translation: Option<[f32; 3]>, rotation: Option<[f32; 4]>, scale: Option<[f32; 3]>) -> DAffine3 {
    let rotation = rotation.map_or(Quat::IDENTITY, Quat::from_array).as_dquat();
    DAffine3::from_scale_rotation_translation(
        scale.map_or(Vec3::ONE, Vec3::from).as_dvec3(),
        if rotation.length_squared() == 0.0 { Default::default() } else { rotation.normalize() },
        translation.map_or(Vec3::ZERO, Vec3::from).as_dvec3(),
    )
}

/// The indices of the accessors that give a `node`'s instances their translations, rotations and scales.
fn instance_accessors(node: &Node) -> [Option<usize>; 3] {
    let extension = node.extensions.as_ref().and_then(|extensions| extensions.others.get(INSTANCING));
    INSTANCE_ATTRIBUTES.map(|name| Some(extension?["attributes"][name].as_f64()? as usize))
}

/// How many copies of its mesh a `node` has.
fn instance_count(node: &Node, buffers: &Buffers) -> Result<usize, String> {
    let accessors = instance_accessors(node).into_iter().flatten();
    let counts: Vec<usize> = accessors.map(|accessor| buffers.count(accessor)).collect::<Result<_, _>>()?;
    if counts.iter().any(|&count| count != counts[0]) {
        return Err(format!("the lists of its instances differ in length: {counts:?}"));
    }
    Ok(counts.first().copied().unwrap_or(1))
}

/// The transform from each copy of a node's mesh to the file's frame.
fn instance_transforms(placed: &Placed, buffers: &mut Buffers) -> Result<Vec<DAffine3>, String> {
    let [translations, rotations, scales] = instance_accessors(placed.node);
    let translations = translations.map(|accessor| buffers.vectors(accessor)).transpose()?;
    let rotations = rotations.map(|accessor| buffers.vectors(accessor)).transpose()?;
    let scales = scales.map(|accessor| buffers.vectors(accessor)).transpose()?;
    // The format has a skinned mesh ignore its node's transform.
    let of_node = if placed.node.skin.is_some() { DAffine3::IDENTITY } else { placed.transform };
    let of_instance = |index: usize| {
        let translation = translations.as_ref().map(|list| list[index]);
        let rotation = rotations.as_ref().map(|list| list[index]);
        of_node * transform_of(translation, rotation, scales.as_ref().map(|list| list[index]))
    };
    Ok((0..instance_count(placed.node, buffers)?).map(of_instance).collect())
}

/// The size of a scene so far.
#[derive(Default)]
struct Totals {
    parts: usize,
    instances: usize,
    triangles: usize,
}

impl Totals {
    /// Adds so many `copies` of a primitive of so many `triangles`, unless that passes a limit.
    fn add(&mut self, copies: usize, triangles: usize) -> Result<(), String> {
        self.parts += 1;
        self.instances = self.instances.saturating_add(copies);
        self.triangles = self.triangles.saturating_add(triangles.saturating_mul(copies.max(1)));
        at_most(MAX_PARTS, "nodes and their primitives", self.parts)?;
        at_most(MAX_INSTANCES, "instances", self.instances)?;
        check_triangle_count(self.triangles)
    }
}

/// Adds what the JSON says of a `node`'s mesh to the `totals`.
fn declare(node: &Node, buffers: &Buffers, totals: &mut Totals) -> Result<(), String> {
    let Some(mesh) = node.mesh else { return Ok(()) };
    let copies = instance_count(node, buffers)?;
    let primitives = &item(&buffers.root().meshes, mesh.value(), "mesh")?.primitives;
    if primitives.is_empty() {
        return totals.add(copies, 0);
    }
    for primitive in primitives {
        let triangles = Faces::of(primitive)?.map(|faces| faces.declared_triangles(buffers)).transpose()?;
        totals.add(copies, triangles.unwrap_or(0))?;
    }
    Ok(())
}

/// The parts of a scene so far.
#[derive(Default)]
struct Gatherer {
    parts: Vec<MeshPart>,
    decoder: Decoder,
    /// Each primitive that has been decoded, by the index of its mesh and its own index in that.
    decoded: HashMap<(usize, usize), Mesh>,
    totals: Totals,
}

impl Gatherer {
    /// Adds a part for each primitive of a node's mesh, inside the node's own part, whose index is `parent`.
    fn add_mesh(&mut self, placed: &Placed, parent: usize, buffers: &mut Buffers) -> Result<(), String> {
        let Some(mesh_index) = placed.node.mesh.map(|mesh| mesh.value()) else { return Ok(()) };
        let root = buffers.root();
        let mesh = item(&root.meshes, mesh_index, "mesh")?;
        let transforms = instance_transforms(placed, buffers)?;
        for (index, primitive) in mesh.primitives.iter().enumerate() {
            let Some(faces) = Faces::of(primitive)? else { continue };
            let in_primitive = |cause: String| format!("mesh {mesh_index}, primitive {index}: {cause}");
            let shape = match self.decoded.entry((mesh_index, index)) {
                Entry::Occupied(known) => known.into_mut(),
                Entry::Vacant(new) => new.insert(self.decoder.decode(&faces, buffers).map_err(in_primitive)?),
            };
            self.totals.add(transforms.len(), shape.triangles.len())?;
            let material = faces.primitive.material.and_then(|material| root.materials.get(material.value()));
            let mut part = MeshPart::default();
            part.parent = Some(parent);
            part.mesh = mesh.name.as_deref().and_then(part_name);
            part.material = material.and_then(|material| part_name(material["name"].as_str()?));
            part.colour = material.and_then(base_colour);
            for transform in &transforms {
                add_copy(&mut part, shape, transform).map_err(in_primitive)?;
            }
            self.parts.push(part);
        }
        Ok(())
    }
}

/// Adds a copy of a `shape` to a `part`, through a `transform`.
fn add_copy(part: &mut MeshPart, shape: &Mesh, transform: &DAffine3) -> Result<(), String> {
    let base = part.positions.len() as u32;
    part.positions.reserve(shape.positions.len());
    for &position in &shape.positions {
        let position = transform.transform_point3(Vec3::from(position).as_dvec3()).as_vec3().to_array();
        check_position(position)?;
        part.positions.push(position);
    }
    let is_mirrored = transform.matrix3.determinant() < 0.0;
    let wound = |&[a, b, c]: &[u32; 3]| (if is_mirrored { [a, c, b] } else { [a, b, c] }).map(|corner| base + corner);
    part.triangles.extend(shape.triangles.iter().map(wound));
    Ok(())
}
