//! The ride sections and the zones that a report shades on its graphs.

use serde_json::{Value, json};
use trackbound::sim::Simulation;
use trackbound::track::Zone;

use super::numbers::shortened;

/// No more than this many stretches are shaded.
const MOST_SHADED: usize = 500;

/// The stretches to shade. Each has a word of our own, and never a user's tag: the page's data holds none of their text.
pub fn stretches<H>(sim: &Simulation<H>) -> Vec<Value> {
    let stretch = |what: Value, track: usize, ends: [f64; 2]| json!({ "what": what, "track": track, "ends": ends.map(shortened) });
    let sections = sim.ride().sections().map(|(section, id, from, to)| stretch(json!(section.kind), id.0, [from, to]));
    let zones = sim.tracks().tracks().iter().enumerate().flat_map(|(id, track)| {
        track.zones().iter().enumerate().filter_map(move |(index, zone)| {
            let range = track.zone_range(index)?;
            Some(stretch(json!(effect_of(zone)?), id, [range.start, range.end]))
        })
    });
    sections.chain(zones).take(MOST_SHADED).collect()
}

/// The word for what a `zone` does to the ride, if it does anything.
fn effect_of(zone: &Zone) -> Option<&'static str> {
    match zone {
        Zone { gap: true, .. } => Some("gap"),
        Zone { boost: Some(_), .. } => Some("boost"),
        Zone { magnet: Some(true), .. } => Some("magnet"),
        Zone { magnet: Some(false), .. } => Some("no magnet"),
        Zone { grip: Some(_), .. } => Some("grip"),
        _ => None,
    }
}
