//! What a bridge tells an engine to do.

use std::sync::Arc;

use trackbound::glam::Vec3;
use trackbound::host::BodyId;
use trackbound::scene::{Movement, Prop};
use trackbound::track::Mesh;
use trackbound::vehicle::{Body, Settings};

use super::Mobility;
use crate::Geometry;

/// The coefficient of friction between a prop or a track and other bodies.
const FRICTION: f32 = 0.5;

/// Something that an engine must do. Commands must be obeyed in order.
#[derive(Clone, Debug, PartialEq)]
pub enum Command {
    /// Make a body, with this pose and these velocities. A vehicle begins by meeting scenery, and no track.
    Add(BodyId, Arc<BodyDefinition>, Body),
    /// Give a body new shapes and a new mass, and leave it moving as it is.
    Reshape(BodyId, Arc<BodyDefinition>),
    /// Take a body away.
    Remove(BodyId),
    /// Put a body at this pose.
    Place(BodyId, Body),
    /// Give a body these velocities.
    Move(BodyId, Body),
    /// Change what a vehicle's hull collides with. It always collides with the bodies that move.
    Filter {
        /// The vehicle's body.
        body: BodyId,
        /// Whether the hull collides with the tracks' meshes.
        meets_tracks: bool,
        /// Whether the hull collides with all other fixed colliders.
        meets_scenery: bool,
    },
    /// Apply a force to a dynamic body for the next step, and wake it.
    Push {
        /// The body that is pushed.
        body: BodyId,
        /// The point at which the force acts, in world space.
        point: Vec3,
        /// The force, in newtons.
        force: Vec3,
    },
}

/// What one of a simulation's bodies is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// A vehicle or a trailer. It must have no gravity, damping, gyroscopic torque or limit on its speed, and must not sleep.
    Vehicle,
    /// A prop.
    Prop,
    /// A track's mesh, for loose bodies and wrecks to land on.
    Track,
}

/// All that an engine needs to make one of a simulation's bodies. The origin of a vehicle is its centre of mass.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct BodyDefinition {
    /// What the body is for.
    pub role: Role,
    /// How the body moves.
    pub mobility: Mobility,
    /// The body's shape. A vehicle's is its hull, which must not collide with another vehicle's, since the simulation
    /// bumps vehicles itself.
    pub geometry: Geometry,
    /// Where the shape is from the body's origin, in metres.
    pub offset: Vec3,
    /// The shape's coefficient of friction.
    pub friction: f32,
    /// The mass of a dynamic body, in kg.
    pub mass: f32,
    /// A vehicle's moments of inertia about its own axes, in kg·m². A prop's are those of its shape.
    pub inertia: Vec3,
    /// Where a vehicle's centre of mass is from the origin of its model, in metres.
    pub centre_of_mass: Vec3,
}

impl BodyDefinition {
    pub(super) fn of_track(mesh: Mesh) -> Self {
        Self {
            role: Role::Track,
            mobility: Mobility::Fixed,
            geometry: Geometry::Mesh(mesh),
            offset: Vec3::ZERO,
            friction: FRICTION,
            mass: 0.0,
            inertia: Vec3::ZERO,
            centre_of_mass: Vec3::ZERO,
        }
    }

    pub(super) fn of_prop(prop: &Prop) -> Self {
        let (mobility, mass) = match prop.movement {
            Movement::Free { mass } => (Mobility::Dynamic, mass),
            Movement::Platform { .. } => (Mobility::Kinematic, 0.0),
            _ => (Mobility::Fixed, 0.0),
        };
        let geometry = Geometry::of_solid(&prop.solid);
        Self { role: Role::Prop, mobility, geometry, mass, ..Self::of_track(Mesh::default()) }
    }

    pub(super) fn of_vehicle(settings: &Settings) -> Self {
        let (geometry, offset) = Geometry::of_hull(settings);
        Self {
            role: Role::Vehicle,
            mobility: Mobility::Dynamic,
            geometry,
            offset,
            friction: settings.hull.friction,
            mass: settings.mass,
            inertia: settings.inertia(),
            centre_of_mass: settings.centre_of_mass,
        }
    }
}
