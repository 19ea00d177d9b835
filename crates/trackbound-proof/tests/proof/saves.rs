//! Saved games.

use trackbound::glam::DVec3;
use trackbound::prelude::*;
use trackbound::race::Rules;
use trackbound::sim::SavedGame;
use trackbound::vehicle::Trailer;
use trackbound_io::{Document, parse_saved_game, read_saved_game, saved_game_text, write_saved_game};
use trackbound_proof::{RACE, scenes, start};
use trackbound_rapier::RapierHost;

use crate::TICK_RATES;

fn run(sim: &mut Simulation<RapierHost>, seconds: f64) {
    for _ in 0..(seconds * sim.hz()) as u32 {
        sim.tick();
    }
}

/// These times find vehicles on a ceiling, on rails, in a loop, hovering and flying, and trains on their way.
#[test]
fn every_scene_resumes_from_the_same_poses_and_goes_on_as_it_would_have() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("game.toml");
    for (name, scene) in scenes() {
        let mut first = start(scene, 60.0).unwrap();
        for seconds in [2.0, 7.0, 7.5, 7.0, 4.5, 30.0] {
            run(&mut first, seconds);
            write_saved_game(&path, &first.save()).unwrap();
            let mut second = start(scene, 60.0).unwrap();
            second.load(&read_saved_game(&path).unwrap()).unwrap();
            assert_eq!(second.save(), first.save(), "{name} at {} s", first.time());
            assert_eq!(second.standings(), first.standings());

            let saved = first.snapshot();
            for sim in [&mut first, &mut second] {
                run(sim, 0.5);
            }
            let pairs = || first.racers().iter().zip(second.racers());
            let mut astray =
                pairs().filter(|(a, b)| a.body().position.distance(b.body().position) > 0.3).map(|(a, _)| a.name());
            // In the race, one craft is being thrown by the crate at 9 s, which turns any small difference into a large one.
            let allowed: &[&str] = if (name, first.ticks()) == ("race", 570) { &["maglev"] } else { &[] };
            assert_eq!(astray.find(|racer| !allowed.contains(racer)), None, "{name} at {} s", first.time());
            assert!(pairs().all(|(a, b)| a.timing().map(|of| of.laps()) == b.timing().map(|of| of.laps())));
            for (a, b) in first.ride().trains().iter().zip(second.ride().trains()) {
                assert!((a.place().1 - b.place().1).abs() < 0.3, "{name}: {} at {} s", a.name(), first.time());
            }
            first.restore(&saved);
        }
    }
}

#[test]
fn a_game_of_format_1_opens_at_any_tick_rate() {
    let saved = read_saved_game(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/files/format-1/saved-game.toml")).unwrap();
    let mut sim = start(scenes().next().unwrap().1, 120.0).unwrap();
    sim.load(&saved).unwrap();
    assert_eq!((sim.ticks(), sim.racers()[0].body().velocity.z, sim.racers()[0].tally().respawns), (1200, -30.0, 2));
    run(&mut sim, 70.0);
    assert!((60.0..70.0).contains(&sim.racers()[0].finish_time().unwrap()));
}

#[test]
fn racers_that_were_added_in_another_order_are_found_by_name() {
    let mut sim = start(scenes().next().unwrap().1, 60.0).unwrap();
    let entrant =
        |name: &str, distance| Entrant::new(Settings::grip(), Start::at(TrackId(0), distance)).with_name(name);
    let [car, _] = [("car", 30.0), ("van", 60.0)].map(|(name, at)| sim.add_racer(entrant(name, at)).unwrap());
    let bodies = |sim: &Simulation<_>| ["car", "van"].map(|name| *sim.find(name).unwrap().body());
    let saved = sim.save();
    let before = bodies(&sim);
    sim.remove_racer(car);
    sim.add_racer(entrant("car", 90.0)).unwrap();
    sim.load(&saved).unwrap();
    assert_eq!(bodies(&sim), before);
}

#[test]
fn a_game_that_is_spoilt_or_from_another_scene_is_refused_and_changes_nothing() {
    let folder = tempfile::tempdir().unwrap();
    let text = include_str!("../files/format-1/saved-game.toml");
    let cases = [
        (RACE, text.to_owned(), "was saved with 1 of these"),
        (scenes().next().unwrap().1, text.replace("name = \"", "name = \"no "), "racer[0].name"),
        (scenes().next().unwrap().1, text.replace("-30.0", "nan"), "racer[0].body"),
        (scenes().next().unwrap().1, text.replace("sector = 0", "sector = 4"), "fewer sectors"),
        (RACE, text.replace("format = 1", "format = 2"), "format 2"),
        (RACE, text[..text.find("[racer.laps]").unwrap()].to_owned(), "cut short"),
    ];
    for (scene, text, cause) in cases {
        let mut sim = start(scene, 60.0).unwrap();
        let path = folder.path().join("game.toml");
        std::fs::write(&path, text).unwrap();
        let before = sim.save();
        let error = read_saved_game(&path)
            .map_or_else(|error| error.to_string(), |game| sim.load(&game).unwrap_err().to_string());
        assert!(error.contains(cause) && sim.save() == before, "{error}");
    }
}

/// A new simulation of a `scene`, into which `first` has been loaded by way of a file.
fn resumed(scene: &str, first: &Simulation<RapierHost>) -> Simulation<RapierHost> {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("game.toml");
    write_saved_game(&path, &first.save()).unwrap();
    let mut second = start(scene, first.hz()).unwrap();
    second.load(&read_saved_game(&path).unwrap()).unwrap();
    second
}

/// The game is saved and loaded every 1.7 s, which finds the train arriving, waiting, leaving and on its way.
#[test]
fn a_train_that_is_saved_again_and_again_keeps_its_lap_and_its_wait() {
    let ring = "[[track]]\nkind = 'coaster'\npieces = [{ turn = 180, radius = 20 }, { close = 15 }]\n";
    let train = "[[vehicle]]\npreset = 'coaster'\nset = { friction = 0, drag = 0 }\n";
    let station = "ride = [{ kind = 'station', from = 5, to = 35, speed = 6, dwell = 4, dwell_spread = 3 }]\n";
    let scenes = [format!("{ring}{train}speed = 9\nstart = 3"), format!("{ring}{station}{train}")];
    for (scene, hz) in scenes.iter().flat_map(|scene| TICK_RATES.map(|hz| (scene, hz))) {
        let mut unbroken = start(scene, hz).unwrap();
        let mut broken = start(scene, hz).unwrap();
        while unbroken.time() < 110.0 {
            broken = resumed(scene, &broken);
            run(&mut unbroken, 1.7);
            run(&mut broken, 1.7);
            let [expected, found] = [&unbroken, &broken].map(|sim| &sim.ride().trains()[0]);
            let what = format!("at {} s and {hz} Hz: {scene}", broken.time());
            assert!((found.place().1 - expected.place().1).abs() < 0.01, "{what}");
            assert_eq!(
                (found.is_dwelling(), found.tally().laps),
                (expected.is_dwelling(), expected.tally().laps),
                "{what}"
            );
        }
        let [expected, found] = [&unbroken, &broken].map(|sim| *sim.ride().trains()[0].tally());
        assert!(expected.laps >= 2 && (found.best_lap.unwrap() - expected.best_lap.unwrap()).abs() < 1e-3);
    }
}

/// One train swings its cars and waits at a holding brake. The other is drawn back up a lift that lets it go.
#[test]
fn a_train_that_is_saved_again_and_again_keeps_its_swing_and_its_place_in_the_machinery() {
    let swinging = "
        [[track]]
        kind = 'coaster'
        pieces = [{ turn = 180, radius = 20 }, { close = 15 }]
        ride = [
          { kind = 'station', from = 5, to = 25, speed = 6, dwell = 4 },
          { kind = 'holding_brake', from = 35, to = 55, dwell = 5 },
          { kind = 'launch', from = 56, to = 75, speed = 8 },
        ]
        [[vehicle]]
        preset = 'coaster'
        set = { friction = 0, drag = 0, swing.length = 1.5, swing.damping = 0.2 }";
    let shuttle = "
        [[track]]
        kind = 'coaster'
        rotation = { pitch = -30 }
        position = [0, 40, 0]
        pieces = [
          { straight = 45, name = 'lift' },
          { pitch = 30, radius = 25 },
          { straight = 30, name = 'station' },
          { pitch = 45, radius = 25 },
          { straight = 50 },
        ]
        ride = [
          { kind = 'station', from = 'station', speed = -3, dwell = 2, run_throughs = 1 },
          { kind = 'lift', from = 'lift + 15', to = 'station', speed = -3 },
        ]
        [[vehicle]]
        preset = 'coaster'";
    for (scene, hz) in [swinging, shuttle].into_iter().flat_map(|scene| TICK_RATES.map(|hz| (scene, hz))) {
        let mut unbroken = start(scene, hz).unwrap();
        let mut broken = start(scene, hz).unwrap();
        while unbroken.time() < 80.0 {
            broken = resumed(scene, &broken);
            run(&mut unbroken, 1.7);
            run(&mut broken, 1.7);
            let [expected, found] =
                [&unbroken, &broken].map(|sim| sim.ride().trains()[0].cars(sim.tracks()).next().unwrap());
            let what = format!("at {} s and {hz} Hz: {scene}", broken.time());
            assert!(found.seat.distance(expected.seat) < 0.01 && (found.angle - expected.angle).abs() < 1e-3, "{what}");
        }
        assert!(unbroken.ride().trains()[0].tally().odometer > 150.0, "{scene}");
    }
}

/// A rail that needs the button would not be caught again.
#[test]
fn a_vehicle_that_is_saved_in_a_hop_lands_on_its_rail() {
    let scene = "
        track = [
          { kind = 'rail', points = [[0, 1, 0], [0, 1, -60]] },
          { kind = 'rail', points = [[2, 1, 0], [2, 1, -60]] },
        ]
        [[vehicle]]
        preset = 'board'
        set.grind.automatic = false
        position = [0, 1.3, -2]
        velocity = [0, 0, -6]
        script = [{ at = 0, grind = true }, { at = 0.4, grind = false }, { at = 0.9, strafe = 1 }]";
    for hz in TICK_RATES {
        let mut first = start(scene, hz).unwrap();
        run(&mut first, 1.0);
        let mut second = resumed(scene, &first);
        run(&mut first, 1.0);
        run(&mut second, 1.0);
        let [expected, found] = [&first, &second].map(|sim| sim.racers()[0].body().position);
        assert!((expected.x - 2.0).abs() < 0.01 && found.distance(expected) < 0.001, "{found} at {hz} Hz");
    }
}

/// A simulation of a built-in scene.
fn built_in(name: &str) -> Simulation<RapierHost> {
    Simulation::new(RapierHost::new(), Document::built_in(name).unwrap().build().unwrap(), 60.0).unwrap()
}

/// A game that has been through the text of its file.
fn stored(sim: &Simulation<RapierHost>) -> SavedGame {
    parse_saved_game("game.toml", &saved_game_text("game.toml", &sim.save()).unwrap()).unwrap()
}

#[test]
fn what_the_game_has_changed_is_saved_with_it() {
    let mut first = built_in("inversion");
    let car = first.racers()[0].id();
    let mut upgraded = first.racers()[0].vehicle().settings().clone().with_trailers(vec![Trailer::default()]);
    upgraded.set("engine.power", 123_000.0).unwrap();
    first.set_settings(car, upgraded).unwrap();
    first.set_gravity(DVec3::NEG_Y * 7.0).unwrap();
    first.set_rules(Rules::default().with_laps(7).with_sectors([500.0, 1500.0])).unwrap();
    run(&mut first, 3.0);

    let mut second = built_in("inversion");
    second.load(&stored(&first)).unwrap();
    let [was, now] = [&first, &second].map(|sim| &sim.racers()[0]);
    assert_eq!(now.vehicle().settings(), was.vehicle().settings());
    assert_eq!((now.body(), now.trailers()[0].body()), (was.body(), was.trailers()[0].body()));
    assert_eq!((second.gravity(), second.rules(), second.time()), (first.gravity(), first.rules(), first.time()));
    assert_eq!(second.save(), first.save());

    let mut first = built_in("looper");
    let train = &first.ride().trains()[0];
    let lossless = train.settings().lossless();
    first.set_train_settings(train.id(), lossless).unwrap();
    let mut second = built_in("looper");
    second.load(&stored(&first)).unwrap();
    assert_eq!(*second.ride().trains()[0].settings(), lossless);
}

#[test]
fn a_game_whose_later_part_is_wrong_makes_none_of_its_changes() {
    let mut first = built_in("inversion");
    first.set_gravity(DVec3::NEG_Y * 7.0).unwrap();
    let text = saved_game_text("game.toml", &first.save()).unwrap();
    let foreign_act = text.replace("# end", "[[change]]\nact = 'remove_racer'\nracer = 0\n# end");
    for spoilt in [text.replace("driven = 0.0", "driven = -1.0"), foreign_act] {
        let mut second = built_in("inversion");
        let before = second.save();
        second.load(&parse_saved_game("game.toml", &spoilt).unwrap()).unwrap_err();
        assert_eq!(second.save(), before);
    }
}

#[test]
fn a_game_opens_on_a_track_that_has_been_reshaped_and_not_on_another() {
    let scene =
        |turn: f64| format!("[[track]]\npieces = [{{ turn = {turn}, radius = 200 }}]\n[[vehicle]]\nstart = 150");
    let first = start(&scene(90.0), 60.0).unwrap();
    let reshaped = scene(90.0).replace("radius = 200", "radius = 220");
    start(&reshaped, 60.0).unwrap().load(&stored(&first)).unwrap();
    let error = start(&scene(-90.0), 60.0).unwrap().load(&stored(&first)).unwrap_err();
    assert!(error.to_string().contains("this scene has none there"), "{error}");
}

#[test]
fn loading_takes_back_an_earlier_games_changes_and_keeps_those_of_the_game_itself() {
    let plain = stored(&built_in("inversion"));
    let mut first = built_in("inversion");
    let car = first.racers()[0].id();
    let stock = first.racers()[0].vehicle().settings().clone();
    let mut tuned = stock.clone();
    tuned.set("wheels.3.radius", 0.4).unwrap();
    first.set_settings(car, tuned).unwrap();
    first.set_gravity(DVec3::NEG_Y * 7.0).unwrap();

    let mut second = built_in("inversion");
    second.load(&stored(&first)).unwrap();
    second.load(&plain).unwrap();
    assert_eq!((second.racers()[0].vehicle().settings(), second.save()), (&stock, plain));

    second.set_settings(car, Settings::bike()).unwrap();
    second.load(&stored(&first)).unwrap();
    assert_eq!((second.racers()[0].vehicle().settings(), second.gravity()), (&Settings::bike(), first.gravity()));
}

#[test]
fn a_race_that_the_game_began_keeps_its_line_its_sectors_and_its_lanes_wherever_it_is_loaded() {
    const SCENE: &str = "[[track]]\npieces = [{ straight = 2000 }]\n[[vehicle]]\nstart = 20\ndriver = 'auto'";

    let mut first = start(SCENE, 60.0).unwrap();
    let car = first.racers()[0].id();
    let place = trackbound::track::Place::new(100.0, 2.0, 0.0);
    first.teleport(car, Start::OnTrack { track: TrackId(0), place, speed: 0.0 }).unwrap();
    first.set_rules(Rules::default().with_laps(1).with_sectors([500.0, 1500.0])).unwrap();
    run(&mut first, 20.0);
    let mut second = start(SCENE, 60.0).unwrap();
    run(&mut second, 30.0);
    second.load(&stored(&first)).unwrap();

    let [expected, found] = [first, second].map(|mut sim| {
        run(&mut sim, 5.0);
        let offset = sim.racers()[0].place(sim.tracks()).unwrap().offset;
        run(&mut sim, 60.0);
        let racer = &sim.racers()[0];
        [offset, racer.finish_time().unwrap(), racer.timing().unwrap().sectors()[1].unwrap()]
    });
    assert!(expected.iter().zip(found).all(|(a, b)| (a - b).abs() < 0.05), "{found:?} for {expected:?}");
}

#[test]
fn a_route_that_the_game_gave_fits_its_track_after_that_is_reshaped() {
    let scene = |metres: f64| {
        let road = |x: f64| format!("[[track]]\nposition = [{x}, 0, 0]\npieces = [{{ straight = {metres} }}]\n");
        format!("{}{}[[vehicle]]\nstart = 20", road(0.0), road(50.0))
    };
    let mut first = start(&scene(300.0), 60.0).unwrap();
    let car = first.racers()[0].id();
    first.teleport(car, Start::at(TrackId(1), 20.0)).unwrap();
    first.set_route(car, None).unwrap();
    for metres in [290.0, 310.0] {
        let mut second = start(&scene(metres), 60.0).unwrap();
        second.load(&stored(&first)).unwrap();
        let (route, _) = second.racers()[0].laps().unwrap();
        assert!(route.place(0.0).0 == TrackId(1) && (route.length() - metres).abs() < 1e-6, "{route:?}");
    }
}
