//! Trackbound's C library.
//!
//! `api` declares the whole interface in safe Rust. The program in `generator` reads those declarations, and writes the header
//! and the C# library from them, so their comments are the users' docs. `boundary` has all that touches a caller's memory.

#[macro_use]
mod boundary;
mod api;
mod game;
mod keys;
mod tags;
#[cfg(feature = "testing")]
mod testing;
