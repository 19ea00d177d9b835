//! Vehicles and trains that are scaled, and engines that do not measure in metres.

use bevy::prelude::*;
use bevy_trackbound::Refused;
use bevy_trackbound::prelude::*;
use trackbound_conformance::roads;

use crate::game::*;

#[track_caller]
fn assert_refused(game: &Game, entity: Entity, cause: &str) {
    let refused = game.world().get::<Refused>(entity);
    assert!(refused.is_some_and(|refused| refused.message.contains(cause)), "{refused:?} in {game}");
}

#[test]
fn a_scaled_vehicle_or_train_is_refused_until_it_is_mended() {
    for engine in HOSTS {
        let mut game = Game::new(engine, 60.0);
        let coaster = Track(game.add(TrackAsset::built_in("coaster").unwrap()));
        game.spawn(coaster);
        let doubled = Transform::from_scale(Vec3::splat(2.0));
        let parent = game.spawn(doubled);
        let car = game.car(doubled.with_translation(Vec3::Y * 500.0));
        let child = game.car((Transform::from_xyz(50.0, 500.0, 0.0), ChildOf(parent)));
        let train = game.spawn((Train::default(), OnTrack::at(30.0), doubled));
        game.run(0.1);
        for entity in [car, child, train] {
            assert_refused(&game, entity, "scale it by [2, 2, 2]");
        }
        assert!(game.core().standings().is_empty() && game.core().train(train).is_none());

        for entity in [parent, car, train] {
            game.edit::<Transform>(entity).scale = Vec3::ONE;
        }
        assert_eq!(game.run(0.1).all::<Refused>(), []);
        assert!(game.core().standings().len() == 2 && game.core().train(train).is_some());
    }
}

#[test]
fn a_vehicle_that_is_scaled_as_it_drives_waits_and_then_carries_on_its_lap() {
    for engine in HOSTS {
        for is_by_parent in [false, true] {
            let mut game = Game::new(engine, 60.0);
            game.lay(roads::street());
            game.block(Kind::Fixed, vec3(12.0, 4.0, 1.0), vec3(0.0, 2.0, -30.0));
            let parent = game.spawn(Transform::IDENTITY);
            let car = game.car((OnTrack::at(1000.0).with_speed(10.0), Laps::default(), ChildOf(parent)));
            let scaled = if is_by_parent { parent } else { car };
            game.run(1.0).edit::<Transform>(scaled).scale = vec3(3.0, 0.5, 1.0);
            assert_refused(game.run(1.0), car, "scale");
            assert_near(game.position(car).z, -10.0, 0.01, &game);

            game.edit::<Transform>(scaled).scale = Vec3::ONE;
            assert_near(game.run(1.0).position(car).distance(vec3(0.0, RIDE_HEIGHT, -20.0)), 0.0, 0.01, &game);
            assert_near(game.get::<Laps>(car).running as f32, 2.0, 1e-3, &game);
            assert!(!game.has::<Refused>(car) && game.part(car, Part::Wheel(3)).is_some());

            let is_stopped = game.run(2.0).position(car).z > -30.0;
            assert_eq!(is_stopped, engine != Engine::None, "its hull is back in {game}");
        }
    }
}

#[test]
fn a_vehicle_whose_scale_undoes_its_parents_drives() {
    for engine in HOSTS {
        let mut game = Game::new(engine, 60.0);
        game.lay(roads::street());
        let parent = game.spawn(Transform::from_scale(Vec3::splat(2.0)));
        let halved = Transform::from_scale(Vec3::splat(0.5));
        let car = game.car((OnTrack::at(1000.0).with_speed(10.0), halved, ChildOf(parent)));
        assert_near(game.run(1.0).position(car).distance(vec3(0.0, RIDE_HEIGHT, -10.0)), 0.0, 0.01, &game);
    }
}

#[test]
fn a_vehicle_is_refused_by_an_engine_that_does_not_measure_in_metres() {
    for engine in ENGINES {
        let mut game = Game::new(engine, 60.0);
        let set_length_unit = |game: &mut Game, unit: f32| {
            if engine == Engine::Avian {
                game.insert_resource(avian3d::prelude::PhysicsLengthUnit(unit));
            } else {
                use bevy_rapier3d::prelude::RapierContextSimulation;
                let context = game.all::<RapierContextSimulation>()[0];
                game.edit::<RapierContextSimulation>(context).integration_parameters.length_unit = unit;
            }
        };
        set_length_unit(&mut game, 100.0);
        game.lay(roads::street());
        let car = game.car(OnTrack::at(1000.0).with_speed(10.0));
        assert_refused(game.run(0.1), car, "length_unit: it is 100");
        set_length_unit(&mut game, 1.0);
        assert_near(game.run(1.0).position(car).z, -10.0, 0.01, &game);
    }
}
