//! Reads Trackbound's scene files, vehicle files and track tables.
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

mod built_in;
mod document;
mod error;
mod scene_file;
mod source;
mod table;
mod vehicle_file;

pub use built_in::BUILT_IN;
pub use document::Document;
pub use error::Error;
pub use vehicle_file::read_vehicle;
