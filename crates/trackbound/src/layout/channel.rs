//! What a force-designed piece asks for: channels that each change by their own basis.

use std::f64::consts::PI;

use crate::Error;
use crate::error::{Allowed, at_most, refuse_any};

/// The most changes that one channel may have.
const MAX_TRANSITIONS: usize = 10_000;

/// How a channel gets from one value to the next.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(rename_all = "lowercase"))]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
#[doc(alias = "easing")]
pub enum Ease {
    /// The value changes at a steady rate.
    Linear,
    /// The value follows a cubic, with no slope at either end.
    #[default]
    Cubic,
    /// The value follows a quintic, with no slope or bend at either end.
    Quintic,
    /// The value follows half a cosine.
    Sine,
    /// The value gets there over the first quarter, is held, and goes back to where it was over the last quarter.
    Plateau,
}

impl Ease {
    /// The share of the change that is done at share `t` of the way, from 0 to 1.
    pub fn at(self, t: f64) -> f64 {
        match self {
            Self::Linear => t,
            Self::Cubic => t * t * (3.0 - 2.0 * t),
            Self::Quintic => t * t * t * (10.0 - t * (15.0 - 6.0 * t)),
            Self::Sine => 0.5 - 0.5 * libm::cos(PI * t),
            Self::Plateau => Self::Quintic.at((4.0 * t.min(1.0 - t)).min(1.0)),
        }
    }
}

/// One change of a channel.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(deny_unknown_fields))]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Transition {
    /// The value that the change leads to. With none, the channel holds its value.
    pub to: Option<f64>,
    /// How long the change takes, in seconds or metres as the piece's [`Basis`] says. 0 is at once.
    pub over: f64,
    /// The shape of the change.
    #[cfg_attr(feature = "serde", serde(default))]
    pub ease: Ease,
}

impl Transition {
    /// A change `to` a value.
    pub const fn new(to: f64, over: f64, ease: Ease) -> Self {
        Self { to: Some(to), over, ease }
    }

    /// No change, for `over` seconds or metres.
    pub const fn hold(over: f64) -> Self {
        Self { to: None, over, ease: Ease::Linear }
    }
}

/// What a force-designed piece's channels run by.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(rename_all = "lowercase"))]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub enum Basis {
    /// The channels run by time, in seconds. Rates are then per second.
    #[default]
    Time,
    /// The channels run by distance, in metres. Rates are then per metre.
    Distance,
}

/// A piece that is shaped by what its rider is to feel. It lasts as long as its longest channel.
///
/// Each channel starts from the value that the track has as it enters, and keeps its last. All are along the rider's
/// own axes. Each of the two ways of bending is given as a force, or as a rate in radians. One that is not given is
/// held: as a rate if the other is a rate, and otherwise as a force.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
#[doc(alias = "FVD", alias = "force vector design")]
pub struct Forces {
    /// Whether the channels run by time or by distance.
    pub basis: Basis,
    /// The changes of the vertical force, in g.
    pub vertical: Vec<Transition>,
    /// The changes of the lateral force, in g. Positive is a turn to the right.
    pub lateral: Vec<Transition>,
    /// The changes of the roll rate, in radians for each second or metre. Positive lowers the right edge.
    pub roll_rate: Vec<Transition>,
    /// The changes of the pitch rate, in radians for each second or metre, in place of the vertical force. Positive is
    /// nose up.
    pub pitch_rate: Vec<Transition>,
    /// The changes of the yaw rate, in radians for each second or metre, in place of the lateral force. Positive is to
    /// the right.
    pub yaw_rate: Vec<Transition>,
}

/// The channel that turns a piece about one of the rider's axes.
pub(super) struct AxisChannel<'a> {
    pub changes: &'a [Transition],
    /// Whether the values are forces in g, and not rates of turn.
    pub is_force: bool,
}

impl Forces {
    /// Forces with no channel yet, which will run by this `basis`.
    pub fn by(basis: Basis) -> Self {
        Self { basis, ..Self::default() }
    }

    /// Sets the [vertical](Self::vertical) channel.
    #[must_use]
    pub fn with_vertical(self, changes: impl Into<Vec<Transition>>) -> Self {
        Self { vertical: changes.into(), ..self }
    }

    /// Sets the [lateral](Self::lateral) channel.
    #[must_use]
    pub fn with_lateral(self, changes: impl Into<Vec<Transition>>) -> Self {
        Self { lateral: changes.into(), ..self }
    }

    /// Sets the [roll rate](Self::roll_rate).
    #[must_use]
    pub fn with_roll_rate(self, changes: impl Into<Vec<Transition>>) -> Self {
        Self { roll_rate: changes.into(), ..self }
    }

    /// Sets the [pitch rate](Self::pitch_rate).
    #[must_use]
    pub fn with_pitch_rate(self, changes: impl Into<Vec<Transition>>) -> Self {
        Self { pitch_rate: changes.into(), ..self }
    }

    /// Sets the [yaw rate](Self::yaw_rate).
    #[must_use]
    pub fn with_yaw_rate(self, changes: impl Into<Vec<Transition>>) -> Self {
        Self { yaw_rate: changes.into(), ..self }
    }

    /// The channels that bend the piece up, bend it right and roll it.
    pub(super) fn axes(&self) -> [AxisChannel<'_>; 3] {
        let is_by_force = self.pitch_rate.is_empty() && self.yaw_rate.is_empty();
        let bends = [(&self.vertical, &self.pitch_rate), (&self.lateral, &self.yaw_rate)];
        let [up, right] = bends.map(|(force, rate)| {
            let is_force = is_by_force || !force.is_empty();
            AxisChannel { changes: if is_force { force } else { rate }, is_force }
        });
        [up, right, AxisChannel { changes: &self.roll_rate, is_force: false }]
    }

    /// Whether the piece's shape depends on how fast it is ridden.
    pub(super) fn needs_speed(&self) -> bool {
        self.basis == Basis::Time || self.axes().iter().any(|axis| axis.is_force)
    }

    pub(super) fn check(&self) -> Result<(), Error> {
        let g = Allowed(-100.0..=100.0, "g");
        let rate = Allowed(-3600.0..=3600.0, "degrees");
        let channels = [
            ("vertical", &self.vertical, &g, 1.0),
            ("lateral", &self.lateral, &g, 1.0),
            ("roll_rate", &self.roll_rate, &rate, 1.0_f64.to_degrees()),
            ("pitch_rate", &self.pitch_rate, &rate, 1.0_f64.to_degrees()),
            ("yaw_rate", &self.yaw_rate, &rate, 1.0_f64.to_degrees()),
        ];
        for (name, changes, allowed, scale) in channels {
            at_most(MAX_TRANSITIONS, "transitions", changes.len()).map_err(|error| error.within(name))?;
            for (index, change) in changes.iter().enumerate() {
                let in_item = |error: Error| error.within_item(name, index);
                allowed.check_all("to", change.to.map(|to| to * scale)).map_err(in_item)?;
                Allowed(0.0..=1e5, "").check("over", change.over).map_err(in_item)?;
            }
        }
        let twice = [("pitch_rate", &self.pitch_rate, &self.vertical), ("yaw_rate", &self.yaw_rate, &self.lateral)];
        refuse_any(
            &twice.map(|(key, rate, force)| (key, !rate.is_empty() && !force.is_empty())),
            "give this or the force that it bends the track by, but not both",
        )?;
        let lasts = |axis: &AxisChannel| axis.changes.iter().map(|change| change.over).sum::<f64>() > 1e-3;
        if self.axes().iter().any(lasts) {
            Ok(())
        } else {
            Err(Error::invalid("no channel lasts for any time or distance"))
        }
    }
}

/// A channel whose first value is known, and so every later one.
pub(super) struct Channel(Vec<Step>);

/// One change of a [`Channel`], in its place.
#[derive(Clone, Copy)]
struct Step {
    /// The time or the distance at which the change begins.
    begins: f64,
    /// The channel's value before the change.
    from: f64,
    change: Transition,
}

impl Channel {
    /// A channel that starts at `value`, makes these `changes`, and then holds for ever.
    pub fn new(mut value: f64, changes: &[Transition]) -> Self {
        let mut begins = 0.0;
        let next = |change: &Transition| {
            let step = Step { begins, from: value, change: *change };
            begins += change.over;
            if let Some(to) = change.to
                && change.ease != Ease::Plateau
            {
                value = to;
            }
            step
        };
        Self(changes.iter().chain(&[Transition::hold(f64::INFINITY)]).map(next).collect())
    }

    /// The times or distances at which the channel's changes, and a plateau's ramps, begin and end.
    pub fn joins(&self) -> impl Iterator<Item = f64> + '_ {
        let ramps = |&Step { begins, change, .. }: &Step| {
            let shares: &[f64] = if change.ease == Ease::Plateau { &[0.0, 0.25, 0.75] } else { &[0.0] };
            shares.iter().map(move |&share| if share == 0.0 { begins } else { begins + share * change.over })
        };
        self.0.iter().flat_map(ramps)
    }

    /// The channel's value `at` a time or a distance, by the change that is under way `during` another.
    pub fn at(&self, at: f64, during: f64) -> f64 {
        let Step { begins, from, change } =
            self.0[self.0.partition_point(|step| step.begins <= during).saturating_sub(1)];
        change.to.map_or(from, |to| from + (to - from) * change.ease.at(((at - begins) / change.over).clamp(0.0, 1.0)))
    }
}
