//! From a file and flags to a stage.

use std::path::Path;

use trackbound::Key;
use trackbound::race::Entrant;
use trackbound::scene::{Stage, TrackEntry, VehicleEntry};
use trackbound::track::Roll;
use trackbound::vehicle::{PRESETS, Settings, Start, Value};
use trackbound_io::{Document, read_vehicle};

use crate::args::{TrackFlags, VehicleFlags};
use crate::failure::Failure;
use crate::output::warn;

/// How many of a track's warnings are printed.
const MOST_WARNINGS: usize = 8;

/// Reads a file, or else a built-in scene of that name.
pub fn read(file: &Path) -> Result<Document, Failure> {
    let built_in = file.to_str().filter(|_| !file.is_file()).and_then(Document::built_in);
    Ok(built_in.map_or_else(|| Document::read(file), Ok)?)
}

/// The file that `--vehicle` names. A bare word is a preset, unless it is none and there is such a file.
pub fn vehicle_file(flags: &VehicleFlags) -> Option<&Path> {
    let name = flags.vehicle.as_deref().filter(|&name| PRESETS.iter().all(|preset| preset.0 != name))?;
    Some(Path::new(name)).filter(|path| name.contains(['.', '/', '\\']) || path.exists())
}

/// Lays the flags over the scene, builds it, and prints its warnings. Only `run` has flags for vehicles.
pub fn build(document: &mut Document, track: &TrackFlags, vehicle: Option<&VehicleFlags>) -> Result<Stage, Failure> {
    if let Some(path) = document.vehicle().and(document.paths().next()) {
        return Err(Failure::NotAScene(path.to_owned()));
    }
    let mut flagged = Flagged::default();
    let scene = document.scene_mut();
    scene.track.iter_mut().for_each(|entry| flagged.lay_over_track(entry, track));
    if let Some(flags) = vehicle {
        if scene.vehicle.is_empty() {
            scene.vehicle.push(VehicleEntry::default());
        }
        let file = vehicle_file(flags).map(|path| Ok::<_, Failure>((path, read_vehicle(path)?))).transpose()?;
        scene.vehicle.iter_mut().for_each(|entry| flagged.lay_over_vehicle(entry, flags, file.as_ref()));
    }
    let mut stage = document.scene().build().map_err(|error| flagged.blame(&error, document))?;
    if let Some(flags) = vehicle {
        stage.entrants.iter_mut().try_for_each(|entrant| tune(entrant, flags))?;
        if let Some(count) = flags.count {
            spread(&mut stage, count)?;
        }
    }
    document.warnings().for_each(|warning| warn(&warning.to_string()));
    for track in stage.tracks.tracks() {
        let (name, warnings) = (track.name(), track.warnings());
        warnings.iter().take(MOST_WARNINGS).for_each(|warning| warn(&format!("{name}: {warning}")));
        if warnings.len() > MOST_WARNINGS {
            warn(&format!("{name}: and {} more; `info --json` lists them all", warnings.len() - MOST_WARNINGS));
        }
    }
    Ok(stage)
}

/// The keys of the scene that flags have set, each with its flag.
#[derive(Default)]
struct Flagged(Vec<(&'static str, &'static str)>);

impl Flagged {
    fn set<T>(&mut self, (key, flag): (&'static str, &'static str), field: &mut Option<T>, value: Option<T>) {
        if value.is_some() {
            *field = value;
            self.0.push((key, flag));
        }
    }

    fn lay_over_track(&mut self, entry: &mut TrackEntry, flags: &TrackFlags) {
        if let Some(width) = flags.width {
            entry.set_width(width);
        }
        self.set(("width", "width"), &mut entry.width, flags.width);
        self.set(("scale", "scale"), &mut entry.scale, flags.scale);
        self.set(("smooth", "smooth"), &mut entry.smooth, flags.smooth);
        self.set(("up", "up"), &mut entry.up, flags.up);
        entry.magnet |= flags.magnet;
        self.set(("line", "line"), &mut entry.line, flags.line);
        self.set(("roll", "roll"), &mut entry.roll, flags.roll);
        self.set(("design_speed", "design-speed"), &mut entry.design_speed, flags.design_speed);
        if flags.roll.is_some_and(|roll| roll != Roll::Up) {
            entry.points.iter_mut().for_each(|point| point.up = None);
        }
        if flags.no_barriers {
            entry.remove_barriers();
        }
        self.set(("closed", "closed"), &mut entry.closed, (flags.closed || flags.open).then_some(flags.closed));
    }

    fn lay_over_vehicle(&mut self, entry: &mut VehicleEntry, flags: &VehicleFlags, file: Option<&(&Path, Settings)>) {
        if flags.vehicle.is_some() {
            entry.base = file.map(|(_, settings)| settings.clone());
        }
        let stem = file.and_then(|(path, _)| Some(path.file_stem()?.to_string_lossy().into_owned()));
        self.set(("preset", "vehicle"), &mut entry.preset, stem.or(flags.vehicle.clone()));
        self.set(("start", "start"), &mut entry.start, flags.start.clone());
        self.set(("offset", "offset"), &mut entry.offset, flags.offset);
        self.set(("drop", "drop"), &mut entry.drop, flags.drop);
        self.set(("speed", "speed"), &mut entry.speed, flags.speed);
        entry.driver = flags.driver.or(entry.driver);
        entry.ghost |= flags.ghosts;
    }

    /// Blames the flag that gave a wrong value, or else the line of the file.
    fn blame(&self, error: &trackbound::Error, document: &Document) -> Failure {
        if let [_, _, Key::Name(key)] = error.path()
            && let Some((_, flag)) = self.0.iter().find(|flagged| flagged.0 == key)
        {
            return Failure::flag(flag, error.cause());
        }
        document.locate(error).into()
    }
}

/// `--set` comes last, so that it can put back one of the losses.
fn tune(entrant: &mut Entrant, flags: &VehicleFlags) -> Result<(), Failure> {
    if flags.lossless {
        entrant.settings = entrant.settings.clone().lossless();
    }
    set(&mut entrant.settings, &flags.set)
}

pub fn set(settings: &mut Settings, changes: &[(String, Value)]) -> Result<(), Failure> {
    changes
        .iter()
        .try_for_each(|(key, value)| settings.set(key, value.clone()))
        .map_err(|error| Failure::flag("set", error))
}

/// Replaces the entrants with `count` of the first, evenly spread over the track ahead of it.
fn spread(stage: &mut Stage, count: u32) -> Result<(), Failure> {
    let first = stage.entrants[0].clone();
    let Start::OnTrack { track: id, place, speed } = first.start else {
        return Err(Failure::flag("count", "the scene's first vehicle does not start on a track"));
    };
    let track = &stage.tracks.tracks()[id.0];
    let spacing = (track.length() - if track.is_closed() { 0.0 } else { place.distance }) / f64::from(count);
    if count > 1 && !first.ghost && spacing < f64::from(first.settings.hull_shape().size().z) {
        return Err(Failure::flag("count", format!("{count} vehicles do not fit on the track; add --ghosts")));
    }
    let copy = |index: u32| {
        let (mut entrant, mut place) = (first.clone(), place);
        place.distance = track.wrap(place.distance + spacing * f64::from(index));
        entrant.start = Start::OnTrack { track: id, place, speed };
        if count > 1 { entrant.with_name(format!("{} {}", first.name, index + 1)) } else { entrant }
    };
    stage.entrants = (0..count).map(copy).collect();
    Ok(())
}
