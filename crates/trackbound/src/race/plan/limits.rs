//! What a vehicle can do, as a plan needs to know it, and the speed that this allows at one point of a road.

use glam::DVec3;

use super::lane::LanePoint;
use crate::STANDARD_GRAVITY;
use crate::vehicle::laws::axle::FrontAxle;
use crate::vehicle::{Chassis, Vehicle};

/// A driver who keeps to a lane uses this share of the tyres' grip. The rest is for corrections.
pub(super) const LANE_EFFORT: f32 = 0.85;
/// The best driver uses this share of the tyres' grip.
pub(super) const BEST_EFFORT: f32 = 0.88;
/// The fastest speed in a plan, in m/s.
pub(crate) const FASTEST: f64 = 1000.0;
/// The slowest speed in the plan of a vehicle of full [scale](Vehicle::scale), in m/s.
const SLOWEST: f64 = 3.0;
/// A driver who keeps to a lane uses this share of the brakes.
const LANE_BRAKING: f64 = 0.7;
/// A driver who keeps to a lane uses this share of a hovercraft's steering.
const HOVER_STEERING_SHARE: f64 = 0.8;
/// A driver who races counts on this share of what an air brake adds to the cornering.
const AIR_BRAKE_SHARE: f32 = 0.5;
/// The slip angle that all of a hovercraft's steering would take, in radians.
const HOVER_SLIP_ANGLE: f32 = 0.4;
/// A vehicle leans, and tips at this share of what would tip it if it did not.
const TIPPING_SHARE: f32 = 0.8;
/// For each m/s² that cornering is short of tipping a vehicle, it may brake by this many.
const TIPPING_TRADE: f64 = 1.5;
/// The room left between the hull and an edge at full scale, in metres.
const EDGE_MARGIN: f64 = 1.0;
/// A vehicle that races by drifting runs wide as it lets go, and leaves this many metres instead.
const DRIFTING_MARGIN: f64 = 1.7;
/// How far off its lane a vehicle of full scale may be and still hold a twisted road, in metres.
const LANE_ERROR: f64 = 1.0;

/// All that a plan needs to know of a vehicle. Vehicles with equal limits can share one.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Limits {
    /// The vehicle's [scale](Vehicle::scale).
    pub scale: f64,
    pub half_width: f64,
    /// The room to leave between the hull and an edge at full scale, in metres.
    edge_margin: f64,
    pub half_length: f64,
    /// How far the last trailer reaches behind the vehicle's middle, in metres, or 0.
    pub towed_length: f64,
    pub ride_height: f64,
    /// The distance from the steered wheels to the others, in metres. It is 0 for a hovercraft.
    wheelbase: f64,
    /// The sideways acceleration at which the vehicle slides, as a multiple of the load.
    friction: f64,
    /// The sideways acceleration at which the vehicle tips, as a multiple of the load.
    tipping: f64,
    /// The load that speed adds, over its square, in 1/m.
    downforce: f64,
    /// The deceleration from drag, over the speed squared, in 1/m.
    pub drag: f64,
    /// The most sideways acceleration that the steering gives, in m/s².
    cornering: f64,
    /// The most deceleration that the brakes give, in m/s².
    braking: f64,
    pub gravity: DVec3,
    /// The pull of the vehicle's magnet, if it has one, in m/s².
    pub magnet: Option<f64>,
    pub hover: Option<HoverLimits>,
    /// Whether the vehicle slows so as not to be thrown by a crest.
    pub slows_for_crests: bool,
}

/// The limits that only a hovercraft has.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct HoverLimits {
    /// The pull towards any road, if the craft has that, in m/s².
    pub ground_gravity: Option<f64>,
    /// The fastest that the craft can turn, in radians a second.
    turn_rate: f64,
    /// How hard a dive presses the craft down, as a multiple of its weight.
    pub dive: f64,
}

impl Limits {
    /// The limits of a `vehicle` under some `gravity`. A driver who `races` also counts on air brakes.
    pub fn new(vehicle: &Vehicle, gravity: DVec3, races: bool) -> Self {
        let settings = vehicle.settings();
        let &Chassis { tipping, downforce, drag, .. } = vehicle.chassis();
        let grip = settings.wheels.iter().map(|wheel| wheel.grip).fold(f32::MAX, f32::min);
        let size = settings.hull_shape().size().as_dvec3();
        let on_wheels = Self {
            scale: vehicle.scale().into(),
            edge_margin: if races && !settings.drift.tiers.0.is_empty() { DRIFTING_MARGIN } else { EDGE_MARGIN },
            half_width: 0.5 * size.x,
            half_length: 0.5 * size.z,
            towed_length: settings.towed_length().into(),
            ride_height: vehicle.ride_height().into(),
            wheelbase: vehicle.chassis().rack.wheelbase.into(),
            friction: (settings.tyres.friction * grip).into(),
            tipping: (TIPPING_SHARE * tipping).into(),
            downforce: downforce.into(),
            drag: drag.into(),
            cornering: settings.steering.cornering.into(),
            braking: (vehicle.whole_brakes() / vehicle.whole_mass()).into(),
            gravity,
            magnet: settings.magnet.enabled.then_some(settings.magnet.gravity.into()),
            hover: None,
            slows_for_crests: true,
        };
        if !vehicle.is_hovering() {
            return on_wheels;
        }
        let helm = &settings.helm;
        let pull = settings.hover.ground_gravity;
        let cornering =
            settings.steering.cornering + if races { AIR_BRAKE_SHARE * helm.air_brake_cornering } else { 0.0 };
        let hover = HoverLimits {
            ground_gravity: (pull > 0.0).then_some(pull.into()),
            turn_rate: helm.turn_rate.min(helm.grip * HOVER_SLIP_ANGLE).into(),
            dive: helm.dive.into(),
        };
        Self {
            friction: (cornering / STANDARD_GRAVITY).into(),
            tipping: f32::MAX.into(),
            wheelbase: 0.0,
            cornering: cornering.into(),
            hover: Some(hover),
            ..on_wheels
        }
    }

    /// The least distance of the vehicle's middle from an edge, in metres.
    pub fn margin(&self) -> f64 {
        self.half_width + self.edge_margin * self.scale
    }

    /// The square of the slowest speed in a plan.
    pub fn least_square(&self) -> f64 {
        SLOWEST * SLOWEST * self.scale
    }

    /// What a driver who makes an `effort` may use of these limits.
    pub(super) fn allowance(&self, effort: f32) -> Allowance {
        // Grip that the game has added raises none of the other limits.
        let own_effort = f64::from(effort.min(BEST_EFFORT));
        let against_lane = own_effort / f64::from(LANE_EFFORT);
        let steering = if self.hover.is_some() { HOVER_STEERING_SHARE * against_lane } else { against_lane.min(1.0) };
        Allowance {
            friction: (f64::from(effort) * self.friction).min(own_effort * self.tipping),
            tipping: own_effort * self.tipping,
            cornering: steering * self.cornering,
            turn_rate: self.hover.map_or(f64::INFINITY, |hover| steering * hover.turn_rate),
            braking: own_effort * self.braking,
            least_square: self.least_square(),
        }
    }

    /// The sideways acceleration at which the vehicle slides or tips with its grip scaled, as a multiple of the load.
    pub fn whole_friction(&self, grip_scale: f32) -> f64 {
        (self.friction * f64::from(grip_scale)).min(self.tipping)
    }

    /// What holds the vehicle to the road at one point.
    pub(super) fn traction_at(&self, point: &LanePoint) -> Traction {
        let ground_gravity = self.hover.and_then(|hover| hover.ground_gravity);
        let (gravity, dip) = match self.magnet.filter(|_| point.conditions.magnet) {
            Some(pull) => (point.frame.up * -pull, 0.0),
            None => (ground_gravity.map_or(self.gravity, |pull| point.frame.up * -pull), point.dip),
        };
        let dip = if self.slows_for_crests { dip } else { dip.max(0.0) };
        let grip = point.conditions.grip;
        // Wheels that are steered far push partly backwards, and run on a wider circle.
        let for_steering = (self.wheelbase * point.turn).powi(2).min(1.0) * point.turn.abs();
        Traction {
            load: BySpeed::new(-gravity.dot(point.frame.up), dip + self.downforce).times(grip),
            need: BySpeed::new(-gravity.dot(point.frame.right), point.turn),
            stray: (LANE_ERROR * self.scale * point.twist_squared + for_steering) as f32,
            downhill: gravity.dot(point.frame.forward) as f32,
        }
    }
}

/// The part of a vehicle's [`Limits`] that a driver uses.
pub(super) struct Allowance {
    /// The sideways acceleration, as a multiple of the load.
    friction: f64,
    /// The sideways acceleration that the stance may be asked for, as a multiple of the load.
    tipping: f64,
    /// The sideways acceleration that the steering may be asked for, in m/s².
    cornering: f64,
    /// The rate of turn, in radians a second.
    turn_rate: f64,
    /// The deceleration that the brakes may be asked for, before the reserve that all braking keeps, in m/s².
    braking: f64,
    least_square: f64,
}

/// An acceleration that grows with the speed squared.
#[derive(Clone, Copy, Debug)]
pub(super) struct BySpeed {
    /// The acceleration at rest, in m/s².
    pub steady: f32,
    /// What speed adds, over its square, in 1/m.
    pub per_square: f32,
}

impl BySpeed {
    fn new(steady: f64, per_square: f64) -> Self {
        Self { steady: steady as f32, per_square: per_square as f32 }
    }

    fn times(self, factor: f32) -> Self {
        Self { steady: self.steady * factor, per_square: self.per_square * factor }
    }

    /// The acceleration when the speed squared is `square`, in m/s².
    pub fn at(self, square: f64) -> f64 {
        f64::from(self.steady) + f64::from(self.per_square) * square
    }
}

/// The grip that a vehicle has at one point, and the grip that it needs there.
#[derive(Clone, Copy, Debug)]
pub(super) struct Traction {
    /// The load on the tyres, times the road's own grip.
    load: BySpeed,
    /// The acceleration to the right that holding the line takes.
    pub need: BySpeed,
    /// What more the steering and being off the line may take, either way, over the speed squared, in 1/m.
    stray: f32,
    /// The part of gravity that is along the road, in m/s².
    pub downhill: f32,
}

impl Traction {
    /// The greatest speed squared at which the grip meets the need. A crest is the case where the grip falls to 0.
    pub fn fastest(&self, allowance: &Allowance) -> f64 {
        let grip = self.load.times(allowance.friction as f32);
        let limit = |sign: f32| {
            let spare = grip.steady - sign * self.need.steady;
            let loss = sign * self.need.per_square + self.stray - grip.per_square;
            if loss > 0.0 { f64::from(spare / loss) } else { f64::INFINITY }
        };
        let bend = f64::from(self.need.per_square.abs());
        let steered = (allowance.cornering / bend).min((allowance.turn_rate / bend).powi(2));
        // Unlike `clamp`, this turns a NaN into the slowest speed.
        let square = limit(1.0).min(limit(-1.0)).min(steered).max(allowance.least_square);
        square.min(FASTEST * FASTEST)
    }

    /// The acceleration that cornering leaves of some `friction`, when the speed squared is `square`.
    fn spare(&self, square: f64, friction: f64) -> f64 {
        let grip = (friction * self.load.at(square)).max(0.0);
        (grip * grip - self.need.at(square).powi(2)).max(0.0).sqrt()
    }

    /// The acceleration that cornering leaves a vehicle with some `friction` and a `front` axle, to gain speed with.
    pub fn spare_to_drive(&self, square: f64, friction: f64, front: &FrontAxle<f32>) -> f32 {
        front.spare(friction as f32, (friction * self.load.at(square)).max(0.0) as f32, self.need.at(square) as f32)
    }

    /// The deceleration that is left over from cornering and from the slope.
    pub fn slowing(&self, square: f64, allowance: &Allowance) -> f64 {
        let reserve = LANE_BRAKING / f64::from(LANE_EFFORT);
        // Braking throws the weight onto a corner of the stance, which then tips sooner.
        let before_tipping =
            TIPPING_TRADE * (allowance.tipping * self.load.at(square) - self.need.at(square).abs()).max(0.0);
        reserve * self.spare(square, allowance.friction).min(allowance.braking).min(before_tipping)
            - f64::from(self.downhill)
    }

    /// The greatest speed squared at which cornering leaves enough grip to keep from gaining speed downhill.
    pub fn fastest_steady(&self, allowance: &Allowance) -> f64 {
        /// The search halves its range so many times.
        const HALVINGS: usize = 12;

        let fastest = self.fastest(allowance);
        if self.downhill <= 0.0 || self.slowing(fastest, allowance) >= 0.0 || self.slowing(0.0, allowance) < 0.0 {
            return fastest;
        }
        let mut range = [allowance.least_square, fastest];
        for _ in 0..HALVINGS {
            let square = (range[0] * range[1]).sqrt();
            range[usize::from(self.slowing(square, allowance) < 0.0)] = square;
        }
        range[0]
    }
}
