//! Reads files through the asset server. When one is wrong, the server logs the error and keeps the last good asset.

use std::sync::Weak;

use bevy::asset::io::Reader;
use bevy::asset::{AssetLoader, LoadContext};
use bevy::prelude::*;
use bevy::tasks::futures::now_or_never;
use trackbound_io::{Ghost, vehicle_from_bytes};

use super::file::{TrackFile, read_all};
use super::labels::Labels;
use crate::asset::settings::TrackFileSettings;
use crate::asset::types::{GhostAsset, TrackAsset, VehicleAsset};

#[derive(TypePath)]
pub(super) struct TrackLoader(pub Weak<Labels>);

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
        let labels = self.0.upgrade().ok_or(APP_HAS_ENDED)?;
        let mut file = TrackFile::open(reader, context).await?;
        let held = labels.held(&mut file, settings, context).await;
        if held.is_empty() {
            return file.bake(settings, context).await;
        }
        // The settings that were given may be a label's, and not the whole file's.
        let stored = labels.stored_settings::<Self>(file.path()).await?;
        for error in labels.add::<Self>(held, &stored, &mut file, context).await {
            error!("{error}");
        }
        let settings = labels.settings_of_whole::<Self>(file.path(), stored);
        file.bake(&settings, context).await
    }

    /// A load that asks for a [`TrackAsset`] comes here whatever the extension, so none that others use is claimed.
    fn extensions(&self) -> &[&str] {
        &["track.toml", "nl2elem"]
    }
}

const APP_HAS_ENDED: &str = "the app has ended";

/// What a file is when only its labelled tracks are wanted.
#[derive(Asset, TypePath)]
pub(super) struct LabelledTracks;

/// Loads the labelled tracks of a file whose extension does not say that it is a track. Unlike [`TrackLoader`], it does not
/// refuse a file of another sort, which a game may have in a folder that it loads.
#[derive(TypePath)]
pub(super) struct LabelLoader {
    labels: Weak<Labels>,
    extensions: Vec<&'static str>,
}

impl LabelLoader {
    /// It leaves an extension to any loader that the `server` already has for it. One that comes later wins anyway.
    pub fn new(labels: Weak<Labels>, server: &AssetServer) -> Self {
        let is_free =
            |extension: &&str| matches!(now_or_never(server.get_asset_loader_with_extension(extension)), Some(Err(_)));
        Self { labels, extensions: ["csv", "tsv", "tscn", "tres", "obj"].into_iter().filter(is_free).collect() }
    }
}

impl AssetLoader for LabelLoader {
    type Asset = LabelledTracks;
    type Settings = TrackFileSettings;
    type Error = BevyError;

    async fn load(
        &self,
        reader: &mut dyn Reader,
        settings: &TrackFileSettings,
        context: &mut LoadContext<'_>,
    ) -> Result<LabelledTracks> {
        let labels = self.labels.upgrade().ok_or(APP_HAS_ENDED)?;
        let mut file = TrackFile::open(reader, context).await?;
        let held = labels.held(&mut file, settings, context).await;
        if held.is_empty() {
            // Bevy will only say that a label is missing, if one was asked for.
            if let Err(error) = file.curve_names(context).await {
                info!("no track can be loaded from {error}");
            }
            return Ok(LabelledTracks);
        }
        let label_count = held.len();
        let stored = labels.stored_settings::<Self>(file.path()).await?;
        let mut errors = labels.add::<Self>(held, &stored, &mut file, context).await;
        let refusal = if errors.len() == label_count { errors.pop() } else { None };
        for error in errors {
            error!("{error}");
        }
        refusal.map_or(Ok(LabelledTracks), Err)
    }

    fn extensions(&self) -> &[&str] {
        &self.extensions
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
