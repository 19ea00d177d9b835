//! The playground: its game with no window, and then the program itself.

mod driving;
mod editing;
mod gamepad;
mod window;

use std::path::{Path, PathBuf};

use trackbound_play::{Draft, Game};

fn open(source: impl AsRef<Path>) -> Game {
    Game::new(Draft::open(source.as_ref()).unwrap(), None, 0).unwrap()
}

/// A file in a folder that lasts as long as the first part does.
fn file(name: &str, text: &str) -> (tempfile::TempDir, PathBuf) {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join(name);
    std::fs::write(&path, text).unwrap();
    (folder, path)
}
