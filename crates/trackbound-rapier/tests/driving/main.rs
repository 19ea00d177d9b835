//! Vehicles in a real Rapier world, checked against closed forms at every tick rate.

mod air;
mod barriers;
mod collisions;
mod control;
mod drive;
mod ground;
mod junctions;
mod magnet;
mod parking;
mod presets;
mod racing;
mod rig;
mod roads;
mod springs;
mod tyres;
mod wheels;
mod zones;
