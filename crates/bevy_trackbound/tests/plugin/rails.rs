//! Trains and grinders, with no engine and on an engine's bodies.

use bevy::prelude::*;
use bevy_trackbound::prelude::*;
use bevy_trackbound::{Effort, Refused};
use trackbound::coaster::TrainSettings;
use trackbound::grind::{Event, GrindSettings, Release};

use crate::game::*;

fn coaster(game: &mut Game, end: [f32; 3], speed: f64) -> (Entity, Entity) {
    let text = format!("format = 1\n[[track]]\nkind = 'coaster'\npoints = [{{ at = [0, 0, 0] }}, {{ at = {end:?} }}]");
    let track = Track(game.add(TrackAsset::parse(&text).unwrap()));
    let train = Train(game.add(TrainSettings::default().lossless()));
    (game.spawn(track), game.spawn((train, OnTrack::at(20.0).with_speed(speed))))
}

#[test]
fn a_train_rolls_down_a_slope_and_its_cars_follow() {
    for mut game in games(HOSTS) {
        let (track, train) = coaster(&mut game, [0.0, -300.0, -400.0], 0.0);
        assert_near(game.run(2.0).speed(train), 0.6 * G * 2.0, 1e-3, &game);
        let travelled = 0.3 * G * (2.0 - game.hz.recip() as f32).powi(2);
        for (car, lead) in [(0, 5.0), (5, -5.0)] {
            let drawn = game.drawn(game.part(train, Part::Car(car)).unwrap());
            assert!(drawn.distance(vec3(0.0, -0.6, -0.8) * (20.0 + travelled + lead)) < 1e-3, "{drawn} in {game}");
        }
        game.entity(train).insert(Effort::new(0.0, 0.6 * f64::from(G) + 2.0));
        assert_near(game.run(1.0).speed(train), 0.6 * G * 2.0 - 2.0, 1e-3, &game);
        let before = game.speed(train);
        game.entity(train).insert(Ghost);
        game.frame(0.0).edit::<OnTrack>(train).distance = 1e9;
        assert!(game.frame(0.0).has::<Refused>(train));
        assert_near(game.core().train(train).unwrap().speed() as f32, before, 1e-3, &game);

        game.entity(track).despawn();
        assert!(game.run(0.1).has::<Refused>(train) && game.all::<Part>().is_empty());
    }
}

#[test]
fn a_trains_kinematic_car_pushes_a_crate_along() {
    for mut game in games(ENGINES) {
        let (track, train) = coaster(&mut game, [0.0, 0.0, -400.0], 3.0);
        let front = game.spawn((Part::Car(0), ChildOf(train)));
        game.entity(track).insert(OwnCollider);
        game.embody(front, Kind::Kinematic, vec3(2.0, 3.0, 2.0));
        game.floor();
        let load = game.block(Kind::Dynamic, vec3(1.5, 1.0, 1.5), vec3(0.0, 0.5, -30.0));
        assert_near(game.run(4.0).velocity(front).z, -3.0, 0.01, &game);
        assert_near(game.drawn(front).z, -37.0 + 3.0 / game.hz as f32, 1e-3, &game);
        assert_near(game.velocity(load).z, -3.0, 0.1, &game);
        assert_near(game.drawn(load).z, -38.75, 0.15, &game);
    }
}

#[derive(Resource, Default)]
struct Heard(Vec<Event>);

/// A character that is 2 m tall is about to drop onto a level rail from (50, 1, 0) to (50, 1, −20).
fn dropping(game: &mut Game, kind: Kind) -> (Entity, Entity) {
    let rail = game.spawn((Rail::straight([Vec3::ZERO, Vec3::NEG_Z * 20.0]), Transform::from_xyz(50.0, 1.0, 0.0)));
    let grinder = Grinder::new(GrindSettings::default().lossless()).unwrap().with_feet(Vec3::NEG_Y);
    let character = game.frame(1.0).spawn((grinder, Transform::from_xyz(50.1, 2.6, -2.0)));
    game.init_resource::<Heard>()
        .add_observer(|event: On<GrindEvent>, mut heard: ResMut<Heard>| heard.0.push(event.kind));
    if game.engine == Engine::None {
        let glide = |mut characters: Query<(&mut Transform, &Motion), Without<Grinding>>, time: Res<Time>| {
            for (mut transform, motion) in characters.iter_mut() {
                transform.translation += motion.velocity * time.delta_secs();
            }
        };
        game.add_systems(FixedUpdate, glide);
    } else {
        game.embody(character, kind, vec3(0.5, 1.8, 0.5));
    }
    game.set_velocity(character, vec3(0.0, -3.0, -10.0));
    (rail, character)
}

#[test]
fn a_character_grinds_and_leaves_with_its_speed_on_any_body_or_none() {
    for kind in [Kind::Kinematic, Kind::Dynamic] {
        for mut game in games(HOSTS) {
            let (rail, character) = dropping(&mut game, kind);
            let speed = game.run(1.0).get::<Motion>(character).velocity.length();
            assert!(
                (10.0..11.2).contains(&speed) && game.get::<Grinding>(character).rail == rail,
                "{speed} m/s in {game}"
            );
            let before = game.drawn(character);
            assert!(before.truncate().distance(vec2(50.0, 2.0)) < 1e-3, "{before} in {game}");
            assert_near(before.z - game.run(0.5).drawn(character).z, 0.5 * speed, 1e-3, &game);

            assert_near(game.run(0.5).velocity(character).z, -speed, 1e-3 * speed, &game);
            let heard = &game.world().resource::<Heard>().0;
            assert!(
                matches!(heard[..], [Event::Caught { .. }, Event::Released { cause: Release::End, .. }]),
                "{heard:?} in {game}"
            );
            assert!(!game.has::<Grinding>(character) && game.drawn(character).z < -21.0);
        }
    }
}

#[test]
fn a_character_is_let_go_when_its_own_rail_is_despawned_and_not_for_another() {
    for engine in HOSTS {
        let mut game = Game::new(engine, 60.0);
        let other = game.spawn(Rail::smooth([Vec3::ZERO, Vec3::X, Vec3::ONE]));
        let (rail, character) = dropping(game.frame(1.0), Kind::Kinematic);
        game.run(0.5).entity(other).despawn();
        assert_eq!(game.run(0.2).get::<Grinding>(character).rail, rail);
        game.entity(rail).despawn();
        assert!(!game.run(0.1).has::<Grinding>(character) && game.velocity(character).z < -9.9);
        assert!(matches!(game.world().resource::<Heard>().0[..], [_, Event::Released { cause: Release::Gone, .. }]));
    }
}
