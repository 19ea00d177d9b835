//! A hovercraft over Avian colliders of the game's own, with no track. W, A, S and D drive it, and Q and E slide it.

use avian3d::prelude::*;
use bevy::prelude::*;
use bevy_trackbound::prelude::*;

fn main() -> AppExit {
    let plugins = (DefaultPlugins, PhysicsPlugins::default(), TrackboundPlugin);
    App::new().add_plugins(plugins).add_systems(Startup, setup).add_systems(Update, drive).run()
}

fn setup(
    mut commands: Commands,
    mut meshes: ResMut<Assets<Mesh>>,
    mut materials: ResMut<Assets<StandardMaterial>>,
) -> Result {
    let mut block = |body: RigidBody, size: Vec3, pose: Transform, colour: Color| {
        let look = (Mesh3d(meshes.add(Cuboid::from_size(size))), MeshMaterial3d(materials.add(colour)));
        commands.spawn((body, Collider::from(Cuboid::from_size(size)), ColliderDensity(20.0), pose, look));
    };
    block(
        RigidBody::Static,
        vec3(900.0, 2.0, 900.0),
        Transform::from_xyz(0.0, -1.0, 0.0),
        Color::srgb(0.75, 0.62, 0.4),
    );
    for row in 1..8_u8 {
        let z = -50.0 * f32::from(row);
        let ramp = Quat::from_rotation_x(0.2);
        block(
            RigidBody::Static,
            vec3(14.0, 2.0, 20.0),
            Transform::from_xyz(0.0, 0.0, z).with_rotation(ramp),
            Color::WHITE,
        );
        for x in [-12.0, 12.0] {
            block(
                RigidBody::Dynamic,
                Vec3::splat(2.0),
                Transform::from_xyz(x, 1.0, z + 20.0),
                Color::srgb(0.2, 0.4, 0.8),
            );
        }
    }

    commands.spawn((Vehicle::preset("hover")?, Transform::from_xyz(0.0, 3.0, 0.0)));
    commands.spawn((Camera3d::default(), ChaseCamera::default()));
    let sun = DirectionalLight { shadow_maps_enabled: true, ..default() };
    commands.spawn((sun, Transform::default().looking_to(vec3(1., -2., -1.), Dir3::Y)));
    Ok(())
}

fn drive(keys: Res<ButtonInput<KeyCode>>, mut craft: Single<&mut Controls>) {
    let axis = |less, more| f32::from(keys.pressed(more)) - f32::from(keys.pressed(less));
    craft.throttle = axis(KeyCode::KeyS, KeyCode::KeyW);
    craft.steer = axis(KeyCode::KeyA, KeyCode::KeyD);
    craft.strafe = axis(KeyCode::KeyQ, KeyCode::KeyE);
}
