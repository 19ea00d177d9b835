//! A whole scene from the built-in coaster, with no physics engine. C changes between the chase camera and a seat.

use bevy::input::common_conditions::input_just_pressed;
use bevy::prelude::*;
use bevy_trackbound::Prop;
use bevy_trackbound::prelude::*;
use bevy_trackbound::trackbound::scene::{Movement, Solid};

fn main() -> AppExit {
    App::new()
        .add_plugins((DefaultPlugins, TrackboundPlugin))
        .insert_resource(ClearColor(Color::srgb(0.55, 0.72, 0.9)))
        .add_systems(Startup, setup)
        .add_systems(Update, change_camera.run_if(input_just_pressed(KeyCode::KeyC)))
        .add_observer(|event: On<TrainEvent>| info!("{:?}", event.kind))
        .run()
}

fn setup(mut commands: Commands, mut tracks: ResMut<Assets<TrackAsset>>) -> Result {
    commands.spawn((Track(tracks.add(TrackAsset::built_in("coaster")?)), WholeScene));
    commands.spawn((Prop::new(Solid::Plane, Movement::Fixed), Transform::from_xyz(0.0, -8.0, 0.0)));
    commands.spawn((Camera3d::default(), ChaseCamera::default(), AmbientLight { brightness: 800.0, ..default() }));
    commands.spawn((DirectionalLight::default(), Transform::default().looking_to(vec3(1., -2., -1.), Dir3::Y)));
    Ok(())
}

fn change_camera(mut commands: Commands, camera: Single<(Entity, Has<ChaseCamera>), With<Camera3d>>) {
    match *camera {
        (camera, true) => commands.entity(camera).remove::<ChaseCamera>().insert(RideCamera::default()),
        (camera, false) => commands.entity(camera).remove::<RideCamera>().insert(ChaseCamera::default()),
    };
}
