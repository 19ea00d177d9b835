//! Four wheels on the ground, for one tick. All is in the vehicle's frame, and impulses are per unit of its mass.

use crate::math::{Number, Quad, QuadMask, Vector};
use crate::vehicle::laws::spring::Suspension;
use crate::vehicle::laws::tyre::{Planar, Tyre};
use crate::vehicle::row::Motion;

/// A [`Motion`], the same in every lane.
#[derive(Clone, Copy, Default)]
pub(super) struct Shared {
    pub linear: Vector<Quad>,
    pub angular: Vector<Quad>,
}

impl Shared {
    #[inline(always)]
    pub fn of(motion: &Motion) -> Self {
        Self { linear: Vector::splat(motion.linear), angular: Vector::splat(motion.angular) }
    }

    #[inline(always)]
    pub fn motion(&self) -> Motion {
        Motion { linear: self.linear.get(0), angular: self.angular.get(0) }
    }

    #[inline(always)]
    pub fn at(&self, arm: Vector<Quad>) -> Vector<Quad> {
        self.linear + self.angular.cross(arm)
    }
}

pub(super) struct Patches {
    /// Which may touch in this tick; and which do now, and are not left to their stops alone.
    pub may_touch: QuadMask,
    pub touches: QuadMask,
    pub arm: Vector<Quad>,
    pub normal: Vector<Quad>,
    pub axes: Planar<Vector<Quad>>,
    /// Their speeds before any change, less the speeds that they should have.
    pub rising: Quad,
    pub speed: Planar<Quad>,
    /// The speed along the normal that a unit of load gives, and that along the ground.
    pub give: Quad,
    pub tipping: Planar<Quad>,
    pub suspension: Suspension<Quad>,
    /// The least speed along the normal that keeps each off its stop.
    pub stop: Quad,
    pub tyre: Tyre<Quad>,
    /// The give of ground that a wheel can move, and last tick's traction. Whatever held that ground in place then is
    /// taken to go on doing so, so it gives only to the change. Taken as fixed, a light crate would be flung away.
    pub yielding: (Quad, Planar<Quad>),
    /// The greatest share of a speed that each takes away by itself.
    pub hold: Quad,
    pub load: Quad,
    pub traction: Planar<Quad>,
}

impl Patches {
    #[inline(always)]
    pub fn impulse(&self, load: Quad, traction: Planar<Quad>) -> Vector<Quad> {
        self.normal * load + self.axes.side * traction.side + self.axes.along * traction.along
    }

    #[inline(always)]
    pub fn push(&self, change: &mut Shared, impulse: Vector<Quad>, inv_inertia: Vector<Quad>) {
        change.linear = change.linear + impulse.sum();
        change.angular = change.angular + self.arm.cross(impulse).sum().mul_elements(inv_inertia);
    }

    /// Over the ground, when the contacts have `gained` some velocity.
    #[inline(always)]
    pub fn speed(&self, gained: Vector<Quad>) -> Planar<Quad> {
        let (give, before) = self.yielding;
        Planar {
            side: self.speed.side + give * (self.traction.side - before.side) + gained.dot(self.axes.side),
            along: self.speed.along + give * (self.traction.along - before.along) + gained.dot(self.axes.along),
        }
    }

    /// Whether all four may be solved at once. Each then ignores what the others are about to do, so together they
    /// overshoot by at most the others' holds. Rolling on their springs those are small, and each pass gains fourfold.
    #[inline(always)]
    pub fn are_soft(&self) -> bool {
        /// Three such holds must come to well under one, or a single sweep in each tick would let the body tremble.
        const SOFT: f32 = 0.26;

        !(self.may_touch & self.hold.is_over(SOFT)).any()
    }

    /// Solves the wheels whose `turn` it is, with the others held as they are. It says how much their impulses changed.
    #[inline(always)]
    pub fn improve(&mut self, turn: QuadMask, change: &mut Shared, from_bars: Quad, inv_inertia: Vector<Quad>) -> Quad {
        let gained = change.at(self.arm);
        let rising = self.rising + gained.dot(self.normal);
        let sprung = self.suspension.improve(self.load, rising, from_bars).masked(self.touches);
        let load = sprung.max(self.load + (self.stop - rising) / self.give);
        let more_load = (load - self.load).masked(turn);

        let Planar { side, along } = self.speed(gained);
        let speed =
            Planar { side: side + self.tipping.side * more_load, along: along + self.tipping.along * more_load };
        let old = self.traction;
        let new = self.tyre.improve(self.traction, speed, load);
        let more = Planar { side: (new.side - old.side).masked(turn), along: (new.along - old.along).masked(turn) };
        self.push(change, self.impulse(more_load, more), inv_inertia);
        self.load = Quad::select(turn, load, self.load);
        self.traction =
            Planar { side: Quad::select(turn, new.side, old.side), along: Quad::select(turn, new.along, old.along) };
        more_load.abs() + more.side.abs() + more.along.abs()
    }
}
