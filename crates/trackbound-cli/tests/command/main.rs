//! The `trackbound` command, run as a user runs it.

mod bad_input;
mod checks;
mod desk;
mod grinding;
mod runs;
mod trains;
