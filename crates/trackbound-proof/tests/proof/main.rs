//! Whole scenes, run twice: from a snapshot, a recording or a saved game, and against their pinned hashes.

mod formats;
mod player;
mod recordings;
mod rollback;
mod saves;

use trackbound_proof::{PINNED, lines};

/// If a change was meant to alter these: raise `PHYSICS_VERSION`, and write `cargo run --bin hashes` to `hashes.txt`.
#[test]
fn every_scene_has_its_pinned_hash() {
    assert_eq!(lines().collect::<Vec<_>>(), PINNED.lines().collect::<Vec<_>>());
}
