//! Choosing a file, and the question before changes are lost.

use std::path::{Path, PathBuf};

use bevy_egui::egui::{Align2, Context, Modal, Vec2};
use egui_file_dialog::{DialogState, FileDialog};
use trackbound_tools::edit::FileAction;
use trackbound_tools::{Disk, Storage};

use crate::game::Game;

/// What the user has asked for, which would lose any changes that are not saved.
pub enum Departure {
    Quit,
    /// Opening another file, or a built-in scene.
    Open(PathBuf),
    /// Changing to a preset, or with `None` to the scene's own vehicle.
    ChangeVehicle(Option<&'static str>),
}

/// A file dialog that is on the screen.
struct Chooser {
    dialog: FileDialog,
    /// What the file is for. With `None` it is to be opened.
    action: Option<FileAction>,
}

/// The dialogs that are open, and the departure that waits for them.
#[derive(Default)]
pub struct Dialogs {
    chooser: Option<Chooser>,
    departure: Option<Departure>,
    /// What may be left unsaved in that departure.
    discarded: Vec<FileAction>,
    /// Whether the program should now end.
    pub has_quit: bool,
}

impl Dialogs {
    /// Makes a `departure`, once any changes that it would lose have been saved or given up.
    pub fn depart(&mut self, departure: Departure, game: &mut Game) {
        self.discarded.clear();
        if matches!(departure, Departure::ChangeVehicle(_)) {
            // The scene's text outlasts a change of vehicle.
            self.discarded.push(FileAction::SaveScene);
        }
        self.departure = Some(departure);
        if self.next_question(game).is_some() {
            game.tell("There are changes that are not saved".to_owned());
        }
        self.depart_if_saved(game);
    }

    /// The next thing that the user must save or give up.
    fn next_question(&self, game: &Game) -> Option<FileAction> {
        game.unsaved().into_iter().find(|action| !self.discarded.contains(action))
    }

    fn depart_if_saved(&mut self, game: &mut Game) {
        if self.next_question(game).is_some() {
            return;
        }
        match self.departure.take() {
            Some(Departure::Quit) => self.has_quit = true,
            Some(Departure::Open(path)) => _ = game.attempt(|session| session.open_file(&path)),
            Some(Departure::ChangeVehicle(preset)) => {
                game.attempt(|session| session.choose_vehicle(preset.map(str::to_owned)));
            }
            None => {}
        }
    }

    /// Saves the scene to its own file, or asks for one if that cannot be done.
    pub fn save_scene(&mut self, game: &mut Game) {
        let is_in_conflict = game.draft().is_in_conflict();
        if is_in_conflict {
            game.tell_error("The file has changes from elsewhere, which could not be loaded".to_owned());
        }
        let path = game.draft().source().to_owned();
        if is_in_conflict || !game.draft().is_scene_file() {
            self.ask_where_to_write(FileAction::SaveScene, game);
        } else if game.write_file(FileAction::SaveScene, &path) {
            self.depart_if_saved(game);
        }
    }

    /// Asks for a file to open.
    pub fn ask_what_to_open(&mut self, game: &Game) {
        let mut dialog = dialog_beside(game.draft().source()).title("Open");
        dialog.pick_file();
        self.chooser = Some(Chooser { dialog, action: None });
    }

    /// Asks where to write an `action`'s file, and suggests its usual extension.
    pub fn ask_where_to_write(&mut self, action: FileAction, game: &Game) {
        self.suggest(action, &game.suggested_path(action.extensions()[0]));
    }

    /// Asks where to write an `action`'s file, and suggests a `path`. The dialog asks before a file is replaced.
    pub fn suggest(&mut self, action: FileAction, path: &Path) {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        let mut dialog = dialog_beside(path).title(action.title()).default_file_name(&name);
        dialog.save_file();
        self.chooser = Some(Chooser { dialog, action: Some(action) });
    }

    pub fn draw(&mut self, context: &Context, game: &mut Game) {
        if let Some(chooser) = self.chooser.take() {
            self.draw_chooser(chooser, context, game);
        } else if self.departure.is_some() {
            self.draw_question(context, game);
        }
    }

    fn draw_chooser(&mut self, mut chooser: Chooser, context: &Context, game: &mut Game) {
        chooser.dialog.update(context);
        match (chooser.dialog.take_picked(), chooser.action) {
            (Some(path), None) => self.depart(Departure::Open(path), game),
            (Some(path), Some(action)) if game.write_file(action, &path) => self.depart_if_saved(game),
            // The notice says what was wrong, and the user can try another name.
            (Some(path), Some(action)) => self.suggest(action, &path),
            (None, _) if *chooser.dialog.state() == DialogState::Open => self.chooser = Some(chooser),
            (None, _) => {}
        }
    }

    /// Asks whether to save the next thing that is unsaved.
    fn draw_question(&mut self, context: &Context, game: &mut Game) {
        let question = self.next_question(game);
        let is_vehicle = question == Some(FileAction::SaveVehicle);
        let modal = Modal::new("leaving".into()).show(context, |ui| {
            ui.heading(format!("Save your changes to the {}?", if is_vehicle { "vehicle" } else { "scene" }));
            ui.horizontal(|ui| ["Save", "Discard them", "Cancel"].map(|answer| ui.button(answer).clicked())).inner
        });
        let [saves, discards, cancels] = modal.inner;
        if saves && is_vehicle {
            self.ask_where_to_write(FileAction::SaveVehicle, game);
        } else if saves {
            self.save_scene(game);
        } else if discards {
            self.discarded.extend(question);
            self.depart_if_saved(game);
        } else if cancels || modal.should_close() {
            self.departure = None;
        }
    }
}

/// A file dialog in the middle of the window, which starts in the folder of a `file`.
fn dialog_beside(file: &Path) -> FileDialog {
    let folder = Disk.absolute(file.parent().unwrap_or(file));
    FileDialog::new().initial_directory(folder).anchor(Align2::CENTER_CENTER, Vec2::ZERO)
}
