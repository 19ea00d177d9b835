//! The copy of a collider's shape.

use parry3d::shape::SharedShape;
use trackbound::Error;
use trackbound::host::{GroundMap, GroundMaterial};
use trackbound::scene::Prop;

use crate::{Geometry, shapes};

/// The copy of one of an engine's shapes, with what it is like to drive on. It is cheap to clone, and any number of
/// colliders may share it.
#[derive(Clone)]
pub struct Shape {
    /// The shape itself, unless only the engine knows it.
    pub(crate) solid: Option<SharedShape>,
    pub(crate) ground: GroundMap,
}

impl Shape {
    /// A shape that has this `geometry` and this `ground`.
    ///
    /// # Errors
    /// If a value of the geometry is out of range.
    pub fn new(geometry: &Geometry, ground: impl Into<GroundMap>) -> Result<Self, Error> {
        Ok(Self { solid: Some(geometry.to_parry()?), ground: ground.into() })
    }

    /// A shape that the game cannot read. The engine [casts](crate::Engine::cast) at it, and collides hulls with it. So it
    /// is not smoothed, and its walls are no barriers.
    pub fn opaque(ground: impl Into<GroundMap>) -> Self {
        Self { solid: None, ground: ground.into() }
    }

    /// The shape of a `prop` that a host was given with this `tag`.
    pub(crate) fn of_prop(prop: &Prop, tag: u64) -> Self {
        Self { solid: shapes::solid(&prop.solid), ground: GroundMap::of_prop(prop, tag) }
    }

    /// The shape of something that no wheel stands on.
    pub(crate) fn plain(solid: Option<SharedShape>) -> Self {
        Self { solid, ground: GroundMaterial::default().into() }
    }
}
