//! Straight lines from point to point.

use glam::DVec3;

use super::{Curve, Sample, check_points, enough_distinct};
use crate::Error;

/// Straight lines through points. Point number `i` is at parameter `i`. A road rounds its corners.
#[derive(Clone, Debug)]
pub struct Polyline {
    points: Vec<DVec3>,
    closed: bool,
}

impl Polyline {
    /// The polyline through `points`, in metres. Repeated points are allowed, and a circuit need not repeat its first.
    ///
    /// # Errors
    /// If a coordinate is not finite, or there are under two distinct points (three for a circuit), or too many.
    pub fn new(points: &[DVec3], closed: bool) -> Result<Self, Error> {
        check_points(points)?;
        let kept = enough_distinct(points, closed)?;
        let mut points = points.to_vec();
        if closed {
            let closing = super::closing_point(&points, &kept);
            let first = points[0];
            points[closing..].fill(first);
        }
        Ok(Self { points, closed })
    }
}

impl Curve for Polyline {
    fn spans(&self) -> usize {
        self.points.len() - usize::from(!self.closed)
    }

    fn is_closed(&self) -> bool {
        self.closed
    }

    fn sample(&self, span: usize, t: f64) -> Sample {
        let from = self.points[span];
        let to = self.points[(span + 1) % self.points.len()];
        Sample::new(from.lerp(to, t), to - from)
    }
}
