//! From the keyboard and the gamepads to the game.

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use bevy_egui::input::EguiWantsInput;
use trackbound::vehicle::Controls;
use trackbound::view::KeyRamps;
use trackbound_tools::edit::Session;

use crate::game::{Game, Mode};
use crate::view::Viewpoint;

/// What the screen lists: each action, with its keys and its buttons.
pub const HELP: &[[&str; 3]] = &[
    ["Drive, brake", "W S, or arrows", "Triggers"],
    ["Steer", "A D, or arrows", "Left stick"],
    ["Slide, hop, roll", "Q E", "Right stick"],
    ["Pitch, wheelie", "I K", "Left stick"],
    ["Drift, boost", "Space, Shift", "West, East"],
    ["Jump, grind", "J, G", "South, North"],
    ["Gear down, up", "Z X", "Bumpers"],
    ["Clutch, attack", "V, B", "Press sticks"],
    ["Hover, fly", "H, F", "Pad down, up"],
    ["Respawn, restart", "R, Enter", "Select"],
    ["Rewind", "Backspace", "Pad left"],
    ["Pause, step, slow", "P, N, M", "Start"],
    ["Camera, autopilot", "C, O", "Pad right"],
];

/// The keys that make another key a shortcut.
const SHORTCUT_KEYS: [KeyCode; 4] =
    [KeyCode::ControlLeft, KeyCode::ControlRight, KeyCode::SuperLeft, KeyCode::SuperRight];

/// Has the keys and the gamepads work the [`Game`], and run it.
pub fn plugin(app: &mut App) {
    app.init_resource::<EguiWantsInput>();
    app.init_resource::<Viewpoint>();
    app.add_systems(Update, (obey_commands, drive).chain().before(crate::view::show));
}

/// The keyboard and the gamepads, as one.
#[derive(SystemParam)]
struct Devices<'w, 's> {
    keys: Res<'w, ButtonInput<KeyCode>>,
    pads: Query<'w, 's, &'static Gamepad>,
    interface: Res<'w, EguiWantsInput>,
}

impl Devices<'_, '_> {
    /// Whether the keys are for driving, and not for typing or for a shortcut.
    fn are_keys_free(&self) -> bool {
        !self.interface.wants_keyboard_input()
            && !self.keys.any_pressed(SHORTCUT_KEYS)
            && !self.keys.any_just_released(SHORTCUT_KEYS)
    }

    /// Whether one of the `keys` or the `button` is down. A key that was tapped within the frame counts.
    fn is_held(&self, keys: &[KeyCode], button: Option<GamepadButton>) -> bool {
        let by_key = keys.iter().any(|&key| self.keys.pressed(key) || self.keys.just_pressed(key));
        let by_pad = button.is_some_and(|button| self.pads.iter().any(|pad| pad.pressed(button)));
        (by_key && self.are_keys_free()) || by_pad
    }

    /// Whether the `key` or the `button` went down in this frame.
    fn is_tapped(&self, key: KeyCode, button: Option<GamepadButton>) -> bool {
        let by_pad = button.is_some_and(|button| self.pads.iter().any(|pad| pad.just_pressed(button)));
        (self.keys.just_pressed(key) && self.are_keys_free()) || by_pad
    }

    /// The value, from -1 to 1, of an axis that has keys for `less` and for `more`.
    fn axis(&self, less: &[KeyCode], more: &[KeyCode]) -> f32 {
        f32::from(self.is_held(more, None)) - f32::from(self.is_held(less, None))
    }
}

/// Handles the keys that are not a vehicle's controls.
fn obey_commands(devices: Devices, mut game: ResMut<Game>, mut viewpoint: ResMut<Viewpoint>) {
    use GamepadButton::{DPadRight, Select, Start};

    game.playback.is_paused ^= devices.is_tapped(KeyCode::KeyP, Some(Start));
    game.playback.is_slow ^= devices.is_tapped(KeyCode::KeyM, None);
    game.playback.is_automatic ^= devices.is_tapped(KeyCode::KeyO, None);
    if devices.is_tapped(KeyCode::KeyN, None) {
        game.playback.is_paused = true;
        game.attempt(Session::tick);
    }
    if devices.is_tapped(KeyCode::KeyR, Some(Select)) {
        game.attempt(Session::respawn);
    }
    if devices.is_tapped(KeyCode::Enter, None) && game.mode() == Mode::Drive {
        game.attempt(Session::restart);
    }
    if devices.is_tapped(KeyCode::KeyC, Some(DPadRight)) {
        viewpoint.kind = viewpoint.kind.next();
    }
}

/// What the controls remember from frame to frame.
#[derive(Default)]
struct ControlState {
    ramps: KeyRamps,
    is_hovering: bool,
    is_flying: bool,
}

/// Runs the game for a frame, with the player's controls.
fn drive(devices: Devices, mut game: ResMut<Game>, time: Res<Time<Real>>, mut state: Local<ControlState>) {
    use GamepadButton::{DPadDown, DPadLeft, DPadUp, LeftTrigger2, RightTrigger2};

    state.is_hovering ^= devices.is_tapped(KeyCode::KeyH, Some(DPadDown));
    state.is_flying ^= devices.is_tapped(KeyCode::KeyF, Some(DPadUp));
    let keys = digital_controls(&devices).with_hover(state.is_hovering).with_fly(state.is_flying);
    let mut controls = state.ramps.follow(keys, time.delta_secs());
    for pad in &devices.pads {
        controls.throttle += pad.get(RightTrigger2).unwrap_or(0.0) - pad.get(LeftTrigger2).unwrap_or(0.0);
        controls.steer += pad.left_stick().x;
        controls.pitch -= pad.left_stick().y;
        controls.strafe += pad.right_stick().x;
        controls.roll += pad.right_stick().x;
    }
    if controls.throttle != 0.0 {
        game.playback.is_automatic = false;
    }
    if devices.is_held(&[KeyCode::Backspace], Some(DPadLeft)) {
        game.rewind(time.delta_secs_f64());
    } else {
        game.attempt(|session| session.play(controls, time.delta_secs_f64()));
    }
}

/// The controls that the keys and the buttons give, each of which is on or off.
fn digital_controls(devices: &Devices) -> Controls {
    use GamepadButton::{East, LeftThumb, LeftTrigger, North, RightThumb, RightTrigger, South, West};
    use KeyCode::*;

    let mut controls = Controls::default();
    controls.throttle = devices.axis(&[KeyS, ArrowDown], &[KeyW, ArrowUp]);
    controls.steer = devices.axis(&[KeyA, ArrowLeft], &[KeyD, ArrowRight]);
    controls.strafe = devices.axis(&[KeyQ], &[KeyE]);
    controls.roll = devices.axis(&[KeyQ], &[KeyE]);
    controls.pitch = devices.axis(&[KeyI], &[KeyK]);
    controls.handbrake = devices.is_held(&[Space], Some(West)).into();
    controls.boost = devices.is_held(&[ShiftLeft, ShiftRight], Some(East)).into();
    controls.jump = devices.is_held(&[KeyJ], Some(South));
    controls.grind = devices.is_held(&[KeyG], Some(North));
    controls.clutch = devices.is_held(&[KeyV], Some(LeftThumb)).into();
    controls.attack = devices.is_held(&[KeyB], Some(RightThumb));
    let shifts_up = devices.is_held(&[KeyX], Some(RightTrigger));
    let shifts_down = devices.is_held(&[KeyZ], Some(LeftTrigger));
    controls.shift = i8::from(shifts_up) - i8::from(shifts_down);
    controls
}
