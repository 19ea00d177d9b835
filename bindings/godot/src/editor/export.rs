//! Keeps an exported game up to date with the files that its scenes were imported from.

use std::collections::HashSet;

use godot::classes::{EditorExportPlugin, IEditorExportPlugin, PackedScene, SceneState};
use godot::prelude::*;

use crate::log;
use crate::nodes::scene::import::Origin;

/// A scene that was not open when its file changed still holds the old import. This adds the new one to the export.
#[derive(GodotClass)]
#[class(tool, init, internal, base = EditorExportPlugin)]
pub struct TrackboundExportPlugin {
    /// The paths that have been added to the export that is under way.
    added: HashSet<GString>,
    base: Base<EditorExportPlugin>,
}

#[godot_api]
impl IEditorExportPlugin for TrackboundExportPlugin {
    fn get_name(&self) -> GString {
        "Trackbound".into()
    }

    fn export_begin(&mut self, _features: PackedStringArray, _is_debug: bool, _path: GString, _flags: u32) {
        self.added.clear();
    }

    fn export_file(&mut self, path: GString, kind: GString, _features: PackedStringArray) {
        let is_scene = kind == "PackedScene" && (path.ends_with(".tscn") || path.ends_with(".scn"));
        let scene = is_scene.then(|| try_load::<PackedScene>(&path).ok()).flatten();
        let Some(state) = scene.and_then(|scene| scene.get_state()) else { return };
        for (origin, saved) in (0..state.get_node_count()).filter_map(|node| import_of(&state, node)) {
            let exported = origin.exported_path();
            match origin.import(|_| {}) {
                Ok(import) if import.json != saved && self.added.insert(exported.clone()) => {
                    self.base_mut().add_file(&exported, &import.json.to_utf8_buffer(), false);
                }
                Ok(_) => {}
                Err(cause) => log::error_of(&path.to_string(), format!("{cause}; the last import is exported")),
            }
        }
    }

    // Godot requires these, and calls them only for a plugin that has asked to change scenes or resources.
    fn customize_resource(&mut self, _resource: Gd<Resource>, _path: GString) -> Option<Gd<Resource>> {
        None
    }

    fn customize_scene(&mut self, _scene: Gd<Node>, _path: GString) -> Option<Gd<Node>> {
        None
    }

    fn get_customization_configuration_hash(&self) -> u64 {
        0
    }
}

/// The origin and the saved import of the `node` at an index of a scene's `state`, if it is one that imports a file.
fn import_of(state: &SceneState, node: i32) -> Option<(Origin, GString)> {
    let property = |name: &str| {
        let index =
            (0..state.get_node_property_count(node)).find(|&at| state.get_node_property_name(node, at) == name)?;
        state.get_node_property_value(node, index).try_to::<GString>().ok()
    };
    // A node that overrides one of another scene has no type of its own here.
    let class = state.get_node_type(node);
    let saved = property("imported");
    if class != "TrackboundScene3D" && !(class.is_empty() && saved.is_some()) {
        return None;
    }
    let origin = Origin { file: property("file")?, curve_name: property("curve_name").unwrap_or_default() };
    Some((origin, saved.unwrap_or_default()))
}
