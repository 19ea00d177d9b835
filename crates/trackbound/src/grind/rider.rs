//! What a game tells a grinder, and what it is told back.

use glam::{DQuat, DVec3, Quat};

use crate::GRAVITY;
use crate::track::{Frame, TrackId};

/// A body and its player, at the start of a tick, in world space. On a rail, only the controls and the gravity count.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Rider {
    /// The position of the rider's feet, in metres.
    pub position: DVec3,
    /// The rider's velocity, in m/s.
    pub velocity: DVec3,
    /// The direction in which the rider looks, or zero. It decides the way along a rail that the rider drops straight
    /// onto.
    pub facing: DVec3,
    /// The acceleration of gravity, in m/s².
    pub gravity: DVec3,
    /// Whether the rider stands on ground of its own. It then catches only by the button, and not a rail that it walks
    /// across.
    pub grounded: bool,
    /// Whether the grind button is held. It is needed where catching is not automatic, and a press catches at once
    /// whatever is in reach.
    pub grind: bool,
    /// The player's push along the rail, from −1 (brake) to 1 (faster, the way that the rider is going).
    pub push: f64,
    /// The steering that chooses a branch, from −1 (left) to 1 (right).
    pub steer: f64,
    /// The hop control: −1 is left and 1 is right. Each press is one hop to a parallel rail.
    pub hop: i8,
    /// Whether the jump button is held. Each press is one jump off the rail.
    pub jump: bool,
}

impl Rider {
    /// A rider with no facing and no input, under standard gravity.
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

    /// The unit vector against gravity.
    pub(super) fn vertical(&self) -> DVec3 {
        (-self.gravity).normalize_or(DVec3::Y)
    }

    /// Whether a grinder can make sense of the rider. Past these sizes a tick means nothing.
    pub(super) fn is_sound(&self) -> bool {
        let parts = [(self.position, 1e9), (self.velocity, 1e5), (self.facing, 1e9), (self.gravity, 1e5)];
        parts.iter().all(|(vector, most)| vector.length_squared() < most * most) && (self.push + self.steer).is_finite()
    }
}

/// Where a rider should be at the end of a tick, in world space.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Grind {
    /// The position for the rider's feet, in metres. Just after a catch or a hop, this is still on its way to the rail.
    pub position: DVec3,
    /// The rider's velocity, in m/s. It leaves out the move onto the rail after a catch or a hop.
    pub velocity: DVec3,
    /// The unit vector along the rail, the way that the rider is going.
    pub tangent: DVec3,
    /// The rider's unit up vector, by the rail's [rule](crate::track::RiderUp).
    pub up: DVec3,
    /// The rail's curvature: a vector towards the middle of its bend, of length 1/radius, in 1/m.
    pub curvature: DVec3,
    /// The rail that the rider is on.
    pub track: TrackId,
    /// The distance along the rail, in metres.
    pub distance: f64,
    /// How much of a hop is done, from 0 to 1, while the rider's feet are in the air for one.
    pub hop: Option<f64>,
}

impl Grind {
    /// The seconds in which a character turns most of the way to face along a rail, by default.
    pub const TURNING_TIME: f32 = 0.06;

    /// A rider's `rotation` after `dt` more seconds of turning to face along the rail. It turns most of the way in so many
    /// `seconds`.
    pub fn turn(&self, rotation: Quat, seconds: f32, dt: f32) -> Quat {
        let share = crate::math::decayed_share(dt / seconds.max(f32::EPSILON));
        rotation.slerp(self.rotation().as_quat(), share).normalize()
    }

    /// The rotation that turns a model's −Z to the tangent and its +Y to the up. It jumps at a corner, so ease your
    /// model towards it.
    pub fn rotation(&self) -> DQuat {
        let position = self.position;
        let forward = self.tangent;
        let up = self.up;
        Frame { position, forward, right: forward.cross(up), up }.rotation()
    }
}
