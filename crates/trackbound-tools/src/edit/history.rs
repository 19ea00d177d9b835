//! The steps that can be undone and redone.

/// The earlier and the later texts of a scene.
#[derive(Clone, Debug, Default)]
pub(super) struct History {
    /// The text before each step, with the latest last.
    undo: Vec<String>,
    /// The text after each step that has been undone, with the next to redo last.
    redo: Vec<String>,
    /// Whether further changes are part of the last step, as in one drag.
    is_step_open: bool,
}

impl History {
    /// Notes that a change has replaced the `old` text. It starts a step, unless one is open.
    pub fn note_change(&mut self, old: String) {
        if !self.is_step_open {
            self.undo.push(old);
        }
        self.is_step_open = true;
        self.redo.clear();
    }

    /// Ends a step, and says whether one was open.
    pub fn end_step(&mut self) -> bool {
        std::mem::take(&mut self.is_step_open)
    }

    pub fn can_undo(&self) -> bool {
        !self.undo.is_empty()
    }

    pub fn can_redo(&self) -> bool {
        !self.redo.is_empty()
    }

    /// Takes a `text` one step back, if there is one.
    pub fn undo(&mut self, text: &mut String) {
        if let Some(earlier) = self.undo.pop() {
            self.redo.push(std::mem::replace(text, earlier));
            self.is_step_open = false;
        }
    }

    /// Takes a `text` one step forward again, if there is one.
    pub fn redo(&mut self, text: &mut String) {
        if let Some(later) = self.redo.pop() {
            self.undo.push(std::mem::replace(text, later));
            self.is_step_open = false;
        }
    }
}
