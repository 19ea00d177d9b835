//! How the automatic driver gets past others, and keeps off them.

use crate::track::{Track, TrackId};
use crate::vehicle::{Body, Vehicle};

/// The driver leaves this many metres beside another vehicle.
const SIDE_GAP: f32 = 0.9;
/// The driver leaves this many metres behind another vehicle.
const FOLLOWING_GAP: f32 = 2.5;
/// The driver pulls out when it would catch up within this many seconds.
const PULL_OUT_SECONDS: f32 = 3.0;
/// The driver also pulls out when it is within this many seconds of the other's tail.
const TAILGATE_SECONDS: f32 = 0.35;
/// The driver passes only a vehicle that is under this share of the speed that it would have there itself, so a queue
/// that brakes for a corner stays in line.
const PASSING_SHARE: f32 = 0.94;
/// Once a pass has begun, it goes on until the other vehicle is this many m/s faster.
const PASSING_HYSTERESIS: f32 = 2.5;
/// A vehicle that is under this many m/s is passed even by one that is slower still.
const CRAWL: f32 = 4.0;
/// The driver counts on slowing by this many m/s² more than the vehicle in front.
const FOLLOWING_DECELERATION: f32 = 4.0;
/// The driver allows this many seconds to react to the vehicle in front.
const REACTION_SECONDS: f32 = 0.15;
/// To give way, the driver slows to this share of the other's speed.
const GIVE_WAY: f32 = 0.9;
/// The driver looks for where another vehicle will be across the road this many seconds on.
const DRIFT_AHEAD: f32 = 0.3;
/// The driver keeps at least this many m/s while it gives way or steers round another.
const LEAST_STEERING_SPEED: f32 = 2.0;
/// In choosing where to pass, a metre from where the driver is costs this many times a metre from its line.
const SWERVE_COST: f32 = 1.5;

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
    speed: f32,
    /// The velocity across the road, in m/s.
    side_speed: f32,
    /// Half of the room that the vehicle takes along the road, in metres.
    half_length: f32,
    /// Half of the room that the vehicle takes across the road, in metres.
    half_width: f32,
}

impl Rival {
    /// No driver looks further than this, in metres.
    pub const SIGHT: f64 = 150.0;

    /// How drivers see a `vehicle`. `None` unless it is on a road, or just over one.
    pub fn of(vehicle: &Vehicle, body: &Body) -> Option<Self> {
        /// A vehicle that is this many metres above a road is not on it.
        const OVERHEAD: f64 = 6.0;

        let (track, foot) = vehicle.road_projection().filter(|(_, foot)| foot.place.height < OVERHEAD)?;
        let along = foot.normal.cross(foot.across).as_vec3();
        let across = foot.across.as_vec3();
        let size = vehicle.size();
        let half_extent = |axis: glam::Vec3| 0.5 * (body.rotation.conjugate() * axis).abs().dot(size);
        let towed = (vehicle.settings().towed_length() - 0.5 * size.z).max(0.0);
        Some(Self {
            track,
            distance: foot.place.distance - f64::from(0.5 * towed),
            offset: foot.place.offset as f32,
            speed: body.velocity.dot(along),
            side_speed: body.velocity.dot(across),
            half_length: half_extent(along) + 0.5 * towed,
            half_width: half_extent(across),
        })
    }
}

/// A rival on the driver's own track, measured from the driver.
#[derive(Clone, Copy)]
struct Neighbour<'a> {
    rival: &'a Rival,
    is_ahead: bool,
    /// The room between the two along the road, in metres. It is negative if they overlap.
    gap: f32,
    /// How far apart their middles are across the road when their sides touch, in metres.
    clear: f32,
}

/// What others leave a driver free to do.
pub(super) struct Avoidance {
    /// Where the driver should be, in metres right of the centre line.
    pub offset: f32,
    /// The greatest speed that is safe, in m/s.
    pub speed: f32,
    /// Whether there is a vehicle to pass.
    pub is_crowded: bool,
}

/// Finds the way through `rivals` for a driver who would be at an offset on its `line`, with `room` between two
/// offsets, and with a `plan` of its speed at each distance.
pub(super) fn avoid_traffic(
    own: &Rival,
    track: &Track,
    rivals: &[Rival],
    line: f32,
    is_passing: bool,
    plan: impl Fn(f64) -> f32,
    mut room: [f32; 2],
) -> Avoidance {
    let near = rivals.iter().filter(|rival| rival.track == own.track).map(|rival| {
        let ahead = track.ahead(own.distance, rival.distance) as f32;
        let gap = ahead.abs() - own.half_length - rival.half_length;
        let clear = own.half_width + rival.half_width;
        Neighbour { rival, is_ahead: ahead > 0.0, gap, clear }
    });
    // The vehicles that are alongside act as walls.
    let mut yielding = f32::MAX;
    for Neighbour { rival, is_ahead, gap, clear } in near.clone() {
        let closing = (rival.speed - own.speed) * if is_ahead { -1.0 } else { 1.0 };
        let is_alongside = gap < 1.0 + 0.5 * closing.max(0.0) && (own.offset - rival.offset).abs() > 0.7 * clear;
        if !is_alongside {
            continue;
        }
        // Where there will not be room for both, the one behind gives way.
        let spare = if rival.offset < own.offset { room[1] - rival.offset } else { rival.offset - room[0] };
        if is_ahead && spare < clear {
            yielding = yielding.min((GIVE_WAY * rival.speed).max(LEAST_STEERING_SPEED));
        }
        if rival.offset < own.offset {
            room[0] = room[0].max(rival.offset + clear + SIDE_GAP).min(room[1]);
        } else {
            room[1] = room[1].min(rival.offset - clear - SIDE_GAP).max(room[0]);
        }
    }

    // Each slower vehicle ahead blocks a range of offsets. The driver keeps its line, or takes the edge of a range.
    let ahead = near.filter(|neighbour| neighbour.is_ahead);
    let plan = &plan;
    let in_the_way = ahead.clone().filter(move |&Neighbour { rival, gap, .. }| {
        let closing = (PASSING_SHARE * plan(rival.distance))
            .min((own.speed + if is_passing { PASSING_HYSTERESIS } else { 0.0 }).max(CRAWL))
            - rival.speed;
        closing > 0.0 && gap < FOLLOWING_GAP + PULL_OUT_SECONDS * closing + TAILGATE_SECONDS * own.speed
    });
    let blocked = in_the_way.map(|Neighbour { rival, clear, .. }| {
        let later = rival.offset + DRIFT_AHEAD * rival.side_speed;
        [rival.offset.min(later) - clear - SIDE_GAP, rival.offset.max(later) + clear + SIDE_GAP]
    });
    let is_free = |&offset: &f32| {
        (room[0]..=room[1]).contains(&offset) && !blocked.clone().any(|[from, to]| offset > from && offset < to)
    };
    let preferred = line.max(room[0]).min(room[1]);
    // Staying on the side that it has chosen counts for more than being near its line.
    let cost = |offset: f32| (offset - line).abs() + SWERVE_COST * (offset - own.offset).abs();
    let passing = || blocked.clone().flatten().filter(is_free).min_by(|&a, &b| cost(a).total_cmp(&cost(b)));
    let offset = if is_free(&preferred) { preferred } else { passing().unwrap_or(preferred) };

    // The driver goes no faster than lets it slow down behind each vehicle that it is in line with.
    let is_in_line = |&Neighbour { rival, clear, .. }: &Neighbour| {
        let [now, later] =
            [0.0, DRIFT_AHEAD].map(|on| rival.offset - own.offset + on * (rival.side_speed - own.side_speed));
        now.abs().min(later.abs()) < clear + 0.25 * SIDE_GAP
    };
    let safe = ahead.filter(is_in_line).map(|Neighbour { rival, gap, clear, .. }| {
        let spare = gap - FOLLOWING_GAP - REACTION_SECONDS * own.speed;
        let behind = rival.speed.max(0.0) + (2.0 * FOLLOWING_DECELERATION * spare.max(0.0)).sqrt() + spare.min(0.0);
        // The driver must keep moving to steer round a vehicle that has stopped.
        if (offset - rival.offset).abs() > clear { behind.max(LEAST_STEERING_SPEED) } else { behind.max(0.0) }
    });
    Avoidance { is_crowded: blocked.clone().next().is_some(), offset, speed: safe.fold(yielding, f32::min) }
}
