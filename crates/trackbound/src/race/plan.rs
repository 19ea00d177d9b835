//! How fast a vehicle can take each part of a track.

use std::sync::Arc;

use glam::{DVec3, Vec3};

use super::lane::{Lane, LanePoint};
use super::line::racing_line;
use super::reflex::Waypoint;
use crate::STANDARD_GRAVITY;
use crate::track::{Kind, Track, TrackId};
use crate::vehicle::standing::nearest_ground;
use crate::vehicle::{Chassis, Hit, Vehicle, World};

/// The plan's points are at most this far apart, in metres.
const SPACING: f64 = 2.0;
/// The share of the tyres' grip that a plan uses. The rest is for corrections.
const GRIP_SHARE: ShareByStyle = ShareByStyle { in_lane: 0.85, least_skill: 0.55, most_skill: 0.88 };
/// The share of the brakes that a plan uses. The rest is for corrections.
const BRAKING_SHARE: ShareByStyle = ShareByStyle { in_lane: 0.7, least_skill: 0.45, most_skill: 0.75 };
/// The share of the room beside its lane that a plan's line uses.
const ROAD_SHARE: ShareByStyle = ShareByStyle { in_lane: 0.0, least_skill: 0.4, most_skill: 1.0 };
/// The share of a hovercraft's steering that a plan uses in a lane.
const HOVER_STEERING_SHARE: f64 = 0.8;
/// The slip angle that all of a hovercraft's steering would take, in radians.
const HOVER_SLIP_ANGLE: f32 = 0.4;
/// The slowest speed in a plan, in m/s.
const SLOWEST: f64 = 3.0;
/// The fastest speed in a plan, in m/s.
const FASTEST: f64 = 1000.0;
/// A vehicle leans, and tips at this share of what would tip it if it did not.
const TIPPING_SHARE: f32 = 0.8;
/// The room left between the hull and an edge, in metres.
const EDGE_MARGIN: f64 = 1.0;
/// How far off its lane a vehicle may be and still hold a twisted road, in metres.
const LANE_ERROR: f64 = 1.0;

/// A share of something that a plan uses, which goes by the driver's [`Style`].
#[derive(Clone, Copy)]
struct ShareByStyle {
    in_lane: f64,
    /// The share on the racing line, at a skill of 0.
    least_skill: f64,
    /// The share on the racing line, at a skill of 1.
    most_skill: f64,
}

impl ShareByStyle {
    /// The share on the racing line at a `skill`, or in a lane if there is none.
    fn at(self, skill: Option<f64>) -> f64 {
        match skill {
            Some(skill) => self.least_skill + (self.most_skill - self.least_skill) * skill,
            None => self.in_lane,
        }
    }
}

/// The line that the automatic driver takes, and how hard it drives.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Style {
    /// The driver keeps this many metres right of the centre line, where there is room.
    Lane(f64),
    /// The driver takes the racing line, with a skill from 0 to 1. More skill uses more of the road, the grip and the
    /// brakes.
    #[doc(alias = "racing line", alias = "difficulty")]
    Racing(f32),
}

/// All that a plan depends on. Vehicles with equal limits can share one.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Limits {
    track: TrackId,
    /// For a guide in a world that has ground, the layers that the real ground is in.
    ground_layers: Option<u32>,
    lane: Lane,
    /// The share of the room beside its lane that the plan uses.
    road_share: f64,
    /// The share of the tyres' grip that the plan uses.
    grip_share: f64,
    /// The share of the brakes that the plan uses.
    braking_share: f64,
    /// The sideways acceleration at which the vehicle slides or tips, as a multiple of the load.
    friction: f64,
    /// The load that speed adds, over its square, in 1/m.
    downforce: f64,
    /// The most sideways acceleration that the steering gives, in m/s².
    cornering: f64,
    /// The most deceleration that the brakes give, in m/s².
    braking: f64,
    gravity: DVec3,
    /// The pull of the vehicle's magnet, if it has one, in m/s².
    magnet: Option<f64>,
    /// A hovercraft's pull towards any road, if it has that, in m/s².
    ground_gravity: Option<f64>,
    /// The fastest that a hovercraft can turn, in radians a second. It is infinite on wheels.
    turn_rate: f64,
    /// Whether the vehicle slows so as not to be thrown by a crest.
    slows_for_crests: bool,
}

impl Limits {
    fn new(world: &World, track: TrackId, vehicle: &Vehicle, style: Style) -> Self {
        let (offset, skill) = match style {
            Style::Lane(offset) => (if offset.is_finite() { offset } else { 0.0 }, None),
            Style::Racing(skill) => (0.0, Some(if skill > 0.0 { f64::from(skill.min(1.0)) } else { 0.0 })),
        };
        let settings = vehicle.settings();
        let &Chassis { tipping, downforce, .. } = vehicle.chassis();
        let grip = settings.wheels.iter().map(|wheel| wheel.grip).fold(f32::MAX, f32::min);
        let is_guide = world.tracks.get(track).is_some_and(|track| track.kind() == Kind::Guide);
        let on_wheels = Self {
            track,
            ground_layers: (is_guide && world.surroundings.has_ground()).then_some(settings.ground_layers),
            lane: Lane { offset, margin: f64::from(0.5 * settings.hull_shape().size().x) + EDGE_MARGIN },
            road_share: ROAD_SHARE.at(skill),
            grip_share: GRIP_SHARE.at(skill),
            braking_share: BRAKING_SHARE.at(skill),
            friction: (settings.tyres.friction * grip).min(TIPPING_SHARE * tipping).into(),
            downforce: downforce.into(),
            cornering: settings.steering.cornering.into(),
            braking: (vehicle.whole_brakes() / vehicle.whole_mass()).into(),
            gravity: world.gravity.as_dvec3(),
            magnet: settings.magnet.enabled.then_some(settings.magnet.gravity.into()),
            ground_gravity: None,
            turn_rate: f64::INFINITY,
            slows_for_crests: true,
        };
        if !vehicle.is_hovering() {
            return on_wheels;
        }
        let helm_share = HOVER_STEERING_SHARE * on_wheels.grip_share / GRIP_SHARE.in_lane;
        let helm = &settings.helm;
        let pull = settings.hover.ground_gravity;
        Self {
            friction: f64::from(settings.steering.cornering / STANDARD_GRAVITY),
            cornering: helm_share * on_wheels.cornering,
            ground_gravity: (pull > 0.0).then_some(pull.into()),
            turn_rate: helm_share * f64::from(helm.turn_rate.min(helm.grip * HOVER_SLIP_ANGLE)),
            ..on_wheels
        }
    }

    /// The line that the vehicle follows, at `count` even steps from end to end. On a guide, that lies on the real ground.
    fn points(&self, world: &World, track: &Track, count: usize) -> Vec<LanePoint> {
        let mut points = self.points_on_track(track, count);
        let Some(layers) = self.ground_layers else { return points };
        let is_fixed = |ground: &Hit| ground.carrier.is_none() && ground.velocity == Vec3::ZERO;
        for point in &mut points {
            if let Some(ground) = nearest_ground(world, layers, &point.frame).filter(is_fixed) {
                point.lay_on(&ground);
            }
        }
        points
    }

    fn points_on_track(&self, track: &Track, count: usize) -> Vec<LanePoint> {
        let step = track.length() / count as f64;
        let lane = |distance| self.lane.offset_at(track, distance);
        if self.road_share == 0.0 {
            return (0..=count).map(|i| self.lane.at(track, i as f64 * step, step)).collect();
        }
        let line = racing_line(track, count, lane, self.lane.margin, self.road_share);
        let offset_at = |distance: f64| line[(track.wrap(distance) / step).round() as usize];
        (0..=count).map(|i| LanePoint::on(track, i as f64 * step, step, offset_at)).collect()
    }

    /// What holds the vehicle to the road at one point.
    fn traction_at(&self, point: &LanePoint) -> Traction {
        let (gravity, dip) = match self.magnet.filter(|_| point.conditions.magnet) {
            Some(pull) => (point.frame.up * -pull, 0.0),
            None => (self.ground_gravity.map_or(self.gravity, |pull| point.frame.up * -pull), point.dip),
        };
        let dip = if self.slows_for_crests { dip } else { dip.max(0.0) };
        let friction = self.grip_share * self.friction * f64::from(point.conditions.grip);
        Traction {
            grip: BySpeed {
                steady: -friction * gravity.dot(point.frame.up),
                per_square: friction * (dip + self.downforce),
            },
            need: BySpeed { steady: -gravity.dot(point.frame.right), per_square: point.turn },
            stray: LANE_ERROR * point.twist_squared,
            downhill: gravity.dot(point.frame.forward),
        }
    }
}

/// An acceleration that grows with the speed squared.
struct BySpeed {
    /// The acceleration at rest, in m/s².
    steady: f64,
    /// What speed adds, over its square, in 1/m.
    per_square: f64,
}

impl BySpeed {
    /// The acceleration when the speed squared is `square`, in m/s².
    fn at(&self, square: f64) -> f64 {
        self.steady + self.per_square * square
    }
}

/// The grip that a vehicle has at one point, and the grip that it needs there.
struct Traction {
    /// The acceleration that the plan's share of the grip can give.
    grip: BySpeed,
    /// The acceleration to the right that holding the line takes.
    need: BySpeed,
    /// What more being off the line may take, either way, over the speed squared, in 1/m.
    stray: f64,
    /// The part of gravity that is along the road, in m/s².
    downhill: f64,
}

impl Traction {
    /// The greatest speed squared at which the grip meets the need. A crest is the case where the grip falls to 0.
    fn fastest(&self, limits: &Limits) -> f64 {
        let limit = |sign: f64| {
            let spare = self.grip.steady - sign * self.need.steady;
            let loss = sign * self.need.per_square + self.stray - self.grip.per_square;
            if loss > 0.0 { spare / loss } else { f64::INFINITY }
        };
        let bend = self.need.per_square.abs();
        let yaw = limits.turn_rate;
        let steered = (limits.cornering / bend).min(yaw * yaw / (bend * bend));
        // Unlike `clamp`, this turns a NaN into the slowest speed.
        let square = limit(1.0).min(limit(-1.0)).min(steered).max(SLOWEST * SLOWEST);
        square.min(FASTEST * FASTEST)
    }

    /// The grip that cornering leaves. Dividing by the plan's own `share` of the grip gives what all of it would leave.
    fn spare(&self, square: f64, share: f64) -> f64 {
        let grip = self.grip.at(square);
        let need = self.need.at(square);
        ((grip / share).max(0.0) * (grip / share) - need * need).max(0.0).sqrt()
    }

    /// The deceleration that is left over from cornering.
    fn slowing(&self, square: f64, limits: &Limits) -> f64 {
        limits.braking_share * (self.spare(square, 1.0) / limits.grip_share).min(limits.braking) - self.downhill
    }
}

/// The fastest safe speed along a lane, for one kind of vehicle: slow enough for each corner and crest, and to brake
/// for the next. It reads the true surface, so a bank raises it and a magnet takes crests out of it. On a guide, it
/// reads the bank, the grip and the magnets of the real ground, if the world has that.
#[doc(alias = "speed profile", alias = "waypoint")]
#[derive(Clone, Debug)]
pub struct SpeedPlan {
    limits: Limits,
    /// The plan's points, from one end of the track to the other. On a circuit the last repeats the first.
    pub(crate) waypoints: Vec<Waypoint>,
    /// How many waypoints there are in a metre.
    per_metre: f64,
    /// For a racing line, the plan for the middle of the road, which is used to pass others.
    pub(super) middle: Option<Box<Self>>,
}

impl SpeedPlan {
    /// The plan for a vehicle, or `None` if the world has no such track.
    pub fn new(world: &World, track: TrackId, vehicle: &Vehicle, style: Style) -> Option<Self> {
        Self::from_limits(world, Limits::new(world, track, vehicle, style))
    }

    /// The plan of a player who slows for corners and not for crests, and its lane.
    pub(crate) fn ignoring_crests(
        world: &World,
        track: TrackId,
        vehicle: &Vehicle,
        offset: f64,
    ) -> Option<(Self, Lane)> {
        let limits = Limits { slows_for_crests: false, ..Limits::new(world, track, vehicle, Style::Lane(offset)) };
        Some((Self::from_limits(world, limits)?, limits.lane))
    }

    /// How many steps there are between the waypoints of any plan for a track.
    pub(crate) fn steps_on(track: &Track) -> usize {
        (track.length() / SPACING).ceil().max(4.0) as usize
    }

    fn from_limits(world: &World, limits: Limits) -> Option<Self> {
        let track = world.tracks.get(limits.track)?;
        let count = Self::steps_on(track);
        let step = track.length() / count as f64;
        let points = limits.points(world, track, count);
        let tractions: Vec<Traction> = points.iter().map(|point| limits.traction_at(point)).collect();

        let mut squares: Vec<f64> = tractions.iter().map(|traction| traction.fastest(&limits)).collect();
        // What the line does in a gap is nothing to slow for, nor is its bend into one.
        for gap in (0..=count).filter(|&i| points[i].conditions.gap) {
            squares[gap.saturating_sub(1)..=count.min(gap + 1)].fill(FASTEST * FASTEST);
        }
        // A circuit goes round twice, to carry the braking for its first corner back over the line.
        for _ in 0..=usize::from(track.is_closed()) {
            for i in (0..count).rev() {
                let is_airborne = points[i + 1].conditions.gap;
                let slowing = if is_airborne { 0.0 } else { tractions[i + 1].slowing(squares[i + 1], &limits) };
                let reachable = squares[i + 1] + 2.0 * slowing * step * points[i].stretch;
                squares[i] = squares[i].min(reachable.max(SLOWEST * SLOWEST));
            }
            if track.is_closed() {
                squares[count] = squares[0];
            }
        }
        let waypoint = |i: usize| Waypoint {
            speed: squares[i].sqrt() as f32,
            offset: points[i].offset as f32,
            offset_slope: points[i].offset_slope as f32,
            turn: points[i].turn as f32,
            twist_squared: points[i].twist_squared as f32,
            camber: -tractions[i].need.steady as f32,
        };
        let middle = if limits.road_share > 0.0 {
            Self::from_limits(world, Limits { road_share: 0.0, ..limits }).map(Box::new)
        } else {
            None
        };
        Some(Self { limits, waypoints: (0..=count).map(waypoint).collect(), per_metre: 1.0 / step, middle })
    }

    /// The track that the plan is for.
    pub fn track(&self) -> TrackId {
        self.limits.track
    }

    /// The speed at a distance on the track, in m/s. The engine may well not reach it.
    pub fn speed(&self, distance: f64) -> f32 {
        self.at(distance).speed
    }

    /// The offset of the plan's line at a distance, in metres right of the centre line.
    pub fn offset(&self, distance: f64) -> f32 {
        self.at(distance).offset
    }

    /// The seconds that a lap of the plan would take from a `speed` at the start, with all that the engine has and the
    /// tyres can take in between.
    pub fn lap_time(&self, world: &World, vehicle: &Vehicle, speed: f32) -> Option<f64> {
        let limits = &self.limits;
        let count = self.waypoints.len() - 1;
        let mut speed = f64::from(speed);
        let mut time = 0.0;
        let points = limits.points(world, world.tracks.get(limits.track)?, count);
        for (point, next) in points.iter().zip(&self.waypoints[1..]) {
            let traction = limits.traction_at(point);
            let length = point.stretch / self.per_metre;
            let spare_grip =
                if vehicle.is_hovering() { f64::MAX } else { traction.spare(speed * speed, limits.grip_share) };
            let (push, loss) = vehicle.best_acceleration(speed as f32);
            let gain = f64::from(push).min(spare_grip) - f64::from(loss)
                + traction.downhill
                + f64::from(point.conditions.boost);
            let reached = (speed * speed + 2.0 * gain * length).max(1.0).sqrt().min(next.speed.into());
            time += 2.0 * length / (reached + speed);
            speed = reached;
        }
        Some(time)
    }

    /// The offsets between which the plan's vehicle fits, in metres.
    pub(super) fn room(&self, track: &Track, distance: f64) -> [f32; 2] {
        self.limits.lane.room(track, distance).map(|offset| offset as f32)
    }

    /// The plan at a `distance`, interpolated between its waypoints.
    #[inline]
    pub(super) fn at(&self, distance: f64) -> Waypoint {
        let position = distance * self.per_metre;
        let index = (position as usize).min(self.waypoints.len() - 2);
        self.waypoints[index].lerp(&self.waypoints[index + 1], ((position - index as f64) as f32).clamp(0.0, 1.0))
    }
}

/// The plans that are in use, so that vehicles with equal limits share one.
#[derive(Debug, Default)]
pub(crate) struct PlanCache(Vec<Arc<SpeedPlan>>);

impl PlanCache {
    /// The plan for a vehicle, which is made if none in use has its limits. `None` if there is no such track.
    pub fn get(&mut self, world: &World, track: TrackId, vehicle: &Vehicle, style: Style) -> Option<Arc<SpeedPlan>> {
        let limits = Limits::new(world, track, vehicle, style);
        if let Some(plan) = self.0.iter().find(|plan| plan.limits == limits) {
            return Some(Arc::clone(plan));
        }
        self.0.retain(|plan| Arc::strong_count(plan) > 1);
        let plan = Arc::new(SpeedPlan::new(world, track, vehicle, style)?);
        self.0.push(Arc::clone(&plan));
        Some(plan)
    }
}
