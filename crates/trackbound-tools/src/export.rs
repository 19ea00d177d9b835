//! A stage as a file for another program, or as a report.

use std::path::Path;

use trackbound::check::check;
use trackbound::host::Host;
use trackbound::scene::{Scene, Stage};
use trackbound::sim::Simulation;
use trackbound_io::{Export, Format};

use crate::Error;
use crate::run::{Goal, Outputs, Run};

/// A stage's tracks in another format.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Exported {
    /// The file's bytes.
    pub bytes: Vec<u8>,
    /// The name of all that the format has no place for.
    pub omissions: Vec<&'static str>,
}

/// The tracks of a `stage`, in the format that the extension of a `path` names. A glTF file is as the stage is drawn, with
/// its props, and with its supports in a node of their own.
///
/// # Errors
/// If there is no such format, or it cannot hold these tracks.
pub fn export(stage: &Stage, path: &Path) -> Result<Exported, Error> {
    let format = Format::of(path)?;
    let tracks = stage.tracks.tracks();
    if tracks.len() > 1 && !format.holds_many() {
        return Err(Error::TooManyTracks);
    }
    let mut export = Export::default();
    export.props = &stage.props;
    export.supports = (format == Format::Gltf).then_some(stage);
    Ok(Exported { bytes: format.write_with(tracks, &export)?, omissions: format.omissions(stage, tracks) })
}

/// Checks the `stage` of a `scene` and rides a lap of it in a host of type `H`, and gives the report's page.
///
/// # Errors
/// If the stage cannot be run at `hz` ticks a second.
pub fn report_page<H: Host + Default>(scene: &Scene, stage: &Stage, hz: f64) -> Result<String, Error> {
    let faults = check(stage, H::default(), hz)?;
    let sim = Simulation::new(H::default(), stage.clone(), hz)?;
    let run = Run::new(scene, sim, Goal::laps(1), Outputs::default().with_report(faults))?;
    Ok(run.finish()?.report.unwrap_or_default())
}
