//! A scene that has been built.

use std::path::PathBuf;
use std::sync::Arc;

use pyo3::prelude::*;
use pyo3::types::PyDict;
use serde::{Deserialize, Serialize};
use trackbound::check::check;
use trackbound::scene::{self, Overrides, Stage};
use trackbound::track::TrackId;
use trackbound_io::{Document, whole_scene_text};
use trackbound_rapier::RapierHost;
use trackbound_tools::info::SceneInfo;
use trackbound_tools::run::Goal;
use trackbound_tools::{Disk, Error, Exported, FaultList, export, load};

use crate::convert::{from_python, to_python};
use crate::failure::Outcome;
use crate::options::SceneOptions;
use crate::run::{Made, run};
use crate::track::Track;
use crate::waiting::apart;

#[pyclass(frozen, from_py_object, module = "trackbound._native")]
#[derive(Clone)]
pub struct Scene {
    pub scene: Arc<scene::Scene>,
    pub stage: Arc<Stage>,
    #[pyo3(get)]
    warnings: Vec<String>,
}

/// A scene in a pickle, which needs no other file.
#[derive(Serialize, Deserialize)]
struct Pickled {
    /// The scene, with every setting spelt out.
    scene: scene::Scene,
    /// The name and the preset that each vehicle had before that.
    names: Vec<(Option<String>, Option<String>)>,
}

impl Scene {
    fn of_document(mut document: Document, overrides: &Overrides) -> Outcome<Self> {
        let stage = load::build(&mut document, overrides)?;
        let warnings = load::warnings(&document, &stage, "`info()` lists them all");
        Ok(Self { scene: document.scene().clone().into(), stage: stage.into(), warnings })
    }

    fn of_scene(mut scene: scene::Scene, options: &SceneOptions) -> Outcome<Self> {
        if options.curve.is_some() {
            return Err(Error::option("curve", "this is for a track file, and not a scene").into());
        }
        options.overrides.apply(&mut scene).map_err(Error::from)?;
        let stage = options.overrides.build(&mut scene).map_err(Error::from)?;
        Ok(Self { scene: scene.into(), stage: stage.into(), warnings: Vec::new() })
    }
}

#[pymethods]
impl Scene {
    #[staticmethod]
    fn open(py: Python, path: PathBuf, options: &Bound<PyDict>) -> Outcome<Self> {
        let SceneOptions { overrides, curve } = SceneOptions::read(options)?;
        apart(py, move || Self::of_document(load::open(&Disk, &path, curve.as_deref())?, &overrides))
    }

    #[staticmethod]
    fn parse(py: Python, name: PathBuf, text: String, options: &Bound<PyDict>) -> Outcome<Self> {
        let SceneOptions { overrides, curve } = SceneOptions::read(options)?;
        apart(py, move || {
            let document = Document::from_bytes(&name, text.as_bytes(), curve.as_deref(), |path| std::fs::read(path))?;
            Self::of_document(document, &overrides)
        })
    }

    #[staticmethod]
    fn describe(py: Python, description: &Bound<PyAny>, options: &Bound<PyDict>) -> Outcome<Self> {
        let scene = from_python("the scene", description)?;
        let options = SceneOptions::read(options)?;
        apart(py, move || Self::of_scene(scene, &options))
    }

    fn with_options(&self, py: Python, options: &Bound<PyDict>) -> Outcome<Self> {
        let scene = scene::Scene::clone(&self.scene);
        let options = SceneOptions::read(options)?;
        apart(py, move || Self::of_scene(scene, &options))
    }

    fn pickle(&self) -> Outcome<String> {
        let names = self.scene.vehicle.iter().map(|entry| (entry.name.clone(), entry.preset.clone())).collect();
        let pickled = Pickled { scene: self.scene.resolved()?, names };
        Ok(serde_json::to_string(&pickled).map_err(|error| Error::option("pickle", error))?)
    }

    #[staticmethod]
    fn unpickle(py: Python, text: String) -> Outcome<Self> {
        apart(py, move || {
            let Pickled { mut scene, names } =
                serde_json::from_str(&text).map_err(|error| Error::option("pickle", error))?;
            for (entry, (name, preset)) in scene.vehicle.iter_mut().zip(names) {
                entry.base = Some(entry.model()?);
                entry.set.clear();
                entry.name = name;
                entry.preset = preset;
            }
            Ok(Self { stage: scene.build()?.into(), scene: scene.into(), warnings: Vec::new() })
        })
    }

    #[getter]
    fn name(&self) -> &str {
        &self.scene.name
    }

    fn tracks(&self) -> Vec<Track> {
        (0..self.stage.tracks.tracks().len()).map(|index| Track::new(self.stage.clone(), TrackId(index))).collect()
    }

    fn info<'py>(&self, py: Python<'py>) -> Outcome<Bound<'py, PyAny>> {
        let Self { scene, stage, .. } = self.clone();
        to_python(py, &apart(py, move || Ok(SceneInfo::new(&scene.name, &stage).to_json()))?)
    }

    fn check<'py>(&self, py: Python<'py>, hz: f64) -> Outcome<Bound<'py, PyAny>> {
        let Self { scene, stage, .. } = self.clone();
        let list = apart(py, move || {
            let faults = check(&stage, RapierHost::new(), hz).map_err(Error::of_start)?;
            Ok(FaultList { name: &scene.name, tracks: &stage.tracks, faults: &faults }.to_json())
        })?;
        to_python(py, &list["faults"])
    }

    fn run<'py>(
        &self,
        py: Python<'py>,
        hz: f64,
        laps: Option<u32>,
        seconds: Option<f64>,
        output: Option<&str>,
    ) -> Outcome<Made<'py>> {
        run(py, self, hz, Goal { laps, seconds }, output)
    }

    fn text(&self, py: Python) -> Outcome<String> {
        let scene = self.scene.clone();
        apart(py, move || Ok(whole_scene_text(&scene)?))
    }

    fn export(&self, py: Python, path: PathBuf) -> Outcome<(Vec<u8>, Vec<&'static str>)> {
        let stage = self.stage.clone();
        let Exported { bytes, omissions, .. } = apart(py, move || Ok(export(&stage, &path)?))?;
        Ok((bytes, omissions))
    }
}
