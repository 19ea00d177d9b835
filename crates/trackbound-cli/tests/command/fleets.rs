//! `run --fleet`.

use crate::desk::Desk;

#[test]
fn a_lap_of_inversion_is_within_a_hundredth_of_the_hosted_one() {
    let desk = Desk::new();
    for (vehicle, hz) in ["grip", "hover"].into_iter().flat_map(|vehicle| [30, 60, 120, 240].map(|hz| (vehicle, hz))) {
        let [hosted, fleet] =
            ["", "--fleet"].map(|flag| desk.json(&format!("run --vehicle {vehicle} --hz {hz} {flag}")));
        let [hosted, fleet] = [&hosted["vehicles"][0], &fleet["vehicles"][0]];
        for key in ["best_lap", "top_speed"] {
            assert!(
                (fleet[key].as_f64().unwrap() / hosted[key].as_f64().unwrap() - 1.0).abs() < 0.01,
                "{fleet} {hosted}"
            );
        }
        for key in ["name", "ending", "laps", "respawns", "barrier_hits", "hull_strikes"] {
            assert_eq!(fleet[key], hosted[key], "{key} of {vehicle} at {hz} Hz");
        }
    }
}

#[test]
fn the_runs_of_an_open_road_add_up_however_long_they_take() {
    for flag in ["", "--fleet"] {
        let outcome = &Desk::new().json(&format!("run straight.csv --laps 9 {flag}"))["vehicles"][0];
        assert!(outcome["ending"] == "finished" && outcome["laps"] == 9, "{outcome}");
        assert!((outcome["travelled"].as_f64().unwrap() - 4500.0).abs() < 20.0, "{outcome}");
    }
}

#[test]
fn threads_change_nothing() {
    let desk = Desk::new();
    let [one, three] =
        [1, 3].map(|threads| desk.json(&format!("run --fleet --count 600 --seconds 2.5 --threads {threads}")));
    assert!(one == three && one["ticks"] == 150 && one["vehicles"][599]["name"] == "grip 600");
    assert_ne!(one["hash"], desk.json("run --fleet --count 600 --seconds 2.4")["hash"]);
}

#[test]
fn a_fleet_has_telemetry_and_counts_laps_that_are_shorter_than_a_second() {
    let desk = Desk::new();
    let line = "run loop.csv --fleet --count 2 --magnet --driver coast --lossless --speed 300 --hz 30 --seconds 5";
    let columns = desk.telemetry(line);
    assert_eq!(columns["time"].len(), 2 * 151);
    assert!(columns["ride_error"].iter().all(|error| error.abs() <= 0.005));
    let pull = 300.0 * 300.0 / 20.3 / 9.80665;
    let felt = columns["g_vertical"][300];
    assert!((felt / -pull - 1.0).abs() < 0.06, "{felt} g");
    assert_eq!(desk.json(line)["vehicles"][1]["laps"], 11);
}

#[test]
fn a_run_ends_by_itself_and_what_a_fleet_cannot_do_is_said() {
    let desk = Desk::new();
    assert_eq!(desk.json("run straight.csv --fleet --driver brake")["vehicles"][0]["ending"], "stopped");
    let refused = [
        ("coaster --fleet", "on a road"),
        ("transfer --fleet", "route"),
        ("--threads 2", "--fleet"),
        ("--fleet --record a", "--record"),
        ("--fleet --hz 1", "--hz"),
    ];
    for (line, words) in refused {
        let output = desk.run(&format!("run {line}"));
        let said = String::from_utf8_lossy(&output.stderr);
        assert!(output.status.code() == Some(2) && said.contains(words), "{line}: {said}");
    }
}
