//! Grids, recordings and replays.

use crate::desk::Desk;

#[test]
fn eight_cars_or_hovercraft_race_inversion_from_a_grid() {
    let desk = Desk::new();
    for vehicle in ["grip", "hover"] {
        let report = desk.json(&format!("run inversion --count 8 --grid --skill 1 --vehicle {vehicle}"));
        let mut cars = report["vehicles"].as_array().unwrap().clone();
        cars.sort_by_key(|car| car["position"].as_u64());
        assert!(
            cars.len() == 8 && cars.iter().all(|car| car["ending"] == "finished" && car["respawns"] == 0),
            "{report}"
        );
        assert!(cars.is_sorted_by_key(|car| car["finish_time"].as_f64().unwrap()), "{report}");
    }
}

#[test]
fn a_recording_replays_with_its_flags_and_without_its_files() {
    let desk = Desk::new();
    for flags in [
        "loop.csv --magnet --count 3 --set mass=777 --lossless --hz 90",
        "straight.csv --count 4 --grid",
        "coaster --count 3",
    ] {
        let run = desk.json(&format!("run {flags} --seconds 9 --record a.rec --telemetry run.csv"));
        desk.write(flags.split(' ').next().unwrap(), "gone");
        let replay = desk.json("replay a.rec --telemetry replay.csv");
        assert!(
            replay["verdict"] == "same" && replay["hash"] == run["hash"] && replay["ticks"] == run["ticks"],
            "{replay}"
        );
        assert_eq!(desk.read("replay.csv"), desk.read("run.csv"));
    }
    let refused = desk.run("replay run.csv");
    assert!(
        refused.status.code() == Some(2)
            && String::from_utf8(refused.stderr).unwrap().contains("not a Trackbound recording")
    );
}

#[test]
fn a_race_gives_sector_times_and_blames_its_own_keys() {
    let desk = Desk::new();
    let scene = "[race]\nline = 20\nsectors = [120, 'end - 80']\n[[track]]\nfile = 'straight.csv'";
    desk.write("a.toml", scene);
    let times = &desk.json("run a.toml --driver coast --lossless --speed 20")["vehicles"][0]["sector_times"];
    assert!(
        [6.0, 15.0, 4.0].iter().zip(0..).all(|(time, index)| (times[index].as_f64().unwrap() - time).abs() < 0.01),
        "{times}"
    );
    for (bad, cause) in [
        (scene.replace("'end", "'edn"), "line 3"),
        (scene.replace("line = 20", "line = 2\ngrid = true"), "the grid needs"),
    ] {
        desk.write("a.toml", &bad);
        assert!(String::from_utf8(desk.run("run a.toml").stderr).unwrap().contains(cause), "{bad}");
    }
}

#[test]
fn a_rival_is_as_far_ahead_as_its_lap_was_quicker() {
    let desk = Desk::new();
    let lap = |run: &serde_json::Value| run["vehicles"][0]["best_lap"].as_f64().unwrap();
    let quick = desk.json("run inversion --record quick.rec");
    let slow = desk.json("run inversion --set engine.power=40000 --hz 120 --rival quick.rec --record slow.rec");
    let lost = lap(&slow) - lap(&quick);
    assert!(lost > 1.0 && (slow["rival"]["gap"].as_f64().unwrap() - lost).abs() < 0.02, "{lost}: {slow}");

    let recording = trackbound_io::Recording::read(desk.path().join("slow.rec")).unwrap();
    std::fs::write(desk.path().join("slow.ghost"), recording.ghosts()[0].to_bytes().unwrap()).unwrap();
    let gap = desk.json("run inversion --rival slow.ghost")["rival"]["gap"].as_f64().unwrap();
    assert!((gap + lost).abs() < 0.02, "{gap} for {lost}");

    let text = |line: &str| String::from_utf8(desk.run(line).stdout).unwrap();
    assert!(text("run inversion --rival slow.rec").contains("s ahead of grip"));
    assert!(text("run inversion --rival quick.rec").contains("rival: the run is level with grip"));
    assert!(desk.refusal("run inversion --rival loop.csv").contains("loop.csv: this is neither"));
    assert!(desk.refusal("run inversion --rival quick.rec --fleet").contains("--rival"));
}

#[test]
fn a_replay_lists_the_acts_of_a_game_that_had_no_physics_engine() {
    use trackbound::prelude::*;

    let desk = Desk::new();
    let document = trackbound_io::Document::built_in("inversion").unwrap();
    let mut sim = Simulation::new(trackbound::host::BufferedHost::new(), document.build().unwrap(), 60.0).unwrap();
    let mut recorder = trackbound_io::Recorder::new(document.scene(), &sim).unwrap();
    sim.set_controls(RacerId(0), Controls::default().with_throttle(1.0));
    for tick in 0..120 {
        if tick == 90 {
            sim.respawn(RacerId(0)).unwrap();
        }
        sim.tick();
        recorder.record(&sim);
    }
    std::fs::write(desk.path().join("game.rec"), recorder.finish().unwrap()).unwrap();
    let replay = desk.json("replay game.rec");
    assert_eq!(replay["acts"], serde_json::json!([{ "act": "respawn", "racer": 0, "tick": 90, "time": 1.5 }]));
    assert!(replay["verdict"] == "same" && replay["control_changes"] == 1 && replay["act_counts"]["respawn"] == 1);
    let text = String::from_utf8(desk.run("replay game.rec").stdout).unwrap();
    assert!(text.contains("1 change of controls, and 1 other act: 1 respawn\n  0:01.500  respawn: racer 0"), "{text}");
}
