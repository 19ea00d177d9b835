//! Errors in Godot's own log.

use std::fmt::Display;

use godot::prelude::*;

/// Logs an error, with the path of the `node` that it is about.
pub fn error(node: &Gd<Node>, cause: impl Display) {
    let name = if node.is_inside_tree() { node.get_path().to_string() } else { node.get_name().to_string() };
    error_of(&if name.is_empty() { node.get_class().to_string() } else { name }, cause);
}

/// Logs an error of something that has this `name`.
pub fn error_of(name: &str, cause: impl Display) {
    godot::global::push_error(&[format!("{name}: {cause}").to_variant()]);
}

/// The value of an `outcome`. If that is an error, it is logged for the `node`.
pub fn report<T>(node: &Gd<Node>, outcome: Result<T, impl Display>) -> Option<T> {
    outcome.map_err(|cause| error(node, cause)).ok()
}

/// The last thing that was wrong with a node. It is logged once, however often it is found.
#[derive(Default)]
pub struct Problem(Option<String>);

impl Problem {
    /// Notes an `outcome` for a `node`, and gives its value.
    pub fn note<T>(&mut self, node: &Gd<Node>, outcome: Result<T, impl Display>) -> Option<T> {
        let cause = outcome.as_ref().err().map(ToString::to_string);
        // The editor shows the problem on the node, where a half-made scene does not fill the log.
        if let Some(cause) = cause.as_ref().filter(|_| cause != self.0 && !is_in_editor()) {
            error(node, cause);
        }
        if cause != self.0 && is_in_editor() && node.is_inside_tree() {
            Callable::from_object_method(node, "update_configuration_warnings").call_deferred(&[]);
        }
        self.0 = cause;
        outcome.ok()
    }

    /// The problem as one of a node's configuration warnings.
    pub fn warning(&self) -> Option<GString> {
        self.0.as_deref().map(GString::from)
    }
}

/// Whether this is the editor, in which nothing is simulated.
pub fn is_in_editor() -> bool {
    godot::classes::Engine::singleton().is_editor_hint()
}
