//! How Godot's up rolls along a curve, and what must be added to that for a circuit to close.

use super::world_curve::{BakedCurve, Frame};
use crate::read::turn::{angle_about, parallel_transport, unwrapped};

/// The roll at one of the even steps along a span.
#[derive(Clone, Copy)]
pub(super) struct RollSample {
    /// The distance from the start of the curve, in metres.
    pub distance: f64,
    /// The angle from an up that is carried with no twist to Godot's untilted one, in radians.
    pub twist: f64,
    /// The angle from Godot's untilted up to its tilted one, in radians.
    pub bank: f64,
}

/// The turns that are added to Godot's roll, in radians, for the end of a circuit to meet its start.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct LoopClosure {
    /// The twist that a lap leaves over, which a track spreads by distance unless its ups say otherwise.
    pub leftover: f64,
    /// The turn of the untilted up that is spread over the lap.
    pub over_lap: f64,
    /// The turn of the untilted up over the last span.
    pub last_twist: f64,
    /// The turn of the bank over the last span.
    pub last_bank: f64,
}

/// A curve's roll, sampled from end to end.
pub(super) struct RollProfile {
    /// The roll samples of each span, at both of its ends and evenly between.
    pub spans: Vec<Vec<RollSample>>,
    /// The length of the curve, in metres.
    pub length: f64,
    /// Godot's frame at the start of the curve.
    pub first: Frame,
    /// The turns that close the roll of a circuit. They are zero on an open curve.
    pub closing: LoopClosure,
    /// Whether the untilted up is the same everywhere, as it is on a curve that lies in one plane.
    pub is_flat: bool,
    /// Whether the untilted up has the world's horizon on both hands, everywhere.
    pub is_level: bool,
    /// The sine of the steepest slope.
    pub steepest: f64,
}

/// Directions that differ by less than this many radians are the same.
pub(super) const SAME_ANGLE: f64 = 1e-5;

impl RollProfile {
    /// Samples the roll along the `spans` of a curve, each in so many `steps`.
    pub fn of(baked: &BakedCurve, spans: &[usize], steps: usize, is_circuit: bool) -> Self {
        let first = baked.frame(spans[0], 0.0);
        let mut profile = Self {
            spans: Vec::new(),
            length: 0.0,
            first,
            closing: LoopClosure::default(),
            is_flat: true,
            is_level: true,
            steepest: 0.0,
        };
        let mut last = first;
        let mut carried = first.untilted;
        let mut twist = 0.0;
        for &span in spans {
            let mut samples = Vec::with_capacity(steps + 1);
            for step in 0..=steps {
                let frame = baked.frame(span, step as f64 / steps as f64);
                carried = parallel_transport(carried, last.forward, frame.forward);
                twist = unwrapped(angle_about(frame.forward, carried, frame.untilted), twist);
                profile.length += last.position.distance(frame.position);
                profile.include(&frame);
                samples.push(RollSample { distance: profile.length, twist, bank: frame.bank });
                last = frame;
            }
            profile.spans.push(samples);
        }
        if is_circuit {
            let leftover =
                angle_about(first.forward, parallel_transport(carried, last.forward, first.forward), first.untilted);
            profile.closing = LoopClosure::new(leftover, leftover - twist, first.bank - last.bank);
        }
        profile
    }

    /// Updates the curve's flatness, levelness and steepest slope with one more `frame`.
    fn include(&mut self, frame: &Frame) {
        self.is_flat &= frame.untilted.abs_diff_eq(self.first.untilted, SAME_ANGLE);
        self.is_level &= is_level(frame);
        self.steepest = self.steepest.max(frame.forward.y.abs());
    }

    /// The roll sample at a fraction `t` of the span of this `number`, with only what closing adds to its roll.
    pub fn added(&self, number: usize, t: f64) -> RollSample {
        let samples = &self.spans[number];
        let steps = t * (samples.len() - 1) as f64;
        let before = (steps as usize).min(samples.len() - 2);
        let step_length = samples[before + 1].distance - samples[before].distance;
        let distance = samples[before].distance + step_length * (steps - before as f64);
        let of_last_span = if number + 1 == self.spans.len() { t } else { 0.0 };
        RollSample {
            distance,
            twist: self.closing.over_lap * distance / self.length + self.closing.last_twist * of_last_span,
            bank: self.closing.last_bank * of_last_span,
        }
    }

    /// The roll samples of a span as the track should have them. Their twist is measured from the up that a track
    /// carries along by itself.
    pub fn wanted(&self, number: usize) -> impl Iterator<Item = RollSample> {
        let samples = &self.spans[number];
        samples.iter().enumerate().map(move |(step, sample)| {
            let added = self.added(number, step as f64 / (samples.len() - 1) as f64);
            let own = self.closing.leftover * sample.distance / self.length;
            RollSample { twist: sample.twist + added.twist - own, bank: sample.bank + added.bank, ..*sample }
        })
    }
}

/// Whether a `frame`'s untilted up has the horizon on both hands, and does not point down.
pub(super) fn is_level(frame: &Frame) -> bool {
    frame.forward.cross(frame.untilted).y.abs() < SAME_ANGLE && frame.untilted.y > -SAME_ANGLE
}

impl LoopClosure {
    /// Closes the gaps that the end leaves to the start, in the untilted up and in the bank.
    ///
    /// An author may have tilted the end to make up for the twist, so only the sum of the gaps has to be turned. What
    /// the twist has caused of that is spread over the lap. The rest comes from the tilts, and is taken up in the last
    /// span, as Godot 4 does on a `closed` curve.
    fn new(leftover: f64, twist_gap: f64, bank_gap: f64) -> Self {
        let twist_gap = unwrapped(twist_gap, 0.0);
        let last_bank = unwrapped(bank_gap, 0.0);
        let gap = unwrapped(twist_gap + last_bank, 0.0);
        let over_lap = gap.max(twist_gap.min(0.0)).min(twist_gap.max(0.0));
        Self { leftover, over_lap, last_twist: gap - last_bank - over_lap, last_bank }
    }

    /// The whole angle by which the end of the circuit is turned, in radians.
    pub fn turn(&self) -> f64 {
        self.over_lap + self.last_twist + self.last_bank
    }
}
