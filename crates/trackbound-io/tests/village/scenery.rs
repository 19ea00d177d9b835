//! What stands round the village's circuit: fields, houses, trees and cones.

use trackbound::glam::{DVec3, dvec3};
use trackbound::track::Track;

use crate::circuit::{FIELD_LEVEL, VERGE_WIDTH, point, stretch};
use crate::parts::{Material, Parts};

/// The fields reach this many metres each way from the origin.
const FIELD_REACH: f64 = 600.0;
/// A house or a tree stands at every so many metres along each side of the circuit.
const PLOT_SPACING: f64 = 16.0;
/// Nothing is built within this many metres of the guide.
const CLEARANCE: f64 = 17.0;
/// Half the length, the height of the eaves and half the depth of a house, in metres.
const HOUSE: DVec3 = dvec3(4.5, 4.0, 3.0);
const ROOF_HEIGHT: f64 = 2.5;
const TREE_RADIUS: f64 = 2.5;
/// A row of cones has this many.
const CONES: u8 = 5;
const CONE_SPACING: f64 = 4.0;
const CONE_HEIGHT: f64 = 0.6;

/// Adds the fields, and the houses and trees that line the circuit.
pub fn build(guide: &Track, parts: &mut Parts) {
    let corners = [(-1.0, -1.0), (-1.0, 1.0), (1.0, 1.0), (1.0, -1.0)];
    parts.add(Material::Grass, &corners.map(|(x, z)| dvec3(x * FIELD_REACH, FIELD_LEVEL, z * FIELD_REACH)));
    for plot in 0..2 * (guide.length() / PLOT_SPACING) as u32 {
        let distance = f64::from(plot / 2) * PLOT_SPACING;
        let side = [-1.0, 1.0][plot as usize % 2];
        // These numbers only scatter the plots, in a way that does not soon repeat.
        let scatter = f64::from(plot * 37 % 11);
        let place = point(guide, distance, side * (CLEARANCE + 3.0 + scatter), 0.0).with_y(FIELD_LEVEL);
        if guide.project(place).surface.position.distance(place) < CLEARANCE - 5.0
            || stretch(guide, "loop").contains(&distance)
        {
            continue;
        }
        if plot % 5 < 2 {
            add_house(place, guide.frame(distance).forward.with_y(0.0).normalize(), parts);
        } else {
            add_tree(place, 6.0 + 0.4 * scatter, parts);
        }
    }
}

/// Adds a house on a `place`, whose ridge runs `along` a level direction.
fn add_house(place: DVec3, along: DVec3, parts: &mut Parts) {
    let across = along.cross(DVec3::Y);
    let at = |x: f64, height: f64, z: f64| place + along * (x * HOUSE.x) + DVec3::Y * height + across * (z * HOUSE.z);
    let ridge = HOUSE.y + ROOF_HEIGHT;
    for end in [-1.0, 1.0] {
        let [left_eave, right_eave] = [-end, end].map(|x| at(x, HOUSE.y, end));
        parts.add(Material::House, &[at(-end, 0.0, end), at(end, 0.0, end), right_eave, left_eave]);
        parts.add(Material::Roof, &[left_eave, right_eave, at(end, ridge, 0.0), at(-end, ridge, 0.0)]);
        let gable = [at(end, 0.0, end), at(end, 0.0, -end), at(end, HOUSE.y, -end), at(end, ridge, 0.0), right_eave];
        parts.add(Material::House, &gable);
    }
}

/// Adds a fir tree on a `place`.
fn add_tree(place: DVec3, height: f64, parts: &mut Parts) {
    let rim = [DVec3::X, DVec3::NEG_Z, DVec3::NEG_X, DVec3::Z, DVec3::X].map(|way| place + way * TREE_RADIUS);
    for edge in rim.windows(2) {
        parts.add(Material::Tree, &[edge[0], edge[1], place + DVec3::Y * height]);
    }
}

/// The props for a row of loose cones on each verge of the stretch that is named `cones`.
pub fn cones(guide: &Track) -> String {
    let start = stretch(guide, "cones").start;
    let offset = 0.5 * (guide.section(start).width() + VERGE_WIDTH);
    let cone = |index: u8| {
        let side = [-1.0, 1.0][usize::from(index % 2)];
        let at = point(guide, start + f64::from(index / 2 + 1) * CONE_SPACING, side * offset, 0.5 * CONE_HEIGHT);
        // Adding zero keeps a minus sign off a coordinate that rounds to nothing.
        let [x, y, z] = at.to_array().map(|coordinate| (coordinate * 100.0).round() / 100.0 + 0.0);
        let size = format!("[0.3, {CONE_HEIGHT}, 0.3]");
        format!("\n[[prop]]\nkind = \"crate\"\ntag = \"cone\"\nmass = 2\nsize = {size}\nposition = [{x}, {y}, {z}]\n")
    };
    (0..2 * CONES).map(cone).collect()
}
