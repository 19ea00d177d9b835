//! The plane that best fits heights at scattered points, by least squares.

use glam::{Mat2, Vec2};

/// Fits planes to heights at one fixed set of points.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct PlaneFitter {
    /// One over the number of points.
    inv_count: f32,
    centroid: Vec2,
    /// The inverse of the points' second moment about their centroid.
    inverse: Mat2,
}

/// A plane, as a height at the origin and a slope along each axis.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct FittedPlane {
    pub level: f32,
    pub slope: Vec2,
}

impl PlaneFitter {
    pub fn new(points: impl Iterator<Item = Vec2> + Clone) -> Self {
        let inv_count = 1.0 / points.clone().count().max(1) as f32;
        let centroid = points.clone().sum::<Vec2>() * inv_count;
        let spread: Mat2 = points.map(|point| point - centroid).map(|to| Mat2::from_cols(to * to.x, to * to.y)).sum();
        // Points in a line say nothing of the slope across it.
        let floor = 1e-5 * (spread.x_axis.x + spread.y_axis.y) + 1e-6;
        Self { inv_count, centroid, inverse: (spread + Mat2::IDENTITY * floor).inverse() }
    }

    /// The plane through the `heights`, one at each of the points.
    #[inline]
    pub fn fit(&self, heights: impl Iterator<Item = (Vec2, f32)>) -> FittedPlane {
        let mut sum = 0.0;
        let mut moment = Vec2::ZERO;
        for (at, height) in heights {
            sum += height;
            moment += (at - self.centroid) * height;
        }
        let slope = self.inverse * moment;
        FittedPlane { level: sum * self.inv_count - slope.dot(self.centroid), slope }
    }

    /// The weight of one point's height in the plane's height at the origin. These weights are also the most even that
    /// balance about the origin.
    pub fn share(&self, point: Vec2) -> f32 {
        self.fit([(point, 1.0)].into_iter()).level
    }
}

impl FittedPlane {
    /// The plane's height at `point`.
    #[inline]
    pub fn at(&self, point: Vec2) -> f32 {
        self.level + self.slope.dot(point)
    }
}
