//! Running a recording again, and saying whether it came out the same.

use std::io::{self, Write};

use serde_json::{Value, json};
use trackbound::glam::Vec3;
use trackbound::host::Host;
use trackbound::sim::{PHYSICS_VERSION, Simulation};
use trackbound_io::{Ghost, Recording, Verdict};

use crate::Error;
use crate::acts::ActList;
use crate::run::Telemetry;
use crate::wording::{count, hash_digits, printable};

/// A person is shown where this many vehicles ended.
const MOST_SHOWN: usize = 8;

/// A recording that has been run again.
#[derive(Clone, Copy)]
pub struct Replay<'a> {
    recording: &'a Recording,
    verdict: Verdict,
    /// The [name](Host::name) of the host that the replay ran in.
    host: &'static str,
}

impl<'a> Replay<'a> {
    /// Runs a `recording` again in a `host`, and writes its `telemetry` if that is wanted. One that was made with other
    /// physics cannot be run, so its telemetry has only the columns of the poses that it holds.
    ///
    /// # Errors
    /// If the recording's scene cannot be built, or the telemetry cannot be written.
    pub fn run<H: Host>(recording: &'a Recording, host: H, telemetry: Option<&mut dyn Write>) -> Result<Self, Error> {
        let host_name = host.name();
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
        Ok(Self { recording, verdict, host: host_name })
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

    /// What is known of why the run differs.
    fn reason(&self) -> Option<String> {
        let tick = self.first_difference()?;
        if let Some(host) = self.recording.host().filter(|&host| host != self.host) {
            Some(format!("it was made in the host `{}`, and a run only repeats in the same kind", printable(host)))
        } else if tick == 0 {
            Some("the simulation was not built from the scene that the recorder was given".to_owned())
        } else if self.recording.shares_host() {
            Some("the game also worked on its physics engine directly, and a recording does not hold that".to_owned())
        } else {
            None
        }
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
        let acts = ActList::of(self.recording);
        json!({
            "verdict": verdict,
            "ticks": self.recording.ticks(),
            "hash": hash_digits(self.recording.hash()),
            "first_difference": self.first_difference(),
            "reason": self.reason(),
            "control_changes": acts.control_changes,
            "act_counts": acts.counts,
            "acts": acts.first,
            "physics": self.physics_version(),
            "vehicles": self.recording.ghosts().iter().map(vehicle).collect::<Vec<_>>(),
        })
    }

    /// The verdict and the acts as text, for a recording of this `name`. If it could not be verified, the text has
    /// the advice on `how_to_get_poses`.
    pub fn describe(&self, name: &str, how_to_get_poses: &str) -> String {
        let mut lines = vec![self.describe_verdict(name, how_to_get_poses)];
        lines.extend(ActList::of(self.recording).lines());
        lines.join("\n")
    }

    fn describe_verdict(&self, name: &str, how_to_get_poses: &str) -> String {
        let name = printable(name);
        let recording = self.recording;
        let seconds = |ticks: u64| recording.time_at(ticks);
        match self.verdict {
            Verdict::Differs(tick) => {
                let reason = self.reason().map(|reason| format!("; {reason}")).unwrap_or_default();
                format!("{name}: the replay first differs at tick {tick}, {:.3} s in{reason}", seconds(tick))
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
        let time = recording.time_at(tick);
        for (index, ghost) in recording.ghosts().iter().enumerate() {
            let (position, rotation) = ghost.pose(time).unwrap_or_default();
            let [x, y, z] = position.to_array();
            let [qx, qy, qz, qw] = rotation.to_array();
            writeln!(writer, "{time},{index},{x},{y},{z},{qx},{qy},{qz},{qw}")?;
        }
    }
    Ok(())
}
