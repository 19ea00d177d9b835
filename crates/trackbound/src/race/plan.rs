//! How fast a vehicle can take each part of a track.

use std::sync::Arc;

use glam::DVec3;

use super::lane::{Lane, LanePoint};
use super::line::racing_line;
use super::reflex::Waypoint;
use crate::STANDARD_GRAVITY;
use crate::track::{Track, TrackId};
use crate::vehicle::{Chassis, Vehicle, World};

/// The plan's points are at most this far apart, in metres.
const SPACING: f64 = 2.0;
/// The shares of the tyres' grip and of the brakes that a plan uses: in a lane, and at the least and the most skill. The
/// rest is for corrections.
const CORNERING: [f64; 3] = [0.85, 0.55, 0.88];
const BRAKING: [f64; 3] = [0.7, 0.45, 0.75];
/// The share of the road that a racing line uses at the least skill.
const TIMID: f64 = 0.4;
/// The share of a hovercraft's steering that it uses, and the slip angle that all of that would take, in radians.
const HELM: f64 = 0.8;
const SLIDE: f32 = 0.4;
/// The slowest speed in a plan, in m/s.
const SLOWEST: f64 = 3.0;
/// The fastest speed in a plan, in m/s.
const FASTEST: f64 = 1000.0;
/// A vehicle leans, and tips at this share of what would tip it if it did not.
const LEAN: f32 = 0.8;
/// The room left between the hull and an edge, in metres.
const ROOM: f64 = 1.0;
/// How far off its lane a vehicle may be and still hold a twisted road, in metres.
const STRAY: f64 = 1.0;

/// How the automatic driver goes about it.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Style {
    /// It keeps this many metres right of the centre line, where there is room.
    Lane(f64),
    /// It takes the racing line, with a skill from 0 to 1. More skill uses more of the road, the grip and the brakes.
    Racing(f32),
}

/// All that a plan depends on. Vehicles with equal limits can share one.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Limits {
    track: TrackId,
    lane: Lane,
    /// The shares that it uses: of the room beside its lane, of its grip, and of its brakes.
    freedom: f64,
    daring: f64,
    braking_share: f64,
    /// The sideways acceleration at which it slides or tips, as a multiple of the load.
    friction: f64,
    /// The load that speed adds, over its square, in 1/m.
    downforce: f64,
    /// The most that the steering and the brakes give, in m/s².
    cornering: f64,
    braking: f64,
    gravity: DVec3,
    magnet: Option<f64>,
    /// On thrusters: the pull towards any road, if it has that, and the fastest that it can turn, in radians a second.
    ground_gravity: Option<f64>,
    turn_rate: f64,
    /// Whether it slows so as not to be thrown.
    minds_crests: bool,
}

impl Limits {
    fn new(world: &World, track: TrackId, vehicle: &Vehicle, style: Style) -> Self {
        let (offset, skill) = match style {
            Style::Lane(offset) => (if offset.is_finite() { offset } else { 0.0 }, None),
            Style::Racing(skill) => (0.0, Some(if skill > 0.0 { f64::from(skill.min(1.0)) } else { 0.0 })),
        };
        let share = |[lane, least, most]: [f64; 3]| skill.map_or(lane, |skill| least + (most - least) * skill);
        let settings = vehicle.settings();
        let &Chassis { tipping, downforce, .. } = vehicle.chassis();
        let grip = settings.wheels.iter().map(|wheel| wheel.grip).fold(f32::MAX, f32::min);
        let on_wheels = Self {
            track,
            lane: Lane { offset, margin: f64::from(0.5 * settings.hull_shape().size().x) + ROOM },
            freedom: share([0.0, TIMID, 1.0]),
            daring: share(CORNERING),
            braking_share: share(BRAKING),
            friction: (settings.tyres.friction * grip).min(LEAN * tipping).into(),
            downforce: downforce.into(),
            cornering: settings.steering.cornering.into(),
            braking: (settings.brakes.force / settings.mass).into(),
            gravity: world.gravity.as_dvec3(),
            magnet: settings.magnet.enabled.then_some(settings.magnet.gravity.into()),
            ground_gravity: None,
            turn_rate: f64::INFINITY,
            minds_crests: true,
        };
        if !vehicle.is_hovering() {
            return on_wheels;
        }
        let helm_share = HELM * on_wheels.daring / CORNERING[0];
        let helm = &settings.helm;
        let pull = settings.hover.ground_gravity;
        Self {
            friction: f64::from(settings.steering.cornering / STANDARD_GRAVITY),
            cornering: helm_share * on_wheels.cornering,
            ground_gravity: (pull > 0.0).then_some(pull.into()),
            turn_rate: helm_share * f64::from(helm.turn_rate.min(helm.grip * SLIDE)),
            ..on_wheels
        }
    }

    /// Its line, at `count` even steps from end to end.
    fn points(&self, track: &Track, count: usize) -> Vec<LanePoint> {
        let step = track.length() / count as f64;
        let lane = |distance| self.lane.offset_at(track, distance);
        if self.freedom == 0.0 {
            return (0..=count).map(|i| self.lane.at(track, i as f64 * step, step)).collect();
        }
        let line = racing_line(track, count, lane, (self.lane.margin, self.freedom));
        let offset_at = |distance: f64| line[(track.wrap(distance) / step).round() as usize];
        (0..=count).map(|i| LanePoint::on(track, i as f64 * step, step, offset_at)).collect()
    }

    /// What holds the vehicle to the road at one point.
    fn footing(&self, point: &LanePoint) -> Footing {
        let (gravity, dip) = match self.magnet.filter(|_| point.conditions.magnet) {
            Some(pull) => (point.frame.up * -pull, 0.0),
            None => (self.ground_gravity.map_or(self.gravity, |pull| point.frame.up * -pull), point.dip),
        };
        let dip = if self.minds_crests { dip } else { dip.max(0.0) };
        let friction = self.daring * self.friction * f64::from(point.conditions.grip);
        Footing {
            grip: (-friction * gravity.dot(point.frame.up), friction * (dip + self.downforce)),
            need: (-gravity.dot(point.frame.right), point.turn),
            stray: STRAY * point.fling,
            downhill: gravity.dot(point.frame.forward),
        }
    }
}

/// Accelerations in m/s². A pair is a constant and a multiple of the speed squared.
struct Footing {
    grip: (f64, f64),
    /// To the right.
    need: (f64, f64),
    /// What more it may need, either way, as a multiple of the speed squared.
    stray: f64,
    downhill: f64,
}

impl Footing {
    /// The greatest speed squared at which the grip meets the need. A crest is the case where the grip falls to 0.
    fn fastest(&self, limits: &Limits) -> f64 {
        let limit = |sign: f64| {
            let spare = self.grip.0 - sign * self.need.0;
            let loss = sign * self.need.1 + self.stray - self.grip.1;
            if loss > 0.0 { spare / loss } else { f64::INFINITY }
        };
        let bend = self.need.1.abs();
        let yaw = limits.turn_rate;
        let steered = (limits.cornering / bend).min(yaw * yaw / (bend * bend));
        // Unlike `clamp`, this turns a NaN into the slowest speed.
        let square = limit(1.0).min(limit(-1.0)).min(steered).max(SLOWEST * SLOWEST);
        square.min(FASTEST * FASTEST)
    }

    /// The grip that cornering leaves. Dividing by the plan's own `share` of the grip gives what all of it would leave.
    fn spare(&self, square: f64, share: f64) -> f64 {
        let [grip, need] = [self.grip, self.need].map(|(steady, per_square)| steady + per_square * square);
        ((grip / share).max(0.0) * (grip / share) - need * need).max(0.0).sqrt()
    }

    /// The deceleration that is left over from cornering.
    fn slowing(&self, square: f64, limits: &Limits) -> f64 {
        limits.braking_share * (self.spare(square, 1.0) / limits.daring).min(limits.braking) - self.downhill
    }
}

/// The fastest safe speed along a lane, for one kind of vehicle: slow enough for each corner and crest, and to brake
/// for the next. It reads the true surface, so a bank raises it and a magnet takes crests out of it.
#[derive(Clone, Debug)]
pub struct SpeedPlan {
    limits: Limits,
    /// From one end to the other. On a circuit the last repeats the first.
    pub(crate) waypoints: Vec<Waypoint>,
    per_metre: f64,
    /// If this is a racing line: the plan for the middle of the road, to pass others by.
    pub(super) middle: Option<Box<Self>>,
}

impl SpeedPlan {
    /// The plan for a vehicle, or `None` if the world has no such track.
    pub fn new(world: &World, track: TrackId, vehicle: &Vehicle, style: Style) -> Option<Self> {
        Self::within(world, Limits::new(world, track, vehicle, style))
    }

    /// The plan of a player who slows for corners and not for crests, and its lane.
    pub(crate) fn heedless(world: &World, track: TrackId, vehicle: &Vehicle, offset: f64) -> Option<(Self, Lane)> {
        let limits = Limits { minds_crests: false, ..Limits::new(world, track, vehicle, Style::Lane(offset)) };
        Some((Self::within(world, limits)?, limits.lane))
    }

    /// How many steps there are between the waypoints of any plan for a track.
    pub(crate) fn steps_on(track: &Track) -> usize {
        (track.length() / SPACING).ceil().max(4.0) as usize
    }

    fn within(world: &World, limits: Limits) -> Option<Self> {
        let track = world.tracks.get(limits.track)?;
        let count = Self::steps_on(track);
        let step = track.length() / count as f64;
        let points = limits.points(track, count);
        let footings: Vec<Footing> = points.iter().map(|point| limits.footing(point)).collect();

        let mut squares: Vec<f64> = footings.iter().map(|footing| footing.fastest(&limits)).collect();
        // What the line does in a gap is nothing to slow for, nor is its bend into one.
        for gap in (0..=count).filter(|&i| points[i].conditions.gap) {
            squares[gap.saturating_sub(1)..=count.min(gap + 1)].fill(FASTEST * FASTEST);
        }
        // A circuit goes round twice, to carry the braking for its first corner back over the line.
        for _ in 0..=usize::from(track.is_closed()) {
            for i in (0..count).rev() {
                let is_airborne = points[i + 1].conditions.gap;
                let slowing = if is_airborne { 0.0 } else { footings[i + 1].slowing(squares[i + 1], &limits) };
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
            drift: points[i].drift as f32,
            turn: points[i].turn as f32,
            fling: points[i].fling as f32,
            camber: -footings[i].need.0 as f32,
        };
        let middle =
            (limits.freedom > 0.0).then(|| Self::within(world, Limits { freedom: 0.0, ..limits }).map(Box::new));
        Some(Self {
            limits,
            waypoints: (0..=count).map(waypoint).collect(),
            per_metre: 1.0 / step,
            middle: middle.flatten(),
        })
    }

    /// The track that it is for.
    pub fn track(&self) -> TrackId {
        self.limits.track
    }

    /// The speed at a distance on the track, in m/s. The engine may well not reach it.
    pub fn speed(&self, distance: f64) -> f32 {
        self.at(distance).speed
    }

    /// Where its line is at a distance, in metres right of the centre line.
    pub fn offset(&self, distance: f64) -> f32 {
        self.at(distance).offset
    }

    /// The seconds that a lap of it would take from a `speed` at the start, with all that the engine has and the tyres
    /// can take in between.
    pub fn lap_time(&self, world: &World, vehicle: &Vehicle, speed: f32) -> Option<f64> {
        let limits = &self.limits;
        let count = self.waypoints.len() - 1;
        let mut speed = f64::from(speed);
        let mut time = 0.0;
        for (point, next) in limits.points(world.tracks.get(limits.track)?, count).iter().zip(&self.waypoints[1..]) {
            let footing = limits.footing(point);
            let length = point.stretch / self.per_metre;
            let traction = if vehicle.is_hovering() { f64::MAX } else { footing.spare(speed * speed, limits.daring) };
            let (push, loss) = vehicle.best_push(speed as f32);
            let gain =
                f64::from(push).min(traction) - f64::from(loss) + footing.downhill + f64::from(point.conditions.boost);
            let reached = (speed * speed + 2.0 * gain * length).max(1.0).sqrt().min(next.speed.into());
            time += 2.0 * length / (reached + std::mem::replace(&mut speed, reached));
        }
        Some(time)
    }

    /// The offsets between which its vehicle fits.
    pub(super) fn room(&self, track: &Track, distance: f64) -> [f32; 2] {
        self.limits.lane.room(track, distance).map(|offset| offset as f32)
    }

    #[inline]
    pub(super) fn at(&self, distance: f64) -> Waypoint {
        let position = distance * self.per_metre;
        let index = (position as usize).min(self.waypoints.len() - 2);
        self.waypoints[index].lerp(&self.waypoints[index + 1], ((position - index as f64) as f32).clamp(0.0, 1.0))
    }
}

/// The plans that are in use, so that vehicles with equal limits share one.
#[derive(Debug, Default)]
pub(crate) struct Plans(Vec<Arc<SpeedPlan>>);

impl Plans {
    pub fn get(&mut self, world: &World, track: TrackId, vehicle: &Vehicle, style: Style) -> Option<Arc<SpeedPlan>> {
        let limits = Limits::new(world, track, vehicle, style);
        self.0.iter().find(|plan| plan.limits == limits).cloned().or_else(|| {
            self.0.retain(|plan| Arc::strong_count(plan) > 1);
            self.0.push(Arc::new(SpeedPlan::new(world, track, vehicle, style)?));
            self.0.last().cloned()
        })
    }
}
