//! Reads a file into the form that is saved with a node.

use std::path::Path;

use godot::classes::ResourceUid;
use godot::prelude::*;
use trackbound::scene::{Overrides, Stage};
use trackbound_io::Document;
use trackbound_tools::load;

use crate::files::read_file;

/// The file that a node reads, and the one curve that it takes from that, if it names one.
pub struct Origin {
    pub file: GString,
    pub curve_name: GString,
}

/// A file that has been read.
pub struct Import {
    pub document: Document,
    pub stage: Stage,
    /// The scene as JSON, with all that it names inside it.
    pub json: GString,
}

impl Origin {
    /// Reads the file, and tells `note` of each file that it asks for.
    pub fn import(&self, mut note: impl FnMut(&Path)) -> Result<Import, String> {
        let name = ResourceUid::ensure_path(&self.file).to_string();
        let curve = Some(self.curve_name.to_string()).filter(|name| !name.is_empty());
        let mut fetch = |path: &Path| {
            note(path);
            read_file(path)
        };
        let read = || {
            let path = Path::new(&name);
            let bytes = fetch(path).map_err(|cause| trackbound_io::Error::unreadable(path, &cause))?;
            Document::from_bytes(&name, &bytes, curve.as_deref(), &mut fetch)
        };
        let mut document = Document::built_in(&name).map_or_else(read, Ok).map_err(|error| error.to_string())?;
        let stage = load::build(&mut document, &Overrides::default()).map_err(|error| error.to_string())?;
        let scene = document.scene().resolved().map_err(|error| document.locate(&error).to_string())?;
        let json = GString::from(&serde_json::to_string(&scene).map_err(|error| error.to_string())?);
        Ok(Import { document, stage, json })
    }

    /// Where an exported game has the file's JSON, if the file was newer than a scene that was saved with it.
    pub fn exported_path(&self) -> GString {
        let key = GString::from(&format!("{}\n{}", self.file, self.curve_name));
        GString::from(&format!("res://.trackbound/{}.json", key.md5_text()))
    }
}
