//! What is kept of a run: recordings, ghosts and saved games.

mod envelope;
mod ghost;
mod laps;
mod levels;
mod recording;
mod saved;

pub use ghost::Ghost;
pub use laps::LapRecorder;
pub(crate) use recording::is_recording;
pub use recording::{Recorder, Recording, Verdict};
pub use saved::{read_saved_game, write_saved_game};
