//! Kerbs, verges and run-off: strips of ground that lie beside a road, between its edges and its barriers.
//!
//! The strips continue the road's smooth surface outwards, which is called the *base surface*. Only a kerb stands above
//! that. A vehicle's body follows the base surface, while its wheels, thrusters and hull meet the kerbs.

mod cast;
mod ground;
mod roadside;
mod room;
mod span;

pub(super) use roadside::{Bulk, Roadside};
pub use roadside::{MAX_STRIPS, MAX_STRIPS_ABREAST};
pub(super) use span::{Facet, Span};

use super::Anchor;
use crate::Error;
use crate::error::{Allowed, refuse_any};

/// What a [`Strip`] is. This gives it its defaults and its look.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(rename_all = "snake_case"))]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub enum StripKind {
    /// A raised strip next to the road. By default it is 1 m wide and 5 cm high, with a grip of 0.9.
    #[cfg_attr(feature = "serde", serde(alias = "curb"))]
    #[doc(alias = "curb")]
    Kerb,
    /// A level strip, such as grass. By default it is 3 m wide, with a grip of 0.6.
    #[default]
    #[doc(alias = "shoulder")]
    Verge,
    /// A wide level strip, such as gravel. By default it is 10 m wide, with a grip of 0.5.
    #[cfg_attr(feature = "serde", serde(alias = "run-off", alias = "runoff"))]
    RunOff,
}

/// Which sides of a road a [`Strip`] lies on.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(rename_all = "lowercase"))]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub enum StripSide {
    /// The strip lies on both sides.
    #[default]
    Both,
    /// The strip lies on the left.
    Left,
    /// The strip lies on the right.
    Right,
    /// The strip lies on the side that the road turns towards, over the strip's whole stretch.
    Inside,
    /// The strip lies on the side that the road turns away from, over the strip's whole stretch.
    Outside,
}

/// A kerb, a verge or run-off beside a road.
///
/// Kerbs lie next to the road, and the other strips follow outwards in the order that they were given. The barriers
/// stand outside them all.
///
/// ```
/// use trackbound::prelude::*;
/// use trackbound::track::{Strip, StripSide};
///
/// let pieces = [Piece::straight(100.0), Piece::turn(1.5, 60.0).with_name("bend"), Piece::straight(100.0)];
/// let grass = Strip::verge().with_width(4.0).with_tag("grass");
/// let kerb = Strip::kerb().with_side(StripSide::Inside).with_stretch("bend", "bend.end");
/// let track = Layout::new(&pieces)?.builder().with_strips([grass, kerb]).build()?;
///
/// let on_kerb = Place::new(track.locate("bend + 40")?, 6.5, 0.0);
/// assert_eq!(track.conditions(on_kerb).strip, Some(1));
/// assert!((track.surface(on_kerb).position.y - 0.05).abs() < 1e-6);
/// # Ok::<(), trackbound::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
#[doc(alias = "kerb", alias = "curb", alias = "verge", alias = "shoulder", alias = "run-off")]
pub struct Strip {
    /// What the strip is.
    pub kind: StripKind,
    /// Which sides of the road the strip lies on.
    pub side: StripSide,
    /// The strip's width, in metres.
    pub width: f64,
    /// The height of a kerb's flat top, in metres. A quarter of its width on each side is a ramp up to that.
    pub height: f64,
    /// The factor that scales tyres' friction on the strip.
    pub grip: f32,
    /// The name that wheels report on the strip, which is also the name of its material in a mesh.
    pub tag: String,
    /// Where the strip begins along the track.
    pub from: Anchor,
    /// Where the strip ends along the track. On a circuit, it may run on over the start.
    pub to: Anchor,
    /// The length over which the strip grows from nothing at each end, in metres. It is centred on that end. By default
    /// it is four times the width, and it is never more than half the strip's length.
    pub taper: Option<f64>,
}

impl Strip {
    /// A strip of a `kind` with that kind's defaults, on both sides of the whole road.
    pub fn new(kind: StripKind) -> Self {
        let (tag, width, height, grip) = match kind {
            StripKind::Kerb => ("kerb", 1.0, 0.05, 0.9),
            StripKind::Verge => ("verge", 3.0, 0.0, 0.6),
            StripKind::RunOff => ("run_off", 10.0, 0.0, 0.5),
        };
        Self {
            kind,
            side: StripSide::Both,
            width,
            height,
            grip,
            tag: tag.to_owned(),
            from: Anchor::default(),
            to: "end".into(),
            taper: None,
        }
    }

    /// A [kerb](StripKind::Kerb) on both sides of the whole road.
    pub fn kerb() -> Self {
        Self::new(StripKind::Kerb)
    }

    /// A [verge](StripKind::Verge) on both sides of the whole road.
    pub fn verge() -> Self {
        Self::new(StripKind::Verge)
    }

    /// [Run-off](StripKind::RunOff) on both sides of the whole road.
    pub fn run_off() -> Self {
        Self::new(StripKind::RunOff)
    }

    /// Sets the [side](Self::side).
    #[must_use]
    pub fn with_side(self, side: StripSide) -> Self {
        Self { side, ..self }
    }

    /// Sets the [width](Self::width), in metres.
    #[must_use]
    pub fn with_width(self, width: f64) -> Self {
        Self { width, ..self }
    }

    /// Sets a kerb's [height](Self::height), in metres.
    #[must_use]
    pub fn with_height(self, height: f64) -> Self {
        Self { height, ..self }
    }

    /// Sets the [grip](Self::grip).
    #[must_use]
    pub fn with_grip(self, grip: f32) -> Self {
        Self { grip, ..self }
    }

    /// Sets the [tag](Self::tag).
    #[must_use]
    pub fn with_tag(self, tag: impl Into<String>) -> Self {
        Self { tag: tag.into(), ..self }
    }

    /// Lays the strip only `from` one distance `to` another.
    #[must_use]
    pub fn with_stretch(self, from: impl Into<Anchor>, to: impl Into<Anchor>) -> Self {
        Self { from: from.into(), to: to.into(), ..self }
    }

    /// Sets the [taper](Self::taper), in metres.
    #[must_use]
    pub fn with_taper(self, taper: f64) -> Self {
        Self { taper: Some(taper), ..self }
    }

    fn check(&self) -> Result<(), Error> {
        Allowed(0.001..=1000.0, "m").check("width", self.width)?;
        refuse_any(&[("height", self.kind != StripKind::Kerb && self.height != 0.0)], "only a kerb has a height")?;
        Allowed(0.0..=250.0, "m").check("height", self.height)?;
        let highest = span::RAMP_SHARE * self.width;
        if self.height > highest {
            let cause = format!("a kerb {} m wide may be at most {highest} m high, or its ramps pass 45°", self.width);
            return Err(Error::invalid(cause).within("height"));
        }
        Allowed(0.0..=100.0, "").check("grip", self.grip)?;
        Allowed(0.01..=10_000.0, "m").check_all("taper", self.taper)?;
        refuse_any(&[("tag", self.tag.trim().is_empty())], "this names the strip's material, so it cannot be empty")
    }
}
