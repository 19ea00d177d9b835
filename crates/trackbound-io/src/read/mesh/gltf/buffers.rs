//! The bytes of a glTF file's buffers and buffer views, each fetched and unpacked once, when it is first needed.

use std::borrow::Cow;
use std::collections::HashMap;
use std::path::{Path, PathBuf};

use percent_encoding::percent_decode_str;

use super::compression::Meshopt;
use super::json::Root;
use super::{item, size};
use crate::ErrorKind;
use crate::read::mesh::{at_most, beside};
use crate::source::MEGABYTE;
use crate::store::Store;

/// The most that reading one file may fetch and decode, in megabytes. A small file can use one buffer many times over.
const MAX_MEGABYTES: usize = 3000;

/// The buffers of one file.
pub(super) struct Buffers<'a, 's> {
    path: &'a Path,
    root: &'a Root,
    /// A GLB file's binary chunk.
    binary: Option<&'a [u8]>,
    store: &'a mut Store<'s>,
    /// The buffers that have been fetched, by index.
    fetched: HashMap<usize, Cow<'a, [u8]>>,
    /// The compressed buffer views that have been unpacked, by index.
    unpacked: HashMap<usize, Vec<u8>>,
    /// The number of bytes that have been fetched and decoded.
    spent: usize,
    /// The files that buffers have been read from.
    pub paths: Vec<PathBuf>,
    /// The sort of thing that went wrong, if anything has.
    pub error_kind: ErrorKind,
}

impl<'a, 's> Buffers<'a, 's> {
    pub fn new(path: &'a Path, root: &'a Root, binary: Option<&'a [u8]>, store: &'a mut Store<'s>) -> Self {
        Self {
            path,
            root,
            binary,
            store,
            fetched: HashMap::new(),
            unpacked: HashMap::new(),
            spent: 0,
            paths: Vec::new(),
            error_kind: ErrorKind::Content,
        }
    }

    /// The JSON of the file that the buffers belong to.
    pub fn root(&self) -> &'a Root {
        self.root
    }

    /// Counts so many `bytes` against the limit. Call it before they are made.
    pub fn spend(&mut self, bytes: usize) -> Result<(), String> {
        self.spent = self.spent.saturating_add(bytes);
        at_most(MAX_MEGABYTES, "MB of decoded data", self.spent / MEGABYTE)
    }

    /// The bytes of the buffer view with this `index`, and the stride that it gives them.
    pub fn view(&mut self, index: usize) -> Result<(&[u8], Option<usize>), String> {
        let view = item(&self.root.buffer_views, index, "buffer view")?;
        let stride = view.byte_stride.map(|stride| stride.0);
        let in_view = |cause: String| format!("buffer view {index}: {cause}");
        let Some(packed) = Meshopt::of(view).map_err(in_view)? else {
            let start = view.byte_offset.map_or(0, size);
            let bytes = self.slice(view.buffer.value(), start, size(view.byte_length)).map_err(in_view)?;
            return Ok((bytes, stride));
        };
        if !self.unpacked.contains_key(&index) {
            self.spend(packed.unpacked_length()).map_err(in_view)?;
            let bytes = self.slice(packed.buffer, packed.byte_offset, packed.byte_length);
            let unpacked = bytes.and_then(|bytes| packed.unpack(bytes)).map_err(in_view)?;
            self.unpacked.insert(index, unpacked);
        }
        Ok((&self.unpacked[&index], stride))
    }

    /// So many bytes as `length` of the buffer with this `index`, from `start` on.
    fn slice(&mut self, index: usize, start: usize, length: usize) -> Result<&[u8], String> {
        if !self.fetched.contains_key(&index) {
            let bytes = self.fetch(index)?;
            self.spend(bytes.len())?;
            self.fetched.insert(index, bytes);
        }
        let buffer = &self.fetched[&index];
        buffer.get(start..).and_then(|rest| rest.get(..length)).ok_or_else(|| {
            let end = start.saturating_add(length);
            format!("it ends at byte {end}, and buffer {index} has only {}; is a file cut short?", buffer.len())
        })
    }

    /// Fetches the buffer with this `index`, from the file itself or from one beside it.
    fn fetch(&mut self, index: usize) -> Result<Cow<'a, [u8]>, String> {
        let Some(uri) = &item(&self.root.buffers, index, "buffer")?.uri else {
            let binary = self.binary.filter(|_| index == 0);
            return binary.map(Cow::from).ok_or_else(|| format!("buffer {index} has no `uri`, and no binary chunk"));
        };
        if let Some(data) = uri.strip_prefix("data:") {
            return decode_data_uri(data).map(Cow::from).ok_or_else(|| format!("buffer {index}'s data URI is damaged"));
        }
        let path = beside(self.path, &percent_decode_str(uri).decode_utf8_lossy())?;
        // Some exporters leave a name as it is, even if it has a per cent sign in it.
        let as_written = beside(self.path, uri)?;
        let is_as_written = as_written != path && !self.store.has(&path) && self.store.has(&as_written);
        let path = if is_as_written { as_written } else { path };
        let bytes = self.store.bytes(&path).map_err(|error| {
            self.error_kind = error.kind();
            error.to_string()
        })?;
        self.paths.push(path);
        Ok(bytes.into())
    }
}

/// The bytes of a data URI, from what follows its `data:`.
fn decode_data_uri(uri: &str) -> Option<Vec<u8>> {
    let (media_type, data) = uri.split_once(',')?;
    let data: Cow<[u8]> = percent_decode_str(data).into();
    if !media_type.ends_with(";base64") {
        return Some(data.into_owned());
    }
    let unpadded = data.strip_suffix(b"==").or(data.strip_suffix(b"=")).unwrap_or(&data);
    data_encoding::BASE64_NOPAD.decode(unpadded).ok()
}
