//! The joint between a trailer and what tows it: a ball, with limits on its swing and its twist.
//!
//! It is solved here and not by the host, so it is the same in every host. Last tick's force acts on both units before
//! their wheels are solved, so the tyres and springs feel it. What is then still wrong is corrected, and the force learns
//! from that. In steady driving there is nothing to correct.

use glam::Vec3;

use super::laws::row::Motion;
use super::mobility::Mobility;
use super::{Body, Settings, Trailer};
use crate::STANDARD_GRAVITY;

/// A joint may be open by this many metres before it is closed.
const SLACK: f32 = 1e-4;
/// A joint may also be open by this share of a coordinate, which is what rounding does.
const ROUNDING: f32 = 4.0 * f32::EPSILON;
/// A joint is closed no faster than this, in m/s.
const FASTEST_CLOSING: f32 = 30.0;
/// An angle that is past its limit is given back at this rate, in 1/s.
const RECOVERY_RATE: f32 = 5.0;
/// The force that is kept for the next tick is at most this many times the weight of all the units. More is a blow, and
/// does not last.
const MOST_STEADY_FORCE: f32 = 3.0;

/// One hitch and the coupling that is on it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Hitch {
    /// The joint's place on the unit ahead, from that one's centre of mass and in its frame.
    pub ahead: Vec3,
    /// The joint's place on the trailer, from its centre of mass and in its frame.
    pub behind: Vec3,
    /// The most that the trailer may swing, in radians.
    swing: f32,
    /// The sine of the most that the trailer may twist.
    twist: f32,
    /// The force on the trailer in the last tick, in the frame of the unit ahead and in newtons.
    force: Vec3,
}

/// One unit's body, as a joint moves it.
#[derive(Clone, Copy)]
pub(crate) struct Link {
    pub body: Body,
    pub mobility: Mobility,
    /// The unit's mass, in kilograms.
    pub mass: f32,
}

/// What a joint has done so far in one tick, besides its force.
#[derive(Clone, Copy, Default)]
pub(crate) struct Correction {
    /// The impulse on the trailer, in N·s.
    impulse: Vec3,
    /// The angular impulses of the limits on the swing and on the twist, in N·m·s.
    limits: [f32; 2],
}

impl Hitch {
    /// The joint of a `trailer` to a unit that has these `settings`. It carries the weight of so many kilograms of `load`.
    pub fn new(settings: &Settings, trailer: &Trailer, load: f32) -> Self {
        Self {
            ahead: settings.hitch - settings.centre_of_mass,
            behind: trailer.coupling - trailer.centre_of_mass,
            swing: trailer.swing,
            twist: libm::sinf(trailer.twist),
            force: Vec3::Y * (load * STANDARD_GRAVITY),
        }
    }

    /// The vectors from the centres of mass of the unit ahead and of the trailer to the joint, in world space.
    fn arms(&self, [ahead, behind]: [&Body; 2]) -> [Vec3; 2] {
        [ahead.rotation * self.ahead, behind.rotation * self.behind]
    }

    /// What the last tick's force does in `dt` seconds to the unit ahead, and to the trailer.
    pub fn pulls(&self, [ahead, behind]: [&Link; 2], dt: f32) -> [Motion; 2] {
        let arms = self.arms([&ahead.body, &behind.body]);
        let impulse = ahead.body.rotation * self.force * dt;
        [ahead.mobility.response(arms[0], -impulse), behind.mobility.response(arms[1], impulse)]
    }

    /// Improves the velocities of two units, so that a move of `dt` seconds neither opens the joint nor passes its limits.
    pub fn solve(&self, [ahead, behind]: [&mut Link; 2], dt: f32, correction: &mut Correction) {
        let swing = swing_angle(&ahead.body, &behind.body);
        let across = (ahead.body.rotation * Vec3::X).cross(behind.body.up());
        let twist = -(ahead.body.rotation * Vec3::X).dot(behind.body.up());
        let angles = [(ahead.body.up(), swing, self.swing), (across, twist, self.twist)];
        for ((axis, angle, limit), so_far) in angles.into_iter().zip(&mut correction.limits) {
            hold_angle([ahead, behind], axis * angle.signum(), limit - angle.abs(), dt, so_far);
        }

        let arms = self.arms([&ahead.body, &behind.body]);
        let opening = chord_velocity(&behind.body, arms[1], dt) - chord_velocity(&ahead.body, arms[0], dt);
        // A pure number keeps the determinant in range, whatever the masses.
        let mass = ahead.mass.min(behind.mass);
        let inv_effective_mass = (ahead.mobility.at(arms[0]) + behind.mobility.at(arms[1])) * mass;
        let impulse = inv_effective_mass.inverse() * -opening * mass;
        if impulse.is_finite() {
            ahead.body.gain(ahead.mobility.response(arms[0], -impulse));
            behind.body.gain(behind.mobility.response(arms[1], impulse));
            correction.impulse += impulse;
        }
    }

    /// Adds a tick's `correction` to the force, for the next tick. All the units together have this `mass`.
    pub fn learn(&mut self, ahead: &Body, correction: &Correction, mass: f32, dt: f32) {
        let force = self.force + ahead.rotation.conjugate() * correction.impulse / dt;
        self.force = force.clamp_length_max(MOST_STEADY_FORCE * STANDARD_GRAVITY * mass);
    }

    /// The velocity of the trailer against the unit ahead that would close the joint in `dt` seconds.
    pub fn closing_velocity(&self, [ahead, behind]: [&Body; 2], dt: f32) -> Vec3 {
        let arms = self.arms([ahead, behind]);
        let (way, gap) = (ahead.position - behind.position + arms[0] - arms[1]).normalize_and_length();
        let slack = SLACK + ROUNDING * ahead.position.abs().max_element();
        way * ((gap - slack).max(0.0) / dt).min(FASTEST_CLOSING)
    }
}

/// The angle by which a trailer points to the left of the unit `ahead`, in radians.
pub(crate) fn swing_angle(ahead: &Body, behind: &Body) -> f32 {
    let nose = ahead.rotation.conjugate() * behind.forward();
    libm::atan2f(-nose.x, -nose.z)
}

/// The mean velocity over `dt` seconds of the point that is `arm` from a body's centre of mass. It moves along an arc.
fn chord_velocity(body: &Body, arm: Vec3, dt: f32) -> Vec3 {
    body.velocity_at(arm) + body.angular_velocity.cross(body.angular_velocity.cross(arm)) * (0.5 * dt)
}

/// Keeps the trailer from turning about an `axis`, against the unit ahead, by more than the `room` that is left. The
/// angular impulse `so_far` only ever pushes.
fn hold_angle([ahead, behind]: [&mut Link; 2], axis: Vec3, room: f32, dt: f32, so_far: &mut f32) {
    let fastest = if room > 0.0 { room / dt } else { room * RECOVERY_RATE };
    let excess = (behind.body.angular_velocity - ahead.body.angular_velocity).dot(axis) - fastest;
    let inv_inertia = axis.dot((ahead.mobility.angular + behind.mobility.angular) * axis).max(f32::MIN_POSITIVE);
    let impulse = (excess / inv_inertia).max(-*so_far);
    *so_far += impulse;
    ahead.body.angular_velocity += ahead.mobility.angular * axis * impulse;
    behind.body.angular_velocity -= behind.mobility.angular * axis * impulse;
}
