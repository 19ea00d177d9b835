//! A kind of file that is not read is named, with what to do about it.

use trackbound_io::{Document, vehicle_from_bytes};

#[test]
fn a_kind_that_is_not_read_is_named_whatever_the_file_is_called() {
    let files = [
        ("[\n[0, 0, 0],\n[0, 0, 9]\n]", "JSON", "CSV"),
        (r#"[{"x": 0, "y": 0, "z": 0}]"#, "JSON", "CSV"),
        ("<kml:kml xmlns:kml=\"a\"></kml:kml>", "KML", "GeoJSON"),
        ("<!-- A line -->\n<svg><path d=\"M 0,0 9,9\"/></svg>", "SVG", "OBJ"),
        ("<!DOCTYPE html>\n<html><body></body></html>", "a web page", "download"),
        ("<?xml version=\"1.0\"?>\n<root><point x=\"0\"/></root>", "XML other than", "CSV"),
        ("  0\nSECTION\n  2\nENTITIES\n", "DXF", "OBJ"),
    ];
    for (text, kind, cure) in files {
        for name in ["line", "line.csv", "line.toml"] {
            let cause = Document::parse(name, text).unwrap_err().cause().to_owned();
            assert!(cause.starts_with(&format!("this is {kind}")) && cause.contains(cure), "{name}: {cause}");
        }
    }
}

#[test]
fn a_file_that_is_no_table_is_named_by_its_extension() {
    let files = [
        ("a.xlsx", "PK\0\u{1}", "a spreadsheet"),
        ("a.yaml", "points:\n- x: 0\n", "YAML"),
        ("a.unity", "\0\0\u{1}", "Force Text"),
    ];
    for (name, text, kind) in files {
        assert!(Document::parse(name, text).unwrap_err().cause().contains(kind), "{name}");
    }
    assert!(Document::parse("a.json", "x,y,z\n0,0,0\n0,0,9\n").is_ok());
}

#[test]
fn a_vehicle_in_json_is_named_as_that() {
    let error = vehicle_from_bytes("car.json", br#"{"mass": 900}"#).unwrap_err();
    assert_eq!(error.cause(), "this is JSON, and a vehicle file is TOML");
}

#[test]
fn what_comes_with_pasted_toml_is_named() {
    let texts = [
        ("```toml\nmass = 900\n```", "Markdown"),
        ("mass\u{a0}= 900", "no-break space"),
        ("preset = “drift”", "curly quotes"),
        ("preset = 'DRIFT'", "the nearest is \"drift\""),
    ];
    for (text, words) in texts {
        let error = vehicle_from_bytes("car.toml", text.as_bytes()).unwrap_err();
        assert!(error.cause().contains(words), "{error}");
    }
}
