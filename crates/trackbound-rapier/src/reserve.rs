//! Reserves room in Rapier's broad phase for where each vehicle is going.
//!
//! Rapier moves a collider in its tree whenever that leaves its box, which for a vehicle is on every tick. In a large
//! level that costs more than the vehicle itself. A box that holds the next few metres of the way is moved far less often.

use rapier3d::parry::bounding_volume::BoundingVolume;
use rapier3d::prelude::*;

/// A reserved box holds this much of the way, in metres, unless the vehicle is slow.
const DISTANCE: f32 = 6.0;
/// A box is reserved for no more ticks than this.
const MOST_TICKS: f32 = 16.0;
/// A box has this much room on every side for the vehicle to turn in, in metres. Rapier mends one that is too small.
const MARGIN: f32 = 0.4;

/// For how many more ticks a vehicle's colliders have room.
#[derive(Clone)]
pub(crate) struct Reservation {
    pub vehicle: RigidBodyHandle,
    ticks_left: u32,
}

impl Reservation {
    /// The first reservation of a `vehicle`. Its handle staggers it, so that few vehicles need a new one on any one tick.
    pub fn new(vehicle: RigidBodyHandle) -> Self {
        Self { vehicle, ticks_left: 1 + vehicle.into_raw_parts().0 % MOST_TICKS as u32 }
    }

    /// Counts one step of the `world`, and reserves more room if that is due.
    #[inline]
    pub fn renew(&mut self, world: &mut PhysicsWorld) {
        if self.ticks_left == 0 {
            self.ticks_left = reserve(self.vehicle, world);
        }
        self.ticks_left -= 1;
    }
}

/// Reserves room for a `vehicle`, and returns the number of ticks that it is for.
fn reserve(vehicle: RigidBodyHandle, world: &mut PhysicsWorld) -> u32 {
    let Some(rigid) = world.bodies.get(vehicle) else { return u32::MAX };
    let travel = rigid.linvel() * world.integration_parameters.dt;
    let ticks = (DISTANCE / travel.length()).min(MOST_TICKS).floor().max(1.0);
    for &handle in rigid.colliders() {
        let collider = &world.colliders[handle];
        let now = collider.compute_aabb();
        let reserved = now.merged(&now.translated(travel * ticks)).loosened(MARGIN);
        if collider.is_enabled() && reserved.extents().is_finite() {
            world.broad_phase.set_aabb(&world.integration_parameters, handle, reserved);
        }
    }
    ticks as u32
}
