//! The triangles of a glTF primitive: a list, a strip or a fan.

use std::collections::HashMap;
use std::collections::hash_map::Entry;

use gltf_json::mesh::{Mode, Primitive, Semantic};
use gltf_json::validation::Checked;
use trackbound::track::Mesh;

use super::accessor::normaliser;
use super::buffers::Buffers;
use super::compression::Draco;
use super::item;
use crate::read::mesh::{Compactor, check_triangle_count};

/// A primitive that has faces.
pub(super) struct Faces<'a> {
    pub primitive: &'a Primitive,
    mode: Mode,
    /// The index of the accessor of the primitive's positions.
    positions: usize,
}

impl<'a> Faces<'a> {
    /// The faces of a `primitive`, unless it is points or lines, or has no positions.
    pub fn of(primitive: &'a Primitive) -> Result<Option<Self>, String> {
        let Checked::Valid(mode) = primitive.mode else { return Err("its `mode` is not one of glTF's".to_owned()) };
        let positions = primitive.attributes.get(&Checked::Valid(Semantic::Positions));
        let has_faces = matches!(mode, Mode::Triangles | Mode::TriangleStrip | Mode::TriangleFan);
        Ok(positions.filter(|_| has_faces).map(|positions| Self { primitive, mode, positions: positions.value() }))
    }

    /// The number of triangles that the JSON says there are. Nothing is decoded for it.
    pub fn declared_triangles(&self, buffers: &Buffers) -> Result<usize, String> {
        let corners = buffers.count(self.primitive.indices.map_or(self.positions, |indices| indices.value()))?;
        Ok(if self.mode == Mode::Triangles { corners / 3 } else { corners.saturating_sub(2) })
    }

    /// The triangles that a list of `corners` makes.
    fn triangles(&self, corners: &[u32]) -> Vec<[u32; 3]> {
        let runs = corners.windows(3);
        match self.mode {
            // Every other triangle of a strip runs the other way round.
            Mode::TriangleStrip => {
                runs.enumerate().map(|(index, run)| [run[0], run[1 + index % 2], run[2 - index % 2]]).collect()
            }
            Mode::TriangleFan => runs.map(|run| [corners[0], run[1], run[2]]).collect(),
            _ => corners.as_chunks().0.to_vec(),
        }
    }
}

/// Decodes primitives. Many may share one list of positions, which is decoded once.
#[derive(Default)]
pub(super) struct Decoder {
    /// The positions of each accessor that has been decoded, by its index.
    positions: HashMap<usize, Vec<[f32; 3]>>,
    compactor: Compactor,
}

impl Decoder {
    /// The mesh of some `faces`, with only the vertices that they use.
    pub fn decode(&mut self, faces: &Faces, buffers: &mut Buffers) -> Result<Mesh, String> {
        let accessor = item(&buffers.root().accessors, faces.positions, "accessor")?;
        if let Some(draco) = Draco::of(faces.primitive)? {
            let mut mesh = draco.decode(buffers)?;
            let normalise = normaliser(accessor);
            for part in mesh.positions.as_flattened_mut() {
                *part = normalise(f64::from(*part));
            }
            return compacted(&mut self.compactor, &mesh.positions, mesh.triangles);
        }
        if accessor.buffer_view.is_none() && accessor.sparse.is_none() {
            let extension = faces.primitive.extensions.iter().flat_map(|extensions| extensions.others.keys()).next();
            let blame =
                extension.map(|name| format!(", and its extension {name:?} is not decoded")).unwrap_or_default();
            return Err(format!("its positions have no data{blame}; export with no compression, Draco or meshopt"));
        }
        check_triangle_count(buffers.count(faces.positions)? / 3)?;
        let positions = match self.positions.entry(faces.positions) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(new) => new.insert(buffers.vectors(faces.positions)?),
        };
        let corners = match faces.primitive.indices {
            Some(indices) => buffers.indices(indices.value())?,
            None => (0..positions.len() as u32).collect(),
        };
        compacted(&mut self.compactor, positions, faces.triangles(&corners))
    }
}

/// A mesh of some `triangles`, with only those of the `positions` that they use.
fn compacted(compactor: &mut Compactor, positions: &[[f32; 3]], mut triangles: Vec<[u32; 3]>) -> Result<Mesh, String> {
    if let Some(corner) = triangles.iter().flatten().find(|&&corner| corner as usize >= positions.len()) {
        return Err(format!("a triangle uses vertex {corner}, and there are {}, counted from 0", positions.len()));
    }
    Ok(Mesh::new(compactor.compact(positions, &mut triangles), triangles))
}
