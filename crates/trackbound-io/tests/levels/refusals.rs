//! Broken and oversized level files.

use serde_json::{Value, json};
use trackbound_io::{Document, ErrorKind};

use crate::compression::{draco_square, meshopt_square};
use crate::level;
use crate::model::Model;

#[test]
fn a_broken_model_is_refused_with_its_file_its_node_and_the_cause() {
    let cases = [
        ("/nodes/0/mesh", json!(7), "there is no mesh 7"),
        ("/nodes/0", json!({ "name": "Floor", "children": [0] }), "no cycle"),
        ("/nodes/0", json!({ "name": "Floor", "children": [5] }), "there is no node 5"),
        ("/nodes/0", json!({ "name": "Floor", "mesh": 0, "scale": [1e30, 1, 1] }), "a vertex is at"),
        ("/meshes/0/primitives/0/indices", json!(9), "there is no accessor 9"),
        ("/meshes/0/primitives/0/indices", json!(0), "indices must be unsigned integers"),
        ("/accessors/0/count", json!(3), "a triangle uses vertex 3"),
        ("/accessors/0/count", json!(5), "buffer view 0 has only 48"),
        ("/accessors/0/count", json!(u64::MAX), "limit of 20000000 triangles"),
        ("/accessors/1/count", json!(4_000_000_000_u64), "limit of 20000000 triangles"),
        ("/accessors/0/type", json!("VEC2"), "each item must have 3 numbers"),
        ("/bufferViews/0/byteOffset", json!(u64::MAX), "buffer 0 has only"),
    ];
    for (pointer, value, words) in cases {
        let mut model = Model::square();
        *model.json.pointer_mut(pointer).unwrap() = value;
        let error = model.level("").unwrap_err().to_string();
        assert!(error.starts_with("level.glb: node 0 (\"Floor\")") && error.contains(words), "{pointer}: {error}");
    }
}

#[test]
fn a_small_file_that_stands_for_too_much_is_refused() {
    let mut doubling = Model::square();
    let link = |index: usize| json!({ "mesh": 0, "children": [index + 1, index + 1] });
    doubling.json["nodes"] = (0..64).map(link).chain([json!({})]).collect();

    let mut instanced = Model::square();
    let zeros = instanced.push("accessors", json!({ "componentType": 5126, "type": "VEC3", "count": 1_u64 << 40 }));
    let instancing = json!({ "EXT_mesh_gpu_instancing": { "attributes": { "TRANSLATION": zeros } } });
    instanced.json["nodes"][0]["extensions"] = instancing;

    let mut crowded = Model::square();
    crowded.json["nodes"] = vec![json!({}); 500_001].into();

    for (model, words) in [(doubling, "no second parent"), (instanced, "5000000 instances"), (crowded, "500000 nodes")]
    {
        let error = model.level("").unwrap_err();
        assert!(error.cause().contains(words), "{error}");
    }
}

#[test]
fn a_level_asks_for_no_url_and_no_absolute_path() {
    let uris =
        ["https://example.invalid/a.bin", "file:///a.bin", "//server/a.bin", "%5C%5Cserver%5Ca.bin", "C:\\a.bin"];
    let refuse_to_fetch = |path: &std::path::Path| panic!("{} was asked for", path.display());
    for uri in uris {
        let error = Document::from_bytes("a.gltf", &Model::square().text(uri), None, refuse_to_fetch).unwrap_err();
        assert!(error.cause().contains("never fetched"), "{error}");
    }
    let scene = b"[[prop]]\nkind = 'mesh'\nfile = 'https://example.invalid/a.glb'";
    assert!(
        Document::from_bytes("a.toml", scene, None, refuse_to_fetch).unwrap_err().cause().contains("never fetched")
    );
    assert!(Document::files_named("a.toml", scene).is_empty());
}

#[test]
fn a_file_of_another_kind_is_named() {
    let whole = Model::square().binary();
    let cases: [(&str, &[u8], &str); 8] = [
        ("a.fbx", b"Kaydara FBX Binary\0\x1a\0\x01", "this is FBX; export the level as glTF"),
        ("a.csv", b"x,y,z\n0,0,0", "this is not glTF, GLB or OBJ"),
        ("a.glb", b"version https://git-lfs.github.com/spec/v1\n", "Git LFS"),
        ("a.glb", b"glTF\x01\0\0\0\0\0\0\0", "only glTF 2"),
        ("a.glb", &whole[..whole.len() - 9], "cut short"),
        ("a.gltf", br#"{"asset": {"version": "1.0"}, "nodes": {}}"#, "only glTF 2"),
        ("a.gltf", b"{\"asset\": {},\n\"nodes\": [}", "line 2: this is not well-formed glTF"),
        ("a.obj", b"v 0 0 0\nv 0 0 1\nl 1 2", "there is no triangle"),
    ];
    for (name, bytes, words) in cases {
        let error = level("", &[(name, bytes)]).unwrap_err().to_string();
        assert!(error.starts_with(name) && error.contains(words), "{error}");
    }
    let error = level("", &[("a.gltf", &Model::square().text("gone.bin"))]).unwrap_err();
    assert!(error.kind() == ErrorKind::Read(std::io::ErrorKind::NotFound) && error.cause().contains("gone.bin"));
}

/// Every number inside a `value`.
fn numbers(value: &mut Value) -> Vec<&mut Value> {
    match value {
        Value::Array(items) => items.iter_mut().flat_map(numbers).collect(),
        Value::Object(members) => members.values_mut().flat_map(numbers).collect(),
        Value::Number(_) => vec![value],
        _ => Vec::new(),
    }
}

#[test]
fn a_damaged_model_gives_a_sound_level_or_an_error_that_names_it() {
    const AWKWARD: [u64; 11] = [0, 1, 2, 3, 5, 255, 5120, 5125, 1 << 31, 1 << 32, u64::MAX];

    let mut dice = fastrand::Rng::with_seed(1);
    for original in [Model::square(), draco_square(), meshopt_square()] {
        for _ in 0..2000 {
            let mut model = Model { json: original.json.clone(), data: original.data.clone() };
            if dice.bool() {
                *dice.choice(numbers(&mut model.json)).unwrap() = dice.choice(AWKWARD).unwrap().into();
            } else {
                *dice.choice(&mut model.data).unwrap() = dice.u8(..);
            }
            match model.level("") {
                Ok(level) => level.mesh().check().unwrap(),
                Err(error) => {
                    assert!(error.path().ends_with("level.glb") || error.cause().contains("prop[0]"), "{error}")
                }
            }
        }
    }
}
