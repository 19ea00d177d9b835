//! The bar along the top, and the shortcuts for it.

use bevy_egui::egui::{self, Key, Modifiers, Ui};
use trackbound::scene::Model;
use trackbound_io::BUILT_IN;

use super::Desk;
use super::dialog::Leaving;
use crate::view::{Lens, Viewpoint};
use crate::{Errand, Game, Mode};

pub fn is_pressed(ui: &Ui, modifiers: Modifiers, key: Key) -> bool {
    ui.input_mut(|input| input.consume_key(modifiers, key))
}

fn item(ui: &mut Ui, name: &str, shortcut: &str) -> bool {
    ui.add(egui::Button::new(name).shortcut_text(shortcut)).clicked()
}

pub(super) fn bar(ui: &mut Ui, game: &mut Game, desk: &mut Desk, viewpoint: &mut Viewpoint) {
    let [mut saves, mut opens, mut quits] = [Key::S, Key::O, Key::Q].map(|key| is_pressed(ui, Modifiers::COMMAND, key));
    let mut errand = is_pressed(ui, Modifiers::COMMAND, Key::R).then_some(Errand::SaveRecording);
    egui::MenuBar::new().ui(ui, |ui| {
        ui.menu_button("File", |ui| {
            opens |= item(ui, "Open…", "Ctrl+O");
            saves |= item(ui, "Save the scene", "Ctrl+S");
            for choice in
                [Errand::SaveScene, Errand::SaveVehicle, Errand::SaveRecording, Errand::Export, Errand::Report]
            {
                let shortcut = if choice == Errand::SaveRecording { "Ctrl+R" } else { "" };
                errand = item(ui, &format!("{}…", choice.title()), shortcut).then_some(choice).or(errand);
            }
            quits |= item(ui, "Quit", "Ctrl+Q");
        });
        ui.menu_button("Scene", |ui| {
            if let Some((name, _)) = BUILT_IN.iter().filter(|(name, _)| ui.button(*name).clicked()).last() {
                desk.dialogs.leave(Leaving::For(name.into()), game);
            }
        });
        ui.menu_button("Vehicle", |ui| {
            for preset in [None].into_iter().chain(Model::presets().map(Some)) {
                if ui.button(preset.unwrap_or("The scene's own")).clicked() {
                    desk.dialogs.leave(Leaving::Vehicle(preset), game);
                }
            }
        });
        ui.menu_button("Opponents", |ui| {
            for count in [0, 1, 3, 5, 7, 11] {
                if ui.selectable_label(game.opponents() == count, count.to_string()).clicked() {
                    game.set_opponents(count);
                }
            }
        });
        ui.separator();
        for (mode, key) in [(Mode::Drive, Key::F1), (Mode::Tune, Key::F2), (Mode::Edit, Key::F3)] {
            let is_clicked = ui.selectable_label(game.mode == mode, format!("{mode:?} ({})", key.name())).clicked();
            if is_clicked || is_pressed(ui, Modifiers::NONE, key) {
                game.set_mode(mode);
            }
        }
        ui.separator();
        for lens in Lens::ALL {
            ui.selectable_value(&mut viewpoint.lens, lens, lens.name());
        }
        ui.separator();
        if ui.button("Restart").clicked() {
            game.restart();
        }
        ui.toggle_value(&mut game.is_slow, "Slow");
        ui.toggle_value(&mut game.is_automatic, "Autopilot");
        desk.hides_help ^= ui.selectable_label(!desk.hides_help, "Controls").clicked();
    });
    if saves {
        desk.dialogs.save(game);
    }
    if quits {
        desk.dialogs.leave(Leaving::Quit, game);
    }
    if let Some(errand) = errand.or(opens.then_some(Errand::Open)) {
        desk.dialogs.choose_file(errand, game);
    }
}
