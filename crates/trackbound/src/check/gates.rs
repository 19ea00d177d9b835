//! The gate that a vehicle never gets through, and gates whose lap is not the circuit's.

use glam::DVec3;

use super::cure::{MARGIN, rounded_up};
use super::{Fault, FaultKind, nearest_place};
use crate::race::{Gate, Rules};
use crate::sim::Racer;
use crate::track::Network;

/// A gate should be this many metres wider than where a vehicle passed, which differs from lap to lap.
const LEEWAY: f64 = 0.5;
/// A lap through the gates may differ from the circuit's length by this share of it.
const LAP_TOLERANCE: f64 = 0.5;

/// Where a vehicle went through the plane of a gate.
#[derive(Clone, Copy)]
struct Pass {
    /// How far the vehicle was from the middle of the gate, in metres.
    miss: f64,
    point: DVec3,
    is_backwards: bool,
}

/// Watches how near one vehicle comes to its next gate.
#[derive(Clone, Default)]
pub(super) struct GateMonitor {
    /// The index of the next gate.
    next: usize,
    /// The nearest that the vehicle has come to that gate without going through it.
    nearest: Option<Pass>,
    /// How far the vehicle had travelled at the end of each lap, in metres.
    lap_ends: Vec<f64>,
}

impl GateMonitor {
    /// Notes the tick that a `racer` has just had.
    pub fn watch(&mut self, racer: &Racer, gates: &[Gate]) {
        let next = racer.timing().map_or(0, |timing| timing.sector());
        if self.next != next {
            self.next = next;
            self.nearest = None;
        }
        if racer.timing().is_some_and(|timing| timing.laps() as usize > self.lap_ends.len()) {
            self.lap_ends.push(racer.laps().map_or(0.0, |(_, laps)| laps.net_distance()));
        }
        let Some(gate) = gates.get(next) else { return };
        let [from, to] = [0.0, 1.0].map(|blend| racer.pose(blend).0.as_dvec3());
        for is_backwards in [false, true] {
            let plane = Gate::new(gate.position, if is_backwards { -gate.facing } else { gate.facing }, f64::INFINITY);
            let Some(point) = plane.crossing(from, to).map(|share| from.lerp(to, share)) else { continue };
            let miss = point.distance(gate.position);
            let is_missed = is_backwards || miss > gate.radius;
            if is_missed && self.nearest.is_none_or(|nearest| miss < nearest.miss) {
                self.nearest = Some(Pass { miss, point, is_backwards });
            }
        }
    }

    /// The fault of gates whose first lap is a small part of a `racer`'s circuit, or takes it round more than once.
    pub fn odd_lap(&self, racer: &Racer, rules: &Rules, tracks: &Network) -> Option<Fault> {
        let (route, _) = racer.laps().filter(|(route, _)| route.is_closed())?;
        let last_gate = rules.gates.last()?;
        let first_lap = *self.lap_ends.first()?;
        let is_sprint = rules.laps == Some(1);
        let cure = match first_lap / route.length() - 1.0 {
            excess if excess > LAP_TOLERANCE => "list the gates in the order in which the road comes to them",
            excess if excess < -LAP_TOLERANCE && !is_sprint => "end the list with a gate just behind the start",
            _ => return None,
        };
        let message = format!(
            "the gates end the first lap of {} after {first_lap:.0} m, and the circuit is {:.0} m long",
            racer.name(),
            route.length()
        );
        Some(Fault::new(FaultKind::Gate, nearest_place(tracks, last_gate.position), message, cure))
    }

    /// The fault of the gate that a `racer` had still to pass when its run ended.
    pub fn fault(&self, racer: &Racer, gates: &[Gate], tracks: &Network) -> Option<Fault> {
        let gate = gates.get(self.next)?;
        let (how, cure) = match self.nearest {
            None => ("never comes to it".to_owned(), "move the gate onto the road, and face it along that".to_owned()),
            Some(Pass { is_backwards: true, .. }) => {
                ("comes to it from behind".to_owned(), "turn its `facing` round".to_owned())
            }
            Some(Pass { miss, point, .. }) => (
                format!("passes {miss:.1} m from its middle, and its radius is {} m", gate.radius),
                format!(
                    "give it a `radius` of {} m, or move it to [{:.1}, {:.1}, {:.1}]",
                    rounded_up(MARGIN * miss + LEEWAY),
                    point.x + 0.0,
                    point.y + 0.0,
                    point.z + 0.0
                ),
            ),
        };
        let message = format!("{} misses gate {}, and so never ends its lap: it {how}", racer.name(), self.next + 1);
        Some(Fault::new(FaultKind::Gate, nearest_place(tracks, gate.position), message, cure))
    }
}
