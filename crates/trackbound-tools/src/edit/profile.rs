//! One ride of a coaster, worked out ahead for an editor's graphs.

use std::ops::Range;

use trackbound::coaster::{Ride, Train, TrainEntrant};
use trackbound::scene::Stage;
use trackbound::track::TrackId;

use super::Reading;

/// The length of a tick, in seconds. A train's motion hardly depends on it.
const DT: f64 = 1.0 / 30.0;
/// The longest ride that is graphed, in seconds.
const LONGEST_RIDE: f64 = 1200.0;
/// A ride is given up after this many seconds without reaching new track.
const PATIENCE: f64 = 60.0;
/// Samples are at least this many metres apart.
const SAMPLE_SPACING: f64 = 1.0;

/// One lap of a stage's first train, alone on the ride. Each sample is a distance in metres, with the reading there.
///
/// The distance is that of the train's middle along its track, as faults and machinery give it. If the lap goes on to
/// another track, the distance counts on from the train's start instead.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct RideProfile {
    /// The samples of the train itself, in order of distance.
    pub train: Vec<(f64, Reading)>,
    /// The samples of its twin, which has no losses.
    pub lossless: Vec<(f64, Reading)>,
    /// The distances that the lap covers, if it leaves its first track.
    lap_over_tracks: Option<Range<f64>>,
}

/// A train at one moment of its lap.
struct Sample {
    place: (TrackId, f64),
    travelled: f64,
    reading: Reading,
}

impl RideProfile {
    /// Rides a `stage`. It is `None` if that has no train.
    pub fn of(stage: &Stage) -> Option<Self> {
        let entrant = stage.trains.first()?;
        let rides = [entrant.clone(), entrant.twin()].map(|entrant| ride(stage, entrant).unwrap_or_default());
        let leaves_track = rides.iter().flatten().any(|sample| sample.place.0 != entrant.track);
        let start = entrant.distance;
        let lap = rides[0].last().map_or(0.0, |last| last.travelled) + SAMPLE_SPACING;
        let distance = |sample: &Sample| if leaves_track { start + sample.travelled } else { sample.place.1 };
        let [train, lossless] = rides.map(|samples| {
            let mut line: Vec<_> = samples.iter().map(|sample| (distance(sample), sample.reading)).collect();
            line.sort_by(|a, b| a.0.total_cmp(&b.0));
            line
        });
        Some(Self { train, lossless, lap_over_tracks: leaves_track.then_some(start..start + lap) })
    }

    /// The distance on the graphs at which a running `train` is.
    pub fn distance_of(&self, train: &Train) -> f64 {
        match &self.lap_over_tracks {
            Some(lap) => lap.start + train.travelled() % (lap.end - lap.start),
            None => train.place().1,
        }
    }
}

/// Runs one train until it has done a lap or gets no further, and samples it wherever it reaches new track.
fn ride(stage: &Stage, entrant: TrainEntrant) -> Option<Vec<Sample>> {
    let mut ride = Ride::new(&stage.tracks, &stage.sections, stage.gravity).ok()?;
    let id = ride.add(&stage.tracks, entrant).ok()?;
    let mut samples = Vec::new();
    let mut furthest = f64::MIN;
    let mut give_up_at = PATIENCE;
    for tick in 0..(LONGEST_RIDE / DT) as u32 {
        let time = f64::from(tick) * DT;
        let train = ride.train(id)?;
        if train.is_dwelling() {
            give_up_at = time + PATIENCE;
        }
        if train.tally().laps > 0 || train.has_run_off() || time >= give_up_at {
            break;
        }
        if train.travelled() >= furthest + SAMPLE_SPACING {
            furthest = train.travelled();
            give_up_at = time + PATIENCE;
            let reading = Reading::of_train(train, &stage.tracks)?;
            samples.push(Sample { place: train.place(), travelled: furthest, reading });
        }
        ride.tick(&stage.tracks, DT);
    }
    Some(samples)
}
