//! The looks of cars, craft, boards and trains. Each is drawn in a cube of side 1, which is then fitted to the hull.

use bevy::prelude::*;
use trackbound::STANDARD_GRAVITY;
use trackbound::vehicle::Settings;

use super::sculpt::{Sculpture, bright, hex};
use super::{Livery, Studio};
use crate::parts::{Cars, Chassis};
use crate::{Part, PartReadout, ToBevy};

const LIVERIES: [u32; 8] = [0xe8412f, 0x2f7fe8, 0xf5b81f, 0x2fb86a, 0xb04fe0, 0xf07a22, 0x20c2c9, 0xe8e8e8];
const DARK: u32 = 0x1d2026;
const GLASS: u32 = 0x14283c;
const TRIM: u32 = 0xeceff2;

type Owners<'w, 's, C> =
    Query<'w, 's, (Entity, &'static C, Option<&'static Livery>, &'static Children), Or<(Changed<C>, Changed<Livery>)>>;

/// Its own colour, or else the next, which it then keeps.
fn livery(studio: &mut Studio, entity: Entity, own: Option<&Livery>, given: &mut usize) -> LinearRgba {
    own.map(|own| own.0.into()).unwrap_or_else(|| {
        let colour = hex(LIVERIES[std::mem::replace(given, *given + 1) % LIVERIES.len()]);
        studio.commands.entity(entity).try_insert(Livery(colour.into()));
        colour
    })
}

/// A thruster's jet, and the force at which it is as long as it was made.
#[derive(Component)]
pub struct Jet(f32);

pub fn draw_vehicles(
    mut studio: Studio,
    vehicles: Owners<Chassis>,
    parts: Query<(Entity, &Part)>,
    mut given: Local<usize>,
) {
    for (entity, Chassis { settings, is_ghost }, own, children) in &vehicles {
        let colour = livery(&mut studio, entity, own, &mut given);
        let is_wanted = studio.strip(entity);
        for (child, part) in parts.iter_many(children) {
            match *part {
                _ if !studio.strip(child) || !is_wanted => {}
                Part::Hull => studio.dress(child, hull(settings, colour), *is_ghost),
                Part::Wheel(index) => {
                    if let Some(it) = settings.wheels.get(index) {
                        studio.dress(child, wheel(it.radius), *is_ghost);
                    }
                }
                Part::Thruster(_) if !is_ghost => {
                    let mut jet = Sculpture::default();
                    let width = 0.12 * settings.hull_shape().size().x;
                    jet.rod::<8>(
                        [(Vec3::ZERO, width), (Vec3::NEG_Y * 0.6 * settings.hover.height, 0.0)],
                        bright(0x59d8ff),
                    );
                    let share = settings.mass * STANDARD_GRAVITY / settings.thrusters.len() as f32;
                    if let Some(look) = studio.add(child, jet.into(), |it| &it.veil) {
                        studio.commands.entity(look).insert(Jet(share));
                    }
                }
                _ => {}
            }
        }
    }
}

pub fn flare_thrusters(mut jets: Query<(&Jet, &ChildOf, &mut Transform)>, thrusters: Query<&PartReadout>) {
    for (jet, thruster, mut transform) in &mut jets {
        let force = thrusters.get(thruster.parent()).map_or(0.0, |readout| readout.force);
        transform.scale.y = (force / jet.0).clamp(1e-4, 3.0).sqrt();
    }
}

fn hull(settings: &Settings, colour: LinearRgba) -> [Sculpture; 2] {
    let shape = settings.hull_shape();
    let size = shape.size().to_bevy();
    let centre = (shape.centre + settings.centre_of_mass).to_bevy();
    let mut look = [(); 2].map(|()| Sculpture::placed(Transform::from_translation(centre).with_scale(size)));
    let draw = match () {
        () if settings.wheels.is_empty() => craft,
        () if size.z < 1.5 => board,
        () if size.y > 1.2 => lorry,
        () => car,
    };
    draw(&mut look, colour);
    if settings.wings.area > 0.0 {
        for side in [-1.0, 1.0] {
            let chord = |x: f32, front: f32, back: f32| {
                [vec3(side * x, 0.2, front), vec3(side * x, 0.32, front + 0.05), vec3(side * x, 0.2, back)]
            };
            look[0].skin(&[chord(0.3, -0.2, 0.15), chord(1.7, 0.0, 0.16)], hex(TRIM));
        }
    }
    look
}

fn car([painted, glowing]: &mut [Sculpture; 2], colour: LinearRgba) {
    let body = [
        (-0.5, [0.22, -0.42, -0.15, 0.7]),
        (-0.36, [0.33, -0.5, 0.12, 0.7]),
        (-0.22, [0.36, -0.5, 0.26, 0.75]),
        (-0.12, [0.47, -0.5, 0.3, 0.7]),
        (0.2, [0.47, -0.5, 0.36, 0.7]),
        (0.28, [0.36, -0.5, 0.4, 0.8]),
        (0.5, [0.34, -0.25, 0.36, 0.85]),
    ];
    painted.body(0.0, &body, colour);
    let cabin = [
        (-0.22, [0.24, 0.2, 0.26, 0.8]),
        (-0.04, [0.3, 0.2, 0.92, 0.65]),
        (0.14, [0.3, 0.2, 0.95, 0.65]),
        (0.36, [0.24, 0.3, 0.4, 0.8]),
    ];
    painted.body(0.0, &cabin, hex(GLASS));
    painted.block([0.0, 0.96, 0.05], [0.38, 0.05, 0.17], colour);
    painted.block([0.0, -0.45, -0.47], [0.9, 0.06, 0.08], hex(DARK));
    painted.block([0.0, -0.3, 0.48], [0.6, 0.26, 0.06], hex(DARK));
    painted.block([0.0, 0.88, 0.47], [0.92, 0.05, 0.09], hex(TRIM));
    for side in [-1.0, 1.0] {
        painted.block([0.2 * side, 0.62, 0.46], [0.025, 0.5, 0.04], hex(DARK));
        painted.block([0.46 * side, 0.88, 0.47], [0.02, 0.26, 0.11], colour);
        glowing.block([0.19 * side, 0.16, 0.5], [0.2, 0.1, 0.01], bright(0xff2a1a));
        glowing.block([0.12 * side, -0.24, -0.5], [0.12, 0.08, 0.01], bright(0xfff4d6));
    }
}

fn lorry([painted, glowing]: &mut [Sculpture; 2], colour: LinearRgba) {
    painted.body(
        0.0,
        &[(-0.5, [0.44, -0.45, 0.2, 0.9]), (-0.45, [0.47, -0.15, 0.75, 0.85]), (-0.22, [0.47, -0.15, 0.8, 0.85])],
        colour,
    );
    painted.block([0.0, 0.45, -0.4], [0.92, 0.3, 0.17], hex(GLASS));
    painted.block([0.0, 0.42, 0.15], [0.98, 0.9, 0.7], hex(TRIM));
    painted.block([0.0, 0.3, 0.15], [0.99, 0.2, 0.705], colour);
    painted.block([0.0, -0.25, 0.0], [0.6, 0.45, 0.98], hex(DARK));
    for x in [-0.36, 0.36] {
        glowing.block([x, 0.04, 0.5], [0.16, 0.07, 0.01], bright(0xff2a1a));
    }
}

fn craft([painted, glowing]: &mut [Sculpture; 2], colour: LinearRgba) {
    let body = [
        (-0.56, [0.03, -0.3, -0.2, 0.5]),
        (-0.2, [0.2, -0.5, 0.25, 0.5]),
        (0.25, [0.27, -0.5, 0.45, 0.5]),
        (0.46, [0.2, -0.3, 0.3, 0.6]),
    ];
    painted.body(0.0, &body, colour);
    painted.body(
        0.0,
        &[(-0.24, [0.05, 0.1, 0.2, 0.5]), (0.0, [0.13, 0.2, 0.75, 0.5]), (0.3, [0.08, 0.3, 0.46, 0.5])],
        hex(GLASS),
    );
    painted.block([0.0, -0.25, 0.22], [0.8, 0.12, 0.3], hex(DARK));
    painted.block([0.0, -0.35, -0.3], [0.8, 0.07, 0.07], hex(DARK));
    for side in [-1.0, 1.0] {
        let pod = [
            (-0.48, [0.02, -0.45, -0.35, 0.5]),
            (-0.3, [0.07, -0.5, -0.1, 0.5]),
            (0.3, [0.11, -0.5, 0.25, 0.6]),
            (0.5, [0.1, -0.42, 0.15, 0.7]),
        ];
        painted.body(0.42 * side, &pod, hex(TRIM));
        painted.face(
            &[
                vec3(0.42 * side, 0.15, 0.15),
                vec3(0.5 * side, 1.2, 0.46),
                vec3(0.5 * side, 1.2, 0.54),
                vec3(0.42 * side, 0.1, 0.48),
            ],
            colour,
        );
        glowing.block([0.42 * side, -0.14, 0.5], [0.13, 0.34, 0.012], bright(0x59d8ff));
    }
    glowing.block([0.0, 0.0, 0.46], [0.24, 0.26, 0.012], bright(0xff9a3d));
}

/// A deck, and a rider who crouches side on. The rider is in metres, whatever the deck's size.
fn board([painted, _]: &mut [Sculpture; 2], colour: LinearRgba) {
    let deck = [(-0.56, 0.25, -0.3), (-0.42, 0.45, -0.48), (0.42, 0.45, -0.48), (0.56, 0.25, -0.3)];
    painted.body(0.0, &deck.map(|(z, half, y)| (z, [half, y, y + 0.07, 0.95])), hex(0xf0c040));
    painted.placement = Transform::from_translation(painted.placement.transform_point(Vec3::Y * -0.42));
    let hips = vec3(-0.1, 0.72, 0.0);
    let neck = vec3(0.04, 1.22, -0.04);
    for end in [-1.0, 1.0] {
        let knee = vec3(0.13, 0.42, 0.2 * end);
        let elbow = neck + vec3(0.02, -0.22, 0.36 * end);
        painted.block([0.02, 0.04, 0.25 * end], [0.26, 0.08, 0.1], hex(TRIM));
        painted.rod::<6>([(vec3(-0.03, 0.06, 0.25 * end), 0.05), (knee, 0.065)], hex(0x2b3a5c));
        painted.rod::<6>([(knee, 0.065), (hips + Vec3::Z * 0.07 * end, 0.09)], hex(0x2b3a5c));
        painted.rod::<6>([(neck + vec3(0.0, -0.06, 0.12 * end), 0.055), (elbow, 0.045)], colour);
        painted.rod::<6>([(elbow, 0.04), (elbow + vec3(0.14, -0.06, 0.22 * end), 0.035)], hex(0xd9a37a));
    }
    painted.rod::<6>([(hips, 0.14), (neck, 0.17)], colour);
    painted.rod::<8>([(neck + Vec3::Y * 0.03, 0.08), (neck + Vec3::Y * 0.18, 0.11)], hex(0xd9a37a));
    painted.rod::<8>([(neck + Vec3::Y * 0.18, 0.125), (neck + Vec3::Y * 0.3, 0.07)], hex(DARK));
}

fn wheel(radius: f32) -> [Sculpture; 2] {
    let mut painted = Sculpture::placed(Transform::from_scale(Vec3::splat(radius)));
    painted.rod::<18>([(Vec3::X * -0.4, 1.0), (Vec3::X * 0.4, 1.0)], hex(0x17181b));
    painted.rod::<12>([(Vec3::X * -0.42, 0.6), (Vec3::X * 0.42, 0.6)], hex(0x4b5059));
    painted.block([0.0; 3], [0.88, 1.15, 0.2], hex(TRIM));
    painted.block([0.0; 3], [0.88, 0.2, 1.15], hex(TRIM));
    [painted, default()]
}

pub fn draw_trains(mut studio: Studio, trains: Owners<Cars>, parts: Query<(Entity, &Part)>, mut given: Local<usize>) {
    for (entity, cars, own, children) in &trains {
        // A train must stand out from its red rails.
        *given = (*given).max(1);
        let colour = livery(&mut studio, entity, own, &mut given);
        let is_wanted = studio.strip(entity);
        for (child, part) in parts.iter_many(children) {
            if studio.strip(child) && is_wanted {
                let length = (0.9 * cars.settings.car_spacing as f32).clamp(1.2, 4.0);
                studio.dress(child, [train_car(length, *part == Part::Car(0), colour), default()], cars.is_ghost);
            }
        }
    }
}

fn train_car(length: f32, is_first: bool, colour: LinearRgba) -> Sculpture {
    let mut car = Sculpture::placed(Transform::from_scale(vec3(1.0, 1.0, length)));
    car.body(
        0.0,
        &[(-0.5, [0.62, 0.15, 0.7, 0.85]), (-0.3, [0.72, 0.12, 0.6, 0.9]), (0.5, [0.72, 0.12, 0.6, 0.9])],
        colour,
    );
    if is_first {
        car.body(0.0, &[(-0.95, [0.2, 0.2, 0.3, 0.6]), (-0.5, [0.62, 0.15, 0.78, 0.7])], hex(TRIM));
    }
    for (side, row) in [-1.0, 1.0].into_iter().flat_map(|side| [(side, -0.05), (side, 0.42)]) {
        car.block([0.32 * side, 0.85, row], [0.5, 0.6, 0.08], hex(DARK));
        car.block([0.32 * side, 1.22, row], [0.24, 0.16, 0.07], hex(TRIM));
        car.block([0.66 * side, 0.0, row - 0.18], [0.16, 0.34, 0.16], hex(DARK));
    }
    car
}
