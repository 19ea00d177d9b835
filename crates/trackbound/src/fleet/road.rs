//! The track as a table that lanes can read: one cache line for each metre.
//!
//! A cell holds the centre line's frame at its middle, the rates at which that turns, and how those change. They are
//! fitted to the true frames at both ends, so frames are continuous from cell to cell. The surface at any offset follows
//! in closed form, for a road that does not curl.

use glam::Vec3;

use super::bends::{Bend, Bends};
use super::lanes::{Lanes, MOST_LANES};
use super::space::Rotation;
use crate::math::rotation::log;
use crate::math::{Vector, lanewise, vector};
use crate::track::{Place, Side, Track};

/// No cell is longer, in metres.
const SPACING: f64 = 1.0;
/// The furthest that a vehicle in the lanes reaches from its centre of mass, in metres.
pub(super) const REACH: f32 = 5.0;
/// Cells warn of what is within this many metres, so a tick and a reach may span no more.
pub(super) const WARNING: f32 = 14.0;

/// One metre of road.
#[derive(Clone, Copy)]
pub(super) struct Cell<R> {
    pub frame: Rotation<R>,
    /// A rotation vector in the frame's own axes, per metre; and its change per metre.
    pub rates: Vector<R>,
    pub change: Vector<R>,
    /// The least room near here. There is none near a curl or an end, which are not for the lanes.
    pub left: R,
    pub right: R,
    pub grip: R,
    pub boost: R,
    pub is_magnetic: R,
    /// The gravest [`Caution`] near here, as a number.
    caution: R,
}

/// Why a cell does not tell all. Each includes those before it.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub(super) enum Caution {
    None,
    /// A zone's border is near.
    Border,
    /// The grip, the boost or the magnet differs somewhere near, so the track itself must be asked.
    Patchy,
    /// A wheel may be over a gap.
    Gap,
}

impl<R: Lanes> Cell<R> {
    /// The lanes that have this `caution`, or a graver one.
    #[inline(always)]
    pub fn has(&self, caution: Caution) -> R::Mask {
        self.caution.is_over(f32::from(caution as u8) - 0.5)
    }
}

/// One side of the road, at one distance.
pub(super) struct Edge<R> {
    /// How far the edge is from the centre line, in metres.
    pub width: R,
    /// How much that grows for each metre of distance.
    pub widening: R,
    /// The least height of the barrier near here, in metres. It is 0 unless the lanes can scrape along it.
    pub barrier: R,
}

#[derive(Clone, Copy)]
#[repr(align(64))]
struct Row([[f32; 4]; 4]);

lanewise! {
    /// A place on the road. A whole number of cells and a part of one keep it exact on any length of track.
    pub(super) struct LanePlace<R> {
        cell: R,
        /// From the middle of that, in cells.
        along: R,
        offset: R,
        height: R,
    }

    /// The surface under a spot.
    pub(super) struct Ground<R> {
        /// From its right, normal and back to the world's axes.
        frame: Rotation<R>,
        /// How that turns, in its own axes, for each metre of distance; and how it pitches for each of offset.
        rates: Vector<R>,
        warp: R,
        /// Metres of surface for each metre of distance.
        stretch: R,
    }
}

pub(super) struct Road {
    rows: Vec<Row>,
    /// The left and the right [`Edge`] at the middle of each cell.
    edges: Vec<[[f32; 4]; 2]>,
    pub bends: Bends,
    /// The length of a cell, in metres.
    spacing: f64,
    pub is_closed: bool,
}

impl Road {
    pub fn new(track: &Track) -> Self {
        let count = (track.length() / SPACING).ceil().max(4.0) as usize;
        let spacing = track.length() / count as f64;
        let mut road = Self {
            rows: Vec::new(),
            edges: Vec::new(),
            bends: Bends::default(),
            spacing,
            is_closed: track.is_closed(),
        };
        let middle = |cell: usize| (cell as f64 + 0.5) * road.spacing;
        let (is_barred, cautions) = road.warnings(track, count);
        let edges =
            Side::BOTH.map(|side| (0..count).map(|cell| track.side_width(middle(cell), side).0).collect::<Vec<_>>());
        let row = |cell: usize| {
            let [start, frame, end] =
                [-0.5, 0.0, 0.5].map(|on| track.frame(middle(cell) + on * road.spacing).rotation());
            let [back, on] = [start, end].map(|to| log((frame.conjugate() * to).normalize().as_quat()));
            let length = road.spacing as f32;
            let Vec3 { x, y, z } = (on - back) / length;
            let change = 4.0 * (on + back) / (length * length);
            let near = || road.cells_near((middle(cell), middle(cell)), REACH, count);
            let room = |edges: &Vec<f64>| near().map(|cell| edges[cell]).fold(f64::MAX, f64::min) as f32;
            let [left, right] = if is_barred[cell] { [-1.0; 2] } else { edges.each_ref().map(room) };
            let q = frame.normalize().as_quat();
            let here = track.conditions(Place::new(middle(cell), 0.0, 0.0));
            let [p, r, s] = change.to_array();
            let conditions = [here.grip, here.boost, here.magnet.into(), f32::from(cautions[cell] as u8)];
            Row([q.to_array(), [x, y, z, left], [p, r, s, right], conditions])
        };
        let barriers = Side::BOTH.map(|side| {
            let is_plain = |cell: usize| {
                let has_strips = track.outer_width(middle(cell), side) != track.side_width(middle(cell), side);
                !is_barred[cell] && cautions[cell] != Caution::Gap && !has_strips
            };
            (0..count)
                .map(|cell| if is_plain(cell) { track.barrier(middle(cell), side) } else { 0.0 })
                .collect::<Vec<_>>()
        });
        let edge = |cell: usize, side: Side| {
            let (width, widening) = track.side_width(middle(cell), side);
            let near = road.cells_near((middle(cell), middle(cell)), REACH, count);
            let barrier = near.map(|cell| barriers[side as usize][cell]).fold(f64::MAX, f64::min);
            [width as f32, widening as f32, barrier as f32, 0.0]
        };
        let sides = (0..count).map(|cell| Side::BOTH.map(|side| edge(cell, side))).collect();
        road.rows = (0..count).map(row).collect();
        road.edges = sides;
        let bend = |Row([_, [dip, yaw, ..], ..]): &Row| Bend { turn: -yaw * spacing as f32, dip: dip * spacing as f32 };
        road.bends = Bends::new(road.rows.iter().map(bend));
        road
    }

    /// The cells that are within a `margin` of a range of distance, of `count` in all.
    fn cells_near(&self, (from, to): (f64, f64), margin: f32, count: usize) -> impl Iterator<Item = usize> + use<> {
        let [first, last] = [from - f64::from(margin), to + f64::from(margin)].map(|at| (at / self.spacing).floor());
        let first = first as i64;
        let last = last as i64;
        let count = count as i64;
        let cells = if self.is_closed { first..=last.min(first + count) } else { first.max(0)..=last.min(count - 1) };
        cells.map(move |cell| cell.rem_euclid(count) as usize)
    }

    /// For each cell, whether it is barred to the lanes, and its caution.
    fn warnings(&self, track: &Track, count: usize) -> (Vec<bool>, Vec<Caution>) {
        let mut is_barred = vec![false; count];
        let ends = [0.0, track.length()].into_iter().filter(|_| !self.is_closed);
        let curls = (0..=count).map(|cell| cell as f64 * self.spacing).filter(|&at| track.section(at).curl != 0.0);
        for cell in ends.chain(curls).flat_map(|at| self.cells_near((at, at), WARNING, count)) {
            is_barred[cell] = true;
        }
        let mut cautions = vec![Caution::None; count];
        let mut mark = |range, margin, caution| {
            for cell in self.cells_near(range, margin, count) {
                if cautions[cell] < caution {
                    cautions[cell] = caution;
                }
            }
        };
        for (index, zone) in track.zones().iter().enumerate() {
            let Some(std::ops::Range { start, end }) = track.zone_range(index) else { continue };
            let is_felt = zone.grip.is_some() || zone.boost.is_some() || zone.magnet.is_some();
            let caution = if is_felt { Caution::Patchy } else { Caution::Border };
            mark((start, if zone.is_full_width() { start } else { end }), WARNING, caution);
            mark((end, end), WARNING, caution);
            if zone.gap {
                mark((start, end), REACH, Caution::Gap);
            }
        }
        (is_barred, cautions)
    }

    /// How many cells it has.
    pub fn count(&self) -> f32 {
        self.rows.len() as f32
    }

    pub fn cells_per_metre(&self) -> f32 {
        self.spacing.recip() as f32
    }

    pub fn spot(&self, place: Place) -> LanePlace<f32> {
        let cell = (place.distance / self.spacing).floor().clamp(0.0, self.rows.len() as f64 - 1.0);
        let along = (place.distance / self.spacing - cell - 0.5) as f32;
        LanePlace { cell: cell as f32, along, offset: place.offset as f32, height: place.height as f32 }
    }

    #[inline]
    pub fn place(&self, spot: &LanePlace<f32>) -> Place {
        let distance = (f64::from(spot.cell) + 0.5 + f64::from(spot.along)) * self.spacing;
        Place::new(distance, spot.offset.into(), spot.height.into())
    }

    /// Moves a spot along by so many `metres`: round a circuit, or up to an end.
    #[inline(always)]
    pub fn shift<R: Lanes>(&self, spot: &mut LanePlace<R>, metres: R) {
        let along = spot.along + metres * self.cells_per_metre();
        let cell = spot.cell + along.rounded();
        let count = self.count();
        spot.along = along - along.rounded();
        spot.cell = match self.is_closed {
            true => cell - ((cell - 0.5 * (count - 1.0)) * count.recip()).rounded() * count,
            false => cell.clamp(0.0, count - 1.0),
        };
    }

    #[inline(always)]
    pub fn cell<R: Lanes>(&self, spot: &LanePlace<R>) -> Cell<R> {
        let cells = spot.cell.indices();
        let last = self.rows.len() - 1;
        let mut rows = [&self.rows[0]; MOST_LANES];
        for (lane, row) in rows.iter_mut().enumerate().take(R::COUNT) {
            *row = &self.rows[cells.get(lane, last)];
        }
        let [a, b, c, w] = R::gather(|lane| &rows[lane].0[0]);
        let [x, y, z, left] = R::gather(|lane| &rows[lane].0[1]);
        let [p, r, s, right] = R::gather(|lane| &rows[lane].0[2]);
        let [grip, boost, is_magnetic, caution] = R::gather(|lane| &rows[lane].0[3]);
        let frame = Rotation { axis: vector(a, b, c), w };
        Cell { frame, rates: vector(x, y, z), change: vector(p, r, s), left, right, grip, boost, is_magnetic, caution }
    }

    /// The edge beside a `spot`: the right one in the lanes that `are_right`, and the left one in the rest.
    #[inline(always)]
    pub fn edge<R: Lanes>(&self, spot: &LanePlace<R>, are_right: R::Mask) -> Edge<R> {
        let cells = spot.cell.indices();
        let last = self.edges.len() - 1;
        let sides = R::bits(are_right) as usize;
        let [width, widening, barrier, _] = R::gather(|lane| &self.edges[cells.get(lane, last)][sides >> lane & 1]);
        Edge { width: width + widening * spot.along * self.spacing as f32, widening, barrier }
    }

    /// With the centre line's rates Ω, a metre of distance at the offset u goes 1 + Ω.y·u forwards and Ω.z·u up. So the
    /// surface there is the centre line's frame, pitched by that slope.
    #[inline(always)]
    pub fn ground<R: Lanes>(&self, cell: &Cell<R>, spot: &LanePlace<R>) -> Ground<R> {
        let x = spot.along * self.spacing as f32;
        let u = spot.offset;
        let one = R::splat(1.0);
        let rates = cell.rates + cell.change * x;
        let half = (cell.rates + cell.change * (x * 0.5)) * (x * 0.5);
        let run = rates.y * u + 1.0;
        let rise = rates.z * u;
        let stretch = (run * run + rise * rise).max_scalar(1e-12).sqrt();
        let per_stretch = stretch.recip();
        let level = (stretch + run).max_scalar(1e-6);
        // Neither needs to be of unit length. The first has two terms of the tangent of half its angle.
        let onwards = Rotation { axis: half * (half.dot(half) * (1.0 / 3.0) + 1.0), w: one };
        let Vector { x, y, z } = onwards.axis;
        let pitched = Rotation {
            axis: vector(x * level + rise, y * level + z * rise, z * level - y * rise),
            w: level - x * rise,
        };
        let cos = run * per_stretch;
        let sin = rise * per_stretch;
        let steepening = (cos * cell.change.z - sin * cell.change.y) * u * per_stretch;
        let roll = rates.z * per_stretch;
        Ground {
            frame: cell.frame.after(pitched).normalized(),
            rates: vector(rates.x + steepening, rates.y * cos + rates.z * sin, roll),
            warp: roll * per_stretch,
            stretch,
        }
    }
}

#[cfg(test)]
mod tests {
    use glam::dvec3;

    use super::*;
    use crate::curve::Spline;
    use crate::track::Mark;

    #[test]
    fn the_table_has_the_true_surface_and_its_rates_far_off_the_line_of_a_twisted_bend() {
        let point =
            |i: u8| dvec3(60.0 * libm::cos(f64::from(i)), 9.0 * f64::from(i % 3), 40.0 * libm::sin(f64::from(i)));
        let curve = Spline::new(&(0..6).map(point).collect::<Vec<_>>(), false).unwrap();
        let marks = [Mark::at(0.0).with_bank(0.0), Mark::at(5.0).with_bank(9.0)];
        let track = Track::builder(&curve).with_marks(marks).build().unwrap();
        let road = Road::new(&track);
        for case in 1..400 {
            let place = Place::new(track.length() * f64::from(case) / 400.0, f64::from(case % 11) - 5.0, 0.0);
            let ground = road.ground(&road.cell(&road.spot(place)), &road.spot(place));
            let frame = glam::Quat::from(ground.frame);
            let at = |on: f64| track.surface(Place { distance: place.distance + on, ..place });
            assert!(log(frame.conjugate() * at(0.0).rotation().as_quat()).length() < 2e-3, "at {place:?}");
            let rates = log((at(-0.05).rotation().conjugate() * at(0.05).rotation()).as_quat()) / 0.1;
            assert!(rates.distance(ground.rates.into()) < 4e-3, "{rates} against {ground:?}");
            assert!((at(-0.05).position.distance(at(0.05).position) as f32 / 0.1 - ground.stretch).abs() < 2e-3);
        }
    }
}
