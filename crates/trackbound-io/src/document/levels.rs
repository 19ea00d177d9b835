//! The level files of a document, each of which is read once however many props name it.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use trackbound::scene::{Geometry, Level, PropEntry, PropKind};

use super::Document;
use super::load::{EntryPlace, is_url, resolve_path};
use crate::Error;
use crate::read::MeshFile;
use crate::source::Source;
use crate::store::Store;

/// A level file that has been read.
#[derive(Clone, Debug)]
struct LevelFile {
    geometry: Geometry,
    /// The other files that it needed.
    paths: Vec<PathBuf>,
}

/// The level files that a [`Document`] has read. It is cheap to clone.
///
/// An editor reads its scene again after every change. Through this, it does not read the levels again too.
#[derive(Clone, Debug, Default)]
pub struct LevelCache(BTreeMap<PathBuf, LevelFile>);

impl LevelCache {
    /// Does as [`Document::parse`] does, but takes the levels that are in the cache from there.
    ///
    /// # Errors
    /// As for `Document::parse`.
    pub fn parse(&self, path: impl AsRef<Path>, text: &str) -> Result<Document, Error> {
        Document::load_text(Source::new(path.as_ref(), text)?, None, &mut Store::Disk, self)
    }

    /// Does as [`parse`](Self::parse) does, but asks `fetch` for each other file, and never looks at the disk.
    ///
    /// # Errors
    /// As for [`Document::from_bytes`].
    pub fn parse_with(
        &self,
        path: impl AsRef<Path>,
        text: &str,
        mut fetch: impl FnMut(&Path) -> std::io::Result<Vec<u8>>,
    ) -> Result<Document, Error> {
        Document::load_text(Source::new(path.as_ref(), text)?, None, &mut Store::Game(&mut fetch), self)
    }

    /// Whether no level file has been read.
    pub(super) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The path of the file that a `geometry` was read from, if it was.
    pub(crate) fn path_of(&self, geometry: &Geometry) -> Option<&Path> {
        self.0.iter().find(|(_, file)| file.geometry.is_shared_with(geometry)).map(|(path, _)| path.as_path())
    }
}

impl From<MeshFile> for LevelFile {
    fn from(file: MeshFile) -> Self {
        Self { geometry: file.parts.into(), paths: file.paths }
    }
}

impl Document {
    /// The level files that the document has read.
    pub fn levels(&self) -> &LevelCache {
        &self.levels
    }

    /// Takes the document's own `file` as a scene of one mesh prop.
    pub(super) fn load_level(&mut self, file: MeshFile) {
        let file = LevelFile::from(file);
        self.scene.prop.push(PropEntry::mesh(file.geometry.clone()));
        self.add_level(self.path.clone(), file);
    }

    /// Loads the file of each prop that names one, unless it is `known`.
    pub(super) fn load_level_files(
        &mut self,
        source: &Source,
        store: &mut Store,
        known: &LevelCache,
    ) -> Result<(), Error> {
        let mut triangles = 0;
        for index in 0..self.scene.prop.len() {
            let prop = &mut self.scene.prop[index];
            // A `file` on any other kind of prop is left for building the scene to refuse.
            let Some(name) = prop.file.take_if(|_| prop.kind == PropKind::Mesh) else { continue };
            let place = EntryPlace { scene: source, list: "prop", index };
            if prop.parts.is_some() {
                return Err(place.error("file", "a mesh takes a `file` or its own `parts`, but not both"));
            }
            if is_url(&name) {
                return Err(place.error("file", "a URL is never fetched; download the file, and give its path"));
            }
            let path = resolve_path(&source.path, &name);
            if !self.levels.0.contains_key(&path) {
                let file = match known.0.get(&path) {
                    Some(file) => file.clone(),
                    None => MeshFile::read(&path, &place.fetch_bytes(&name, store)?, store)?.into(),
                };
                triangles += file.geometry.parts().iter().map(|part| part.triangles.len().max(1)).sum::<usize>();
                if triangles > Level::MAX_TRIANGLES {
                    let limit = Level::MAX_TRIANGLES;
                    return Err(
                        place.error("file", format!("this is past the limit of {limit} triangles in a scene's files"))
                    );
                }
                self.add_level(path.clone(), file);
            }
            self.scene.prop[index].parts = Some(self.levels.0[&path].geometry.clone());
        }
        Ok(())
    }

    /// Notes that the document has read the level `file` at `path`.
    fn add_level(&mut self, path: PathBuf, file: LevelFile) {
        self.paths.insert(path.clone());
        self.paths.extend(file.paths.iter().cloned());
        self.levels.0.insert(path, file);
    }
}
