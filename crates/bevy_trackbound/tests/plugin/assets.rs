//! Files, and reloading them while the game runs.

use std::path::Path;
use std::time::{Duration, Instant};

use bevy::asset::AssetLoadFailedEvent;
use bevy::prelude::*;
use bevy_trackbound::prelude::*;
use bevy_trackbound::{Cast, GhostAsset, TrackFileSettings};
use tempfile::TempDir;
use trackbound_conformance::roads;
use trackbound_io::Format;

use crate::game::*;

#[derive(Resource, Default)]
struct Failures(Vec<String>);

fn note_failures<A: Asset>(mut events: MessageReader<AssetLoadFailedEvent<A>>, mut failures: ResMut<Failures>) {
    failures.0.extend(events.read().map(|event| event.error.to_string()));
}

pub fn note_all_failures(game: &mut Game) {
    game.init_resource::<Failures>().add_systems(Update, (note_failures::<TrackAsset>, note_failures::<VehicleAsset>));
}

fn watching(folder: &Path) -> Game {
    let assets =
        AssetPlugin { file_path: folder.to_string_lossy().into(), watch_for_changes_override: Some(true), ..default() };
    let mut game = Game::with(Engine::Avian, 60.0, |app| _ = app.add_plugins(assets));
    note_all_failures(&mut game);
    game
}

fn load<A: Asset>(game: &Game, path: &str) -> Handle<A> {
    game.world().resource::<AssetServer>().load(path.to_owned())
}

/// Runs frames with no tick in them, until the asset server has done its work.
#[track_caller]
pub fn wait(game: &mut Game, is_done: impl Fn(&mut Game) -> bool) {
    let start = Instant::now();
    while !is_done(game.frame(0.0)) {
        assert!(start.elapsed() < Duration::from_secs(60), "{:?}", game.world().resource::<Failures>().0);
        std::thread::sleep(Duration::from_millis(5));
    }
}

pub fn has_failed(game: &Game, with: &[&str]) -> bool {
    game.world().resource::<Failures>().0.iter().any(|error| with.iter().all(|part| error.contains(part)))
}

#[test]
fn every_format_loads() {
    let folder = TempDir::new().unwrap();
    let track = roads::eight();
    let names = ["a.csv", "a.nl2.csv", "a.nl2elem", "a.tres", "a.tscn", "a.obj"];
    for name in names {
        std::fs::write(
            folder.path().join(name),
            Format::of(name).unwrap().write(std::slice::from_ref(&track)).unwrap(),
        )
        .unwrap();
    }
    let mut ghost = trackbound_io::Ghost::new("best");
    ghost.record(0.0, default(), default());
    std::fs::write(folder.path().join("a.ghost"), ghost.to_bytes().unwrap()).unwrap();

    let mut game = watching(folder.path());
    let ghost = load::<GhostAsset>(&game, "a.ghost");
    _ = names.map(|name| Track(load(&game, name))).map(|track| game.spawn(track));
    wait(&mut game, |game| {
        game.core().tracks().tracks().len() == names.len() && game.world().resource::<Assets<_>>().contains(&ghost)
    });
    for loaded in game.core().tracks().tracks() {
        assert!((loaded.length() / track.length() - 1.0).abs() < 1e-3, "{}", loaded.length());
    }
}

#[test]
fn settings_say_how_a_bare_file_is_read_and_a_car_waits_for_it() {
    let folder = TempDir::new().unwrap();
    std::fs::write(folder.path().join("map.csv"), "x,y,z\n0,-50,0\n0,50,0\n").unwrap();
    let mut game = watching(folder.path());
    let on_its_side = |settings: &mut TrackFileSettings| {
        settings.up = Some(trackbound::scene::Axis::Z);
        settings.scale = Some(2.0);
        settings.width = Some(30.0);
    };
    let track = Track(game.world().resource::<AssetServer>().load_builder().with_settings(on_its_side).load("map.csv"));
    game.spawn(track);
    let car = game.car(Transform::from_xyz(13.0, 0.35, -90.0));
    wait(&mut game, |game| game.run(0.5).core().racer(car).is_some());
    assert_near(game.run(1.0).position(car).y, 0.35, 1e-3, &game);
}

#[test]
fn a_scene_and_its_files_reload_under_a_moving_car_and_a_bad_one_changes_nothing() {
    let folder = TempDir::new().unwrap();
    let write = |name: &str, text: &str| std::fs::write(folder.path().join(name), text).unwrap();
    let scene = "format = 1\n[[track]]\nfile = '..\\road.csv'\n[[vehicle]]\nfile = 'car.toml'\nstart = 10\nspeed = 20\ndriver = 'coast'\n";
    std::fs::create_dir(folder.path().join("scenes")).unwrap();
    write("scenes/race.toml", scene);
    write("scenes/car.toml", "mass = 900");
    write("road.csv", "x,y,z\n0,0,0\n0,0,-500\n");
    let mut game = watching(folder.path());
    let track = Track(load(&game, "scenes/race.toml"));
    let vehicle = Vehicle(load(&game, "scenes/car.toml"));
    let root = game.spawn((track, WholeScene));
    let own = game.spawn((vehicle, OnTrack::at(400.0)));
    wait(&mut game, |game| game.core().standings().len() == 2);
    let car = game.run(1.0).get::<Cast>(root)[0];
    let before = *game.racer(car).body();

    write("road.csv", "x,y,z\n0,0,0\n0,oops,-500\n");
    wait(&mut game, |game| has_failed(game, &["road.csv, line 3", "oops"]));
    write("scenes/car.toml", "\nmass = -1");
    wait(&mut game, |game| has_failed(game, &["car.toml, line 2", "mass"]));
    assert_eq!((*game.racer(car).body(), game.core().tracks().tracks()[0].length()), (before, 500.0));

    write("scenes/car.toml", "mass = 700");
    write("road.csv", "x,y,z\n0,4,0\n0,4,-600\n");
    write("scenes/race.toml", &format!("{scene}[[prop]]\nkind = 'crate'\nposition = [0, 5, -300]\n"));
    wait(&mut game, |game| {
        game.get::<Cast>(root).len() == 2
            && game.racer(own).vehicle().settings().mass == 700.0
            && game.position(car).y > 4.0
    });
    assert_eq!(game.racer(car).vehicle().settings().mass, 700.0);
    assert!(game.position(car).distance(before.position.to_bevy() + Vec3::Y * 4.0) < 0.01);
    assert_near(game.frame(1.0).speed(car), before.velocity.length(), 0.05, &game);
}

#[test]
fn a_track_follows_a_bevy_curve() {
    let spans = [
        [vec3(0., 0., 0.), vec3(0., 0., -40.), vec3(30., 9., -60.), vec3(60., 9., -60.)],
        [vec3(60., 9., -60.), vec3(90., 9., -60.), vec3(120., 0., -90.), vec3(120., 0., -150.)],
    ];
    let cubic = CubicBezier::new(spans).to_curve().unwrap();
    let exact = TrackAsset::from_cubic(&cubic, |road| road).unwrap();
    for point in cubic.iter_positions(40).map(|point| point.to_core().as_dvec3()) {
        assert!(
            exact
                .tracks
                .nearest(point, 1.0)
                .unwrap()
                .1
                .place
                .offset
                .hypot(exact.tracks.nearest(point, 1.0).unwrap().1.place.height)
                < 1e-3
        );
    }

    let circle =
        FunctionCurve::new(Interval::UNIT, |t| Quat::from_rotation_y(t * std::f32::consts::TAU) * Vec3::X * 50.0);
    let ring = TrackAsset::from_curve(&circle, 65, |road| road).unwrap();
    let ring = &ring.tracks.tracks()[0];
    assert!(ring.is_closed() && (ring.length() - 100.0 * std::f64::consts::PI).abs() < 1e-3, "{}", ring.length());
    assert!(TrackAsset::from_curve(&circle, 1, |road| road).is_err());
    assert!(TrackAsset::built_in("inverson").unwrap_err().to_string().contains("inversion"));
}
