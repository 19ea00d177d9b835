//! All that can be chosen of an environment but its tracks and its vehicles.

use serde::Deserialize;
use trackbound::Error;
use trackbound::fleet::{self, Control, Episode};

use crate::{Observation, Rewards};

/// An action is held for at most this many ticks.
const MOST_TICKS_PER_STEP: u32 = 240;
/// There are at most this many range finders, and as many distances ahead.
const MOST_COLUMNS: usize = 256;

/// How an environment runs, what its agent sees and does, and what that is rewarded for.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema), schemars(rename = "RaceOptions"))]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Options {
    /// The ticks in a second. The default is 60.
    pub hz: f64,
    /// How many ticks each action is held for, from 1 to 240. The default is 4.
    pub ticks_per_step: u32,
    /// How many threads step the vehicles. The default is 1, and 0 is one for each core.
    pub threads: usize,
    /// The control that each number of an action sets. The default is the throttle, which also brakes, and the steering.
    pub actions: Vec<Control>,
    /// The groups of numbers in an observation, in order. The default is the motion and the road.
    pub observations: Vec<Observation>,
    /// The distances ahead at which the road is observed, in metres.
    pub look_ahead: Vec<f32>,
    /// The angle of each range finder to the right of the nose, in degrees.
    pub range_finder_degrees: Vec<f32>,
    /// How far a range finder sees, in metres. The default is 100.
    pub range_finder_reach: f32,
    /// The weight of each term of the reward.
    pub rewards: Rewards,
    /// Whether an episode starts at a random place and speed, as it does by default, or else at the scene's own start.
    pub random_start: bool,
    /// The greatest speed of a random start, in m/s. The default is 20.
    pub start_speed: f32,
    /// An episode is truncated after this many seconds. The default is 60.
    pub episode_seconds: Option<f64>,
    /// An episode is truncated after this many steps, in place of its `episode_seconds`.
    pub max_episode_steps: Option<u32>,
    /// An episode terminates after this many laps. It always does at the end of an open road.
    pub laps: Option<u32>,
    /// Whether an episode terminates when the vehicle meets a barrier. By default it does not.
    pub ends_at_barrier: bool,
    /// Whether an episode terminates when a wheel goes past an edge of the road, as it does by default.
    pub ends_off_road: bool,
    /// When a vehicle whose episode is over starts again.
    #[cfg_attr(feature = "schema", schemars(skip))]
    pub autoreset_mode: Autoreset,
}

/// When a vehicle whose episode is over starts again. These are the modes of Gymnasium's vector environments.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[non_exhaustive]
pub enum Autoreset {
    /// The next step ignores the vehicle's action, and gives its first observation with no reward.
    #[default]
    NextStep,
    /// The step that ends an episode gives the first observation of the next, and the last one apart.
    SameStep,
    /// The vehicle goes on until it is reset.
    Disabled,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            hz: 60.0,
            ticks_per_step: 4,
            threads: 1,
            actions: vec![Control::Throttle, Control::Steer],
            observations: vec![Observation::Motion, Observation::Road],
            look_ahead: vec![10.0, 20.0, 35.0, 55.0, 80.0, 110.0, 150.0, 200.0],
            range_finder_degrees: vec![-90.0, -40.0, -15.0, 0.0, 15.0, 40.0, 90.0],
            range_finder_reach: 100.0,
            rewards: Rewards::default(),
            random_start: true,
            start_speed: 20.0,
            episode_seconds: Some(60.0),
            max_episode_steps: None,
            laps: None,
            ends_at_barrier: false,
            ends_off_road: true,
            autoreset_mode: Autoreset::default(),
        }
    }
}

impl Options {
    /// How long a step lasts, in seconds.
    pub fn step_seconds(&self) -> f64 {
        f64::from(self.ticks_per_step) / self.hz
    }

    /// Refuses an option that is out of range, by its name.
    pub(crate) fn check(&self) -> Result<(), Error> {
        let is_repeated = |(index, control): (usize, &Control)| self.actions[..index].contains(control);
        let are_within = |values: &[f32], limit: f32| {
            (1..=MOST_COLUMNS).contains(&values.len()) && values.iter().all(|value| value.abs() <= limit)
        };
        let rules = [
            ("ticks_per_step", (1..=MOST_TICKS_PER_STEP).contains(&self.ticks_per_step), "this must be from 1 to 240"),
            ("actions", !self.actions.is_empty(), "give at least one control"),
            ("actions", !self.actions.iter().enumerate().any(is_repeated), "a control is named twice"),
            ("observations", (1..=MOST_COLUMNS).contains(&self.observations.len()), "give from 1 to 256 groups"),
            ("look_ahead", are_within(&self.look_ahead, 10_000.0), "give from 1 to 256 distances, within 10,000 m"),
            (
                "range_finder_degrees",
                are_within(&self.range_finder_degrees, 360.0),
                "give from 1 to 256 angles, within 360°",
            ),
            ("range_finder_reach", (1.0..=1000.0).contains(&self.range_finder_reach), "this must be from 1 to 1,000 m"),
            ("start_speed", (0.0..=1000.0).contains(&self.start_speed), "this must be from 0 to 1,000 m/s"),
            (
                "episode_seconds",
                self.episode_seconds.is_none_or(|seconds| seconds > 0.0 && seconds <= 1e9),
                "this must be over 0 s, and finite",
            ),
            ("max_episode_steps", self.max_episode_steps != Some(0), "this must be at least 1"),
            ("laps", self.laps != Some(0), "this must be at least 1"),
            ("rewards", self.rewards.is_finite(), "every weight must be finite"),
        ];
        match rules.into_iter().find(|(_, is_kept, _)| !is_kept) {
            Some((name, _, cause)) => Err(Error::invalid(cause).within(name)),
            None => Ok(()),
        }
    }

    /// The options of a fleet that runs this environment.
    pub fn of_fleet(&self) -> fleet::Options {
        let by_steps = self.max_episode_steps.map(|steps| f64::from(steps) * self.step_seconds());
        let mut episode = Episode::default();
        episode.seconds = by_steps.or(self.episode_seconds);
        episode.laps = self.laps;
        episode.ends_at_barrier = self.ends_at_barrier;
        episode.ends_off_road = self.ends_off_road;
        fleet::Options::default().with_hz(self.hz).with_threads(self.threads).with_episode(episode)
    }
}
