//! Finds the smooth surface that a mesh's facets stand for, under a rolling wheel.
//!
//! A damper feels each change of slope from one facet to the next as a blow. So the ground is sliced along the wheel's
//! path, and a parabola is fitted to the slice on both sides of the wheel. That gives a height, a slope and a curvature
//! which change smoothly, and which lag no more than they lead. The slice ends at a true edge, such as a kerb or a ramp's
//! lip. It shrinks with the speed, so a parked vehicle stands on the triangles themselves.

use arrayvec::ArrayVec;
use glam::{DMat3, DVec2, DVec3, Vec2, Vec3, dvec2, dvec3, vec2};

use crate::math::{gauss_points, map_corners};
use crate::vehicle::facets::Facet;

/// The slice reaches as far each way as the wheel goes in this many seconds.
const WINDOW_SECONDS: f32 = 0.15;
/// The slice reaches no further each way than this many lengths of the facet under the wheel.
const WINDOW_FACETS: f32 = 3.0;
/// The slice reaches this far each way, in metres. Ground is not smoothed over less.
const WINDOWS: std::ops::RangeInclusive<f32> = 0.1..=6.0;
/// Facets whose normals differ by more than this cosine meet at a true edge. It is 30°, as in a modeller's auto smooth.
pub(super) const CREASE_COSINE: f32 = 0.866;
/// Facets meet at a true edge if a curve through them would be further than this from either, in metres.
const MOST_SAGITTA: f32 = 0.1;
/// Facets join if their ends are within this many metres of each other.
const JOIN_TOLERANCE: f32 = 0.01;
/// The smooth surface is no further than this from the facets, in metres.
const MOST_CORRECTION: f32 = 0.05;
/// A slice has no more pieces than this.
const MOST_PIECES: usize = 48;

/// The smooth surface at one point, in world space.
#[derive(Clone, Copy, Debug)]
pub(super) struct SmoothGround {
    pub point: Vec3,
    pub normal: Vec3,
    /// How sharply the ground curves up along the path, in 1/m.
    pub curvature: f32,
    /// How far each way the ground was fitted, in metres.
    pub window: f32,
}

/// The upright plane through a wheel's path.
pub(super) struct Slice {
    /// The point of the facets that the wheel is over.
    origin: Vec3,
    /// The facet's normal there.
    up: Vec3,
    /// The way that the wheel goes along that facet.
    ahead: Vec3,
    /// The normal of the slice's plane.
    across: Vec3,
    /// How far the slice reaches each way, in metres.
    window: f32,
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

impl Slice {
    /// The slice for a wheel that is over a `point` with this `normal`, and has a `velocity` over the ground. It is `None`
    /// if the wheel is too slow to need one, or the point is on none of the `facets`.
    pub fn new(facets: &[Facet], point: Vec3, normal: Vec3, velocity: Vec3) -> Option<Self> {
        let (ahead, speed) = velocity.reject_from_normalized(normal).normalize_and_length();
        let window = (speed * WINDOW_SECONDS).min(*WINDOWS.end());
        if !WINDOWS.contains(&window) {
            return None;
        }
        // The piece under the wheel is found with the least window, which few facets are in.
        let slice = Self { origin: point, up: normal, ahead, across: ahead.cross(normal), window: *WINDOWS.start() };
        let under = facets.iter().filter_map(|facet| slice.cut(facet)).find(Piece::holds_origin)?;
        Some(Self { window: window.min(WINDOW_FACETS * under.facet_length), ..slice })
    }

    /// How far the slice reaches each way, in metres.
    pub fn window(&self) -> f32 {
        self.window
    }

    /// The smooth surface at the slice's middle, or `None` if the `facets` there are one plane.
    pub fn smooth(&self, facets: &[Facet]) -> Option<SmoothGround> {
        let pieces = self.joined_pieces(facets)?;
        if pieces.iter().all(|piece| piece.normal.abs_diff_eq(pieces[0].normal, 1e-5)) {
            return None;
        }

        // This is a weighted least-squares fit, with distances in windows.
        let mut low_moments = DVec3::ZERO;
        let mut high_moments = DVec2::ZERO;
        let mut heights = DVec3::ZERO;
        let mut mean_normal = Vec3::ZERO;
        for piece in &pieces {
            let in_windows = |end: Vec2| f64::from(end.x / self.window).clamp(-1.0, 1.0);
            let slope = (piece.front.y - piece.back.y) / (piece.front.x - piece.back.x);
            let level = f64::from(piece.height_at(0.0));
            let rise = f64::from(slope * self.window);
            let weight_before = low_moments.x;
            for (x, share) in gauss_points(in_windows(piece.back), in_windows(piece.front)) {
                let weight = share * (1.0 - x * x) * (1.0 - x * x);
                let powers = dvec3(1.0, x, x * x) * weight;
                low_moments += powers;
                high_moments += dvec2(x, x * x) * powers.z;
                heights += powers * (level + rise * x);
            }
            mean_normal += piece.normal * (low_moments.x - weight_before) as f32;
        }
        let ([m0, m1, m2], [m3, m4]) = (low_moments.to_array(), high_moments.to_array());
        let moments = DMat3::from_cols_array(&[m0, m1, m2, m1, m2, m3, m2, m3, m4]);
        let parabola = (moments.try_inverse()? * heights).as_vec3();

        let camber = mean_normal.dot(self.across) / mean_normal.dot(self.up);
        Some(SmoothGround {
            point: self.origin + self.up * parabola.x.clamp(-MOST_CORRECTION, MOST_CORRECTION),
            normal: (self.up - self.ahead * (parabola.y / self.window) + self.across * camber).try_normalize()?,
            curvature: 2.0 * parabola.z / (self.window * self.window),
            window: self.window,
        })
    }

    /// The piece under the wheel, and all that join it on either side with no true edge between.
    fn joined_pieces(&self, facets: &[Facet]) -> Option<ArrayVec<Piece, MOST_PIECES>> {
        let mut loose: ArrayVec<Piece, MOST_PIECES> =
            facets.iter().filter_map(|facet| self.cut(facet)).take(MOST_PIECES).collect();
        let under = loose.swap_remove(loose.iter().position(Piece::holds_origin)?);
        let mut joined = ArrayVec::from_iter([under]);
        for is_ahead in [true, false] {
            let mut last = under;
            loop {
                let mismatch = |other: &Piece| if is_ahead { last.join(other) } else { other.join(&last) };
                let joins = loose.iter().enumerate().filter_map(|(index, other)| Some((index, mismatch(other)?)));
                let Some((index, _)) = joins.min_by(|a, b| a.1.total_cmp(&b.1)) else { break };
                last = loose.swap_remove(index);
                joined.push(last);
            }
        }
        Some(joined)
    }

    /// Where the slice crosses a `facet`, if that is within its window and could be ground.
    #[inline(always)]
    fn cut(&self, facet: &Facet) -> Option<Piece> {
        let offsets = map_corners(facet.corners, |corner| (corner - self.origin).dot(self.across));
        let on_right = offsets.iter().filter(|&&offset| offset > 0.0).count();
        if on_right == 0 || on_right == 3 { None } else { self.cut_crossed(facet, offsets) }
    }

    /// As [`cut`](Self::cut), for a `facet` whose corners are at `offsets` on both sides of the slice.
    fn cut_crossed(&self, facet: &Facet, offsets: [f32; 3]) -> Option<Piece> {
        /// A facet that is further from level than this cosine is no ground.
        const LEVEL_COSINE: f32 = 0.5;

        let distances = map_corners(facet.corners, |corner| (corner - self.origin).dot(self.ahead));
        let first = Vec3::from_array(distances).min_element();
        let last = Vec3::from_array(distances).max_element();
        let normal = facet.normal_along(self.up);
        if first >= self.window || last <= -self.window || normal.dot(self.up) < LEVEL_COSINE || facet.radius > 0.0 {
            return None;
        }
        let corners =
            map_corners([0, 1, 2], |index| vec2(distances[index], (facet.corners[index] - self.origin).dot(self.up)));
        // One corner is alone on its side of the slice, and the slice crosses the two edges from that.
        let [alone, second, third] = match map_corners(offsets, |offset| offset > 0.0) {
            [_, b, c] if b == c => [0, 1, 2],
            [a, _, c] if a == c => [1, 2, 0],
            _ => [2, 0, 1],
        };
        let crossing =
            |other: usize| corners[alone].lerp(corners[other], offsets[alone] / (offsets[alone] - offsets[other]));
        let [one, other] = [crossing(second), crossing(third)];
        let [back, front] = if one.x < other.x { [one, other] } else { [other, one] };
        let is_in_window = back.x < front.x && back.x < self.window && front.x > -self.window;
        is_in_window.then_some(Piece { back, front, normal, facet_length: last - first })
    }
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
