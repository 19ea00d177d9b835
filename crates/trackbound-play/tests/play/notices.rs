//! What the user is told.

use trackbound_play::Notice;
use trackbound_tools::edit::{FileAction, Session};

use crate::{SCENE, file, open};

#[test]
fn an_error_stays_on_the_screen_until_the_scene_changes() {
    let (_folder, path) = file("road.toml", SCENE);
    let mut game = open(&path);
    game.attempt(|session| session.edit(|text| text.set_number("track.0.width", -1.0)));
    game.attempt(Session::end_edit);
    game.attempt(Session::tick);
    assert!(
        matches!(&game.notice, Some(Notice { text, is_error: true }) if text.contains("line 5")),
        "{:?}",
        game.notice
    );
    game.attempt(|session| session.edit(|text| text.set_number("track.0.width", 9.0)));
    assert_eq!(game.notice, None);
}

#[test]
fn an_export_says_what_it_leaves_out() {
    let (folder, path) = file("road.toml", &format!("{SCENE}\n[[prop]]\nkind = 'ground'\nposition = [0, -5, 0]\n"));
    let mut game = open(&path);
    assert!(game.write_file(FileAction::Export, &folder.path().join("road.obj")));
    assert!(
        matches!(&game.notice, Some(Notice { text, is_error: false }) if text.contains("props")),
        "{:?}",
        game.notice
    );
}
