//! The splines of Unity's scenes and prefabs, against closed forms.

use std::fs;
use std::path::Path;

use trackbound::curve::Knot;
use trackbound::glam::{DQuat, DVec3, dvec3};
use trackbound::scene::{Scene, TrackEntry};
use trackbound::track::Track;
use trackbound_io::{Document, OrientedKnot, points_of_knots};

/// A circle that turns right and is banked by 20°. Under its two transforms its radius is 40 m, and its centre is at (10, 3, 100).
const BOWL: &str = include_str!("files/bowl.prefab");
const HEADING: &str = "%YAML 1.1\n%TAG !u! tag:unity3d.com,2011:\n";
/// Four Bézier spans stray from their circle by this share of its radius.
const BEZIER_ERROR: f64 = 2.8e-4;

fn tracks(document: &Document) -> Vec<Track> {
    document.build().unwrap().tracks.tracks().to_vec()
}

/// Checks that a `track` is the bowl, with its `centre` in Unity's axes and this `radius`.
fn assert_is_bowl(track: &Track, centre: DVec3, radius: f64) {
    let centre = centre * dvec3(1.0, 1.0, -1.0);
    let (sin, cos) = 20_f64.to_radians().sin_cos();
    assert!(track.is_closed());
    for step in 0..100 {
        let frame = track.frame(track.length() * f64::from(step) / 100.0);
        let (inwards, distance) = (centre - frame.position).normalize_and_length();
        assert!((distance / radius - 1.0).abs() < BEZIER_ERROR, "{distance} m from the centre");
        assert!(frame.up.angle_between(DVec3::Y * cos + inwards * sin) < 0.1_f64.to_radians(), "{frame:?}");
        assert!(frame.right.dot(inwards) > 0.9, "the bowl turns left");
    }
}

/// An instance with this `id` of the prefab that has a `guid`. Each override is a target, a property and a value.
fn instance(id: i64, guid: &str, parent: i64, overrides: &[(i64, &str, &str)], removed: &str) -> String {
    let change = |(target, path, value): &(i64, &str, &str)| {
        format!(
            "    - target: {{fileID: {target}, guid: {guid}, type: 3}}\n      propertyPath: {path}\n      value: {value}\n"
        )
    };
    format!(
        "--- !u!1001 &{id}\nPrefabInstance:\n  m_Modification:\n    m_TransformParent: {{fileID: {parent}}}\n    \
         m_Modifications:\n{}    m_RemovedGameObjects: [{removed}]\n  m_SourcePrefab: {{fileID: 100100000, guid: {guid}, type: 3}}\n",
        overrides.iter().map(change).collect::<String>()
    )
}

/// Writes some prefabs into a project in a `folder`, each named for its id, and reads a `scene` there.
fn read_in_project(folder: &Path, prefabs: &[(&str, &str)], scene: &str) -> Result<Document, trackbound_io::Error> {
    for part in ["Assets/Prefabs", "Assets/Scenes"] {
        fs::create_dir_all(folder.join(part)).unwrap();
    }
    for (guid, text) in prefabs {
        fs::write(folder.join(format!("Assets/Prefabs/{guid}.prefab")), text).unwrap();
        fs::write(folder.join(format!("Assets/Prefabs/{guid}.prefab.meta")), format!("guid: {guid}\r\n")).unwrap();
    }
    fs::write(folder.join("Assets/Scenes/level.unity"), format!("{HEADING}{scene}")).unwrap();
    Document::read(folder.join("Assets/Scenes/level.unity"))
}

#[test]
fn a_spline_is_where_its_transforms_put_it_and_turns_the_same_way() {
    for name in ["bowl.prefab", "bowl.unity", "bowl.txt"] {
        let document = Document::parse(name, BOWL).unwrap();
        assert_eq!(document.curve_names().collect::<Vec<_>>(), ["Café bowl"]);
        assert_eq!(document.warnings().count(), 0);
        assert_is_bowl(&tracks(&document)[0], dvec3(10.0, 3.0, 100.0), 40.0);
    }
}

#[test]
fn the_first_versions_one_spline_is_read() {
    let (head, spline) = BOWL.split_once("  m_Spline:\n    m_Knots: []\n    m_Closed: 0\n  m_Splines:\n  -").unwrap();
    let document = Document::parse("old.prefab", &format!("{head}  m_Spline:\n   {spline}")).unwrap();
    assert_is_bowl(&tracks(&document)[0], dvec3(10.0, 3.0, 100.0), 40.0);
}

#[test]
fn a_roll_is_spread_evenly_over_its_span() {
    let forward = DVec3::NEG_Z;
    let up_at = |degrees: f64| DQuat::from_axis_angle(forward, degrees.to_radians()) * DVec3::Y;
    let knot = |metres: f64, degrees: f64| OrientedKnot {
        knot: Knot::smooth(forward * metres, forward * 30.0),
        up: up_at(degrees),
    };
    let mut entry = TrackEntry::default();
    entry.points = points_of_knots(&[knot(0.0, 0.0), knot(90.0, 120.0), knot(180.0, 30.0)], false).unwrap();
    let mut scene = Scene::default();
    scene.track.push(entry);
    let stage = scene.build().unwrap();
    for metres in (0..=360).map(|step| f64::from(step) / 2.0) {
        let degrees = if metres < 90.0 { metres * 120.0 / 90.0 } else { 210.0 - metres };
        let miss = stage.tracks.tracks()[0].frame(metres).up.angle_between(up_at(degrees)).to_degrees();
        assert!(miss < 0.5, "{miss}° at {metres} m");
    }
}

#[test]
fn straight_spans_with_sharp_corners_stay_level() {
    let corners = [dvec3(0.0, 0.0, 0.0), dvec3(0.0, 0.0, -200.0), dvec3(200.0, 0.0, -200.0), dvec3(200.0, 0.0, 0.0)];
    let knots = corners.map(|at| OrientedKnot { knot: Knot::smooth(at, DVec3::ZERO), up: DVec3::Y });
    for is_closed in [false, true] {
        let mut entry = TrackEntry::default();
        entry.points = points_of_knots(&knots, is_closed).unwrap();
        entry.closed = Some(is_closed);
        let mut scene = Scene::default();
        scene.track.push(entry);
        let stage = scene.build().unwrap();
        let track = &stage.tracks.tracks()[0];
        assert!((track.length() - if is_closed { 800.0 } else { 600.0 }).abs() < 25.0, "{} m", track.length());
        assert!((0..800).all(|metres| track.frame(metres.into()).up.y > 1.0 - 1e-9));
    }
}

#[test]
fn nested_prefabs_are_found_and_given_their_overrides() {
    let folder = tempfile::tempdir().unwrap();
    let variant =
        HEADING.to_owned() + &instance(700, "bowl", 0, &[(21, "m_LocalPosition.z", "0"), (20, "m_Name", "Inner")], "");
    let shrink = ["x", "y", "z"].map(|axis| format!("m_LocalScale.{axis}"));
    let shrink = shrink.each_ref().map(|path| (700 ^ 11, path.as_str(), "1"));
    let knots = "m_Splines.Array.data[0].m_Knots.Array";
    let cut = [
        (22, &*format!("{knots}.size"), "2"),
        (22, &*format!("{knots}.data[1].Position.y"), "4"),
        (22, &*format!("{knots}.data[3].Position.y"), "9"),
        (22, "m_Splines.Array.data[0].m_Closed", "0"),
        (20, "m_Name", "Cut"),
    ];
    let scene = [
        instance(1000, "variant", 0, &shrink, ""),
        // This one hangs from the root of the first, which the scene knows by a stripped transform.
        instance(2000, "bowl", 5, &[(11, "m_LocalPosition.y", "10")], ""),
        format!(
            "--- !u!4 &5 stripped\nTransform:\n  m_CorrespondingSourceObject: {{fileID: {}}}\n  m_PrefabInstance: {{fileID: 1000}}\n",
            700 ^ 11
        ),
        instance(3000, "bowl", 0, &[], "{fileID: 10}"),
        instance(4000, "bowl", 0, &cut, ""),
        instance(5000, "a model", 0, &[], ""),
    ];
    let document = read_in_project(folder.path(), &[("bowl", BOWL), ("variant", &variant)], &scene.concat()).unwrap();
    assert_eq!(document.curve_names().collect::<Vec<_>>(), ["Inner", "Café bowl", "Cut"]);
    assert_eq!((document.warnings().count(), document.paths().count()), (0, 3));
    let tracks = tracks(&document);
    assert_is_bowl(&tracks[0], dvec3(0.0, 3.0, 100.0), 20.0);
    assert_is_bowl(&tracks[1], dvec3(100.0, 13.0, 90.0), 40.0);
    assert!(tracks[2].position(tracks[2].length()).distance(dvec3(50.0, 11.0, -100.0)) < 1e-4);
}

#[test]
fn a_prefab_that_cannot_be_looked_for_is_not_passed_over_in_silence() {
    let scene = format!("{BOWL}{}", instance(1000, "elsewhere", 0, &[], ""));
    let document = Document::from_bytes("level.unity", scene.as_bytes(), None, |_| unreachable!()).unwrap();
    assert!(document.warnings().any(|warning| warning.cause().contains("cannot be found")));
}

#[test]
fn a_fault_is_named_with_its_line() {
    let faults = [
        ("z: 100}", "z: NaN}", 6, "m_LocalPosition.z: NaN is not a finite number"),
        ("x: -20\n", "x: -20,5\n", 23, "knot 0: Position.x"),
        ("m_Name: Park", "m_Name: [Park", 6, "flow sequence"),
        ("m_Name: Park", "m_Name: &a [*a]", 5, "alias"),
        ("  m_Name: Park", "<<<<<<< HEAD", 5, "merge conflict"),
        ("m_Father: {fileID: 0}", "m_Father: {fileID: 21}", 23, "its own parent"),
        ("dab5c7d4", "00000000", 1, "no Spline Container"),
    ];
    for (old, new, line, words) in faults {
        let error = Document::parse("bowl.prefab", &BOWL.replacen(old, new, 1)).unwrap_err();
        assert!(error.cause().contains(words) && error.line() == Some(line), "{new}: {error}");
    }
}

#[test]
fn prefabs_that_would_never_end_are_refused() {
    let folder = tempfile::tempdir().unwrap();
    let itself = HEADING.to_owned() + &instance(1, "itself", 0, &[], "");
    let endless = [(22, "m_Splines.Array.data[0].m_Knots.Array.size", "2000000000")];
    for (scene, words) in [(instance(2, "itself", 0, &[], ""), "nest"), (instance(2, "bowl", 0, &endless, ""), "limit")]
    {
        let error = read_in_project(folder.path(), &[("itself", &itself), ("bowl", BOWL)], &scene).unwrap_err();
        assert!(error.cause().contains(words), "{error}");
    }
}

#[test]
fn a_number_that_is_embedded_in_a_spline_is_named_as_left_out() {
    let data = "    m_Closed: 1\n    m_FloatData:\n      m_Data:\n      - Key: Width\n        Value:\n          m_DefaultValue: 9\n";
    let document = Document::parse("a.prefab", &BOWL.replace("    m_Closed: 1\n", data)).unwrap();
    assert_eq!(document.warnings().filter(|warning| warning.cause().contains("`Width`")).count(), 1);
}
