//! Parts a sheet's rim into a road's left and right edges.

use std::f64::consts::PI;

use super::Flaw;
use super::sheet::Sheet;

/// A rim has a corner where it turns by more than this many radians, within the sheet's own surface.
const CORNER: f64 = 0.4;
/// The two corners of an end turn by half a circle together, to within this many radians.
const END_TOLERANCE: f64 = 0.9;
/// A third end is a fork if it is no more than this many times as wide as the other two.
const FORK_WIDTH: f64 = 1.5;

/// The vertices of a road's two edges. Both run the way that the road does.
pub(super) struct Edges {
    pub left: Vec<usize>,
    pub right: Vec<usize>,
    pub closed: bool,
}

/// A stretch of a rim that may be an end of the ribbon.
#[derive(Clone, Copy)]
struct End {
    /// The places in the rim of the stretch's first and last corners.
    corners: [usize; 2],
    /// The stretch's length, in metres.
    width: f64,
}

impl Edges {
    /// The edges of a `sheet`. An open road runs from the end that comes first in the file.
    pub fn of(sheet: &Sheet) -> Result<Self, Flaw> {
        let mut rims = sheet.rims()?;
        rims.sort_by_key(Vec::len);
        match rims.as_mut_slice() {
            [] => Err(Flaw::Solid),
            [rim] => Self::of_strip(sheet, rim),
            [left, right] => {
                left.reverse();
                Ok(Self { left: std::mem::take(left), right: std::mem::take(right), closed: true })
            }
            [shortest, ..] => Err(Flaw::Holes(sheet.positions[shortest[0]])),
        }
    }

    /// The edges of a sheet that has one `rim`. Its ends are the two narrowest that share no corner.
    fn of_strip(sheet: &Sheet, rim: &[usize]) -> Result<Self, Flaw> {
        let mut ends = possible_ends(sheet, rim);
        ends.sort_by(|a, b| a.width.total_cmp(&b.width));
        let are_apart = |a: &End, b: &End| a.corners.iter().all(|corner| !b.corners.contains(corner));
        let first = ends.first().ok_or(Flaw::NoEnds)?;
        let second = ends.iter().find(|end| are_apart(end, first)).ok_or(Flaw::NoEnds)?;
        let third = ends.iter().find(|end| are_apart(end, first) && are_apart(end, second));
        if let Some(third) = third.filter(|third| third.width < FORK_WIDTH * second.width) {
            return Err(Flaw::Forks(sheet.positions[rim[third.corners[0]]]));
        }
        let earliest = |end: &End| rim[end.corners[0]].min(rim[end.corners[1]]);
        let [start, finish] = if earliest(first) < earliest(second) { [first, second] } else { [second, first] };
        let between = |from: usize, to: usize| {
            let count = (to + rim.len() - from) % rim.len() + 1;
            rim.iter().cycle().skip(from).take(count).copied().collect::<Vec<usize>>()
        };
        let mut left = between(finish.corners[1], start.corners[0]);
        left.reverse();
        Ok(Self { left, right: between(start.corners[1], finish.corners[0]), closed: false })
    }
}

/// Each stretch of a `rim` between two corners that together turn it back the way that it came.
fn possible_ends(sheet: &Sheet, rim: &[usize]) -> Vec<End> {
    // The angles of a vertex's faces do not change as a ribbon is bent or twisted.
    let mut turns = vec![PI; sheet.positions.len()];
    for &[a, b, c] in &sheet.triangles {
        for corners in [[a, b, c], [b, c, a], [c, a, b]] {
            let [at, next, last] = corners.map(|corner| sheet.positions[corner]);
            turns[corners[0]] -= libm::atan2((next - at).cross(last - at).length(), (next - at).dot(last - at));
        }
    }
    let corners: Vec<usize> = (0..rim.len()).filter(|&place| turns[rim[place]].abs() > CORNER).collect();
    let end = |(&from, &to): (&usize, &usize)| {
        let position = |place: usize| sheet.positions[rim[place % rim.len()]];
        let steps = from..if to > from { to } else { to + rim.len() };
        let width = steps.map(|place| position(place).distance(position(place + 1))).sum();
        let turn = turns[rim[from]] + turns[rim[to]];
        (from != to && (turn - PI).abs() < END_TOLERANCE).then_some(End { corners: [from, to], width })
    };
    corners.iter().zip(corners.iter().cycle().skip(1)).filter_map(end).collect()
}
