//! The scenes that every host must pass.

use trackbound::scene::Stage;
use trackbound::sim::{Racer, RacerId, Simulation};
use trackbound::track::Network;
use trackbound::vehicle::Controls;
use trackbound_conformance::{Bench, SplitTick};
use trackbound_rapier::RapierHost;

trackbound_conformance::tests!(Simulation<RapierHost>);
trackbound_conformance::tests!(Simulation<RapierHost>: a_late_settle_changes_nothing);

/// This faulty bench leaves out the settle, whether its ticks are whole or split. Its two runs match, and both are wrong.
struct NeverSettles(Simulation<RapierHost>);

impl Bench for NeverSettles {
    fn new(stage: Stage, hz: f64) -> Self {
        Self(Bench::new(stage, hz))
    }

    fn tick(&mut self) {
        self.begin_tick_and_step();
    }

    fn racer(&self, index: usize) -> &Racer {
        &self.0.racers()[index]
    }

    fn tracks(&self) -> &Network {
        self.0.tracks()
    }
}

impl SplitTick for NeverSettles {
    fn begin_tick_and_step(&mut self) {
        self.0.begin_tick_and_step();
    }

    fn end_tick(&mut self) {}

    fn set_controls(&mut self, index: usize, controls: Controls) {
        self.0.set_controls(RacerId(index), controls);
    }
}

#[test]
#[should_panic(expected = "error in the jump's height")]
fn the_late_settle_scene_fails_a_bench_that_never_settles() {
    trackbound_conformance::a_late_settle_changes_nothing::<NeverSettles>();
}

/// This faulty bench drops the controls that are set before a tick has ended. Its whole ticks are right.
struct DropsControls {
    sim: Simulation<RapierHost>,
    /// This is true from the engine's step until the end of the tick.
    is_mid_tick: bool,
}

impl Bench for DropsControls {
    fn new(stage: Stage, hz: f64) -> Self {
        Self { sim: Bench::new(stage, hz), is_mid_tick: false }
    }

    fn tick(&mut self) {
        self.sim.tick();
    }

    fn racer(&self, index: usize) -> &Racer {
        &self.sim.racers()[index]
    }

    fn tracks(&self) -> &Network {
        self.sim.tracks()
    }
}

impl SplitTick for DropsControls {
    fn begin_tick_and_step(&mut self) {
        self.sim.begin_tick_and_step();
        self.is_mid_tick = true;
    }

    fn end_tick(&mut self) {
        self.sim.end_tick();
        self.is_mid_tick = false;
    }

    fn set_controls(&mut self, index: usize, controls: Controls) {
        if !self.is_mid_tick {
            self.sim.set_controls(RacerId(index), controls);
        }
    }
}

#[test]
#[should_panic(expected = "ticks that differ")]
fn the_late_settle_scene_fails_a_bench_that_drops_controls() {
    trackbound_conformance::a_late_settle_changes_nothing::<DropsControls>();
}
