//! From the keyboard and the gamepads to the game.

use bevy::prelude::*;
use bevy_egui::input::EguiWantsInput;
use trackbound::vehicle::Controls;

use crate::view::{Lens, Viewpoint};
use crate::{Game, Mode};

/// What the screen lists: each action, with its keys and its buttons.
pub const HELP: &[[&str; 3]] = &[
    ["Drive, brake", "W S, or arrows", "Triggers"],
    ["Steer", "A D, or arrows", "Left stick"],
    ["Slide, hop, roll", "Q E", "Right stick"],
    ["Pitch in the air", "I K", "Left stick"],
    ["Handbrake, boost", "Space, Shift", "West, East"],
    ["Jump, grind", "J, G", "South, North"],
    ["Gear down, up", "Z X", "Bumpers"],
    ["Hover, fly", "H, F", "Pad down, up"],
    ["Respawn, restart", "R, Enter", "Select"],
    ["Rewind", "Backspace", "Pad left"],
    ["Pause, step, slow", "P, N, M", "Start"],
    ["Camera, autopilot", "C, O", "Pad right"],
];

/// Has the keys and the gamepads work the [`Game`], and run it.
pub fn plugin(app: &mut App) {
    app.init_resource::<EguiWantsInput>().init_resource::<Viewpoint>();
    app.add_systems(Update, (command, drive).chain().before(crate::view::show));
}

/// Turns keys, which are on or off, into axes that move as a hand would move a stick.
#[derive(Default)]
pub struct Ramps(Controls);

impl Ramps {
    /// The controls after `dt` seconds of these `keys`. An axis comes back faster than it goes out, so a tap is a small
    /// correction, and letting go takes effect at once.
    pub fn follow(&mut self, keys: Controls, dt: f32) -> Controls {
        /// The seconds that a key takes to move the steering all the way.
        const STEERING_RAMP: f32 = 0.3;
        /// The seconds that a key takes to press a pedal all the way.
        const PEDAL_RAMP: f32 = 0.12;
        /// The seconds that either takes to come back once its key is let go.
        const BACK: f32 = 0.08;

        let ramp = |now: f32, key: f32, out: f32| {
            let (is_returning, goal) =
                if now * (key - now) < 0.0 { (true, if key * now < 0.0 { 0.0 } else { key }) } else { (false, key) };
            let step = dt / if is_returning { BACK } else { out };
            now + (goal - now).clamp(-step, step)
        };
        let old = self.0;
        let mut new = keys;
        new.steer = ramp(old.steer, keys.steer, STEERING_RAMP);
        new.pitch = ramp(old.pitch, keys.pitch, STEERING_RAMP);
        new.roll = ramp(old.roll, keys.roll, STEERING_RAMP);
        new.throttle = ramp(old.throttle, keys.throttle, PEDAL_RAMP);
        self.0 = new;
        new
    }
}

/// The keyboard and the gamepads, as one.
#[derive(bevy::ecs::system::SystemParam)]
struct Hands<'w, 's> {
    keys: Res<'w, ButtonInput<KeyCode>>,
    pads: Query<'w, 's, &'static Gamepad>,
    interface: Res<'w, EguiWantsInput>,
}

impl Hands<'_, '_> {
    /// Typing, and shortcuts, are not driving.
    fn are_keys_free(&self) -> bool {
        let shortcuts = [KeyCode::ControlLeft, KeyCode::ControlRight, KeyCode::SuperLeft, KeyCode::SuperRight];
        !self.interface.wants_keyboard_input()
            && !self.keys.any_pressed(shortcuts)
            && !self.keys.any_just_released(shortcuts)
    }

    fn holds(&self, keys: &[KeyCode], button: Option<GamepadButton>) -> bool {
        let by_key = keys.iter().any(|&key| self.keys.pressed(key) || self.keys.just_pressed(key));
        (self.are_keys_free() && by_key) || self.pads.iter().any(|pad| button.is_some_and(|button| pad.pressed(button)))
    }

    fn taps(&self, key: KeyCode, button: Option<GamepadButton>) -> bool {
        (self.are_keys_free() && self.keys.just_pressed(key))
            || self.pads.iter().any(|pad| button.is_some_and(|button| pad.just_pressed(button)))
    }

    fn axis(&self, less: &[KeyCode], more: &[KeyCode]) -> f32 {
        f32::from(self.holds(more, None)) - f32::from(self.holds(less, None))
    }
}

fn command(hands: Hands, mut game: ResMut<Game>, mut viewpoint: ResMut<Viewpoint>) {
    use GamepadButton::{DPadRight, Select, Start};

    game.is_paused ^= hands.taps(KeyCode::KeyP, Some(Start));
    game.is_slow ^= hands.taps(KeyCode::KeyM, None);
    game.is_automatic ^= hands.taps(KeyCode::KeyO, None);
    if hands.taps(KeyCode::KeyN, None) {
        game.is_paused = true;
        game.tick();
    }
    if hands.taps(KeyCode::KeyR, Some(Select)) {
        game.respawn();
    }
    if hands.taps(KeyCode::Enter, None) && game.mode == Mode::Drive {
        game.restart();
    }
    if hands.taps(KeyCode::KeyC, Some(DPadRight)) {
        viewpoint.lens = Lens::ALL[(viewpoint.lens as usize + 1) % Lens::ALL.len()];
    }
}

fn drive(
    hands: Hands,
    mut game: ResMut<Game>,
    time: Res<Time<Real>>,
    mut ramps: Local<Ramps>,
    mut modes: Local<[bool; 2]>,
) {
    use GamepadButton::{
        DPadDown, DPadLeft, DPadUp, East, LeftTrigger, LeftTrigger2, North, RightTrigger, RightTrigger2, South, West,
    };
    use KeyCode::*;

    *modes = [modes[0] ^ hands.taps(KeyH, Some(DPadDown)), modes[1] ^ hands.taps(KeyF, Some(DPadUp))];
    let mut keys = Controls::default().with_hover(modes[0]).with_fly(modes[1]);
    keys.throttle = hands.axis(&[KeyS, ArrowDown], &[KeyW, ArrowUp]);
    keys.steer = hands.axis(&[KeyA, ArrowLeft], &[KeyD, ArrowRight]);
    keys.strafe = hands.axis(&[KeyQ], &[KeyE]);
    keys.roll = hands.axis(&[KeyQ], &[KeyE]);
    keys.pitch = hands.axis(&[KeyI], &[KeyK]);
    keys.handbrake = hands.holds(&[Space], Some(West)).into();
    keys.boost = hands.holds(&[ShiftLeft, ShiftRight], Some(East)).into();
    keys.jump = hands.holds(&[KeyJ], Some(South));
    keys.grind = hands.holds(&[KeyG], Some(North));
    keys.shift = i8::from(hands.holds(&[KeyX], Some(RightTrigger))) - i8::from(hands.holds(&[KeyZ], Some(LeftTrigger)));

    let mut controls = ramps.follow(keys, time.delta_secs());
    for pad in &hands.pads {
        controls.throttle += pad.get(RightTrigger2).unwrap_or(0.0) - pad.get(LeftTrigger2).unwrap_or(0.0);
        controls.steer += pad.left_stick().x;
        controls.pitch -= pad.left_stick().y;
        controls.strafe += pad.right_stick().x;
        controls.roll += pad.right_stick().x;
    }
    game.is_automatic &= controls.throttle == 0.0;
    game.play(controls, time.delta_secs_f64(), hands.holds(&[Backspace], Some(DPadLeft)));
}
