//! Long work, during which other Python threads run, and which Ctrl-C stops.

use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::{Duration, Instant};

use pyo3::prelude::*;

use crate::failure::Outcome;

/// Ctrl-C is looked for this often.
const INTERVAL: Duration = Duration::from_millis(50);
/// A worker's stack is as large as a main thread's, in bytes.
const STACK_SIZE: usize = 8 << 20;

/// Calls `advance` until it says that there is no more to do. Ctrl-C stops it between two calls.
pub fn in_steps(py: Python, mut advance: impl FnMut() -> Outcome<bool> + Send) -> Outcome {
    let mut run_for_a_while = || -> Outcome<bool> {
        let start = Instant::now();
        while advance()? {
            if start.elapsed() > INTERVAL {
                return Ok(true);
            }
        }
        Ok(false)
    };
    while py.detach(&mut run_for_a_while)? {
        py.check_signals()?;
    }
    Ok(())
}

/// Does `work` that cannot be taken in steps, on a thread of its own. After Ctrl-C that runs to its end unheeded, so the
/// work must change nothing outside itself.
pub fn apart<T: Send + 'static>(py: Python, work: impl FnOnce() -> Outcome<T> + Send + 'static) -> Outcome<T> {
    let (sender, mut receiver) = mpsc::channel();
    let worker = thread::Builder::new().stack_size(STACK_SIZE).spawn(move || _ = sender.send(work()));
    let worker = worker.map_err(PyErr::from)?;
    loop {
        let waiting = &mut receiver;
        match py.detach(move || waiting.recv_timeout(INTERVAL)) {
            Ok(outcome) => return outcome,
            Err(RecvTimeoutError::Timeout) => py.check_signals()?,
            Err(RecvTimeoutError::Disconnected) => break,
        }
    }
    std::panic::resume_unwind(worker.join().expect_err("only a panic ends a worker with no answer"))
}
