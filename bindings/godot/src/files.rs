//! Reads files as Godot does.

use std::io;
use std::path::Path;

use godot::classes::{FileAccess, ResourceUid};
use godot::prelude::*;

/// The bytes of the file at a `path`, which may be in the project, in its pack or on the disk.
pub fn read_file(path: &Path) -> io::Result<Vec<u8>> {
    // Joining paths leaves one slash after a scheme.
    let path = path.to_string_lossy().replace('\\', "/");
    let path = match ["res:/", "user:/"].into_iter().find_map(|scheme| Some((scheme, path.strip_prefix(scheme)?))) {
        Some((scheme, rest)) => format!("{scheme}/{}", rest.trim_start_matches('/')),
        None => ResourceUid::ensure_path(&path).to_string(),
    };
    let file = FileAccess::open(&path, godot::classes::file_access::ModeFlags::READ);
    let mut file = file.ok_or_else(|| match FileAccess::get_open_error() {
        godot::global::Error::ERR_FILE_NOT_FOUND => io::ErrorKind::NotFound.into(),
        other => io::Error::other(format!("{other:?}")),
    })?;
    let length = file.get_length() as i64;
    Ok(file.get_buffer(length).to_vec())
}

/// When the file at a `path` was last changed, or 0 if there is none.
pub fn modified_time(path: &GString) -> u64 {
    if FileAccess::file_exists(path) { FileAccess::get_modified_time(path) } else { 0 }
}
