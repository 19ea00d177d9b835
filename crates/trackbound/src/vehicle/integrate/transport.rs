//! Makes a magnetic road feel flat, by parallel transport of the velocities over its surface.
//!
//! The usual recipe adds v²/R as a force and turns the velocity by the track's pitch. Each of those supplies the whole
//! centripetal pull, and they misread twist, pipes and reverse. Here the wheels work as on a plane, with gravity into
//! the road. The step then *bends* the result round the surface for the host to integrate, and settling *flattens* it
//! again at the new place. Both only turn the velocity, so the magnet does no work at any speed or tick rate.

use glam::{Quat, Vec3};

use crate::math::rotation::{arc, exp, log, turn_between};
use crate::vehicle::Body;
use crate::vehicle::contacts::MagnetPlane;
use crate::vehicle::laws::row::Motion;
use crate::vehicle::sense::magnet::probe_plane;
use crate::vehicle::tick::Tick;

/// The chord is aimed again while the last aim missed the surface by more than this share of the move.
const TOLERANCE: f32 = 0.005;
/// The chord is aimed no more often than this in one tick.
const MOST_AIMS: usize = 4;

/// What a step did to the velocities, for settling to undo. The motions are in world space.
#[derive(Clone, Copy, Debug)]
pub(in crate::vehicle) struct Transport {
    /// The surface's normal before the move.
    normal: Vec3,
    /// The velocities as they would be on a plane.
    flat: Motion,
    /// The velocities that the host was given.
    bent: Motion,
}

/// A [`Transport`] whose move has been made.
pub(in crate::vehicle) struct TransportEnd {
    start: Transport,
    /// The rotation from the surface before the move to the surface after it.
    pub turn: Quat,
}

/// Turns the body's flat velocities into the chord and the spin that follow the magnet's surface for one tick. Off a
/// magnet it does nothing.
#[inline]
pub(in crate::vehicle) fn bend_round_magnet(tick: &Tick, body: &mut Body) -> Option<Transport> {
    Some(bend(tick, tick.contacts.magnet.as_ref()?, body))
}

fn bend(tick: &Tick, plane: &MagnetPlane, body: &mut Body) -> Transport {
    let dt = tick.dt;
    let normal = plane.normal;
    let flat = Motion { linear: body.velocity, angular: body.angular_velocity };
    let wanted_height = plane.height + f64::from(flat.linear.dot(normal) * dt);
    let mut turn = tick.contacts.road_turn * dt;
    for _ in 0..MOST_AIMS {
        let chord = mean_while_turning(flat.linear, turn);
        let Some(next) = plane_after(tick, plane, body, chord * dt, exp(turn) * normal) else { break };
        let miss = (next.height - wanted_height) as f32 / dt;
        body.velocity = chord - next.normal * miss;
        turn = turn_between(normal, next.normal);
        if miss * miss <= TOLERANCE * TOLERANCE * flat.linear.length_squared() {
            break;
        }
    }
    body.angular_velocity = log(exp(turn) * exp(flat.angular * dt)) / dt;
    Transport { normal, flat, bent: Motion { linear: body.velocity, angular: body.angular_velocity } }
}

/// The surface of the magnet that has this `plane`, after a `shift` of the body. Its normal will be near `expected`.
#[inline]
fn plane_after(tick: &Tick, plane: &MagnetPlane, body: &Body, shift: Vec3, expected: Vec3) -> Option<MagnetPlane> {
    match tick.contacts.road(tick.world.tracks).filter(|_| !plane.is_collider) {
        Some((centre, track)) => Some(MagnetPlane::of_track(&centre.project_arm(track, shift))),
        None => probe_plane(tick.model, tick.mode, tick.world, body, body.position + shift, expected),
    }
}

/// The mean of a vector while it turns steadily by `turn`, which is the chord of an arc.
fn mean_while_turning(vector: Vec3, turn: Vec3) -> Vec3 {
    let square = turn.length_squared();
    let sideways = turn.cross(vector);
    // These are the series for (1 − cos θ)/θ² and (θ − sin θ)/θ³.
    vector + sideways * (0.5 - square / 24.0) + turn.cross(sideways) * (1.0 / 6.0 - square / 120.0)
}

impl Transport {
    /// The transport after a move to where the surface has this `normal`.
    pub fn ending(self, normal: Vec3) -> TransportEnd {
        TransportEnd { start: self, turn: arc(self.normal, normal) }
    }
}

impl TransportEnd {
    /// The velocity that the body has now if nothing has touched it.
    pub fn untouched_velocity(&self) -> Vec3 {
        self.turn * self.start.flat.linear
    }

    /// Gives the body its flat velocities back, turned to the new surface. What the host added stays.
    pub fn flatten(&self, body: &mut Body) {
        let Transport { flat, bent, .. } = self.start;
        let half_turn = (Quat::IDENTITY + self.turn).normalize();
        let from_host = body.velocity - bent.linear;
        let velocity = self.untouched_velocity() + half_turn * from_host;
        let speed = (flat.linear + half_turn.conjugate() * from_host).length();
        body.velocity = velocity.normalize_or_zero() * speed;
        body.angular_velocity = self.turn * flat.angular + half_turn * (body.angular_velocity - bent.angular);
    }
}
