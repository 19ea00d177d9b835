//! Springs and tyres, in lanes. They start from last tick's impulses, and are swept in alternating order
//! until each lane has settled.

use super::lanes::{Lanes, Lanewise};
use super::model::Support;
use super::ride::{Motion, Tick};
use super::state::{LaneControls, State};
use crate::STANDARD_GRAVITY;
use crate::math::Vector;
use crate::vehicle::forces::parking::REST_SPEED;
use crate::vehicle::forces::wheels::{MOST_SWEEPS, PARKED_TOLERANCE, ROLLING_TOLERANCE};
use crate::vehicle::laws::slide::SlideControls;
use crate::vehicle::laws::spring::{Suspension, bump_stop_speed};
use crate::vehicle::laws::steering;
use crate::vehicle::laws::tyre::{Effort, Planar, Tyre, WarmStart, slip_angle};

/// One wheel on the ground, for one tick.
#[derive(Default)]
pub(super) struct WheelConstraint<R: Lanes> {
    x: R,
    z: R,
    /// The way that the wheel rolls, of unit length.
    heading: Planar<R>,
    /// The speed along the normal before any change.
    rising: R,
    speed: Planar<R>,
    touches: R::Mask,
    suspension: Suspension<R>,
    /// The impulse for each m/s at which the far end of the wheel's anti-roll bar rises.
    bar_damping: R,
    /// The speed at which the far end of the bar rises, before any change.
    bar_speed: R,
    stop: R,
    effective_mass: R,
    tyre: Tyre<R>,
    impulse: WarmStart<R>,
}

/// What the patches of one tick share.
struct WheelInputs<R: Lanes> {
    /// The distance from the centre of mass down to the ground.
    depth: R,
    inv_inertia: Vector<R>,
    /// The motion that springs resist, and the motion that tyres do.
    bounce: Motion<R>,
    sliding: Motion<R>,
    weight: R,
    steer: R,
    /// The impulses that are asked of all the wheels together.
    effort: Effort<R>,
    engine_braking: R,
    has_bars: bool,
}

impl<R: Lanes> WheelConstraint<R> {
    #[inline(always)]
    fn apply_impulse(
        &self,
        change: &mut Motion<R>,
        WarmStart { load, traction }: WarmStart<R>,
        inputs: &WheelInputs<R>,
    ) {
        let Planar { side: sin, along: cos } = self.heading;
        let side = traction.side * cos + traction.along * sin;
        let along = traction.along * cos - traction.side * sin;
        change.linear = change.linear + Vector { x: side, y: load, z: -along };
        change.angular.x = change.angular.x + (inputs.depth * along - self.z * load) * inputs.inv_inertia.x;
        change.angular.y = change.angular.y + (self.z * side + self.x * along) * inputs.inv_inertia.y;
        change.angular.z = change.angular.z + (inputs.depth * side + self.x * load) * inputs.inv_inertia.z;
    }

    /// Solves the `unsettled` lanes of this wheel with the others held, and says how much their impulses changed.
    #[inline(always)]
    fn solve(&mut self, change: &mut Motion<R>, unsettled: R::Mask, inputs: &WheelInputs<R>) -> R {
        let old = self.impulse;
        let rising = self.rising + change.rising(self.x, self.z);
        let from_bar = if inputs.has_bars {
            self.bar_damping * (self.bar_speed + change.rising(-self.x, self.z))
        } else {
            R::splat(0.0)
        };
        let sprung = self.suspension.solve(old.load, rising, from_bar).masked(self.touches);
        let load = sprung.max(old.load + (self.stop - rising) * self.effective_mass);

        let gained = speed_of(self.x, self.z, self.heading, change, inputs.depth);
        let speed = Planar { side: self.speed.side + gained.side, along: self.speed.along + gained.along };
        let Planar { side, along } = self.tyre.solve(old.traction, speed, load);
        let traction = Planar {
            side: R::select(unsettled, side, old.traction.side),
            along: R::select(unsettled, along, old.traction.along),
        };
        self.impulse = WarmStart { load: R::select(unsettled, load, old.load), traction };
        let more = WarmStart {
            load: self.impulse.load - old.load,
            traction: Planar { side: traction.side - old.traction.side, along: traction.along - old.traction.along },
        };
        self.apply_impulse(change, more, inputs);
        more.load.abs() + more.traction.side.abs() + more.traction.along.abs()
    }
}

/// A `load` and a traction, both times a `scale`.
#[inline(always)]
fn scaled<R: Lanes>(WarmStart { load, traction }: WarmStart<R>, scale: f32) -> WarmStart<R> {
    WarmStart { load: load * scale, traction: Planar { side: traction.side * scale, along: traction.along * scale } }
}

/// Adds the springs, tyres, engine and brakes to a `change`. It works in the `constraints`, one for each wheel, and
/// says whether any carries a load.
#[inline(always)]
pub(super) fn solve_wheels<R: Lanes>(
    state: &mut State<R>,
    warm_starts: &mut [WarmStart<R>],
    constraints: &mut [WheelConstraint<R>],
    change: &mut Motion<R>,
    tick: &Tick<R>,
) -> R::Mask {
    let LaneControls { throttle, steer, handbrake, .. } = state.controls;
    let was_parked = state.is_parked.is_set();
    let controls = SlideControls { throttle, steer, handbrake };
    let inputs = prepare(state, controls, change, tick);
    for (index, ((slot, support), warm_start)) in
        constraints.iter_mut().zip(tick.supports).zip(warm_starts.iter()).enumerate()
    {
        *slot = prepare_wheel(state, index, support, scaled(*warm_start, tick.dt), &inputs, tick);
    }
    let mut solved = Motion::default();
    for constraint in constraints.iter() {
        constraint.apply_impulse(&mut solved, constraint.impulse, &inputs);
    }

    let settled =
        R::select(was_parked, R::splat(PARKED_TOLERANCE), R::splat(ROLLING_TOLERANCE)) * (STANDARD_GRAVITY * tick.dt);
    let mut unsettled = tick.is_live;
    let count = constraints.len();
    for sweep in 0..MOST_SWEEPS {
        let mut most = R::splat(0.0);
        for step in 0..count {
            let constraint = &mut constraints[if sweep % 2 == 0 { step } else { count - 1 - step }];
            most = most.max(constraint.solve(&mut solved, unsettled, &inputs));
        }
        unsettled = unsettled & settled.less_than(most);
        if !R::any(unsettled) {
            break;
        }
    }

    let mut load = R::splat(0.0);
    for (warm_start, constraint) in warm_starts.iter_mut().zip(constraints.iter()) {
        let WarmStart { load: force, traction: Planar { side, along } } = scaled(constraint.impulse, tick.dt.recip());
        *warm_start = WarmStart { load: force, traction: Planar { side: side.flushed(), along: along.flushed() } };
        load = load + force;
    }
    *change = change.plus(&solved);
    park_or_release(state, &inputs.sliding.plus(&solved), &tick.start.plus(change), load.is_over(0.0), tick);
    apply_stability(state, controls, change, tick);
    load.is_over(0.0)
}

/// Works the controls.
#[inline(always)]
fn prepare<R: Lanes>(
    state: &mut State<R>,
    controls: SlideControls<R>,
    change: &Motion<R>,
    tick: &Tick<R>,
) -> WheelInputs<R> {
    let body = tick.body;
    let mut sliding = tick.start.plus(change);
    let speed = -sliding.linear.z;
    state.drifting = body.slide.next_drift(state.drifting, controls, speed, tick.is_live, tick.dt);
    let front =
        Planar { side: sliding.linear.x + sliding.angular.y * (body.pivot - body.rack.wheelbase), along: speed };
    let [drive, brake, engine_braking] = tick.pedals(state, speed);
    let handbrake = (body.engine.handbrake * controls.handbrake).masked(!state.drifting.is_on());
    // A parked vehicle's tyres also steer it back to where it stopped.
    sliding.linear.x = sliding.linear.x + state.strayed.side * body.parking_rate;
    sliding.linear.z = sliding.linear.z - state.strayed.along * body.parking_rate;
    sliding.angular.y = sliding.angular.y + state.yawed * body.parking_rate;
    let mut bars = R::splat(0.0);
    for support in tick.supports {
        bars = bars + support.bar;
    }
    WheelInputs {
        depth: state.spot.height,
        inv_inertia: body.inv_inertia,
        bounce: tick.bounce(change),
        sliding,
        weight: tick.gravity.dot(tick.gravity).sqrt(),
        steer: body.slide.steer_tangent(state.drifting, controls.steer, body.rack.full_steer(speed), front),
        effort: Effort { drive, brake, handbrake },
        engine_braking,
        has_bars: R::any(bars.is_over(0.0)),
    }
}

#[inline(always)]
fn prepare_wheel<R: Lanes>(
    state: &State<R>,
    index: usize,
    wheel: &Support<R>,
    impulse: WarmStart<R>,
    inputs: &WheelInputs<R>,
    tick: &Tick<R>,
) -> WheelConstraint<R> {
    let (x, z, compression) = tick.compression(state, wheel);
    let &WheelInputs { depth, inv_inertia, .. } = inputs;
    let heading = heading(state, wheel, inputs.steer, tick);
    let inv_effective_mass = z * z * inv_inertia.x + x * x * inv_inertia.z + 1.0;
    let touches = (-wheel.droop).less_than(compression);
    let mut suspension = wheel.spring.suspension(wheel.share, inputs.weight, compression, inv_effective_mass);
    let mut bar_damping = R::splat(0.0);
    let mut bar_speed = R::splat(0.0);
    if inputs.has_bars {
        let twist = (tick.curvature.1 * z - state.roll) * wheel.anchor.x * 2.0;
        let share = wheel.bar.masked((-wheel.droop).less_than(compression - twist));
        bar_damping = wheel.spring.add_anti_roll_bar(&mut suspension, share, twist, inv_effective_mass);
        bar_speed = inputs.bounce.rising(-x, z);
    }

    let Planar { side: sin, along: cos } = heading;
    let levers = Planar { side: z * cos - x * sin, along: x * cos + z * sin };
    let tipping = depth * depth;
    let tyre_inv_mass = Planar {
        side: levers.side * levers.side * inv_inertia.y
            + tipping * (sin * sin * inv_inertia.x + cos * cos * inv_inertia.z)
            + 1.0,
        along: levers.along * levers.along * inv_inertia.y
            + tipping * (cos * cos * inv_inertia.x + sin * sin * inv_inertia.z)
            + 1.0,
    };
    let mut speed = speed_of(x, z, heading, &inputs.sliding, depth);
    let compliance = R::select(speed.along.is_under(0.0), wheel.backwards, wheel.forwards) * speed.along.abs();
    let mut friction = Planar { side: R::splat(1.0), along: wheel.friction * state.grip };
    for (lane, shared) in tick.each(wheel.has_curve.is_set()) {
        let curve = &shared.vehicle.settings().wheels[index].slip_grip;
        friction.side.set_lane(lane, &curve.at(slip_angle(speed.lane(lane)).abs()).unwrap_or(1.0));
    }
    // The new velocity belongs to the middle of the tick, by when the nose has turned.
    speed.side = speed.side + speed.along * tick.start.angular.y * (0.5 * tick.dt);
    let effort = Effort {
        drive: inputs.effort.drive * wheel.drive,
        brake: inputs.effort.brake * wheel.brake + inputs.engine_braking * wheel.drive,
        handbrake: inputs.effort.handbrake * wheel.handbrake,
    };
    let weight = wheel.share * inputs.weight * tick.dt;
    let compliance = compliance.masked(!state.is_parked.is_set());
    WheelConstraint {
        x,
        z,
        heading,
        rising: inputs.bounce.rising(x, z),
        speed,
        touches,
        suspension,
        bar_damping,
        bar_speed,
        stop: bump_stop_speed(compression - wheel.travel, tick.dt),
        effective_mass: inv_effective_mass.recip(),
        tyre: Tyre::new(friction, tick.body.rolling_friction, weight, compliance, tyre_inv_mass, effort),
        impulse,
    }
}

/// The velocity of the ground's point at (`x`, `z`), across a wheel with this `heading` and along it.
#[inline(always)]
fn speed_of<R: Lanes>(x: R, z: R, heading: Planar<R>, motion: &Motion<R>, depth: R) -> Planar<R> {
    let middle = motion.under(depth);
    let Planar { side: sin, along: cos } = heading;
    let side = middle.side + motion.angular.y * z;
    let along = middle.along + motion.angular.y * x;
    Planar { side: side * cos - along * sin, along: along * cos + side * sin }
}

/// The way that a wheel rolls, of unit length.
#[inline(always)]
fn heading<R: Lanes>(state: &State<R>, wheel: &Support<R>, steer: R, tick: &Tick<R>) -> Planar<R> {
    let steers = wheel.steer.abs().is_over(0.0);
    let straight = Planar { side: R::splat(0.0), along: R::splat(1.0) };
    if !R::any(steers) {
        return straight;
    }
    let Planar { side, along } =
        steering::heading(steer, tick.body.rack.wheelbase, wheel.anchor.x, wheel.steer, state.drifting.is_on());
    let scale = (side * side + along * along).sqrt().recip();
    Planar { side: (side * scale).masked(steers), along: R::select(steers, along * scale, straight.along) }
}

/// Parks, or lets go, by how fast the tyres still slip; and counts how far a parked vehicle is `moving`.
#[inline(always)]
fn park_or_release<R: Lanes>(
    state: &mut State<R>,
    slip: &Motion<R>,
    moving: &Motion<R>,
    is_borne: R::Mask,
    tick: &Tick<R>,
) {
    let stance = tick.body.extents.stance;
    let middle = slip.under(state.spot.height);
    let fastest = middle.side.abs() + middle.along.abs() + slip.angular.y.abs() * (stance.side + stance.along);
    let is_parked = is_borne & fastest.is_under(REST_SPEED);
    state.stray(is_parked, moving.under(state.spot.height), tick.dt);
    state.yawed = (state.yawed + moving.angular.y * tick.dt).masked(is_parked).flushed();
}

#[inline(always)]
fn apply_stability<R: Lanes>(state: &State<R>, controls: SlideControls<R>, change: &mut Motion<R>, tick: &Tick<R>) {
    let now = tick.start.plus(change);
    let tail = Planar { side: now.linear.x + now.angular.y * tick.body.pivot, along: -now.linear.z };
    let yaw = tick.body.slide.yaw_correction(state.drifting, controls, tail, change.linear.planar(), now.angular.y);
    change.angular.y = change.angular.y + yaw;
}
