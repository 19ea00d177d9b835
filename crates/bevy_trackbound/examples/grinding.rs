//! A character of the game's own, with no physics engine, jumps onto a rail and grinds it. Space jumps off.

use bevy::prelude::*;
use bevy_trackbound::prelude::*;

const START: Vec3 = vec3(0.0, 0.9, 0.0);

fn main() -> AppExit {
    App::new()
        .add_plugins((DefaultPlugins, TrackboundPlugin, TrackboundGizmosPlugin))
        .add_systems(Startup, setup)
        .add_systems(FixedUpdate, run)
        .add_systems(Update, |keys: Res<ButtonInput<KeyCode>>, mut it: Single<&mut Controls>| {
            it.jump = keys.pressed(KeyCode::Space)
        })
        .add_observer(|event: On<GrindEvent>| info!("{:?}", event.kind))
        .run()
}

fn setup(mut commands: Commands, mut meshes: ResMut<Assets<Mesh>>, mut materials: ResMut<Assets<StandardMaterial>>) {
    let mut look = |mesh: Mesh, colour: Color| (Mesh3d(meshes.add(mesh)), MeshMaterial3d(materials.add(colour)));
    commands.spawn(look(
        Circle::new(200.0).mesh().build().rotated_by(Quat::from_rotation_arc(Vec3::Z, Vec3::Y)),
        Color::srgb(0.4, 0.45, 0.5),
    ));
    commands.spawn(Rail::smooth(
        [(0, -6), (0, -14), (4, -24), (14, -28), (22, -38), (22, -52)].map(|(x, z)| vec3(x as f32, 0.8, z as f32)),
    ));

    let body = look(Capsule3d::new(0.3, 1.2).into(), Color::srgb(0.9, 0.3, 0.2));
    commands.spawn((Grinder::default().with_feet(-START), Transform::from_translation(START), body));
    commands.spawn((Camera3d::default(), ChaseCamera::default()));
    let sun = DirectionalLight { shadow_maps_enabled: true, ..default() };
    commands.spawn((sun, Transform::default().looking_to(vec3(1., -2., -1.), Dir3::Y)));
}

/// The game's own controller, which a rail takes over from: on the floor, it starts again with a running jump.
fn run(character: Single<(&mut Transform, &mut Motion), Without<Grinding>>, time: Res<Time>) {
    let (mut transform, mut motion) = character.into_inner();
    if transform.translation.y <= START.y {
        *transform = Transform::from_translation(START);
        motion.velocity = vec3(0.0, 5.5, -9.0);
    }
    motion.velocity.y -= 9.8 * time.delta_secs();
    transform.translation += motion.velocity * time.delta_secs();
}
