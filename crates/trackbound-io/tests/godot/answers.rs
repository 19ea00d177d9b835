//! What the engine says of a file's curves, and how far the built tracks are from that.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use trackbound::glam::DVec3;
use trackbound::track::{Kind, Track};
use trackbound_io::Document;

/// A track is within this many metres and degrees of the engine, or else it is warned of.
pub const METRES: f64 = 0.01;
pub const DEGREES: f64 = 1.0;
/// The file of each project that holds the engine's answers.
pub const ANSWERS: &str = "engine.txt";

/// One baked point, in the world.
pub struct Sample {
    pub position: DVec3,
    pub up: DVec3,
}

/// One path, by its node's name.
pub struct Curve {
    pub name: String,
    pub samples: Vec<Sample>,
}

/// A difference between a track and the engine's curve.
#[derive(Clone, Copy, Debug, Default)]
pub struct Apart {
    pub metres: f64,
    pub degrees: f64,
}

/// How one built track compares with the engine.
#[derive(Debug)]
pub struct Outcome {
    pub name: String,
    pub measured: Apart,
    /// What its warnings own up to, or 0 where there is none.
    pub warned: Apart,
}

/// The test project for Godot 3 or 4.
pub fn project(version: u8) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("tests/files/godot{version}"))
}

/// The curves of each file, from what `sample.gd` prints.
pub fn parse(printed: &str) -> BTreeMap<String, Vec<Curve>> {
    let mut files: Vec<(String, Vec<Curve>)> = Vec::new();
    for line in printed.lines() {
        let numbers: Vec<f64> = line.split(',').filter_map(|number| number.parse().ok()).collect();
        if let Some(file) = line.strip_prefix("FILE,") {
            files.push((file.to_owned(), Vec::new()));
        } else if let Some(name) = line.strip_prefix("CURVE,") {
            files.last_mut().unwrap().1.push(Curve { name: name.to_owned(), samples: Vec::new() });
        } else if numbers.len() == 6 {
            let sample = Sample { position: DVec3::from_slice(&numbers), up: DVec3::from_slice(&numbers[3..]) };
            files.last_mut().unwrap().1.last_mut().unwrap().samples.push(sample);
        }
    }
    files.into_iter().collect()
}

/// Builds a file's tracks as this `kind`, and compares each with the engine's curve of its name.
pub fn compare(path: &Path, kind: Kind, curves: &[Curve]) -> Vec<Outcome> {
    let mut document = Document::read(path).unwrap();
    for entry in &mut document.scene_mut().track {
        entry.kind = Some(kind);
    }
    let mut tracks = document.build().unwrap().tracks.tracks().to_vec();
    assert_eq!(tracks.len(), curves.len(), "the number of curves in {}", path.display());
    let mut outcomes = Vec::new();
    for curve in curves {
        // Namesakes are numbered, and a file's only curve is named after the file.
        let is_namesake = |track: &Track| track.name().split(' ').next() == curve.name.split(' ').next();
        let namesakes = tracks.iter().enumerate().filter(|(_, track)| curves.len() == 1 || is_namesake(track));
        let measured = namesakes.map(|(index, track)| (index, apart(track, curve)));
        let (index, measured) = measured.min_by(|a, b| a.1.metres.total_cmp(&b.1.metres)).unwrap();
        let name = tracks.remove(index).name().to_owned();
        let warned = Apart {
            metres: figure_after(&document, &format!("{name}: the line differs from Godot's by up to ")),
            degrees: figure_after(&document, &format!("{name}: the up vector differs from Godot's by up to ")),
        };
        outcomes.push(Outcome { name, measured, warned });
    }
    outcomes
}

/// The number that follows some `words` at the start of a warning, or 0 if none starts so.
fn figure_after(document: &Document, words: &str) -> f64 {
    let rest = document.warnings().find_map(|warning| warning.cause().strip_prefix(words));
    rest.map_or(0.0, |rest| rest.split([' ', '°']).next().unwrap().parse().unwrap())
}

/// The greatest distance from a baked point to the centre line, and the greatest angle between the ups.
pub fn apart(track: &Track, curve: &Curve) -> Apart {
    /// The track is searched in steps of this many metres, and then in ever finer ones.
    const STEP: f64 = 0.5;
    /// A point on a corner has the frame of either leg, so the ups are compared this many metres each way too.
    const NUDGE: f64 = 0.002;

    let steps = (track.length() / STEP).ceil().max(200.0);
    let step = track.length() / steps;
    let line: Vec<DVec3> = (0..=steps as u32).map(|index| track.position(f64::from(index) * step)).collect();
    let mut worst = Apart::default();
    for sample in &curve.samples {
        let misses: Vec<f64> = line.iter().map(|point| point.distance(sample.position)).collect();
        let least = misses.iter().copied().fold(f64::MAX, f64::min);
        let near = (0..line.len()).filter(|&index| misses[index] < least + step);
        let places: Vec<f64> = near.map(|index| refine(track, sample.position, index as f64 * step, step)).collect();
        let miss = |distance: &f64| track.position(*distance).distance(sample.position);
        let metres = places.iter().map(miss).fold(f64::MAX, f64::min);
        // Where a track crosses itself or its ends meet, more places than one are as near.
        let nearest = places.iter().filter(|distance| miss(distance) < metres + NUDGE);
        let nudged = nearest.flat_map(|distance| [distance - NUDGE, *distance, distance + NUDGE]);
        let angles = nudged.map(|distance| track.frame(distance).up.angle_between(sample.up).to_degrees());
        worst.metres = worst.metres.max(metres);
        worst.degrees = worst.degrees.max(angles.fold(f64::MAX, f64::min));
    }
    worst
}

/// The distance that is nearest to a `point`, within about a `step` of the one given.
fn refine(track: &Track, point: DVec3, mut distance: f64, mut step: f64) -> f64 {
    let miss = |distance: &f64| track.position(*distance).distance(point);
    while step > 1e-5 {
        step /= 2.0;
        distance = [distance, distance - step, distance + step]
            .into_iter()
            .min_by(|a, b| miss(a).total_cmp(&miss(b)))
            .unwrap();
    }
    distance
}

impl Apart {
    pub fn is_within_limits(&self) -> bool {
        self.metres <= METRES && self.degrees <= DEGREES
    }

    pub fn max(self, other: Self) -> Self {
        Self { metres: self.metres.max(other.metres), degrees: self.degrees.max(other.degrees) }
    }
}

impl Outcome {
    /// Whether it is within the limits, or a warning gives the difference to within them.
    pub fn is_honest(&self) -> bool {
        self.measured.metres <= self.warned.metres + METRES && self.measured.degrees <= self.warned.degrees + DEGREES
    }

    pub fn is_warned_of(&self) -> bool {
        self.warned.metres > 0.0 || self.warned.degrees > 0.0
    }
}
