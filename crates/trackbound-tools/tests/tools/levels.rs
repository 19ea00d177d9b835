//! Editing a scene that has a level.

use std::path::Path;
use std::sync::Arc;

use trackbound::scene::{Level, Solid};
use trackbound_tools::edit::{Draft, FileAction, Lineup};
use trackbound_tools::{Memory, Storage};

use crate::{Session, file, open};

const SCENE: &str = "
[[prop]]
kind = 'mesh'
file = 'floor.obj'

[[track]]
points = [[0, 1, 0], [0, 1, -100]]
";

/// An OBJ file of a floor at this `height`.
fn floor(height: f32) -> String {
    format!("v -50 {height} -150\nv -50 {height} 50\nv 50 {height} 50\nv 50 {height} -150\nf 1 2 3 4")
}

fn level(session: &Session) -> Arc<Level> {
    let Solid::Mesh(level) = &session.sim().props()[0].1.solid else { panic!("the prop is not a level") };
    level.clone()
}

#[test]
fn an_edit_keeps_the_level_and_a_change_to_its_file_loads_it_again() {
    let storage = Arc::new(Memory::default());
    storage.write(Path::new("a.toml"), SCENE.as_bytes()).unwrap();
    storage.write(Path::new("floor.obj"), floor(0.0).as_bytes()).unwrap();
    let mut session =
        Session::new(Draft::open(storage.clone(), Path::new("a.toml")).unwrap(), Lineup::default()).unwrap();
    let before = level(&session);
    session.edit(|text| text.set_number("track.0.width", 9.0)).unwrap();
    assert!(matches!(&session.stage().props[0].solid, Solid::Mesh(after) if Arc::ptr_eq(&before, after)));

    storage.write(Path::new("floor.obj"), floor(-3.0).as_bytes()).unwrap();
    assert!(session.reload_if_changed().unwrap().is_some());
    assert_eq!(level(&session).bounds()[0].y, -3.0);
}

#[test]
fn a_scene_that_is_saved_in_another_folder_still_finds_its_level() {
    let (folder, path) = file("a.toml", SCENE);
    std::fs::write(folder.path().join("floor.obj"), floor(0.0)).unwrap();
    let elsewhere = tempfile::tempdir().unwrap();
    let mut session = open(path);
    session.write(FileAction::SaveScene, &elsewhere.path().join("b.toml")).unwrap();
    assert_eq!(level(&open(elsewhere.path().join("b.toml"))), level(&session));

    let exported = elsewhere.path().join("c.glb");
    session.write(FileAction::Export, &exported).unwrap();
    let bare = open(exported);
    assert!(bare.racer().is_some() && level(&bare).bounds()[0].x == -50.0, "a bare level opens with a car on it");
}
