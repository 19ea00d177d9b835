//! The gains and shares that depend on the length of a tick.

use super::{Chassis, MAX_QUADS};
use crate::math::{Lanewise, Number, Quad};
use crate::vehicle::kernel::Dynamics;
use crate::vehicle::laws::spring::Gains;
use crate::vehicle::{Settings, Spring};

/// The landing assist draws a vehicle in at this share of the rate at which it turns it.
const LANDING_PULL_SHARE: f32 = 0.6;
/// A rider keeps a bike upright by a spring of this many hertz.
const BALANCE_FREQUENCY: f32 = 4.0;
/// A rider lifts a bike's nose by a spring of this many hertz.
const WHEELIE_FREQUENCY: f32 = 1.0;

/// What depends on the settings and the length of a tick, and is too slow to work out on each.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Tuning {
    /// The length of a tick, in seconds. It is 0 before the first.
    pub dt: f32,
    pub dynamics: Dynamics<f32>,
    /// The spring that turns a vehicle back onto its wheels.
    pub righting: Gains<f32>,
    /// The cosine of the tilt at which righting begins.
    pub righting_cosine: f32,
    /// The spring that turns a vehicle to face a magnet that it is landing on.
    pub landing_tilt: Gains<f32>,
    /// The spring that draws a vehicle onto a magnet that it is landing on.
    pub landing_pull: Gains<f32>,
    /// The wheels' springs, four to a group.
    pub springs: [Gains<Quad>; MAX_QUADS],
    /// The spring that keeps a bike upright.
    pub balance: Gains<f32>,
    /// The spring that leans a bike.
    pub lean: Gains<f32>,
    /// The spring that lifts a bike's nose.
    pub wheelie: Gains<f32>,
}

impl Tuning {
    #[cold]
    pub(super) fn new(settings: &Settings, chassis: &Chassis, dt: f32) -> Self {
        let critically_damped = |frequency: f32| Spring::new(frequency, 1.0).gains(dt);
        Self {
            dt,
            dynamics: Dynamics::new(settings, chassis, dt),
            righting: critically_damped(settings.righting.frequency),
            righting_cosine: libm::cosf(settings.righting.tilt),
            landing_tilt: critically_damped(settings.magnet.assist),
            landing_pull: critically_damped(LANDING_PULL_SHARE * settings.magnet.assist),
            springs: wheel_springs(settings, dt),
            balance: critically_damped(BALANCE_FREQUENCY),
            lean: critically_damped(settings.bike.frequency),
            wheelie: critically_damped(WHEELIE_FREQUENCY),
        }
    }
}

/// The gains of each wheel's spring. A lane with no wheel has none.
fn wheel_springs(settings: &Settings, dt: f32) -> [Gains<Quad>; MAX_QUADS] {
    let mut quads = [Gains { dt: Quad::splat(dt), ..Gains::default() }; MAX_QUADS];
    for (index, wheel) in settings.wheels.iter().enumerate() {
        quads[index / 4].set_lane(index % 4, &wheel.spring.gains(dt));
    }
    quads
}
