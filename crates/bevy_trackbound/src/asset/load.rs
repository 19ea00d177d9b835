//! Reads files through the asset server. When one is wrong, the server logs the error and keeps the last good asset.

use std::collections::BTreeMap;
use std::io;
use std::path::Path;

use bevy::asset::io::Reader;
use bevy::asset::{AssetLoader, LoadContext};
use bevy::prelude::*;
use serde::{Deserialize, Serialize};
use trackbound::scene::{Axis, TrackEntry};
use trackbound::track::Kind;
use trackbound_io::{Document, Ghost, vehicle_from_bytes};

use super::{GhostAsset, TrackAsset, VehicleAsset};

/// How to read a track file, for the asset server's loading with settings, or for a `.meta` file. What is `None` comes
/// from the file.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct TrackFileSettings {
    /// The name of the curve to take, in which one `*` stands for any text. All are taken by default.
    pub curve: Option<String>,
    /// What the tracks are for.
    pub kind: Option<Kind>,
    /// Of a road, in metres.
    pub width: Option<f64>,
    /// Whether down is into the road.
    pub magnet: Option<bool>,
    /// Takes the barriers away.
    pub no_barriers: bool,
    /// Whether it is a circuit.
    pub closed: Option<bool>,
    /// Multiplies its lengths.
    pub scale: Option<f64>,
    /// Which axis is up in its points.
    pub up: Option<Axis>,
}

impl TrackFileSettings {
    fn lay_over(&self, entry: &mut TrackEntry) {
        (entry.kind, entry.closed) = (self.kind.or(entry.kind), self.closed.or(entry.closed));
        (entry.scale, entry.up) = (self.scale.or(entry.scale), self.up.or(entry.up));
        entry.magnet = self.magnet.unwrap_or(entry.magnet);
        self.width.into_iter().for_each(|width| entry.set_width(width));
        if self.no_barriers {
            entry.remove_barriers();
        }
    }
}

async fn read_all(reader: &mut dyn Reader) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    reader.read_to_end(&mut bytes).await.map(|_| bytes)
}

/// Reads a file that a scene names, from the scene's own source. The scene is then read again when that file changes.
async fn fetch(context: &mut LoadContext<'_>, file: &Path) -> Result<Vec<u8>, String> {
    let from_root = format!("/{}", file.to_string_lossy().replace('\\', "/"));
    let path = context.path().resolve_embed_str(&from_root).map_err(|error| error.to_string())?;
    context.read_asset_bytes(path).await.map_err(|error| error.to_string())
}

#[derive(TypePath)]
pub(super) struct TrackLoader;

impl AssetLoader for TrackLoader {
    type Asset = TrackAsset;
    type Settings = TrackFileSettings;
    type Error = BevyError;

    async fn load(
        &self,
        reader: &mut dyn Reader,
        settings: &TrackFileSettings,
        context: &mut LoadContext<'_>,
    ) -> Result<TrackAsset> {
        let (bytes, path) = (read_all(reader).await?, context.path().path().to_owned());
        let mut files = BTreeMap::new();
        for file in Document::files_named(&path, &bytes) {
            files.insert(file.clone(), fetch(context, &file).await);
        }
        let fetched = |file: &Path| files.get(file).ok_or(io::ErrorKind::NotFound)?.clone().map_err(io::Error::other);
        let mut document = Document::from_bytes(&path, &bytes, settings.curve.as_deref(), fetched)?;
        if document.vehicle().is_some() {
            return Err(format!("{}: this is a vehicle, and not a track or a scene", path.display()).into());
        }
        document.scene_mut().track.iter_mut().for_each(|entry| settings.lay_over(entry));
        document.warnings().for_each(|warning| warn!("{warning}"));
        Ok(document.build()?.into())
    }

    /// A load that asks for a [`TrackAsset`] comes here whatever the extension, so none that others use is claimed.
    fn extensions(&self) -> &[&str] {
        &["track.toml", "nl2elem"]
    }
}

#[derive(TypePath)]
pub(super) struct VehicleLoader;

impl AssetLoader for VehicleLoader {
    type Asset = VehicleAsset;
    type Settings = ();
    type Error = BevyError;

    async fn load(&self, reader: &mut dyn Reader, (): &(), context: &mut LoadContext<'_>) -> Result<VehicleAsset> {
        let bytes = read_all(reader).await?;
        Ok(vehicle_from_bytes(context.path().path(), &bytes)?.into())
    }

    fn extensions(&self) -> &[&str] {
        &["vehicle.toml"]
    }
}

#[derive(TypePath)]
pub(super) struct GhostLoader;

impl AssetLoader for GhostLoader {
    type Asset = GhostAsset;
    type Settings = ();
    type Error = BevyError;

    async fn load(&self, reader: &mut dyn Reader, (): &(), context: &mut LoadContext<'_>) -> Result<GhostAsset> {
        let bytes = read_all(reader).await?;
        Ok(GhostAsset(Ghost::from_bytes(context.path().path(), &bytes)?))
    }

    fn extensions(&self) -> &[&str] {
        &["ghost"]
    }
}
