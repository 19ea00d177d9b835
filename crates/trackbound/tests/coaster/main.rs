//! Trains, checked against closed forms at every tick rate.

mod blocks;
mod comfort;
mod design;
mod machinery;
mod motion;
mod seats;
mod yard;
