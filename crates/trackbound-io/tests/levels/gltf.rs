//! The ways in which glTF holds triangles and places them.

use std::f32::consts::FRAC_1_SQRT_2;
use std::path::Path;
use std::sync::Arc;

use serde_json::json;
use trackbound::scene::Solid;
use trackbound_io::{Document, Format};

use crate::model::{Model, SHORT, SQUARE, UNIT, float_bytes};
use crate::{assert_floor, document, level};

/// A quarter turn to the left, which takes +X to −Z and +Z to +X.
const QUARTER_TURN: [f32; 4] = [0.0, FRAC_1_SQRT_2, 0.0, FRAC_1_SQRT_2];

#[test]
fn a_buffer_may_be_a_chunk_a_file_or_a_data_uri() {
    let model = Model::square();
    let expected = model.level("").unwrap();
    assert_floor(&expected, 1.0, UNIT);
    assert_eq!(expected.surface(0).colour, Some([0.5, 0.25, 0.125]));
    let data_uri = format!("data:application/octet-stream;base64,{}", data_encoding::BASE64.encode(&model.data));
    let cases = [
        ("a.bin", "art/a.bin"),
        ("my%20caf%C3%A9.bin", "art/my café.bin"),
        ("50%25.bin", "art/50%25.bin"),
        ("data\\a.bin", "art/data/a.bin"),
        (&data_uri, "unused"),
    ];
    for (uri, file) in cases {
        let found = level("", &[("art/level.gltf", &model.text(uri)), (file, &model.data)]);
        assert_eq!(found.unwrap(), expected, "{uri}");
    }
}

#[test]
fn a_node_is_scaled_turned_and_moved_inside_its_parent() {
    let mut model = Model::square();
    model.json["nodes"] = json!([
        { "matrix": [2, 0, 0, 0, 0, 2, 0, 0, 0, 0, 2, 0, 100, 5, 0, 1], "children": [1] },
        { "mesh": 0, "scale": [3, 1, 1], "rotation": QUARTER_TURN, "translation": [10, 0, 0] },
        { "name": "In no scene", "mesh": 0 },
    ]);
    assert_floor(&model.level("").unwrap(), 12.0, [[120.0, 5.0, -6.0], [122.0, 5.0, 0.0]]);
}

#[test]
fn a_floor_still_faces_up_when_its_node_or_its_prop_mirrors_it() {
    for (of_node, of_prop, least, most) in [(-1, 1, -1.0, 0.0), (1, -2, -2.0, 0.0), (-1, -2, 0.0, 2.0)] {
        let mut model = Model::square();
        model.json["nodes"][0]["scale"] = json!([of_node, 1, 1]);
        let level = model.level(&format!("scale = [{of_prop}, 1, 1]")).unwrap();
        assert_floor(&level, most - least, [[least, 0.0, 0.0], [most, 0.0, 1.0]]);
    }
}

#[test]
fn each_instance_is_placed_inside_its_node_and_neighbours_are_welded() {
    let mut model = Model::square();
    let attributes = json!({
        "TRANSLATION": model.floats(&[[0.0, 0.0, 0.0], [1.0, 0.0, 0.0], [0.0, 0.0, 0.0]]),
        "ROTATION": model.floats(&[[0.0, 0.0, 0.0, 1.0], [0.0, 0.0, 0.0, 1.0], [0.0, 1.0, 0.0, 0.0]]),
        "SCALE": model.floats(&[[1.0; 3], [1.0; 3], [-1.0, 1.0, 1.0]]),
    });
    model.json["nodes"][0]["translation"] = json!([0, 7, 0]);
    model.json["nodes"][0]["extensions"] = json!({ "EXT_mesh_gpu_instancing": { "attributes": attributes } });
    let level = model.level("").unwrap();
    assert_floor(&level, 3.0, [[0.0, 7.0, -1.0], [2.0, 7.0, 1.0]]);
    assert_eq!(level.mesh().positions.len(), 8, "three squares in an L have eight corners");
}

#[test]
fn strips_fans_and_unindexed_lists_make_the_same_square() {
    for (mode, corners) in [(4, &[0, 1, 2, 0, 2, 3][..]), (5, &[0, 1, 3, 2]), (6, &[0, 1, 2, 3])] {
        let mut model = Model::square();
        let positions = model.floats(&corners.iter().map(|&corner| SQUARE[corner]).collect::<Vec<_>>());
        let lines = json!({ "attributes": { "POSITION": 0 }, "mode": 1 });
        model.json["meshes"][0]["primitives"] =
            json!([lines, { "attributes": { "POSITION": positions }, "mode": mode }]);
        assert_floor(&model.level("").unwrap(), 1.0, UNIT);
    }
}

#[test]
fn quantised_positions_are_read_with_their_stride() {
    let padded = SQUARE.iter().flat_map(|&[x, y, z]| [x, y, z, 0.5]);
    let bytes: Vec<u8> = padded.flat_map(|part| ((part * -32767.0) as i16).to_le_bytes()).collect();
    for (is_normalised, side) in [(true, 1.0), (false, 32767.0)] {
        let mut model = Model::square();
        let positions = model.accessor(&bytes, SHORT, "VEC3", 4);
        model.json["accessors"][positions]["normalized"] = is_normalised.into();
        model.json["bufferViews"][positions]["byteStride"] = 8.into();
        model.json["extensionsRequired"] = json!(["KHR_mesh_quantization"]);
        model.primitive()["attributes"]["POSITION"] = positions.into();
        assert_floor(&model.level("").unwrap(), side * side, [[-side, 0.0, -side], [0.0; 3]]);
    }
}

#[test]
fn sparse_values_replace_stored_positions_or_zeros() {
    let mut model = Model::square();
    let indices = json!({ "bufferView": model.view(&[1, 2, 3]), "componentType": 5121 });
    let values = json!({ "bufferView": model.view(&float_bytes(&[0.0, 0.0, 2.0, 3.0, 0.0, 2.0, 3.0, 0.0, 0.0])) });
    model.json["accessors"][0]["sparse"] = json!({ "count": 3, "indices": indices, "values": values });
    assert_floor(&model.level("").unwrap(), 6.0, [[0.0; 3], [3.0, 0.0, 2.0]]);
    model.json["accessors"][0].as_object_mut().unwrap().remove("bufferView");
    assert_floor(&model.level("").unwrap(), 6.0, [[0.0; 3], [3.0, 0.0, 2.0]]);
}

#[test]
fn nothing_that_physics_does_not_need_refuses_a_file() {
    let mut model = Model::square();
    model.json["extensionsRequired"] = json!(["EXT_texture_webp", "KHR_texture_basisu", "OMI_physics_body"]);
    model.json["images"] = json!([{ "uri": "https://example.invalid/stone.png" }]);
    model.json["textures"] = json!([{ "extensions": { "EXT_texture_webp": { "source": 9 } } }]);
    model.json["animations"] = json!([{ "channels": [{ "target": { "path": "pointer" } }] }]);
    model.json["materials"][0] = json!({ "name": "Stone", "alphaMode": 7, "normalTexture": "none" });
    model.json["nodes"][0]["extras"] = "any text".into();
    model.json["accessors"][0]["count"] = json!(4.0);
    model.push("buffers", json!({ "uri": "missing.bin", "byteLength": 9 }));
    model.primitive()["attributes"]["_CUSTOM"] = 99.into();
    assert_floor(&model.level("").unwrap(), 1.0, UNIT);
}

#[test]
fn many_props_of_one_file_fetch_it_once_and_share_its_level() {
    let model = Model::square();
    let tile = |x: u32| format!("[[prop]]\nkind = 'mesh'\nfile = 'tile.gltf'\nposition = [{x}, 0, 0]\n");
    let scene = (0..3).map(tile).collect::<String>() + "scale = 2";
    let mut fetched = Vec::new();
    let document = Document::from_bytes("kit.toml", scene.as_bytes(), None, |path| {
        fetched.push(path.to_owned());
        Ok(if path == Path::new("tile.gltf") { model.text("tile.bin") } else { model.data.clone() })
    });
    let document = document.unwrap();
    assert_eq!(fetched, [Path::new("tile.gltf"), Path::new("tile.bin")]);
    assert!(document.paths().eq(["kit.toml", "tile.bin", "tile.gltf"].map(Path::new)));
    assert!(Document::files_named("kit.toml", scene.as_bytes()).contains(Path::new("tile.gltf")));

    let stage = document.build().unwrap();
    let solids: Vec<&Solid> = stage.props.iter().map(|prop| &prop.solid).collect();
    let [Solid::Mesh(first), Solid::Mesh(second), Solid::Mesh(doubled)] = solids[..] else { panic!("{solids:?}") };
    assert!(Arc::ptr_eq(first, second));
    assert_floor(doubled, 4.0, [[0.0; 3], [2.0, 0.0, 2.0]]);
}

#[test]
fn an_exported_level_comes_back_in_its_place_with_its_materials() {
    let scene = "[[prop]]\nkind = 'mesh'\nfile = 'a.glb'\nposition = [5, 1, 0]\nscale = 2";
    let stage = document(scene, &[("a.glb", &Model::square().binary())]).unwrap().build().unwrap();
    let exported = Format::Gltf.write_with_props(&[], &stage.props).unwrap();
    let level = level("", &[("b.glb", &exported)]).unwrap();
    assert_floor(&level, 4.0, [[5.0, 1.0, 0.0], [7.0, 1.0, 2.0]]);
    assert_eq!(level.surfaces(), Model::square().level("").unwrap().surfaces());
}

#[test]
fn a_bare_model_is_a_scene_of_one_level() {
    let document = Document::parse("tiles", include_str!("../files/tiles.gltf")).unwrap();
    let stage = document.build().unwrap();
    let Solid::Mesh(level) = &stage.props[0].solid else { panic!("{:?} is not a level", stage.props) };
    assert!(document.is_bare());
    assert_floor(level, 400.0, [[-20.0, 0.0, 0.0], [0.0, 0.0, 20.0]]);
}
