//! Coasters from the command line.

use crate::desk::Desk;

#[test]
fn both_trains_go_round_the_built_in_coaster_in_comfort() {
    let desk = Desk::new();
    for hz in [30, 60, 120, 240] {
        let report = desk.json(&format!("run coaster --hz {hz}"));
        for train in report["vehicles"].as_array().unwrap() {
            let is_clean = train["overruns"] == 0 && train["discomfort"].as_array().unwrap().is_empty();
            assert!(
                train["ending"] == "finished" && is_clean && train["seats"].as_array().unwrap().len() == 6,
                "{train}"
            );
        }
        assert!((1000.0..2000.0).contains(&report["capacity"].as_f64().unwrap()), "{report}");
    }
    assert_eq!(desk.json("run coaster --count 3")["vehicles"][2]["ending"], "finished");
    assert!(String::from_utf8(desk.run("run coaster --count 4").stderr).unwrap().contains("too few for 4 trains"));
}

#[test]
fn a_run_ends_although_no_brake_can_stop_its_train() {
    let desk = Desk::new();
    let ride =
        "{ kind = 'station', from = 0, to = 20, dwell = 1 }, { kind = 'launch', from = 30, to = 200, speed = 60 }";
    desk.write(
        "wild.toml",
        &format!("[[track]]\nkind = 'coaster'\npieces = [{{ straight = 250 }}, {{ close = 30 }}]\nride = [{ride}]"),
    );
    let train = &desk.json("run wild.toml")["vehicles"][0];
    assert!(train["ending"] == "finished" && train["overruns"] == 1, "{train}");
}

#[test]
fn a_train_stops_where_its_lossless_twin_runs_on() {
    let report = Desk::new().json("run friction");
    assert_eq!([0, 1].map(|index| report["vehicles"][index]["ending"].as_str().unwrap()), ["stopped", "finished"]);
}

#[test]
fn a_trains_telemetry_is_exact_and_signed() {
    let desk = Desk::new();
    desk.write("hill.csv", "x,y,z\n0,0,0\n0,10,-100\n0,40,-200\n");
    let rows = desk.telemetry("run hill.csv --vehicle coaster --set cars=1 --lossless --start 50 --speed 15");
    let energy: Vec<f64> = rows["y"].iter().zip(&rows["speed"]).map(|(y, speed)| y + speed * speed / 19.6133).collect();
    assert!(energy.iter().all(|height| (height - energy[0]).abs() < 1e-9));
    assert!(rows["velocity"][0] == 15.0 && *rows["velocity"].last().unwrap() < -15.0 && rows["acceleration"][0] < 0.0);
    assert_eq!(rows["car1_g_vertical"], rows["g_vertical"]);
    assert!(desk.read("out.csv").lines().skip(1).all(|row| row.contains(",rail,")));
}

#[test]
fn a_heartline_over_a_crest_feels_more_of_it() {
    let desk = Desk::new();
    let g = |more: &str| {
        desk.telemetry(&format!("run loop.csv --vehicle coaster --speed 30 --seconds 0 {more}"))["g_vertical"][0]
    };
    // On the outside of this loop, the seat is on the greater radius.
    let expected = |height: f64| 1.0 - 900.0 * (20.0 + height) / 400.0 / 9.80665;
    assert!((g("") - expected(0.0)).abs() < 0.02 && (g("--heartline 1.5") - expected(1.5)).abs() < 0.02);
    assert_eq!(g("--heartline 1.5 --drawn heartline"), g(""));
}

#[test]
fn cars_and_trains_share_a_scene_and_its_telemetry() {
    let desk = Desk::new();
    let scene =
        "[[track]]\nfile = 'straight.csv'\n[[vehicle]]\npreset = 'coaster'\nspeed = 30\n[[vehicle]]\nstart = 5\n";
    desk.write("both.toml", &format!("{scene}[comfort]\nbraking = [[1, 0.01]]\n"));
    let report = desk.json("run both.toml --telemetry out.csv");
    assert_eq!(report["vehicles"][1]["discomfort"][0]["load"], "braking");
    assert_eq!(
        desk.read("out.csv").lines().map(|row| row.split(',').count()).collect::<std::collections::BTreeSet<_>>().len(),
        1
    );
}

#[test]
fn info_says_where_a_lift_and_a_station_could_go_and_that_the_ends_nearly_meet() {
    let desk = Desk::new();
    let pieces =
        "{ straight = 40 }, { hill = 20, length = 160 }, { turn = 180, radius = 30, ease = 0 }, { straight = 195 }";
    desk.write(
        "a.toml",
        &format!("[[track]]\nkind = 'coaster'\npieces = [{pieces}, {{ turn = 180, radius = 30, ease = 0 }}]"),
    );
    let track = &desk.json("info a.toml")["tracks"][0];
    let hills = track["hills"].as_array().unwrap();
    let number = |value: &serde_json::Value| value.as_f64().unwrap();
    assert!(hills.len() == 1 && (number(&hills[0]["height"]) - 20.0).abs() < 0.5, "{hills:?}");
    assert!(
        (40.0..60.0).contains(&number(&hills[0]["from"])) && (number(&hills[0]["to"]) - 123.0).abs() < 2.0,
        "{hills:?}"
    );
    assert!(track["levels"][0][0] == 0.0 && (40.0..60.0).contains(&number(&track["levels"][0][1])), "{track}");
    let text = String::from_utf8(desk.run("info a.toml").stdout).unwrap();
    assert!(text.contains("its ends are 5.0 m apart") && text.contains("hills: 20 m up from"), "{text}");
}
