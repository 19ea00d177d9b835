//! The baked table: the centre line and the right vector, as cubics in distance.

use glam::{DMat3, DQuat, DVec3};

use super::channel::{Channel, Extent};
use super::check_segment_count;
use super::datum::Datum;
use super::line::Line;
use super::stations::Stations;
use crate::Error;
use crate::curve::SAME_POINT;
use crate::math::rotation::turned;
use crate::math::{Cubic, Quad, Vector, vector};

/// How far a baked right vector may be from the true one, in radians.
const ROLL_ERROR: f64 = 1e-5;
/// The shortest segment worth halving, in metres.
const MIN_SEGMENT_LENGTH: f64 = 1e-3;

/// A track's baked shape. Segments are as short as the shape needs, and every corner of the source falls on a join.
#[derive(Clone, Debug)]
pub(super) struct Table {
    stations: Stations,
    segments: Vec<Segment>,
    /// The segments again in `f32`, for wheels to read four at a time with SIMD. Only a road with no curl has them.
    rows: Vec<[Quad; 6]>,
    pub extent: Extent,
}

/// One stretch of the table. The right vector is a cubic too: were it linear, a twisted road would have creases that a
/// hull could touch.
#[derive(Clone, Copy, Debug)]
pub(super) struct Segment {
    pub centre: Cubic<DVec3>,
    pub right: Cubic<DVec3>,
    pub length: f64,
    /// A bound on how fast the segment's curvature changes, in 1/m².
    pub curvature_rate: f64,
}

impl Segment {
    fn new(centre: Cubic<DVec3>, right: Cubic<DVec3>, length: f64) -> Self {
        let curvature_rate = 6.0 * (centre.0[3].abs().element_sum() + 0.34 * right.0[2].abs().element_sum());
        Self { centre, right, length, curvature_rate }
    }

    /// The segment's numbers in `f32`, but for where it begins: each coefficient's three, then its length and its
    /// curvature rate.
    fn row(&self) -> [Quad; 6] {
        let mut numbers = [0.0; 24];
        for (three, coefficient) in numbers.chunks_exact_mut(3).zip(self.centre.0[1..].iter().chain(&self.right.0)) {
            coefficient.as_vec3().write_to_slice(three);
        }
        numbers[21] = self.length as f32;
        numbers[22] = self.curvature_rate as f32;
        std::array::from_fn(|quad| Quad::from_fn(|lane| numbers[4 * quad + lane]))
    }
}

/// Four segments side by side. Their centre lines begin at the origin.
pub(super) struct Segments {
    pub centre: Cubic<Vector<Quad>>,
    pub right: Cubic<Vector<Quad>>,
    pub length: Quad,
    pub curvature_rate: Quad,
}

impl Table {
    /// The last stage of baking: turns the `datum` by the sum of the `rolls`, and halves pieces until a cubic follows
    /// that.
    pub fn new(line: &Line, datum: &Datum, rolls: &[Channel]) -> Result<Self, Error> {
        let capacity = line.pieces.len() + line.pieces.len() / 2;
        let mut starts = Vec::with_capacity(capacity);
        let mut segments = Vec::with_capacity(capacity);
        let mut pending = Vec::new();
        for (index, piece) in line.pieces.iter().enumerate() {
            let right_at = |x: f64| {
                let forward = piece.forward(x);
                let (unbanked, twist) = datum.at(index, x);
                let (angle, rate) =
                    rolls.iter().map(|roll| roll.at(piece.start + x)).fold((0.0, 0.0), |a, b| (a.0 + b.0, a.1 + b.1));
                let right = turned(unbanked, forward, angle);
                (x, (right, forward.cross(right) * (twist + rate) - forward * right.dot(piece.centre.bend(x))))
            };
            let keys = rolls.iter().flat_map(|roll| roll.keys_between(piece.start, piece.start + piece.length));
            pending.push(right_at(piece.length));
            pending.extend(keys.map(|key| right_at(key - piece.start)));
            pending.sort_by(|a, b| b.0.total_cmp(&a.0));
            pending.dedup_by(|a, b| b.0 - a.0 < SAME_POINT);
            let mut from = right_at(0.0);
            while let Some(&to) = pending.last() {
                let length = to.0 - from.0;
                let right = Cubic::hermite(from.1, to.1, length);
                let middle @ (_, (value, slope)) = right_at(from.0 + 0.5 * length);
                let error = right
                    .value(0.5 * length)
                    .distance(value)
                    .max(0.15 * length * right.slope(0.5 * length).distance(slope));
                if error > ROLL_ERROR && length > MIN_SEGMENT_LENGTH {
                    pending.push(middle);
                    continue;
                }
                starts.push(piece.start + from.0);
                segments.push(Segment::new(piece.centre.starting_at(from.0), right, length));
                check_segment_count(segments.len())?;
                from = to;
                pending.pop();
            }
        }
        segments.shrink_to_fit();
        Ok(Self { stations: Stations::new(starts), segments, rows: Vec::new(), extent: line.extent })
    }

    /// Turns the whole table about the origin, and then moves it.
    pub fn place(&mut self, position: DVec3, rotation: DQuat) {
        let axes = DMat3::from_quat(rotation);
        for Segment { centre, right, .. } in &mut self.segments {
            *centre = centre.mapped(|vector| axes * vector);
            *right = right.mapped(|vector| axes * vector);
            centre.0[0] += position;
        }
        if self.has_simd_rows() {
            self.build_simd_rows();
        }
    }

    /// Builds the `f32` rows that [`gather`](Self::gather) reads.
    pub fn build_simd_rows(&mut self) {
        self.rows = self.segments.iter().map(Segment::row).collect();
    }

    pub fn has_simd_rows(&self) -> bool {
        !self.rows.is_empty()
    }

    /// The segments that hold four distances, how far into them those are, and the vectors from the centre line there
    /// to a `point`. Those vectors are worked out in `f64`, as a segment may be long and far away.
    #[inline(always)]
    pub fn gather(&self, distances: [f64; 4], point: DVec3) -> (Segments, Quad, Vector<Quad>) {
        let [a, b, c, d] = distances;
        let [a, b, c, d] = [self.row(a, point), self.row(b, point), self.row(c, point), self.row(d, point)];
        let mut numbers = [Quad::default(); 24];
        for quad in 0..6 {
            numbers[4 * quad..][..4].copy_from_slice(&Quad::transpose([a.0[quad], b.0[quad], c.0[quad], d.0[quad]]));
        }
        let term = |index: usize| vector(numbers[3 * index], numbers[3 * index + 1], numbers[3 * index + 2]);
        let centre = Cubic([Vector::default(), term(0), term(1), term(2)]);
        let right = Cubic([term(3), term(4), term(5), term(6)]);
        let [x, y, z, into] = Quad::transpose([a.1, b.1, c.1, d.1]);
        (Segments { centre, right, length: numbers[21], curvature_rate: numbers[22] }, into, vector(x, y, z))
    }

    /// The row of the segment that holds `distance`, and four more numbers: the vector from the centre line there to
    /// `point`, and how far into the segment that is.
    #[inline(always)]
    fn row(&self, distance: f64, point: DVec3) -> (&[Quad; 6], Quad) {
        let (index, x) = self.stations.find(distance);
        let rest = (point - self.segments[index].centre.value(x)).extend(x);
        (&self.rows[index], Quad::from_fn(|lane| rest[lane] as f32))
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
