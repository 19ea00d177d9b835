//! The bar along the top, and the shortcuts for it.

use bevy_egui::egui::{self, Key, Modifiers, Ui};
use trackbound::scene::Model;
use trackbound_io::BUILT_IN;
use trackbound_tools::edit::{FileAction, Session};

use super::dialog::{Departure, Dialogs};
use super::theme::is_pressed;
use crate::game::{Game, Mode};
use crate::view::{CameraKind, Viewpoint};

/// The counts of opponents that the menu offers.
const OPPONENT_COUNTS: [u32; 6] = [0, 1, 3, 5, 7, 11];
/// The key that changes to each mode.
const MODE_KEYS: [(Mode, Key); 3] = [(Mode::Drive, Key::F1), (Mode::Tune, Key::F2), (Mode::Edit, Key::F3)];

pub fn bar(ui: &mut Ui, game: &mut Game, dialogs: &mut Dialogs, viewpoint: &mut Viewpoint, hides_help: &mut bool) {
    obey_shortcuts(ui, game, dialogs);
    egui::MenuBar::new().ui(ui, |ui| {
        ui.menu_button("File", |ui| file_menu(ui, game, dialogs));
        ui.menu_button("Scene", |ui| {
            for (name, _) in BUILT_IN {
                if ui.button(*name).clicked() {
                    dialogs.depart(Departure::Open(name.into()), game);
                }
            }
        });
        ui.menu_button("Vehicle", |ui| {
            for preset in [None].into_iter().chain(Model::presets().map(Some)) {
                if ui.button(preset.unwrap_or("The scene's own")).clicked() {
                    dialogs.depart(Departure::ChangeVehicle(preset), game);
                }
            }
        });
        ui.menu_button("Opponents", |ui| {
            for count in OPPONENT_COUNTS {
                if ui.selectable_label(game.lineup().opponents == count, count.to_string()).clicked() {
                    game.attempt(|session| session.set_opponents(count));
                }
            }
        });
        ui.separator();
        for (mode, key) in MODE_KEYS {
            let is_clicked = ui.selectable_label(game.mode() == mode, format!("{mode:?} ({})", key.name())).clicked();
            if is_clicked || is_pressed(ui, Modifiers::NONE, key) {
                game.set_mode(mode);
            }
        }
        ui.separator();
        for kind in CameraKind::ALL {
            ui.selectable_value(&mut viewpoint.kind, kind, kind.name());
        }
        ui.separator();
        if ui.button("Restart").clicked() {
            game.attempt(Session::restart);
        }
        ui.toggle_value(&mut game.playback.is_slow, "Slow");
        ui.toggle_value(&mut game.playback.is_automatic, "Autopilot");
        *hides_help ^= ui.selectable_label(!*hides_help, "Controls").clicked();
    });
}

fn obey_shortcuts(ui: &Ui, game: &mut Game, dialogs: &mut Dialogs) {
    if is_pressed(ui, Modifiers::COMMAND, Key::O) {
        dialogs.ask_what_to_open(game);
    }
    if is_pressed(ui, Modifiers::COMMAND, Key::S) {
        dialogs.save_scene(game);
    }
    if is_pressed(ui, Modifiers::COMMAND, Key::R) {
        dialogs.ask_where_to_write(FileAction::SaveRecording, game);
    }
    if is_pressed(ui, Modifiers::COMMAND, Key::Q) {
        dialogs.depart(Departure::Quit, game);
    }
}

fn file_menu(ui: &mut Ui, game: &mut Game, dialogs: &mut Dialogs) {
    if item(ui, "Open…", "Ctrl+O") {
        dialogs.ask_what_to_open(game);
    }
    if item(ui, "Save the scene", "Ctrl+S") {
        dialogs.save_scene(game);
    }
    for action in FileAction::ALL {
        let shortcut = if action == FileAction::SaveRecording { "Ctrl+R" } else { "" };
        if action.extensions().len() > 1 {
            ui.menu_button(action.title(), |ui| {
                for extension in action.extensions() {
                    if item(ui, &format!("As .{extension}…"), "") {
                        dialogs.suggest(action, &game.suggested_path(extension));
                    }
                }
            });
        } else if item(ui, &format!("{}…", action.title()), shortcut) {
            dialogs.ask_where_to_write(action, game);
        }
    }
    if item(ui, "Quit", "Ctrl+Q") {
        dialogs.depart(Departure::Quit, game);
    }
}

/// Draws a menu's item, and says whether it was clicked.
fn item(ui: &mut Ui, name: &str, shortcut: &str) -> bool {
    ui.add(egui::Button::new(name).shortcut_text(shortcut)).clicked()
}
