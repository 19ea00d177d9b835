//! A road's strips, baked so that those at a distance are found in constant time.

use std::ops::Range;

use super::span::{Border, Span};
use super::{Strip, StripKind, StripSide};
use crate::Error;
use crate::curve::SAME_POINT;
use crate::error::{at_most, refuse_any};
use crate::track::channel::Channel;
use crate::track::narrow::TAPER;
use crate::track::stations::Stations;
use crate::track::{Side, Track};

/// The most strips that a road may have.
pub const MAX_STRIPS: usize = 10_000;
/// The most strips that may lie side by side, on one side of a road.
pub const MAX_STRIPS_ABREAST: usize = 8;

/// All the strips of a road.
#[derive(Clone, Debug)]
pub(in crate::track) struct Roadside {
    pub strips: Vec<Strip>,
    /// Where each strip starts, on the track, and where it ends, which on a circuit may be in the next lap.
    pub ranges: Vec<Range<f64>>,
    /// The strips on each [`Side`].
    pub(super) sides: [SideStrips; 2],
}

/// The strips on one side of a road.
#[derive(Clone, Debug)]
pub(super) struct SideStrips {
    /// The track in cells, in none of which a strip or a taper begins or ends.
    stations: Stations,
    /// The strips in each cell, from the road outwards.
    cells: Vec<Vec<Run>>,
    /// The most that the strips may be wide together, in metres. Tight bends and junctions lower it.
    pub room: Channel,
}

/// One strip on one side, in one lap.
#[derive(Clone, Copy, Debug)]
struct Run {
    strip: usize,
    width: f64,
    height: f64,
    /// The middle of the first taper, in metres along the track. It is infinite if that end has none.
    from: f64,
    /// The middle of the last taper, likewise.
    to: f64,
    taper: f64,
}

/// The most that the strips on one side add to a short stretch of road.
#[derive(Clone, Copy, Default)]
pub(in crate::track) struct Bulk {
    /// The strips' width together, in metres.
    pub width: f64,
    /// The height of the tallest kerb, in metres.
    pub height: f64,
    /// The curvature that tapers give to the strips' borders, in 1/m.
    pub bend: f64,
}

impl Run {
    /// The distances at which the run begins, reaches its width, starts to lose that, and ends.
    fn breaks(&self) -> [f64; 4] {
        let half = 0.5 * self.taper;
        [self.from - half, self.from + half, self.to - half, self.to + half]
    }

    /// The run's width at a distance, and its change per metre. A taper is a smoothstep, so where one strip ends and
    /// another of the same size begins, the two together keep their width.
    fn width_at(&self, distance: f64) -> (f64, f64) {
        let past_start = distance - self.from;
        let before_end = self.to - distance;
        let t = (past_start.min(before_end) / self.taper + 0.5).clamp(0.0, 1.0);
        let rate = 6.0 * t * (1.0 - t) * self.width / self.taper;
        (t * t * (3.0 - 2.0 * t) * self.width, if past_start < before_end { rate } else { -rate })
    }
}

impl Roadside {
    pub fn new(track: &Track, strips: Vec<Strip>) -> Result<Self, Error> {
        at_most(MAX_STRIPS, "strips", strips.len()).map_err(|error| error.within("strips"))?;
        let mut ranges = Vec::new();
        let mut runs = [Vec::new(), Vec::new()];
        let turning = Turning::new(track, &strips);
        for (index, strip) in strips.iter().enumerate() {
            let in_strip = |error: Error| error.within_item("strips", index);
            let range = range_of(track, strip).map_err(in_strip)?;
            for &side in turning.sides(strip.side, &range).map_err(in_strip)? {
                runs[side as usize].extend(runs_of(track, index, strip, &range));
            }
            ranges.push(range);
        }
        let [left, right] = runs.map(|mut runs| {
            runs.sort_by_key(|run| strips[run.strip].kind != StripKind::Kerb);
            SideStrips::new(&runs, track.length())
        });
        Ok(Self { sides: [left?, right?], strips, ranges })
    }

    /// The distances at which a strip or a taper begins or ends.
    pub fn breaks(&self) -> impl Iterator<Item = f64> {
        self.sides.iter().flat_map(|side| &side.stations.starts()[1..]).copied()
    }

    /// The most that the strips on a `side` add between two distances, which have no [break](Self::breaks) between them.
    pub fn bulk(&self, side: Side, from: f64, to: f64) -> Bulk {
        /// The curvature at the corner of a border that has been cut to fit its room, in 1/m.
        const CUT_BEND: f64 = 1.0;

        let strips = &self.sides[side as usize];
        let middle = from.midpoint(to);
        let mut bulk = Bulk::default();
        for run in strips.runs(middle) {
            bulk.width += run.width_at(from).0.max(run.width_at(to).0);
            bulk.height = bulk.height.max(run.height);
            if run.width_at(middle).1 != 0.0 {
                bulk.bend += 6.0 * run.width / (run.taper * run.taper);
            }
        }
        if [from, middle, to].iter().any(|&distance| strips.room.value(distance) < bulk.width) {
            bulk.width = bulk.width.min(strips.room.peak(from, to));
            bulk.bend += CUT_BEND;
        }
        bulk
    }
}

impl SideStrips {
    /// Sorts `runs`, which are in order from the road outwards, into the cells of a track of some `length`.
    fn new(runs: &[Run], length: f64) -> Result<Self, Error> {
        let breaks = runs.iter().flat_map(Run::breaks).filter(|&at| at > SAME_POINT && at < length - SAME_POINT);
        let mut starts: Vec<f64> = breaks.chain([0.0]).collect();
        starts.sort_by(f64::total_cmp);
        starts.dedup_by(|later, earlier| *later - *earlier < SAME_POINT);
        let ends = starts[1..].iter().chain([&length]);
        let middles: Vec<f64> = starts.iter().zip(ends).map(|(start, &end)| start.midpoint(end)).collect();
        let mut cells = vec![Vec::new(); starts.len()];
        for run in runs {
            let [first, _, _, last] = run.breaks().map(|at| middles.partition_point(|&middle| middle < at));
            for cell in &mut cells[first..last] {
                cell.push(*run);
                at_most(MAX_STRIPS_ABREAST, "strips side by side", cell.len())
                    .map_err(|error| error.within_item("strips", run.strip))?;
            }
        }
        Ok(Self { stations: Stations::new(starts), cells, room: Channel::Constant(f64::INFINITY) })
    }

    fn runs(&self, distance: f64) -> &[Run] {
        &self.cells[self.stations.find(distance).0]
    }

    /// The greatest width that the strips ever ask for together, in metres.
    pub fn widest(&self) -> f64 {
        self.cells.iter().map(|runs| runs.iter().map(|run| run.width).sum()).fold(0.0, f64::max)
    }

    /// The strips that lie at the distance `among`, cut across at `distance`, where the road has this `edge`.
    pub fn spans(&self, distance: f64, among: f64, edge: Border) -> impl Iterator<Item = Span> {
        let (room, room_rate) = self.room.at(distance);
        let limit = Border { reach: edge.reach + room.max(0.0), rate: edge.rate + room_rate };
        self.runs(among).iter().scan(edge, move |border, run| {
            let inner = *border;
            let (width, widening) = run.width_at(distance);
            let wanted = Border { reach: inner.reach + width, rate: inner.rate + widening };
            *border = if wanted.reach < limit.reach { wanted } else { limit };
            Some(Span { strip: run.strip, inner, outer: *border, aspect: run.height / run.width })
        })
    }
}

/// Checks a strip, and gives the distances that it covers.
fn range_of(track: &Track, strip: &Strip) -> Result<Range<f64>, Error> {
    strip.check()?;
    let range = track.stretch_between("strip", &strip.from, &strip.to)?;
    refuse_any(&[("to", range.end - range.start < SAME_POINT)], "the strip ends where it begins")?;
    Ok(range)
}

/// The runs of the `strip` with this `index`, on one side. On a circuit there is one for each lap that it may reach.
fn runs_of(track: &Track, index: usize, strip: &Strip, range: &Range<f64>) -> Vec<Run> {
    let lap = track.length();
    let length = range.end - range.start;
    let taper = strip.taper.unwrap_or(strip.width / TAPER).min(0.5 * length);
    let run = Run { strip: index, width: strip.width, height: strip.height, from: range.start, to: range.end, taper };
    let left_out = lap - length;
    if left_out < SAME_POINT {
        vec![Run { from: f64::NEG_INFINITY, to: f64::INFINITY, ..run }]
    } else if track.is_closed() {
        let lapped = |shift: f64| Run { from: run.from + shift, to: run.to + shift, taper: taper.min(left_out), ..run };
        [-lap, 0.0, lap].map(lapped).into()
    } else {
        // A strip keeps its width right up to an open end of the road.
        let from = if run.from < SAME_POINT { f64::NEG_INFINITY } else { run.from };
        let to = if run.to > lap - SAME_POINT { f64::INFINITY } else { run.to };
        vec![Run { from, to, ..run }]
    }
}

/// How far a road has turned to the right since its start, which tells the inside of a bend from its outside.
struct Turning {
    /// The angle at the end of each even step along the road, in radians. It is empty if no strip needs it.
    angles: Vec<f64>,
    /// The length of a step, in metres.
    step: f64,
}

impl Turning {
    fn new(track: &Track, strips: &[Strip]) -> Self {
        let steps = super::room::step_count(track);
        let step = track.length() / steps as f64;
        let mut angles = Vec::new();
        if strips.iter().any(|strip| matches!(strip.side, StripSide::Inside | StripSide::Outside)) {
            angles.push(0.0);
            for index in 0..steps {
                let middle = (index as f64 + 0.5) * step;
                angles.push(angles[index] + track.curvature(middle).dot(track.frame(middle).right) * step);
            }
        }
        Self { angles, step }
    }

    /// The angle at a distance, which on a circuit may be in the next lap.
    fn at(&self, distance: f64) -> f64 {
        let steps = self.angles.len() - 1;
        let index = (distance / self.step).round() as usize;
        (index / steps) as f64 * self.angles[steps] + self.angles[index % steps]
    }

    /// The sides that a strip over a `range` of distance lies on.
    fn sides(&self, side: StripSide, range: &Range<f64>) -> Result<&'static [Side], Error> {
        /// A stretch that turns by less than this many radians has no inside.
        const LEAST_TURN: f64 = 0.01;

        let is_right = match side {
            StripSide::Both => return Ok(&Side::BOTH),
            StripSide::Left => false,
            StripSide::Right => true,
            StripSide::Inside | StripSide::Outside => {
                let turn = self.at(range.end) - self.at(range.start);
                let cause = "the road turns neither way over this stretch, so say \"left\" or \"right\"";
                refuse_any(&[("side", turn.abs() < LEAST_TURN)], cause)?;
                (turn > 0.0) == (side == StripSide::Inside)
            }
        };
        Ok(if is_right { &[Side::Right] } else { &[Side::Left] })
    }
}
