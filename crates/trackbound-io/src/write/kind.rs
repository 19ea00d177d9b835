//! The kinds of file that Trackbound writes, and how it knows one of its own again.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use super::{Format, gltf, seal};
use crate::source::read_bytes;
use crate::{Error, ErrorKind, record};

/// A file that is known by how it begins has this many bytes read.
const HEAD_BYTES: u64 = 64 << 10;
/// Every table of telemetry begins with these columns.
const TELEMETRY_COLUMNS: &[u8] = b"time,vehicle,x,y,z,qx,qy,qz,qw";
/// A report's title ends in this.
const REPORT_MARK: &[u8] = " · Trackbound</title>\n<style>".as_bytes();
/// A screenshot has this PNG text chunk.
const SCREENSHOT_MARK: &[u8] = b"tEXtSoftware\0Trackbound";

/// The extensions that say what a file is, each with that meaning. A longer one comes before any that it ends in.
const EXTENSIONS: [(&str, &str); 14] = [
    (".toml", "a scene or a vehicle"),
    (".nl2.csv", "a NoLimits 2 spline"),
    (".csv", "a table"),
    (".nl2elem", "a NoLimits 2 element"),
    (".tres", "a Godot resource"),
    (".tscn", "a Godot scene"),
    (".obj", "an OBJ model"),
    (".glb", "binary glTF"),
    (".gltf", "glTF text"),
    (".html", "a web page"),
    (".htm", "a web page"),
    (".rec", "a recording"),
    (".ghost", "a ghost"),
    (".png", "a picture"),
];

/// What a file that Trackbound writes is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum FileKind {
    /// A scene or a vehicle file. People edit these, so none counts as Trackbound's own.
    Scene,
    /// Tracks, for another program.
    Tracks(Format),
    /// A table with a row for each vehicle at each tick.
    Telemetry,
    /// A run, as an [`Animation`](crate::Animation).
    Animation,
    /// A run, as a [`Recording`](crate::Recording).
    Recording,
    /// The page about a track and its ride.
    Report,
    /// A PNG picture of the playground.
    Screenshot,
}

impl FileKind {
    /// What messages call a file of this kind.
    fn noun(self) -> &'static str {
        match self {
            Self::Scene => "a scene",
            Self::Tracks(_) => "an export of tracks",
            Self::Telemetry => "telemetry",
            Self::Animation => "an animation",
            Self::Recording => "a recording",
            Self::Report => "a report",
            Self::Screenshot => "a screenshot",
        }
    }

    /// The extensions that belong to this kind. The first is the usual one.
    fn extensions(self) -> Vec<&'static str> {
        match self {
            Self::Scene => vec![".toml"],
            Self::Tracks(format) => vec![format.extension()],
            Self::Telemetry => vec![".csv"],
            Self::Animation => vec![".glb"],
            Self::Recording => vec![".rec"],
            Self::Report => vec![".html", ".htm"],
            Self::Screenshot => vec![".png"],
        }
    }

    /// Refuses a name for a file of this kind that would pass it off as another. A name with an unknown extension, or
    /// with none, will do.
    ///
    /// # Errors
    /// If the extension of `path` belongs to another kind of file that Trackbound reads or writes.
    pub fn check_name(self, path: impl AsRef<Path>) -> Result<(), Error> {
        let name = path.as_ref().to_string_lossy().to_lowercase();
        let own = self.extensions();
        match EXTENSIONS.iter().find(|(extension, _)| name.ends_with(extension)) {
            Some((extension, meaning)) if !own.contains(extension) => {
                let cause = format!(
                    "{extension} is for {meaning}, and this would be {}; give a name that ends in {}",
                    self.noun(),
                    own[0]
                );
                Err(Error::of_file(path.as_ref(), cause).with_kind(ErrorKind::Write(io::ErrorKind::InvalidInput)))
            }
            _ => Ok(()),
        }
    }

    /// Refuses to let a file of this kind take the place of somebody's work at `path`.
    pub(super) fn check_replaceable(self, path: &Path) -> Result<(), Error> {
        let has_contents = path.metadata().is_ok_and(|old| old.is_file() && old.len() > 0);
        if !has_contents || self.is_own(path).unwrap_or(false) {
            return Ok(());
        }
        let reason = match self {
            Self::Scene => "people edit such files by hand".to_owned(),
            Self::Tracks(_) => "it is not an export of this kind as Trackbound left it".to_owned(),
            _ => format!("it is not {} that Trackbound wrote", self.noun()),
        };
        let cause = format!("this already exists, and has been left as it is, since {reason}");
        Err(Error::of_file(path, cause).with_kind(ErrorKind::Write(io::ErrorKind::AlreadyExists)))
    }

    /// Whether Trackbound wrote the file at `path`, as this kind. It is `None` if the file cannot be read.
    fn is_own(self, path: &Path) -> Option<bool> {
        Some(match self {
            Self::Scene => false,
            Self::Tracks(Format::Gltf) => gltf::kind_of(File::open(path).ok()?) == Some(self),
            Self::Animation => gltf::kind_of(File::open(path).ok()?) == Some(self),
            Self::Tracks(format) => seal::is_intact(format, str::from_utf8(&read_bytes(path).ok()?).ok()?),
            Self::Telemetry => head(path)?.starts_with(TELEMETRY_COLUMNS),
            Self::Recording => record::is_recording(&head(path)?),
            Self::Report => contains(&head(path)?, REPORT_MARK),
            Self::Screenshot => contains(&head(path)?, SCREENSHOT_MARK),
        })
    }
}

/// The first bytes of a file.
fn head(path: &Path) -> Option<Vec<u8>> {
    let mut bytes = Vec::new();
    File::open(path).ok()?.take(HEAD_BYTES).read_to_end(&mut bytes).ok()?;
    Some(bytes)
}

fn contains(bytes: &[u8], mark: &[u8]) -> bool {
    bytes.windows(mark.len()).any(|window| window == mark)
}
