//! The three kinds of asset.

use std::ops::{Deref, DerefMut};
use std::sync::Arc;

use bevy::asset::uuid::Uuid;
use bevy::prelude::*;
use trackbound::coaster::TrainSettings;
use trackbound::scene::{Model, Stage};
use trackbound::track::{Network, Track};
use trackbound::vehicle::Settings;
use trackbound_io::{BUILT_IN, Document};

/// Baked tracks, with whatever else their scene holds. Load one from a scene file or from a track file of any kind.
#[derive(Asset, Clone, Debug, TypePath)]
#[type_path = "bevy_trackbound::asset"]
pub struct TrackAsset(pub(crate) Arc<Stage>);

impl TrackAsset {
    /// The [built-in](BUILT_IN) scene of this name.
    ///
    /// # Errors
    /// If there is none.
    pub fn built_in(name: &str) -> Result<Self, trackbound::Error> {
        let unknown = || trackbound::Error::unknown("built-in scene", name, BUILT_IN.iter().map(|&(name, _)| name));
        Document::built_in(name).ok_or_else(unknown)?.scene().build().map(Self::from)
    }

    /// The scene or the track that `text` describes, as a file would.
    ///
    /// # Errors
    /// At the first thing in it that is wrong.
    pub fn parse(text: &str) -> Result<Self, trackbound_io::Error> {
        Document::parse("text", text)?.build().map(Self::from)
    }
}

impl Deref for TrackAsset {
    type Target = Stage;

    fn deref(&self) -> &Stage {
        &self.0
    }
}

impl From<Stage> for TrackAsset {
    fn from(stage: Stage) -> Self {
        Self(stage.into())
    }
}

impl From<Track> for TrackAsset {
    fn from(track: Track) -> Self {
        Stage::new(Network::new([track])).into()
    }
}

/// The settings of a vehicle or a train. Load one from a vehicle file. A change to it reaches all that use it, as they
/// drive.
#[derive(Asset, Clone, Debug, TypePath)]
#[type_path = "bevy_trackbound::asset"]
pub struct VehicleAsset(pub(crate) Arc<Model>);

impl VehicleAsset {
    /// The handle of a preset, which is always loaded.
    ///
    /// # Errors
    /// If none has this name.
    pub fn preset(name: &str) -> Result<Handle<Self>, trackbound::Error> {
        let index = Model::presets().position(|preset| preset == name);
        Model::preset(name).map(|_| preset_handle(index.unwrap_or_default()))
    }
}

/// The handle of the preset that has this `index` among [`Model::presets`].
pub(super) fn preset_handle(index: usize) -> Handle<VehicleAsset> {
    /// The id of the first preset. It is an arbitrary number that no other asset is likely to have.
    const FIRST: u128 = 0x7a1c_53e0_94b6_4d2f_8e37_c5d1_0b6a_0000;

    Uuid::from_u128(FIRST + index as u128).into()
}

impl Deref for VehicleAsset {
    type Target = Model;

    fn deref(&self) -> &Model {
        &self.0
    }
}

impl DerefMut for VehicleAsset {
    /// Whatever uses the asset holds the old value, so this makes a new one, by which they see the change.
    fn deref_mut(&mut self) -> &mut Model {
        Arc::make_mut(&mut self.0)
    }
}

impl From<Model> for VehicleAsset {
    fn from(model: Model) -> Self {
        Self(model.into())
    }
}

impl From<Settings> for VehicleAsset {
    fn from(settings: Settings) -> Self {
        Model::Vehicle(settings.into()).into()
    }
}

impl From<TrainSettings> for VehicleAsset {
    fn from(settings: TrainSettings) -> Self {
        Model::Train(settings).into()
    }
}

/// The poses of a run, for a [`GhostPlayer`](crate::GhostPlayer). Load one from a ghost's file.
#[derive(Asset, Clone, Debug, Deref, TypePath)]
#[type_path = "bevy_trackbound::asset"]
pub struct GhostAsset(pub trackbound_io::Ghost);
