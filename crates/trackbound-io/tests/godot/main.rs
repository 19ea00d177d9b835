//! Godot's scenes and curves, against what the real engine makes of them.

mod agreement;
mod answers;
mod engine;
mod linking;
mod refusals;
