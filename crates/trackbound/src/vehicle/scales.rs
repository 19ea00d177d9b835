//! What a game multiplies a vehicle by.

/// What a game multiplies a vehicle by, for as long as it likes: an oil slick, damage, a slipstream. All are 1 by
/// default. A value is held to between 0 and 1,000, and NaN counts as 1.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Scales {
    /// What the tyres' friction is multiplied by.
    pub grip: f32,
    /// What the engine's force is multiplied by.
    pub power: f32,
    /// What the air's drag is multiplied by.
    pub drag: f32,
    /// What the top speed is multiplied by, whatever sets that: the drag, the engine's curve or the gears. A vehicle that
    /// is over its new top speed is slowed to it within about a second.
    #[doc(alias = "top speed", alias = "max speed")]
    pub speed: f32,
    /// What the top speed is also multiplied by on ground that is not a road: a verge, run-off, or all beyond the edges of
    /// a track or a guide. A boost ignores it.
    #[doc(alias = "grass", alias = "slowdown")]
    pub off_road: f32,
}

impl Default for Scales {
    fn default() -> Self {
        Self { grip: 1.0, power: 1.0, drag: 1.0, speed: 1.0, off_road: 1.0 }
    }
}

impl Scales {
    /// The top speed is scaled by no less than this, since speeds are divided by the scale.
    pub(crate) const LEAST_SPEED: f32 = 1e-3;

    /// Sets the [grip](Self::grip).
    #[must_use]
    pub const fn with_grip(self, grip: f32) -> Self {
        Self { grip, ..self }
    }

    /// Sets the [power](Self::power).
    #[must_use]
    pub const fn with_power(self, power: f32) -> Self {
        Self { power, ..self }
    }

    /// Sets the [drag](Self::drag).
    #[must_use]
    pub const fn with_drag(self, drag: f32) -> Self {
        Self { drag, ..self }
    }

    /// Sets the [top speed](Self::speed).
    #[must_use]
    pub const fn with_speed(self, speed: f32) -> Self {
        Self { speed, ..self }
    }

    /// Sets the [top speed off the road](Self::off_road).
    #[must_use]
    pub const fn with_off_road(self, off_road: f32) -> Self {
        Self { off_road, ..self }
    }

    /// Whether either scale on the top speed is not 1.
    #[inline]
    pub(crate) fn changes_top_speed(&self) -> bool {
        self.speed != 1.0 || self.off_road != 1.0
    }

    /// Whether no scale is NaN or infinite.
    pub(crate) fn is_finite(&self) -> bool {
        (self.grip + self.power + self.drag + self.speed + self.off_road).is_finite()
    }

    pub(crate) fn in_range(self) -> Self {
        let [grip, power, drag, speed, off_road] = [self.grip, self.power, self.drag, self.speed, self.off_road]
            .map(|scale| if scale.is_nan() { 1.0 } else { scale.clamp(0.0, 1000.0) });
        Self { grip, power, drag, speed, off_road }
    }
}
