//! Controls that change by the clock, so that a manoeuvre can be repeated.

use crate::Error;
use crate::error::Allowed;
use crate::vehicle::Controls;

/// A change of [`Controls`] at one time. What it leaves out stays as it was.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(deny_unknown_fields))]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Cue {
    /// The time of the cue, in seconds from the start.
    pub at: f64,
    /// How many seconds the change takes. None by default.
    pub over: Option<f64>,
    /// The throttle, from −1 to 1.
    pub throttle: Option<f32>,
    /// The brake, from 0 to 1.
    pub brake: Option<f32>,
    /// The steering, from −1 (left) to 1.
    pub steer: Option<f32>,
    /// The handbrake, from 0 to 1.
    pub handbrake: Option<f32>,
    /// The boost, from 0 to 1.
    pub boost: Option<f32>,
    /// The pitch control, from −1 (nose down) to 1.
    pub pitch: Option<f32>,
    /// The roll control, from −1 (left) to 1.
    pub roll: Option<f32>,
    /// The strafe control, from −1 (left) to 1.
    pub strafe: Option<f32>,
    /// The left brake, from 0 to 1.
    pub left_brake: Option<f32>,
    /// The right brake, from 0 to 1.
    pub right_brake: Option<f32>,
    /// The clutch pedal, from 0 to 1.
    pub clutch: Option<f32>,
    /// Whether the gearbox is in neutral.
    pub neutral: Option<bool>,
    /// Whether the vehicle uses thrusters in place of wheels.
    pub hover: Option<bool>,
    /// Whether the grind button is held.
    pub grind: Option<bool>,
    /// Whether the vehicle is in plane mode.
    pub fly: Option<bool>,
    /// One press of the gear lever: 1 or −1.
    pub shift: Option<i8>,
    /// One press of the jump.
    pub jump: Option<bool>,
    /// One press of a hovercraft's side attack.
    pub attack: Option<bool>,
}

/// One control that is a number.
struct Axis {
    name: &'static str,
    /// The least value that it may have. The greatest is 1.
    least: f64,
    /// Reads its field of a cue.
    cue: fn(&Cue) -> Option<f32>,
    /// Finds its field of the controls.
    control: fn(&mut Controls) -> &mut f32,
}

const AXES: [Axis; 11] = [
    Axis { name: "throttle", least: -1.0, cue: |cue| cue.throttle, control: |controls| &mut controls.throttle },
    Axis { name: "brake", least: 0.0, cue: |cue| cue.brake, control: |controls| &mut controls.brake },
    Axis { name: "steer", least: -1.0, cue: |cue| cue.steer, control: |controls| &mut controls.steer },
    Axis { name: "handbrake", least: 0.0, cue: |cue| cue.handbrake, control: |controls| &mut controls.handbrake },
    Axis { name: "boost", least: 0.0, cue: |cue| cue.boost, control: |controls| &mut controls.boost },
    Axis { name: "pitch", least: -1.0, cue: |cue| cue.pitch, control: |controls| &mut controls.pitch },
    Axis { name: "roll", least: -1.0, cue: |cue| cue.roll, control: |controls| &mut controls.roll },
    Axis { name: "strafe", least: -1.0, cue: |cue| cue.strafe, control: |controls| &mut controls.strafe },
    Axis { name: "left_brake", least: 0.0, cue: |cue| cue.left_brake, control: |controls| &mut controls.left_brake },
    Axis { name: "right_brake", least: 0.0, cue: |cue| cue.right_brake, control: |controls| &mut controls.right_brake },
    Axis { name: "clutch", least: 0.0, cue: |cue| cue.clutch, control: |controls| &mut controls.clutch },
];

impl Cue {
    /// A cue at `at` seconds that changes nothing yet.
    pub fn at(at: f64) -> Self {
        Self { at, ..Self::default() }
    }

    fn check(&self, earliest: f64) -> Result<(), Error> {
        Allowed(earliest..=1e7, "s").check("at", self.at)?;
        Allowed(0.0..=1e7, "s").check_all("over", self.over)?;
        Allowed(-1.0..=1.0, "").check_all("shift", self.shift)?;
        AXES.iter().try_for_each(|axis| Allowed(axis.least..=1.0, "").check_all(axis.name, (axis.cue)(self)))
    }
}

/// A straight ramp of one control, from one value to another.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Change {
    /// When the ramp starts, in seconds.
    at: f64,
    /// How long the ramp takes, in seconds.
    over: f64,
    from: f32,
    to: f32,
}

/// A list of cues that is ready to play. A cue takes effect on the tick that starts nearest to its time.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Script {
    cues: Vec<Cue>,
    /// The changes of each of the [`AXES`], in order of time.
    changes: [Vec<Change>; AXES.len()],
}

/// The value of a control with these `changes` at a `time` in seconds. It is 0 before the first.
fn value_at(changes: &[Change], time: f64) -> f32 {
    let begun = &changes[..changes.partition_point(|change| change.at <= time)];
    let Some(&Change { at, over, from, to }) = begun.last() else { return 0.0 };
    if time >= at + over { to } else { from + (to - from) * ((time - at) / over) as f32 }
}

impl Script {
    /// A script of `cues`, in order of time.
    ///
    /// # Errors
    /// If a cue is earlier than the one before it, or a value is out of range.
    pub fn new(cues: &[Cue]) -> Result<Self, Error> {
        let mut script = Self::default();
        for (index, cue) in cues.iter().enumerate() {
            let last = script.cues.last().copied().unwrap_or_default();
            cue.check(last.at).map_err(|error| error.within_item("script", index))?;
            script.cues.push(Cue {
                fly: cue.fly.or(last.fly),
                hover: cue.hover.or(last.hover),
                grind: cue.grind.or(last.grind),
                neutral: cue.neutral.or(last.neutral),
                ..*cue
            });
            for (axis, changes) in AXES.iter().zip(&mut script.changes) {
                if let Some(to) = (axis.cue)(cue) {
                    let from = value_at(changes, cue.at);
                    changes.push(Change { at: cue.at, over: cue.over.unwrap_or(0.0), from, to });
                }
            }
        }
        Ok(script)
    }

    /// Cues that make this same script.
    #[cfg(feature = "serde")]
    pub(crate) fn cues(&self) -> &[Cue] {
        &self.cues
    }

    /// The time at which the script's last change is over, in seconds.
    pub fn duration(&self) -> f64 {
        self.cues.iter().map(|cue| cue.at + cue.over.unwrap_or(0.0)).fold(0.0, f64::max)
    }

    /// The script's controls for a tick, laid over a driver's `controls`. The driver steers, drives, brakes and shifts
    /// wherever the script leaves that at 0.
    pub(crate) fn overlay(&self, controls: Controls, tick: u64, dt: f64) -> Controls {
        if self.cues.is_empty() {
            return controls;
        }
        let own = self.controls(tick, dt);
        let either = |own: f32, other: f32| if own != 0.0 { own } else { other };
        own.with_steer(either(own.steer, controls.steer))
            .with_throttle(either(own.throttle, controls.throttle))
            .with_brake(either(own.brake, controls.brake))
            .with_shift(if own.shift != 0 { own.shift } else { controls.shift })
    }

    /// The controls for tick number `tick`, when each is `dt` seconds long.
    pub fn controls(&self, tick: u64, dt: f64) -> Controls {
        let middle = |tick: f64| (tick + 0.5) * dt;
        let [before, due] = [-1.0, 0.0].map(|on| self.cues.partition_point(|cue| cue.at <= middle(tick as f64 + on)));
        let is_on = |of: fn(&Cue) -> Option<bool>| self.cues[..due].last().and_then(of) == Some(true);
        let mut controls = Controls::default()
            .with_grind(is_on(|cue| cue.grind))
            .with_neutral(is_on(|cue| cue.neutral))
            .with_attack(self.cues[before..due].iter().any(|cue| cue.attack == Some(true)))
            .with_fly(is_on(|cue| cue.fly))
            .with_hover(is_on(|cue| cue.hover))
            .with_shift(self.cues[before..due].iter().find_map(|cue| cue.shift).unwrap_or(0))
            .with_jump(self.cues[before..due].iter().any(|cue| cue.jump == Some(true)));
        for (axis, changes) in AXES.iter().zip(&self.changes) {
            *(axis.control)(&mut controls) = value_at(changes, middle(tick as f64));
        }
        controls
    }
}
