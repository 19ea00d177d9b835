//! What the automatic driver remembers between ticks.
//!
//! A saved game holds this type, so it is a file format. A field may be added with a default, and none may be changed or
//! taken away.

use super::feelers::Feelers;
use super::flying::Aim;
use super::path::Path;
use super::rival::Signal;
use crate::Error;
use crate::error::Allowed;
use crate::race::plan::limits::FASTEST;

/// All that the automatic driver remembers between ticks.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(default))]
pub(crate) struct DriverState {
    /// How many times the driver has thought.
    pub thoughts: u64,
    /// How long it is until the driver next thinks, in seconds.
    pub think_in: f32,
    /// The skill that the driver is driving with. This follows any change of its skill smoothly.
    pub form: Option<f32>,
    /// What a mistake multiplies the grip that the driver counts on by.
    pub misjudgement: f32,
    /// The greatest speed that others, a mistake or a rubber band allow, in m/s.
    pub speed_limit: f32,
    /// The seconds for which the driver has got nowhere. While they are negative, it is backing away.
    pub stalled: f32,
    /// The seconds for which a quicker driver has been close behind.
    pub pressure: f32,
    /// The seconds of boost that the driver has earned and not yet spent.
    pub boost_earned: f32,
    pub is_boosting: bool,
    /// Whether the driver is waiting: for a player on a rubber band, or for the road to be cleared.
    pub is_waiting: bool,
    /// The way that the driver is drifting: 1 to the right, −1 to the left, and 0 for no drift.
    pub drift: f32,
    /// The vehicle's last distance along the plan's track, in metres.
    pub distance: f64,
    /// Whether the driver has just been given another track, and has yet to find its way onto its line there.
    pub is_adrift: bool,
    pub path: Path,
    /// What being aside from its line adds to the turn of the path, for each metre, in 1/m².
    pub turn_per_aside: f32,
    pub aim: Aim,
    pub feelers: Feelers,
    /// What the driver last signalled, unless it has had nobody to signal to.
    pub signal: Option<Signal>,
}

impl Default for DriverState {
    fn default() -> Self {
        Self {
            thoughts: 0,
            think_in: 0.0,
            form: None,
            misjudgement: 1.0,
            speed_limit: FASTEST as f32,
            stalled: 0.0,
            pressure: 0.0,
            boost_earned: 0.0,
            is_boosting: false,
            is_waiting: false,
            drift: 0.0,
            distance: 0.0,
            is_adrift: false,
            path: Path::default(),
            turn_per_aside: 0.0,
            aim: Aim::default(),
            feelers: Feelers::default(),
            signal: None,
        }
    }
}

impl DriverState {
    /// Refuses values that no driver could have had.
    pub fn check(&self) -> Result<(), Error> {
        const ANY: Allowed = Allowed(-1e12..=1e12, "");

        let Self { think_in, misjudgement, speed_limit, stalled, pressure, boost_earned, path, aim, .. } = *self;
        Allowed(0.0..=1e15, "").check("thoughts", self.thoughts as f64)?;
        Allowed(-1.0..=1.0, "s").check("think_in", think_in)?;
        Allowed(0.0..=1.0, "").check_all("form", self.form)?;
        Allowed(0.0..=1.0, "").check_all("lane", path.lane)?;
        Allowed(-1.0..=1.0, "").check("drift", self.drift)?;
        ANY.check("distance", self.distance)?;
        let numbers = [
            ("misjudgement", misjudgement),
            ("speed_limit", speed_limit),
            ("stalled", stalled),
            ("pressure", pressure),
            ("boost_earned", boost_earned),
        ];
        numbers.into_iter().try_for_each(|(key, number)| ANY.check(key, number))?;
        ANY.check_all("path", [path.squeeze, path.aside, path.swerving, self.turn_per_aside])?;
        ANY.check_all("aim", aim.heading.to_array().into_iter().chain([aim.pitch, aim.strafe, aim.throttle]))?;
        let obstacles = self.feelers.obstacles.iter();
        ANY.check_all(
            "feelers",
            obstacles.flat_map(|at| [at.distance, at.offset.into(), at.half_size.into(), at.seconds_left.into()]),
        )?;
        let signal = self.signal.unwrap_or_default();
        ANY.check_all("signal", signal.advance.into_iter().chain(signal.drift).chain([signal.pace]))
    }
}
