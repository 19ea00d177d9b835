//! Scenes that Godot could not open, or that would never end.

use trackbound_io::{Document, Error};

use crate::answers::project;
use crate::linking::{bar, folder_of};

/// The scene `{number}.tscn`, which instances the scene numbered `next` so many `times`.
fn instancing(number: usize, next: usize, times: usize) -> (String, String) {
    let mut text = format!(
        "[gd_scene format=3]\n[ext_resource type=\"PackedScene\" path=\"res://{next}.tscn\" id=\"1\"]\n\
         [sub_resource type=\"Curve3D\" id=\"1\"]\n{}[node name=\"Root\" type=\"Path3D\"]\ncurve = SubResource(\"1\")\n",
        bar(10)
    );
    for copy in 0..times {
        text += &format!("[node name=\"{copy}\" parent=\".\" instance=ExtResource(\"1\")]\n");
    }
    (format!("{number}.tscn"), text)
}

fn refusal(files: &[(String, String)]) -> Error {
    Document::read(folder_of(files).path().join("0.tscn")).map(drop).unwrap_err()
}

#[test]
fn a_scene_that_is_inside_itself_is_refused_at_the_node_that_puts_it_there() {
    let error = refusal(&[instancing(0, 1, 1), instancing(1, 0, 1)]);
    assert!(error.path().ends_with("1.tscn") && error.line() == Some(7), "{error}");
    assert!(error.cause().contains("res://0.tscn inside itself"), "{error}");
}

#[test]
fn scenes_that_multiply_or_nest_without_end_are_refused() {
    let chain = |count, times| (0..count).map(|number| instancing(number, number + 1, times)).collect::<Vec<_>>();
    for (files, limit) in [(chain(40, 10), "nodes"), (chain(5, 13), "curves"), (chain(100, 1), "scenes inside")] {
        let error = refusal(&files);
        assert!(error.cause().contains("limit") && error.cause().contains(limit), "{error}");
    }
}

#[test]
fn a_fault_in_a_scene_is_blamed_on_its_line() {
    let faults = [
        ("SubResource(\"bar\")", "SubResource(\"baz\")", 15, "no [sub_resource]"),
        ("ExtResource(\"island\")", "ExtResource(\"isle\")", 12, "no [ext_resource]"),
        (" parent=\"Deck/Rail\"", "", 17, "no `parent`"),
        ("point_count = 2", "closed = yes", 10, "true or false"),
    ];
    let path = project(4).join("inherited.tscn");
    let text = std::fs::read_to_string(&path).unwrap();
    for (good, bad, line, cause) in faults {
        let error = Document::parse(&path, &text.replace(good, bad)).unwrap_err();
        assert!(error.line() == Some(line) && error.cause().contains(cause), "{bad}: {error}");
    }
}

#[test]
fn no_number_in_a_scene_makes_it_panic_or_hang() {
    let mut random = fastrand::Rng::with_seed(1);
    let mut read = 0;
    for path in [project(4).join("inherited.tscn"), project(4).join("curves/bend.tres"), project(3).join("pole.tres")] {
        let text = std::fs::read_to_string(&path).unwrap();
        for _ in 0..60 {
            let mut parts: Vec<&str> = text.split(", ").collect();
            for _ in 0..3 {
                let index = random.usize(1..parts.len() - 1);
                parts[index] = random.choice(["0", "1e308", "-1e308", "1e-300", "1e30", "-7", "1e4"]).unwrap();
            }
            if let Ok(document) = Document::parse(&path, &parts.join(", ")) {
                assert!(document.warnings().all(|warning| !warning.cause().contains("NaN")));
                read += usize::from(document.build().is_ok());
            }
        }
    }
    assert!(read > 10, "only {read} were built");
}
