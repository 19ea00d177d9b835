//! The ground under the hull and along the path, and what the craft learns from it: which way is up, and how rough it is.

use arrayvec::ArrayVec;
use glam::{Vec2, Vec3, vec2};

use super::sounding::Sounding;
use crate::math::rotation::{arc, exp, log};
use crate::math::{PlaneFitter, decayed_share};
use crate::vehicle::step::Tick;
use crate::vehicle::{Body, MAX_HULL_POINTS, Vehicle, World};

/// How many points of its path a craft samples in a tick, over the host's ground.
const SAMPLES_OVER_GROUND: usize = 8;
/// How many points of its path a craft samples in a tick over a road, which is smooth.
const SAMPLES_OVER_ROAD: usize = 3;
/// Each tick moves those points on by this share of their spacing, the golden ratio, so that none is missed for long.
const STAGGER: f32 = 0.618_034;
/// Where it looks for the top of a thing in its way, in metres beyond its face.
const AROUND: [f32; 3] = [-1.0, 0.02, 1.0];
/// The time constant with which a craft learns the ground's slope and level, in seconds.
const SLOPE_SECONDS: f32 = 0.2;
/// The time constant with which a craft learns its own speed, in seconds.
const SWELL_SECONDS: f32 = 0.5;
/// The time constant with which a craft learns that the ground is rough, in seconds.
const ROUGHNESS_RISE_SECONDS: f32 = 0.1;
/// The time constant with which a craft forgets that the ground was rough, in seconds.
const ROUGHNESS_FALL_SECONDS: f32 = 0.8;
/// Rough ground's crests are taken to be this many times its root mean square.
const CREST: f32 = 2.5;
/// Crests under this share of the hover height pass beneath it.
const RIPPLES: f32 = 0.5;

/// One point of the ground.
#[derive(Clone, Copy)]
pub(super) struct Sample {
    /// From the centre of mass to the point of the hull that will be over it.
    pub arm: Vec3,
    /// How many seconds from now that will be.
    pub time: f32,
    pub ground: Sounding,
}

#[derive(Default)]
pub(super) struct Survey {
    pub ahead: ArrayVec<Sample, { SAMPLES_OVER_GROUND }>,
    /// The first things that stand in the belly's way.
    pub in_the_way: ArrayVec<Sample, 3>,
    /// Where the hull will be after this tick.
    pub under: ArrayVec<Sample, { MAX_HULL_POINTS + 1 }>,
}

impl Vehicle {
    /// Its velocity along the ground, relative to it.
    pub(super) fn over_ground(&self, velocity: Vec3, tick: &Tick) -> Vec3 {
        (velocity - tick.axes * self.sensed.ground_velocity).reject_from_normalized(self.craft.up())
    }

    /// How much higher it rides, to clear the crests of rough ground.
    pub(super) fn raised(&self) -> f32 {
        (CREST * self.craft.memory.roughness.sqrt() - RIPPLES * self.settings.hover.height).max(0.0)
    }

    /// Sounds the path of the belly's two sides. A magnet needs no warning of what is coming.
    pub(super) fn survey_ahead(&mut self, body: &Body, world: &World, tick: &Tick) -> Survey {
        let up = self.craft.up();
        let hull = &self.chassis.hull;
        let look_ahead = self.settings.hover.look_ahead;
        let mut survey = Survey::default();
        let path = self.over_ground(tick.velocity, tick) * look_ahead;
        if self.sensed.plane.is_some() || path.length() < 0.25 * self.chassis.radius {
            return survey;
        }
        let stagger = (self.craft.memory.stagger + STAGGER).fract();
        self.craft.memory.stagger = stagger;
        let rim = |way: Vec3| way * hull.extent(tick.axes.mul_transpose_vec3(way));
        let way = path.normalize();
        let count = if world.surroundings.has_ground() { SAMPLES_OVER_GROUND } else { SAMPLES_OVER_ROAD };
        let bow = rim(way) + rim(-up);
        let sides = [rim(way.cross(up)), rim(up.cross(way))];
        let falling = (-tick.velocity.dot(up)).max(0.0);
        let sounder = self.sounder(body, up, self.range() + falling * look_ahead, world);
        survey.ahead.extend((0..count).filter_map(|index| {
            let share = (index as f32 + 1.0 - stagger) / count as f32;
            // By the time that it is there, the hull will have turned with a road.
            let corner =
                if self.sensed.on_track { rim(-up) } else { bow + sides[(index + usize::from(stagger < 0.5)) % 2] };
            let arm = corner + path * share;
            Some(Sample { arm, time: share * look_ahead, ground: sounder.under(arm)? })
        }));
        // A thin thing could lie between those points, but not between rays along the path.
        let whisker = |side: Vec3| {
            let from = rim(-up) - up * self.craft.margin + side;
            let room = sounder.room(from, rim(way) + path)?;
            let sample = |on: f32| {
                let arm = from + up * self.craft.margin + way * (room + on);
                let time = (room + on.min(0.0) - rim(way).length()) / path.length() * look_ahead;
                Some(Sample { arm, time, ground: sounder.under(arm)? })
            };
            AROUND.into_iter().filter_map(sample).min_by(|a, b| a.ground.height.total_cmp(&b.ground.height))
        };
        if world.surroundings.has_ground() {
            survey.in_the_way.extend([sides[0], Vec3::ZERO, sides[1]].into_iter().filter_map(whisker));
        }
        survey
    }

    /// Sounds the lower half of the hull, where this tick will leave it.
    pub(super) fn survey_under(&self, survey: &mut Survey, body: &Body, world: &World, tick: &Tick) {
        let up = self.craft.up();
        let hull = &self.chassis.hull;
        if self.craft.nearest().is_some_and(|(gap, ..)| gap > self.near()) {
            return;
        }
        let rotation = exp(body.angular_velocity * tick.dt) * body.rotation;
        let shift =
            if self.sensed.plane.is_some() { Vec3::ZERO } else { self.over_ground(body.velocity, tick) * tick.dt };
        let down = rotation.conjugate() * -up;
        let belly = hull.centre + Vec3::Y * (hull.half.y * down.y.signum());
        let lower = hull.points().filter(|point| (*point - hull.centre).dot(down) >= 0.0 || point.y == belly.y);
        let sounder = self.sounder(body, up, self.near(), world);
        survey.under.extend(lower.chain(hull.corners.is_empty().then_some(belly)).filter_map(|point| {
            let arm = rotation * point - up * hull.rounding + shift;
            Some(Sample { arm, time: tick.dt, ground: sounder.under(arm)? })
        }));
    }

    /// Turns its up towards the plane that best fits the ground in range, and notes how far that strays from it.
    pub(super) fn learn(&mut self, survey: &Survey, body: &Body, world: &World, tick: &Tick) {
        let up = self.craft.up();
        let dt = tick.dt;
        let (x, z) = up.any_orthonormal_pair();
        let deepest = -(self.craft.ride_height + self.range());
        let point = |Sample { arm, ground, .. }: &Sample| (vec2(arm.dot(x), arm.dot(z)), arm.dot(up) - ground.height);
        let points = survey.ahead.iter().chain(&survey.under).map(point).filter(|point| point.1 > deepest);
        let count = points.clone().count() as f32;
        let plane = PlaneFitter::new(points.clone().map(|point| point.0)).fit(points.clone());
        let stray = |(at, level): (Vec2, f32)| (level - plane.at(at)) * (level - plane.at(at));
        let is_smooth = self.sensed.on_track || self.sensed.plane.is_some();
        let roughness = if is_smooth { 0.0 } else { points.map(stray).sum::<f32>() / count.max(1.0) };
        let normal = if count > 0.0 { up - x * plane.slope.x - z * plane.slope.y } else { -world.gravity };

        let memory = &mut self.craft.memory;
        let wariness = if roughness > memory.roughness { ROUGHNESS_RISE_SECONDS } else { ROUGHNESS_FALL_SECONDS };
        let [slope, swell, rough] = [SLOPE_SECONDS, SWELL_SECONDS, wariness].map(|time| decayed_share(dt / time));
        memory.roughness += (roughness - memory.roughness) * rough;
        memory.swell += ((tick.axes * self.sensed.ground_velocity).dot(up) - memory.swell) * swell;
        let ahead = survey.ahead.iter().map(point).map(|point| point.1).filter(|&level| level > deepest);
        let over_mean = Some(-ahead.clone().sum::<f32>() / ahead.count() as f32).filter(|mean| mean.is_finite());
        let moved = (body.velocity.dot(up) - memory.swell) * dt;
        memory.over_mean = over_mean.map(|now| memory.over_mean.map_or(now, |old| old + (now - old) * slope) + moved);
        if !is_smooth {
            memory.up = Some((exp(log(arc(up, normal.normalize_or(up))) * slope) * up).normalize());
        }
    }
}
