//! Kerbs, verges and run-off in scene files, and in what is exported from them.

use serde_json::Value;
use trackbound::track::{Place, StripKind};
use trackbound_io::{Document, Format};

const SCENE: &str = r#"
[[track]]
pieces = [{ straight = 100 }, { turn = -90, radius = 60, name = "bend" }, { straight = 100 }]
strips = [
  { kind = "verge", width = 4, tag = "grass" },
  { kind = "kerb", side = "inside", from = "bend", height = 0.08 },
  { kind = "run_off", side = "outside", from = "bend", to = "bend.end + 30", grip = 0.4, tag = "gravel" },
]
"#;

#[test]
fn a_scene_lays_its_strips_and_keeps_them_when_it_is_written_again() {
    let document = Document::parse("a.toml", SCENE).unwrap();
    let again = Document::parse("b.toml", &document.to_toml(".").unwrap()).unwrap();
    assert_eq!(again.scene().track, document.scene().track);

    let stage = again.build().unwrap();
    let track = &stage.tracks.tracks()[0];
    let in_bend = |offset| Place::new(160.0, offset, 0.0);
    assert_eq!(track.strips()[track.conditions(in_bend(-6.5)).strip.unwrap()].kind, StripKind::Kerb);
    assert!((track.surface(in_bend(-6.5)).position.y - 0.08).abs() < 1e-6);
    assert_eq!([6.5, 12.0].map(|offset| track.conditions(in_bend(offset)).grip), [0.6, 0.4]);
}

#[test]
fn a_bad_strip_is_blamed_on_its_line() {
    for (good, bad, line) in [("0.08", "0.8", 6), ("\"bend.end", "\"bent.end", 7), ("\"verge\"", "\"grass\"", 5)] {
        let built = Document::parse("a.toml", &SCENE.replace(good, bad)).and_then(|document| document.build());
        assert_eq!(built.unwrap_err().line(), Some(line), "{bad}");
    }
}

#[test]
fn gltf_has_a_material_for_each_tag_and_other_exports_say_that_they_leave_strips_out() {
    let stage = Document::parse("a.toml", SCENE).unwrap().build().unwrap();
    let tracks = stage.tracks.tracks();
    let bytes = Format::Gltf.write(tracks).unwrap();
    let json: Value = serde_json::Deserializer::from_slice(&bytes[20..]).into_iter().next().unwrap().unwrap();
    let material = |primitive: &Value| &json["materials"][primitive["material"].as_u64().unwrap() as usize]["name"];
    let names: Vec<_> = json["meshes"][0]["primitives"].as_array().unwrap().iter().map(material).collect();
    assert_eq!(names, ["road", "barrier", "grass", "kerb", "gravel"]);

    let omits_strips = |format: Format| format.omissions(&stage, tracks).contains(&"kerbs, verges and run-off");
    assert_eq!([Format::Gltf, Format::Obj, Format::Table].map(omits_strips), [false, true, true]);
}
