//! Built tracks against points that Godot 4.6.3 and 3.2.3 gave. The tests in `engine` store those.

use trackbound::glam::{DVec3, dvec3};
use trackbound::track::{Kind, Roll, Track};
use trackbound_io::{Document, Format};

use crate::answers::{ANSWERS, compare, parse, project};
use crate::engine::AWKWARD;

/// The files that no track can follow exactly, each with some words of its warning.
const DIFFERING: [(&str, &str); 7] = [
    ("ring3.tres", "a circuit must close"),
    ("curves/ring_kink4.tres", "a circuit must close"),
    ("curves/corners_closed.tres", "a circuit must close"),
    ("curves/oval_tilted_start.tres", "its end is turned by 28.6°"),
    ("curves/oval_slipped.tres", "its ends are 0.50 m apart"),
    ("curves/loop_no_up.tres", "flips over at the vertical"),
    ("stretched.tscn", "an uneven scale"),
];

fn read(version: u8, file: &str) -> Document {
    Document::read(project(version).join(file)).unwrap()
}

fn track(document: &Document) -> Track {
    document.build().unwrap().tracks.tracks()[0].clone()
}

fn warnings(document: &Document) -> String {
    document.warnings().map(|warning| format!("{warning}\n")).collect()
}

#[test]
fn every_curve_is_where_the_engine_has_it_or_a_warning_says_how_far_off_and_why() {
    for version in [3, 4] {
        let files = parse(&std::fs::read_to_string(project(version).join(ANSWERS)).unwrap());
        assert!(files.len() > 5);
        for (file, curves) in files {
            let path = project(version).join(&file);
            let cause = DIFFERING.iter().find(|differing| differing.0 == file).map(|differing| differing.1);
            // A rail keeps its corners, so it has no excuse but the curve's own.
            for outcome in compare(&path, Kind::Rail, &curves) {
                assert!(outcome.is_honest() && outcome.is_warned_of() == cause.is_some(), "{file}: {outcome:?}");
            }
            for outcome in compare(&path, Kind::Road, &curves) {
                assert!(outcome.is_honest(), "{file}, as a road: {outcome:?}");
            }
            let said = warnings(&read(version, &file));
            assert!(said.contains(cause.unwrap_or_default()), "{file}: {said}");
        }
    }
}

#[test]
fn instanced_scenes_carry_their_transforms_and_a_node_that_is_not_3d_drops_them() {
    let starts = [
        ("editable.tscn", dvec3(100.0, 20.0, 0.0)),
        ("under.tscn", dvec3(100.0, 0.0, 0.0)),
        ("placeless.tscn", DVec3::ZERO),
    ];
    for (file, start) in starts {
        let document = read(3, file);
        assert!(track(&document).position(0.0).distance(start) < 1e-9, "{file}");
        assert_eq!(warnings(&document), "");
    }
}

/// One that leans from its first step has its up against the lean, as `upright3.tres` does in the engine's answers.
#[test]
fn a_curve_of_godot_3_that_starts_straight_up_has_minus_z_for_its_up() {
    assert!(track(&read(3, "pole.tres")).frame(0.0).up.distance(DVec3::NEG_Z) < 1e-3);
}

#[test]
fn a_curve_with_no_up_vector_is_level() {
    let helix = track(&read(4, "curves/helix_noup4.tres"));
    for metre in 0..helix.length() as u32 {
        let frame = helix.frame(metre.into());
        assert!(frame.right.y.abs() < 1e-4 && frame.up.y > 0.9, "{frame:?}");
    }
}

#[test]
fn a_circuit_that_godot_leaves_twisted_closes_with_no_jolt() {
    for (version, file) in [(3, "ring3.tres"), (4, "curves/ring_kink4.tres"), (4, "curves/oval_tilted_start.tres")] {
        let ring = track(&read(version, file));
        let before = ring.frame(ring.length() - 0.5);
        let after = ring.frame(0.5);
        assert!(ring.is_closed() && before.up.dot(after.right).abs() < 2_f64.to_radians(), "{file}");
    }
}

/// An arc of radius 12 m in a right angle passes 12 (√2 − 1) = 4.97 m from the corner.
#[test]
fn a_rounded_corner_is_warned_of_by_how_far_it_moves_the_line() {
    let text = "[gd_resource type=\"Curve3D\" format=3]\n[resource]\n_data = {\"points\": PackedVector3Array(\
        0,0,0, 0,0,0, 0,0,0,  0,0,0, 0,0,0, 0,0,-90,  0,0,0, 0,0,0, 90,0,-90)}";
    let mut document = Document::parse("corner.tres", text).unwrap();
    document.scene_mut().track[0].corner_radius = Some(12.0);
    assert!(warnings(&document).contains("by up to 4.97 m"), "{}", warnings(&document));
    document.scene_mut().track[0].corner_radius = Some(0.0);
    assert_eq!(warnings(&document), "");
}

#[test]
fn a_coarse_bake_is_warned_of() {
    assert!(warnings(&read(4, "curves/helix_coarse.tres")).contains("`bake_interval` is 12"));
}

#[test]
fn what_a_scene_asks_to_change_is_no_difference() {
    let mut document = read(4, "curves/helix.tres");
    let entry = &mut document.scene_mut().track[0];
    entry.scale = Some(3.0);
    entry.position = Some(dvec3(5.0, 6.0, 7.0));
    assert_eq!(warnings(&document), "");
    document.scene_mut().track[0].set_roll(Roll::Level);
    assert_eq!(warnings(&document), "");
}

/// Reading follows the engine's own rules, as the tests above show, so it can stand in for the engine.
#[test]
fn what_is_written_has_its_frames_under_the_engines_rules_and_is_baked_finely_enough() {
    for written in Document::parse("a.toml", AWKWARD).unwrap().build().unwrap().tracks.tracks() {
        let bytes = Format::of("a.tres").unwrap().write(std::slice::from_ref(written)).unwrap();
        let mut document = Document::parse("a.tres", str::from_utf8(&bytes).unwrap()).unwrap();
        document.scene_mut().track[0].kind = Some(Kind::Rail);
        assert_eq!(warnings(&document), "", "{}", written.name());
        let back = track(&document);
        for step in 0..200 {
            let distance = written.length() * (f64::from(step) + 0.5) / 200.0;
            let angle = written.frame(distance).up.angle_between(back.frame(distance).up).to_degrees();
            assert!(angle < 0.5, "{} is {angle}° out at {distance} m", written.name());
        }
    }
}
