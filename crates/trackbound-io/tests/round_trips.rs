//! What is written reads back as the same track.

use std::io::Write;

use trackbound::track::{Kind, Track};
use trackbound_io::{BUILT_IN, Document, Format, Output};

const LINES: [&str; 6] = ["a.csv", "a.nl2.csv", "a.nl2elem", "a.tres", "a.tscn", "a.obj"];

const AWKWARD: &str = include_str!("files/awkward.toml");

fn tracks(document: &Document) -> Vec<Track> {
    document.build().unwrap().tracks.tracks().to_vec()
}

fn read_back(name: &str, tracks: &[Track], kind: Kind) -> Vec<Track> {
    let text = String::from_utf8(Format::of(name).unwrap().write(tracks).unwrap()).unwrap();
    let mut document = Document::parse(name, &text).unwrap();
    for entry in &mut document.scene_mut().track {
        entry.kind = Some(kind);
    }
    self::tracks(&document)
}

/// The furthest that they are apart, in metres and in degrees of roll.
fn apart(a: &Track, b: &Track) -> (f64, f64) {
    let steps = (a.length() * 7.0) as u32 + 100;
    (0..=steps).map(|step| f64::from(step) / f64::from(steps)).fold((0.0, 0.0), |worst, share| {
        let here = a.frame(share * a.length());
        let there = b.frame(share * b.length());
        let roll = there.up.dot(here.right).atan2(there.up.dot(here.up)).to_degrees().abs();
        (f64::max(worst.0, here.position.distance(there.position)), f64::max(worst.1, roll))
    })
}

#[test]
fn every_format_keeps_positions_within_a_centimetre_and_roll_within_half_a_degree() {
    let scenes = BUILT_IN.iter().map(|scene| scene.1).chain([AWKWARD]);
    let all: Vec<Track> = scenes.flat_map(|text| tracks(&Document::parse("a.toml", text).unwrap())).collect();
    for name in LINES {
        let mut worst = (0.0_f64, 0.0_f64);
        for track in &all {
            let back = &read_back(name, std::slice::from_ref(track), track.kind())[0];
            let (metres, degrees) = apart(track, back);
            let degrees = if name == "a.obj" { 0.0 } else { degrees };
            let is_kept = metres < 0.01 && degrees < 0.5 && back.is_closed() == track.is_closed();
            assert!(is_kept, "{} as {name}: {metres} m and {degrees}° out", track.name());
            worst = (worst.0.max(metres), worst.1.max(degrees));
        }
        println!("{name}: within {:.4} m and {:.2}°", worst.0, worst.1);
    }
}

/// With no `kind` to say otherwise, it is read back as a road of 12 m, for which such a bend would be a corner.
#[test]
fn a_tight_bend_is_not_rounded_when_it_is_read_back() {
    let scene =
        "[[track]]\nkind = 'coaster'\npieces = [{ straight = 20 }, { turn = 120, radius = 1.5 }, { straight = 20 }]";
    let tight = tracks(&Document::parse("a.toml", scene).unwrap());
    for name in &LINES {
        assert!(apart(&tight[0], &read_back(name, &tight, Kind::Road)[0]).0 < 0.01, "{name}");
    }
}

#[test]
fn a_table_keeps_each_sides_width() {
    let track = &tracks(&Document::parse("a.toml", AWKWARD).unwrap())[2..3];
    let back = &read_back("a.csv", track, Kind::Road)[0];
    for distance in (0..400).map(f64::from) {
        let was = track[0].section(distance);
        let is = back.section(distance);
        assert!((was.left - is.left).abs() + (was.right - is.right).abs() < 0.01, "{was:?}, {is:?}");
    }
}

#[test]
fn a_scene_is_written_key_for_key() {
    let file = format!("[[track]]\nfile = '{}/tests/files/park.tscn'", env!("CARGO_MANIFEST_DIR"));
    for text in BUILT_IN.iter().map(|scene| scene.1).chain([AWKWARD, &file]) {
        let document = Document::parse("a.toml", text).unwrap();
        assert_eq!(Document::parse("b.toml", &document.to_toml("").unwrap()).unwrap().scene(), document.scene());
    }
}

#[test]
fn a_name_stays_text_and_no_track_is_lost_to_it() {
    let name = r#"name = "a\"]\n[node\\ </description>&\u007f\u0001\nv 9 9 9\\""#;
    let scene =
        format!("[[track]]\n{name}\npoints = [[0, 0, 0], [0, 0, -9]]\n[[track]]\npoints = [[5, 0, 0], [5, 0, -7]]");
    let document = Document::parse("a.toml", &scene).unwrap();
    assert_eq!(Document::parse("a.toml", &document.to_toml("").unwrap()).unwrap().scene(), document.scene());
    for name in LINES {
        let lengths: Vec<f64> =
            read_back(name, &tracks(&document), Kind::Road).iter().map(|track| track.length().round()).collect();
        assert_eq!(lengths, [9.0, 7.0][..1 + usize::from(Format::of(name).unwrap().holds_many())], "{name}");
    }
}

#[test]
fn a_file_is_written_whole_or_not_at_all() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a.csv");
    let state = || (std::fs::read_to_string(&path).unwrap(), folder.path().read_dir().unwrap().count());
    Output::create_new(&path).unwrap().finish(b"old").unwrap();
    Output::create(&path).unwrap().write_all(&[b'x'; 100_000]).unwrap();
    assert!(Output::create_new(&path).is_err());
    assert_eq!(state(), ("old".to_owned(), 1));
    Output::create(&path).unwrap().finish(b"new").unwrap();
    assert_eq!(state(), ("new".to_owned(), 1));
}
