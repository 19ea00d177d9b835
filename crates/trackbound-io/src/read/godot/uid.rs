//! Finds the scenes and resources of a project on the disk by their uids.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use walkdir::{DirEntry, WalkDir};

use super::project::PROJECT_FILE;
use super::text::{sections, without_comments};
use crate::source::Source;

/// The search gives up after this many files and folders.
const MAX_ENTRIES: usize = 200_000;
/// A file's heading is within this many bytes of its start.
const HEAD: u64 = 2048;

/// Maps the uid of each text scene and resource under `root` to its path.
pub(super) fn index(root: &Path) -> BTreeMap<String, PathBuf> {
    let mut paths = BTreeMap::new();
    let entries = WalkDir::new(root).follow_links(true).sort_by_file_name().into_iter().filter_entry(is_scanned);
    for entry in entries.take(MAX_ENTRIES).flatten() {
        let extension = entry.path().extension().unwrap_or_default();
        let is_text = ["tres", "tscn"].iter().any(|known| extension.eq_ignore_ascii_case(known));
        if is_text
            && entry.file_type().is_file()
            && let Some(uid) = uid_of(entry.path())
        {
            paths.entry(uid).or_insert_with(|| entry.into_path());
        }
    }
    paths
}

/// Whether Godot would scan a file or a folder. It passes over what is hidden, over a folder with a `.gdignore`, and
/// over another project.
fn is_scanned(entry: &DirEntry) -> bool {
    let is_hidden = entry.file_name().as_encoded_bytes().starts_with(b".");
    let holds = |name: &str| entry.file_type().is_dir() && entry.path().join(name).exists();
    entry.depth() == 0 || !(is_hidden || holds(".gdignore") || holds(PROJECT_FILE))
}

/// Reads the uid in the heading of the file at `path`, if it has one.
fn uid_of(path: &Path) -> Option<String> {
    let mut head = Vec::new();
    File::open(path).ok()?.take(HEAD).read_to_end(&mut head).ok()?;
    let source = Arc::new(Source::from_bytes(path, &head).ok()?);
    let text = without_comments(&source.text);
    let heading = &text[..=text.find(']')?];
    Some(sections(&source, heading).ok()?.first()?.attribute("uid")?.to_owned())
}
