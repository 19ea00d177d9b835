//! From a file and flags to a stage.

use std::path::Path;

use trackbound::scene::{Overrides, Stage, TrackOverrides, VehicleOverrides};
use trackbound_io::Document;
use trackbound_tools::{Disk, Error, load};

use crate::args::{TrackFlags, VehicleFlags};
use crate::output::warn;

/// Reads a `file`, or else the built-in scene of that name.
pub fn read(file: &Path, flags: &TrackFlags) -> Result<Document, Error> {
    load::open(&Disk, file, flags.curve.as_deref())
}

/// Lays the flags over a `document`'s scene, builds it, and prints its warnings.
pub fn build(document: &mut Document, track: &TrackFlags, vehicle: Option<&VehicleFlags>) -> Result<Stage, Error> {
    // This mistake is named before any in the file that `--vehicle` names.
    load::refuse_vehicle(document)?;
    let mut overrides = Overrides::default();
    overrides.track = track_overrides(track);
    overrides.vehicle = vehicle.map(vehicle_overrides).transpose()?;
    let stage = load::build(document, &overrides)?;
    for warning in load::warnings(document, &stage, "`info --json` lists them all") {
        warn(&warning);
    }
    Ok(stage)
}

fn track_overrides(flags: &TrackFlags) -> TrackOverrides {
    let mut track = TrackOverrides::default();
    track.kind = flags.kind;
    track.width = flags.width;
    track.magnet = flags.magnet.then_some(true);
    track.no_barriers = flags.no_barriers;
    track.closed = (flags.closed || flags.open).then_some(flags.closed);
    track.scale = flags.scale;
    track.up = flags.up;
    track.smooth = flags.smooth;
    track.line = flags.line;
    track.roll = flags.roll;
    track.no_bank = flags.no_bank;
    track.design_speed = flags.design_speed;
    track.heartline = flags.heartline;
    track.drawn = flags.drawn;
    track
}

fn vehicle_overrides(flags: &VehicleFlags) -> Result<VehicleOverrides, Error> {
    let mut vehicles = VehicleOverrides::default();
    vehicles.vehicle = flags.vehicle.as_deref().map(|name| load::choose_vehicle(&Disk, name)).transpose()?;
    vehicles.set = flags.set.clone();
    vehicles.lossless = flags.lossless;
    vehicles.driver = flags.driver;
    vehicles.skill = flags.skill;
    vehicles.start = flags.start.clone();
    vehicles.offset = flags.offset;
    vehicles.drop = flags.drop;
    vehicles.speed = flags.speed;
    vehicles.count = flags.count;
    vehicles.grid = flags.grid;
    vehicles.ghosts = flags.ghosts;
    vehicles.twin = flags.twin;
    Ok(vehicles)
}
