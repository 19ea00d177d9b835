//! Changing a scene, and its file.

use std::fs;
use std::sync::Arc;
use std::time::{Duration, SystemTime};

use trackbound::glam::dvec3;
use trackbound::track::TrackId;
use trackbound_tools::edit::{
    Draft, FileAction, Lineup, NEW_PIECES, RideProfile, STRETCH_TOOLS, SceneText, TableValue,
};
use trackbound_tools::{Error, Memory, Storage};

use crate::{FAST_STRAIGHT, Session, file, open};

const ROAD: TrackId = TrackId(0);

const SCENE: &str = r#"# A road.
format = 1

[[track]]
width   = 30.0  # wide
points = [
  # The start.
  [0, 0, 100],  # first
  { at = [0, 0, 0], bank = 0 },  # middle
  # The end.
  { at = [0, 0, -100] },
]
"#;

fn length(session: &Session) -> f64 {
    session.sim().tracks().tracks()[0].length()
}

#[test]
fn each_change_touches_only_its_own_text() {
    type Change = fn(&mut SceneText);

    let cases: [(Change, &str, &str); 7] = [
        (|text| text.set_position("track.0.points.0", [0.0, 2.5, 100.0]), "[0, 0, 100]", "[0, 2.5, 100]"),
        (|text| text.set_number("track.0.width", 8.0), "30.0", "8"),
        (|text| text.set_on_point("track.0.points.0", "bank", 5.0), "[0, 0, 100]", "{ at = [0, 0, 100], bank = 5 }"),
        (|text| text.set_on_point("track.0.points.2", "width", 9.0), "-100] }", "-100], width = 9 }"),
        (
            |text| text.insert("track.0.points", 2, "[1, 2, 3]".parse().unwrap()),
            "# middle\n",
            "# middle\n  [1, 2, 3],\n",
        ),
        (|text| text.remove("track.0.points", 2), "  { at = [0, 0, -100] },\n", ""),
        (
            |text| text.insert("track.0.zones", 9, "{ gap = true }".parse().unwrap()),
            "},\n]\n",
            "},\n]\nzones = [\n  { gap = true },\n]\n",
        ),
    ];
    for (change, old, new) in cases {
        let mut text: SceneText = SCENE.parse().unwrap();
        change(&mut text);
        assert_eq!(text.to_string(), SCENE.replace(old, new));
    }
}

#[test]
fn a_drag_is_one_step_of_the_history_and_is_saved_as_the_file_was_written() {
    let as_on_windows = |text: &str| format!("\u{feff}{}", text.replace('\n', "\r\n"));
    let (_folder, path) = file("road.toml", &as_on_windows(SCENE));
    let mut session = open(&path);
    for z in [-110.0, -150.0] {
        session.edit(|text| text.set_position("track.0.points.2", [0.0, 0.0, z])).unwrap();
    }
    session.end_edit().unwrap();
    let refusal = session.edit(|text| text.set_number("track.0.width", -1.0));
    assert!(matches!(&refusal, Err(Error::File(error)) if error.line() == Some(5)), "{refusal:?}");

    session.undo().unwrap();
    assert!((length(&session) - 200.0).abs() < 1e-6 && !session.draft().is_unsaved());
    session.redo().unwrap();
    assert!((length(&session) - 250.0).abs() < 1e-6 && session.draft().is_unsaved());

    assert!(session.write(FileAction::SaveScene, &path.join("nowhere.toml")).is_err());
    session.write(FileAction::SaveScene, &path).unwrap();
    assert!(!session.draft().is_unsaved());
    assert_eq!(fs::read_to_string(&path).unwrap(), as_on_windows(&SCENE.replace("-100", "-150")));
}

#[test]
fn a_file_that_changes_is_reloaded_unless_it_is_broken_and_no_edit_is_lost() {
    let (_folder, path) = file("road.toml", SCENE);
    let mut session = open(&path);
    let mut stamp = SystemTime::now();
    let mut rewrite = |end: &str| {
        fs::write(&path, SCENE.replace("-100", end)).unwrap();
        stamp += Duration::from_secs(5);
        fs::File::options().write(true).open(&path).unwrap().set_modified(stamp).unwrap();
    };
    session.edit(|text| text.set_position("track.0.points.2", [0.0, 0.0, -150.0])).unwrap();
    for broken in ["oops", "nan"] {
        rewrite(broken);
        let refusal = session.reload_if_changed();
        assert!(matches!(&refusal, Err(Error::File(error)) if error.line() == Some(11)), "{refusal:?}");
        assert_eq!(session.reload_if_changed().unwrap(), None, "the error is told only once");
        assert_eq!(length(&session).round(), 250.0);
    }
    assert!(session.draft().is_in_conflict());

    rewrite("-300");
    assert!(session.reload_if_changed().unwrap().unwrap().has_replaced_changes);
    assert!(length(&session).round() == 400.0 && !session.draft().is_in_conflict());
    session.undo().unwrap();
    assert_eq!(length(&session).round(), 250.0);
}

#[test]
fn a_scene_in_memory_follows_the_track_file_and_the_vehicle_file_beside_it() {
    let files = Arc::new(Memory::default());
    let write = |path: &str, text: &str| files.write(path.as_ref(), text.as_bytes()).unwrap();
    write("level/road.toml", "format = 1\n[[track]]\nfile = 'line.csv'\n");
    write("level/line.csv", "x,y,z\n0,0,0\n0,0,-100\n");
    write("car.toml", "format = 1\npreset = 'grip'\nmass = 800\n");
    let mut lineup = Lineup::default();
    lineup.vehicle = Some("car.toml".to_owned());
    let mut session = Session::new(Draft::open(files.clone(), "level/road.toml".as_ref()).unwrap(), lineup).unwrap();

    write("car.toml", "format = 1\npreset = 'grip'\nmass = 950\n");
    assert!(session.reload_if_changed().unwrap().is_some());
    assert_eq!(session.racer().unwrap().vehicle().settings().mass, 950.0);
    write("level/line.csv", "x,y,z\n0,0,0\n0,0,-180\n");
    assert!(session.reload_if_changed().unwrap().is_some());
    assert_eq!(length(&session).round(), 180.0);
    assert!(matches!(session.add_point_after(ROAD, 0), Err(Error::NotInText)));

    session.write(FileAction::SaveScene, "copy.toml".as_ref()).unwrap();
    assert_eq!(session.draft().text().word("track.0.file"), Some("level/line.csv"));
}

#[test]
fn a_bare_track_is_edited_as_a_scene_and_its_own_file_is_never_replaced() {
    let table = "x,y,z\n0,0,0\n0,0,-100\n0,0,-200\n";
    let (folder, path) = file("line.csv", table);
    let mut session = open(&path);
    session.edit(|text| text.set_position("track.0.points.2", [0.0, 0.0, -260.0])).unwrap();
    for action in [FileAction::SaveScene, FileAction::Export] {
        assert!(matches!(session.write(action, &path), Err(Error::IsOpen(_))));
    }
    for action in [FileAction::Export, FileAction::Report, FileAction::SaveScene] {
        let path = session.suggested_path(action.extensions()[0]);
        session.write(action, &path).unwrap();
        assert!(fs::metadata(&path).unwrap().len() > 50);
    }
    assert_eq!(length(&open(folder.path().join("line.toml"))).round(), 260.0);
    assert_eq!(fs::read_to_string(&path).unwrap(), table);
}

#[test]
fn a_name_of_another_kind_is_refused_and_an_export_says_what_it_leaves_out() {
    let (folder, path) = file("road.toml", &format!("{SCENE}\n[[prop]]\nkind = 'ground'\nposition = [0, -5, 0]\n"));
    let mut session = open(&path);
    let misnamed = folder.path().join("other.toml");
    assert!(session.write(FileAction::Report, &misnamed).is_err() && !misnamed.exists());
    let omissions = session.write(FileAction::Export, &folder.path().join("road.obj")).unwrap();
    assert!(omissions.iter().any(|omission| omission.contains("props")), "{omissions:?}");
}

/// The track is moved and doubled in size, so its points in the world are not the numbers in its text.
#[test]
fn points_are_dragged_and_added_in_the_world_and_written_in_the_tracks_own_frame() {
    let points = "points = [[0, 0.123456, 0], { at = [0, 0, -50], bank = 10 }, [0, 0, -100]]";
    let (_folder, path) =
        file("road.toml", &format!("format = 1\n[[track]]\nposition = [7, 0, 0]\nscale = 2\n{points}\n"));
    let mut session = open(&path);
    let position = |session: &Session, index: usize| session.track_entry(ROAD).unwrap().points[index].at;

    let first = session.world_points(ROAD)[0];
    assert!(first.distance(dvec3(7.0, 0.246912, 0.0)) < 1e-9);
    session.drag_point(ROAD, 0, first, first + dvec3(0.0, 0.0, 4.0042)).unwrap();
    assert_eq!(position(&session, 0), dvec3(0.0, 0.123456, 2.0));

    // The track now starts 4 m further back.
    assert_eq!(session.add_point_at(ROAD, 154.0).unwrap(), 2);
    assert!(position(&session, 2).distance(dvec3(0.0, 0.0, -75.0)) < 0.05, "{}", position(&session, 2));
    assert_eq!(session.draft().text().number("track.0.points.2.bank"), Some(5.0));

    assert_eq!(session.add_point_after(ROAD, 3).unwrap(), 4);
    assert!(position(&session, 4).distance(dvec3(0.0, 0.0, -125.0)) < 0.05);
}

#[test]
fn every_tool_lays_its_stretch_and_every_new_piece_builds() {
    for tool in STRETCH_TOOLS {
        let kind = format!("{:?}", tool.kind).to_lowercase();
        let (_folder, path) =
            file("a.toml", &format!("format = 1\n[[track]]\nkind = '{kind}'\npieces = [{{ straight = 200 }}]\n"));
        let mut session = open(&path);
        session.add_stretch(ROAD, tool, 50.0, 51.0).unwrap();
        assert!(!session.draft().is_unsaved(), "a click lays nothing");
        session.add_stretch(ROAD, tool, 60.4, 90.9).unwrap();
        let track = &session.stage().tracks.tracks()[0];
        let laid = match session.stage().sections.first() {
            Some((_, section)) => section.locate(track).unwrap(),
            None => track.zone_range(0).or(track.strip_range(0)).map(|range| (range.start, range.end)).unwrap(),
        };
        assert_eq!(laid, (60.0, 90.0), "{}", tool.name);
    }
    let (_folder, path) = file("ride.toml", FAST_STRAIGHT);
    for piece in NEW_PIECES {
        let mut session = open(&path);
        if piece.name == "level" {
            session.edit(|text| text.set_number("track.0.pieces.1.vertical.0.to", 3.0)).unwrap();
        }
        let before = length(&session);
        let end = session.draft().text().count("track.0.pieces");
        session.add_piece(ROAD, end, piece).unwrap_or_else(|error| panic!("{}: {error}", piece.name));
        assert!(length(&session) > before + 10.0, "{}", piece.name);

        let path = format!("track.0.pieces.{end}");
        for field in session.draft().text().fields(&path) {
            assert!(matches!(field.value, Some(TableValue::Word(_))) || !field.unit.is_empty(), "{field:?}");
            if field.value.is_none() {
                let given = session.edit(|text| text.set_number(&format!("{path}.{}", field.key), 5.0));
                given.unwrap_or_else(|error| panic!("{} of {}: {error}", field.key, piece.name));
            }
        }
    }
}

#[test]
fn an_aimed_piece_shows_its_aim_and_that_moves_its_end() {
    let mut session = open("looper");
    let fields = session.draft().text().fields("track.0.pieces.2");
    let shown: Vec<_> = fields.iter().map(|field| (field.label.as_str(), field.unit, field.is_solved)).collect();
    assert_eq!(shown, [("straight", "m", true), ("name", "", false), ("aim for height", "m", false)]);
    session.edit(|text| text.set_number(&format!("track.0.pieces.2.{}", fields[2].key), 55.0)).unwrap();
    let height = session.stage().tracks.tracks()[0].piece_ends(None)[2].position.y;
    assert!((height - 55.0).abs() < 0.01, "{height} m");
}

#[test]
fn a_piece_that_machinery_is_placed_by_says_so_when_it_is_deleted() {
    let text = "[[track]]\nkind = 'coaster'\npieces = [{ straight = 90, name = 'a' }, { straight = 30, name = 'b' }]\n\
                ride = [{ kind = 'trim', from = 'b', speed = 5 }]\n";
    let (_folder, path) = file("ride.toml", text);
    let mut session = open(&path);
    let error = session.remove_item("track.0.pieces", 1).unwrap_err();
    assert!(matches!(&error, trackbound_tools::Error::NameInUse { name, line: 4 } if name == "b"), "{error}");
    assert!(!session.draft().is_unsaved());
    session.remove_item("track.0.pieces", 0).unwrap();
}

#[test]
fn a_coasters_graphs_go_by_the_distance_along_its_track() {
    let session = open("looper");
    let track = &session.stage().tracks.tracks()[0];
    let samples = RideProfile::of(session.stage()).unwrap().train;
    assert!(samples[0].0 < 2.0 && samples[samples.len() - 1].0 > track.length() - 2.0);
    let fastest = samples.iter().max_by(|a, b| a.1.speed.total_cmp(&b.1.speed)).unwrap();
    let foot_of_drop = track.pieces()[4].to;
    assert!((fastest.0 - foot_of_drop).abs() < 5.0, "{} m, and not {foot_of_drop}", fastest.0);
}

#[test]
fn undo_takes_back_a_setting_of_a_train_that_is_tuned() {
    let mut session = open("friction");
    session.tune("cars", 3.0.into()).unwrap();
    let before = *session.train().unwrap().settings();
    session.set_on_trains("friction", 0.011).unwrap();
    session.end_edit().unwrap();
    session.undo().unwrap();
    assert_eq!(*session.train().unwrap().settings(), before);
    session.redo().unwrap();
    assert_eq!((session.train().unwrap().settings().friction, session.train().unwrap().settings().cars), (0.011, 3));
}

#[test]
fn an_import_warns_of_its_heartline_until_it_is_given_one() {
    let element = trackbound_tools::export(open("looper").stage(), "a.nl2elem".as_ref()).unwrap();
    let (_folder, path) = file("a.nl2elem", std::str::from_utf8(&element.bytes).unwrap());
    let mut session = open(&path);
    let is_warned = |session: &crate::Session| session.warnings().iter().any(|line| line.contains("a heartline of 0"));
    assert!(is_warned(&session), "{:?}", session.warnings());
    assert!(session.draft().text().fields("track.0").iter().any(|field| field.key == "heartline"));
    session.edit(|text| text.set_number("track.0.heartline", 1.1)).unwrap();
    assert!(!is_warned(&session));
}

/// With no losses, the speed on the flat is that of a fall from where the train's middle began.
#[test]
fn a_coasters_graphs_and_trains_follow_an_edit() {
    let mut session = open("friction");
    session.set_train_twins(true).unwrap();
    for _ in 0..60 {
        session.tick().unwrap();
    }
    let before = session.train().unwrap().speed();
    session.edit(|text| text.set_number("gravity", 5.0)).unwrap();
    session.set_on_trains("friction", 0.01).unwrap();
    assert_eq!((session.train().unwrap().speed(), session.train().unwrap().settings().friction), (before, 0.01));
    let track = &session.sim().tracks().tracks()[0];
    let expected = (2.0 * 5.0 * (track.position(6.0).y - track.position(500.0).y)).sqrt();
    let profile = RideProfile::of(session.stage()).unwrap();
    let [own, twin] = [profile.train, profile.lossless].map(|samples| samples.last().unwrap().1.speed);
    assert!((twin - expected).abs() < 1e-3 && own < 0.9 * twin, "{own} and {twin} m/s, and not {expected}");
}

#[test]
fn a_trains_tuning_outlasts_an_edit() {
    let mut session = open("friction");
    session.tune("cars", 3.0.into()).unwrap();
    session.edit(|text| text.set_number("track.0.pieces.0.straight", 90.0)).unwrap();
    assert_eq!(session.train().unwrap().settings().cars, 3);
    assert_eq!(session.unsaved(), [FileAction::SaveScene, FileAction::SaveVehicle]);
}
