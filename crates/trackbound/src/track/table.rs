//! The baked table: the centre line and the right vector, as cubics in distance.

use glam::{DMat3, DQuat, DVec3};

use super::channel::{Channel, Extent};
use super::check_segment_count;
use super::datum::Datum;
use super::line::Line;
use super::stations::Stations;
use crate::Error;
use crate::curve::SAME_POINT;
use crate::math::Cubic;
use crate::math::rotation::turned;

/// How far a baked right vector may be from the true one, in radians.
const ROLL_ERROR: f64 = 1e-5;
/// The shortest segment worth halving, in metres.
const SHORTEST: f64 = 1e-3;

/// Segments are as short as the shape needs, and every corner of the source falls on a join.
#[derive(Clone, Debug)]
pub(super) struct Table {
    stations: Stations,
    segments: Vec<Segment>,
    pub extent: Extent,
}

/// The right vector is a cubic too: were it linear, a twisted road would have creases that a hull could touch.
#[derive(Clone, Copy, Debug)]
pub(super) struct Segment {
    pub centre: Cubic<DVec3>,
    pub right: Cubic<DVec3>,
    pub length: f64,
}

impl Table {
    /// The last stage of baking: turns the `datum` by the sum of the `rolls`, and halves pieces until a cubic follows that.
    pub fn new(line: &Line, datum: &Datum, rolls: &[Channel]) -> Result<Self, Error> {
        let room = line.pieces.len() + line.pieces.len() / 2;
        let (mut starts, mut segments) = (Vec::with_capacity(room), Vec::with_capacity(room));
        let mut waiting = Vec::new();
        for (index, piece) in line.pieces.iter().enumerate() {
            let right_at = |x: f64| {
                let (forward, (unbanked, twist)) = (piece.forward(x), datum.at(index, x));
                let (angle, rate) =
                    rolls.iter().map(|roll| roll.at(piece.start + x)).fold((0.0, 0.0), |a, b| (a.0 + b.0, a.1 + b.1));
                let right = turned(unbanked, forward, angle);
                (x, (right, forward.cross(right) * (twist + rate) - forward * right.dot(piece.centre.bend(x))))
            };
            let keys = rolls.iter().flat_map(|roll| roll.keys_between(piece.start, piece.start + piece.length));
            waiting.push(right_at(piece.length));
            waiting.extend(keys.map(|key| right_at(key - piece.start)));
            waiting.sort_by(|a, b| b.0.total_cmp(&a.0));
            waiting.dedup_by(|a, b| b.0 - a.0 < SAME_POINT);
            let mut from = right_at(0.0);
            while let Some(&to) = waiting.last() {
                let length = to.0 - from.0;
                let right = Cubic::hermite(from.1, to.1, length);
                let middle @ (_, (value, slope)) = right_at(from.0 + 0.5 * length);
                let miss = right
                    .value(0.5 * length)
                    .distance(value)
                    .max(0.15 * length * right.slope(0.5 * length).distance(slope));
                if miss > ROLL_ERROR && length > SHORTEST {
                    waiting.push(middle);
                    continue;
                }
                starts.push(piece.start + from.0);
                segments.push(Segment { centre: piece.centre.starting_at(from.0), right, length });
                check_segment_count(segments.len())?;
                from = to;
                waiting.pop();
            }
        }
        segments.shrink_to_fit();
        Ok(Self { stations: Stations::new(starts), segments, extent: line.extent })
    }

    /// Turns the whole table about the origin, and then moves it.
    pub fn place(&mut self, position: DVec3, rotation: DQuat) {
        let axes = DMat3::from_quat(rotation);
        for Segment { centre, right, .. } in &mut self.segments {
            (*centre, *right) = (centre.mapped(|vector| axes * vector), right.mapped(|vector| axes * vector));
            centre.0[0] += position;
        }
    }

    /// The segment that holds a distance on the track, and how far into it that is.
    #[inline(always)]
    pub fn find(&self, distance: f64) -> (&Segment, f64) {
        let (index, x) = self.stations.find(distance);
        (&self.segments[index], x)
    }

    /// Every segment, with the distances at which it starts and ends.
    pub fn segments(&self) -> impl Iterator<Item = (&Segment, f64, f64)> {
        let starts = self.stations.starts();
        let ends = starts[1..].iter().chain([&self.extent.length]);
        self.segments.iter().zip(starts).zip(ends).map(|((segment, &start), &end)| (segment, start, end))
    }
}
