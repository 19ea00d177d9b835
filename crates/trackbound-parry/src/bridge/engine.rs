//! What a bridge asks of an engine.

use trackbound::glam::{Quat, Vec3};
use trackbound::host::{BodyId, Probe};

use crate::Shape;
use crate::queries::Meeting;

/// A physics engine that a game owns, as it is lent to a [`Bridge`](super::Bridge) for half a tick.
pub trait Engine {
    /// Adds to `found` every collider that may reach into an upright box, and that the body `asker` collides with. It does
    /// no harm to add others that are near. Sensors must be left out.
    ///
    /// The box reaches `half_size` each way from its `centre`.
    fn overlap(&self, asker: BodyId, centre: Vec3, half_size: Vec3, found: &mut Vec<Collider>);

    /// Casts a `probe` at one `collider`, whose shape is [opaque](Shape::opaque). By default it misses.
    fn cast(&self, _collider: u64, _probe: &Probe) -> Option<Meeting> {
        None
    }

    /// Whether two vehicles' bodies that are about to touch may bump. By default all may.
    fn can_bump(&self, _vehicles: [BodyId; 2]) -> bool {
        true
    }
}

/// How a body moves.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Mobility {
    /// The body does not move.
    #[default]
    Fixed,
    /// The body moves as it is told to, whatever is in the way.
    Kinematic,
    /// The body moves as it is pushed.
    Dynamic,
}

/// One of an engine's colliders, as it now is, in world space.
#[derive(Clone)]
pub struct Collider {
    /// A number that no other collider has.
    pub id: u64,
    /// The body that the collider is part of. The game's own have ids below
    /// [`FIRST_ID`](trackbound::host::BufferedHost::FIRST_ID).
    pub body: BodyId,
    /// The collider's shape. It is not needed on a body that a command added, whose shape the bridge has.
    pub shape: Option<Shape>,
    /// The position of the shape's origin, in metres.
    pub position: Vec3,
    /// The rotation from the shape's frame to the world's.
    pub rotation: Quat,
    /// A bit for each layer that the collider is in. A wheel stands on those of its `ground_layers`.
    pub layers: u32,
    /// The collider's coefficient of friction against other bodies. Tyres go by its shape's grip instead.
    pub friction: f32,
    /// How the collider's body moves.
    pub mobility: Mobility,
    /// The motion and the mass of the collider's body.
    pub dynamics: Dynamics,
}

/// The motion and the mass of a body, in world space.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Dynamics {
    /// The position of the centre of mass, in metres.
    pub centre: Vec3,
    /// The velocity of the centre of mass, in m/s.
    pub velocity: Vec3,
    /// The angular velocity, in rad/s.
    pub angular_velocity: Vec3,
    /// The mass of a dynamic body, in kg.
    pub mass: f32,
    /// The principal moments of inertia of a dynamic body, in kg·m². It cannot turn about an axis that has 0.
    pub inertia: Vec3,
    /// The rotation from the principal axes to the world's.
    pub inertia_rotation: Quat,
    /// Whether a dynamic body is held by a joint or a locked axis. Wheels then push it in full, whatever it weighs.
    pub is_constrained: bool,
}

impl Dynamics {
    /// The velocity of the body's surface at a `point`, in m/s.
    pub(super) fn velocity_at(&self, point: Vec3) -> Vec3 {
        self.velocity + self.angular_velocity.cross(point - self.centre)
    }
}

/// Something that an engine's step found pushing a vehicle.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Contact {
    /// The vehicle's body.
    pub body: BodyId,
    /// How the other body moves.
    pub other_mobility: Mobility,
    /// The way that the vehicle is pushed, as a unit vector in world space.
    pub normal: Vec3,
}
