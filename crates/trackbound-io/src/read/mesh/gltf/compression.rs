//! The two compressions of glTF geometry that are in use: Draco, of a primitive, and meshopt, of a buffer view.

use std::collections::BTreeMap;

use draco_core::{DecodeLimits, DecoderBuffer, MeshDecoder};
use gltf_json::buffer::View;
use gltf_json::mesh::Primitive;
use meshoptimizer_rs::{Workspace, codec};
use serde::Deserialize;
use trackbound::scene::Level;
use trackbound::track::Mesh;

use super::buffers::Buffers;
use crate::read::mesh::part_name;

const DRACO: &str = "KHR_draco_mesh_compression";
const MESHOPT: [&str; 2] = ["EXT_meshopt_compression", "KHR_meshopt_compression"];

/// Refuses a file if one of the extensions that are `required` is a compression of geometry that is not decoded.
pub(super) fn refuse_unknown(required: &[String]) -> Result<(), String> {
    let is_unknown = |name: &&String| {
        let lower = name.to_lowercase();
        let is_of_geometry = lower.contains("compress") && !lower.contains("texture") && !lower.contains("image");
        is_of_geometry && *name != DRACO && !MESHOPT.contains(&name.as_str())
    };
    match required.iter().find(is_unknown).and_then(|name| part_name(name)) {
        Some(name) => Err(format!(
            "the meshes are compressed with {name:?}, which is not decoded; export with no compression, Draco or meshopt"
        )),
        None => Ok(()),
    }
}

/// Where a primitive's Draco stream is.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Draco {
    buffer_view: usize,
    /// The id that each attribute has in the stream.
    attributes: BTreeMap<String, u32>,
}

impl Draco {
    /// A `primitive`'s Draco stream, if it has one.
    pub fn of(primitive: &Primitive) -> Result<Option<Self>, String> {
        let extension = primitive.extensions.as_ref().and_then(|extensions| extensions.others.get(DRACO));
        extension.map(Self::deserialize).transpose().map_err(|error| format!("its {DRACO} is wrong: {error}"))
    }

    /// Decodes the stream's triangles, and its positions as they are stored.
    pub fn decode(&self, buffers: &mut Buffers) -> Result<Mesh, String> {
        let most = Level::MAX_TRIANGLES as u64;
        let limits = DecodeLimits::default().with_max_faces(most).with_max_points(3 * most);
        let (bytes, _) = buffers.view(self.buffer_view)?;
        let stream_length = bytes.len();
        let mut mesh = draco_core::Mesh::new();
        MeshDecoder::new()
            .decode(&mut DecoderBuffer::new(bytes).with_limits(limits), &mut mesh)
            .map_err(|error| format!("its Draco data cannot be decoded: {error}"))?;
        let attributes = (0..mesh.num_attributes()).map(|index| mesh.attribute(index).buffer().data().len());
        buffers.spend(stream_length + attributes.sum::<usize>() + mesh.num_points() * size_of::<[f32; 3]>())?;

        let positions = self.attributes.get("POSITION").and_then(|&id| mesh.attribute_by_unique_id(id));
        let positions = positions.ok_or("its Draco data has no positions")?.read_f32s(mesh.num_points(), 3);
        let triangles = mesh.faces().iter().map(|face| face.map(|corner| corner.0)).collect();
        Ok(Mesh::new(positions.as_chunks().0.to_vec(), triangles))
    }
}

/// Where a buffer view's meshopt stream is, and what it holds.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Meshopt {
    pub buffer: usize,
    #[serde(default)]
    pub byte_offset: usize,
    pub byte_length: usize,
    byte_stride: usize,
    count: usize,
    mode: Mode,
    #[serde(default)]
    filter: Filter,
}

/// What a meshopt stream holds.
#[derive(Deserialize)]
#[serde(rename_all = "UPPERCASE")]
enum Mode {
    Attributes,
    Triangles,
    Indices,
}

/// How a meshopt stream's values were changed before they were compressed.
#[derive(Default, Deserialize)]
#[serde(rename_all = "UPPERCASE")]
enum Filter {
    #[default]
    None,
    Octahedral,
    Quaternion,
    Exponential,
}

impl Meshopt {
    /// A buffer `view`'s meshopt stream, if it has one.
    pub fn of(view: &View) -> Result<Option<Self>, String> {
        let extension = view.extensions.as_ref().and_then(|all| MESHOPT.iter().find_map(|&name| all.others.get(name)));
        extension.map(Self::deserialize).transpose().map_err(|error| format!("its meshopt extension is wrong: {error}"))
    }

    /// The number of bytes that the stream unpacks to.
    pub fn unpacked_length(&self) -> usize {
        self.count.saturating_mul(self.byte_stride)
    }

    /// Unpacks the stream, whose bytes are `packed`.
    pub fn unpack(&self, packed: &[u8]) -> Result<Vec<u8>, String> {
        let Self { count, byte_stride: stride, .. } = *self;
        let workspace = &mut Workspace::default();
        let undecodable = |error| format!("its meshopt data cannot be decoded: {error}");
        let mut bytes = match self.mode {
            Mode::Attributes => codec::decode_vertex_buffer(count, stride, packed, workspace),
            Mode::Triangles => codec::decode_index_buffer(count, stride, packed, workspace),
            Mode::Indices => codec::decode_index_sequence(count, stride, packed, workspace),
        }
        .map_err(undecodable)?;
        match self.filter {
            Filter::None => Ok(()),
            Filter::Octahedral => codec::decode_filter_oct(&mut bytes, count, stride, workspace),
            Filter::Quaternion => codec::decode_filter_quat(&mut bytes, count, stride, workspace),
            Filter::Exponential => codec::decode_filter_exp(&mut bytes, count, stride, workspace),
        }
        .map_err(undecodable)?;
        Ok(bytes)
    }
}
