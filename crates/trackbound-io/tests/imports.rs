//! Curves from Godot, Blender and NoLimits 2's elements.

use std::f64::consts::TAU;
use std::path::PathBuf;

use trackbound::glam::{DVec3, dvec3};
use trackbound::track::{Kind, Track};
use trackbound_io::{Document, Error};

fn file(name: &str) -> PathBuf {
    [env!("CARGO_MANIFEST_DIR"), "tests/files", name].iter().collect()
}

fn text(name: &str) -> String {
    std::fs::read_to_string(file(name)).unwrap()
}

/// The tracks of some text, as if it were beside the test files.
fn tracks(name: &str, text: &str) -> Result<Vec<Track>, Error> {
    Ok(Document::parse(file(name), text)?.build()?.tracks.tracks().to_vec())
}

fn names(tracks: &[Track]) -> Vec<&str> {
    tracks.iter().map(Track::name).collect()
}

#[track_caller]
fn assert_at(found: DVec3, expected: [f64; 3]) {
    assert!(found.abs_diff_eq(expected.into(), 1e-3), "{found}, and not {expected:?}");
}

#[test]
fn godot_paths_are_where_their_nodes_and_parents_put_them() {
    let park = tracks("park.tscn", &text("park.tscn")).unwrap();
    assert_eq!(names(&park), ["Rail A", "Rail B", "Ring"]);
    assert_at(park[0].position(30.0), [-30.0, 5.0, 0.0]);
    assert_at(park[1].position(0.0), [0.0, 5.0, -20.0]);
    assert_at(park[1].position(30.0), [0.0, 5.0, -50.0]);
    assert!(park[2].is_closed() && !park[0].is_closed() && (park[2].length() / (TAU * 50.0) - 1.0).abs() < 3e-4);
    assert_at(park[2].position(0.0), [50.0, 5.0, 0.0]);
}

#[test]
fn a_path_whose_parent_has_vanished_is_put_under_the_root_and_warned_of() {
    let document =
        Document::parse(file("park.tscn"), &text("park.tscn").replacen("parent=\"Rails", "parent=\"Rails/Inner", 1))
            .unwrap();
    assert_at(document.build().unwrap().tracks.tracks()[0].position(3.0), [0.0, 5.0, -3.0]);
    assert_eq!(document.warnings().map(Error::line).collect::<Vec<_>>(), [Some(24)]);
}

/// Along −Z, a right-handed turn about the tangent lowers the right edge.
#[test]
fn godots_tilt_is_right_handed_and_linear() {
    let rail = &tracks("park.tscn", &text("park.tscn")).unwrap()[1];
    for distance in (0..=300).map(|step| f64::from(step) / 10.0) {
        let up = rail.frame(distance).up;
        assert!((up.x.atan2(up.y).to_degrees() - 3.0 * distance).abs() < 0.35, "{up} at {distance} m");
    }
}

/// It climbs at 45° and then turns, in one plane, to run level along +X. That is a quarter turn about its first up.
#[test]
fn no_tilt_is_not_level_in_godot_unless_that_is_asked_for() {
    let last_up = |tracks: Vec<Track>| tracks[0].frame(tracks[0].length()).up;
    let turning =
        text("climb3.tscn").replace("0, 0, 0, 0, 0, 0, 0, 30, -30, -20", "0, 0, 0, 0, 10, -10, 0, 30, -30, -20");
    let half = 0.5_f64.sqrt();
    assert_at(
        last_up(tracks("climb.tscn", &turning.replace("60, 30, -60", "60, 60, -60")).unwrap()),
        [0.0, half, half],
    );
    assert_at(last_up(tracks("a.toml", "[[track]]\nfile = 'climb3.tscn'\nroll = 'level'").unwrap()), [0.0, 1.0, 0.0]);
    assert_at(last_up(tracks("a.toml", "[[track]]\nfile = 'park.tscn'\nbanked = false").unwrap()), [0.0, 1.0, 0.0]);
}

#[test]
fn a_godot_curve_that_starts_upright_has_x_for_its_up() {
    let pole = text("ring.tres").replace("closed = true", "");
    let pole = pole.replace("0, 0, 27.614, 0, 0, -27.614, 50", "0, 0, 0, 0, 20, 0, 50");
    assert_at(tracks("pole.tres", &pole).unwrap()[0].frame(0.0).up, [1.0, 0.0, 0.0]);
}

#[test]
fn one_entry_imports_every_curve_or_those_that_it_names() {
    let scene = |keys: &str| tracks("a.toml", &format!("[[track]]\nfile = 'park.tscn'\n{keys}"));
    let rails = scene("name = 'park'\ncurve = 'Rail*'\nrail.tag = 'steel'\nposition = [0, 1, 0]\nscale = 2").unwrap();
    assert_eq!(names(&rails), ["park/Rail A", "park/Rail B"]);
    assert!(rails.iter().all(|rail| rail.kind() == Kind::Rail && rail.position(0.0).y == 11.0));
    assert_eq!(names(&scene("").unwrap()), ["Rail A", "Rail B", "Ring"]);
    assert_eq!(names(&scene("curve = 'Ring'").unwrap()), ["Ring"]);
    let slips = [scene("curve = 'Rign'"), scene("[[track]]\npoints = [[0, 0, 0], [9, 0, 0]]\nwidth = -1")];
    assert_eq!(slips.map(|slip| slip.unwrap_err().line()), [Some(3), Some(5)]);
    assert_eq!(Document::read_curves(file("wires.obj"), "Line").unwrap().scene().track.len(), 1);
}

#[test]
fn obj_edges_are_chained_in_any_order() {
    let wires = tracks("wires.obj", &text("wires.obj")).unwrap();
    assert_eq!(names(&wires), ["Square", "Line"]);
    assert!(wires[0].is_closed() && !wires[1].is_closed());
    assert_at(wires[0].position(0.25 * wires[0].length()), [100.0, 0.0, 0.0]);
    assert_at(wires[1].position(0.0), [0.0, 9.0, -50.0]);
    let bare = tracks("bare.obj", "v 0 0 0\nv 0 0 -40 1\nv 0 0 -70\n").unwrap();
    assert_at(bare[0].position(bare[0].length()), [0.0, 0.0, -70.0]);
}

#[test]
fn the_loose_edges_of_a_mesh_give_way_to_a_curve() {
    for name in ["stray.obj", "level.obj"] {
        let with_groups = text(name).replace("\no ", "\ng ");
        let with_materials = text(name).replace("s 0", "g Fence_Wood");
        for text in [text(name), with_groups, with_materials] {
            let document = Document::parse(name, &text).unwrap();
            let tracks = tracks(name, &text).unwrap();
            assert_eq!((tracks.len(), document.warnings().count()), (1, 1), "{text}");
            assert_at(tracks[0].position(tracks[0].length()), [10.0, 0.0, -60.0]);
        }
        let road = Document::read_curves(file(name), "Road").unwrap();
        assert_eq!((road.scene().track[0].points.len(), road.warnings().count()), (3, 0));
    }
    assert_eq!(Document::read_curves(file("stray.obj"), "Fence").unwrap().scene().track[0].points.len(), 2);
}

#[test]
fn a_fork_refuses_an_obj_only_if_its_object_is_chosen() {
    let forked = text("wires.obj").replace("l 3 2", "l 1 2");
    let read = |name| Document::from_bytes("a.obj", forked.as_bytes(), Some(name), |_| unreachable!());
    assert_eq!(read("Line").unwrap().scene().track.len(), 1);
    assert!(read("Square").unwrap_err().cause().contains("forks"));
}

#[test]
fn an_obj_line_is_named_by_its_own_group_even_if_all_the_vertices_come_first() {
    let text = "v 0 0 0\nv 0 0 -9\nv 5 0 0\nv 5 0 -9\nv 6 0 0\ng Wall\nf 3 4 5\ng West\nl 1 2\n\
        v 9 0 0\nv 9 0 -9\ng East\nl 6 7";
    assert_eq!(names(&tracks("a.obj", text).unwrap()), ["West", "East"]);
}

#[test]
fn a_model_that_is_smaller_than_a_road_is_wide_keeps_its_shape() {
    let vertex = |step: u8| (TAU * f64::from(step) / 24.0).sin_cos();
    let oval: String = (0..24).map(vertex).map(|(sin, cos)| format!("v {} 0 {}\n", 0.5 * cos, 0.1 * sin)).collect();
    assert!((tracks("oval.obj", &oval).unwrap()[0].length() - 2.101).abs() < 0.005);
}

#[test]
fn an_element_is_a_b_spline_between_its_strict_vertices_and_rolls_by_length() {
    let hump = &tracks("hump.nl2elem", &text("hump.nl2elem")).unwrap()[0];
    assert!(hump.kind() == Kind::Coaster && !hump.is_closed());
    assert_at(hump.position(30.0), [0.0, 0.0, -30.0]);
    assert_at(hump.position(15.0 + 0.5 * hump.length()), [0.0, 4.0, -60.0]);
    assert_at(hump.frame(0.25 * hump.length()).up, dvec3(1.0, 1.0, 0.0).normalize().into());
}

#[test]
fn a_file_is_known_by_its_text_whatever_it_is_called() {
    for name in ["ring.tres", "wires.obj", "hump.nl2elem", "hill.csv"] {
        let length = tracks(name, &text(name)).unwrap()[0].length();
        for other in ["track", "track.txt", "track.csv", "track.OBJ", "track.toml"] {
            assert_eq!(
                tracks(other, &text(name)).map(|tracks| tracks[0].length()).ok(),
                Some(length),
                "{name} as {other}"
            );
        }
    }
}

#[test]
fn a_fault_is_blamed_on_its_line() {
    let deep_tags = "<a>".repeat(100);
    let deep_brackets = format!("closed = {}", "[".repeat(100));
    let faults = [
        ("ring.tres", "50, 0, 0, 27", "50, nan, 0, 27", 6, "not a finite number"),
        ("ring.tres", ", 0, 0, 50)", ")", 6, "9 numbers"),
        ("ring.tres", "(0, 0, 0, 0)", "(0)", 6, "4 points, and 1 tilts"),
        ("ring.tres", "}", "", 5, "never closed"),
        ("ring.tres", "Curve3D", "Curve2D", 1, "no Curve3D"),
        ("ring.tres", "closed = true", &deep_brackets, 4, "limit of 64"),
        ("park.tscn", "ring.tres", "gone.tres", 3, "not in the project"),
        ("park.tscn", "0, 5, 0)", "0, 5)", 19, "12 numbers"),
        ("wires.obj", "l 1 4", "l 1 9", 10, "no vertex \"9\""),
        ("wires.obj", "l 3 2", "l 1 2", 11, "forks at vertex 1"),
        ("wires.obj", "v 100 0 0", "v 100 0", 6, "three numbers"),
        ("wires.obj", "\nl ", "\nf ", 8, "three corners"),
        ("hump.nl2elem", "<y>8</y><z>-70</z>", "<z>-70</z>", 7, "no <y>"),
        ("hump.nl2elem", "-50", "far", 6, "not a number"),
        ("hump.nl2elem", "0.25", "25", 10, "range 0 to 1"),
        ("hump.nl2elem", "<ux>1</ux><uy>1</uy>", "<ux>0</ux><uy>0</uy>", 10, "zero or lies along"),
        ("hump.nl2elem", "</element></root>", "", 11, "cut short"),
        ("hump.nl2elem", "<element>", &deep_tags, 2, "limit of 64"),
    ];
    for (name, good, bad, line, cause) in faults {
        let error = tracks(name, &text(name).replace(good, bad)).unwrap_err();
        assert!(error.line() == Some(line) && error.cause().contains(cause), "{bad}: {error}");
    }
}

#[test]
fn obj_edges_that_each_have_their_own_vertices_are_one_line() {
    let edge = |index: u32| format!("v 0 0 -{index}0\nv 0 0 -{}0\nl -2 -1\n", index + 1);
    let document = Document::parse("line.obj", &(0..5).map(edge).collect::<String>()).unwrap();
    let lengths: Vec<f64> = document.build().unwrap().tracks.tracks().iter().map(|track| track.length()).collect();
    assert!(matches!(lengths[..], [length] if (length - 50.0).abs() < 1e-6), "{lengths:?}");
}
