//! No output takes the place of somebody's work, and none leaves anything out in silence.

use std::collections::BTreeMap;

use crate::desk::Desk;

/// The name and the bytes of every file in the folder, hidden or not.
fn contents(desk: &Desk) -> BTreeMap<String, Vec<u8>> {
    let paths = desk.path().read_dir().unwrap().map(|entry| entry.unwrap().path());
    paths.map(|path| (path.file_name().unwrap().to_string_lossy().into_owned(), std::fs::read(path).unwrap())).collect()
}

/// Asserts that a command is refused for this `cause`, and changes nothing.
#[track_caller]
fn assert_harmless(desk: &Desk, line: &str, cause: &str) {
    let before = contents(desk);
    let refusal = desk.refusal(line);
    assert!(refusal.contains(cause), "{line}: {refusal}");
    assert!(contents(desk) == before, "{line}");
}

fn warnings(desk: &Desk, line: &str) -> String {
    String::from_utf8(desk.run(line).stderr).unwrap()
}

#[test]
fn a_flag_that_is_taken_for_a_switch_does_not_swallow_the_scene() {
    let desk = Desk::new();
    desk.json("new hill");
    for flag in ["--report", "--record", "--telemetry", "--animation"] {
        for more in ["", "--force"] {
            assert_harmless(&desk, &format!("run {flag} hill.toml {more}"), ".toml is for a scene");
        }
        assert_harmless(&desk, &format!("run {flag} straight.csv"), "straight.csv");
    }
}

#[test]
fn an_extension_of_another_kind_is_refused_and_an_unknown_one_is_not() {
    let desk = Desk::new();
    for output in
        ["--report a.CSV", "--telemetry a.html", "--telemetry a.nl2.csv", "--animation a.gltf", "--record a.glb"]
    {
        assert_harmless(&desk, &format!("run {output}"), "give a name that ends in");
    }
    desk.json("run --seconds 1 --telemetry a.txt --record best --report b.htm");
}

#[test]
fn a_run_replaces_its_own_files_and_no_others() {
    let desk = Desk::new();
    let outputs = [("telemetry", "a.csv"), ("report", "a.html"), ("record", "a.rec"), ("animation", "a.glb")];
    for (flag, name) in outputs {
        let line = format!("run --seconds 1 --{flag} {name}");
        desk.write(name, "<!doctype html>\n<title>My game · Trackbound</title>\ntime,x,y\n");
        assert_harmless(&desk, &line, "--force");
        desk.json(&format!("{line} --force"));
        desk.json(&line);
        // This is what `mktemp` leaves.
        desk.write(name, "");
        desk.json(&line);
    }
    desk.json("replay a.rec --telemetry a.csv");
    assert_harmless(&desk, "replay a.rec --telemetry loop.csv", "--force");
}

#[test]
fn one_kind_of_output_does_not_replace_another_that_shares_its_extension() {
    let desk = Desk::new();
    desk.json("run --seconds 1 --telemetry run.csv --animation run.glb --record run");
    desk.json("convert straight.csv line.csv");
    desk.json("convert straight.csv line.glb");
    for line in [
        "convert straight.csv run.csv",
        "convert straight.csv run.glb",
        "run --telemetry line.csv",
        "run --animation line.glb",
        "run --report run",
    ] {
        assert_harmless(&desk, line, "--force");
    }
}

#[test]
fn an_export_is_replaced_until_somebody_edits_it() {
    let desk = Desk::new();
    for name in ["a.csv", "a.nl2.csv", "a.nl2elem", "a.tres", "a.tscn", "a.obj", "a.glb"] {
        desk.json(&format!("convert loop.csv {name}"));
        desk.json(&format!("convert straight.csv {name}"));
        let mut bytes = contents(&desk).remove(name).unwrap();
        // One digit of a coordinate changes, or another program signs the model.
        let mark: &[u8] = if name == "a.glb" { b"Trackbound" } else { b"-500" };
        let at = bytes.windows(mark.len()).position(|window| window == mark).unwrap();
        bytes[at + 1] += 1;
        std::fs::write(desk.path().join(name), bytes).unwrap();
        assert_harmless(&desk, &format!("convert loop.csv {name}"), "--force");
        desk.json(&format!("convert loop.csv {name} --force"));
    }
}

#[test]
fn a_level_or_a_scene_is_replaced_only_by_force() {
    let desk = Desk::new();
    let oval = desk.take("check/oval.toml");
    desk.write("level.tscn", "[gd_scene format=3]\n\n[node name=\"Level\" type=\"Node3D\"]\n");
    assert_harmless(&desk, &format!("convert {oval} level.tscn"), "--force");
    desk.json(&format!("convert {oval} x.toml"));
    assert_harmless(&desk, &format!("convert {oval} x.toml"), "--force");
    assert_harmless(&desk, "new x", "--force");
    desk.json("new x --force");
    assert_harmless(&desk, &format!("convert {oval} {oval} --force"), "is an input");
}

#[cfg(target_os = "linux")]
#[test]
fn an_interrupted_run_leaves_nothing_behind() {
    use std::os::unix::process::ExitStatusExt;
    use std::process::Command;

    let desk = Desk::new();
    desk.json("run --seconds 1 --telemetry t.csv");
    let before = contents(&desk);
    for signal in [2, 15, 9] {
        let line = "run --seconds 50000 --count 20 --telemetry t.csv --record r.rec";
        let program = env!("CARGO_BIN_EXE_trackbound");
        let mut run = Command::new(program).current_dir(desk.path()).args(line.split(' ')).spawn().unwrap();
        let has_written = || {
            let open = std::fs::read_dir(format!("/proc/{}/fd", run.id())).unwrap().flatten().map(|file| file.path());
            let mut here = open.filter(|file| file.read_link().is_ok_and(|target| target.starts_with(desk.path())));
            here.any(|file| file.metadata().is_ok_and(|file| file.len() > 100_000))
        };
        while !has_written() {
            std::thread::sleep(std::time::Duration::from_millis(10));
        }
        Command::new("sh").args(["-c", &format!("kill -{signal} {}", run.id())]).status().unwrap();
        assert_eq!(run.wait().unwrap().signal(), Some(signal));
        assert!(contents(&desk) == before, "after signal {signal}");
    }
}

#[test]
fn an_export_writes_the_props_or_says_that_it_does_not_and_names_all_else_that_it_leaves_out() {
    let desk = Desk::new();
    let scene = desk.take("check/zone-off-road.toml");
    let said = warnings(&desk, &format!("convert {scene} x.glb"));
    assert!(said.contains("zones") && said.contains("vehicles") && !said.contains("props"), "{said}");
    let model = String::from_utf8_lossy(&contents(&desk)["x.glb"]).into_owned();
    assert!(model.contains("\"translation\":[30.0,2.0,-100.0]"), "the box is where it was put");
    assert!(warnings(&desk, &format!("convert {scene} x.csv")).contains("props"));

    let cases = [
        ("convert coaster a.tscn", vec!["ride sections", "the heartline's height", "the names of places"]),
        ("convert skate-park a.obj", vec!["junctions", "the settings of rails"]),
        ("convert proving-ground a.glb", vec!["how props move", "the grip and the magnets of props"]),
        ("convert coaster a.toml", vec!["comments"]),
        ("run dunes --seconds 1 --animation b.glb", vec!["the movement of waves"]),
    ];
    for (line, omissions) in cases {
        let said = warnings(&desk, line);
        assert!(omissions.iter().all(|omission| said.contains(omission)), "{line}: {said}");
    }
    assert_eq!(warnings(&desk, "convert straight.csv b.csv"), "");
}

#[test]
fn a_scene_is_written_as_a_person_would_write_it() {
    let desk = Desk::new();
    let pieces = "pieces = [\n  { straight = 200 },\n  { turn = 180, radius = 60 },\n  { straight = 260 },\n  { close = 45 },\n]\n";
    desk.json(&format!("convert {} x.toml", desk.take("check/oval.toml")));
    assert_eq!(desk.read("x.toml"), format!("format = 1\nname = \"oval\"\n\n[[track]]\n{pieces}"));

    desk.json(&format!("convert {} y.toml", desk.take("check/gates.toml")));
    assert!(desk.read("y.toml").contains("\n[race]\nlaps = 1\ngates = [\n"), "{}", desk.read("y.toml"));
    for (name, _) in trackbound_io::BUILT_IN {
        desk.json(&format!("convert {name} z.toml --force"));
        let hash = |file: &str| desk.json(&format!("run {file} --seconds 2"))["hash"].clone();
        assert!(!desk.read("z.toml").contains("[]") && hash("z.toml") == hash(name), "{name}");
    }
}

#[test]
#[cfg(target_os = "linux")]
fn if_one_output_cannot_be_written_no_other_is_left() {
    assert_harmless(&Desk::new(), "run --seconds 1 --telemetry t.csv --report /dev/full", "No space");
}
