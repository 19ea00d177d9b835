//! Vectors, bodies and ids

use serde_json::Value;
use trackbound::{glam, track, vehicle};

use crate::boundary::*;

/// A point or a direction.
#[apply(flat)]
pub struct Vec3 {
    /// The part to the right.
    pub x: f32,
    /// The part upwards.
    pub y: f32,
    /// The part backwards.
    pub z: f32,
}

/// An angular velocity: the axis of a right-handed turn, times its rate in rad/s.
pub type Spin = Vec3;
/// A size along each axis, which has no direction.
pub type Extent = Vec3;

/// A rotation, as a unit quaternion. One that is all zero counts as no rotation.
#[apply(flat)]
pub struct Quat {
    /// The first part of the vector.
    pub x: f32,
    /// The second part of the vector.
    pub y: f32,
    /// The third part of the vector.
    pub z: f32,
    /// The scalar.
    pub w: f32,
}

/// Names a track: its place among those of its scene, from 0. Where there may be no track, that is -1.
pub type TrackId = i32;
/// Names a vehicle: its place in the order of adding, from 0. No later one has the id of one that was removed.
pub type VehicleId = i32;
/// Names a train, as for a vehicle.
pub type TrainId = i32;
/// Names a prop, as for a vehicle.
pub type PropId = i32;
/// Names a body in a game's own engine. The simulation's have the highest bit set, and the game's own must not.
pub type BodyId = u64;

/// The id that stands for no thing.
pub const NONE: i32 = -1;

/// Where something is, and how it is turned.
#[apply(flat)]
pub struct Pose {
    /// The position, in metres.
    pub position: Vec3,
    /// The rotation from the thing's own frame to the world's.
    pub rotation: Quat,
}

/// The pose and the velocities of a rigid body, in world space.
#[apply(flat)]
pub struct Body {
    /// The position, in metres. A vehicle's is that of its centre of mass.
    pub position: Vec3,
    /// The rotation from the body's own frame to the world's.
    pub rotation: Quat,
    /// The velocity, in m/s.
    pub velocity: Vec3,
    /// The angular velocity, in rad/s.
    pub angular_velocity: Spin,
}

/// A place in a track's own terms.
#[apply(flat)]
pub struct Place {
    /// The distance along the track, in metres.
    pub distance: f64,
    /// The distance to the right of the centre line, over the surface, in metres.
    pub offset: f64,
    /// The height above the surface, in metres.
    pub height: f64,
}

/// The force that a rider feels, in g.
#[apply(flat)]
pub struct GForce {
    /// The vertical force: 1 at rest on the flat, and -1 at rest upside down.
    pub vertical: f32,
    /// The lateral force, which is positive in a turn to the right.
    pub lateral: f32,
    /// The longitudinal force, which is positive when the vehicle speeds up.
    pub longitudinal: f32,
}

impl Vec3 {
    pub fn get(self) -> glam::Vec3 {
        glam::vec3(self.x, self.y, self.z)
    }

    pub fn wide(self) -> glam::DVec3 {
        self.get().as_dvec3()
    }
}

impl From<[f32; 3]> for Vec3 {
    fn from([x, y, z]: [f32; 3]) -> Self {
        Self { x, y, z }
    }
}

impl From<glam::Vec3> for Vec3 {
    fn from(vector: glam::Vec3) -> Self {
        vector.to_array().into()
    }
}

impl From<glam::DVec3> for Vec3 {
    fn from(vector: glam::DVec3) -> Self {
        vector.as_vec3().into()
    }
}

impl FromJson for Vec3 {
    fn from_json(json: &Value) -> Self {
        [0, 1, 2].map(|axis| f32::from_json(&json[axis])).into()
    }
}

impl Quat {
    /// The rotation, at unit length. One that is near enough to that keeps its bits.
    pub fn get(self) -> glam::Quat {
        let parts = glam::vec4(self.x, self.y, self.z, self.w);
        glam::Quat::from_vec4(if parts.is_normalized() { parts } else { parts.normalize_or(glam::Vec4::W) })
    }
}

impl From<glam::Quat> for Quat {
    fn from(rotation: glam::Quat) -> Self {
        let [x, y, z, w] = rotation.to_array();
        Self { x, y, z, w }
    }
}

impl From<(glam::Vec3, glam::Quat)> for Pose {
    fn from((position, rotation): (glam::Vec3, glam::Quat)) -> Self {
        Self { position: position.into(), rotation: rotation.into() }
    }
}

impl Body {
    /// The body, unless it is too far or too fast for any world.
    pub fn get(&self) -> Outcome<vehicle::Body> {
        let body = vehicle::Body {
            position: self.position.get(),
            rotation: self.rotation.get(),
            velocity: self.velocity.get(),
            angular_velocity: self.angular_velocity.get(),
        };
        if body.is_sound() {
            Ok(body)
        } else {
            Err(Failure::invalid("this is not finite, or is far too distant or too fast").within("body"))
        }
    }
}

impl From<vehicle::Body> for Body {
    fn from(body: vehicle::Body) -> Self {
        Self {
            position: body.position.into(),
            rotation: body.rotation.into(),
            velocity: body.velocity.into(),
            angular_velocity: body.angular_velocity.into(),
        }
    }
}

impl Place {
    pub fn get(self) -> track::Place {
        track::Place::new(self.distance, self.offset, self.height)
    }
}

impl From<track::Place> for Place {
    fn from(place: track::Place) -> Self {
        Self { distance: place.distance, offset: place.offset, height: place.height }
    }
}

impl<R: Into<f64>> From<trackbound::GForce<R>> for GForce {
    fn from(force: trackbound::GForce<R>) -> Self {
        let [vertical, lateral, longitudinal] =
            [force.vertical, force.lateral, force.longitudinal].map(|part| part.into() as f32);
        Self { vertical, lateral, longitudinal }
    }
}
