//! `convert` and `new`, and what every command that writes must leave alone.

use crate::desk::Desk;

#[test]
fn a_track_drives_the_same_after_any_conversion() {
    let desk = Desk::new();
    let lap = |line: &str| desk.json(&format!("run {line}"))["vehicles"][0]["best_lap"].as_f64().unwrap();
    let expected = lap("inversion --width 16");
    for name in ["a.toml", "a.csv", "a.nl2.csv", "a.nl2elem", "a.tres", "a.TSCN"] {
        desk.json(&format!("convert inversion {name}"));
        let found = lap(&format!("{name} --vehicle grip --magnet --width 16 --start 5"));
        assert!((found / expected - 1.0).abs() < 0.005, "{name}: {found} s, and not {expected}");
    }
}

#[test]
fn convert_says_what_it_leaves_out_and_which_line_it_writes() {
    let desk = Desk::new();
    let warnings = String::from_utf8(desk.run("convert transfer a.csv").stderr).unwrap();
    assert!(["\"upper\" is written", "pipes", "the magnet"].iter().all(|words| warnings.contains(words)), "{warnings}");
    assert_eq!(desk.json("convert transfer a.csv --curve lower")["tracks"][0]["name"], "lower");
    assert!(desk.refusal("convert transfer a.csv --curve lowr").contains("\"lower\""));
    assert!(desk.refusal("convert transfer a.fbx").contains(".nl2elem"));
    assert!(desk.refusal("convert dunes a.csv").contains("no track"));

    desk.json("convert transfer both.obj");
    assert_eq!(desk.json("info both.obj")["tracks"].as_array().unwrap().len(), 2);
    assert_eq!(desk.json("info both.obj --curve low*")["tracks"].as_array().unwrap().len(), 1);
    let said = String::from_utf8(desk.run("convert coaster a.nl2elem").stdout).unwrap();
    assert!([said, desk.read("a.nl2elem")].iter().all(|text| text.contains("the heartline, 1.1 m above the rails")));
}

#[test]
fn an_imported_coaster_gets_its_lift_and_its_zones_from_a_scene() {
    let desk = Desk::new();
    desk.write("hill.csv", "x,y,z\n0,0,0\n0,2,-30\n0,20,-80\n0,2,-130\n0,0,-160\n");
    desk.json("convert hill.csv hill.nl2elem");
    let bare = "[[track]]\nfile = 'hill.nl2elem'\nzones = [{ from = 10, to = 'end - 10', tag = 'ride' }]\n";
    for (ride, ending) in [("", "stopped"), ("ride = [{ kind = 'lift', from = 0, to = 90, speed = 5 }]", "finished")] {
        desk.write("a.toml", &format!("{bare}{ride}\n[[vehicle]]\npreset = 'coaster'\nstart = 8"));
        assert_eq!(desk.json("run a.toml")["vehicles"][0]["ending"], ending);
    }
}

#[test]
fn a_converted_scene_still_finds_its_vehicle_file() {
    let desk = Desk::new();
    desk.json("new van --template vehicle");
    desk.write("a.toml", "[[track]]\nfile = 'straight.csv'\n[[vehicle]]\nfile = 'van.toml'");
    desk.json("convert a.toml b.toml");
    assert_eq!(desk.json("run b.toml")["hash"], desk.json("run a.toml")["hash"]);
    assert!(desk.read("b.toml").contains("file = \"van.toml\"") && !desk.read("b.toml").contains("straight.csv"));
}

#[test]
fn no_command_spoils_a_file_that_it_reads_or_cannot_finish() {
    let desk = Desk::new();
    desk.write("mine.toml", "[[track]]\nfile = 'straight.csv'");
    desk.write("old.csv", "old");
    let lines = [
        ("new mine", "already exists"),
        ("convert mine.toml straight.csv", "is an input"),
        ("check mine.toml --report ./mine.toml", "is an input"),
        ("run mine.toml --telemetry old.csv --report old.csv", "two flags"),
        ("run mine.toml --telemetry old.csv --hz 1", "--hz"),
        ("run mine.toml --telemetry old.csv --report nowhere/a.html", "nowhere/a.html"),
        ("convert dunes old.csv", "no track"),
    ];
    let files = || ["mine.toml", "straight.csv", "old.csv"].map(|name| desk.read(name));
    let before = files();
    for (line, cause) in lines {
        assert!(desk.refusal(line).contains(cause) && files() == before, "{line}");
    }
}

#[test]
fn a_table_that_seems_to_have_z_up_is_refused_until_the_flag_is_given() {
    let desk = Desk::new();
    desk.write("map.csv", "x,y,z\n0,0,0\n0,400,0\n130,800,3\n");
    for line in ["info map.csv", "check map.csv", "run map.csv", "convert map.csv map.toml"] {
        let output = desk.run(line);
        let message = String::from_utf8(output.stderr).unwrap();
        assert!(output.status.code() == Some(2) && message.contains("--up z"), "{line}: {message}");
    }
    let climb = |axis: &str| desk.json(&format!("info map.csv --up {axis}"))["tracks"][0]["climb"].as_f64().unwrap();
    assert!(climb("z") < 4.0 && climb("y") > 799.0);
}
