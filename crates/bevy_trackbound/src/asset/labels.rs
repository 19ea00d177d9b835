//! Several tracks from one file, as labelled assets.
//!
//! Bevy does not tell a loader which label it is loading. It gives the loader the settings of that one, and then takes
//! every asset that comes back. So a loader here finds the labels that the game has handles for, and bakes each with the
//! settings that its own handle carries.

use std::sync::{Arc, Mutex, PoisonError, Weak};

use bevy::asset::meta::{AssetAction, AssetMeta};
use bevy::asset::{AssetLoader, AssetPath, AssetServerMode, LoadContext};
use bevy::platform::collections::HashMap;
use bevy::prelude::*;

use super::file::TrackFile;
use crate::asset::settings::TrackFileSettings;
use crate::asset::types::TrackAsset;

/// A loader of track files. Bevy needs the type of one to read settings from a `.meta` file or a handle.
pub(super) trait SettingsLoader: AssetLoader<Settings = TrackFileSettings> {}

impl<L: AssetLoader<Settings = TrackFileSettings>> SettingsLoader for L {}

/// What the loaders share. The asset server owns them, so they hold this weakly, or it would never be dropped.
#[derive(Resource)]
pub(super) struct SharedLabels(Arc<Labels>);

impl SharedLabels {
    pub fn new(server: AssetServer) -> Self {
        Self(Arc::new(Labels { server, known: default() }))
    }

    pub fn downgrade(&self) -> Weak<Labels> {
        Arc::downgrade(&self.0)
    }
}

/// The labelled tracks that the game holds.
pub(super) struct Labels {
    server: AssetServer,
    /// Each labelled path that has been loaded, with the curve that it names. A reload has no other way to find them all.
    known: Mutex<HashMap<AssetPath<'static>, Option<String>>>,
}

/// One labelled track that the game holds.
pub(super) struct Label {
    name: String,
    /// The curve that it names. The label of [`TrackFileSettings::load`] names none.
    curve: Option<String>,
    handle: Handle<TrackAsset>,
}

impl Labels {
    /// The labels of a `file` that the game holds, given the `settings` of the load.
    pub async fn held(
        &self,
        file: &mut TrackFile,
        settings: &TrackFileSettings,
        context: &mut LoadContext<'_>,
    ) -> Vec<Label> {
        // If the file cannot be read, baking it says why.
        let curves = file.curve_names(context).await.unwrap_or_default();
        let file = file.path();
        let mut known = self.known.lock().unwrap_or_else(PoisonError::into_inner);
        known.insert(file.clone().with_label(settings.label()), None);
        for curve in curves {
            known.insert(file.clone().with_label(curve.clone()), Some(curve));
        }
        let mut held = Vec::new();
        known.retain(|path, curve| {
            let Some(handle) = self.server.get_handle(path) else { return false };
            if path.without_label() == *file {
                held.push(Label { name: path.label().unwrap_or_default().to_owned(), curve: curve.clone(), handle });
            }
            true
        });
        held
    }

    /// Bakes the `labels` of a `file`, and adds them to the `context`. It gives the errors of those that are wrong.
    pub async fn add<L: SettingsLoader>(
        &self,
        labels: Vec<Label>,
        stored: &TrackFileSettings,
        file: &mut TrackFile,
        context: &mut LoadContext<'_>,
    ) -> Vec<BevyError> {
        let mut errors = Vec::new();
        for label in labels {
            let mut settings = settings_of::<L>(label.handle, stored.clone());
            settings.curve = label.curve.or(settings.curve);
            match file.bake(&settings, context).await {
                Ok(asset) => {
                    let mut own_context = context.begin_labeled_asset();
                    if self.server.watching_for_changes() {
                        file.watch(&mut own_context).await;
                    }
                    let loaded = own_context.finish(asset);
                    context.add_loaded_labeled_asset(label.name, loaded);
                }
                Err(error) => errors.push(error),
            }
        }
        errors
    }

    /// The settings in the `.meta` of a `file`, or the defaults if it has none.
    pub async fn stored_settings<L: SettingsLoader>(&self, file: &AssetPath<'_>) -> Result<TrackFileSettings> {
        let source = self.server.get_source(file.source())?;
        let reader = match self.server.mode() {
            AssetServerMode::Unprocessed => source.reader(),
            AssetServerMode::Processed => source.processed_reader()?,
        };
        let bytes = reader.read_meta_bytes(file.path()).await.ok();
        let meta = bytes.and_then(|bytes| AssetMeta::deserialize(&bytes).ok());
        Ok(meta.map(settings_in::<L>).unwrap_or_default())
    }

    /// The settings that the game has loaded the whole of a `file` with, over those that are `stored` for it.
    pub fn settings_of_whole<L: SettingsLoader>(
        &self,
        file: &AssetPath<'_>,
        stored: TrackFileSettings,
    ) -> TrackFileSettings {
        match self.server.get_handle(file) {
            Some(handle) => settings_of::<L>(handle, stored),
            None => stored,
        }
    }
}

/// The settings that a `handle` was loaded with, over those that are `stored` for its file.
fn settings_of<L: SettingsLoader>(handle: Handle<TrackAsset>, stored: TrackFileSettings) -> TrackFileSettings {
    let mut meta = AssetMeta::new(AssetAction::Load { loader: String::new(), settings: stored });
    if let Some(change) = handle.untyped().meta_transform() {
        change(&mut meta);
    }
    settings_in::<L>(meta)
}

fn settings_in<L: SettingsLoader>(meta: AssetMeta<L, ()>) -> TrackFileSettings {
    match meta.asset {
        AssetAction::Load { settings, .. } => settings,
        _ => default(),
    }
}
