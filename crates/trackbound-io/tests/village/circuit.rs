//! The village's road with its kerbs, verges, walls, banks, tunnel and loop, swept along the guide.

use trackbound::glam::DVec3;
use trackbound::track::{Place, Side, Track};

use crate::parts::{Material, Parts};

/// The level of the fields, in metres.
pub const FIELD_LEVEL: f64 = -0.6;
const KERB_WIDTH: f64 = 0.9;
const KERB_HEIGHT: f64 = 0.05;
pub const VERGE_WIDTH: f64 = 4.0;
const WALL_HEIGHT: f64 = 1.0;
const WALL_THICKNESS: f64 = 0.4;
/// A bank reaches this many metres out for each that it falls.
const BANK_RUN: f64 = 1.6;
/// The verges narrow to nothing over this many metres on each side of the loop.
const TAPER: f64 = 22.0;
/// The road turns by about this many radians from each row of vertices to the next.
const TURN_PER_ROW: f64 = 0.09;
/// Rows are this many metres apart.
const SPACINGS: std::ops::RangeInclusive<f64> = 0.9..=5.0;
/// A bend that is sharper than this has kerbs, in 1/m.
const KERB_CURVATURE: f64 = 0.012;
/// The tunnel's roof from left to right: a share of its half width, and a height in metres.
const ARCH: [(f64, f64); 6] = [(-1.0, 1.0), (-0.9, 3.6), (-0.45, 5.5), (0.45, 5.5), (0.9, 3.6), (1.0, 1.0)];

/// The stretch of the `guide` that its piece with this `name` lays.
pub fn stretch(guide: &Track, name: &str) -> std::ops::Range<f64> {
    guide.locate(name).unwrap()..guide.locate(format!("{name}.end").as_str()).unwrap()
}

/// The point that is `offset` to the right of the guide and `height` above it, at a `distance`.
pub fn point(guide: &Track, distance: f64, offset: f64, height: f64) -> DVec3 {
    guide.surface(Place::new(guide.wrap(distance), offset, height)).position
}

/// The distance of each row of vertices, from 0 to the guide's length.
fn rows(guide: &Track) -> Vec<f64> {
    let mut rows = vec![0.0];
    while let Some(&last) = rows.last().filter(|&&last| last < guide.length()) {
        let bend_at = |on: f64| guide.curvature(guide.wrap(last + on)).length();
        let sharpest = [0.0, 2.5, 5.0].into_iter().map(bend_at).fold(0.0, f64::max);
        rows.push(last + (TURN_PER_ROW / sharpest).clamp(*SPACINGS.start(), *SPACINGS.end()));
    }
    let scale = guide.length() / rows[rows.len() - 1];
    rows.into_iter().map(|distance| distance * scale).collect()
}

/// The points of one side of the road at one row, from the middle outwards.
struct Profile {
    middle: DVec3,
    edge: DVec3,
    kerb_top: DVec3,
    verge: DVec3,
    wall_foot: DVec3,
    wall_top: DVec3,
    wall_back: DVec3,
    wall_heel: DVec3,
    bank_foot: DVec3,
}

impl Profile {
    fn new(guide: &Track, distance: f64, side: Side) -> Self {
        let in_loop = stretch(guide, "loop");
        let from_loop = (in_loop.start - distance).max(distance - in_loop.end);
        let verge = VERGE_WIDTH * (from_loop / TAPER).clamp(0.0, 1.0);
        let half_width = 0.5 * guide.section(guide.wrap(distance)).width();
        let at = |beyond: f64, height: f64| point(guide, distance, side.sign() * (half_width + beyond), height);
        let kerb_height = if has_kerb(guide, distance) { KERB_HEIGHT } else { 0.0 };
        let wall = KERB_WIDTH + verge;
        let wall_heel = at(wall + WALL_THICKNESS, 0.0);
        let bank = BANK_RUN * (wall_heel.y - FIELD_LEVEL);
        Self {
            middle: point(guide, distance, 0.0, 0.0),
            edge: at(0.0, 0.0),
            kerb_top: at(0.5 * KERB_WIDTH, kerb_height),
            verge: at(KERB_WIDTH, 0.0),
            wall_foot: at(wall, 0.0),
            wall_top: at(wall, WALL_HEIGHT),
            wall_back: at(wall + WALL_THICKNESS, WALL_HEIGHT),
            wall_heel,
            bank_foot: at(wall + WALL_THICKNESS + bank, 0.0).with_y(FIELD_LEVEL),
        }
    }
}

fn has_kerb(guide: &Track, distance: f64) -> bool {
    let distance = guide.wrap(distance);
    let sideways = guide.curvature(distance).dot(guide.frame(distance).right);
    sideways.abs() > KERB_CURVATURE && !stretch(guide, "loop").contains(&distance)
}

/// Adds all that follows the guide.
pub fn build(guide: &Track, parts: &mut Parts) {
    let in_loop = stretch(guide, "loop");
    let in_tunnel = stretch(guide, "tunnel");
    for (index, ends) in rows(guide).windows(2).enumerate() {
        let middle = ends[0].midpoint(ends[1]);
        let is_loop = in_loop.contains(&middle);
        let road = if is_loop { Material::Loop } else { Material::Road };
        let is_kerb = ends.iter().any(|&end| has_kerb(guide, end));
        let kerb = if is_kerb { [Material::KerbRed, Material::KerbWhite][index % 2] } else { road };
        for side in Side::BOTH {
            let [near, far] = [ends[0], ends[1]].map(|distance| Profile::new(guide, distance, side));
            let mut band = |material: Material, of: fn(&Profile) -> [DVec3; 2]| {
                let mut corners = [of(&near)[0], of(&near)[1], of(&far)[1], of(&far)[0]];
                if side == Side::Left {
                    corners.reverse();
                }
                parts.add(material, &corners);
            };
            band(road, |row| [row.middle, row.edge]);
            if is_kerb {
                band(kerb, |row| [row.edge, row.kerb_top]);
                band(kerb, |row| [row.kerb_top, row.verge]);
            } else {
                band(road, |row| [row.edge, row.verge]);
            }
            band(Material::Grass, |row| [row.verge, row.wall_foot]);
            band(Material::Wall, |row| [row.wall_foot, row.wall_top]);
            if !is_loop {
                band(Material::Wall, |row| [row.wall_top, row.wall_back]);
                band(Material::Wall, |row| [row.wall_back, row.wall_heel]);
                band(Material::Grass, |row| [row.wall_heel, row.bank_foot]);
            }
        }
        if in_tunnel.contains(&middle) {
            add_roof(guide, ends, parts);
        }
    }
}

/// Adds the tunnel's roof between two rows.
fn add_roof(guide: &Track, ends: &[f64], parts: &mut Parts) {
    let half_width = 0.5 * guide.section(ends[0]).width() + KERB_WIDTH + VERGE_WIDTH;
    for pair in ARCH.windows(2) {
        let at = |end: usize, (share, height): (f64, f64)| point(guide, ends[end], share * half_width, height);
        parts.add(Material::Tunnel, &[at(0, pair[0]), at(0, pair[1]), at(1, pair[1]), at(1, pair[0])]);
    }
}
