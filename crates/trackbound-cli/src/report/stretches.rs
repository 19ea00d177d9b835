//! The ride sections and the zones that a report shades on its graphs.

use serde_json::{Value, json};
use trackbound::track::Zone;

use super::rounded;
use crate::run::Sim;

const MOST_SHADED: usize = 500;

/// Each has a word of our own, and never a user's tag: the page's data holds none of their text.
pub fn stretches(sim: &Sim) -> Vec<Value> {
    let stretch = |what: Value, track: usize, ends: [f64; 2]| json!({ "what": what, "track": track, "ends": ends.map(|end| rounded(end, 2)) });
    let sections = sim.ride().sections().map(|(section, id, from, to)| stretch(json!(section.kind), id.0, [from, to]));
    let zones = sim.tracks().tracks().iter().enumerate().flat_map(|(id, track)| {
        track.zones().iter().enumerate().filter_map(move |(index, zone)| {
            let range = track.zone_range(index)?;
            Some(stretch(json!(word_for(zone)?), id, [range.start, range.end]))
        })
    });
    sections.chain(zones).take(MOST_SHADED).collect()
}

/// What a zone does to the ride, if anything.
fn word_for(zone: &Zone) -> Option<&'static str> {
    let words = [
        (zone.gap, "gap"),
        (zone.boost.is_some(), "boost"),
        (zone.magnet == Some(true), "magnet"),
        (zone.magnet == Some(false), "no magnet"),
        (zone.grip.is_some(), "grip"),
    ];
    words.into_iter().find(|word| word.0).map(|word| word.1)
}
