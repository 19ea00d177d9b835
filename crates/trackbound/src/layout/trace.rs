//! Turns a force-designed piece into a line, by riding it as it is laid.

use glam::{DQuat, DVec3, DVec4, dvec3};

use super::channel::{Basis, Channel, Forces};
use crate::coaster::TrainSettings;
use crate::error::at_most;
use crate::track::Frame;
use crate::{Error, STANDARD};

/// The longest step, in metres.
const MAX_STEP: f64 = 0.25;
/// The most that one step turns by, in radians.
const MAX_TURN: f64 = 0.02;
/// The greatest share of a change of force that one step covers.
const MAX_SHARE: f64 = 1.0 / 16.0;
/// No piece is laid from more steps than this.
const MAX_STEPS: usize = 200_000;
/// A train that is slower than this has stalled, in m/s.
pub(super) const STALL_SPEED: f64 = 0.3;
/// No car could take a bend of a smaller radius than this, in metres.
const MIN_RADIUS: f64 = 0.5;

/// A speed squared in m²/s², as (distance, value) points in order of distance.
///
/// A piece is traced with the design seat's speed squared, less what a point mass would have gained since the piece
/// began, by distance into it. The point mass carries nearly all that the piece's own shape does to the speed. So what
/// is left, which is the rest of the train and any lift or brake, hardly changes from one laying to the next.
#[derive(Clone, Debug)]
pub(super) struct SpeedProfile(pub Vec<(f64, f64)>);

impl SpeedProfile {
    /// The value at `distance` metres: linear between the points, and constant beyond them.
    pub fn at(&self, distance: f64) -> f64 {
        let next = self.0.partition_point(|point| point.0 < distance);
        let from = self.0[next.saturating_sub(1)];
        let to = self.0[next.min(self.0.len() - 1)];
        if to.0 > from.0 { from.1 + (to.1 - from.1) * (distance - from.0) / (to.0 - from.0) } else { to.1 }
    }
}

/// One place on a traced line.
#[derive(Clone, Copy, Debug)]
pub(super) struct Node {
    pub frame: Frame,
    /// The distance from the piece's start, in metres.
    pub distance: f64,
    /// What a point mass has gained in speed squared since the piece's start, in m²/s².
    pub gained: f64,
    /// The speed squared that this place was laid for, in m²/s².
    pub speed_squared: f64,
    /// How fast the line bends up, bends to the right and rolls, in radians per metre.
    pub bend: DVec3,
}

/// What is integrated along a piece, or the rates of the same quantities.
#[derive(Clone, Copy)]
struct State {
    position: DVec3,
    /// The parts of the rotation's quaternion.
    rotation: DVec4,
    /// The distance from the piece's start, in metres.
    distance: f64,
    /// What a point mass has gained in speed squared since the piece's start, in m²/s².
    gained: f64,
}

impl State {
    /// The state after a `step` at these `rates`.
    fn plus(self, rates: Self, step: f64) -> Self {
        Self {
            position: self.position + rates.position * step,
            rotation: self.rotation + rates.rotation * step,
            distance: self.distance + rates.distance * step,
            gained: self.gained + rates.gained * step,
        }
    }
}

/// Integrates the line of a force-designed piece, for a train under gravity.
pub(super) struct Tracer<'a> {
    pub forces: &'a Forces,
    pub profile: &'a SpeedProfile,
    pub train: &'a TrainSettings,
    pub gravity: DVec3,
}

impl Tracer<'_> {
    /// The scale and the bias that turn each channel's value into a bend, as value × scale + bias, at this
    /// `speed_squared`.
    fn scale_and_bias(&self, frame: &Frame, speed_squared: f64) -> (DVec3, DVec3) {
        let per_rate = if self.forces.basis == Basis::Time { 1.0 / speed_squared.sqrt() } else { 1.0 };
        let is_force = glam::BVec3::from_array(self.forces.axes().map(|axis| axis.is_force));
        let weight = dvec3(self.gravity.dot(frame.up), self.gravity.dot(frame.right), 0.0);
        (
            DVec3::select(is_force, DVec3::splat(STANDARD / speed_squared), DVec3::splat(per_rate)),
            DVec3::select(is_force, weight / speed_squared, DVec3::ZERO),
        )
    }

    /// The node at a `state`, where the channels have these `values`.
    fn node(&self, state: State, values: DVec3) -> Node {
        let frame = Frame::new(state.position, DQuat::from_vec4(state.rotation));
        let speed_squared = self.profile.at(state.distance) + state.gained;
        let (scale, bias) = self.scale_and_bias(&frame, speed_squared.max(STALL_SPEED * STALL_SPEED));
        Node { frame, distance: state.distance, gained: state.gained, speed_squared, bend: values * scale + bias }
    }

    /// The rates of change of a `state`: per second or per metre, as the channels' basis says.
    fn rates(&self, state: State, values: DVec3) -> State {
        let Node { frame, speed_squared, bend, .. } = self.node(state, values);
        let spin = DQuat::from_xyzw(bend.x, -bend.y, -bend.z, 0.0);
        let acceleration = self.gravity.dot(frame.forward)
            - self.train.friction * self.gravity.length()
            - self.train.drag * speed_squared;
        let speed =
            if self.forces.basis == Basis::Time { speed_squared.max(STALL_SPEED * STALL_SPEED).sqrt() } else { 1.0 };
        State {
            position: frame.forward * speed,
            rotation: DVec4::from(DQuat::from_vec4(state.rotation) * spin) * (0.5 * speed),
            distance: speed,
            gained: 2.0 * acceleration * speed,
        }
    }

    /// Lays the piece from a `start` that already has this `bend`, by fourth-order Runge–Kutta.
    pub fn trace(&self, start: &Frame, bend: DVec3) -> Result<Vec<Node>, Error> {
        let (scale, bias) = self.scale_and_bias(start, self.profile.at(0.0).max(STALL_SPEED * STALL_SPEED));
        let first = (bend - bias) / scale;
        let axes = self.forces.axes();
        let channels = [0, 1, 2].map(|axis| Channel::new(first[axis], axes[axis].changes));
        let mut joins: Vec<f64> = channels.iter().flat_map(Channel::joins).collect();
        joins.sort_by(f64::total_cmp);
        joins.dedup_by(|later, earlier| *later - *earlier < 1e-6);

        let mut state =
            State { position: start.position, rotation: start.rotation().into(), distance: 0.0, gained: 0.0 };
        let mut nodes = vec![self.node(state, first)];
        for (&from, &to) in joins.iter().zip(&joins[1..]) {
            let values =
                |at: f64| DVec3::from_array(channels.each_ref().map(|channel| channel.at(at, 0.5 * (from + to))));
            let mut at = from;
            while at < to {
                let here = self.node(state, values(at));
                self.check(&here, nodes.len())?;
                let first = self.rates(state, values(at));
                let longest = (MAX_STEP.min(MAX_TURN / here.bend.length()) / first.distance)
                    .min((MAX_SHARE * (to - from)).max(1e-3));
                let steps = ((to - at) / longest).ceil();
                let step = (to - at) / steps;
                let second = self.rates(state.plus(first, 0.5 * step), values(at + 0.5 * step));
                let third = self.rates(state.plus(second, 0.5 * step), values(at + 0.5 * step));
                let fourth = self.rates(state.plus(third, step), values(at + step));
                state = state.plus(first.plus(fourth, 1.0), step / 6.0).plus(second.plus(third, 1.0), step / 3.0);
                state.rotation = state.rotation.normalize();
                at = if steps > 1.0 { at + step } else { to };
                nodes.push(self.node(state, values(at)));
            }
        }
        self.check(&nodes[nodes.len() - 1], 0)?;
        Ok(nodes)
    }

    /// Refuses a `node` at which the train stalls or the bend is too tight, or a `count` of steps that is too great.
    fn check(&self, node: &Node, count: usize) -> Result<(), Error> {
        let radius = 1.0 / node.bend.truncate().length();
        let distance = node.distance;
        if self.forces.needs_speed() && node.speed_squared < STALL_SPEED * STALL_SPEED {
            return Err(Error::invalid(format!("the design train stalls {distance:.1} m into this piece")));
        }
        if radius < MIN_RADIUS {
            let why = match node.speed_squared.sqrt() {
                speed if self.forces.needs_speed() => {
                    format!(": the design train is down to {speed:.1} m/s there, and all but stalls")
                }
                _ => String::new(),
            };
            return Err(Error::invalid(format!(
                "{distance:.1} m into this piece, the radius falls to {radius:.2} m{why}"
            )));
        }
        at_most(MAX_STEPS, "steps in one force-designed piece", count)
    }
}
