//! The controls behind a node's properties.

use std::cell::RefCell;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};

use fnv::FnvHashMap;
use godot::prelude::*;
use trackbound::sim::Latch;
use trackbound::vehicle::Controls;

thread_local! {
    /// The controls of each node that a script on this thread has used.
    static KNOWN: RefCell<FnvHashMap<InstanceId, Weak<Mutex<Held>>>> = RefCell::default();
}

#[derive(Default)]
struct Held {
    /// The controls as they were last set, if a script has ever set one.
    controls: Option<Controls>,
    latch: Latch,
}

/// The controls as a script has set them. A press that ends before the next tick is not lost. A clone shares them.
#[derive(Clone, Default)]
pub struct HeldControls(Arc<Mutex<Held>>);

impl HeldControls {
    /// The controls of the `node` that has this id. Only the first call needs to `borrow` them from it.
    ///
    /// Each borrow of a node makes a system call, and for two controls those took a fifth of a vehicle's tick.
    pub fn of(node: InstanceId, borrow: impl FnOnce() -> Self) -> Self {
        KNOWN.with_borrow_mut(|known| {
            known.get(&node).and_then(Weak::upgrade).map(Self).unwrap_or_else(|| {
                if known.len() == known.capacity() {
                    known.retain(|_, controls| controls.strong_count() > 0);
                }
                let controls = borrow();
                known.insert(node, Arc::downgrade(&controls.0));
                controls
            })
        })
    }

    fn lock(&self) -> MutexGuard<'_, Held> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn held(&self) -> Controls {
        self.lock().controls.unwrap_or_default()
    }

    /// Whether a script has ever set a control.
    pub fn is_touched(&self) -> bool {
        self.lock().controls.is_some()
    }

    pub fn change(&self, change: impl FnOnce(&mut Controls)) {
        let Held { controls, latch } = &mut *self.lock();
        let controls = controls.get_or_insert_default();
        change(controls);
        latch.sample(*controls);
    }

    /// The controls for a tick.
    pub fn take(&self) -> Controls {
        self.lock().latch.take()
    }
}
