//! `trackbound info`: what is in a file.

use serde::Serialize;
use serde_json::json;
use trackbound::track::Track;

use crate::args::Info;
use crate::failure::Failure;
use crate::input;
use crate::output::plain;

/// A track is measured this often, in metres, and at no more places than this.
const STEP: f64 = 0.25;
const MOST_STEPS: f64 = 1e6;
/// A bend wider than this is a straight, in metres.
const STRAIGHT: f64 = 1e6;

#[derive(Serialize)]
struct Facts<'a> {
    name: &'a str,
    length: f64,
    closed: bool,
    magnet: bool,
    min_width: f64,
    max_width: f64,
    /// From its lowest point to its highest.
    climb: f64,
    /// Of its centre line. `None` if that is straight.
    min_radius: Option<f64>,
    warnings: Vec<String>,
}

impl<'a> Facts<'a> {
    fn of(track: &'a Track) -> Self {
        let steps = (track.length() / STEP).ceil().min(MOST_STEPS);
        let range = |of: &dyn Fn(f64) -> f64| {
            let values = (0..=steps as u32).map(|step| of(track.length() * f64::from(step) / steps));
            values.fold((f64::MAX, f64::MIN), |(least, most), value| (least.min(value), most.max(value)))
        };
        let (min_width, max_width) = range(&|distance| track.section(distance).width());
        let (lowest, highest) = range(&|distance| track.frame(distance).position.y);
        let (_, sharpest) = range(&|distance| track.curvature(distance).length());
        Self {
            name: track.name(),
            length: track.length(),
            closed: track.is_closed(),
            magnet: track.is_magnetic(),
            min_width,
            max_width,
            climb: highest - lowest,
            min_radius: Some(1.0 / sharpest).filter(|&radius| radius < STRAIGHT),
            warnings: track.warnings().iter().map(ToString::to_string).collect(),
        }
    }

    fn describe(&self) -> String {
        let shape = if self.closed { "a circuit" } else { "an open road" };
        let magnet = if self.magnet { ", magnetic" } else { "" };
        let (least, most) = (format!("{:.1}", self.min_width), format!("{:.1}", self.max_width));
        let width = if least == most { most } else { format!("{least} to {most}") };
        let bend = self.min_radius.map_or("no bends".to_owned(), |radius| format!("tightest radius {radius:.1} m"));
        let (name, length, climb) = (plain(self.name), self.length, self.climb);
        format!(
            "{name}: {shape} of {length:.1} m{magnet}\n  {width} m wide, {climb:.1} m from lowest to highest, {bend}"
        )
    }
}

pub fn info(args: &Info) -> Result<String, Failure> {
    let mut document = input::read(&args.file)?;
    let stage = input::build(&mut document, &args.track, None)?;
    let tracks: Vec<Facts> = stage.tracks.tracks().iter().map(Facts::of).collect();
    let vehicles = stage.entrants.iter().map(|entrant| (&entrant.name, entrant.settings.mass));
    if args.json {
        let vehicles: Vec<_> =
            vehicles.map(|(name, mass)| json!({ "name": name, "mass": crate::output::short(mass) })).collect();
        return Ok(json!({ "name": document.scene().name, "tracks": tracks, "vehicles": vehicles }).to_string());
    }
    let vehicles = vehicles.map(|(name, mass)| format!("{}: a vehicle of {mass} kg", plain(name)));
    Ok(tracks.iter().map(Facts::describe).chain(vehicles).collect::<Vec<_>>().join("\n"))
}
