//! Bad input ends with status 2 and a message that says where and why.

use crate::desk::Desk;

#[track_caller]
fn assert_refused(desk: &Desk, line: &str, words: &[&str]) {
    let output = desk.run(line);
    let message = String::from_utf8(output.stderr).unwrap();
    assert!(output.status.code() == Some(2) && output.stdout.is_empty(), "{line}: {}", output.status);
    assert!(words.iter().all(|word| message.contains(word)), "{line}: {message}");
}

#[test]
fn a_bad_file_is_named_with_its_line_and_the_cause() {
    let desk = Desk::new();
    desk.write("empty.csv", "");
    desk.write("nan.csv", "x,y,z\n0,0,0\n1,NaN,0\n");
    desk.write("broken.toml", "format = 1\n[[track]\n");
    desk.write("key.toml", "[[track]]\nfile = 'loop.csv'\ncolour = 'red'\n");
    for command in ["run", "info"] {
        assert_refused(&desk, &format!("{command} missing.csv"), &["missing.csv", "cannot read"]);
        assert_refused(&desk, &format!("{command} ."), &["cannot read"]);
        assert_refused(&desk, &format!("{command} empty.csv"), &["empty.csv, line 1", "is empty"]);
        assert_refused(&desk, &format!("{command} nan.csv --json"), &["nan.csv, line 3", "NaN"]);
        assert_refused(&desk, &format!("{command} broken.toml"), &["broken.toml, line 2"]);
        assert_refused(&desk, &format!("{command} key.toml"), &["key.toml, line 3", "unknown key `colour`"]);
    }
}

#[test]
fn a_bad_flag_is_named() {
    let desk = Desk::new();
    let flags = ["hz 0", "hz nan", "seconds -1", "laps 0", "width 0", "scale nan", "smooth -1", "start 501"];
    let more = ["offset inf", "drop nan", "speed 1e9", "count 9999", "vehicle tank", "driver me", "set mass=0"];
    for flag in flags.iter().chain(&more) {
        assert_refused(
            &desk,
            &format!("run straight.csv --{flag}"),
            &[&format!("--{}", flag.split(' ').next().unwrap())],
        );
    }
    assert_refused(&desk, "run --vehicle missing.toml", &["missing.toml", "cannot read"]);
    assert_refused(&desk, "info drift --set drift.angel=9", &["--set", "the nearest is \"angle\""]);
    assert_refused(&desk, "run --telemetry no/such/folder.csv", &["folder.csv", "cannot write"]);
}

#[test]
fn a_likely_slip_is_told_what_was_meant() {
    let desk = Desk::new();
    assert_refused(&desk, "report straight.csv", &["--report"]);
    desk.write("train.toml", "[[track]]\nkind = 'coaster'\nfile = 'straight.csv'\n[[vehicle]]\n");
    assert_refused(&desk, "run train.toml", &["preset = \"coaster\""]);
    for (from, to, is_odd) in [(60, 50, true), (120, 10, false), (5, 120, false)] {
        desk.write("zone.toml", &format!("[[track]]\nfile = 'loop.csv'\nzones = [{{ from = {from}, to = {to} }}]"));
        let output = desk.run("info zone.toml");
        assert!(output.status.success() && String::from_utf8(output.stderr).unwrap().contains("swap") == is_odd);
    }
}

#[test]
fn telemetry_never_overwrites_the_track() {
    let desk = Desk::new();
    let before = desk.read("straight.csv");
    assert_refused(&desk, "run straight.csv --telemetry ./straight.csv", &["would be lost"]);
    assert_eq!(desk.read("straight.csv"), before);
}

#[test]
fn a_name_cannot_send_commands_to_the_terminal() {
    let desk = Desk::new();
    desk.write("name.toml", "name = \"\\u001b[2J\"\n[[track]]\nname = \"\\u001b[2J\"\nfile = 'straight.csv'\n");
    desk.write("key.toml", "[[track]]\n\"\\u001b[2J\" = 1\n");
    for line in ["info name.toml", "run name.toml --seconds 0", "info key.toml"] {
        let output = desk.run(line);
        let said = [output.stdout, output.stderr].concat();
        assert!(!said.is_empty() && !said.contains(&0x1b), "{line}");
    }
}
