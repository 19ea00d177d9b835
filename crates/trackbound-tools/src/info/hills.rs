//! The hills and the level stretches of a track, for whoever must place a lift or a station on somebody else's.

use serde::Serialize;
use trackbound::track::Track;

/// The least rise that counts as a hill, in metres.
const LEAST_HILL: f64 = 3.0;
/// A hill is over once the track has fallen this many metres from its top.
const HILL_DESCENT: f64 = 0.5;
/// The sine of the greatest slope or bank that counts as level.
const LEVEL_SINE: f64 = 0.06;
/// The shortest level stretch that is listed, in metres.
const SHORTEST_LEVEL: f64 = 10.0;

/// A rise in a track.
#[derive(Serialize)]
pub struct Hill {
    /// The distance of the hill's foot, in metres.
    pub from: f64,
    /// The distance of its top, in metres.
    pub to: f64,
    /// How far its top is above its foot, in metres.
    pub height: f64,
}

/// A point of a track's profile, in metres.
#[derive(Clone, Copy)]
struct Station {
    distance: f64,
    height: f64,
}

/// The distance of each whole metre of a `track`.
fn metres(track: &Track) -> impl Iterator<Item = f64> {
    (0..=track.length() as u32).map(f64::from)
}

/// Each hill of a `track`, in order.
pub fn hills(track: &Track) -> Vec<Hill> {
    let station = |distance: f64| Station { distance, height: track.position(distance).y };
    // A last station that is far below ends a hill which is still rising.
    let end = Station { distance: track.length(), height: f64::MIN };
    let mut hills = Vec::new();
    let mut foot = station(0.0);
    let mut top = foot;
    for here in metres(track).map(station).chain([end]) {
        let rise = top.height - foot.height;
        let is_past_top = here.height < top.height - HILL_DESCENT;
        let is_flat = here.height - foot.height < LEVEL_SINE * (here.distance - foot.distance);
        if is_past_top || (rise < HILL_DESCENT && is_flat) {
            if rise >= LEAST_HILL {
                hills.push(Hill { from: foot.distance, to: top.distance, height: rise });
            }
            foot = here;
            top = here;
        } else if here.height > top.height {
            top = here;
        }
    }
    hills
}

/// The distances at which each level stretch of a `track` begins and ends, in metres.
pub fn levels(track: &Track) -> Vec<[f64; 2]> {
    let is_level = |&distance: &f64| {
        let frame = track.frame(distance);
        frame.up.y > 0.0 && frame.forward.y.abs().max(frame.right.y.abs()) < LEVEL_SINE
    };
    let level: Vec<f64> = metres(track).filter(is_level).collect();
    let runs = level.chunk_by(|a, b| b - a == 1.0).map(|run| [run[0], run[run.len() - 1]]);
    runs.filter(|[from, to]| to - from >= SHORTEST_LEVEL).collect()
}
