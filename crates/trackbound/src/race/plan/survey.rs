//! What the host's fixed colliders put on a track: things that stand in the way, and under a guide the real ground.

use glam::Vec3;

use super::corridor::Patch;
use crate::track::{Kind, Place, Track, TrackId};
use crate::vehicle::standing::nearest_ground;
use crate::vehicle::{Hit, Probe, World};

/// A survey rolls a ball of this radius along each column of a road of ordinary width, in metres.
const BALL_RADIUS: f64 = 0.5;
/// A narrower road has a smaller ball, so that it has at least this many columns.
const FEWEST_COLUMNS: f64 = 9.0;
/// A wider road has a larger ball, so that it has at most this many columns.
const MOST_COLUMNS: f64 = 48.0;
/// The rows are this many radii apart.
const ROW_SPACING: f64 = 8.0;
/// A long track has its rows further apart, so that it has at most this many.
const MOST_ROWS: f64 = 30_000.0;
/// The ball's middle is this many radii above the ground.
pub(crate) const BALL_HEIGHT: f64 = 1.3;
/// What the ball meets is an obstacle if that is steeper to the road than this cosine.
pub(crate) const OBSTACLE_COSINE: f32 = 0.75;
/// An obstacle whose far end is not found is taken to end after this many rows.
const LONGEST_OBSTACLE: usize = 60;
/// Ground is to be kept off if it has less than this share of the best grip beside it.
pub(super) const SLIPPERY_SHARE: f32 = 0.8;

/// The real ground at one place of a guide.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Ground {
    pub normal: Vec3,
    pub grip: f32,
    pub magnet: bool,
}

/// A track's rows and columns, and what was found at them.
#[derive(Debug)]
pub(crate) struct Survey {
    pub track: TrackId,
    /// The host's collision layers that were looked at.
    pub layers: u32,
    /// The distance from one row to the next, in metres.
    step: f64,
    columns: usize,
    /// The ground of each column of each row. It is empty unless the track is a guide.
    ground: Vec<Option<Ground>>,
    /// The parts of the track to keep off.
    pub(super) hazards: Vec<Patch>,
}

/// One column of one row.
struct Cell {
    offset: f64,
    /// The point of the track.
    point: Vec3,
    /// How far above that the ball's middle is, in metres.
    height: f32,
    up: Vec3,
    ground: Option<Ground>,
}

impl Survey {
    /// Looks over a track for the colliders in these `layers`.
    pub fn new(world: &World, id: TrackId, track: &Track, layers: u32) -> Self {
        let samples = (0..=64).map(|sample| track.section(track.length() * f64::from(sample) / 64.0).width());
        let widest = samples.fold(1e-3, f64::max);
        let columns = (0.5 * widest / BALL_RADIUS).clamp(FEWEST_COLUMNS, MOST_COLUMNS).ceil();
        let radius = 0.5 * widest / columns;
        let rows = (track.length() / (ROW_SPACING * radius.min(BALL_RADIUS))).clamp(1.0, MOST_ROWS).ceil();
        let step = track.length() / rows;
        let mut survey =
            Self { track: id, layers, step, columns: columns as usize, ground: Vec::new(), hazards: Vec::new() };

        // For each column, this is how many rows it has been inside an obstacle for.
        let mut depths = vec![0; survey.columns];
        let mut behind: Vec<Cell> = Vec::new();
        for row in 0..=rows as usize {
            let distance = step * row as f64;
            let cells = survey.row(world, track, distance, radius);
            let is_guide = track.kind() == Kind::Guide;
            if is_guide {
                survey.ground.extend(cells.iter().map(|cell| cell.ground));
            }
            let best_grip = cells.iter().filter_map(|cell| cell.ground).map(|ground| ground.grip).fold(0.0, f32::max);
            let is_bad = |((from, to), depth): ((&Cell, &Cell), &mut usize)| {
                let is_poor = is_guide && to.ground.is_none_or(|ground| ground.grip < SLIPPERY_SHARE * best_grip);
                is_blocked(world, [from, to], radius, layers, depth) || is_poor
            };
            let bad: Vec<bool> = behind.iter().zip(&cells).zip(&mut depths).map(is_bad).collect();
            // What lies all across the road cannot be driven round.
            if bad.contains(&false) {
                let hazard = |(cell, _): (&Cell, _)| Patch {
                    distances: [distance - step, distance],
                    offsets: [cell.offset - radius, cell.offset + radius],
                };
                survey.hazards.extend(cells.iter().zip(bad).filter(|(_, is_bad)| *is_bad).map(hazard));
            }
            behind = cells;
        }
        survey
    }

    /// The cells across the track at a `distance`, for a ball of this `radius`.
    fn row(&self, world: &World, track: &Track, distance: f64, radius: f64) -> Vec<Cell> {
        let section = track.section(distance);
        let cell = |column: usize| {
            let offset = section.width() * (column as f64 + 0.5) / self.columns as f64 - section.left;
            let frame = track.surface(Place::new(distance, offset, 0.0));
            let hit = (track.kind() == Kind::Guide).then(|| nearest_ground(world, self.layers, &frame));
            let hit = hit.flatten().filter(is_fixed);
            let [point, up] = [frame.position, frame.up].map(|vector| vector.as_vec3());
            Cell {
                offset,
                point,
                height: hit.map_or(0.0, |hit| (hit.point - point).dot(up)) + (BALL_HEIGHT * radius) as f32,
                up,
                ground: hit.map(|Hit { normal, grip, magnet, .. }| Ground { normal, grip, magnet }),
            }
        };
        (0..self.columns).map(cell).collect()
    }

    /// The real ground that is nearest to a `place` of a guide.
    pub(super) fn ground(&self, track: &Track, place: Place) -> Option<Ground> {
        let section = track.section(place.distance);
        let row = (track.wrap(place.distance) / self.step).round() as usize;
        let column = ((place.offset + section.left) / section.width() * self.columns as f64) as usize;
        *self.ground.get(row * self.columns + column.min(self.columns - 1))?
    }
}

fn is_fixed(hit: &Hit) -> bool {
    hit.carrier.is_none() && hit.velocity == Vec3::ZERO
}

/// Whether there is an obstacle between two `cells` of a column. A ball that starts inside one finds nothing, so `depth`
/// counts the rows from where the column went in until a ball that is rolled backwards finds the far end.
fn is_blocked(world: &World, [from, to]: [&Cell; 2], radius: f64, layers: u32, depth: &mut usize) -> bool {
    let roll = |from: &Cell, to: &Cell| {
        // The ball keeps its height, or it would climb onto a wall that is low enough to be taken for ground.
        let [origin, end] = [from, to].map(|cell| cell.point + cell.up * from.height);
        let (direction, reach) = (end - origin).normalize_and_length();
        let ray = Probe::ray(origin, direction, reach, layers);
        world.surroundings.probe(&Probe { radius: radius as f32, skips_loose: true, ..ray }).filter(is_fixed)
    };
    if *depth == 0 && !roll(from, to).is_some_and(|hit| hit.normal.dot(from.up) < OBSTACLE_COSINE) {
        return false;
    }
    let has_ended = roll(to, from).is_some() || *depth >= LONGEST_OBSTACLE;
    *depth = if has_ended { 0 } else { *depth + 1 };
    true
}
