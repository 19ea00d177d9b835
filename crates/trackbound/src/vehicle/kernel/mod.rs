//! The force kernel: from the controls and the contacts to a change of velocity.
//!
//! It is written once, over numbers that may be SIMD lanes. A [`Vehicle`](super::Vehicle) runs it on plain numbers, with
//! four wheels side by side. A fleet runs it with many vehicles side by side. Each finds the ground in its own way before
//! that, and moves the body in its own way after it.
//!
//! All is per unit of the vehicle's mass: a force is an acceleration, and an impulse is a change of speed.

pub(crate) mod air;
pub(crate) mod barrier;
pub(crate) mod central;
pub(crate) mod drive;
mod dynamics;
pub(crate) mod helm;
mod motion;
pub(crate) mod solver;
pub(crate) mod steering;
pub(crate) mod thrusters;
pub(crate) mod wheel;

pub(crate) use dynamics::Dynamics;
pub(crate) use motion::LaneMotion;
