//! The force laws, written once over [`Real`](crate::math::Real) so that vector lanes can run them too.
//!
//! All is per unit of the vehicle's mass: a force is an acceleration, and an impulse is a change of speed.

pub(super) mod engine;
pub(super) mod spring;
pub(super) mod tyre;
