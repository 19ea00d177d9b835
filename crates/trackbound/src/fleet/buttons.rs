//! The controls that are not axes, packed into one number for each lane.

use crate::vehicle::Controls;
use crate::vehicle::controls::Axes;
use crate::vehicle::laws::slide::PRESSED;

/// A control that is either down or up.
#[derive(Clone, Copy)]
pub(super) enum Button {
    Jump,
    ShiftUp,
    ShiftDown,
    Fly,
    Hover,
    Grind,
    Neutral,
    Attack,
}

/// How many [`Button`]s there are.
const COUNT: u32 = 8;
/// The bits of the buttons that are down now.
const NOW: u32 = (1 << COUNT) - 1;
/// The bit which says that the game works the gear lever.
const HAS_LEVER: u32 = 1 << (2 * COUNT);
/// The bit which says that the handbrake was pulled in the last tick. Only a vehicle that is stepped alone keeps it.
const HAD_HANDBRAKE: u32 = HAS_LEVER << 1;

/// A bit for each button that is down, and above those a bit for each that was down in the last tick.
#[derive(Clone, Copy)]
pub(super) struct Buttons(u32);

impl From<f32> for Buttons {
    fn from(packed: f32) -> Self {
        Self(packed as u32)
    }
}

impl From<Buttons> for f32 {
    fn from(buttons: Buttons) -> Self {
        buttons.0 as f32
    }
}

impl Buttons {
    pub fn is_down(self, button: Button) -> bool {
        self.0 >> button as u32 & 1 == 1
    }

    /// Whether a `button` is down, and was not in the last tick.
    pub fn is_pressed(self, button: Button) -> bool {
        self.is_down(button) && !self.last().is_down(button)
    }

    /// The way that the gear lever has been moved since the last tick, or 0.
    pub fn shift_press(self) -> i8 {
        i8::from(self.is_pressed(Button::ShiftUp)) - i8::from(self.is_pressed(Button::ShiftDown))
    }

    /// Whether the game has ever set the gear lever.
    pub fn has_lever(self) -> bool {
        self.0 & HAS_LEVER != 0
    }

    pub fn with(self, button: Button, is_down: bool) -> Self {
        let lever = if matches!(button, Button::ShiftUp | Button::ShiftDown) { HAS_LEVER } else { 0 };
        Self(self.0 & !(1 << button as u32) | u32::from(is_down) << button as u32 | lever)
    }

    /// The buttons as they were in the last tick.
    pub fn last(self) -> Self {
        Self(self.0 >> COUNT & NOW)
    }

    /// The buttons once a tick has passed.
    pub fn after_tick(self) -> Self {
        Self(self.0 & (NOW | HAS_LEVER) | (self.0 & NOW) << COUNT)
    }

    /// The buttons once a tick has passed with this much `handbrake`.
    pub fn after_handbrake(self, handbrake: f32) -> Self {
        Self(self.0 & !HAD_HANDBRAKE | if handbrake > PRESSED { HAD_HANDBRAKE } else { 0 })
    }

    /// Whether the handbrake was pulled in the last tick.
    pub fn had_handbrake(self) -> bool {
        self.0 & HAD_HANDBRAKE != 0
    }

    /// The buttons with none down.
    pub fn released(self) -> Self {
        Self(self.0 & HAS_LEVER)
    }

    /// The controls that these buttons make with some `axes`.
    pub fn controls(self, axes: Axes<f32>) -> Controls {
        let Axes { throttle, brake, steer, handbrake, boost, pitch, roll, strafe, left_brake, right_brake, clutch } =
            axes;
        Controls {
            throttle,
            brake,
            steer,
            handbrake,
            boost,
            pitch,
            roll,
            strafe,
            left_brake,
            right_brake,
            clutch,
            shift: i8::from(self.is_down(Button::ShiftUp)) - i8::from(self.is_down(Button::ShiftDown)),
            jump: self.is_down(Button::Jump),
            fly: self.is_down(Button::Fly),
            hover: self.is_down(Button::Hover),
            grind: self.is_down(Button::Grind),
            neutral: self.is_down(Button::Neutral),
            attack: self.is_down(Button::Attack),
        }
    }
}
