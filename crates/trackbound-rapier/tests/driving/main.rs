//! Vehicles in a real Rapier world, checked against closed forms at every tick rate.

mod barriers;
mod collisions;
mod ground;
mod junctions;
mod magnet;
mod racing;
mod rig;
mod roads;
mod springs;
mod tyres;
mod zones;
