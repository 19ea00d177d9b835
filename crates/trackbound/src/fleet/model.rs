//! A vehicle's settings as the plain numbers that lanes read. All forces are per unit of mass.

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::lanes::Lanes;
use crate::math::{Lanewise, Planar, Vector, lanewise};
use crate::race::reflex::VehicleResponse;
use crate::vehicle::kernel::Dynamics;
use crate::vehicle::kernel::wheel::WheelModel;
use crate::vehicle::laws::spring::Gains;
use crate::vehicle::{HANGING, LANDING_DECELERATION, Vehicle};

/// A car leaves the lanes before its hull is this near to the road, in metres.
const CLEARANCE: f32 = 0.01;

lanewise! {
    /// What belongs to the whole vehicle.
    pub(super) struct BodyModel<R> {
        dynamics: Dynamics<R>,
        has_magnet: R,
        magnet_gravity: R,
        dip_load: R,
        /// Whether a blow can knock the vehicle off a magnet.
        can_be_knocked_off: R,
        /// The pull of any other road, in place of gravity, or 0.
        ground_gravity: R,
        /// Whether any wheel has an anti-roll bar.
        has_bars: R,
        response: VehicleResponse<R>,
        extents: Extents<R>,
    }

    /// The room that a vehicle needs to ride in the lanes. Lengths are in metres.
    pub(super) struct Extents<R> {
        /// The middle of the box round the hull's core.
        centre: Vector<R>,
        /// Half the size of that box.
        half: Vector<R>,
        /// How far the hull stands out from its core.
        rounding: R,
        /// The room to keep under the hull.
        clearance: R,
        /// Whether the hull is the whole box, and keeps the wheels or thrusters inside a barrier.
        can_scrape: R,
        /// How far under the hull a barrier still stops the vehicle, as it does the cushion of a hovercraft.
        skirt: R,
        /// The deceleration that must be enough to stop the hull short of the road, in m/s².
        cushion: R,
        /// How far any part of the vehicle reaches, across and along.
        reach: Planar<R>,
        /// How far its wheels or thrusters reach, across and along.
        stance: Planar<R>,
        ride_height: R,
        /// How far above its ride height a wheel or a thruster may be on a magnet. A thruster may be no higher anywhere.
        hanging: R,
        /// How far above its ride height a wheel is, once the ground no longer matters to it.
        aloft: R,
    }

    /// One wheel or thruster.
    pub(super) struct Support<R> {
        anchor: Vector<R>,
        /// The anchor's height at rest, in metres.
        rest: R,
        /// A thruster has only a share and a droop.
        wheel: WheelModel<R>,
        spring: Gains<R>,
        /// The stiffness of the anti-roll bar.
        bar: R,
        /// Whether the tyre's grip follows a curve, which is read lane by lane.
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
        let supports = if vehicle.is_hovering() { thrusters(vehicle) } else { wheels(vehicle) };
        let body = BodyModel {
            dynamics: vehicle.model().tuning.dynamics,
            has_magnet: settings.magnet.enabled.into(),
            magnet_gravity: settings.magnet.gravity,
            dip_load: settings.magnet.dip_load,
            can_be_knocked_off: (settings.magnet.knock_off > 0.0).into(),
            ground_gravity: if vehicle.is_hovering() { settings.hover.ground_gravity } else { 0.0 },
            has_bars: vehicle.chassis().has_anti_roll.into(),
            response: VehicleResponse::of(vehicle),
            extents: extents(vehicle, &supports),
        };
        Self { body, supports }
    }
}

fn wheels(vehicle: &Vehicle) -> Vec<Support<f32>> {
    let settings = vehicle.settings();
    let wheels = settings.wheels.iter().zip(&vehicle.chassis().wheels);
    let supports = wheels.map(|(wheel, mount)| Support {
        anchor: mount.anchor.into(),
        rest: wheel.radius,
        wheel: mount.model(wheel, &settings.tyres),
        spring: wheel.spring.gains(vehicle.model().tuning.dt),
        bar: mount.anti_roll,
        has_curve: (!wheel.slip_grip.0.is_empty()).into(),
    });
    supports.collect()
}

fn thrusters(vehicle: &Vehicle) -> Vec<Support<f32>> {
    let hover = &vehicle.settings().hover;
    // Higher than half the range of its own gravity, the world's begins to act.
    let droop = hover.reach.min(if hover.ground_gravity > 0.0 { 0.5 * hover.ground_range } else { f32::MAX });
    let supports = vehicle.chassis().thrusters.mounts.iter().map(|mount| Support {
        anchor: mount.anchor.into(),
        rest: mount.rest_height,
        wheel: WheelModel { droop, share: mount.share, ..WheelModel::default() },
        ..Support::default()
    });
    supports.collect()
}

fn extents(vehicle: &Vehicle, supports: &[Support<f32>]) -> Extents<f32> {
    let settings = vehicle.settings();
    let hull = &vehicle.chassis().hull;
    let hovers = vehicle.is_hovering();
    let anchors = || supports.iter().map(|support| Vec3::from(support.anchor).xz());
    let stance = anchors().map(Vec2::abs).fold(Vec2::ZERO, Vec2::max);
    let outline = (hull.half + hull.rounding).xz();
    let reach = stance.max(hull.centre.xz().abs() + outline);
    let is_under_hull = |anchor: Vec2| (anchor - hull.centre.xz()).abs().cmple(outline).all();
    let droops = || supports.iter().map(|support| support.wheel.droop);
    Extents {
        centre: hull.centre.into(),
        half: hull.half.into(),
        rounding: hull.rounding,
        clearance: if hovers { vehicle.chassis().thrusters.margin } else { CLEARANCE },
        can_scrape: (hull.corners.is_empty() && anchors().all(is_under_hull)).into(),
        skirt: if hovers { settings.hover.height } else { 0.0 },
        cushion: if hovers { settings.hover.cushion } else { LANDING_DECELERATION },
        reach: Planar { side: reach.x, along: reach.y },
        stance: Planar { side: stance.x, along: stance.y },
        ride_height: vehicle.ride_height(),
        hanging: if hovers { droops().fold(f32::MAX, f32::min) } else { HANGING },
        aloft: droops().fold(settings.air.assist_range, f32::max),
    }
}
