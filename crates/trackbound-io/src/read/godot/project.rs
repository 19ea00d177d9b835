//! Finds and opens the files that a scene links to, each of them once.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::Arc;

use super::curve::Curve3D;
use super::file::{File, Link};
use super::uid;
use crate::ErrorKind;
use crate::read::Import;
use crate::store::{Store, normalize_path};

/// The name of the file that marks a project's root, which is `res://`.
pub(super) const PROJECT_FILE: &str = "project.godot";
/// At most this many paths are tried for one scene.
const MAX_PATHS: usize = 20_000;
/// Once a game's store has lacked this many files, it is asked for each further one in the likeliest place only.
const MAX_MISSES: usize = 8;

/// The result of opening a path.
#[derive(Clone)]
enum Opened {
    /// The path has the project's file of this index.
    File(usize),
    /// There is no file at the path.
    Missing,
    /// The file at the path cannot be used, for this reason.
    Broken(String),
}

/// The Godot project round one scene, with the files that have been opened so far.
pub(super) struct Project<'a, 'b> {
    /// The place that files are fetched from.
    store: &'a mut Store<'b>,
    /// The scene's own folder.
    home: PathBuf,
    /// The folders that may be `res://`, with the likeliest first. There are none until a link needs them.
    roots: Vec<PathBuf>,
    /// Whether a project's file has shown which folder is `res://`.
    is_rooted: bool,
    /// The files that have been parsed. The first is the scene itself.
    files: Vec<Rc<File>>,
    /// The result for each path that has been tried.
    opened: BTreeMap<PathBuf, Opened>,
    /// The number of paths at which there was no file.
    misses: usize,
    /// The path of each uid in the project. It is filled when it is first needed.
    uids: Option<BTreeMap<String, PathBuf>>,
}

impl<'a, 'b> Project<'a, 'b> {
    /// Makes the project of a `scene`, whose other files come from the `store`.
    pub fn around(scene: &Rc<File>, store: &'a mut Store<'b>) -> Self {
        let path = full_path(store, &scene.source.path);
        Self {
            store,
            home: path.with_file_name(""),
            roots: Vec::new(),
            is_rooted: false,
            files: vec![scene.clone()],
            opened: [(path, Opened::File(0))].into(),
            misses: 0,
            uids: None,
        }
    }

    /// Lists every file that was read, apart from the scene itself.
    pub fn into_paths(self) -> Vec<PathBuf> {
        let read = self.opened.into_iter().filter(|(_, opened)| !matches!(opened, Opened::Missing | Opened::File(0)));
        read.map(|(path, _)| path).collect()
    }

    /// Opens the file that a `link` leads to, or says why there is none.
    pub fn open(&mut self, link: &Link, import: &mut Import) -> Result<Rc<File>, String> {
        let target = link.target.get_or_init(|| self.follow(link, import)).clone()?;
        Ok(self.files[target].clone())
    }

    /// Opens the curve that a `link` leads to, or says why there is none.
    pub fn open_curve(&mut self, link: &Link, import: &mut Import) -> Result<Arc<Curve3D>, String> {
        let file = self.open(link, import)?;
        file.curve.clone().ok_or_else(|| format!("{} is not a Curve3D", file.source.path.display()))
    }

    /// Finds the index of the file that a `link` leads to. Godot goes by the link's uid, and by its path only if no
    /// file has that uid.
    fn follow(&mut self, link: &Link, import: &mut Import) -> Result<usize, String> {
        self.find_roots();
        let folder = full_path(self.store, &link.location.source.path).with_file_name("");
        let by_path = self.find_by_path(link, &folder);
        if let Opened::File(index) = by_path
            && (link.uid.is_none() || self.files[index].uid == link.uid)
        {
            return Ok(index);
        }
        match self.find_by_uid(link) {
            Opened::File(index) => return Ok(index),
            Opened::Broken(cause) => return Err(cause),
            Opened::Missing => {}
        }
        match by_path {
            Opened::File(index) => self.take_despite_uid(index, link, import),
            Opened::Broken(cause) => Err(cause),
            Opened::Missing => self.find_beside(link, &folder, import),
        }
    }

    /// Finds the folders that may be `res://`, unless that has been done.
    fn find_roots(&mut self) {
        if !self.roots.is_empty() {
            return;
        }
        let root = self.home.ancestors().find(|folder| self.store.has(&folder.join(PROJECT_FILE)));
        self.is_rooted = root.is_some();
        self.roots = match root {
            Some(root) => vec![root.to_owned()],
            None => self.home.ancestors().map(Path::to_owned).collect(),
        };
        // In a game's store, the likeliest is the store's own root.
        if self.home.is_relative() && !self.roots.is_empty() {
            self.roots.rotate_right(1);
        }
    }

    /// Opens the file at a link's path. A path with no `res://` starts from the `folder` of the file that has the link.
    fn find_by_path(&mut self, link: &Link, folder: &Path) -> Opened {
        let Some(inside) = link.path.strip_prefix("res://") else {
            return if link.path.contains("://") { Opened::Missing } else { self.open_path(&folder.join(&link.path)) };
        };
        for index in 0..self.roots.len() {
            if index > 0 && !self.may_guess() {
                break;
            }
            let opened = self.open_path(&self.roots[index].join(inside.trim_start_matches('/')));
            if !matches!(opened, Opened::Missing) {
                self.roots[..=index].rotate_right(1);
                return opened;
            }
        }
        Opened::Missing
    }

    /// Opens the file that has a link's uid. Only a project on the disk can be searched for it.
    fn find_by_uid(&mut self, link: &Link) -> Opened {
        let Some(uid) = &link.uid else { return Opened::Missing };
        if !self.is_rooted || !self.store.is_disk() {
            return Opened::Missing;
        }
        let path = self.uids.get_or_insert_with(|| uid::index(&self.roots[0])).get(uid).cloned();
        path.map_or(Opened::Missing, |path| self.open_path(&path))
    }

    /// Decides on the file at a link's path, which does not have the link's uid.
    fn take_despite_uid(&self, index: usize, link: &Link, import: &mut Import) -> Result<usize, String> {
        let Some(other) = &self.files[index].uid else { return Ok(index) };
        let mismatch = format!("{} has another uid, {other}", link.path);
        if !self.store.is_disk() {
            let advice = "save this scene again in Godot, so that its paths are up to date";
            return Err(format!("{mismatch}, and a game's files cannot be searched for the right one; {advice}"));
        }
        import.warn(|| link.location.error(format!("{mismatch}, and is used because no file with this one was found")));
        Ok(index)
    }

    /// Looks for a file that was copied out of its project, into the same `folder` as the one that links to it.
    fn find_beside(&mut self, link: &Link, folder: &Path, import: &mut Import) -> Result<usize, String> {
        let missing = format!("{} is not in the project, or beside this file", link.path);
        if !self.may_guess() {
            return Err(missing);
        }
        match self.open_path(&folder.join(link.path.rsplit('/').next().unwrap_or_default())) {
            Opened::File(index) if link.uid.is_some() && self.files[index].uid != link.uid => {
                Err(format!("{} is not in the project, and its namesake beside this file lacks its uid", link.path))
            }
            Opened::File(index) => {
                if self.is_rooted && link.uid.is_none() {
                    let cause =
                        format!("{} is not in the project, so its namesake beside this file is used", link.path);
                    import.warn(|| link.location.error(cause));
                }
                Ok(index)
            }
            Opened::Broken(cause) => Err(cause),
            Opened::Missing => Err(missing),
        }
    }

    /// Whether a file may be looked for in places other than the likeliest.
    fn may_guess(&self) -> bool {
        self.store.is_disk() || self.misses < MAX_MISSES
    }

    /// Reads and parses the file at `path`, unless that path has been tried before.
    fn open_path(&mut self, path: &Path) -> Opened {
        let path = normalize_path(path);
        if let Some(opened) = self.opened.get(&path) {
            return opened.clone();
        }
        if self.opened.len() > MAX_PATHS {
            return Opened::Broken(format!("this is past the limit of {MAX_PATHS} files for one scene"));
        }
        let opened = match self.store.read(&path).and_then(|source| File::parse(&Arc::new(source))) {
            Ok(file) => {
                self.files.push(Rc::new(file));
                Opened::File(self.files.len() - 1)
            }
            Err(error) if matches!(error.kind(), ErrorKind::Read(_)) && !(self.store.is_disk() && path.exists()) => {
                self.misses += 1;
                Opened::Missing
            }
            Err(error) => Opened::Broken(error.to_string()),
        };
        self.opened.insert(path, opened.clone());
        opened
    }
}

/// Normalises a `path`, and makes it absolute if it is on the disk. There, a project's root may be above the working
/// folder.
fn full_path(store: &Store, path: &Path) -> PathBuf {
    let absolute = if store.is_disk() { std::path::absolute(path).ok() } else { None };
    normalize_path(absolute.as_deref().unwrap_or(path))
}
