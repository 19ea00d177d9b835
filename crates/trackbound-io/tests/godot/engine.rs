//! Runs a real Godot, which `GODOT` names, and compares every baked point. These tests are run by hand.
//!
//! `GODOT_FILES` may name a folder of further scenes and curves. `UPDATE_ANSWERS=1` stores some of the engine's points for
//! the tests in `agreement`.

use std::fmt::Write;
use std::path::Path;
use std::process::Command;

use tempfile::TempDir;
use trackbound::glam::{DVec3, dvec3};
use trackbound::track::Kind;
use trackbound_io::{BUILT_IN, Document, Format};
use walkdir::WalkDir;

use crate::answers::{ANSWERS, Apart, apart, compare, parse, project};

const SCRIPT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../tests/outside/godot/sample.gd");
/// About this many points of each curve are stored.
const STORED_POINTS: usize = 12;
const RANDOM_SCENES: u64 = 200;

/// Tracks that are hard to write: upright, tiny, far away, with corners, or open with ends that meet.
pub const AWKWARD: &str = concat!(
    include_str!("../files/awkward.toml"),
    r#"
[[track]]
kind = "rail"
line = "polyline"
closed = true
points = [[200, 0, 0], [200, 10, -30], [240, 25, -40], [260, 0, 10]]

[[track]]
closed = false
pieces = [{ straight = 30 }, { turn = 180, radius = 50, rise = 30 }, { turn = -90, radius = 40, rise = -20 }, { close = 40 }]
"#
);

fn godot(arguments: &[&str], files: &[String]) -> String {
    let program = std::env::var("GODOT").expect("GODOT must name the engine's program");
    let output = Command::new(program).args(arguments).env("TRACKBOUND_FILES", files.join(",")).output().unwrap();
    String::from_utf8_lossy(&output.stdout).into_owned()
}

fn version() -> u8 {
    if godot(&["--version"], &[]).trim().starts_with('3') { 3 } else { 4 }
}

/// What the engine prints for every scene and resource in a `folder`, which it makes into a project.
fn ask(folder: &Path) -> String {
    let mut files = Vec::new();
    for entry in WalkDir::new(folder).sort_by_file_name() {
        let name = entry.unwrap().path().strip_prefix(folder).unwrap().to_string_lossy().replace('\\', "/");
        if name.ends_with(".tscn") || name.ends_with(".tres") {
            files.push(name);
        }
    }
    std::fs::write(folder.join("project.godot"), format!("config_version={}\n", version() + 1)).unwrap();
    std::fs::copy(SCRIPT, folder.join("sample.gd")).unwrap();
    let path = folder.to_str().unwrap();
    if version() == 4 {
        // The editor's scan is what teaches the engine the uids.
        godot(&["--headless", "--path", path, "--import"], &[]);
    }
    let printed = godot(&["--headless", "--path", path, "--script", "sample.gd"], &files);
    assert_eq!(parse(&printed).len(), files.len(), "the engine did not open every file");
    printed
}

fn copy_of(folder: &Path) -> TempDir {
    let copy = TempDir::new().unwrap();
    for entry in WalkDir::new(folder).min_depth(1) {
        let entry = entry.unwrap();
        let to = copy.path().join(entry.path().strip_prefix(folder).unwrap());
        if entry.file_type().is_dir() {
            std::fs::create_dir(to).unwrap();
        } else {
            std::fs::copy(entry.path(), to).unwrap();
        }
    }
    copy
}

/// Compares each curve that the engine `printed`, as a rail and as a road, and prints the figures.
fn check(folder: &Path, printed: &str) {
    // At a corner, Godot 3's up depends on where its steps fall in single precision, so a warning's figure is rough.
    let is_figure_rough = version() == 3;
    let mut dishonest = Vec::new();
    for kind in [Kind::Rail, Kind::Road] {
        let mut worst = Apart::default();
        let mut agreeing = 0;
        let mut warned = 0;
        for (file, curves) in parse(printed) {
            for outcome in compare(&folder.join(&file), kind, &curves) {
                if outcome.is_warned_of() {
                    println!("{file}, {}, as a {kind:?}: {:.3?}", outcome.name, outcome.measured);
                    warned += 1;
                } else {
                    worst = worst.max(outcome.measured);
                    agreeing += 1;
                }
                if !(outcome.is_honest() || (is_figure_rough && outcome.is_warned_of())) {
                    dishonest.push(format!("{file}, as a {kind:?}: {outcome:.3?}"));
                }
            }
        }
        println!("As a {kind:?}: {agreeing} curves within {worst:.4?}, and {warned} warned of");
    }
    assert!(dishonest.is_empty(), "{dishonest:#?}");
}

/// The engine's answers, with only a few points of each curve.
fn thinned(printed: &str) -> String {
    let mut text = String::new();
    for (file, curves) in parse(printed) {
        writeln!(text, "FILE,{file}").unwrap();
        for curve in curves {
            writeln!(text, "CURVE,{}", curve.name).unwrap();
            let last = curve.samples.len() - 1;
            for part in 0..=STORED_POINTS {
                let sample = &curve.samples[last * part / STORED_POINTS];
                let numbers = [sample.position, sample.up].map(|part| format!("{},{},{}", part.x, part.y, part.z));
                writeln!(text, "{}", numbers.join(",")).unwrap();
            }
        }
    }
    text
}

#[test]
#[ignore = "it needs Godot"]
fn the_test_project_agrees_with_the_engine_or_says_how_it_differs() {
    let copy = copy_of(&project(version()));
    let printed = ask(copy.path());
    if std::env::var_os("UPDATE_ANSWERS").is_some() {
        std::fs::write(project(version()).join(ANSWERS), thinned(&printed)).unwrap();
    }
    check(copy.path(), &printed);
    if let Some(folder) = std::env::var_os("GODOT_FILES") {
        println!("In {}:", folder.display());
        let copy = copy_of(Path::new(&folder));
        check(copy.path(), &ask(copy.path()));
    }
}

/// A scene of one curve that wanders round a ring, with a random share of all that a curve and its node can have.
fn random_scene(seed: u64, version: u8) -> String {
    let mut random = fastrand::Rng::with_seed(seed);
    let mut between = |low: f64, high: f64| low + (high - low) * random.f64();
    let count = between(3.0, 9.0) as usize;
    let height = between(-10.0, 40.0).max(0.0);
    let most_tilt = between(-1.0, 1.5).max(0.0);
    let has_corners = between(0.0, 1.0) < 0.3;
    let mut rows = Vec::new();
    let mut tilts = Vec::new();
    for index in 0..count {
        let (sin, cos) = (std::f64::consts::TAU * index as f64 / count as f64).sin_cos();
        let at = dvec3(cos, 0.0, sin) * between(60.0, 120.0) + DVec3::Y * between(-height, height);
        let is_corner = has_corners && between(0.0, 1.0) < 0.5;
        let reach = if is_corner { 0.0 } else { between(100.0, 200.0) / count as f64 };
        let handle = dvec3(-sin, between(-height, height) / 50.0, cos) * reach;
        rows.push([-handle, handle, at].map(|part| format!("{:.3}, {:.3}, {:.3}", part.x, part.y, part.z)).join(", "));
        tilts.push(format!("{:.3}", between(-most_tilt, most_tilt)));
    }
    let mut properties = String::new();
    match between(0.0, 3.0) as u8 {
        0 if version == 4 => properties += "closed = true\n",
        1 => {
            rows.push(rows[0].clone());
            tilts.push(tilts[0].clone());
        }
        _ => {}
    }
    if version == 4 && between(0.0, 1.0) < 0.2 {
        properties += "up_vector_enabled = false\n";
    }
    if version == 4 && between(0.0, 1.0) < 0.2 {
        properties += "bake_interval = 5.0\n";
    }
    let turn = [(); 3].map(|()| format!("{:.3}", between(-3.0, 3.0).max(0.0))).join(", ");
    let size = between(0.5, 3.0);
    let width = size * [1.0, 1.0, 1.0, -1.0, 1.3][between(0.0, 5.0) as usize];
    let [vectors, floats, class] =
        if version == 3 { ["PoolVector3", "PoolReal", "Path"] } else { ["PackedVector3", "PackedFloat32", "Path3D"] };
    format!(
        "[gd_scene format={}]\n[sub_resource type=\"Curve3D\" id=1]\n{properties}\
         _data = {{\"points\": {vectors}Array({}), \"tilts\": {floats}Array({})}}\n\
         [node name=\"Path\" type=\"{class}\"]\nrotation = Vector3({turn})\n\
         scale = Vector3({width:.3}, {size:.3}, {size:.3})\ncurve = SubResource(1)\n",
        version - 1,
        rows.join(", "),
        tilts.join(", "),
    )
}

#[test]
#[ignore = "it needs Godot"]
fn random_curves_agree_with_the_engine_or_say_how_they_differ() {
    let folder = TempDir::new().unwrap();
    let version = version();
    for seed in 0..RANDOM_SCENES {
        std::fs::write(folder.path().join(format!("{seed}.tscn")), random_scene(seed, version)).unwrap();
    }
    check(folder.path(), &ask(folder.path()));
}

#[test]
#[ignore = "it needs Godot 4"]
fn what_is_written_opens_in_the_engine_with_the_same_frames() {
    assert_eq!(version(), 4, "files are written for Godot 4; with Godot 3, add `--skip written`");
    let folder = TempDir::new().unwrap();
    let mut written = Vec::new();
    for (name, text) in BUILT_IN.iter().copied().chain([("awkward", AWKWARD)]) {
        let tracks = Document::parse("a.toml", text).unwrap().build().unwrap().tracks.tracks().to_vec();
        for (file, count) in [(format!("{name}.tscn"), tracks.len()), (format!("{name}.tres"), 1)] {
            let Some(tracks) = tracks.get(..count).filter(|tracks| !tracks.is_empty()) else { continue };
            std::fs::write(folder.path().join(&file), Format::of(&file).unwrap().write(tracks).unwrap()).unwrap();
            written.push((file, tracks.to_vec()));
        }
    }
    let files = parse(&ask(folder.path()));
    let mut worst = Apart::default();
    for (file, tracks) in &written {
        assert_eq!(files[file].len(), tracks.len(), "{file}");
        for (track, curve) in tracks.iter().zip(&files[file]) {
            let apart = apart(track, curve);
            println!("{file}, {}: {apart:.4?}", track.name());
            worst = worst.max(apart);
        }
    }
    println!("{} files within {worst:.4?}", written.len());
    assert!(worst.is_within_limits());
}
