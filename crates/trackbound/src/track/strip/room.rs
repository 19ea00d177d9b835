//! Narrows a road's strips where they have no room: inside a tight bend, and where another road leaves or joins.

use std::f64::consts::PI;

use crate::Error;
use crate::track::channel::Channel;
use crate::track::junction::{IN_THE_WAY, Overlap, SAME_GROUND};
use crate::track::narrow::{MARGIN, MAX_RADIUS_SHARE, STEP, taper};
use crate::track::{Place, Side, Track, Warning};

/// The shortest road has its room measured in this many steps.
const FEWEST_STEPS: usize = 64;

/// A limit on the width of all the strips on one side, at one distance.
#[derive(Clone, Copy)]
pub(in crate::track) struct Cut {
    side: Side,
    /// The distance, as a count of steps from the start.
    step: usize,
    /// The width that is allowed, in metres.
    room: f64,
}

/// The number of even steps in which a `track` is measured.
pub(super) fn step_count(track: &Track) -> usize {
    ((track.length() / STEP).ceil() as usize).max(FEWEST_STEPS)
}

impl Track {
    fn distance_at_step(&self, step: usize) -> f64 {
        self.length() * (step as f64 / step_count(self) as f64)
    }

    /// The width of all the strips on one side at a distance on the track, in metres.
    fn strips_width(&self, distance: f64, side: Side) -> f64 {
        self.outer_width(distance, side).0 - self.side_width(distance, side).0
    }

    /// Refuses a strip that would continue a curled road past upright. A pipe has no edge for one to lie on.
    pub(super) fn refuse_overhanging_strips(&self) -> Result<(), Error> {
        for distance in (0..=step_count(self)).map(|step| self.distance_at_step(step)) {
            let Some((curvature, _)) = self.profile.curvature(distance) else { continue };
            let mut spans = Side::BOTH.into_iter().flat_map(|side| self.spans(distance, side));
            if let Some(span) = spans.find(|span| curvature.abs() * span.outer.reach > 0.5 * PI) {
                let cause = format!(
                    "at {distance:.0} m the road curls so far that this strip would overhang it: \
                     keep the strip off that stretch with `from` and `to`"
                );
                return Err(Error::invalid(cause).within_item("strips", span.strip));
            }
        }
        Ok(())
    }

    /// Narrows the strips that would fold over themselves on the inside of a bend, and warns of each such bend.
    pub(super) fn fit_strips_to_bends(&mut self) {
        let mut cuts = Vec::new();
        for side in Side::BOTH {
            let first = cuts.len();
            cuts.extend((0..=step_count(self)).filter_map(|step| self.cut_for_bend(side, step)));
            for bend in cuts[first..].chunk_by(|a, b| a.step + 1 == b.step) {
                let Some(tightest) = bend.iter().min_by(|a, b| a.room.total_cmp(&b.room)) else { continue };
                let distance = self.distance_at_step(tightest.step);
                let from = self.strips_width(distance, side);
                self.warnings.push(Warning::StripsNarrowed { distance, side, from, to: tightest.room });
            }
        }
        self.cut_strips(&cuts);
    }

    /// The cut that a bend needs at one `step`, if it needs any. The bend is tried halfway to the next steps too.
    fn cut_for_bend(&self, side: Side, step: usize) -> Option<Cut> {
        let distance = self.distance_at_step(step);
        let half_step = 0.5 * self.distance_at_step(1);
        let room_at = |distance: f64| {
            let distance = self.wrap(distance);
            let frame = self.frame(distance);
            let bend = self.curvature(distance);
            let across = side.sign() * bend.dot(frame.right);
            // A curled side also rises towards the centre of a dip, by less than its own width.
            let rising = self.profile.curvature(distance).map_or(0.0, |(curl, _)| curl.signum() * bend.dot(frame.up));
            let inwards = across.max(0.0) + rising.max(0.0);
            (MAX_RADIUS_SHARE - MARGIN) / inwards.abs() - self.side_width(distance, side).0
        };
        let width = self.strips_width(distance, side);
        let room = [-half_step, 0.0, half_step].map(|on| room_at(distance + on)).into_iter().fold(width, f64::min);
        (room.max(0.0) < width).then_some(Cut { side, step, room: room.max(0.0) })
    }

    /// The cuts that keep the strips off the `other` road, where the two `overlap` at a junction.
    pub(in crate::track) fn cuts_for_junction(&self, overlap: &Overlap, other: &Track) -> Vec<Cut> {
        let count = step_count(self) as i64;
        let step_length = self.distance_at_step(1);
        let first = (overlap.range.start / step_length).floor() as i64;
        let last = (overlap.range.end / step_length).ceil() as i64;
        let mut cuts = Vec::new();
        for unwrapped in first..=last {
            let step = if self.is_closed() { unwrapped.rem_euclid(count) } else { unwrapped.clamp(0, count) } as usize;
            let near =
                overlap.other_start + overlap.other_rate * (unwrapped as f64 * step_length - overlap.range.start);
            for side in Side::BOTH {
                let room = self.room_beside(self.distance_at_step(step), side, other, near);
                cuts.extend(room.map(|room| Cut { side, step, room }));
            }
        }
        cuts
    }

    /// How wide the strips on one `side` may be at a `distance`, if the `other` road limits them around its distance
    /// `near`. The strips of two roads that part meet halfway between them.
    fn room_beside(&self, distance: f64, side: Side, other: &Track, near: f64) -> Option<f64> {
        /// A point this near an open end of the other road is where the two are joined end to end, in metres.
        const AT_END: f64 = 1e-3;

        let width = Some(self.strips_width(distance, side)).filter(|&width| width > 0.0)?;
        let edge = self.side_width(distance, side).0;
        let [inner, outer] = [edge, edge + width].map(|reach| {
            let point = self.base_surface(Place::new(distance, side.sign() * reach, 0.0)).position;
            other.project_surface(point, near).place
        });
        let is_beside = other.is_closed() || (AT_END..other.length() - AT_END).contains(&inner.distance);
        if !is_beside || inner.height.abs() >= SAME_GROUND {
            return None;
        }
        let facing = Side::of(inner.offset);
        let gap = inner.offset.abs() - other.side_width(inner.distance, facing).0;
        if gap < -IN_THE_WAY {
            return Some(0.0);
        }
        // Each metre of these strips comes this many metres nearer to the other road.
        let approach = facing.sign() * (inner.offset - outer.offset) / width;
        let halfway = gap / (1.0 + approach);
        let up_to_its_strips = (gap - other.strips_width(inner.distance, facing)) / approach;
        Some(halfway.max(up_to_its_strips).max(0.0)).filter(|&room| approach > 0.0 && room < width)
    }

    /// Lowers the strips' room to these `cuts`. They regain their width gently, so that a barrier has no step.
    pub(in crate::track) fn cut_strips(&mut self, cuts: &[Cut]) {
        let extent = self.table.extent;
        for side in Side::BOTH.into_iter().filter(|&side| cuts.iter().any(|cut| cut.side == side)) {
            let distances: Vec<f64> = (0..=step_count(self)).map(|step| self.distance_at_step(step)).collect();
            let Some(roadside) = &mut self.roadside else { return };
            let strips = &mut roadside.sides[side as usize];
            let widest = strips.widest();
            let mut limits: Vec<_> = distances.into_iter().map(|at| (at, strips.room.value(at).min(widest))).collect();
            for cut in cuts.iter().filter(|cut| cut.side == side) {
                limits[cut.step].1 = limits[cut.step].1.min(cut.room);
            }
            taper(&mut limits, extent.closed);
            strips.room = Channel::new(limits, widest, extent);
        }
    }
}
