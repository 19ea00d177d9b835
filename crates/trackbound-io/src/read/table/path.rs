//! What the path through a table's points says about its rows: standstills, jumps, and degrees in place of metres.

use trackbound::glam::{DVec2, Vec3Swizzles, dvec2};
use trackbound::scene::Point;

use super::RowMessage;
use super::cells::Line;

/// A step over a blank line is a jump if it is this many times as long as any step between rows that touch.
const JUMP_OVER_BLANK: f64 = 2.0;
/// Any step is a jump if it is this many times as long as all the others, in a table that is long enough.
const JUMP: f64 = 5.0;
/// A table needs at least this many rows for one long step to count as a jump.
const MIN_ROWS_FOR_JUMP: usize = 20;
/// In a log, a row is a standstill if it is within this share of a usual step of the last row that is kept.
const STANDSTILL: f64 = 0.5;
/// A log has at least this many rows. Fewer are key frames, each of which is meant.
const MIN_LOG_ROWS: usize = 50;
/// The greatest longitude and latitude.
const GLOBE: DVec2 = dvec2(180.0, 90.0);
/// A track that is given in degrees spans less than this many of them.
const WIDEST_IN_DEGREES: f64 = 0.5;
/// A track that is given in degrees lies at least this many times its span from the origin.
const FAR_OUT: f64 = 20.0;

/// The length of each step between `points`, from the shortest up.
fn sorted_steps(points: &[Point]) -> Vec<f64> {
    let mut steps: Vec<f64> = points.windows(2).map(|pair| pair[0].at.distance(pair[1].at)).collect();
    steps.sort_unstable_by(f64::total_cmp);
    steps
}

/// Leaves out the rows of a log in which the vehicle has hardly moved. A car that stands still shakes, and that is no
/// part of its line.
pub(super) fn drop_standstills(lines: &mut Vec<Line>, points: &mut Vec<Point>) {
    if points.len() < MIN_LOG_ROWS {
        return;
    }
    // The usual step is the median of those that move it, so that neither a long stop nor one jump counts.
    let steps = sorted_steps(points);
    let mean = steps.iter().sum::<f64>() / steps.len() as f64;
    let moving = &steps[steps.partition_point(|&step| step < STANDSTILL * mean)..];
    let least = moving.get(moving.len() / 2).map_or(0.0, |usual| STANDSTILL * usual.min(mean / STANDSTILL));
    let mut rows: Vec<(Line, Point)> = lines.drain(..).zip(points.drain(..)).collect();
    let last = rows.last().cloned();
    rows.dedup_by(|(_, point), (_, kept)| point.at.distance(kept.at) < least);
    // The line still ends where the log does.
    if let ([_, .., end], Some(last)) = (rows.as_mut_slice(), last) {
        *end = last;
    }
    (*lines, *points) = rows.into_iter().unzip();
}

/// The warning for the first row that is far from the one before it, if there is one.
pub(super) fn jump(lines: &[Line], points: &[Point]) -> Option<RowMessage> {
    let step = |to: usize| points[to - 1].at.distance(points[to].at);
    let over_blank = || {
        let touches = |to: &usize| lines[to - 1].start + lines[to - 1].text.len() + 1 == lines[*to].start;
        let longest = (1..points.len()).filter(touches).map(step).reduce(f64::max)?;
        // A track needs two points, so none starts at the second row or at the last.
        (2..points.len() - 1).find(|&to| step(to) > JUMP_OVER_BLANK * longest)
    };
    let alone = || {
        if points.len() < MIN_ROWS_FOR_JUMP {
            return None;
        }
        let second_longest = *sorted_steps(points).iter().nth_back(1)?;
        (1..points.len()).find(|&to| step(to) > JUMP * second_longest)
    };
    let to = over_blank().or_else(alone)?;
    let advice = match to {
        1 => "if the row before it is a title or a count, take that out",
        _ => "if a new track starts here, put a header above it",
    };
    let cause = format!("the line jumps {:.0} m to this row; {advice}", step(to));
    Some(RowMessage { start: lines[to].start, cause })
}

/// The warning for `points` whose x and y seem to be a longitude and a latitude.
pub(super) fn in_degrees(points: &[Point]) -> Option<&'static str> {
    let lowest = points.iter().map(|point| point.at.xy()).reduce(DVec2::min)?;
    let highest = points.iter().map(|point| point.at.xy()).reduce(DVec2::max)?;
    let span = highest - lowest;
    let is_small = span.min_element() > 0.0 && span.max_element() < WIDEST_IN_DEGREES;
    let is_on_globe = lowest.abs().cmple(GLOBE).all() && lowest.length() > FAR_OUT * span.max_element();
    if !(is_small && is_on_globe) {
        return None;
    }
    Some("x and y look like longitude and latitude, and are read as metres: project them first")
}
