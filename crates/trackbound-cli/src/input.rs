//! From a file and flags to a stage.

use std::path::Path;

use trackbound::coaster::PRESET;
use trackbound::scene::{Model, Stage, TrackEntry, VehicleEntry};
use trackbound::track::Kind;
use trackbound::{Key, Value};
use trackbound_io::{Document, read_vehicle};

use crate::args::{TrackFlags, VehicleFlags};
use crate::failure::Failure;
use crate::output::warn;
use crate::spread;

/// How many of a track's warnings are printed.
const MOST_WARNINGS: usize = 8;
/// What `--grid` waits for, in seconds.
const COUNTDOWN: f64 = 3.0;

/// Reads a file, or else a built-in scene of that name.
pub fn read(file: &Path, curve: Option<&str>) -> Result<Document, Failure> {
    let built_in = file.to_str().filter(|_| !file.is_file()).and_then(Document::built_in);
    Ok(match (built_in, curve) {
        (Some(_), Some(_)) => return Err(Failure::flag("curve", "this is for a track file, and not a scene")),
        (Some(document), None) => document,
        (None, Some(name)) => Document::read_curves(file, name)?,
        (None, None) => Document::read(file)?,
    })
}

/// The file that `--vehicle` names. A bare word is a preset, unless it is none and there is such a file.
pub fn vehicle_file(flags: &VehicleFlags) -> Option<&Path> {
    let name = flags.vehicle.as_deref().filter(|&name| Model::presets().all(|preset| preset != name))?;
    Some(Path::new(name)).filter(|path| name.contains(['.', '/', '\\']) || path.exists())
}

/// Lays the flags over the scene, builds it, and prints its warnings. Only `run` has flags for vehicles.
pub fn build(document: &mut Document, track: &TrackFlags, vehicle: Option<&VehicleFlags>) -> Result<Stage, Failure> {
    if let Some(path) = document.vehicle().and(document.paths().next()) {
        return Err(Failure::NotAScene(path.to_owned()));
    }
    let mut flagged = Flagged::default();
    let is_bare = document.is_bare();
    let scene = document.scene_mut();
    for entry in &mut scene.track {
        flagged.lay_over_track(entry, track);
    }
    if let Some(flags) = vehicle {
        if scene.vehicle.is_empty() {
            let has = |kind: Kind| scene.track.iter().any(|track| track.kind() == kind);
            let riders = [(Kind::Road, "grip"), (Kind::Coaster, PRESET.0), (Kind::Rail, "board")];
            let mut entry = VehicleEntry::default();
            entry.preset = riders.iter().find(|rider| has(rider.0)).map(|rider| rider.1.to_owned());
            scene.vehicle.push(entry);
        }
        let file = vehicle_file(flags).map(|path| Ok::<_, Failure>((path, read_vehicle(path)?))).transpose()?;
        for entry in &mut scene.vehicle {
            flagged.lay_over_vehicle(entry, flags, file.as_ref());
        }
        scene.vehicle.iter_mut().try_for_each(|entry| tune(entry, flags))?;
        if flags.grid {
            let race = scene.race.get_or_insert_default();
            race.grid = true;
            race.countdown = if race.countdown > 0.0 { race.countdown } else { COUNTDOWN };
            for entry in &mut scene.vehicle {
                entry.start = None;
                entry.offset = None;
            }
            race.line = flags.start.clone().or(race.line.take());
        }
        // A bare line is whatever its rider needs.
        if let (true, Ok(model)) = (is_bare && track.kind.is_none(), scene.vehicle[0].model()) {
            let kind = if matches!(model, Model::Train(_)) { Kind::Coaster } else { Kind::Road };
            for entry in &mut scene.track {
                entry.kind = Some(kind);
            }
        }
    }
    document.check_up()?;
    let mut stage = document.scene().build().map_err(|error| flagged.blame(&error, document))?;
    if let Some(count) = vehicle.and_then(|flags| flags.count) {
        spread::spread(document.scene_mut(), &stage, count)?;
        stage = document.scene().build().map_err(|error| Failure::flag("count", error.cause()))?;
    }
    for warning in document.warnings() {
        warn(&warning.to_string());
    }
    for track in stage.tracks.tracks() {
        let name = track.name();
        let warnings = track.warnings();
        for warning in warnings.iter().take(MOST_WARNINGS) {
            warn(&format!("{name}: {warning}"));
        }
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
        self.set(("heartline", "heartline"), &mut entry.heartline, flags.heartline);
        self.set(("drawn", "drawn"), &mut entry.drawn, flags.drawn);
        if let Some(roll) = flags.roll {
            entry.set_roll(roll);
        }
        self.set(("banked", "no-bank"), &mut entry.banked, flags.no_bank.then_some(false));
        self.set(("kind", "kind"), &mut entry.kind, flags.kind);
        if flags.no_barriers {
            entry.remove_barriers();
        }
        self.set(("closed", "closed"), &mut entry.closed, (flags.closed || flags.open).then_some(flags.closed));
    }

    fn lay_over_vehicle(&mut self, entry: &mut VehicleEntry, flags: &VehicleFlags, file: Option<&(&Path, Model)>) {
        if flags.vehicle.is_some() {
            entry.base = file.map(|(_, settings)| settings.clone());
        }
        let stem = file.and_then(|(path, _)| Some(path.file_stem()?.to_string_lossy().into_owned()));
        self.set(("preset", "vehicle"), &mut entry.preset, stem.or(flags.vehicle.clone()));
        self.set(("start", "start"), &mut entry.start, flags.start.clone());
        self.set(("offset", "offset"), &mut entry.offset, flags.offset);
        self.set(("drop", "drop"), &mut entry.drop, flags.drop);
        self.set(("speed", "speed"), &mut entry.speed, flags.speed);
        self.set(("skill", "skill"), &mut entry.skill, flags.skill);
        entry.driver = flags.driver.or(entry.driver);
        entry.ghost |= flags.ghosts;
        entry.twin |= flags.twin;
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
fn tune(entry: &mut VehicleEntry, flags: &VehicleFlags) -> Result<(), Failure> {
    // A fault of the entry's own is for building the scene to report, with its line.
    let Ok(mut model) = entry.model() else { return Ok(()) };
    match &mut model {
        Model::Vehicle(settings) if flags.lossless => **settings = settings.clone().lossless(),
        Model::Train(settings) if flags.lossless => *settings = settings.lossless(),
        _ => {}
    }
    set(&mut model, &flags.set)?;
    entry.base = Some(model);
    entry.set = Default::default();
    Ok(())
}

pub fn set(settings: &mut Model, changes: &[(String, Value)]) -> Result<(), Failure> {
    changes
        .iter()
        .try_for_each(|(key, value)| settings.set(key, value.clone()))
        .map_err(|error| Failure::flag("set", error))
}
