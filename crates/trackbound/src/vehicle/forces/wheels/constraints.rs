//! Four wheels on the ground, as the solver sees them for one tick.
//!
//! All is in the vehicle's frame, and impulses are per unit of its mass.

use crate::math::{Number, Quad, QuadMask, Vector};
use crate::vehicle::laws::row::Motion;
use crate::vehicle::laws::spring::Suspension;
use crate::vehicle::laws::tyre::{Planar, Tyre};

/// Wheels are solved all at once while none has a greater rigidity than this. Three such must come to well under one, or
/// a single sweep in each tick would let the body tremble.
const SOFT_RIGIDITY: f32 = 0.26;

/// A [`Motion`] that is the same in every lane.
#[derive(Clone, Copy, Default)]
pub(super) struct QuadMotion {
    pub linear: Vector<Quad>,
    pub angular: Vector<Quad>,
}

impl QuadMotion {
    #[inline(always)]
    pub fn splat(motion: &Motion) -> Self {
        Self { linear: Vector::splat(motion.linear), angular: Vector::splat(motion.angular) }
    }

    #[inline(always)]
    pub fn motion(&self) -> Motion {
        Motion { linear: self.linear.get(0), angular: self.angular.get(0) }
    }

    /// The velocity of the point at each lane's `arm` from the centre of mass.
    #[inline(always)]
    pub fn at(&self, arm: Vector<Quad>) -> Vector<Quad> {
        self.linear + self.angular.cross(arm)
    }
}

/// The suspension, the bump stop and the tyre of each of four wheels.
pub(super) struct WheelConstraints {
    /// The wheels that touch the ground now, or may reach their bump stops within this tick.
    pub may_touch: QuadMask,
    /// The wheels that touch the ground now. Only their springs act.
    pub touches: QuadMask,
    /// The vector from the centre of mass to the contact patch.
    pub arm: Vector<Quad>,
    pub normal: Vector<Quad>,
    /// The unit vectors across the tyre and along it, on the ground.
    pub axes: Planar<Vector<Quad>>,
    /// The speed along the normal before any impulse, less the speed that it should have.
    pub normal_speed: Quad,
    /// The speed along the ground before any impulse, less the speed that it should have.
    pub ground_speed: Planar<Quad>,
    /// The speed along the normal that a unit of load gives.
    pub inv_effective_mass: Quad,
    /// The speed along the ground that a unit of load gives, by tipping the body.
    pub load_coupling: Planar<Quad>,
    pub suspension: Suspension<Quad>,
    /// The least speed along the normal that keeps the wheel off its bump stop.
    pub bump_stop_speed: Quad,
    pub tyre: Tyre<Quad>,
    /// The speed that the ground gains from a unit impulse, or 0 if a wheel cannot move it.
    pub ground_inv_mass: Quad,
    /// The traction of the last tick. Whatever held loose ground in place then is taken to go on doing so, and the
    /// ground yields only to the change. If it were taken as fixed, a light crate would be flung away.
    pub last_traction: Planar<Quad>,
    /// The greatest share of a speed that the wheel takes away by itself. It is 1 for a rigid constraint.
    pub rigidity: Quad,
    /// The accumulated impulse along the normal.
    pub load: Quad,
    /// The accumulated impulse along the ground.
    pub traction: Planar<Quad>,
}

impl WheelConstraints {
    /// Adds the impulses of the last tick to the body's `change` of motion.
    #[inline(always)]
    pub fn warm_start(&self, change: &mut QuadMotion, inv_inertia: Vector<Quad>) {
        self.apply_impulse(change, self.impulse(self.load, self.traction), inv_inertia);
    }

    /// Whether all four may be solved at once. Each then ignores what the others are about to do, so together they
    /// overshoot by at most the others' rigidity. On their springs that is small, and each sweep gains fourfold.
    #[inline(always)]
    pub fn are_soft(&self) -> bool {
        !(self.may_touch & self.rigidity.is_over(SOFT_RIGIDITY)).any()
    }

    /// Solves the wheels in these `lanes`, with the others held as they are, and adds the result to the `change`. It
    /// returns how much each one's impulse changed.
    #[inline(always)]
    pub fn solve(
        &mut self,
        lanes: QuadMask,
        change: &mut QuadMotion,
        from_bars: Quad,
        inv_inertia: Vector<Quad>,
    ) -> Quad {
        let gained = change.at(self.arm);
        let normal_speed = self.normal_speed + gained.dot(self.normal);
        let from_spring = self.suspension.solve(self.load, normal_speed, from_bars).masked(self.touches);
        let from_bump_stop = self.load + (self.bump_stop_speed - normal_speed) / self.inv_effective_mass;
        let load = from_spring.max(from_bump_stop);
        let more_load = (load - self.load).masked(lanes);

        let Planar { side, along } = self.speed(gained);
        let speed = Planar {
            side: side + self.load_coupling.side * more_load,
            along: along + self.load_coupling.along * more_load,
        };
        let old = self.traction;
        let new = self.tyre.solve(old, speed, load);
        let more = Planar { side: (new.side - old.side).masked(lanes), along: (new.along - old.along).masked(lanes) };

        self.apply_impulse(change, self.impulse(more_load, more), inv_inertia);
        self.load = Quad::select(lanes, load, self.load);
        self.traction =
            Planar { side: Quad::select(lanes, new.side, old.side), along: Quad::select(lanes, new.along, old.along) };
        more_load.abs() + more.side.abs() + more.along.abs()
    }

    /// The speed over the ground, once the contact patches have `gained` some velocity.
    #[inline(always)]
    pub fn speed(&self, gained: Vector<Quad>) -> Planar<Quad> {
        let yielded = Planar {
            side: self.ground_inv_mass * (self.traction.side - self.last_traction.side),
            along: self.ground_inv_mass * (self.traction.along - self.last_traction.along),
        };
        Planar {
            side: self.ground_speed.side + yielded.side + gained.dot(self.axes.side),
            along: self.ground_speed.along + yielded.along + gained.dot(self.axes.along),
        }
    }

    /// A `load` and a `traction` as one vector.
    #[inline(always)]
    pub fn impulse(&self, load: Quad, traction: Planar<Quad>) -> Vector<Quad> {
        self.normal * load + self.axes.side * traction.side + self.axes.along * traction.along
    }

    #[inline(always)]
    fn apply_impulse(&self, change: &mut QuadMotion, impulse: Vector<Quad>, inv_inertia: Vector<Quad>) {
        change.linear = change.linear + impulse.sum();
        change.angular = change.angular + self.arm.cross(impulse).sum().mul_elements(inv_inertia);
    }
}
