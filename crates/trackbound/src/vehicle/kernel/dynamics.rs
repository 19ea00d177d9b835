//! The numbers that the kernel reads of a whole vehicle.

use super::air::AirControl;
use super::barrier::BarrierResponse;
use super::drive::Powertrain;
use super::helm::HelmModel;
use crate::math::{Vector, decayed_share, lanewise};
use crate::vehicle::Settings;
use crate::vehicle::laws::slide::Slide;
use crate::vehicle::laws::steering::Rack;
use crate::vehicle::model::Chassis;

/// The time in which a parked vehicle takes back most of how far it has strayed, in seconds.
const PARKING_SECONDS: f32 = 0.1;

lanewise! {
    /// A vehicle's settings as the kernel reads them, for one length of tick.
    pub(crate) struct Dynamics<R> {
        /// The inverse of the moments of inertia per unit mass, in 1/m².
        inv_inertia: Vector<R>,
        /// The deceleration from drag, over the speed squared, in 1/m.
        drag: R,
        /// The acceleration from downforce, over the speed squared, in 1/m.
        downforce: R,
        /// The acceleration of full boost, in m/s².
        boost: R,
        /// How high a jump goes, in metres.
        jump_height: R,
        rolling_friction: R,
        /// The speed at which a parked vehicle takes back each metre that it has strayed, in 1/s.
        parking_rate: R,
        /// The z of the point that does not slip in a slow turn, in metres.
        pivot: R,
        powertrain: Powertrain<R>,
        rack: Rack<R>,
        slide: Slide<R>,
        air: AirControl<R>,
        barrier: BarrierResponse<R>,
        helm: HelmModel<R>,
    }
}

impl Dynamics<f32> {
    pub fn new(settings: &Settings, chassis: &Chassis, dt: f32) -> Self {
        Self {
            inv_inertia: chassis.inv_inertia.into(),
            drag: chassis.drag,
            downforce: chassis.downforce,
            boost: settings.boost_force / settings.mass,
            jump_height: settings.jump_height,
            rolling_friction: settings.tyres.rolling_friction,
            parking_rate: decayed_share(dt / PARKING_SECONDS) / dt,
            pivot: chassis.pivot,
            powertrain: Powertrain::new(settings, dt),
            rack: chassis.rack,
            slide: Slide::new(settings, dt),
            air: AirControl::new(&settings.air, dt),
            barrier: BarrierResponse::new(&settings.barriers, dt),
            helm: HelmModel::new(settings, chassis, dt),
        }
    }
}
