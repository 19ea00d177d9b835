//! The game's colliders on a vehicle or in a model, and their filters.

use avian3d::prelude as avian;
use bevy::prelude::*;
use bevy_rapier3d::prelude as rapier;
use bevy_trackbound::prelude::*;
use bevy_trackbound::{Prop, layers};
use trackbound::scene::{Movement, Solid};
use trackbound::vehicle::Settings;
use trackbound_conformance::roads;

use crate::game::*;

/// Spawns a box with no body of its own, as an engine does for each mesh of a model.
fn child_box(game: &mut Game, parent: Entity, size: Vec3, at: Vec3) -> Entity {
    let child = game.spawn((Transform::from_translation(at), ChildOf(parent)));
    game.add_box(child, size);
    child
}

fn set_filter(game: &mut Game, entity: Entity, filter: u32) {
    if game.engine == Engine::Avian {
        game.entity(entity).insert(avian::CollisionLayers::from_bits(1, filter));
    } else {
        let filter = rapier::Group::from_bits_truncate(filter);
        game.entity(entity).insert(rapier::CollisionGroups::new(rapier::Group::GROUP_1, filter));
    }
}

/// The mass that the engine has for a body, in kg, and its centre of mass.
fn mass_of(game: &mut Game, body: Entity) -> (f32, Vec3) {
    if game.engine == Engine::Avian {
        return (game.get::<avian::ComputedMass>(body).value(), game.get::<avian::ComputedCenterOfMass>(body).0);
    }
    let context = game.all::<rapier::RapierRigidBodySet>()[0];
    let handle = game.get::<rapier::RapierRigidBodyHandle>(body).0;
    let rigid = &game.get::<rapier::RapierRigidBodySet>(context).bodies[handle];
    (rigid.mass(), rigid.local_center_of_mass())
}

/// A model of a road whose mesh stands 0.1 m proud of the true surface. It gives the model's root and that mesh.
fn model_of_street(game: &mut Game) -> (Entity, Entity) {
    let road = game.lay(roads::street());
    game.entity(road).insert(OwnCollider);
    let root = game.spawn((Transform::IDENTITY, TrackCollider));
    let node = game.spawn((Transform::IDENTITY, ChildOf(root)));
    let mesh = game.spawn((Transform::from_xyz(0.0, -0.9, 0.0), ChildOf(node)));
    // The engines make a model's colliders some frames after it is spawned.
    game.run(0.1).add_box(mesh, vec3(12.0, 2.0, 90.0));
    (root, mesh)
}

#[test]
fn a_track_collider_on_a_models_root_holds_for_its_descendants_until_it_is_taken_away() {
    for engine in ENGINES {
        for is_reparented in [false, true] {
            let mut game = Game::new(engine, 60.0);
            let (root, mesh) = model_of_street(&mut game);
            let car = game.car(OnTrack::at(1000.0));
            assert_near(game.run(2.0).position(car).y, RIDE_HEIGHT, 1e-3, &game);

            if is_reparented {
                game.entity(mesh).remove::<ChildOf>();
            } else {
                game.entity(root).remove::<TrackCollider>();
            }
            assert_near(game.run(3.0).position(car).y, RIDE_HEIGHT + 0.1, 1e-3, &game);
        }
    }
}

#[test]
fn a_crate_or_a_prop_in_a_tracks_model_is_still_hit() {
    for engine in ENGINES {
        for is_prop in [false, true] {
            let mut game = Game::new(engine, 60.0);
            let (root, _) = model_of_street(&mut game);
            let obstacle = game.spawn((Transform::from_xyz(0.0, 2.1, -15.0), ChildOf(root)));
            if is_prop {
                game.entity(obstacle).insert(Prop::new(Solid::Box([4.0; 3].into()), Movement::Fixed));
            } else {
                game.embody(obstacle, Kind::Kinematic, Vec3::splat(4.0));
            }
            let car = game.car(OnTrack::at(1000.0).with_speed(10.0));
            assert!(game.run(3.0).position(car).z > -13.0, "{} in {game}", game.position(car));
        }
    }
}

#[test]
fn ground_on_a_models_root_holds_for_its_descendants() {
    for engine in ENGINES {
        let mut game = Game::new(engine, 60.0);
        let root = game.spawn((Transform::IDENTITY, Ground::default().with_magnet(true)));
        child_box(&mut game, root, vec3(90.0, 2.0, 90.0), Vec3::Y * 51.0);
        let hanging = game.car(Transform::from_xyz(0.0, 49.5, 0.0).looking_to(Vec3::NEG_Z, Vec3::NEG_Y));
        assert_near(game.run(3.0).position(hanging).y, 50.0 - RIDE_HEIGHT, 0.005, &game);
    }
}

#[test]
fn a_collider_on_a_vehicle_leaves_its_mass_alone() {
    for engine in ENGINES {
        let mut game = Game::new(engine, 60.0);
        game.lay(roads::street());
        let car = game.car(OnTrack::at(1000.0));
        let aura = child_box(game.run(0.1), car, Vec3::splat(10.0), Vec3::ZERO);
        game.make_sensor(aura);
        let roof_box = child_box(&mut game, car, Vec3::ONE, vec3(0.5, 2.0, 0.0));
        match game.run(0.1).engine {
            Engine::Avian => game.entity(roof_box).insert(avian::Mass(300.0)),
            _ => game.entity(roof_box).insert(rapier::ColliderMassProperties::Mass(300.0)),
        };
        let (mass, centre) = mass_of(game.frame(1.0), car);
        assert_near(mass, Settings::grip().mass, 0.01, &game);
        assert_near(centre.length(), 0.0, 1e-6, &game);
    }
}

#[test]
fn a_collider_on_a_vehicle_that_had_to_wait_for_its_track_does_not_hold_it_back() {
    for engine in ENGINES {
        let mut game = Game::new(engine, 60.0);
        let car = game.car(OnTrack::at(1000.0).with_speed(10.0));
        child_box(&mut game, car, Vec3::splat(0.4), vec3(0.0, 0.5, -1.8));
        game.run(0.1).lay(roads::street());
        assert_near(game.run(1.0).position(car).z, -10.0, 0.01, &game);
    }
}

#[test]
fn a_hull_keeps_the_games_filter_and_still_meets_a_tracks_mesh_off_the_road() {
    for engine in ENGINES {
        let mut game = Game::new(engine, 60.0);
        game.lay(roads::street());
        let beam = game.block(Kind::Fixed, vec3(12.0, 1.0, 1.0), vec3(0.0, 1.0, -10.0));
        set_filter(&mut game, beam, u32::MAX);
        let settings = Settings::grip().lossless().with_ground_layers(0);
        let vehicle = Vehicle(game.add(settings));
        let car = game.spawn((vehicle, OnTrack::at(1000.0).with_speed(10.0)));
        set_filter(game.run(0.1), car, layers::ALL);
        // New settings make a new hull.
        game.run(0.1).entity(car).insert(Ghost);
        assert_near(game.run(1.8).position(car).z, -20.0, 0.01, &game);

        // It comes from under the road, so only the mesh can stop it.
        *game.edit(car) = Transform::from_xyz(0.0, -4.0, 0.0);
        *game.edit(car) = Motion::linear(Vec3::Y * 12.0);
        game.watch(0.7, |game| assert!(game.position(car).y < 0.0, "it passed through in {game}"));
    }
}

#[test]
fn wheels_stand_on_a_collider_whatever_its_filter() {
    for mut game in games(ENGINES) {
        let floor = game.floor();
        set_filter(&mut game, floor, 0);
        let car = game.car(Transform::from_xyz(0.0, RIDE_HEIGHT, 0.0));
        assert_near(game.run(1.0).position(car).y, RIDE_HEIGHT, 0.002, &game);
    }
}

#[test]
fn a_car_parks_on_a_height_field_of_half_a_million_triangles() {
    for engine in ENGINES {
        let mut game = Game::new(engine, 60.0);
        let field = Solid::HeightField([512.0; 2].into(), vec![vec![2.0; 513]; 513]);
        game.spawn(Prop::new(field, Movement::Fixed));
        let car = game.car(Transform::from_xyz(0.3, 2.0 + RIDE_HEIGHT, 0.4));
        assert_near(game.run(2.0).position(car).distance(vec3(0.3, 2.0 + RIDE_HEIGHT, 0.4)), 0.0, 0.002, &game);
    }
}
