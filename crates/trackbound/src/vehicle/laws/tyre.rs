//! What a tyre does along the ground.
//!
//! Cancelling a share of the sideways speed each tick, as is usual, makes a parked car creep and a slide's length
//! depend on the tick rate. Here the force follows the slip angle and is solved for implicitly, so as the rolling
//! speed falls to nothing the tyre turns smoothly into a constraint.

use crate::math::Real;

/// A pair of values along the ground.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Planar<R> {
    /// To the wheel's right.
    pub side: R,
    /// The way that it rolls.
    pub along: R,
}

/// One tick of one tyre.
#[derive(Clone, Copy, Default)]
pub(crate) struct Tyre<R: Real> {
    friction: R,
    /// The share of that which it has sideways, and the inverse.
    sideways: (R, R),
    rolling_friction: R,
    drive: R,
    brake: R,
    locked: R::Mask,
    softness: R,
    /// The impulse that takes away a unit of speed.
    effective_mass: Planar<R>,
}

/// What is asked of a tyre in one tick, as impulses.
#[derive(Clone, Copy)]
pub(crate) struct Effort<R> {
    pub drive: R,
    /// The most that each may give.
    pub brake: R,
    pub handbrake: R,
}

impl<R: Real> Tyre<R> {
    /// A tyre that carries the impulse `weight` at rest.
    ///
    /// `friction` is its coefficient along, and the share of that which it has sideways. `softness` is the sideways
    /// speed at which it pushes back with a unit impulse: the rolling speed over its stiffness. `give` is the speed that
    /// the contact gains from a unit impulse.
    #[inline(always)]
    pub fn new(
        friction: Planar<R>,
        rolling_friction: R,
        weight: R,
        softness: R,
        give: Planar<R>,
        effort: Effort<R>,
    ) -> Self {
        // A locked wheel has no direction of its own: with the same give both ways, it pushes against its slide.
        let locked = (friction.along * weight).less_than(effort.handbrake);
        let even_give = give.side.max(give.along);
        Self {
            friction: friction.along,
            sideways: (friction.side, R::splat(1.0) / friction.side.max(R::splat(1e-6))),
            rolling_friction,
            drive: effort.drive,
            brake: effort.brake + effort.handbrake,
            locked,
            softness: R::select(locked, R::splat(0.0), softness),
            effective_mass: Planar {
                side: R::select(locked, even_give, give.side + softness).recip(),
                along: R::select(locked, even_give, give.along).recip(),
            },
        }
    }

    /// A better guess at its impulse, given that the contact moves at `speed` with `impulse` applied.
    #[inline(always)]
    pub fn improve(&self, impulse: Planar<R>, speed: Planar<R>, load: R) -> Planar<R> {
        let limit = self.friction * load;
        let side = impulse.side - (speed.side + self.softness * impulse.side) * self.effective_mass.side;
        let to_stop = impulse.along - speed.along * self.effective_mass.along;
        let resistance = self.brake + self.rolling_friction * load;
        let rolling = (self.drive + (to_stop - self.drive).clamp_abs(resistance)).clamp_abs(limit);
        // A rolling tyre asks for no more than it has in either direction alone, so the drive still gets its part of
        // the friction in a slide, at any tick rate.
        let side = R::select(self.locked, side, side.clamp_abs(limit * self.sideways.0));
        let along = R::select(self.locked, to_stop, rolling);

        let square = self.use_of(Planar { side, along });
        let slides = (limit * limit).less_than(square);
        if !R::any(slides) {
            return Planar { side, along };
        }
        let kept = R::select(slides, limit / square.sqrt(), R::splat(1.0));
        Planar { side: side * kept, along: along * kept }
    }

    /// The share of a speed that it takes away by itself, with this `give`. That is 1 if it could stop its rolling `speed`.
    #[inline(always)]
    pub fn hold(&self, speed: R, weight: R, give: Planar<R>) -> R {
        /// Several tyres act at once, and a load may be more than the weight.
        const MARGIN: f32 = 4.0;

        let could_take = (self.brake + self.friction * weight) * give.along * MARGIN;
        R::select(could_take.less_than(speed.abs()), self.effective_mass.side * give.side, R::splat(1.0))
    }

    /// The square of the friction that an impulse uses.
    #[inline(always)]
    fn use_of(&self, Planar { side, along }: Planar<R>) -> R {
        let side = side * self.sideways.1;
        side * side + along * along
    }

    /// Whether an `impulse` is all that it has.
    #[inline(always)]
    pub fn slides(&self, impulse: Planar<R>, load: R) -> R::Mask {
        let limit = R::splat(0.999) * self.friction * load;
        (limit * limit).less_than(self.use_of(impulse))
    }

    /// How fast the tread of a sliding tyre moves. It gains up to `spin` as the drive grows to twice its grip.
    #[inline(always)]
    pub fn tread(&self, rolling: R, load: R, spin: R) -> R {
        let limit = self.friction * load;
        let push = self.drive - self.drive.clamp_abs(self.brake);
        let excess = ((push - push.clamp_abs(limit)) / limit.max(R::splat(1e-9))).clamp_abs(R::splat(1.0));
        R::select(self.locked, R::splat(0.0), rolling + spin * excess)
    }
}

/// From where a tyre points to where it is going, in radians.
pub(crate) fn slip_angle(speed: Planar<f32>) -> f32 {
    /// It is measured against at least this rolling speed, in m/s, so that a parked tyre has none.
    const LEAST_ROLLING: f32 = 1.0;

    libm::atanf(speed.side / speed.along.abs().max(LEAST_ROLLING))
}
