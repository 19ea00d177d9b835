//! Lays a placed curve as a track's points, with the fewest ups and cuts that give it Godot's roll.

use trackbound::glam::DVec3;
use trackbound::scene::{Point, TrackEntry};
use trackbound::track::Roll;

use super::bake::SAME_DIRECTION;
use super::difference::Original;
use super::placed::{Baked, Placed};
use super::roll::{SAME_ANGLE, Station, Survey, is_level};
use super::turn::turned;
use crate::read::bezier::Span;

/// A loop was left open by a slip if the gap is under this share of the spans on either side of it.
const SLIP: f64 = 0.05;
/// Points that are closer than this many metres are one point.
const SAME_POINT: f64 = 1e-6;
/// A step in direction of this many radians is a corner, which a road rounds.
const CORNER: f64 = 1e-3;
/// A handle that is shorter than this share of its span may curl it too tightly for a road.
const SHORT_HANDLE: f64 = 0.01;
/// The roll of a span is surveyed in no more than this many steps.
const SURVEY_STEPS: usize = 64;
/// Godot's tilt is linear between points, and our bank is smooth. So a span is cut for each 2° of roll.
const ROLL_PER_CUT: f64 = 2_f64.to_radians();
const MOST_CUTS: usize = 128;
/// A corner has no up of its own, so the spans beside it are cut into this many parts to have one near it.
const CUTS_BY_A_CORNER: usize = 8;
/// A track needs no ups if its own stays this close to Godot's, in radians.
const NEAR_ENOUGH: f64 = 0.1_f64.to_radians();
/// Up to this sine of the slope, [`Roll::Level`] follows the horizon exactly.
const GENTLE: f64 = 0.86;

/// How a track is told which way is up before its bank.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Ups {
    /// By the horizon.
    Level,
    /// By carrying the first up along.
    Carried,
    /// By an up in the middle of each span, since rounding its corners would twist one that was only carried.
    MidSpan,
    /// By an up at each point that is not a corner.
    Everywhere,
}

/// A curve's spans in the world, without those that only repeat a point.
struct Line {
    spans: Vec<Span>,
    /// The number that each of the spans has in the curve.
    numbers: Vec<usize>,
    is_circuit: bool,
    /// How far the end was moved to meet the start, in metres.
    gap: f64,
}

/// A curve as a track, and what to compare that with once it is built. There is none if the curve has no length.
pub(super) fn track(placed: Placed) -> Option<(TrackEntry, Original)> {
    let line = Line::of(&placed)?;
    let baked = placed.bake();
    let survey = Survey::of(&baked, &line.numbers, placed.steps_per_span.min(SURVEY_STEPS), line.is_circuit);
    let flips = !placed.curve.up_vector_enabled && passes_upright(&placed, &baked);
    let ups = Ups::choose(&line, &survey, placed.curve.up_vector_enabled, flips);

    let mut entry = TrackEntry::default();
    entry.closed = Some(line.is_circuit);
    entry.points = points(&line, &baked, &survey, ups, placed.steps_per_span);
    let first = survey.first;
    match ups {
        Ups::Level => entry.roll = Some(Roll::Level),
        Ups::Carried if is_level(&first) && first.forward.y.abs() < SAME_DIRECTION => {
            entry.roll = Some(Roll::Transport)
        }
        Ups::Carried => entry.points[0].up = Some(first.untilted),
        Ups::MidSpan | Ups::Everywhere => {}
    }
    let original = Original {
        placed,
        roll: entry.roll,
        is_circuit: line.is_circuit,
        gap: line.gap,
        turn: survey.closing.turn(),
        flips,
    };
    Some((entry, original))
}

/// Whether the curve comes so near to its own Y axis that a level up would flip over there.
fn passes_upright(placed: &Placed, baked: &Baked) -> bool {
    let is_upright = |span: usize, t: f64| placed.curve.span(span).direction(t).y.abs() > SAME_DIRECTION;
    baked.samples.iter().any(|sample| is_upright(sample.span, sample.t))
}

impl Line {
    fn of(placed: &Placed) -> Option<Self> {
        let all = 0..placed.curve.span_count();
        let mut numbers: Vec<usize> = all.filter(|&number| !is_repeat(&placed.span(number))).collect();
        // A closed curve whose last point is on its first has one more span, which Godot bakes as nothing.
        if placed.curve.closed && numbers.len() > 1 {
            numbers.pop_if(|last| *last + 1 == placed.curve.span_count() && chord(&placed.span(*last)) <= SAME_POINT);
        }
        let mut spans: Vec<Span> = numbers.iter().map(|&number| placed.span(number)).collect();
        let first = *spans.first()?;
        let count = spans.len();
        let last = &mut spans[count - 1];
        // Older versions have no `closed`, so people put the last point on the first, or try to.
        let miss = first.0[0] - last.0[3];
        let is_back = count > 1 && miss.length() <= SLIP * chord(&first).min(chord(last));
        if is_back {
            last.0[2] += miss;
            last.0[3] = first.0[0];
        }
        let gap = if is_back { miss.length() } else { 0.0 };
        Some(Self { spans, numbers, is_circuit: is_back || placed.curve.closed, gap })
    }

    /// Whether a road may be rounded at the start of the span at `index`, or at the very end if that is the count.
    fn is_sharp(&self, index: usize) -> bool {
        let count = self.spans.len();
        let before = if index > 0 || self.is_circuit { self.spans.get((index + count - 1) % count) } else { None };
        let after = if self.is_circuit { self.spans.get(index % count) } else { self.spans.get(index) };
        let is_short = |span: &Span, end: usize| span.0[end].distance(span.0[end + 1]) < SHORT_HANDLE * chord(span);
        let is_kinked = |(before, after): (&Span, &Span)| before.direction(1.0).distance(after.direction(0.0)) > CORNER;
        before.is_some_and(|span| is_short(span, 2))
            || after.is_some_and(|span| is_short(span, 0))
            || before.zip(after).is_some_and(is_kinked)
    }
}

fn chord(span: &Span) -> f64 {
    span.0[0].distance(span.0[3])
}

/// A span that comes back to its start only repeats a point, unless its handles open it into a teardrop.
fn is_repeat(span: &Span) -> bool {
    let [start, out, home, end] = span.0;
    chord(span) <= SAME_POINT && (out - start).cross(home - end).length() <= SAME_POINT
}

impl Ups {
    fn choose(line: &Line, survey: &Survey, up_vector_enabled: bool, flips: bool) -> Self {
        let mut stations = (0..line.spans.len()).flat_map(|index| survey.wanted(index));
        if !up_vector_enabled && survey.is_level && (flips || survey.steepest < GENTLE) {
            Self::Level
        } else if flips {
            Self::Carried
        } else if stations.any(|station| station.twist.abs() > NEAR_ENOUGH) {
            Self::Everywhere
        } else if !survey.is_flat && (0..=line.spans.len()).any(|index| line.is_sharp(index)) {
            Self::MidSpan
        } else {
            Self::Carried
        }
    }
}

fn points(line: &Line, baked: &Baked, survey: &Survey, ups: Ups, most_cuts: usize) -> Vec<Point> {
    let mut points = Vec::new();
    let set_roll = |point: &mut Point, index: usize, t: f64, has_up: bool| {
        let frame = baked.frame(line.numbers[index], t);
        let added = survey.added(index, t);
        point.bank = Some(frame.bank + added.bank).filter(|bank| bank.abs() > SAME_ANGLE).map(f64::to_degrees);
        if has_up {
            point.up = Some(tidy(turned(frame.untilted, frame.forward, added.twist)));
        }
    };
    for (index, span) in line.spans.iter().enumerate() {
        let cuts = cuts(line, survey, index, ups).min(most_cuts);
        for cut in 1..=cuts {
            let from = (cut - 1) as f64 / cuts as f64;
            let to = cut as f64 / cuts as f64;
            let has_up = match ups {
                Ups::Level | Ups::Carried => false,
                Ups::MidSpan => cut == cuts / 2,
                Ups::Everywhere => cut < cuts || !line.is_sharp(index + 1),
            };
            set_roll(span.lay([from, to], &mut points), index, to, has_up);
        }
    }
    set_roll(&mut points[0], 0, 0.0, ups == Ups::Everywhere && !line.is_sharp(0));
    points
}

/// How many parts the span at `index` is cut into.
fn cuts(line: &Line, survey: &Survey, index: usize, ups: Ups) -> usize {
    // The roll may jump at a point, so the end of the span before counts too.
    let before = index.checked_sub(1).and_then(|before| survey.wanted(before).last());
    let stations: Vec<Station> = before.into_iter().chain(survey.wanted(index)).collect();
    let mut roll = 0.0;
    for pair in stations.windows(2) {
        roll += (pair[1].bank - pair[0].bank).abs();
        if ups == Ups::Everywhere {
            roll += (pair[1].twist - pair[0].twist).abs();
        }
    }
    let least = match ups {
        Ups::Level | Ups::Carried => 1,
        Ups::Everywhere if line.is_sharp(index) || line.is_sharp(index + 1) => CUTS_BY_A_CORNER,
        Ups::MidSpan | Ups::Everywhere => 2,
    };
    (((roll - SAME_ANGLE) / ROLL_PER_CUT).ceil() as usize).clamp(least, MOST_CUTS)
}

/// Rounds a direction to six decimals, so that a scene which is written from it is easy to read.
fn tidy(direction: DVec3) -> DVec3 {
    (direction * 1e6).round() / 1e6
}
