//! Statuses, errors and the library itself

use trackbound::scene::Model;
use trackbound::sim::PHYSICS_VERSION;
use trackbound_io::BUILT_IN;

use crate::boundary::*;

/// What a function returns. A later release may add values, and any but the first is a failure.
#[apply(choice)]
pub enum Status {
    /// The call did what was asked.
    Ok,
    /// A pointer or a handle is null.
    Null,
    /// A handle has been freed.
    StaleHandle,
    /// A handle is of another kind, or is no handle at all.
    WrongHandle,
    /// A buffer has too little room. Its count says how much it needs, and it may hold the first items.
    ShortBuffer,
    /// A number is NaN or infinite.
    NotFinite,
    /// A value is out of range, or is refused for another reason.
    Invalid,
    /// An id names no track, vehicle, train or prop. That may have been removed.
    NoSuchId,
    /// A file cannot be read, or something in it is wrong.
    BadFile,
    /// The call cannot be made at this point of a tick.
    OutOfOrder,
    /// The call is for the embedded world and the game's engine is the host, or the other way round.
    WrongWorld,
    /// A callback tried to use a simulation or a grinder.
    InCallback,
    /// A callback's answer or an engine's body made no sense. The half of the tick was run all the same, without that.
    BadAnswer,
    /// There is a fault in Trackbound. The simulation or the grinder that was in use can only be freed.
    Internal,
}

/// Why a call failed. Its text lasts until the next call on the same thread fails.
#[apply(flat)]
pub struct ErrorInfo {
    /// The whole message, which names the function, the place and the cause.
    pub message: Text,
    /// What is wrong, without where.
    pub cause: Text,
    /// The path of the file that is at fault, or null.
    pub file: Text,
    /// The number of that file's line that is at fault, from 1, or else 0.
    pub line: u32,
    /// The status that the call returned.
    pub status: Choice<Status>,
    pub reserved: Reserved<4>,
}

/// The versions of the library.
#[apply(flat)]
pub struct Version {
    /// The release's version, such as "0.1.0". The text lasts as long as the library.
    pub release: LastingText,
    /// The version of the physics. Two programs give the same bits only if they have the same one.
    pub physics: u32,
    pub reserved: Reserved<3>,
}

/// Gives the message of the last call that failed on this thread, or empty text. It lasts until the next one fails.
#[expect(unsafe_code, reason = "this is the only function that returns no status, so it cannot use `export`")]
#[unsafe(no_mangle)]
extern "C" fn tb_library_get_error_message() -> Text {
    let message = last_failure().message;
    if message.is_null() { Text::of(c"") } else { message }
}

/// Tells of the last call that failed on this thread. If none has, all is zero.
#[apply(export)]
fn tb_library_get_error(error: Out<ErrorInfo>) -> Outcome {
    error.write(last_failure())
}

/// Gives the versions of the library.
#[apply(export)]
fn tb_library_get_version(version: Out<Version>) -> Outcome {
    let release = crate::tags::text_of(Some(env!("CARGO_PKG_VERSION")));
    version.write(Version { release, physics: PHYSICS_VERSION, ..Flat::ZERO })
}

/// Gives how many handles have been made and not freed, so that a game can find a leak.
#[apply(export)]
fn tb_library_get_handle_count(handles: Out<u64>) -> Outcome {
    handles.write(handle_count() as u64)
}

/// Gives the name of each preset of a vehicle or a train, one to a line.
#[apply(export)]
fn tb_library_get_presets(names: Buffer<Character>) -> Outcome {
    names.write_text(&Model::presets().collect::<Vec<_>>().join("\n"))
}

/// Gives the name of each built-in scene, one to a line.
#[apply(export)]
fn tb_library_get_built_in_scenes(names: Buffer<Character>) -> Outcome {
    names.write_text(&BUILT_IN.iter().map(|&(name, _)| name).collect::<Vec<_>>().join("\n"))
}
