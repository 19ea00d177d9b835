//! `trackbound run`: simulate, and say how it went.

mod finish;
mod summary;
mod telemetry;
mod trains;

use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressStyle};
use trackbound::rail;
use trackbound::sim::{Event, Simulation};
use trackbound_rapier::RapierHost;

use crate::args::Run;
use crate::failure::Failure;
use crate::{input, output};
use finish::Finish;
use telemetry::Telemetry;

type Sim = Simulation<RapierHost>;

/// Past this many metres from the origin, a body's `f32` position is too coarse for a smooth ride.
const FAR: f32 = 10_000.0;

pub fn run(args: &Run) -> Result<String, Failure> {
    let mut document = input::read(&args.file, args.track.curve.as_deref())?;
    let stage = input::build(&mut document, &args.track, Some(&args.vehicle))?;
    // All else that a simulation can refuse, building the scene has checked.
    let mut sim =
        Simulation::new(RapierHost::new(), stage, args.hz).map_err(|error| Failure::flag("hz", error.cause()))?;
    if sim.racers().iter().any(|racer| racer.body().position.abs().max_element() > FAR) {
        output::warn("a vehicle starts over 10 km from the origin, where positions are coarse; move the track nearer");
    }

    let mut outputs = output::Outputs::beside(document.paths().chain(input::vehicle_file(&args.vehicle)));
    let mut telemetry =
        args.telemetry.as_deref().map(|path| Telemetry::new(outputs.create(path)?, &sim)).transpose()?;
    let mut finish = Finish::new(args, &sim);
    let capacity = sim.ride().capacity(sim.tracks());
    let mut lap_times = vec![Vec::new(); sim.racers().len() + sim.ride().trains().len()];
    let mut progress = Progress::new();
    loop {
        telemetry.as_mut().map_or(Ok(()), |telemetry| telemetry.write(&sim))?;
        if finish.is_reached(&sim) {
            break;
        }
        progress.show(&sim, &finish);
        sim.tick();
        for &(id, event) in sim.events() {
            if let Event::Lap { time, .. } = event {
                lap_times[id.0].push(time);
            }
        }
        for &(id, event) in sim.ride().events() {
            if let rail::Event::Lap(time) = event {
                lap_times[sim.racers().len() + id.0].push(time);
            }
        }
    }
    progress.bar.finish_and_clear();
    telemetry.map_or(Ok(()), Telemetry::finish)?;

    let report = summary::Report::new(&document.scene().name, &sim, &finish, lap_times, capacity);
    Ok(if args.json { serde_json::json!(report).to_string() } else { report.describe() })
}

/// A bar on standard error, if that is a terminal and the run takes long enough to want one.
struct Progress {
    bar: ProgressBar,
    next: Instant,
}

impl Progress {
    const STEPS: u64 = 1000;

    fn new() -> Self {
        let style = ProgressStyle::with_template("{bar:40} {percent}%  {msg}");
        let bar = ProgressBar::new(Self::STEPS).with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()));
        Self { bar, next: Instant::now() + Duration::from_millis(500) }
    }

    fn show(&mut self, sim: &Sim, finish: &Finish) {
        if !self.bar.is_hidden() && Instant::now() > self.next {
            self.next = Instant::now() + Duration::from_millis(100);
            self.bar.set_position((finish.share_done(sim) * Self::STEPS as f64) as u64);
            self.bar.set_message(format!("{:.0} s simulated", sim.time()));
        }
    }
}
