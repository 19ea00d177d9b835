//! A curve that a running Godot holds, and that no file does.

use std::path::Path;
use std::sync::Arc;

use trackbound::Error;
use trackbound::curve::{Knot, MAX_POINTS};
use trackbound::glam::{DAffine3, DMat3, DVec3};
use trackbound::scene::{Point, TrackEntry};

use super::bake::BAKE_INTERVAL;
use super::curve::Curve3D;
use super::file::Version;
use super::text::Location;
use super::world_curve::WorldCurve;
use super::{MAX_STEPS, convert};
use crate::source::Source;

/// No coordinate of a curve may be further than this from 0, in metres.
const MOST_COORDINATE: f64 = 1e7;

/// One point of a [`GodotCurve`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct GodotPoint {
    /// The point's position and its handles, in metres.
    pub knot: Knot,
    /// The tilt at the point, in radians.
    pub tilt: f64,
    /// The road's width at the point, in metres.
    pub width: f64,
}

/// A `Curve3D` of Godot 4, as its properties give it.
#[derive(Clone, Debug, PartialEq)]
pub struct GodotCurve {
    /// The curve's points, in order.
    pub points: Vec<GodotPoint>,
    /// Whether a last span leads back to the first point.
    pub closed: bool,
    /// Whether the up is carried along the curve. Otherwise it is level before its tilt.
    pub up_vector_enabled: bool,
}

impl GodotCurve {
    /// The track that the curve draws, after a `stretch` of its space. It is the one that the curve's file would give. If
    /// all the points have one width, the track's own says so and theirs do not.
    ///
    /// # Errors
    /// If a number is not finite, or the curve has too many points, or no two that are apart.
    pub fn to_track(&self, stretch: DMat3) -> Result<TrackEntry, Error> {
        self.check()?;
        let repeat = self.points.first().filter(|_| self.closed && self.points.len() > 1);
        let points: Vec<&GodotPoint> = self.points.iter().chain(repeat).collect();
        // Only a file's warnings use the curve's location, and there are none here.
        let no_file =
            Source::new(Path::new(""), "Curve3D").map_err(|error| Error::invalid(error.cause().to_owned()))?;
        let curve = Curve3D {
            knots: points.iter().map(|point| point.knot).collect(),
            tilts: points.iter().map(|point| point.tilt).collect(),
            closed: self.closed,
            up_vector_enabled: self.up_vector_enabled,
            bake_interval: BAKE_INTERVAL,
            cut_to: None,
            version: Version::Godot4,
            location: Location { source: no_file.into(), start: 0 },
        };
        let steps_per_span = MAX_STEPS / points.len().max(1);
        let curve = WorldCurve::new(Arc::new(curve), DAffine3::from_mat3(stretch), Version::Godot4, steps_per_span);
        let too_short = || Error::invalid("this needs two points that are apart").within("curve");
        let convert::Converted { mut entry, places, .. } = convert::track(curve).ok_or_else(too_short)?;

        entry.width = self.one_width();
        if entry.width.is_some() {
            return Ok(entry);
        }
        for (point, (span, t)) in entry.points.iter_mut().zip(places) {
            let eased = t * t * (3.0 - 2.0 * t);
            point.width = Some(points[span].width + (points[span + 1].width - points[span].width) * eased);
        }
        Ok(entry)
    }

    /// The track of a smooth spline through the curve's points, after a `stretch` of its space. The handles are not used, and
    /// the tilts are measured from the horizon.
    ///
    /// # Errors
    /// If a number is not finite, or the curve has too many points.
    pub fn to_spline_track(&self, stretch: DMat3) -> Result<TrackEntry, Error> {
        self.check()?;
        let mut entry = TrackEntry::default();
        entry.closed = self.closed.then_some(true);
        entry.width = self.one_width();
        for point in &self.points {
            let mut new = Point::at(stretch * point.knot.at);
            new.bank = Some(point.tilt.to_degrees() * stretch.determinant().signum());
            new.width = entry.width.is_none().then_some(point.width);
            entry.points.push(new);
        }
        Ok(entry)
    }

    /// The width of all the points, if they have the same.
    fn one_width(&self) -> Option<f64> {
        let first = self.points.first()?.width;
        self.points.iter().all(|point| point.width.total_cmp(&first).is_eq()).then_some(first)
    }

    fn check(&self) -> Result<(), Error> {
        /// No tilt may be further than this from 0, in radians.
        const MOST_TILT: f64 = 1e4;

        if self.points.len() > MAX_POINTS {
            return Err(Error::invalid(format!("this has over {MAX_POINTS} points")).within("curve"));
        }
        let is_sound = |point: &GodotPoint| {
            let Knot { at, handle_in, handle_out, .. } = point.knot;
            let is_in_range = |vector: DVec3| vector.length() <= MOST_COORDINATE;
            [at, handle_in, handle_out].into_iter().all(is_in_range) && point.tilt.abs() <= MOST_TILT
        };
        match self.points.iter().position(|point| !is_sound(point)) {
            Some(index) => {
                Err(Error::invalid("a number is not finite, or is far too large").within_item("curve", index))
            }
            None => Ok(()),
        }
    }
}
