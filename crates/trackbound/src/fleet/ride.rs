//! One tick of vehicles that ride the road, side by side in lanes.
//!
//! The forces come from the kernel that a vehicle's own step runs. They are worked out in the axes of the heading: the
//! ground's, turned to the nose. A vehicle that rides tilts little, so its inertia is taken along those too.

use std::sync::Arc;

use super::buttons::{Button, Buttons};
use super::events::News;
use super::lanes::{Lanes, set_lanes};
use super::model::{BodyModel, LaneModel, Support};
use super::state::{ALONE, RIDING, State};
use super::{Course, SharedModel, driver, flight, hover, travel, wheels};
use crate::math::{Lanewise, Vector, vector};
use crate::vehicle::Scales;
use crate::vehicle::forces::drivetrain::Drivetrain;
use crate::vehicle::forces::gearbox::Gearbox;
use crate::vehicle::integrate::split::SLOWEST_COURSE;
use crate::vehicle::kernel::LaneMotion;
use crate::vehicle::kernel::central::CentralForces;
use crate::vehicle::kernel::drive::Drive;
use crate::vehicle::laws::tyre::WarmStart;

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
    pub shared_models: &'a [Arc<SharedModel>],
    /// The lanes that have a vehicle to step.
    pub is_live: R::Mask,
    /// The lanes in which a wheel or a thruster reaches the road.
    pub on_ground: R::Mask,
    /// The motion before any force.
    pub start: LaneMotion<R>,
    /// The motion that just follows the road's curve. On a magnet there is none.
    pub flow: LaneMotion<R>,
    pub curvature: Curvature<R>,
    /// The gravity that acts.
    pub gravity: Vector<R>,
    /// The size of that gravity.
    pub weight: R,
}

impl<R: Lanes> Tick<'_, R> {
    /// Where a support's anchor is, across and back, and how far under its height at rest.
    #[inline(always)]
    pub fn compression(&self, state: &State<R>, support: &Support<R>) -> (R, R, R) {
        let Vector { x, y, z } = support.anchor;
        let arm = vector(x - state.roll * y, y + state.roll * x - state.pitch * z, z + state.pitch * y);
        (arm.x, arm.z, support.rest + self.curvature.at(x, z) - (state.spot.height + arm.y))
    }

    /// The motion after a `change`, less that which follows the road. Springs act on this.
    #[inline(always)]
    pub fn bounce(&self, change: &LaneMotion<R>) -> LaneMotion<R> {
        self.start + *change - self.flow
    }

    /// The live lanes of a `mask`, each with its vehicle.
    #[inline(always)]
    pub fn each(&self, mask: R::Mask) -> impl Iterator<Item = (usize, &SharedModel)> {
        set_lanes(R::bits(mask & self.is_live)).map(|lane| (lane, &*self.shared_models[lane]))
    }

    /// Works the pedals and the gearbox at a forward `speed`.
    #[inline(always)]
    pub fn drive(&self, state: &mut State<R>, speed: R) -> Drive<R> {
        let powertrain = &self.body.dynamics.powertrain;
        let mut drive = powertrain.work_pedals(&state.controls, speed, state.scales.power);
        for (lane, shared) in self.each(powertrain.has_curves.is_set()) {
            let buttons = Buttons::from(state.buttons.lane(lane));
            let mut gearbox = Gearbox {
                gear: state.gear.lane(lane) as usize,
                shift_time_left: state.shifting.lane(lane),
                speed: speed.lane(lane),
                throttle: drive.throttle.lane(lane),
                rpm: state.rpm.lane(lane),
                traction: state.traction.lane(lane),
                is_unattended: !buttons.has_lever(),
            };
            let drivetrain = Drivetrain::new(shared.vehicle.model(), Scales::from(state.scales.lane(lane)));
            let mut one = drive.lane(lane);
            drivetrain.drive(&mut gearbox, buttons.shift_press(), state.controls.clutch.lane(lane), self.dt, &mut one);
            drive.set_lane(lane, &one);
            state.rpm.set_lane(lane, &gearbox.rpm);
            state.gear.set_lane(lane, &(gearbox.gear as f32));
            state.shifting.set_lane(lane, &gearbox.shift_time_left);
        }
        drive
    }
}

/// What the lanes work in, besides their state.
#[derive(Default)]
pub(super) struct Workspace<R: Lanes> {
    pub wheels: wheels::Constraints<R>,
    pub news: News<R>,
}

/// Steps every live lane. One that turns out not to have been riding is left [`ALONE`], and its state and warm starts are
/// then nonsense.
#[inline(always)]
pub(super) fn ride<R: Lanes>(
    state: &mut State<R>,
    warm_starts: &mut [WarmStart<R>],
    workspace: &mut Workspace<R>,
    model: &LaneModel<R>,
    shared_models: &[Arc<SharedModel>],
    course: &Course,
) {
    let Workspace { wheels, news } = workspace;
    let heading = state.heading;
    let falling = heading.undo(state.ground.frame.inverse().turn(Vector::splat(course.gravity)));
    let dip = state.road_roll * state.velocity.x - state.road_pitch * state.velocity.z;
    let mut tick = begin(state, model, shared_models, falling, dip, course);
    *news = News::default();

    // These stages work the controls.
    let is_steered = driver::drive(state, &tick, course);
    let (has_plain_buttons, is_jump_pressed) = read_buttons(state, &tick);
    let (jump, can_jump) = flight::jump(state, &tick, is_jump_pressed, news);
    tick.start.linear.y = tick.start.linear.y + jump;

    // These stages apply the forces.
    let mut change = LaneMotion { linear: central_impulse(state, &tick, dip), angular: Vector::default() };
    let is_borne = if tick.hovers {
        hover::hover(state, warm_starts, &mut change, &tick)
    } else {
        flight::fly(state, &mut change, &tick);
        wheels::roll(state, warm_starts, wheels, &mut change, &tick)
    };
    flight::detect_landing(state, is_borne, &tick, news);
    let deferred_velocity = defer(state, change.linear, is_borne, &tick);
    change.linear.y = change.linear.y + jump;
    state.velocity = state.velocity + heading.turn(change.linear);
    state.spin = state.spin + heading.turn(change.angular);

    // These stages move the vehicles.
    let unhindered = heading.turn(change.linear * R::splat(tick.dt.recip()) - falling);
    let (fits, from_barrier) = travel::travel(state, heading.turn(deferred_velocity), &tick, course, news);
    keep_tally(state, unhindered + from_barrier * R::splat(tick.dt.recip()), dip);
    age_buttons(state, &tick);
    let rides = tick.is_live & is_steered & has_plain_buttons & can_jump & fits;
    state.mode = R::select(rides, R::splat(RIDING), R::splat(ALONE));
}

/// What the stages of a tick share. `falling` is the world's gravity, and `dip` is the acceleration that
/// following the road takes.
#[inline(always)]
fn begin<'a, R: Lanes>(
    state: &State<R>,
    model: &'a LaneModel<R>,
    shared_models: &'a [Arc<SharedModel>],
    falling: Vector<R>,
    dip: R,
    course: &Course,
) -> Tick<'a, R> {
    let body = &model.body;
    let is_held = state.is_held.is_set();
    let zero = R::splat(0.0);
    let pull = vector(zero, -R::select(is_held, body.magnet_gravity, body.ground_gravity), zero);
    let gravity = Vector::select(is_held | body.ground_gravity.is_over(0.0), pull, falling);
    let road_turn =
        state.heading.undo(vector(state.road_pitch.masked(!is_held), zero, state.road_roll.masked(!is_held)));
    let mut tick = Tick {
        dt: course.dt,
        hovers: course.layout.hovers,
        body,
        supports: &model.supports,
        shared_models,
        is_live: state.mode.is_over(ALONE),
        on_ground: R::Mask::default(),
        start: LaneMotion { linear: state.heading.undo(state.velocity), angular: state.heading.undo(state.spin) },
        flow: LaneMotion { linear: vector(zero, (dip * (0.5 * course.dt)).masked(!is_held), zero), angular: road_turn },
        curvature: Curvature::under(state),
        gravity,
        weight: gravity.length(),
    };
    for support in tick.supports {
        let (.., compression) = tick.compression(state, support);
        tick.on_ground = tick.on_ground | !compression.less_than(-support.wheel.droop);
        if !R::any(tick.is_live & !tick.on_ground) {
            break;
        }
    }
    tick
}

/// Says which lanes do not ask for wings, thrusters, neutral, a lower gear or an attack, and in which the jump control has been pressed.
#[inline(always)]
fn read_buttons<R: Lanes>(state: &State<R>, tick: &Tick<R>) -> (R::Mask, R::Mask) {
    let mut needs_own_step = R::splat(0.0);
    let mut is_jump_pressed = R::splat(0.0);
    for (lane, shared) in tick.each(state.buttons.is_set()) {
        let buttons = Buttons::from(state.buttons.lane(lane));
        let flies = buttons.is_down(Button::Fly) & shared.has_wings;
        let rises = buttons.is_down(Button::Hover) & shared.has_both;
        let is_rare = buttons.is_down(Button::Neutral)
            | buttons.is_pressed(Button::ShiftDown)
            | (buttons.is_pressed(Button::Attack) & tick.hovers);
        needs_own_step.set_lane(lane, &(flies | rises | is_rare).into());
        is_jump_pressed.set_lane(lane, &buttons.is_pressed(Button::Jump).into());
    }
    (!needs_own_step.is_set(), is_jump_pressed.is_set())
}

/// Notes that the buttons which are down have been so for a tick.
#[inline(always)]
fn age_buttons<R: Lanes>(state: &mut State<R>, tick: &Tick<R>) {
    for lane in set_lanes(R::bits(state.buttons.is_set() & tick.is_live)) {
        state.buttons.set_lane(lane, &Buttons::from(state.buttons.lane(lane)).after_tick().into());
    }
}

/// The impulses at the centre of mass: drag, gravity, downforce and both kinds of boost.
#[inline(always)]
fn central_impulse<R: Lanes>(state: &State<R>, tick: &Tick<R>, dip: R) -> Vector<R> {
    let one = R::splat(1.0);
    let felt_dip = (dip.max_scalar(0.0) * tick.body.dip_load).masked(state.is_held.is_set());
    let zone_boost = state.zone_boost.masked(tick.on_ground);
    let forces = CentralForces {
        velocity: tick.start.linear,
        up: vector(-state.roll, one, state.pitch),
        back: vector(R::splat(0.0), -state.pitch, one),
        field: tick.gravity + vector(state.heading.sin * zone_boost, -felt_dip, -state.heading.cos * zone_boost),
        boost: state.controls.boost,
        drag_scale: state.scales.drag,
        has_downforce: tick.on_ground,
    };
    forces.impulse(&tick.body.dynamics, tick.dt)
}

/// The part of a `change` of velocity that waits until after the move, as in a vehicle's own step.
#[inline(always)]
fn defer<R: Lanes>(state: &State<R>, change: Vector<R>, is_borne: R::Mask, tick: &Tick<R>) -> Vector<R> {
    let half = change * R::splat(0.5);
    let zero = R::splat(0.0);
    let on_ground = if tick.hovers {
        Vector::select(state.is_parked.is_set(), Vector::default(), Vector { y: zero, ..half })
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
