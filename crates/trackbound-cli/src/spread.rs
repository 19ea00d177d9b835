//! `--count`: many copies of a scene's first vehicle.

use trackbound::coaster::{Ride, TrainEntrant};
use trackbound::scene::{Model, Scene, Stage, VehicleEntry};
use trackbound::vehicle::Start;

use crate::failure::Failure;

/// Replaces a scene's vehicles with `count` of the first. Unless there is a grid, they are spread over the track of its
/// `stage`.
pub fn spread(scene: &mut Scene, stage: &Stage, count: u32) -> Result<(), Failure> {
    let first = scene.vehicle[0].clone();
    let (name, starts) = match first.model() {
        Ok(Model::Train(_)) => (&stage.trains[0].name, trains(stage, count)?),
        _ if scene.race.as_ref().is_some_and(|race| race.grid) => (&stage.entrants[0].name, Vec::new()),
        _ => (&stage.entrants[0].name, vehicles(stage, count, stage.entrants[0].ghost)?),
    };
    let copy = |index: usize| {
        let mut entry: VehicleEntry = first.clone();
        entry.name = Some(numbered(name, index, count));
        entry.start = starts.get(index).map(|&distance| distance.into());
        entry.twin = false;
        entry.offset = entry.offset.filter(|_| !starts.is_empty());
        entry
    };
    scene.vehicle = (0..count as usize).map(copy).collect();
    Ok(())
}

/// The name of one of `count` copies.
pub fn numbered(name: &str, index: usize, count: u32) -> String {
    if count > 1 { format!("{name} {}", index + 1) } else { name.to_owned() }
}

/// Their distances, evenly spread over the track ahead of the first.
pub fn vehicles(stage: &Stage, count: u32, are_ghosts: bool) -> Result<Vec<f64>, Failure> {
    let first = &stage.entrants[0];
    let Start::OnTrack { track: id, place, .. } = first.start else {
        return Err(Failure::flag("count", "the scene's first vehicle does not start on a track"));
    };
    let track = &stage.tracks.tracks()[id.0];
    let spacing = (track.length() - if track.is_closed() { 0.0 } else { place.distance }) / f64::from(count);
    if count > 1 && !are_ghosts && spacing < f64::from(first.settings.hull_shape().size().z) {
        return Err(Failure::flag("count", format!("{count} vehicles do not fit on the track; add --ghosts")));
    }
    Ok((0..count).map(|index| track.wrap(place.distance + spacing * f64::from(index))).collect())
}

/// The same for trains, which wait in the station and the blocks behind it if there are any.
fn trains(stage: &Stage, count: u32) -> Result<Vec<f64>, Failure> {
    let first = &stage.trains[0];
    let tracks = &stage.tracks;
    let refuse = |cause: String| Failure::flag("count", format!("{cause}; add --ghosts"));
    let mut ride = Ride::new(tracks, &stage.sections, stage.gravity).map_err(|error| Failure::flag("count", error))?;
    let berths =
        if first.ghost || count == 1 { Vec::new() } else { ride.berths(tracks, first.track, first.settings.length()) };
    let track = &tracks.tracks()[first.track.0];
    let spacing = (track.length() - if track.is_closed() { 0.0 } else { first.distance }) / f64::from(count);
    if !berths.is_empty() && count as usize >= berths.len() + usize::from(!track.is_closed()) {
        return Err(refuse(format!("the track has {} blocks, which is too few for {count} trains", berths.len())));
    }
    if count > 1 && !first.ghost && spacing < first.settings.length() {
        return Err(refuse(format!("{count} trains do not fit on the track")));
    }
    let start = |index: u32| {
        let mut train: TrainEntrant = first.clone();
        let distance =
            berths.get(index as usize).map_or(track.wrap(first.distance + spacing * f64::from(index)), |&at| at);
        train.distance = distance;
        ride.add(tracks, train).map(|_| distance).map_err(|error| refuse(error.cause().to_string()))
    };
    (0..count).map(start).collect()
}
