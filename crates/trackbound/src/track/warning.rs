//! What baking changed to make a track usable, or found to be odd.

use std::fmt;

use super::Side;

/// Something about a baked track that its author should hear of.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Warning {
    /// A side was wider than 0.9 of its bend's radius, and would have folded over itself.
    #[non_exhaustive]
    Narrowed {
        /// Where the side is now narrowest, in metres along the track.
        distance: f64,
        /// The side that was narrowed, which is the inside of the bend.
        side: Side,
        /// The width that was asked for there, in metres.
        from: f64,
        /// The width that the side now has, in metres.
        to: f64,
    },
    /// The strips on the inside of a bend reached past 0.9 of its radius, and would have folded over themselves.
    #[non_exhaustive]
    StripsNarrowed {
        /// Where the strips are now narrowest, in metres along the track.
        distance: f64,
        /// The side whose strips were narrowed.
        side: Side,
        /// The width that the strips there asked for together, in metres.
        from: f64,
        /// The width that they now have, in metres.
        to: f64,
    },
    /// The line had a corner, at which a road would fold on one side and tear on the other.
    #[non_exhaustive]
    Rounded {
        /// The middle of the arc that replaced the corner, in metres along the track.
        distance: f64,
        /// The arc's radius, in metres. It is less than was asked for where the next corner left no room.
        radius: f64,
    },
    /// A zone ends a little before it begins, and so goes on over the start and nearly all the way round a circuit.
    #[non_exhaustive]
    Reversed {
        /// The zone's index among the track's zones.
        zone: usize,
        /// Where the zone begins, in metres along the track.
        from: f64,
        /// Where the zone ends, in metres along the track.
        to: f64,
    },
}

impl fmt::Display for Warning {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Rounded { distance, radius } => {
                write!(f, "at {distance:.0} m there was a sharp corner: rounded to a radius of {radius:.1} m")
            }
            Self::Reversed { from, to, .. } => write!(
                f,
                "the zone from {from:.0} m to {to:.0} m goes nearly all the way round: \
                 if that was not meant, swap its ends"
            ),
            Self::StripsNarrowed { distance, side, from, to } => write!(
                f,
                "at {distance:.0} m the strips on the {} are too wide for their bend: \
                 narrowed from {from:.2} m to {to:.2} m",
                side.name()
            ),
            Self::Narrowed { distance, side, from, to } => {
                let side = side.name();
                write!(
                    f,
                    "at {distance:.0} m the {side} side is too wide for its bend: \
                     narrowed from {from:.2} m to {to:.2} m"
                )
            }
        }
    }
}
