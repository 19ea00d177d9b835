//! What tyres find on a host's collider: one material for all of it, or one for each of its triangles.

use std::sync::Arc;

use crate::Error;
use crate::error::Allowed;
use crate::scene::{LevelSurface, Prop, Solid};
use crate::vehicle::Hit;

/// Props have the tags from this one up, in order. A game's own colliders may use all below it.
const FIRST_PROP: u64 = 1 << 63;
/// The bits of a prop's tag from this one up hold the number of a level's surface, counted from 1.
const SURFACE_SHIFT: u32 = 32;

/// The tag that a host is given for the prop with this `index`.
pub(super) fn prop_tag(index: usize) -> u64 {
    FIRST_PROP + index as u64
}

/// The id of the prop that a hit's `tag` names, and the index of its level's surface if it names one.
pub(super) fn split_tag(tag: u64) -> Option<(usize, Option<usize>)> {
    let number = tag.checked_sub(FIRST_PROP)?;
    let surface = (number >> SURFACE_SHIFT) as usize;
    Some((number as u32 as usize, surface.checked_sub(1)))
}

/// What ground is like to drive on, as a [`Hit`] reports it.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
#[doc(alias = "physics material")]
pub struct GroundMaterial {
    /// The factor that scales the friction of tyres.
    pub grip: f32,
    /// What the ground adds to the tyres' `rolling_friction`.
    pub rolling_drag: f32,
    /// Whether down is into the ground, for a vehicle with a magnet.
    pub magnet: bool,
    /// The number that wheels report while they stand on the ground.
    pub tag: u64,
}

/// Full grip, no drag, no magnet and the tag 0.
impl Default for GroundMaterial {
    fn default() -> Self {
        Self { grip: 1.0, rolling_drag: 0.0, magnet: false, tag: 0 }
    }
}

impl GroundMaterial {
    /// Sets the [grip](Self::grip).
    #[must_use]
    pub fn with_grip(self, grip: f32) -> Self {
        Self { grip, ..self }
    }

    /// Sets the [rolling drag](Self::rolling_drag).
    #[must_use]
    pub fn with_rolling_drag(self, rolling_drag: f32) -> Self {
        Self { rolling_drag, ..self }
    }

    /// Sets whether the ground is a [magnet](Self::magnet).
    #[must_use]
    pub fn with_magnet(self, magnet: bool) -> Self {
        Self { magnet, ..self }
    }

    /// Sets the [tag](Self::tag).
    #[must_use]
    pub fn with_tag(self, tag: u64) -> Self {
        Self { tag, ..self }
    }

    /// Writes the material into a `hit`. A negative number counts as 0, and one that is not finite as the default.
    pub fn describe(self, hit: &mut Hit) {
        let usable = |value: f32, default: f32| if value.is_finite() { value.max(0.0) } else { default };
        hit.grip = usable(self.grip, Self::default().grip);
        hit.rolling_drag = usable(self.rolling_drag, Self::default().rolling_drag);
        hit.magnet = self.magnet;
        hit.tag = self.tag;
    }
}

/// The [material](GroundMaterial) of each triangle of a collider, or of the whole of it. It is cheap to clone.
#[derive(Clone, Debug, PartialEq)]
pub struct GroundMap {
    /// There is at least one material.
    materials: Arc<[GroundMaterial]>,
    /// The index of each triangle's material. A triangle past the end of this list has the first.
    indices: Arc<[u16]>,
}

impl From<GroundMaterial> for GroundMap {
    /// A collider that is all of one `material`.
    fn from(material: GroundMaterial) -> Self {
        Self { materials: [material].into(), indices: Arc::default() }
    }
}

impl GroundMap {
    /// A map for a triangle mesh. `indices` has an index into `materials` for each of the collider's triangles, in the
    /// engine's order.
    ///
    /// # Errors
    /// If there is no material, or an index names none.
    pub fn per_triangle(materials: &[GroundMaterial], indices: impl Into<Arc<[u16]>>) -> Result<Self, Error> {
        let indices = indices.into();
        let last = materials.len().checked_sub(1).ok_or(Error::invalid("give at least one").within("materials"))?;
        Allowed(0.0..=last as f64, "").check_all("indices", indices.iter().copied())?;
        Ok(Self { materials: materials.into(), indices })
    }

    /// The map for a `prop` that a host was given with this `tag`. Each surface of a level gets a tag of its own, from
    /// which [`Simulation::tag`](super::Simulation::tag) finds the surface's.
    pub fn of_prop(prop: &Prop, tag: u64) -> Self {
        let own = GroundMaterial { grip: prop.grip, rolling_drag: prop.rolling_drag, magnet: prop.magnet, tag };
        let Solid::Mesh(level) = &prop.solid else { return own.into() };
        let material = |(surface, number): (&LevelSurface, u64)| GroundMaterial {
            grip: surface.grip.unwrap_or(own.grip),
            rolling_drag: surface.rolling_drag.unwrap_or(own.rolling_drag),
            magnet: surface.magnet.unwrap_or(own.magnet),
            tag: tag.wrapping_add(number << SURFACE_SHIFT),
        };
        let materials = level.surfaces().iter().zip(1..).map(material).collect();
        Self { materials, indices: level.surface_indices().clone() }
    }

    /// The material of the `triangle` with this index. A triangle that the map does not list has the first material.
    pub fn at(&self, triangle: usize) -> GroundMaterial {
        self.materials[self.indices.get(triangle).map_or(0, |&index| usize::from(index))]
    }

    /// This map, with a `change` made to every material.
    #[must_use]
    pub fn map(&self, change: impl Fn(GroundMaterial) -> GroundMaterial) -> Self {
        Self { materials: self.materials.iter().copied().map(change).collect(), indices: self.indices.clone() }
    }

    /// Whether there is only one material, so that a host need not find out which triangle was hit.
    pub fn is_uniform(&self) -> bool {
        self.materials.len() == 1
    }

    /// Whether any material is a magnet.
    pub fn has_magnet(&self) -> bool {
        self.materials.iter().any(|material| material.magnet)
    }
}
