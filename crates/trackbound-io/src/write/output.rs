//! A file that is written whole, or not at all.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use tempfile::TempPath;

use crate::{Error, ErrorKind};

/// What is written goes to a draft beside the file, which takes its place at [`finish`](Self::finish). If that is never
/// reached, the draft is removed and the file is as it was. A pipe or a device is written to directly.
#[derive(Debug)]
pub struct Output {
    path: PathBuf,
    file: BufWriter<File>,
    /// The draft, and the file that any links lead to.
    draft: Option<(TempPath, PathBuf)>,
    may_replace: bool,
}

impl Output {
    /// Starts a file, which replaces any that has its name.
    ///
    /// # Errors
    /// If it could not be written there.
    pub fn create(path: impl AsRef<Path>) -> Result<Self, Error> {
        Self::start(path.as_ref(), true).map_err(|cause| failure(path.as_ref(), &cause))
    }

    /// Starts a file that never replaces another.
    ///
    /// # Errors
    /// If there is one, or it could not be written there.
    pub fn create_new(path: impl AsRef<Path>) -> Result<Self, Error> {
        match fs::symlink_metadata(&path) {
            Ok(_) => Err(Error::of_file(path.as_ref(), "this already exists, and has been left as it is")
                .with_kind(ErrorKind::Write(io::ErrorKind::AlreadyExists))),
            Err(_) => Self::start(path.as_ref(), false).map_err(|cause| failure(path.as_ref(), &cause)),
        }
    }

    fn start(path: &Path, may_replace: bool) -> io::Result<Self> {
        let output = |file, draft| Self { path: path.to_owned(), file: BufWriter::new(file), draft, may_replace };
        let old = fs::metadata(path).ok();
        match &old {
            Some(old) if !old.is_file() => return Ok(output(File::create(path)?, None)),
            Some(old) if old.permissions().readonly() => return Err(io::ErrorKind::PermissionDenied.into()),
            _ => {}
        }
        let target = fs::canonicalize(path).or_else(|_| std::path::absolute(path))?;
        // The folder is named by its own error, and not by that of a draft that the user never asked for.
        let folder = fs::canonicalize(target.with_file_name(""))?;
        let draft = tempfile::Builder::new().prefix(".trackbound-").make_in(folder, |draft| File::create_new(draft))?;
        let (file, draft) = draft.into_parts();
        old.map_or(Ok(()), |old| file.set_permissions(old.permissions()))?;
        Ok(output(file, Some((draft, target))))
    }

    /// The error for something that went wrong in writing it.
    pub fn failure(&self, cause: &io::Error) -> Error {
        failure(&self.path, cause)
    }

    /// Adds the last `bytes`, which may be all or none, and puts the file in its place.
    ///
    /// # Errors
    /// If it could not be written.
    pub fn finish(mut self, bytes: &[u8]) -> Result<(), Error> {
        let finish = || {
            self.file.write_all(bytes)?;
            let file = self.file.into_inner()?;
            let Some((draft, target)) = self.draft else { return Ok(()) };
            file.sync_all()?;
            drop(file);
            if self.may_replace { draft.persist(target) } else { draft.persist_noclobber(target) }
                .map_err(io::Error::from)
        };
        finish().map_err(|cause| failure(&self.path, &cause))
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
