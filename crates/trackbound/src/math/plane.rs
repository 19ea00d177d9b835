//! The plane that best fits heights at scattered points, by least squares.

use glam::{Mat2, Vec2};

/// Where the points are. It serves any number of fits.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Scatter {
    even: f32,
    middle: Vec2,
    inverse: Mat2,
}

/// A height that is linear in a point.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Incline {
    pub level: f32,
    pub slope: Vec2,
}

impl Scatter {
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
    pub fn fit(&self, heights: impl Iterator<Item = (Vec2, f32)>) -> Incline {
        let add = |(sum, moment): (f32, Vec2), (at, height): (Vec2, f32)| {
            (sum + height, moment + (at - self.middle) * height)
        };
        let (sum, moment) = heights.fold((0.0, Vec2::ZERO), add);
        let slope = self.inverse * moment;
        Incline { level: sum * self.even - slope.dot(self.middle), slope }
    }

    /// What one point counts for at the origin. These shares are also the most even that balance about it.
    pub fn share(&self, point: Vec2) -> f32 {
        self.fit([(point, 1.0)].into_iter()).level
    }
}

impl Incline {
    #[inline]
    pub fn at(&self, point: Vec2) -> f32 {
        self.level + self.slope.dot(point)
    }
}
