//! Triangles from an artist's file: glTF, GLB or OBJ.

mod gltf;
mod obj;
mod polygon;

use std::path::{Path, PathBuf};

use trackbound::Cause;
use trackbound::scene::{Level, MeshPart};

use super::Content;
use crate::source::Source;
use crate::store::Store;
use crate::{Error, foreign};

pub(crate) use gltf::is_gltf;

/// The most parts that a file may have. Each node is one, and so is each material of a node that has several.
const MAX_PARTS: usize = 1_000_000;
/// A longer name is cut to this many letters.
const LONGEST_NAME: usize = 200;
/// The largest coordinate that a level may have, in the file's units.
const MAX_COORDINATE: f32 = 1e8;

/// All that is read from a file of triangles.
#[derive(Default)]
pub(crate) struct MeshFile {
    /// The file's named parts, each after its parent. Their positions have every node's transform applied.
    pub parts: Vec<MeshPart>,
    /// The other files that were read for it.
    pub paths: Vec<PathBuf>,
}

impl MeshFile {
    /// Reads the `bytes` of the file at `path`, whose kind is told from them. Other files come from the `store`.
    ///
    /// The result has at least one triangle, and all its indices and positions are in range.
    pub fn read(path: &Path, bytes: &[u8], store: &mut Store) -> Result<Self, Error> {
        let unsupported = |kind: Option<&str>| {
            let found = kind.map_or("this is not glTF, GLB or OBJ".to_owned(), |kind| format!("this is {kind}"));
            Error::of_file(path, format!("{found}; export the level as glTF, GLB or OBJ, as Blender can"))
        };
        let extension = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
        let is_ours = ["gltf", "glb", "obj"].contains(&extension.as_str());
        let by_extension = foreign::from_extension(&extension).filter(|_| !is_ours).map(|kind| kind.name);
        let file = if gltf::is_binary(bytes) {
            gltf::read_binary(path, bytes, store)?
        } else if bytes.starts_with(b"version https://git-lfs") {
            return Err(Error::of_file(path, "this is a Git LFS pointer, and not the file itself; run `git lfs pull`"));
        } else {
            let source = Source::from_bytes(path, bytes)
                .map_err(|error| if error.line().is_some() { error } else { unsupported(by_extension) })?;
            match Content::of(&source) {
                _ if source.text.trim_start().starts_with('{') => gltf::read_text(&source, store)?,
                Content::Obj => obj::read(&source, store)?,
                other => return Err(unsupported(other.foreign_name().or(by_extension))),
            }
        };
        if file.parts.iter().all(|part| part.triangles.is_empty()) {
            return Err(Error::of_file(path, "there is no triangle in this file, and a level needs faces"));
        }
        Ok(file)
    }

    /// Reads the faces of a `source` that is known to be OBJ. There may be none.
    pub(super) fn of_obj(source: &Source, store: &mut Store) -> Result<Self, Error> {
        obj::read(source, store)
    }
}

/// Refuses a `count` of `what` that is past a `limit`.
fn at_most(limit: usize, what: &'static str, count: usize) -> Result<(), String> {
    if count > limit { Err(Cause::TooLarge { what, limit }.to_string()) } else { Ok(()) }
}

/// Refuses a `count` of triangles that is more than a level may have.
fn check_triangle_count(count: usize) -> Result<(), String> {
    at_most(Level::MAX_TRIANGLES, "triangles", count)
}

/// Refuses a `position` that is not finite, or is too far out.
fn check_position(position: [f32; 3]) -> Result<(), String> {
    if position.iter().all(|part| part.abs() <= MAX_COORDINATE) {
        return Ok(());
    }
    Err(format!(
        "a vertex is at {position:?}, and each part must be a number from -{MAX_COORDINATE} to {MAX_COORDINATE}"
    ))
}

/// A `name` as a part keeps it. An empty name is none.
fn part_name(name: &str) -> Option<String> {
    (!name.is_empty()).then(|| name.chars().take(LONGEST_NAME).collect())
}

/// The path of the `file` that a level at `path` names.
///
/// Levels come from anywhere, so one may name only a file by its way from its own folder. Anything else could be a URL,
/// or a share on another machine.
fn beside(path: &Path, file: &str) -> Result<PathBuf, String> {
    let file = file.replace('\\', "/");
    let has_scheme = file.split('/').next().is_some_and(|first| first.contains(':'));
    if has_scheme || file.starts_with('/') {
        let file = part_name(&file).unwrap_or_default();
        return Err(format!(
            "{file:?} is a URL or an absolute path, and is never fetched; put that file beside this one, or export a GLB"
        ));
    }
    Ok(path.with_file_name("").join(file))
}

/// Gives triangles a list of only the vertices that they use, out of a list that many share.
#[derive(Default)]
struct Compactor {
    /// For each vertex of the shared list, one more than its new index. It is all zeros between calls.
    slots: Vec<u32>,
}

impl Compactor {
    /// The positions that the `triangles` use, which are renumbered to match. Every index must be in `shared`.
    fn compact(&mut self, shared: &[[f32; 3]], triangles: &mut [[u32; 3]]) -> Vec<[f32; 3]> {
        self.slots.resize(self.slots.len().max(shared.len()), 0);
        let mut used = Vec::new();
        for corner in triangles.as_flattened_mut() {
            let slot = &mut self.slots[*corner as usize];
            if *slot == 0 {
                used.push(*corner as usize);
                *slot = used.len() as u32;
            }
            *corner = *slot - 1;
        }
        for &vertex in &used {
            self.slots[vertex] = 0;
        }
        used.into_iter().map(|vertex| shared[vertex]).collect()
    }
}
