//! One line along a track, with the speeds at which it can be driven.
//!
//! The speeds are worked out for a ladder of efforts, so a change of skill or of grip is only a look at another rung.

use super::jump::Lip;
use super::lane::LanePoint;
use super::limits::{BEST_EFFORT, FASTEST, LANE_EFFORT, Limits, Traction};
use crate::race::reflex::Waypoint;

/// The shares of the tyres' grip that speeds are worked out for. Those over 1 are for grip that the game has added.
const RUNGS: [f32; 8] = [0.05, 0.2, 0.4, 0.55, 0.7, LANE_EFFORT, BEST_EFFORT, 1.8];

/// A share of the tyres' grip, as a place on the ladder.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Effort {
    /// The rung that is at or under it.
    rung: usize,
    /// How far it is towards the next rung.
    share: f32,
}

impl Effort {
    pub fn new(grip_share: f32) -> Self {
        let rung = RUNGS[1..RUNGS.len() - 1].iter().filter(|&&rung| rung <= grip_share).count();
        // A corner's slowness goes by the inverse of the grip.
        let [lower, own, upper] = [RUNGS[rung], grip_share.max(RUNGS[0]), RUNGS[rung + 1]].map(f32::recip);
        Self { rung, share: ((own - lower) / (upper - lower)).min(1.0) }
    }
}

/// One point of a [`Line`].
#[derive(Clone, Copy, Debug)]
pub(super) struct Station {
    /// One over the square of the speed, for each rung. Unlike the speed, this can be blended safely.
    slowness: [f32; RUNGS.len()],
    offset: f32,
    offset_slope: f32,
    twist_squared: f32,
    /// Metres of line for each metre of distance.
    pub stretch: f32,
    /// The acceleration that a boost zone gives, in m/s².
    pub boost: f32,
    pub traction: Traction,
}

impl Station {
    #[inline]
    fn slowness(&self, effort: Effort) -> f32 {
        let [lower, upper] = [self.slowness[effort.rung], self.slowness[effort.rung + 1]];
        lower + (upper - lower) * effort.share
    }

    /// The waypoint here, with the slowness in place of its speed.
    #[inline]
    fn reading(&self, effort: Effort) -> Waypoint {
        Waypoint {
            speed: self.slowness(effort),
            offset: self.offset,
            offset_slope: self.offset_slope,
            turn: self.traction.need.per_square,
            twist_squared: self.twist_squared,
            camber: -self.traction.need.steady,
        }
    }
}

/// A line's stations, at even steps from one end of its track to the other. On a circuit the last repeats the first.
#[derive(Debug)]
pub(crate) struct Line {
    pub(super) stations: Vec<Station>,
    /// How many stations there are in a metre.
    per_metre: f64,
}

impl Line {
    /// Times the line through some `points` that are `step` metres apart, with the speeds that its jumps need at their `lips`.
    pub(super) fn new(points: &[LanePoint], step: f64, is_closed: bool, limits: &Limits, lips: &[Lip]) -> Self {
        let station = |point: &LanePoint| Station {
            slowness: [0.0; RUNGS.len()],
            offset: point.offset as f32,
            offset_slope: point.offset_slope as f32,
            twist_squared: point.twist_squared as f32,
            stretch: point.stretch as f32,
            boost: point.conditions.boost,
            traction: limits.traction_at(point),
        };
        let mut stations: Vec<Station> = points.iter().map(station).collect();
        let last = points.len() - 1;
        for (rung, effort) in RUNGS.into_iter().enumerate() {
            let allowance = limits.allowance(effort);
            let mut squares: Vec<f64> = stations.iter().map(|at| at.traction.fastest_steady(&allowance)).collect();
            // What the line does in a gap is nothing to slow for, nor is its bend into one.
            for gap in (0..=last).filter(|&index| points[index].conditions.gap) {
                squares[gap.saturating_sub(1)..=last.min(gap + 1)].fill(FASTEST * FASTEST);
            }
            // A circuit goes round twice, to carry the braking for its first corner back over the line.
            for _ in 0..=usize::from(is_closed) {
                for index in (0..last).rev() {
                    let next = &stations[index + 1];
                    let slowing = match points[index + 1].conditions.gap {
                        true => 0.0,
                        false => next.traction.slowing(squares[index + 1], &allowance) - f64::from(next.boost.max(0.0)),
                    };
                    let reachable = squares[index + 1] + 2.0 * slowing * step * points[index].stretch;
                    squares[index] = squares[index].min(reachable.max(limits.least_square()));
                    if let Ok(lip) = lips.binary_search_by_key(&index, |lip| lip.station) {
                        let [least, most] = lips[lip].speeds;
                        squares[index] = squares[index].min(most * most).max(least * least);
                    }
                }
                if is_closed {
                    squares[last] = squares[0];
                }
            }
            for (station, square) in stations.iter_mut().zip(squares) {
                station.slowness[rung] = square.recip() as f32;
            }
        }
        Self { stations, per_metre: step.recip() }
    }

    /// The index of the station that is at or before a `distance`, and how far that is towards the next.
    #[inline]
    pub(super) fn locate(&self, distance: f64) -> (usize, f32) {
        let position = distance * self.per_metre;
        let index = (position as usize).min(self.stations.len() - 2);
        (index, ((position - index as f64) as f32).clamp(0.0, 1.0))
    }
}

/// The line that is a `share` of the way across from one line to another.
#[derive(Clone, Copy)]
pub(crate) struct Blend<'a> {
    pub lines: [&'a Line; 2],
    pub share: f32,
    pub effort: Effort,
}

/// The little that a driver needs to know of a line to weigh it against another.
#[derive(Clone, Copy, Default)]
pub(crate) struct Glimpse {
    pub offset: f32,
    pub speed: f32,
    pub turn: f32,
    /// Metres of line for each metre of distance.
    pub stretch: f32,
}

impl Blend<'_> {
    /// The waypoint at a `distance` on the track.
    #[inline]
    pub fn at(&self, distance: f64) -> Waypoint {
        let (index, along) = self.lines[0].locate(distance);
        let read = |line: &Line| {
            line.stations[index].reading(self.effort).lerp(&line.stations[index + 1].reading(self.effort), along)
        };
        let first = read(self.lines[0]);
        let reading = if self.share == 0.0 { first } else { first.lerp(&read(self.lines[1]), self.share) };
        Waypoint { speed: reading.speed.sqrt().recip(), ..reading }
    }

    /// The line at the station that has this `index`.
    #[inline]
    pub fn glimpse(&self, index: usize) -> Glimpse {
        let [from, to] = self.lines.map(|line| &line.stations[index]);
        let blend = |from: f32, to: f32| from + (to - from) * self.share;
        Glimpse {
            offset: blend(from.offset, to.offset),
            speed: blend(from.slowness(self.effort), to.slowness(self.effort)).sqrt().recip(),
            turn: blend(from.traction.need.per_square, to.traction.need.per_square),
            stretch: blend(from.stretch, to.stretch),
        }
    }
}
