//! What an agent is rewarded for.

use serde::Deserialize;
use trackbound::fleet::{Ending, Reading};

/// The weight of each term of a step's reward. A penalty has a negative weight.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Rewards {
    /// The reward for each metre of progress along the centre line. Going backwards takes it back. The default is 0.01.
    pub progress: f32,
    /// The reward for each new meeting with a barrier. The default is −0.2.
    pub barrier_hit: f32,
    /// The reward for an episode that terminates before its finish. The default is −1.
    pub crash: f32,
    /// The reward for each lap, and for reaching the end of an open road. The default is 0.
    pub lap: f32,
    /// The reward for each second. The default is 0.
    pub time: f32,
    /// The reward for each second at a metre from the centre line. The default is 0.
    pub offset: f32,
}

impl Default for Rewards {
    fn default() -> Self {
        Self { progress: 0.01, barrier_hit: -0.2, crash: -1.0, lap: 0.0, time: 0.0, offset: 0.0 }
    }
}

/// What rewards are worked out from.
pub(crate) const SCORE_READINGS: [Reading; 4] =
    [Reading::Progress, Reading::BarrierHits, Reading::Laps, Reading::Offset];

/// One vehicle's [`SCORE_READINGS`].
pub(crate) type Score = [f32; SCORE_READINGS.len()];

impl Rewards {
    pub(crate) fn is_finite(&self) -> bool {
        let Self { progress, barrier_hit, crash, lap, time, offset } = *self;
        [progress, barrier_hit, crash, lap, time, offset].iter().all(|weight| weight.is_finite())
    }

    /// The reward for a step of so many `seconds`, which led from one score to another and may have had an `ending`.
    pub(crate) fn of_step(&self, before: Score, after: Score, ending: Option<Ending>, seconds: f32) -> f32 {
        let [old_progress, old_hits, old_laps, _] = before;
        let [progress, hits, laps, offset] = after;
        let has_crashed = !matches!(ending, None | Some(Ending::Finished | Ending::TimeUp));
        self.progress * (progress - old_progress)
            + self.barrier_hit * (hits - old_hits)
            + self.lap * (laps - old_laps)
            + self.crash * f32::from(has_crashed)
            + (self.time + self.offset * offset.abs()) * seconds
    }
}
