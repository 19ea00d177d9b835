//! Finds the smooth surface that a mesh's facets stand for, under a rolling wheel.
//!
//! A damper feels each change of slope from one facet to the next as a blow. So the ground is sliced along the wheel's
//! path, and a parabola is fitted to the slice on both sides of the wheel. That gives a height, a slope and a curvature
//! which change smoothly, and which lag no more than they lead. The slice ends at a true edge, such as a kerb or a ramp's
//! lip. It shrinks with the speed, so a parked vehicle stands on the triangles themselves.

use glam::{DMat3, DVec3, Vec3};

use super::slice::{Profile, Slice};
use crate::math::{Number, Quad, QuadMask, map_corners};
use crate::vehicle::nearby::Nearby;
use crate::vehicle::nearby::facet::Facet;

/// The slice reaches as far each way as the wheel goes in this many seconds.
const WINDOW_SECONDS: f32 = 0.15;
/// The slice reaches no further each way than this many lengths of the facet under the wheel.
const WINDOW_FACETS: f32 = 3.0;
/// The slice reaches this far each way, in metres. Ground is not smoothed over less.
const WINDOWS: std::ops::RangeInclusive<f32> = 0.1..=6.0;
/// The smooth surface is no further than this from the facets, in metres.
const MOST_CORRECTION: f32 = 0.05;
/// Facets whose unit normals are within this distance of each other are one plane.
const SAME_NORMAL: f32 = 1e-5;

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

impl Slice {
    /// The slice for a wheel that is over a `point` of a `facet`, on the side that has this `normal`. It is `None` if the
    /// wheel's `velocity` over the ground is too low to need one.
    #[inline]
    pub fn new(facet: &Facet, point: Vec3, normal: Vec3, velocity: Vec3) -> Option<Self> {
        let (ahead, speed) = velocity.reject_from_normalized(normal).normalize_and_length();
        let window = (speed * WINDOW_SECONDS).min(*WINDOWS.end());
        let distances = Vec3::from_array(map_corners(facet.corners, |corner| (corner - point).dot(ahead)));
        let facet_length = distances.max_element() - distances.min_element();
        WINDOWS.contains(&window).then(|| Self {
            origin: point,
            up: normal,
            ahead,
            across: ahead.cross(normal),
            window: window.min(WINDOW_FACETS * facet_length),
        })
    }

    /// The smooth surface at the slice's middle, or `None` if the `nearby` facets there are one plane.
    pub fn smooth(&self, nearby: &Nearby) -> Option<SmoothGround> {
        let mut profile = Profile::new();
        self.cut(nearby, &mut profile);

        // This is a weighted least-squares fit, with distances in windows.
        let per_window = self.window.recip();
        let mut is_tilted = QuadMask::default();
        let mut first = Quad::splat(1.0);
        let mut last = Quad::splat(-1.0);
        let mut heights = [Quad::default(); 3];
        let mut normal_up = Quad::default();
        let mut normal_across = Quad::default();
        for pieces in &profile {
            is_tilted = is_tilted | pieces.exist & pieces.tilt_squared().is_over(SAME_NORMAL * SAME_NORMAL);
            let in_windows = |distance: Quad| (distance * per_window).clamp(-1.0, 1.0).masked(pieces.exist);
            let back = in_windows(pieces.back);
            let front = in_windows(pieces.front);
            first = first.min(back);
            last = last.max(front);
            let moments: [Quad; 4] = moments(back, front);
            let level = pieces.level.masked(pieces.exist);
            let rise = (pieces.slope * self.window).masked(pieces.exist);
            for (power, sum) in heights.iter_mut().enumerate() {
                *sum = *sum + level * moments[power] + rise * moments[power + 1];
            }
            normal_up = normal_up + pieces.normal.y * moments[0];
            normal_across = normal_across + pieces.normal.z * moments[0];
        }
        if !is_tilted.any() {
            return None;
        }
        let [m0, m1, m2, m3, m4] = moments(f64::from(first.min_element()), f64::from(last.max_element()));
        let heights = DVec3::from_array(map_corners(heights, |sum| sum.sum()[0].into()));
        let parabola =
            (DMat3::from_cols_array(&[m0, m1, m2, m1, m2, m3, m2, m3, m4]).try_inverse()? * heights).as_vec3();

        let camber = normal_across.sum()[0] / normal_up.sum()[0];
        Some(SmoothGround {
            point: self.origin + self.up * parabola.x.clamp(-MOST_CORRECTION, MOST_CORRECTION),
            normal: (self.up - self.ahead * (parabola.y * per_window) + self.across * camber).try_normalize()?,
            curvature: 2.0 * parabola.z * per_window * per_window,
            window: self.window,
        })
    }
}

/// The integrals of the fit's weight, (1 − x²)², times each of the first `COUNT` powers of x, `from` one x `to` another.
#[inline(always)]
fn moments<R: Number, const COUNT: usize>(from: R, to: R) -> [R; COUNT] {
    let mut moments = [R::splat(0.0); COUNT];
    let mut ends = [from, to];
    for (power, moment) in moments.iter_mut().enumerate() {
        let [a, b, c] = map_corners([1, 3, 5], |more| R::splat(1.0) / R::splat((power + more) as f32));
        let factor = |x: R| a + x * x * (c * (x * x) - (b + b));
        *moment = ends[1] * factor(to) - ends[0] * factor(from);
        ends = [ends[0] * from, ends[1] * to];
    }
    moments
}
