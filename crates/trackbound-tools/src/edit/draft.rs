//! The scene that is open: its text, its history and its file.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use trackbound_io::{BUILT_IN, Document, LevelCache};

use super::SceneText;
use super::history::History;
use crate::{Error, Storage, load};

const BYTE_ORDER_MARK: &str = "\u{feff}";
/// The lists of a scene whose entries may name a `file`.
const LISTS_WITH_FILES: [&str; 3] = ["track", "prop", "vehicle"];

/// The text of the scene that is being edited, with its undo history and the file that it came from.
#[derive(Clone, Debug)]
pub struct Draft {
    storage: Arc<dyn Storage>,
    source: PathBuf,
    is_scene_file: bool,
    /// If the text was made from a bare track file, the warnings from reading that.
    pub(super) import_warnings: Option<Vec<String>>,
    text: SceneText,
    /// The scene's text, written out.
    written: String,
    /// The text as it was opened or last saved.
    saved: String,
    style: FileStyle,
    history: History,
    /// Each file that the scene came from, with its [version](Storage::version) when it was last looked at.
    watched: Vec<(PathBuf, Option<u128>)>,
    /// The levels as their files were then, so that an edit need not read them again.
    levels: LevelCache,
}

/// The habits of the editor that wrote a file, which saving keeps to.
#[derive(Clone, Copy, Debug)]
struct FileStyle {
    has_byte_order_mark: bool,
    has_windows_line_ends: bool,
}

impl FileStyle {
    fn of(file: &str) -> Self {
        Self { has_byte_order_mark: file.starts_with(BYTE_ORDER_MARK), has_windows_line_ends: file.contains("\r\n") }
    }

    /// A `file`'s text with no such habits.
    fn strip(file: &str) -> Result<SceneText, Error> {
        file.trim_start_matches(BYTE_ORDER_MARK).replace("\r\n", "\n").parse()
    }

    /// A `text` as a file of this style holds it.
    fn apply(self, text: &str) -> String {
        let start = if self.has_byte_order_mark { BYTE_ORDER_MARK } else { "" };
        let line_end = if self.has_windows_line_ends { "\r\n" } else { "\n" };
        format!("{start}{}", text.replace('\n', line_end))
    }
}

impl Draft {
    /// Opens a scene file, a track file of any kind, a glTF level, or else the built-in scene of that name.
    ///
    /// # Errors
    /// If the file cannot be read, is not well formed, or is a vehicle.
    pub fn open(storage: Arc<dyn Storage>, source: &Path) -> Result<Self, Error> {
        let built_in = BUILT_IN.iter().find(|(name, _)| Path::new(name) == source);
        if let Some((_, text)) = built_in.filter(|_| storage.version(source).is_none()) {
            return Self::new(storage, source, text);
        }
        let document = storage.read_document(source, None)?;
        document.check_up()?;
        load::refuse_vehicle(&document)?;
        let own_text = if document.is_bare() { None } else { read_utf8(&*storage, source) };
        let is_scene_file = own_text.is_some();
        let text = own_text.unwrap_or_else(|| as_scene(&document, source));
        let import_warnings = document.is_bare().then(|| document.warnings().map(ToString::to_string).collect());
        let mut draft = Self { is_scene_file, import_warnings, ..Self::new(storage, source, &text)? };
        draft.watch(&document);
        Ok(draft)
    }

    /// A draft of a `file`'s text, which has no file to be saved to.
    fn new(storage: Arc<dyn Storage>, source: &Path, file: &str) -> Result<Self, Error> {
        let text = FileStyle::strip(file)?;
        Ok(Self {
            storage,
            source: source.to_owned(),
            is_scene_file: false,
            import_warnings: None,
            written: text.to_string(),
            saved: text.to_string(),
            text,
            style: FileStyle::of(file),
            history: History::default(),
            watched: Vec::new(),
            levels: LevelCache::default(),
        })
    }

    /// Where the draft's files are kept.
    pub fn storage(&self) -> &Arc<dyn Storage> {
        &self.storage
    }

    /// What was opened, or last saved to: a file, or a built-in scene's name.
    pub fn source(&self) -> &Path {
        &self.source
    }

    /// Whether the [source](Self::source) is a scene file in UTF-8, which saving may replace.
    pub fn is_scene_file(&self) -> bool {
        self.is_scene_file
    }

    /// The scene's TOML.
    pub fn text(&self) -> &SceneText {
        &self.text
    }

    /// Reads the text, with the files that it names.
    ///
    /// # Errors
    /// If one of those cannot be read or is not well formed.
    pub fn document(&self) -> Result<Document, Error> {
        self.parse(&self.written)
    }

    /// Reads another `text` as if it were this one.
    pub(super) fn parse(&self, text: &str) -> Result<Document, Error> {
        Ok(self.storage.parse_document(&self.source, text, &self.levels)?)
    }

    /// Whether the text has changes that are in no file.
    pub fn is_unsaved(&self) -> bool {
        self.written != self.saved
    }

    /// Whether there is a step to undo.
    pub fn can_undo(&self) -> bool {
        self.history.can_undo()
    }

    /// Whether there is a step to redo.
    pub fn can_redo(&self) -> bool {
        self.history.can_redo()
    }

    /// Whether the file has been changed from elsewhere, and saving would lose those changes.
    pub fn is_in_conflict(&self) -> bool {
        let Some(file) = read_utf8(&*self.storage, &self.source) else { return false };
        let is_as_saved = FileStyle::strip(&file).is_ok_and(|text| text.to_string() == self.saved);
        self.is_scene_file && !is_as_saved
    }

    /// Takes a changed `text`. Changes are one step of the history until that is [ended](Self::end_step).
    pub(super) fn accept(&mut self, text: SceneText) {
        let old = std::mem::replace(&mut self.written, text.to_string());
        self.history.note_change(old);
        self.text = text;
    }

    /// Ends a step of the history, and says whether one was open.
    pub(super) fn end_step(&mut self) -> bool {
        self.history.end_step()
    }

    pub(super) fn undo(&mut self) -> Result<(), Error> {
        self.history.undo(&mut self.written);
        self.text = self.written.parse()?;
        Ok(())
    }

    pub(super) fn redo(&mut self) -> Result<(), Error> {
        self.history.redo(&mut self.written);
        self.text = self.written.parse()?;
        Ok(())
    }

    /// Starts to watch the files that a `document` came from.
    fn watch(&mut self, document: &Document) {
        self.watched = document.paths().map(|path| (path.to_owned(), self.storage.version(path))).collect();
        self.levels = document.levels().clone();
    }

    /// Whether any of the scene's files has been written since this was last asked.
    pub(super) fn poll_files(&mut self) -> bool {
        let mut has_changed = false;
        for (path, seen) in &mut self.watched {
            let version = self.storage.version(path);
            has_changed |= version != *seen;
            *seen = version;
        }
        has_changed
    }

    /// The draft as its files now are. If its own file has changed, the text that it had is one step back.
    pub(super) fn reloaded(&self) -> Result<Self, Error> {
        let new = Self::open(self.storage.clone(), &self.source)?;
        let mut draft = self.clone();
        if new.saved != self.saved {
            draft.end_step();
            draft.accept(new.text);
            draft.end_step();
        }
        let Self { saved, watched, levels, style, import_warnings, .. } = new;
        Ok(Self { saved, watched, levels, style, import_warnings, ..draft })
    }

    /// Writes the text, whole or not at all. In another folder, it names its files by their whole paths.
    pub(super) fn save(&mut self, path: &Path) -> Result<(), Error> {
        let old_folder = self.storage.absolute(folder_of(&self.source));
        let mut text = self.text.clone();
        if old_folder != self.storage.absolute(folder_of(path)) {
            name_files_from(&old_folder, &mut text);
        }
        let written = text.to_string();
        self.storage.write(path, self.style.apply(&written).as_bytes())?;
        if written != self.written {
            // The earlier texts name their files from the old folder.
            self.history = History::default();
        }
        self.source = path.to_owned();
        self.is_scene_file = true;
        self.text = text;
        self.saved = written.clone();
        self.written = written;
        self.watch(&self.document()?);
        Ok(())
    }
}

fn folder_of(path: &Path) -> &Path {
    path.parent().unwrap_or(Path::new(""))
}

/// The text of the file at `path`, if there is one and it is UTF-8.
fn read_utf8(storage: &dyn Storage, path: &Path) -> Option<String> {
    String::from_utf8(storage.read(path).ok()?).ok()
}

/// The text of a scene that holds a `document`'s tracks. A track with too many points for that stays in its `source`.
fn as_scene(document: &Document, source: &Path) -> String {
    document.to_toml(folder_of(source)).unwrap_or_else(|_| {
        let name = source.file_name().unwrap_or_default().to_string_lossy();
        format!("format = 1\n\n[[track]]\nfile = {}\n", toml_edit::Value::from(name.as_ref()))
    })
}

/// Puts a `folder` before the path of each file that a `text` names.
fn name_files_from(folder: &Path, text: &mut SceneText) {
    for list in LISTS_WITH_FILES {
        for index in 0..text.count(list) {
            let key = format!("{list}.{index}.file");
            if let Some(file) = text.word(&key) {
                let whole_path = folder.join(file).to_string_lossy().replace('\\', "/");
                text.set(&key, whole_path.into());
            }
        }
    }
}
