//! The core's default meshes and materials, as Godot's.

use std::cell::RefCell;

use godot::classes::base_material_3d::{CullMode, Flags, ShadingMode, TextureFilter, TextureParam, Transparency};
use godot::classes::mesh::{ArrayType, PrimitiveType};
use godot::classes::node::InternalMode;
use godot::classes::{ArrayMesh, Image, ImageTexture, MeshInstance3D, StandardMaterial3D, SurfaceTool, image};
use godot::obj::IndexEnum;
use godot::prelude::*;
use trackbound::track::Mesh;
use trackbound::view::{Drawing, Material, Texture};

use crate::convert::ToEngine;

/// The name of the hidden child that draws a node's default look.
const LOOK_NAME: &str = "TrackboundLook";
const PAINT_ROUGHNESS: f32 = 0.45;

thread_local! {
    /// The materials that have been made. Only meshes keep them alive.
    static MATERIALS: RefCell<Vec<(Material, InstanceId)>> = RefCell::default();
}

/// Adds a `child` that is not saved with its `parent`, and that the scene dock does not show.
pub fn add_hidden_child(parent: &mut Gd<Node3D>, child: &Gd<impl Inherits<Node>>) {
    parent.add_child_ex(&child.clone().upcast::<Node>()).internal(InternalMode::BACK).done();
}

/// Gives a `node` an empty hidden child of this `name`, in place of any that it had and of all under that.
pub fn new_holder(node: &mut Gd<Node3D>, name: &str) -> Gd<Node3D> {
    if let Some(mut old) = node.get_node_or_null(name) {
        node.remove_child(&old);
        old.queue_free();
    }
    let mut holder = Node3D::new_alloc();
    holder.set_name(name);
    add_hidden_child(node, &holder);
    holder
}

/// Gives a `node` a hidden child that shows some `drawings`, in place of any that it showed before.
pub fn show(node: &mut Gd<Node3D>, drawings: &[Drawing]) -> Option<Gd<MeshInstance3D>> {
    let old = node.try_get_node_as::<MeshInstance3D>(LOOK_NAME);
    if old.is_none() && drawings.is_empty() {
        return None;
    }
    let mut instance = old.unwrap_or_else(|| {
        let mut instance = MeshInstance3D::new_alloc();
        instance.set_name(LOOK_NAME);
        add_hidden_child(node, &instance);
        instance
    });
    instance.set_mesh(&mesh_of(drawings));
    Some(instance)
}

/// A mesh that has a surface for each of the `drawings`.
fn mesh_of(drawings: &[Drawing]) -> Gd<ArrayMesh> {
    let mut mesh = ArrayMesh::new_gd();
    for (drawing, surface) in drawings.iter().zip(0..) {
        mesh.add_surface_from_arrays(PrimitiveType::TRIANGLES, &surface_arrays(drawing));
        mesh.surface_set_material(surface, &material_of(drawing.material));
        let kind = format!("{:?}", drawing.material).to_lowercase();
        mesh.surface_set_name(surface, drawing.name.as_ref().unwrap_or(&kind));
    }
    mesh
}

/// The index of each corner of a `mesh`'s triangles. They run clockwise, as those of Godot's front faces do.
fn clockwise(mesh: &Mesh) -> impl Iterator<Item = usize> {
    mesh.triangles.iter().flat_map(|&[a, b, c]| [a, c, b]).map(|corner| corner as usize)
}

/// A `mesh` as the faces of a collision shape.
pub fn faces(mesh: &Mesh) -> PackedVector3Array {
    clockwise(mesh).map(|corner| Vector3::from_array(mesh.positions[corner])).collect()
}

fn surface_arrays(Drawing { mesh, colours, .. }: &Drawing) -> VarArray {
    let vectors = |list: &[[f32; 3]]| list.iter().copied().map(Vector3::from_array).collect::<PackedVector3Array>();
    let mut arrays = VarArray::new();
    arrays.resize(ArrayType::MAX.to_index(), &Variant::nil());
    let mut set = |kind: ArrayType, list: Variant| arrays.set(kind.to_index(), &list);
    set(ArrayType::VERTEX, vectors(&mesh.positions).to_variant());
    set(ArrayType::COLOR, colours.iter().map(|colour| colour.to_engine()).collect::<PackedColorArray>().to_variant());
    set(ArrayType::INDEX, clockwise(mesh).map(|corner| corner as i32).collect::<PackedInt32Array>().to_variant());
    if !mesh.uvs.is_empty() {
        let uvs: PackedVector2Array = mesh.uvs.iter().copied().map(Vector2::from_array).collect();
        set(ArrayType::TEX_UV, uvs.to_variant());
    }
    if !mesh.normals.is_empty() {
        set(ArrayType::NORMAL, vectors(&mesh.normals).to_variant());
        return arrays;
    }
    let mut tool = SurfaceTool::new_gd();
    tool.create_from_arrays(&arrays);
    tool.generate_normals();
    tool.commit_to_arrays()
}

/// The material that all default meshes of one `kind` share.
fn material_of(kind: Material) -> Gd<StandardMaterial3D> {
    MATERIALS.with_borrow_mut(|materials| {
        let kept =
            materials.iter().find(|(own, _)| *own == kind).and_then(|(_, id)| Gd::try_from_instance_id(*id).ok());
        kept.unwrap_or_else(|| {
            let material = make_material(kind);
            materials.retain(|(own, _)| *own != kind);
            materials.push((kind, material.instance_id()));
            material
        })
    })
}

fn make_material(kind: Material) -> Gd<StandardMaterial3D> {
    let mut material = StandardMaterial3D::new_gd();
    material.set_cull_mode(CullMode::DISABLED);
    material.set_flag(Flags::ALBEDO_FROM_VERTEX_COLOR, true);
    material.set_flag(Flags::SRGB_VERTEX_COLOR, true);
    match kind {
        Material::Paint => material.set_roughness(PAINT_ROUGHNESS),
        Material::Glow => material.set_shading_mode(ShadingMode::UNSHADED),
        Material::Translucent => {
            material.set_shading_mode(ShadingMode::UNSHADED);
            material.set_transparency(Transparency::ALPHA);
            material.set_albedo(Color::WHITE.with_alpha(Material::TRANSLUCENT_ALPHA));
        }
        Material::Road | Material::Barrier | Material::Ground => {}
    }
    if let Some(texture) = kind.texture() {
        material.set_texture(TextureParam::ALBEDO, image_texture(&texture).as_ref());
        material.set_texture_filter(TextureFilter::LINEAR_WITH_MIPMAPS_ANISOTROPIC);
        material.set_uv1_scale(texture.tile.recip().extend(1.0).to_engine());
    }
    material
}

fn image_texture(texture: &Texture) -> Option<Gd<ImageTexture>> {
    let bytes: PackedByteArray =
        texture.pixels().flat_map(|colour| (colour.to_hex() << 8 | 0xff).to_be_bytes()).collect();
    let side = Texture::SIDE as i32;
    let mut image = Image::create_from_data(side, side, false, image::Format::RGBA8, &bytes)?;
    image.generate_mipmaps();
    ImageTexture::create_from_image(&image)
}
