//! Converts a Godot curve to a track's points, with the fewest ups and cuts that give it Godot's roll.

use trackbound::glam::DVec3;
use trackbound::scene::{Point, TrackEntry};
use trackbound::track::Roll;

use super::bake::SAME_DIRECTION;
use super::difference::GodotOriginal;
use super::roll::{RollProfile, RollSample, SAME_ANGLE, is_level};
use super::world_curve::{BakedCurve, WorldCurve};
use crate::read::bezier::{CORNER, CUTS_BY_A_CORNER, ROLL_PER_CUT, SAME_POINT, Span};
use crate::read::turn::rotate_about;

/// A loop was left open by a slip if the gap is under this share of the spans on either side of it.
const MAX_GAP_SHARE: f64 = 0.05;
/// A handle that is shorter than this share of its span may curl it too tightly for a road.
const SHORT_HANDLE: f64 = 0.01;
/// The roll of a span is sampled in no more than this many steps.
const PROFILE_STEPS: usize = 64;
/// A span is cut into at most this many parts.
const MAX_CUTS: usize = 128;
/// A track needs no ups if its own stays this close to Godot's, in radians.
const NEAR_ENOUGH: f64 = 0.1_f64.to_radians();
/// Up to this sine of the slope, [`Roll::Level`] follows the horizon exactly.
const GENTLE: f64 = 0.86;
/// An up direction is rounded to this many steps in a unit, which is six decimals.
const ROUNDING_STEPS: f64 = 1e6;

/// The way that a track is told which way is up, before its bank.
#[derive(Clone, Copy, PartialEq, Eq)]
enum UpMode {
    /// The up follows the horizon.
    Level,
    /// The first up is carried along the track with no twist.
    Carried,
    /// An up is given in the middle of each span, since rounding the corners would twist one that was only carried.
    MidSpan,
    /// An up is given at each point that is not a corner.
    Everywhere,
}

/// A curve's spans in the world, without those that only repeat a point.
struct Line {
    /// The spans, in the world.
    spans: Vec<Span>,
    /// The index that each of the spans has in the curve.
    numbers: Vec<usize>,
    /// Whether the line ends where it starts.
    is_circuit: bool,
    /// The distance by which the line's end was moved to meet its start, in metres.
    gap: f64,
}

/// A curve as a track.
pub(super) struct Converted {
    pub entry: TrackEntry,
    /// For each of the track's points, the index of the curve's span that it is on, and its fraction of that span.
    pub places: Vec<(usize, f64)>,
    /// What to compare the track with once it is built.
    pub original: GodotOriginal,
}

/// Converts a curve to a track. There is no track if the curve has no length.
pub(super) fn track(world_curve: WorldCurve) -> Option<Converted> {
    let line = Line::of(&world_curve)?;
    let baked = world_curve.bake();
    let profile =
        RollProfile::of(&baked, &line.numbers, world_curve.steps_per_span.min(PROFILE_STEPS), line.is_circuit);
    let flips = !world_curve.curve.up_vector_enabled && passes_upright(&world_curve, &baked);
    let up_mode = UpMode::choose(&line, &profile, world_curve.curve.up_vector_enabled, flips);

    let mut entry = TrackEntry::default();
    entry.closed = Some(line.is_circuit);
    let (points, places) = points(&line, &baked, &profile, up_mode, world_curve.steps_per_span);
    entry.points = points;
    let first = profile.first;
    match up_mode {
        UpMode::Level => entry.roll = Some(Roll::Level),
        UpMode::Carried if is_level(&first) && first.forward.y.abs() < SAME_DIRECTION => {
            entry.roll = Some(Roll::Transport)
        }
        UpMode::Carried => entry.points[0].up = Some(first.untilted),
        UpMode::MidSpan | UpMode::Everywhere => {}
    }
    let original = GodotOriginal {
        world_curve,
        roll: entry.roll,
        is_circuit: line.is_circuit,
        gap: line.gap,
        turn: profile.closing.turn(),
        flips,
    };
    Some(Converted { entry, places, original })
}

/// Whether the curve comes so near to its own Y axis that a level up would flip over there.
fn passes_upright(world_curve: &WorldCurve, baked: &BakedCurve) -> bool {
    let is_upright = |span: usize, t: f64| world_curve.curve.span(span).direction(t).y.abs() > SAME_DIRECTION;
    baked.samples.iter().any(|sample| is_upright(sample.span, sample.t))
}

impl Line {
    /// Collects the spans of a curve, and joins its ends if they nearly meet. There is no line if the curve has no
    /// length.
    fn of(world_curve: &WorldCurve) -> Option<Self> {
        let all = 0..world_curve.curve.span_count();
        let mut numbers: Vec<usize> = all.filter(|&number| !is_repeat(&world_curve.span(number))).collect();
        // A closed curve whose last point is on its first has one more span, which Godot bakes as nothing.
        if world_curve.curve.closed && numbers.len() > 1 {
            numbers.pop_if(|last| {
                *last + 1 == world_curve.curve.span_count() && world_curve.span(*last).chord() <= SAME_POINT
            });
        }
        let mut spans: Vec<Span> = numbers.iter().map(|&number| world_curve.span(number)).collect();
        let first = *spans.first()?;
        let count = spans.len();
        let last = &mut spans[count - 1];
        // Older versions have no `closed`, so people put the last point on the first, or try to.
        let miss = first.start - last.end;
        let is_back = count > 1 && miss.length() <= MAX_GAP_SHARE * first.chord().min(last.chord());
        if is_back {
            last.end_control += miss;
            last.end = first.start;
        }
        let gap = if is_back { miss.length() } else { 0.0 };
        Some(Self { spans, numbers, is_circuit: is_back || world_curve.curve.closed, gap })
    }

    /// Whether a road may be rounded at the start of the span at `index`, or at the very end if that is the count.
    fn is_sharp(&self, index: usize) -> bool {
        let count = self.spans.len();
        let before = if index > 0 || self.is_circuit { self.spans.get((index + count - 1) % count) } else { None };
        let after = if self.is_circuit { self.spans.get(index % count) } else { self.spans.get(index) };
        if let Some(span) = before
            && span.end_control.distance(span.end) < SHORT_HANDLE * span.chord()
        {
            return true;
        }
        if let Some(span) = after
            && span.start.distance(span.start_control) < SHORT_HANDLE * span.chord()
        {
            return true;
        }
        let Some(before) = before else { return false };
        let Some(after) = after else { return false };
        before.direction(1.0).distance(after.direction(0.0)) > CORNER
    }
}

/// Whether a `span` only repeats a point. One that comes back to its start does, unless its handles open it into a
/// teardrop.
fn is_repeat(span: &Span) -> bool {
    let opening = (span.start_control - span.start).cross(span.end_control - span.end);
    span.chord() <= SAME_POINT && opening.length() <= SAME_POINT
}

impl UpMode {
    /// Chooses the simplest way that gives a track Godot's up. The curve `flips` if its level up passes the vertical.
    fn choose(line: &Line, profile: &RollProfile, up_vector_enabled: bool, flips: bool) -> Self {
        let mut samples = (0..line.spans.len()).flat_map(|index| profile.wanted(index));
        if !up_vector_enabled && profile.is_level && (flips || profile.steepest < GENTLE) {
            Self::Level
        } else if flips {
            Self::Carried
        } else if samples.any(|sample| sample.twist.abs() > NEAR_ENOUGH) {
            Self::Everywhere
        } else if !profile.is_flat && (0..=line.spans.len()).any(|index| line.is_sharp(index)) {
            Self::MidSpan
        } else {
            Self::Carried
        }
    }
}

/// Cuts the spans of a `line` into a track's points, each with its bank and, where one is needed, its up. It also
/// gives their [places](Converted::places).
fn points(
    line: &Line,
    baked: &BakedCurve,
    profile: &RollProfile,
    up_mode: UpMode,
    most_cuts: usize,
) -> (Vec<Point>, Vec<(usize, f64)>) {
    let mut points = Vec::new();
    let mut places = vec![(line.numbers[0], 0.0)];
    let set_roll = |point: &mut Point, index: usize, t: f64, has_up: bool| {
        let frame = baked.frame(line.numbers[index], t);
        let added = profile.added(index, t);
        let bank = frame.bank + added.bank;
        point.bank = if bank.abs() > SAME_ANGLE { Some(bank.to_degrees()) } else { None };
        if has_up {
            point.up = Some(round_direction(rotate_about(frame.untilted, frame.forward, added.twist)));
        }
    };
    for (index, span) in line.spans.iter().enumerate() {
        let cuts = cuts(line, profile, index, up_mode).min(most_cuts);
        for cut in 1..=cuts {
            let from = (cut - 1) as f64 / cuts as f64;
            let to = cut as f64 / cuts as f64;
            let has_up = match up_mode {
                UpMode::Level | UpMode::Carried => false,
                UpMode::MidSpan => cut == cuts / 2,
                UpMode::Everywhere => cut < cuts || !line.is_sharp(index + 1),
            };
            set_roll(span.append_part(from, to, &mut points), index, to, has_up);
            places.push((line.numbers[index], to));
        }
    }
    set_roll(&mut points[0], 0, 0.0, up_mode == UpMode::Everywhere && !line.is_sharp(0));
    (points, places)
}

/// The number of parts that the span at `index` is cut into.
fn cuts(line: &Line, profile: &RollProfile, index: usize, up_mode: UpMode) -> usize {
    // The roll may jump at a point, so the end of the span before counts too.
    let before = index.checked_sub(1).and_then(|before| profile.wanted(before).last());
    let samples: Vec<RollSample> = before.into_iter().chain(profile.wanted(index)).collect();
    let mut roll = 0.0;
    for pair in samples.windows(2) {
        roll += (pair[1].bank - pair[0].bank).abs();
        if up_mode == UpMode::Everywhere {
            roll += (pair[1].twist - pair[0].twist).abs();
        }
    }
    let least = match up_mode {
        UpMode::Level | UpMode::Carried => 1,
        UpMode::Everywhere if line.is_sharp(index) || line.is_sharp(index + 1) => CUTS_BY_A_CORNER,
        UpMode::MidSpan | UpMode::Everywhere => 2,
    };
    (((roll - SAME_ANGLE) / ROLL_PER_CUT).ceil() as usize).clamp(least, MAX_CUTS)
}

/// Rounds a direction to six decimals, so that a scene which is written from it is easy to read.
fn round_direction(direction: DVec3) -> DVec3 {
    (direction * ROUNDING_STEPS).round() / ROUNDING_STEPS
}
