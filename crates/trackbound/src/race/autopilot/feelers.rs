//! How a driver notices what its plan does not know of: loose bodies, platforms, and colliders that came later.
//!
//! Each time that it thinks, it rolls one ball along a stretch of its path: near or far, and on the left or the right.

use super::rival::{Rival, Signal};
use super::{Moment, THINKING_INTERVAL};
use crate::race::plan::course::Course;
use crate::race::plan::survey::{BALL_HEIGHT, OBSTACLE_COSINE};
use crate::track::{Place, TrackId};
use crate::vehicle::{Hit, Probe, World};

/// A driver remembers this many obstacles.
const MOST_OBSTACLES: usize = 4;
/// Each feeler in turn begins this many seconds ahead, on this side.
const FEELERS: [(f32, f32); 4] = [(2.2, -1.0), (0.7, -1.0), (2.2, 1.0), (0.7, 1.0)];
/// A feeler is this many seconds long, which is a little more than the vehicle goes before its next turn.
const FEELER_SECONDS: f32 = 1.15 * THINKING_INTERVAL * FEELERS.len() as f32;
/// Feelers reach at least as far as they would at this many m/s, at full scale.
const LEAST_SPEED: f32 = 6.0;
/// The ball's radius, and its offset from the path, as a share of the vehicle's half width.
const BALL_SHARE: f32 = 0.65;
/// An obstacle is taken to have this half size at full scale, in metres.
const HALF_SIZE: f32 = 0.8;
/// An obstacle that stands still is remembered for this many seconds.
const MEMORY: f32 = 4.0;
/// A body is driven through if it has less than this share of the vehicle's mass.
const LIGHT_SHARE: f32 = 0.01;

/// Something that a feeler has met.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(default))]
pub(crate) struct Obstacle {
    pub distance: f64,
    pub offset: f32,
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
    pub(super) fn feel(&mut self, now: &Moment, world: &World, course: &Course, turn: u64, offset_at: impl Fn(f64) -> f32) {
        for obstacle in &mut self.obstacles {
            obstacle.seconds_left = (obstacle.seconds_left - THINKING_INTERVAL).max(0.0);
        }
        if !world.surroundings.has_ground() {
            return;
        }
        let Some(hit) = roll(now, world, FEELERS[turn as usize % FEELERS.len()], offset_at) else { return };
        let half_size = HALF_SIZE * now.vehicle.scale();
        let middle = (hit.point - hit.normal * (0.5 * half_size)).as_dvec3();
        let place = now.track.project_surface(middle, now.foot.hint(middle - now.body.position.as_dvec3())).place;
        let is_light = hit.carrier.and_then(|carrier| carrier.mass()).is_some_and(|mass| mass < LIGHT_SHARE * now.vehicle.whole_mass());
        if is_light || !now.track.is_on_road_proper(place) || (hit.carrier.is_none() && is_known(now, course, place)) {
            return;
        }
        // What moves is soon somewhere else.
        let seconds_left = MEMORY / (1.0 + hit.velocity.length());
        let found = Obstacle { distance: place.distance, offset: place.offset as f32, seconds_left };
        let is_same = |old: &Obstacle| {
            (now.track.ahead(old.distance, found.distance) as f32).abs().max((old.offset - found.offset).abs()) < 0.5 * half_size
        };
        let worth = |old: &Obstacle| if is_same(old) { -1.0 } else { old.seconds_left };
        if let Some(slot) = self.obstacles.iter_mut().min_by(|a, b| worth(a).total_cmp(&worth(b))) {
            *slot = found;
        }
    }

    /// The obstacles on a `track`, for a vehicle of some `scale`.
    pub(super) fn obstacles(&self, track: TrackId, scale: f32) -> impl Iterator<Item = Rival> {
        self.obstacles.iter().filter(|obstacle| obstacle.seconds_left > 0.0).map(move |obstacle| Rival {
            track,
            distance: obstacle.distance,
            offset: obstacle.offset,
            speed: 0.0,
            half_length: HALF_SIZE * scale,
            half_width: HALF_SIZE * scale,
            signal: Signal::default(),
        })
    }
}

/// The obstacle that a feeler meets, if it begins so many `seconds` ahead and on a `side`.
fn roll(now: &Moment, world: &World, (seconds, side): (f32, f32), offset_at: impl Fn(f64) -> f32) -> Option<Hit> {
    let radius = BALL_SHARE * 0.5 * now.vehicle.size().x;
    // A guide may lie above or below the real ground.
    let ground = now.foot.place.height - f64::from(now.vehicle.ride_height());
    let speed = now.speed.max(LEAST_SPEED * now.vehicle.scale().sqrt());
    let [from, to] = [seconds, seconds + FEELER_SECONDS].map(|seconds| {
        let distance = now.distance_after(speed * seconds);
        let offset = offset_at(distance) + side * radius;
        now.track.surface(Place::new(distance, offset.into(), ground + BALL_HEIGHT * f64::from(radius)))
    });
    let (direction, reach) = (to.position - from.position).as_vec3().normalize_and_length();
    let ray = Probe::ray(from.position.as_vec3(), direction, reach, now.vehicle.settings().ground_layers);
    let hit = if reach > 0.0 { world.surroundings.probe(&Probe { radius, ..ray })? } else { return None };
    (hit.normal.dot(from.up.as_vec3()).max(hit.normal.dot(to.up.as_vec3())) < OBSTACLE_COSINE).then_some(hit)
}

/// Whether the `course` already has a hazard at a `place`.
fn is_known(now: &Moment, course: &Course, place: Place) -> bool {
    let corridor = &course.lanes(now.track).corridor;
    let station = course.station_at(place.distance);
    corridor.closed[station] >> corridor.column(station, place.offset as f32) & 1 == 1
}
