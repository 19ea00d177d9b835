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
/// To give way, it slows to this share of the other's speed.
const GIVE_WAY: f32 = 0.9;
/// It looks for where another will be across the road this many seconds on.
const DRIFT_AHEAD: f32 = 0.3;

/// A vehicle on a road, as drivers see it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Rival {
    pub(crate) track: TrackId,
    pub(crate) distance: f64,
    pub(crate) offset: f32,
    /// Along the road and across it: its velocity, and half of the room that it takes.
    speed: [f32; 2],
    half: [f32; 2],
}

impl Rival {
    /// No driver looks further than this, in metres.
    pub const SIGHT: f64 = 150.0;

    /// `None` if it is not on a road, or just over one.
    pub fn of(vehicle: &Vehicle, body: &Body) -> Option<Self> {
        /// In metres.
        const OVERHEAD: f64 = 6.0;

        let (track, foot) = vehicle.foot().filter(|(_, foot)| foot.place.height < OVERHEAD)?;
        let axes = [foot.normal.cross(foot.across).as_vec3(), foot.across.as_vec3()];
        let size = vehicle.size();
        Some(Self {
            track,
            distance: foot.place.distance,
            offset: foot.place.offset as f32,
            speed: axes.map(|axis| body.velocity.dot(axis)),
            half: axes.map(|axis| 0.5 * (body.rotation.conjugate() * axis).abs().dot(size)),
        })
    }
}

/// What others leave a driver free to do.
pub(super) struct Way {
    /// Where it should be across the road, and the most speed that is safe.
    pub offset: f32,
    pub speed: f32,
    /// Whether there is one to pass.
    pub is_crowded: bool,
}

/// For a driver who would be at an offset on its `line`, with `room` between two offsets, and with a `plan` of its speed at
/// each distance.
pub(super) fn way(
    own: &Rival,
    track: &Track,
    rivals: &[Rival],
    (line, is_passing): (f32, bool),
    plan: impl Fn(f64) -> f32,
    mut room: [f32; 2],
) -> Way {
    let near = rivals.iter().filter(|rival| rival.track == own.track).map(|rival| {
        let ahead = track.ahead(own.distance, rival.distance) as f32;
        let gap = ahead.abs() - own.half[0] - rival.half[0];
        let clear = own.half[1] + rival.half[1];
        (rival, ahead > 0.0, gap, clear)
    });
    // Those alongside are walls.
    let is_alongside = |rival: &Rival, is_ahead: bool, gap: f32, clear: f32| {
        let closing = (rival.speed[0] - own.speed[0]) * if is_ahead { -1.0 } else { 1.0 };
        gap < 1.0 + 0.5 * closing.max(0.0) && (own.offset - rival.offset).abs() > 0.7 * clear
    };
    let mut yielding = f32::MAX;
    for (rival, is_ahead, _, clear) in
        near.clone().filter(|&(rival, is_ahead, gap, clear)| is_alongside(rival, is_ahead, gap, clear))
    {
        // Where there will not be room for both, the one behind gives way.
        let spare = if rival.offset < own.offset { room[1] - rival.offset } else { rival.offset - room[0] };
        if is_ahead && spare < clear {
            yielding = yielding.min((GIVE_WAY * rival.speed[0]).max(2.0));
        }
        match rival.offset < own.offset {
            true => room[0] = room[0].max(rival.offset + clear + SIDE_GAP).min(room[1]),
            false => room[1] = room[1].min(rival.offset - clear - SIDE_GAP).max(room[0]),
        }
    }
    let ahead = near.filter(|near| near.1);
    let plan = &plan;
    let in_the_way = ahead.clone().filter(move |&(rival, _, gap, _)| {
        let closing = (PASSING_SHARE * plan(rival.distance))
            .min((own.speed[0] + if is_passing { PASSING_HYSTERESIS } else { 0.0 }).max(CRAWL))
            - rival.speed[0];
        closing > 0.0 && gap < FOLLOWING_GAP + PULL_OUT_SECONDS * closing + TAILGATE_SECONDS * own.speed[0]
    });
    let blocked = in_the_way.map(|(rival, _, _, clear)| {
        let later = rival.offset + DRIFT_AHEAD * rival.speed[1];
        [rival.offset.min(later) - clear - SIDE_GAP, rival.offset.max(later) + clear + SIDE_GAP]
    });
    let is_free = |&offset: &f32| {
        (room[0]..=room[1]).contains(&offset) && !blocked.clone().any(|[from, to]| offset > from && offset < to)
    };
    let preferred = line.max(room[0]).min(room[1]);
    // Staying on the side that it has chosen counts for more than being near its line.
    let cost = |offset: f32| (offset - line).abs() + 1.5 * (offset - own.offset).abs();
    let passing = || blocked.clone().flatten().filter(is_free).min_by(|&a, &b| cost(a).total_cmp(&cost(b)));
    let offset = Some(preferred).filter(is_free).or_else(passing).unwrap_or(preferred);

    let is_in_line = |&(rival, _, _, clear): &(&Rival, bool, f32, f32)| {
        let [now, later] =
            [0.0, DRIFT_AHEAD].map(|on| rival.offset - own.offset + on * (rival.speed[1] - own.speed[1]));
        now.abs().min(later.abs()) < clear + 0.25 * SIDE_GAP
    };
    let safe = ahead.filter(is_in_line).map(|(rival, _, gap, clear)| {
        let spare = gap - FOLLOWING_GAP - REACTION_SECONDS * own.speed[0];
        let behind = rival.speed[0].max(0.0) + (2.0 * FOLLOWING_DECELERATION * spare.max(0.0)).sqrt() + spare.min(0.0);
        // It cannot steer round one that has stopped without moving.
        if (offset - rival.offset).abs() > clear { behind.max(2.0) } else { behind.max(0.0) }
    });
    Way { is_crowded: blocked.clone().next().is_some(), offset, speed: safe.fold(yielding, f32::min) }
}
