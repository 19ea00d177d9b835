//! A car on a track from a file. W, A, S and D drive it.
use bevy::prelude::*;
use bevy_trackbound::prelude::*;

fn main() -> AppExit {
    let plugins = (DefaultPlugins, avian3d::PhysicsPlugins::default(), TrackboundPlugin);
    App::new().add_plugins(plugins).add_systems(Startup, setup).add_systems(Update, drive).run()
}

fn setup(mut commands: Commands, assets: Res<AssetServer>) {
    commands.spawn(Track(assets.load("circuit.csv")));
    commands.spawn((Vehicle::default(), OnTrack::at(0.0), Respawn));
    commands.spawn((Camera3d::default(), ChaseCamera::default()));
    commands.spawn((DirectionalLight::default(), Transform::default().looking_to(vec3(1., -2., -1.), Dir3::Y)));
}

fn drive(keys: Res<ButtonInput<KeyCode>>, mut car: Single<&mut Controls>) {
    let axis = |less, more| f32::from(keys.pressed(more)) - f32::from(keys.pressed(less));
    (car.throttle, car.steer) = (axis(KeyCode::KeyS, KeyCode::KeyW), axis(KeyCode::KeyA, KeyCode::KeyD));
}
