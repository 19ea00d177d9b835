//! Runs in other hosts and to other writers than the command's. The command's own tests cover what the outputs say.

use std::io::{self, Write};

use trackbound::host::{BufferedHost, Host};
use trackbound::scene::Overrides;
use trackbound::sim::Simulation;
use trackbound_io::{Recording, Verdict};
use trackbound_rapier::RapierHost;
use trackbound_tools::run::{Finished, Goal, Outputs, Run};
use trackbound_tools::{Error, Memory, Replay, load};

fn run<H: Host, W: Write>(host: H, goal: Goal, outputs: Outputs<W>) -> Result<Finished<W>, Error> {
    let mut document = load::open(&Memory::default(), "inversion".as_ref(), None)?;
    let stage = load::build(&mut document, &Overrides::default())?;
    Run::new(document.scene(), Simulation::new(host, stage, 60.0)?, goal, outputs)?.finish()
}

/// A car that touches nothing but its road needs no engine, so only rounding can part the two laps.
#[test]
fn a_lap_takes_the_same_time_with_no_engine() {
    let in_rapier = run(RapierHost::new(), Goal::laps(1), Outputs::default()).unwrap().summary;
    let in_none = run(BufferedHost::new(), Goal::laps(1), Outputs::default()).unwrap().summary;
    let [expected, time] = [in_rapier, in_none].map(|summary| summary.vehicles[0].best_lap.unwrap());
    assert!((time - expected).abs() < 1.0 / 60.0, "{time} s, and not {expected}");
}

#[test]
fn a_replay_in_memory_gives_the_telemetry_of_its_run() {
    let mut outputs = Outputs::default().with_telemetry(Vec::new());
    outputs.recording = true;
    let finished = run(BufferedHost::new(), Goal::seconds(3.0), outputs).unwrap();
    let recording = Recording::from_bytes("run.rec", &finished.recording.unwrap()).unwrap();
    let mut telemetry = Vec::new();
    let replay = Replay::run(&recording, BufferedHost::new(), Some(&mut telemetry)).unwrap();
    assert_eq!(replay.verdict(), Verdict::Same);
    assert_eq!(telemetry.iter().filter(|&&byte| byte == b'\n').count(), 1 + 181);
    assert!(finished.telemetry == Some(telemetry));
}

#[test]
fn a_writer_that_fills_up_ends_the_run_with_its_error() {
    let mut room = [0; 1000];
    let outcome = run(BufferedHost::new(), Goal::laps(1), Outputs::default().with_telemetry(&mut room[..]));
    assert!(
        matches!(&outcome, Err(Error::Telemetry(cause)) if cause.kind() == io::ErrorKind::WriteZero),
        "{outcome:?}"
    );
}

#[test]
fn a_wrong_option_is_blamed_by_its_name() {
    let mut document = load::open(&Memory::default(), "inversion".as_ref(), None).unwrap();
    let mut overrides = Overrides::default();
    overrides.track.width = Some(-3.0);
    let error = load::build(&mut document, &overrides).unwrap_err();
    assert!(matches!(&error, Error::Option { name, .. } if name == "width"), "{error:?}");
}
