//! Many copies of a scene's first vehicle, spread along its track.

use super::{BuildError, Model, Scene, Stage, VehicleEntry};
use crate::coaster::{Ride, TrainEntrant};
use crate::race::Entrant;
use crate::track::Track;
use crate::vehicle::Start;

/// Some copies of one vehicle, evenly spread over the track ahead of it.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Copies {
    /// The name of each copy: the vehicle's own, with a number if there are several.
    pub names: Vec<String>,
    /// The distance along the track at which each copy starts, in metres. It is empty if they start on a grid.
    pub distances: Vec<f64>,
}

impl Copies {
    /// Spreads `count` copies of an `entrant` over its track in a `stage`.
    ///
    /// # Errors
    /// If it does not start on one of the stage's tracks, or the copies are not ghosts and would touch.
    pub fn of(entrant: &Entrant, stage: &Stage, count: u32) -> Result<Self, BuildError> {
        let off_track = || BuildError::option("count", "the scene's first vehicle does not start on a track");
        let Start::OnTrack { track, place, .. } = entrant.start else { return Err(off_track()) };
        let track = stage.tracks.get(track).ok_or_else(off_track)?;
        let spacing = spacing(track, place.distance, count);
        let length = f64::from(entrant.settings.overall_size().z);
        if count > 1 && !entrant.ghost && spacing < length {
            return Err(BuildError::NoRoom(format!("{count} vehicles do not fit on the track")));
        }
        let distances = (0..count).map(|index| track.wrap(place.distance + spacing * f64::from(index))).collect();
        Ok(Self { names: numbered(&entrant.name, count), distances })
    }

    /// Spreads `count` copies of a `train`. They wait in the station and the blocks behind it, if there are any.
    fn of_train(train: &TrainEntrant, stage: &Stage, count: u32) -> Result<Self, BuildError> {
        let tracks = &stage.tracks;
        let track = &tracks.tracks()[train.track.0];
        let mut ride =
            Ride::new(tracks, &stage.sections, stage.gravity).map_err(|error| BuildError::option("count", error))?;
        let can_collide = count > 1 && !train.ghost;
        let berths = if can_collide { ride.berths(tracks, train.track, train.settings.length()) } else { Vec::new() };
        let blocks = berths.len();
        // On a circuit one block must stay free, or no train could move.
        let most_trains = blocks.saturating_sub(usize::from(track.is_closed()));
        if blocks > 0 && count as usize > most_trains {
            let cause = format!("the track has {blocks} blocks, which is too few for {count} trains");
            return Err(BuildError::NoRoom(cause));
        }
        let spacing = spacing(track, train.distance, count);
        if can_collide && spacing < train.settings.length() {
            return Err(BuildError::NoRoom(format!("{count} trains do not fit on the track")));
        }
        let mut distances = Vec::new();
        for index in 0..count {
            let evenly_spread = track.wrap(train.distance + spacing * f64::from(index));
            let distance = berths.get(index as usize).copied().unwrap_or(evenly_spread);
            ride.add(tracks, TrainEntrant { distance, ..train.clone() })
                .map_err(|error| BuildError::NoRoom(error.cause().to_string()))?;
            distances.push(distance);
        }
        Ok(Self { names: numbered(&train.name, count), distances })
    }
}

/// Replaces a `scene`'s vehicles with `count` copies of the first. `stage` is that scene, built.
pub(super) fn replace_with_copies(scene: &mut Scene, stage: &Stage, count: u32) -> Result<(), BuildError> {
    let Some(first) = scene.vehicle.first().cloned() else {
        return Err(BuildError::option("count", "the scene has no vehicle to copy"));
    };
    let has_grid = scene.race.as_ref().is_some_and(|race| race.grid);
    let Copies { names, distances } = match first.model().map_err(BuildError::Scene)? {
        Model::Train(_) => Copies::of_train(&stage.trains[0], stage, count)?,
        Model::Vehicle(_) if has_grid => {
            Copies { names: numbered(&stage.entrants[0].name, count), distances: Vec::new() }
        }
        Model::Vehicle(_) => Copies::of(&stage.entrants[0], stage, count)?,
    };
    let copy = |(index, name): (usize, String)| VehicleEntry {
        name: Some(name),
        start: distances.get(index).map(|&distance| distance.into()),
        offset: if distances.is_empty() { None } else { first.offset },
        twin: false,
        ..first.clone()
    };
    scene.vehicle = names.into_iter().enumerate().map(copy).collect();
    Ok(())
}

/// The metres between `count` vehicles that share out a circuit, or the part of an open `track` that is ahead of `start`.
fn spacing(track: &Track, start: f64, count: u32) -> f64 {
    let behind = if track.is_closed() { 0.0 } else { start };
    (track.length() - behind) / f64::from(count)
}

/// The names of `count` copies of a vehicle.
fn numbered(name: &str, count: u32) -> Vec<String> {
    (1..=count).map(|number| if count > 1 { format!("{name} {number}") } else { name.to_owned() }).collect()
}
