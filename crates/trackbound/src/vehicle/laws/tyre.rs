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
#[derive(Clone, Copy)]
pub(crate) struct Tyre<R> {
    pub friction: R,
    pub rolling_friction: R,
    /// The sideways speed at which it pushes back with a unit impulse: the rolling speed over its stiffness.
    pub softness: R,
    /// The speed that the contact gains from a unit impulse.
    pub give: Planar<R>,
    /// The impulses of the engine, and the most that the brake and the handbrake can give.
    pub drive: R,
    pub brake: R,
    pub handbrake: R,
}

impl<R: Real> Tyre<R> {
    /// A better guess at its impulse, given that the contact moves at `speed` with `impulse` applied.
    #[inline]
    pub fn improve(&self, impulse: Planar<R>, speed: Planar<R>, load: R) -> Planar<R> {
        let limit = self.friction * load;
        // A locked wheel has no direction of its own: with the same give both ways, it pushes against its slide.
        let locked = limit.less(self.handbrake);
        let even_give = self.give.side.at_least(self.give.along);
        let softness = R::select(locked, R::splat(0.0), self.softness);
        let side_give = R::select(locked, even_give, self.give.side + softness);
        let side = impulse.side - (speed.side + softness * impulse.side) / side_give;

        let to_stop = impulse.along - speed.along / R::select(locked, even_give, self.give.along);
        let resistance = self.brake + self.handbrake + self.rolling_friction * load;
        let rolling = (self.drive + (to_stop - self.drive).within(resistance)).within(limit);
        let along = R::select(locked, to_stop, rolling);

        let size = (side * side + along * along).root();
        let kept = R::select(limit.less(size), limit / size, R::splat(1.0));
        Planar { side: side * kept, along: along * kept }
    }
}
