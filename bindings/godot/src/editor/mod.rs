//! What the addon adds to the editor. Godot starts the plugin by itself, so there is nothing to enable.

mod export;
pub mod faults;
mod gizmo;
mod handles;

use godot::classes::{EditorInterface, EditorPlugin, GDScript, IEditorPlugin};
use godot::prelude::*;

use self::export::TrackboundExportPlugin;
use self::gizmo::TrackboundGizmoPlugin;

#[derive(GodotClass)]
#[class(tool, init, internal, base = EditorPlugin)]
struct TrackboundEditorPlugin {
    gizmos: Option<Gd<TrackboundGizmoPlugin>>,
    exporter: Option<Gd<TrackboundExportPlugin>>,
    base: Base<EditorPlugin>,
}

#[godot_api]
impl IEditorPlugin for TrackboundEditorPlugin {
    fn enter_tree(&mut self) {
        let gizmos = TrackboundGizmoPlugin::with_materials();
        self.base_mut().add_node_3d_gizmo_plugin(&gizmos);
        self.gizmos = Some(gizmos);
        let exporter = TrackboundExportPlugin::new_gd();
        self.base_mut().add_export_plugin(&exporter);
        self.exporter = Some(exporter);
        // An editor that is ready already has only just found the addon.
        if self.base().get_parent().is_some_and(|editor| editor.is_node_ready()) {
            wait_for_help();
        }
    }

    fn exit_tree(&mut self) {
        if let Some(gizmos) = self.gizmos.take() {
            self.base_mut().remove_node_3d_gizmo_plugin(&gizmos);
        }
        if let Some(exporter) = self.exporter.take() {
            self.base_mut().remove_export_plugin(&exporter);
        }
    }
}

/// Waits until the editor has rebuilt its help, which it starts on a thread when it first finds an extension.
///
/// Godot 4.6 crashes if it quits before that thread's last step has run, as a first `--import` does. Clearing the help of a
/// script that has none changes nothing, and waits for the thread.
fn wait_for_help() {
    let mut script = GDScript::new_gd();
    script.set_source_code("## This is empty.\nextends RefCounted\n");
    script.reload();
    if let Some(mut editor) = EditorInterface::singleton().get_script_editor() {
        editor.clear_docs_from_script(&script);
    }
}
