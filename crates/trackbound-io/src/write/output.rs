//! A file that is written whole, or not at all.

use std::fs::{self, File};
use std::io::{self, BufWriter, Seek, Write};
use std::path::{Path, PathBuf};

use super::FileKind;
use crate::{Error, ErrorKind};

/// A file that is written whole, or not at all. What is written goes to a draft, which takes the file's place at
/// [`finish`](Self::finish). Until then the draft has no name, so nothing is left of it however the program ends. A
/// pipe or a device is written to directly.
#[doc(alias = "atomic write")]
#[derive(Debug)]
pub struct Output {
    path: PathBuf,
    file: BufWriter<File>,
    /// The file that the draft is to become, with any links followed. It is `None` for a pipe or a device.
    target: Option<PathBuf>,
    replaces: Replaces,
}

/// Which files an output may take the place of.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Replaces {
    Any,
    Own(FileKind),
    None,
}

impl Output {
    /// Starts a file, which replaces any that has its name.
    ///
    /// # Errors
    /// If a file could not be written at `path`.
    pub fn create(path: impl AsRef<Path>) -> Result<Self, Error> {
        Self::start(path.as_ref(), Replaces::Any).map_err(|cause| failure(path.as_ref(), &cause))
    }

    /// Starts a file that never replaces another.
    ///
    /// # Errors
    /// If a file has that name already, or one could not be written at `path`.
    pub fn create_new(path: impl AsRef<Path>) -> Result<Self, Error> {
        match fs::symlink_metadata(&path) {
            Ok(_) => Err(Error::of_file(path.as_ref(), "this already exists, and has been left as it is")
                .with_kind(ErrorKind::Write(io::ErrorKind::AlreadyExists))),
            Err(_) => Self::start(path.as_ref(), Replaces::None).map_err(|cause| failure(path.as_ref(), &cause)),
        }
    }

    /// Lets the output replace only an empty file, or one of this `kind` that is as Trackbound wrote it. That is
    /// checked now, and again when it is [finished](Self::finish).
    ///
    /// # Errors
    /// If another file has its name. The error's kind is then a `Write` of `AlreadyExists`.
    pub fn replacing_only(mut self, kind: FileKind) -> Result<Self, Error> {
        kind.check_replaceable(&self.path)?;
        if self.replaces == Replaces::Any {
            self.replaces = Replaces::Own(kind);
        }
        Ok(self)
    }

    /// Opens a draft in the folder of `path`, or else the pipe or the device that is there.
    fn start(path: &Path, replaces: Replaces) -> io::Result<Self> {
        let output = |file, target| Self { path: path.to_owned(), file: BufWriter::new(file), target, replaces };
        match fs::metadata(path) {
            Ok(old) if !old.is_file() => return Ok(output(File::create(path)?, None)),
            Ok(old) if old.permissions().readonly() => return Err(io::ErrorKind::PermissionDenied.into()),
            _ => {}
        }
        let target = fs::canonicalize(path).or_else(|_| std::path::absolute(path))?;
        // The folder is named by its own error, and not by that of a draft that the user never asked for.
        let folder = fs::canonicalize(target.with_file_name(""))?;
        Ok(output(tempfile::tempfile_in(folder)?, Some(target)))
    }

    /// The error for something that went wrong in writing this file.
    pub fn failure(&self, cause: &io::Error) -> Error {
        failure(&self.path, cause)
    }

    /// Adds the last `bytes`, which may be all or none, and puts the file in its place.
    ///
    /// # Errors
    /// If the file could not be written.
    pub fn finish(mut self, bytes: &[u8]) -> Result<(), Error> {
        if let Replaces::Own(kind) = self.replaces {
            kind.check_replaceable(&self.path)?;
        }
        self.write_all(bytes).and_then(|()| self.put_in_place()).map_err(|cause| self.failure(&cause))
    }

    /// Copies the draft to a hidden file beside the target, and renames that, which is one step for the system.
    fn put_in_place(&mut self) -> io::Result<()> {
        self.file.flush()?;
        let Some(target) = &self.target else { return Ok(()) };
        let folder = target.with_file_name("");
        let mut copy =
            tempfile::Builder::new().prefix(".trackbound-").make_in(folder, |copy| File::create_new(copy))?;
        if let Ok(old) = fs::metadata(target) {
            copy.as_file().set_permissions(old.permissions())?;
        }
        let draft = self.file.get_mut();
        draft.rewind()?;
        io::copy(draft, copy.as_file_mut())?;
        copy.as_file().sync_all()?;
        let copy = copy.into_temp_path();
        match self.replaces {
            Replaces::None => Ok(copy.persist_noclobber(target)?),
            _ => Ok(copy.persist(target)?),
        }
    }
}

impl Write for Output {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.file.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.file.flush()
    }
}

fn failure(path: &Path, cause: &io::Error) -> Error {
    Error::of_file(path, format!("cannot write the file: {cause}")).with_kind(ErrorKind::Write(cause.kind()))
}
