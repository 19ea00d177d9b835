//! Keeps a chase camera in front of walls, and under ceilings.

use glam::{Quat, Vec3};

use crate::vehicle::{Hit, Probe};

/// The arm starts this many metres over its target, whose own origin may be on the ground.
const PIVOT_HEIGHT: f32 = 0.5;
/// The camera keeps this many metres clear of a wall.
const CLEARANCE: f32 = 0.3;
/// A wall that the arm meets at a finer angle than this sine counts as if it were met at this one.
const FINEST_SINE: f32 = 0.3;
/// A post is not worth moving for if the view is clear this many metres to both sides of it.
const POST_ROOM: f32 = 0.5;

/// The line from a target to its camera. It shortens at once for a wall, and grows back gently.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct SpringArm {
    /// How many metres the arm is short of its full length.
    shortening: f32,
}

/// The fixed ground that a camera stays in front of.
pub(super) struct Walls<'a> {
    /// Finds the first ground that a ray meets.
    pub probe: &'a dyn Fn(&Probe) -> Option<Hit>,
    /// A bit for each collision layer that counts.
    pub layers: u32,
}

impl SpringArm {
    /// Brings an `eye` towards its `target` until no wall is between them. The camera's boom has this `rotation`. An
    /// `easing` share of the last frame's shortening is let go.
    pub fn keep_clear(&mut self, target: Vec3, eye: Vec3, rotation: Quat, easing: f32, walls: &Walls) -> Vec3 {
        let pivot = target + rotation * Vec3::Y * PIVOT_HEIGHT;
        let (direction, length) = (eye - pivot).normalize_and_length();
        let aside = rotation * Vec3::X * POST_ROOM;
        let is_blocked = |origin: Vec3| walls.overreach(origin, direction, length).is_some();
        let overreach = walls.overreach(pivot, direction, length);
        let needed = overreach.filter(|_| is_blocked(pivot - aside) || is_blocked(pivot + aside));
        self.shortening = (self.shortening * (1.0 - easing)).max(needed.unwrap_or(0.0)).min(length);
        eye - direction * self.shortening
    }
}

impl Walls<'_> {
    /// By how many metres an arm of this `length`, from an `origin` along a unit `direction`, is too long to be clear.
    fn overreach(&self, origin: Vec3, direction: Vec3, length: f32) -> Option<f32> {
        let can_cast = self.layers != 0 && length > 0.0 && origin.is_finite() && length.is_finite();
        if !can_cast {
            return None;
        }
        let ray = Probe::ray(origin, direction, length + CLEARANCE / FINEST_SINE, self.layers);
        let hit = (self.probe)(&Probe { skips_loose: true, ..ray })?;
        let stand_off = CLEARANCE / hit.normal.dot(direction).abs().max(FINEST_SINE);
        let overreach = length + stand_off - origin.distance(hit.point);
        (overreach > 0.0).then_some(overreach)
    }
}
