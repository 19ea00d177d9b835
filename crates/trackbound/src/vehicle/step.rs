//! What a vehicle does before the host's step, as a list of stages.

use glam::Vec3;

use super::assists::{
    air, attack, balance, cushion, grinding, ground_normal, held_drift, jump, lean, magnet_landing, righting, stability,
};
use super::collide::stance::Stance;
use super::collide::{floor, hull};
use super::event::Events;
use super::forces::gearbox::Gearbox;
use super::forces::hover::{attitude, propel, thrust};
use super::forces::wheels::WheelOrders;
use super::forces::{adhesion, central, drivetrain, hover, parking, passivity, steering, wheels, wings};
use super::integrate::rounding::ExactMove;
use super::integrate::{split, transport};
use super::laws::row::Motion;
use super::pending::{HoverMove, Pending};
use super::sense::guide::Guided;
use super::sense::track_point::TrackPoint;
use super::sense::{self, Sensor, landing, oncoming, survey};
use super::state::{Mode, Transient, VehicleState};
use super::tick::{TICK_LENGTHS, Tick};
use super::{Body, Controls, Event, Request, Vehicle, World, effects};

/// What the stages of a vehicle's mode have done.
#[derive(Default)]
struct Support {
    /// Whether a wheel or a thruster has held the vehicle up.
    is_supported: bool,
    /// Where the nose of a hovering vehicle points.
    bearing: Option<attitude::Bearing>,
    /// The velocity that lifts a hovering hull clear of the ground, for this tick only.
    passing_lift: Vec3,
}

impl Vehicle {
    /// Gives `body` the velocities for the host to integrate over the next `dt` seconds, gravity included.
    ///
    /// It cannot fail, and allocates only to hold more of the scenery than it has met before. If the body is not finite, or `dt` is not between a microsecond and a
    /// second, it does nothing.
    #[doc(alias = "update", alias = "update_vehicle", alias = "pre_step")]
    pub fn step(&mut self, body: &mut Body, controls: Controls, world: &World, dt: f32) -> &Request {
        self.events.clear();
        self.request.pushes.clear();
        if !body.is_finite() || !TICK_LENGTHS.contains(&dt) {
            return &self.request;
        }
        let asked = controls.in_range();
        if self.state.transient.balance.lean != 0.0 && sense::is_teleported(&self.contacts, body) {
            self.state.transient.balance.lean = 0.0;
        }
        let leaning = self.take_lean_off(body);
        let guided = Guided::new(world, self.contacts.guide_point.as_ref());
        let world = &guided.as_ref().map_or(*world, |guided| world.with_surroundings(guided));
        self.model.tune(dt);
        self.change_mode(&asked);
        self.sense_if_moved(body, world, dt);
        let controls = self.overruled(asked);
        if !self.step_on_rail(body, &controls, world) {
            self.step_freely(body, &controls, world);
        }
        self.state.controls = asked;
        self.pending.start = *body;
        if let Some(leaning) = leaning {
            *body = Body { position: leaning.position, rotation: leaning.rotation, ..*body };
        }
        &self.request
    }

    /// Stands a leaning `body` upright, and returns it as it was.
    #[inline]
    pub(super) fn take_lean_off(&mut self, body: &mut Body) -> Option<Body> {
        (self.state.transient.balance.lean != 0.0).then(|| std::mem::replace(body, self.upright(body)))
    }

    /// The `controls`, once a fall, a spin-out or a timed boost has had its way with them.
    #[inline]
    fn overruled(&mut self, mut controls: Controls) -> Controls {
        let memory = &mut self.state.transient;
        if memory.effects.is_on() {
            if memory.effects.spin_left > 0.0 && memory.drift.is_on() {
                memory.end_drift();
                self.events.push(Event::DriftEnded {});
            }
            effects::overrule_controls(&mut memory.effects, self.model.tuning.dt, &mut controls, &mut self.events);
        }
        if memory.balance.has_fallen() { controls.released() } else { controls }
    }

    /// The stages of a vehicle that is not on a rail.
    #[inline(always)]
    fn step_freely(&mut self, body: &mut Body, controls: &Controls, world: &World) {
        let Self { model, contacts, pending, state, events, request } = self;

        // These stages decide which way is down.
        let memory = &mut state.transient;
        let gravity = hover::gravity_near_ground(model, state.mode, contacts, &memory.hover, world.gravity);
        adhesion::release_if_knocked(model, body, &mut memory.adhesion, contacts);
        adhesion::release_if_overloaded(model, body, gravity, &mut memory.adhesion, contacts);
        adhesion::attach_or_detach(model, contacts, memory.air_time, &mut memory.adhesion, body, events);
        let gravity = memory.adhesion.gravity(model, gravity);

        // These stages apply the forces.
        let mut tick = Tick::new(model, contacts, world, controls, state, body, gravity);
        jump::start_jump(&tick, &state.transient.hover, &mut state.transient.is_jumping, body, events);
        tick.start_velocity = body.velocity;
        central::apply_central_forces(&tick, &state.transient.adhesion, state.transient.zone_boost, body);
        if let Some(pull) = pending.pull.take() {
            body.gain(pull);
            tick.pulled_spin = pull.angular;
        }
        effects::shed_overspeed(&tick, controls.boost + state.transient.zone_boost > 0.0, body);
        let support = match state.mode {
            Mode::Wheels => step_on_wheels(&tick, state, body, events, request),
            Mode::Hover => step_on_thrusters(&tick, state, pending, body, events, request),
            Mode::Fly => step_on_wings(&tick, body),
        };
        if state.transient.effects.spin_left > 0.0 {
            spin_out(&tick, &mut state.transient, body, events);
        }
        request.skips_scenery = contacts.nearby.is_complete();
        if request.skips_scenery && floor::may_meet(&tick, body, body.velocity - support.passing_lift) {
            let stance = Stance::new(model, state, contacts, body, world.gravity);
            // Settling takes the passing lift back, so a ceiling must not take it too.
            body.velocity -= support.passing_lift;
            hull::collide_with_scenery(&tick, &stance, &mut state.transient.hull_contact, body, events);
            body.velocity += support.passing_lift;
        }
        let memory = &mut state.transient;
        hull::collide_with_road(&tick, &memory.adhesion, &mut memory.hull_contact, body, events);
        let is_supported = support.is_supported || memory.hull_contact.is_recent();

        // These stages make the velocities ready for the host.
        split::limit_speeds(tick.dt, body);
        if state.mode != Mode::Hover {
            pending.deferred_velocity = split::defer_on_wheels(&tick, memory, is_supported, body);
        }
        if tick.chassis.is_bike {
            balance::discount_getting_up(&tick, &state.wheels, memory);
        }
        landing::detect_landing(&tick, &state.wheels, &memory.hover, is_supported, &mut memory.air_time, events);
        if is_supported {
            memory.touchdown = Default::default();
        }
        pending.transport = transport::bend_round_magnet(&tick, body);
        if state.mode == Mode::Hover {
            pending.hover = Some(HoverMove { exact: ExactMove::of(body, tick.dt), bearing: support.bearing });
        }
        request.look_ahead = oncoming::look_ahead(&tick, body);
        request.meets_track_mesh = contacts.road(world.tracks).is_none() && !grinding::is_near_rail(&tick, body);
    }

    /// Lets the grinder move the vehicle, if that is on a rail or catches one. It says whether the grinder did.
    #[inline]
    fn step_on_rail(&mut self, body: &mut Body, controls: &Controls, world: &World) -> bool {
        if !self.model.settings.grinder && self.pending.rail.is_none() {
            return false;
        }
        let Self { model, pending, state, events, .. } = self;
        let can_grind = model.settings.grinder && state.mode != Mode::Fly;
        grinding::follow_game(pending.rail.as_ref(), can_grind, body, world.tracks, &mut state.grinder);
        pending.rail = grinding::ride_rail(model, controls, can_grind, world, &mut state.grinder, body, events);
        if pending.rail.is_none() {
            return false;
        }
        self.leave_ground();
        self.state.transient.is_jumping = controls.jump && !self.state.grinder.is_grinding();
        self.request.meets_track_mesh = false;
        self.request.skips_scenery = false;
        self.request.look_ahead = 0.0;
        true
    }

    /// Lets go of the ground and of any magnet, because a rail has the vehicle.
    fn leave_ground(&mut self) {
        let memory = &mut self.state.transient;
        if memory.adhesion.is_held() {
            self.events.push(Event::Detached {});
        }
        memory.adhesion = Default::default();
        memory.end_drift();
        memory.balance.time_fallen = 0.0;
        memory.effects.spin_left = 0.0;
        memory.parking = None;
        memory.air_time = 0.0;
        self.pending.transport = None;
        self.pending.deferred_velocity = Vec3::ZERO;
        self.state.wheels.unload();
        self.reset_hover();
    }

    /// Changes between wheels, thrusters and wings, and drops what the old mode remembered.
    #[inline]
    pub(super) fn change_mode(&mut self, controls: &Controls) {
        let mode = Mode::chosen(&self.model.settings, controls);
        if self.state.mode == mode {
            return;
        }
        self.state.mode = mode;
        self.state.transient.end_drift();
        self.state.transient.lunge = Default::default();
        self.state.transient.balance.time_fallen = 0.0;
        self.state.gearbox.traction = Gearbox::ENDLESS_TRACTION;
        self.state.transient.time_overturned = 0.0;
        self.state.transient.adhesion.landing_time = 0.0;
        // Rising onto the thrusters is the vehicle's own work, and not the ground's.
        self.state.transient.spring_credit = if mode == Mode::Hover { f32::MAX } else { 0.0 };
        self.state.wheels.unload();
        self.contacts.pose = None;
        self.contacts.wheels.lose_ground();
        self.reset_hover();
    }

    /// Finds the ground again, if the game has moved the body since the last tick.
    #[inline]
    fn sense_if_moved(&mut self, body: &Body, world: &World, dt: f32) {
        if self.contacts.is_for(body) {
            return;
        }
        let track_point = sense::follow_game(&self.contacts, body, world.tracks);
        if sense::is_teleported(&self.contacts, body) {
            self.reset();
        }
        self.state.transient.parking = None;
        self.contacts.nearby.clear();
        self.sense(body, track_point, world, dt);
    }

    /// Finds the ground at the body's pose, given its `track_point` on the stretch that it was on.
    #[inline]
    pub(super) fn sense(&mut self, body: &Body, track_point: Option<TrackPoint>, world: &World, dt: f32) {
        let sensor = Sensor::new(&self.model, &self.state, body, world, dt);
        sense::find_ground(&sensor, track_point, &mut self.contacts, &mut self.state.transient.hover);
    }
}

/// The stages of a vehicle that is on its wheels.
#[inline(always)]
fn step_on_wheels(
    tick: &Tick,
    state: &mut VehicleState,
    body: &mut Body,
    events: &mut Events,
    request: &mut Request,
) -> Support {
    let memory = &mut state.transient;

    // These stages help a vehicle that is not squarely on its wheels.
    jump::end_jump(tick, tick.axes.y_axis, &mut memory.is_jumping);
    if let Some(plane) = &tick.contacts.magnet {
        magnet_landing::assist_landing(tick, plane, memory.is_jumping, &mut memory.adhesion, body);
    } else {
        if !tick.contacts.on_ground && !memory.hull_contact.is_recent() {
            air::hold_to_vert(tick, memory.air_time, body);
            air::control_in_air(tick, &mut memory.touchdown, body);
            air::soften_landing(tick, body);
        }
        righting::right_itself(tick, &state.wheels, memory, body);
    }

    let inv_inertia = if tick.chassis.is_bike {
        balance::ride(tick, memory.hull_contact, &mut memory.balance, body, events)
    } else {
        tick.chassis.inv_inertia
    };

    // These stages work out what is asked of the wheels.
    let motion = Motion::of(body, &tick.axes);
    state.steer_tangent = steering::steer(tick, &motion, &mut memory.drift, events);
    let is_gliding = held_drift::is_held(tick, memory.drift);
    let mut speed = tick.contacts.ground_velocity.z - motion.linear.z;
    if is_gliding || memory.balance.is_in_wheelie {
        // The nose is far from the course, and the engine must not take that for a lower speed.
        speed = tick.along_ground(body.velocity, ground_normal(tick, body)).length().copysign(speed);
    }
    held_drift::charge(tick, speed, memory, events);
    let orders = WheelOrders {
        motion,
        steer_tangent: state.steer_tangent,
        is_drifting: memory.drift.is_on(),
        is_gliding,
        inv_inertia,
        barrier: &memory.barrier,
        drive: drivetrain::update_drivetrain(tick, speed, &mut state.gearbox, events),
        strain: parking::measure_strain(tick, body, &mut memory.parking),
    };

    // These stages apply the springs and the tyres.
    let slip = wheels::solve_wheels(tick, &orders, &mut state.wheels, body, request);
    parking::park_or_release(tick, body, slip, &mut memory.parking);
    if tick.dynamics.powertrain.has_curves > 0.0 {
        state.gearbox.traction = state.wheels.traction() / tick.dt;
    }

    // These stages hold the vehicle to its line and on its wheels.
    if is_gliding {
        held_drift::follow_arc(tick, memory.drift, body);
    }
    stability::apply_stability(tick, memory.drift, body);
    if tick.chassis.is_bike {
        lean::lean_into_force(tick, tick.to_local(body.velocity) - motion.linear, &mut memory.balance);
    }
    if (tick.chassis.never_topples || tick.chassis.is_bike) && !memory.balance.may_tip() {
        righting::stop_tipping(tick, &state.wheels, body);
    }
    if tick.contacts.is_over_host && slip.is_some() {
        let work = wheels::ground_work(tick, &state.wheels, motion, body);
        passivity::charge_for_springs(tick, work, &mut memory.spring_credit, body);
    }
    Support { is_supported: slip.is_some(), ..Support::default() }
}

/// The stages of a vehicle that is on its thrusters.
#[inline(never)]
fn step_on_thrusters(
    tick: &Tick,
    state: &mut VehicleState,
    pending: &mut Pending,
    body: &mut Body,
    events: &mut Events,
    request: &mut Request,
) -> Support {
    let memory = &mut state.transient;
    let up = memory.hover.up();
    jump::end_jump(tick, up, &mut memory.is_jumping);

    // Off a magnet, a craft turns with the road by its own effort. These stages work relative to that turn.
    let road_turn = hover::turn_with_road(tick);
    body.angular_velocity -= road_turn;
    let heading = attitude::measure_heading(tick, up, body);
    let mut survey = survey::Survey::default();
    survey::sample_path(tick, body, &mut memory.hover, &mut memory.scout, &mut survey);
    propel::apply_air_brakes(tick, body);
    let nose = propel::nose(tick, &memory.barrier, up);
    let speed = tick.along_ground(tick.start_velocity, up).dot(nose);
    let drive = drivetrain::update_drivetrain(tick, speed, &mut state.gearbox, events);
    propel::propel(tick, &memory.hover, nose, &drive, &mut memory.parking, body);
    attack::lunge(tick, up, &mut memory.lunge, body, events);
    let lean = attitude::lean(tick, &memory.adhesion, &mut memory.hover, &mut memory.touchdown, body);
    let before_lift = body.velocity;
    let is_lifted = thrust::solve(tick, memory, lean, &mut state.thrusters, body, request);
    let bearing = attitude::steer(tick, heading, &mut memory.hover, body);
    let own_spin = body.angular_velocity;
    body.angular_velocity += road_turn;

    // These stages keep the hull off the ground.
    let room = cushion::room_needed(tick, &memory.hover, body);
    survey::sample_under_hull(tick, body, up, room, &mut survey);
    let is_cushioned = cushion::cushion_fall(tick, &survey, &memory.hover, memory.is_jumping, body);
    let is_supported = is_lifted || is_cushioned;
    passivity::charge_for_lift(tick, body.velocity - before_lift, up, &mut memory.spring_credit, body);
    pending.deferred_velocity = split::defer_on_thrusters(tick, memory, is_supported, body);
    let passing_lift = cushion::lift_clear(tick, &survey, &memory.hover, body);
    pending.deferred_velocity -= passing_lift;
    memory.spring_credit += tick.gravity.dot(passing_lift) * tick.dt;

    // These stages note what the next tick needs to know.
    thrust::predict_heights(tick, &memory.hover, body.velocity, own_spin, &mut state.thrusters);
    survey::learn_ground(tick, &survey, body, &mut memory.hover);
    Support { is_supported, bearing, passing_lift }
}

/// The stage of a vehicle that is spinning out, on whatever it moves.
#[cold]
fn spin_out(tick: &Tick, memory: &mut Transient, body: &mut Body, events: &mut Events) {
    let up = if tick.mode == Mode::Hover { memory.hover.up() } else { ground_normal(tick, body) };
    effects::spin(tick, up, &mut memory.effects, body, events);
    memory.hover.yaw_error = 0.0;
}

/// The stages of a vehicle that is on its wings.
fn step_on_wings(tick: &Tick, body: &mut Body) -> Support {
    wings::fly(tick, body);
    Support::default()
}
