//! The gate that a vehicle never gets through.

use glam::DVec3;

use super::cure::{MARGIN, rounded_up};
use super::{Fault, FaultKind, nearest_place};
use crate::race::Gate;
use crate::sim::Racer;
use crate::track::Network;

/// A gate should be this many metres wider than where a vehicle passed, which differs from lap to lap.
const LEEWAY: f64 = 0.5;

/// Where a vehicle went through the plane of a gate.
#[derive(Clone, Copy)]
struct Pass {
    /// From the middle of the gate, in metres.
    miss: f64,
    point: DVec3,
    is_backwards: bool,
}

/// Watches how near one vehicle comes to its next gate.
#[derive(Clone, Default)]
pub(super) struct GateWatch {
    next: usize,
    nearest: Option<Pass>,
}

impl GateWatch {
    /// Notes the tick that a `racer` has just had.
    pub fn watch(&mut self, racer: &Racer, gates: &[Gate]) {
        let next = racer.timing().map_or(0, |timing| timing.sector());
        if self.next != next {
            *self = Self { next, nearest: None };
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
