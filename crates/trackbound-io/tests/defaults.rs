//! A width, a corner radius or a smoothing that nobody chose gives way to a file's line.

use std::f64::consts::TAU;

use trackbound::glam::{DVec3, dvec3};
use trackbound::track::{Track, Warning};
use trackbound_io::Document;

/// A model circuit with five lobes, about 114 m round, whose tightest bends have a radius of under a metre.
fn star(count: u32) -> Vec<DVec3> {
    let point = |index: u32| {
        let angle = TAU * f64::from(index) / f64::from(count);
        (12.0 + 4.0 * (5.0 * angle).cos()) * dvec3(angle.cos(), 0.0, angle.sin())
    };
    (0..count).map(point).collect()
}

/// The length of that curve itself, in metres.
fn star_length() -> f64 {
    let points = star(100_000);
    points.iter().zip(points.iter().cycle().skip(1)).map(|(from, to)| from.distance(*to)).sum()
}

/// A file of the star's points, each written by `row`.
fn star_file(header: &str, row: impl Fn(DVec3) -> String) -> String {
    format!("{header}\n{}", star(120).into_iter().map(|point| row(point) + "\n").collect::<String>())
}

fn plain_star() -> String {
    star_file("x,y,z", |at| format!("{},0,{}", at.x, at.z))
}

/// The star as a surveyed circuit, this many times its size.
fn surveyed_star(size: f64) -> String {
    let side = 0.5 * size;
    star_file("# x_m,y_m,w_tr_right_m,w_tr_left_m", |at| format!("{},{},{side},{side}", size * at.x, size * at.z))
}

/// The track of a scene that names a file of this `text`, and has these other `keys`.
fn track(text: &str, keys: &str) -> Track {
    let scene = format!("[[track]]\nfile = 'line'\n{keys}");
    let document = Document::from_bytes("a.toml", scene.as_bytes(), None, |_| Ok(text.into())).unwrap();
    document.build().unwrap().tracks.tracks()[0].clone()
}

fn radii(track: &Track) -> Vec<f64> {
    let radius = |warning: &Warning| if let Warning::Rounded { radius, .. } = warning { Some(*radius) } else { None };
    track.warnings().iter().filter_map(radius).collect()
}

#[test]
fn the_default_width_leaves_a_model_circuit_as_it_was_drawn() {
    let bare = Document::parse("star.csv", &plain_star()).unwrap();
    let converted = Document::parse("star.toml", &bare.to_toml("").unwrap()).unwrap();
    let tracks = [
        bare.build().unwrap().tracks.tracks()[0].clone(),
        converted.build().unwrap().tracks.tracks()[0].clone(),
        track(&plain_star(), ""),
        track(&star_file("o Star", |at| format!("v {} 0 {}", at.x, at.z)), ""),
        track(&star_file("x,y,z,width", |at| format!("{},0,{},1", at.x, at.z)), ""),
    ];
    for track in tracks {
        assert!(track.is_closed() && (track.length() / star_length() - 1.0).abs() < 1e-3, "{}", track.length());
        assert!(star(120).into_iter().all(|point| track.project(point).place.offset.abs() < 1e-3));
    }
}

#[test]
fn a_model_coaster_keeps_its_bends() {
    let track = track(&plain_star(), "kind = 'coaster'\nscale = 0.1");
    assert!((track.length() / (0.1 * star_length()) - 1.0).abs() < 1e-3 && radii(&track).is_empty());
}

#[test]
fn a_width_or_a_corner_radius_that_was_given_wins() {
    for keys in ["width = 12", "corner_radius = 12"] {
        assert!(!radii(&track(&plain_star(), keys)).is_empty(), "{keys}");
    }
}

/// Rounding a right angle to a radius r takes (2 − π/2)·r off the line.
#[test]
fn the_default_corner_radius_takes_little_off_a_line_of_any_size() {
    let square = "x,z\n0,0\n1,0\n1,1\n0,1\n0,0\n";
    for side in [1.0, 10.0, 100.0, 1000.0] {
        let track = track(square, &format!("line = 'polyline'\nscale = {side}"));
        let radii = radii(&track);
        let lost = 4.0 * side - track.length();
        assert!(radii.len() == 4 && (lost - (8.0 - TAU) * radii[0]).abs() < 1e-3, "{side}: {radii:?}");
        assert!(lost <= 0.015 * 4.0 * side && (side < 1000.0 || (radii[0] - 12.0).abs() < 1e-6), "{side}: {lost}");
    }
}

#[test]
fn the_default_smoothing_leaves_a_small_survey_its_length() {
    for (size, keys) in [(1.0, ""), (20.0, "scale = 0.05")] {
        let length = track(&surveyed_star(size), keys).length();
        assert!((length / star_length() - 1.0).abs() < 1e-3, "{length} m, with {keys:?}");
    }
    assert!(track(&surveyed_star(1.0), "smooth = 0.2").length() < 0.995 * star_length());
}
