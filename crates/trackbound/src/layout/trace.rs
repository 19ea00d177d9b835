//! Turns a force-designed piece into a line, by riding it as it is laid.

use glam::{DQuat, DVec3, DVec4, dvec3};

use super::channel::{Basis, Channel, Forces};
use crate::coaster::TrainSettings;
use crate::error::at_most;
use crate::track::Frame;
use crate::{Error, STANDARD};

/// The longest step, in metres.
const LONGEST_STEP: f64 = 0.25;
/// The most that one step turns by, in radians.
const GREATEST_TURN: f64 = 0.02;
/// The greatest share of a change of force that one step covers.
const GREATEST_SHARE: f64 = 1.0 / 16.0;
/// No piece is laid from more steps than this.
const MOST_STEPS: usize = 200_000;
/// A train that is slower than this has stalled, in m/s.
pub(super) const STALL: f64 = 0.3;
/// No car could take a tighter bend, in metres.
const TIGHTEST: f64 = 0.5;

/// The design seat's speed squared, less what a point would have gained since the piece began, by distance into it.
///
/// The point carries nearly all that the piece's own shape does to the speed. So what is left, which is the rest of
/// the train and any lift or brake, hardly changes from one laying to the next.
#[derive(Clone, Debug)]
pub(super) struct Pace(pub Vec<(f64, f64)>);

impl Pace {
    /// Straight between its points, and level beyond them.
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
    /// From the piece's start.
    pub distance: f64,
    /// What a point has gained since then in speed squared, and the speed squared that it was laid for.
    pub gained: f64,
    pub square: f64,
    /// Up, to the right, and rolling: in radians per metre.
    pub bend: DVec3,
}

/// The position, the rotation, and (distance, gained, 0); or their rates.
#[derive(Clone, Copy)]
struct State(DVec3, DVec4, DVec3);

impl State {
    fn plus(self, rates: Self, step: f64) -> Self {
        Self(self.0 + rates.0 * step, self.1 + rates.1 * step, self.2 + rates.2 * step)
    }
}

/// Who rides a piece as it is laid.
pub(super) struct Tracer<'a> {
    pub forces: &'a Forces,
    pub pace: &'a Pace,
    pub train: &'a TrainSettings,
    pub gravity: DVec3,
}

impl Tracer<'_> {
    /// A bend is (value × scale + bias) for each channel, where the speed squared is `square`.
    fn per_value(&self, frame: &Frame, square: f64) -> (DVec3, DVec3) {
        let per_rate = if self.forces.basis == Basis::Time { 1.0 / square.sqrt() } else { 1.0 };
        let is_force = glam::BVec3::from_array(self.forces.axes().map(|axis| axis.1));
        let weight = dvec3(self.gravity.dot(frame.up), self.gravity.dot(frame.right), 0.0);
        (
            DVec3::select(is_force, DVec3::splat(STANDARD / square), DVec3::splat(per_rate)),
            DVec3::select(is_force, weight / square, DVec3::ZERO),
        )
    }

    fn node(&self, state: State, values: DVec3) -> Node {
        let frame = Frame::new(state.0, DQuat::from_vec4(state.1));
        let square = self.pace.at(state.2.x) + state.2.y;
        let (scale, bias) = self.per_value(&frame, square.max(STALL * STALL));
        Node { frame, distance: state.2.x, gained: state.2.y, square, bend: values * scale + bias }
    }

    /// By the channels' own clock.
    fn rates(&self, state: State, values: DVec3) -> State {
        let Node { frame, square, bend, .. } = self.node(state, values);
        let spin = DQuat::from_xyzw(bend.x, -bend.y, -bend.z, 0.0);
        let pull =
            self.gravity.dot(frame.forward) - self.train.friction * self.gravity.length() - self.train.drag * square;
        let pace = if self.forces.basis == Basis::Time { square.max(STALL * STALL).sqrt() } else { 1.0 };
        State(
            frame.forward * pace,
            DVec4::from(DQuat::from_vec4(state.1) * spin) * (0.5 * pace),
            dvec3(1.0, 2.0 * pull, 0.0) * pace,
        )
    }

    /// Lays it from a `start` that already has this `bend`, by fourth-order Runge–Kutta.
    pub fn trace(&self, start: &Frame, bend: DVec3) -> Result<Vec<Node>, Error> {
        let (scale, bias) = self.per_value(start, self.pace.at(0.0).max(STALL * STALL));
        let first = (bend - bias) / scale;
        let axes = self.forces.axes();
        let channels = [0, 1, 2].map(|axis| Channel::new(first[axis], axes[axis].0));
        let mut joins: Vec<f64> = channels.iter().flat_map(Channel::joins).collect();
        joins.sort_by(f64::total_cmp);
        joins.dedup_by(|later, earlier| *later - *earlier < 1e-6);

        let mut state = State(start.position, start.rotation().into(), DVec3::ZERO);
        let mut nodes = vec![self.node(state, first)];
        for (&from, &to) in joins.iter().zip(&joins[1..]) {
            let values =
                |at: f64| DVec3::from_array(channels.each_ref().map(|channel| channel.at(at, 0.5 * (from + to))));
            let mut at = from;
            while at < to {
                let here = self.node(state, values(at));
                self.check(&here, nodes.len())?;
                let first = self.rates(state, values(at));
                let longest = (LONGEST_STEP.min(GREATEST_TURN / here.bend.length()) / first.2.x)
                    .min((GREATEST_SHARE * (to - from)).max(1e-3));
                let steps = ((to - at) / longest).ceil();
                let step = (to - at) / steps;
                let second = self.rates(state.plus(first, 0.5 * step), values(at + 0.5 * step));
                let third = self.rates(state.plus(second, 0.5 * step), values(at + 0.5 * step));
                let fourth = self.rates(state.plus(third, step), values(at + step));
                state = state.plus(first.plus(fourth, 1.0), step / 6.0).plus(second.plus(third, 1.0), step / 3.0);
                state.1 = state.1.normalize();
                at = if steps > 1.0 { at + step } else { to };
                nodes.push(self.node(state, values(at)));
            }
        }
        self.check(&nodes[nodes.len() - 1], 0).map(|()| nodes)
    }

    fn check(&self, node: &Node, count: usize) -> Result<(), Error> {
        let radius = 1.0 / node.bend.truncate().length();
        let distance = node.distance;
        if self.forces.needs_speed() && node.square < STALL * STALL {
            return Err(Error::invalid(format!("the design train stalls {distance:.1} m into this piece")));
        }
        if radius < TIGHTEST {
            let why = match node.square.sqrt() {
                speed if self.forces.needs_speed() => {
                    format!(": the design train is down to {speed:.1} m/s there, and all but stalls")
                }
                _ => String::new(),
            };
            return Err(Error::invalid(format!(
                "{distance:.1} m into this piece, the radius falls to {radius:.2} m{why}"
            )));
        }
        at_most(MOST_STEPS, "steps in one force-designed piece", count)
    }
}
