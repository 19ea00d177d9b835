//! What a game tells a grinder, and what it is told back.

use glam::{DQuat, DVec3};

use crate::GRAVITY;
use crate::track::{Frame, TrackId};

/// A body and its player, at the start of a tick, in world space. On a rail, only the controls and the gravity count.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Rider {
    /// Of its feet, in metres.
    pub position: DVec3,
    /// In m/s.
    pub velocity: DVec3,
    /// Which way it looks, or zero. It decides the way along a rail that the rider drops straight onto.
    pub facing: DVec3,
    /// In m/s².
    pub gravity: DVec3,
    /// Whether it stands on ground of its own. It then catches only by the button, and not a rail that it walks across.
    pub grounded: bool,
    /// Whether the grind button is held. It is needed where catching is not automatic, and a press catches at once
    /// whatever is in reach.
    pub grind: bool,
    /// From −1 (brake) to 1 (faster, the way that it is going).
    pub push: f64,
    /// From −1 (left) to 1 (right): chooses a branch.
    pub steer: f64,
    /// −1 is left and 1 is right. Each press is one hop to a parallel rail.
    pub hop: i8,
    /// Each press is one jump off the rail.
    pub jump: bool,
}

impl Rider {
    /// With no facing and no input, under standard gravity.
    pub const fn new(position: DVec3, velocity: DVec3) -> Self {
        Self {
            position,
            velocity,
            facing: DVec3::ZERO,
            gravity: GRAVITY,
            grounded: false,
            grind: false,
            push: 0.0,
            steer: 0.0,
            hop: 0,
            jump: false,
        }
    }

    /// Sets the [facing](Self::facing).
    #[must_use]
    pub const fn with_facing(self, facing: DVec3) -> Self {
        Self { facing, ..self }
    }

    /// Against gravity.
    pub(super) fn vertical(&self) -> DVec3 {
        (-self.gravity).normalize_or(DVec3::Y)
    }

    /// Whether a grinder can make sense of it. Past these sizes a tick means nothing.
    pub(super) fn is_sound(&self) -> bool {
        let parts = [(self.position, 1e9), (self.velocity, 1e5), (self.facing, 1e9), (self.gravity, 1e5)];
        parts.iter().all(|(vector, most)| vector.length_squared() < most * most) && (self.push + self.steer).is_finite()
    }
}

/// Where a rider should be at the end of a tick, in world space.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Grind {
    /// For its feet, in metres. Just after a catch or a hop, this is still on its way to the rail.
    pub position: DVec3,
    /// In m/s. It leaves out that way onto the rail.
    pub velocity: DVec3,
    /// Along the rail, the way that it is going. Of unit length.
    pub tangent: DVec3,
    /// By the rail's [rule](crate::track::RiderUp). Of unit length.
    pub up: DVec3,
    /// Towards the middle of the rail's bend, of length 1/radius.
    pub curvature: DVec3,
    /// The rail.
    pub track: TrackId,
    /// Along it, in metres.
    pub distance: f64,
    /// How much of a hop is done, from 0 to 1, while its feet are in the air for one.
    pub hop: Option<f64>,
}

impl Grind {
    /// What turns a model's −Z to the tangent and its +Y to the up. It jumps at a corner, so ease your model towards it.
    pub fn rotation(&self) -> DQuat {
        let position = self.position;
        let forward = self.tangent;
        let up = self.up;
        Frame { position, forward, right: forward.cross(up), up }.rotation()
    }
}
