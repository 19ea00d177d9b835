//! What every stage of a step may read.

use glam::{Mat3, Vec3};

use super::contacts::Contacts;
use super::kernel::{Dynamics, LaneMotion};
use super::laws::row::Motion;
use super::model::{Chassis, Model};
use super::state::{Mode, VehicleState};
use super::{Body, Controls, Scales, Settings, World, effects};

/// The lengths of tick that a step accepts, in seconds.
pub(super) const TICK_LENGTHS: std::ops::RangeInclusive<f32> = 1e-6..=1.0;

/// The inputs of one step. No stage can change them, so a stage's other arguments are all that it writes.
pub(super) struct Tick<'a> {
    pub model: &'a Model,
    /// The model's settings, which nearly every stage reads.
    pub settings: &'a Settings,
    /// The model's chassis, which nearly every stage reads.
    pub chassis: &'a Chassis,
    /// The model's numbers for the force kernel.
    pub dynamics: &'a Dynamics<f32>,
    pub contacts: &'a Contacts,
    pub world: &'a World<'a>,
    pub mode: Mode,
    /// The game's scales, as they act in this tick.
    pub scales: Scales,
    pub controls: &'a Controls,
    /// Whether the jump control is down, and was not in the last tick.
    pub is_jump_pressed: bool,
    /// Whether the attack control is down, and was not in the last tick.
    pub is_attack_pressed: bool,
    /// How far the handbrake was pulled in the last tick.
    pub last_handbrake: f32,
    /// The way that the gear lever has been moved since the last tick, or 0.
    pub shift_press: i8,
    /// The length of the tick, in seconds.
    pub dt: f32,
    /// The body's rotation.
    pub axes: Mat3,
    /// The body's velocity before any force, in m/s.
    pub start_velocity: Vec3,
    /// The angular velocity that the vehicle's hitches have added in this tick, in radians per second.
    pub pulled_spin: Vec3,
    /// The gravity that acts, in m/s². On a magnet it points into the surface.
    pub gravity: Vec3,
    /// The size of the gravity that acts, which is the weight of each kilogram, in m/s².
    pub weight: f32,
    /// The speed along the road's normal that just follows the road's curve over the tick, in m/s. It is 0 on a magnet.
    pub road_rise: f32,
}

impl<'a> Tick<'a> {
    #[inline(always)]
    pub fn new(
        model: &'a Model,
        contacts: &'a Contacts,
        world: &'a World<'a>,
        controls: &'a Controls,
        state: &VehicleState,
        body: &Body,
        gravity: Vec3,
    ) -> Self {
        let dt = model.tuning.dt;
        let road_rise = match &contacts.track_point {
            Some(point) if contacts.magnet.is_none() => {
                -0.5 * dt * body.velocity.dot(contacts.road_turn.cross(point.normal()))
            }
            _ => 0.0,
        };
        let mut scales = state.scales;
        if scales.changes_top_speed() {
            scales = effects::scale_top_speed(scales, contacts, world.tracks, controls.boost > 0.0);
        }
        if state.transient.effects.spin_left > 0.0 || state.transient.lunge.is_on() {
            scales.grip = 0.0;
        }
        Self {
            model,
            settings: &model.settings,
            chassis: &model.chassis,
            dynamics: &model.tuning.dynamics,
            contacts,
            world,
            mode: state.mode,
            scales,
            controls,
            is_jump_pressed: controls.jump && !state.controls.jump,
            is_attack_pressed: controls.attack && !state.controls.attack,
            last_handbrake: state.controls.handbrake,
            shift_press: if controls.shift == state.controls.shift { 0 } else { controls.shift },
            dt,
            axes: Mat3::from_quat(body.rotation),
            start_velocity: body.velocity,
            pulled_spin: Vec3::ZERO,
            gravity,
            weight: gravity.length(),
            road_rise,
        }
    }

    /// The velocity of the ground under the vehicle, in world space and in m/s.
    #[inline]
    pub fn ground_velocity(&self) -> Vec3 {
        self.axes * self.contacts.ground_velocity
    }

    /// A `velocity` relative to the ground, without its part along `up`.
    #[inline]
    pub fn along_ground(&self, velocity: Vec3, up: Vec3) -> Vec3 {
        (velocity - self.ground_velocity()).reject_from_normalized(up)
    }

    /// A `motion` in the vehicle's frame, relative to the ground.
    #[inline]
    pub fn over_ground(&self, motion: &Motion) -> LaneMotion<f32> {
        motion.relative_to(self.contacts.ground_velocity)
    }

    /// Takes a vector from world space into the vehicle's frame.
    #[inline]
    pub fn to_local(&self, vector: Vec3) -> Vec3 {
        self.axes.mul_transpose_vec3(vector)
    }
}
