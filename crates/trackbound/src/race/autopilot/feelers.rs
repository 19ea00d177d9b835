//! How a driver notices what its plan does not know of: loose bodies, platforms, and colliders that came later.
//!
//! Each time that it thinks, it rolls one ball along a stretch of its path: near or far, and on the left or the right.

use super::rival::{Rival, Signal};
use super::{Moment, THINKING_INTERVAL};
use crate::race::plan::course::Course;
use crate::race::plan::survey::{BALL_HEIGHT, OBSTACLE_COSINE};
use crate::track::{Frame, Kind, Place, TrackId};
use crate::vehicle::standing::nearest_ground;
use crate::vehicle::{Hit, Probe, World};

/// A driver remembers this many obstacles.
const MOST_OBSTACLES: usize = 4;
/// A far feeler begins this many seconds ahead.
const FAR: f32 = 2.2;
/// A near feeler begins this many seconds ahead.
const NEAR: f32 = 0.7;
/// These are the feelers, in the order in which they take turns.
const FEELERS: [Feeler; 4] = [
    Feeler { seconds: FAR, side: -1.0 },
    Feeler { seconds: NEAR, side: -1.0 },
    Feeler { seconds: FAR, side: 1.0 },
    Feeler { seconds: NEAR, side: 1.0 },
];
/// A feeler is this many seconds long, which is a little more than the vehicle goes before its next turn.
const FEELER_SECONDS: f32 = 1.15 * THINKING_INTERVAL * FEELERS.len() as f32;
/// Feelers reach at least as far as they would at this many m/s, at full scale.
const LEAST_SPEED: f32 = 6.0;
/// The ball's radius, and its offset from the path, as a share of the vehicle's half width.
const BALL_SHARE: f32 = 0.65;
/// A ball that sizes an obstacle is rolled from this many radii before it to as many beyond.
const SIZING_REACH: f32 = 6.0;
/// An obstacle is sized with no more than this many balls on either side.
const MOST_SIZING_STEPS: u8 = 8;
/// An obstacle that stands still is remembered for this many seconds.
const MEMORY: f32 = 4.0;
/// A body is driven through if it has less than this share of the vehicle's mass.
const LIGHT_SHARE: f32 = 0.01;

/// One stretch of the path that a ball is rolled along.
#[derive(Clone, Copy)]
struct Feeler {
    /// How far ahead it begins, in seconds.
    seconds: f32,
    /// The side of the path that it is on: −1 for the left, and 1 for the right.
    side: f32,
}

/// Something that a feeler has met.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(default))]
pub(crate) struct Obstacle {
    pub distance: f64,
    pub offset: f32,
    /// Half of its width, in metres. It is taken to be as long as it is wide.
    pub half_size: f32,
    /// How much longer it is remembered, in seconds.
    pub seconds_left: f32,
}

/// What a driver has felt lately.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(default))]
pub(crate) struct Feelers {
    pub obstacles: [Obstacle; MOST_OBSTACLES],
}

impl Feelers {
    /// Forgets what is old, and rolls the feeler whose `turn` it is along the path that has an offset at each distance.
    pub(super) fn feel(
        &mut self,
        now: &Moment,
        world: &World,
        course: &Course,
        turn: u64,
        offset_at: impl Fn(f64) -> f32,
    ) {
        for obstacle in &mut self.obstacles {
            obstacle.seconds_left = (obstacle.seconds_left - THINKING_INTERVAL).max(0.0);
        }
        if !world.surroundings.has_ground() {
            return;
        }
        let Feeler { seconds, side } = FEELERS[turn as usize % FEELERS.len()];
        let speed = now.speed.max(LEAST_SPEED * now.vehicle.scale().sqrt());
        let ends = [seconds, seconds + FEELER_SECONDS].map(|seconds| now.distance_after(speed * seconds));
        let Some(hit) = roll(now, world, ends.map(|distance| (distance, offset_at(distance) + side * radius(now))))
        else {
            return;
        };
        let point = hit.point.as_dvec3();
        let place = now.track.project_surface(point, ends[0]).place;
        let mass = hit.carrier.and_then(|carrier| carrier.mass());
        let is_light = mass.is_some_and(|mass| mass < LIGHT_SHARE * now.vehicle.whole_mass());
        if is_light || !now.track.is_on_road_proper(place) || (hit.carrier.is_none() && is_known(now, course, place)) {
            return;
        }
        let [left, right] = [-1.0, 1.0].map(|side| side_of_obstacle(now, world, place, side));
        let half_size = 0.5 * (right - left);
        let found = Obstacle {
            distance: now.track.wrap(place.distance + f64::from(half_size)),
            offset: left + half_size,
            half_size,
            // What moves is soon somewhere else.
            seconds_left: MEMORY / (1.0 + hit.velocity.length()),
        };
        let is_same = |old: &Obstacle| {
            (now.track.ahead(old.distance, found.distance) as f32).abs().max((old.offset - found.offset).abs())
                < half_size
        };
        let worth = |old: &Obstacle| if is_same(old) { -1.0 } else { old.seconds_left };
        if let Some(slot) = self.obstacles.iter_mut().min_by(|a, b| worth(a).total_cmp(&worth(b))) {
            *slot = found;
        }
    }

    /// The obstacles on a `track`.
    pub(super) fn obstacles(&self, track: TrackId) -> impl Iterator<Item = Rival> {
        self.obstacles.iter().filter(|obstacle| obstacle.seconds_left > 0.0).map(move |obstacle| Rival {
            track,
            distance: obstacle.distance,
            offset: obstacle.offset,
            speed: 0.0,
            half_length: obstacle.half_size,
            half_width: obstacle.half_size,
            signal: Signal::default(),
        })
    }
}

/// The radius of a vehicle's ball, in metres.
fn radius(now: &Moment) -> f32 {
    BALL_SHARE * 0.5 * now.vehicle.size().x
}

/// The obstacle that a ball meets between two `ends`, each of which is a distance and an offset.
fn roll(now: &Moment, world: &World, ends: [(f64, f32); 2]) -> Option<Hit> {
    // A guide may lie above or below the real ground.
    let height = now.foot.place.height - f64::from(now.vehicle.ride_height());
    let ends = ends.map(|(distance, offset)| now.track.surface(Place::new(distance, offset.into(), height)));
    let hit = roll_over(now, world, ends)?;
    if now.track.kind() != Kind::Guide || hit.carrier.is_some() {
        return Some(hit);
    }
    // The ground ahead may stand higher over a guide than it does here. A ball that is sunk in a hill meets that from inside.
    let on_ground = |end: Frame| {
        let ground = nearest_ground(world, now.vehicle.settings().ground_layers, &end);
        Frame { position: ground.map_or(end.position, |ground| ground.point.as_dvec3()), ..end }
    };
    roll_over(now, world, ends.map(on_ground)).map(|_| hit)
}

/// The obstacle that a ball meets as it passes just over the ground, between two places on that.
fn roll_over(now: &Moment, world: &World, [from, to]: [Frame; 2]) -> Option<Hit> {
    let radius = radius(now);
    let [start, end] = [from, to].map(|frame| frame.position + frame.up * (BALL_HEIGHT * f64::from(radius)));
    let (direction, reach) = (end - start).as_vec3().normalize_and_length();
    let ray = Probe::ray(start.as_vec3(), direction, reach, now.vehicle.settings().ground_layers);
    let hit = if reach > 0.0 { world.surroundings.probe(&Probe { radius, ..ray })? } else { return None };
    (hit.normal.dot(from.up.as_vec3()).max(hit.normal.dot(to.up.as_vec3())) < OBSTACLE_COSINE).then_some(hit)
}

/// The offset of one `side` of the obstacle that was met at a `place`. Balls are rolled further and further out, until one passes.
fn side_of_obstacle(now: &Moment, world: &World, place: Place, side: f32) -> f32 {
    let radius = radius(now);
    let reach = f64::from(SIZING_REACH * radius);
    let ends = [-reach, reach].map(|on| now.track.wrap(place.distance + on));
    let offset = |step: u8| place.offset as f32 + side * 2.0 * radius * f32::from(step);
    let passes = |&step: &u8| roll(now, world, ends.map(|distance| (distance, offset(step)))).is_none();
    offset((1..MOST_SIZING_STEPS).find(passes).unwrap_or(MOST_SIZING_STEPS)) - side * radius
}

/// Whether the `course` already has a hazard at a `place`.
fn is_known(now: &Moment, course: &Course, place: Place) -> bool {
    let corridor = &course.lanes(now.track).corridor;
    let station = course.station_at(place.distance);
    corridor.closed[station] >> corridor.column(station, place.offset as f32) & 1 == 1
}
