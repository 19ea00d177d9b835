//! One ride of a coaster, worked out ahead, for the graphs.

use trackbound::coaster::{Ride, TrainEntrant};
use trackbound::scene::Stage;

/// Each series is of (metres travelled, value).
#[derive(Clone, Debug, Default)]
pub struct Profile {
    /// In m/s, of the train and of its lossless twin.
    pub speeds: [Vec<[f64; 2]>; 2],
    /// In g at its middle: vertical, lateral and longitudinal.
    pub forces: [Vec<[f64; 2]>; 3],
}

impl Profile {
    /// That of a stage's first train, alone on the ride for one lap.
    pub fn of(stage: &Stage) -> Option<Self> {
        let train = stage.trains.first()?;
        let mut profile = Self::default();
        let [own, twin] = [train.clone(), train.twin()].map(|train| ride(stage, train).unwrap_or_default());
        let series =
            |samples: &[[f64; 5]], column: usize| samples.iter().map(|sample| [sample[0], sample[column]]).collect();
        profile.speeds = [series(&own, 1), series(&twin, 1)];
        profile.forces = [2, 3, 4].map(|column| series(&own, column));
        Some(profile)
    }
}

/// The distance, the speed and the three forces, at each metre or tick, until a lap is done or it gets no further.
fn ride(stage: &Stage, entrant: TrainEntrant) -> Option<Vec<[f64; 5]>> {
    const DT: f64 = 1.0 / 30.0;
    /// The longest ride that is graphed, in seconds.
    const LONGEST_RIDE: f64 = 1200.0;
    /// A ride is given up after this many seconds without reaching new track.
    const PATIENCE: f64 = 60.0;

    let mut ride = Ride::new(&stage.tracks, &stage.sections, stage.gravity).ok()?;
    let id = ride.add(&stage.tracks, entrant).ok()?;
    let mut samples = Vec::new();
    let mut furthest = (f64::MIN, 0.0);
    for time in (0..(LONGEST_RIDE / DT) as u32).map(|tick| f64::from(tick) * DT) {
        let train = ride.train(id).filter(|train| train.tally().laps == 0 && !train.has_run_off());
        let Some(train) = train.filter(|train| train.is_dwelling() || time < furthest.1 + PATIENCE) else { break };
        if train.travelled() >= furthest.0 + 1.0 {
            let felt = train.middle(&stage.tracks)?.g_force;
            samples.push([train.travelled(), train.speed(), felt.vertical, felt.lateral, felt.longitudinal]);
            furthest = (train.travelled(), time);
        }
        furthest.1 = if train.is_dwelling() { time } else { furthest.1 };
        ride.tick(&stage.tracks, DT);
    }
    Some(samples)
}
