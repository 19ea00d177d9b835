//! One tick of vehicles that ride the road, side by side in lanes.
//!
//! The forces are those of a vehicle's own step, from the same laws. They are worked out in the axes of the heading: the
//! ground's, turned to the nose. A vehicle that rides tilts little, so its inertia is taken along those too.

use glam::Vec3;

use super::lanes::Lanes;
use super::model::{BodyModel, LaneModel, Support};
use super::state::{ALONE, RIDING, State};
use super::{Course, SharedModel, driver, hover, travel, wheels};
use crate::math::{Real, Vector, vector};
use crate::vehicle::forces::drivetrain::Gearbox;
use crate::vehicle::integrate::split::SLOWEST_COURSE;
use crate::vehicle::laws::engine;
use crate::vehicle::laws::tyre::{Planar, WarmStart};

/// A body's velocities, or a change in them.
#[derive(Clone, Copy, Default)]
pub(super) struct Motion<R> {
    pub linear: Vector<R>,
    pub angular: Vector<R>,
}

impl<R: Real> Motion<R> {
    #[inline(always)]
    pub fn plus(&self, change: &Self) -> Self {
        Self { linear: self.linear + change.linear, angular: self.angular + change.angular }
    }

    /// The upward speed of the point at (`x`, `z`).
    #[inline(always)]
    pub fn rising(&self, x: R, z: R) -> R {
        self.linear.y + (self.angular.z * x - self.angular.x * z)
    }

    /// The velocity along the ground of the point that is `depth` under the centre of mass.
    #[inline(always)]
    pub fn under(&self, depth: R) -> Planar<R> {
        Planar { side: self.linear.x + self.angular.z * depth, along: self.angular.x * depth - self.linear.z }
    }
}

/// How the ground rises from its tangent plane: the factors of x², x·z and z².
#[derive(Clone, Copy)]
pub(super) struct Curvature<R>(pub R, pub R, pub R);

impl<R: Lanes> Curvature<R> {
    /// On a magnet, where every road is to feel flat, the twist that would lift two wheels is left out.
    #[inline(always)]
    pub fn under(state: &State<R>) -> Self {
        let ground = &state.ground;
        let cos = state.heading.cos;
        let sin = state.heading.sin;
        let dip = ground.rates.x / ground.stretch * 0.5;
        let twist = ground.warp * cos * sin;
        let cross = ground.warp * (sin * sin - cos * cos) - dip * cos * sin * 2.0;
        Self(dip * sin * sin + twist, cross.masked(!state.is_held.is_set()), dip * cos * cos - twist)
    }

    #[inline(always)]
    pub fn at(&self, x: R, z: R) -> R {
        (self.0 * x + self.1 * z) * x + self.2 * z * z
    }
}

/// What the stages of one tick share. Vectors are in the axes of the heading.
pub(super) struct Tick<'a, R: Lanes> {
    pub dt: f32,
    pub hovers: bool,
    pub body: &'a BodyModel<R>,
    pub supports: &'a [Support<R>],
    pub shared_models: &'a [SharedModel],
    /// The lanes that have a vehicle to step.
    pub is_live: R::Mask,
    /// The motion before any force.
    pub start: Motion<R>,
    pub pace: R,
    /// The motion that just follows the road's curve. On a magnet there is none.
    pub flow: Motion<R>,
    pub curvature: Curvature<R>,
    /// The gravity that acts.
    pub gravity: Vector<R>,
}

impl<R: Lanes> Tick<'_, R> {
    /// Where a support's anchor is, across and back, and how far under its height at rest.
    #[inline(always)]
    pub fn compression(&self, state: &State<R>, support: &Support<R>) -> (R, R, R) {
        let Vector { x, y, z } = support.anchor;
        let arm = vector(x - state.roll * y, y + state.roll * x - state.pitch * z, z + state.pitch * y);
        (arm.x, arm.z, support.rest + self.curvature.at(x, z) - (state.spot.height + arm.y))
    }

    /// The change of motion, less that which follows the road, on which springs act.
    #[inline(always)]
    pub fn bounce(&self, change: &Motion<R>) -> Motion<R> {
        let now = self.start.plus(change);
        Motion { linear: now.linear - self.flow.linear, angular: now.angular - self.flow.angular }
    }

    /// The live lanes of a `mask` that have a vehicle, each with that.
    #[inline(always)]
    pub fn each(&self, mask: R::Mask) -> impl Iterator<Item = (usize, &SharedModel)> {
        let flags = R::flag(mask & self.is_live);
        let count = if R::any(mask & self.is_live) { R::COUNT } else { 0 };
        self.shared_models.iter().take(count).enumerate().filter(move |(lane, _)| flags.lane(*lane) > 0.0)
    }

    /// Works the pedals and the gearbox at a forward `speed`. It gives the engine's impulse, and the most that the brakes
    /// and the engine's braking may give.
    #[inline(always)]
    pub fn pedals(&self, state: &mut State<R>, speed: R) -> [R; 3] {
        let of = &self.body.engine;
        let (throttle, brake) = engine::pedals(state.controls.throttle, state.controls.brake, speed);
        let impulse = throttle * engine::full_force(speed, of.force, of.power) * of.per_newton;
        let mut drive = engine::governed(impulse, speed, of.reverse_speed, R::splat(f32::MAX));
        for (lane, shared) in self.each(of.is_geared.is_set()) {
            let gear = state.gear.lane(lane) as usize;
            let shifting = state.shifting.lane(lane);
            let mut gearbox =
                Gearbox { gear, shift_time_left: shifting, speed: speed.lane(lane), throttle: throttle.lane(lane) };
            drive.set_lane(lane, &shared.vehicle.drivetrain().drive(&mut gearbox, 0, self.dt));
            state.gear.set_lane(lane, &(gearbox.gear as f32));
            state.shifting.set_lane(lane, &gearbox.shift_time_left);
        }
        [drive, of.brake * brake, of.braking * (R::splat(1.0) - throttle.abs())]
    }
}

/// Steps every live lane. One that turns out not to have been riding is left [`ALONE`], and its state and warm starts are
/// then nonsense.
#[inline(always)]
pub(super) fn ride<R: Lanes>(
    state: &mut State<R>,
    warm_starts: &mut [WarmStart<R>],
    constraints: &mut [wheels::WheelConstraint<R>],
    model: &LaneModel<R>,
    shared_models: &[SharedModel],
    course: &Course,
) {
    let heading = state.heading;
    let dt = course.dt;
    let falling = heading.undo(state.ground.frame.inverse().turn(Vector::splat(course.gravity)));
    let dip = state.road_roll * state.velocity.x - state.road_pitch * state.velocity.z;
    let tick = begin(state, model, shared_models, falling, dip, course);
    let is_steered = driver::drive(state, &tick, course);
    let mut change = Motion { linear: central_impulse(state, &tick, dip), angular: Vector::default() };
    let is_borne = match tick.hovers {
        true => hover::hover(state, warm_starts, &mut change, &tick),
        false => wheels::solve_wheels(state, warm_starts, constraints, &mut change, &tick),
    };
    let deferred_velocity = defer(state, change.linear, is_borne, &tick);
    state.velocity = state.velocity + heading.turn(change.linear);
    state.spin = state.spin + heading.turn(change.angular);
    keep_tally(state, heading.turn(change.linear * R::splat(dt.recip()) - falling), dip);
    let fits = travel::travel(state, heading.turn(deferred_velocity), &tick, course);
    state.mode = R::select(tick.is_live & is_steered & fits, R::splat(RIDING), R::splat(ALONE));
}

/// What the stages of a tick share. `falling` is the world's gravity, and `dip` is the acceleration that
/// following the road takes.
#[inline(always)]
fn begin<'a, R: Lanes>(
    state: &State<R>,
    model: &'a LaneModel<R>,
    shared_models: &'a [SharedModel],
    falling: Vector<R>,
    dip: R,
    course: &Course,
) -> Tick<'a, R> {
    let body = &model.body;
    let is_held = state.is_held.is_set();
    let zero = R::splat(0.0);
    let pull = vector(zero, -R::select(is_held, body.magnet_gravity, body.ground_gravity), zero);
    let road_turn =
        state.heading.undo(vector(state.road_pitch.masked(!is_held), zero, state.road_roll.masked(!is_held)));
    Tick {
        dt: course.dt,
        hovers: course.layout.hovers,
        body,
        supports: &model.supports,
        shared_models,
        is_live: state.mode.is_over(ALONE),
        start: Motion { linear: state.heading.undo(state.velocity), angular: state.heading.undo(state.spin) },
        pace: state.velocity.dot(state.velocity).sqrt(),
        flow: Motion { linear: vector(zero, (dip * (0.5 * course.dt)).masked(!is_held), zero), angular: road_turn },
        curvature: Curvature::under(state),
        gravity: Vector::select(is_held | body.ground_gravity.is_over(0.0), pull, falling),
    }
}

/// The impulses at the centre of mass: drag, gravity, downforce and both kinds of boost.
#[inline(always)]
fn central_impulse<R: Lanes>(state: &State<R>, tick: &Tick<R>, dip: R) -> Vector<R> {
    let body = tick.body;
    let velocity = tick.start.linear;
    let one = R::splat(1.0);
    let kept = engine::kept_by_drag(tick.pace, body.drag, R::splat(tick.dt));
    let up = vector(-state.roll, one, state.pitch);
    let nose = vector(R::splat(0.0), state.pitch, -one);
    let felt_dip = (dip.max_scalar(0.0) * body.dip_load).masked(state.is_held.is_set());
    let of_road = vector(state.heading.sin * state.zone_boost, -felt_dip, -state.heading.cos * state.zone_boost);
    let of_body = nose * (state.controls.boost * body.boost) - up * (body.response.downforce * velocity.z * velocity.z);
    velocity * (kept - 1.0) + (tick.gravity + of_road + of_body) * R::splat(tick.dt)
}

/// The part of a `change` of velocity that waits until after the move, as in a vehicle's own step.
#[inline(always)]
fn defer<R: Lanes>(state: &State<R>, change: Vector<R>, is_borne: R::Mask, tick: &Tick<R>) -> Vector<R> {
    let half = change * R::splat(0.5);
    let zero = R::splat(0.0);
    let on_ground = if tick.hovers {
        Vector::select(state.is_parked.is_set(), Vector::splat(Vec3::ZERO), Vector { y: zero, ..half })
    } else {
        let course = Vector { y: zero, ..tick.start.linear };
        let square = course.dot(course);
        course * (half.dot(course) / square).masked(square.is_over(SLOWEST_COURSE * SLOWEST_COURSE))
    };
    Vector::select(is_borne, on_ground, half)
}

/// A rider feels what the forces gave, and on a magnet what following the road's `dip` takes.
#[inline(always)]
fn keep_tally<R: Lanes>(state: &mut State<R>, of_forces: Vector<R>, dip: R) {
    state.felt = Vector { y: of_forces.y + dip.masked(state.is_held.is_set()), ..of_forces };
    state.peak = state.peak.max(state.felt.dot(state.felt));
    state.top_speed = state.top_speed.max(state.velocity.dot(state.velocity));
}
