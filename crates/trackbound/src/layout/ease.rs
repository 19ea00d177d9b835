//! Ways for a number to change that begin and end gently.

/// An angle that is gained along a clothoid, an arc and a clothoid: its curvature rises steadily, holds, and falls.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Bend {
    /// The whole angle that is gained, in radians.
    pub angle: f64,
    /// Where the bend starts, in metres along the piece.
    pub start: f64,
    /// The bend's length with both of its clothoids, in metres.
    pub length: f64,
    /// The length of each clothoid, in metres.
    pub ease: f64,
}

impl Bend {
    /// A bend of `angle` radians. One that is too short to reach its `radius` keeps its clothoids' sharpness, and so
    /// peaks at a wider radius.
    pub fn new(angle: f64, radius: f64, ease: f64) -> Self {
        let arc = radius * angle.abs();
        let ease = ease.min((ease * arc).sqrt());
        Self { angle, start: 0.0, length: arc.max(ease) + ease, ease }
    }

    /// This bend, starting at `start` metres along the piece.
    pub fn after(self, start: f64) -> Self {
        Self { start, ..self }
    }

    pub fn end(&self) -> f64 {
        self.start + self.length
    }

    /// The distances along the piece at which the bend's curvature has a corner.
    pub fn joins(&self) -> [f64; 4] {
        [self.start, self.start + self.ease, self.end() - self.ease, self.end()]
    }

    /// The angle gained by `s` metres along the piece, and the curvature there.
    pub fn at(&self, s: f64) -> (f64, f64) {
        trapezium(self.angle, s - self.start, self.length, self.ease, |u| (0.5 * u * u, u))
    }
}

/// An `amount` gained by `s` metres of `length`, and its rate. The rate is steady but for `ease` metres at each end,
/// and has no corner, so a path that is shifted by this has no step in its curvature.
pub(super) fn ramp(amount: f64, s: f64, length: f64, ease: f64) -> (f64, f64) {
    trapezium(amount, s, length, ease, |u| (u * u * u * (1.0 - 0.5 * u), u * u * (3.0 - 2.0 * u)))
}

/// A value that goes from 0 to 1 and back as `t` goes from 0 to 1, with no curvature at the ends, and its slope.
pub(super) fn bump(t: f64) -> (f64, f64) {
    let arch = 4.0 * t * (1.0 - t);
    (arch * arch * arch, 12.0 * arch * arch * (1.0 - 2.0 * t))
}

/// An `amount` gained by `s` metres of `length`, and its rate, which rises over `ease` metres, holds, and falls.
/// `entry` gives the (integral, value) of a rate that goes from 0 to 1 with a mean of a half.
fn trapezium(amount: f64, s: f64, length: f64, ease: f64, entry: impl Fn(f64) -> (f64, f64)) -> (f64, f64) {
    if amount == 0.0 || s < 0.0 || s > length || length == 0.0 {
        return (if s > 0.0 { amount } else { 0.0 }, 0.0);
    }
    let peak = amount / (length - ease);
    let from_end = s.min(length - s);
    let (gained, rate) = if from_end < ease {
        let (integral, rate) = entry(from_end / ease);
        (integral * ease, rate)
    } else {
        (from_end - 0.5 * ease, 1.0)
    };
    (if from_end == s { peak * gained } else { amount - peak * gained }, peak * rate)
}
