//! The force laws, written once over [`Real`](crate::math::Real) so that vector lanes can run them too.
//!
//! All is per unit of the vehicle's mass: a force is an acceleration, and an impulse is a change of speed.

pub(crate) mod engine;
pub(crate) mod slide;
pub(crate) mod spring;
pub(crate) mod steering;
pub(crate) mod tyre;
