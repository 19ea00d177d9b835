//! What a rider feels.

/// What an accelerometer reads, in g, along a vehicle's own axes.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct GForce<R = f32> {
    /// 1 at rest on the flat, and −1 at rest upside down.
    pub vertical: R,
    /// Positive in a turn to the right.
    pub lateral: R,
    /// Positive when it speeds up.
    pub longitudinal: R,
}
