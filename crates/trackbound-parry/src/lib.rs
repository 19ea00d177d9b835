//! Hosts Trackbound's vehicles in any physics engine that can list the colliders in a box.
//!
//! Engines differ most in their queries: some cannot list triangles, and some cast a sphere a few centimetres out. So a
//! [`Bridge`] asks its [`Engine`] only what is near, and makes every query itself on [copies](Shape) of those shapes. A
//! vehicle then drives the same in every engine. This is the host behind the C interface.
//!
//! The modules [`shapes`] and [`queries`] have the parts that other hosts share.

mod bridge;
mod geometry;
pub mod queries;
mod shape;
pub mod shapes;

pub use bridge::{
    BodyDefinition, Bridge, BridgeSnapshot, Collider, Command, Contact, Dynamics, Engine, Mobility, OutOfOrder, Role,
};
pub use geometry::Geometry;
pub use parry3d;
pub use shape::Shape;
