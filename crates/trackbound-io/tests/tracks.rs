//! Every way to draw a track in a scene file.

use std::f64::consts::TAU;

use trackbound::glam::{DVec3, dvec3};
use trackbound::track::{Kind, Network, Place, Side, Track};
use trackbound_io::{Document, Error};

fn build(text: &str) -> Result<Network, Error> {
    Ok(Document::parse("scene.toml", text)?.build()?.tracks)
}

fn track(keys: &str) -> Track {
    build(&format!("[[track]]\n{keys}")).unwrap_or_else(|error| panic!("{error}")).tracks()[0].clone()
}

#[test]
fn a_points_keys_choose_its_line() {
    let corner = "points = [[0, 0, 0], [0, 0, -30], [40, 0, -30]]";
    assert!((track(&format!("kind = 'rail'\nline = 'polyline'\n{corner}")).length() - 70.0).abs() < 1e-9);
    assert!(track(&format!("degree = 2\n{corner}")).project(dvec3(10.0, 0.0, -22.5)).place.offset.abs() < 1e-4);
    let quarter = track(
        "degree = 2\nknots = [0, 0, 0, 5, 5, 5]\npoints = [[0, 0, 0], { at = [0, 0, -30], weight = 0.70710678 }, [30, 0, -30]]",
    );
    assert!((quarter.length() - TAU * 30.0 / 4.0).abs() < 1e-4);
    let bezier =
        track("up = 'z'\npoints = [{ at = [0, 0, 0], out = [0, 20, 20] }, { at = [0, 90, 0], in = [0, -20, 20] }]");
    assert!(bezier.position(0.5 * bezier.length()).abs_diff_eq(dvec3(0.0, 15.0, -45.0), 1e-4));
}

#[test]
fn pieces_take_degrees_scale_and_placement_and_keep_their_section() {
    let track = track(
        "scale = 2\nposition = [0, 50, 0]\nrotation = { heading = 90 }\nbarriers = [0, 2]\npieces = [
            { straight = 10, section = { inside = 4 } }, { straight = 10, name = 'pipe' },
            { straight = 10, section = 'flat' }, { roll = 90, length = 20, width = 10 }]",
    );
    let end = track.frame(100.0);
    let pipe = track.section(track.locate("pipe + 10").unwrap());
    assert!(end.position.abs_diff_eq(dvec3(100.0, 50.0, 0.0), 1e-9) && end.up.abs_diff_eq(DVec3::Z, 1e-9));
    assert!((pipe.width() - TAU * 8.0).abs() < 1e-9 && pipe.curl == TAU);
    assert!((track.section(60.0).width() - 12.0).abs() < 1e-9 && (track.section(100.0).width() - 20.0).abs() < 1e-9);
    assert_eq!([Side::Left, Side::Right].map(|side| track.barrier(80.0, side)), [0.0, 2.0]);
}

#[test]
fn a_branch_of_any_kind_lies_flat_on_a_banked_road_at_both_ends() {
    let main = "[[track]]\nname = 'main'\npieces = [{ turn = 60, radius = 600, bank = 20, rise = 30, ease = 60 }]\n";
    let links = "split = { track = 'main', at = 100, offset = -2 }\nmerge = { track = 'main', at = 'end - 100' }";
    let points = "points = [[-10, 12, -260], [50, 20, -380]]";
    let branches = [
        points.to_owned(),
        format!("{points}\nroll = 'transport'\ndesign_speed = 30"),
        format!("{points}\nline = 'polyline'\ncorner_radius = 80"),
        format!("{points}\nline = 'bspline'"),
        "points = [{ at = [0, 15, -320], out = [30, 0, -70] }]".to_owned(),
        "rotation = { bank = 10 }\npieces = [{ turn = -20, radius = 200 }, { close = 100 }]".to_owned(),
    ];
    for branch in branches {
        let tracks =
            build(&format!("{main}[[track]]\n{links}\n{branch}")).unwrap_or_else(|error| panic!("{branch}: {error}"));
        let [main, lane] = tracks.tracks() else { panic!() };
        let ends = [(0.0, Place::new(100.0, -2.0, 0.0)), (lane.length(), Place::new(main.length() - 100.0, 0.0, 0.0))];
        for (own, on_main) in ends.map(|(distance, place)| (lane.frame(distance), main.surface(place))) {
            assert!(own.matrix().abs_diff_eq(on_main.matrix(), 1e-4), "{branch}: {own:?}, {on_main:?}");
        }
        assert_eq!(tracks.junctions().len(), 2);
    }
}

#[test]
fn tracks_that_were_drawn_to_meet_take_a_junction() {
    let tracks = build(
        "[[track]]\nname = 'a'\nkind = 'rail'\npoints = [[0, 0, 0], [9, 0, 0]]
        [[track]]\nname = 'b'\nkind = 'coaster'\npoints = [[9, 0, 0], [30, 0, 0]]
        [[junction]]\nfrom = { track = 'a', at = 'end' }\nto = { track = 'b', at = 0 }",
    );
    let tracks = tracks.unwrap();
    assert!((tracks.junctions()[0].from.1 - 9.0).abs() < 1e-9 && tracks.tracks()[1].kind() == Kind::Coaster);
}

#[test]
fn a_fault_is_blamed_on_its_line_and_key() {
    let pieces = |piece: &str| format!("pieces = [{{ straight = 50, name = 'a' }},\n{piece}]");
    let points = |point: &str| format!("points = [{{ at = [0, 0, 0], name = 'a' }},\n{point}]");
    let key = |key: &str| format!("pieces = [{{ straight = 50 }}]\n{key}");
    let faults = [
        (pieces("{ radius = 9 }"), "needs one of: straight, turn"),
        (pieces("{ turn = 90 }"), "a turn needs a `radius`"),
        (pieces("{ turn = 90, loop = 9 }"), "already a `turn`"),
        (pieces("{ loop = 9, length = 9 }"), "takes no `length`"),
        (pieces("{ loop = -9 }"), "pieces[1].loop: -9 is outside"),
        (pieces("{ hill = nan, length = 9 }"), "pieces[1].hill: NaN"),
        (pieces("{ turn = 0, radius = 9 }"), "no angle"),
        (pieces("{ helix = 2000, radius = 900 }"), "limit of 1000 km"),
        (pieces("{ straight = 9, name = 'a' }"), "another piece has this name"),
        (pieces("{ straight = 9, section = { inside = 0 } }"), "pieces[1].section: 0 is outside"),
        (pieces("{ straight = 9, barriers = [1, 2, 3] }"), "two heights"),
        (points("{ at = [9, 0, 0], name = 'a' }"), "already taken"),
        (points("{ at = [9, 0, 0], weight = 0 }"), "points[1].weight: 0 is outside"),
        (points("{ at = [9, 0, 0], in = [nan, 0, 0] }"), "points[1].in: NaN"),
        (points("{ at = [9, 0, 0], bnak = 3 }"), "unknown key `bnak`"),
        (points("[9, 0]"), "three numbers"),
        (points("{ at = [9, 0, 0], weight = 2 }") + "\nline = 'polyline'", "no use for this"),
        (points("{ at = [9, 0, 0], up = [0, 1, 0] }") + "\nroll = 'level'", "only used if"),
        (key("closed = true"), "add one such as { close = 50 }"),
        (key("smooth = 1"), "this is for `points`"),
        (key("design_speed = -1"), "design_speed: -1 is outside"),
        (key("rotation = { pitch = inf }"), "rotation.pitch: inf"),
        (key("split = { track = 'main', at = 0 }"), "no earlier track named"),
        (key("zones = [{ from = 'pit', to = 9 }]"), "zones[0].from: there is no point or piece"),
        (key("zones = [{ from = 0, to = 9, offsets = [1, 2, 3] }]"), "expected two numbers"),
        ("pieces = [{ straight = 50 }]\n[[junction]]\nfrom = { track = 'track 1', at = 0 }\nto = { track = 'track 1', at = 50 }".to_owned(), "50.0 m apart"),
    ];
    for (keys, cause) in faults {
        let error = build(&format!("[[track]]\n{keys}")).err().unwrap_or_else(|| panic!("{keys} was built"));
        assert!(error.line() == Some(3) && error.cause().contains(cause), "{keys}: {error}");
    }
}
