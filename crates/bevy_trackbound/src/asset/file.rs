//! A track file and the files that it needs, all read through the asset server.

use std::collections::{BTreeMap, BTreeSet};
use std::io;
use std::path::{Path, PathBuf};

use bevy::asset::io::{AssetReaderError, Reader};
use bevy::asset::{AssetPath, LoadContext, ReadAssetBytesError};
use bevy::prelude::*;
use trackbound_io::Document;

use crate::asset::settings::TrackFileSettings;
use crate::asset::types::TrackAsset;

pub(super) async fn read_all(reader: &mut dyn Reader) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    reader.read_to_end(&mut bytes).await.map(|_| bytes)
}

/// A track file that is being loaded.
pub(super) struct TrackFile {
    path: AssetPath<'static>,
    bytes: Vec<u8>,
    /// The other files that have been asked for, or why they could not be read.
    fetched: BTreeMap<PathBuf, io::Result<Vec<u8>>>,
    /// The file with all its curves, once it has been read so.
    whole: Option<Document>,
}

impl TrackFile {
    pub async fn open(reader: &mut dyn Reader, context: &mut LoadContext<'_>) -> io::Result<Self> {
        let bytes = read_all(reader).await?;
        let mut file = Self { path: context.path().clone(), bytes, fetched: BTreeMap::new(), whole: None };
        // These are known ahead, which saves a round of reading for each.
        file.fetch(Document::files_named(file.path.path(), &file.bytes), context).await;
        Ok(file)
    }

    pub fn path(&self) -> &AssetPath<'static> {
        &self.path
    }

    /// The names by which its curves can be chosen.
    pub async fn curve_names(&mut self, context: &mut LoadContext<'_>) -> Result<Vec<String>> {
        if self.whole.is_none() {
            self.whole = Some(self.read(None, context).await?);
        }
        Ok(self.whole.iter().flat_map(Document::curve_names).map(str::to_owned).collect())
    }

    /// Bakes its tracks as the `settings` say.
    pub async fn bake(&mut self, settings: &TrackFileSettings, context: &mut LoadContext<'_>) -> Result<TrackAsset> {
        let mut document = match &self.whole {
            Some(whole) if settings.curve.is_none() => whole.clone(),
            _ => self.read(settings.curve.as_deref(), context).await?,
        };
        if document.vehicle().is_some() {
            return Err(format!("{}: this is a vehicle, and not a track or a scene", self.path.path().display()).into());
        }
        for entry in &mut document.scene_mut().track {
            settings.overrides().apply(entry);
        }
        for warning in document.warnings() {
            warn!("{warning}");
        }
        Ok(document.build()?.into())
    }

    /// Has a labelled asset loaded again when this file changes, or one that it needs. `context` is that asset's own.
    pub async fn watch(&self, context: &mut LoadContext<'_>) {
        let found = self.fetched.iter().filter(|(_, outcome)| outcome.is_ok()).map(|(file, _)| self.locate(file));
        for path in found.chain([self.path.clone()]).collect::<Vec<_>>() {
            // Reading a file is the only way to depend on it. One that has gone since cannot be watched.
            _ = context.read_asset_bytes(path).await;
        }
    }

    /// Reads it again and again, fetching the files that it asked for in between, until it asks for no new one.
    ///
    /// The readers cannot wait for a file, and only they can tell which files are needed, and which may be missing.
    async fn read(&mut self, curve: Option<&str>, context: &mut LoadContext<'_>) -> Result<Document> {
        loop {
            let mut wanted = BTreeSet::new();
            let outcome =
                Document::from_bytes(self.path.path(), &self.bytes, curve, |file| match self.fetched.get(file) {
                    Some(Ok(bytes)) => Ok(bytes.clone()),
                    Some(Err(error)) => Err(io::Error::new(error.kind(), error.to_string())),
                    None => {
                        wanted.insert(file.to_owned());
                        Err(io::ErrorKind::NotFound.into())
                    }
                });
            if wanted.is_empty() {
                return Ok(outcome?);
            }
            self.fetch(wanted, context).await;
        }
    }

    /// Reads `files` from this file's own source. It is then loaded again when one of them changes.
    async fn fetch(&mut self, files: BTreeSet<PathBuf>, context: &mut LoadContext<'_>) {
        for file in files {
            let path = self.locate(&file);
            // Bevy would follow a file that depends on itself for ever.
            let outcome = if path == self.path {
                Ok(self.bytes.clone())
            } else {
                context.read_asset_bytes(path).await.map_err(to_io_error)
            };
            self.fetched.insert(file, outcome);
        }
    }

    /// The asset path of a `file` that is named from the root of this file's source.
    fn locate(&self, file: &Path) -> AssetPath<'static> {
        let from_root = format!("/{}", file.to_string_lossy().replace('\\', "/"));
        self.path.resolve_embed(&AssetPath::from_path_buf(from_root.into()))
    }
}

fn to_io_error(error: ReadAssetBytesError) -> io::Error {
    let is_missing = matches!(error, ReadAssetBytesError::AssetReaderError(AssetReaderError::NotFound(_)));
    let kind = if is_missing { io::ErrorKind::NotFound } else { io::ErrorKind::Other };
    io::Error::new(kind, error.to_string())
}
