//! Springs and tyres, in lanes. They start from last tick's impulses, and are swept in alternating order
//! until each lane has settled.

use super::build::Support;
use super::lanes::{Lanes, Lanewise};
use super::ride::{Motion, Tick};
use super::state::{State, WarmStart};
use crate::STANDARD_GRAVITY;
use crate::math::Vector;
use crate::vehicle::laws::slide::Hands;
use crate::vehicle::laws::spring::{Suspension, off_stop};
use crate::vehicle::laws::steering;
use crate::vehicle::laws::tyre::{Effort, Planar, Tyre, slip_angle};
use crate::vehicle::parking::AT_REST;
use crate::vehicle::wheels::{MOST_SWEEPS, PARKED_TOLERANCE, ROLLING_TOLERANCE};

/// One wheel on the ground, for one tick.
#[derive(Default)]
pub(super) struct Patch<R: Lanes> {
    x: R,
    z: R,
    /// The way that it rolls, of unit length.
    heading: Planar<R>,
    /// Its speeds before any change.
    rising: R,
    speed: Planar<R>,
    touches: R::Mask,
    suspension: Suspension<R>,
    /// The impulse for each m/s at which the far end of its anti-roll bar rises, and that speed before any change.
    bar: (R, R),
    stop: R,
    effective_mass: R,
    tyre: Tyre<R>,
    impulse: WarmStart<R>,
}

/// What the patches of one tick share.
struct Axles<R: Lanes> {
    /// From the centre of mass down to the ground.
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

impl<R: Lanes> Patch<R> {
    #[inline(always)]
    fn push(&self, change: &mut Motion<R>, WarmStart { load, traction }: WarmStart<R>, axles: &Axles<R>) {
        let Planar { side: sin, along: cos } = self.heading;
        let side = traction.side * cos + traction.along * sin;
        let along = traction.along * cos - traction.side * sin;
        change.linear = change.linear + Vector { x: side, y: load, z: -along };
        change.angular.x = change.angular.x + (axles.depth * along - self.z * load) * axles.inv_inertia.x;
        change.angular.y = change.angular.y + (self.z * side + self.x * along) * axles.inv_inertia.y;
        change.angular.z = change.angular.z + (axles.depth * side + self.x * load) * axles.inv_inertia.z;
    }

    /// Solves the `unsettled` lanes of this wheel with the others held, and says how much their impulses changed.
    #[inline(always)]
    fn improve(&mut self, change: &mut Motion<R>, unsettled: R::Mask, axles: &Axles<R>) -> R {
        let old = self.impulse;
        let rising = self.rising + change.rising(self.x, self.z);
        let from_bar =
            if axles.has_bars { self.bar.0 * (self.bar.1 + change.rising(-self.x, self.z)) } else { R::splat(0.0) };
        let sprung = self.suspension.improve(old.load, rising, from_bar).masked(self.touches);
        let load = sprung.max(old.load + (self.stop - rising) * self.effective_mass);

        let gained = speed_of((self.x, self.z), self.heading, change, axles.depth);
        let speed = Planar { side: self.speed.side + gained.side, along: self.speed.along + gained.along };
        let Planar { side, along } = self.tyre.improve(old.traction, speed, load);
        let traction = Planar {
            side: R::select(unsettled, side, old.traction.side),
            along: R::select(unsettled, along, old.traction.along),
        };
        self.impulse = WarmStart { load: R::select(unsettled, load, old.load), traction };
        let more = WarmStart {
            load: self.impulse.load - old.load,
            traction: Planar { side: traction.side - old.traction.side, along: traction.along - old.traction.along },
        };
        self.push(change, more, axles);
        more.load.abs() + more.traction.side.abs() + more.traction.along.abs()
    }
}

impl<R: Lanes> WarmStart<R> {
    #[inline(always)]
    fn times(&self, scale: f32) -> Self {
        let traction = Planar { side: self.traction.side * scale, along: self.traction.along * scale };
        Self { load: self.load * scale, traction }
    }
}

/// Adds the springs, tyres, engine and brakes to a `change`. It works in the `patches`, one for each wheel, and
/// says whether any carries a load.
#[inline(always)]
pub(super) fn roll<R: Lanes>(
    state: &mut State<R>,
    (warm_starts, patches): (&mut [WarmStart<R>], &mut [Patch<R>]),
    change: &mut Motion<R>,
    tick: &Tick<R>,
) -> R::Mask {
    let levers = state.controls;
    let was_parked = state.is_parked.is_set();
    let hands = Hands { throttle: levers.throttle, steer: levers.steer, handbrake: levers.handbrake };
    let axles = prepare(state, hands, change, tick);
    for (index, ((slot, support), warm_start)) in
        patches.iter_mut().zip(tick.supports).zip(warm_starts.iter()).enumerate()
    {
        *slot = patch(state, (index, support), warm_start.times(tick.dt), &axles, tick);
    }
    let mut solved = Motion::default();
    for patch in patches.iter() {
        patch.push(&mut solved, patch.impulse, &axles);
    }

    let settled =
        R::select(was_parked, R::splat(PARKED_TOLERANCE), R::splat(ROLLING_TOLERANCE)) * (STANDARD_GRAVITY * tick.dt);
    let mut unsettled = tick.is_live;
    let count = patches.len();
    for sweep in 0..MOST_SWEEPS {
        let mut most = R::splat(0.0);
        for step in 0..count {
            let patch = &mut patches[if sweep % 2 == 0 { step } else { count - 1 - step }];
            most = most.max(patch.improve(&mut solved, unsettled, &axles));
        }
        unsettled = unsettled & settled.less_than(most);
        if !R::any(unsettled) {
            break;
        }
    }

    let mut load = R::splat(0.0);
    for (warm_start, patch) in warm_starts.iter_mut().zip(patches.iter()) {
        let WarmStart { load: force, traction: Planar { side, along } } = patch.impulse.times(tick.dt.recip());
        *warm_start = WarmStart { load: force, traction: Planar { side: side.flushed(), along: along.flushed() } };
        load = load + force;
    }
    *change = change.plus(&solved);
    hold(state, (&axles.sliding.plus(&solved), &tick.start.plus(change)), load.is_over(0.0), tick);
    steady(state, hands, change, tick);
    load.is_over(0.0)
}

/// Works the controls.
#[inline(always)]
fn prepare<R: Lanes>(state: &mut State<R>, hands: Hands<R>, change: &Motion<R>, tick: &Tick<R>) -> Axles<R> {
    let build = tick.build;
    let mut sliding = tick.start.plus(change);
    let speed = -sliding.linear.z;
    state.drifting = build.slide.watch(state.drifting, hands, (speed, tick.is_live), tick.dt);
    let front =
        Planar { side: sliding.linear.x + sliding.angular.y * (build.pivot - build.rack.wheelbase), along: speed };
    let [drive, brake, engine_braking] = tick.pedals(state, speed);
    let handbrake = (build.engine.handbrake * hands.handbrake).masked(!state.drifting.is_on());
    // A parked vehicle's tyres also steer it back to where it stopped.
    sliding.linear.x = sliding.linear.x + state.strayed.side * build.relax;
    sliding.linear.z = sliding.linear.z - state.strayed.along * build.relax;
    sliding.angular.y = sliding.angular.y + state.yawed * build.relax;
    let mut bars = R::splat(0.0);
    for support in tick.supports {
        bars = bars + support.bar;
    }
    Axles {
        depth: state.spot.height,
        inv_inertia: build.inv_inertia,
        bounce: tick.bounce(change),
        sliding,
        weight: tick.gravity.dot(tick.gravity).sqrt(),
        steer: build.slide.steering(state.drifting, (hands.steer, build.rack.full_steer(speed)), front),
        effort: Effort { drive, brake, handbrake },
        engine_braking,
        has_bars: R::any(bars.is_over(0.0)),
    }
}

#[inline(always)]
fn patch<R: Lanes>(
    state: &State<R>,
    (index, wheel): (usize, &Support<R>),
    impulse: WarmStart<R>,
    axles: &Axles<R>,
    tick: &Tick<R>,
) -> Patch<R> {
    let (x, z, compression) = tick.compression(state, wheel);
    let &Axles { depth, inv_inertia, .. } = axles;
    let heading = heading(state, wheel, axles.steer, tick);
    let give = z * z * inv_inertia.x + x * x * inv_inertia.z + 1.0;
    let touches = (-wheel.droop).less_than(compression);
    let mut suspension = wheel.spring.suspension(wheel.share, axles.weight, compression, give);
    let mut bar = (R::splat(0.0), R::splat(0.0));
    if axles.has_bars {
        let twist = (tick.bowl.1 * z - state.roll) * wheel.anchor.x * 2.0;
        let share = wheel.bar.masked((-wheel.droop).less_than(compression - twist));
        bar = (wheel.spring.add_bar(&mut suspension, share, twist, give), axles.bounce.rising(-x, z));
    }

    let Planar { side: sin, along: cos } = heading;
    let levers = Planar { side: z * cos - x * sin, along: x * cos + z * sin };
    let tipping = depth * depth;
    let gives = Planar {
        side: levers.side * levers.side * inv_inertia.y
            + tipping * (sin * sin * inv_inertia.x + cos * cos * inv_inertia.z)
            + 1.0,
        along: levers.along * levers.along * inv_inertia.y
            + tipping * (cos * cos * inv_inertia.x + sin * sin * inv_inertia.z)
            + 1.0,
    };
    let mut speed = speed_of((x, z), heading, &axles.sliding, depth);
    let softness = R::select(speed.along.is_under(0.0), wheel.backwards, wheel.forwards) * speed.along.abs();
    let mut friction = Planar { side: R::splat(1.0), along: wheel.friction * state.grip };
    for (lane, member) in tick.each(wheel.has_curve.is_set()) {
        let curve = &member.vehicle.settings().wheels[index].slip_grip;
        friction.side.set_lane(lane, &curve.at(slip_angle(speed.lane(lane)).abs()).unwrap_or(1.0));
    }
    // The new velocity belongs to the middle of the tick, by when the nose has turned.
    speed.side = speed.side + speed.along * tick.start.angular.y * (0.5 * tick.dt);
    let effort = Effort {
        drive: axles.effort.drive * wheel.drive,
        brake: axles.effort.brake * wheel.brake + axles.engine_braking * wheel.drive,
        handbrake: axles.effort.handbrake * wheel.handbrake,
    };
    let weight = wheel.share * axles.weight * tick.dt;
    let softness = softness.masked(!state.is_parked.is_set());
    Patch {
        x,
        z,
        heading,
        rising: axles.bounce.rising(x, z),
        speed,
        touches,
        suspension,
        bar,
        stop: off_stop(compression - wheel.travel, tick.dt),
        effective_mass: give.recip(),
        tyre: Tyre::new(friction, tick.build.rolling_friction, weight, softness, gives, effort),
        impulse,
    }
}

/// The velocity of the ground's point at (`x`, `z`), across a wheel with this `heading` and along it.
#[inline(always)]
fn speed_of<R: Lanes>((x, z): (R, R), heading: Planar<R>, motion: &Motion<R>, depth: R) -> Planar<R> {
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
        steering::heading(steer, tick.build.rack.wheelbase, (wheel.anchor.x, wheel.steer), state.drifting.is_on());
    let scale = (side * side + along * along).sqrt().recip();
    Planar { side: (side * scale).masked(steers), along: R::select(steers, along * scale, straight.along) }
}

/// Parks, or lets go, by how fast the tyres still slip; and counts how far a parked vehicle is `moving`.
#[inline(always)]
fn hold<R: Lanes>(state: &mut State<R>, (slip, moving): (&Motion<R>, &Motion<R>), is_borne: R::Mask, tick: &Tick<R>) {
    let stance = tick.build.bulk.stance;
    let middle = slip.under(state.spot.height);
    let fastest = middle.side.abs() + middle.along.abs() + slip.angular.y.abs() * (stance.side + stance.along);
    let is_parked = is_borne & fastest.is_under(AT_REST);
    state.stray(is_parked, moving.under(state.spot.height), tick.dt);
    state.yawed = (state.yawed + moving.angular.y * tick.dt).masked(is_parked).flushed();
}

#[inline(always)]
fn steady<R: Lanes>(state: &State<R>, hands: Hands<R>, change: &mut Motion<R>, tick: &Tick<R>) {
    let now = tick.start.plus(change);
    let tail = Planar { side: now.linear.x + now.angular.y * tick.build.pivot, along: -now.linear.z };
    let yaw = tick.build.slide.steadying(state.drifting, hands, [tail, change.linear.planar()], now.angular.y);
    change.angular.y = change.angular.y + yaw;
}
