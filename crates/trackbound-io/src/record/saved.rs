//! The file of a saved game: TOML.

use std::path::Path;

use trackbound::sim::SavedGame;

use crate::source::Source;
use crate::{Error, Output, scene_file};

/// A saved game ends in this, so that one that was cut short between two entries is not taken for whole.
const END: &str = "# end of the saved game";

/// Writes a saved game, whole or not at all.
///
/// # Errors
/// If the file cannot be written.
pub fn write_saved_game(path: impl AsRef<Path>, game: &SavedGame) -> Result<(), Error> {
    let text = saved_game_text(&path, game)?;
    Output::create(path)?.finish(text.as_bytes())
}

/// The text of a saved game's file. An error calls that by its `path`.
///
/// # Errors
/// If the game cannot be written as TOML.
pub fn saved_game_text(path: impl AsRef<Path>, game: &SavedGame) -> Result<String, Error> {
    let text = toml::to_string(game).map_err(|error| Error::of_file(path.as_ref(), error))?;
    Ok(format!("{text}\n{END}\n"))
}

/// Reads a saved game, for [`Simulation::load`](trackbound::sim::Simulation::load).
///
/// # Errors
/// If the file cannot be read, is cut short or is not well formed.
pub fn read_saved_game(path: impl AsRef<Path>) -> Result<SavedGame, Error> {
    parse(&Source::read(path.as_ref())?)
}

/// Reads the `text` of a saved game's file. An error calls that by its `path`.
///
/// # Errors
/// If the text is cut short or is not well formed.
pub fn parse_saved_game(path: impl AsRef<Path>, text: &str) -> Result<SavedGame, Error> {
    parse(&Source::new(path.as_ref(), text)?)
}

/// Reads the `bytes` of a saved game's file. An error calls that by its `path`.
///
/// # Errors
/// If the file is cut short or is not well formed.
pub fn saved_game_from_bytes(path: impl AsRef<Path>, bytes: &[u8]) -> Result<SavedGame, Error> {
    parse(&Source::from_bytes(path.as_ref(), bytes)?)
}

/// Whether a file's `bytes` end as those of a saved game do, whether or not the rest is sound.
pub fn is_saved_game(bytes: &[u8]) -> bool {
    Source::from_bytes(Path::new(""), bytes).is_ok_and(|source| source.text.contains(END))
}

fn parse(source: &Source) -> Result<SavedGame, Error> {
    if !source.text.contains(END) {
        return Err(source.error_in_line(source.text.len(), "this is not a saved game, or it is cut short"));
    }
    scene_file::deserialize(source, scene_file::parse(source, SavedGame::check_format)?)
}
