//! The default meshes of vehicles and trailers.
//!
//! Each body is drawn in a cube of side 1, which is then fitted to the hull. The numbers are the drawings' coordinates.

use glam::{Affine3A, Quat, Vec3, vec3};

use super::colour::{DARK, TRIM};
use super::mesh::rib;
use super::riders::{draw_bike, draw_kart};
use super::{Colour, FlatMesh, Look};
use crate::vehicle::Settings;

pub(super) const GLASS: u32 = 0x14283c;
pub(super) const TAIL_LIGHT: u32 = 0xff2a1a;
pub(super) const HEADLIGHT: u32 = 0xfff4d6;
const JET: u32 = 0x59d8ff;
const EXHAUST: u32 = 0xff9a3d;
const DECK: u32 = 0xf0c040;
pub(super) const TROUSERS: u32 = 0x2b3a5c;
const SKIN: u32 = 0xd9a37a;
const TYRE: u32 = 0x17181b;
const RIM: u32 = 0x4b5059;

/// A hull on wheels that is shorter than this is drawn as a board, in metres.
const LONGEST_BOARD: f32 = 1.5;
/// A hull on wheels that is taller than this is drawn as a lorry, in metres.
const TALLEST_CAR: f32 = 1.2;

/// A body for a vehicle with these `settings`, in a `colour`: a car, a kart, a bike, a lorry, a tractor, a trailer, a
/// hovercraft or a board, with any wings. Draw it at the [hull's pose](crate::sim::Racer::hull_pose).
pub fn hull_mesh(settings: &Settings, colour: Colour) -> Look {
    let shape = settings.hull_shape();
    let size = shape.size();
    let centre = shape.centre + settings.centre_of_mass;
    let placement = Affine3A::from_scale_rotation_translation(size, Quat::IDENTITY, centre);
    let mut look = Look { painted: FlatMesh::placed(placement), glowing: FlatMesh::placed(placement) };
    if settings.wheels.is_empty() {
        draw_hovercraft(&mut look, colour);
    } else if settings.engine.power == 0.0 && settings.gears.ratios.is_empty() && settings.boost_force == 0.0 {
        draw_trailer(&mut look, colour);
    } else if settings.wheels.len() > 1 && settings.wheels.iter().all(|wheel| wheel.position.x == 0.0) {
        draw_bike(&mut look, colour);
    } else if settings.drift.hop > 0.0 {
        draw_kart(&mut look, colour);
    } else if size.z < LONGEST_BOARD {
        draw_board(&mut look, colour);
    } else if size.y > TALLEST_CAR && !settings.trailers.is_empty() {
        draw_tractor(&mut look, colour);
    } else if size.y > TALLEST_CAR {
        draw_lorry(&mut look, colour);
    } else {
        draw_car(&mut look, colour);
    }
    if settings.wings.area > 0.0 {
        draw_wings(&mut look.painted);
    }
    look
}

/// A wheel of a `radius` in metres, whose axle is X. Draw it at a [wheel's pose](crate::sim::Racer::wheel_poses).
pub fn wheel_mesh(radius: f32) -> Look {
    let mut painted = FlatMesh::placed(Affine3A::from_scale(Vec3::splat(radius)));
    painted.rod::<18>([(Vec3::X * -0.4, 1.0), (Vec3::X * 0.4, 1.0)], Colour::hex(TYRE));
    painted.rod::<12>([(Vec3::X * -0.42, 0.6), (Vec3::X * 0.42, 0.6)], Colour::hex(RIM));
    painted.block([0.0; 3], [0.88, 1.15, 0.2], Colour::hex(TRIM));
    painted.block([0.0; 3], [0.88, 0.2, 1.15], Colour::hex(TRIM));
    Look { painted, ..Look::default() }
}

/// The jet under one thruster of a hovercraft with these `settings`, as it is while hovering at rest. It points down
/// from the origin, and should be drawn unlit and half transparent.
pub fn jet_mesh(settings: &Settings) -> FlatMesh {
    let radius = 0.12 * settings.hull_shape().size().x;
    let tip = Vec3::NEG_Y * 0.6 * settings.hover.height;
    let mut jet = FlatMesh::default();
    jet.rod::<8>([(Vec3::ZERO, radius), (tip, 0.0)], Colour::glowing(JET));
    jet
}

/// Draws a wing on each side.
fn draw_wings(painted: &mut FlatMesh) {
    for side in [-1.0, 1.0] {
        let chord = |x: f32, front: f32, back: f32| {
            [vec3(side * x, 0.2, front), vec3(side * x, 0.32, front + 0.05), vec3(side * x, 0.2, back)]
        };
        painted.loft(&[chord(0.3, -0.2, 0.15), chord(1.7, 0.0, 0.16)], Colour::hex(TRIM));
    }
}

/// Draws a sports car, with a cabin and a rear wing.
fn draw_car(Look { painted, glowing }: &mut Look, colour: Colour) {
    let body = [
        rib(-0.5, 0.22, -0.42, -0.15, 0.7),
        rib(-0.36, 0.33, -0.5, 0.12, 0.7),
        rib(-0.22, 0.36, -0.5, 0.26, 0.75),
        rib(-0.12, 0.47, -0.5, 0.3, 0.7),
        rib(0.2, 0.47, -0.5, 0.36, 0.7),
        rib(0.28, 0.36, -0.5, 0.4, 0.8),
        rib(0.5, 0.34, -0.25, 0.36, 0.85),
    ];
    painted.body(0.0, &body, colour);
    let cabin = [
        rib(-0.22, 0.24, 0.2, 0.26, 0.8),
        rib(-0.04, 0.3, 0.2, 0.92, 0.65),
        rib(0.14, 0.3, 0.2, 0.95, 0.65),
        rib(0.36, 0.24, 0.3, 0.4, 0.8),
    ];
    painted.body(0.0, &cabin, Colour::hex(GLASS));
    painted.block([0.0, 0.96, 0.05], [0.38, 0.05, 0.17], colour);
    painted.block([0.0, -0.45, -0.47], [0.9, 0.06, 0.08], Colour::hex(DARK));
    painted.block([0.0, -0.3, 0.48], [0.6, 0.26, 0.06], Colour::hex(DARK));
    painted.block([0.0, 0.88, 0.47], [0.92, 0.05, 0.09], Colour::hex(TRIM));
    for side in [-1.0, 1.0] {
        painted.block([0.2 * side, 0.62, 0.46], [0.025, 0.5, 0.04], Colour::hex(DARK));
        painted.block([0.46 * side, 0.88, 0.47], [0.02, 0.26, 0.11], colour);
        glowing.block([0.19 * side, 0.16, 0.5], [0.2, 0.1, 0.01], Colour::glowing(TAIL_LIGHT));
        glowing.block([0.12 * side, -0.24, -0.5], [0.12, 0.08, 0.01], Colour::glowing(HEADLIGHT));
    }
}

/// Draws a lorry, with a cab and a box behind it.
fn draw_lorry(Look { painted, glowing }: &mut Look, colour: Colour) {
    painted.body(
        0.0,
        &[rib(-0.5, 0.44, -0.45, 0.2, 0.9), rib(-0.45, 0.47, -0.15, 0.75, 0.85), rib(-0.22, 0.47, -0.15, 0.8, 0.85)],
        colour,
    );
    painted.block([0.0, 0.45, -0.4], [0.92, 0.3, 0.17], Colour::hex(GLASS));
    painted.block([0.0, 0.42, 0.15], [0.98, 0.9, 0.7], Colour::hex(TRIM));
    painted.block([0.0, 0.3, 0.15], [0.99, 0.2, 0.705], colour);
    painted.block([0.0, -0.25, 0.0], [0.6, 0.45, 0.98], Colour::hex(DARK));
    for x in [-0.36, 0.36] {
        glowing.block([x, 0.04, 0.5], [0.16, 0.07, 0.01], Colour::glowing(TAIL_LIGHT));
    }
}

/// Draws a tall cab on a low chassis, which leaves room for a semi-trailer.
fn draw_tractor(Look { painted, glowing }: &mut Look, colour: Colour) {
    let cab = [rib(-0.5, 0.46, -0.45, 0.5, 0.9), rib(-0.44, 0.48, -0.1, 1.25, 0.85), rib(-0.12, 0.48, -0.1, 1.5, 0.85)];
    painted.body(0.0, &cab, colour);
    painted.block([0.0, 0.72, -0.39], [0.9, 0.42, 0.2], Colour::hex(GLASS));
    painted.block([0.0, -0.3, 0.0], [0.55, 0.35, 0.98], Colour::hex(DARK));
    for side in [-1.0, 1.0] {
        painted.block([0.38 * side, -0.3, 0.02], [0.2, 0.3, 0.26], Colour::hex(TRIM));
        glowing.block([0.32 * side, -0.25, -0.5], [0.16, 0.1, 0.01], Colour::glowing(HEADLIGHT));
    }
}

/// Draws a box on a chassis.
fn draw_trailer(Look { painted, glowing }: &mut Look, colour: Colour) {
    painted.block([0.0; 3], [0.98, 1.0, 1.0], Colour::hex(TRIM));
    painted.block([0.0, -0.15, 0.0], [0.99, 0.25, 1.002], colour);
    painted.block([0.0, -0.58, 0.2], [0.6, 0.16, 0.6], Colour::hex(DARK));
    for x in [-0.36, 0.36] {
        glowing.block([x, -0.42, 0.5], [0.16, 0.05, 0.005], Colour::glowing(TAIL_LIGHT));
    }
}

/// Draws a hovercraft, with a pod and a fin on each side.
fn draw_hovercraft(Look { painted, glowing }: &mut Look, colour: Colour) {
    let body = [
        rib(-0.56, 0.03, -0.3, -0.2, 0.5),
        rib(-0.2, 0.2, -0.5, 0.25, 0.5),
        rib(0.25, 0.27, -0.5, 0.45, 0.5),
        rib(0.46, 0.2, -0.3, 0.3, 0.6),
    ];
    painted.body(0.0, &body, colour);
    painted.body(
        0.0,
        &[rib(-0.24, 0.05, 0.1, 0.2, 0.5), rib(0.0, 0.13, 0.2, 0.75, 0.5), rib(0.3, 0.08, 0.3, 0.46, 0.5)],
        Colour::hex(GLASS),
    );
    painted.block([0.0, -0.25, 0.22], [0.8, 0.12, 0.3], Colour::hex(DARK));
    painted.block([0.0, -0.35, -0.3], [0.8, 0.07, 0.07], Colour::hex(DARK));
    for side in [-1.0, 1.0] {
        let pod = [
            rib(-0.48, 0.02, -0.45, -0.35, 0.5),
            rib(-0.3, 0.07, -0.5, -0.1, 0.5),
            rib(0.3, 0.11, -0.5, 0.25, 0.6),
            rib(0.5, 0.1, -0.42, 0.15, 0.7),
        ];
        painted.body(0.42 * side, &pod, Colour::hex(TRIM));
        painted.face(
            &[
                vec3(0.42 * side, 0.15, 0.15),
                vec3(0.5 * side, 1.2, 0.46),
                vec3(0.5 * side, 1.2, 0.54),
                vec3(0.42 * side, 0.1, 0.48),
            ],
            colour,
        );
        glowing.block([0.42 * side, -0.14, 0.5], [0.13, 0.34, 0.012], Colour::glowing(JET));
    }
    glowing.block([0.0, 0.0, 0.46], [0.24, 0.26, 0.012], Colour::glowing(EXHAUST));
}

/// Draws a deck, and a rider who crouches side on. The rider is in metres, whatever the deck's size.
fn draw_board(Look { painted, .. }: &mut Look, colour: Colour) {
    let deck = [(-0.56, 0.25, -0.3), (-0.42, 0.45, -0.48), (0.42, 0.45, -0.48), (0.56, 0.25, -0.3)];
    painted.body(0.0, &deck.map(|(z, half, y)| rib(z, half, y, y + 0.07, 0.95)), Colour::hex(DECK));
    painted.placement = Affine3A::from_translation(painted.placement.transform_point3(Vec3::Y * -0.42));
    let hips = vec3(-0.1, 0.72, 0.0);
    let neck = vec3(0.04, 1.22, -0.04);
    for end in [-1.0, 1.0] {
        let knee = vec3(0.13, 0.42, 0.2 * end);
        let elbow = neck + vec3(0.02, -0.22, 0.36 * end);
        painted.block([0.02, 0.04, 0.25 * end], [0.26, 0.08, 0.1], Colour::hex(TRIM));
        painted.rod::<6>([(vec3(-0.03, 0.06, 0.25 * end), 0.05), (knee, 0.065)], Colour::hex(TROUSERS));
        painted.rod::<6>([(knee, 0.065), (hips + Vec3::Z * 0.07 * end, 0.09)], Colour::hex(TROUSERS));
        painted.rod::<6>([(neck + vec3(0.0, -0.06, 0.12 * end), 0.055), (elbow, 0.045)], colour);
        painted.rod::<6>([(elbow, 0.04), (elbow + vec3(0.14, -0.06, 0.22 * end), 0.035)], Colour::hex(SKIN));
    }
    painted.rod::<6>([(hips, 0.14), (neck, 0.17)], colour);
    painted.rod::<8>([(neck + Vec3::Y * 0.03, 0.08), (neck + Vec3::Y * 0.18, 0.11)], Colour::hex(SKIN));
    painted.rod::<8>([(neck + Vec3::Y * 0.18, 0.125), (neck + Vec3::Y * 0.3, 0.07)], Colour::hex(DARK));
}

/// What a [jet](jet_mesh)'s length is scaled by, when its thruster pushes with this `force` in newtons.
pub fn jet_stretch(settings: &Settings, force: f32) -> f32 {
    /// A jet is never drawn with less than this share of its rest force, since a scale of 0 cannot be inverted.
    const LEAST_SHARE: f32 = 1e-4;
    /// A jet grows no longer past this many times its rest force.
    const MOST_SHARE: f32 = 3.0;

    let rest_force = settings.mass * crate::STANDARD_GRAVITY / settings.thrusters.len() as f32;
    (force / rest_force).clamp(LEAST_SHARE, MOST_SHARE).sqrt()
}
