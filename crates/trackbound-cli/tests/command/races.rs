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
