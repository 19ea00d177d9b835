//! `check` on the vehicle itself, and on what happens to it over several laps.

use serde_json::Value;

use crate::checks::only;
use crate::desk::Desk;

#[test]
fn a_vehicle_that_cannot_stand_go_steer_or_fit_is_the_one_fault() {
    let desk = Desk::new();
    let oval = desk.take("check/oval.toml");
    let cases = [
        ("--set hull.size.y=1.5", "its hull reaches 0.25 m below its wheels"),
        ("--vehicle hover --set hull.size.y=3", "below the ground that it hovers over"),
        ("--set centre_of_mass.z=1.7", "tips over"),
        ("--set engine.force=0", "cannot pull away"),
        ("--set wheels.steer=0", "cannot steer"),
        ("--width 1.5", "is 1.8 m wide"),
    ];
    for (flags, words) in cases {
        let faults = desk.faults(&format!("{oval} {flags}"));
        let is_named = only(&faults, "vehicle", 0.0)["message"].as_str().unwrap().contains(words);
        assert!(is_named && faults.len() == 1, "{flags}: {faults:?}");
    }
}

#[test]
fn every_preset_can_stand_and_one_that_cannot_is_found_with_no_track() {
    let desk = Desk::new();
    desk.write("a.toml", "[[prop]]\nkind = 'ground'\n[[vehicle]]\nposition = [0, 1.2, 0]\ndriver = 'brake'");
    for preset in trackbound::scene::Model::presets().filter(|&preset| preset != "coaster") {
        assert_eq!(desk.faults(&format!("a.toml --vehicle {preset}")), Vec::<Value>::new(), "{preset}");
    }
    let faults = desk.faults("a.toml --set hull.size.y=1.5 --report a.html");
    assert!(faults[0]["kind"] == "vehicle" && faults[0]["track"].is_null(), "{faults:?}");
}

#[test]
fn a_vehicle_that_is_put_back_again_and_again_is_stuck_and_has_gone_nowhere() {
    let desk = Desk::new();
    let oval = desk.take("check/oval.toml");
    for flags in ["--hz 30", "--hz 60", "--hz 120", "--hz 240", "--fleet"] {
        let car = &desk.json(&format!("run {oval} --set engine.force=0 {flags}"))["vehicles"][0];
        assert!(car["ending"] == "stuck" && car["travelled"].as_f64().unwrap().abs() < 1.0, "{car}");
    }
    let car = &desk.json(&format!("run {oval} --set hull.size.y=1.5"))["vehicles"][0];
    assert!(car["ending"] == "stuck" && car["travelled"].as_f64().unwrap().abs() < 1.0, "{car}");
}

#[test]
fn a_jump_whose_landing_leaves_no_room_to_brake_is_a_fault_whoever_drives() {
    let desk = Desk::new();
    let scene = desk.take("check/jump.toml");
    let faults = desk.faults(scene);
    assert!(only(&faults, "jump", 169.0)["message"].as_str().unwrap().contains("no room to brake"), "{faults:?}");
    for driver in ["skill = 1", "driver = 'player'"] {
        desk.write("a.toml", &(desk.read(scene) + driver));
        only(&desk.faults("a.toml"), "jump", 169.0);
    }
}

/// From rest the first corner is taken slowly. On a flying lap the boost has thrown the car at it.
#[test]
fn what_goes_wrong_only_on_a_flying_lap_is_found() {
    let desk = Desk::new();
    let pieces = "[{ straight = 20 }, { turn = 180, radius = 40 }, { straight = 300 }, { close = 40 }]";
    desk.write(
        "a.toml",
        &format!("[[track]]\npieces = {pieces}\nzones = [{{ from = 'end - 30', to = 'end - 1', boost = 80 }}]"),
    );
    let hits = |laps: u32| desk.json(&format!("run a.toml --laps {laps}"))["vehicles"][0]["barrier_hits"].clone();
    assert!(hits(1) == 0 && hits(2) != 0);
    assert!(desk.faults("a.toml").iter().any(|fault| fault["kind"] == "barrier_hit"));
}

#[test]
fn a_vehicle_that_finishes_first_is_reported_as_it_was_then() {
    let desk = Desk::new();
    let oval = desk.read(desk.take("check/oval.toml"));
    desk.write(
        "a.toml",
        &format!("{oval}[[vehicle]]\nghost = true\n[[vehicle]]\nghost = true\nset.engine.power = 5000"),
    );
    let length = desk.json("info a.toml")["tracks"][0]["length"].as_f64().unwrap();
    for car in desk.json("run a.toml")["vehicles"].as_array().unwrap() {
        assert!(car["laps"] == 1 && (car["travelled"].as_f64().unwrap() - length).abs() < 1.0, "{car}");
    }
}

#[test]
fn each_run_of_an_open_road_plays_its_script_again() {
    let tourer = &Desk::new().json("run grand-tour --laps 3")["vehicles"][0];
    assert!(tourer["ending"] == "finished" && tourer["respawns"] == 0, "{tourer}");
}

#[test]
fn a_board_at_rest_on_a_rail_has_stopped_and_is_not_lost() {
    let desk = Desk::new();
    desk.write("a.toml", "[[track]]\nkind = 'rail'\npoints = [[0, 0, 0], [0, 0, -50]]");
    let board = &desk.json("run a.toml")["vehicles"][0];
    assert!(board["ending"] == "stopped" && board["respawns"] == 0, "{board}");
}

#[test]
fn a_mishap_is_one_fault_that_names_its_cause() {
    let oval =
        "[[track]]\npieces = [{ straight = 200 }, { turn = 180, radius = 60 }, { straight = 260 }, { close = 45 }]\n";
    let prop = |kind: &str, keys: &str| format!("{oval}[[prop]]\nkind = '{kind}'\nposition = [0, 1, -100]\n{keys}");
    let gate = |z: i32| format!("{{ position = [0, 1, {z}], facing = [0, 0, -1], radius = 8 }}");
    let climb = "[[track]]\npieces = [{ straight = 30 }, { pitch = 35, radius = 60 }, { straight = 200 }]\n\
        [[vehicle]]\npreset = 'heavy'\n";
    let desk = Desk::new();
    for (scene, kind, words) in [
        (prop("crate", "size = [2, 2, 2]\nmass = 5000"), "obstacle", "crashes into prop 1 (crate)"),
        (prop("platform", "size = [14, 2, 2]\ntravel = [0, 0.1, 0]"), "obstacle", "crashes into prop 1 (platform)"),
        (prop("box", "size = [14, 2, 2]"), "obstacle", "runs through prop 1 (box)"),
        (format!("{oval}[[vehicle]]\n[[vehicle]]"), "vehicle", "grip 2 starts inside grip 1"),
        (climb.to_owned(), "stall", "on a climb of 3"),
        (format!("{climb}respawn = false"), "stall", "on a climb of 3"),
        (format!("{oval}zones = [{{ from = 150, to = 200, boost = 60 }}]"), "barrier_hit", "weaken the `boost`"),
        (format!("{oval}zones = [{{ from = 100, to = 120, gap = true, offsets = [-2, 2] }}]"), "jump", "a hole"),
        (format!("race.gates = [{}]\n{oval}", gate(-100)), "gate", "just behind the start"),
        (format!("race.gates = [{}, {}, {}]\n{oval}", gate(-150), gate(-100), gate(-20)), "gate", "in the order"),
    ] {
        desk.write("a.toml", &scene);
        let faults = desk.faults("a.toml");
        assert!(
            matches!(&faults[..], [fault] if fault["kind"] == kind && fault.to_string().contains(words)),
            "{faults:?}\n{scene}"
        );
    }
}
