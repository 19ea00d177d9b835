//! Reads and writes Trackbound's scenes, tracks from Godot, Unity, Blender, NoLimits 2, maps and spreadsheets, and levels
//! from glTF and OBJ.
//!
//! A [`Document`] is a scene that remembers where each of its values came from, so that an error names the file, the
//! line and the cause:
//!
//! ```
//! use trackbound_io::Document;
//!
//! let stage = Document::parse("hill.csv", "x,y,z\n0,0,0\n0,5,-50\n0,0,-100\n")?.build()?;
//! assert!(stage.tracks.tracks()[0].length() > 100.0);
//!
//! let error = Document::parse("hill.csv", "x,y,z\n0,0,0\n0,NaN,-50\n").unwrap_err();
//! assert_eq!(error.line(), Some(3));
//! # Ok::<(), trackbound_io::Error>(())
//! ```
//!
//! A [`Format`] writes tracks, an [`Animation`] writes a run, and an [`Output`] puts either on the disk whole,
//! with a [`FileKind`] to keep it off other people's files. A [`Recorder`] keeps a run to be run again, and a [`Ghost`]
//! only its poses. A [`LapRecorder`] keeps the ghost of a vehicle's best lap, and a [`Rival`] gives the
//! time gap to either.

mod built_in;
mod document;
mod error;
mod foreign;
mod read;
mod record;
mod scene_file;
mod source;
mod store;
mod vehicle_file;
mod write;

pub use built_in::BUILT_IN;
pub use document::{Document, LevelCache};
pub use error::{Error, ErrorKind};
pub use read::{GodotCurve, GodotPoint, OrientedKnot, points_of_knots};
pub use record::{
    Ghost, LapRecorder, RecordedAct, Recorder, Recording, Rival, Verdict, is_saved_game, parse_saved_game,
    read_saved_game, saved_game_from_bytes, saved_game_text, write_saved_game,
};
pub use store::normalize_path;
pub use vehicle_file::{read_vehicle, vehicle_from_bytes};
pub use write::{Animation, Export, FileKind, Format, Output, describe_line, whole_scene_text};
