//! The controls that a fleet's vehicles are given, as columns of numbers.

use super::buttons::{Button, Buttons};
use super::lanes::Lanes;
use super::state::State;

/// A column of controls. Each has the range and the meaning of its namesake in [`Controls`](crate::vehicle::Controls).
///
/// A button is down while its value is over a half.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(rename_all = "snake_case"))]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
#[doc(alias = "action")]
pub enum Control {
    /// The throttle, from −1 to 1. Against the motion it brakes, so with the steering it is all that a driver needs.
    Throttle,
    /// The brake, from 0 to 1.
    Brake,
    /// The steering, from −1 (left) to 1 (right).
    Steer,
    /// The handbrake, from 0 to 1.
    Handbrake,
    /// The boost, from 0 to 1.
    Boost,
    /// The pitch in the air, from −1 (nose down) to 1 (nose up).
    Pitch,
    /// The roll in the air, from −1 (left) to 1 (right).
    Roll,
    /// A hovercraft's strafe, from −1 (left) to 1 (right).
    Strafe,
    /// A hovercraft's left air brake, from 0 to 1.
    LeftBrake,
    /// A hovercraft's right air brake, from 0 to 1.
    RightBrake,
    /// The gear lever: over a half is up, and under minus a half is down. Until this is first set, a manual gearbox changes
    /// gear by itself.
    Shift,
    /// The jump button.
    Jump,
    /// The button that puts a vehicle on its wings.
    Fly,
    /// The button that puts a vehicle which has both wheels and thrusters on its thrusters.
    Hover,
    /// The button that catches a rail. A fleet has none to catch.
    Grind,
    /// The clutch pedal, from 0 to 1.
    Clutch,
    /// The button that holds the gearbox in neutral.
    Neutral,
    /// A hovercraft's side attack. A fleet's vehicles pass through each other, so it only lunges.
    Attack,
}

impl Control {
    /// The least value that the control has any use for. The greatest is 1.
    pub const fn least(self) -> f32 {
        match self {
            Self::Throttle | Self::Steer | Self::Pitch | Self::Roll | Self::Strafe | Self::Shift => -1.0,
            _ => 0.0,
        }
    }

    /// Sets this control to some `values`, each with its lane. A value out of range is clamped, and NaN counts as 0.
    #[inline]
    pub(super) fn work<R: Lanes>(self, state: &mut State<R>, values: impl Iterator<Item = (usize, f32)>) {
        let controls = &mut state.controls;
        let axis = match self {
            Self::Throttle => &mut controls.throttle,
            Self::Brake => &mut controls.brake,
            Self::Steer => &mut controls.steer,
            Self::Handbrake => &mut controls.handbrake,
            Self::Boost => &mut controls.boost,
            Self::Pitch => &mut controls.pitch,
            Self::Roll => &mut controls.roll,
            Self::Strafe => &mut controls.strafe,
            Self::LeftBrake => &mut controls.left_brake,
            Self::RightBrake => &mut controls.right_brake,
            Self::Clutch => &mut controls.clutch,
            Self::Neutral => return press(state, values, Button::Neutral, None),
            Self::Attack => return press(state, values, Button::Attack, None),
            Self::Shift => return press(state, values, Button::ShiftUp, Some(Button::ShiftDown)),
            Self::Jump => return press(state, values, Button::Jump, None),
            Self::Fly => return press(state, values, Button::Fly, None),
            Self::Hover => return press(state, values, Button::Hover, None),
            Self::Grind => return press(state, values, Button::Grind, None),
        };
        for (lane, value) in values {
            axis.set_lane(lane, &if value.is_nan() { 0.0 } else { value.clamp(self.least(), 1.0) });
        }
    }
}

/// Holds a `button` down in each lane whose value is over a half, and any `opposite` where that is under minus a half.
fn press<R: Lanes>(
    state: &mut State<R>,
    values: impl Iterator<Item = (usize, f32)>,
    button: Button,
    opposite: Option<Button>,
) {
    for (lane, value) in values {
        let buttons = Buttons::from(state.buttons.lane(lane)).with(button, value > 0.5);
        let buttons = opposite.map_or(buttons, |opposite| buttons.with(opposite, value < -0.5));
        state.buttons.set_lane(lane, &buttons.into());
    }
}
