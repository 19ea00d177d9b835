//! The stages that change a vehicle's velocities by forces. The formulas are in [`laws`](super::laws).

pub(crate) mod adhesion;
pub(super) mod central;
pub(crate) mod drivetrain;
mod flywheel;
pub(crate) mod gearbox;
pub(crate) mod hover;
pub(super) mod loose;
pub(crate) mod parking;
pub(super) mod passivity;
pub(super) mod steering;
pub(crate) mod wheels;
pub(super) mod wings;
