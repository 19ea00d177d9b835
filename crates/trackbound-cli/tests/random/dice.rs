//! Seeded random choices.

use std::ops::Range;

pub struct Dice(fastrand::Rng);

impl Dice {
    pub fn new(seed: u64) -> Self {
        Self(fastrand::Rng::with_seed(seed))
    }

    /// A number to two decimals, as a person would write it.
    pub fn number(&mut self, range: Range<f64>) -> f64 {
        (100.0 * (range.start + self.0.f64() * (range.end - range.start))).round() / 100.0
    }

    pub fn count(&mut self, range: Range<u32>) -> u32 {
        self.0.u32(range)
    }

    pub fn chance(&mut self, odds: f64) -> bool {
        self.0.f64() < odds
    }

    /// 1 or −1.
    pub fn sign(&mut self) -> f64 {
        self.pick(&[1.0, -1.0])
    }

    pub fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.0.usize(..choices.len())]
    }
}
