//! Writing outputs, and reading recordings and ghosts.

use std::path::PathBuf;

use numpy::{IntoPyArray, PyArray1};
use pyo3::prelude::*;
use trackbound_io::{ErrorKind, FileKind, Format, Output, Recording, Rival};
use trackbound_rapier::RapierHost;
use trackbound_tools::{Error, Replay};

use crate::convert::to_python;
use crate::failure::{Failure, Outcome};
use crate::waiting::apart;

/// Writes a file of the `kind` that has this name. Without `force`, it replaces only what the command would.
#[pyfunction]
pub fn write(py: Python, path: PathBuf, bytes: &[u8], kind: &str, force: bool) -> Outcome {
    let kind = match kind {
        "telemetry" => FileKind::Telemetry,
        "animation" => FileKind::Animation,
        "recording" => FileKind::Recording,
        "report" => FileKind::Report,
        "scene" => FileKind::Scene,
        _ => FileKind::Tracks(Format::of(&path)?),
    };
    let written = py.detach(|| {
        kind.check_name(&path)?;
        let output = Output::create(&path)?;
        if force { output } else { output.replacing_only(kind)? }.finish(bytes)
    });
    written.map_err(|error| match error.kind() {
        ErrorKind::Write(std::io::ErrorKind::AlreadyExists) => Failure::with_advice(error, "force=True replaces it"),
        _ => error.into(),
    })
}

#[pyfunction]
pub fn replay(py: Python, path: PathBuf) -> Outcome<(Bound<PyAny>, Vec<u8>)> {
    let (verdict, telemetry) = apart(py, move || {
        let recording = Recording::read(path)?;
        let mut telemetry = Vec::new();
        let verdict = Replay::run(&recording, RapierHost::new(), Some(&mut telemetry))?.to_json();
        Ok((verdict, telemetry))
    })?;
    Ok((to_python(py, &verdict)?, telemetry))
}

/// The time, the position and the rotation of a ghost, `hz` times a second.
#[pyfunction]
pub fn ghost_poses(py: Python, path: PathBuf, hz: f64) -> Outcome<Bound<PyArray1<f64>>> {
    /// A ghost gives at most this many poses.
    const MOST_POSES: f64 = 1e8;

    let numbers = apart(py, move || {
        let rival = Rival::read(path)?;
        let last = (rival.ghost().duration() * hz).floor();
        if !(hz > 0.0 && last < MOST_POSES) {
            return Err(Error::option("hz", "this must be over 0, and give under 100 million poses").into());
        }
        let mut numbers = Vec::new();
        for time in (0..=last as u64).map(|index| index as f64 / hz) {
            let (position, rotation) = rival.ghost().pose(time).unwrap_or_default();
            numbers.push(time);
            numbers.extend(position.as_dvec3().to_array());
            numbers.extend(rotation.as_dquat().to_array());
        }
        Ok(numbers)
    })?;
    Ok(numbers.into_pyarray(py))
}
