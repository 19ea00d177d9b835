//! Scene files.

use trackbound::glam::{Vec3, vec3};
use trackbound::race::Driver;
use trackbound::vehicle::Start;
use trackbound_io::{BUILT_IN, Document};

const SCENE: &str = r#"format = 1
name = "Example"

[[track]]
name = "road"
kind = "road"
closed = false
width = 14
magnet = true
points = [
  { at = [0, 0, 0] },
  { at = [0, 0, -150] },
  { at = [60, 10, -240], bank = 25, width = 18 },
]

[[vehicle]]
preset = "grip"
track = "road"
driver = "auto"
set = { mass = 900, "engine.power" = 1e5, steering.lock = 20 }

[[vehicle]]
position = [20, 3, 0]
velocity = [0, 0, -12]
facing = [1, 0, 0]
driver = "coast"
"#;

#[test]
fn a_scene_builds_what_it_says() {
    let stage = Document::parse("example.toml", SCENE).unwrap().build().unwrap();
    let (track, [first, second]) = (&stage.tracks.tracks()[0], &stage.entrants[..]) else { panic!() };
    assert_eq!([0.0, track.length()].map(|distance| track.section(distance).width()), [14.0, 18.0]);
    assert_eq!((first.settings.mass, first.settings.engine.power, second.driver), (900.0, 1e5, Driver::Coast));
    let Start::Free(body) = second.start else { panic!() };
    assert!(body.position == vec3(20.0, 3.0, 0.0) && body.forward().abs_diff_eq(Vec3::X, 1e-6));
}

#[test]
fn a_fault_is_blamed_on_its_line() {
    let faults = [
        ("format = 1", "format = 2\nnew = 1", 1, "reads format 1"),
        ("width = 14", "widht = 14", 8, "unknown key `widht`"),
        ("width = 14", "width = nan", 8, "NaN is not a finite number"),
        ("width = 14", "width = \"wide\"", 8, "expected a number"),
        ("magnet = true", "magnet = ", 9, "quoted"),
        ("kind = \"road\"", "kind = \"river\"", 6, "unknown word `river`"),
        ("[0, 0, -150]", "[0, inf, -150]", 12, "points[1].at: inf"),
        ("[0, 0, -150]", "[0, -150]", 12, "three numbers"),
        ("[0, 0, -150]", "[0, 0, -150, 1]", 12, "three numbers"),
        ("bank = 25", "bank = nan", 13, "points[2].bank"),
        ("preset = \"grip\"", "preset = \"gripp\"", 17, "the nearest is \"grip\""),
        ("track = \"road\"", "track = \"raod\"", 18, "no track named"),
        ("driver = \"auto\"", "start = 9999", 19, "outside the range"),
        ("mass = 900", "mass = -1", 20, "set.mass"),
        ("engine.power", "engine.pwoer", 20, "the nearest is \"power\""),
        ("facing = [1, 0, 0]", "facing = [0, 0, 0]", 25, "no length"),
        ("facing = [1, 0, 0]", "speed = 3", 25, "has a `position`"),
    ];
    for (right, wrong, line, cause) in faults {
        let document = Document::parse("example.toml", &SCENE.replace(right, wrong));
        let error = document.and_then(|document| document.build()).err().unwrap_or_else(|| panic!("{wrong} was read"));
        assert!(error.line() == Some(line) && error.cause().contains(cause), "{wrong}: {error}");
    }
}

#[test]
fn a_scene_finds_its_table_beside_it_and_blames_the_right_file() {
    let folder = tempfile::tempdir().unwrap();
    let scene = folder.path().join("scene.toml");
    let table = folder.path().join("line.csv");
    std::fs::write(&scene, "[[track]]\nfile = \"line.csv\"\nscale = 2\n").unwrap();
    let build = || Document::read(&scene)?.build();
    let blamed = || build().map_err(|error| (error.path().to_owned(), error.line())).unwrap_err();
    assert_eq!(blamed(), (scene.clone(), Some(2)));
    std::fs::write(&table, "x,y,z,width\n0,0,0,1\n50,0,0,-1\n").unwrap();
    assert_eq!(blamed(), (table.clone(), Some(3)));
    std::fs::write(&table, "x,y,z\n0,0,0\n50,0,0\n").unwrap();
    assert!((build().unwrap().tracks.tracks()[0].length() - 100.0).abs() < 1e-9);
}

#[test]
fn a_scene_that_is_cut_short_anywhere_is_read_or_refused_with_a_line() {
    for end in 0..SCENE.len() {
        if let Err(error) = Document::parse("cut.toml", &SCENE[..end]).and_then(|document| document.build()) {
            assert!(error.line().is_some() && error.report(false).contains("cut.toml"), "{error}");
        }
    }
}

#[test]
fn every_built_in_scene_builds_with_no_warning() {
    for (name, text) in BUILT_IN {
        let stage = Document::parse(name, text).unwrap().build().unwrap();
        assert!(stage.tracks.tracks().iter().all(|track| track.warnings().is_empty()), "{name}");
    }
}

#[test]
fn an_error_says_what_kind_it_is() {
    use std::io::ErrorKind::NotFound;
    use trackbound_io::{ErrorKind, Output};

    let kind = |text| Document::parse("a.toml", text).unwrap_err().kind();
    assert_eq!(kind("[[track]]\nfile = 'nowhere.csv'"), ErrorKind::Read(NotFound));
    assert_eq!(kind("format = 2\n[[track]]"), ErrorKind::Format);
    assert_eq!(kind("format = 2\nmass = 900"), ErrorKind::Format);
    assert_eq!(kind("[[track]]\nwidht = 3"), ErrorKind::Content);
    assert_eq!(Output::create("nowhere/a.csv").err().unwrap().kind(), ErrorKind::Write(NotFound));
}

#[test]
fn a_windows_path_in_double_quotes_is_given_its_cure() {
    for path in [r"C:\Users\Zoë\v.csv", r"tracks\Vénom 1.csv", r".\tracks\new.csv"] {
        let error = Document::parse("a.toml", &format!("[[track]]\nfile = \"{path}\"")).unwrap_err();
        assert!(error.cause().contains("single quotes") && !error.cause().contains(char::is_control), "{error}");
    }
}

#[test]
fn a_zone_with_no_end_covers_the_piece_that_it_names() {
    let build = |from: &str| {
        let pieces = "[{ straight = 50 }, { straight = 20, name = 'run-up' }, { straight = 50 }]";
        Document::parse("a.toml", &format!("[[track]]\npieces = {pieces}\nzones = [{{ from = {from} }}]"))
            .unwrap()
            .build()
    };
    let range = build("'run-up'").unwrap().tracks.tracks()[0].zone_range(0).unwrap();
    assert!((range.start - 50.0).abs() < 1e-6 && (range.end - 70.0).abs() < 1e-6, "{range:?}");
    for from in ["50", "'run-up + 5'"] {
        assert!(build(from).unwrap_err().cause().contains("needs a `to`"), "{from}");
    }
}
