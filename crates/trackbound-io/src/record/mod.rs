//! What is kept of a run: recordings, ghosts and saved games.

mod acts;
mod contents;
mod envelope;
mod gap;
mod ghost;
mod laps;
mod levels;
mod recorder;
mod recording;
mod rival;
mod saved;

pub use acts::RecordedAct;
pub(crate) use contents::is_recording;
pub use ghost::Ghost;
pub use laps::LapRecorder;
pub use recorder::Recorder;
pub use recording::{Recording, Verdict};
pub use rival::Rival;
pub use saved::{
    is_saved_game, parse_saved_game, read_saved_game, saved_game_from_bytes, saved_game_text, write_saved_game,
};
