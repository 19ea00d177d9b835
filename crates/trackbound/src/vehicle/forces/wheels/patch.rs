//! Four wheels of one vehicle in SIMD lanes, as the force kernel sees them. All is in the vehicle's frame.

use crate::math::{Number, Planar, Quad, QuadMask, Vector};
use crate::vehicle::kernel::LaneMotion;
use crate::vehicle::kernel::wheel::{Patch, WheelConstraint};
use crate::vehicle::laws::row::Motion;
use crate::vehicle::laws::tyre::WarmStart;

/// The constraints of four wheels.
pub(super) type QuadConstraints = WheelConstraint<Quad, QuadPatch>;

/// Where each of four wheels meets its ground.
#[derive(Clone, Copy, Default)]
pub(super) struct QuadPatch {
    /// The vector from the centre of mass to the contact patch.
    pub arm: Vector<Quad>,
    pub normal: Vector<Quad>,
    /// The unit vectors across the tyre and along it, on the ground.
    pub axes: Planar<Vector<Quad>>,
    /// The speed that the ground gains from a unit impulse, or 0 if a wheel cannot move it.
    pub ground_inv_mass: Quad,
    /// The traction of the last tick. Whatever held loose ground in place then is taken to go on doing so, and the
    /// ground yields only to the change. If it were taken as fixed, a light crate would be flung away.
    pub last_traction: Planar<Quad>,
}

impl QuadPatch {
    /// A load and a traction as one vector.
    #[inline(always)]
    pub fn vector(&self, WarmStart { load, traction }: WarmStart<Quad>) -> Vector<Quad> {
        self.normal * load + self.axes.side * traction.side + self.axes.along * traction.along
    }

    /// The parts of a `velocity` across each tyre and along it.
    #[inline(always)]
    pub fn along_ground(&self, velocity: Vector<Quad>) -> Planar<Quad> {
        Planar { side: velocity.dot(self.axes.side), along: velocity.dot(self.axes.along) }
    }
}

impl Patch<Quad> for QuadPatch {
    const WHEELS: usize = 4;

    #[inline(always)]
    fn lanes_of(index: usize) -> QuadMask {
        (Quad::from_fn(|lane| lane as f32) - index as f32).abs().is_under(0.5)
    }

    #[inline(always)]
    fn whole_vehicles(mask: QuadMask) -> QuadMask {
        if mask.any() { !QuadMask::default() } else { QuadMask::default() }
    }

    #[inline(always)]
    fn greatest_of_vehicle(value: Quad) -> Quad {
        Quad::splat(value.max_element())
    }

    #[inline(always)]
    fn rising(&self, motion: &LaneMotion<Quad>) -> Quad {
        motion.at(self.arm).dot(self.normal)
    }

    #[inline(always)]
    fn sliding(&self, motion: &LaneMotion<Quad>) -> Planar<Quad> {
        self.along_ground(motion.at(self.arm))
    }

    #[inline(always)]
    fn levers(&self) -> (Vector<Quad>, Planar<Vector<Quad>>) {
        let Self { arm, normal, axes, .. } = self;
        (arm.cross(*normal), Planar { side: arm.cross(axes.side), along: arm.cross(axes.along) })
    }

    #[inline(always)]
    fn push(&self, impulse: WarmStart<Quad>) -> LaneMotion<Quad> {
        let impulse = self.vector(impulse);
        LaneMotion { linear: impulse.sum(), angular: self.arm.cross(impulse).sum() }
    }

    #[inline(always)]
    fn ground_inv_mass(&self) -> Quad {
        self.ground_inv_mass
    }

    #[inline(always)]
    fn with_give(&self, speed: Planar<Quad>, traction: Planar<Quad>) -> Planar<Quad> {
        speed + (traction - self.last_traction) * self.ground_inv_mass
    }
}

/// The same `motion` in every lane.
#[inline(always)]
pub(super) fn in_lanes(motion: &Motion) -> LaneMotion<Quad> {
    LaneMotion { linear: Vector::splat(motion.linear), angular: Vector::splat(motion.angular) }
}
