//! The gains and shares that depend on the length of a tick.

use std::f32::consts::TAU;

use super::MAX_QUADS;
use crate::math::{Number, Quad, decayed_share};
use crate::vehicle::laws::slide::Slide;
use crate::vehicle::laws::spring::Gains;
use crate::vehicle::{Hover, Law, Settings, Spring};

/// The landing assist draws a vehicle in at this share of the rate at which it turns it.
const LANDING_PULL_SHARE: f32 = 0.6;
/// The time in which a parked vehicle takes back most of how far it has strayed, in seconds.
const PARKING_SECONDS: f32 = 0.1;

/// What depends on the settings and the length of a tick, and is too slow to work out on each.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Tuning {
    /// The length of a tick, in seconds. It is 0 before the first.
    pub dt: f32,
    pub slide: Slide<f32>,
    /// The spring that levels a vehicle in the air.
    pub levelling: Gains<f32>,
    /// The spring that turns a vehicle back onto its wheels.
    pub righting: Gains<f32>,
    /// The cosine of the tilt at which righting begins.
    pub righting_cosine: f32,
    /// The share of a turn asked for in the air that one tick gives.
    pub air_response: f32,
    /// The spring that turns a vehicle to face a magnet that it is landing on.
    pub landing_tilt: Gains<f32>,
    /// The spring that draws a vehicle onto a magnet that it is landing on.
    pub landing_pull: Gains<f32>,
    /// The share of the yaw towards a barrier's line that one tick makes.
    pub barrier_alignment: f32,
    /// The speed at which a parked vehicle takes back each metre that it has strayed, in 1/s.
    pub parking_rate: f32,
    pub hover: HoverGains,
    /// The wheels' springs, four to a group.
    pub springs: [Gains<Quad>; MAX_QUADS],
}

/// The springs of a hovering vehicle.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct HoverGains {
    pub lift: Gains<f32>,
    pub tilt: Gains<f32>,
    pub heading: Gains<f32>,
    /// The share of what the controls ask that one tick gives.
    pub response: f32,
}

impl Tuning {
    #[cold]
    pub(super) fn new(settings: &Settings, dt: f32) -> Self {
        let critically_damped = |frequency: f32| Spring::new(frequency, 1.0).gains(dt);
        Self {
            dt,
            slide: Slide::new(settings, dt),
            levelling: critically_damped(settings.air.levelling),
            righting: critically_damped(settings.righting.frequency),
            righting_cosine: libm::cosf(settings.righting.tilt),
            air_response: decayed_share(settings.air.response * dt),
            landing_tilt: critically_damped(settings.magnet.assist),
            landing_pull: critically_damped(LANDING_PULL_SHARE * settings.magnet.assist),
            barrier_alignment: decayed_share(settings.barriers.alignment * dt),
            parking_rate: decayed_share(1.0 / PARKING_SECONDS * dt) / dt,
            hover: HoverGains {
                lift: lift_spring(&settings.hover).gains(dt),
                tilt: settings.hover.tilt.gains(dt),
                heading: critically_damped(settings.helm.frequency),
                response: decayed_share(TAU * settings.helm.frequency * dt),
            },
            springs: wheel_springs(settings, dt),
        }
    }
}

/// The gains of each wheel's spring. A lane with no wheel has none.
fn wheel_springs(settings: &Settings, dt: f32) -> [Gains<Quad>; MAX_QUADS] {
    let mut quads = [Gains { dt: Quad::splat(dt), ..Gains::default() }; MAX_QUADS];
    for (index, wheel) in settings.wheels.iter().enumerate() {
        let gains = wheel.spring.gains(dt);
        quads[index / 4].stiffness[index % 4] = gains.stiffness;
        quads[index / 4].damping[index % 4] = gains.damping;
    }
    quads
}

/// The spring that a hover law amounts to, leaving out any integral term.
fn lift_spring(hover: &Hover) -> Spring {
    /// A PID controller's damping ratio is held to this.
    const MOST_DAMPING: f32 = 10.0;

    match hover.law {
        Law::Spring => hover.spring,
        Law::Pid => {
            let rate = (hover.pid.coil * hover.pid.proportional).sqrt();
            let damping_ratio = 0.5 * hover.pid.coil * hover.pid.derivative / rate.max(1e-3);
            Spring::new(rate / TAU, damping_ratio.min(MOST_DAMPING))
        }
    }
}
