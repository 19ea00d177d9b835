//! Track tables, however they were saved.

use std::f64::consts::TAU;
use std::fmt::Write;

use trackbound::glam::dvec3;
use trackbound::track::Track;
use trackbound_io::{Document, Error};

const HILL: &str = include_str!("files/hill.csv");

fn read(bytes: impl AsRef<[u8]>) -> Result<Track, Error> {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("track.csv");
    std::fs::write(&path, bytes).unwrap();
    Ok(Document::read(path)?.build()?.tracks.tracks()[0].clone())
}

#[test]
fn a_plain_table_is_followed_exactly() {
    let track = read(HILL).unwrap();
    let top = track.project(dvec3(0.5, 5.25, -50.0));
    assert!(top.place.offset.hypot(top.place.height) < 1e-9 && !track.is_closed());
    assert!((top.surface.right.y + 20_f64.to_radians().sin()).abs() < 1e-6);
    assert!((track.section(top.place.distance).width() - 10.0).abs() < 1e-9);
}

#[test]
fn every_way_of_saving_a_table_reads_the_same() {
    let marked = format!("\u{feff}{HILL}");
    let little_endian = marked.encode_utf16().flat_map(u16::to_le_bytes).collect();
    let big_endian = marked.encode_utf16().flat_map(u16::to_be_bytes).collect();
    let texts = [
        HILL.replace('\n', "\r\n"),
        HILL.replace('\n', "\r"),
        HILL.replace('\n', ",\n\n"),
        HILL.trim_end().to_owned(),
        HILL.to_uppercase(),
        HILL.replace("width\n", "width\nm,m,m,deg,m\n#9,9,9,0,8\n#OLD, and unused\n"),
        HILL.replace(',', "\t"),
        HILL.replace(',', "   "),
        HILL.replace(',', " , "),
        HILL.replace(',', ";").replace('.', ","),
        HILL.lines().map(|line| format!("\"{}\"\n", line.replace(',', "\",\""))).collect(),
        HILL.lines().map(|line| line.rsplit(',').collect::<Vec<_>>().join(",") + "\n").collect(),
        HILL.lines().map(|line| format!("note,{line}\n")).collect(),
        HILL.lines().map(|line| format!("\"{}\"\n", line.replace(',', "\",\"").replace('.', ","))).collect(),
        format!("\u{feff}{HILL}"),
        format!("A hill\n# {HILL}# the end\n"),
    ];
    let expected = read(HILL).unwrap();
    let latin = [b"# caf\xe9\n", HILL.as_bytes()].concat();
    for bytes in texts.map(String::into_bytes).into_iter().chain([little_endian, big_endian, latin]) {
        let track = read(&bytes).unwrap_or_else(|error| panic!("{error}: {}", String::from_utf8_lossy(&bytes)));
        assert_eq!((track.frame(60.0), track.section(60.0)), (expected.frame(60.0), expected.section(60.0)));
    }
}

#[test]
fn utf_16_with_no_byte_order_mark_is_refused_with_its_cure() {
    for to_bytes in [u16::to_le_bytes, u16::to_be_bytes] {
        let bytes: Vec<u8> = HILL.encode_utf16().flat_map(to_bytes).collect();
        let error = Document::from_bytes("hill.csv", &bytes, None, |_| unreachable!()).unwrap_err();
        assert!(error.cause().contains("save it as UTF-8"), "{error}");
    }
}

/// A detector has little to go on in a short file, and with no regional hint it takes `©` for `Š` and `µ` for `ľ`.
#[test]
fn a_short_name_reads_the_same_in_windows_1252_and_in_utf_8() {
    let letters = ('¡'..='ÿ').flat_map(|letter| [format!("{letter}"), format!("Ab{letter}cd")]);
    let words = ["Nürburgring", "Conceição", "dévers (°) m/s²", "µ °C ±", "©2020 Señor", "Größe", "créée", "Jyväskylä"];
    for name in letters.chain(words.map(String::from)) {
        let text = format!("o {name}\nv 0 0 0\nv 0 0 -50\nl 1 2\n");
        // Windows-1252 gives each of these letters the byte of its code point.
        let windows_1252: Vec<u8> = text.chars().map(|letter| letter as u8).collect();
        for bytes in [text.as_bytes(), &windows_1252] {
            let document = Document::from_bytes("line.obj", bytes, None, |_| unreachable!()).unwrap();
            assert_eq!(document.curve_names().collect::<Vec<_>>(), [&name]);
        }
    }
}

#[test]
fn a_fault_is_blamed_on_its_line() {
    let faults = [
        ("", 1, "empty"),
        ("0,0,0,8\n1,1,1,8\n", 1, "what these 4 columns are"),
        ("across,along,height\n0,0,0\n1,1,1\n", 1, "nor the names"),
        ("#N/A,0,0\n1,1,1\n2,2,2\n", 1, "neither numbers"),
        ("note,x,y,z\na,0,0,0\nb,9,0,0\nTotal,9,0,0\n", 4, "not a point"),
        ("0,0,0\n1,1\n", 2, "the first row has 3"),
        ("hello\n", 1, "no header"),
        ("x [px],y [px],z [px]\n0,0,0\n", 1, "give a `scale`"),
        ("y,z\n0,0\n", 1, "no column `x`"),
        ("x,y,z\n", 1, "no rows"),
        ("x,y,z,x\n0,0,0,0\n", 1, "two columns"),
        ("x,y,z,widht\n0,0,0,1\n", 1, "did you mean `width`"),
        ("x,y,z\n0,0,0\n", 1, "at least 2"),
        ("x,y,z\n0,0,0\n\n1,nan,0\n", 4, "y: nan is not a finite number"),
        ("x,y,z\n0,0,0\n1,1e999,0\n", 3, "not a finite number"),
        ("x,y,z\n0,0,0\n1,two,0\n", 3, "not a number"),
        ("x,y,z\n0,0,0\n#DIV/0!,1,0\n", 3, "not a number"),
        ("x,y,z\npx,px,px\n0,0,0\n", 2, "not a number"),
        ("x,y,z\n0,0,0\n1,,0\n", 3, "y: there is no value"),
        ("x,y,z\n0,0,0\n1,1\n", 3, "this row has 2"),
        ("x,y,z\n0,0,0\n1,5,1,5,0\n", 3, "this row has 5"),
        ("x,y,z\n0,0,0\n1e20,0,0\n", 3, "outside the range"),
        ("x,y,z,width\n0,0,0,8\n9,0,0,-8\n", 3, "width: -8 is outside"),
        ("x,y,z,up_x,up_y,up_z\n0,0,0,0,1,0\n9,0,0,1,0,0\n", 3, "lies along the track"),
    ];
    for (text, line, cause) in faults {
        let error = read(text).unwrap_err();
        assert!(error.line() == Some(line) && error.cause().contains(cause), "{text:?}: {error}");
        assert!(error.report(false).contains("track.csv"));
    }
}

/// A circle of radius 100 m, anticlockwise on the map, surveyed every 5 m with up to 10 cm of noise.
#[test]
fn a_surveyed_circuit_is_closed_turned_y_up_and_smoothed_within_its_error() {
    let point = |i: u32| {
        let angle = TAU * f64::from(i) / 126.0;
        let radius = 100.0 + 0.1 * f64::from(i * i).sin();
        (radius * angle.cos(), radius * angle.sin())
    };
    let mut text = "# x_m,y_m,w_tr_right_m,w_tr_left_m\n".to_owned();
    for (x, y) in (0..126).map(point) {
        writeln!(text, "{x},{y},4,7").unwrap();
    }
    let track = read(text).unwrap();
    assert!(track.is_closed() && (track.section(0.0).left, track.section(0.0).right) == (7.0, 4.0));
    for (x, y) in (0..126).map(point) {
        let place = track.project(dvec3(x, 0.0, -y)).place;
        assert!(place.offset.abs() <= 0.25 && place.height == 0.0, "{place:?}");
        // The noise alone would swing the curvature by more than all of this.
        let to_the_left = -track.curvature(place.distance).dot(track.frame(place.distance).right);
        assert!((to_the_left - 0.01).abs() < 0.001, "a curvature of {to_the_left}");
    }
}

#[test]
fn a_table_of_three_or_thirteen_columns_needs_no_header() {
    let plain = "x,y,z\n0,0,0\n0.5,5.25,-50\n0,0,-100\n";
    let spline = include_str!("files/spline.csv");
    for headed in
        [plain.to_owned(), plain.replace(',', ";").replace('.', ","), plain.replace(',', " "), spline.to_owned()]
    {
        let rows = headed.split_once('\n').unwrap().1;
        for bare in [rows.to_owned(), format!("Hill\n\n{rows}")] {
            assert_eq!(read(&bare).unwrap().frame(3.0), read(&headed).unwrap().frame(3.0), "{bare}");
        }
    }
    assert_eq!(read(spline.replace("Pos", "Pos ")).unwrap().frame(3.0), read(spline).unwrap().frame(3.0));
}

/// Each is a circle of radius 100 m, 3 m up and 10 m wide, whose left side is low by 10°.
#[test]
fn the_banked_kinds_of_circuit_table_agree() {
    for text in [include_str!("files/survey.csv"), include_str!("files/ribbon.csv"), include_str!("files/edges.csv")] {
        let document = Document::parse("track.csv", text).unwrap();
        let stage = document.build().unwrap();
        let track = &stage.tracks.tracks()[0];
        let frame = stage.tracks.tracks()[0].frame(157.0);
        assert!(
            track.is_closed()
                && (track.length() / (TAU * 100.0) - 1.0).abs() < 0.003
                && document.warnings().count() == 0
        );
        assert!(frame.position.abs_diff_eq(dvec3(0.0, 3.0, -100.0), 0.5), "{frame:?}");
        assert!(
            (frame.right.y.asin().to_degrees() - 10.0).abs() < 0.2
                && (track.section(157.0).width() - 10.0).abs() < 0.01
        );
    }
    let swapped = include_str!("files/edges.csv").replace("right", "_").replace("left", "right").replace("__", "left_");
    assert!(read(swapped).unwrap_err().cause().contains("swapped"));
}
