//! The world on the screen.

mod camera;
mod effects;
mod scenery;
mod shot;

use bevy::prelude::*;
use bevy_trackbound::prelude::*;
use bevy_trackbound::{Shown, TrackboundGizmos};
pub use camera::{CameraKind, Viewpoint};
pub use shot::Shot;

use crate::game::{Game, Mode};

pub fn plugin(app: &mut App) {
    app.add_plugins((TrackboundDrawPlugin, TrackboundGizmosPlugin)).init_resource::<Viewpoint>();
    app.add_systems(
        Startup,
        (
            camera::spawn,
            scenery::spawn,
            effects::spawn,
            simplify_for_software_rendering.run_if(not(resource_exists::<Shot>)),
        )
            .chain(),
    );
    let each_frame = (
        show,
        race_ghost,
        race_rival,
        camera::aim,
        camera::make_room,
        scenery::place_land,
        choose_gizmos,
        shot::take.run_if(resource_exists::<Shot>),
    );
    app.add_systems(Update, each_frame.chain());
    app.add_systems(PostUpdate, (effects::lay_skid_marks, effects::throw_sparks).after(TransformSystems::Propagate));
    app.add_systems(
        PostUpdate,
        scenery::follow_camera.after(TrackboundSystems::Draw).before(TransformSystems::Propagate),
    );
}

/// With no graphics card, the finer effects would take seconds for each frame.
fn simplify_for_software_rendering(
    mut commands: Commands,
    adapter: Res<bevy::render::renderer::RenderAdapterInfo>,
    camera: Single<Entity, With<Camera>>,
    mut lights: Query<&mut DirectionalLight>,
) {
    if format!("{:?}", adapter.device_type) == "Cpu" {
        commands.entity(*camera).remove::<(bevy::post_process::bloom::Bloom, bevy::camera::Hdr)>().insert(Msaa::Off);
        for mut light in lights.iter_mut() {
            light.shadow_maps_enabled = false;
        }
    }
}

pub fn show(game: Res<Game>, mut show: Show) {
    show.simulation(game.sim(), game.blend());
}

/// The ghost of the best lap keeps time with the player.
fn race_ghost(
    mut commands: Commands,
    game: Res<Game>,
    shown: Query<(Entity, &Shown)>,
    ghosts: Query<Entity, (With<GhostPlayer>, Without<RivalGhost>)>,
    mut assets: ResMut<Assets<bevy_trackbound::GhostAsset>>,
    mut shown_duration: Local<Option<f64>>,
) {
    let best = game.best_lap();
    let duration = best.map(|best| best.duration());
    if *shown_duration != duration {
        *shown_duration = duration;
        for ghost in ghosts.iter() {
            commands.entity(ghost).despawn();
        }
        if let Some((best, player)) = best.zip(camera::subject(&game, &shown)) {
            commands.spawn(GhostPlayer::new(assets.add(bevy_trackbound::GhostAsset(best.clone()))).against(player));
        }
    }
}

/// The ghost of the session's rival.
#[derive(Component)]
struct RivalGhost;

/// The rival's ghost keeps to the clock that the gap is measured by.
fn race_rival(
    mut commands: Commands,
    game: Res<Game>,
    shown: Query<(Entity, &Shown)>,
    ghost: Option<Single<(Entity, &mut GhostPlayer), With<RivalGhost>>>,
    mut assets: ResMut<Assets<bevy_trackbound::GhostAsset>>,
) {
    let Some(rival) = game.rival() else {
        if let Some(ghost) = ghost {
            commands.entity(ghost.0).despawn();
        }
        return;
    };
    let time = rival.time() - trackbound::view::lag_of(game.sim(), game.blend());
    let player = camera::subject(&game, &shown);
    if let Some(mut ghost) = ghost {
        ghost.1.time = time;
        ghost.1.rival = player;
    } else {
        let mut ghost = GhostPlayer::new(assets.add(bevy_trackbound::GhostAsset(rival.ghost().clone()))).held_at(time);
        ghost.rival = player;
        commands.spawn((RivalGhost, ghost));
    }
}

fn choose_gizmos(game: Res<Game>, viewpoint: Res<Viewpoint>, mut store: ResMut<GizmoConfigStore>) {
    let (config, gizmos) = store.config_mut::<TrackboundGizmos>();
    config.enabled = game.mode() == Mode::Tune && viewpoint.shows_forces;
    gizmos.frame_spacing = 0.0;
}
