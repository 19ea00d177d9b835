//! What a vehicle runs into on the ride that the shape of its road does not show: a prop that can move, or another
//! vehicle.

use glam::Vec3;

use super::{Fault, FaultKind, nearest_place};
use crate::scene::{Movement, Solid};
use crate::sim::{Host, Racer, Simulation};

/// A vehicle has crashed if it loses this many m/s in one tick. A crate that it can sweep aside takes less.
const CRASH: f32 = 5.0;

/// The fault of a `racer` that has just crashed into a crate or a platform, if it has. It had this `velocity` before.
pub(super) fn crash<H: Host>(racer: &Racer, velocity: Vec3, sim: &Simulation<H>) -> Option<Fault> {
    let body = racer.body();
    let lost = (velocity - body.velocity).dot(body.forward());
    if lost < CRASH {
        return None;
    }
    let own_reach = 0.5 * racer.vehicle().settings().hull_shape().size().length() + velocity.length() * sim.dt() as f32;
    let (index, (_, prop)) = sim.props().iter().enumerate().find(|(_, (id, prop))| {
        let reach = match prop.solid {
            _ if prop.movement == Movement::Fixed => return false,
            Solid::Box(size) | Solid::Ramp(size) => 0.5 * size.length(),
            Solid::Ball(radius) => radius,
            _ => return false,
        };
        sim.host().read(*id).is_some_and(|other| other.position.distance(body.position) < own_reach + reach)
    })?;
    let message = format!("{} crashes into {} at {:.1} m/s", racer.name(), prop.label(index), velocity.length());
    let cure = match prop.movement {
        Movement::Free { .. } => "move that prop out of its way, or give it less `mass`",
        _ => "move that prop out of its way, or lead the road onto it",
    };
    Some(Fault::new(FaultKind::Obstacle, nearest_place(sim.tracks(), body.position.as_dvec3()), message, cure))
}

/// The fault of a `racer` that starts inside another. Each of the two has the same one.
pub(super) fn shared_start<H>(racer: &Racer, sim: &Simulation<H>) -> Option<Fault> {
    let size = |racer: &Racer| racer.vehicle().settings().hull_shape().size();
    let overlaps = |other: &&Racer| {
        let apart = racer.body().rotation.conjugate() * (other.body().position - racer.body().position);
        let are_solid = !racer.is_ghost() && !other.is_ghost();
        other.id() != racer.id() && are_solid && apart.abs().cmplt(0.5 * (size(racer) + size(other))).all()
    };
    let other = sim.racers().iter().find(overlaps)?;
    let [first, second] = if racer.id() < other.id() { [racer, other] } else { [other, racer] };
    let message = format!("{} starts inside {}", second.name(), first.name());
    let cure = "put `grid = true` in the `[race]`, or give it its own `start` or `offset`";
    Some(Fault::new(FaultKind::Vehicle, nearest_place(sim.tracks(), first.body().position.as_dvec3()), message, cure))
}
