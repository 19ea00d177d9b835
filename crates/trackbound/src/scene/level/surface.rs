//! What some of a level's triangles are like to drive on.

use crate::Error;
use crate::error::Allowed;
use crate::scene::prop::{GRIP, ROLLING_DRAG};

/// What some of a [`Level`](super::Level)'s triangles are like to drive on. What it does not give is the prop's.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
#[doc(alias = "physics material")]
pub struct LevelSurface {
    /// The name that messages and exported materials call the surface by.
    pub name: String,
    /// The factor that scales the friction of tyres on the surface.
    pub grip: Option<f32>,
    /// What the surface adds to the tyres' `rolling_friction`.
    pub rolling_drag: Option<f32>,
    /// Whether down is into the surface, for a vehicle with a magnet.
    pub magnet: Option<bool>,
    /// The tag that wheels report while they stand on the surface.
    pub tag: Option<String>,
    /// The colour to draw the surface in, in linear RGB from 0 to 1.
    pub colour: Option<[f32; 3]>,
}

impl LevelSurface {
    /// A surface with a `name`, which is otherwise as its prop is.
    pub fn new(name: impl Into<String>) -> Self {
        Self { name: name.into(), ..Self::default() }
    }

    /// Sets the [grip](Self::grip).
    #[must_use]
    pub fn with_grip(self, grip: f32) -> Self {
        Self { grip: Some(grip), ..self }
    }

    /// Sets the [rolling drag](Self::rolling_drag).
    #[must_use]
    pub fn with_rolling_drag(self, rolling_drag: f32) -> Self {
        Self { rolling_drag: Some(rolling_drag), ..self }
    }

    /// Sets whether the surface is a [magnet](Self::magnet).
    #[must_use]
    pub fn with_magnet(self, magnet: bool) -> Self {
        Self { magnet: Some(magnet), ..self }
    }

    /// Sets the [tag](Self::tag).
    #[must_use]
    pub fn with_tag(self, tag: impl Into<String>) -> Self {
        Self { tag: Some(tag.into()), ..self }
    }

    /// Sets the [colour](Self::colour).
    #[must_use]
    pub fn with_colour(self, colour: [f32; 3]) -> Self {
        Self { colour: Some(colour), ..self }
    }

    /// Refuses a value that is out of range.
    pub(super) fn check(&self) -> Result<(), Error> {
        GRIP.check_all("grip", self.grip)?;
        ROLLING_DRAG.check_all("rolling_drag", self.rolling_drag)?;
        Allowed(0.0..=1.0, "").check_all("colour", self.colour.into_iter().flatten())
    }
}
