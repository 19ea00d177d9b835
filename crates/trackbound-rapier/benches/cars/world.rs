//! The worlds that vehicles are timed in. Each has the same circuit, and every engine gets the same things round it.

use trackbound::glam::{Quat, Vec2, Vec3, vec2, vec3};
use trackbound::track::{Place, Track};

use crate::course::{WIDTH, spread_out};

/// The ground is this far under the lowest point of the road's centre line, in metres.
const GROUND_DEPTH: f32 = 1.0;
/// A box beside the road has this size, in metres.
pub const BOX_SIZE: Vec3 = vec3(2.0, 2.0, 2.0);
/// Boxes stand in rows of this many along each side of the road.
const BOXES_IN_ROW: usize = 1000;
/// The first row's middle is this far from the road's edge, and the other rows as far from each other, in metres.
const ROW_SPACING: f64 = 3.0;
/// A height field has this many heights along each side.
const FIELD_SIDE: usize = 257;
/// A height field has this width and length, in metres.
pub const FIELD_SIZE: Vec2 = vec2(1200.0, 1200.0);
/// A height field is this far under the road that is nearest to it, in metres.
const FIELD_DEPTH: f32 = 2.0;

/// What lies under the circuit.
#[derive(Clone, Copy, PartialEq)]
pub enum Ground {
    None,
    Plane,
    /// Terrain that follows the road up and down.
    HeightField,
}

#[derive(Clone, Copy)]
pub struct World {
    pub name: &'static str,
    pub ground: Ground,
    /// How many fixed boxes stand beside the road.
    pub boxes: usize,
    /// Whether Trackbound drives on the peers' mesh with a guide, and not on its true surface.
    pub is_mesh: bool,
    /// Whether the vehicles can hit each other.
    pub is_solid: bool,
    /// The numbers of vehicles that are timed by default.
    pub counts: &'static [usize],
}

const BARE: World =
    World { name: "bare", ground: Ground::None, boxes: 0, is_mesh: false, is_solid: false, counts: &[12, 100, 1000] };
const SCENERY: World = World { name: "scenery", ground: Ground::Plane, boxes: 2000, ..BARE };

pub const WORLDS: [World; 6] = [
    BARE,
    SCENERY,
    World { name: "crowded", boxes: 20_000, counts: &[100], ..SCENERY },
    // A thousand solid cars would not fit on the circuit.
    World { name: "solid", is_solid: true, counts: &[12, 100], ..SCENERY },
    World { name: "terrain", ground: Ground::HeightField, counts: &[100], ..SCENERY },
    World { name: "mesh", is_mesh: true, ..BARE },
];

/// What stands round the circuit in one world.
pub struct Scenery {
    /// The height of the plane, if there is one.
    pub plane: Option<f32>,
    /// The height field's rows, which run from −Z to +Z, and each from −X to +X. There may be none.
    pub field: Vec<Vec<f32>>,
    /// The middle and the rotation of each box.
    pub boxes: Vec<(Vec3, Quat)>,
}

impl Scenery {
    /// The scenery of a `world`, round a `track` that has this centre `line`.
    pub fn new(world: &World, track: &Track, line: &[Vec3]) -> Self {
        let lowest = line.iter().map(|point| point.y).fold(f32::MAX, f32::min);
        let rows = (0..world.boxes / BOXES_IN_ROW).flat_map(|row| row_of_boxes(track, row));
        Self {
            plane: (world.ground == Ground::Plane).then_some(lowest - GROUND_DEPTH),
            field: if world.ground == Ground::HeightField { terrain(line) } else { Vec::new() },
            boxes: rows.collect(),
        }
    }
}

/// The boxes of one `row`. Even rows are on the right, and each pair of rows is further out than the last.
fn row_of_boxes(track: &Track, row: usize) -> impl Iterator<Item = (Vec3, Quat)> {
    let side = if row.is_multiple_of(2) { 1.0 } else { -1.0 };
    let offset = side * (0.5 * WIDTH + ROW_SPACING * (1 + row / 2) as f64);
    spread_out(track, BOXES_IN_ROW).map(move |distance| {
        let frame = track.surface(Place::new(distance, 0.0, f64::from(0.5 * BOX_SIZE.y)));
        ((frame.position + frame.right * offset).as_vec3(), frame.rotation().as_quat())
    })
}

/// The heights of terrain that lies just under the nearest point of a `line`.
fn terrain(line: &[Vec3]) -> Vec<Vec<f32>> {
    let height = |row: usize, column: usize| {
        let at = (vec2(column as f32, row as f32) / (FIELD_SIDE - 1) as f32 - 0.5) * FIELD_SIZE;
        let gap = |point: &&Vec3| vec2(point.x, point.z).distance_squared(at);
        line.iter().min_by(|a, b| gap(a).total_cmp(&gap(b))).map_or(0.0, |point| point.y - FIELD_DEPTH)
    };
    (0..FIELD_SIDE).map(|row| (0..FIELD_SIDE).map(|column| height(row, column)).collect()).collect()
}
