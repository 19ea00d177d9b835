//! Changing a scene, and its file.

use std::fs;
use std::time::{Duration, SystemTime};

use trackbound_play::{Errand, Game, Mode, Profile, Text};

use crate::{file, open};

pub const SCENE: &str = r#"# A road.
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

fn length(game: &Game) -> f64 {
    game.sim.tracks().tracks()[0].length()
}

#[test]
fn each_change_touches_only_its_own_text() {
    type Change = fn(&mut Text);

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
        let mut text: Text = SCENE.parse().unwrap();
        change(&mut text);
        assert_eq!(text.to_string(), SCENE.replace(old, new));
    }
}

#[test]
fn a_drag_is_one_step_of_the_history_and_is_saved_as_the_file_was_written() {
    let as_on_windows = |text: &str| format!("\u{feff}{}", text.replace('\n', "\r\n"));
    let (_folder, path) = file("road.toml", &as_on_windows(SCENE));
    let mut game = open(&path);
    for z in [-110.0, -150.0] {
        game.edit(|text| text.set_position("track.0.points.2", [0.0, 0.0, z]));
    }
    game.end_edit();
    game.edit(|text| text.set_number("track.0.width", -1.0));
    assert!(
        game.notice.as_ref().is_some_and(|(text, is_error)| *is_error && text.contains("line 5")),
        "{:?}",
        game.notice
    );
    for (is_forwards, expected) in [(false, 200.0), (true, 250.0)] {
        game.retrace(is_forwards);
        assert!((length(&game) - expected).abs() < 1e-6 && game.draft.is_unsaved() == is_forwards);
    }
    assert!(
        !game.run(Errand::SaveScene, &path.join("nowhere"))
            && game.run(Errand::SaveScene, &path)
            && !game.draft.is_unsaved()
    );
    assert_eq!(fs::read_to_string(&path).unwrap(), as_on_windows(&SCENE.replace("-100", "-150")));
}

#[test]
fn a_file_that_changes_is_reloaded_unless_it_is_broken_and_no_edit_is_lost() {
    let (_folder, path) = file("road.toml", SCENE);
    let mut game = open(&path);
    let mut stamp = SystemTime::now();
    let mut rewrite = |game: &mut Game, end: &str| {
        fs::write(&path, SCENE.replace("-100", end)).unwrap();
        stamp += Duration::from_secs(5);
        fs::File::options().write(true).open(&path).unwrap().set_modified(stamp).unwrap();
        game.watch_files();
        (length(game).round(), game.notice.clone().unwrap())
    };
    game.edit(|text| text.set_position("track.0.points.2", [0.0, 0.0, -150.0]));
    for broken in ["oops", "nan"] {
        assert!(
            matches!(rewrite(&mut game, broken), (250.0, (text, true)) if text.contains("line 11")),
            "{:?}",
            game.notice
        );
    }
    assert!(game.draft.is_overtaken());
    assert!(matches!(rewrite(&mut game, "-300"), (400.0, (_, false))) && !game.draft.is_overtaken());
    game.retrace(false);
    assert_eq!(length(&game).round(), 250.0);
}

#[test]
fn a_bare_track_is_edited_as_a_scene_and_its_own_file_is_never_replaced() {
    let table = "x,y,z\n0,0,0\n0,0,-100\n0,0,-200\n";
    let (folder, path) = file("line.csv", table);
    let mut game = open(&path);
    game.edit(|text| text.set_position("track.0.points.2", [0.0, 0.0, -260.0]));
    assert!(!game.run(Errand::SaveScene, &path) && !game.run(Errand::Export, &path));
    for errand in [Errand::Export, Errand::Report, Errand::SaveScene] {
        let path = game.suggested(errand);
        assert!(game.run(errand, &path) && fs::metadata(&path).unwrap().len() > 50, "{:?}", game.notice);
    }
    assert_eq!(
        (length(&open(folder.path().join("line.toml"))).round(), fs::read_to_string(&path).unwrap()),
        (260.0, table.to_owned())
    );
}

#[test]
fn a_name_of_another_kind_is_refused_and_an_export_says_what_it_leaves_out() {
    let (folder, path) = file("road.toml", &format!("{SCENE}\n[[prop]]\nkind = 'ground'\nposition = [0, -5, 0]\n"));
    let mut game = open(&path);
    let misnamed = folder.path().join("other.toml");
    assert!(!game.run(Errand::Report, &misnamed) && !misnamed.exists());
    assert!(game.run(Errand::Export, &folder.path().join("road.obj")));
    assert!(game.notice.as_ref().is_some_and(|(text, _)| text.contains("props")), "{:?}", game.notice);
}

/// With no losses, the speed on the flat is that of a fall from where the train's middle began.
#[test]
fn a_coasters_graphs_and_trains_follow_an_edit() {
    let mut game = open("friction");
    game.set_mode(Mode::Edit);
    for _ in 0..60 {
        game.tick();
    }
    let before = game.train().unwrap().speed();
    game.edit(|text| {
        text.set_number("gravity", 5.0);
        text.set_number("vehicle.0.set.friction", 0.01);
    });
    assert_eq!((game.train().unwrap().speed(), game.train().unwrap().settings().friction), (before, 0.01));
    let track = &game.sim.tracks().tracks()[0];
    let expected = (2.0 * 5.0 * (track.position(6.0).y - track.position(500.0).y)).sqrt();
    let [own, twin] = Profile::of(&game.stage).unwrap().speeds.map(|speeds| speeds.last().unwrap()[1]);
    assert!((twin - expected).abs() < 1e-3 && own < 0.9 * twin, "{own} and {twin} m/s, and not {expected}");
}

#[test]
fn a_trains_tuning_outlasts_an_edit() {
    let mut game = open("friction");
    game.tune("cars", 3.0.into());
    game.edit(|text| text.set_number("track.0.pieces.0.straight", 90.0));
    assert_eq!(
        (game.train().unwrap().settings().cars, game.unsaved()),
        (3, vec![Errand::SaveScene, Errand::SaveVehicle])
    );
}
