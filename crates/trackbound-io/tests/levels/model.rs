//! Puts small glTF files together, as the specification lays them out.

use std::sync::Arc;

use serde_json::{Value, json};
use trackbound::scene::Level;
use trackbound_io::Error;

pub const SHORT: u32 = 5122;
pub const UNSIGNED_BYTE: u32 = 5121;
pub const FLOAT: u32 = 5126;
/// The corners of a level square of side 1, anticlockwise seen from above.
pub const SQUARE: [[f32; 3]; 4] = [[0.0, 0.0, 0.0], [0.0, 0.0, 1.0], [1.0, 0.0, 1.0], [1.0, 0.0, 0.0]];
/// The box round the square.
pub const UNIT: [[f32; 3]; 2] = [[0.0; 3], [1.0, 0.0, 1.0]];

/// A glTF file of one buffer.
pub struct Model {
    pub json: Value,
    pub data: Vec<u8>,
}

impl Model {
    /// A file whose node "Floor" has the square. Accessor 0 holds its positions, and accessor 1 its indices.
    pub fn square() -> Self {
        let json = json!({
            "asset": { "version": "2.0" },
            "scenes": [{ "nodes": [0] }],
            "nodes": [{ "name": "Floor", "mesh": 0 }],
            "meshes": [{ "name": "Square", "primitives": [{ "attributes": { "POSITION": 0 }, "indices": 1, "material": 0 }] }],
            "materials": [{ "name": "Stone", "pbrMetallicRoughness": { "baseColorFactor": [0.5, 0.25, 0.125, 1] } }],
            "accessors": [],
            "bufferViews": [],
            "buffers": [{}],
        });
        let mut model = Self { json, data: Vec::new() };
        model.floats(&SQUARE);
        model.accessor(&[0, 1, 2, 0, 2, 3], UNSIGNED_BYTE, "SCALAR", 6);
        model
    }

    /// Adds an `item` to one of the file's lists, and gives its index.
    pub fn push(&mut self, list: &str, item: Value) -> usize {
        let list = self.json[list].as_array_mut().unwrap();
        list.push(item);
        list.len() - 1
    }

    /// Adds a buffer view of `bytes`, and gives its index.
    pub fn view(&mut self, bytes: &[u8]) -> usize {
        let view = json!({ "buffer": 0, "byteOffset": self.data.len(), "byteLength": bytes.len() });
        self.data.extend(bytes);
        self.data.resize(self.data.len().next_multiple_of(4), 0);
        self.json["buffers"][0]["byteLength"] = self.data.len().into();
        self.push("bufferViews", view)
    }

    /// Adds an accessor with a view of its own, and gives its index.
    pub fn accessor(&mut self, bytes: &[u8], component: u32, shape: &str, count: usize) -> usize {
        let view = self.view(bytes);
        self.push("accessors", json!({ "bufferView": view, "componentType": component, "type": shape, "count": count }))
    }

    /// Adds an accessor of vectors, and gives its index.
    pub fn floats<const N: usize>(&mut self, items: &[[f32; N]]) -> usize {
        self.accessor(&float_bytes(items.as_flattened()), FLOAT, &format!("VEC{N}"), items.len())
    }

    /// The first mesh's first primitive.
    pub fn primitive(&mut self) -> &mut Value {
        &mut self.json["meshes"][0]["primitives"][0]
    }

    /// The text of a `.gltf` file whose buffer is at this `uri`.
    pub fn text(&self, uri: &str) -> Vec<u8> {
        let mut json = self.json.clone();
        json["buffers"][0]["uri"] = uri.into();
        format!("{json:#}").into_bytes()
    }

    /// The bytes of a `.glb` file.
    pub fn binary(&self) -> Vec<u8> {
        let mut text = self.json.to_string().into_bytes();
        text.resize(text.len().next_multiple_of(4), b' ');
        let chunk = |kind: &[u8], data: &[u8]| [&(data.len() as u32).to_le_bytes(), kind, data].concat();
        let chunks = [chunk(b"JSON", &text), chunk(b"BIN\0", &self.data)].concat();
        [&b"glTF\x02\0\0\0"[..], &(12 + chunks.len() as u32).to_le_bytes(), &chunks].concat()
    }

    /// The level of a prop with these `keys`, which names the model as `level.glb`.
    pub fn level(&self, keys: &str) -> Result<Arc<Level>, Error> {
        crate::level(keys, &[("level.glb", &self.binary())])
    }
}

pub fn float_bytes(numbers: &[f32]) -> Vec<u8> {
    numbers.iter().flat_map(|number| number.to_le_bytes()).collect()
}
