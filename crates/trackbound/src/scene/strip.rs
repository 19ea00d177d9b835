//! Kerbs, verges and run-off in a scene.

use crate::Error;
use crate::track::{Anchor, Strip, StripKind, StripSide};

/// One of a road's `strips`: a kerb, a verge or run-off, between its edge and its barrier.
#[derive(Clone, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(deny_unknown_fields))]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct StripEntry {
    /// What the strip is. Kerbs lie next to the road, and other strips follow outwards in the order of the list.
    pub kind: StripKind,
    /// Which sides of the road the strip lies on. Both by default.
    pub side: Option<StripSide>,
    /// Where the strip begins along the track. With neither `from` nor `to`, it runs the whole way.
    pub from: Option<Anchor>,
    /// Where the strip ends. If it begins at a piece's name, that piece's end by default.
    pub to: Option<Anchor>,
    /// The strip's width, in metres. By default it is 1 for a kerb, 3 for a verge and 10 for run-off.
    pub width: Option<f64>,
    /// The height of a kerb, in metres. 0.05 by default, and at most a quarter of its width.
    pub height: Option<f64>,
    /// The factor that scales tyres' friction. By default it is 0.9 on a kerb, 0.6 on a verge and 0.5 on run-off.
    pub grip: Option<f32>,
    /// The name that wheels report on the strip, which is also the name of its material. It is the `kind` by default.
    pub tag: Option<String>,
    /// The length over which the strip grows from nothing at each end, in metres. Four times its width by default.
    pub taper: Option<f64>,
}

impl StripEntry {
    pub(super) fn build(&self) -> Result<Strip, Error> {
        let usual = Strip::new(self.kind);
        let to = match (&self.from, &self.to) {
            (_, Some(to)) => to.clone(),
            (Some(from), None) => from.end_of_piece()?,
            (None, None) => usual.to,
        };
        Ok(Strip {
            kind: self.kind,
            side: self.side.unwrap_or(usual.side),
            width: self.width.unwrap_or(usual.width),
            height: self.height.unwrap_or(usual.height),
            grip: self.grip.unwrap_or(usual.grip),
            tag: self.tag.clone().unwrap_or(usual.tag),
            from: self.from.clone().unwrap_or(usual.from),
            to,
            taper: self.taper,
        })
    }
}
