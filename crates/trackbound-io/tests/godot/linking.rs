//! How the files that a scene links to are found, on the disk and in a game's store.

use std::collections::{BTreeMap, BTreeSet};
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use tempfile::TempDir;
use trackbound_io::{Document, Error};

use crate::answers::project;

/// The properties of a straight curve of this `length`.
pub fn bar(length: u32) -> String {
    format!("_data = {{\"points\": PackedVector3Array(0,0,0, 0,0,0, 0,0,0, 0,0,0, 0,0,0, 0,0,-{length})}}\n")
}

fn resource(length: u32, uid: &str) -> String {
    format!("[gd_resource type=\"Curve3D\" format=3 {uid}]\n[resource]\n{}", bar(length))
}

/// A scene of one path, whose curve is at this `link`.
fn level(link: &str) -> String {
    format!(
        "[gd_scene format=3]\n[ext_resource type=\"Curve3D\" {link} id=\"1\"]\n\
         [node name=\"Road\" type=\"Path3D\"]\ncurve = ExtResource(\"1\")\n"
    )
}

/// A scene with a curve of its own, under the node at `parent`, and an instance of the scene at `path`.
fn level_with(path: &str, parent: &str) -> String {
    format!(
        "[gd_scene format=3]\n[ext_resource type=\"PackedScene\" path=\"{path}\" id=\"1\"]\n\
         [sub_resource type=\"Curve3D\" id=\"1\"]\n{}[node name=\"Level\" type=\"Node3D\"]\n\
         [node name=\"Part\" parent=\".\" instance=ExtResource(\"1\")]\n\
         [node name=\"Mine\" type=\"Path3D\" parent=\"{parent}\"]\ncurve = SubResource(\"1\")\n",
        bar(10)
    )
}

/// A project on the disk that holds these files.
pub fn folder_of(files: &[(impl AsRef<Path>, String)]) -> TempDir {
    let folder = TempDir::new().unwrap();
    std::fs::write(folder.path().join("project.godot"), "config_version=5\n").unwrap();
    for (name, text) in files {
        let path = folder.path().join(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, text).unwrap();
    }
    folder
}

fn read(files: &[(&str, String)]) -> Result<Document, Error> {
    Document::read(folder_of(files).path().join(files[0].0))
}

/// Reads the first of the `files` as an asset server would, fetching in rounds. It also gives what was asked for in vain.
fn read_in_rounds(files: &[(&str, String)]) -> (Result<Document, Error>, BTreeSet<PathBuf>) {
    let stored: BTreeMap<&Path, &String> = files.iter().map(|(name, text)| (Path::new(name), text)).collect();
    let mut asked = BTreeSet::new();
    loop {
        let fetched = asked.clone();
        let result = Document::from_bytes(files[0].0, files[0].1.as_bytes(), None, |path| {
            asked.insert(path.to_owned());
            let text = stored.get(path).filter(|_| fetched.contains(path)).ok_or(ErrorKind::NotFound)?;
            Ok(text.as_bytes().to_vec())
        });
        if asked == fetched {
            asked.retain(|path| !stored.contains_key(path.as_path()));
            return (result, asked);
        }
    }
}

fn lengths(document: &Document) -> Vec<f64> {
    document.build().unwrap().tracks.tracks().iter().map(|track| track.length().round()).collect()
}

fn causes(document: &Document) -> Vec<&str> {
    document.warnings().map(Error::cause).collect()
}

#[test]
fn a_uid_is_preferred_to_a_path_and_to_a_namesake() {
    let scene = ("level.tscn", level("uid=\"uid://b1\" path=\"res://curves/road.tres\""));
    let moved = ("moved/road.tres", resource(384, "uid=\"uid://b1\""));
    let ignored = [("backup/.gdignore", String::new()), ("backup/road.tres", resource(5, "uid=\"uid://b1\""))];
    for namesake in ["road.tres", "curves/road.tres"] {
        for uid in ["", "uid=\"uid://c2\""] {
            let files = [&[scene.clone(), moved.clone(), (namesake, resource(78, uid))][..], &ignored].concat();
            let document = read(&files).unwrap();
            assert_eq!((lengths(&document), causes(&document)), (vec![384.0], vec![]));
        }
    }
}

#[test]
fn a_stale_uid_gives_way_to_the_path_on_the_disk_and_is_refused_in_a_store() {
    let scene = ("level.tscn", level("uid=\"uid://b1\" path=\"res://curves/road.tres\""));
    let files = [scene.clone(), ("curves/road.tres", resource(78, "uid=\"uid://c2\""))];
    let document = read(&files).unwrap();
    assert!(lengths(&document) == [78.0] && causes(&document)[0].contains("another uid"));
    assert!(read_in_rounds(&files).0.unwrap_err().cause().contains("another uid"));
    assert!(read(&[scene, ("road.tres", resource(78, ""))]).unwrap_err().cause().contains("namesake"));
}

#[test]
fn a_store_is_never_passed_over_for_the_disk() {
    let path = project(4).join("transforms.tscn");
    let bytes = std::fs::read(&path).unwrap();
    let error = Document::from_bytes(&path, &bytes, None, |_| Err(ErrorKind::NotFound.into())).unwrap_err();
    assert!(error.cause().contains("res://curves/bend.tres is not in the project"), "{error}");
    assert!(Document::from_bytes(&path, &bytes, None, |path| std::fs::read(path)).is_ok());
}

#[test]
fn a_store_that_fetches_in_rounds_finds_a_project_at_its_root_or_in_a_folder() {
    for (root, has_project_file) in [("", false), ("game/", false), ("game/", true)] {
        let names =
            ["levels/a.tscn", "parts/b.tscn", "curves/c.tres", "project.godot"].map(|name| format!("{root}{name}"));
        let texts = [
            level_with("res://parts/b.tscn", "."),
            level("path=\"res://curves/c.tres\""),
            resource(70, ""),
            String::new(),
        ];
        let files: Vec<_> =
            names.iter().map(String::as_str).zip(texts).take(3 + usize::from(has_project_file)).collect();
        let document = read_in_rounds(&files).0.unwrap();
        assert_eq!((lengths(&document), causes(&document)), (vec![10.0, 70.0], vec![]));
        let expected: BTreeSet<&Path> = names[..3].iter().map(Path::new).collect();
        assert_eq!(document.paths().collect::<BTreeSet<_>>(), expected);
    }
}

#[test]
fn a_store_is_asked_for_few_files_that_do_not_exist() {
    let names: Vec<String> = (0..100).map(|index| format!("curves/{index}.tres")).collect();
    let mut scene = "[gd_scene format=3]\n".to_owned();
    let mut nodes = "[node name=\"Level\" type=\"Node3D\"]\n".to_owned();
    for (index, name) in names.iter().enumerate() {
        scene += &format!("[ext_resource type=\"Curve3D\" path=\"res://{name}\" id={index}]\n");
        nodes += &format!("[node name=\"{index}\" type=\"Path3D\" parent=\".\"]\ncurve = ExtResource({index})\n");
    }
    let mut files = vec![("levels/one/a.tscn", scene + &nodes)];
    files.extend(names.iter().map(|name| (name.as_str(), resource(20, ""))));
    let (document, in_vain) = read_in_rounds(&files);
    assert!(lengths(&document.unwrap()).len() == 100 && in_vain.len() < 12, "{in_vain:?}");
}

#[test]
fn every_file_that_a_scene_needs_is_among_its_paths() {
    let document = Document::parse(project(4).join("a.toml"), "[[track]]\nfile = 'nested.tscn'").unwrap();
    let names: Vec<_> = document.paths().map(|path| path.strip_prefix(project(4)).unwrap()).collect();
    let expected = ["a.toml", "curves/bend.tres", "nested.tscn", "parts/island.tscn", "parts/pair.tscn"];
    assert_eq!(names, expected.map(Path::new));
}

#[test]
fn a_files_own_curves_are_read_whatever_becomes_of_the_scenes_that_it_instances() {
    let there_and_back = bar(9).replace("-9)", "-9, 0,0,0, 0,0,0, 0,0,0)");
    let patrol = level_with("res://tree.glb", ".").replace(&bar(10), &there_and_back);
    let cases = [
        ("res://tree.glb", ".", ""),
        ("res://tree.glb", "Part", ""),
        ("res://tree.glb", "Part/Branch", "may be out of place"),
        ("res://gone.tscn", ".", "res://gone.tscn is not in the project"),
        ("res://binary.scn", ".", "save it from Godot as .tres or .tscn"),
        ("res://broken.tscn", ".", "never closed"),
        ("res://no_curve.tscn", ".", "res://gone.tres is not in the project"),
        ("res://patrol.tscn", ".", "turns straight back"),
    ];
    for (path, parent, warning) in cases {
        let files = [
            ("a.tscn", level_with(path, parent)),
            ("binary.scn", "RSRC\0\0\0\0\u{4}".to_owned()),
            ("broken.tscn", "[gd_scene format=3]\n[node name=".to_owned()),
            ("no_curve.tscn", level("path=\"res://gone.tres\"")),
            ("patrol.tscn", patrol.clone()),
        ];
        let document = read(&files).unwrap();
        let said = causes(&document).concat();
        assert_eq!(lengths(&document), [10.0], "{path}");
        assert!(said.contains(warning) && said.is_empty() == warning.is_empty(), "{path}: {said}");
    }
}

#[test]
fn a_files_only_curve_takes_its_entrys_name_and_comes_before_instanced_ones() {
    let document = Document::parse(project(3).join("a.toml"), "[[track]]\nname = 'road'\nfile = 'under.tscn'").unwrap();
    let names: Vec<_> = document.scene().track.iter().map(|track| track.name.as_deref().unwrap()).collect();
    assert_eq!(names, ["road", "road/Rail"]);
}

#[test]
fn a_missing_curve_does_not_stop_another_from_being_chosen() {
    let links = "[ext_resource type=\"Curve3D\" path=\"res://gone.tres\" id=\"2\"]\n[sub_resource";
    let text = level_with("res://tree.glb", ".").replace("[sub_resource", links)
        + "[node name=\"Lost\" type=\"Path3D\" parent=\".\"]\ncurve = ExtResource(\"2\")\n";
    let folder = folder_of(&[("a.tscn", text)]);
    assert_eq!(Document::read(folder.path().join("a.tscn")).unwrap_err().line(), Some(3));
    assert_eq!(lengths(&Document::read_curves(folder.path().join("a.tscn"), "Mine").unwrap()), [10.0]);
}
