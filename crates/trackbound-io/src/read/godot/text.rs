//! Godot's text resources, as far as they are needed: `[sections]` with attributes, and `key = value` under them.

use std::ops::Range;
use std::sync::Arc;

use crate::Error;
use crate::read::number;
use crate::source::Source;

/// Brackets may nest at most this deep.
const MAX_DEPTH: usize = 64;

/// A line of a file, kept to be blamed later.
#[derive(Clone, Debug)]
pub(super) struct Location {
    /// The file that has the line.
    pub source: Arc<Source>,
    /// The byte at which the blame starts.
    pub start: usize,
}

impl Location {
    /// Makes an error that underlines from this place to the end of its line.
    pub fn error(&self, cause: impl ToString) -> Error {
        self.source.error_in_line(self.start, cause)
    }
}

/// A range of a file's text, which knows its place for the sake of errors.
#[derive(Clone, Copy)]
pub(super) struct Text<'a> {
    /// The file that the text is in.
    source: &'a Arc<Source>,
    /// The whole file, [without its comments](without_comments).
    whole: &'a str,
    /// The byte at which the range starts.
    start: usize,
    /// The byte just past the end of the range.
    end: usize,
}

/// A key with its value, as in an attribute, a property or an entry of a dictionary.
pub(super) struct KeyValue<'a> {
    /// The key, without any quotes.
    pub key: &'a str,
    /// The text of the value, which has not been parsed.
    pub value: Text<'a>,
}

/// A heading, and what is under it. Attributes and properties have their own lists, as a key may be both.
pub(super) struct Section<'a> {
    /// The first word of the heading, such as `node`.
    pub tag: Text<'a>,
    /// The attributes inside the heading's brackets.
    attributes: Vec<KeyValue<'a>>,
    /// The properties under the heading, in the order of the file, which is the order that the engine sets them in.
    pub properties: Vec<KeyValue<'a>>,
}

impl<'a> Section<'a> {
    /// The value of the heading's attribute of this `key`, without its quotes.
    pub fn attribute(&self, key: &str) -> Option<&'a str> {
        self.attribute_text(key).map(|value| value.word())
    }

    /// The text of the heading's attribute of this `key`, as it was written.
    pub fn attribute_text(&self, key: &str) -> Option<Text<'a>> {
        self.attributes.iter().find(|pair| pair.key == key).map(|pair| pair.value)
    }

    /// The text of the property of this `key`. If it is given twice, the last counts.
    pub fn property(&self, key: &str) -> Option<Text<'a>> {
        self.properties.iter().rfind(|pair| pair.key == key).map(|pair| pair.value)
    }

    /// Parses the property of this `key` as true or false, if it is given.
    pub fn flag(&self, key: &str) -> Result<Option<bool>, Error> {
        let Some(value) = self.property(key) else { return Ok(None) };
        match value.word() {
            "true" | "1" => Ok(Some(true)),
            "false" | "0" | "null" => Ok(Some(false)),
            _ => Err(value.error(format!("`{key}` is true or false"))),
        }
    }
}

/// Replaces each byte of a comment in `text` with a space, so that all else keeps its place.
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

/// Parses every section of a file, given its `whole` text [without comments](without_comments).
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
    /// The text in the range.
    fn as_str(&self) -> &'a str {
        &self.whole[self.start..self.end]
    }

    /// Narrows the text to a `range` of its own bytes.
    fn part(&self, range: Range<usize>) -> Self {
        Self { start: self.start + range.start, end: self.start + range.end, ..*self }
    }

    /// The place at which the text starts, to be blamed later.
    pub fn location(&self) -> Location {
        Location { source: self.source.clone(), start: self.start }
    }

    /// Makes an error that underlines the text.
    pub fn error(&self, cause: impl ToString) -> Error {
        self.source.error(self.start..self.end, cause)
    }

    /// The text without the white space and the quotes round it.
    pub fn word(&self) -> &'a str {
        let text = self.as_str().trim();
        let quoted = text.strip_prefix('"').or_else(|| text.strip_prefix("&\""));
        quoted.and_then(|text| text.strip_suffix('"')).unwrap_or(text)
    }

    /// Parses the text as a string, with its quotes and backslashes unescaped.
    pub fn string(&self) -> String {
        self.word().replace("\\\"", "\"").replace("\\'", "'").replace("\\\\", "\\")
    }

    /// The name before the text's brackets, such as `Vector3`.
    pub fn constructor(&self) -> &'a str {
        self.as_str().split_once('(').map_or("", |(name, _)| name.trim())
    }

    /// Parses the text as a finite number.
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
        while let Some((at, byte)) = bytes.next() {
            match byte {
                b'\\' if is_quoted => _ = bytes.next(),
                b'"' => is_quoted = !is_quoted,
                _ if is_quoted => {}
                b'(' | b'[' | b'{' => {
                    depth += 1;
                    self.source.check_limit(self.start + at, MAX_DEPTH, "brackets inside each other", depth)?;
                }
                b')' | b']' | b'}' => {
                    depth = depth.checked_sub(1).ok_or_else(|| self.part(at..at + 1).error("this was never opened"))?;
                }
                _ if depth == 0 && stops.contains(&byte) => {
                    stop = Some(at);
                    break;
                }
                _ => {}
            }
        }
        if depth > 0 || is_quoted {
            return Err(self.error("a bracket or a string here is never closed: the file may be cut short"));
        }
        let taken = self.part(0..stop.unwrap_or(length));
        self.start += stop.map_or(length, |at| at + 1);
        Ok(taken)
    }

    /// Takes a key, a `mark` and a value that ends at one of the `stops`.
    fn take_pair(&mut self, mark: u8, stops: &[u8]) -> Result<KeyValue<'a>, Error> {
        let key = self.take_until(&[mark, b'\n'])?;
        if self.whole.as_bytes().get(key.end) != Some(&mark) || key.end == self.end {
            return Err(key.error(format!("expected `{}` and a value after this", char::from(mark))));
        }
        self.skip_space();
        Ok(KeyValue { key: key.word(), value: self.take_until(stops)? })
    }

    /// The text between the outermost brackets.
    pub fn inside(&self) -> Result<Self, Error> {
        let text = self.as_str();
        if let Some(open) = text.find(['(', '[', '{'])
            && let Some(close) = text.rfind([')', ']', '}'])
            && open < close
        {
            return Ok(self.part(open + 1..close));
        }
        Err(self.error("expected a value in brackets"))
    }

    /// Parses the text as a dictionary, and finds the value of a `key` in it.
    pub fn entry(&self, key: &str) -> Result<Option<Self>, Error> {
        let mut rest = self.inside()?;
        while rest.skip_space().is_some() {
            let pair = rest.take_pair(b':', b",")?;
            if pair.key == key {
                return Ok(Some(pair.value));
            }
        }
        Ok(None)
    }

    /// Parses the numbers between the text's brackets. It refuses more than `most` of `what`, each of which is `each`
    /// numbers.
    pub fn numbers(&self, most: usize, what: &'static str, each: usize) -> Result<Vec<f64>, Error> {
        let list = self.inside()?;
        let commas = list.as_str().bytes().filter(|&byte| byte == b',').count();
        self.source.check_limit(self.start, most, what, commas / each)?;
        let mut numbers = Vec::new();
        let mut start = 0;
        for item in list.as_str().trim_end().split_terminator(',') {
            let end = start + item.len();
            numbers.push(number(item).map_err(|cause| list.part(start..end).error(cause))?);
            start = end + 1;
        }
        Ok(numbers)
    }

    /// Parses exactly `N` numbers between the text's brackets.
    pub fn exactly<const N: usize>(&self) -> Result<[f64; N], Error> {
        self.numbers(N, "numbers", 1)?.try_into().map_err(|_| self.error(format!("expected {N} numbers")))
    }
}
