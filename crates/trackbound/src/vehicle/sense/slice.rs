//! Slices the facets along a wheel's path, and finds the pieces that join the one under the wheel with no true edge between.

use arrayvec::ArrayVec;
use glam::{Vec2, Vec3, vec2};

use crate::math::{Number, Quad, QuadMask, Vector, map_corners, vector};
use crate::vehicle::nearby::Nearby;
use crate::vehicle::nearby::groups::FacetGroup;

/// Facets whose normals differ by more than this cosine meet at a true edge. It is 30°, as in a modeller's auto smooth.
pub(super) const CREASE_COSINE: f32 = 0.866;
/// Two unit normals that are each within this distance of a third make no crease.
const HALF_CREASE: f32 = 0.258;
/// Facets meet at a true edge if a curve through them would be further than this from either, in metres.
const MOST_SAGITTA: f32 = 0.1;
/// Facets join if their ends are within this many metres of each other.
const JOIN_TOLERANCE: f32 = 0.01;
/// A facet that is further from level than this cosine is no ground.
const LEVEL_COSINE: f32 = 0.5;
/// A slice has pieces from no more groups of facets than this.
const MOST_GROUPS: usize = 32;

/// The upright plane through a wheel's path, in world space.
pub(super) struct Slice {
    /// The point of the facets that the wheel is over.
    pub origin: Vec3,
    /// The facet's normal there.
    pub up: Vec3,
    /// The way that the wheel goes along that facet.
    pub ahead: Vec3,
    /// The normal of the slice's plane.
    pub across: Vec3,
    /// How far the slice reaches each way, in metres.
    pub window: f32,
}

/// Where a slice crosses each of four facets. Distances are ahead of its origin, and all is in metres.
pub(super) struct Pieces {
    /// The lanes that have a piece. The others hold any numbers.
    pub exist: QuadMask,
    /// The distance at which a piece begins.
    pub back: Quad,
    /// The distance at which a piece ends.
    pub front: Quad,
    /// The height of a piece's line at the origin.
    pub level: Quad,
    pub slope: Quad,
    /// The facet's normal, along the slice's `ahead` (x), its `up` (y) and its `across` (z).
    pub normal: Vector<Quad>,
    /// How far the whole facet reaches along the path.
    facet_length: Quad,
}

pub(super) type Profile = ArrayVec<Pieces, MOST_GROUPS>;

/// A slice's origin and axes in the frame of the groups of facets, in every lane.
struct Cutter {
    origin: Vector<Quad>,
    up: Vector<Quad>,
    ahead: Vector<Quad>,
    across: Vector<Quad>,
    window: Quad,
}

impl Slice {
    /// Fills a `profile` with the piece under the wheel, and all that join it on either side with no true edge between.
    #[inline(always)]
    pub fn cut(&self, nearby: &Nearby, profile: &mut Profile) {
        let cutter = Cutter {
            origin: Vector::splat(nearby.local_point(self.origin)),
            up: Vector::splat(nearby.local_vector(self.up)),
            ahead: Vector::splat(nearby.local_vector(self.ahead)),
            across: Vector::splat(nearby.local_vector(self.across)),
            window: Quad::splat(self.window),
        };
        nearby.visit_groups(
            |boxes| {
                boxes.are_near_plane(cutter.origin, cutter.across, Quad::default())
                    & boxes.are_near_plane(cutter.origin, cutter.ahead, cutter.window)
            },
            |_, group| {
                if let Some(pieces) = cutter.cut(group) {
                    _ = profile.try_push(pieces);
                }
            },
        );
        if !is_one_gentle_line(profile, self.window) {
            keep_joined(profile);
        }
    }
}

impl Cutter {
    /// Where the slice crosses those facets of a `group` that are within its window and could be ground, if any are.
    #[inline(always)]
    fn cut(&self, group: &FacetGroup) -> Option<Pieces> {
        let corners = map_corners(group.corners, |corner| corner - self.origin);
        let offsets = map_corners(corners, |corner| corner.dot(self.across));
        let is_right = map_corners(offsets, |offset| offset.is_over(0.0));
        let is_crossed = group.exists & (is_right[0] ^ is_right[1] | is_right[1] ^ is_right[2]);
        if !is_crossed.any() {
            return None;
        }

        // The slice crosses two of the edges. The first of those is not the last edge, and the second is not the first.
        let distances = map_corners(corners, |corner| corner.dot(self.ahead));
        let crossing =
            |from: usize, to: usize| distances[from].lerp(distances[to], offsets[from] / (offsets[from] - offsets[to]));
        let middle = crossing(1, 2);
        let one = Quad::select(is_right[0] ^ is_right[1], crossing(0, 1), middle);
        let other = Quad::select(is_right[2] ^ is_right[0], crossing(2, 0), middle);
        let back = one.min(other);
        let front = one.max(other);

        let normal = vector(group.normal.dot(self.ahead), group.normal.dot(self.up), group.normal.dot(self.across));
        let is_ground = normal.y.abs().is_over(LEVEL_COSINE) & !group.radius.is_over(0.0);
        let is_in_window = back.less_than(front) & back.less_than(self.window) & (-self.window).less_than(front);
        let exist = is_crossed & is_ground & is_in_window;
        let per_cosine = normal.y.recip();
        let [a, b, c] = distances;
        exist.any().then(|| Pieces {
            exist,
            back,
            front,
            level: corners[0].dot(group.normal) * per_cosine,
            slope: -normal.x * per_cosine,
            normal: normal * normal.y.sign(),
            facet_length: a.max(b).max(c) - a.min(b).min(c),
        })
    }
}

impl Pieces {
    /// The square of how far each normal is from the slice's `up`.
    #[inline(always)]
    pub fn tilt_squared(&self) -> Quad {
        let from_up = self.normal - Vector::splat(Vec3::Y);
        from_up.dot(from_up)
    }

    fn get(&self, lane: usize) -> Piece {
        let end = |distance: f32| vec2(distance, self.level[lane] + self.slope[lane] * distance);
        Piece {
            back: end(self.back[lane]),
            front: end(self.front[lane]),
            normal: self.normal.get(lane),
            facet_length: self.facet_length[lane],
        }
    }
}

/// Whether the pieces of a `profile` are one unbroken line through the whole `window`, and none is near a true edge.
///
/// That is the usual case, and it needs no sorting. In such a line each end inside the window is the front of one piece and
/// the back of another, so any measure of those ends cancels out.
#[inline(always)]
fn is_one_gentle_line(profile: &Profile, window: f32) -> bool {
    /// The measures cancel to within this many metres, which is rounding.
    const TOLERANCE: f32 = 2e-4;

    let window = Quad::splat(window);
    let per_window = window.recip();
    let mut is_any_steep = QuadMask::default();
    let mut length = Quad::default();
    let mut steps = Quad::default();
    for pieces in profile {
        let most_tilt = Quad::splat(HALF_CREASE).min(Quad::splat(4.0 * MOST_SAGITTA) / pieces.facet_length);
        is_any_steep = is_any_steep | pieces.exist & !pieces.tilt_squared().less_than(most_tilt * most_tilt);
        length = length + (pieces.front.min(window) - pieces.back.max(-window)).masked(pieces.exist);
        // The weight changes along the slice, so that a step up does not cancel a step down.
        let measure = |distance: Quad| {
            let height = pieces.level + pieces.slope * distance;
            ((height + 1.0) * (distance * per_window + 2.0)).masked(pieces.exist & distance.abs().less_than(window))
        };
        steps = steps + (measure(pieces.front) - measure(pieces.back));
    }
    !is_any_steep.any() && (length.sum() - window * 2.0).abs().max(steps.sum().abs())[0] < TOLERANCE
}

/// Drops from a `profile` each piece that does not join the one under the wheel.
#[inline(never)]
fn keep_joined(profile: &mut Profile) {
    let mut loose = ArrayVec::<(Piece, usize), { 4 * MOST_GROUPS }>::new();
    for (group, pieces) in profile.iter_mut().enumerate() {
        let exist = std::mem::take(&mut pieces.exist);
        loose.extend(exist.lanes().map(|lane| (pieces.get(lane), 4 * group + lane)));
    }
    let Some(index) = loose.iter().position(|(piece, _)| piece.holds_origin()) else { return };
    let mut keep = |(piece, slot): (Piece, usize)| {
        let exist = &mut profile[slot / 4].exist;
        *exist = *exist | QuadMask::from_fn(|lane| lane == slot % 4);
        piece
    };
    let under = keep(loose.swap_remove(index));
    for is_ahead in [true, false] {
        let mut last = under;
        loop {
            let mismatch = |other: &Piece| if is_ahead { last.join(other) } else { other.join(&last) };
            let joins = loose.iter().enumerate().filter_map(|(index, (other, _))| Some((index, mismatch(other)?)));
            let Some((index, _)) = joins.min_by(|a, b| a.1.total_cmp(&b.1)) else { break };
            last = keep(loose.swap_remove(index));
        }
    }
}

/// Where a slice crosses one facet. Its ends are a distance ahead (x) and a height (y), in metres.
#[derive(Clone, Copy)]
struct Piece {
    back: Vec2,
    front: Vec2,
    normal: Vec3,
    /// How far the whole facet reaches along the path, in metres.
    facet_length: f32,
}

impl Piece {
    fn height_at(&self, distance: f32) -> f32 {
        self.back.y + (self.front.y - self.back.y) * ((distance - self.back.x) / (self.front.x - self.back.x))
    }

    /// Whether this is the piece that the wheel is over.
    fn holds_origin(&self) -> bool {
        /// The wheel's ray and the slice agree to within this many metres.
        const TOLERANCE: f32 = 0.002;

        let nearest = 0.0_f32.clamp(self.back.x, self.front.x);
        vec2(nearest, self.height_at(nearest)).length() < TOLERANCE
    }

    /// The square of the gap from this piece's front to the back of the `next`, in m², if the ground is smooth from one to the other.
    fn join(&self, next: &Self) -> Option<f32> {
        let mismatch = self.front.distance_squared(next.back);
        let sagitta = || self.normal.distance(next.normal) * self.facet_length.min(next.facet_length) / 8.0;
        let is_smooth = || self.normal.dot(next.normal) > CREASE_COSINE && sagitta() < MOST_SAGITTA;
        (mismatch < JOIN_TOLERANCE * JOIN_TOLERANCE && is_smooth()).then_some(mismatch)
    }
}
