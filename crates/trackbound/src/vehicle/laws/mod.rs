//! The formulas that the stages are made of. They know nothing of a vehicle's state.
//!
//! The force laws are written once over [`Real`](crate::math::Real), so that SIMD lanes can run them too. All is per
//! unit of the vehicle's mass: a force is an acceleration, and an impulse is a change of speed.

pub(crate) mod axle;
pub(crate) mod engine;
pub(crate) mod row;
pub(crate) mod slide;
pub(crate) mod spring;
pub(crate) mod steering;
pub(super) mod tilt;
pub(crate) mod tyre;
