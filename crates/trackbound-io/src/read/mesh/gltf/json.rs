//! The part of a glTF file's JSON that says where its triangles are.

use gltf_json::buffer::View;
use gltf_json::{Accessor, Buffer, Mesh, Node};
use serde::Deserialize;
use serde_json::Value;
use serde_json::error::Category;

use super::OLD_VERSION;
use crate::read::mesh::at_most;

/// The most objects that the JSON may have. Each takes far more memory than its text.
const MAX_OBJECTS: usize = 4_000_000;
/// The most values that the JSON may have.
const MAX_VALUES: usize = 40_000_000;
/// A message from the JSON library is cut to this many letters.
const LONGEST_MESSAGE: usize = 200;
/// A base colour that is at least this bright in every part does not tint its texture.
const UNTINTED: f32 = 0.75;

/// The top of a glTF file.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct Root {
    asset: Option<Asset>,
    pub extensions_required: Vec<String>,
    /// The index of the scene to show.
    pub scene: Option<usize>,
    pub scenes: Vec<Scene>,
    pub nodes: Vec<Node>,
    pub meshes: Vec<Mesh>,
    /// The materials are left as JSON, so that nothing in them can be wrong.
    pub materials: Vec<Value>,
    pub accessors: Vec<Accessor>,
    pub buffer_views: Vec<View>,
    pub buffers: Vec<Buffer>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Asset {
    version: Value,
}

/// The nodes at the top of one scene.
#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Scene {
    pub nodes: Vec<usize>,
}

/// What is wrong with the JSON.
pub(super) struct Fault {
    pub cause: String,
    /// The byte of the text that is at fault, unless the whole of it is.
    pub byte: Option<usize>,
}

impl From<String> for Fault {
    fn from(cause: String) -> Self {
        Self { cause, byte: None }
    }
}

impl Root {
    /// Parses the JSON of a glTF 2 file.
    pub fn parse(text: &str) -> Result<Self, Fault> {
        let count = |mark: u8| text.bytes().filter(|&byte| byte == mark).count();
        at_most(MAX_OBJECTS, "objects in a glTF file", count(b'{'))?;
        at_most(MAX_VALUES, "values in a glTF file", count(b',') + count(b'['))?;
        let root = serde_json::from_str(text).or_else(|error| Self::parse_again(text, &error))?;
        match &root.asset {
            Some(asset) if is_old(&asset.version) => Err(OLD_VERSION.to_owned().into()),
            None if root.meshes.is_empty() => Err("this is JSON, but not glTF: it has no `asset`".to_owned().into()),
            _ => Ok(root),
        }
    }

    /// Parses `text` that gave an `error` as it stands. The format lets a whole number be written as `3.0`.
    fn parse_again(text: &str, error: &serde_json::Error) -> Result<Self, Fault> {
        let fault = |error: &serde_json::Error| {
            let line_start: usize = text.split_inclusive('\n').take(error.line().saturating_sub(1)).map(str::len).sum();
            let message = error.to_string();
            let message = message.rsplit_once(" at line ").map_or(&*message, |(message, _)| message);
            let message: String = message.chars().take(LONGEST_MESSAGE).collect();
            let cause = match error.classify() {
                Category::Eof => "the file is cut short".to_owned(),
                _ => format!("this is not well-formed glTF: {message}"),
            };
            Fault { cause, byte: Some(line_start + error.column().saturating_sub(1)) }
        };
        let mut value: Value = serde_json::from_str(text).map_err(|error| fault(&error))?;
        if is_old(&value["asset"]["version"]) {
            return Err(OLD_VERSION.to_owned().into());
        }
        make_whole(&mut value);
        serde_json::from_value(value).map_err(|_| fault(error))
    }
}

/// Whether an asset's `version` is that of glTF 1.
fn is_old(version: &Value) -> bool {
    version.to_string().trim_start_matches('"').starts_with('1')
}

/// Turns each number inside a `value` that has no fraction into an integer.
fn make_whole(value: &mut Value) {
    match value {
        Value::Array(items) => items.iter_mut().for_each(make_whole),
        Value::Object(members) => members.values_mut().for_each(make_whole),
        _ => {
            if let Some(number) = value.as_f64().filter(|&number| f64::from(number as u32) == number) {
                *value = (number as u32).into();
            }
        }
    }
}

/// A `material`'s base colour in linear RGB, unless a texture gives it that.
pub(super) fn base_colour(material: &Value) -> Option<[f32; 3]> {
    let look = &material["pbrMetallicRoughness"];
    let part = |index: usize| Some(look["baseColorFactor"][index].as_f64()?.clamp(0.0, 1.0) as f32);
    let colour = [part(0)?, part(1)?, part(2)?];
    let is_textured = look["baseColorTexture"].is_object() && colour.iter().all(|&part| part >= UNTINTED);
    (!is_textured).then_some(colour)
}
