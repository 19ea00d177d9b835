//! The default mesh of a coaster train's car. The numbers are the drawing's coordinates.

use glam::{Affine3A, vec3};

use super::colour::{DARK, TRIM};
use super::mesh::rib;
use super::{Colour, FlatMesh, Look};
use crate::coaster::TrainSettings;

/// One car of a train with these `settings`, in a `colour`. The car whose `index` is 0 is the front one, and has a nose.
/// Draw it at the [car's pose](crate::coaster::Train::poses).
pub fn train_car_mesh(settings: &TrainSettings, index: usize, colour: Colour) -> Look {
    let length = (0.9 * settings.car_spacing as f32).clamp(1.2, 4.0);
    let mut car = FlatMesh::placed(Affine3A::from_scale(vec3(1.0, 1.0, length)));
    car.body(
        0.0,
        &[rib(-0.5, 0.62, 0.15, 0.7, 0.85), rib(-0.3, 0.72, 0.12, 0.6, 0.9), rib(0.5, 0.72, 0.12, 0.6, 0.9)],
        colour,
    );
    if index == 0 {
        car.body(0.0, &[rib(-0.95, 0.2, 0.2, 0.3, 0.6), rib(-0.5, 0.62, 0.15, 0.78, 0.7)], Colour::hex(TRIM));
    }
    for (side, row) in [-1.0, 1.0].into_iter().flat_map(|side| [(side, -0.05), (side, 0.42)]) {
        car.block([0.32 * side, 0.85, row], [0.5, 0.6, 0.08], Colour::hex(DARK));
        car.block([0.32 * side, 1.22, row], [0.24, 0.16, 0.07], Colour::hex(TRIM));
        car.block([0.66 * side, 0.0, row - 0.18], [0.16, 0.34, 0.16], Colour::hex(DARK));
    }
    Look { painted: car, ..Look::default() }
}
