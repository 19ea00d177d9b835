//! The threads that a fleet runs on.

use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::Error;
use crate::error::at_most;

const MOST_THREADS: usize = 1024;

pub(super) enum Workers {
    /// The thread that calls.
    Caller,
    /// Whichever of rayon's pools that is in, which by default has a thread for each core.
    Shared,
    Own(ThreadPool),
}

impl Workers {
    pub fn new(threads: usize) -> Result<Self, Error> {
        at_most(MOST_THREADS, "threads", threads)?;
        let pool = || ThreadPoolBuilder::new().num_threads(threads).build();
        match threads {
            0 => Ok(Self::Shared),
            1 => Ok(Self::Caller),
            _ => pool().map(Self::Own).map_err(|error| Error::invalid(format!("they cannot be started: {error}"))),
        }
    }

    /// Whether so many `jobs` are best done by the caller alone.
    pub fn is_idle(&self, jobs: usize) -> bool {
        jobs < 2 || matches!(self, Self::Caller)
    }

    /// Runs parallel iterators on these threads.
    pub fn work<T: Send>(&self, work: impl FnOnce() -> T + Send) -> T {
        match self {
            Self::Own(pool) => pool.install(work),
            _ => work(),
        }
    }
}
