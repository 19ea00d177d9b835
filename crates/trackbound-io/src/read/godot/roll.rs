//! How Godot's up rolls along a curve, and what must be added to that for a circuit to close.

use super::placed::{Baked, Frame};
use super::turn::{angle_about, carry, unwrapped};

/// The roll at one of the even steps along a span.
#[derive(Clone, Copy)]
pub(super) struct Station {
    /// In metres from the start of the curve.
    pub distance: f64,
    /// The angle from an up that is carried with no twist to Godot's untilted one, in radians.
    pub twist: f64,
    /// The angle from Godot's untilted up to its tilted one, in radians.
    pub bank: f64,
}

/// What is added to Godot's roll, in radians, for the end of a circuit to meet its start.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Closing {
    /// The twist that a lap leaves over, which a track spreads by distance unless its ups say otherwise.
    pub leftover: f64,
    /// The turn of the untilted up that is spread over the lap.
    pub over_lap: f64,
    /// The turn of the untilted up over the last span.
    pub last_twist: f64,
    /// The turn of the bank over the last span.
    pub last_bank: f64,
}

/// A curve's roll from end to end.
pub(super) struct Survey {
    /// The stations of each span, at both of its ends and evenly between.
    pub spans: Vec<Vec<Station>>,
    pub length: f64,
    pub first: Frame,
    pub closing: Closing,
    /// Whether the untilted up is the same everywhere, as it is on a curve that lies in one plane.
    pub is_flat: bool,
    /// Whether the untilted up has the world's horizon on both hands, everywhere.
    pub is_level: bool,
    /// The sine of the steepest slope.
    pub steepest: f64,
}

/// Directions that differ by less than this many radians are the same.
pub(super) const SAME_ANGLE: f64 = 1e-5;

impl Survey {
    /// Follows the `spans` of a curve, each in so many `steps`.
    pub fn of(baked: &Baked, spans: &[usize], steps: usize, is_circuit: bool) -> Self {
        let first = baked.frame(spans[0], 0.0);
        let mut survey = Self {
            spans: Vec::new(),
            length: 0.0,
            first,
            closing: Closing::default(),
            is_flat: true,
            is_level: true,
            steepest: 0.0,
        };
        let mut last = first;
        let mut carried = first.untilted;
        let mut twist = 0.0;
        for &span in spans {
            let mut stations = Vec::with_capacity(steps + 1);
            for step in 0..=steps {
                let frame = baked.frame(span, step as f64 / steps as f64);
                carried = carry(carried, last.forward, frame.forward);
                twist = unwrapped(angle_about(frame.forward, carried, frame.untilted), twist);
                survey.length += last.position.distance(frame.position);
                survey.note(&frame);
                stations.push(Station { distance: survey.length, twist, bank: frame.bank });
                last = frame;
            }
            survey.spans.push(stations);
        }
        if is_circuit {
            let leftover = angle_about(first.forward, carry(carried, last.forward, first.forward), first.untilted);
            survey.closing = Closing::new(leftover, leftover - twist, first.bank - last.bank);
        }
        survey
    }

    fn note(&mut self, frame: &Frame) {
        self.is_flat &= frame.untilted.abs_diff_eq(self.first.untilted, SAME_ANGLE);
        self.is_level &= is_level(frame);
        self.steepest = self.steepest.max(frame.forward.y.abs());
    }

    /// The station at a fraction `t` of the span of this `number`, with only what closing adds to its roll.
    pub fn added(&self, number: usize, t: f64) -> Station {
        let stations = &self.spans[number];
        let steps = t * (stations.len() - 1) as f64;
        let before = (steps as usize).min(stations.len() - 2);
        let step_length = stations[before + 1].distance - stations[before].distance;
        let distance = stations[before].distance + step_length * (steps - before as f64);
        let of_last_span = if number + 1 == self.spans.len() { t } else { 0.0 };
        Station {
            distance,
            twist: self.closing.over_lap * distance / self.length + self.closing.last_twist * of_last_span,
            bank: self.closing.last_bank * of_last_span,
        }
    }

    /// The stations of a span as the track should have them. Their twist is measured from the up that a track carries
    /// along by itself.
    pub fn wanted(&self, number: usize) -> impl Iterator<Item = Station> {
        let stations = &self.spans[number];
        stations.iter().enumerate().map(move |(step, station)| {
            let added = self.added(number, step as f64 / (stations.len() - 1) as f64);
            let own = self.closing.leftover * station.distance / self.length;
            Station { twist: station.twist + added.twist - own, bank: station.bank + added.bank, ..*station }
        })
    }
}

pub(super) fn is_level(frame: &Frame) -> bool {
    frame.forward.cross(frame.untilted).y.abs() < SAME_ANGLE && frame.untilted.y > -SAME_ANGLE
}

impl Closing {
    /// Closes the gaps that the end leaves to the start, in the untilted up and in the bank.
    ///
    /// An author may have tilted the end to make up for the twist, so only the sum of the gaps has to be turned. What the
    /// twist has caused of that is spread over the lap. The rest comes from the tilts, and is taken up in the last span,
    /// as Godot 4 does on a `closed` curve.
    fn new(leftover: f64, twist_gap: f64, bank_gap: f64) -> Self {
        let twist_gap = unwrapped(twist_gap, 0.0);
        let last_bank = unwrapped(bank_gap, 0.0);
        let gap = unwrapped(twist_gap + last_bank, 0.0);
        let over_lap = gap.max(twist_gap.min(0.0)).min(twist_gap.max(0.0));
        Self { leftover, over_lap, last_twist: gap - last_bank - over_lap, last_bank }
    }

    /// How far the end is turned in all, in radians.
    pub fn turn(&self) -> f64 {
        self.over_lap + self.last_twist + self.last_bank
    }
}
