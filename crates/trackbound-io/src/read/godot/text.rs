//! Godot's text resources, as far as they are needed: `[sections]` with attributes, and `key = value` under them.

use std::ops::Range;
use std::sync::Arc;

use crate::Error;
use crate::read::number;
use crate::source::Source;

/// The deepest that brackets may nest.
const MOST_DEPTH: usize = 64;

/// A line of a file, kept to be blamed later.
#[derive(Clone, Debug)]
pub(super) struct Place {
    pub source: Arc<Source>,
    /// The byte at which the blame starts.
    pub start: usize,
}

impl Place {
    pub fn error(&self, cause: impl ToString) -> Error {
        self.source.error_in_line(self.start, cause)
    }
}

/// Some of a file's text.
#[derive(Clone, Copy)]
pub(super) struct Text<'a> {
    source: &'a Arc<Source>,
    /// The whole file, [without its comments](without_comments).
    whole: &'a str,
    start: usize,
    end: usize,
}

/// A heading, and what is under it. Attributes and properties have their own lists, as a key may be both.
pub(super) struct Section<'a> {
    pub tag: Text<'a>,
    attributes: Vec<(&'a str, Text<'a>)>,
    /// In the order of the file, which is the order that the engine sets them in.
    pub properties: Vec<(&'a str, Text<'a>)>,
}

impl<'a> Section<'a> {
    pub fn attribute(&self, key: &str) -> Option<&'a str> {
        self.attribute_text(key).map(|value| value.word())
    }

    pub fn attribute_text(&self, key: &str) -> Option<Text<'a>> {
        self.attributes.iter().find(|pair| pair.0 == key).map(|pair| pair.1)
    }

    pub fn property(&self, key: &str) -> Option<Text<'a>> {
        self.properties.iter().rfind(|pair| pair.0 == key).map(|pair| pair.1)
    }

    /// A property that is true or false, if it is given.
    pub fn flag(&self, key: &str) -> Result<Option<bool>, Error> {
        let Some(value) = self.property(key) else { return Ok(None) };
        match value.word() {
            "true" | "1" => Ok(Some(true)),
            "false" | "0" | "null" => Ok(Some(false)),
            _ => Err(value.error(format!("`{key}` is true or false"))),
        }
    }
}

/// The text with a space for each byte of a comment, so that all else keeps its place.
pub(super) fn without_comments(text: &str) -> String {
    let mut kept = String::with_capacity(text.len());
    let mut is_quoted = false;
    let mut is_escaped = false;
    let mut is_comment = false;
    let mut before = '\n';
    for letter in text.chars() {
        if is_comment {
            is_comment = letter != '\n';
        } else if is_quoted {
            is_quoted = is_escaped || letter != '"';
            is_escaped = !is_escaped && letter == '\\';
        } else {
            is_quoted = letter == '"';
            is_comment = letter == ';' || (letter == '#' && before == '\n');
        }
        if is_comment {
            kept.extend(std::iter::repeat_n(' ', letter.len_utf8()));
        } else {
            kept.push(letter);
        }
        if letter != ' ' && letter != '\t' {
            before = letter;
        }
    }
    kept
}

/// Every section of a file, given its `whole` text [without comments](without_comments).
pub(super) fn sections<'a>(source: &'a Arc<Source>, whole: &'a str) -> Result<Vec<Section<'a>>, Error> {
    let mut rest = Text { source, whole, start: 0, end: whole.len() };
    let mut sections = Vec::<Section>::new();
    while let Some(first) = rest.skip_space() {
        if first == b'[' {
            let mut heading = rest.take_until(b" \t\n")?.inside()?;
            let tag = heading.take_until(b" \t\n")?;
            let mut attributes = Vec::new();
            while heading.skip_space().is_some() {
                attributes.push(heading.take_pair(b'=', b" \t\n")?);
            }
            sections.push(Section { tag, attributes, properties: Vec::new() });
        } else {
            let stray = rest;
            let section = sections.last_mut().ok_or_else(|| stray.error("expected [gd_scene] or [gd_resource]"))?;
            section.properties.push(rest.take_pair(b'=', b"\n")?);
        }
    }
    Ok(sections)
}

impl<'a> Text<'a> {
    fn as_str(&self) -> &'a str {
        &self.whole[self.start..self.end]
    }

    fn part(&self, range: Range<usize>) -> Self {
        Self { start: self.start + range.start, end: self.start + range.end, ..*self }
    }

    pub fn place(&self) -> Place {
        Place { source: self.source.clone(), start: self.start }
    }

    pub fn error(&self, cause: impl ToString) -> Error {
        self.source.error(self.start..self.end, cause)
    }

    /// Without the space and the quotes round it.
    pub fn word(&self) -> &'a str {
        let text = self.as_str().trim();
        let quoted = text.strip_prefix('"').or_else(|| text.strip_prefix("&\""));
        quoted.and_then(|text| text.strip_suffix('"')).unwrap_or(text)
    }

    /// The string that this is, with its quotes and backslashes unescaped.
    pub fn string(&self) -> String {
        self.word().replace("\\\"", "\"").replace("\\'", "'").replace("\\\\", "\\")
    }

    /// The name before its brackets, such as `Vector3`.
    pub fn constructor(&self) -> &'a str {
        self.as_str().split_once('(').map_or("", |(name, _)| name.trim())
    }

    pub fn number(&self) -> Result<f64, Error> {
        number(self.word()).map_err(|cause| self.error(cause))
    }

    /// Moves on to the next byte that is not white space, and gives it.
    fn skip_space(&mut self) -> Option<u8> {
        self.start = self.end - self.as_str().trim_start().len();
        self.as_str().bytes().next()
    }

    /// Takes what comes before the first of the `stops` that is in no string or brackets, and passes over that stop.
    fn take_until(&mut self, stops: &[u8]) -> Result<Self, Error> {
        let mut depth = 0_usize;
        let mut is_quoted = false;
        let length = self.end - self.start;
        let mut bytes = self.as_str().bytes().enumerate();
        let mut stop = None;
        while let (None, Some((at, byte))) = (stop, bytes.next()) {
            match byte {
                b'\\' if is_quoted => _ = bytes.next(),
                b'"' => is_quoted ^= true,
                _ if is_quoted => {}
                b'(' | b'[' | b'{' => {
                    depth += 1;
                    self.source.at_most(self.start + at, MOST_DEPTH, "brackets inside each other", depth)?;
                }
                b')' | b']' | b'}' => {
                    depth = depth.checked_sub(1).ok_or_else(|| self.part(at..at + 1).error("this was never opened"))?;
                }
                _ => stop = (depth == 0 && stops.contains(&byte)).then_some(at),
            }
        }
        if depth > 0 || is_quoted {
            return Err(self.error("a bracket or a string here is never closed: the file may be cut short"));
        }
        let taken = self.part(0..stop.unwrap_or(length));
        self.start += stop.map_or(length, |at| at + 1);
        Ok(taken)
    }

    /// Takes a key, a `mark` and a value.
    fn take_pair(&mut self, mark: u8, stops: &[u8]) -> Result<(&'a str, Self), Error> {
        let key = self.take_until(&[mark, b'\n'])?;
        if self.whole.as_bytes().get(key.end) != Some(&mark) || key.end == self.end {
            return Err(key.error(format!("expected `{}` and a value after this", char::from(mark))));
        }
        self.skip_space();
        Ok((key.word(), self.take_until(stops)?))
    }

    /// What is between its outermost brackets.
    pub fn inside(&self) -> Result<Self, Error> {
        let text = self.as_str();
        let brackets = text.find(['(', '[', '{']).zip(text.rfind([')', ']', '}'])).filter(|(open, close)| open < close);
        brackets
            .map(|(open, close)| self.part(open + 1..close))
            .ok_or_else(|| self.error("expected a value in brackets"))
    }

    /// The value of a key in the dictionary that this is.
    pub fn entry(&self, key: &str) -> Result<Option<Self>, Error> {
        let mut rest = self.inside()?;
        while rest.skip_space().is_some() {
            let pair = rest.take_pair(b':', b",")?;
            if pair.0 == key {
                return Ok(Some(pair.1));
            }
        }
        Ok(None)
    }

    /// The numbers in its brackets, unless there are over `most`.
    pub fn numbers(&self, most: usize, what: &'static str, each: usize) -> Result<Vec<f64>, Error> {
        let list = self.inside()?;
        self.source.at_most(
            self.start,
            most,
            what,
            list.as_str().bytes().filter(|&byte| byte == b',').count() / each,
        )?;
        let mut at = 0;
        let read = |item: &str| {
            let item_at = std::mem::replace(&mut at, 0);
            at = item_at + item.len() + 1;
            number(item).map_err(|cause| list.part(item_at..item_at + item.len()).error(cause))
        };
        list.as_str().trim_end().split_terminator(',').map(read).collect()
    }

    /// The same, where there must be just so many.
    pub fn exactly<const N: usize>(&self) -> Result<[f64; N], Error> {
        self.numbers(N, "numbers", 1)?.try_into().map_err(|_| self.error(format!("expected {N} numbers")))
    }
}
