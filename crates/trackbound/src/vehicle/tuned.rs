//! The gains and shares that depend on the length of a tick.

use super::laws::slide::Slide;
use super::laws::spring::Gains;
use super::{Settings, Spring, Vehicle, parking};
use crate::math::decayed_share;

/// The landing assist draws a vehicle in at this share of the rate at which it turns it.
const DRAW: f32 = 0.6;

/// What depends on the settings and the length of a tick, and is too slow to work out on each.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Tuned {
    pub dt: f32,
    pub slide: Slide<f32>,
    pub levelling: Gains<f32>,
    pub righting: Gains<f32>,
    /// The cosine of the tilt at which righting begins.
    pub righting_tilt: f32,
    /// The share of a turn asked for in the air that one tick gives.
    pub air_response: f32,
    pub tilt: Gains<f32>,
    pub draw: Gains<f32>,
    /// The share of an owed yaw that one tick pays.
    pub alignment: f32,
    pub relax: f32,
}

impl Tuned {
    /// Tuned for no length of tick yet.
    pub fn new(settings: &Settings) -> Self {
        Self { righting_tilt: libm::cosf(settings.righting.tilt), ..Self::default() }
    }
}

impl Vehicle {
    #[inline]
    pub(crate) fn tune(&mut self, dt: f32) {
        if self.tuned.dt != dt {
            self.retune(dt);
        }
    }

    #[cold]
    fn retune(&mut self, dt: f32) {
        let decayed_share = |rate: f32| decayed_share(rate * dt);
        self.tuned = Tuned {
            dt,
            slide: Slide::new(&self.settings, dt),
            levelling: Spring::new(self.settings.air.levelling, 1.0).gains(dt),
            righting: Spring::new(self.settings.righting.frequency, 1.0).gains(dt),
            air_response: decayed_share(self.settings.air.response),
            tilt: Spring::new(self.settings.magnet.assist, 1.0).gains(dt),
            draw: Spring::new(DRAW * self.settings.magnet.assist, 1.0).gains(dt),
            alignment: decayed_share(self.settings.barriers.alignment),
            relax: decayed_share(1.0 / parking::RELAX) / dt,
            ..self.tuned
        };
        self.craft.tune(&self.settings, dt);
        for (index, wheel) in self.settings.wheels.iter().enumerate() {
            self.corners.tune(index, wheel.spring.gains(dt));
        }
    }
}
