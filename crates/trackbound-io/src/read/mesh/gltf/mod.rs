//! glTF 2.0, as text or as binary.
//!
//! Only nodes, meshes and the names and colours of materials are looked at. So nothing that is wrong or unknown in a
//! texture, an animation or a camera can refuse a file, and a buffer is fetched only if it holds triangles.

mod accessor;
mod buffers;
mod compression;
mod json;
mod nodes;
mod primitive;

use std::path::Path;

use super::MeshFile;
use crate::source::Source;
use crate::store::Store;
use crate::{Error, foreign};
use buffers::Buffers;
use json::Root;

/// The bytes that a GLB file starts with.
const MAGIC: &[u8] = b"glTF";
/// The version of the GLB container that is read.
const VERSION: u32 = 2;
/// A GLB file's chunks start after this many bytes.
const HEADER_LENGTH: usize = 12;
/// A chunk's data starts after this many bytes: its length and its type.
const CHUNK_HEADER_LENGTH: usize = 8;
/// The message for a file of another version.
const OLD_VERSION: &str = "only glTF 2 is read; export the level again as glTF 2.0";

/// Whether `bytes` are a GLB file.
pub(super) fn is_binary(bytes: &[u8]) -> bool {
    // A table whose title starts with the same word has no zero in its version.
    bytes.starts_with(MAGIC) && bytes.iter().take(HEADER_LENGTH).any(|&byte| byte == 0)
}

/// Whether the `bytes` from `path` are glTF, as text or as binary.
pub(crate) fn is_gltf(path: &Path, bytes: &[u8]) -> bool {
    /// A file's kind is told from this many of its first bytes.
    const SNIFFED_BYTES: usize = 1 << 16;

    let is_named_so =
        path.extension().is_some_and(|ending| ["gltf", "glb"].iter().any(|of| ending.eq_ignore_ascii_case(of)));
    let start = Source::from_bytes(path, &bytes[..bytes.len().min(SNIFFED_BYTES)]);
    let kind = start.as_ref().map(|start| foreign::from_text(&start.text));
    is_binary(bytes) || kind.is_ok_and(|kind| kind == Some(foreign::GLTF) || (is_named_so && kind.is_some()))
}

/// Reads a `.gltf` file.
pub(super) fn read_text(source: &Source, store: &mut Store) -> Result<MeshFile, Error> {
    let root = Root::parse(&source.text).map_err(|fault| match fault.byte {
        Some(byte) => source.error(byte..byte + 1, fault.cause),
        None => Error::of_file(&source.path, fault.cause),
    })?;
    read(&source.path, &root, None, store)
}

/// Reads a `.glb` file.
pub(super) fn read_binary(path: &Path, bytes: &[u8], store: &mut Store) -> Result<MeshFile, Error> {
    let (json, binary) = split_chunks(bytes).map_err(|cause| Error::of_file(path, cause))?;
    let text = String::from_utf8_lossy(json);
    let root = Root::parse(text.trim_start_matches('\u{feff}').trim_end_matches('\0')).map_err(|fault| {
        let place = fault.byte.map(|byte| format!(", at byte {byte} of its JSON")).unwrap_or_default();
        Error::of_file(path, fault.cause + &place)
    })?;
    read(path, &root, binary, store)
}

/// Gathers the parts of a file whose JSON is `root`, and which may have a `binary` chunk.
fn read(path: &Path, root: &Root, binary: Option<&[u8]>, store: &mut Store) -> Result<MeshFile, Error> {
    compression::refuse_unknown(&root.extensions_required).map_err(|cause| Error::of_file(path, cause))?;
    let mut buffers = Buffers::new(path, root, binary, store);
    match nodes::parts(root, &mut buffers) {
        Ok(parts) => Ok(MeshFile { parts, paths: buffers.paths }),
        Err(cause) => Err(Error::of_file(path, cause).with_kind(buffers.error_kind)),
    }
}

/// The JSON chunk of a GLB file, and its binary chunk if it has one.
fn split_chunks(bytes: &[u8]) -> Result<(&[u8], Option<&[u8]>), String> {
    let cut_short = || format!("the file is cut short, at byte {}", bytes.len());
    let number_at = |start: usize| {
        let number = bytes.get(start..).and_then(<[u8]>::first_chunk);
        number.map(|&number| u32::from_le_bytes(number)).ok_or_else(cut_short)
    };
    if number_at(MAGIC.len())? != VERSION {
        return Err(OLD_VERSION.to_owned());
    }
    let chunk_at = |start: usize| {
        let length = number_at(start)? as usize;
        let data = bytes.get(start + CHUNK_HEADER_LENGTH..).and_then(|rest| rest.get(..length));
        data.ok_or_else(cut_short)
    };
    let is_of_type =
        |start: usize, name: &[u8; 4]| number_at(start + size_of::<u32>()) == Ok(u32::from_le_bytes(*name));
    let json = chunk_at(HEADER_LENGTH)?;
    if !is_of_type(HEADER_LENGTH, b"JSON") {
        return Err("the file is damaged: its first chunk is not JSON".to_owned());
    }
    let second = HEADER_LENGTH + CHUNK_HEADER_LENGTH + json.len();
    let binary = is_of_type(second, b"BIN\0").then(|| chunk_at(second)).transpose()?;
    Ok((json, binary))
}

/// The item of a `list` of `what` that has this `index`.
fn item<'a, T>(list: &'a [T], index: usize, what: &str) -> Result<&'a T, String> {
    list.get(index).ok_or_else(|| format!("there is no {what} {index}: the file has {}, counted from 0", list.len()))
}

/// A count or an offset of the file's. One that does not fit in memory becomes one that no buffer can hold.
fn size(number: gltf_json::validation::USize64) -> usize {
    usize::try_from(number.0).unwrap_or(usize::MAX)
}
