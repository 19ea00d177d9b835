//! Laps, drivers, respawns and ghosts.

use bevy::prelude::*;
use bevy_trackbound::GhostAsset;
use bevy_trackbound::prelude::*;
use trackbound::race::Rules;
use trackbound::sim::Simulation;
use trackbound::track::Section;
use trackbound_conformance::roads;
use trackbound_rapier::RapierHost;

use crate::game::*;

/// `transfer` has a route with jumps between magnetic roads, and `inversion` has loops.
#[test]
fn a_whole_scene_is_lapped_in_the_same_time_as_in_the_embedded_host() {
    for name in ["inversion", "transfer"] {
        let scene = TrackAsset::built_in(name).unwrap();
        let mut sim = Simulation::new(RapierHost::new(), (*scene).clone(), 60.0).unwrap();
        while sim.racers()[0].timing().unwrap().laps() == 0 {
            sim.tick();
        }
        for engine in HOSTS {
            let mut game = Game::new(engine, 60.0);
            let track = Track(game.add(scene.clone()));
            // Turned and moved, so that all of the scene must be.
            let scene =
                game.spawn((track, WholeScene, Transform::from_xyz(90.0, 9.0, 0.0).looking_to(Vec3::X, Vec3::Y)));
            let car = game.run(sim.time() + 0.5).get::<bevy_trackbound::Cast>(scene)[0];
            let expected = sim.racers()[0].timing().unwrap().last().unwrap();
            assert_near(game.get::<Laps>(car).last.unwrap_or_default() as f32, expected as f32, 0.02, &game);
            assert_eq!(game.racer(car).tally().respawns, 0);
            game.entity(scene).despawn();
            assert!(game.frame(1.0).all::<Vehicle>().is_empty() && game.core().tracks().tracks().is_empty());
        }
    }
}

#[test]
fn a_race_holds_its_cars_ranks_them_and_hands_one_back() {
    let mut game = Game::new(Engine::Avian, 60.0);
    game.lay(roads::ring(60.0, Section::default()));
    let [slow, quick] = [(0.0, 3.0), (1.0, -3.0)].map(|(skill, offset)| {
        game.car((OnTrack::at(0.0).with_offset(offset), AutoDriver::racing(skill), Laps::default(), Ghost))
    });
    game.world_mut()
        .resource_mut::<Trackbound>()
        .start_race(Rules::default().with_countdown(2.0).with_laps(1))
        .unwrap();
    assert!(game.run(1.5).speed(quick) < 1e-3 && game.core().countdown() > 0.4);
    assert_eq!(game.run(25.0).core().standings(), [quick, slow]);
    assert!(game.get::<Laps>(quick).finish.unwrap() < game.get::<Laps>(slow).finish.unwrap());

    game.entity(quick).remove::<AutoDriver>();
    game.edit::<Controls>(quick).brake = 1.0;
    assert!(game.run(5.0).speed(quick) < 0.01 && game.speed(slow) > 10.0);
}

#[test]
fn a_lost_car_is_put_back_only_if_it_respawns_and_is_not_drawn_on_the_way() {
    for mut game in games(HOSTS) {
        game.lay(roads::ring(60.0, Section::flat(12.0)));
        let [kept, lost] = [0.0, 150.0].map(|distance| game.car(OnTrack::at(distance).with_speed(20.0)));
        game.entity(kept).insert(Respawn);
        let mut last = game.frame(0.5).drawn(kept);
        game.watch(8.0, |game| {
            let before = std::mem::replace(&mut last, game.drawn(kept));
            assert!(last.y < before.y + 0.1 || (last.y - 0.35).abs() < 0.1, "{before} to {last} in {game}");
        });
        assert!(game.racer(kept).tally().respawns > 0 && game.position(lost).y < -50.0);
        game.world_mut().resource_mut::<Trackbound>().respawn(lost).unwrap();
        assert_near(game.frame(0.1).drawn(lost).y, 0.35, 0.01, &game);
    }
}

/// At a steady speed every lap is the same, so the ghost is on top of the car.
#[test]
fn a_ghost_drives_the_best_lap_again() {
    for mut game in games([Engine::None]) {
        game.lay(roads::hoop(40.0, false, Section::default(), true));
        let car = game.car((OnTrack::at(0.0).with_speed(50.0), GhostRecorder::default()));
        let ghost = game.spawn(GhostPlayer::best_lap_of(car));
        assert!(game.run(4.5).get::<GhostRecorder>(car).best().is_none() && game.part(car, Part::Hull).is_some());
        game.run(1.0).frame(0.4).watch(9.0, |game| {
            assert!(game.drawn(ghost).distance(game.drawn(car)) < 0.1, "{:?} in {game}", game.get::<Laps>(car));
        });
        assert!(game.part(ghost, Part::Wheel(3)).is_some() && game.core().standings() == [car]);

        let lap = GhostAsset(game.get::<GhostRecorder>(car).best().unwrap().clone());
        let player = GhostPlayer::new(game.add(lap));
        let alone = game.spawn(player);
        let angle = 50.0 / 39.65_f32;
        assert!(game.run(1.0).drawn(alone).distance(vec3(0.0, angle.cos(), -angle.sin()) * 39.65) < 0.1);
    }
}

#[test]
fn a_route_waits_for_its_track_to_load() {
    let mut game = Game::new(HOSTS[0], 60.0);
    let street = roads::street();
    let leg = trackbound::race::Leg::new(trackbound::track::TrackId(0), 900.0, 1200.0);
    let route = trackbound::race::Route::new(&trackbound::track::Network::new([street.clone()]), &[leg]).unwrap();
    let entity = game.spawn(Transform::default());
    let car = game.spawn((
        Vehicle::default(),
        Transform::from_xyz(0.0, 1.0, 0.0),
        bevy_trackbound::Route::new(entity, route),
    ));
    game.run(0.1);
    let track = Track(game.add(TrackAsset::from(street)));
    game.entity(entity).insert(track);
    assert_eq!(game.run(0.1).racer(car).laps().unwrap().0.length(), 300.0);
}

#[test]
fn a_recorded_game_has_its_acts_and_poses_and_verifies_with_no_engine() {
    use trackbound::host::BufferedHost;
    use trackbound_io::{Document, Recording, Verdict};

    let document = Document::built_in("inversion").unwrap();
    for engine in HOSTS {
        let mut game = Game::new(engine, 60.0);
        assert!(game.world_mut().resource_mut::<Trackbound>().start_recording(document.scene()).is_err());
        let track = Track(game.add(TrackAsset::built_in("inversion").unwrap()));
        game.spawn(track);
        let car = game.car((OnTrack::at(20.0), Laps::default()));
        let other = game.car((OnTrack::at(60.0), AutoDriver::racing(0.5)));
        game.run(0.5).world_mut().resource_mut::<Trackbound>().start_recording(document.scene()).unwrap();
        game.edit::<Controls>(car).throttle = 1.0;
        game.run(1.0).edit::<Motion>(car).velocity.y += 2.0;
        game.run(1.0).edit::<Transform>(car).translation.x += 0.5;
        game.run(1.0).world_mut().resource_mut::<Trackbound>().restart_from_checkpoint(car).unwrap();
        assert!(game.run(1.0).speed(other) > 10.0 && game.get::<Laps>(car).running > 3.9);

        let bytes = game.world_mut().resource_mut::<Trackbound>().finish_recording().unwrap();
        let recording = Recording::from_bytes("game.rec", &bytes).unwrap();
        let late: Vec<String> = recording.acts().filter(|it| it.tick > 0).map(|it| format!("{:?}", it.act)).collect();
        assert!(late.len() == 3 && late[2].starts_with("RestartFromCheckpoint"), "{late:?}");
        let ghost = &recording.ghosts()[game.racer(car).id().0];
        assert!(ghost.pose(ghost.duration()).unwrap().0.distance(game.racer(car).body().position) < 0.002);
        if matches!(engine, Engine::None) {
            assert_eq!(recording.replay(BufferedHost::new(), |_| ()).unwrap(), Verdict::Same);
        }
    }
}

#[test]
fn a_ghost_knows_the_gap_to_its_rival() {
    let mut ghost = trackbound_io::Ghost::new("");
    for time in (0..200_u8).map(|step| f32::from(step) / 20.0) {
        ghost.record(time.into(), (Vec3::NEG_Z * 10.0 * time).to_core(), default());
    }
    let mut game = Game::new(Engine::None, 60.0);
    let track = Track(game.add(TrackAsset::parse("[[track]]\npoints = [[0, 0, 0], [0, 0, -99]]").unwrap()));
    game.spawn(track);
    let car = game.car(OnTrack::at(20.0));
    let ghost = game.add(GhostAsset(ghost));
    let player = game.spawn(GhostPlayer::new(ghost).against(car).held_at(5.0));
    let expected = 5.0 + game.run(0.5).position(car).z / 10.0;
    assert_near(game.get::<GhostPlayer>(player).gap.unwrap() as f32, expected, 0.001, &game);
}
