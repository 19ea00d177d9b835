//! The controls behind a node's properties.

use std::cell::RefCell;
use std::rc::Rc;

use trackbound::sim::Latch;
use trackbound::vehicle::Controls;

#[derive(Default)]
struct Held {
    /// The controls as they were last set, if a script has ever set one.
    controls: Option<Controls>,
    latch: Latch,
}

/// The controls as a script has set them. A press that ends before the next tick is not lost. A clone shares them.
#[derive(Clone, Default)]
pub struct HeldControls(Rc<RefCell<Held>>);

impl HeldControls {
    pub fn held(&self) -> Controls {
        self.0.borrow().controls.unwrap_or_default()
    }

    /// Whether a script has ever set a control.
    pub fn is_touched(&self) -> bool {
        self.0.borrow().controls.is_some()
    }

    pub fn change(&self, change: impl FnOnce(&mut Controls)) {
        let Held { controls, latch } = &mut *self.0.borrow_mut();
        let controls = controls.get_or_insert_default();
        change(controls);
        latch.sample(*controls);
    }

    /// The controls for a tick.
    pub fn take(&self) -> Controls {
        self.0.borrow_mut().latch.take()
    }
}
