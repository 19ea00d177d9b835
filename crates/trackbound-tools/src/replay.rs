//! Running a recording again, and saying whether it came out the same.

use std::io::{self, Write};

use serde_json::{Value, json};
use trackbound::glam::Vec3;
use trackbound::host::Host;
use trackbound::sim::{PHYSICS_VERSION, Simulation};
use trackbound_io::{Ghost, Recording, Verdict};

use crate::Error;
use crate::run::Telemetry;
use crate::wording::{count, hash_digits, printable};

/// A person is shown where this many vehicles ended.
const MOST_SHOWN: usize = 8;

/// A recording that has been run again.
#[derive(Clone, Copy)]
pub struct Replay<'a> {
    recording: &'a Recording,
    verdict: Verdict,
}

impl<'a> Replay<'a> {
    /// Runs a `recording` again in a `host`, and writes its `telemetry` if that is wanted. One that was made with other
    /// physics cannot be run, so its telemetry has only the columns of the poses that it holds.
    ///
    /// # Errors
    /// If the recording's scene cannot be built, or the telemetry cannot be written.
    pub fn run<H: Host>(recording: &'a Recording, host: H, telemetry: Option<&mut dyn Write>) -> Result<Self, Error> {
        let mut unused_writer = telemetry;
        let mut telemetry = None;
        let mut write_rows = |sim: &Simulation<H>| {
            if let Some(writer) = unused_writer.take() {
                telemetry = Some(Telemetry::new(writer, sim)?);
            }
            telemetry.as_mut().map_or(Ok(()), |telemetry| telemetry.write(sim))
        };
        let mut written = Ok(());
        let verdict = recording.replay(host, |sim| {
            if written.is_ok() {
                written = write_rows(sim);
            }
        })?;
        written?;
        if let Some(telemetry) = telemetry {
            telemetry.finish()?;
        }
        if let Some(writer) = unused_writer {
            write_poses(recording, writer).map_err(Error::Telemetry)?;
        }
        Ok(Self { recording, verdict })
    }

    /// Whether the run came out the same.
    pub fn verdict(&self) -> Verdict {
        self.verdict
    }

    /// The first tick at which the run differs from the recording, if it does.
    pub fn first_difference(&self) -> Option<u64> {
        if let Verdict::Differs(tick) = self.verdict { Some(tick) } else { None }
    }

    /// The version of the physics that the recording was made with.
    fn physics_version(&self) -> u32 {
        if let Verdict::OtherPhysics(version) = self.verdict { version } else { PHYSICS_VERSION }
    }

    /// The verdict, as `trackbound replay --json` prints it.
    pub fn to_json(&self) -> Value {
        let verdict = match self.verdict {
            Verdict::Same => "same",
            Verdict::OtherPhysics(_) => "other_physics",
            Verdict::Differs(_) => "differs",
            _ => "unknown",
        };
        let vehicle = |ghost: &Ghost| json!({ "name": ghost.name(), "position": last_position(ghost) });
        json!({
            "verdict": verdict,
            "ticks": self.recording.ticks(),
            "hash": hash_digits(self.recording.hash()),
            "first_difference": self.first_difference(),
            "physics": self.physics_version(),
            "vehicles": self.recording.ghosts().iter().map(vehicle).collect::<Vec<_>>(),
        })
    }

    /// The verdict as text, for a recording of this `name`. If it could not be verified, the text has the advice on
    /// `how_to_get_poses`.
    pub fn describe(&self, name: &str, how_to_get_poses: &str) -> String {
        let name = printable(name);
        let recording = self.recording;
        let seconds = |ticks: u64| ticks as f64 / recording.hz();
        match self.verdict {
            Verdict::Differs(tick) => {
                format!("{name}: the replay first differs at tick {tick}, {:.3} s in", seconds(tick))
            }
            Verdict::Same => {
                let ticks = count(recording.ticks(), "tick");
                format!("{name}: the same for all {ticks}, to hash {}", hash_digits(recording.hash()))
            }
            _ => {
                let version = self.physics_version();
                let duration = seconds(recording.ticks());
                let mut lines = vec![
                    format!(
                        "{name}: this was made with physics version {version}, and this release has {PHYSICS_VERSION}."
                    ),
                    format!("It cannot be verified, so its poses were played for {duration:.1} s; {how_to_get_poses}."),
                ];
                for ghost in recording.ghosts().iter().take(MOST_SHOWN) {
                    lines.push(format!("  {} ends at {:.1}", printable(ghost.name()), last_position(ghost)));
                }
                lines.join("\n")
            }
        }
    }
}

fn last_position(ghost: &Ghost) -> Vec3 {
    ghost.pose(ghost.duration()).map_or(Vec3::ZERO, |(position, _)| position)
}

/// Writes the first columns of the telemetry, from the poses alone.
fn write_poses(recording: &Recording, writer: &mut dyn Write) -> io::Result<()> {
    writeln!(writer, "time,vehicle,x,y,z,qx,qy,qz,qw")?;
    for tick in 0..=recording.ticks() {
        let time = tick as f64 / recording.hz();
        for (index, ghost) in recording.ghosts().iter().enumerate() {
            let (position, rotation) = ghost.pose(time).unwrap_or_default();
            let [x, y, z] = position.to_array();
            let [qx, qy, qz, qw] = rotation.to_array();
            writeln!(writer, "{time},{index},{x},{y},{z},{qx},{qy},{qz},{qw}")?;
        }
    }
    Ok(())
}
