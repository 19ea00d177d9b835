//! Curves and tracks for the tests to share.

use std::f64::consts::TAU;

use trackbound::curve::{Curve, Sample, Spline};
use trackbound::glam::{DVec3, dvec3};
use trackbound::layout::{Layout, Piece};
use trackbound::track::{Frame, Section, Track, Zone};

/// A helix about +Y that turns right. With no rise it is an arc, and with one whole turn too, a circle.
pub struct Helix {
    pub radius: f64,
    /// In each turn.
    pub rise: f64,
    pub turns: f64,
}

impl Helix {
    pub fn length(&self) -> f64 {
        self.turns * (TAU * self.radius).hypot(self.rise)
    }
}

impl Curve for Helix {
    fn spans(&self) -> usize {
        1
    }

    fn is_closed(&self) -> bool {
        self.rise == 0.0 && self.turns == 1.0
    }

    fn sample(&self, _: usize, t: f64) -> Sample {
        let (sin, cos) = (TAU * self.turns * t).sin_cos();
        let position = dvec3(-self.radius * cos, self.rise * self.turns * t, -self.radius * sin);
        Sample::new(position, dvec3(TAU * self.radius * sin, self.rise, -TAU * self.radius * cos) * self.turns)
    }
}

pub fn spline(points: &[[f64; 3]], closed: bool) -> Spline {
    Spline::new(&self::points(points), closed).unwrap()
}

/// A circuit that lies in no plane.
pub fn saddle() -> Spline {
    spline(&[[0., 0., 0.], [80., 25., 10.], [110., 0., 90.], [30., 40., 130.], [-40., 5., 60.]], true)
}

pub fn road(curve: &dyn Curve, width: f64) -> Track {
    Track::builder(curve).with_section(Section::flat(width)).build().unwrap()
}

/// `count + 1` distances from one end of a track to the other.
pub fn along(track: &Track, count: u32) -> impl Iterator<Item = f64> + use<> {
    let length = track.length();
    (0..=count).map(move |i| length * f64::from(i) / f64::from(count))
}

/// The angle between two unit vectors, which keeps its digits when it is small.
pub fn degrees(a: DVec3, b: DVec3) -> f64 {
    a.cross(b).length().atan2(a.dot(b)).to_degrees()
}

/// The furthest that any axis of one frame is from the other's.
pub fn degrees_apart(a: &Frame, b: &Frame) -> f64 {
    degrees(a.forward, b.forward).max(degrees(a.right, b.right)).max(degrees(a.up, b.up))
}

pub fn is_orthonormal(frame: &Frame) -> bool {
    let Frame { position, forward, right, up, .. } = *frame;
    let has_unit_axes = [forward, right, up].iter().all(|axis| (axis.length() - 1.0).abs() < 1e-8);
    position.is_finite() && has_unit_axes && right.cross(forward).abs_diff_eq(up, 1e-8)
}

pub fn points(points: &[[f64; 3]]) -> Vec<DVec3> {
    points.iter().copied().map(DVec3::from_array).collect()
}

pub fn laid(pieces: &[Piece]) -> Track {
    Layout::new(pieces).unwrap().builder().build().unwrap()
}

/// From the origin along −Z, 12 m wide, with barriers.
pub fn straight(length: f64, zones: impl IntoIterator<Item = Zone>) -> Track {
    Layout::new(&[Piece::straight(length)]).unwrap().builder().with_zones(zones).build().unwrap()
}

/// The greatest value of `measure` at `count + 1` distances.
pub fn peak(track: &Track, count: u32, measure: impl Fn(f64) -> f64) -> f64 {
    along(track, count).map(measure).max_by(f64::total_cmp).unwrap()
}

#[track_caller]
pub fn assert_within(found: f64, expected: f64, tolerance: f64) {
    assert!((found - expected).abs() <= tolerance, "{found}, and not {expected} ± {tolerance}");
}
