//! From keys, which are on or off, to controls that move smoothly.

use crate::vehicle::Controls;

/// The seconds that a key takes to move the steering all the way.
const STEERING_SECONDS: f32 = 0.3;
/// The seconds that a key takes to press a pedal all the way.
const PEDAL_SECONDS: f32 = 0.12;
/// The seconds that either takes to come back once its key is let go.
const RETURN_SECONDS: f32 = 0.08;

/// Turns keys, which are on or off, into axes that move as a hand would move a stick.
///
/// An axis comes back faster than it goes out, so a tap is a small correction, and letting go takes effect at once.
///
/// ```
/// use trackbound::vehicle::Controls;
/// use trackbound::view::KeyRamps;
///
/// let mut ramps = KeyRamps::default();
/// let controls = ramps.follow(Controls::default().with_steer(1.0), 0.15);
/// assert!((controls.steer - 0.5).abs() < 1e-6);
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[doc(alias = "input smoothing", alias = "keyboard")]
pub struct KeyRamps {
    /// The controls of the last frame.
    controls: Controls,
}

impl KeyRamps {
    /// The controls after `dt` more seconds of these `keys`. The steering, the pitch, the roll and the throttle are
    /// ramped, and the rest is passed on as it is.
    pub fn follow(&mut self, keys: Controls, dt: f32) -> Controls {
        let old = self.controls;
        self.controls = Controls {
            steer: ramp(old.steer, keys.steer, STEERING_SECONDS, dt),
            pitch: ramp(old.pitch, keys.pitch, STEERING_SECONDS, dt),
            roll: ramp(old.roll, keys.roll, STEERING_SECONDS, dt),
            throttle: ramp(old.throttle, keys.throttle, PEDAL_SECONDS, dt),
            ..keys
        };
        self.controls
    }
}

/// Moves an axis from its `value` towards its `key` for `dt` seconds. It takes `outward_seconds` to go all the way out.
fn ramp(value: f32, key: f32, outward_seconds: f32, dt: f32) -> f32 {
    let is_returning = value * (key - value) < 0.0;
    // An axis that is to change sides returns to the middle first.
    let goal = if key * value < 0.0 { 0.0 } else { key };
    let step = dt / if is_returning { RETURN_SECONDS } else { outward_seconds };
    value + (goal - value).clamp(-step, step)
}
