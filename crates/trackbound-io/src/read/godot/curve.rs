//! One `Curve3D`, as its file gives it.

use trackbound::curve::{Knot, MAX_POINTS};
use trackbound::glam::DVec3;

use super::bake::BAKE_INTERVAL;
use super::file::Version;
use super::text::{Location, Section};
use crate::Error;
use crate::read::bezier::Span;

/// Each point is this many numbers: three each for its handle in, its handle out and its position.
const NUMBERS_PER_POINT: usize = 9;

/// A Godot curve, in its node's own space.
#[derive(Debug)]
pub(super) struct Curve3D {
    /// The curve's points with their handles. If it is `closed`, the first is repeated at the end.
    pub knots: Vec<Knot>,
    /// The tilt at each knot, in radians.
    pub tilts: Vec<f64>,
    /// Whether the curve's `closed` property is set.
    pub closed: bool,
    /// Whether the up is carried along the curve. Otherwise it is level before its tilt.
    pub up_vector_enabled: bool,
    /// The longest step of the curve's baked line.
    pub bake_interval: f64,
    /// The curve's `point_count`, if that drops some of its points.
    pub cut_to: Option<usize>,
    /// The engine that saved the curve.
    pub version: Version,
    /// The place of the curve's points in its file.
    pub location: Location,
}

impl Curve3D {
    /// Parses a curve from the `section` that holds its properties.
    pub fn read(section: &Section, version: Version) -> Result<Self, Error> {
        let number = |key| section.property(key).map(|value| value.number()).transpose();
        let mut curve = Self {
            knots: Vec::new(),
            tilts: Vec::new(),
            closed: section.flag("closed")?.unwrap_or(false),
            up_vector_enabled: section.flag("up_vector_enabled")?.unwrap_or(true),
            bake_interval: number("bake_interval")?.unwrap_or(BAKE_INTERVAL),
            cut_to: None,
            version,
            location: section.tag.location(),
        };
        curve.read_points(section)?;
        if let Some(count) = number("point_count")?.map(|count| count as usize)
            && count < curve.knots.len()
        {
            curve.knots.truncate(count);
            curve.tilts.truncate(count);
            curve.cut_to = Some(count);
        }
        if curve.closed && curve.knots.len() > 1 {
            curve.knots.push(curve.knots[0]);
            curve.tilts.push(curve.tilts[0]);
        }
        Ok(curve)
    }

    /// Parses the points and the tilts in a section's `_data`.
    fn read_points(&mut self, section: &Section) -> Result<(), Error> {
        let Some(data) = section.property("_data") else { return Ok(()) };
        let Some(points) = data.entry("points")? else { return Ok(()) };
        let numbers = points.numbers(MAX_POINTS, "points", NUMBERS_PER_POINT)?;
        let (rows, over) = numbers.as_chunks::<NUMBERS_PER_POINT>();
        if !over.is_empty() {
            let count = numbers.len();
            return Err(points.error(format!("each point is {NUMBERS_PER_POINT} numbers, and there are {count}")));
        }
        self.tilts = match data.entry("tilts")? {
            Some(tilts) => tilts.numbers(MAX_POINTS, "points", 1)?,
            None => vec![0.0; rows.len()],
        };
        if self.tilts.len() != rows.len() {
            return Err(points.error(format!("there are {} points, and {} tilts", rows.len(), self.tilts.len())));
        }
        for row in rows {
            let [in_x, in_y, in_z, out_x, out_y, out_z, x, y, z] = *row;
            let handle_in = DVec3::new(in_x, in_y, in_z);
            let handle_out = DVec3::new(out_x, out_y, out_z);
            self.knots.push(Knot::new(DVec3::new(x, y, z), handle_in, handle_out));
        }
        self.location = points.location();
        Ok(())
    }

    /// The number of spans between the curve's knots.
    pub fn span_count(&self) -> usize {
        self.knots.len().saturating_sub(1)
    }

    /// The span at `index`, in the curve's own space.
    pub fn span(&self, index: usize) -> Span {
        Span::between(&self.knots[index], &self.knots[index + 1])
    }

    /// The tilt at a fraction `t` of a span, in radians.
    pub fn tilt(&self, span: usize, t: f64) -> f64 {
        self.tilts[span] + (self.tilts[span + 1] - self.tilts[span]) * t
    }
}
