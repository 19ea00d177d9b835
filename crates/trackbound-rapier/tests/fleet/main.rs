//! The fleet: under the hosts' conformance scenes, beside the same vehicles in Rapier, and through its batch interface.

mod batch;
mod conformance;
mod likeness;
mod sameness;
mod yard;
