//! From the pedals to the impulses of the engine and the brakes.

use crate::math::{Real, lanewise};
use crate::vehicle::Settings;
use crate::vehicle::controls::Axes;
use crate::vehicle::laws::engine;

lanewise! {
    /// What drives a vehicle and stops it. Impulses are those of one tick.
    pub(crate) struct Powertrain<R> {
        /// 1 if the engine has gears or a curve, which only a [`Drivetrain`](crate::vehicle::forces::drivetrain::Drivetrain)
        /// can work.
        has_curves: R,
        /// The engine's greatest force, in newtons.
        force: R,
        /// The engine's power, in watts.
        power: R,
        /// The impulse that a newton gives.
        per_newton: R,
        /// The top speed backwards, in m/s.
        reverse_speed: R,
        /// The most impulse of the engine's braking.
        engine_braking: R,
        /// The most impulse of the brakes.
        brake: R,
        /// The most impulse of the handbrake.
        handbrake: R,
        /// The share of its friction that a tyre keeps once the brake has locked it, or 0 if the brake locks none.
        locked_grip: R,
    }
}

lanewise! {
    /// What the pedals give in one tick, as impulses.
    pub(crate) struct Drive<R> {
        /// The throttle, or 0 if that is against the motion.
        throttle: R,
        /// What the engine gives.
        impulse: R,
        /// The most that the brakes may give. A throttle against the motion works them too.
        brake: R,
        /// The most that the engine's braking may give.
        engine_braking: R,
        /// How much faster than the ground the engine turns the driven wheels' tread, in m/s.
        wheelspin: R,
    }
}

impl Powertrain<f32> {
    pub fn new(settings: &Settings, dt: f32) -> Self {
        let engine = &settings.engine;
        let per_newton = dt / settings.mass;
        Self {
            has_curves: (!settings.gears.ratios.is_empty() || !engine.curve.0.is_empty()).into(),
            force: engine.force,
            power: engine.power,
            per_newton,
            reverse_speed: engine.reverse_speed,
            engine_braking: engine.braking * per_newton,
            brake: settings.brakes.force * per_newton,
            handbrake: settings.brakes.handbrake * per_newton,
            locked_grip: if settings.brakes.anti_lock { 0.0 } else { settings.brakes.locked_grip },
        }
    }
}

impl<R: Real> Powertrain<R> {
    /// Works the pedals at a forward `speed`, with the engine's force times a `power_scale`. Where the engine
    /// [has curves](Self::has_curves), the caller must replace its impulse.
    #[inline(always)]
    pub fn work_pedals(&self, controls: &Axes<R>, speed: R, power_scale: R) -> Drive<R> {
        let (throttle, brake) = engine::pedals(controls.throttle, controls.brake, speed);
        let engaged = R::splat(1.0) - controls.clutch;
        let force = engine::full_force(speed, self.force, self.power) * (power_scale * engaged);
        Drive {
            throttle,
            impulse: engine::governed(
                throttle * force * self.per_newton,
                speed,
                self.reverse_speed,
                R::splat(f32::MAX),
            ),
            brake: self.brake * brake,
            engine_braking: self.engine_braking * ((R::splat(1.0) - throttle.abs()) * engaged),
            wheelspin: R::splat(0.0),
        }
    }
}
