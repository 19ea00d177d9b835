//! Hands each wheel of several vehicles to the force kernel, on ground that is level in the axes of their headings.

use arrayvec::ArrayVec;

use super::lanes::Lanes;
use super::model::Support;
use super::ride::Tick;
use super::state::State;
use crate::math::{Lanewise, Planar, Vector, vector};
use crate::vehicle::MAX_WHEELS;
use crate::vehicle::forces::parking::REST_SPEED;
use crate::vehicle::kernel::wheel::{AntiRollBar, Contact, Demand, Patch, WheelConstraint};
use crate::vehicle::kernel::{LaneMotion, solver};
use crate::vehicle::laws::steering;
use crate::vehicle::laws::tyre::{WarmStart, slip_angle};

/// Where one wheel of each vehicle meets level ground.
#[derive(Clone, Copy, Default)]
struct LevelPatch<R> {
    /// The distance to the right of the centre of mass, in metres.
    x: R,
    /// The distance behind the centre of mass, in metres.
    z: R,
    /// The distance under the centre of mass, in metres.
    depth: R,
    /// The way that the wheel rolls, of unit length.
    heading: Planar<R>,
}

impl<R: Lanes> Patch<R> for LevelPatch<R> {
    const WHEELS: usize = 1;

    #[inline(always)]
    fn lanes_of(_: usize) -> R::Mask {
        !R::Mask::default()
    }

    #[inline(always)]
    fn whole_vehicles(mask: R::Mask) -> R::Mask {
        mask
    }

    #[inline(always)]
    fn greatest_of_vehicle(value: R) -> R {
        value
    }

    #[inline(always)]
    fn rising(&self, motion: &LaneMotion<R>) -> R {
        motion.linear.y + (motion.angular.z * self.x - motion.angular.x * self.z)
    }

    #[inline(always)]
    fn sliding(&self, motion: &LaneMotion<R>) -> Planar<R> {
        let middle = velocity_under(motion, self.depth);
        let side = middle.side + motion.angular.y * self.z;
        let along = middle.along + motion.angular.y * self.x;
        let Planar { side: sin, along: cos } = self.heading;
        Planar { side: side * cos - along * sin, along: along * cos + side * sin }
    }

    #[inline(always)]
    fn levers(&self) -> (Vector<R>, Planar<Vector<R>>) {
        let &Self { x, z, depth, heading: Planar { side: sin, along: cos } } = self;
        let side = vector(-depth * sin, z * cos - x * sin, depth * cos);
        let along = vector(depth * cos, x * cos + z * sin, depth * sin);
        (vector(-z, R::splat(0.0), x), Planar { side, along })
    }

    #[inline(always)]
    fn push(&self, WarmStart { load, traction }: WarmStart<R>) -> LaneMotion<R> {
        let &Self { x, z, depth, heading: Planar { side: sin, along: cos } } = self;
        let side = traction.side * cos + traction.along * sin;
        let along = traction.along * cos - traction.side * sin;
        LaneMotion {
            linear: vector(side, load, -along),
            angular: vector(depth * along - z * load, z * side + x * along, depth * side + x * load),
        }
    }

    #[inline(always)]
    fn ground_inv_mass(&self) -> R {
        R::splat(0.0)
    }

    #[inline(always)]
    fn with_give(&self, speed: Planar<R>, _: Planar<R>) -> Planar<R> {
        speed
    }
}

/// The velocity along the ground of the point that is `depth` under the centre of a body with this `motion`.
#[inline(always)]
fn velocity_under<R: Lanes>(motion: &LaneMotion<R>, depth: R) -> Planar<R> {
    Planar { side: motion.linear.x + motion.angular.z * depth, along: motion.angular.x * depth - motion.linear.z }
}

/// Room for the constraints of one tick.
#[derive(Default)]
pub(super) struct Constraints<R: Lanes> {
    wheels: ArrayVec<WheelConstraint<R, LevelPatch<R>>, MAX_WHEELS>,
    bars: ArrayVec<AntiRollBar<R, LevelPatch<R>>, MAX_WHEELS>,
}

/// The motions that the wheels act on, before they do.
struct Motions<R> {
    /// The motion that springs resist.
    bounce: LaneMotion<R>,
    /// The motion that tyres resist. While a vehicle is parked, it includes what would bring that back to its place.
    sliding: LaneMotion<R>,
}

/// Adds the springs, tyres, engine and brakes to a `change`, and says whether any wheel carries a load.
#[inline(always)]
pub(super) fn roll<R: Lanes>(
    state: &mut State<R>,
    warm_starts: &mut [WarmStart<R>],
    Constraints { wheels, bars }: &mut Constraints<R>,
    change: &mut LaneMotion<R>,
    tick: &Tick<R>,
) -> R::Mask {
    let dynamics = &tick.body.dynamics;
    let motion = tick.start + *change;
    let steer = dynamics.steer(&state.controls, &motion, tick.on_ground, &mut state.drifting, tick.dt);
    let demand = Demand {
        drive: tick.drive(state, -motion.linear.z),
        handbrake: dynamics.handbrake_impulse(state.controls.handbrake, state.drifting.is_on()),
        locked_grip: dynamics.powertrain.locked_grip,
        inv_inertia: dynamics.inv_inertia,
        rolling_friction: dynamics.rolling_friction,
        weight: tick.weight,
        is_parked: state.is_parked.is_set(),
        dt: tick.dt,
    };
    let mut motions = Motions { bounce: motion - tick.flow, sliding: motion };
    motions.sliding.linear = motion.linear + (state.strayed * dynamics.parking_rate).vector();
    motions.sliding.angular.y = motion.angular.y + state.yawed * dynamics.parking_rate;

    let has_bars = R::any(tick.body.has_bars.is_set() & tick.is_live);
    wheels.clear();
    bars.clear();
    for (index, (support, last)) in tick.supports.iter().zip(&*warm_starts).enumerate() {
        let (patch, contact) = find_contact(state, index, steer, &motions, tick);
        wheels.push(WheelConstraint::new(&support.wheel, &support.spring, patch, &contact, &demand, *last));
        if has_bars {
            bars.push(add_bar(&mut wheels[index], support, contact.compression, state, &motions, tick));
        }
    }
    let solved = solver::solve_wheels(wheels, bars, &demand, tick.is_live);

    let mut is_borne = R::Mask::default();
    for (warm_start, wheel) in warm_starts.iter_mut().zip(&*wheels) {
        let is_loaded = wheel.impulse.load.is_over(0.0);
        let WarmStart { load, traction: Planar { side, along } } = wheel.impulse.scaled(tick.dt.recip(), is_loaded);
        *warm_start = WarmStart { load, traction: Planar { side: side.flushed(), along: along.flushed() } };
        is_borne = is_borne | is_loaded;
    }
    if R::any(dynamics.powertrain.has_curves.is_set()) {
        let of_each = wheels.iter().zip(tick.supports).map(|(wheel, support)| wheel.traction(&support.wheel));
        state.traction = of_each.fold(R::splat(0.0), |sum, traction| sum + traction) * tick.dt.recip();
    }
    *change = *change + solved;
    let motion = tick.start + *change;
    park_or_release(state, &(motions.sliding + solved), &motion, is_borne, tick);
    let yaw = dynamics.stabilise(&state.controls, &motion, change.linear, state.drifting, state.scales.grip);
    change.angular.y = change.angular.y + yaw.masked(tick.on_ground);
    is_borne
}

/// Where the wheel at an `index` meets the road and how it moves there, if the steering has this tangent.
#[inline(always)]
fn find_contact<R: Lanes>(
    state: &State<R>,
    index: usize,
    steer: R,
    motions: &Motions<R>,
    tick: &Tick<R>,
) -> (LevelPatch<R>, Contact<R>) {
    let support = &tick.supports[index];
    let (x, z, compression) = tick.compression(state, support);
    let heading = state.scrape.aligned(heading(state, support, steer, tick));
    let patch = LevelPatch { x, z, depth: state.spot.height, heading };
    let sliding = patch.sliding(&motions.sliding);
    let mut grip = Planar { side: R::splat(1.0), along: state.grip * state.scales.grip };
    for (lane, shared) in tick.each(support.has_curve.is_set()) {
        let curve = &shared.vehicle.settings().wheels[index].slip_grip;
        grip.side.set_lane(lane, &curve.at(slip_angle(sliding.lane(lane)).abs()).unwrap_or(1.0));
    }
    let contact = Contact {
        is_found: !R::Mask::default(),
        compression,
        spring_compression: compression,
        rising: patch.rising(&motions.bounce),
        sliding,
        yaw_rate: tick.start.angular.y,
        grip,
        rolling_drag: R::splat(0.0),
    };
    (patch, contact)
}

/// Ties a `wheel` that has this `compression` to its mirror image, if both are on the ground.
#[inline(always)]
fn add_bar<R: Lanes>(
    wheel: &mut WheelConstraint<R, LevelPatch<R>>,
    support: &Support<R>,
    compression: R,
    state: &State<R>,
    motions: &Motions<R>,
    tick: &Tick<R>,
) -> AntiRollBar<R, LevelPatch<R>> {
    let far_patch = LevelPatch { x: -wheel.patch.x, ..wheel.patch };
    let twist = (tick.curvature.1 * far_patch.z - state.roll) * support.anchor.x * 2.0;
    let is_joined = wheel.touches & !(compression - twist).less_than(-support.wheel.droop);
    wheel.add_bar(&support.spring, support.bar.masked(is_joined), twist, far_patch, far_patch.rising(&motions.bounce))
}

/// The way that a wheel points, of unit length.
#[inline(always)]
fn heading<R: Lanes>(state: &State<R>, support: &Support<R>, steer: R, tick: &Tick<R>) -> Planar<R> {
    let steers = support.wheel.steer.abs().is_over(0.0);
    let straight = Planar { side: R::splat(0.0), along: R::splat(1.0) };
    if !R::any(steers) {
        return straight;
    }
    let wheelbase = tick.body.dynamics.rack.wheelbase;
    let heading = steering::heading(steer, wheelbase, support.anchor.x, support.wheel.steer, state.drifting.is_on());
    Planar::select(steers, heading * heading.length().recip(), straight)
}

/// Parks, or lets go, by how fast the tyres still slip; and counts how far a parked vehicle is `moving`.
#[inline(always)]
fn park_or_release<R: Lanes>(
    state: &mut State<R>,
    slip: &LaneMotion<R>,
    moving: &LaneMotion<R>,
    is_borne: R::Mask,
    tick: &Tick<R>,
) {
    let stance = tick.body.extents.stance;
    let middle = velocity_under(slip, state.spot.height);
    let fastest = middle.side.abs() + middle.along.abs() + slip.angular.y.abs() * (stance.side + stance.along);
    let is_parked = is_borne & fastest.is_under(REST_SPEED);
    state.stray(is_parked, velocity_under(moving, state.spot.height), tick.dt);
    state.yawed = (state.yawed + moving.angular.y * tick.dt).masked(is_parked).flushed();
}
