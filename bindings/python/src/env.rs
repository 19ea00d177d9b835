//! The environment, and an agent's drive in a whole simulation.

use numpy::{IntoPyArray, PyArray1, PyReadonlyArray1};
use pyo3::prelude::*;
use trackbound::fleet::Ending;
use trackbound::scene::Model;
use trackbound_env::{Course, Lineup, OBSERVATION_LIMIT, Options, PICTURE_SIZE, Step};
use trackbound_rapier::RapierHost;
use trackbound_tools::Error;
use trackbound_tools::run::{Goal, left_out_of_fleet};

use crate::convert::{from_python, to_python};
use crate::failure::Outcome;
use crate::options::model_named;
use crate::run::{Made, made};
use crate::scene::Scene;
use crate::waiting::apart;

type Array<'py, T> = Bound<'py, PyArray1<T>>;
/// The observations, the rewards, the code of each ending, the progress, and any final observations.
type Stepped<'py> = (Array<'py, f32>, Array<'py, f32>, Array<'py, u8>, Array<'py, f32>, Option<Array<'py, f32>>);

#[pyclass(module = "trackbound._native")]
pub struct RaceEnv {
    env: trackbound_env::RaceEnv,
    step: Step,
    /// A copy of the last actions, which no other thread can change during the step.
    actions: Vec<f32>,
    #[pyo3(get)]
    warnings: Vec<String>,
}

/// The name of each ending, in the order of its code from 1. An episode that goes on has the code 0.
#[pyfunction]
pub fn ending_names() -> Vec<&'static str> {
    Ending::ALL.map(|(_, name)| name).into()
}

fn code_of(ending: &Option<Ending>) -> u8 {
    ending.and_then(|ending| Ending::ALL.iter().position(|(known, _)| *known == ending)).map_or(0, |at| at as u8 + 1)
}

/// Gives the items of a `list` to NumPy, with no copy.
fn hand_over<'py>(py: Python<'py>, list: &mut Vec<f32>) -> Array<'py, f32> {
    std::mem::take(list).into_pyarray(py)
}

fn warning_of(scene: &Scene) -> Option<String> {
    let left_out = left_out_of_fleet(&scene.stage).join(" and ");
    let name = &scene.scene.name;
    (!left_out.is_empty()).then(|| format!("{name}: an environment has only a road, and leaves out the {left_out}"))
}

#[pymethods]
impl RaceEnv {
    #[new]
    fn new(
        py: Python,
        count: usize,
        scenes: Vec<Scene>,
        vehicles: Vec<String>,
        changes: &Bound<PyAny>,
        options: &Bound<PyAny>,
    ) -> Outcome<Self> {
        let options: Options = from_python("the options", options)?;
        let mut lineup = Lineup::of(count);
        lineup.changes = from_python("settings", changes)?;
        for name in vehicles {
            let Model::Vehicle(settings) = model_named(&name)? else {
                return Err(Error::option("vehicle", format!("{name} is a train, which no agent can drive")).into());
            };
            lineup.vehicles.push(*settings);
        }
        apart(py, move || {
            let courses = scenes.iter().map(|scene| Course::new(&scene.scene, &scene.stage));
            let env = trackbound_env::RaceEnv::new(courses.collect::<Result<_, _>>()?, &lineup, options)?;
            let warnings = scenes.iter().filter_map(warning_of).collect();
            Ok(Self { env, step: Step::default(), actions: Vec::new(), warnings })
        })
    }

    fn action_names<'py>(&self, py: Python<'py>) -> Outcome<Bound<'py, PyAny>> {
        to_python(py, &self.env.options().actions)
    }

    fn observation_names(&self) -> Vec<String> {
        self.env.columns().names().into()
    }

    fn observation_units(&self) -> Vec<f32> {
        self.env.columns().units().into()
    }

    fn observation_limit(&self) -> f32 {
        OBSERVATION_LIMIT
    }

    fn least_actions(&self) -> Vec<f32> {
        self.env.options().actions.iter().map(|control| control.least()).collect()
    }

    fn step_seconds(&self) -> f64 {
        self.env.options().step_seconds()
    }

    fn seed(&mut self, seeds: Vec<Option<u64>>) -> Outcome {
        Ok(self.env.seed(&seeds)?)
    }

    fn reset<'py>(&mut self, py: Python<'py>, mask: Option<PyReadonlyArray1<bool>>) -> Outcome<Array<'py, f32>> {
        let mask = mask.map(|mask| mask.as_array().to_vec());
        py.detach(|| self.env.reset(mask.as_deref(), &mut self.step))?;
        Ok(hand_over(py, &mut self.step.observations))
    }

    fn step<'py>(&mut self, py: Python<'py>, actions: PyReadonlyArray1<f32>) -> Outcome<Stepped<'py>> {
        self.actions.clear();
        self.actions.extend_from_slice(actions.as_slice().map_err(PyErr::from)?);
        py.detach(|| self.env.step(&self.actions, &mut self.step))?;
        let Step { observations, rewards, endings, progress, final_observations, .. } = &mut self.step;
        Ok((
            hand_over(py, observations),
            hand_over(py, rewards),
            PyArray1::from_iter(py, endings.iter().map(code_of)),
            hand_over(py, progress),
            (!final_observations.is_empty()).then(|| hand_over(py, final_observations)),
        ))
    }

    fn tracks(&self) -> Vec<usize> {
        (0..self.env.count()).filter_map(|row| self.env.course_of(row)).collect()
    }

    /// The bytes of the picture of the vehicle in a `row`, and how many pixels wide that is.
    fn picture<'py>(&self, py: Python<'py>, row: usize) -> Outcome<(Array<'py, u8>, usize)> {
        let missing = || Error::option("index", format!("there are only {} environments", self.env.count()));
        Ok((py.detach(|| self.env.picture(row)).ok_or_else(missing)?.into_pyarray(py), PICTURE_SIZE))
    }

    fn drive(&self, py: Python, scene: Scene, laps: Option<u32>, seconds: Option<f64>) -> Outcome<Drive> {
        let agent = self.env.agent();
        apart(py, move || {
            let course = Course::new(&scene.scene, &scene.stage)?;
            Ok(Drive(Some(trackbound_env::Drive::new(agent, &course, Goal { laps, seconds })?)))
        })
    }
}

/// A drive, until it has been finished.
#[pyclass(module = "trackbound._native")]
pub struct Drive(Option<trackbound_env::Drive<RapierHost>>);

fn finished() -> Error {
    Error::option("drive", "this has been finished")
}

#[pymethods]
impl Drive {
    /// What the agent sees, unless the run is over.
    fn observe<'py>(&mut self, py: Python<'py>) -> Outcome<Option<Array<'py, f32>>> {
        let drive = self.0.as_mut().filter(|drive| !drive.is_over());
        Ok(drive.map(|drive| drive.observe()).transpose()?.map(|seen| seen.into_pyarray(py)))
    }

    fn step(&mut self, action: Vec<f32>) -> Outcome {
        Ok(self.0.as_mut().ok_or_else(finished)?.step(&action)?)
    }

    fn finish<'py>(&mut self, py: Python<'py>) -> Outcome<Made<'py>> {
        let drive = self.0.take().ok_or_else(finished)?;
        made(py, apart(py, move || Ok(drive.finish()?))?)
    }
}
