//! The tracks as a report's map draws them: rings of points from edge to edge.

use serde_json::{Value, json};
use trackbound::track::{Kind, Network, Place, Track};

use super::numbers::point;

/// All the tracks together are drawn with about this many rings.
const RING_COUNT: f64 = 2400.0;
/// The least distance between two rings, in metres.
const LEAST_RING_SPACING: f64 = 0.25;
/// The shortest track is drawn in this many pieces.
const FEWEST_PIECES: f64 = 4.0;
/// A curled road has this many strips across it.
const CURLED_STRIPS: u32 = 8;
/// Half the width that a coaster track is drawn with, in metres.
const COASTER_HALF_WIDTH: f64 = 0.9;
/// Half the width that a rail is drawn with, in metres.
const RAIL_HALF_WIDTH: f64 = 0.08;

/// The ribbon of each of the `tracks`.
pub fn ribbons(tracks: &Network) -> Vec<Value> {
    let length = tracks.tracks().iter().map(Track::length).sum::<f64>();
    let spacing = LEAST_RING_SPACING.max(length / RING_COUNT);
    tracks.tracks().iter().map(|track| ribbon(track, spacing)).collect()
}

/// A `track`'s rings, about `spacing` metres apart, and which of them are in a gap.
fn ribbon(track: &Track, spacing: f64) -> Value {
    let pieces = (track.length() / spacing).ceil().max(FEWEST_PIECES) as u32;
    let distances = || (0..=pieces).map(|ring| track.length() * f64::from(ring) / f64::from(pieces));
    let strips = if distances().any(|distance| track.section(distance).curl != 0.0) { CURLED_STRIPS } else { 1 };
    let rings: Vec<_> = distances().map(|distance| ring(track, distance, strips)).collect();
    let is_gap = |distance: f64| track.conditions(Place::new(distance, 0.0, 0.0)).gap;
    let gaps: Vec<usize> = distances().enumerate().filter(|&(_, at)| is_gap(at)).map(|(index, _)| index).collect();
    json!({ "length": track.length(), "closed": track.is_closed(), "rings": rings, "gaps": gaps })
}

/// The points that part a `track` into so many `strips`, at a `distance` along it.
fn ring(track: &Track, distance: f64, strips: u32) -> Vec<[f64; 3]> {
    let (left, right) = match track.kind() {
        Kind::Road | Kind::Guide => (track.section(distance).left, track.section(distance).right),
        Kind::Coaster => (COASTER_HALF_WIDTH, COASTER_HALF_WIDTH),
        _ => (RAIL_HALF_WIDTH, RAIL_HALF_WIDTH),
    };
    let offsets = (0..=strips).map(|strip| (left + right) * f64::from(strip) / f64::from(strips) - left);
    offsets.map(|offset| point(track.surface(Place::new(distance, offset, 0.0)).position)).collect()
}
