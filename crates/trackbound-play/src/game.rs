//! The session that the window shows, and what the user is told of it.

use std::path::Path;

use bevy::prelude::{Deref, DerefMut, Resource};
use trackbound_rapier::RapierHost;
use trackbound_tools::Error;
use trackbound_tools::edit::{FileAction, Session};
use trackbound_tools::wording::printable;

/// What the window is being used for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Mode {
    /// No panel
    Drive,
    /// The vehicle's settings
    Tune,
    /// The track editor
    Edit,
}

/// A message that stays on the screen until it is dismissed, or the scene changes.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Notice {
    /// The message.
    pub text: String,
    /// Whether it says that something failed.
    pub is_error: bool,
}

/// The running scene, in the same host as the command uses.
#[derive(Resource, Deref, DerefMut)]
pub struct Game {
    #[deref]
    session: Session<RapierHost>,
    mode: Mode,
    /// The last thing that the user was told.
    pub notice: Option<Notice>,
    /// The scene's warnings, as they were last printed.
    warnings: Vec<String>,
}

impl Game {
    /// Shows a `session` with no panel.
    pub fn new(session: Session<RapierHost>) -> Self {
        let mut game = Self { session, mode: Mode::Drive, notice: None, warnings: Vec::new() };
        game.print_new_warnings();
        game
    }

    /// What the window is being used for.
    pub fn mode(&self) -> Mode {
        self.mode
    }

    /// Changes the panel. In the editor, each train has a lossless twin.
    pub fn set_mode(&mut self, mode: Mode) {
        self.mode = mode;
        if mode == Mode::Edit {
            self.attempt(Session::put_tuning_in_stage);
        }
        self.attempt(|session| session.set_train_twins(mode == Mode::Edit));
    }

    /// Does something to the session, and tells the user if that fails. A change to the scene dismisses the last notice.
    pub fn attempt<T>(&mut self, action: impl FnOnce(&mut Session<RapierHost>) -> Result<T, Error>) -> Option<T> {
        let revision = self.revision();
        let outcome = action(&mut self.session);
        if self.revision() != revision {
            self.notice = None;
            self.print_new_warnings();
        }
        outcome.inspect_err(|error| self.tell_error(error.to_string())).ok()
    }

    /// Writes an `action`'s file, tells the user how that went, and says whether it was written.
    pub fn write_file(&mut self, action: FileAction, path: &Path) -> bool {
        let Some(omissions) = self.attempt(|session| session.write(action, path)) else { return false };
        let mut news = format!("Wrote {}", path.display());
        if !omissions.is_empty() {
            news += &format!(". That format has no place for: {}", omissions.join("; "));
        }
        self.tell(news);
        true
    }

    /// Reads the scene again if one of its files has been written, and tells the user so.
    pub fn watch_files(&mut self) {
        if let Some(reload) = self.attempt(Session::reload_if_changed).flatten() {
            let advice = if reload.has_replaced_changes { "; undo brings your changes back" } else { "" };
            self.tell(format!("Reloaded {}{advice}", self.draft().source().display()));
        }
    }

    /// Gives the user some news, on the screen and on standard error.
    pub fn tell(&mut self, text: String) {
        eprintln!("{text}");
        self.notice = Some(Notice { text, is_error: false });
    }

    /// Tells the user of an error. One that comes on every frame of a drag is printed only once.
    pub fn tell_error(&mut self, text: String) {
        let notice = Notice { text, is_error: true };
        if self.notice.as_ref() != Some(&notice) {
            eprintln!("{}", notice.text);
        }
        self.notice = Some(notice);
    }

    fn print_new_warnings(&mut self) {
        let warnings = self.session.warnings();
        for warning in warnings.iter().filter(|warning| !self.warnings.contains(warning)) {
            eprintln!("warning: {}", printable(warning));
        }
        self.warnings = warnings;
    }
}
