//! What will go wrong on a track, from its geometry and from riding it.
//!
//! ```
//! use trackbound::check::{FaultKind, check_tracks};
//! use trackbound::curve::Polyline;
//! use trackbound::glam::dvec3;
//! use trackbound::track::{Network, Track};
//!
//! let corner = Polyline::new(&[dvec3(0.0, 0.0, 0.0), dvec3(0.0, 0.0, -80.0), dvec3(80.0, 0.0, -80.0)], false)?;
//! let faults = check_tracks(&Network::new([Track::builder(&corner).build()?]));
//! assert!(faults[0].kind == FaultKind::Kink && (faults[0].distance - 80.0).abs() < 5.0);
//! # Ok::<(), trackbound::Error>(())
//! ```

mod crossing;
mod fault;
mod pace;
mod ride;
mod road;
mod shape;
mod trains;
mod trial;

use std::collections::BTreeSet;

pub use fault::{Fault, FaultKind};

use crate::Error;
use crate::scene::Stage;
use crate::sim::Host;
use crate::track::{Network, Track, TrackId};

/// No more than this many of a stage's vehicles, and of its trains, are tried.
pub const MAX_RIDERS: usize = 16;
/// A road needs this many metres clear above it, and this many over the tallest vehicle.
const HEADROOM: (f64, f64) = (2.5, 1.0);

/// The faults that need no rider: kinks, sudden curvature, folds, overlaps and headroom. They are in order of place.
pub fn check_tracks(tracks: &Network) -> Vec<Fault> {
    in_order(of_geometry(tracks, HEADROOM.0, &Speeds::new(tracks)), tracks)
}

/// Every fault of a `stage`, in order of place. It is ridden for a lap in `host`, at `hz` ticks a second.
///
/// The automatic driver slows for a crest, and a player does not. So a vehicle that it drives is also judged flat out,
/// braking only for corners.
///
/// # Errors
/// As for [`Simulation::new`](crate::sim::Simulation::new).
pub fn check<H: Host>(stage: &Stage, host: H, hz: f64) -> Result<Vec<Fault>, Error> {
    let (mut stage, mut speeds) = (stage.clone(), Speeds::new(&stage.tracks));
    stage.rules = Default::default();
    stage.entrants.truncate(MAX_RIDERS);
    stage.trains.truncate(MAX_RIDERS);
    let ride = ride::Ride::take(&stage, host, hz, &mut speeds)?;
    let (mut faults, mut headroom) = (ride.of_trains, HEADROOM.0);
    for (index, (entrant, journey)) in stage.entrants.iter().zip(&ride.journeys).enumerate() {
        let (foreseen, height) = road::faults(&stage, (entrant, journey), index == 0, hz, &mut speeds)?;
        let unforeseen =
            journey.mishaps.iter().filter(|mishap| !foreseen.iter().any(|fault| fault.explains(mishap, &stage.tracks)));
        faults.extend(unforeseen.chain(&foreseen).cloned());
        headroom = headroom.max(height + HEADROOM.1);
    }
    faults.extend(of_geometry(&stage.tracks, headroom, &speeds));
    Ok(in_order(faults, &stage.tracks))
}

fn of_geometry(tracks: &Network, headroom: f64, speeds: &Speeds) -> Vec<Fault> {
    let shapes = each(tracks).flat_map(|(id, track)| shape::faults(id, track, |at| speeds.at(id, at)));
    shapes.chain(crossing::faults(tracks, headroom)).collect()
}

/// Of faults of one kind that are side by side, only the first that was found is kept.
fn in_order(faults: Vec<Fault>, tracks: &Network) -> Vec<Fault> {
    /// In metres.
    const BESIDE: f64 = 5.0;

    let (mut taken, mut kept) = (BTreeSet::new(), Vec::new());
    for fault in faults {
        let metre =
            |on: f64| (fault.track, fault.kind, tracks.tracks()[fault.track.0].wrap(fault.distance + on) as u64);
        if !taken.contains(&metre(0.0)) {
            taken.extend((-10..=10).map(|step| metre(BESIDE * f64::from(step) / 10.0)));
            kept.push(fault);
        }
    }
    kept.sort_by(|a, b| a.track.cmp(&b.track).then(a.distance.total_cmp(&b.distance)));
    kept
}

fn each(tracks: &Network) -> impl Iterator<Item = (TrackId, &Track)> {
    tracks.tracks().iter().enumerate().map(|(id, track)| (TrackId(id), track))
}

/// Distances along a track that are evenly spaced, by no more than `step`. On a circuit, the end is left out.
fn stations(track: &Track, step: f64) -> impl Iterator<Item = f64> + Clone + use<> {
    let (length, count) = (track.length(), (track.length() / step).ceil().max(8.0) as u32);
    (0..count + u32::from(!track.is_closed())).map(move |index| length * f64::from(index) / f64::from(count))
}

/// The fastest that anything is expected to go, on each stretch of each track.
struct Speeds(Vec<Vec<f32>>);

impl Speeds {
    /// In metres.
    const STRETCH: f64 = 4.0;

    fn new(tracks: &Network) -> Self {
        Self(tracks.tracks().iter().map(|track| vec![0.0; (track.length() / Self::STRETCH) as usize + 1]).collect())
    }

    fn note(&mut self, (track, distance): (TrackId, f64), speed: f64) {
        if let Some(known) = self.0[track.0].get_mut((distance / Self::STRETCH) as usize) {
            *known = known.max(speed as f32);
        }
    }

    fn at(&self, track: TrackId, distance: f64) -> Option<f64> {
        self.0[track.0]
            .get((distance / Self::STRETCH) as usize)
            .filter(|&&speed| speed > 0.0)
            .map(|&speed| speed.into())
    }
}
