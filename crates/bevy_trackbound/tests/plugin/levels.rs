//! Levels of triangles: the game's own, a scene's, and a track's collider.

use avian3d::prelude as avian;
use bevy::prelude::*;
use bevy_rapier3d::prelude as rapier;
use bevy_trackbound::Prop;
use bevy_trackbound::prelude::*;
use trackbound::curve::Spline;
use trackbound::glam::{DVec3, dvec3};
use trackbound::scene::{Level, LevelSurface, Movement};
use trackbound::track::{self, Mesh};

use crate::game::*;

/// A level square of two triangles, which reaches `half` its size each way.
fn square(half: f32) -> Mesh {
    let corners = vec![[-half, 0.0, -half], [-half, 0.0, half], [half, 0.0, half], [half, 0.0, -half]];
    Mesh::new(corners, vec![[0, 1, 2], [0, 2, 3]])
}

/// Spawns a named mesh with a plain collider, as the engines do for each primitive of a glTF scene.
fn primitive(game: &mut Game, name: &str, mesh: &Mesh, node: Entity) -> Entity {
    let vertices: Vec<Vec3> = mesh.positions.iter().copied().map(Vec3::from_array).collect();
    let entity = game.spawn((Name::new(name.to_owned()), Transform::IDENTITY, ChildOf(node)));
    match game.engine {
        Engine::Avian => game.entity(entity).insert(avian::Collider::trimesh(vertices, mesh.triangles.clone())),
        _ => game.entity(entity).insert(rapier::Collider::trimesh(vertices, mesh.triangles.clone()).unwrap()),
    };
    entity
}

fn ground_under(game: &Game, car: Entity) -> Option<Entity> {
    game.core().ground(game.racer(car).vehicle().wheels().next()?.surface?)
}

/// The deceleration of a coasting car on the ground at a `position`, and the entity that its wheels report.
fn coast(game: &mut Game, position: Vec3) -> (f32, Option<Entity>) {
    let start = Transform::from_translation(position + Vec3::Y * RIDE_HEIGHT);
    let car = game.car((start, Motion::linear(Vec3::NEG_Z * 10.0)));
    let before = game.run(0.5).speed(car);
    (before - game.run(1.0).speed(car), ground_under(game, car))
}

#[test]
fn a_scaled_model_that_spawns_late_takes_its_ground_by_name() {
    for mut game in games(ENGINES) {
        let sand = Ground::default().with_rolling_drag(0.3);
        let placing = Transform::from_xyz(0.0, 5.0, 0.0).with_scale(vec3(10.0, 2.0, 10.0));
        let root = game.spawn((placing, GroundByName::default().with("Sand*", sand)));
        game.run(0.1);
        let [beach, street] = [("Plane.Sand.001", -3.0), ("Plane.Tarmac", 3.0)].map(|(name, x)| {
            let node = game.spawn((Name::new("Node"), Transform::from_xyz(x, 1.0, 0.0), ChildOf(root)));
            primitive(&mut game, name, &square(3.0), node)
        });
        game.run(0.1);
        for (x, entity, drag) in [(-30.0, beach, 0.3), (30.0, street, 0.0)] {
            let (slowing, ground) = coast(&mut game, vec3(x, 7.0, 0.0));
            assert_near(slowing, drag * G, 0.05, &game);
            assert_eq!(ground, Some(entity), "in {game}");
        }
    }
}

#[test]
fn each_triangle_of_a_level_has_its_own_surface() {
    for mut game in games(ENGINES) {
        let surfaces =
            vec![LevelSurface::new("Road"), LevelSurface::new("Sand").with_rolling_drag(0.3).with_tag("sand")];
        game.spawn(Prop::new(Level::new(&square(100.0), surfaces, &[0, 1]).unwrap().into(), Movement::Fixed));
        for (x, name, drag) in [(-50.0, "Road", 0.0), (50.0, "sand", 0.3)] {
            let (slowing, ground) = coast(&mut game, Vec3::X * x);
            assert_near(slowing, drag * G, 0.05, &game);
            assert_eq!(game.get::<Name>(ground.unwrap()).as_str(), name, "in {game}");
        }
    }
}

#[test]
fn a_car_on_a_guide_waits_for_its_level_and_then_stands_on_it() {
    for mut game in games(ENGINES) {
        let line = Spline::new(&[DVec3::Y, dvec3(0.0, 1.0, -80.0)], false).unwrap();
        game.lay(track::Track::builder(&line).with_kind(track::Kind::Guide).build().unwrap());
        let car = game.car(OnTrack::at(10.0));
        let root = game.run(2.0).spawn(Transform::IDENTITY);
        primitive(&mut game, "Level", &square(100.0), root);
        let error = game.run(0.5).position(car).distance(vec3(0.0, RIDE_HEIGHT, -10.0));
        assert_near(error, 0.0, 0.01, &game);
    }
}

/// Both engines give a pair of colliders a friction of 0.5 by default.
#[test]
fn a_crate_slides_along_a_tracks_collider_as_far_as_its_friction_says() {
    const SPEED: f32 = 25.0;
    // A road that weaves has many rings of triangles, and is still flat.
    let point = |index: u8| dvec3(f64::from(index % 2), 0.0, -12.0 * f64::from(index));
    let weave = Spline::new(&(0..10).map(point).collect::<Vec<DVec3>>(), false).unwrap();
    for mut game in games(ENGINES) {
        game.lay(track::Track::builder(&weave).build().unwrap());
        let size = vec3(1.5, 0.5, 1.5);
        let slider = game.block(Kind::Dynamic, size, vec3(0.3, 0.5 * size.y, -5.0));
        game.run(0.5).set_velocity(slider, Vec3::NEG_Z * SPEED);
        let mut highest = 0.0_f32;
        game.watch(7.0, |game| highest = highest.max(game.get::<Transform>(slider).translation.y));
        let slid = -5.0 - game.get::<Transform>(slider).translation.z;
        let expected = SPEED * SPEED / (2.0 * 0.5 * 9.81);
        assert_near(slid, expected, 0.05 * expected, &game);
        assert_near(highest, 0.5 * size.y, 0.02, &game);
    }
}
