//! What a designer says of a track at one place on its curve.

use glam::DVec3;

use super::Section;
use crate::Error;
use crate::error::Allowed;

/// What a track is like at one place on its curve.
///
/// Each property blends smoothly between the marks that give it, and never overshoots them.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Mark {
    /// The curve's parameter. On a curve through points, that is the number of the point.
    pub parameter: f64,
    /// The roll about the centre line, in radians. Positive lowers the right edge, and 2π is a whole corkscrew.
    #[doc(alias = "banking", alias = "camber", alias = "roll", alias = "superelevation")]
    pub bank: Option<f64>,
    /// Which way is up before any bank. See [`Roll`](super::Roll).
    pub up: Option<DVec3>,
    /// The track's shape from edge to edge at this mark.
    pub section: Option<Section>,
    /// What [anchors](super::Anchor) call this place.
    pub name: Option<String>,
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

    /// Sets the [name](Self::name).
    pub fn with_name(self, name: impl Into<String>) -> Self {
        Self { name: Some(name.into()), ..self }
    }

    pub(crate) fn check(&self, spans: usize) -> Result<(), Error> {
        Allowed(0.0..=spans as f64, "").check("parameter", self.parameter)?;
        Allowed::DEGREES.check_all("bank", self.bank.map(f64::to_degrees))?;
        Allowed::DIRECTION.check_all("up", self.up.iter().flat_map(DVec3::to_array))?;
        self.section.as_ref().map_or(Ok(()), Section::check)
    }
}
