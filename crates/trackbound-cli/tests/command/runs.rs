//! What `run` and `info` report.

use std::f64::consts::TAU;

use crate::desk::Desk;

#[test]
fn inversion_and_transfer_are_driven_cleanly_to_their_finishes_at_every_tick_rate() {
    let desk = Desk::new();
    let runs = ["grip", "hover", "maglev"].map(|of| ["inversion", "transfer"].map(|on| format!("{on} --vehicle {of}")));
    for (run, hz) in runs.as_flattened().iter().flat_map(|run| [30, 60, 120, 240].map(|hz| (run, hz))) {
        let car = &desk.json(&format!("run {run} --hz {hz}"))["vehicles"][0];
        let counts = ["laps", "respawns", "barrier_hits", "hull_strikes"].map(|key| car[key].as_u64().unwrap());
        assert_eq!(counts, [1, 0, 0, 0], "{car} at {hz} Hz");
    }
    assert!(String::from_utf8(desk.run("run").stdout).unwrap().contains("finished: 1 lap"));
}

#[test]
fn info_measures_a_track_as_the_flags_say_to_read_it() {
    let desk = Desk::new();
    let track = &desk.json("info loop.csv --scale 2 --width 5")["tracks"][0];
    assert!((track["length"].as_f64().unwrap() - TAU * 40.0).abs() < 1e-3, "{track}");
    assert!(track["closed"] == true && track["name"] == "loop" && track["max_width"] == 5.0, "{track}");
    assert_eq!(desk.json("info loop.csv --open")["tracks"][0]["closed"], false);
    assert_eq!(desk.json("info straight.csv --up z")["tracks"][0]["climb"], 500.0);
}

#[test]
fn a_table_of_frames_is_a_magnetic_loop() {
    let desk = Desk::new();
    for (speed, hz) in [(10.0_f64, 240), (-300.0, 30)] {
        let flags = format!("--magnet --driver coast --lossless --speed {speed} --hz {hz} --seconds 5");
        let columns = desk.telemetry(&format!("run loop.csv {flags}"));
        assert_eq!((columns["time"].len(), columns["time"][0], columns["time"][5 * hz]), (5 * hz + 1, 0.0, 5.0));
        assert!(columns["ride_error"].iter().all(|error| error.abs() <= 0.005));
        assert!(columns["speed"].iter().all(|found| (found / speed.abs() - 1.0).abs() <= 2e-4));
    }
}

#[test]
fn telemetry_has_the_promised_columns_and_reads_one_g_at_rest() {
    let desk = Desk::new();
    let columns = desk.telemetry("run straight.csv --driver brake --start 40 --offset 2 --seconds 1");
    let promised = "time,vehicle,x,y,z,qx,qy,qz,qw,speed,distance,offset,height,g_vertical,g_lateral,g_longitudinal,\
                    state,ride_error";
    assert!(desk.read("out.csv").starts_with(promised) && desk.read("out.csv").contains(",ground,"));
    for (name, expected) in [("x", 2.0), ("z", -40.0), ("distance", 40.0), ("offset", 2.0), ("g_vertical", 1.0)] {
        assert!(columns[name].iter().all(|found| (found - expected).abs() < 0.01), "{name}: {:?}", columns[name]);
    }
}

#[test]
fn a_run_ends_by_itself_whatever_the_vehicle_does() {
    let desk = Desk::new();
    let endings = [
        ("straight.csv --driver coast --lossless --speed 50", "finished"),
        ("straight.csv --driver coast --lossless --speed -5 --start 20", "reversed"),
        ("straight.csv --driver brake --speed 20", "stopped"),
        ("straight.csv --driver coast --offset 30", "fell"),
        ("straight.csv --set engine.force=0", "stuck"),
        ("straight.csv --seconds 2 --laps 1", "time_up"),
    ];
    for (flags, ending) in endings {
        assert_eq!(desk.json(&format!("run {flags}"))["vehicles"][0]["ending"], ending, "{flags}");
    }
}

#[test]
fn several_vehicles_each_do_their_laps() {
    let report = Desk::new().json("run loop.csv --magnet --count 3 --laps 2 --ghosts");
    let laps: Vec<_> = report["vehicles"].as_array().unwrap().iter().map(|car| car["laps"].as_u64().unwrap()).collect();
    assert_eq!(laps, [2, 2, 2]);
}

#[test]
fn info_measures_a_preset_or_a_vehicle_file_and_run_drives_either() {
    let desk = Desk::new();
    desk.write("van.toml", "mass = 2400\ncentre_of_mass.y = 1.2\nengine.power = 1e6\n");
    let [grip, van] = ["grip --set engine.power=1e6", "van.toml"]
        .map(|name| desk.json(&format!("info {name}"))["vehicles"][0].clone());
    let slower = van["zero_to_100"].as_f64().unwrap() / grip["zero_to_100"].as_f64().unwrap();
    assert!((slower - 2.0).abs() < 0.05 && van["tips"] == true && grip["tips"] == false, "{grip}, {van}");
    for name in ["van.toml", "trike"] {
        let car = &desk.json(&format!("run straight.csv --vehicle {name}"))["vehicles"][0];
        assert!(car["laps"] == 1 && name.starts_with(car["name"].as_str().unwrap()), "{car}");
    }
}

#[test]
fn everything_on_the_proving_ground_does_its_turn_and_comes_to_rest() {
    let desk = Desk::new();
    for hz in [30, 120] {
        let report = desk.json(&format!("run proving-ground --hz {hz} --telemetry out.csv"));
        assert!(report["vehicles"].as_array().unwrap().iter().all(|car| car["ending"] == "stopped"), "{report}");
        let telemetry = desk.read("out.csv");
        assert!([",asphalt", ",dirt", ",kerb", ",ice", ",fly,", ",air,"].iter().all(|word| telemetry.contains(word)));
    }
}

#[test]
fn both_craft_cross_the_dunes_and_take_the_cliff_untouched() {
    let desk = Desk::new();
    for hz in [30, 60, 120] {
        let report = desk.json(&format!("run dunes --hz {hz} --telemetry out.csv"));
        let is_clean = |craft: &serde_json::Value| craft["ending"] == "stopped" && craft["hull_strikes"] == 0;
        assert!(report["vehicles"].as_array().unwrap().iter().all(is_clean), "{report}");
        assert!([",dunes", ",air,", ",chop"].iter().all(|word| desk.read("out.csv").contains(word)));
    }
}

#[test]
fn a_tag_stays_text_in_telemetry() {
    let desk = Desk::new();
    desk.write("tag.toml", "[[prop]]\nkind = 'ground'\ntag = '=1+1,\"x\"'\n[[vehicle]]\nposition = [0, 0.35, 0]\n");
    desk.json("run tag.toml --seconds 0.1 --telemetry out.csv");
    assert!(desk.read("out.csv").contains(",\"'=1+1,\"\"x\"\"\","));
}

#[test]
fn telemetry_has_each_vehicles_laps_its_progress_and_its_trailers() {
    let desk = Desk::new();
    desk.write(
        "ring.toml",
        "[[track]]\nwidth = 16\npieces = [{ straight = 60 }, { turn = 180, radius = 50 }, { straight = 90 }, { close = 40 }]\n[[vehicle]]\npreset = 'semi'\n",
    );
    let run = desk.json("run ring.toml --laps 2 --telemetry out.csv");
    let text = desk.read("out.csv");
    let [names, last] = [text.lines().next(), text.lines().last()].map(|line| line.unwrap().split(','));
    let row: std::collections::BTreeMap<_, _> = names.zip(last).collect();
    let number = |name: &str| row[name].parse::<f64>().unwrap();
    assert_eq!(number("laps"), 2.0, "{run}");
    assert!((number("progress") - run["vehicles"][0]["travelled"].as_f64().unwrap()).abs() < 1.0, "{row:?}");
    // The fifth wheel is 2 m behind the tractor's centre of mass, and 4.6 m ahead of the trailer's.
    let apart = (number("x") - number("trailer1_x")).hypot(number("z") - number("trailer1_z"));
    assert!((apart - 6.6).abs() < 0.1, "{apart} m");
}

#[test]
fn a_built_in_scene_is_found_in_any_case_and_a_recording_is_named_as_one() {
    let desk = Desk::new();
    desk.json("run Inversion --seconds 0.1 --record lap.rec");
    let error = String::from_utf8(desk.run("run lap.rec").stderr).unwrap();
    assert!(error.contains("this is a recording"), "{error}");
}
