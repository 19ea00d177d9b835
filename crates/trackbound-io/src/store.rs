//! Where the files that a file names are fetched from.

use std::io;
use std::path::{Component, Path, PathBuf};

use crate::Error;
use crate::source::{Source, check_size, read_bytes};

/// A place that holds files.
pub(crate) enum Store<'a> {
    /// The file system.
    Disk,
    /// A game's own store, which gives the bytes at a path and cannot list a folder.
    Game(&'a mut dyn FnMut(&Path) -> io::Result<Vec<u8>>),
}

impl Store<'_> {
    /// Whether the files come from the file system.
    pub fn is_disk(&self) -> bool {
        matches!(self, Self::Disk)
    }

    /// Whether the store has a file at `path`.
    pub fn has(&mut self, path: &Path) -> bool {
        match self {
            Self::Disk => path.is_file(),
            Self::Game(fetch) => fetch(path).is_ok(),
        }
    }

    /// Fetches and decodes the file at `path`.
    pub fn read(&mut self, path: &Path) -> Result<Source, Error> {
        Source::from_bytes(path, &self.bytes(path)?)
    }

    /// Fetches the file at `path`.
    pub fn bytes(&mut self, path: &Path) -> Result<Vec<u8>, Error> {
        match self {
            // A pipe or a device might never end.
            Self::Disk if path.exists() && !path.is_file() => Err(Error::of_file(path, "this is not a file")),
            Self::Disk => read_bytes(path),
            Self::Game(fetch) => {
                let bytes = fetch(path).map_err(|cause| Error::unreadable(path, &cause))?;
                check_size(path, bytes.len() as u64)?;
                Ok(bytes)
            }
        }
    }
}

/// Resolves `.` and `..` in a `path` without asking the disk, so that a file has one path however it is reached.
pub fn normalize_path(path: &Path) -> PathBuf {
    let mut tidied = PathBuf::new();
    for part in path.components() {
        match part {
            Component::CurDir => {}
            Component::ParentDir if tidied.file_name().is_some() => _ = tidied.pop(),
            _ => tidied.push(part),
        }
    }
    tidied
}
