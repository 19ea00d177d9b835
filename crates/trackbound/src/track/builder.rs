//! Gathers what a track is made of, and bakes it.

use std::f64::consts::TAU;

use glam::DVec3;

use super::channel::{Channel, Keyed};
use super::datum::Datum;
use super::index::Index;
use super::line::Line;
use super::narrow::narrow;
use super::section::Profile;
use super::table::Table;
use super::{Section, Track};
use crate::Error;
use crate::curve::Curve;
use crate::error::Allowed;
use crate::math::nearest_turn;
use crate::math::rotation::angle_about;

/// What a track is like at one place on its curve.
///
/// Each property blends smoothly between the marks that give it, and never overshoots them.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Mark {
    /// The curve's parameter. On a curve through points, that is the number of the point.
    pub parameter: f64,
    /// The roll about the centre line, in radians. Positive lowers the right edge, and 2π is a whole corkscrew.
    pub bank: Option<f64>,
    /// Which way is up before any bank, in world space. If no mark says, the track keeps level.
    pub up: Option<DVec3>,
    /// The shape from edge to edge.
    pub section: Option<Section>,
}

impl Mark {
    /// A mark at a parameter of the curve, which says nothing yet.
    pub fn at(parameter: f64) -> Self {
        Self { parameter, ..Self::default() }
    }

    /// Sets the [bank](Self::bank), in radians.
    pub fn with_bank(self, bank: f64) -> Self {
        Self { bank: Some(bank), ..self }
    }

    /// Sets the [up](Self::up) direction.
    pub fn with_up(self, up: DVec3) -> Self {
        Self { up: Some(up), ..self }
    }

    /// Sets the [section](Self::section).
    pub fn with_section(self, section: Section) -> Self {
        Self { section: Some(section), ..self }
    }

    fn check(&self, spans: usize) -> Result<(), Error> {
        Allowed(0.0..=spans as f64, "").check("parameter", self.parameter)?;
        Allowed::DEGREES.check_all("bank", self.bank.map(f64::to_degrees))?;
        Allowed::DIRECTION.check_all("up", self.up.iter().flat_map(DVec3::to_array))?;
        self.section.as_ref().map_or(Ok(()), Section::check)
    }
}

/// A track that is not yet baked. Start one with [`Track::builder`].
#[must_use]
pub struct TrackBuilder<'a> {
    curve: &'a dyn Curve,
    name: String,
    section: Section,
    magnet: bool,
    marks: Vec<Mark>,
}

impl Track {
    /// Starts a level road along `curve`, with the default [`Section`].
    pub fn builder(curve: &dyn Curve) -> TrackBuilder<'_> {
        TrackBuilder { curve, name: String::new(), section: Section::default(), magnet: false, marks: Vec::new() }
    }
}

impl TrackBuilder<'_> {
    /// Names the track.
    pub fn with_name(self, name: impl Into<String>) -> Self {
        Self { name: name.into(), ..self }
    }

    /// Sets the section of a track whose marks give none.
    pub fn with_section(self, section: Section) -> Self {
        Self { section, ..self }
    }

    /// Makes it a magnetic road, on which down is into the surface.
    pub fn with_magnet(self, magnet: bool) -> Self {
        Self { magnet, ..self }
    }

    /// Adds marks, in any order.
    pub fn with_marks(mut self, marks: impl IntoIterator<Item = Mark>) -> Self {
        self.marks.extend(marks);
        self
    }

    /// Bakes the track.
    ///
    /// # Errors
    /// If a value is out of range, an up direction lies along the track, or the curve jumps, turns straight back or
    /// is past a limit of size. The error's path counts marks, and spans of the curve, as `points`.
    pub fn build(self) -> Result<Track, Error> {
        self.section.check()?;
        for (index, mark) in self.marks.iter().enumerate() {
            mark.check(self.curve.spans()).map_err(|error| error.within_item("points", index))?;
        }
        let line = Line::new(self.curve)?;
        let mut marks: Vec<Placed> = (self.marks.iter().enumerate())
            .map(|(index, mark)| Placed { index, distance: line.distance_at(self.curve, mark.parameter), mark })
            .collect();
        marks.sort_by(|a, b| a.distance.total_cmp(&b.distance));

        let has_ups = marks.iter().any(|placed| placed.mark.up.is_some());
        let datum = if has_ups { Datum::transported(&line) } else { Datum::level(&line) };
        let ups = Channel::of_angles(angles_to_ups(&line, &datum, &marks)?, line.extent);
        let banks = marks.iter().filter_map(|placed| Some((placed.distance, placed.mark.bank?))).collect();
        let table = Table::new(&line, &datum, &[ups, Channel::of_angles(banks, line.extent)])?;

        let sections: Vec<_> =
            marks.iter().filter_map(|placed| Some((placed.distance, placed.mark.section.as_ref()?))).collect();
        let mut profile = Profile::new(&sections, &self.section, line.extent);
        let warnings = narrow(&table, &mut profile);
        let index = Index::new(&table, &profile);
        Ok(Track { name: self.name, table, profile, index, magnet: self.magnet, warnings })
    }
}

/// A mark whose distance is known.
struct Placed<'a> {
    index: usize,
    distance: f64,
    mark: &'a Mark,
}

/// The roll from the datum to each given up direction, going the short way from one to the next.
fn angles_to_ups(line: &Line, datum: &Datum, marks: &[Placed]) -> Result<Vec<Keyed>, Error> {
    /// The least sine of the angle between an up direction and the track.
    const CLEAR: f64 = 0.01;

    let mut angle = 0.0;
    let mut keys = Vec::new();
    for (placed, up) in marks.iter().filter_map(|placed| Some((placed, placed.mark.up?))) {
        let (piece, x) = line.find(placed.distance);
        let forward = line.pieces[piece].forward(x);
        let right = forward.cross(up.normalize_or_zero());
        if right.length() < CLEAR {
            let cause = "this direction is zero or lies along the track, so it does not say which way is up";
            return Err(Error::invalid(cause).within("up").within_item("points", placed.index));
        }
        angle += nearest_turn(angle_about(forward, datum.at(piece, x).0, right) - angle, TAU);
        keys.push((placed.distance, angle));
    }
    Ok(keys)
}
