//! The suspension, the bump stop and the tyre of a wheel, as a constraint for one tick.

use super::drive::Drive;
use super::{Dynamics, LaneMotion};
use crate::math::{Planar, Real, Vector, lanewise};
use crate::vehicle::laws::spring::{Gains, Suspension, bump_stop_speed};
use crate::vehicle::laws::tyre::{Effort, Tyre, WarmStart};

/// A wheel that is within this many m/s of meeting its bump stop in this tick counts as rigid.
const NEAR_BUMP_STOP: f32 = 0.5;
/// A handbrake of this impulse locks any wheel.
const LOCKING_IMPULSE: f32 = 1e12;

/// Where wheels meet the ground, and how they lie in the lanes.
///
/// A vehicle has four of its wheels in one patch, on any ground. A fleet has one wheel of each of its vehicles, and the
/// ground is level in the frame that it works in, which saves a third of the arithmetic.
pub(crate) trait Patch<R: Real>: Copy {
    /// How many wheels of any one vehicle the lanes hold.
    const WHEELS: usize;

    /// The lanes that hold the wheel at this `index`, which is less than [`WHEELS`](Self::WHEELS).
    fn lanes_of(index: usize) -> R::Mask;

    /// All the lanes of each vehicle that has any lane in a `mask`.
    fn whole_vehicles(mask: R::Mask) -> R::Mask;

    /// The greatest `value` of each vehicle's lanes, in all of those.
    fn greatest_of_vehicle(value: R) -> R;

    /// The speed along the ground's normal that a `motion` of the body gives the patch.
    fn rising(&self, motion: &LaneMotion<R>) -> R;

    /// The speed across the tyre and along it that a `motion` of the body gives the patch.
    fn sliding(&self, motion: &LaneMotion<R>) -> Planar<R>;

    /// The patch's arm from the centre of mass, crossed with the normal and with each of the tyre's axes.
    fn levers(&self) -> (Vector<R>, Planar<Vector<R>>);

    /// A load and a traction as one vector, with its moment. Both are summed over each vehicle's lanes.
    fn push(&self, impulse: WarmStart<R>) -> LaneMotion<R>;

    /// The speed that the ground gains from a unit impulse, or 0 if a wheel cannot move it.
    fn ground_inv_mass(&self) -> R;

    /// A `speed` over the ground, once the ground has given way to this `traction`.
    fn with_give(&self, speed: Planar<R>, traction: Planar<R>) -> Planar<R>;
}

lanewise! {
    /// A wheel's settings as the kernel reads them.
    pub(crate) struct WheelModel<R> {
        /// How far the wheel can rise from rest, in metres.
        travel: R,
        /// How far the wheel can hang below rest, in metres.
        droop: R,
        /// The share of the mass that the wheel's spring and tyre are sized for.
        share: R,
        /// 1 if the wheel carries its share at rest, and 0 if it carries nothing then.
        preload: R,
        /// The share of the steering that the wheel follows.
        steer: R,
        /// The tyre's coefficient of friction.
        friction: R,
        /// The slip angle that each m/s² of cornering takes while the tyre rolls forwards, in radians.
        forward_slip: R,
        /// The slip angle that each m/s² of cornering takes while the tyre rolls backwards, in radians.
        reverse_slip: R,
        /// The wheel's share of the engine's force.
        drive: R,
        /// The wheel's share of the brakes' force.
        brake: R,
        /// The wheel's share of the handbrake's force.
        handbrake: R,
    }
}

/// What is asked of all a vehicle's wheels together.
pub(crate) struct Demand<R: Real> {
    pub drive: Drive<R>,
    /// The most impulse that the handbrake may give.
    pub handbrake: R,
    /// The share of its friction that a tyre keeps once the brake has locked it, or 0 if the brake locks none.
    pub locked_grip: R,
    pub inv_inertia: Vector<R>,
    pub rolling_friction: R,
    /// The size of the gravity that acts, in m/s².
    pub weight: R,
    /// Whether the vehicle is parked. Its tyres are then rigid.
    pub is_parked: R::Mask,
    /// The length of the tick, in seconds.
    pub dt: f32,
}

impl<R: Real> Dynamics<R> {
    /// The most impulse that a pull on the `handbrake` may give. In a drift it only holds the slide.
    #[inline(always)]
    pub fn handbrake_impulse(&self, handbrake: R, is_drifting: R::Mask) -> R {
        (self.powertrain.handbrake * handbrake).masked(!is_drifting)
    }
}

/// What a wheel has found of the ground, before any impulse.
pub(crate) struct Contact<R: Real> {
    pub is_found: R::Mask,
    /// How far the wheel has risen from rest, in metres.
    pub compression: R,
    /// How much of that the spring feels, in metres.
    pub spring_compression: R,
    /// The speed along the normal, less the speed that just follows the ground.
    pub rising: R,
    /// The speed over the ground. While the vehicle is parked, it includes what would bring that back to its place.
    pub sliding: Planar<R>,
    /// How fast the body turns about the normal, in radians per second.
    pub yaw_rate: R,
    /// What the tyre's friction is multiplied by (along), and the share of that which it has sideways (side).
    pub grip: Planar<R>,
    /// What the ground adds to the tyre's rolling friction.
    pub rolling_drag: R,
}

/// A wheel on the ground, as the solver sees it.
#[derive(Clone, Copy, Default)]
pub(crate) struct WheelConstraint<R: Real, P> {
    pub patch: P,
    /// The lanes that touch the ground now, or may reach their bump stops within this tick.
    pub may_touch: R::Mask,
    /// The lanes that touch the ground now. Only their springs act.
    pub touches: R::Mask,
    /// The speed along the normal before any impulse, less the speed that it should have.
    pub rising: R,
    /// The speed along the ground before any impulse, less the speed that it should have.
    pub sliding: Planar<R>,
    /// The speed along the normal that a unit of load gives.
    pub inv_effective_mass: R,
    /// The load that gives a unit of speed along the normal.
    effective_mass: R,
    /// The speed along the ground that a unit of load gives, by tipping the body.
    load_coupling: Planar<R>,
    pub suspension: Suspension<R>,
    /// The least speed along the normal that keeps the wheel off its bump stop.
    pub bump_stop_speed: R,
    pub tyre: Tyre<R>,
    /// The lanes that are near their bump stops, or on ground that can move.
    pub is_hard: R::Mask,
    /// The greatest share of a speed that the wheel takes away by itself. It is 1 for a rigid constraint.
    pub rigidity: R,
    /// The accumulated impulse.
    pub impulse: WarmStart<R>,
}

/// The far end of a wheel's anti-roll bar.
#[derive(Clone, Copy, Default)]
pub(crate) struct AntiRollBar<R, P> {
    patch: P,
    /// The speed of the far end along its normal, before any impulse.
    rising: R,
    /// The impulse for each m/s at which the far end rises.
    damping: R,
}

impl<R: Real, P: Patch<R>> AntiRollBar<R, P> {
    /// Whether there is a bar, and both its wheels are on the ground.
    #[inline(always)]
    pub fn is_joined(&self) -> R::Mask {
        self.damping.is_over(0.0)
    }

    /// The impulse that the far end's motion adds to the near wheel, after a `change` of the body's motion.
    #[inline(always)]
    pub fn impulse(&self, change: &LaneMotion<R>) -> R {
        self.damping * (self.rising + self.patch.rising(change))
    }
}

impl<R: Real, P: Patch<R>> WheelConstraint<R, P> {
    /// The constraint of a `wheel` that has this `spring`. Its impulse starts from the forces of the `last` tick.
    #[inline(always)]
    pub fn new(
        wheel: &WheelModel<R>,
        spring: &Gains<R>,
        patch: P,
        contact: &Contact<R>,
        demand: &Demand<R>,
        last: WarmStart<R>,
    ) -> Self {
        let &Contact { compression, rising, .. } = contact;
        let &Demand { drive, inv_inertia, dt, .. } = demand;
        let touches = contact.is_found & !compression.less_than(-wheel.droop);
        let may_reach_stop = contact.is_found & !(compression - rising * (2.0 * dt)).less_than(wheel.travel);
        let may_touch = touches | may_reach_stop;

        // These say how the body answers an impulse at the patch.
        let (normal_lever, levers) = patch.levers();
        let turn_per_load = normal_lever.mul_elements(inv_inertia);
        let inv_effective_mass = normal_lever.dot(turn_per_load) + 1.0;
        let inv_masses = patch.ground_inv_mass() + 1.0;
        let tyre_inv_mass = Planar {
            side: levers.side.dot(levers.side.mul_elements(inv_inertia)) + inv_masses,
            along: levers.along.dot(levers.along.mul_elements(inv_inertia)) + inv_masses,
        };
        let load_coupling = Planar { side: levers.side.dot(turn_per_load), along: levers.along.dot(turn_per_load) };

        // The new velocity belongs to the middle of the tick, by when the nose has turned. Without this a corner would
        // cost speed in proportion to the tick's length.
        let Planar { side, along } = contact.sliding;
        let sliding = Planar { side: side + along * contact.yaw_rate * (0.5 * dt), along };
        let slip = R::select(along.is_under(0.0), wheel.reverse_slip, wheel.forward_slip);
        let mut compliance = (along.abs() * slip * dt.recip()).masked(!demand.is_parked);

        // These are the tyre, the spring and the bump stop.
        let mut effort = Effort {
            drive: wheel.drive * drive.impulse,
            brake: wheel.brake * drive.brake + wheel.drive * drive.engine_braking,
            handbrake: wheel.handbrake * demand.handbrake,
        };
        let mut friction = Planar { side: contact.grip.side, along: wheel.friction * contact.grip.along };
        let weight = wheel.share * (demand.weight * dt);
        if R::any((drive.wheelspin.abs() + demand.locked_grip).is_over(0.0)) {
            // A spinning tyre's friction opposes its whole slip, so little is left for a slip that is sideways.
            let from_spin = drive.wheelspin.abs() / (friction.along * weight).max_scalar(1e-9);
            compliance = compliance + from_spin.masked(wheel.drive.is_over(0.0));
            let is_overbraked = (friction.along * last.load * dt).less_than(wheel.brake * drive.brake);
            let locks = is_overbraked & demand.locked_grip.is_over(0.0);
            effort.handbrake = R::select(locks, R::splat(LOCKING_IMPULSE), effort.handbrake);
            friction.along = R::select(locks, friction.along * demand.locked_grip, friction.along);
        }
        let rolling_friction = contact.rolling_drag + demand.rolling_friction;
        let tyre = Tyre::new(friction, rolling_friction, weight, compliance, tyre_inv_mass, effort);
        let preload = wheel.preload * demand.weight;
        let suspension = spring.suspension(wheel.share, preload, contact.spring_compression, inv_effective_mass);
        let bump_stop_speed = bump_stop_speed(compression - wheel.travel, dt);

        // The rigidity says whether the solver may take several wheels at once.
        let is_near_stop = (rising.min(R::splat(0.0)) * 2.0 - NEAR_BUMP_STOP).less_than(bump_stop_speed);
        let is_hard = is_near_stop | patch.ground_inv_mass().is_over(0.0);
        let rigidity = joint_rigidity(
            suspension.rigidity(inv_effective_mass),
            tyre.rigidity(along, weight, tyre_inv_mass),
            load_coupling.side * load_coupling.side / (inv_effective_mass * tyre_inv_mass.side),
        );
        Self {
            patch,
            may_touch,
            touches,
            rising,
            sliding,
            inv_effective_mass,
            effective_mass: inv_effective_mass.recip(),
            load_coupling,
            suspension,
            bump_stop_speed,
            tyre,
            is_hard,
            rigidity: R::select(is_hard, R::splat(1.0), rigidity),
            impulse: last.scaled(dt, may_touch),
        }
    }

    /// Ties the wheel by a bar of this `stiffness` to one that is at a `far_patch`, is `rising` at this speed, and has
    /// risen by `twist` metres less. The stiffness is in the same measure as [`WheelModel::share`].
    #[inline(always)]
    pub fn add_bar(&mut self, spring: &Gains<R>, stiffness: R, twist: R, far_patch: P, rising: R) -> AntiRollBar<R, P> {
        let damping = spring.add_anti_roll_bar(&mut self.suspension, stiffness, twist, self.inv_effective_mass);
        // A bar acts through both its ends.
        self.rigidity = self.rigidity + damping * self.inv_effective_mass * 2.0;
        AntiRollBar { patch: far_patch, rising, damping }
    }

    /// Improves the impulse in these `lanes`, given the `change` of the body's motion so far, and the impulse
    /// `from_bar`. It returns how much more that is.
    #[inline(always)]
    pub fn improve(&mut self, lanes: R::Mask, change: &LaneMotion<R>, from_bar: R) -> WarmStart<R> {
        let lanes = lanes & self.may_touch;
        let old = self.impulse;
        let rising = self.rising + self.patch.rising(change);
        let from_spring = self.suspension.solve(old.load, rising, from_bar).masked(self.touches);
        let from_bump_stop = old.load + (self.bump_stop_speed - rising) * self.effective_mass;
        let load = from_spring.max(from_bump_stop);
        let more_load = (load - old.load).masked(lanes);

        let traction = self.tyre.solve(old.traction, self.speed(change) + self.load_coupling * more_load, load);
        self.impulse.load = R::select(lanes, load, old.load);
        self.impulse.traction = Planar::select(lanes, traction, old.traction);
        WarmStart { load: more_load, traction: self.impulse.traction - old.traction }
    }

    /// The most impulse that the solved tyre could give, or 0 if the engine does not drive this `wheel`.
    #[inline(always)]
    pub fn traction(&self, wheel: &WheelModel<R>) -> R {
        self.tyre.limit(self.impulse.load).masked(wheel.drive.is_over(0.0))
    }

    /// The speed over the ground, after a `change` of the body's motion.
    #[inline(always)]
    pub fn speed(&self, change: &LaneMotion<R>) -> Planar<R> {
        self.patch.with_give(self.sliding, self.impulse.traction) + self.patch.sliding(change)
    }
}

/// The rigidity of a spring and a tyre together, from each one's own. Under a tall body both work against its roll, and
/// their `coupling` nears 1. This is the greater eigenvalue of the pair.
#[inline(always)]
fn joint_rigidity<R: Real>(spring: R, tyre: R, coupling: R) -> R {
    let mean = (spring + tyre) * 0.5;
    let half_difference = (spring - tyre) * 0.5;
    mean + (half_difference * half_difference + spring * tyre * coupling).sqrt()
}
