//! `trackbound info`: what is in a file.

use std::collections::BTreeMap;

use serde::Serialize;
use serde_json::json;
use trackbound::rail::{Device, RideSection};
use trackbound::scene::Model;
use trackbound::track::{Drawn, Kind, Track, TrackId, Zone};
use trackbound_io::BUILT_IN;

use crate::args::Info;
use crate::failure::Failure;
use crate::output::{count, plain};
use crate::{input, spec};

/// A track is measured this often, in metres, and at no more places than this.
const STEP: f64 = 0.25;
const MOST_STEPS: f64 = 1e6;
/// A bend wider than this is a straight, in metres.
const STRAIGHT: f64 = 1e6;

/// A person is shown this many names.
const MOST_NAMES: usize = 8;

#[derive(Serialize)]
struct Facts<'a> {
    name: &'a str,
    kind: Kind,
    length: f64,
    closed: bool,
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
    fn of<'b>(track: &'a Track, sections: impl Iterator<Item = &'b RideSection>) -> Self {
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
            magnet: track.is_magnetic(),
            min_width,
            max_width,
            climb: highest - lowest,
            min_radius: Some(1.0 / sharpest).filter(|&radius| radius < STRAIGHT),
            heartline: track.heartline().height,
            drawn: track.heartline().drawn,
            ride: sections.filter_map(section).collect(),
            warnings: track.warnings().iter().map(ToString::to_string).collect(),
        }
    }

    fn describe(&self) -> String {
        let shape = match (self.kind, self.closed) {
            (Kind::Road, true) => "a circuit",
            (Kind::Road, false) => "an open road",
            (Kind::Rail, _) => "a rail",
            (_, true) => "a coaster circuit",
            _ => "an open coaster track",
        };
        let magnet = if self.magnet { ", magnetic" } else { "" };
        let (least, most) = (format!("{:.1}", self.min_width), format!("{:.1}", self.max_width));
        let width = if least == most { most } else { format!("{least} to {most}") };
        let bend = self.min_radius.map_or("no bends".to_owned(), |radius| format!("tightest radius {radius:.1} m"));
        let (name, length, climb) = (plain(self.name), self.length, self.climb);
        let width = if self.kind == Kind::Road { format!("{width} m wide, ") } else { String::new() };
        let mut text =
            format!("{name}: {shape} of {length:.1} m{magnet}\n  {width}{climb:.1} m from lowest to highest, {bend}");
        let mut names: Vec<_> = self.names.iter().filter(|(name, _)| !name.ends_with(".end")).collect();
        names.sort_by(|a, b| a.1.total_cmp(b.1));
        let mut contents: Vec<_> =
            names.iter().take(MOST_NAMES).map(|(name, at)| format!("{} at {at:.0} m", plain(name))).collect();
        contents.extend((names.len() > MOST_NAMES).then(|| count((names.len() - MOST_NAMES) as u64, "more name")));
        contents.extend((!self.zones.is_empty()).then(|| count(self.zones.len() as u64, "zone")));
        contents.extend((!self.ride.is_empty()).then(|| count(self.ride.len() as u64, "ride section")));
        if !contents.is_empty() {
            text += &format!("\n  {}", contents.join(", "));
        }
        text
    }
}

pub fn info(args: &Info) -> Result<String, Failure> {
    // A name that is both a preset's and a scene's is the scene.
    let name = args.file.to_str().filter(|name| !args.file.is_file() && BUILT_IN.iter().all(|scene| scene.0 != *name));
    if let Some((name, preset)) = name.and_then(|name| Some((name, Model::preset(name).ok()?))) {
        return spec::sheet(name, preset, args);
    }
    let mut document = input::read(&args.file, args.track.curve.as_deref())?;
    if let Some(settings) = document.vehicle() {
        return spec::sheet(&document.scene().name, settings.clone(), args);
    }
    if !args.set.is_empty() {
        return Err(Failure::flag("set", "this is for a preset or a vehicle file"));
    }
    let stage = input::build(&mut document, &args.track, None)?;
    let sections =
        |id: usize| stage.sections.iter().filter(move |placed| placed.0 == TrackId(id)).map(|placed| &placed.1);
    let tracks: Vec<Facts> =
        stage.tracks.tracks().iter().enumerate().map(|(id, track)| Facts::of(track, sections(id))).collect();
    let vehicles = stage.entrants.iter().map(|entrant| (&entrant.name, entrant.settings.mass));
    let end = |(id, distance): (TrackId, f64)| (tracks[id.0].name, distance);
    let junctions = stage.tracks.junctions().iter().map(|junction| [end(junction.from), end(junction.to)]);
    if args.json {
        let link = |(track, at): (&str, f64)| json!({ "track": track, "at": at });
        let junctions: Vec<_> = junctions.map(|[from, to]| json!({ "from": link(from), "to": link(to) })).collect();
        let vehicles: Vec<_> = vehicles
            .map(|(name, mass)| json!({ "name": name, "mass": crate::output::short(mass) }))
            .chain(stage.trains.iter().map(|train| spec::train_json(&train.name, &train.settings)))
            .collect();
        return Ok(
            json!({ "name": document.scene().name, "tracks": tracks, "junctions": junctions, "props": stage.props.len(), "vehicles": vehicles })
                .to_string(),
        );
    }
    let vehicles = vehicles.map(|(name, mass)| format!("{}: a vehicle of {mass} kg", plain(name)));
    let link = |(track, at): (&str, f64)| format!("{} at {at:.1} m", plain(track));
    let junctions = junctions.map(|[from, to]| format!("a junction from {} to {}", link(from), link(to)));
    Ok(tracks
        .iter()
        .map(Facts::describe)
        .chain(junctions)
        .chain((!stage.props.is_empty()).then(|| count(stage.props.len() as u64, "prop")))
        .chain(vehicles)
        .chain(stage.trains.iter().map(|train| spec::describe_train(&train.name, &train.settings)))
        .collect::<Vec<_>>()
        .join("\n"))
}
