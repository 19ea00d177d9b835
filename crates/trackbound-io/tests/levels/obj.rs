//! Faces from OBJ.

use crate::{assert_floor, level};

const SQUARE: &str = "v 0 0 0\nv 0 0 1\nv 1 0 1\nv 1 0 0\n";

#[test]
fn every_way_to_write_a_face_gives_the_same_square() {
    let faces = [
        "f 1 2 3 4",
        "f -4 -3 -2 -1",
        "vt 0 0\nvn 0 1 0\nf 1/1/1 2/1/1 3/1/1\nf 1//1 3//1 4//1",
        "s off\r\nf\t1 2 \\\r\n 3 4 # a quad\r\nl 1 3",
    ];
    for face in faces {
        let level = level("", &[("a.obj", format!("{SQUARE}{face}").as_bytes())]).unwrap();
        assert_floor(&level, 1.0, [[0.0; 3], [1.0, 0.0, 1.0]]);
    }
}

/// A fan from some of a U's corners would cover the gap between its arms.
#[test]
fn a_concave_face_keeps_its_area_whichever_corner_comes_first() {
    let outline = [(0, 0), (0, 3), (1, 3), (1, 1), (2, 1), (2, 3), (3, 3), (3, 0)];
    let vertices: String = outline.iter().map(|(x, z)| format!("v {x} 0 {z}\n")).collect();
    for first in 0..outline.len() {
        let corners: String =
            (0..outline.len()).map(|step| format!(" {}", (first + step) % outline.len() + 1)).collect();
        let level = level("", &[("u.obj", format!("{vertices}f{corners}").as_bytes())]).unwrap();
        assert_floor(&level, 7.0, [[0.0; 3], [3.0, 0.0, 3.0]]);
    }
}

#[test]
fn a_file_with_z_up_is_turned_upright_before_it_is_scaled() {
    let file = b"v 0 0 5\nv 1 0 5\nv 1 2 5\nv 0 2 5\nf 1 2 3 4";
    let level = level("up = 'z'\nscale = [1, 2, 3]", &[("a.obj", file)]).unwrap();
    assert_floor(&level, 6.0, [[0.0, 10.0, -6.0], [1.0, 10.0, 0.0]]);
}

#[test]
fn objects_groups_and_materials_all_name_surfaces() {
    let faces =
        "mtllib my colours.mtl\no Park\nusemtl Wet grass\nf 1 2 3\ng Path\nusemtl Stone\nf 1 3 4\no Shed\nf 1 2 4";
    let file = format!("{SQUARE}{faces}");
    let files: [(&str, &[u8]); 2] = [("a.obj", file.as_bytes()), ("my colours.mtl", b"newmtl Stone\nKd 0.5 0.5 0.25")];
    let keys = "surfaces = { 'Wet grass' = { tag = 'wet' }, Path = { tag = 'path' }, Park = { grip = 0.5 } }";
    let level = level(keys, &files).unwrap();
    let found = [0, 1, 2].map(|triangle| level.surface(triangle)).map(|it| (it.tag.as_deref(), it.grip, it.colour));
    let stone = Some([0.5, 0.5, 0.25]);
    assert_eq!(found, [(Some("wet"), Some(0.5), None), (Some("path"), Some(0.5), stone), (None, None, stone)]);
}

#[test]
fn a_broken_statement_is_refused_with_its_line_and_its_object() {
    let cases = [
        ("f 1 2 9", "there is no vertex \"9\""),
        ("f 0 1 2", "there is no vertex \"0\""),
        ("f 1 2", "at least three corners"),
        ("v 1 nan 2", "not a finite number"),
        ("v 1 1e30 2", "a vertex is at"),
        ("v 1,5 0 2", "is not a number"),
        (&format!("f{}", " 1 2 3".repeat(4000)), "limit of 10000 corners"),
    ];
    for (statement, words) in cases {
        let error = level("", &[("a.obj", format!("{SQUARE}o Shed\n{statement}").as_bytes())]).unwrap_err().to_string();
        assert!(error.starts_with("a.obj, line 6: object \"Shed\": ") && error.contains(words), "{error}");
    }
}
