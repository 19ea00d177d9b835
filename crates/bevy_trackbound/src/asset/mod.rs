//! Tracks, vehicles and ghosts as assets.

mod curve;
mod file;
mod labels;
mod load;
pub(crate) mod settings;
pub(crate) mod types;

use bevy::prelude::*;
use trackbound::scene::Model;

use labels::SharedLabels;
use load::{GhostLoader, LabelLoader, LabelledTracks, TrackLoader, VehicleLoader};
use types::{GhostAsset, TrackAsset, VehicleAsset, preset_handle};

/// Registers the assets and their loaders, and adds the presets.
pub(crate) fn plugin(app: &mut App) {
    app.init_asset::<TrackAsset>();
    app.init_asset::<LabelledTracks>();
    app.init_asset::<VehicleAsset>();
    app.init_asset::<GhostAsset>();

    let server = app.world().resource::<AssetServer>().clone();
    let labels = SharedLabels::new(server.clone());
    app.register_asset_loader(LabelLoader::new(labels.downgrade(), &server));
    app.register_asset_loader(TrackLoader(labels.downgrade()));
    app.register_asset_loader(VehicleLoader);
    app.register_asset_loader(GhostLoader);
    app.insert_resource(labels);

    let mut vehicles = app.world_mut().resource_mut::<Assets<VehicleAsset>>();
    for (index, name) in Model::presets().enumerate() {
        if let Ok(model) = Model::preset(name) {
            // Only an id that is an index can be refused, and a preset's is a UUID.
            _ = vehicles.insert(&preset_handle(index), model.into());
        }
    }
}
