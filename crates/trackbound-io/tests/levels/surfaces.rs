//! A mesh prop's own keys.

use serde_json::json;
use trackbound::glam::{Vec3, vec3};
use trackbound::scene::Solid;
use trackbound::view::level_meshes;
use trackbound_io::Document;

use crate::model::Model;
use crate::{assert_floor, document};

/// Two squares of the mesh "Square" and the material "Stone". "Floor" is inside "Castle", and "Yard" is beside that.
fn castle() -> Model {
    let mut model = Model::square();
    model.json["scenes"][0]["nodes"] = json!([1, 2]);
    model.push("nodes", json!({ "name": "Castle", "children": [0] }));
    model.push("nodes", json!({ "name": "Yard", "mesh": 0, "translation": [5, 0, 0] }));
    model
}

#[test]
fn the_nearest_name_wins_and_then_the_longest_pattern() {
    let weakest_first = ["*", "Castle", "F*r", "Square", "St*e", "*to*ne*", "Stone"];
    for count in 1..=weakest_first.len() {
        let entry = |(index, pattern): (usize, &&str)| format!("surfaces.'{pattern}' = {{ grip = {index} }}\n");
        let level = castle().level(&weakest_first[..count].iter().enumerate().map(entry).collect::<String>()).unwrap();
        assert_eq!(level.surface(0).grip, Some((count - 1) as f32), "{}", weakest_first[count - 1]);
    }
}

#[test]
fn each_key_comes_from_the_strongest_entry_that_gives_it() {
    let keys = "surfaces = { Stone = { grip = 0.5 }, Castle = { grip = 2, magnet = true, rolling_drag = 0.25 } }";
    let level = castle().level(keys).unwrap();
    let found =
        [0, 2].map(|triangle| level.surface(triangle)).map(|it| (&*it.name, it.grip, it.magnet, it.rolling_drag));
    assert_eq!(found, [("Stone in Castle", Some(0.5), Some(true), Some(0.25)), ("Stone", Some(0.5), None, None)]);
}

#[test]
fn a_node_or_what_is_solid_chooses_part_of_a_file() {
    let choices = [
        "node = 'Cas*'",
        "surfaces = { Yard = { solid = false } }",
        "surfaces = { '*' = { solid = false }, Castle = { solid = true } }",
    ];
    for keys in choices {
        assert_floor(&castle().level(keys).unwrap(), 1.0, [[0.0; 3], [1.0, 0.0, 1.0]]);
    }
}

#[test]
fn a_wrong_key_is_refused_at_its_line() {
    let cases = [
        ("surfaces = { 'Castel*' = { grip = 1 } }", "named \"Castel*\"; the nearest is \"Castle\""),
        ("surfaces = { stone = { grip = 1 } }", "the nearest is \"Stone\""),
        ("node = 'Yrad'", "there is no node named \"Yrad\"; the nearest is \"Yard\""),
        ("surfaces = { Stone = { grip = -1 } }", "prop[0].surfaces.Stone.grip: -1 is outside"),
        ("surfaces = { Stone = { friction = 1 } }", "unknown key `friction`"),
        ("rolling_drag = nan", "not a finite number"),
        ("scale = [1, 0, 1]", "prop[0].scale: 0 is outside"),
        ("scale = 'big'", "expected a number such as 0.01"),
        ("size = [1, 1, 1]", "`scale`"),
    ];
    for (keys, words) in cases {
        let error = castle().level(keys).unwrap_err();
        assert!(error.line() == Some(4) && error.cause().contains(words), "{keys}: {error}");
    }
    let error = castle().level("surfaces = { Stone = { solid = false } }").unwrap_err();
    assert!(error.cause().contains("no solid triangle"), "{error}");
}

#[test]
fn a_scene_that_is_written_names_its_file_or_holds_its_own_parts() {
    let files = [("art/a.glb", &castle().binary()[..])];
    let keys = "scale = [-1, 1, 0.1]\nsurfaces = { 'Cas*' = { grip = 0.6, tag = 'keep' } }";
    let read = document(&format!("[[prop]]\nkind = 'mesh'\nfile = 'art/a.glb'\n{keys}"), &files).unwrap();
    let text = read.to_toml("").unwrap();
    assert!(text.contains("file = \"art/a.glb\""), "{text}");
    assert_eq!(document(&text, &files).unwrap().scene(), read.scene());

    let mut own = Document::default();
    *own.scene_mut() = read.scene().clone();
    assert_eq!(document(&own.to_toml("").unwrap(), &[]).unwrap().scene(), read.scene());
}

#[test]
fn parts_that_do_not_fit_together_are_refused() {
    let triangle = "positions = [[0, 0, 0], [0, 0, 1], [1, 0, 0]], triangles";
    let cases = [
        (
            format!("kind = 'mesh'\nparts = [{{ {triangle} = [[0, 1, 3]] }}]"),
            "parts[0].triangles: there is no vertex 3",
        ),
        (format!("kind = 'mesh'\nparts = [{{ parent = 0, {triangle} = [[0, 1, 2]] }}]"), "parts[0].parent"),
        ("kind = 'mesh'\nparts = []\nfile = 'a.glb'".to_owned(), "not both"),
        ("kind = 'mesh'".to_owned(), "needs a `file`"),
        ("kind = 'box'\nfile = 'a.glb'".to_owned(), "no use for this"),
    ];
    for (keys, words) in cases {
        let error = document(&format!("[[prop]]\n{keys}"), &[]).and_then(|document| document.build()).unwrap_err();
        assert!(error.cause().contains(words), "{error}");
    }
}

#[test]
fn a_level_is_searched_and_drawn_by_surface() {
    let scene = "[[prop]]\nkind = 'mesh'\nfile = 'a.glb'\nsurfaces = { Yard = { tag = 'yard' } }";
    let prop = document(scene, &[("a.glb", &castle().binary())]).unwrap().build().unwrap().props.remove(0);
    let Solid::Mesh(level) = &prop.solid else { panic!("{prop:?}") };
    assert_eq!(level.triangle_at(vec3(5.9, 0.01, 0.5)), Some(3));
    assert_eq!(level.triangle_at(vec3(3.0, 0.0, 0.5)), None);
    assert_eq!(level.cast_ray(vec3(0.1, 2.0, 0.5), Vec3::NEG_Y, 3.0), Some((2.0, 0)));
    assert!(level.cast_ray(vec3(0.5, 2.0, 0.5), Vec3::NEG_Y, 3.0).is_some(), "a ray slipped through an inner edge");
    assert_eq!(level.cast_ray(vec3(0.1, 2.0, 0.5), Vec3::NEG_Y, 1.9), None);

    let meshes = level_meshes(&prop);
    let (yard, colour) = &meshes[1];
    assert!(yard.triangles.len() == 2 && yard.positions.iter().map(|at| at[0]).eq([5.0, 5.0, 6.0, 6.0]), "{yard:?}");
    assert_eq!(colour.0, [0.5, 0.25, 0.125]);
}
