//! The module `trackbound._native`. It only translates: the package's Python gives it its types and its docs.

mod convert;
mod env;
mod failure;
mod files;
mod options;
mod run;
mod scene;
mod schemas;
mod simulation;
mod track;
mod waiting;

use pyo3::prelude::*;

#[pymodule]
mod _native {
    use std::ffi::OsString;

    use pyo3::prelude::*;

    #[pymodule_export]
    use crate::env::{Drive, RaceEnv, ending_names};
    #[pymodule_export]
    use crate::files::{ghost_poses, replay, write};
    #[pymodule_export]
    use crate::options::{built_in_scenes, presets, settings_of};
    #[pymodule_export]
    use crate::run::columns;
    #[pymodule_export]
    use crate::scene::Scene;
    #[pymodule_export]
    use crate::schemas::schema;
    #[pymodule_export]
    use crate::simulation::{Simulation, Snapshot};
    #[pymodule_export]
    use crate::track::Track;

    #[pyfunction]
    fn command(arguments: Vec<OsString>) -> u8 {
        trackbound_cli::main(arguments)
    }

    #[pyfunction]
    fn version() -> &'static str {
        env!("CARGO_PKG_VERSION")
    }
}
