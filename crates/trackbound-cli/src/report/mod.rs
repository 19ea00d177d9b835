//! `--report`: one page that needs nothing else. Its text is put in here, and `page/` draws the rest from JSON.

mod stretches;
mod trace;

use serde_json::{Value, json};
use trackbound::check::Fault;
use trackbound::coaster::Comfort;
use trackbound::glam::DVec3;
use trackbound::track::{Kind, Place, Track};

use stretches::stretches;
pub use trace::Traces;

use crate::output::count;
use crate::run::{Sim, Summary};

const PAGE: &str = include_str!("../../page/page.html");
const STYLE: &str = include_str!("../../page/page.css");
const SCRIPTS: [&str; 4] = [
    include_str!("../../page/base.js"),
    include_str!("../../page/map.js"),
    include_str!("../../page/graph.js"),
    include_str!("../../page/main.js"),
];

/// All the tracks together are drawn with about this many rings.
const RING_COUNT: f64 = 2400.0;
/// The least distance between two rings, in metres.
const LEAST_RING_SPACING: f64 = 0.25;
/// A curled road has this many strips across it.
const STRIPS: u32 = 8;
/// The page lists this many faults.
const MOST_FAULTS: usize = 500;

pub fn page(summary: &Summary, sim: &Sim, traces: &Traces, (faults, comfort): (&[Fault], &Comfort)) -> String {
    let tracks = sim.tracks().tracks();
    let listed = &faults[..faults.len().min(MOST_FAULTS)];
    let length = tracks.iter().map(Track::length).sum::<f64>();
    let (shown, riders): (Vec<usize>, Vec<Value>) = traces.to_json(sim, comfort).into_iter().unzip();
    let fault = |fault: &Fault| {
        let position = point(tracks.get(fault.track.0).map_or(DVec3::ZERO, |track| track.position(fault.distance)));
        json!({ "track": fault.track.0, "distance": rounded(fault.distance, 2), "position": position })
    };
    let data = json!({
        "tracks": tracks.iter().map(|track| ribbon(track, LEAST_RING_SPACING.max(length / RING_COUNT))).collect::<Vec<_>>(),
        "stretches": stretches(sim),
        "riders": riders,
        "faults": listed.iter().map(fault).collect::<Vec<_>>(),
    });

    let option = |&index: &usize| format!("<option>{}</option>", escaped(summary.vehicle_name(index)));
    let figures = |(order, &index): (usize, &usize)| {
        let figure = |(name, value): (&str, String)| format!("<div><dt>{name}</dt><dd>{}</dd></div>", escaped(&value));
        let figures: String = summary.figures(index).into_iter().map(figure).collect();
        format!("<dl class=\"figures\"{}>{figures}</dl>", if order > 0 { " hidden" } else { "" })
    };
    let item = |(fault, number): (&Fault, usize)| {
        let place = fault.whereabouts(sim.tracks());
        let [kind, place, message, cure] =
            [&fault.kind.name().replace('_', " "), &place, &fault.message, &fault.cure.replace('`', "")]
                .map(|text| escaped(text));
        format!(
            "<li><button><span class=\"badge\">{number}</span><b>{kind} <small>{place}</small></b>\
             <span class=\"message\">{message}.</span><span class=\"cure\">{cure}.</span></button></li>"
        )
    };
    let fill = |key: &str| match key {
        "name" => escaped(summary.name),
        "about" => about(tracks, length),
        "verdict" if faults.is_empty() => "<span class=\"verdict\">No faults</span>".to_owned(),
        "verdict" => format!("<a class=\"verdict bad\" href=\"#faults\">{}</a>", count(faults.len() as u64, "fault")),
        "riders" => shown.iter().map(option).collect(),
        "figures" => shown.iter().enumerate().map(figures).collect(),
        "faults" => listed.iter().zip(1..).map(item).collect(),
        // The data holds numbers and our own words, so nothing in it can end its element.
        "data" => data.to_string(),
        "style" => STYLE.to_owned(),
        _ => SCRIPTS.concat(),
    };
    // The page's keys are between `@@` marks. In one pass, what is put in is never taken for a key.
    PAGE.split("@@")
        .enumerate()
        .map(|(index, part)| if index % 2 == 0 { part.to_owned() } else { fill(part) })
        .collect()
}

fn about(tracks: &[Track], length: f64) -> String {
    let what = match tracks {
        [] => return "Open ground".to_owned(),
        [track] if track.kind() == Kind::Coaster => "A roller coaster".to_owned(),
        [track] if track.kind() == Kind::Rail => "A rail".to_owned(),
        [track] => format!(
            "A {}{}",
            if track.is_magnetic() { "magnetic " } else { "" },
            if track.is_closed() { "circuit" } else { "road" }
        ),
        _ => count(tracks.len() as u64, "track"),
    };
    format!("{what} of {length:.0} m")
}

/// Rings of points from edge to edge, evenly spaced by about `step`. One in a gap is marked.
fn ribbon(track: &Track, step: f64) -> Value {
    /// Half the width that a coaster track is drawn with, in metres.
    const COASTER_HALF_WIDTH: f64 = 0.9;
    /// Half the width that a rail is drawn with, in metres.
    const RAIL_HALF_WIDTH: f64 = 0.08;

    let count = (track.length() / step).ceil().max(4.0) as u32;
    let distances = || (0..=count).map(|ring| track.length() * f64::from(ring) / f64::from(count));
    let strips = if distances().any(|distance| track.section(distance).curl != 0.0) { STRIPS } else { 1 };
    let ring = |distance: f64| {
        let (left, right) = match track.kind() {
            Kind::Road => (track.section(distance).left, track.section(distance).right),
            Kind::Coaster => (COASTER_HALF_WIDTH, COASTER_HALF_WIDTH),
            _ => (RAIL_HALF_WIDTH, RAIL_HALF_WIDTH),
        };
        let offsets = (0..=strips).map(|strip| (left + right) * f64::from(strip) / f64::from(strips) - left);
        offsets.map(|offset| point(track.surface(Place::new(distance, offset, 0.0)).position)).collect::<Vec<_>>()
    };
    let is_gap = |&(_, distance): &(usize, f64)| track.conditions(Place::new(distance, 0.0, 0.0)).gap;
    let gaps: Vec<usize> = distances().enumerate().filter(is_gap).map(|ring| ring.0).collect();
    json!({ "length": track.length(), "closed": track.is_closed(), "rings": distances().map(ring).collect::<Vec<_>>(), "gaps": gaps })
}

fn point(position: DVec3) -> [f64; 3] {
    position.to_array().map(|part| rounded(part, 2))
}

fn rounded(number: f64, decimals: i32) -> f64 {
    (number * 10_f64.powi(decimals)).round() / 10_f64.powi(decimals) + 0.0
}

/// A user's text, which stays text in an element or an attribute.
fn escaped(text: &str) -> String {
    let safe = |c: char| if "<>&\"'".contains(c) { format!("&#{};", u32::from(c)) } else { c.to_string() };
    text.chars().map(|c| if c.is_control() { ' ' } else { c }).map(safe).collect()
}
