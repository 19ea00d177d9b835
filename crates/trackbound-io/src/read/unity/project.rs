//! Finds the prefabs of a Unity project by their ids.

use std::collections::BTreeMap;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use walkdir::WalkDir;

use crate::Error;
use crate::source::Source;
use crate::store::{Store, normalize_path};

/// The folders of a project that hold its assets.
const ASSET_FOLDERS: [&str; 2] = ["Assets", "Packages"];
/// The search gives up after this many files and folders.
const MAX_ENTRIES: usize = 500_000;

/// The Unity project round one file.
pub(super) struct Project<'a, 'b> {
    store: &'a mut Store<'b>,
    /// The folder that has the file.
    home: PathBuf,
    /// The folder of the project, if the file is in one that can be searched.
    root: Option<PathBuf>,
    /// The path of each prefab, by its id. It is filled when it is first needed.
    prefabs: Option<BTreeMap<String, PathBuf>>,
    /// The prefabs that have been read.
    read: Vec<PathBuf>,
}

impl<'a, 'b> Project<'a, 'b> {
    /// Makes the project of a `source`, whose other files come from the `store`.
    pub fn around(source: &Source, store: &'a mut Store<'b>) -> Self {
        let path = normalize_path(&std::path::absolute(&source.path).unwrap_or_default());
        let is_asset_folder = |folder: &&Path| ASSET_FOLDERS.iter().any(|name| folder.ends_with(name));
        let roots = || path.ancestors().filter(is_asset_folder).filter_map(Path::parent);
        // An asset's own folders may have those names too.
        let root = roots().find(|root| root.join("ProjectSettings").is_dir()).or(roots().next());
        let root = root.filter(|_| store.is_disk()).map(Path::to_owned);
        Self { store, home: path.with_file_name(""), root, prefabs: None, read: Vec::new() }
    }

    /// Whether all of the project's prefabs can be found. An id that is none of theirs is then a model's, which has no spline.
    pub fn is_whole(&self) -> bool {
        self.root.is_some()
    }

    /// Reads the prefab that has this `guid`, if there is one.
    pub fn open(&mut self, guid: &str) -> Result<Option<Arc<Source>>, Error> {
        if !self.store.is_disk() {
            return Ok(None);
        }
        let prefabs = self.prefabs.get_or_insert_with(|| match &self.root {
            Some(root) => index(ASSET_FOLDERS.map(|name| WalkDir::new(root.join(name)))),
            None => index([WalkDir::new(&self.home).max_depth(1)]),
        });
        let Some(path) = prefabs.get(guid) else { return Ok(None) };
        self.read.push(path.clone());
        Ok(Some(self.store.read(path)?.into()))
    }

    /// Lists every prefab that was read.
    pub fn into_paths(self) -> Vec<PathBuf> {
        self.read
    }
}

/// Maps the id of each prefab that some `walks` come to, to its path. The id is in the `.meta` file beside it.
fn index(walks: impl IntoIterator<Item = WalkDir>) -> BTreeMap<String, PathBuf> {
    let entries = walks.into_iter().flat_map(|walk| walk.follow_links(true).sort_by_file_name());
    let mut paths = BTreeMap::new();
    for entry in entries.take(MAX_ENTRIES).flatten().filter(|entry| entry.file_type().is_file()) {
        let asset = entry.path().with_extension("");
        if entry.path().extension() == Some(OsStr::new("meta"))
            && asset.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("prefab"))
            && let Ok(meta) = Source::read(entry.path())
            && let Some(guid) = meta.text.lines().find_map(|line| line.strip_prefix("guid:"))
        {
            paths.entry(guid.trim().to_owned()).or_insert(asset);
        }
    }
    paths
}
