//! What a recording and a ghost are wrapped in.
//!
//! A line that says which it is; the format's version and the contents' length, as little-endian `u32`s; the contents,
//! in Postcard and deflated; and the CRC-32 of all that. Only the contents may differ between versions.

use std::path::Path;

use serde::Serialize;
use serde::de::DeserializeOwned;
use trackbound::Cause;

use crate::{Error, ErrorKind};

/// The most that the contents may come to, in bytes.
const MOST_BYTES: usize = 512 << 20;

/// A kind of file.
#[derive(Clone, Copy)]
pub(super) struct Kind {
    /// What the file's first line and messages call it.
    pub name: &'static str,
    /// The newest version of its format, which is the one that is written.
    pub format: u32,
}

impl Kind {
    /// The first line of such a file.
    pub fn heading(self) -> Vec<u8> {
        format!("Trackbound {}\n", self.name).into_bytes()
    }
}

/// The bytes of a file of this `kind` that holds these `contents`.
pub(super) fn wrap(kind: Kind, contents: &impl Serialize) -> Result<Vec<u8>, trackbound::Error> {
    wrap_with_appendix(kind, contents, None::<&()>)
}

/// The bytes of a file of this `kind` that holds these `contents`, and then an `appendix` if there is one. A file with none
/// is just as [`wrap`] makes it.
pub(super) fn wrap_with_appendix(
    kind: Kind,
    contents: &impl Serialize,
    appendix: Option<&impl Serialize>,
) -> Result<Vec<u8>, trackbound::Error> {
    let too_large = Cause::TooLarge { what: "MB in a recording", limit: MOST_BYTES >> 20 };
    let plain = match appendix {
        Some(appendix) => postcard::to_stdvec(&(contents, appendix)),
        None => postcard::to_stdvec(contents),
    };
    let plain = plain.ok().filter(|plain| plain.len() <= MOST_BYTES).ok_or(too_large)?;
    let packed = miniz_oxide::deflate::compress_to_vec(&plain, 8);
    let mut bytes =
        [&kind.heading()[..], &kind.format.to_le_bytes(), &(packed.len() as u32).to_le_bytes(), &packed].concat();
    bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
    Ok(bytes)
}

/// The contents in a file's `plain` bytes, and the appendix that follows them if there is one.
pub(super) fn parse<T: DeserializeOwned, A: DeserializeOwned>(plain: &[u8]) -> Option<(T, Option<A>)> {
    let (contents, rest) = postcard::take_from_bytes(plain).ok()?;
    let appendix = (!rest.is_empty()).then(|| postcard::from_bytes(rest)).transpose();
    Some((contents, appendix.ok()?))
}

/// Checks the `bytes` of a file of this `kind`, and gives its format and its inflated contents. Errors give the `path`.
pub(super) fn unpack(kind: Kind, path: &Path, bytes: &[u8]) -> Result<(u32, Vec<u8>), Error> {
    let Kind { name, format: newest } = kind;
    let refuse = |cause: String| Error::of_file(path, cause);
    let heading = kind.heading();
    let cut_short = || refuse(format!("the {name} is cut short, at byte {}", bytes.len()));
    let Some(rest) = bytes.strip_prefix(heading.as_slice()) else {
        return Err(if heading.starts_with(bytes) {
            cut_short()
        } else {
            refuse(format!("this is not a Trackbound {name}"))
        });
    };
    let (numbers, rest) = rest.split_at_checked(8).ok_or_else(cut_short)?;
    let [format, length] = [0, 1].map(|index| u32::from_le_bytes(numbers.as_chunks().0[index]));
    let (packed, sum) =
        rest.split_at_checked(length as usize).filter(|(_, sum)| sum.len() >= 4).ok_or_else(cut_short)?;
    if sum != crc32fast::hash(&bytes[..bytes.len() - sum.len()]).to_le_bytes() {
        return Err(refuse(format!("the {name} has been altered or damaged: its checksum is wrong")));
    } else if !(1..=newest).contains(&format) {
        return Err(refuse(Cause::Format { found: format, newest }.to_string()).with_kind(ErrorKind::Format));
    }
    let plain = miniz_oxide::inflate::decompress_to_vec_with_limit(packed, MOST_BYTES);
    Ok((format, plain.map_err(|_| damaged(kind, path))?))
}

/// The error for contents that pass the checksum, and still make no sense.
pub(super) fn damaged(kind: Kind, path: &Path) -> Error {
    Error::of_file(path, format!("the {} has been altered: its contents do not fit together", kind.name))
}
