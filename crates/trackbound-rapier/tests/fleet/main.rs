//! The fleet: under the hosts' conformance scenes, beside the same vehicles in Rapier, and through its batch interface.

mod batch;
mod conformance;
mod controls;
mod episodes;
mod handling;
mod knocks;
mod likeness;
mod sameness;
mod twins;
mod yard;
