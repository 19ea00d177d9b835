//! A distance along a track, by number or by name.

use std::ops::Range;

use super::{MAX_LENGTH, Track};
use crate::Error;
use crate::error::Allowed;

/// A distance in metres, or a name with an optional offset in metres: `"chicane"`, `"chicane + 20"`, `"end - 50"`.
///
/// A name stays with its point or piece when an earlier one is moved. Every track has `start` and `end`.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(untagged, expecting = "expected a distance, or a name such as \"loop\" or \"loop + 20\"")
)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub enum Anchor {
    /// A distance from the track's start, in metres.
    Distance(f64),
    /// A name with an optional offset, as it was written.
    Named(String),
}

impl Default for Anchor {
    fn default() -> Self {
        Self::Distance(0.0)
    }
}

impl From<f64> for Anchor {
    fn from(distance: f64) -> Self {
        Self::Distance(distance)
    }
}

impl From<&str> for Anchor {
    fn from(name: &str) -> Self {
        Self::Named(name.to_owned())
    }
}

impl From<&Self> for Anchor {
    fn from(anchor: &Self) -> Self {
        anchor.clone()
    }
}

impl Track {
    /// The names of the track's marks with their distances in metres, in order of name.
    pub fn names(&self) -> impl Iterator<Item = (&str, f64)> {
        self.names.iter().map(|(name, &distance)| (name.as_str(), distance))
    }

    /// The distance of an anchor, in metres. On a circuit it may be before the start or past the end.
    ///
    /// # Errors
    /// If there is no such name, or the distance is off the end of an open track.
    pub fn locate(&self, anchor: impl Into<Anchor>) -> Result<f64, Error> {
        /// A length that was copied from a report may have been rounded up by this much, in metres.
        const ROUNDING: f64 = 0.05;

        let distance = match anchor.into() {
            Anchor::Distance(distance) => distance,
            Anchor::Named(text) => text.trim().parse().or_else(|_| self.named(text.trim()))?,
        };
        if self.is_closed() {
            Allowed(-2.0 * MAX_LENGTH..=2.0 * MAX_LENGTH, "m").admit(distance).map(|()| distance)
        } else if (self.length()..self.length() + ROUNDING).contains(&distance) {
            Ok(self.length())
        } else {
            Allowed(0.0..=self.length(), "m").admit(distance).map(|()| distance)
        }
    }

    /// The distances `from` one anchor `to` another, for a zone or a strip, as `what` says. On a circuit, the end may be
    /// past the track's length.
    pub(super) fn stretch_between(&self, what: &str, from: &Anchor, to: &Anchor) -> Result<Range<f64>, Error> {
        let from = self.locate(from).map_err(|error| error.within("from"))?;
        let to = self.locate(to).map_err(|error| error.within("to"))?;
        if to < from && !self.is_closed() {
            return Err(
                Error::invalid(format!("the {what} ends at {to:.1} m, before it begins at {from:.1} m")).within("to")
            );
        }
        let length = if to < from { (to - from).rem_euclid(self.length()) } else { (to - from).min(self.length()) };
        let start = self.wrap(from);
        Ok(start..if start == from && to >= from { to.min(start + self.length()) } else { start + length })
    }

    /// The distance of a name with an optional offset. A name may itself hold a `+` or a `-`, so the whole text is
    /// tried as a name first.
    fn named(&self, text: &str) -> Result<f64, Error> {
        let built_in = [("start", 0.0), ("end", self.length())];
        let find = |name: &str| self.names.get(name).copied().or(built_in.iter().find(|b| b.0 == name).map(|b| b.1));
        let parts = text.rmatch_indices(['+', '-']).take(2).filter_map(|(at, sign)| {
            let offset: f64 = text[at + 1..].trim().parse().ok()?;
            Some((text[..at].trim(), if sign == "-" { -offset } else { offset }))
        });
        let readings: Vec<(&str, f64)> = [(text, 0.0)].into_iter().chain(parts).collect();
        readings.iter().find_map(|(name, offset)| Some(find(name)? + offset)).ok_or_else(|| {
            let known = self.names().chain(built_in).map(|(name, _)| name);
            Error::unknown("point or piece", readings[readings.len() - 1].0, known)
        })
    }
}

impl Anchor {
    /// The end of the piece that this anchor names: where a stretch that begins here ends, if it gives no `to`.
    pub(crate) fn end_of_piece(&self) -> Result<Self, Error> {
        let has_offset = |name: &str| name.contains(" + ") || name.contains(" - ");
        match self {
            Self::Named(name) if !has_offset(name) => Ok(Self::Named(format!("{}.end", name.trim()))),
            _ => Err(Error::invalid("this needs a `to`, or to begin at a piece's name")),
        }
    }
}
