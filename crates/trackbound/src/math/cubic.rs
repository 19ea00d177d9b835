//! A cubic polynomial of numbers or vectors.

use std::ops::{Add, Mul, Sub};

/// A cubic polynomial, as its coefficients of 1, x, x² and x³.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Cubic<V>(pub [V; 4]);

impl<V: Copy + Add<Output = V> + Sub<Output = V> + Mul<f64, Output = V>> Cubic<V> {
    /// The cubic with the given (value, slope) at x = 0 and at x = `length`.
    pub fn hermite(start: (V, V), end: (V, V), length: f64) -> Self {
        let (from, from_slope) = start;
        let (to, to_slope) = end;
        let inv_length = 1.0 / length;
        let mean_slope = (to - from) * inv_length;
        let early = mean_slope - from_slope;
        let late = to_slope - mean_slope;
        Self([from, from_slope, (early * 2.0 - late) * inv_length, (late - early) * (inv_length * inv_length)])
    }

    /// The value at `x`. The terms are added in pairs: Horner's rule is one chain, and a processor waits on every link.
    #[inline]
    pub fn value(&self, x: f64) -> V {
        let [a, b, c, d] = self.0;
        (a + b * x) + (c + d * x) * (x * x)
    }

    /// The slope of the chord from 0 to `x`, which is still exact when `x` is 0.
    #[inline]
    pub fn mean_slope(&self, x: f64) -> V {
        let [_, b, c, d] = self.0;
        b + (c + d * x) * x
    }

    /// The first derivative at `x`.
    #[inline]
    pub fn slope(&self, x: f64) -> V {
        let [_, b, c, d] = self.0;
        b + c * (2.0 * x) + d * (3.0 * x * x)
    }

    /// The second derivative at `x`.
    #[inline]
    pub fn bend(&self, x: f64) -> V {
        self.0[2] + self.0[2] + self.0[3] * (6.0 * x)
    }

    /// The value and the slope at `x`.
    #[inline]
    pub fn at(&self, x: f64) -> (V, V) {
        (self.value(x), self.slope(x))
    }

    /// This curve after a `linear` map.
    pub fn mapped(&self, linear: impl Fn(V) -> V) -> Self {
        Self(self.0.map(linear))
    }

    /// This curve, with x counted from `start`.
    pub fn starting_at(&self, start: f64) -> Self {
        Self([self.value(start), self.slope(start), self.bend(start) * 0.5, self.0[3]])
    }
}

impl<V: Copy + Add<Output = V>> Cubic<V> {
    /// The value, the slope and the second derivative, which share most of their work.
    #[inline(always)]
    pub fn derivatives<X: Copy>(&self, x: X) -> [V; 3]
    where
        V: Mul<X, Output = V>,
    {
        let [a, b, c, d] = self.0;
        let cubic = d * x;
        let inner = c + cubic;
        let mean = b + inner * x;
        let steeper = inner + cubic;
        [a + mean * x, mean + steeper * x, (steeper + cubic) + (steeper + cubic)]
    }
}
