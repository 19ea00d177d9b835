//! The files that a command writes: none takes the place of somebody's work, and none is left half made.

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::{Arc, LazyLock};

use signal_hook::consts::{SIGINT, SIGTERM};
use trackbound_io::{FileKind, Output};

use crate::failure::Failure;

/// Whether Ctrl-C may end the program at this moment.
static IS_INTERRUPTIBLE: LazyLock<Arc<AtomicBool>> = LazyLock::new(|| Arc::new(AtomicBool::new(true)));
/// The number of a signal that came while it might not, or 0.
static PENDING_SIGNAL: LazyLock<Arc<AtomicUsize>> = LazyLock::new(Arc::default);

/// Lets [`finish`] hold off Ctrl-C and SIGTERM. At all other times they end the program as usual.
pub fn watch_for_interrupts() {
    for signal in [SIGINT, SIGTERM] {
        // If the system refuses, the signal still ends the program.
        _ = signal_hook::flag::register_conditional_default(signal, IS_INTERRUPTIBLE.clone());
        _ = signal_hook::flag::register_usize(signal, PENDING_SIGNAL.clone(), signal as usize);
    }
}

/// Starts each of the files that are `wanted`, as its kind. With `force` it may replace any file but one of the `inputs`.
pub fn create<'a, const N: usize>(
    wanted: [(Option<&Path>, FileKind); N],
    inputs: impl Iterator<Item = &'a Path>,
    force: bool,
) -> Result<[Option<Output>; N], Failure> {
    check_apart(wanted.iter().filter_map(|(path, _)| *path), &inputs.collect::<Vec<_>>())?;
    let mut outputs = [const { None }; N];
    for (output, (path, kind)) in outputs.iter_mut().zip(wanted) {
        let Some(path) = path else { continue };
        kind.check_name(path)?;
        *output = Some(Output::create(path)?);
    }
    // `--force` is suggested only once nothing else is in the way.
    if !force {
        for (output, (_, kind)) in outputs.iter_mut().zip(wanted) {
            *output =
                output.take().map(|output| output.replacing_only(kind)).transpose().map_err(Failure::of_output)?;
        }
    }
    Ok(outputs)
}

/// Refuses an output that is also an input, or another output.
fn check_apart<'a>(outputs: impl Iterator<Item = &'a Path>, inputs: &[&Path]) -> Result<(), Failure> {
    let mut earlier: Vec<PathBuf> = Vec::new();
    for path in outputs {
        let is_same = |other: &Path| path.is_file() && same_file::is_same_file(other, path).unwrap_or(false);
        let whole = std::path::absolute(path).unwrap_or_else(|_| path.to_owned());
        let clash = |cause| Err(Failure::Write { path: path.to_owned(), cause: io::Error::other(cause) });
        if inputs.iter().any(|input| is_same(input)) {
            return clash("it is an input, and would be lost");
        } else if earlier.iter().any(|other| *other == whole || is_same(other)) {
            return clash("two flags name it");
        }
        earlier.push(whole);
    }
    Ok(())
}

/// Adds the last bytes to each of a command's `files`, and only then puts them all in their places. That goes by way of hidden
/// copies, so an interrupt waits for it.
pub fn finish(files: impl IntoIterator<Item = (Output, Vec<u8>)>) -> Result<(), Failure> {
    let mut drafts = Vec::new();
    for (mut output, bytes) in files {
        output.write_all(&bytes).and_then(|()| output.flush()).map_err(|cause| output.failure(&cause))?;
        drafts.push(output);
    }
    IS_INTERRUPTIBLE.store(false, Ordering::SeqCst);
    let outcome = drafts.into_iter().try_for_each(|draft| draft.finish(&[]));
    IS_INTERRUPTIBLE.store(true, Ordering::SeqCst);
    let signal = PENDING_SIGNAL.load(Ordering::SeqCst);
    if signal != 0 {
        _ = signal_hook::low_level::emulate_default_handler(signal as i32);
    }
    outcome.map_err(Failure::of_output)
}
