//! What every front end needs to show a simulation and to let somebody play it, with no renderer.
//!
//! | For | See |
//! |---|---|
//! | A camera behind a vehicle, through loops and upside down | [`ChaseCamera`] |
//! | A camera on board | [`view_from_vehicle`] and [`view_from_seat`] |
//! | The pose and the look of all that moves | [`visit_parts`] and [`Part::drawings`] |
//! | Tracks and props, with their materials | [`track_drawings`] and [`prop_drawings`] |
//! | Something to draw before you have models of your own | [`hull_mesh`], [`wheel_mesh`], [`jet_mesh`] and [`train_car_mesh`] |
//! | A level, in the colours of its surfaces | [`level_meshes`] |
//! | Boost arrows, magnet lights, supports and stations | [`track_markings`] |
//! | Keys that steer as smoothly as a stick | [`KeyRamps`] |
//!
//! Nothing here affects the physics, so none of it needs to be the same on every machine.

mod camera;
mod colour;
mod drawing;
mod keys;
mod land;
mod level_mesh;
mod markings;
mod material;
mod mesh;
mod parts;
mod riders;
mod scenery;
mod spring_arm;
mod supports;
mod train_mesh;
mod vehicle_mesh;

pub use camera::{
    CameraTarget, ChaseCamera, ChaseSettings, eye_in_train, eye_on_vehicle, view_from_seat, view_from_vehicle,
};
pub use colour::Colour;
pub use drawing::{Drawing, prop_drawings, track_drawings};
pub use keys::KeyRamps;
pub use land::{land_height, track_bounds};
pub use level_mesh::level_meshes;
pub use markings::track_markings;
pub use material::{Material, Texture};
pub use mesh::{FlatMesh, Look};
pub use parts::{Part, lag_of, visit_parts};
pub use supports::{Support, support_mesh, supports};
pub use train_mesh::{train_car_mesh, train_car_mesh_for};
pub use vehicle_mesh::{hull_mesh, jet_mesh, jet_stretch, wheel_mesh};
