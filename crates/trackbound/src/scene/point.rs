//! A track's points, and the line that is drawn by them.

use std::ops::RangeInclusive;

use glam::DVec3;

use super::section::{Barriers, SectionKeys, Shape};
use crate::Error;
use crate::curve::{Bezier, Curve, Knot, Nurbs, Polyline, SAME_POINT, Spline};
use crate::error::Allowed;
use crate::track::{Frame, Mark};

/// How a line is drawn from points.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(rename_all = "lowercase"))]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub enum Line {
    /// A smooth spline through the points.
    Spline,
    /// Straight lines from one point to the next.
    Polyline,
    /// Bézier spans through the points, along their handles.
    Bezier,
    /// A curve that passes near the points: a B-spline, or with weights or knots a NURBS curve.
    #[cfg_attr(feature = "serde", serde(alias = "bspline"))]
    Nurbs,
}

/// One point of a track. A file may give only its three numbers.
#[derive(Clone, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(deny_unknown_fields))]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Point {
    /// The point's position, in metres.
    #[cfg_attr(feature = "schema", schemars(with = "[f64; 3]"))]
    pub at: DVec3,
    /// The name that anchors call the point by.
    pub name: Option<String>,
    /// The bank at the point, in degrees; 0 by default. Positive lowers the right edge.
    pub bank: Option<f64>,
    /// Which way is up before the bank.
    #[cfg_attr(feature = "schema", schemars(with = "Option<[f64; 3]>"))]
    pub up: Option<DVec3>,
    /// A Bézier handle back along the line, from the point. By default it mirrors the other, or is zero.
    #[cfg_attr(feature = "serde", serde(rename = "in"))]
    #[cfg_attr(feature = "schema", schemars(with = "Option<[f64; 3]>"))]
    pub handle_in: Option<DVec3>,
    /// A Bézier handle on along the line, from the point. By default it mirrors the other, or is zero.
    #[cfg_attr(feature = "serde", serde(rename = "out"))]
    #[cfg_attr(feature = "schema", schemars(with = "Option<[f64; 3]>"))]
    pub handle_out: Option<DVec3>,
    /// How hard the point pulls a NURBS curve. 1 by default.
    pub weight: Option<f64>,
    /// The width from edge to edge, in metres. The track's by default.
    pub width: Option<f64>,
    /// The distance from the centre line to the left edge, in metres. The track's by default.
    pub left: Option<f64>,
    /// The distance from the centre line to the right edge, in metres. The track's by default.
    pub right: Option<f64>,
    /// The shape across the road. The track's by default.
    pub section: Option<Shape>,
    /// What stands on the edges. The track's by default.
    pub barriers: Option<Barriers>,
}

impl Point {
    /// A point that says only where it is.
    pub fn at(at: DVec3) -> Self {
        Self { at, ..Self::default() }
    }

    pub(super) fn section_keys(&self) -> SectionKeys {
        SectionKeys {
            width: self.width,
            left: self.left,
            right: self.right,
            section: self.section,
            barriers: self.barriers,
        }
    }

    /// The kind of line that the point's keys are for, and one such key.
    pub(super) fn implied_line(&self) -> Option<(Line, &'static str)> {
        if self.handle_in.is_some() {
            Some((Line::Bezier, "in"))
        } else if self.handle_out.is_some() {
            Some((Line::Bezier, "out"))
        } else if self.weight.is_some() {
            Some((Line::Nurbs, "weight"))
        } else {
            None
        }
    }

    /// The point's position and handles, with `convert` applied to each.
    pub(super) fn knot(&self, convert: impl Fn(DVec3) -> DVec3) -> Result<Knot, Error> {
        Allowed::COORDINATE.check_all("at", self.at.to_array())?;
        let either =
            |own: Option<DVec3>, other: Option<DVec3>| convert(own.or(other.map(|other| -other)).unwrap_or_default());
        Ok(Knot::new(
            convert(self.at),
            either(self.handle_in, self.handle_out),
            either(self.handle_out, self.handle_in),
        ))
    }
}

/// A track's points in the library's terms, with those that junctions add. The lists are of one length.
pub(super) struct Drawing<'a> {
    pub line: Line,
    pub closed: bool,
    pub degree: usize,
    pub nurbs_knots: Option<&'a [f64]>,
    pub knots: Vec<Knot>,
    pub weights: Vec<f64>,
    pub marks: Vec<Mark>,
    /// The directions that junctions give the two ends.
    pub end_directions: [Option<DVec3>; 2],
}

impl Drawing<'_> {
    pub fn positions(&self) -> Vec<DVec3> {
        self.knots.iter().map(|knot| knot.at).collect()
    }

    /// Whether every bend is drawn out, by close points or by handles that suit their spans. However tight such a bend
    /// is, it was meant, and is no corner.
    pub fn is_drawn_out(&self) -> bool {
        /// The least cosine of a gentle turn at a point of a spline.
        const SPLINE_COSINE: f64 = 0.99;
        /// The least cosine between the two handles of a smooth point.
        const BEZIER_COSINE: f64 = 0.999_99;
        /// The range of a fitting handle's length, as a share of its span's.
        const HANDLE: RangeInclusive<f64> = 0.32..=0.38;

        let count = self.knots.len();
        let is_gentle = |a: DVec3, b: DVec3, cosine: f64| a.dot(b) >= cosine * a.length() * b.length();
        let mut spans = (0..count - usize::from(!self.closed))
            .map(|index| [index, (index + 1) % count].map(|end| &self.knots[end]));
        let is_long = |[from, to]: &[&Knot; 2]| from.at.distance(to.at) > SAME_POINT;
        let ends = |[from, to]: [&Knot; 2]| match self.line {
            Line::Bezier => [from.handle_out, -to.handle_in],
            _ => [to.at - from.at; 2],
        };
        let suits = |span: [&Knot; 2]| {
            ends(span).iter().all(|handle| HANDLE.contains(&(handle.length() / span[0].at.distance(span[1].at))))
        };
        let all = spans.clone().filter(is_long);
        let mut joins = all.clone().zip(all.clone().skip(1).chain(all.take(usize::from(self.closed))));
        match self.line {
            Line::Spline => joins.all(|(a, b)| is_gentle(ends(a)[1], ends(b)[0], SPLINE_COSINE)),
            Line::Bezier => {
                joins.all(|(a, b)| is_gentle(ends(a)[1], ends(b)[0], BEZIER_COSINE))
                    && spans.all(|span| !is_long(&span) || suits(span))
            }
            _ => false,
        }
    }

    /// Leads the start (0) or the end (1) to a junction, along its line. Returns how many points that added.
    pub fn join(&mut self, end: usize, junction: &Frame) -> usize {
        /// A point this near the junction, in metres, was meant to be on it.
        const SNAP: f64 = 1.0;

        let before = self.knots.len();
        let inwards = junction.forward * if end == 0 { 1.0 } else { -1.0 };
        let outermost = |drawing: &Self| end * (drawing.knots.len() - 1);
        let insert = |drawing: &mut Self, depth: usize, at: DVec3| {
            let like = Mark { name: None, up: None, ..drawing.marks[outermost(drawing)].clone() };
            let index = if end == 0 { depth } else { drawing.knots.len() - depth };
            drawing.knots.insert(index, Knot::smooth(at, DVec3::ZERO));
            drawing.weights.insert(index, 1.0);
            drawing.marks.insert(index, like);
        };
        if before == 1 || self.knots[outermost(self)].at.distance(junction.position) > SNAP {
            insert(self, 0, junction.position);
        }
        let outer = outermost(self);
        let handle = self.knots[if end == 0 { 1 } else { outer - 1 }].at.distance(junction.position) / 3.0;
        self.knots[outer] = Knot::smooth(junction.position, junction.forward * handle);
        if matches!(self.line, Line::Polyline | Line::Nurbs) {
            insert(self, 1, junction.position + inwards * handle);
        }
        self.end_directions[end] = Some(junction.forward);
        self.knots.len() - before
    }

    /// Draws the line, and puts each mark where its point is on it.
    pub fn curve(&mut self) -> Result<Box<dyn Curve>, Error> {
        let positions = self.positions();
        for (mark, index) in self.marks.iter_mut().zip(0..) {
            mark.parameter = index.into();
        }
        Ok(match self.line {
            Line::Spline if self.closed => Box::new(Spline::new(&positions, true)?),
            Line::Spline => Box::new(Spline::aimed(&positions, self.end_directions)?),
            Line::Polyline => Box::new(Polyline::new(&positions, self.closed)?),
            Line::Bezier => Box::new(Bezier::new(&self.knots, self.closed)?),
            Line::Nurbs => {
                let curve = Nurbs::new(&positions, &self.weights, self.degree, self.nurbs_knots, self.closed)?;
                for (index, mark) in self.marks.iter_mut().enumerate() {
                    mark.parameter = curve.parameter_of(index);
                }
                Box::new(curve)
            }
        })
    }
}
