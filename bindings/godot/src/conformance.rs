//! Runs the scenes that every host must pass, in the real engine.
//!
//! A scene is a function that ticks its world, and nothing can step Godot by hand. So the scenes run on a thread of their
//! own, which asks this node for each tick and waits.

use std::cell::RefCell;
use std::sync::mpsc::{Receiver, Sender, channel};
use std::thread::JoinHandle;

use godot::classes::physics_server_3d::AreaParameter;
use godot::classes::{Engine, PhysicsServer3D, SubViewport, World3D};
use godot::prelude::*;
use trackbound::scene::Stage;
use trackbound::sim::Racer;
use trackbound::track::Network;
use trackbound::vehicle::Controls;
use trackbound_conformance::{Bench, SplitTick};

use crate::convert::ToEngine;
use crate::nodes::children_of;
use crate::nodes::driver::TrackboundDriver;
use crate::nodes::scene::TrackboundScene3D;
use crate::nodes::vehicle::TrackboundVehicle3D;

/// What a scene asks of the engine. The answer to each is the racers as they then are.
enum Request {
    Build(Box<Stage>, f64),
    Tick(Vec<(usize, Controls)>),
}

/// Where requests are sent, and where their answers come from.
type Line = (Sender<Request>, Receiver<Vec<Racer>>);

thread_local! {
    /// The scenes' side of the line to the engine.
    static LINE: RefCell<Option<Line>> = const { RefCell::new(None) };
}

/// The engine, as a scene sees it.
struct Godot {
    racers: Vec<Racer>,
    tracks: Network,
    /// The controls that have been set since the last tick began.
    controls: Vec<(usize, Controls)>,
}

fn ask(request: Request) -> Vec<Racer> {
    LINE.with_borrow(|line| {
        let (requests, answers) = line.as_ref().expect("this is the scenes' thread");
        requests.send(request).expect("the engine is running");
        answers.recv().expect("the engine is running")
    })
}

impl Bench for Godot {
    fn new(stage: Stage, hz: f64) -> Self {
        Self { tracks: stage.tracks.clone(), racers: ask(Request::Build(stage.into(), hz)), controls: Vec::new() }
    }

    fn tick(&mut self) {
        self.racers = ask(Request::Tick(std::mem::take(&mut self.controls)));
    }

    fn racer(&self, index: usize) -> &Racer {
        &self.racers[index]
    }

    fn tracks(&self) -> &Network {
        &self.tracks
    }
}

/// Godot always settles late, so the two halves are one request.
impl SplitTick for Godot {
    fn begin_tick_and_step(&mut self) {
        self.tick();
    }

    fn end_tick(&mut self) {}

    fn set_controls(&mut self, index: usize, controls: Controls) {
        self.controls.push((index, controls));
    }
}

/// Runs each scene whose name has some `text` in it, or each that lacks it if that begins with a minus sign. It gives the
/// names of those that fail.
fn run_scenes(text: &str) -> Vec<&'static str> {
    let late: (_, fn()) =
        ("a_late_settle_changes_nothing", trackbound_conformance::a_late_settle_changes_nothing::<Godot>);
    let scenes = trackbound_conformance::scenes::<Godot>().into_iter().chain([late]);
    let is_chosen = |name: &str| text.strip_prefix('-').map_or(name.contains(text), |text| !name.contains(text));
    let chosen: Vec<_> = scenes.filter(|(name, _)| is_chosen(name)).collect();
    let fails = |(name, scene): &(&str, fn())| {
        println!("# {name}");
        std::panic::catch_unwind(scene).is_err()
    };
    if chosen.is_empty() {
        vec!["there is no such scene"]
    } else {
        chosen.into_iter().filter(fails).map(|(name, _)| name).collect()
    }
}

/// The node that runs the scenes. It quits the game when they are over, with 1 if any has failed.
#[derive(GodotClass)]
#[class(init, base = Node)]
struct TrackboundConformance {
    /// The text that [chooses](run_scenes) the scenes.
    #[var]
    only: GString,
    line: Option<(Receiver<Request>, Sender<Vec<Racer>>)>,
    thread: Option<JoinHandle<Vec<&'static str>>>,
    /// The stage that waits for the engine to take up its tick rate.
    waiting: Option<(Box<Stage>, f64)>,
    /// The world of the trial that is under way, and the node of its stage.
    trial: Option<(Gd<SubViewport>, Gd<TrackboundScene3D>)>,
    base: Base<Node>,
}

#[godot_api]
impl INode for TrackboundConformance {
    fn ready(&mut self) {
        let (request_sender, requests) = channel();
        let (answers, answer_receiver) = channel();
        let text = self.only.to_string();
        self.line = Some((requests, answers));
        self.thread = Some(std::thread::spawn(move || {
            LINE.set(Some((request_sender, answer_receiver)));
            let failures = run_scenes(&text);
            LINE.set(None);
            failures
        }));
    }

    fn physics_process(&mut self, dt: f64) {
        // Each turn of this loop answers one request, and takes the next.
        loop {
            if let Some((stage, _)) = self.waiting.take_if(|(_, hz)| (dt * *hz - 1.0).abs() < 1e-9) {
                self.build(*stage, dt);
            }
            let Some((requests, answers)) = self.line.as_ref().filter(|_| self.waiting.is_none()) else { return };
            if let Some((_, scene)) = &self.trial {
                let racers =
                    scene.bind().membership().and_then(|world| world.read(|state| Some(state.sim.racers().to_vec())));
                _ = answers.send(racers.unwrap_or_default());
            }
            match requests.recv() {
                Ok(Request::Tick(controls)) => return self.set_controls(&controls),
                Ok(Request::Build(stage, hz)) => {
                    if let Some((viewport, _)) = self.trial.take() {
                        viewport.free();
                    }
                    Engine::singleton().set_physics_ticks_per_second(hz as i32);
                    self.waiting = Some((stage, hz));
                }
                Err(_) => return self.finish(),
            }
        }
    }
}

impl TrackboundConformance {
    /// Gives a `stage` a world of its own, as nodes.
    fn build(&mut self, stage: Stage, dt: f64) {
        let world = World3D::new_gd();
        let mut server = PhysicsServer3D::singleton();
        server.area_set_param(world.get_space(), AreaParameter::GRAVITY, &1.0.to_variant());
        server.area_set_param(
            world.get_space(),
            AreaParameter::GRAVITY_VECTOR,
            &stage.gravity.to_engine().to_variant(),
        );
        let mut viewport = SubViewport::new_alloc();
        viewport.set_world_3d(&world);
        let scene = TrackboundScene3D::of_stage(stage);
        viewport.add_child(&scene);
        self.base_mut().add_child(&viewport);
        if let Some(membership) = scene.bind().membership() {
            membership.catch_up(dt);
        }
        self.trial = Some((viewport, scene));
    }

    fn set_controls(&self, controls: &[(usize, Controls)]) {
        for (index, controls) in controls {
            let (_, scene) = self.trial.as_ref().expect("a stage has been built");
            let vehicle = &children_of::<TrackboundVehicle3D>(scene)[*index];
            for driver in children_of::<TrackboundDriver>(vehicle) {
                driver.free();
            }
            vehicle.bind().hold(*controls);
        }
    }

    fn finish(&mut self) {
        self.line = None;
        let failures = self.thread.take().and_then(|thread| thread.join().ok()).unwrap_or(vec!["the scenes' thread"]);
        for failure in &failures {
            println!("FAILED: {failure}");
        }
        self.base().get_tree().quit_ex().exit_code((!failures.is_empty()).into()).done();
    }
}
