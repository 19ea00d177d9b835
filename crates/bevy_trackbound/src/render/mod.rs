//! Generated looks, and gizmos.

pub(crate) mod body;
pub(crate) mod gizmos;
mod mesh;
mod painter;
mod road;
mod scenery;
mod texture;

use bevy::asset::AssetEventSystems;
use bevy::camera::visibility::VisibilitySystems;
use bevy::prelude::*;

use painter::{GeneratedMesh, Materials, make_materials};

use crate::camera::move_ride_cameras;
use crate::children::despawn_children_with;
use crate::parts::{Cars, Chassis, Part};
use crate::prop::CurrentShape;
use crate::schedule::TrackboundSystems;
use crate::track::BakedTracks;

pub(crate) fn plugin(app: &mut App) {
    let looks = (
        road::draw_tracks,
        scenery::draw_props,
        body::paint_trailers,
        body::draw_vehicles,
        body::draw_trains,
        body::stretch_jets,
    );
    let looks = (make_materials.run_if(not(resource_exists::<Materials>)), looks.chain()).chain();
    // A test or a server may have this feature and nothing to draw with.
    let can_draw = |meshes: Option<Res<Assets<Mesh>>>, materials: Option<Res<Assets<StandardMaterial>>>| {
        meshes.is_some() && materials.is_some()
    };
    // A look that missed any of these would be invisible for a frame, and a track that is being edited all the time.
    let looks = looks
        .before(AssetEventSystems)
        .before(VisibilitySystems::CalculateBounds)
        .before(VisibilitySystems::VisibilityPropagate);
    app.add_systems(PostUpdate, looks.run_if(can_draw).in_set(TrackboundSystems::Draw).after(move_ride_cameras))
        .add_observer(despawn_children_with::<BakedTracks, GeneratedMesh>)
        .add_observer(despawn_children_with::<CurrentShape, GeneratedMesh>)
        .add_observer(despawn_children_with::<Chassis, GeneratedMesh>)
        .add_observer(despawn_children_with::<Cars, GeneratedMesh>);
    _ = app.try_register_required_components::<BakedTracks, Visibility>();
    _ = app.try_register_required_components::<CurrentShape, Visibility>();
    _ = app.try_register_required_components::<Chassis, Visibility>();
    _ = app.try_register_required_components::<Cars, Visibility>();
    _ = app.try_register_required_components::<Part, Visibility>();
}
