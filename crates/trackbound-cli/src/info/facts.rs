//! What there is to say of one track.

use std::collections::BTreeMap;

use serde::Serialize;
use trackbound::coaster::{Device, RideSection};
use trackbound::track::{Drawn, Kind, Track, Zone};

use super::profile::{Hill, hills, levels};
use crate::output::plain;

/// A track is measured this often, in metres, and at no more places than this.
const STEP: f64 = 0.25;
const MOST_STEPS: f64 = 1e6;
/// A bend wider than this is a straight, in metres.
const STRAIGHT: f64 = 1e6;

/// An open track may be meant as a circuit if its ends are within this share of its length.
const NEARLY_CLOSED: f64 = 0.03;

/// A person is shown this many of each list.
const MOST_LISTED: usize = 8;

#[derive(Serialize)]
pub struct Facts<'a> {
    pub name: &'a str,
    kind: Kind,
    length: f64,
    closed: bool,
    /// From its end back to its start.
    ends_apart: f64,
    magnet: bool,
    min_width: f64,
    max_width: f64,
    /// From its lowest point to its highest.
    climb: f64,
    /// Of its centre line. `None` if that is straight.
    min_radius: Option<f64>,
    /// The distance of each named point or piece.
    names: BTreeMap<&'a str, f64>,
    zones: Vec<ZoneFacts<'a>>,
    heartline: f64,
    drawn: Drawn,
    ride: Vec<SectionFacts>,
    /// Of a coaster: where a lift could go, and a station or a brake.
    hills: Vec<Hill>,
    levels: Vec<[f64; 2]>,
    warnings: Vec<String>,
}

#[derive(Serialize)]
struct SectionFacts {
    kind: Device,
    from: f64,
    to: f64,
}

#[derive(Serialize)]
struct ZoneFacts<'a> {
    from: f64,
    to: f64,
    tag: Option<&'a str>,
}

impl<'a> Facts<'a> {
    pub fn of<'b>(track: &'a Track, sections: impl Iterator<Item = &'b RideSection>) -> Self {
        let section = |section: &RideSection| {
            section.locate(track).ok().map(|(from, to)| SectionFacts { kind: section.kind, from, to })
        };
        let steps = (track.length() / STEP).ceil().min(MOST_STEPS);
        let range = |of: &dyn Fn(f64) -> f64| {
            let values = (0..=steps as u32).map(|step| of(track.length() * f64::from(step) / steps));
            values.fold((f64::MAX, f64::MIN), |(least, most), value| (least.min(value), most.max(value)))
        };
        let (min_width, max_width) = range(&|distance| track.section(distance).width());
        let (lowest, highest) = range(&|distance| track.frame(distance).position.y);
        let (_, sharpest) = range(&|distance| track.curvature(distance).length());
        let zone = |(index, zone): (usize, &'a Zone)| {
            track.zone_range(index).map(|range| ZoneFacts {
                from: range.start,
                to: range.end,
                tag: zone.tag.as_deref(),
            })
        };
        Self {
            name: track.name(),
            kind: track.kind(),
            names: track.names().collect(),
            zones: track.zones().iter().enumerate().filter_map(zone).collect(),
            length: track.length(),
            closed: track.is_closed(),
            ends_apart: track.position(0.0).distance(track.position(track.length())),
            magnet: track.is_magnetic(),
            min_width,
            max_width,
            climb: highest - lowest,
            min_radius: Some(1.0 / sharpest).filter(|&radius| radius < STRAIGHT),
            heartline: track.heartline().height,
            drawn: track.heartline().drawn,
            ride: sections.filter_map(section).collect(),
            hills: if track.kind() == Kind::Coaster { hills(track) } else { Vec::new() },
            levels: if track.kind() == Kind::Coaster { levels(track) } else { Vec::new() },
            warnings: track.warnings().iter().map(ToString::to_string).collect(),
        }
    }

    pub fn describe(&self) -> String {
        let shape = match (self.kind, self.closed) {
            (Kind::Road, true) => "a circuit",
            (Kind::Road, false) => "an open road",
            (Kind::Rail, _) => "a rail",
            (_, true) => "a coaster circuit",
            _ => "an open coaster track",
        };
        let magnet = if self.magnet { ", magnetic" } else { "" };
        let least = format!("{:.1}", self.min_width);
        let most = format!("{:.1}", self.max_width);
        let width = if least == most { most } else { format!("{least} to {most}") };
        let bend = self.min_radius.map_or("no bends".to_owned(), |radius| format!("tightest radius {radius:.1} m"));
        let name = plain(self.name);
        let length = self.length;
        let climb = self.climb;
        let width = if self.kind == Kind::Road { format!("{width} m wide, ") } else { String::new() };
        let mut text =
            format!("{name}: {shape} of {length:.1} m{magnet}\n  {width}{climb:.1} m from lowest to highest, {bend}");
        let mut names: Vec<_> = self.names.iter().filter(|(name, _)| !name.ends_with(".end")).collect();
        names.sort_by(|a, b| a.1.total_cmp(b.1));
        text += &list("names", names.iter().map(|(name, at)| format!("{} at {at:.0} m", plain(name))));
        let span = |from: f64, to: f64| match to > length {
            true => format!("{from:.0} m over the start to {:.0} m", to - length),
            false => format!("{from:.0} to {to:.0} m"),
        };
        let tag = |zone: &ZoneFacts| zone.tag.map(|tag| plain(tag) + " ").unwrap_or_default();
        text += &list("zones", self.zones.iter().map(|zone| tag(zone) + &span(zone.from, zone.to)));
        let kind = |section: &SectionFacts| serde_json::json!(section.kind).as_str().unwrap_or_default().to_owned();
        text += &list(
            "ride",
            self.ride.iter().map(|section| format!("{} {}", kind(section), span(section.from, section.to))),
        );
        if self.ride.is_empty() {
            let hill = |hill: &Hill| format!("{:.0} m up from {}", hill.height, span(hill.from, hill.to));
            text += &list("hills", self.hills.iter().map(hill));
            text += &list("level", self.levels.iter().map(|&[from, to]| span(from, to)));
        }
        if !self.closed && self.ends_apart < NEARLY_CLOSED * length {
            text +=
                &format!("\n  its ends are {:.1} m apart: --closed, or `closed = true`, joins them", self.ends_apart);
        }
        text
    }
}

/// A line of the first few `items`, if there are any.
fn list(title: &str, items: impl Iterator<Item = String>) -> String {
    let mut items: Vec<_> = items.collect();
    let rest = items.split_off(items.len().min(MOST_LISTED)).len();
    items.extend((rest > 0).then(|| format!("and {rest} more")));
    if items.is_empty() { String::new() } else { format!("\n  {title}: {}", items.join(", ")) }
}
