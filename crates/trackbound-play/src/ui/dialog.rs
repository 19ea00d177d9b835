//! Choosing a file, and the question before changes are lost.

use std::path::{Path, PathBuf};

use bevy_egui::egui::{self, Context, Key, Modal, Ui};

use super::ALARM;
use crate::{Errand, Game};

/// Why the scene is about to be closed.
pub enum Leaving {
    Quit,
    /// Another file, or a built-in scene.
    For(PathBuf),
    /// Only the vehicle, for a preset or for the scene's own.
    Vehicle(Option<&'static str>),
}

#[derive(Default)]
pub struct Dialogs {
    chooser: Option<Chooser>,
    leaving: Option<Leaving>,
    /// What may be left unsaved.
    waived: Vec<Errand>,
    pub has_quit: bool,
}

impl Dialogs {
    /// Leaves the scene, once any changes to it have been saved or given up.
    pub fn leave(&mut self, leaving: Leaving, game: &mut Game) {
        self.waived = matches!(leaving, Leaving::Vehicle(_)).then_some(Errand::SaveScene).into_iter().collect();
        self.leaving = Some(leaving);
        if self.due(game).is_some() {
            game.tell(Ok("There are changes that are not saved".to_owned()));
        }
        self.go_if_saved(game);
    }

    /// The next thing to ask about.
    fn due(&self, game: &Game) -> Option<Errand> {
        game.unsaved().into_iter().find(|errand| !self.waived.contains(errand))
    }

    fn go_if_saved(&mut self, game: &mut Game) {
        let is_free = self.due(game).is_none();
        match self.leaving.take_if(|_| is_free) {
            Some(Leaving::Quit) => self.has_quit = true,
            Some(Leaving::For(path)) => _ = game.run(Errand::Open, &path),
            Some(Leaving::Vehicle(preset)) => game.choose_vehicle(preset.map(str::to_owned)),
            None => {}
        }
    }

    pub fn save(&mut self, game: &mut Game) {
        let is_overtaken = game.draft.is_overtaken();
        if is_overtaken {
            game.tell(Err("The file has changes from elsewhere, which could not be loaded".to_owned()));
        }
        if !game.draft.has_home || is_overtaken {
            self.choose_file(Errand::SaveScene, game);
        } else if game.run(Errand::SaveScene, &game.draft.source.clone()) {
            self.go_if_saved(game);
        }
    }

    pub fn choose_file(&mut self, errand: Errand, game: &Game) {
        let path = std::path::absolute(Path::new(".").join(game.suggested(errand))).unwrap_or_default();
        let (folder, name) = match (errand, path.parent(), path.file_name()) {
            (Errand::Open, ..) | (_, None, _) | (.., None) => (path.clone(), String::new()),
            (_, Some(folder), Some(name)) => (folder.to_owned(), name.to_string_lossy().into_owned()),
        };
        self.chooser = Some(Chooser { errand, entries: listing(&folder), folder, name, is_new: true });
    }

    pub fn draw(&mut self, context: &Context, game: &mut Game) {
        if let Some(chooser) = &mut self.chooser {
            let errand = chooser.errand;
            let modal = Modal::new("file".into()).show(context, |ui| chooser.draw(ui));
            match &modal.inner {
                Some(path) if errand == Errand::Open => self.leave(Leaving::For(path.clone()), game),
                Some(path) if game.run(errand, path) => self.go_if_saved(game),
                None if modal.should_close() => {}
                _ => return,
            }
            self.chooser = None;
        } else if self.leaving.is_some() {
            let is_vehicle = self.due(game) == Some(Errand::SaveVehicle);
            let modal = Modal::new("leaving".into()).show(context, |ui| {
                ui.heading(format!("Save your changes to the {}?", if is_vehicle { "vehicle" } else { "scene" }));
                ui.horizontal(|ui| ["Save", "Discard them", "Cancel"].map(|answer| ui.button(answer).clicked())).inner
            });
            match modal.inner {
                [true, ..] if is_vehicle => self.choose_file(Errand::SaveVehicle, game),
                [true, ..] => self.save(game),
                [_, true, _] => {
                    self.waived.extend(self.due(game));
                    self.go_if_saved(game);
                }
                [.., is_cancelled] if is_cancelled || modal.should_close() => self.leaving = None,
                _ => {}
            }
        }
    }
}

struct Chooser {
    errand: Errand,
    folder: PathBuf,
    /// Whether each is a file, and its name.
    entries: Vec<(bool, String)>,
    /// It may be a whole path.
    name: String,
    is_new: bool,
}

fn listing(folder: &Path) -> Vec<(bool, String)> {
    let entries = folder.read_dir().into_iter().flatten().flatten();
    let mut entries: Vec<_> =
        entries.map(|entry| (!entry.path().is_dir(), entry.file_name().to_string_lossy().into_owned())).collect();
    entries.retain(|entry| !entry.1.starts_with('.'));
    entries.sort_by_key(|(is_file, name)| (*is_file, name.to_lowercase()));
    entries
}

impl Chooser {
    /// The file, once it has been chosen.
    fn draw(&mut self, ui: &mut Ui) -> Option<PathBuf> {
        ui.set_width(480.0);
        ui.heading(self.errand.title());
        let mut next = ui
            .horizontal(|ui| (ui.button("Up").clicked(), ui.label(self.folder.to_string_lossy())).0)
            .inner
            .then(|| self.folder.parent().map(Path::to_owned))
            .flatten();
        let mut is_chosen = false;
        egui::ScrollArea::vertical().max_height(260.0).min_scrolled_height(260.0).auto_shrink(false).show(ui, |ui| {
            for (is_file, name) in &self.entries {
                let row =
                    ui.selectable_label(*name == self.name, if *is_file { name.clone() } else { format!("{name}/") });
                match (row.clicked(), is_file) {
                    (true, true) => {
                        (self.name, is_chosen) = (name.clone(), row.double_clicked() && self.errand == Errand::Open)
                    }
                    (true, false) => next = Some(self.folder.join(name)),
                    _ => {}
                }
            }
        });
        let field = ui.add(
            egui::TextEdit::singleline(&mut self.name)
                .desired_width(f32::INFINITY)
                .hint_text("A name, or a whole path"),
        );
        if std::mem::take(&mut self.is_new) {
            field.request_focus();
        }
        ui.horizontal(|ui| {
            for ending in self.errand.endings().iter().filter(|_| self.errand.endings().len() > 1) {
                if ui.button(*ending).clicked() {
                    self.name = format!("{}.{ending}", self.name.split('.').next().unwrap_or_default());
                }
            }
        });
        let path = self.folder.join(&self.name);
        let replaces = self.errand != Errand::Open && path.is_file();
        ui.horizontal(|ui| {
            is_chosen |= ui.button(if replaces { "Replace it" } else { "OK" }).clicked();
            is_chosen |= !replaces && ui.input(|input| input.key_pressed(Key::Enter));
            if ui.button("Cancel").clicked() {
                ui.close();
            }
            if replaces {
                ui.colored_label(ALARM, "There is such a file already.");
            }
        });
        if let Some(folder) = next.or((is_chosen && path.is_dir()).then(|| path.clone())) {
            self.entries = listing(&folder);
            self.folder = folder;
            return None;
        }
        is_chosen.then_some(path)
    }
}
