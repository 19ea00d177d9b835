//! Races

use trackbound::scene::RaceEntry;
use trackbound::track::Anchor;

use super::math::VehicleId;
use super::simulation::Simulation;
use crate::boundary::*;
use crate::game::{change, read};

/// Describes a race. Its distances are along the first vehicle's route. A race with gates is described in its scene.
#[apply(flat)]
pub struct RaceDef {
    /// The distance at which each sector but the last ends, in metres.
    pub sectors: List<f64>,
    /// The seconds for which all vehicles are held on their brakes before the start.
    pub countdown: f64,
    /// The distance at which every lap begins, in metres, if the race has a line.
    pub line: f64,
    /// How many laps finish the race. With 0, it never ends.
    pub laps: u32,
    /// Whether the race has a line. If not, a lap begins where its vehicle starts, or at the front of the grid.
    pub has_line: Flag,
    /// Whether the vehicles are lined up behind the line, in order of id.
    pub has_grid: Flag,
    /// Whether a vehicle may leave out part of its route.
    pub allows_short_cuts: Flag,
    pub reserved: Reserved<10>,
}

/// Starts a race. The time goes back to 0, and every vehicle begins its laps afresh.
#[apply(export)]
fn tb_simulation_start_race(simulation: Handle<Simulation>, def: &RaceDef) -> Outcome {
    let mut race = RaceEntry::default();
    race.grid = def.has_grid.get();
    race.countdown = def.countdown;
    race.laps = (def.laps > 0).then_some(def.laps);
    race.line = def.has_line.get().then_some(Anchor::Distance(def.line));
    race.sectors = def.sectors.get().iter().copied().map(Anchor::Distance).collect();
    race.short_cuts = def.allows_short_cuts.get();
    let mut game = simulation.lock()?;
    change!(game, |sim| sim.start_race(&race))?;
    game.recorders.abandon_laps();
    Ok(())
}

/// Gives the vehicles from first to last: those that have finished in the order that they did, and then the rest by how far they have got.
#[apply(export)]
fn tb_simulation_get_standings(simulation: Handle<Simulation>, vehicles: Buffer<VehicleId>) -> Outcome {
    vehicles.fill(read!(simulation.lock()?, |sim| sim.standings()).into_iter().map(|id| id.0 as VehicleId))
}
