//! A damped spring that bounces the same at every tick rate.

use std::f64::consts::TAU;

use crate::math::{Real, lanewise};
use crate::vehicle::Spring;

lanewise! {
    /// A spring's stiffness and damping per unit of mass, for one length of tick.
    pub(crate) struct Gains<R> {
        /// The acceleration for each metre of error, in 1/s².
        stiffness: R,
        /// The deceleration for each m/s, in 1/s.
        damping: R,
        /// The length of the tick, in seconds.
        dt: R,
    }
}

impl Spring {
    /// A spring of `frequency` hertz.
    pub const fn new(frequency: f32, damping_ratio: f32) -> Self {
        Self { frequency, damping_ratio }
    }

    /// Gains whose discrete poles equal the continuous spring's over a tick of `dt` seconds.
    ///
    /// An explicit spring blows up above 1.75 Hz at 30 ticks a second. Backward Euler is stable, but its extra
    /// damping grows with `dt`. The price of matching the poles is that an added load sags it less than it should:
    /// by 16% at 30 Hz and 8% at 60 Hz, for a spring of 1.5 Hz and ratio 0.5.
    pub(crate) fn gains(self, dt: f32) -> Gains<f32> {
        /// A tick cannot show a faster spring than this, in radians per tick.
        const FASTEST: f64 = 2.0;

        let tick = f64::from(dt);
        let ratio = f64::from(self.damping_ratio);
        let angle = (TAU * f64::from(self.frequency) * tick).min(FASTEST);
        let decay = libm::exp(ratio * angle);
        let swing = angle * (1.0 - ratio * ratio).abs().sqrt();
        let cosine = if ratio < 1.0 { libm::cos(swing) } else { libm::cosh(swing) };
        let stiffness = (decay * decay + 1.0 - 2.0 * decay * cosine) / (tick * tick);
        let damping = ((decay * decay - 1.0) / tick).max(0.5 * stiffness * tick);
        // A spring that is both very fast and very damped is rigid, and only the ratio of its gains matters.
        let scale = (1e6 / (damping * tick)).min(1.0);
        Gains { stiffness: (stiffness * scale) as f32, damping: (damping * scale) as f32, dt }
    }
}

impl<R: Real> Gains<R> {
    /// The speed after one tick, of something that is `error` short of where the spring wants it.
    #[inline(always)]
    pub fn speed_after(&self, speed: R, error: R) -> R {
        (speed + self.stiffness * error * self.dt) / (R::splat(1.0) + self.damping * self.dt)
    }

    /// The share of a speed that the damper would take in one tick, if it were explicit.
    #[inline(always)]
    pub fn damping_in_a_tick(&self) -> R {
        self.damping * self.dt
    }

    /// The spring as one of several under a body. It carries `share` of the `weight`, and is `compression` shorter than
    /// at rest. `inv_effective_mass` is the speed that its end gains from a unit impulse.
    #[inline(always)]
    pub fn suspension(&self, share: R, weight: R, compression: R, inv_effective_mass: R) -> Suspension<R> {
        let spring_impulse = self.dt * share * (weight + self.stiffness * compression);
        Suspension::new(spring_impulse, self.dt * share * self.damping, inv_effective_mass)
    }

    /// Adds an anti-roll bar to a suspension that is `twist` metres shorter than the one at the bar's other end. `share`
    /// scales the bar's stiffness as it does a spring's. It returns the bar's damping, which is the least that is stable.
    #[inline(always)]
    pub fn add_anti_roll_bar(&self, suspension: &mut Suspension<R>, share: R, twist: R, inv_effective_mass: R) -> R {
        let impulse_per_metre = R::splat(0.5) * self.dt * share * self.stiffness;
        let damping = R::splat(0.5) * self.dt * impulse_per_metre;
        let spring_impulse = suspension.spring_impulse + impulse_per_metre * twist;
        *suspension = Suspension::new(spring_impulse, suspension.damping + damping, inv_effective_mass);
        damping
    }
}

/// One tick of a spring that shares a body with others, as a soft constraint.
#[derive(Clone, Copy, Default)]
pub(crate) struct Suspension<R> {
    /// The impulse if the spring's end does not move.
    spring_impulse: R,
    /// The impulse that is lost for each m/s at which the end rises.
    damping: R,
    /// The share of an error in the impulse that is left to correct, once the body has answered the correction.
    impulse_scale: R,
}

impl<R: Real> Suspension<R> {
    #[inline(always)]
    fn new(spring_impulse: R, damping: R, inv_effective_mass: R) -> Self {
        Self { spring_impulse, damping, impulse_scale: (R::splat(1.0) + damping * inv_effective_mass).recip() }
    }

    /// One iteration for a spring that only pushes. It returns a better impulse, given that the end rises at `speed`
    /// with `impulse` applied, and that an anti-roll bar adds `from_bar`.
    #[inline(always)]
    pub fn solve(&self, impulse: R, speed: R, from_bar: R) -> R {
        let with_bar = Self { spring_impulse: self.spring_impulse + from_bar, ..*self };
        with_bar.solve_two_sided(impulse, speed).max(R::splat(0.0))
    }

    /// One iteration for a spring that can also pull.
    #[inline(always)]
    pub fn solve_two_sided(&self, impulse: R, speed: R) -> R {
        impulse + (self.spring_impulse - self.damping * speed - impulse) * self.impulse_scale
    }

    /// The speed of its end at which the spring's impulse vanishes.
    #[inline(always)]
    pub fn free_speed(&self) -> R {
        self.spring_impulse / self.damping.max_scalar(1e-9)
    }

    /// The share of a speed at its end that the spring takes away by itself. It is 1 if the spring is rigid.
    #[inline(always)]
    pub fn rigidity(&self, inv_effective_mass: R) -> R {
        self.damping * self.impulse_scale * inv_effective_mass
    }
}

/// The greatest speed at which one more tick still leaves room to stop within `gap`, at a deceleration of `braking`.
#[inline(always)]
pub(crate) fn fastest_approach<R: Real>(gap: R, braking: R, dt: f32) -> R {
    (braking * dt * braking * dt + braking * 2.0 * gap.max_scalar(0.0)).sqrt() - braking * dt
}

/// The least speed along the normal that keeps a wheel off its bump stop, or eases it back if it is `past` that.
#[inline(always)]
pub(crate) fn bump_stop_speed<R: Real>(past: R, dt: f32) -> R {
    /// The rate at which travel past the bump stop is given back, in 1/s.
    const RECOVERY_RATE: f32 = 10.0;
    /// The fastest that travel past the bump stop is given back, in m/s.
    const RECOVERY_SPEED: f32 = 0.5;

    R::select(past.is_under(0.0), past * dt.recip(), (past * RECOVERY_RATE).min(R::splat(RECOVERY_SPEED)))
}
