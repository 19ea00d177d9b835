//! What a tyre does along the ground.
//!
//! Cancelling a share of the sideways speed each tick, as is usual, makes a parked car creep and a slide's length
//! depend on the tick rate. Here the force follows the slip angle and is solved for implicitly, so as the rolling
//! speed falls to nothing the tyre turns smoothly into a constraint.

use crate::math::{Planar, Real, lanewise};

/// A tyre slides once it uses this share of its friction.
const SLIDING_SHARE: f32 = 0.999;

lanewise! {
    /// The forces on one wheel in the last tick, which the solver starts from in the next.
    pub(crate) struct WarmStart<R> {
        /// The force along the ground's normal.
        load: R,
        /// The force along the ground.
        traction: Planar<R>,
    }
}

impl<R: Real> WarmStart<R> {
    /// The load and the traction times a `scale` in the lanes that are `kept`, and 0 in the rest.
    #[inline(always)]
    pub fn scaled(self, scale: f32, kept: R::Mask) -> Self {
        Self { load: (self.load * scale).masked(kept), traction: (self.traction * R::splat(scale)).masked(kept) }
    }
}

/// One tick of one tyre.
#[derive(Clone, Copy, Default)]
pub(crate) struct Tyre<R: Real> {
    /// The coefficient of friction along the tyre.
    friction: R,
    /// The share of the friction that the tyre has sideways.
    side_share: R,
    inv_side_share: R,
    rolling_friction: R,
    /// The engine's impulse.
    drive: R,
    /// The most impulse that the brakes may give.
    brake: R,
    /// Whether the handbrake has locked the wheel.
    is_locked: R::Mask,
    /// The sideways speed at which the tyre pushes back with a unit impulse.
    compliance: R,
    /// The impulse that takes away a unit of speed.
    effective_mass: Planar<R>,
}

/// What is asked of a tyre in one tick, as impulses.
#[derive(Clone, Copy)]
pub(crate) struct Effort<R> {
    /// What the engine gives.
    pub drive: R,
    /// The most that the brakes may give.
    pub brake: R,
    /// The most that the handbrake may give.
    pub handbrake: R,
}

impl<R: Real> Tyre<R> {
    /// A tyre that carries the impulse `weight` at rest.
    ///
    /// `friction` is its coefficient along, and the share of that which it has sideways. `compliance` is the sideways
    /// speed at which it pushes back with a unit impulse: the rolling speed over its cornering stiffness. `inv_mass` is
    /// the speed that the contact patch gains from a unit impulse.
    #[inline(always)]
    pub fn new(
        friction: Planar<R>,
        rolling_friction: R,
        weight: R,
        compliance: R,
        inv_mass: Planar<R>,
        effort: Effort<R>,
    ) -> Self {
        // A locked wheel has no direction of its own: with the same mass both ways, it pushes against its slide.
        let is_locked = (friction.along * weight).less_than(effort.handbrake);
        let even_inv_mass = inv_mass.side.max(inv_mass.along);
        Self {
            friction: friction.along,
            side_share: friction.side,
            inv_side_share: friction.side.max_scalar(1e-6).recip(),
            rolling_friction,
            drive: effort.drive,
            brake: effort.brake + effort.handbrake,
            is_locked,
            compliance: R::select(is_locked, R::splat(0.0), compliance),
            effective_mass: Planar {
                side: R::select(is_locked, even_inv_mass, inv_mass.side + compliance).recip(),
                along: R::select(is_locked, even_inv_mass, inv_mass.along).recip(),
            },
        }
    }

    /// One iteration of the solver. It returns a better impulse, given that the contact patch carries a `load` and moves
    /// at `speed` with `impulse` applied.
    #[inline(always)]
    pub fn solve(&self, impulse: Planar<R>, speed: Planar<R>, load: R) -> Planar<R> {
        let limit = self.limit(load);
        let side = impulse.side - (speed.side + self.compliance * impulse.side) * self.effective_mass.side;
        let to_stop = impulse.along - speed.along * self.effective_mass.along;
        let resistance = self.brake + self.rolling_friction * load;
        let rolling = (self.drive + (to_stop - self.drive).clamp_abs(resistance)).clamp_abs(limit);
        // A rolling tyre asks for no more than it has in either direction alone, so the drive still gets its part of
        // the friction in a slide, at any tick rate.
        let side = R::select(self.is_locked, side, side.clamp_abs(limit * self.side_share));
        let along = R::select(self.is_locked, to_stop, rolling);

        // Together they must lie within the friction ellipse.
        let square = self.friction_used_squared(Planar { side, along });
        let slides = (limit * limit).less_than(square);
        if !R::any(slides) {
            return Planar { side, along };
        }
        let kept = R::select(slides, limit / square.sqrt(), R::splat(1.0));
        Planar { side: side * kept, along: along * kept }
    }

    /// The share of a speed that the tyre takes away by itself. It is 1 if the tyre could stop its rolling `speed` within
    /// the tick.
    #[inline(always)]
    pub fn rigidity(&self, speed: R, weight: R, inv_mass: Planar<R>) -> R {
        /// Several tyres act at once and a load may be more than the weight, so a tyre may stop this many times as much.
        const MARGIN: f32 = 4.0;

        let could_stop = (self.brake + self.friction * weight) * inv_mass.along * MARGIN;
        R::select(could_stop.less_than(speed.abs()), self.effective_mass.side * inv_mass.side, R::splat(1.0))
    }

    /// The most impulse that the tyre can give under a `load`.
    #[inline(always)]
    pub fn limit(&self, load: R) -> R {
        self.friction * load
    }

    /// Whether an `impulse` takes all the friction that the tyre has under a `load`.
    #[inline(always)]
    pub fn slides(&self, impulse: Planar<R>, load: R) -> R::Mask {
        let limit = R::splat(SLIDING_SHARE) * self.friction * load;
        (limit * limit).less_than(self.friction_used_squared(impulse))
    }

    /// How fast the tread of a sliding tyre moves. It gains up to `wheelspin` over the `rolling` speed as the drive grows
    /// to twice the grip.
    #[inline(always)]
    pub fn tread_speed(&self, rolling: R, load: R, wheelspin: R) -> R {
        let limit = self.limit(load);
        let net_drive = self.drive - self.drive.clamp_abs(self.brake);
        let excess = ((net_drive - net_drive.clamp_abs(limit)) / limit.max_scalar(1e-9)).clamp_abs(R::splat(1.0));
        R::select(self.is_locked, R::splat(0.0), rolling + wheelspin * excess)
    }

    /// The square of the friction that an `impulse` uses.
    #[inline(always)]
    fn friction_used_squared(&self, impulse: Planar<R>) -> R {
        let side = impulse.side * self.inv_side_share;
        side * side + impulse.along * impulse.along
    }
}

/// The angle from where a tyre points to where it is going, in radians.
pub(crate) fn slip_angle(speed: Planar<f32>) -> f32 {
    /// The angle is measured against at least this rolling speed, in m/s, so that a parked tyre has none.
    const LEAST_ROLLING: f32 = 1.0;

    libm::atanf(speed.side / speed.along.abs().max(LEAST_ROLLING))
}
