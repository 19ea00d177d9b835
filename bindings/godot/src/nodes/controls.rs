//! The controls behind a node's properties.

use trackbound::sim::Latch;
use trackbound::vehicle::Controls;

/// The controls as a script has set them. A press that ends before the next tick is not lost.
#[derive(Default)]
pub struct HeldControls {
    held: Controls,
    latch: Latch,
    /// Whether a script has ever set a control.
    pub is_touched: bool,
}

impl HeldControls {
    pub fn held(&self) -> &Controls {
        &self.held
    }

    pub fn change(&mut self, change: impl FnOnce(&mut Controls)) {
        change(&mut self.held);
        self.latch.sample(self.held);
        self.is_touched = true;
    }

    /// The controls for a tick.
    pub fn take(&mut self) -> Controls {
        self.latch.take()
    }
}
