//! What only the larger module has: importers, exports, checks, recordings and the editor.

mod editor;
mod files;
mod outline;
mod recordings;
mod types;

pub use editor::Editor;
