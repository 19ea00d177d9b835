//! The plane that best fits heights at scattered points, by least squares.

use glam::{Mat2, Vec2};

/// Fits planes to heights at one fixed set of points.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct PlaneFitter {
    /// One over the number of points.
    even: f32,
    middle: Vec2,
    /// The inverse of the points' second moment about their middle.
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
        let even = 1.0 / points.clone().count().max(1) as f32;
        let middle = points.clone().sum::<Vec2>() * even;
        let spread: Mat2 = points.map(|point| point - middle).map(|to| Mat2::from_cols(to * to.x, to * to.y)).sum();
        // Points in a line say nothing of the slope across it.
        let floor = 1e-5 * (spread.x_axis.x + spread.y_axis.y) + 1e-6;
        Self { even, middle, inverse: (spread + Mat2::IDENTITY * floor).inverse() }
    }

    /// The plane through the `heights`, one at each of the points.
    #[inline]
    pub fn fit(&self, heights: impl Iterator<Item = (Vec2, f32)>) -> FittedPlane {
        let add = |(sum, moment): (f32, Vec2), (at, height): (Vec2, f32)| {
            (sum + height, moment + (at - self.middle) * height)
        };
        let (sum, moment) = heights.fold((0.0, Vec2::ZERO), add);
        let slope = self.inverse * moment;
        FittedPlane { level: sum * self.even - slope.dot(self.middle), slope }
    }

    /// What one point counts for at the origin. These shares are also the most even that balance about it.
    pub fn share(&self, point: Vec2) -> f32 {
        self.fit([(point, 1.0)].into_iter()).level
    }
}

impl FittedPlane {
    #[inline]
    pub fn at(&self, point: Vec2) -> f32 {
        self.level + self.slope.dot(point)
    }
}
