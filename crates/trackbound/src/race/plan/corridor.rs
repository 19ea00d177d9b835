//! The way along a road that is clear of its hazards, and goes through its gates and over its boost pads.
//!
//! Dynamic programming over a grid of the road chooses the side on which to pass each hazard. The corridor is then all the
//! room on that side, and the racing line is free to use it.

use super::lane::Lane;
use super::limits::Limits;
use super::survey::SLIPPERY_SHARE;
use crate::track::{Place, Track};

/// The grid has this many columns across the room, which is one for each bit of a mask.
pub(crate) const COLUMNS: usize = u32::BITS as usize;
/// The room that is left beside a hazard at full scale, in metres.
const HAZARD_MARGIN: f64 = 0.7;
/// With no magnet, a vehicle climbs the side of a pipe only until that is this steep, in radians.
const STEEPEST_SIDE: f64 = 0.3;
/// Held to a pipe, a vehicle goes round it by up to this many radians either way.
const STEEPEST_HELD_SIDE: f64 = 1.6;
/// On a twisted road, a vehicle goes out only until the surface leans by this many radians.
const MOST_LEAN: f64 = 0.1;
/// The edges of the room come in by no more than this many metres in each metre.
const STEEPEST_TAPER: f64 = 0.08;
/// The edges of the room are averaged over this many stations to either side.
const SMOOTHING: isize = 4;
/// The way crosses no more than this many columns from one station to the next.
const MOST_COLUMNS_CROSSED: usize = 3;
/// A station in a hazard costs this much for each square metre of depth. A station at a slope of 1 across the road costs 1.
const HAZARD_COST: f64 = 100.0;
/// A station on a boost pad is worth this much for each m/s² that it gives.
const PAD_WORTH: f64 = 0.02;
/// A station at the edge of the room costs this much.
const EDGE_COST: f64 = 1e-4;

/// A rectangle of a track.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Patch {
    /// Where the patch begins and ends along the track, in metres. On a circuit, it may end past the track's length.
    pub distances: [f64; 2],
    /// Where the patch's left and right sides are, in metres right of the centre line.
    pub offsets: [f64; 2],
}

/// A place that the middle of a vehicle must pass: a gate, or the way onto another track.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Pin {
    pub distance: f64,
    pub offset: f64,
    /// How far to either side the vehicle may pass, in metres.
    pub slack: f64,
    /// Whether the racing line must pass the very place, and along the road.
    pub is_exact: bool,
}

/// A road's room, at even steps from end to end.
#[derive(Debug)]
pub(crate) struct Corridor {
    /// The least and the greatest offset at which the vehicle fits on the road, in metres.
    pub room: Vec<[f64; 2]>,
    /// The part of the room that the chosen way is in.
    pub(super) way: Vec<[f64; 2]>,
    /// A bit for each column of the room at which the vehicle would meet a hazard or miss a pin.
    pub closed: Vec<u32>,
}

/// What one station has on it, as offsets of the vehicle's middle.
#[derive(Clone, Default)]
struct Features {
    hazards: Vec<[f64; 2]>,
    /// The offsets between which each pad works, and the acceleration that it gives.
    pads: Vec<([f64; 2], f64)>,
    pins: Vec<Pin>,
}

impl Corridor {
    /// The corridor of a `track` in `count` steps, for a vehicle with these `limits`.
    pub(super) fn new(track: &Track, count: usize, limits: &Limits, hazards: &[Patch], pins: &[Pin]) -> Self {
        let room = room(track, count, limits);
        let features = features(track, count, limits, hazards, pins);
        let mut corridor = Self { way: room.clone(), closed: vec![0; room.len()], room };
        if features.iter().all(|at| at.hazards.is_empty() && at.pads.is_empty() && at.pins.is_empty()) {
            return corridor;
        }
        let chosen = corridor.choose_way(&features, track.length() / count as f64, track.is_closed());
        for (index, (features, offset)) in features.iter().zip(chosen).enumerate() {
            corridor.way[index] = features.room_round(offset, corridor.room[index]);
            let is_closed = |&column: &usize| features.depth(corridor.offset(index, column)) > 0.0;
            let closed: u32 = (0..COLUMNS).filter(is_closed).map(|column| 1 << column).sum();
            corridor.closed[index] = closed;
        }
        corridor
    }

    /// The column that is nearest to an `offset`, at the station with this `index`.
    pub fn column(&self, index: usize, offset: f32) -> usize {
        let [left, right] = self.room[index];
        (((f64::from(offset) - left) / (right - left)).clamp(0.0, 1.0) * (COLUMNS - 1) as f64).round() as usize
    }

    /// The columns that are closed at any station from one index to another, which on a circuit may be over its start.
    #[inline]
    pub fn closed_between(&self, from: usize, to: usize) -> u32 {
        let any = |stations: &[u32]| stations.iter().fold(0, |all, closed| all | closed);
        if from <= to { any(&self.closed[from..=to]) } else { any(&self.closed[from..]) | any(&self.closed[..=to]) }
    }

    /// The offset of a `column` at the station with this `index`.
    fn offset(&self, index: usize, column: usize) -> f64 {
        let [left, right] = self.room[index];
        left + (right - left) * column as f64 / (COLUMNS - 1) as f64
    }

    /// The offset of the cheapest way at each station. A circuit is gone round twice, so that the way joins up.
    fn choose_way(&self, features: &[Features], step: f64, is_closed: bool) -> Vec<f64> {
        let count = features.len();
        let lead = if is_closed { count / 2 } else { 0 };
        let order: Vec<usize> = (count - lead..count).chain(0..count).chain(0..lead).collect();
        let mut costs = [0.0; COLUMNS];
        let mut came_from = Vec::with_capacity(order.len());
        for &index in &order {
            let slope = (self.offset(index, 1) - self.offset(index, 0)) / step;
            let best: [(f64, u8); COLUMNS] = std::array::from_fn(|column| {
                let near = column.saturating_sub(MOST_COLUMNS_CROSSED)..COLUMNS.min(column + MOST_COLUMNS_CROSSED + 1);
                let ways = near.map(|from| (costs[from] + (slope * from.abs_diff(column) as f64).powi(2), from as u8));
                let (cost, from) = ways.min_by(|a, b| a.0.total_cmp(&b.0)).unwrap_or_default();
                let outwards = 2.0 * column as f64 / (COLUMNS - 1) as f64 - 1.0;
                (cost + EDGE_COST * outwards * outwards + features[index].cost(self.offset(index, column)), from)
            });
            costs = best.map(|(cost, _)| cost);
            came_from.push(best.map(|(_, from)| from));
        }
        let mut column = (0..COLUMNS).min_by(|&a, &b| costs[a].total_cmp(&costs[b])).unwrap_or_default();
        let mut way = vec![0.0; order.len()];
        for (position, &index) in order.iter().enumerate().rev() {
            way[position] = self.offset(index, column);
            column = came_from[position][column].into();
        }
        way[lead..lead + count].to_vec()
    }
}

impl Features {
    /// How far an `offset` is inside the hazards and outside the pins, in metres.
    fn depth(&self, offset: f64) -> f64 {
        let in_hazards = self.hazards.iter().map(|[left, right]| (offset - left).min(right - offset).max(0.0));
        in_hazards.chain(self.pins.iter().map(|pin| ((offset - pin.offset).abs() - pin.slack).max(0.0))).sum()
    }

    fn cost(&self, offset: f64) -> f64 {
        let boost: f64 = self.pads_at(offset).map(|(_, boost)| boost).sum();
        HAZARD_COST * self.depth(offset).powi(2) - PAD_WORTH * boost
    }

    fn pads_at(&self, offset: f64) -> impl Iterator<Item = &([f64; 2], f64)> {
        self.pads.iter().filter(move |([left, right], _)| (*left..=*right).contains(&offset))
    }

    /// The part of the `room` that is on the same side of each hazard as an `offset`, and on the same pads.
    fn room_round(&self, offset: f64, room: [f64; 2]) -> [f64; 2] {
        let beside = |&[left, right]: &[f64; 2]| {
            if offset < 0.5 * (left + right) { [f64::MIN, left] } else { [right, f64::MAX] }
        };
        let bounds = self.hazards.iter().map(beside).chain(self.pads_at(offset).map(|(offsets, _)| *offsets));
        let [left, right] = bounds.fold(room, |room, bound| [room[0].max(bound[0]), room[1].min(bound[1])]);
        let clear = if left <= right { [left, right] } else { [offset; 2] };
        self.pins.iter().fold(clear, |room, pin| {
            let slack = if pin.is_exact { 0.0 } else { pin.slack };
            within([pin.offset - slack, pin.offset + slack], room)
        })
    }
}

/// The part of a range that is `wanted` and within some `bounds`, or else the end of those that is nearest to it.
pub(super) fn within(wanted: [f64; 2], bounds: [f64; 2]) -> [f64; 2] {
    wanted.map(|offset| offset.max(bounds[0]).min(bounds[1]))
}

/// What each station has on it: the `hazards`, the `pins`, and the track's own zones that cover only part of its width.
fn features(track: &Track, count: usize, limits: &Limits, hazards: &[Patch], pins: &[Pin]) -> Vec<Features> {
    /// The line is held along the road for this many stations to either side of an exact pin.
    const HELD_STATIONS: f64 = 4.0;

    let step = track.length() / count as f64;
    let mut features = vec![Features::default(); count + 1];
    let stations = |from: f64, to: f64| {
        let indices = (from / step).floor() as isize..=(to / step).ceil() as isize;
        indices.filter_map(|index| station_index(index, count, track.is_closed()))
    };
    let mut hazards = hazards.to_vec();
    for zone in track.zones().iter().filter(|zone| !zone.is_full_width()) {
        let (Ok(from), Ok(to)) = (track.locate(&zone.from), track.locate(&zone.to)) else { continue };
        let to = if to < from { to + track.length() } else { to };
        let section = track.section(from);
        let [left, right] = within([*zone.offsets.start(), *zone.offsets.end()], [-section.left, section.right]);
        let boost = zone.boost.map_or(0.0, f64::from);
        if right - left >= section.width() || right == left {
            continue;
        } else if zone.gap || boost < 0.0 || zone.grip.is_some_and(|grip| grip < SLIPPERY_SHARE) {
            hazards.push(Patch { distances: [from, to], offsets: [left, right] });
        } else if boost > 0.0 {
            let inset = (0.4 * (right - left)).min(limits.half_width);
            for index in stations(from, to) {
                features[index].pads.push(([left + inset, right - inset], boost));
            }
        }
    }
    let margin = limits.half_width + HAZARD_MARGIN * limits.scale;
    for Patch { distances: [from, to], offsets: [left, right] } in hazards {
        for index in stations(from - limits.half_length, to + limits.half_length.max(limits.towed_length)) {
            features[index].hazards.push([left - margin, right + margin]);
        }
    }
    for pin in pins {
        let reach = step * if pin.is_exact { HELD_STATIONS } else { 1.0 };
        for index in stations(pin.distance - reach, pin.distance + reach) {
            features[index].pins.push(*pin);
        }
    }
    if track.is_closed() {
        features[count] = features[0].clone();
    }
    features
}

/// The station that an `index` stands for on a track of `count` steps: round a circuit, and none past an open end.
pub(super) fn station_index(index: isize, count: usize, is_closed: bool) -> Option<usize> {
    let index = if is_closed { index.rem_euclid(count as isize) } else { index };
    usize::try_from(index).ok().filter(|&index| index <= count)
}

/// The offsets between which a vehicle can drive at each station. They change smoothly, so that a lane can follow them.
fn room(track: &Track, count: usize, limits: &Limits) -> Vec<[f64; 2]> {
    let step = track.length() / count as f64;
    let lane = Lane { offset: 0.0, margin: limits.margin() };
    let at = |index: usize| {
        let distance = step * index as f64;
        let section = track.section(distance);
        let is_held = limits.hover.is_some_and(|hover| hover.ground_gravity.is_some())
            || (limits.magnet.is_some() && track.conditions(Place::new(distance, 0.0, 0.0)).magnet);
        let steepest = if is_held { STEEPEST_HELD_SIDE } else { STEEPEST_SIDE };
        let up_side = steepest * section.width() / section.curl.abs();
        let reach = up_side.min(MOST_LEAN / track.twist(distance).abs());
        let [left, right] = within([-reach, reach], lane.room(track, distance));
        if limits.towed_length == 0.0 {
            return [left, right];
        }
        // A trailer cuts the corner that its tractor has been in.
        let behind = track.wrap(distance - 0.5 * limits.towed_length);
        let cut = 0.5 * limits.towed_length.powi(2) * track.curvature(behind).dot(track.frame(behind).right);
        within([left - cut, right - cut], [left, right])
    };
    let rough: Vec<[f64; 2]> = (0..=count).map(at).collect();
    let [left, right] = [(0, -1.0), (1, 1.0)].map(|(side, sign)| {
        let reaches = rough.iter().map(|room| sign * room[side]).collect();
        tapered(reaches, STEEPEST_TAPER * step, track.is_closed())
    });
    let pair = |(left, right): (f64, f64)| if -left <= right { [-left, right] } else { [0.5 * (right - left); 2] };
    left.into_iter().zip(right).map(pair).collect()
}

/// Lowers `values` until none is more than a `rise` above its neighbour, and then smooths them.
pub(super) fn tapered(mut values: Vec<f64>, rise: f64, is_closed: bool) -> Vec<f64> {
    let count = values.len() - 1;
    for _ in 0..=usize::from(is_closed) {
        for index in 1..=count {
            values[index] = values[index].min(values[index - 1] + rise);
        }
        for index in (0..count).rev() {
            values[index] = values[index].min(values[index + 1] + rise);
        }
        if is_closed {
            values[0] = values[0].min(values[count]);
            values[count] = values[0];
        }
    }
    let averaged = |values: &[f64]| -> Vec<f64> {
        let near =
            |index: isize| values[station_index(index, count, is_closed).unwrap_or(if index < 0 { 0 } else { count })];
        let mean =
            |index: isize| (index - SMOOTHING..=index + SMOOTHING).map(near).sum::<f64>() / (2 * SMOOTHING + 1) as f64;
        (0..=count as isize).map(mean).collect()
    };
    averaged(&averaged(&values))
}
