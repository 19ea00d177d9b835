//! Godot's text resources, as far as they are needed: `[sections]` with attributes, and `key = value` under them.

use std::ops::Range;

use crate::Error;
use crate::read::number;
use crate::source::Source;

/// The deepest that brackets may nest.
const MOST_DEPTH: usize = 64;

/// Some of a file's text.
#[derive(Clone, Copy)]
pub(super) struct Text<'a> {
    source: &'a Source,
    pub start: usize,
    end: usize,
}

/// A heading, and what is under it. Attributes and properties have their own lists, as a key may be both.
pub(super) struct Section<'a> {
    pub tag: Text<'a>,
    attributes: Vec<(&'a str, Text<'a>)>,
    properties: Vec<(&'a str, Text<'a>)>,
}

impl<'a> Section<'a> {
    pub fn attribute(&self, key: &str) -> Option<&'a str> {
        self.attributes.iter().find(|pair| pair.0 == key).map(|pair| pair.1.word())
    }

    pub fn property(&self, key: &str) -> Option<Text<'a>> {
        self.properties.iter().rfind(|pair| pair.0 == key).map(|pair| pair.1)
    }

    pub fn is_on(&self, key: &str) -> bool {
        self.property(key).is_some_and(|value| value.word() == "true")
    }
}

/// Every section of a file.
pub(super) fn sections(source: &Source) -> Result<Vec<Section<'_>>, Error> {
    let (mut rest, mut sections) = (Text { source, start: 0, end: source.text.len() }, Vec::<Section>::new());
    while let Some(first) = rest.skip_space() {
        if first == b';' || first == b'#' {
            rest.start += rest.as_str().find('\n').unwrap_or(rest.end - rest.start);
        } else if first == b'[' {
            let mut heading = rest.take_until(b"\n")?.inside()?;
            let (tag, mut attributes) = (heading.take_until(b" \t")?, Vec::new());
            while heading.skip_space().is_some() {
                attributes.push(heading.take_pair(b'=', b" \t")?);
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
        &self.source.text[self.start..self.end]
    }

    fn part(&self, range: Range<usize>) -> Self {
        Self { start: self.start + range.start, end: self.start + range.end, ..*self }
    }

    pub fn error(&self, cause: impl ToString) -> Error {
        self.source.error(self.start..self.end, cause)
    }

    /// Without the space and the quotes round it.
    pub fn word(&self) -> &'a str {
        let text = self.as_str().trim();
        text.strip_prefix('"').and_then(|text| text.strip_suffix('"')).unwrap_or(text)
    }

    /// Moves on to the next byte that is not white space, and gives it.
    fn skip_space(&mut self) -> Option<u8> {
        self.start = self.end - self.as_str().trim_start().len();
        self.as_str().bytes().next()
    }

    /// Takes what comes before the first of the `stops` that is in no string or brackets, and passes over that stop.
    fn take_until(&mut self, stops: &[u8]) -> Result<Self, Error> {
        let (mut depth, mut is_quoted, length) = (0_usize, false, self.end - self.start);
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
        if self.source.text.as_bytes().get(key.end) != Some(&mark) || key.end == self.end {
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
