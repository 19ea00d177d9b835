//! How a track file is read.

use std::hash::{DefaultHasher, Hash, Hasher};

use bevy::asset::AssetPath;
use bevy::prelude::*;
use serde::{Deserialize, Serialize};
use trackbound::scene::{Axis, TrackOverrides};
use trackbound::track::Kind;

use crate::asset::types::TrackAsset;

/// How to read a track file. What is `None` comes from the file.
///
/// Give them to [`load`](Self::load), to the asset server's loading with settings, or in a `.meta` file. The asset server
/// keeps one asset for each path, with the settings that it was first given, so only `load` can read one path in two ways.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct TrackFileSettings {
    /// The name of the curve to take, in which one `*` stands for any text. All are taken by default.
    pub curve: Option<String>,
    /// What the tracks are for.
    pub kind: Option<Kind>,
    /// The width of a road, in metres.
    pub width: Option<f64>,
    /// Whether down is into the road.
    pub magnet: Option<bool>,
    /// Whether to take a road's barriers away.
    pub no_barriers: bool,
    /// Whether each track is a circuit.
    pub closed: Option<bool>,
    /// What the file's positions and widths are multiplied by.
    pub scale: Option<f64>,
    /// Which axis is up in the file's points.
    pub up: Option<Axis>,
}

impl TrackFileSettings {
    /// Loads a track file with these settings. Other settings give another asset, and equal ones give the same.
    ///
    /// A label in the `path` names the [curve](Self::curve). The file's name must end in `.csv`, `.tsv`, `.tscn`, `.tres`,
    /// `.obj`, `.nl2elem` or `.track.toml`, since Bevy finds the loader of a labelled asset by its extension.
    ///
    /// ```no_run
    /// # use bevy::prelude::*;
    /// # use bevy_trackbound::{Track, TrackFileSettings};
    /// fn setup(mut commands: Commands, assets: Res<AssetServer>) {
    ///     let mut model = TrackFileSettings::default();
    ///     model.scale = Some(0.1);
    ///     commands.spawn(Track(assets.load("circuit.csv")));
    ///     commands.spawn(Track(model.load(&assets, "circuit.csv")));
    /// }
    /// ```
    pub fn load<'a>(&self, assets: &AssetServer, path: impl Into<AssetPath<'a>>) -> Handle<TrackAsset> {
        let path = path.into();
        let mut settings = self.clone();
        if let Some(curve) = path.label() {
            settings.curve = Some(curve.to_owned());
        }
        let path = path.into_owned().with_label(settings.label());
        assets.load_builder().with_settings(move |given: &mut Self| given.clone_from(&settings)).load(path)
    }

    /// The label of the asset that [`load`](Self::load) gives for these settings.
    pub(super) fn label(&self) -> String {
        let mut hasher = DefaultHasher::new();
        format!("{self:?}").hash(&mut hasher);
        format!("settings-{:016x}", hasher.finish())
    }

    /// These settings, as the core takes them.
    pub(super) fn overrides(&self) -> TrackOverrides {
        let mut overrides = TrackOverrides::default();
        overrides.kind = self.kind;
        overrides.width = self.width;
        overrides.magnet = self.magnet;
        overrides.no_barriers = self.no_barriers;
        overrides.closed = self.closed;
        overrides.scale = self.scale;
        overrides.up = self.up;
        overrides
    }
}
