//! Driving, tuning and reshaping a scene while it runs.
//!
//! A [`Session`] is all of a playground that needs no window. Its scene's text is a [`Draft`], and all else is built from
//! that. An edit changes only its own part of the text, so comments and layout stay as they were written.
//!
//! ```
//! use std::sync::Arc;
//!
//! use trackbound::host::BufferedHost;
//! use trackbound_tools::edit::{Draft, FileAction, Lineup, Session};
//! use trackbound_tools::{Memory, Storage};
//!
//! let files = Arc::new(Memory::default());
//! files.write("road.toml".as_ref(), b"format = 1\n[[track]]\npoints = [[0, 0, 0], [0, 0, -200]] # Straight.\n")?;
//! let draft = Draft::open(files.clone(), "road.toml".as_ref())?;
//! let mut session = Session::<BufferedHost>::new(draft, Lineup::default())?;
//!
//! session.edit(|text| text.set_position("track.0.points.1", [0.0, 0.0, -300.0]))?;
//! session.end_edit()?;
//! assert_eq!(session.sim().tracks().tracks()[0].length().round(), 300.0);
//!
//! session.write(FileAction::SaveScene, "road.toml".as_ref())?;
//! assert!(files.read("road.toml".as_ref())?.ends_with(b"[0, 0, -300]] # Straight.\n"));
//!
//! session.undo()?;
//! assert_eq!(session.sim().tracks().tracks()[0].length().round(), 200.0);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod changes;
mod channel;
mod draft;
mod fields;
mod files;
mod history;
mod lineup;
mod palette;
mod profile;
mod reading;
mod session;
mod settings;
mod text;
mod track;

pub use changes::Reload;
pub use channel::Channel;
pub use draft::Draft;
pub use fields::Field;
pub use files::{FileAction, Opened};
pub use lineup::Lineup;
pub use palette::{NEW_PIECES, NewPiece, STRETCH_TOOLS, StretchTool};
pub use profile::RideProfile;
pub use reading::Reading;
pub use session::{HZ, Playback, Session};
pub use settings::{CurveEdit, SettingCurve, SettingGroup, SettingShape};
pub use text::{SceneText, TableValue};
