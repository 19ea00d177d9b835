//! How drivers see each other, and anything else that is on their road.

use glam::Vec3;

use crate::track::{SurfaceProjection, TrackId};
use crate::vehicle::{Body, Vehicle};

/// A driver looks at this many moments of the future.
pub(crate) const MOMENTS: usize = 8;
/// Those moments, in seconds from now.
pub(crate) const SECONDS: [f32; MOMENTS] = [0.0, 0.25, 0.5, 0.85, 1.3, 1.9, 2.6, 3.4];
/// A vehicle that gives no signal is taken to keep moving across the road for this many seconds.
const DRIFT_SECONDS: f32 = 0.5;
/// A vehicle that is this many metres above a road is not on it.
const OVERHEAD: f64 = 6.0;

/// What a driver means to do, as others can tell from the way that it drives.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(default))]
pub(crate) struct Signal {
    /// How far it will have gone along the road at each moment, in metres.
    pub advance: [f32; MOMENTS],
    /// How far it will have moved to the right at each moment, in metres.
    pub drift: [f32; MOMENTS],
    /// Its mean speed over a lap by itself, in m/s. It is 0 for all but automatic drivers who race.
    pub pace: f32,
    /// Whether it is going more slowly than it could, because of another.
    pub is_held_up: bool,
}

impl Signal {
    /// The signal of something that keeps its `speed` along the road, and its `side_speed` for so many `seconds`.
    pub fn steady(speed: f32, side_speed: f32, seconds: f32) -> Self {
        let drift = SECONDS.map(|moment| side_speed * moment.min(seconds));
        Self { advance: SECONDS.map(|moment| speed * moment), drift, ..Self::default() }
    }
}

/// A vehicle on a road, as drivers see it.
#[doc(alias = "opponent")]
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Rival {
    pub(crate) track: TrackId,
    /// The distance along the track of the middle of the vehicle and its trailers, in metres.
    pub(crate) distance: f64,
    /// The offset to the right of the centre line, in metres.
    pub(crate) offset: f32,
    /// The velocity along the road, in m/s.
    pub(crate) speed: f32,
    /// Half of the room that the vehicle takes along the road, in metres.
    pub(crate) half_length: f32,
    /// Half of the room that the vehicle takes across the road, in metres.
    pub(crate) half_width: f32,
    pub(crate) signal: Signal,
}

impl Rival {
    /// A driver minds what is within this many metres, and further at high speed.
    pub const SIGHT: f64 = 150.0;

    /// How drivers see a `vehicle`. `None` unless it is on a road, or just over one.
    pub fn of(vehicle: &Vehicle, body: &Body) -> Option<Self> {
        let (track, foot) = vehicle.road_projection()?;
        Self::over(track, foot, vehicle, body)
    }

    /// How the drivers on a `track` see a `vehicle` that has this `foot` there.
    pub(crate) fn over(track: TrackId, foot: &SurfaceProjection, vehicle: &Vehicle, body: &Body) -> Option<Self> {
        let [along, across] = road_axes(foot);
        let size = vehicle.size();
        let half_extent = |axis: Vec3| 0.5 * (body.rotation.conjugate() * axis).abs().dot(size);
        let towed = (vehicle.settings().towed_length() - 0.5 * size.z).max(0.0);
        let speed = body.velocity.dot(along);
        (foot.place.height.abs() < OVERHEAD).then(|| Self {
            track,
            distance: foot.place.distance - f64::from(0.5 * towed),
            offset: foot.place.offset as f32,
            speed,
            half_length: half_extent(along) + 0.5 * towed,
            half_width: half_extent(across),
            signal: Signal::steady(speed, body.velocity.dot(across), DRIFT_SECONDS),
        })
    }

    /// How far ahead a driver who has this `speed` looks, in metres.
    pub(crate) fn sight(speed: f32) -> f64 {
        Self::SIGHT.max(f64::from(speed * SECONDS[MOMENTS - 1]) + 0.2 * Self::SIGHT)
    }
}

/// The way that a road goes at a `foot`, and the way across it to the right.
pub(crate) fn road_axes(foot: &SurfaceProjection) -> [Vec3; 2] {
    [foot.normal.cross(foot.across).as_vec3(), foot.across.as_vec3()]
}
