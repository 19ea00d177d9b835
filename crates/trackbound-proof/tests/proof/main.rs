//! Whole scenes, run twice: from a snapshot, a recording or a saved game, and against their pinned hashes.

mod acts;
mod checkpoints;
mod formats;
mod player;
mod recordings;
mod resets;
mod rivals;
mod rollback;
mod saves;

use trackbound_proof::{PINNED, lines};

const TICK_RATES: [f64; 4] = [30.0, 60.0, 120.0, 240.0];

/// If a change was meant to alter these: raise `PHYSICS_VERSION`, and write `cargo run --bin hashes` to `hashes.txt`.
#[test]
fn every_scene_has_its_pinned_hash() {
    assert_eq!(lines().collect::<Vec<_>>(), PINNED.lines().collect::<Vec<_>>());
}
