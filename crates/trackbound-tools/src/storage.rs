//! Where files are kept: on the disk, or in memory.

use std::collections::BTreeMap;
use std::fmt::Debug;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::UNIX_EPOCH;

use trackbound::scene::Model;
use trackbound_io::{Document, Error, LevelCache, Output, normalize_path, read_vehicle, vehicle_from_bytes};

/// A place that files are kept in. The first three methods are all that a new one needs.
#[doc(alias = "file system", alias = "VFS")]
pub trait Storage: Debug + Send + Sync {
    /// The bytes of the file at `path`.
    ///
    /// # Errors
    /// If there is no such file, or it cannot be read.
    fn read(&self, path: &Path) -> io::Result<Vec<u8>>;

    /// Writes a file, whole or not at all. It replaces any that is at `path`.
    ///
    /// # Errors
    /// If it cannot be written.
    fn write(&self, path: &Path, bytes: &[u8]) -> Result<(), Error>;

    /// A number that changes each time that the file at `path` is written. It is `None` if there is no such file.
    fn version(&self, path: &Path) -> Option<u128>;

    /// A `path` as it is spelt from any folder.
    fn absolute(&self, path: &Path) -> PathBuf {
        path.to_owned()
    }

    /// Whether there is a file that both paths lead to.
    fn is_same_file(&self, a: &Path, b: &Path) -> bool {
        a == b && self.version(a).is_some()
    }

    /// Reads a scene, a track file or a vehicle file, as [`Document::read`] does. With a `curve`, it takes only the
    /// curves of that name.
    ///
    /// # Errors
    /// If a file cannot be read or is not well formed.
    fn read_document(&self, path: &Path, curve: Option<&str>) -> Result<Document, Error> {
        let bytes = self.read(path).map_err(|cause| Error::unreadable(path, &cause))?;
        Document::from_bytes(path, &bytes, curve, |named| self.read(named))
    }

    /// Takes `text` as if it had been read from `path`, and reads the files that it names, but for the `levels` that have
    /// been read already.
    ///
    /// # Errors
    /// As for [`read_document`](Self::read_document).
    fn parse_document(&self, path: &Path, text: &str, levels: &LevelCache) -> Result<Document, Error> {
        levels.parse_with(path, text, |named| self.read(named))
    }

    /// Reads a vehicle file.
    ///
    /// # Errors
    /// If it cannot be read, or a key is unknown or its value wrong.
    fn read_vehicle(&self, path: &Path) -> Result<Model, Error> {
        let bytes = self.read(path).map_err(|cause| Error::unreadable(path, &cause))?;
        vehicle_from_bytes(path, &bytes)
    }
}

/// The computer's own files.
#[derive(Clone, Copy, Debug, Default)]
pub struct Disk;

impl Storage for Disk {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        std::fs::read(path)
    }

    fn write(&self, path: &Path, bytes: &[u8]) -> Result<(), Error> {
        Output::create(path)?.finish(bytes)
    }

    fn version(&self, path: &Path) -> Option<u128> {
        let metadata = path.metadata().ok().filter(|metadata| metadata.is_file())?;
        let age = metadata.modified().ok().and_then(|time| time.duration_since(UNIX_EPOCH).ok());
        Some(age.unwrap_or_default().as_nanos())
    }

    fn absolute(&self, path: &Path) -> PathBuf {
        // A path with nothing in it is the working folder.
        std::path::absolute(Path::new(".").join(path)).unwrap_or_else(|_| path.to_owned())
    }

    fn is_same_file(&self, a: &Path, b: &Path) -> bool {
        matches!((a.canonicalize(), b.canonicalize()), (Ok(a), Ok(b)) if a == b)
    }

    // These three refuse a file that is too large before they have read it, and can search a Godot project.
    fn read_document(&self, path: &Path, curve: Option<&str>) -> Result<Document, Error> {
        match curve {
            Some(name) => Document::read_curves(path, name),
            None => Document::read(path),
        }
    }

    fn parse_document(&self, path: &Path, text: &str, levels: &LevelCache) -> Result<Document, Error> {
        levels.parse(path, text)
    }

    fn read_vehicle(&self, path: &Path) -> Result<Model, Error> {
        read_vehicle(path)
    }
}

/// Files that are kept in memory, as for a web page or a test.
#[derive(Debug, Default)]
pub struct Memory {
    files: Mutex<BTreeMap<PathBuf, MemoryFile>>,
    ignores_folders: bool,
}

#[derive(Debug, Default)]
struct MemoryFile {
    bytes: Vec<u8>,
    /// How many times the file has been written.
    writes: u128,
}

impl Memory {
    /// Files that are known by their names alone, as those that are dropped on a web page are. A scene then finds one
    /// whatever folder it says that it is in.
    pub fn without_folders() -> Self {
        Self { ignores_folders: true, ..Self::default() }
    }

    /// Forgets the file at `path`, and gives its bytes.
    pub fn take(&self, path: &Path) -> Option<Vec<u8>> {
        self.files().remove(&self.key(path)).map(|file| file.bytes)
    }

    fn files(&self) -> MutexGuard<'_, BTreeMap<PathBuf, MemoryFile>> {
        self.files.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// The one spelling of all the paths that lead to the same file as `path`.
    fn key(&self, path: &Path) -> PathBuf {
        if self.ignores_folders {
            return path.file_name().unwrap_or_default().into();
        }
        normalize_path(path)
    }
}

impl Storage for Memory {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        let bytes = self.files().get(&self.key(path)).map(|file| file.bytes.clone());
        bytes.ok_or_else(|| io::ErrorKind::NotFound.into())
    }

    fn write(&self, path: &Path, bytes: &[u8]) -> Result<(), Error> {
        let mut files = self.files();
        let file = files.entry(self.key(path)).or_default();
        file.bytes = bytes.to_vec();
        file.writes += 1;
        Ok(())
    }

    fn version(&self, path: &Path) -> Option<u128> {
        self.files().get(&self.key(path)).map(|file| file.writes)
    }
}
