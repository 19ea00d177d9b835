//! The scene that is open: its text, its history and its file.

use std::path::{Path, PathBuf};
use std::time::SystemTime;

use trackbound_io::{BUILT_IN, Document, Output};

use crate::Text;

/// A scene's text is the truth, and all else is built from it.
#[derive(Clone, Debug)]
pub struct Draft {
    /// What was opened: a file, or a built-in scene's name.
    pub source: PathBuf,
    /// Whether that is a scene file in UTF-8, which saving may replace.
    pub has_home: bool,
    text: Text,
    /// How the file begins, and how its lines end.
    style: (&'static str, &'static str),
    /// The text as it was opened or last saved, and as it is now.
    saved: String,
    current: String,
    /// The steps back, and those forward again.
    history: [Vec<String>; 2],
    /// Whether further changes are part of the last step, as in one drag.
    is_in_step: bool,
    /// Each file that it came from, and when that was written.
    stamps: Vec<(PathBuf, Option<SystemTime>)>,
}

const BOM: &str = "\u{feff}";

fn stamp(path: &Path) -> (PathBuf, Option<SystemTime>) {
    (path.to_owned(), path.metadata().and_then(|metadata| metadata.modified()).ok())
}

fn plain(text: &str) -> Result<Text, String> {
    text.trim_start_matches(BOM).replace("\r\n", "\n").parse()
}

fn folder_of(path: &Path) -> &Path {
    path.parent().unwrap_or(Path::new(""))
}

impl Draft {
    /// Opens a scene file, a track file of any kind, or else a built-in scene of that name.
    pub fn open(source: &Path) -> Result<Self, String> {
        let built_in = BUILT_IN.iter().find(|scene| Path::new(scene.0) == source && !source.is_file());
        let (text, has_home, stamps) = match built_in {
            Some((_, text)) => ((*text).to_owned(), false, Vec::new()),
            None => {
                let document = Document::read(source).map_err(|error| error.to_string())?;
                document.check_up().map_err(|error| error.to_string())?;
                let own = std::fs::read_to_string(source).ok().filter(|_| !document.is_bare());
                let has_home = own.is_some();
                // A track with too many points for a scene file stays in its own.
                let name = toml_edit::Value::from(source.file_name().unwrap_or_default().to_string_lossy().as_ref());
                let text = own.or_else(|| document.to_toml(folder_of(source)).ok());
                if document.vehicle().is_some() {
                    return Err(format!("{} is a vehicle, and not a scene or a track", source.display()));
                }
                (
                    text.unwrap_or(format!("format = 1\n\n[[track]]\nfile = {name}\n")),
                    has_home,
                    document.paths().map(stamp).collect(),
                )
            }
        };
        let style = (if text.starts_with(BOM) { BOM } else { "" }, if text.contains("\r\n") { "\r\n" } else { "\n" });
        let text = plain(&text)?;
        let saved = text.to_string();
        let current = text.to_string();
        let history = Default::default();
        Ok(Self {
            source: source.to_owned(),
            has_home,
            text,
            style,
            saved,
            current,
            history,
            is_in_step: false,
            stamps,
        })
    }

    /// Its TOML.
    pub fn text(&self) -> &Text {
        &self.text
    }

    /// Reads it, with the files that it names.
    pub fn document(&self) -> Result<Document, String> {
        self.document_of(&self.current)
    }

    pub(crate) fn document_of(&self, text: &str) -> Result<Document, String> {
        Document::parse(&self.source, text).map_err(|error| error.to_string())
    }

    /// Whether it has changes that are in no file.
    pub fn is_unsaved(&self) -> bool {
        self.current != self.saved
    }

    /// Takes a changed text. Changes are one step of the history until that is [ended](Self::end_step).
    pub(crate) fn accept(&mut self, text: Text) {
        let old = std::mem::replace(&mut self.current, text.to_string());
        if !std::mem::replace(&mut self.is_in_step, true) {
            self.history[0].push(old);
        }
        self.text = text;
        self.history[1] = Vec::new();
    }

    /// Ends a step of the history, and says whether one was under way.
    pub(crate) fn end_step(&mut self) -> bool {
        std::mem::take(&mut self.is_in_step)
    }

    /// Whether there is a step to undo, and one to redo.
    pub fn can_retrace(&self) -> [bool; 2] {
        self.history.each_ref().map(|steps| !steps.is_empty())
    }

    pub(crate) fn retrace(&mut self, is_forwards: bool) {
        let Some(text) = self.history[usize::from(is_forwards)].pop().and_then(|text| text.parse::<Text>().ok()) else {
            return;
        };
        self.history[usize::from(!is_forwards)].push(std::mem::replace(&mut self.current, text.to_string()));
        self.text = text;
        self.is_in_step = false;
    }

    /// Whether any of its files has been written since this was last asked.
    pub(crate) fn has_changed_on_disk(&mut self) -> bool {
        let now: Vec<_> = self.stamps.iter().map(|(path, _)| stamp(path)).collect();
        std::mem::replace(&mut self.stamps, now) != self.stamps
    }

    /// Whether saving would replace a text that it has never had.
    pub fn is_overtaken(&self) -> bool {
        let on_disk = std::fs::read_to_string(&self.source).ok().filter(|_| self.has_home);
        on_disk.is_some_and(|text| !plain(&text).is_ok_and(|text| text.to_string() == self.saved))
    }

    /// The same, as its files now are. If its own text has changed there, what it was is one step back.
    pub(crate) fn reloaded(&self) -> Result<Self, String> {
        let new = Self::open(&self.source)?;
        let mut draft = self.clone();
        if new.saved != self.saved {
            draft.end_step();
            draft.accept(new.text);
            draft.end_step();
        }
        Ok(Self { saved: new.saved, stamps: new.stamps, style: new.style, ..draft })
    }

    /// Writes it, whole or not at all. In another folder, it names its files by their whole paths.
    pub fn save(&mut self, path: &Path) -> Result<(), String> {
        let mut text = self.text.clone();
        let whole = |folder: &Path| std::path::absolute(folder.join(".")).unwrap_or_default();
        let home = whole(folder_of(&self.source));
        let entries = ["track", "vehicle"]
            .into_iter()
            .flat_map(|list| (0..self.text.count(list)).map(move |index| format!("{list}.{index}.file")));
        for key in entries.filter(|_| home != whole(folder_of(path))) {
            if let Some(file) = self.text.get(&key).and_then(|file| file.as_str()) {
                text.set(&key, home.join(file).to_string_lossy().replace('\\', "/").into());
            }
        }
        let new = text.to_string();
        let (start, line_end) = self.style;
        let bytes = format!("{start}{}", new.replace('\n', line_end));
        Output::create(path).and_then(|output| output.finish(bytes.as_bytes())).map_err(|error| error.to_string())?;
        // Earlier texts name their files from the old folder.
        self.history.iter_mut().filter(|_| new != self.current).for_each(Vec::clear);
        self.source = path.to_owned();
        self.has_home = true;
        self.text = text;
        self.saved = new.clone();
        self.current = new;
        self.stamps = self.document()?.paths().map(stamp).collect();
        Ok(())
    }
}
