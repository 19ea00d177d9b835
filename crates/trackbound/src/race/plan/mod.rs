//! What the automatic driver knows of a track before it drives: the lines that it can take, and how fast.

pub(crate) mod corridor;
pub(crate) mod course;
pub(crate) mod jump;
pub(crate) mod lane;
pub(crate) mod limits;
pub(crate) mod line;
mod racing_line;
pub(crate) mod survey;

use std::sync::Arc;

use corridor::Pin;
use course::{Brief, Course};
use lane::Lane;
use limits::{BEST_EFFORT, LANE_EFFORT, Limits};
use line::{Blend, Effort};
use survey::Survey;

use crate::STANDARD_GRAVITY;
use crate::track::{Kind, Track, TrackId};
use crate::vehicle::{Vehicle, World};

/// A driver who races with no skill uses this share of the tyres' grip.
const LEAST_EFFORT: f32 = 0.55;

/// The line that the automatic driver takes, and how hard it drives.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Style {
    /// The driver keeps this many metres right of the centre line, where there is room. It leaves that lane only for other
    /// vehicles.
    Lane(f64),
    /// The driver races, with a skill from 0 to 1. More skill uses more of the road, the grip and the brakes.
    #[doc(alias = "racing line", alias = "difficulty")]
    Racing(f32),
}

impl Style {
    /// The skill, if the driver races.
    pub(crate) fn skill(self) -> Option<f32> {
        let Self::Racing(skill) = self else { return None };
        Some(if skill > 0.0 { skill.min(1.0) } else { 0.0 })
    }

    /// Whether a driver in this style needs a [`Survey`] of a `track`.
    pub(crate) fn needs_survey(self, track: &Track) -> bool {
        track.kind() == Kind::Guide || (self.skill().is_some() && track.kind().is_driven())
    }

    /// A new survey of a track for a `vehicle`, if this style needs one and the `world` has any colliders.
    fn survey(self, world: &World, id: TrackId, vehicle: &Vehicle) -> Option<Arc<Survey>> {
        let track = world.tracks.get(id).filter(|track| self.needs_survey(track) && world.surroundings.has_ground())?;
        Some(Survey::new(world, id, track, vehicle.settings().ground_layers).into())
    }
}

/// How hard a driver drives.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Pace {
    /// How far the driver's line is from the racing line towards the cautious one, from 0 to 1.
    pub caution: f32,
    pub effort: Effort,
}

impl Pace {
    /// The pace of a driver with a `skill`, or with none, who counts on so many times the tyres' own `grip`.
    pub fn new(skill: Option<f32>, grip: f32) -> Self {
        let share = skill.map_or(LANE_EFFORT, |skill| LEAST_EFFORT + (BEST_EFFORT - LEAST_EFFORT) * skill);
        Self { caution: 1.0 - skill.unwrap_or(1.0), effort: Effort::new(share * grip) }
    }
}

/// The fastest safe speed along a line, for one kind of vehicle: slow enough for each corner, crest and jump, and to brake
/// for the next. It reads the true surface, so a bank raises it and a magnet takes crests out of it. On a guide, it
/// reads the bank, the grip and the magnets of the real ground, if the world has that.
///
/// The racing line also goes round the world's fixed colliders, holes and slippery patches, and over boost pads.
#[doc(alias = "speed profile", alias = "waypoint")]
#[derive(Clone, Debug)]
pub struct SpeedPlan {
    pub(crate) course: Arc<Course>,
    /// The skill of a driver who races.
    pub(crate) skill: Option<f32>,
}

impl SpeedPlan {
    /// The plan for a vehicle, or `None` if the world has no such track.
    pub fn new(world: &World, track: TrackId, vehicle: &Vehicle, style: Style) -> Option<Self> {
        let survey = style.survey(world, track, vehicle);
        PlanCache::default().get(world, track, vehicle, style, survey, Vec::new())
    }

    /// The plan of a player who slows for corners and not for crests, and its lane.
    pub(crate) fn ignoring_crests(
        world: &World,
        track: TrackId,
        vehicle: &Vehicle,
        offset: f64,
    ) -> Option<(Self, Lane)> {
        let road = world.tracks.get(track)?;
        let mut limits = Limits::new(vehicle, world.gravity.as_dvec3(), false);
        limits.slows_for_crests = false;
        let survey = Style::Lane(offset).survey(world, track, vehicle);
        let brief = Brief { track, limits, lane: Some(offset), survey, pins: Vec::new() };
        let plan = Self { course: Course::new(road, brief, None).into(), skill: None };
        Some((plan, Lane { offset, margin: limits.margin() }))
    }

    /// The track that the plan is for.
    pub fn track(&self) -> TrackId {
        self.course.brief.track
    }

    /// The speed at a distance on the track, in m/s. The engine may well not reach it.
    pub fn speed(&self, distance: f64) -> f32 {
        self.line(1.0).at(distance).speed
    }

    /// The offset of the plan's line at a distance, in metres right of the centre line.
    pub fn offset(&self, distance: f64) -> f32 {
        self.line(1.0).at(distance).offset
    }

    /// The seconds that a lap of the plan would take from a `speed` at the start, with all that the engine has and the
    /// tyres can take in between.
    pub fn lap_time(&self, world: &World, vehicle: &Vehicle, speed: f32) -> Option<f64> {
        let track = world.tracks.get(self.track())?;
        Some(self.time_between(track, [0.0, track.length()], vehicle, speed))
    }

    /// The seconds that the plan takes between two `distances` on its `track`, from a `speed`.
    pub(crate) fn time_between(&self, track: &Track, distances: [f64; 2], vehicle: &Vehicle, speed: f32) -> f64 {
        let grip = vehicle.scales().grip;
        let line = self.line(grip);
        let friction = self.course.brief.limits.whole_friction(grip);
        let count = self.course.steps();
        let step = track.length() / count as f64;
        let [first, last] = distances.map(|distance| (distance / step).round() as usize);
        let mut speed = f64::from(speed);
        let mut time = 0.0;
        let drivetrain = vehicle.drivetrain();
        let mut gear = drivetrain.gearbox_at(speed as f32).gear;
        let mut shift_left = 0.0;
        for index in (first..last).map(|index| index % count) {
            let length = f64::from(line.glimpse(index).stretch) * step;
            let [best, cautious] = line.lines.map(|line| &line.stations[index]);
            let spare_grip = |station: &line::Station| {
                f64::from(station.traction.spare_to_drive(speed * speed, friction, &vehicle.chassis().front_axle))
            };
            let spare_grip = spare_grip(best) + (spare_grip(cautious) - spare_grip(best)) * f64::from(line.share);
            // The engine's force is taken at about the speed that the vehicle has halfway through the step.
            let (at_first, _) = vehicle.best_acceleration(speed as f32);
            let limit = f64::from(line.glimpse(index + 1).speed);
            let midway = 0.5 * (speed + (speed * speed + 2.0 * f64::from(at_first) * length).sqrt().min(limit));
            let (push, loss) = vehicle.best_acceleration(midway as f32);
            // Tyres that slip sideways scrub off speed.
            let cornering = best.traction.need.at(speed * speed) as f32;
            let slip = vehicle.chassis().steered_slip_per_g * cornering / STANDARD_GRAVITY;
            let loss = loss + if vehicle.is_hovering() { 0.0 } else { slip * cornering };
            let push = if vehicle.is_hovering() { push.into() } else { spare_grip.min(push.into()) };
            let shift = drivetrain.best_shift(gear, speed as f32);
            gear = gear.saturating_add_signed(shift.into());
            shift_left = if shift > 0 { vehicle.settings().gears.shift_time.into() } else { shift_left };
            // The drive is cut for as long as a change up takes.
            let seconds = length / speed.max(1.0);
            let cut = f64::min(shift_left, seconds);
            shift_left -= cut;
            let gain = push * (1.0 - cut / seconds.max(1e-9)) + f64::from(best.traction.downhill + best.boost - loss);
            let reached = (speed * speed + 2.0 * gain * length).max(self.course.brief.limits.scale).sqrt().min(limit);
            time += 2.0 * length / (reached + speed);
            speed = reached;
        }
        time
    }

    /// The plan's line, for tyres that have so many times their own `grip`.
    pub(crate) fn line(&self, grip: f32) -> Blend<'_> {
        let Pace { caution, effort } = Pace::new(self.skill, grip);
        self.course.own_line(caution, effort)
    }
}

/// The courses that are in use, so that vehicles with equal limits share one.
#[derive(Debug, Default)]
pub(crate) struct PlanCache(Vec<Arc<Course>>);

impl PlanCache {
    /// The plan for a vehicle that must pass some `pins`. It is `None` if there is no such track.
    pub fn get(
        &mut self,
        world: &World,
        track: TrackId,
        vehicle: &Vehicle,
        style: Style,
        survey: Option<Arc<Survey>>,
        pins: Vec<Pin>,
    ) -> Option<SpeedPlan> {
        let skill = style.skill();
        let lane = match style {
            Style::Lane(offset) => Some(if offset.is_finite() { offset } else { 0.0 }),
            Style::Racing(_) => None,
        };
        let limits = Limits::new(vehicle, world.gravity.as_dvec3(), skill.is_some());
        let brief = Brief { track, limits, lane, survey, pins };
        let on_same_road = || self.0.iter().filter(|course| course.brief.has_same_road(&brief));
        if let Some(course) = on_same_road().find(|course| course.brief.lane == lane) {
            return Some(SpeedPlan { course: course.clone(), skill });
        }
        let same_road = on_same_road().next().cloned();
        let course = Arc::new(Course::new(world.tracks.get(track)?, brief, same_road.as_deref()));
        self.0.retain(|course| Arc::strong_count(course) > 1);
        self.0.push(course.clone());
        Some(SpeedPlan { course, skill })
    }
}
