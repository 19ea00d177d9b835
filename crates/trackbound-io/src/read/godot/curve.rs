//! One `Curve3D`, and Godot's rule for which way is up on it.

use trackbound::curve::{Knot, MAX_POINTS};
use trackbound::glam::{DAffine3, DVec3};
use trackbound::scene::TrackEntry;
use trackbound::track::Roll;

use super::text::Section;
use crate::Error;
use crate::read::bezier::Span;

/// A loop was left open by a slip if the gap is under this share of the spans on either side of it.
const SLIP: f64 = 0.05;
/// Godot's tilt is linear between points, and our bank is smooth. So a span is cut for every so many degrees of tilt,
/// into no more than this many parts.
const CUTS: (f64, f64) = (2.0, 64.0);

/// The way that is up at the start of a curve, before its tilt. From there it is carried along with no twist.
pub(crate) fn first_up(forward: DVec3) -> DVec3 {
    if forward.y.abs() > 0.999 { DVec3::X } else { DVec3::Y }
}

/// In its node's own space.
pub(super) struct Curve3D {
    /// Each with its tilt, in degrees. A circuit's last repeats its first.
    knots: Vec<(Knot, f64)>,
    closed: bool,
    /// The byte at which its points are.
    pub start: usize,
}

impl Curve3D {
    pub fn read(section: &Section) -> Result<Self, Error> {
        let data = section.property("_data");
        let list = |key: &str| data.map_or(Ok(None), |data| data.entry(key));
        let Some(points) = list("points")? else {
            return Ok(Self { knots: Vec::new(), closed: false, start: section.tag.start });
        };
        let numbers = points.numbers(MAX_POINTS, "points", 9)?;
        let (nines, over) = numbers.as_chunks::<9>();
        if !over.is_empty() {
            return Err(points.error(format!("each point is 9 numbers, and there are {}", numbers.len())));
        }
        let tilts =
            list("tilts")?.map_or(Ok(vec![0.0; nines.len()]), |tilts| tilts.numbers(MAX_POINTS, "points", 1))?;
        if tilts.len() != nines.len() {
            return Err(points.error(format!("there are {} points, and {} tilts", nines.len(), tilts.len())));
        }
        let knot = |(nine, tilt): (&[f64; 9], f64)| {
            let [handle_in, handle_out, at] = [0, 3, 6].map(|first| DVec3::from_slice(&nine[first..]));
            (Knot::new(at, handle_in, handle_out), tilt.to_degrees())
        };
        let (knots, closed) = (nines.iter().zip(tilts).map(knot).collect(), section.is_on("closed"));
        Ok(Self { knots, closed, start: points.start }.with_seam())
    }

    /// Older versions have no `closed`, so people put the last point on the first, or try to.
    fn with_seam(mut self) -> Self {
        let step = |a: &(Knot, f64), b: &(Knot, f64)| a.0.at.distance(b.0.at);
        let count = self.knots.len();
        let is_back = count > 2 && {
            let [first, second, before, last] = [0, 1, count - 2, count - 1].map(|index| &self.knots[index]);
            step(first, last) <= SLIP * step(first, second).min(step(before, last))
        };
        if is_back {
            (self.knots[count - 1].0.at, self.closed) = (self.knots[0].0.at, true);
        } else if self.closed && count > 1 {
            self.knots.push(self.knots[0]);
        }
        self
    }

    pub fn is_a_line(&self) -> bool {
        self.knots.len() > 1
    }

    fn cuts(pair: &[(Knot, f64)]) -> f64 {
        ((pair[1].1 - pair[0].1).abs() / CUTS.0).ceil().clamp(1.0, CUTS.1)
    }

    /// How many points its track has.
    pub fn points(&self) -> usize {
        1 + self.knots.windows(2).map(|pair| Self::cuts(pair) as usize).sum::<usize>()
    }

    /// As a track, under its node's `transform`.
    pub fn placed(&self, transform: DAffine3) -> TrackEntry {
        let (mut entry, hand) = (TrackEntry::default(), transform.matrix3.determinant().signum());
        let bank = |tilt: f64| (tilt != 0.0).then_some(hand * tilt);
        for pair in self.knots.windows(2) {
            let span = Span(Span::between(&pair[0].0, &pair[1].0).0.map(|point| transform.transform_point3(point)));
            let cuts = Self::cuts(pair);
            for [from, to] in (0..cuts as u32).map(|cut| [cut, cut + 1].map(|end| f64::from(end) / cuts)) {
                span.lay([from, to], &mut entry.points).bank = bank(pair[0].1 + (pair[1].1 - pair[0].1) * to);
            }
        }
        let controls = self.knots.windows(2).flat_map(|pair| Span::between(&pair[0].0, &pair[1].0).0);
        let mut onward = controls.map(|control| control - self.knots[0].0.at).filter(|way| way.length() > 1e-5);
        let up =
            transform.transform_vector3(first_up(onward.next().unwrap_or(DVec3::Z).normalize())).normalize_or_zero();
        (entry.closed, entry.points[0].bank) = (Some(self.closed), bank(self.knots[0].1));
        match up.abs_diff_eq(DVec3::Y, 1e-6) {
            true => entry.roll = Some(Roll::Transport),
            false => entry.points[0].up = Some(up),
        }
        entry
    }
}
