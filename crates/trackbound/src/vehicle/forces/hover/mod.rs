//! A vehicle on thrusters.
//!
//! Everything works along one `up`, the smoothed normal of the ground, and not along the body's own: a craft that is
//! tilted would otherwise push itself sideways. On a magnet, it all works as on a plane.

pub(crate) mod attitude;
mod flight;
pub(crate) mod propel;
pub(in crate::vehicle) mod thrust;

use glam::Vec3;

use crate::math::Planar;
use crate::vehicle::contacts::{Contacts, GroundHit, ThrusterContacts};
use crate::vehicle::model::Model;
use crate::vehicle::state::Mode;
use crate::vehicle::tick::Tick;
use crate::vehicle::{Hover, Surface};

/// Thrusters work while the body is within this cosine of the craft's up.
pub(in crate::vehicle) const UPRIGHT_COSINE: f32 = 0.5;
/// Rough ground's crests are taken to be this many times its root mean square.
const CREST_FACTOR: f32 = 2.5;
/// Crests under this share of the hover height pass beneath a craft.
const RIPPLE_SHARE: f32 = 0.5;

/// One thruster after the last tick.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct ThrusterState {
    /// The thruster's position in the vehicle's frame, in metres from the centre of mass.
    pub position: Vec3,
    /// The force with which the thruster pushes, in newtons. A negative force pulls.
    pub force: f32,
    /// The thruster's height in metres and what it is over, if that is within its reach.
    pub ground: Option<(f32, Surface)>,
}

/// What one thruster remembers between ticks.
#[derive(Clone, Copy, Debug, Default)]
pub(in crate::vehicle) struct ThrusterMemory {
    /// The force in the last tick, per unit of the vehicle's mass. It is the solver's warm start.
    pub force: f32,
    /// The height that the thruster would have by now over flat, still ground, in metres.
    pub expected_height: Option<f32>,
    /// How far the PID law's integral term has raised the thruster's set height, in metres.
    pub trim: f32,
}

/// What a vehicle remembers while it hovers.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct HoverMemory {
    /// The smoothed normal of the ground. It is `None` until the craft has first looked for ground.
    pub up: Option<Vec3>,
    /// The ground's own speed along up, smoothed, in m/s.
    pub ground_rise: f32,
    /// The mean square of how far the ground strays from a plane, in m².
    pub roughness: f32,
    /// The height of the centre of mass over the mean level of the ground ahead, in metres.
    pub height_over_mean: Option<f32>,
    /// Where in their spacing the last samples of the path were, from 0 to 1.
    pub stagger: f32,
    /// The rate of turn to the left that the controls have asked for so far, in radians per second.
    pub turn_rate: f32,
    /// The roll (side) and the pitch (along) that the controls have asked for so far, in radians.
    pub lean: Planar<f32>,
    /// The yaw that would bring the nose to the craft's heading, in radians.
    pub yaw_error: f32,
    /// What rounding to `f32` lost of the last move, in metres.
    pub lost_travel: Vec3,
}

impl HoverMemory {
    /// The craft's up, which is the world's until it has looked for ground.
    pub fn up(&self) -> Vec3 {
        self.up.unwrap_or(Vec3::Y)
    }

    /// How much higher the craft rides, to clear the crests of rough ground, in metres.
    pub fn extra_height(&self, hover: &Hover) -> f32 {
        (CREST_FACTOR * self.roughness.sqrt() - RIPPLE_SHARE * hover.height).max(0.0)
    }
}

/// The state of the thruster at an `index`.
pub(in crate::vehicle) fn thruster_state(
    model: &Model,
    contacts: &ThrusterContacts,
    memory: &ThrusterMemory,
    index: usize,
) -> ThrusterState {
    ThrusterState {
        position: model.chassis.thrusters.mounts[index].anchor,
        force: memory.force * model.settings.mass,
        ground: hit_in_reach(model, contacts, index).map(|ground| (ground.height, ground.surface)),
    }
}

/// The ground under the thruster at an `index`, if that is within its reach.
pub(in crate::vehicle) fn hit_in_reach(model: &Model, contacts: &ThrusterContacts, index: usize) -> Option<GroundHit> {
    let reach = model.chassis.thrusters.mounts[index].rest_height + model.settings.hover.reach;
    contacts.hits[index].filter(|ground| ground.height <= reach)
}

/// The world's `gravity`. For a hovering vehicle that has a ground gravity, it is turned towards any ground in range.
#[inline]
pub(in crate::vehicle) fn gravity_near_ground(
    model: &Model,
    mode: Mode,
    contacts: &Contacts,
    memory: &HoverMemory,
    gravity: Vec3,
) -> Vec3 {
    let hover = &model.settings.hover;
    if mode != Mode::Hover || hover.ground_gravity <= 0.0 {
        return gravity;
    }
    let Some(lowest) = contacts.thrusters.lowest(&model.chassis.thrusters) else { return gravity };
    let share = (2.0 - 2.0 * lowest.gap / hover.ground_range.max(1e-3)).clamp(0.0, 1.0);
    gravity.lerp(memory.up() * -hover.ground_gravity, share)
}

/// The angular velocity with which a craft follows a road by its own effort. On a magnet it needs none.
pub(in crate::vehicle) fn turn_with_road(tick: &Tick) -> Vec3 {
    if tick.contacts.on_track && tick.contacts.magnet.is_none() { tick.contacts.road_turn } else { Vec3::ZERO }
}

/// Whether the body is near enough to the craft's `up` for its thrusters to work.
fn is_upright(tick: &Tick, up: Vec3) -> bool {
    tick.axes.y_axis.dot(up) > UPRIGHT_COSINE
}
