//! The playground: its notices and its controls with no window, and then the program itself.

mod gamepad;
mod notices;
mod window;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use trackbound_play::Game;
use trackbound_tools::Disk;
use trackbound_tools::edit::{Draft, Lineup, Session};

const SCENE: &str = r#"# A road.
format = 1

[[track]]
width   = 30.0  # wide
points = [
  # The start.
  [0, 0, 100],  # first
  { at = [0, 0, 0], bank = 0 },  # middle
  # The end.
  { at = [0, 0, -100] },
]
"#;

fn open(source: impl AsRef<Path>) -> Game {
    Game::new(Session::new(Draft::open(Arc::new(Disk), source.as_ref()).unwrap(), Lineup::default()).unwrap())
}

/// A file in a folder that lasts as long as the first part does.
fn file(name: &str, text: &str) -> (tempfile::TempDir, PathBuf) {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join(name);
    std::fs::write(&path, text).unwrap();
    (folder, path)
}
