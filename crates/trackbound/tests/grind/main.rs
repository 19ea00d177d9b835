//! Grinding with no physics engine, checked against closed forms.

mod catching;
mod control;
mod direction;
mod leaving;
mod park;
mod riding;
mod saving;
#[allow(dead_code)]
#[path = "../track/shapes.rs"]
mod shapes;
