//! Makes a vehicle pay for the height that the ground gives it.
//!
//! A spring that finds a step or a slope under it pushes upwards, and nothing pushes back. Each kerb and each hill would
//! be an engine. So the work of the supports is counted: what they take from the vehicle is a credit, and what they give
//! beyond that comes out of its speed along the ground.

use glam::Vec3;

use crate::STANDARD_GRAVITY;
use crate::vehicle::Body;
use crate::vehicle::tick::Tick;

/// One tick takes at most this share of the energy of the speed along the ground. The rest of a debt is forgiven.
const MOST_ENERGY_SHARE: f32 = 0.5;

/// The most that a vehicle's springs could hold, in J/kg: enough to lift it by its `ride_height`.
pub(in crate::vehicle) fn most_credit(ride_height: f32) -> f32 {
    STANDARD_GRAVITY * ride_height
}

/// Counts the `work` that the supports have done in this tick, in J/kg, against their `credit`, and slows the body for
/// the rest. The ground's normal is `up`.
pub(in crate::vehicle) fn charge_for_work(tick: &Tick, work: f32, up: Vec3, credit: &mut f32, body: &mut Body) {
    let debt = work - *credit;
    *credit = (-debt).clamp(0.0, most_credit(tick.model.ride_height(tick.mode)).max(0.0));
    if debt > 0.0 {
        let along = tick.along_ground(body.velocity, up);
        let share = (2.0 * debt / along.length_squared()).min(MOST_ENERGY_SHARE);
        body.velocity -= along * (1.0 - (1.0 - share).sqrt());
    }
}
