//! A vehicle's settings as the plain numbers that lanes read. All forces are per unit of mass.

use glam::{Vec3, Vec3Swizzles};

use super::lanes::{Lanes, Lanewise, lanewise};
use crate::STANDARD_GRAVITY;
use crate::math::Vector;
use crate::math::decayed_share;
use crate::race::reflex::VehicleResponse;
use crate::vehicle::laws::slide::{DriftState, Slide};
use crate::vehicle::laws::spring::Gains;
use crate::vehicle::laws::steering::Rack;
use crate::vehicle::laws::tyre::{Planar, WarmStart};
use crate::vehicle::{HANGING, LANDING_DECELERATION, Vehicle};

/// A car leaves the lanes before its hull is this near to the road, in metres.
const CLEARANCE: f32 = 0.01;

lanewise! { impl
    Gains { stiffness, damping, dt }
    Planar { side, along }
    DriftState { direction, release_time }
    WarmStart { load, traction }
    Rack { wheelbase, cornering, slip, lock, turn_rate }
    Slide { angle, speed, grace, best_slip, drift, slip_limit, stability }
    VehicleResponse { front_slip, understeer, lag, friction, downforce, mass, brakes, helm_grip }
}

lanewise! {
    /// What belongs to the whole vehicle.
    struct BodyModel<R> {
        inv_inertia: Vector<R>,
        drag: R,
        boost: R,
        /// The speed at which to take back each metre of a parked vehicle's strain.
        parking_rate: R,
        has_magnet: R,
        magnet_gravity: R,
        dip_load: R,
        /// The pull of any other road, in place of gravity, or 0.
        ground_gravity: R,
        engine: Engine<R>,
        rolling_friction: R,
        /// The z of the point that does not slip in a slow turn.
        pivot: R,
        rack: Rack<R>,
        slide: Slide<R>,
        helm: Helm<R>,
        response: VehicleResponse<R>,
        extents: Extents<R>,
    }

    /// What drives the vehicle and stops it. The last three are the impulses of one tick.
    struct Engine<R> {
        /// Whether the engine has gears or a curve, which are worked lane by lane.
        is_geared: R,
        force: R,
        power: R,
        per_newton: R,
        reverse_speed: R,
        braking: R,
        brake: R,
        handbrake: R,
    }

    /// What only a hovercraft has.
    struct Helm<R> {
        /// The share of a slide that one tick takes, at full grip.
        gone: R,
        response: R,
        lean: R,
        hold: R,
        tilt: Gains<R>,
        heading: Gains<R>,
        /// Where the thrusters' shares balance.
        balance: Vector<R>,
    }

    /// The room that a vehicle needs to ride in the lanes.
    struct Extents<R> {
        /// The box round the hull's core, and the room to keep under that.
        centre: Vector<R>,
        half: Vector<R>,
        margin: R,
        /// The deceleration that must be enough to stop the hull short of the road.
        cushion: R,
        /// How far any part of the vehicle reaches, across and along.
        reach: Planar<R>,
        /// How far its wheels or thrusters reach, across and along.
        stance: Planar<R>,
        ride_height: R,
        /// How far above its ride height the vehicle may be, off a magnet.
        droop: R,
        /// How far above its ride height the vehicle may be, on a magnet.
        hanging: R,
    }

    /// One wheel or thruster. Its parts of the drive and the brakes are shares of the whole.
    struct Support<R> {
        anchor: Vector<R>,
        /// The anchor's height at rest, and how far above and below that it works.
        rest: R,
        droop: R,
        travel: R,
        share: R,
        spring: Gains<R>,
        bar: R,
        steer: R,
        drive: R,
        brake: R,
        handbrake: R,
        friction: R,
        /// The tyre's compliance for each m/s, rolling forwards.
        forwards: R,
        /// The tyre's compliance for each m/s, rolling backwards.
        backwards: R,
        /// Whether its grip follows a curve, which is read lane by lane.
        has_curve: R,
    }
}

/// All that the lanes read of a vehicle.
#[derive(Clone, Default, PartialEq)]
pub(super) struct LaneModel<R> {
    pub body: BodyModel<R>,
    pub supports: Vec<Support<R>>,
}

impl<R: Lanes> LaneModel<R> {
    pub fn has(&self, lane: usize, one: &LaneModel<f32>) -> bool {
        let supports = self.supports.iter().map(|support| support.lane(lane));
        self.body.lane(lane) == one.body && supports.eq(one.supports.iter().copied())
    }

    pub fn set_lane(&mut self, lane: usize, one: &LaneModel<f32>) {
        self.body.set_lane(lane, &one.body);
        self.supports.resize(one.supports.len(), Support::default());
        for (support, one) in self.supports.iter_mut().zip(&one.supports) {
            support.set_lane(lane, one);
        }
    }
}

impl LaneModel<f32> {
    /// The model of a vehicle which has been tuned to the length of a tick.
    pub fn of(vehicle: &Vehicle) -> Self {
        let settings = vehicle.settings();
        let chassis = vehicle.chassis();
        let tuning = &vehicle.model().tuning;
        let supports = if vehicle.is_hovering() { thrusters(vehicle) } else { wheels(vehicle) };
        let engine = &settings.engine;
        let per_newton = tuning.dt / settings.mass;
        let body = BodyModel {
            inv_inertia: Vector::splat(chassis.inv_inertia),
            drag: chassis.drag,
            boost: settings.boost_force / settings.mass,
            parking_rate: tuning.parking_rate,
            has_magnet: settings.magnet.enabled.into(),
            magnet_gravity: settings.magnet.gravity,
            dip_load: settings.magnet.dip_load,
            ground_gravity: if vehicle.is_hovering() { settings.hover.ground_gravity } else { 0.0 },
            engine: Engine {
                is_geared: (!settings.gears.ratios.is_empty() || !engine.curve.0.is_empty()).into(),
                force: engine.force,
                power: engine.power,
                per_newton,
                reverse_speed: engine.reverse_speed,
                braking: engine.braking * per_newton,
                brake: settings.brakes.force * per_newton,
                handbrake: settings.brakes.handbrake * per_newton,
            },
            rolling_friction: settings.tyres.rolling_friction,
            pivot: chassis.pivot,
            rack: chassis.rack,
            slide: tuning.slide,
            helm: Helm {
                gone: decayed_share(settings.helm.grip.max(1e-3) * tuning.dt),
                response: tuning.hover.response,
                lean: settings.helm.lean,
                hold: settings.helm.hold * tuning.dt,
                tilt: tuning.hover.tilt,
                heading: tuning.hover.heading,
                balance: Vector::splat(chassis.thrusters.balance),
            },
            response: VehicleResponse::of(vehicle),
            extents: extents(vehicle, &supports),
        };
        Self { body, supports }
    }
}

fn wheels(vehicle: &Vehicle) -> Vec<Support<f32>> {
    let settings = vehicle.settings();
    let dt = vehicle.model().tuning.dt;
    let wheels = settings.wheels.iter().zip(&vehicle.chassis().wheels);
    let supports = wheels.map(|(wheel, mount)| {
        let stiffness = settings.tyres.stiffness * mount.share * STANDARD_GRAVITY * dt;
        let [forwards, backwards] =
            [mount.forward_stiffness, mount.reverse_stiffness].map(|scale| (scale * stiffness).max(1e-9).recip());
        Support {
            anchor: Vector::splat(mount.anchor),
            rest: wheel.radius,
            droop: wheel.droop,
            travel: wheel.travel,
            share: mount.share,
            spring: wheel.spring.gains(dt),
            bar: mount.anti_roll,
            steer: wheel.steer,
            drive: mount.drive,
            brake: mount.brake,
            handbrake: mount.handbrake,
            friction: settings.tyres.friction * wheel.grip,
            forwards,
            backwards,
            has_curve: (!wheel.slip_grip.0.is_empty()).into(),
        }
    });
    supports.collect()
}

fn thrusters(vehicle: &Vehicle) -> Vec<Support<f32>> {
    let hover = &vehicle.settings().hover;
    // Higher than half the range of its own gravity, the world's begins to act.
    let droop = hover.reach.min(if hover.ground_gravity > 0.0 { 0.5 * hover.ground_range } else { f32::MAX });
    let of_all = Support { droop, spring: vehicle.model().tuning.hover.lift, ..Support::default() };
    let mounts = vehicle.chassis().thrusters.mounts.iter();
    mounts
        .map(|mount| Support {
            anchor: Vector::splat(mount.anchor),
            rest: mount.rest_height,
            share: mount.share,
            ..of_all
        })
        .collect()
}

fn extents(vehicle: &Vehicle, supports: &[Support<f32>]) -> Extents<f32> {
    let hull = &vehicle.chassis().hull;
    let hovers = vehicle.is_hovering();
    let stance =
        supports.iter().map(|support| Vec3::from(support.anchor).xz().abs()).fold(Default::default(), glam::Vec2::max);
    let reach = stance.max((hull.centre.abs() + hull.half + hull.rounding).xz());
    let droop = supports.iter().map(|support| support.droop).fold(f32::MAX, f32::min);
    Extents {
        centre: Vector::splat(hull.centre),
        half: Vector::splat(hull.half),
        margin: hull.rounding + if hovers { vehicle.chassis().thrusters.margin } else { CLEARANCE },
        cushion: if hovers { vehicle.settings().hover.cushion } else { LANDING_DECELERATION },
        reach: Planar { side: reach.x, along: reach.y },
        stance: Planar { side: stance.x, along: stance.y },
        ride_height: vehicle.ride_height(),
        droop,
        hanging: if hovers { droop } else { HANGING },
    }
}
