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

#[derive(Serialize)]
pub struct Hill {
    /// From its foot to its top, in metres.
    pub from: f64,
    pub to: f64,
    pub height: f64,
}

fn metres(track: &Track) -> impl Iterator<Item = f64> {
    (0..=track.length() as u32).map(f64::from)
}

pub fn hills(track: &Track) -> Vec<Hill> {
    let at = |distance: f64| (distance, track.position(distance).y);
    let mut hills = Vec::new();
    let mut foot = at(0.0);
    let mut top = at(0.0);
    // A last point that is far below ends a hill which is still rising.
    for here in metres(track).map(at).chain([(track.length(), f64::MIN)]) {
        let is_flat = |(from, low): (f64, f64)| here.1 - low < LEVEL_SINE * (here.0 - from);
        if here.1 < top.1 - HILL_DESCENT || (top.1 - foot.1 < HILL_DESCENT && is_flat(foot)) {
            hills.extend((top.1 - foot.1 >= LEAST_HILL).then_some(Hill {
                from: foot.0,
                to: top.0,
                height: top.1 - foot.1,
            }));
            foot = here;
            top = here;
        } else if here.1 > top.1 {
            top = here;
        }
    }
    hills
}

pub fn levels(track: &Track) -> Vec<[f64; 2]> {
    let is_level = |&distance: &f64| {
        let frame = track.frame(distance);
        frame.up.y > 0.0 && frame.forward.y.abs().max(frame.right.y.abs()) < LEVEL_SINE
    };
    let level: Vec<f64> = metres(track).filter(is_level).collect();
    let runs = level.chunk_by(|a, b| b - a == 1.0).map(|run| [run[0], run[run.len() - 1]]);
    runs.filter(|[from, to]| to - from >= SHORTEST_LEVEL).collect()
}
