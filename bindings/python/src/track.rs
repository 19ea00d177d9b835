//! A track's queries, for a table of arguments at a time.

use std::sync::Arc;

use numpy::{IntoPyArray, PyArray1, PyReadonlyArray1};
use pyo3::prelude::*;
use trackbound::glam::DVec3;
use trackbound::scene::Stage;
use trackbound::track::{self, Frame, Place, TrackId};

use crate::convert::to_python;
use crate::failure::Outcome;
use crate::waiting::{apart, in_steps};

/// Ctrl-C is heeded after this many rows.
const ROWS_PER_STEP: usize = 4096;

/// The rows of a table, one after another.
type Arguments<'py> = PyReadonlyArray1<'py, f64>;
type Answers<'py> = Outcome<Bound<'py, PyArray1<f64>>>;
/// A mesh's positions, normals and triangles.
type Mesh<'py> = (Bound<'py, PyArray1<f32>>, Bound<'py, PyArray1<f32>>, Bound<'py, PyArray1<u32>>);

#[pyclass(frozen, module = "trackbound._native")]
pub struct Track {
    stage: Arc<Stage>,
    id: TrackId,
}

impl Track {
    pub fn new(stage: Arc<Stage>, id: TrackId) -> Self {
        Self { stage, id }
    }

    fn track(&self) -> &track::Track {
        &self.stage.tracks.tracks()[self.id.0]
    }

    /// The `answer` to each row of some `arguments`. A row that is not finite gives NaN, as in NumPy.
    fn for_each<'py, const IN: usize, const OUT: usize>(
        &self,
        arguments: &Arguments<'py>,
        answer: impl Fn(&track::Track, [f64; IN]) -> [f64; OUT] + Sync,
    ) -> Answers<'py> {
        // Another thread could change the array while this one reads it.
        let numbers = arguments.as_array().to_vec();
        let (rows, _) = numbers.as_chunks::<IN>();
        let mut steps = rows.chunks(ROWS_PER_STEP);
        let mut answers = Vec::with_capacity(rows.len());
        let answer_row = |row: &[f64; IN]| {
            if row.iter().all(|number| number.is_finite()) { answer(self.track(), *row) } else { [f64::NAN; OUT] }
        };
        in_steps(arguments.py(), || {
            answers.extend(steps.next().unwrap_or_default().iter().map(answer_row));
            Ok(steps.len() > 0)
        })?;
        Ok(answers.into_flattened().into_pyarray(arguments.py()))
    }
}

/// A frame's position, and then its forward, right and up axes.
fn frame_numbers(frame: Frame) -> [f64; 12] {
    let vectors = [frame.position, frame.forward, frame.right, frame.up];
    std::array::from_fn(|index| vectors[index / 3][index % 3])
}

#[pymethods]
impl Track {
    #[getter]
    fn name(&self) -> &str {
        self.track().name()
    }

    #[getter]
    fn kind<'py>(&self, py: Python<'py>) -> Outcome<Bound<'py, PyAny>> {
        to_python(py, &self.track().kind())
    }

    #[getter]
    fn length(&self) -> f64 {
        self.track().length()
    }

    #[getter]
    fn is_closed(&self) -> bool {
        self.track().is_closed()
    }

    fn locate(&self, anchor: &str) -> Outcome<f64> {
        Ok(self.track().locate(anchor)?)
    }

    fn position<'py>(&self, rows: Arguments<'py>) -> Answers<'py> {
        self.for_each(&rows, |track, [distance]| track.position(distance).to_array())
    }

    fn frame<'py>(&self, rows: Arguments<'py>) -> Answers<'py> {
        self.for_each(&rows, |track, [distance]| frame_numbers(track.frame(distance)))
    }

    fn surface<'py>(&self, rows: Arguments<'py>) -> Answers<'py> {
        self.for_each(&rows, |track, [distance, offset, height]| {
            frame_numbers(track.surface(Place::new(distance, offset, height)))
        })
    }

    fn curvature<'py>(&self, rows: Arguments<'py>) -> Answers<'py> {
        self.for_each(&rows, |track, [distance]| track.curvature(distance).to_array())
    }

    fn twist<'py>(&self, rows: Arguments<'py>) -> Answers<'py> {
        self.for_each(&rows, |track, [distance]| [track.twist(distance)])
    }

    fn edges<'py>(&self, rows: Arguments<'py>) -> Answers<'py> {
        self.for_each(&rows, |track, [distance]| {
            let section = track.section(distance);
            [section.left, section.right]
        })
    }

    fn project<'py>(&self, rows: Arguments<'py>) -> Answers<'py> {
        self.for_each(&rows, |track, point| {
            let place = track.project(DVec3::from(point)).place;
            [place.distance, place.offset, place.height]
        })
    }

    fn mesh<'py>(&self, py: Python<'py>, tolerance: f64) -> Outcome<Mesh<'py>> {
        let own = Self::new(self.stage.clone(), self.id);
        let mesh = apart(py, move || Ok(own.track().mesh(tolerance)?))?;
        Ok((
            mesh.positions.into_flattened().into_pyarray(py),
            mesh.normals.into_flattened().into_pyarray(py),
            mesh.triangles.into_flattened().into_pyarray(py),
        ))
    }
}
