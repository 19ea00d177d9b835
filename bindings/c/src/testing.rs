//! The functions of `tests/testing.h`, which are only in a library that is built for tests.

#![expect(unsafe_code, reason = "a test's host is a set of C's functions")]

use std::cell::Cell;
use std::hint::black_box;
use std::sync::Arc;

use trackbound::host::Host;
use trackbound::scene::Stage;
use trackbound::sim::{self, Racer};
use trackbound::track::Network;
use trackbound::vehicle::Controls;
use trackbound::view::visit_parts;
use trackbound_conformance::{Bench, SplitTick};

use crate::api::scene::Scene;
use crate::api::simulation::{Simulation, WorldKind};
use crate::boundary::*;
use crate::game::{change, read};

/// A host under test, which knows a simulation only by its handle.
#[apply(flat)]
pub struct TestHost {
    pub start: Callback<unsafe extern "C" fn(HandleRef<Simulation>, f64)>,
    pub begin_tick_and_step: Callback<unsafe extern "C" fn()>,
    pub end_tick: Callback<unsafe extern "C" fn()>,
    pub stop: Callback<unsafe extern "C" fn()>,
}

thread_local! {
    static HOST: Cell<TestHost> = const { Cell::new(TestHost::ZERO) };
    /// The number of the trial that the host is running. A scene may start another before it drops the last.
    static LATEST: Cell<u32> = const { Cell::new(0) };
}

/// A simulation in the host under test, which has ground other than tracks if `HAS_PROPS`.
struct Trial<const HAS_PROPS: bool> {
    number: u32,
    handle: HandleRef<Simulation>,
    simulation: Arc<Simulation>,
    racers: Vec<Racer>,
    tracks: Network,
}

impl<const HAS_PROPS: bool> Trial<HAS_PROPS> {
    fn call(&mut self, function: Callback<unsafe extern "C" fn()>) {
        assert_eq!(self.number, LATEST.get(), "the host has gone on to another trial");
        unsafe { function.unchecked()() };
        self.racers = read!(self.simulation.lock().unwrap(), |sim| sim.racers().to_vec());
    }
}

impl<const HAS_PROPS: bool> Bench for Trial<HAS_PROPS> {
    const HAS_PROPS: bool = HAS_PROPS;

    fn new(stage: Stage, hz: f64) -> Self {
        let tracks = stage.tracks.clone();
        let simulation = Arc::new(Simulation::new(Scene::of_stage(stage).into(), WorldKind::Hosted, hz).unwrap());
        let handle = HandleRef::new(simulation.clone()).unwrap();
        let racers = read!(simulation.lock().unwrap(), |sim| sim.racers().to_vec());
        LATEST.set(LATEST.get() + 1);
        unsafe { HOST.get().start.unchecked()(handle, hz) };
        Self { number: LATEST.get(), handle, simulation, racers, tracks }
    }

    fn tick(&mut self) {
        self.begin_tick_and_step();
        self.end_tick();
    }

    fn racer(&self, index: usize) -> &Racer {
        &self.racers[index]
    }

    fn tracks(&self) -> &Network {
        &self.tracks
    }
}

impl<const HAS_PROPS: bool> SplitTick for Trial<HAS_PROPS> {
    fn begin_tick_and_step(&mut self) {
        self.call(HOST.get().begin_tick_and_step);
    }

    fn end_tick(&mut self) {
        self.call(HOST.get().end_tick);
    }

    fn set_controls(&mut self, index: usize, controls: Controls) {
        change!(even_in_a_tick self.simulation.lock().unwrap(), |sim| sim.set_controls(self.racers[index].id(), controls));
    }
}

impl<const HAS_PROPS: bool> Drop for Trial<HAS_PROPS> {
    fn drop(&mut self) {
        if self.number == LATEST.get() {
            unsafe { HOST.get().stop.unchecked()() };
        }
        _ = self.handle.find().and_then(Handle::free);
    }
}

fn scenes<B: SplitTick>() -> Vec<(&'static str, fn())> {
    let mut scenes = trackbound_conformance::scenes::<B>();
    scenes.push(("a_late_settle_changes_nothing", trackbound_conformance::a_late_settle_changes_nothing::<B>));
    scenes
}

#[apply(export)]
fn tb_testing_get_scenes(names: Buffer<Character>) -> Outcome {
    names.write_text(&scenes::<Trial<true>>().into_iter().map(|(name, _)| name).collect::<Vec<_>>().join("\n"))
}

#[apply(export)]
fn tb_testing_run_scene(host: &TestHost, name: &str, has_props: bool) -> Outcome {
    HOST.set(*host);
    let scenes = if has_props { scenes::<Trial<true>>() } else { scenes::<Trial<false>>() };
    let (_, scene) =
        scenes.into_iter().find(|(own, _)| *own == name).ok_or_else(|| Failure::invalid("no such scene"))?;
    scene();
    Ok(())
}

#[apply(export)]
fn tb_testing_run_ticks(simulation: Handle<Simulation>, ticks: u32, throttle: f32) -> Outcome {
    run_ticks(simulation.lock()?.world.embedded()?, ticks, throttle);
    Ok(())
}

/// Does what a game in Rust does for so many `ticks`: it sets each vehicle's controls, ticks, and reads every pose.
fn run_ticks(sim: &mut sim::Simulation<impl Host>, ticks: u32, throttle: f32) {
    let ids: Vec<_> = sim.racers().iter().map(Racer::id).collect();
    let mut poses = Vec::new();
    for _ in 0..ticks {
        for &id in &ids {
            sim.set_controls(id, Controls::default().with_throttle(throttle));
        }
        sim.tick();
        poses.clear();
        visit_parts(sim, 1.0, |_, pose| poses.push(pose));
        black_box(&poses);
    }
}
