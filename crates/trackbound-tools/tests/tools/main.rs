//! Editing, driving and running, with no window and no command line.

mod driving;
mod editing;
mod handling;
mod levels;
mod panels;
mod running;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use trackbound_rapier::RapierHost;
use trackbound_tools::Disk;
use trackbound_tools::edit::{Draft, Lineup};

type Session = trackbound_tools::edit::Session<RapierHost>;

/// A coaster of one straight, to which a test can add pieces.
const FAST_STRAIGHT: &str = "
[[track]]
kind = 'coaster'
design = { speed = 25 }
pieces = [{ straight = 30 }, { forces = 'time', vertical = [{ to = 1, over = 1 }] }]
";

fn open(source: impl AsRef<Path>) -> Session {
    open_with(source, None, 0)
}

fn open_with(source: impl AsRef<Path>, vehicle: Option<&str>, opponents: u32) -> Session {
    let mut lineup = Lineup::default();
    lineup.vehicle = vehicle.map(str::to_owned);
    lineup.opponents = opponents;
    Session::new(Draft::open(Arc::new(Disk), source.as_ref()).unwrap(), lineup).unwrap()
}

/// A file in a folder that lasts as long as the first part does.
fn file(name: &str, text: &str) -> (tempfile::TempDir, PathBuf) {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join(name);
    std::fs::write(&path, text).unwrap();
    (folder, path)
}
