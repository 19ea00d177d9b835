//! The path that a driver is on: a line of its course, and a swerve that takes it there.

use crate::race::plan::Pace;
use crate::race::plan::course::Course;
use crate::race::plan::line::Blend;
use crate::track::Track;

/// The last of a swerve dies away at this rate, in 1/s.
const SETTLING_RATE: f32 = 2.5;
/// A swerve is slowed with this share of the acceleration that it may use.
const EASING_SHARE: f32 = 0.6;
/// A swerve crosses the road at no more than this slope.
const STEEPEST_SWERVE: f32 = 0.35;
/// A squeeze begins at a crawl and close behind what it passes, so it crosses the road at up to this slope.
const STEEPEST_SQUEEZE: f32 = 0.6;
/// A swerve is over once its metres and its m/s together are under this.
const SETTLED: f32 = 0.01;

/// Where a driver means to be.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(default))]
pub(crate) struct Path {
    /// The lane that the driver is passing in, as a share of the way across the road. With none, it is on its own line.
    pub lane: Option<f32>,
    /// How far right of that line the driver means to be, in metres. It is 0 unless it is squeezing past something that has stopped.
    pub squeeze: f32,
    /// How far right of that line the driver still is, in metres.
    pub aside: f32,
    /// How fast `aside` is changing, in m/s.
    pub swerving: f32,
}

impl Path {
    /// The line of a `course` that the path leads to.
    #[inline]
    pub fn line<'a>(&self, course: &'a Course, track: &Track, pace: Pace) -> Blend<'a> {
        match self.lane {
            Some(share) => course.lanes(track).at(share, pace.effort),
            None => course.own_line(pace.caution, pace.effort),
        }
    }

    /// Whether another path leads to the same place across the road.
    pub fn has_same_goal(&self, other: &Self) -> bool {
        (self.lane, self.squeeze) == (other.lane, other.squeeze)
    }

    /// Whether the path is off its line, or is to leave that.
    #[inline]
    pub fn is_swerving(&self) -> bool {
        self.aside != 0.0 || self.swerving != 0.0 || self.squeeze != 0.0
    }

    /// Takes the swerve on by `dt` seconds at a forward `speed`, with a sideways acceleration of at most `agility`.
    #[inline]
    pub fn advance(&mut self, speed: f32, agility: f32, dt: f32) {
        let gap = (self.aside - self.squeeze).abs();
        let closing =
            (gap * SETTLING_RATE / (1.0 + 0.5 * SETTLING_RATE * dt)).min((2.0 * EASING_SHARE * agility * gap).sqrt());
        let steepest = if self.squeeze == 0.0 { STEEPEST_SWERVE } else { STEEPEST_SQUEEZE };
        let wanted = -closing.min(steepest * speed).copysign(self.aside - self.squeeze);
        let change = (wanted - self.swerving).max(-agility * dt).min(agility * dt);
        self.aside += (self.swerving + 0.5 * change) * dt;
        self.swerving += change;
        if (self.aside - self.squeeze).abs() + self.swerving.abs() < SETTLED {
            *self = Self { aside: self.squeeze, swerving: 0.0, ..*self };
        }
    }
}
