//! Vehicles in a real Rapier world, checked against closed forms at every tick rate.

mod adhesion;
mod air;
mod barriers;
mod collisions;
mod control;
mod drive;
mod grinding;
mod ground;
mod guest;
mod helm;
mod hover;
mod junctions;
mod landings;
mod level_surfaces;
mod levels;
mod loose;
mod magnet;
mod nearby;
mod obstacles;
mod own_bodies;
mod parking;
mod planets;
mod presets;
mod racing;
mod release;
mod restaging;
mod rig;
mod rivals;
mod springs;
mod strips;
mod tyres;
mod waves;
mod wheels;
mod zones;

use trackbound_conformance::roads;
