//! Tells those who use a resource that it has changed, on whatever thread that was.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

/// A count of a resource's changes.
#[derive(Default)]
pub struct Revision(Arc<AtomicU64>);

impl Revision {
    pub fn advance(&self) {
        self.0.fetch_add(1, Ordering::Relaxed);
    }

    /// Starts to watch for the next change.
    pub fn watch(&self) -> Watch {
        Watch { count: self.0.clone(), seen: self.0.load(Ordering::Relaxed) }
    }
}

/// One revision of a resource. The default is of no resource, and never goes out of date.
#[derive(Default)]
pub struct Watch {
    count: Arc<AtomicU64>,
    seen: u64,
}

impl Watch {
    pub fn is_out_of_date(&self) -> bool {
        self.count.load(Ordering::Relaxed) != self.seen
    }
}
