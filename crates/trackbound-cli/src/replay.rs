//! `trackbound replay`: run a recording again, and verify it.

use std::io::Write;

use serde_json::json;
use trackbound::sim::PHYSICS_VERSION;
use trackbound_io::{FileKind, Ghost, Output, Recording, Verdict};
use trackbound_rapier::RapierHost;

use crate::args::Replay;
use crate::failure::Failure;
use crate::files;
use crate::output::{count, plain};
use crate::run::Telemetry;

/// A person is shown where this many ghosts ended.
const MOST_SHOWN: usize = 8;

/// What to print, and whether it differs.
pub fn replay(args: &Replay) -> Result<(String, bool), Failure> {
    let recording = Recording::read(&args.file)?;
    let wanted = [(args.telemetry.as_deref(), FileKind::Telemetry)];
    let [mut output] = files::create(wanted, std::iter::once(args.file.as_path()), args.force)?;
    let mut telemetry = None;
    let verdict = recording.replay(RapierHost::new(), |sim| {
        let started = telemetry.take().or_else(|| output.take().map(|output| Telemetry::new(output, sim)));
        telemetry = started.map(|rows| rows.and_then(|mut rows| rows.write(sim).map(|()| rows)));
    })?;
    telemetry.map_or(Ok(()), |telemetry| telemetry?.finish())?;
    output.map_or(Ok(()), |output| play(&recording, output))?;

    let ticks = recording.ticks();
    let hash = format!("{:016x}", recording.hash());
    let name = plain(&args.file.to_string_lossy());
    let end = |ghost: &Ghost| ghost.pose(ghost.duration()).unwrap_or_default().0;
    let (word, differs, physics) = match verdict {
        Verdict::Same => ("same", None, PHYSICS_VERSION),
        Verdict::OtherPhysics(version) => ("other_physics", None, version),
        Verdict::Differs(tick) => ("differs", Some(tick), PHYSICS_VERSION),
        _ => ("unknown", None, PHYSICS_VERSION),
    };
    let text = match differs {
        _ if args.json => {
            let vehicles: Vec<_> = recording
                .ghosts()
                .iter()
                .map(|ghost| json!({ "name": ghost.name(), "position": end(ghost) }))
                .collect();
            json!({ "verdict": word, "ticks": ticks, "hash": hash, "first_difference": differs, "physics": physics, "vehicles": vehicles }).to_string()
        }
        Some(tick) => {
            format!("{name}: the replay first differs at tick {tick}, {:.3} s in", tick as f64 / recording.hz())
        }
        None if verdict == Verdict::Same => {
            format!("{name}: the same for all {}, to hash {hash}", count(ticks, "tick"))
        }
        None => {
            let ends = recording
                .ghosts()
                .iter()
                .take(MOST_SHOWN)
                .map(|ghost| format!("\n  {} ends at {:.1}", plain(ghost.name()), end(ghost)));
            format!(
                "{name}: this was made with physics version {physics}, and this release has {PHYSICS_VERSION}.\n\
                 It cannot be verified, so its poses were played for {:.1} s; --telemetry writes them.{}",
                ticks as f64 / recording.hz(),
                ends.collect::<String>()
            )
        }
    };
    Ok((text, differs.is_some()))
}

/// The first columns of the telemetry, from the poses alone.
fn play(recording: &Recording, mut output: Output) -> Result<(), Failure> {
    let mut write = || {
        writeln!(output, "time,vehicle,x,y,z,qx,qy,qz,qw")?;
        for time in (0..=recording.ticks()).map(|tick| tick as f64 / recording.hz()) {
            for (index, ghost) in recording.ghosts().iter().enumerate() {
                let (at, turn) = ghost.pose(time).unwrap_or_default();
                writeln!(
                    output,
                    "{time},{index},{},{},{},{},{},{},{}",
                    at.x, at.y, at.z, turn.x, turn.y, turn.z, turn.w
                )?;
            }
        }
        Ok(())
    };
    write().map_err(|cause| output.failure(&cause))?;
    files::finish([(output, Vec::new())])
}
