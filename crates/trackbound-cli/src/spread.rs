//! `--count`: many copies of a scene's first vehicle.

use trackbound::rail::{Ride, TrainEntrant};
use trackbound::scene::Stage;
use trackbound::vehicle::Start;

use crate::failure::Failure;

/// Replaces the entrants with `count` of the first, evenly spread over the track ahead of it.
pub fn vehicles(stage: &mut Stage, count: u32) -> Result<(), Failure> {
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
    (stage.entrants, stage.trains) = ((0..count).map(copy).collect(), Vec::new());
    Ok(())
}

/// The same for trains, which wait in the station and the blocks behind it if there are any.
pub fn trains(stage: &mut Stage, count: u32) -> Result<(), Failure> {
    let (first, tracks) = (stage.trains[0].clone(), &stage.tracks);
    let refuse = |cause: String| Failure::flag("count", format!("{cause}; add --ghosts"));
    let mut ride = Ride::new(tracks, &stage.sections, stage.gravity).map_err(|error| Failure::flag("count", error))?;
    let berths = if first.ghost { Vec::new() } else { ride.berths(tracks, first.track, first.settings.length()) };
    let track = &tracks.tracks()[first.track.0];
    let spacing = (track.length() - if track.is_closed() { 0.0 } else { first.distance }) / f64::from(count);
    if count > 1 && !berths.is_empty() && count as usize >= berths.len() + usize::from(!track.is_closed()) {
        return Err(refuse(format!("the track has {} blocks, which is too few for {count} trains", berths.len())));
    }
    if count > 1 && !first.ghost && spacing < first.settings.length() {
        return Err(refuse(format!("{count} trains do not fit on the track")));
    }
    let copy = |index: u32| {
        let mut train: TrainEntrant = first.clone();
        if count > 1 {
            let evenly = track.wrap(first.distance + spacing * f64::from(index));
            (train.name, train.distance) =
                (format!("{} {}", first.name, index + 1), berths.get(index as usize).map_or(evenly, |&at| at));
        }
        ride.add(tracks, train.clone()).map(|_| train).map_err(|error| refuse(error.cause().to_string()))
    };
    (stage.trains, stage.entrants) = ((0..count).map(copy).collect::<Result<_, _>>()?, Vec::new());
    Ok(())
}
