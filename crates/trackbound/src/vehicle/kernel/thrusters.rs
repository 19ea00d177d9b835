//! Solves the lift of all a craft's thrusters together. They all push along one up.

use crate::math::{Real, Vector};
use crate::vehicle::laws::spring::{Gains, Suspension};

/// While a craft cruises on soft thrusters, the solver's sweeps end once none changes a thruster's acceleration by more
/// than this, in m/s². What is left over is next tick's warm start.
const CRUISING_TOLERANCE: f32 = 0.05;
/// Otherwise the solver's sweeps end once none changes a thruster's acceleration by more than this, in m/s².
const FINE_TOLERANCE: f32 = 1e-3;
/// A thruster is soft if it takes away no more than this share of a speed by itself.
const SOFT_RIGIDITY: f32 = 0.26;
/// The solver makes no more sweeps over the thrusters than this in one tick.
const MOST_SWEEPS: usize = 24;

/// What all of a craft's thrusters share in one tick.
pub(crate) struct Lift<R: Real> {
    pub spring: Gains<R>,
    pub inv_inertia: Vector<R>,
    /// The gravity against the craft's up, in m/s².
    pub weight: R,
    /// The least acceleration of all the thrusters together, in m/s². A negative one pulls.
    pub least_push: R,
    /// The greatest acceleration of all the thrusters together, in m/s².
    pub most_push: R,
    /// Whether the craft is parked.
    pub is_parked: R::Mask,
}

/// What one thruster has found of the ground, before any impulse.
pub(crate) struct ThrusterContact<R> {
    /// The thruster's arm from where all their shares balance, crossed with the craft's up.
    pub lever: Vector<R>,
    /// The thruster's share of the weight.
    pub share: R,
    /// How far the thruster is under its set height, in metres.
    pub compression: R,
    /// The speed along up, less the speed that just follows the ground.
    pub rising: R,
}

/// One thruster as the solver sees it.
#[derive(Clone, Copy)]
pub(crate) struct ThrusterConstraint<R> {
    lever: Vector<R>,
    /// The angular velocity that the body gains from a unit impulse.
    turn_per_impulse: Vector<R>,
    rising: R,
    suspension: Suspension<R>,
    /// The share of a speed that the thruster takes away by itself.
    rigidity: R,
    /// The impulse for each m/s² of all the thrusters together.
    per_push: R,
    /// The accumulated impulse.
    pub impulse: R,
}

/// What the thrusters do to the body.
pub(crate) struct Heave<R> {
    /// The change of speed along up.
    pub rise: R,
    /// The change of angular velocity.
    pub spin: Vector<R>,
}

impl<R: Real> Heave<R> {
    /// Adds an `impulse` of one `thruster`.
    #[inline(always)]
    pub fn apply(&mut self, thruster: &ThrusterConstraint<R>, impulse: R) {
        self.rise = self.rise + impulse;
        self.spin = self.spin + thruster.turn_per_impulse * impulse;
    }
}

impl<R: Real + Default> Lift<R> {
    /// The constraint of a thruster that pushed with this `force` in the last tick.
    #[inline(always)]
    pub fn constraint(&self, contact: &ThrusterContact<R>, force: R) -> ThrusterConstraint<R> {
        let &ThrusterContact { lever, share, compression, rising } = contact;
        let turn_per_impulse = lever.mul_elements(self.inv_inertia);
        let inv_effective_mass = lever.dot(turn_per_impulse) + 1.0;
        let suspension = self.spring.suspension(share, self.weight, compression, inv_effective_mass);
        ThrusterConstraint {
            lever,
            turn_per_impulse,
            rising,
            suspension,
            rigidity: suspension.rigidity(inv_effective_mass),
            per_push: share * self.spring.dt,
            impulse: force * self.spring.dt,
        }
    }

    /// Solves the `thrusters` of the craft in some `lanes`.
    #[inline(always)]
    pub fn solve(&self, thrusters: &mut [ThrusterConstraint<R>], lanes: R::Mask) -> Heave<R> {
        let mut heave = Heave { rise: R::splat(0.0), spin: Vector::default() };
        let mut is_fine = self.is_parked;
        for thruster in thrusters.iter() {
            heave.apply(thruster, thruster.impulse);
            is_fine = is_fine | thruster.rigidity.is_over(SOFT_RIGIDITY);
        }
        let tolerance = R::select(is_fine, R::splat(FINE_TOLERANCE), R::splat(CRUISING_TOLERANCE)) * self.spring.dt;
        let mut unsettled = lanes;
        for _ in 0..MOST_SWEEPS {
            let mut largest_step = R::splat(0.0);
            for thruster in thrusters.iter_mut() {
                let rising = thruster.rising + heave.rise + thruster.lever.dot(heave.spin);
                let free = thruster.suspension.solve_two_sided(thruster.impulse, rising);
                let solved = free.min(self.most_push * thruster.per_push).max(self.least_push * thruster.per_push);
                let impulse = R::select(unsettled, solved, thruster.impulse);
                heave.apply(thruster, impulse - thruster.impulse);
                largest_step = largest_step.max((impulse - thruster.impulse).abs());
                thruster.impulse = impulse;
            }
            unsettled = unsettled & tolerance.less_than(largest_step);
            if !R::any(unsettled) {
                break;
            }
        }
        heave
    }
}
