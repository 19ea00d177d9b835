//! What follows from the settings of an engine that has gears.

use std::f32::consts::TAU;

use crate::vehicle::Settings;

/// One radian a second is this many turns a minute.
pub(crate) const RPM_PER_RADIAN: f32 = 60.0 / TAU;
/// By default, an engine's peak torque would rev it from rest to its limiter in this many seconds.
const REVVING_SECONDS: f32 = 0.25;

/// An engine's constants. Without gears, only the radius means anything.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Gearing {
    /// The mean radius of the driven wheels, in metres.
    pub wheel_radius: f32,
    /// The engine's moment of inertia, in kg·m².
    pub inertia: f32,
    /// The most torque that the clutch passes, in N·m.
    pub clutch_torque: f32,
    /// The torque that slows the engine with the throttle shut, in N·m for each turn a minute.
    pub drag_per_rpm: f32,
}

impl Gearing {
    pub(super) fn new(settings: &Settings, wheel_radius: f32) -> Self {
        let gears = &settings.gears;
        let peak_torque = gears.torque.0.iter().map(|&[_, torque]| torque).fold(1e-6, f32::max);
        let usual_inertia = peak_torque * REVVING_SECONDS * RPM_PER_RADIAN / gears.limiter;
        let top_ratio = gears.ratios.iter().copied().fold(f32::MAX, f32::min);
        Self {
            wheel_radius,
            inertia: if gears.inertia > 0.0 { gears.inertia } else { usual_inertia },
            clutch_torque: gears.clutch * peak_torque,
            drag_per_rpm: settings.engine.braking * wheel_radius / top_ratio / gears.limiter,
        }
    }
}
