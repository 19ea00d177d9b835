//! Why a tool could not do its job.

use std::path::{Path, PathBuf};

use trackbound::scene::BuildError;

/// Why a tool could not do its job.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A file could not be read or written, or something in it is wrong. The error names the file and the line.
    #[error(transparent)]
    File(#[from] trackbound_io::Error),
    /// The simulation refused a value.
    #[error(transparent)]
    Refused(#[from] trackbound::Error),
    /// An option is wrong. A front end should show the name as its users know it, such as `--design-speed`.
    #[error("{name}: {cause}")]
    Option {
        /// The option's name, in snake case.
        name: String,
        /// What is wrong with it.
        cause: String,
    },
    /// The track has no room for the count of vehicles, for the reason given. Ghosts would fit.
    #[error("count: {0}")]
    NoRoom(String),
    /// This file is a vehicle, where a scene or a track was wanted.
    #[error("{} is a vehicle, and not a scene or a track", .0.display())]
    NotAScene(PathBuf),
    /// A saved game is not of the scene that is open.
    #[error("{} was not saved from this scene with these vehicles: {cause}", path.display())]
    OtherGame {
        /// The saved game's file.
        path: PathBuf,
        /// What does not fit.
        cause: trackbound::Error,
    },
    /// The writer that telemetry goes to failed.
    #[error("cannot write the telemetry: {0}")]
    Telemetry(#[source] std::io::Error),
    /// A scene's text is not TOML.
    #[error(transparent)]
    Syntax(#[from] toml_edit::TomlError),
    /// An export would replace the file that is being edited.
    #[error("{} is the file that is open", .0.display())]
    IsOpen(PathBuf),
    /// An edit is of a track or a point that is not in the scene's own text.
    #[error("that is not in the scene's own text; open the file that it is in")]
    NotInText,
    /// An edit is of an item past the end of its list.
    #[error("`{list}` has no item {index}; it has {count}, counted from 0")]
    NoSuchItem {
        /// The path of the list in the scene's text.
        list: String,
        /// The index that was asked for.
        index: usize,
        /// How many items the list has.
        count: usize,
    },
    /// A point or a piece cannot be taken out, because something else is placed by its name.
    #[error("{name:?} cannot be deleted while line {line} is placed by it; change or delete that first")]
    NameInUse {
        /// The name of the point or the piece.
        name: String,
        /// The first line of the scene's text that needs the name, counted from 1.
        line: usize,
    },
    /// A channel's handle cannot be dragged, because both its numbers are solved for.
    #[error("this point is solved for, so it cannot be dragged; change its `until` or its piece's `aim` in the text")]
    SolvedHandle,
    /// The scene has neither a vehicle nor a train.
    #[error("there is no vehicle")]
    NoVehicle,
    /// Something has happened in the run that a recording has no place for.
    #[error("A run with a tuning or an edit in it cannot be replayed. Restart, and drive it again.")]
    Unrecordable,
    /// The scene has several tracks, and the format of the export holds one.
    #[error("That format holds one track, and this scene has more. Choose glb, tscn or obj.")]
    TooManyTracks,
}

impl Error {
    /// The error for the option of this `name`.
    pub fn option(name: &str, cause: impl ToString) -> Self {
        Self::Option { name: name.to_owned(), cause: cause.to_string() }
    }

    /// The path of the file that is at fault, if one is.
    pub fn file(&self) -> Option<&Path> {
        match self {
            Self::File(error) => Some(error.path()),
            Self::NotAScene(path) | Self::IsOpen(path) | Self::OtherGame { path, .. } => Some(path),
            _ => None,
        }
    }

    /// The number of the line of that file which is at fault, counted from 1.
    pub fn line(&self) -> Option<usize> {
        if let Self::File(error) = self { error.line() } else { None }
    }

    /// What is wrong, without where.
    pub fn cause(&self) -> String {
        match self {
            Self::File(error) => error.cause().to_owned(),
            Self::Refused(error) => error.cause().to_string(),
            Self::Option { cause, .. } => cause.clone(),
            other => other.to_string(),
        }
    }

    /// The error for a `refusal` to start a scene that has been built. Only an option can then be at fault: the one that
    /// the refusal names, or else the tick rate.
    pub fn of_start(refusal: trackbound::Error) -> Self {
        let name = refusal.path().first().map_or_else(|| "hz".to_owned(), ToString::to_string);
        Self::option(&name, refusal.cause())
    }
}

impl From<BuildError> for Error {
    fn from(error: BuildError) -> Self {
        match error {
            BuildError::Scene(error) => Self::Refused(error),
            BuildError::Option { name, cause } => Self::option(name, cause),
            BuildError::NoRoom(cause) => Self::NoRoom(cause),
            other => Self::Refused(trackbound::Error::invalid(other.to_string())),
        }
    }
}
