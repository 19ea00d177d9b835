//! Spawning, driving, changing and despawning vehicles and their tracks.

use bevy::ecs::schedule::ScheduleLabel;
use bevy::prelude::*;
use bevy_trackbound::Refused;
use bevy_trackbound::prelude::*;
use trackbound::sim::{Event, Input};
use trackbound::track::Section;
use trackbound::vehicle::{self, Settings};
use trackbound_conformance::roads;

use crate::game::*;

fn on_street(game: &mut Game, speed: f64) -> (Entity, Entity) {
    (game.lay(roads::street()), game.car(OnTrack::at(1000.0).with_speed(speed)))
}

#[derive(Resource, Default)]
struct Heard([Vec<Event>; 2]);

/// Keeps what an entity is told, by message and by observer.
fn listen(game: &mut Game, entity: Entity) {
    let read = |mut events: MessageReader<VehicleEvent>, mut heard: ResMut<Heard>| {
        heard.0[0].extend(events.read().map(|it| it.kind))
    };
    game.init_resource::<Heard>().add_systems(Update, read);
    game.entity(entity).observe(|event: On<VehicleEvent>, mut heard: ResMut<Heard>| heard.0[1].push(event.kind));
}

/// Half the throttle is 5 m/s².
#[test]
fn controls_drive_a_car_and_its_wheels_follow() {
    for mut game in games(HOSTS) {
        let (_, car) = on_street(&mut game, 0.0);
        game.edit::<Controls>(car).throttle = 0.5;
        assert_near(game.run(2.0).speed(car), 10.0, 0.1, &game);
        assert_near(-game.velocity(car).z, 10.0, 0.1, &game);
        let hull = game.part(car, Part::Hull).unwrap();
        let wheel = game.part(car, Part::Wheel(3)).unwrap();
        assert_near(game.drawn(wheel).y, 0.35, 0.005, &game);
        assert_near(game.drawn(wheel).z - game.drawn(car).z, 1.3, 0.02, &game);
        assert_near(game.drawn(hull).y, 0.0, 0.005, &game);
        let loads = (0..4).map(|index| game.get::<PartReadout>(game.part(car, Part::Wheel(index)).unwrap()).force);
        assert_near(loads.sum(), 1200.0 * G, 100.0, &game);
    }
}

#[test]
fn a_car_is_drawn_moving_evenly_whatever_the_frames() {
    for mut game in games(HOSTS) {
        let (_, car) = on_street(&mut game, 20.0);
        game.run(0.2);
        for ticks in [0.3, 0.3, 0.7, 2.4, 0.1, 1.0, 0.45] {
            let before = game.drawn(car).z;
            assert_near(before - game.frame(ticks).drawn(car).z, (20.0 * ticks / game.hz) as f32, 1e-3, &game);
        }
    }
}

#[test]
fn a_press_between_ticks_counts_and_is_told_both_ways() {
    for mut game in games(HOSTS) {
        let (_, car) = on_street(&mut game, 0.0);
        listen(game.run(0.2), car);
        for is_down in [true, false] {
            game.edit::<Controls>(car).jump = is_down;
            game.frame(0.25);
        }
        let mut highest = 0.0_f32;
        game.watch(2.0, |game| highest = highest.max(game.position(car).y - 0.35));
        assert_near(highest, 1.0, 0.1, &game);
        let [messages, observed] = &game.world().resource::<Heard>().0;
        assert!(
            matches!(messages[0], Event::Vehicle(vehicle::Event::Jumped { .. })) && messages == observed,
            "{messages:?}"
        );
    }
}

#[test]
fn the_game_may_move_a_car_or_set_its_velocity_at_any_time() {
    for mut game in games(HOSTS) {
        let (_, car) = on_street(&mut game, 10.0);
        game.entity(car).insert(Laps::default());
        game.run(0.5).frame(0.5).set_velocity(car, Vec3::NEG_Z * 30.0);
        assert_near(game.run(0.2).speed(car), 30.0, 0.01, &game);

        *game.edit(car) = Transform::from_xyz(2.0, 0.35, -300.0);
        *game.edit(car) = Motion::default();
        for ticks in [0.25, 0.5, 1.0, 3.0] {
            assert!(
                game.frame(ticks).drawn(car).distance(vec3(2.0, 0.35, -300.0)) < 0.01,
                "{} in {game}",
                game.drawn(car)
            );
        }
        assert!(!game.racer(car).laps().unwrap().1.has_cut());

        game.entity(car).insert(OnTrack::at(500.0));
        for ticks in [0.1, 0.5, 1.0] {
            assert_near(game.frame(ticks).drawn(car).z, 500.0, 0.01, &game);
        }
    }
}

#[test]
fn a_track_may_be_moved_despawned_and_spawned_under_a_car() {
    for mut game in games(HOSTS) {
        let other = game.lay(roads::line(trackbound::glam::DVec3::X * 9.0, Section::default(), false));
        game.edit::<Transform>(other).translation.y = 50.0;
        let road = game.frame(1.0).lay(roads::street());
        let car = game.car(OnTrack::at(1000.0).of(road).with_speed(10.0));
        game.run(0.5).entity(other).despawn();
        assert_near(game.run(0.5).position(car).z, -10.0, 0.01, &game);

        *game.edit(road) = Transform::from_xyz(0.0, 20.0, 0.0).looking_to(Vec3::X, Vec3::Y);
        assert!(
            game.run(1.0).position(car).distance(vec3(20.0, 20.35, 0.0)) < 0.02,
            "{} in {game}",
            game.position(car)
        );

        game.entity(road).despawn();
        assert_near(game.run(1.0).velocity(car).y, -G, 0.02, &game);
        assert_eq!(game.all::<TrackCollider>(), []);
        game.lay(roads::field());
        assert_near(game.run(5.0).position(car).y, 0.35, 0.01, &game);
    }
}

#[test]
fn a_car_that_is_despawned_or_is_no_longer_one_leaves_nothing_behind() {
    for engine in HOSTS {
        let mut game = Game::new(engine, 60.0);
        game.lay(roads::street());
        let cars = [1010.0, 1020.0, 1000.0].map(|distance| game.car(OnTrack::at(distance)));
        game.run(0.2).entity(cars[0]).despawn();
        game.entity(cars[1]).remove::<Vehicle>();
        game.set_velocity(cars[2], Vec3::NEG_Z * 30.0);
        assert_near(game.run(1.0).speed(cars[2]), 30.0, 0.01, &game);
        assert_eq!((game.core().standings(), game.all::<Part>().len()), (vec![cars[2]], 5));

        let despawn = move |mut commands: Commands| commands.entity(cars[2]).try_despawn();
        let schedule = if engine == Engine::Rapier { FixedUpdate.intern() } else { FixedPostUpdate.intern() };
        game.add_systems(schedule, despawn.after(TrackboundSystems::Step).before(TrackboundSystems::Settle));
        assert_eq!(game.run(0.2).core().standings(), []);
    }
}

#[test]
fn a_change_to_its_asset_reaches_a_car_as_it_drives() {
    for engine in HOSTS {
        let mut game = Game::new(engine, 60.0);
        let (_, car) = on_street(&mut game, 10.0);
        let own = game.spawn((Part::Wheel(5), ChildOf(car)));
        let handle = game.get::<Vehicle>(car).0.clone();
        let lorry = VehicleAsset::from(Settings::heavy().lossless());
        game.run(0.5).world_mut().resource_mut::<Assets<_>>().insert(&handle, lorry).unwrap();
        assert_near(game.run(3.0).speed(car), 10.0, 0.05, &game);
        assert_near(game.drawn(own).y, 0.55, 0.01, &game);
        assert_eq!(game.all::<Part>().len(), 7);

        game.world_mut().resource_mut::<Assets<VehicleAsset>>().get_mut(&handle).unwrap().set("mass", 99.0).unwrap();
        assert_eq!(game.frame(1.0).racer(car).vehicle().settings().mass, 99.0);
        game.entity(car).insert((Vehicle::preset("hover").unwrap(), Scales::default()));
        assert_eq!(game.run(0.1).all::<Part>().len(), 1 + 4 + 1);
    }
}

#[test]
fn what_cannot_be_used_says_why_and_starts_once_it_is_mended() {
    let mut game = Game::new(Engine::Avian, 60.0);
    let train = Train::default().0;
    let wrong = [
        game.car(OnTrack::at(0.0).named("lane")),
        game.car(OnTrack::at(1e9)),
        game.spawn(Vehicle(train)),
        game.car(Transform::from_xyz(0.0, 1e30, 0.0)),
    ];
    let road = game.lay(roads::street());
    game.edit::<Transform>(road).scale = Vec3::splat(2.0);
    assert!(game.frame(1.0).get::<Refused>(road).message.contains("scale"));
    game.edit::<Transform>(road).scale = Vec3::ONE;
    game.run(0.1);
    for (entity, cause) in wrong.into_iter().zip(["no track called \"lane\"", "start", "`Train`", "position"]) {
        assert!(game.get::<Refused>(entity).message.contains(cause), "{:?}", game.get::<Refused>(entity));
    }
    game.edit::<OnTrack>(wrong[1]).distance = 5.0;
    assert_eq!((game.frame(1.0).core().standings(), game.all::<Refused>().len()), (vec![wrong[1]], 3));
    assert!(Vehicle::preset("hovre").unwrap_err().to_string().contains("hover"));
}

#[test]
fn input_that_is_not_finite_is_refused() {
    for engine in HOSTS {
        let mut game = Game::new(engine, 60.0);
        let (_, car) = on_street(&mut game, 10.0);
        listen(game.run(0.1), car);
        game.edit::<Controls>(car).steer = f32::NAN;
        game.edit::<Motion>(car).velocity.x = f32::INFINITY;
        assert_near(game.run(0.5).speed(car), 10.0, 0.01, &game);
        let heard = &game.world().resource::<Heard>().0[0];
        assert!(
            [Input::Controls, Input::Body].iter().all(|&input| heard.contains(&Event::Refused(input))),
            "{heard:?}"
        );
    }
}

#[test]
fn vehicles_follow_the_engines_pauses_speed_and_gravity() {
    use avian3d::prelude::{Gravity, Physics, PhysicsTime};

    let mut game = Game::new(Engine::Avian, 60.0);
    let car = game.car(Transform::from_xyz(0.0, 100.0, 0.0));
    game.insert_resource(Gravity(Vec3::NEG_Y * 2.0));
    game.world_mut().resource_mut::<Time<Physics>>().set_relative_speed(0.25);
    assert_near(game.run(2.0).speed(car), 1.0, 1e-3, &game);
    game.world_mut().resource_mut::<Time<Physics>>().pause();
    let last_step = 0.25 / 60.0;
    assert_near(game.run(2.0).speed(car), 1.0 + 2.0 * last_step, 1e-3, &game);

    let mut game = Game::new(Engine::Rapier, 60.0);
    let car = game.car(());
    let context = game.all::<bevy_rapier3d::prelude::RapierConfiguration>()[0];
    game.run(0.5).edit::<bevy_rapier3d::prelude::RapierConfiguration>(context).physics_pipeline_active = false;
    assert_near(game.run(2.0).speed(car), 0.5 * G, 1e-3, &game);
}

#[test]
fn a_car_that_is_sent_to_a_track_that_is_not_there_yet_goes_when_it_is() {
    let mut game = Game::new(Engine::Avian, 60.0);
    let (old, car) = on_street(&mut game, 0.0);
    let new = game.spawn(Transform::from_xyz(0.0, 50.0, 0.0));
    game.run(0.1).entity(old).despawn();
    game.entity(car).insert(OnTrack::at(1000.0).of(new));
    let track = Track(game.run(0.5).add(roads::street()));
    game.entity(new).insert(track);
    assert_near(game.run(0.5).position(car).y, 50.35, 1e-3, &game);
    assert!(!game.has::<Refused>(car));
}
