//! Makes a vehicle pay for the height that the ground gives it.
//!
//! A spring that finds a step or a slope under it pushes upwards, and nothing pushes back. Each kerb and each hill would
//! be an engine. So the work of the supports is counted: what they take from the vehicle is a credit, and what they give
//! beyond that comes out of its speed along the ground.

use glam::Vec3;

use crate::vehicle::Body;
use crate::vehicle::tick::Tick;

/// One tick takes at most this share of the energy of the speed along the ground. The rest of a debt is forgiven.
const MOST_ENERGY_SHARE: f32 = 0.75;
/// No debt slows a vehicle below this many m/s while its engine pushes. At such a crawl, the engine pays for the climb.
const CRAWL: f32 = 0.8;
/// A craft owes the energy of no more than this many metres of a fall. A longer one is a real drop, and no hill.
const LONGEST_OWED_FALL: f32 = 20.0;

/// Makes a vehicle on wheels pay for the `work` that its springs have done in this tick, in J/kg, beyond their `credit`.
pub(in crate::vehicle) fn charge_for_springs(tick: &Tick, work: f32, credit: &mut f32, body: &mut Body) {
    let up = tick.axes.y_axis;
    // The host moves the body at its new velocity, and not at the mean, which gains it this much more.
    let lead = -0.5 * tick.dt * tick.gravity.dot((body.velocity - tick.start_velocity).project_onto_normalized(up));
    *credit = (*credit - work - lead).min(most_credit(tick));
    pay(tick, -*credit, up, body);
    *credit = credit.max(0.0);
}

/// Makes a craft over the host's ground pay for the `lift` that its thrusters and its cushion gave it, in m/s.
///
/// A craft that has a ground gravity climbs hills for nothing, so all that gravity gives it back is the ground's work too.
/// It owes that only once its fall has turned into speed along the ground.
pub(in crate::vehicle) fn charge_for_lift(tick: &Tick, lift: Vec3, up: Vec3, credit: &mut f32, body: &mut Body) {
    if tick.contacts.is_smooth() {
        *credit = 0.0;
        return;
    }
    let pull = if tick.settings.hover.ground_gravity > 0.0 { tick.gravity * tick.dt } else { Vec3::ZERO };
    let mean_velocity = tick.start_velocity.midpoint(body.velocity) - tick.ground_velocity();
    let owed_for_fall = (pull.dot(mean_velocity) - *credit).max(0.0);
    let most_debt = tick.weight * LONGEST_OWED_FALL;
    *credit = (*credit - (lift + pull).dot(mean_velocity)).min(most_credit(tick)).max(-most_debt);
    if tick.contacts.on_ground {
        let falling = (body.velocity - tick.ground_velocity()).dot(up).min(0.0);
        let in_fall = owed_for_fall.min(0.5 * falling * falling);
        pay(tick, -*credit - in_fall, up, body);
        *credit = credit.max(-in_fall);
    }
}

/// Takes any `debt`, in J/kg, out of the speed along ground whose normal is `up`.
fn pay(tick: &Tick, debt: f32, up: Vec3, body: &mut Body) {
    let along = tick.along_ground(body.velocity, up);
    let square = along.length_squared();
    let slowest = if tick.controls.throttle == 0.0 { 0.0 } else { CRAWL };
    let paid = (2.0 * debt).min(MOST_ENERGY_SHARE * square).min(square - slowest * slowest);
    if paid > 0.0 {
        body.velocity -= along * (1.0 - (1.0 - paid / square).sqrt());
    }
}

/// The most energy that could come back out of the springs, in J/kg: enough to lift the vehicle by its ride height.
fn most_credit(tick: &Tick) -> f32 {
    tick.weight * tick.model.ride_height(tick.mode).max(0.0)
}
