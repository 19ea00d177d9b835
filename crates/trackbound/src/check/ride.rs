//! The stage as it is, ridden in a host.

use super::gates::GateWatch;
use super::journey::Journey;
use super::trains::{self, Outing};
use super::{Fault, LAPS, Speeds};
use crate::Error;
use crate::race::Driver;
use crate::scene::Stage;
use crate::sim::{Host, RunLimit, Simulation};

/// What riding a stage has shown.
pub(super) struct Ride {
    /// One for each entrant.
    pub journeys: Vec<Journey>,
    /// Those of the trains, and of the race's gates.
    pub faults: Vec<Fault>,
}

impl Ride {
    /// Runs a `stage` just as a run of [`LAPS`] laps would, and notes the trains' `speeds`.
    pub fn take<H: Host>(stage: &Stage, host: H, hz: f64, speeds: &mut Speeds) -> Result<Self, Error> {
        let mut sim = Simulation::new(host, stage.clone(), hz)?;
        let mut limit = RunLimit::new(Some(LAPS), None);
        let mut journeys = sim.racers().iter().map(|racer| Journey::new(racer, &sim)).collect::<Vec<_>>();
        let mut gates = vec![GateWatch::default(); stage.entrants.len()];
        let mut outings = vec![Outing::default(); stage.trains.len()];
        let mut faults = Vec::new();
        let mut going: Vec<usize> = (0..journeys.len()).collect();
        loop {
            let is_over = limit.is_reached(&sim);
            going.retain(|&index| {
                let (racer, Some(ending)) = (&sim.racers()[index], limit.ending(index)) else { return true };
                let heads_for_gates = matches!(racer.driver(), Driver::Auto | Driver::Script);
                let is_shut_out = heads_for_gates && racer.timing().is_some_and(|timing| timing.laps() == 0);
                let missed = gates[index].fault(racer, &stage.rules.gates, sim.tracks());
                match missed.filter(|_| is_shut_out && journeys[index].mishaps.is_empty()) {
                    Some(fault) => faults.push(fault),
                    None => journeys[index].end(racer, ending, sim.tracks()),
                }
                faults.extend(gates[index].odd_lap(racer, &stage.rules, sim.tracks()).filter(|_| index == 0));
                false
            });
            for (index, outing) in outings.iter_mut().enumerate() {
                outing.watch(&sim, index, limit.ending(journeys.len() + index), speeds);
            }
            if is_over {
                break;
            }
            sim.tick();
            for &index in &going {
                journeys[index].watch(&sim.racers()[index], &sim);
                gates[index].watch(&sim.racers()[index], &stage.rules.gates);
            }
        }
        faults.extend(trains::faults(&sim, outings));
        Ok(Self { journeys, faults })
    }
}
