//! The files that a command writes: none takes the place of somebody's work, and none is left half made.

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, LazyLock};

use signal_hook::consts::{SIGINT, SIGTERM};
use trackbound_io::{FileKind, Output};

use crate::failure::Failure;

/// Whether Ctrl-C may end the program at this moment.
static IS_INTERRUPTIBLE: LazyLock<Arc<AtomicBool>> = LazyLock::new(|| Arc::new(AtomicBool::new(true)));

/// Lets [`finish`] hold off Ctrl-C and SIGTERM. At all other times they end the program as usual.
pub fn watch_for_interrupts() {
    for signal in [SIGINT, SIGTERM] {
        // If the system refuses, the signal still ends the program.
        _ = signal_hook::flag::register_conditional_default(signal, IS_INTERRUPTIBLE.clone());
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

/// Adds the last `bytes` to a file, and puts it in its place. That last step goes by way of a hidden copy, so it is not
/// interrupted. The command has nothing left to do by then.
pub fn finish(mut output: Output, bytes: &[u8]) -> Result<(), Failure> {
    output.write_all(bytes).and_then(|()| output.flush()).map_err(|cause| output.failure(&cause))?;
    IS_INTERRUPTIBLE.store(false, Ordering::SeqCst);
    let outcome = output.finish(&[]);
    IS_INTERRUPTIBLE.store(true, Ordering::SeqCst);
    outcome.map_err(Failure::of_output)
}
