//! The `trackbound` command, run as a user runs it.

mod bad_input;
mod desk;
mod grinding;
mod runs;
mod trains;
