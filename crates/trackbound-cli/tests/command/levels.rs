//! A mesh prop in each command.

use serde_json::{Value, json};

use crate::desk::Desk;

const LEVEL: &str = "
[[prop]]
kind = 'mesh'
file = 'level.glb'
surfaces = { 'Grass*' = { grip = 0.6, tag = 'grass' }, Sky = { solid = false } }
";
/// The height of the `grip` car's centre of mass at rest, in metres.
const RIDE_HEIGHT: f64 = 0.35;

/// A folder with `level.glb` in it.
fn desk() -> Desk {
    let desk = Desk::new();
    desk.json(&format!("convert {} level.glb", desk.take("levels/park.toml")));
    desk
}

#[test]
fn a_car_rests_on_a_level_that_has_been_turned_scaled_and_moved() {
    let desk = desk();
    // The ramp's middle is at (35, 1.5, −10). Doubled, turned half round and lifted, it is at (−70, 13, 20).
    let keys = "scale = 2\nrotation = { heading = 180 }\nposition = [0, 10, 0]";
    desk.write("a.toml", &format!("{LEVEL}{keys}\n[[vehicle]]\nposition = [-70, 13.6, 20]\ndriver = 'brake'"));
    let run = desk.telemetry("run a.toml --seconds 3");
    let [y, z] = ["y", "z"].map(|column| *run[column].last().unwrap());
    let slope = 0.15_f64;
    let expected = 10.0 + slope * z + RIDE_HEIGHT * slope.hypot(1.0);
    assert!((y - expected).abs() < 0.01, "it rests at {y} m, and not at {expected} m");
}

#[test]
fn a_bare_level_gets_a_car_that_stands_on_it() {
    let run = desk().telemetry("run level.glb --seconds 2 --scale 3 --driver brake");
    assert!((run["y"].last().unwrap() - RIDE_HEIGHT).abs() < 0.01, "{:?}", run["y"].last());
}

#[test]
fn info_lists_each_surface_with_its_triangles() {
    let desk = desk();
    desk.write("a.toml", LEVEL);
    let level = &desk.json("info a.toml")["levels"][0];
    let grass = json!({ "name": "GrassShort", "triangles": 2, "grip": 0.6, "rolling_drag": 0.0, "magnet": false, "tag": "grass" });
    assert_eq!(
        [&level["triangles"], &level["max"], &level["surfaces"][0]],
        [&json!(6), &json!([60.0, 3.0, 30.0]), &grass]
    );
}

#[test]
fn a_recording_replays_with_its_levels_file_gone() {
    let desk = desk();
    let second = "[[prop]]\nkind = 'mesh'\nfile = 'level.glb'\nposition = [0, 0, -120]\n";
    let car = "[[vehicle]]\nposition = [-5, 0.4, 0]\nscript = [{ at = 0, throttle = 1 }]";
    desk.write("a.toml", &format!("{LEVEL}{second}{car}"));
    let run = desk.json("run a.toml --seconds 4 --record a.rec");
    std::fs::remove_file(desk.path().join("level.glb")).unwrap();
    let replay = desk.json("replay a.rec");
    assert!(run["hash"].is_string() && replay["hash"] == run["hash"], "{run} {replay}");
}

#[test]
fn a_levels_file_is_never_written_over() {
    let desk = desk();
    desk.write("a.toml", LEVEL);
    assert!(desk.refusal("convert a.toml level.glb --force").contains("it is an input"));
}

#[test]
fn the_report_maps_a_level() {
    let desk = desk();
    desk.write("a.toml", LEVEL);
    desk.json("run a.toml --seconds 1 --report a.html");
    let page = desk.read("a.html");
    let data = &page[page.find("\"terrain\":").unwrap() + "\"terrain\":".len()..];
    let terrain: Value = serde_json::Deserializer::from_str(data).into_iter().next().unwrap().unwrap();
    let tiles = terrain["tiles"].as_array().unwrap();
    let area = tiles.len() as f64 * terrain["side"].as_f64().unwrap().powi(2);
    assert!((area / (120.0 * 120.0) - 1.0).abs() < 0.02, "the tiles cover {area} m²");
    assert_ne!(tiles[0][1], tiles[tiles.len() - 1][1], "grass and asphalt have one colour");
}

#[test]
fn check_finds_ground_and_walls_on_a_road_and_passes_a_bridge() {
    let desk = desk();
    let kinds_and_places = |keys: &str, x: u32| {
        desk.write("a.toml", &format!("{LEVEL}{keys}\n[[track]]\nwidth = 6\npoints = [[{x}, 0, 25], [{x}, 0, -60]]"));
        let faults = desk.faults("a.toml").into_iter().filter(|fault| fault["message"].to_string().contains("(mesh)"));
        let brief = |fault: Value| (fault["kind"].as_str().unwrap().to_owned(), fault["distance"].as_f64().unwrap());
        faults.map(brief).collect::<Vec<_>>()
    };
    assert_eq!(kinds_and_places("", 10), [], "the level is flush with the road");
    assert_eq!(kinds_and_places("position = [0, 4, 0]", 10), [], "the level is over the headroom");
    // The ramp starts 25 m along the road. Stood on end, the level is a wall there.
    for (keys, x, kind) in [("", 35, "underground"), ("rotation = { pitch = 90 }", 10, "obstacle")] {
        let found = kinds_and_places(keys, x);
        assert!(found.len() == 1 && found[0].0 == kind && (found[0].1 - 25.0).abs() < 1.5, "{found:?}");
    }
}

#[test]
fn eight_cars_finish_three_laps_of_the_village() {
    for hz in [30, 60, 120, 240] {
        let run = Desk::new().json(&format!("run village --hz {hz}"));
        let vehicles = run["vehicles"].as_array().unwrap();
        assert_eq!(vehicles.len(), 8);
        for vehicle in vehicles {
            assert_eq!([&vehicle["laps"], &vehicle["respawns"]], [&json!(3), &json!(0)], "{vehicle} at {hz} Hz");
        }
    }
}

#[test]
fn a_guide_that_misses_its_level_is_a_fault_and_its_car_waits() {
    let desk = Desk::new();
    let scene = "[[prop]]\nkind = 'ground'\n[[track]]\nkind = 'guide'\npoints = [[0, 4, 0], [0, 4, -100]]\n[[vehicle]]";
    desk.write("a.toml", scene);
    let kinds: Vec<Value> = desk.faults("a.toml").iter().map(|fault| fault["kind"].clone()).collect();
    assert_eq!(kinds, ["no_ground"]);
    assert!(desk.telemetry("run a.toml --seconds 20")["y"].iter().all(|&y| y > 4.0));
}

#[test]
fn a_rotation_that_is_a_list_gets_a_warning() {
    let desk = desk();
    desk.write("a.toml", &format!("{LEVEL}rotation = [0, 90, 0]"));
    let said = String::from_utf8(desk.run("info a.toml").stderr).unwrap();
    assert!(said.contains("a.toml, line 6") && said.contains("heading = 90"), "{said}");
}
