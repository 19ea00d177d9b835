//! A vehicle on thrusters.
//!
//! Everything works along one `up`, the smoothed normal of the ground, and not along the body's own: a craft that is
//! tilted would otherwise push itself sideways. On a magnet, it all runs between flattening and bending.

pub(crate) mod attitude;
mod cushion;
pub(crate) mod propel;
mod sounding;
mod survey;
mod thrust;

use std::f32::consts::TAU;

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::chassis::weight_shares;
use super::laws::spring::Gains;
use super::step::Tick;
use super::{Body, Carrier, Controls, Settings, Surface, Vehicle, World};
use crate::math::{PlaneFitter, decayed_share};
use sounding::Sounding;

/// Thrusters work while the body is within this cosine of their up.
const UPRIGHT: f32 = 0.5;

/// One thruster after the last tick.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct ThrusterState {
    /// In metres from the centre of mass, in the vehicle's frame.
    pub position: Vec3,
    /// Its push, in newtons. Negative pulls.
    pub force: f32,
    /// Its height in metres, and what it is over, if that is within its reach.
    pub ground: Option<(f32, Surface)>,
}

/// One thruster. Forces are per unit of the vehicle's mass.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Pad {
    /// From the centre of mass, in the vehicle's frame.
    pub anchor: Vec3,
    /// Its share of the weight, and its height at rest.
    pub share: f32,
    pub rest: f32,
    ground: Option<Sounding>,
    pub force: f32,
    /// The height that it would have had by now over flat, still ground.
    pub expected: Option<f32>,
    /// How far the integral term has raised its set height.
    pub trim: f32,
}

/// A vehicle's thrusters, and what it remembers while it hovers.
#[derive(Clone, Debug, Default)]
pub(crate) struct Craft {
    pub pads: Vec<Pad>,
    pub scatter: PlaneFitter,
    /// Where the thrusters' shares balance, from the centre of mass.
    pub balance: Vec3,
    pub ride_height: f32,
    /// The room to keep under the hull.
    pub margin: f32,
    pub gains: CraftGains,
    pub memory: Memory,
    pub passing: Passing,
}

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct CraftGains {
    pub lift: Gains<f32>,
    pub tilt: Gains<f32>,
    pub heading: Gains<f32>,
    /// The share of what the controls ask that one tick gives.
    pub response: f32,
}

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Memory {
    /// `None` until it has first looked for ground.
    pub up: Option<Vec3>,
    /// The ground's speed along that, smoothed.
    swell: f32,
    /// The mean square of the ground's strays from a plane, and the height of the centre of mass over its mean level.
    roughness: f32,
    over_mean: Option<f32>,
    /// Where in their spacing the last points that it sounded ahead were.
    stagger: f32,
    /// The rate of turn, and the roll and pitch, that the controls have asked for so far.
    pub turning: f32,
    pub leaning: Vec2,
    /// The yaw that would bring it to its heading.
    pub yaw_owed: f32,
    /// What `f32` lost of the last move.
    lost: Vec3,
}

/// What it keeps only while the host steps.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Passing {
    /// The last pose of the moving body that it is over.
    carrier: Option<Carrier>,
    /// The nose and the axis to measure the yaw by.
    bearing: Option<(Vec3, Vec3)>,
    /// Where it was, and how far the host should move it.
    flight: Option<(Vec3, Vec3)>,
}

impl Craft {
    pub fn new(settings: &Settings) -> Self {
        let anchors: Vec<Vec3> = settings.thrusters.iter().map(|at| at.position - settings.centre_of_mass).collect();
        let mean_y = anchors.iter().map(|anchor| anchor.y).sum::<f32>() / anchors.len().max(1) as f32;
        let ride_height = settings.hover.height - mean_y;
        let pad =
            |(&anchor, share): (&Vec3, f32)| Pad { anchor, share, rest: ride_height + anchor.y, ..Pad::default() };
        let pads: Vec<Pad> = anchors.iter().zip(weight_shares(&anchors)).map(pad).collect();
        let room = ride_height - settings.hull_shape().extent(Vec3::NEG_Y);
        Self {
            scatter: PlaneFitter::new(anchors.iter().map(|anchor| anchor.xz())),
            balance: pads.iter().map(|pad| pad.anchor * pad.share).sum(),
            margin: settings.hover.clearance.min(0.5 * room).max(0.0),
            ride_height,
            pads,
            ..Self::default()
        }
    }

    /// Takes new settings, and remembers what it can.
    pub fn refit(&mut self, settings: &Settings) {
        *self = Self { memory: self.memory, passing: self.passing, ..Self::new(settings) };
    }

    pub fn tune(&mut self, settings: &Settings, dt: f32) {
        self.gains = CraftGains {
            lift: thrust::spring_of(&settings.hover).gains(dt),
            tilt: settings.hover.tilt.gains(dt),
            heading: super::Spring::new(settings.helm.frequency, 1.0).gains(dt),
            response: decayed_share(TAU * settings.helm.frequency * dt),
        };
    }

    pub fn forget(&mut self) {
        (self.memory, self.passing) = Default::default();
        for pad in self.pads.iter_mut() {
            (pad.ground, pad.force, pad.expected, pad.trim) = Default::default();
        }
    }

    /// The next look for ground is to start afresh.
    pub fn lose_up(&mut self) {
        self.memory.up = None;
    }

    pub fn up(&self) -> Vec3 {
        self.memory.up.unwrap_or(Vec3::Y)
    }

    /// The mean, over the thrusters, of the `height` of each one's anchor less its height at rest.
    pub fn mean_error(&self, height: impl Fn(Vec3, Option<f32>) -> Option<f32>) -> Option<f32> {
        let error = |pad: &Pad| Some(height(pad.anchor, pad.ground.map(|ground| ground.height))? - pad.rest);
        Some(self.pads.iter().map(error).sum::<Option<f32>>()? / self.pads.len() as f32)
    }

    /// The thruster that is lowest, for its height at rest: how much higher than that it is, and its ground.
    fn nearest(&self) -> Option<(f32, &Pad, &Sounding)> {
        let gaps = self.pads.iter().filter_map(|pad| pad.ground.as_ref().map(|on| (on.height - pad.rest, pad, on)));
        gaps.min_by(|a, b| a.0.total_cmp(&b.0))
    }
}

impl Vehicle {
    /// Whether it is on its thrusters, and not its wheels or its wings.
    pub fn is_hovering(&self) -> bool {
        self.hovering
    }

    /// Its thrusters, in the order of the settings.
    pub fn thrusters(&self) -> impl ExactSizeIterator<Item = ThrusterState> {
        self.craft.pads.iter().map(|pad| ThrusterState {
            position: pad.anchor,
            force: pad.force * self.settings.mass,
            ground: self.in_reach(pad).map(|ground| (ground.height, ground.surface)),
        })
    }

    fn in_reach(&self, pad: &Pad) -> Option<Sounding> {
        pad.ground.filter(|ground| ground.height <= pad.rest + self.settings.hover.reach)
    }

    /// How far above its ride height ground still sets which way is up.
    fn range(&self) -> f32 {
        let hover = &self.settings.hover;
        hover.reach.max(if hover.ground_gravity > 0.0 { hover.ground_range } else { 0.0 })
    }

    /// The world's `gravity`, turned towards any ground in range.
    pub(super) fn ground_gravity(&self, gravity: Vec3) -> Vec3 {
        let hover = &self.settings.hover;
        let Some((gap, ..)) = self.craft.nearest().filter(|_| hover.ground_gravity > 0.0) else { return gravity };
        let share = (2.0 - 2.0 * gap / hover.ground_range.max(1e-3)).clamp(0.0, 1.0);
        gravity.lerp(self.craft.up() * -hover.ground_gravity, share)
    }

    /// The whole of a hovering tick, once `gravity` and drag have acted. It says whether anything holds it up.
    #[inline(never)]
    pub(super) fn hover(
        &mut self,
        body: &mut Body,
        controls: &Controls,
        gravity: Vec3,
        world: &World,
        tick: &Tick,
    ) -> bool {
        let up = self.craft.up();
        let is_upright = tick.axes.y_axis.dot(up) > UPRIGHT;
        self.leaping &= !(self.sensed.on_ground && tick.velocity.dot(up) <= 0.0);
        // Off a magnet, it turns with the road by its own effort. What follows is relative to that.
        let road_turn = if self.sensed.on_track && self.sensed.plane.is_none() { self.road_turn } else { Vec3::ZERO };
        body.angular_velocity -= road_turn;

        let course = self.course(body, world, is_upright);
        let mut survey = self.survey_ahead(body, world, tick);
        self.propel(body, controls, tick);
        let lean = self.lean(body, controls, tick);
        let mut is_borne = is_upright && self.thrust(body, lean, -gravity.dot(up), tick);
        if !is_borne {
            for pad in self.craft.pads.iter_mut() {
                pad.force = 0.0;
            }
        }
        self.steer(body, controls, course, tick);
        let spin = body.angular_velocity;
        body.angular_velocity += road_turn;

        self.survey_under(&mut survey, body, world, tick);
        is_borne |= self.cushion_fall(body, &survey, world, tick);
        self.hold_back(body, is_borne, up, tick);
        self.clear_ground(body, &survey, tick);
        self.expect_heights(body, spin, tick);
        self.learn(&survey, body, world, tick);
        is_borne
    }

    /// Notes the move that the host is about to make.
    pub(super) fn take_off(&mut self, body: &Body, dt: f32) {
        self.craft.passing.flight = Some((body.position, body.velocity * dt));
    }

    /// Finishes that move.
    ///
    /// 2 km up, a host's `f32` position cannot take a step of under 0.06 mm, and a soft spring would come to rest 4 mm
    /// out. So where nothing else has moved the body, what rounding lost is carried into the next move.
    #[inline(never)]
    pub(super) fn finish_move(&mut self, body: &mut Body) {
        /// A host that rounds each of its substeps may be out by this share of a coordinate.
        const ROUNDING: f32 = 4.0 * f32::EPSILON;

        let Craft { memory, passing, .. } = &mut self.craft;
        let Some((from, shift)) = passing.flight.take().map(|(from, shift)| (from, shift + memory.lost)) else {
            return;
        };
        let exact = from + shift;
        let is_free = (body.position - exact).abs().cmple(exact.abs() * ROUNDING);
        body.position = Vec3::select(is_free, exact, body.position);
        memory.lost = Vec3::select(is_free, shift - (exact - from), Vec3::ZERO);
    }
}
