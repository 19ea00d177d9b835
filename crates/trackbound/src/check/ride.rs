//! The stage as it is, ridden in a host.

use super::gates::GateMonitor;
use super::guides;
use super::journey::VehicleMonitor;
use super::trains::{self, TrainMonitor};
use super::{Fault, LAPS, TopSpeeds};
use crate::Error;
use crate::race::Driver;
use crate::scene::Stage;
use crate::sim::{Host, RunLimit, Simulation};

/// What riding a stage has shown.
pub(super) struct TestRide {
    /// What happened to each entrant.
    pub vehicle_monitors: Vec<VehicleMonitor>,
    /// The faults of the trains, and of the race's gates.
    pub faults: Vec<Fault>,
    /// The stretches of guide that have no ground.
    pub guide_faults: Vec<Fault>,
}

impl TestRide {
    /// Runs a `stage` just as a run of [`LAPS`] laps would, and notes the trains' `speeds`.
    pub fn run<H: Host>(stage: &Stage, host: H, hz: f64, speeds: &mut TopSpeeds) -> Result<Self, Error> {
        let mut sim = Simulation::new(host, stage.clone(), hz)?;
        let guide_faults = guides::faults(&mut sim);
        let mut limit = RunLimit::new(Some(LAPS), None);
        let mut vehicle_monitors =
            sim.racers().iter().map(|racer| VehicleMonitor::new(racer, &sim)).collect::<Vec<_>>();
        let mut gates = vec![GateMonitor::default(); stage.entrants.len()];
        let mut train_monitors = vec![TrainMonitor::default(); stage.trains.len()];
        let mut faults = Vec::new();
        let mut going: Vec<usize> = (0..vehicle_monitors.len()).collect();
        loop {
            let is_over = limit.is_reached(&sim);
            going.retain(|&index| {
                let Some(ending) = limit.ending(index) else { return true };
                let racer = &sim.racers()[index];
                let heads_for_gates = matches!(racer.driver(), Driver::Auto | Driver::Script);
                let is_shut_out = heads_for_gates && racer.timing().is_some_and(|timing| timing.laps() == 0);
                let missed = gates[index].fault(racer, &stage.rules.gates, sim.tracks());
                match missed.filter(|_| is_shut_out && vehicle_monitors[index].mishaps.is_empty()) {
                    Some(fault) => faults.push(fault),
                    None => vehicle_monitors[index].end(racer, ending, sim.tracks()),
                }
                if index == 0 {
                    faults.extend(gates[index].odd_lap(racer, &stage.rules, sim.tracks()));
                }
                false
            });
            for (index, monitor) in train_monitors.iter_mut().enumerate() {
                monitor.watch(&sim, index, limit.ending(vehicle_monitors.len() + index), speeds);
            }
            if is_over {
                break;
            }
            sim.tick();
            for &index in &going {
                vehicle_monitors[index].watch(&sim.racers()[index], &sim);
                gates[index].watch(&sim.racers()[index], &stage.rules.gates);
            }
        }
        faults.extend(trains::faults(&sim, train_monitors));
        Ok(Self { vehicle_monitors, faults, guide_faults })
    }
}
