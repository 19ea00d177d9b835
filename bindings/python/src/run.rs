//! Runs, and what they make.

use std::collections::HashMap;

use numpy::IntoPyArray;
use pyo3::prelude::*;
use trackbound::check::check;
use trackbound::scene::{self, Stage};
use trackbound::sim::Simulation;
use trackbound_rapier::RapierHost;
use trackbound_tools::Error;
use trackbound_tools::run::{Column, Finished, Goal, Outputs, Run};

use crate::convert::to_python;
use crate::failure::Outcome;
use crate::scene::Scene;
use crate::waiting::{apart, in_steps};

/// A run's summary as a dictionary and as text, and the bytes of each of its outputs by name.
pub type Made<'py> = (Bound<'py, PyAny>, String, HashMap<&'static str, Vec<u8>>);

/// Runs a `source` as the command does, and makes the `output` of that name.
pub fn run<'py>(py: Python<'py>, source: &Scene, hz: f64, goal: Goal, output: Option<&str>) -> Outcome<Made<'py>> {
    goal.check()?;
    let mut scene = scene::Scene::clone(&source.scene);
    let mut stage = Stage::clone(&source.stage);
    goal.set_race_length(&mut scene, &mut stage);
    let mut outputs = Outputs::new((output == Some("telemetry")).then(Vec::new));
    outputs.animation = output == Some("animation");
    outputs.recording = output == Some("recording");
    let has_report = output == Some("report");

    let mut run = apart(py, move || {
        outputs.report = has_report.then(|| check(&stage, RapierHost::new(), hz)).transpose()?;
        let sim = Simulation::new(RapierHost::new(), stage, hz).map_err(Error::of_start)?;
        Ok(Run::new(&scene, sim, goal, outputs)?)
    })?;
    in_steps(py, || {
        run.advance()?;
        Ok(!run.is_over())
    })?;
    made(py, apart(py, move || Ok(run.finish()?))?)
}

pub fn made(py: Python, finished: Finished<Vec<u8>>) -> Outcome<Made> {
    let Finished { summary, telemetry, animation, recording, report, .. } = finished;
    let report = report.map(String::into_bytes);
    let outputs = [("telemetry", telemetry), ("animation", animation), ("recording", recording), ("report", report)];
    Ok((
        to_python(py, &summary.to_json())?,
        summary.describe("`summary` lists them all"),
        outputs.into_iter().filter_map(|(name, bytes)| Some((name, bytes?))).collect(),
    ))
}

/// A column's name and its numbers. If those stand for words, it has the code of each word too.
type NamedColumn<'py> = (String, Bound<'py, PyAny>, Option<HashMap<String, u32>>);

#[pyfunction]
pub fn columns<'py>(py: Python<'py>, csv: &[u8]) -> Outcome<Vec<NamedColumn<'py>>> {
    let csv = csv.to_vec();
    let convert = |(name, column)| match column {
        Column::Numbers(numbers) => (name, numbers.into_pyarray(py).into_any(), None),
        Column::Indices(indices) => (name, indices.into_pyarray(py).into_any(), None),
        Column::Words { codes, words } => (name, codes.into_pyarray(py).into_any(), Some(words)),
    };
    Ok(apart(py, move || Ok(Column::all_of(&csv)?))?.into_iter().map(convert).collect())
}
