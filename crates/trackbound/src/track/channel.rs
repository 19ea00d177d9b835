//! One number that varies along a track, such as its bank or a width.

use std::f64::consts::TAU;

use super::stations::Stations;
use crate::curve::SAME_POINT;
use crate::math::{Cubic, wrap_signed};

/// A key of a channel: a distance in metres, and the value there.
pub(super) type Keyed = (f64, f64);

/// The length of a track and whether it wraps round.
#[derive(Clone, Copy, Debug)]
pub(super) struct Extent {
    pub length: f64,
    pub closed: bool,
}

/// A smooth curve through keys that never leaves the range of the two keys on either side.
///
/// So a level straight stays level right up to where its bank begins, and a width is never negative.
#[derive(Clone, Debug)]
pub(super) enum Channel {
    Constant(f64),
    Varying { stations: Stations, pieces: Vec<Cubic<f64>>, end: f64 },
}

impl Channel {
    /// A channel through `keys`, which are in order of distance. With no keys, the value is `default` everywhere.
    pub fn new(keys: Vec<Keyed>, default: f64, extent: Extent) -> Self {
        Self::with_lap_rise(keys, default, extent, 0.0)
    }

    /// A channel of angles. On a circuit it may gain whole turns in a lap.
    pub fn of_angles(keys: Vec<Keyed>, extent: Extent) -> Self {
        let gained = keys.last().zip(keys.first()).map_or(0.0, |(last, first)| last.1 - first.1);
        Self::with_lap_rise(keys, 0.0, extent, gained - wrap_signed(gained, TAU))
    }

    /// A channel through `keys` that, on a circuit, gains `rise_per_lap` in each lap.
    fn with_lap_rise(mut keys: Vec<Keyed>, default: f64, extent: Extent, rise_per_lap: f64) -> Self {
        let Extent { length, closed } = extent;
        keys.dedup_by(|later, earlier| later.0 - earlier.0 < SAME_POINT);
        let (Some(&first), Some(&last)) = (keys.first(), keys.last()) else { return Self::Constant(default) };
        if keys.iter().all(|key| key.1 == first.1) {
            return Self::Constant(first.1);
        }
        if closed {
            if first.0 + length - last.0 < SAME_POINT {
                keys.pop();
            }
            // Two keys from the laps on either side give the seam the same slopes as anywhere else.
            let count = keys.len() as isize;
            let lapped = |i: isize| {
                let laps = i.div_euclid(count) as f64;
                let (distance, value) = keys[i.rem_euclid(count) as usize];
                (distance + laps * length, value + laps * rise_per_lap)
            };
            keys = (-2..count + 2).map(lapped).collect();
        } else {
            if first.0 > SAME_POINT {
                keys.insert(0, (0.0, first.1));
            }
            if last.0 < length - SAME_POINT {
                keys.push((length, last.1));
            }
        }
        let nodes: Vec<_> = (0..keys.len()).map(|i| (keys[i].0, (keys[i].1, slope_at(&keys, i)))).collect();
        Self::through(&nodes)
    }

    /// A channel through at least two nodes of (distance, (value, slope)).
    pub fn through(nodes: &[(f64, (f64, f64))]) -> Self {
        let pieces = nodes.windows(2).map(|pair| Cubic::hermite(pair[0].1, pair[1].1, pair[1].0 - pair[0].0)).collect();
        Self::Varying {
            stations: Stations::new(nodes[..nodes.len() - 1].iter().map(|node| node.0).collect()),
            pieces,
            end: nodes[nodes.len() - 1].0,
        }
    }

    /// The value at a distance on the track, and its change per metre.
    #[inline]
    pub fn at(&self, distance: f64) -> (f64, f64) {
        match self {
            Self::Constant(value) => (*value, 0.0),
            Self::Varying { stations, pieces, .. } => {
                let (index, x) = stations.find(distance);
                pieces[index].at(x)
            }
        }
    }

    #[inline]
    pub fn value(&self, distance: f64) -> f64 {
        self.at(distance).0
    }

    /// The distances of the keys strictly between `from` and `to`.
    pub fn keys_between(&self, from: f64, to: f64) -> &[f64] {
        let Self::Varying { stations, .. } = self else { return &[] };
        let after = &stations.starts()[stations.find(from + SAME_POINT).0 + 1..];
        &after[..after.iter().take_while(|&&key| key < to - SAME_POINT).count()]
    }

    /// The least value anywhere.
    pub fn least(&self) -> f64 {
        match self {
            Self::Constant(value) => *value,
            Self::Varying { stations, pieces, end } => {
                let last = pieces[pieces.len() - 1].value(end - stations.starts()[pieces.len() - 1]);
                pieces.iter().map(|piece| piece.0[0]).fold(last, f64::min)
            }
        }
    }

    /// The greatest absolute value between two distances.
    pub fn peak(&self, from: f64, to: f64) -> f64 {
        self.keys_between(from, to)
            .iter()
            .chain(&[from, to])
            .map(|&distance| self.value(distance).abs())
            .fold(0.0, f64::max)
    }
}

/// The slope of the parabola through a key and its neighbours, held to what cannot overshoot (Hyman's limit).
fn slope_at(keys: &[Keyed], index: usize) -> f64 {
    let step = |i: usize| {
        let run = keys[i + 1].0 - keys[i].0;
        (run, (keys[i + 1].1 - keys[i].1) / run)
    };
    let last = keys.len() - 2;
    let (run_before, before) = step(index.saturating_sub(1));
    let (run_after, after) = step(index.min(last));
    if before * after <= 0.0 {
        return 0.0;
    }
    let limit = 3.0 * before.abs().min(after.abs());
    ((before * run_after + after * run_before) / (run_before + run_after)).clamp(-limit, limit)
}
