//! One ride of a coaster, worked out ahead for an editor's graphs.

use trackbound::coaster::{Ride, TrainEntrant};
use trackbound::scene::Stage;

use super::Reading;

/// The length of a tick, in seconds. A train's motion hardly depends on it.
const DT: f64 = 1.0 / 30.0;
/// The longest ride that is graphed, in seconds.
const LONGEST_RIDE: f64 = 1200.0;
/// A ride is given up after this many seconds without reaching new track.
const PATIENCE: f64 = 60.0;
/// Samples are at least this many metres apart.
const SAMPLE_SPACING: f64 = 1.0;

/// One lap of a stage's first train, alone on the ride. Each sample is the metres travelled, with the reading there.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct RideProfile {
    /// The samples of the train itself.
    pub train: Vec<(f64, Reading)>,
    /// The samples of its twin, which has no losses.
    pub lossless: Vec<(f64, Reading)>,
}

impl RideProfile {
    /// Rides a `stage`. It is `None` if that has no train.
    pub fn of(stage: &Stage) -> Option<Self> {
        let train = stage.trains.first()?;
        Some(Self {
            train: ride(stage, train.clone()).unwrap_or_default(),
            lossless: ride(stage, train.twin()).unwrap_or_default(),
        })
    }
}

/// Runs one train until it has done a lap or gets no further, and samples it wherever it reaches new track.
fn ride(stage: &Stage, entrant: TrainEntrant) -> Option<Vec<(f64, Reading)>> {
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
            samples.push((furthest, Reading::of_train(train, &stage.tracks)?));
        }
        ride.tick(&stage.tracks, DT);
    }
    Some(samples)
}
