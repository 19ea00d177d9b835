//! The game's own colliders.

use bevy::prelude::*;
use bevy_trackbound::prelude::*;
use trackbound::vehicle::{Settings, State};
use trackbound_conformance::roads;

use crate::game::*;

fn standing(velocity: Vec3) -> impl Bundle {
    (Transform::from_xyz(0.0, 0.35, 0.0), Motion::linear(velocity))
}

#[test]
fn a_sensor_is_not_ground() {
    for engine in ENGINES {
        let [with, without] = [true, false].map(|has_sensor| {
            let mut game = Game::new(engine, 60.0);
            game.floor();
            if has_sensor {
                game.block(Kind::Sensor, Vec3::splat(4.0), vec3(0.0, -1.8, -15.0));
            }
            let car = game.car(standing(Vec3::NEG_Z * 15.0));
            *game.run(3.0).racer(car).body()
        });
        assert!(with == without && with.position.z < -44.9, "{with:?} in {engine:?}");
    }
}

/// The deck is a child of the body, as in a model with several parts.
#[test]
fn a_kinematic_body_carries_a_braked_car() {
    for mut game in games(ENGINES) {
        let ship = game.block(Kind::Kinematic, Vec3::ONE, Vec3::NEG_Y * 5.0);
        let deck = game.spawn((Transform::from_xyz(0.0, 4.5, 0.0), ChildOf(ship)));
        match game.engine {
            Engine::Avian => game.entity(deck).insert(avian3d::prelude::Collider::cuboid(10.0, 1.0, 10.0)),
            _ => game.entity(deck).insert(bevy_rapier3d::prelude::Collider::cuboid(5.0, 0.5, 5.0)),
        };
        let car = game.car(standing(Vec3::ZERO));
        let mut time = 0.0_f32;
        game.edit::<Controls>(car).brake = 1.0;
        game.watch(6.0, |game| {
            time += game.hz.recip() as f32;
            game.set_velocity(ship, vec3(0.6, 0.1, -0.8) * time.min(5.0));
        });
        let aboard = game.position(car) - game.get::<Transform>(ship).translation;
        assert!(aboard.distance(Vec3::Y * 5.35) < 0.01, "{aboard} in {game}");
    }
}

#[test]
fn a_car_that_drives_along_a_free_raft_pushes_it_back() {
    for mut game in games(ENGINES) {
        let raft = game.block(Kind::Dynamic, vec3(18.0, 1.0, 100.0), Vec3::NEG_Y * 0.5);
        match game.engine {
            Engine::Avian => {
                let afloat = avian3d::prelude::LockedAxes::ROTATION_LOCKED.lock_translation_y();
                game.entity(raft).insert((afloat, avian3d::prelude::Mass(2400.0)));
            }
            _ => {
                use bevy_rapier3d::prelude::{ColliderMassProperties, LockedAxes};
                game.entity(raft).insert((
                    LockedAxes::ROTATION_LOCKED | LockedAxes::TRANSLATION_LOCKED_Y,
                    ColliderMassProperties::Mass(2400.0),
                ));
            }
        }
        let car = game.run(0.1).car(standing(Vec3::ZERO));
        game.edit::<Controls>(car).throttle = 0.5;
        assert_near(game.run(2.0).velocity(car).z, -10.0, 0.1, &game);
        assert_near(game.velocity(raft).z, 5.0, 0.1, &game);
    }
}

#[test]
fn ground_has_its_grip_and_its_magnet_and_wheels_name_it() {
    for mut game in games(ENGINES) {
        let ice = game.floor();
        let ceiling = game.block(Kind::Fixed, vec3(900.0, 2.0, 900.0), Vec3::Y * 51.0);
        game.entity(ice).insert(Ground::default().with_grip(0.1));
        game.entity(ceiling).insert(Ground::default().with_magnet(true));
        let mut even = Settings::grip().lossless();
        even.set("wheels.grip", 1.0).unwrap();
        let even = Vehicle(game.add(even));
        let sliding = game.spawn((even, standing(Vec3::NEG_Z * 20.0)));
        let hanging = game.car(Transform::from_xyz(0.0, 49.5, 0.0).looking_to(Vec3::NEG_Z, Vec3::NEG_Y));
        game.edit::<Controls>(sliding).brake = 1.0;
        assert_near(20.0 - game.run(2.0).speed(sliding), 2.0 * G * 1.5 * 0.1, 0.1, &game);
        assert_near(game.run(1.0).position(hanging).y, 49.65, 0.005, &game);
        assert_eq!(game.get::<Readout>(hanging).state, Some(State::Magnet));
        let surface = game.get::<PartReadout>(game.part(sliding, Part::Wheel(0)).unwrap()).surface;
        assert_eq!(game.core().ground(surface.unwrap()), Some(ice));
    }
}

#[test]
fn a_crate_lands_on_a_tracks_collider_and_a_car_ignores_it() {
    for engine in ENGINES {
        for (is_own, top) in [(false, 0.0), (true, 0.3)] {
            let mut game = Game::new(engine, 60.0);
            let road = game.lay(roads::street());
            game.edit::<Transform>(road).translation.y = 7.0;
            if is_own {
                let own = game.block(Kind::Fixed, vec3(12.0, 2.0, 90.0), Vec3::Y * (6.0 + top));
                game.entity(own).insert(TrackCollider);
                game.entity(road).insert(OwnCollider);
            }
            let load = game.block(Kind::Dynamic, Vec3::ONE, vec3(4.0, 9.0, 0.0));
            let car = game.car(OnTrack::at(1000.0));
            assert_near(game.run(3.0).drawn(load).y, 7.5 + top, 0.02, &game);
            assert_near(game.position(car).y, 7.35, 1e-3, &game);
            // In Rapier, the plugin makes a collider for each side of a track.
            assert_eq!(game.all::<TrackCollider>().len(), if is_own || engine == Engine::Avian { 1 } else { 2 });
        }
    }
}
