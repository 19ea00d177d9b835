//! Finds the right stretch of a track with no hint.

use glam::DVec3;

use super::strip::Bulk;
use super::zoning::OffsetRanges;
use super::{Projection, Side, Track};
use crate::math::{Aabb, Tree};

/// A stretch ends once it is this long, in metres.
const MAX_LENGTH: f64 = 8.0;
/// A stretch ends once it has turned and twisted by this many radians, so that it is flat enough to have only one
/// nearest point.
const MAX_TURN: f64 = 0.25;
/// Every stretch is taken to bend by this much more than was measured, per metre: its width may change.
const CURVATURE_MARGIN: f64 = 0.02;

/// The range that holds every offset.
pub(super) const ALL_OFFSETS: (f64, f64) = (f64::NEG_INFINITY, f64::INFINITY);

/// The track in short stretches, in a tree of boxes.
#[derive(Clone, Debug, Default)]
pub(super) struct Index {
    pub stretches: Vec<Stretch>,
    pub tree: Tree,
}

/// A range of distance in which no gap, barrier or strip begins or ends.
#[derive(Clone, Copy, Debug)]
pub(super) struct Stretch {
    pub from: f64,
    pub to: f64,
    pub bounds: Aabb,
    /// The greatest curvature of any line in the stretch's surface, or of its edges, in 1/m.
    pub bend: f64,
    /// The height of the stretch's tallest barrier, in metres.
    pub tallest: f64,
}

impl Stretch {
    fn starting(from: f64) -> Self {
        Self { from, to: from, bounds: Aabb::EMPTY, bend: 0.0, tallest: 0.0 }
    }

    /// The distance at a share of the way through the stretch.
    pub fn at(&self, share: f64) -> f64 {
        self.from + (self.to - self.from) * share
    }
}

impl Index {
    pub fn new(track: &Track) -> Self {
        let mut breaks = track.breaks();
        breaks.reverse();
        let mut stretches = Vec::with_capacity((track.length() / MAX_LENGTH) as usize);
        let mut open = Stretch::starting(0.0);
        let mut turn = 0.0;
        for (segment, start, end) in track.table.segments() {
            while open.to < end {
                let next_break = breaks.pop_if(|at| *at <= end);
                let from = open.to;
                let to = next_break.unwrap_or(end);
                let centre = segment.centre.starting_at(from - start);
                let right = segment.right.starting_at(from - start);
                let length = to - from;
                let profile = &track.profile;
                let road = profile.sides.each_ref().map(|side| side.peak(from, to));
                let strips = Side::BOTH
                    .map(|side| track.roadside.as_ref().map_or(Bulk::default(), |strips| strips.bulk(side, from, to)));
                let sides = [road[0] + strips[0].width, road[1] + strips[1].width];
                let barrier = Side::BOTH
                    .map(|side| profile.barriers[side as usize].peak(from, to).max(track.barrier(from, side)));
                // A curled side rises by at most half its width times its angle, and never by more than its diameter.
                let widest = sides[0].max(sides[1]);
                let road_curl = profile.curl.peak(from, to);
                let across_bend = road_curl / (road[0] + road[1]).max(1e-6);
                let curl = road_curl + 2.0 * across_bend * strips[0].width.max(strips[1].width);
                let lift = barrier[0].max(barrier[1]);
                let padding = if curl == 0.0 { 0.0 } else { widest * (0.5 * curl).min(1.0) + lift };
                let padding = padding + strips[0].height.max(strips[1].height);
                let taper_bend = strips[0].bend.max(strips[1].bend);
                // A cubic lies within the hull of its Bézier points.
                for (x, handle) in [(0.0, length / 3.0), (length, -length / 3.0)] {
                    let [at, forward, turning] = centre.derivatives(x);
                    let [across, twisting, bending] = right.derivatives(x);
                    for offset in [-sides[0], sides[1]] {
                        let edge = at + across * offset;
                        let along = forward + twisting * offset;
                        let top = across.cross(along).normalize_or_zero() * lift;
                        let corners = [edge, edge + along * handle].into_iter().flat_map(|point| [point, point + top]);
                        // The top of a barrier turns with the surface between the ends.
                        let sway = lift * length * (turning.length() + twisting.length()) * 0.5;
                        open.bounds = open.bounds.union(corners.fold(Aabb::EMPTY, Aabb::with).padded(padding + sway));
                        let speed_squared = along.length_squared().clamp(0.01, 1.0);
                        let bend = (turning + bending * offset).length() / speed_squared
                            + twisting.length() / speed_squared.sqrt();
                        open.bend = open.bend.max(bend + across_bend + CURVATURE_MARGIN + taper_bend);
                    }
                }
                turn += length * (centre.bend(0.5 * length).length() + right.slope(0.5 * length).length());
                open.to = to;
                open.tallest = open.tallest.max(lift);
                if next_break.is_some() || to - open.from >= MAX_LENGTH || turn >= MAX_TURN || to == track.length() {
                    stretches.push(std::mem::replace(&mut open, Stretch::starting(to)));
                    turn = 0.0;
                }
            }
        }
        stretches.shrink_to_fit();
        Self { tree: Tree::new(stretches.iter().map(|stretch| stretch.bounds)), stretches }
    }
}

impl Track {
    /// The place nearest to `point` on the whole surface, edges and ends included. A gap counts as surface.
    #[doc(alias = "closest point", alias = "nearest point")]
    pub fn project(&self, point: DVec3) -> Projection {
        self.project_within(point, f64::INFINITY, false)
            .map_or_else(|| self.projection(point, 0.0, 0.0), |(_, nearest)| nearest)
    }

    /// The squared distance from `point` to the nearest place, and that place, unless the square is over `limit`.
    pub(super) fn project_within(&self, point: DVec3, limit: f64, skips_gaps: bool) -> Option<(f64, Projection)> {
        let try_stretch = |index: usize, _| {
            let stretch = &self.index.stretches[index];
            let ranges =
                if skips_gaps { self.zoning.solid(stretch.at(0.5)) } else { OffsetRanges::from_iter([ALL_OFFSETS]) };
            let nearest = |offsets| self.nearest_within(point, stretch.at(0.5), stretch.from..=stretch.to, offsets);
            let found =
                ranges.into_iter().filter_map(nearest).min_by(|a, b| a.gap_squared.total_cmp(&b.gap_squared))?;
            Some((found.gap_squared, (found.distance, found.offset)))
        };
        let (gap_squared, (distance, offset)) =
            self.index.tree.best(limit, |bounds| bounds.gap_squared(point), try_stretch)?;
        Some((gap_squared, self.projection(point, distance, offset)))
    }

    /// The box round the whole track, with its barriers.
    pub(crate) fn bounds(&self) -> Aabb {
        self.index.tree.bounds()
    }
}
