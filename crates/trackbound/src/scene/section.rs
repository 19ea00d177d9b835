//! The keys that give a track, a point or a piece its shape from edge to edge.

use crate::Error;
use crate::error::Allowed;
use crate::track::Section;

const WIDTH: Allowed = Allowed(0.001..=10_000.0, "m");
const RADIUS: Allowed = Allowed(0.01..=1500.0, "m");

/// The shape across a road: `"flat"`, or a table such as `{ inside = 8 }`.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(rename_all = "snake_case"))]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub enum Shape {
    /// A flat road, with no curl.
    Flat,
    /// A road that curls up by this many degrees from edge to edge.
    Curl(f64),
    /// Half a pipe of this radius, in metres.
    HalfPipe(f64),
    /// The inside of a pipe of this radius, in metres.
    Inside(f64),
    /// The outside of a pipe of this radius, in metres.
    Outside(f64),
}

/// What stands on a road's edges.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(untagged, expecting = "expected true or false, a height, or two heights such as [0, 1.2]")
)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub enum Barriers {
    /// Barriers of the usual height on both sides, or none.
    Standing(bool),
    /// The height of both barriers, in metres.
    Height(f64),
    /// The heights of the left barrier and the right barrier, in metres. 0 is none.
    Each([f64; 2]),
}

impl Barriers {
    /// The heights of the left and the right barrier, in metres, once they are checked to be in range.
    pub(super) fn heights(self) -> Result<[f64; 2], Error> {
        let heights = match self {
            Self::Standing(stands) => [if stands { Section::default().left_barrier } else { 0.0 }; 2],
            Self::Height(height) => [height; 2],
            Self::Each(heights) => heights,
        };
        Section::BARRIER.check_all("barriers", heights).map(|()| heights)
    }
}

/// The keys that give a section, gathered from a track, a point or a piece.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct SectionKeys {
    pub width: Option<f64>,
    pub left: Option<f64>,
    pub right: Option<f64>,
    pub section: Option<Shape>,
    pub barriers: Option<Barriers>,
}

impl SectionKeys {
    /// Whether these keys say nothing of how wide a flat road is.
    pub fn says_no_width(&self) -> bool {
        let is_flat = matches!(self.section, None | Some(Shape::Flat));
        is_flat && self.width.is_none() && self.left.is_none() && self.right.is_none()
    }

    /// `base`, with what these keys change. A flat or curled shape that follows a pipe's is `flat_width` wide.
    pub fn applied_to(&self, base: Section, flat_width: f64, scale: f64) -> Result<Section, Error> {
        WIDTH.check_all("width", self.width)?;
        Section::SIDE.check_all("left", self.left)?;
        Section::SIDE.check_all("right", self.right)?;
        let pipe = |of: fn(f64) -> Section, radius: f64| RADIUS.check("section", radius).map(|()| of(radius * scale));
        let uncurled = if base.curl.abs() < std::f64::consts::PI { base } else { Section::flat(flat_width) };
        let shaped = match self.section {
            None => base,
            Some(Shape::Flat) => uncurled.with_curl(0.0),
            Some(Shape::Curl(curl)) => {
                Allowed(-360.0..=360.0, "degrees").check("section", curl)?;
                uncurled.with_curl(curl.to_radians())
            }
            Some(Shape::HalfPipe(radius)) => pipe(Section::half_pipe, radius)?,
            Some(Shape::Inside(radius)) => pipe(Section::inside_pipe, radius)?,
            Some(Shape::Outside(radius)) => pipe(Section::outside_pipe, radius)?,
        };
        let side = |given: Option<f64>, kept: f64| {
            given.or(self.width.map(|width| 0.5 * width)).map_or(kept, |side| side * scale)
        };
        let [left, right] = self.barriers.map_or(Ok([base.left_barrier, base.right_barrier]), Barriers::heights)?;
        Ok(shaped.with_sides(side(self.left, shaped.left), side(self.right, shaped.right)).with_barriers(left, right))
    }
}
