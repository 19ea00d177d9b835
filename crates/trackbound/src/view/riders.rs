//! The default meshes of the vehicles that show their riders: karts and bikes.
//!
//! Each is drawn in a cube of side 1, which is then fitted to the hull. The numbers are the drawings' coordinates.

use glam::vec3;

use super::colour::{DARK, TRIM};
use super::mesh::rib;
use super::vehicle_mesh::{GLASS, HEADLIGHT, TAIL_LIGHT, TROUSERS};
use super::{Colour, Look};

/// Draws a kart with side pods, an engine behind the seat, and a driver in a helmet.
pub(super) fn draw_kart(Look { painted, glowing }: &mut Look, colour: Colour) {
    painted.block([0.0, -0.55, 0.0], [0.6, 0.12, 0.95], Colour::hex(DARK));
    painted.body(
        0.0,
        &[rib(-0.56, 0.26, -0.6, -0.4, 0.8), rib(-0.3, 0.2, -0.6, 0.05, 0.7), rib(-0.14, 0.14, -0.6, 0.4, 0.6)],
        colour,
    );
    painted.block([0.0, -0.05, 0.4], [0.36, 0.8, 0.18], Colour::hex(DARK));
    painted.body(
        0.0,
        &[rib(0.02, 0.13, -0.5, 0.5, 0.9), rib(0.2, 0.17, -0.5, 1.0, 0.9), rib(0.28, 0.15, -0.5, 0.9, 0.9)],
        Colour::hex(TROUSERS),
    );
    painted.body(
        0.0,
        &[rib(0.07, 0.07, 1.15, 1.5, 0.7), rib(0.16, 0.11, 1.0, 1.75, 0.6), rib(0.26, 0.08, 1.1, 1.6, 0.6)],
        colour,
    );
    painted.block([0.0, 1.38, 0.08], [0.15, 0.2, 0.05], Colour::hex(GLASS));
    for side in [-1.0, 1.0] {
        painted.block([0.38 * side, -0.35, 0.0], [0.2, 0.4, 0.36], Colour::hex(TRIM));
        glowing.block([0.1 * side, 0.0, 0.5], [0.08, 0.2, 0.02], Colour::glowing(TAIL_LIGHT));
    }
}

/// Draws a motorbike with a fairing, and a rider who is tucked in behind its screen.
pub(super) fn draw_bike(Look { painted, glowing }: &mut Look, colour: Colour) {
    let fairing = [
        rib(-0.5, 0.12, -0.02, 0.1, 0.6),
        rib(-0.22, 0.42, -0.45, 0.22, 0.6),
        rib(0.08, 0.32, -0.45, 0.08, 0.7),
        rib(0.2, 0.24, -0.08, 0.05, 0.8),
        rib(0.5, 0.1, 0.1, 0.2, 0.7),
    ];
    painted.body(0.0, &fairing, colour);
    painted.body(0.0, &[rib(-0.4, 0.1, 0.1, 0.14, 0.6), rib(-0.26, 0.22, 0.15, 0.36, 0.5)], Colour::hex(GLASS));
    painted.block([0.0, -0.4, 0.22], [0.5, 0.07, 0.3], Colour::hex(DARK));
    let torso = [rib(-0.12, 0.34, 0.24, 0.46, 0.7), rib(0.08, 0.32, 0.08, 0.42, 0.7), rib(0.22, 0.28, 0.04, 0.24, 0.7)];
    painted.body(0.0, &torso, Colour::hex(TROUSERS));
    let helmet =
        [rib(-0.25, 0.12, 0.42, 0.56, 0.7), rib(-0.18, 0.22, 0.37, 0.63, 0.6), rib(-0.1, 0.14, 0.42, 0.58, 0.6)];
    painted.body(0.0, &helmet, Colour::hex(TRIM));
    for side in [-1.0, 1.0] {
        let knee = vec3(0.42 * side, -0.05, -0.02);
        painted.rod::<6>([(vec3(0.25 * side, 0.14, 0.17), 0.07), (knee, 0.06)], Colour::hex(TROUSERS));
        painted.rod::<6>([(knee, 0.06), (vec3(0.38 * side, -0.32, 0.15), 0.04)], Colour::hex(TROUSERS));
    }
    glowing.block([0.0, 0.15, 0.5], [0.18, 0.05, 0.01], Colour::glowing(TAIL_LIGHT));
    glowing.block([0.0, 0.04, -0.5], [0.2, 0.06, 0.01], Colour::glowing(HEADLIGHT));
}
